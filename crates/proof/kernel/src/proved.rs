//! Statements that have been proved. Nothing outside this crate can make one.

use std::ops::Deref;
use std::sync::Arc;

use grundy_core::Status;
use grundy_rules::Rules;

use crate::Law;

/// A statement that holds of some rules for every size: a [`Law`], a claim, or the side condition of a theorem.
///
/// ```compile_fail
/// fn forge(rules: &grundy_rules::Rules, law: grundy_kernel::Law) -> grundy_kernel::Proved {
///     grundy_kernel::Proved::alone(rules, law, "assertion".to_owned())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Proved<Statement = Law> {
    statement: Statement,
    rules: Rules,
    method: Arc<str>,
    /// For a law, those that were proved from the rules, its subject's first. It is that one, or follows from it.
    premises: Arc<[Law]>,
}

impl<Statement> Proved<Statement> {
    pub(crate) fn new(rules: &Rules, statement: Statement, method: String, premises: Vec<Law>) -> Self {
        Proved { statement, rules: rules.clone(), method: method.into(), premises: premises.into() }
    }

    /// The rules that it holds of.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// How it was proved, such as `induction over digit automata in base 2`.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The status of what rests on it.
    pub fn status(&self) -> Status {
        Status::Proved
    }
}

impl Proved {
    pub(crate) fn alone(rules: &Rules, law: Law, method: String) -> Proved {
        Proved::new(rules, law.clone(), method, vec![law])
    }

    /// A law that has been shown to follow from this one.
    pub(crate) fn corollary(&self, law: Law) -> Proved {
        Proved { statement: law, ..self.clone() }
    }

    /// The same law, of rules that have been shown to have the same parts and moves, if they can state it.
    pub(crate) fn about_rules(&self, rules: &Rules) -> Option<Proved> {
        let premises = self.premises.iter().map(|law| law.restated(rules)).collect::<Option<_>>()?;
        Some(Proved::new(rules, self.restated(rules)?, self.method().to_owned(), premises))
    }

    /// The statement.
    pub fn law(&self) -> &Law {
        &self.statement
    }

    /// What a certificate must state for [`check`](crate::check) to prove the law afresh: the laws that were proved
    /// together from the rules, this subject's first, and then the law itself unless it is among them.
    pub fn premises(&self) -> Vec<Law> {
        let corollary = Some(self.law()).filter(|law| law.body() != self.premise().body());
        self.premises.iter().chain(corollary).cloned().collect()
    }

    /// Whether it is known only as a recurrence, which no automaton can be made from.
    pub fn is_only_a_recurrence(&self) -> bool {
        matches!(self.premise().body(), crate::Body::Formula(formula) if formula.is_recurrence())
    }

    pub(crate) fn proved_together(&self) -> &[Law] {
        &self.premises
    }

    /// The law of this subject that was proved from the rules. Only that of a sliding range is a recurrence.
    pub fn premise(&self) -> &Law {
        &self.premises[0]
    }
}

impl<Statement> Deref for Proved<Statement> {
    type Target = Statement;

    fn deref(&self) -> &Statement {
        &self.statement
    }
}

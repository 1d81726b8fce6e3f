//! Expressions that ask about no position.

use crate::Question;
use crate::ir::Expr;

/// A question with no `value`, `wins` or their kin in it, so that it has an answer without an oracle. A recurrence is
/// not one.
///
/// ```
/// use grundy_core::{Budget, Source};
/// use grundy_rules::{ClosedForm, Rules};
///
/// let rules = Rules::from_text("h(n) -> h(n - 1)")?;
/// let question = |text| rules.question(Source::new("law", text), &["n"], &Budget::unlimited());
/// assert!(ClosedForm::new(question("n % 2")?).is_some());
/// assert!(ClosedForm::new(question("value(h(n - 2))")?).is_none());
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ClosedForm(Question);

impl ClosedForm {
    /// `None` if the question asks about a position. The functions that it calls never do.
    pub fn new(question: Question) -> Option<ClosedForm> {
        let asks = question.expr.walk().any(Expr::is_query);
        (!asks).then_some(ClosedForm(question))
    }
}

impl std::ops::Deref for ClosedForm {
    type Target = Question;

    fn deref(&self) -> &Question {
        &self.0
    }
}

//! The theorem of Sprague and Grundy, for a part whose groups of fields move on their own.

use grundy_rules::Rules;

use crate::{Body, Factor, Law, Proved, Subject};

/// The games of the groups of a kind's fields that move on their own.
#[derive(Clone, Debug)]
pub struct Factors {
    whole: Rules,
    subject: Subject,
    groups: Vec<(Vec<usize>, Rules)>,
}

impl Factors {
    /// The groups of a subject about values, if there are two or more.
    pub fn of(rules: &Rules, subject: &Subject) -> Option<Factors> {
        let groups = rules.factors(subject.values().and(rules.impartial())?, subject.kinds()[0])?;
        Some(Factors { whole: rules.clone(), subject: subject.clone(), groups })
    }

    /// The fields of each group, and its game.
    pub fn groups(&self) -> &[(Vec<usize>, Rules)] {
        &self.groups
    }

    /// The law of the whole, given a law of the values of each group's game, unless one of them is a formula.
    pub fn xor(&self, laws: &[Proved]) -> Option<Proved> {
        let factor = |((fields, game), law): (&(Vec<usize>, Rules), &Proved)| {
            let is_own = law.rules().is(game) && law.subject().values().is_some();
            is_own.then(|| Factor { fields: fields.clone(), body: law.body().clone() })
        };
        let factors = self.groups.iter().zip(laws).map(factor).collect::<Option<_>>()?;
        let law = Law::new(self.subject.clone(), Body::Xor(factors)).ok()?;
        let mut methods: Vec<&str> = laws.iter().map(Proved::method).collect();
        methods.sort_unstable();
        methods.dedup();
        let method = format!("the Sprague-Grundy theorem, and for each group of fields {}", methods.join(" or "));
        Some(Proved::alone(&self.whole, law, method))
    }
}

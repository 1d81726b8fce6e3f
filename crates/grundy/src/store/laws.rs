//! The laws of a game, proved and conjectured.

use std::sync::Arc;

use grundy_count::LawForCounting;
use grundy_discover::{Conjecture, Finding};
use grundy_kernel::{About, Body, Law, Need, Proved};

use crate::evidence::StoredLaw;

#[derive(Default)]
pub(crate) struct Laws {
    /// For each subject, the law that was proved from the rules comes before its corollaries.
    standing: Vec<Arc<StoredLaw>>,
    /// Laws that have been replaced, but that a plan for counting may still hold.
    replaced: Vec<Arc<StoredLaw>>,
}

impl Laws {
    /// The proved law that meets a need: that of values, if there is a choice.
    pub fn proved(&self, need: &Need) -> Option<(&Arc<StoredLaw>, &Proved)> {
        let proved = self.standing.iter().filter_map(|stored| match &stored.finding {
            // Winners may have an automaton where values have only a recurrence.
            Finding::Proved(proved) if proved.is_only_a_recurrence() && proved.subject().need() != *need => None,
            Finding::Proved(proved) if proved.subject().meets(need) => Some((stored, proved)),
            _ => None,
        });
        proved.min_by_key(|(_, proved)| proved.subject().about())
    }

    /// The same, or else the best conjecture.
    pub fn best(&self, need: &Need) -> Option<Arc<StoredLaw>> {
        let conjecture = || self.all().into_iter().find(|stored| stored.law().subject().meets(need));
        self.proved(need).map(|(stored, _)| stored.clone()).or_else(conjecture)
    }

    /// The laws of exactly this need.
    pub fn of(&self, need: &Need) -> impl Iterator<Item = &Arc<StoredLaw>> {
        self.standing.iter().filter(move |stored| stored.law().subject().need() == *need)
    }

    /// All laws: by status, then kind, then values before outcomes, then period, formula and automaton.
    pub fn all(&self) -> Vec<Arc<StoredLaw>> {
        // Outcomes say nothing beside values that are as sure.
        let says_more = |stored: &&Arc<StoredLaw>| {
            let subject = stored.law().subject();
            let values = Need::Value(subject.kinds()[0]);
            subject.about() == About::Value
                || !self.of(&values).any(|it| it.finding.status() <= stored.finding.status())
                || stored.finding.status().is_certain()
                    && self.proved(&values).is_some_and(|it| it.1.is_only_a_recurrence())
        };
        let mut laws: Vec<_> = self.standing.iter().filter(says_more).cloned().collect();
        laws.sort_by_key(|stored| {
            let (law, kinds) = (stored.law(), stored.law().subject().kinds());
            (
                stored.finding.status(),
                kinds.len(),
                kinds.to_vec(),
                law.subject().about(),
                law.form(),
                matches!(law.body(), Body::Xor(_)),
            )
        });
        laws
    }

    /// Keeps the laws of the subjects that had no proved one, and says whether any were given.
    pub fn accept(&mut self, laws: impl IntoIterator<Item = Proved>) -> bool {
        let keep = |proved: Proved| {
            let need = proved.subject().need();
            if !self.of(&need).any(|stored| stored.finding.status().is_certain()) {
                self.replace(&need, |_| true, vec![Finding::Proved(proved)]);
            }
        };
        laws.into_iter().map(keep).count() > 0
    }

    /// Puts these conjectures in place of the earlier ones that are `is_stale`, unless the law is proved.
    pub fn replace_conjectures(&mut self, need: &Need, is_stale: impl Fn(&Law) -> bool, new: Vec<Conjecture>) {
        if !self.of(need).any(|stored| stored.finding.status().is_certain()) {
            self.replace(need, is_stale, new.into_iter().map(Finding::Conjectured).collect());
        }
    }

    pub fn replace(&mut self, need: &Need, is_stale: impl Fn(&Law) -> bool, new: Vec<Finding>) {
        let stale = self.standing.extract_if(.., |it| it.law().subject().need() == *need && is_stale(it.law()));
        self.replaced.extend(stale.filter(|stored| stored.for_counting.get().is_some()));
        self.standing.extend(new.into_iter().map(StoredLaw::new));
    }

    /// The law that has this form for counting.
    pub fn behind(&self, form: &Arc<LawForCounting>) -> &Arc<StoredLaw> {
        let has_it = |stored: &&Arc<StoredLaw>| stored.for_counting.get().is_some_and(|own| Arc::ptr_eq(own, form));
        self.standing.iter().chain(&self.replaced).find(has_it).expect("the planner has its laws from this store")
    }
}

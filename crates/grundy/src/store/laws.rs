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
    /// The conjectures for subjects whose proved law is only a recurrence. They serve only for counting.
    beside: Vec<Arc<StoredLaw>>,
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

    /// The same, unless it is only a recurrence.
    pub fn proved_in_full(&self, need: &Need) -> Option<&Arc<StoredLaw>> {
        self.proved(need).map(|(stored, _)| stored).filter(|stored| !stored.is_only_a_recurrence())
    }

    /// The best law to count by. Nothing can be counted with a recurrence, but the same law may be known or
    /// conjectured in another form.
    pub fn for_counting(&self, need: &Need) -> Option<Arc<StoredLaw>> {
        let all = || self.standing.iter().chain(&self.beside).filter(|stored| !stored.is_only_a_recurrence());
        let conjecture = || all().filter(|it| it.law().subject().meets(need)).min_by_key(|it| rank(it));
        let best = self.proved_in_full(need).or_else(conjecture)?;
        let is_recurrence =
            |it: &StoredLaw| matches!(it.law().body(), Body::Formula(formula) if formula.is_recurrence());
        let own = best.law().subject().need();
        let twin = all().find(|it| is_recurrence(best) && it.law().subject().need() == own && !is_recurrence(it));
        Some(twin.unwrap_or(best).clone())
    }

    /// The proved law that meets a need, or else the best conjecture.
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
                || stored.finding.status().is_certain() && self.has_only_a_recurrence(&values)
        };
        let mut laws: Vec<_> = self.standing.iter().filter(says_more).cloned().collect();
        laws.sort_by_key(|stored| rank(stored));
        laws
    }

    fn is_proved(&self, need: &Need) -> bool {
        self.of(need).any(|stored| stored.finding.status().is_certain())
    }

    /// Whether exactly this need has a proved law that is only a recurrence.
    pub fn has_only_a_recurrence(&self, need: &Need) -> bool {
        self.of(need).any(|stored| stored.is_only_a_recurrence())
    }

    /// Keeps the laws of the subjects that had no proved one, or only a recurrence, and says whether any were given.
    pub fn accept(&mut self, laws: impl IntoIterator<Item = Proved>) -> bool {
        let keep = |proved: Proved| {
            let need = proved.subject().need();
            match proved.is_only_a_recurrence() {
                true if !self.is_proved(&need) => self.beside.extend(taken(&mut self.standing, &need, |_| true)),
                false if self.has_only_a_recurrence(&need) => self.replace_conjectures(&need, |_| true, Vec::new()),
                _ if self.is_proved(&need) => return,
                _ => {}
            }
            self.replace(&need, |_| true, vec![Finding::Proved(proved)]);
        };
        laws.into_iter().map(keep).count() > 0
    }

    /// Puts these conjectures in place of the earlier ones that are `is_stale`, unless the law is proved in full.
    pub fn replace_conjectures(&mut self, need: &Need, is_stale: impl Fn(&Law) -> bool, new: Vec<Conjecture>) {
        let new = new.into_iter().map(Finding::Conjectured);
        if self.has_only_a_recurrence(need) {
            let stale = taken(&mut self.beside, need, is_stale);
            self.retire(stale);
            self.beside.extend(new.map(StoredLaw::new));
        } else if !self.is_proved(need) {
            self.replace(need, is_stale, new.collect());
        }
    }

    pub fn replace(&mut self, need: &Need, is_stale: impl Fn(&Law) -> bool, new: Vec<Finding>) {
        let stale = taken(&mut self.standing, need, is_stale);
        self.retire(stale);
        self.standing.extend(new.into_iter().map(StoredLaw::new));
    }

    fn retire(&mut self, stale: Vec<Arc<StoredLaw>>) {
        self.replaced.extend(stale.into_iter().filter(|stored| stored.for_counting.get().is_some()));
    }

    /// The law that has this form for counting.
    pub fn behind(&self, form: &Arc<LawForCounting>) -> &Arc<StoredLaw> {
        let has_it = |stored: &&Arc<StoredLaw>| stored.for_counting.get().is_some_and(|own| Arc::ptr_eq(own, form));
        self.standing
            .iter()
            .chain(&self.beside)
            .chain(&self.replaced)
            .find(has_it)
            .expect("the planner has its laws from this store")
    }
}

/// Takes out the laws of exactly this need that pass a test.
fn taken(laws: &mut Vec<Arc<StoredLaw>>, need: &Need, test: impl Fn(&Law) -> bool) -> Vec<Arc<StoredLaw>> {
    laws.extract_if(.., |it| it.law().subject().need() == *need && test(it.law())).collect()
}

/// The better law has the lower rank.
fn rank(stored: &StoredLaw) -> impl Ord + use<> {
    let (law, kinds) = (stored.law(), stored.law().subject().kinds());
    let is_a_xor = matches!(law.body(), Body::Xor(_));
    (stored.finding.status(), kinds.len(), kinds.to_vec(), law.subject().about(), law.form(), is_a_xor)
}

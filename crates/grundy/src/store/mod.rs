//! All that is known of one game: exact values, laws, refuted guesses and decided claims, and the same for related games.

mod claims;
mod fill_ahead;
pub(crate) mod general;
mod laws;
mod misere;
mod partizan;
mod stretches;
mod sums;
mod whole;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use claims::ClaimRecord;
pub use claims::ClaimReport;
pub(crate) use fill_ahead::FillAhead;
use grundy_core::{Budget, Error, Result, Status, StopReason};
use grundy_discover::Learner;
use grundy_heaps::NimSequence;
use grundy_kernel::{Formula, Need, NimHeaps, Pieces, Proved, SafePlay, Subject};
use grundy_rules::ir::KindId;
use grundy_rules::{FixedFields, Part, Partizan, Rules, Verdicts};
use grundy_solve::Exact;
pub(crate) use partizan::PartizanValues;
use rustc_hash::FxHashMap;
pub(crate) use whole::Experience;

use crate::goal::{Goal, Relation};

/// What making prefix sums and indices of long params may take: a second or two, which is ample for millions of items.
const LOOKUP_STEPS: u64 = 100_000_000;

pub(crate) struct Store {
    pub rules: Rules,
    pub exact: Exact,
    pub whole: whole::WholePositions,
    pub verdicts: Verdicts,
    /// It is made when a canonical form is first wanted.
    partizan: Option<Box<PartizanValues>>,
    pub laws: laws::Laws,
    pub general: general::General,
    /// For each subject whose law has been sought, the guesses and what refuted them.
    pub learners: Vec<Learner>,
    /// The loop or run-time error that rules out each of these laws.
    faults: Vec<(Need, Error)>,
    pub nim_heaps: FxHashMap<KindId, Arc<Proved<NimHeaps>>>,
    pub misere: misere::Misere,
    pub sums: Sums,
    pub stretches: stretches::Stretches,
    pub claims: Vec<ClaimRecord>,
    pub misses: fill_ahead::Misses,
    pub has_checkpoint: bool,
    /// Whether this is the game of one setting of another's constant fields.
    pub is_a_setting: bool,
    /// For each kind that it has been tried on, what the theorem for a sliding range gives.
    sliding_laws: FxHashMap<KindId, Option<Arc<Proved>>>,
    /// For each kind, the fields that no move changes.
    constant_fields: Vec<Vec<usize>>,
    related: FxHashMap<Relation, Store>,
    /// The settings that were used last, which keep their exact values.
    recent: VecDeque<Relation>,
}

/// What is known of the theorems that make positions sums.
#[derive(Default)]
pub(crate) struct Sums {
    safe_play: Option<Option<Arc<Proved<SafePlay>>>>,
    pieces: FxHashMap<KindId, Option<Arc<Proved<Pieces>>>>,
    /// The steps that have gone into looking for faults that the safe game would miss.
    pub looked: u64,
    /// Whether the safe game has settled a winner.
    pub has_served: bool,
}

impl Store {
    pub fn new(rules: &Rules) -> Store {
        let constant_fields = (0..rules.kinds().len()).map(|kind| rules.constant_fields(kind)).collect();
        let (laws, learners, faults, nim_heaps, claims, misses, has_checkpoint, is_a_setting, related, recent) =
            Default::default();
        let quick = match rules.has_long_lists() {
            true => rules.with_lookups(&Budget::unlimited().with_steps(LOOKUP_STEPS)),
            false => rules.clone(),
        };
        Store {
            rules: rules.clone(),
            exact: Exact::new(&quick),
            whole: whole::WholePositions::new(&quick),
            verdicts: Verdicts::default(),
            partizan: None,
            laws,
            general: Default::default(),
            learners,
            faults,
            nim_heaps,
            misere: Default::default(),
            sums: Sums::default(),
            stretches: Default::default(),
            claims,
            misses,
            has_checkpoint,
            is_a_setting,
            sliding_laws: FxHashMap::default(),
            constant_fields,
            related,
            recent,
        }
    }

    /// The store of a game that is not related to another.
    pub fn of_a_game(rules: &Rules) -> Store {
        let mut store = Store::new(rules);
        store.general.is_in_use = true;
        store
    }

    pub fn partizan(&mut self, _: Partizan) -> &mut PartizanValues {
        self.partizan.get_or_insert_with(|| Box::new(PartizanValues::new(&self.rules)))
    }

    /// Whether a goal about all sizes needs no more work.
    pub fn settles(&self, goal: &Goal) -> bool {
        match goal {
            Goal::Law(need) => self.laws.proved(need).is_some(),
            Goal::Countable(need) => self.laws.proved_in_full(need).is_some(),
            Goal::Quotient(kind, heaps) => {
                self.misere.quotients.get(kind).is_some_and(|it| it.covers(heaps.unwrap_or(usize::MAX)))
            }
            _ => false,
        }
    }

    /// The law of values of a kind by the theorem for a sliding range, if that applies. It is not yet among the laws.
    pub fn sliding_law(&mut self, kind: KindId, budget: &Budget) -> Result<Option<Arc<Proved>>> {
        if !self.sliding_laws.contains_key(&kind) {
            let subject = Subject::of(&self.rules, &Need::Value(kind));
            let law = subject.map_or(Ok(None), |subject| Proved::by_sliding_range(&self.rules, &subject, budget))?;
            self.sliding_laws.insert(kind, law.map(Arc::new));
        }
        Ok(self.sliding_laws[&kind].clone())
    }

    /// Hears that work on a goal has met a loop or a run-time error.
    pub fn record_fault(&mut self, goal: &Goal, fault: &Error) {
        if let Goal::Law(need) = goal {
            self.laws.replace_conjectures(need, |_| true, Vec::new());
            self.faults.push((need.clone(), fault.clone()));
        }
    }

    /// Runs exact work. If that runs out of memory, what it holds would starve everything else, and is freed.
    pub fn work_exactly<T>(&mut self, work: impl FnOnce(&mut Exact) -> Result<T>) -> Result<T> {
        let outcome = work(&mut self.exact);
        if outcome.as_ref().is_err_and(|stop| stop.stop_reason() == Some(StopReason::Memory)) {
            self.exact.forget();
        }
        outcome
    }

    /// The nim-sequence of a kind, if it is a take-and-break game.
    pub fn sequence(&mut self, kind: KindId, budget: &Budget) -> Result<Option<&mut NimSequence>> {
        let Some(impartial) = self.rules.impartial() else { return Ok(None) };
        self.exact.values_mut(impartial).tables_mut().sequence(kind, budget)
    }

    /// The nim-sequence that would give a law of values, if one has been begun.
    pub fn known_sequence(&self, need: &Need) -> Option<&NimSequence> {
        let Need::Value(kind) = need else { return None };
        self.exact.values(self.rules.impartial()?).tables().known_sequence(*kind)
    }

    /// The index in `learners` of the one for a subject, which is made if need be.
    pub fn learner_for(&mut self, subject: &Subject) -> usize {
        self.learners.iter().position(|learner| learner.subject() == subject).unwrap_or_else(|| {
            self.learners.push(Learner::new(&self.rules, subject));
            self.learners.len() - 1
        })
    }

    /// The formulas that claims state outright, which are worth trying as guesses.
    pub fn hints(&self, subject: &Subject) -> Vec<Formula> {
        self.claims.iter().filter_map(|record| Formula::stated_by(&record.claim, subject)).collect()
    }

    /// Why a law that has been sought is not proved.
    pub fn obstacle(&self, need: &Need) -> Option<String> {
        let learner =
            self.learners.iter().find(|it| it.subject().meets(need) && self.laws.proved_in_full(need).is_none())?;
        Some(self.obstacle_of(learner))
    }

    pub fn obstacle_of(&self, learner: &Learner) -> String {
        let need = learner.subject().need();
        match (self.faults.iter().find(|(own, _)| learner.subject().meets(own)), self.known_sequence(&need)) {
            (Some((_, fault)), _) => format!("no law can hold, because for some part {}", fault.message()),
            (_, Some(sequence)) => format!("no period is proved by the first {} values", sequence.values().len()),
            _ => learner.obstacle(),
        }
    }

    /// A stop on a position, with why no law covers that.
    pub fn with_obstacle(&self, mut stop: Error, goal: &Goal) -> Error {
        let of_quotient = || self.misere.obstacle(goal.parts().last()?.kind);
        let obstacles =
            Vec::from_iter(goal.need().and_then(|it| self.obstacle(&it.0)).into_iter().chain(of_quotient()));
        if let (Error::Stopped(stopped), Some(obstacle)) =
            (&mut stop, (!obstacles.is_empty()).then(|| obstacles.join("; ")))
        {
            stopped.detail = Some(stopped.detail.take().map_or(obstacle.clone(), |far| format!("{far}; {obstacle}")));
        }
        stop
    }

    /// The values of the fields of a part that no move changes, if it has both those and others.
    pub fn setting_of(&self, part: &Part) -> Option<FixedFields> {
        let constant = &self.constant_fields[part.kind];
        let fields = (1..part.fields.len()).contains(&constant.len()).then(|| part.ints())??;
        Some(FixedFields { kind: part.kind, values: constant.iter().map(|&it| (it, fields[it].clone())).collect() })
    }

    /// The setting that all the parts of a goal have, if they have one.
    pub fn common_setting(&self, goal: &Goal) -> Option<FixedFields> {
        let mut settings = goal.parts().into_iter().map(|part| self.setting_of(part));
        let first = settings.next()?;
        first.clone().filter(|_| settings.all(|other| other == first))
    }

    /// A setting in words, such as `k = 5`.
    pub fn describe(&self, fixed: &FixedFields) -> String {
        let fields = &self.rules.kinds()[fixed.kind].fields;
        fixed
            .values
            .iter()
            .map(|(field, value)| format!("{} = {value}", fields[*field].0))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    /// The store of a related game, which is made if need be.
    pub fn relate(&mut self, relation: &Relation, rules: impl FnOnce(&Rules) -> Rules) -> &mut Store {
        self.related.entry(relation.clone()).or_insert_with(|| Store::new(&rules(&self.rules)))
    }

    /// The relation to the game of a setting. Only the last `most_tables` settings keep their exact values.
    pub fn relate_setting(&mut self, fixed: &FixedFields, most_tables: usize) -> Relation {
        let relation = Relation::FixedFields(fixed.clone());
        let derive = |rules: &Rules| rules.with_fixed_fields(fixed).expect("the fields are constant");
        self.relate(&relation, derive).is_a_setting = true;
        if !self.recent.contains(&relation) {
            self.recent.push_front(relation.clone());
            for stale in self.recent.split_off(self.recent.len().min(most_tables)) {
                self.related_mut(&stale).exact.forget();
            }
        }
        relation
    }

    /// The relation to a game of the ends of stretches that has these parts, and what they are there. Only the last such
    /// game keeps its exact results.
    pub fn relate_stretches(&mut self, parts: &[&Part]) -> Option<(Relation, Vec<Part>)> {
        let relation = |store: &Store| store.stretches.whole.clone().map(Relation::Stretches);
        let starts = self.stretches.starts(&self.rules, parts).or_else(|| {
            if let Some(stale) = relation(self).and_then(|stale| self.related.get_mut(&stale)) {
                stale.exact.forget();
                stale.whole.minimax.forget();
            }
            let (rules, starts) = self.stretches.renew(&self.rules, parts)?;
            self.relate(&relation(self)?, |_| rules);
            Some(starts)
        })?;
        Some((relation(self)?, stretches::as_ends(&self.rules, parts, starts)))
    }

    /// Whether a setting has a large constant and no law of its own, or a surer law for every value of that constant.
    pub fn is_better_solved_whole(&self, fixed: &FixedFields) -> bool {
        let setting = self.related(&Relation::FixedFields(fixed.clone()));
        let surest = |store: &Store| store.laws.all().first().map_or(Status::Unknown, |stored| stored.finding.status());
        let (own, general) = (surest(setting), setting.related.get(&Relation::ConstantAsField));
        general.is_some_and(|general| own == Status::Unknown || surest(general) < own)
    }

    pub fn forget_settings(&mut self) {
        self.related.retain(|relation, _| !relation.is_one_of_many());
        (self.recent, self.stretches) = Default::default();
    }

    pub fn related(&self, relation: &Relation) -> &Store {
        &self.related[relation]
    }

    pub fn related_mut(&mut self, relation: &Relation) -> &mut Store {
        self.related.get_mut(relation).expect("a game is related before it is used")
    }

    /// How many positions have been searched, here and in related games.
    pub fn nodes(&self) -> u64 {
        self.exact.nodes()
            + self.whole.minimax.nodes()
            + self.partizan.as_ref().map_or(0, |values| values.nodes())
            + self.recent.iter().map(|relation| self.related(relation).exact.nodes()).sum::<u64>()
    }
}

//! The cases that have been answered, and what the tests so far have covered.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use grundy_core::{Budget, Error, Result, StopReason};
use grundy_rules::Value;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::verdicts::Verdicts;
use crate::draft::{Room, patterns_of};
use crate::interval::bits;
use crate::patterns::Pattern;
use crate::{Case, Layout, Ruling};

/// Answered cases wait for a turn, up to this many and this many numbers and letters.
const MOST_WAITING: usize = 64;
const MOST_WAITING_WEIGHT: usize = 3_000_000;

/// What an attempt costs besides the steps that it counts.
const OVERHEAD: u64 = 1500;

/// The steps of some searches take ten times as long as they should. So the clock too ends an attempt, but only once
/// it has had this much time and this much for each step, by when it is all but sure to run out of steps anyway.
const GRACE: Duration = Duration::from_secs(4);
const NANOS_PER_STEP: u64 = 40;

/// An answered case that keeps every promise.
pub(crate) struct Found {
    pub case: Case,
    pub hash: u64,
    pub weight: usize,
    /// How many copies of it the totals allow.
    pub copies: usize,
    pub ruling: Ruling,
    pub verdict: usize,
    /// What it was made for.
    pub room: Room,
    /// Those that it was drawn with, before any changes.
    pub patterns: Vec<Pattern>,
    /// The truth of each of the layout's forks.
    pub forks: Vec<Option<bool>>,
}

impl Found {
    pub fn fits(&self, room: &Room) -> bool {
        self.case.starts_with(&room.fixed) && self.copies >= room.share
    }

    /// What sets it apart. A solution may treat small cases in its own way, so those cover only their own.
    fn traits(&self) -> Vec<u64> {
        let band = (self.room.scale.values.max(self.room.scale.sizes) > 200, self.verdict);
        let mut all = vec![FxBuildHasher.hash_one(self.ruling.output.get(..64).unwrap_or(&self.ruling.output))];
        all.extend(self.ruling.branches.iter().map(|branch| FxBuildHasher.hash_one((band.0, branch))));
        // A branch of a law that no test has had outweighs the rest.
        all.extend(
            self.ruling
                .branches
                .iter()
                .flat_map(|branch| (0..4).map(move |copy| FxBuildHasher.hash_one((branch, copy)))),
        );
        all.extend(self.forks.iter().enumerate().map(|fork| FxBuildHasher.hash_one((band, fork))));
        for (name, value) in self.case.iter().enumerate() {
            let Value::Int(number) = value else {
                all.push(FxBuildHasher.hash_one((band, name, self.patterns[name])));
                continue;
            };
            all.extend([4i8, 6].map(|modulus| FxBuildHasher.hash_one((band, name, modulus, number % modulus))));
            all.push(FxBuildHasher.hash_one((self.verdict, name, bits(number))));
        }
        all
    }
}

pub(super) struct Known {
    pub rng: Rng,
    /// The steps that have gone into all of it.
    pub spent: u64,
    pub has_met_the_clock: bool,
    pub verdicts: Verdicts,
    /// For each verdict, its latest case and how well each way has led to it.
    pub examples: FxHashMap<usize, Rc<Found>>,
    pub yields: FxHashMap<(usize, usize), f64>,
    waiting: VecDeque<Rc<Found>>,
    /// How often each case and each trait has been in a test.
    uses: FxHashMap<u64, u32>,
    /// For each name, the patterns that come before any is repeated.
    decks: Vec<Vec<Pattern>>,
    /// Why the latest case could not be made, or could not be answered.
    pub obstacle: Option<Error>,
    /// The lightest case on which the rules fail, with its weight.
    pub fault: Option<(usize, Case, Error)>,
}

impl Known {
    pub fn new(layout: &Layout<'_>, seed: u64) -> Known {
        Known {
            rng: Rng::with_seed(seed),
            spent: 0,
            has_met_the_clock: false,
            verdicts: Verdicts::default(),
            examples: FxHashMap::default(),
            yields: FxHashMap::default(),
            waiting: VecDeque::new(),
            uses: FxHashMap::default(),
            decks: vec![Vec::new(); layout.items.len()],
            obstacle: None,
            fault: None,
        }
    }

    /// Does some work within `cap` steps and charges it. The outer error is the end of the budget itself.
    pub fn attempt<T>(
        &mut self,
        cap: u64,
        budget: &Budget,
        work: impl FnOnce(&Budget) -> Result<T>,
    ) -> Result<Result<T>> {
        let time = GRACE + Duration::from_nanos(cap.saturating_mul(NANOS_PER_STEP));
        let own = budget.keeping_back(0.5).with_time_limit(time).with_steps(cap);
        let result = work(&own);
        let reason = result.as_ref().err().and_then(Error::stop_reason);
        self.has_met_the_clock |= reason == Some(StopReason::Time);
        // Either limit costs the same, so that later choices do not depend on which came first.
        let is_used_up = reason == Some(StopReason::Time) || reason.is_some() && own.steps_spent() > cap / 4 * 3;
        self.spent += OVERHEAD + if is_used_up { cap } else { own.steps_spent().min(cap) };
        budget.check().map(|()| result)
    }

    /// A pattern for each name.
    pub fn deal(&mut self, layout: &Layout<'_>) -> Vec<Pattern> {
        let deal = |(deck, item): (&mut Vec<Pattern>, &&_)| {
            if deck.is_empty() {
                *deck = patterns_of(item);
                self.rng.shuffle(deck);
            }
            deck.pop().expect("every item has a pattern")
        };
        self.decks.iter_mut().zip(&layout.items).map(deal).collect()
    }

    /// Hands over the cases that wait for this room.
    pub fn call_up(&mut self, room: &Room) -> Vec<Rc<Found>> {
        let (called, others) = self.waiting.drain(..).partition(|it| it.room.scale == room.scale && it.fits(room));
        self.waiting = others;
        called.into()
    }

    pub fn keep_waiting(&mut self, cases: impl Iterator<Item = Rc<Found>>) {
        self.waiting.extend(cases.filter(|found| !self.uses.contains_key(&found.hash)));
        let mut weight: usize = self.waiting.iter().map(|found| found.weight).sum();
        while self.waiting.len() > MOST_WAITING || weight > MOST_WAITING_WEIGHT {
            weight -= self.waiting.pop_front().map_or(0, |found| found.weight);
        }
    }

    pub fn uses(&self, found: &Found) -> u32 {
        self.uses.get(&found.hash).copied().unwrap_or(0)
    }

    /// Whether a case has the verdict and has been in no test.
    pub fn is_hit(&self, found: &Found, verdict: usize) -> bool {
        found.verdict == verdict && self.uses(found) == 0
    }

    /// How little a case would add to the tests: by its verdict and by being a repeat, and then by its traits.
    pub fn staleness(&self, found: &Found) -> f64 {
        let traits = found.traits();
        let novelty: f64 = traits.iter().map(|it| 1.0 / f64::from(1 + self.uses.get(it).unwrap_or(&0))).sum();
        f64::from(self.verdicts.lead(found.verdict) + 2 * self.uses(found)) - novelty / (1 + traits.len()) as f64
    }

    pub fn take(&mut self, found: &Found) {
        self.verdicts.take_turn(found.verdict);
        found.traits().into_iter().chain([found.hash]).for_each(|key| *self.uses.entry(key).or_default() += 1);
    }
}

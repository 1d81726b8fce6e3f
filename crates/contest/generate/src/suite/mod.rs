//! A set of tests, made one at a time from the least input up to the limits.

mod choose;
mod hunt;
mod known;
mod ladder;
mod plan;
mod survey;
mod verdicts;

use std::rc::Rc;

use grundy_core::{Budget, Error, Result, Status, with_deep_stack};
pub(crate) use known::Found;
use known::Known;
use ladder::{Ladder, Ray};
use plan::{Count, Order, Plan};
use verdicts::Verdicts;

use crate::coverage::Tally;
use crate::draft::{HEAVIEST, Room, Scale};
use crate::{Case, Coverage, Layout, Referee};

/// An input takes no further case once it has this many numbers and letters. Many statements bound the sum of their
/// sizes by about this, and their files need not say so.
const INPUT_WEIGHT: usize = 200_000;

/// An input has no more different cases than this, and any others are repeats.
const MOST_DIFFERENT: usize = 2000;

/// A test gets this many steps even when the effort is spent.
const LEAST_STEPS: u64 = 400_000;

/// The effort that is left is split at least so many ways, so that a small set is also a quick one.
const FEWEST_SHARES: usize = 10;

/// One input, with the output of each case.
#[derive(Clone, Debug)]
pub struct Test {
    /// The cases.
    pub cases: Vec<Case>,
    /// Their outputs.
    pub outputs: Vec<String>,
    /// The weakest status of an output.
    pub status: Status,
}

/// Makes the tests of a set.
pub struct Suite<'a> {
    layout: &'a Layout<'a>,
    known: Known,
    /// One for each ray.
    ladders: [Ladder; 3],
    /// The smallest case that could be answered.
    least: Option<Rc<Found>>,
    /// The steps below which a test could not have even a small case.
    floor: u64,
    tests: usize,
    effort: u64,
    tally: Tally,
    /// How often each truth of each fork has been aimed at.
    aimed: Vec<[u8; 2]>,
}

impl<'a> Suite<'a> {
    /// A set of so many tests, which together take about `effort` steps at most.
    pub fn new(layout: &'a Layout<'a>, tests: usize, seed: u64, effort: u64) -> Suite<'a> {
        let (known, ladders) = (Known::new(layout, seed), ladders(layout, Scale { sizes: 0, values: 0 }));
        let (tally, aimed) = (Tally::default(), vec![[0; 2]; layout.forks.len()]);
        Suite { layout, known, ladders, least: None, floor: LEAST_STEPS, tests, effort, tally, aimed }
    }

    /// The next test, or `None` after the last.
    pub fn next_test(&mut self, referee: &mut dyn Referee, budget: &Budget) -> Result<Option<Test>> {
        if self.tally.tests == self.tests {
            return Ok(None);
        }
        with_deep_stack(|| {
            let least = self.least.clone().map_or_else(|| self.survey(referee, budget), Ok)?;
            let order = self.next_order(budget);
            let numbering_steps = order.cap.max(self.effort / 10);
            self.known.verdicts.start_test();
            let mut cases = self.cases(order, &least, referee, budget)?;
            let mut test = self.numbered(&mut cases, numbering_steps, referee, budget)?;
            if !self.layout.admits(&Vec::from_iter(&test.cases), budget)? {
                cases = vec![least.clone(); self.layout.case_counts(&least.case, budget)?.0.min(HEAVIEST)];
                test = self.numbered(&mut cases, self.effort.max(LEAST_STEPS), referee, budget)?;
                if !self.layout.admits(&Vec::from_iter(&test.cases), budget)? {
                    return Err(Error::out_of_reach("no input was found with a number of cases that the file allows"));
                }
            }
            self.tally.add(self.layout, &cases);
            budget.note(|| {
                format!("test {}: {} cases ({} steps in all)", self.tally.tests, cases.len(), self.known.spent)
            });
            Ok(Some(test))
        })
    }

    /// What the tests so far cover.
    pub fn coverage(&self, budget: &Budget) -> Result<Coverage> {
        let Verdicts { names, unseen, .. } = &self.known.verdicts;
        let mut coverage = self.tally.coverage(self.layout, names);
        coverage.has_met_the_clock |= self.known.has_met_the_clock;
        coverage.unseen_words = unseen.iter().cloned().collect();
        if let Some((_, case, fault)) = &self.known.fault {
            coverage.fault = Some((self.layout.write(std::slice::from_ref(case), budget)?, fault.clone()));
        }
        Ok(coverage)
    }

    /// The order for the first case of the next test.
    fn next_order(&mut self, budget: &Budget) -> Order {
        let (index, left) = (self.tally.tests, self.effort.saturating_sub(self.known.spent));
        let (mut plan, room) = (Plan::of(index, self.tests), Room::alone(Scale::FULL));
        if budget.time_left().zip(budget.time_limit()).is_some_and(|(left, limit)| left < limit / 4) {
            (self.tally.is_hurried, plan.height, plan.count) = (true, 0.15, Count::UpTo(3));
            return Order { plan, room, steps: self.floor, cap: 2 * self.floor };
        }
        let steps = match plan.at_limits {
            Some(_) => left / (self.tests - index).max(FEWEST_SHARES) as u64,
            // The way up leaves most of the effort to the limits.
            None => (left.saturating_sub(self.effort / 20 * 17) / (plan::ascent(self.tests) - index) as u64)
                .min(self.effort / 120),
        };
        let steps = steps.max(self.floor);
        Order { plan, room, steps, cap: (2 * steps).max((left as f64 * plan.stake()) as u64) }
    }

    /// The cases of a test. There may be too few.
    fn cases(
        &mut self,
        mut order: Order,
        lightest: &Found,
        referee: &mut dyn Referee,
        budget: &Budget,
    ) -> Result<Vec<Rc<Found>>> {
        let (layout, shared, mut cases) = (self.layout, self.layout.format.shared_names(), Vec::new());
        if shared > 0 {
            let Some(first) = self.case(&order, referee, budget)? else { return Ok(cases) };
            (order.room.fixed, order.plan.first) = (first.case[..shared].to_vec(), None);
            cases.push(first);
        }
        let Ok((least, most)) = layout.case_counts(&order.room.fixed, budget) else { return Ok(Vec::new()) };
        let (needed, mut count) = match order.plan.count {
            Count::Most => {
                let count = most.min(lightest.copies).min(HEAVIEST / 2 / lightest.weight.max(1)).max(least);
                (count, count)
            }
            Count::UpTo(count) => (least, count.min(most).max(least)),
        };
        if order.plan.count == Count::Most && needed > 1 && INPUT_WEIGHT / needed > 20 {
            // So few cases can all be large.
            (order.plan.ray, order.room.scale.sizes) = (Ray::Both, (INPUT_WEIGHT / needed / 2) as u64);
        }
        order.room.share = if order.plan.at_limits.is_some() { needed } else { count };
        cases.retain(|found| found.fits(&order.room));
        let (steps, mut start, mut weight) = (order.steps, self.known.spent, 0);
        while cases.len() < count.min(MOST_DIFFERENT) {
            if let [.., last] = &cases[..] {
                if cases.len() == 1 {
                    // The first case has had the stake, and its size says how many more there is room for.
                    count = count.min(last.copies).min((INPUT_WEIGHT / own_weight(last, shared)).max(needed)).max(1);
                    (order.room.share, order.plan.first, start) = (count, None, self.known.spent);
                    (order.steps, order.cap) = (steps / 3, steps / 2);
                }
                weight += own_weight(last, shared);
                if cases.len() >= count || weight >= INPUT_WEIGHT || self.known.spent - start > steps {
                    break;
                }
            }
            let Some(found) = self.case(&order, referee, budget)? else { break };
            cases.push(found);
        }
        Ok(self.padded(cases, needed))
    }

    /// Repeats cases until there are `count`, each verdict in its turn, and only the lighter ones if weight is short.
    fn padded(&mut self, mut cases: Vec<Rc<Found>>, count: usize) -> Vec<Rc<Found>> {
        if cases.is_empty() || count > HEAVIEST {
            return cases;
        }
        let lightest = cases.iter().map(|found| found.weight).min().unwrap_or(0);
        let mut groups = vec![Vec::new(); self.known.verdicts.names.len()];
        for found in cases.iter().filter(|found| found.weight <= (2 * lightest + 4).max(INPUT_WEIGHT / count)) {
            groups[found.verdict].push(found.clone());
        }
        groups.retain(|group| !group.is_empty());
        for turn in cases.len()..count {
            let group = &groups[turn % groups.len()];
            cases.push(group[self.known.rng.usize(..group.len())].clone());
        }
        self.known.rng.shuffle(&mut cases);
        cases
    }

    /// The test of these cases. It drops those from the first that cannot be answered under its own number.
    fn numbered(
        &mut self,
        cases: &mut Vec<Rc<Found>>,
        steps: u64,
        referee: &mut dyn Referee,
        budget: &Budget,
    ) -> Result<Test> {
        let (mut test, start) =
            (Test { cases: Vec::new(), outputs: Vec::new(), status: Status::Computed }, self.known.spent);
        for (found, number) in cases.iter().zip(1..) {
            let mut ruling = found.ruling.clone();
            if number > 1 && self.layout.numbers_its_cases() {
                let cap = steps.saturating_sub(self.known.spent - start);
                let rule = |budget: &Budget| referee.rule(&found.case, number, budget);
                let Ok(Some(own)) = self.known.attempt(cap, budget, rule)? else { break };
                ruling = own;
            }
            test.cases.push(found.case.clone());
            test.outputs.push(ruling.output);
            test.status = test.status.weakest(ruling.status);
        }
        cases.truncate(test.cases.len());
        Ok(test)
    }
}

/// The weight of a case without the names above `cases`, but at least 1.
fn own_weight(found: &Found, shared: usize) -> usize {
    found.case[shared..].iter().map(crate::draft::weight).sum::<usize>().max(1)
}

fn ladders(layout: &Layout<'_>, floor: Scale) -> [Ladder; 3] {
    [Ray::Both, Ray::Sizes, Ray::Values].map(|ray| Ladder::new(ray, layout.widest(), floor))
}

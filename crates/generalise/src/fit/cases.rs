//! Formulas by cases: `if a then x else if b then y else z`.
//!
//! A beam of such lists grows one case at a time. Each case has to be right on all the open samples that it takes. A list
//! is ranked by the bits that would describe it, and the targets that it leaves open.

use grundy_core::{Meter, Result};

use super::bits::{count, count_in, meet, misses, pack};
use super::conditions::Literal;
use super::leaves::{Fitted, Leaf, Leaves};
use crate::text::Text;

const BITS_FOR_A_UNIT: f64 = 2.0;

/// So many of the cheapest leaves are tried with so many of the cheapest conditions.
const CHEAP_LEAVES: usize = 300;
const CHEAP_CONDITIONS: usize = 250;

/// So many of the best leaves are tried with every condition, and the first few of those with several at once.
const BEST_LEAVES: usize = 8;
const WITH_SEVERAL: usize = 4;

/// All but the last of several conditions are among so many.
const LEADING_CONDITIONS: usize = 2000;

#[derive(Clone)]
struct Case {
    tests: Vec<Literal>,
    fitted: Fitted,
}

#[derive(Clone)]
struct List {
    cases: Vec<Case>,
    open: Vec<u64>,
    cost: u32,
}

pub(super) struct Search<'a> {
    leaves: Leaves<'a>,
    simple: Vec<Fitted>,
}

impl<'a> Search<'a> {
    pub fn new(leaves: Leaves<'a>) -> Search<'a> {
        Search { simple: leaves.simple(), leaves }
    }

    /// The cheapest formula found that costs less than `limit`, with its cost.
    pub fn run(&self, width: usize, mut limit: u32, meter: &mut Meter) -> Result<Option<(Text, u32)>> {
        const MOST_CASES: usize = 9;
        let (all, mut best) = (pack(self.leaves.targets.len(), |_| true), None);
        let mut beam = vec![List { cases: Vec::new(), open: all, cost: 0 }];
        let (conditions, terms) = (self.leaves.conditions.tests.len() as u64, self.leaves.bank.terms.len() as u64);
        for _ in 0..MOST_CASES {
            for list in &beam {
                meter.add(if self.leaves.holds.is_some() { 2 * conditions } else { 30 * terms + 50_000 })?;
                if let Some(whole) = self.finished(list, limit) {
                    (limit, best) = (whole.cost, Some(whole));
                }
            }
            let mut longer = Vec::new();
            for list in beam.iter().filter(|list| list.cost + 4 < limit) {
                meter.add(8 * conditions + 150_000)?;
                longer.extend(self.next_cases(list).into_iter().map(|case| self.with(list, case)));
            }
            longer.retain(|list| list.cost < limit);
            longer.sort_by(|a, b| self.rank(a).total_cmp(&self.rank(b)));
            beam.clear();
            for list in longer {
                if beam.len() < width && beam.iter().all(|other| other.open != list.open) {
                    beam.push(list);
                }
            }
        }
        Ok(best.map(|list| (self.text(&list), list.cost)))
    }

    /// The bits that the targets of some samples hold.
    fn bits(&self, open: &[u64]) -> f64 {
        let all = f64::from(count(open));
        let Some(holds) = &self.leaves.holds else { return 1.5 * all };
        let some = f64::from(count_in(holds, 0, open));
        [some, all - some].into_iter().filter(|&part| part > 0.0).map(|part| part * (all / part).log2()).sum()
    }

    fn rank(&self, list: &List) -> f64 {
        BITS_FOR_A_UNIT * f64::from(list.cost) + self.bits(&list.open)
    }

    fn taken(&self, tests: &[Literal], open: &[u64]) -> Vec<u64> {
        tests.iter().fold(open.to_vec(), |taken, it| meet(self.leaves.conditions.set(it.index), it.flip, &taken))
    }

    fn with(&self, list: &List, case: Case) -> List {
        let tests: u32 = case.tests.iter().map(|&test| 1 + self.leaves.conditions.cost(test)).sum();
        let (open, cost) =
            (meet(&self.taken(&case.tests, &list.open), !0, &list.open), list.cost + tests + case.fitted.cost);
        List { cases: [&list.cases[..], &[case]].concat(), open, cost }
    }

    /// The list with a last case for all that is open, and without what it then does not need.
    fn finished(&self, list: &List, limit: u32) -> Option<List> {
        // A formula is no explanation of samples that are as soon listed.
        let worth = 3 + (self.bits(&list.open) / BITS_FOR_A_UNIT) as u32;
        let room = limit.checked_sub(list.cost)?.min(worth);
        let simple = self.simple.iter().find(|it| misses(&it.right, !0, &list.open)).filter(|it| it.cost < room);
        let fitted = self.leaves.finishing(&list.open, simple.map_or(room, |it| it.cost)).or(simple.cloned())?;
        let mut whole = self.with(list, Case { tests: Vec::new(), fitted });
        for at in (0..whole.cases.len() - 1).rev() {
            let mut trials = vec![[&whole.cases[..at], &whole.cases[at + 1..]].concat()];
            for test in (0..whole.cases[at].tests.len()).filter(|_| whole.cases[at].tests.len() > 1) {
                trials.push(whole.cases.clone());
                trials[test + 1][at].tests.remove(test);
            }
            whole = trials.into_iter().find_map(|cases| self.if_right(cases)).unwrap_or(whole);
        }
        Some(whole)
    }

    fn if_right(&self, cases: Vec<Case>) -> Option<List> {
        let start = List { cases: Vec::new(), open: pack(self.leaves.targets.len(), |_| true), cost: 0 };
        cases.into_iter().try_fold(start, |list, case| {
            misses(&case.fitted.right, !0, &self.taken(&case.tests, &list.open)).then(|| self.with(&list, case))
        })
    }

    /// The leaves that are worth a case: the cheapest, and those that are right on the most open samples.
    fn leaves_for(&self, open: &[u64]) -> (Vec<Fitted>, Vec<Fitted>) {
        let conditions = self.leaves.conditions;
        let worth = |right: u32, cost: u32| 2 * i64::from(cost) - i64::from(right);
        let Some(holds) = &self.leaves.holds else {
            let mut best =
                Vec::from_iter(self.simple.iter().map(|it| (worth(count_in(&it.right, 0, open), it.cost), it)));
            best.sort_by_key(|it| it.0);
            let cheap = self.simple.iter().filter(|it| count_in(&it.right, 0, open) > 0).take(CHEAP_LEAVES);
            let constants = self.simple.iter().filter(|it| matches!(it.leaf, Leaf::Constant(_))).take(3);
            return (
                cheap.cloned().collect(),
                best.iter().take(BEST_LEAVES).map(|it| it.1).chain(constants).cloned().collect(),
            );
        };
        let right = |it: Literal| {
            Vec::from_iter(conditions.set(it.index).iter().zip(holds).map(|(own, holds)| !(own ^ it.flip ^ holds)))
        };
        let fitted = |it: Literal| Fitted { leaf: Leaf::Test(it), cost: conditions.cost(it), right: right(it) };
        let total = count(open);
        let scored = |index: usize| {
            let wrong: u32 = conditions
                .set(index)
                .iter()
                .zip(holds)
                .zip(open)
                .map(|((own, holds), open)| ((own ^ holds) & open).count_ones())
                .sum();
            (worth(wrong.max(total - wrong), conditions.tests[index].1), index, if 2 * wrong > total { !0 } else { 0 })
        };
        let mut best = Vec::from_iter((0..conditions.tests.len()).map(scored));
        let kept = BEST_LEAVES.min(best.len());
        if kept < best.len() {
            best.select_nth_unstable(kept);
        }
        best[..kept].sort_unstable();
        let best = best[..kept].iter().map(|&(_, index, flip)| fitted(Literal { index, flip }));
        (conditions.literals(CHEAP_LEAVES).map(fitted).collect(), self.simple.iter().cloned().chain(best).collect())
    }

    /// The best few of the first `most` conditions that take some of `open`, and none of `wrong`.
    fn excluding(&self, wrong: &[u64], open: &[u64], most: usize, wanted: usize) -> Vec<(i64, Literal)> {
        let (conditions, mut best) = (self.leaves.conditions, Vec::new());
        for it in conditions.literals(most).filter(|it| misses(conditions.set(it.index), it.flip, wrong)) {
            let taken = count_in(conditions.set(it.index), it.flip, open);
            if taken > 0 {
                let worth = i64::from(taken) - 3 * i64::from(conditions.cost(it));
                best.insert(best.partition_point(|other: &(i64, _)| other.0 >= worth), (worth, it));
                best.truncate(wanted);
            }
        }
        best
    }

    /// The cheap condition that best parts the samples of `within` where a leaf is right from the others.
    fn leading(&self, right: &[u64], within: &[u64]) -> Option<Literal> {
        let (conditions, good, bad) = (self.leaves.conditions, meet(right, 0, within), meet(right, !0, within));
        let purity = |good: u32, bad: u32| (f64::from(good.max(1)) / f64::from(good + bad + 1)).log2();
        let (all_good, all_bad) = (count(&good), count(&bad));
        let gains = (0..LEADING_CONDITIONS.min(conditions.tests.len())).flat_map(|index| {
            let (good, bad) = (count_in(conditions.set(index), 0, &good), count_in(conditions.set(index), 0, &bad));
            [(0, good, bad), (!0, all_good - good, all_bad - bad)].map(|(flip, good, bad)| {
                let gain = f64::from(good) * (purity(good, bad) - purity(all_good, all_bad));
                (gain - BITS_FOR_A_UNIT * f64::from(conditions.tests[index].1), Literal { index, flip })
            })
        });
        gains.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    fn next_cases(&self, list: &List) -> Vec<Case> {
        let ((cheap, best), open, mut all) = (self.leaves_for(&list.open), &list.open, Vec::new());
        let mut paired = Vec::new();
        for fitted in cheap {
            let found = self.excluding(&meet(&fitted.right, !0, open), open, CHEAP_CONDITIONS, 1).pop();
            paired.extend(
                found.map(|(worth, test)| (3 * i64::from(fitted.cost) - worth, Case { tests: vec![test], fitted })),
            );
        }
        paired.sort_by_key(|it| it.0);
        all.extend(paired.into_iter().take(12).map(|it| it.1));
        for (rank, fitted) in best.into_iter().enumerate() {
            let mut leading = Vec::new();
            for _ in 0..if rank < WITH_SEVERAL { 3 } else { 1 } {
                let within = self.taken(&leading, open);
                let wrong = meet(&fitted.right, !0, &within);
                for (_, last) in self.excluding(&wrong, &within, if count(&wrong) > 8 { usize::MAX } else { 4000 }, 3) {
                    all.push(Case { tests: [&leading[..], &[last]].concat(), fitted: fitted.clone() });
                }
                leading.extend(
                    (rank < WITH_SEVERAL && leading.len() < 2).then(|| self.leading(&fitted.right, &within)).flatten(),
                );
            }
        }
        all.retain(|case| self.taken(&case.tests, open) != *open);
        all
    }

    fn text(&self, list: &List) -> Text {
        let (leaves, (last, earlier)) = (&self.leaves, list.cases.split_last().expect("a finished list has a case"));
        let joined = |tests: &[Literal], word: &str, is_denied: bool| {
            let each =
                tests.iter().map(|&it| leaves.conditions.text(if is_denied { it.denied() } else { it }, leaves.bank));
            each.reduce(|all, test| all.infix(word, &test)).expect("a case has a test")
        };
        let truth = |leaf: &Leaf| {
            if let (Leaf::Constant(value), Some(_)) = (leaf, &leaves.holds) { Some(*value == 1) } else { None }
        };
        let start = (leaves.text(&last.fitted.leaf), truth(&last.fitted.leaf));
        let wrap = |(rest, always): (Text, Option<bool>), Case { tests, fitted }: &Case| {
            let (holds, fails, own) =
                (joined(tests, "and", false), joined(tests, "or", true), leaves.text(&fitted.leaf));
            let text = match (truth(&fitted.leaf), always) {
                (Some(true), Some(false)) => holds,
                (Some(false), Some(true)) => fails,
                (Some(true), _) => holds.infix("or", &rest),
                (Some(false), _) => fails.infix("and", &rest),
                (_, Some(true)) => fails.infix("or", &own),
                (_, Some(false)) => holds.infix("and", &own),
                _ => holds.choose(&own, &rest),
            };
            (text, None)
        };
        earlier.iter().rev().fold(start, wrap).0
    }
}

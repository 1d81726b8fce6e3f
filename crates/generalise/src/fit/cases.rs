//! Formulas by cases: `if a then x else if b then y else z`.
//!
//! A beam of such lists grows one case at a time. Each case has to be right on all the open samples that it takes. A list
//! is ranked by the bits that would describe it, and the targets that it leaves open.

use grundy_core::{Meter, Result};

use super::bits::{BITS_FOR_A_UNIT, count, count_in, meet, misses, pack};
use super::conditions::Literal;
use super::leaves::{Fitted, Leaf, Leaves};
use crate::text::Text;

/// So many of the cheapest leaves are tried with so many of the cheapest conditions.
const CHEAP_LEAVES: usize = 300;
const CHEAP_CONDITIONS: usize = 250;

/// So many of the best leaves are tried with every condition, and the first few of those with several at once.
const BEST_LEAVES: usize = 8;
const WITH_SEVERAL: usize = 4;

/// All but the last of several conditions are among so many.
const LEADING_CONDITIONS: usize = 2000;

/// So many of the cheapest conditions are tried as a case whatever it takes, if a formula may cost so much more.
const SPLITS: usize = 4;
const SPLIT_COST: u32 = 12;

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

/// Of a leaf that is right on so many samples. Less is better.
fn worth(right: u32, cost: u32) -> i64 {
    2 * i64::from(cost) - i64::from(right)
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
        let finishing = if self.leaves.holds.is_some() { 2 * conditions } else { 50 * terms + 80_000 };
        for _ in 0..MOST_CASES {
            for list in &beam {
                meter.add(finishing)?;
                if let Some(whole) = self.finished(list, limit) {
                    (limit, best) = (whole.cost, Some(whole));
                }
            }
            let mut longer = Vec::new();
            for list in beam.iter().filter(|list| list.cost + 4 < limit) {
                meter.add(8 * conditions + 150_000)?;
                longer.extend(self.next_cases(list).into_iter().map(|case| self.with(list, case)));
            }
            if let Some(list) = beam.first().filter(|list| list.cases.len() < 2 && list.cost + SPLIT_COST < limit) {
                meter.add(2 * SPLITS as u64 * finishing)?;
                longer.extend(self.splits(list, limit).map(|case| self.with(list, case)));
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

    /// The cheapest leaf found that is right on all of `open`, and costs less than `limit`.
    fn leaf_for(&self, open: &[u64], limit: u32) -> Option<Fitted> {
        // A formula is no explanation of samples that are as soon listed.
        let room = limit.min(3 + (self.bits(open) / BITS_FOR_A_UNIT) as u32);
        let simple = self.simple.iter().find(|it| misses(&it.right, !0, open)).filter(|it| it.cost < room);
        self.leaves.finishing(open, simple.map_or(room, |it| it.cost)).or(simple.cloned())
    }

    /// For numbers, the simple leaf that does best on `open`, and a leaf for the samples that it gets wrong.
    fn two_leaves_for(&self, open: &[u64]) -> Option<(&Fitted, Fitted)> {
        let best = |open: &[u64]| self.simple.iter().min_by_key(|it| worth(count_in(&it.right, 0, open), it.cost));
        let often = best(open).filter(|_| self.leaves.holds.is_none())?;
        let left = Some(meet(&often.right, !0, open)).filter(|left| count(left) >= 8)?;
        Some((often, self.leaf_for(&left, u32::MAX).or(best(&left).cloned())?))
    }

    /// As [`Search::leaf_for`], or else the lesser or the greater of two leaves.
    fn last_leaf_for(&self, open: &[u64], limit: u32) -> Option<Fitted> {
        self.leaf_for(open, limit).or_else(|| {
            let (often, other) = self.two_leaves_for(open)?;
            self.leaves.extreme(often, &other, open).filter(|it| it.cost < limit)
        })
    }

    /// Cases of the cheapest conditions. Their leaves may be longer than those that [`Search::next_cases`] tries.
    fn splits(&self, list: &List, limit: u32) -> impl Iterator<Item = Case> {
        self.leaves.conditions.literals(SPLITS).filter_map(move |test| {
            let taken = Some(self.taken(&[test], &list.open)).filter(|it| count(it) >= 20 && *it != list.open)?;
            Some(Case { tests: vec![test], fitted: self.leaf_for(&taken, limit - list.cost)? })
        })
    }

    /// The list with a last case for all that is open, and without what it then does not need.
    fn finished(&self, list: &List, limit: u32) -> Option<List> {
        let fitted = self.last_leaf_for(&list.open, limit.checked_sub(list.cost)?)?;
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
        let Some(holds) = &self.leaves.holds else {
            let mut best =
                Vec::from_iter(self.simple.iter().map(|it| (worth(count_in(&it.right, 0, open), it.cost), it)));
            best.sort_by_key(|it| it.0);
            let cheap = self.simple.iter().filter(|it| count_in(&it.right, 0, open) > 0).take(CHEAP_LEAVES);
            let constants = self.simple.iter().filter(|it| matches!(it.leaf, Leaf::Constant(_))).take(3);
            // The best leaves are much alike, so one more is for the samples that the first gets wrong.
            let other = self.two_leaves_for(open).map(|it| it.1);
            let best = best.iter().take(BEST_LEAVES).map(|it| it.1).chain(constants).cloned();
            return (cheap.cloned().collect(), other.into_iter().chain(best).collect());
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

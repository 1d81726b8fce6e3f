//! Choosing the order of the loops over a table, so that a part's options tend to come before it.
//!
//! The choice rests on a sample of moves. A poor one costs time and nothing else, since an option that is not ready is
//! worked out on demand.

use grundy_core::Budget;
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Part, Rules};

use crate::parts::SmallPart;
use crate::store::{Axis, Fields, Order, Region};

/// A part and one of its options.
type Edge = (Fields, Fields);

const MOVES_PER_RULE: usize = 6;
const STEPS_PER_RULE: u64 = 2000;

/// Each row costs a call, so a field with fewer values than this is better not innermost.
const SHORT_ROW: u64 = 16;

/// The order that most of a sample of moves agree with.
pub fn choose(rules: &Rules, kind: KindId, region: &Region, budget: &Budget) -> Order {
    let mut edges = sample(rules, kind, region, budget);
    let mut free: Vec<usize> = (0..region.max.len()).collect();
    let mut axes = Vec::new();
    while !free.is_empty() {
        let candidates = free.iter().flat_map(|&field| [false, true].map(|descending| Axis { field, descending }));
        let against = |axis: &Axis| edges.iter().filter(|(from, to)| axis.compare(to, from).is_gt()).count();
        // A field that no move changes goes outside, which keeps the options of a part close together.
        let changes = |axis: &Axis| edges.iter().any(|(from, to)| axis.compare(to, from).is_ne());
        let is_long = |axis: &Axis| region.max[axis.field] >= SHORT_ROW;
        let best =
            candidates.min_by_key(|axis| (against(axis), is_long(axis), changes(axis))).expect("some field is free");
        edges.retain(|(from, to)| best.compare(to, from).is_eq());
        free.retain(|&field| field != best.field);
        axes.push(best);
    }
    Order(axes)
}

/// The first few moves of each rule, from parts spread through the region.
fn sample(rules: &Rules, kind: KindId, region: &Region, budget: &Budget) -> Vec<Edge> {
    let mut edges = Vec::new();
    for probe in 0..4 {
        let spread = |(field, (&min, &max)): (usize, (&u64, &u64))| {
            let eighths = [7, 4, 2, 5][(probe + field) % 4];
            max.min(min + (max - min) / 8 * eighths + probe as u64)
        };
        let from: Fields = region.min.iter().zip(&region.max).enumerate().map(spread).collect();
        let part = Part::of_ints(kind, from.iter().copied());
        for &rule in rules.kinds()[kind].rules.iter().take(32) {
            let (attempt, mut left) = (budget.attempt().with_steps(STEPS_PER_RULE), MOVES_PER_RULE);
            // An error only ends the sample. If it matters, filling the table meets it again.
            let _ = Interpreter::new(rules, &attempt).rule_moves(rule, &part, |found| {
                let options = found.result.present().filter(|(to, _)| to.kind == kind).take(MOVES_PER_RULE);
                edges.extend(options.filter_map(|(to, _)| Some((from.clone(), SmallPart::of(to)?.fields))));
                left -= 1;
                if left == 0 {
                    attempt.cancel();
                }
                attempt.check()
            });
        }
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(text: &str) -> Vec<(usize, bool)> {
        let rules = Rules::from_text(text).unwrap();
        let region = Region::up_to(&vec![100; rules.kinds()[0].fields.len()]);
        choose(&rules, 0, &region, &Budget::unlimited()).0.iter().map(|axis| (axis.field, axis.descending)).collect()
    }

    #[test]
    fn follows_the_direction_of_play() {
        assert_eq!(chosen("h(n) -> h(m) for m in 0..<n"), [(0, false)]);
        assert_eq!(chosen("h(n) -> h(n + s) for s in [1, 4] if n + s <= 100"), [(0, true)]);
        assert_eq!(chosen("p(a, b) -> p(a + 1, b - 1); p(a, b) -> p(a - 1, b)"), [(1, false), (0, false)]);
        assert_eq!(chosen("h(n, k) -> h(n - t, k) for t in 1..k"), [(1, false), (0, false)]);
    }
}

//! The named shapes of lists, words and graphs.

use dashu_int::ops::Gcd;
use fastrand::Rng;
use grundy_core::Int;
use grundy_rules::Value;
use rustc_hash::FxHashSet;

use crate::interval::Interval;

/// The shape of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pattern {
    Sequence(Sequence),
    Graph(Graph),
}

/// The shape of a list. A word is a list of places in its alphabet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sequence {
    Random,
    Least,
    Greatest,
    Equal,
    AllButOne,
    Extremes,
    Low,
    High,
    Magnitudes,
    Sorted,
    Descending,
    Consecutive,
    Permutation,
    Alternating,
    Periodic,
    Runs,
    Biased,
    Pairs,
    Mirrored,
    Nested,
    Powers,
    OneParity,
    Multiples,
}

/// The shape of a graph. Further edges are random.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Graph {
    Path,
    Star,
    Caterpillar,
    BinaryTree,
    Broom,
    Spider,
    RandomTree,
    DeepTree,
    Cycle,
    Clique,
    Bipartite,
    Functional,
    Random,
}

impl Pattern {
    pub fn name(self) -> &'static str {
        match self {
            Pattern::Sequence(sequence) => sequence.name(),
            Pattern::Graph(graph) => graph.name(),
        }
    }

    /// Whether a list or a word that was drawn with it still looks so, after shapes and promises have had their way.
    pub fn is_left_in(self, value: &Value) -> bool {
        let (Pattern::Sequence(sequence), Some(items)) = (self, flat(value)) else { return true };
        let kinds = || FxHashSet::from_iter(&items).len();
        match sequence {
            Sequence::Least | Sequence::Greatest | Sequence::Equal => kinds() == 1,
            Sequence::AllButOne | Sequence::Alternating | Sequence::Extremes => kinds() == 2,
            Sequence::Periodic | Sequence::Runs | Sequence::Biased | Sequence::Pairs | Sequence::Nested => {
                kinds() < items.len()
            }
            Sequence::Mirrored => items.iter().eq(items.iter().rev()),
            Sequence::Sorted => items.is_sorted(),
            Sequence::Descending => items.iter().rev().is_sorted(),
            Sequence::OneParity => items.windows(2).all(|pair| ((&pair[0] - &pair[1]) % Int::from(2)).is_zero()),
            Sequence::Multiples => {
                let others = items.iter().filter(|item| !item.is_zero()).cloned();
                others.reduce(|common, item| common.gcd(item).into()).is_some_and(|common| common > Int::ONE)
            }
            _ => true,
        }
    }
}

/// The numbers of a list, or the codes of a word's letters.
fn flat(value: &Value) -> Option<Vec<Int>> {
    match value {
        Value::Text(letters) => Some(letters.iter().map(|&letter| u32::from(letter).into()).collect()),
        _ => value.as_list()?.iter().map(|item| item.as_int().cloned()).collect(),
    }
}

impl Sequence {
    pub const OF_WORDS: &[Sequence] = {
        use Sequence::*;
        &[Random, Random, Equal, AllButOne, Low, Sorted, Alternating, Periodic, Runs, Biased, Biased, Mirrored, Nested]
    };

    pub const OF_NUMBERS: &[Sequence] = {
        use Sequence::*;
        &[
            Random,
            Random,
            Random,
            Random,
            Least,
            Greatest,
            Equal,
            AllButOne,
            Extremes,
            Low,
            High,
            Magnitudes,
            Sorted,
            Descending,
            Consecutive,
            Permutation,
            Alternating,
            Runs,
            Pairs,
            Mirrored,
            Powers,
            OneParity,
            Multiples,
        ]
    };

    fn name(self) -> &'static str {
        match self {
            Sequence::Random => "random",
            Sequence::Least => "all least",
            Sequence::Greatest => "all greatest",
            Sequence::Equal => "all equal",
            Sequence::AllButOne => "equal but for one",
            Sequence::Extremes => "extremes",
            Sequence::Low => "low",
            Sequence::High => "high",
            Sequence::Magnitudes => "mixed magnitudes",
            Sequence::Sorted => "sorted",
            Sequence::Descending => "descending",
            Sequence::Consecutive => "consecutive",
            Sequence::Permutation => "permutation",
            Sequence::Alternating => "alternating",
            Sequence::Periodic => "periodic",
            Sequence::Runs => "runs",
            Sequence::Biased => "biased",
            Sequence::Pairs => "pairs",
            Sequence::Mirrored => "palindrome",
            Sequence::Nested => "nested",
            Sequence::Powers => "around powers of two",
            Sequence::OneParity => "one parity",
            Sequence::Multiples => "common factor",
        }
    }

    /// `count` numbers of a range that is not empty.
    pub fn numbers(self, count: usize, range: &Interval, rng: &mut Rng) -> Vec<Int> {
        let (one, other) = (range.varied(rng), range.varied(rng));
        let other = if other != one { other } else { range.nearest(&one + if one < range.most { 1 } else { -1 }) };
        let mut each = |pick: &dyn Fn(usize, &mut Rng) -> Int| Vec::from_iter((0..count).map(|index| pick(index, rng)));
        let mut all = match self {
            Sequence::Least => vec![range.least.clone(); count],
            Sequence::Greatest => vec![range.most.clone(); count],
            Sequence::Equal | Sequence::AllButOne => vec![one; count],
            Sequence::Extremes => each(&|_, rng| if rng.bool() { &range.least } else { &range.most }.clone()),
            Sequence::High => each(&|_, rng| range.near_the_top(rng)),
            Sequence::Magnitudes => each(&|_, rng| range.of_any_magnitude(rng)),
            Sequence::Powers => each(&|_, rng| range.near_a_power(rng)),
            Sequence::Alternating => each(&|index, _| if index % 2 == 0 { &one } else { &other }.clone()),
            Sequence::Consecutive | Sequence::Permutation => each(&|index, _| &range.least + index % range.count()),
            Sequence::Nested => nested(count, range, rng),
            Sequence::Low => return Sequence::uniform(count, &range.within(rng.u64(1..4)), rng),
            Sequence::OneParity => return progression(count, range, &one, Int::from(2), rng),
            Sequence::Multiples => {
                let factor = Interval::new(2, (&range.most / 3u8).max(Int::from(2))).of_any_magnitude(rng);
                return progression(count, range, &Int::ZERO, factor, rng);
            }
            _ => Sequence::uniform(count, range, rng),
        };
        if count > 0 {
            self.arrange(&mut all, other, rng);
        }
        all
    }

    fn uniform(count: usize, range: &Interval, rng: &mut Rng) -> Vec<Int> {
        (0..count).map(|_| range.uniform(rng)).collect()
    }

    /// The part of a pattern that is about the order of items, or their repeats.
    fn arrange(self, all: &mut [Int], odd_one: Int, rng: &mut Rng) {
        let count = all.len();
        let mut copy = |source: &mut dyn FnMut(usize) -> usize| {
            (0..count).for_each(|index| all[index] = all[source(index)].clone());
        };
        match self {
            Sequence::Mirrored => copy(&mut |index| index.min(count - 1 - index)),
            Sequence::Pairs => copy(&mut |index| index & !1),
            Sequence::Periodic => {
                let period = rng.usize(3..8);
                copy(&mut |index| index % period);
            }
            Sequence::Runs => {
                let length = rng.usize(2..count.isqrt() + 4);
                copy(&mut |index| if rng.usize(..length) == 0 { index } else { index.saturating_sub(1) });
            }
            Sequence::Biased => {
                let odds = 2 << rng.u32(..=count.ilog2() / 2 + 1);
                copy(&mut |index| if rng.usize(..odds) == 0 { index } else { 0 });
            }
            Sequence::AllButOne => all[[0, count - 1, rng.usize(..count)][rng.usize(..3)]] = odd_one,
            Sequence::Sorted => all.sort_unstable(),
            Sequence::Descending => all.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        if matches!(self, Sequence::Pairs | Sequence::Permutation) {
            rng.shuffle(all);
        }
    }
}

/// Numbers that differ from `start` by multiples of `stride`, as far as the range has them.
fn progression(count: usize, range: &Interval, start: &Int, stride: Int, rng: &mut Rng) -> Vec<Int> {
    let pick = |_| {
        let number = (range.uniform(rng) - start) / &stride * &stride + start;
        range.nearest(if number < range.least { number + &stride } else { number })
    };
    (0..count).map(pick).collect()
}

/// Balanced brackets: the two numbers of a range that has only those, or else each closed by itself.
fn nested(count: usize, range: &Interval, rng: &mut Rng) -> Vec<Int> {
    let (mut open, are_brackets) = (Vec::new(), range.count() == 2);
    let next = |left: usize| {
        if !open.is_empty() && (open.len() >= left || rng.bool()) {
            return open.pop().unwrap_or_default();
        }
        let closing = if are_brackets { range.most.clone() } else { range.uniform(rng) };
        open.push(closing.clone());
        if are_brackets { range.least.clone() } else { closing }
    };
    (1..=count).rev().map(next).collect()
}

impl Graph {
    pub const TREES: &[Graph] = {
        use Graph::*;
        &[Path, Star, Caterpillar, BinaryTree, Broom, Spider, RandomTree, DeepTree]
    };

    pub const OTHERS: &[Graph] = &[Graph::Cycle, Graph::Clique, Graph::Bipartite, Graph::Functional, Graph::Random];

    fn name(self) -> &'static str {
        match self {
            Graph::Path => "path",
            Graph::Star => "star",
            Graph::Caterpillar => "caterpillar",
            Graph::BinaryTree => "binary tree",
            Graph::Broom => "broom",
            Graph::Spider => "spider",
            Graph::RandomTree => "random tree",
            Graph::DeepTree => "deep tree",
            Graph::Cycle => "cycle",
            Graph::Clique => "clique",
            Graph::Bipartite => "bipartite",
            Graph::Functional => "an edge from each vertex",
            Graph::Random => "random graph",
        }
    }

    /// `count` edges among the vertices below `order`, which is not 0. They may repeat, and be loops.
    pub fn edges(self, order: usize, count: usize, rng: &mut Rng) -> Vec<(usize, usize)> {
        let (half, legs) = (order.div_ceil(2), rng.usize(2..order.isqrt() + 3));
        let parent = |vertex: usize, rng: &mut Rng| match self {
            Graph::Star => 0,
            Graph::Caterpillar if vertex >= half => rng.usize(..half),
            Graph::BinaryTree => (vertex - 1) / 2,
            Graph::Broom => vertex.min(half) - 1,
            Graph::Spider => vertex.saturating_sub(legs),
            Graph::RandomTree => rng.usize(..vertex),
            Graph::DeepTree => rng.usize(vertex.saturating_sub(3)..vertex),
            _ => vertex - 1,
        };
        let mut edges: Vec<(usize, usize)> = match self {
            Graph::Cycle => (0..order).map(|vertex| (vertex, (vertex + 1) % order)).take(count).collect(),
            Graph::Clique => {
                (0..order).flat_map(|last| (0..last).map(move |first| (first, last))).take(count).collect()
            }
            Graph::Bipartite => (0..count).map(|_| (rng.usize(..half), order - 1 - rng.usize(..half))).collect(),
            Graph::Functional => (0..order).map(|vertex| (vertex, rng.usize(..order))).take(count).collect(),
            Graph::Random => Vec::new(),
            _ => (1..order).map(|vertex| (parent(vertex, rng), vertex)).take(count).collect(),
        };
        // Short further edges keep a deep graph deep.
        let span = if self != Graph::Random && rng.bool() { order.min(2 * count / order + 3) } else { order };
        edges.resize_with(count, || {
            let first = rng.usize(..order);
            (first, (first + rng.usize(1..=span)) % order)
        });
        edges
    }
}

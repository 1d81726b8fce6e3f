//! Moves as tests of single cells, and what follows from a set of them alone.

use rustc_hash::FxHashMap;

/// A set of letters, by their indices in the alphabet of a board.
pub type Letters = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Test {
    pub cell: usize,
    pub accepts: Letters,
    pub writes: Option<u8>,
}

/// A move that is legal wherever all its tests pass.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pattern {
    pub mover: usize,
    /// By ascending cell.
    pub tests: Vec<Test>,
}

/// Patterns with the same effect are compared in pairs up to this many.
const MOST_COMPARED: usize = 256;

pub fn members(letters: Letters) -> impl Iterator<Item = u8> {
    (0..Letters::BITS - letters.leading_zeros()).filter(move |letter| letters >> letter & 1 == 1).map(|it| it as u8)
}

impl Pattern {
    pub fn written(&self) -> impl Iterator<Item = (usize, u8)> + '_ {
        self.tests.iter().filter_map(|test| Some((test.cell, test.writes?)))
    }

    /// Whether each test accepts some letter that its cell may have.
    pub fn may_match(&self, possible: &[Letters]) -> bool {
        self.tests.iter().all(|test| test.accepts & possible[test.cell] != 0)
    }

    /// The same move where cells have only these letters, without the tests and writes that then say nothing.
    pub fn within(mut self, possible: &[Letters]) -> Pattern {
        self.tests.retain_mut(|test| {
            test.accepts &= possible[test.cell];
            test.writes = test.writes.filter(|letter| test.accepts != 1 << letter);
            test.writes.is_some() || test.accepts != possible[test.cell]
        });
        self
    }

    fn implies(&self, other: &Pattern) -> bool {
        let is_met =
            |test: &Test| self.tests.iter().any(|own| own.cell == test.cell && own.accepts & !test.accepts == 0);
        other.tests.iter().all(is_met)
    }
}

/// Adds to the letters of each cell all that moves may write, as if any letters of different cells could occur together.
/// It gives the number of patterns that it has tried.
pub fn add_reachable(possible: &mut [Letters], patterns: &[Pattern]) -> usize {
    let (mut waiting, mut tried) = (Vec::from_iter(patterns), 0);
    loop {
        let before = waiting.len();
        waiting.retain(|pattern| {
            let is_live = pattern.may_match(possible);
            pattern.written().filter(|_| is_live).for_each(|(cell, letter)| possible[cell] |= 1 << letter);
            !is_live
        });
        tried += before;
        if waiting.len() == before {
            return tried;
        }
    }
}

/// The patterns without those that another makes needless, so that equal rules are more often written alike.
pub fn without_repeats(mut patterns: Vec<Pattern>) -> Vec<Pattern> {
    patterns.sort_unstable();
    patterns.dedup();
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    for (index, pattern) in patterns.iter().enumerate() {
        groups.entry((pattern.mover, Vec::from_iter(pattern.written()))).or_default().push(index);
    }
    let mut is_kept = vec![true; patterns.len()];
    for group in groups.values().filter(|group| group.len() <= MOST_COMPARED) {
        for &own in group {
            is_kept[own] = !group.iter().any(|&other| other != own && patterns[own].implies(&patterns[other]));
        }
    }
    patterns.into_iter().zip(is_kept).filter_map(|(pattern, is_kept)| is_kept.then_some(pattern)).collect()
}

//! The patterns of a board, for all the letters that play can bring to each cell.

use std::collections::BTreeSet;

use grundy_core::{Budget, Result};
use grundy_minimax::{CellMove, MOST_LETTERS, cell_moves};
use grundy_rules::{Part, Rules};

use super::pattern::{Letters, Pattern, Test, add_reachable, members, without_repeats};

const MOST_PASSES: usize = 8;

/// Pairs of letters where a move has been seen to write the second over the first. It only guides the guess at what a
/// cell may hold, so that one pass of compiling is mostly enough.
#[derive(Default)]
pub struct Changes(BTreeSet<(char, char)>);

pub struct Patterns {
    pub alphabet: Vec<char>,
    /// The letters that each cell may have. No move leads outside them.
    pub possible: Vec<Letters>,
    /// All moves among those letters. Each writes something.
    pub patterns: Vec<Pattern>,
}

impl Changes {
    /// These letters and all that they may become, ascending.
    fn closure(&self, letters: &[char]) -> Vec<char> {
        let (mut all, mut done) = (letters.to_vec(), 0);
        while let Some(&from) = all.get(done) {
            for &(_, to) in self.0.range((from, char::MIN)..=(from, char::MAX)) {
                all.extend((!all.contains(&to)).then_some(to));
            }
            done += 1;
        }
        all.sort_unstable();
        all
    }

    /// The patterns for boards like that of `part` that start with one of `starts[i]` in cell `i`, or why there are none.
    pub fn patterns(
        &mut self,
        rules: &Rules,
        part: &Part,
        starts: &[Vec<char>],
        budget: &Budget,
    ) -> Result<Result<Patterns, &'static str>> {
        const TOO_MANY_LETTERS: &str = "there are too many letters";
        for _ in 0..MOST_PASSES {
            let guessed = Vec::from_iter(starts.iter().map(|letters| self.closure(letters)));
            if guessed.iter().any(|letters| letters.len() > MOST_LETTERS) {
                return Ok(Err(TOO_MANY_LETTERS));
            }
            let moves = match cell_moves(rules, part, &guessed, budget)? {
                Ok(moves) => moves,
                Err(reason) => return Ok(Err(reason)),
            };
            let written = moves.iter().flat_map(|own| &own.tests).filter_map(|test| test.writes);
            let mut alphabet = Vec::new();
            guessed
                .iter()
                .flatten()
                .copied()
                .chain(written)
                .for_each(|it| alphabet.extend((!alphabet.contains(&it)).then_some(it)));
            if alphabet.len() > MOST_LETTERS {
                return Ok(Err(TOO_MANY_LETTERS));
            }
            let mut possible = Vec::from_iter(starts.iter().map(|own| set_of(&alphabet, own.iter().copied())));
            let mut patterns = Vec::from_iter(moves.iter().map(|own| pattern_of(own, &alphabet, &guessed)));
            budget.spend(20 * patterns.len() as u64 + add_reachable(&mut possible, &patterns) as u64)?;
            let is_live = |pattern: &Pattern| pattern.may_match(&possible);
            if moves.iter().zip(&patterns).any(|(own, pattern)| own.is_fault && is_live(pattern)) {
                return Ok(Err("the rules may fail, or change more than letters"));
            }
            patterns.retain(is_live);
            let is_guessed =
                |(own, guessed): (&Letters, &Vec<char>)| own & !set_of(&alphabet, guessed.iter().copied()) == 0;
            if possible.iter().zip(&guessed).all(is_guessed) {
                let patterns = without_repeats(patterns.into_iter().map(|own| own.within(&possible)).collect());
                let may_pass = patterns.iter().any(|pattern| pattern.written().next().is_none());
                return Ok(if may_pass {
                    Err("a move may change nothing")
                } else {
                    Ok(Patterns { alphabet, possible, patterns })
                });
            }
            for test in patterns.iter().flat_map(|pattern| &pattern.tests) {
                let letter = |index: u8| alphabet[usize::from(index)];
                let overwritten = members(test.accepts & possible[test.cell]);
                self.0.extend(overwritten.filter_map(|from| Some((letter(from), letter(test.writes?)))));
            }
        }
        Ok(Err("moves keep bringing new letters"))
    }
}

pub fn index_of(alphabet: &[char], letter: char) -> Option<u8> {
    alphabet.iter().position(|&own| own == letter).map(|index| index as u8)
}

fn set_of(alphabet: &[char], letters: impl Iterator<Item = char>) -> Letters {
    letters.filter_map(|letter| index_of(alphabet, letter)).fold(0, |all, index| all | 1 << index)
}

fn pattern_of(own: &CellMove, alphabet: &[char], guessed: &[Vec<char>]) -> Pattern {
    let mut tests = Vec::from_iter(own.tests.iter().map(|test| Test {
        cell: test.cell,
        accepts: set_of(alphabet, members(test.accepts).map(|index| guessed[test.cell][usize::from(index)])),
        writes: test.writes.and_then(|letter| index_of(alphabet, letter)),
    }));
    tests.sort_unstable();
    Pattern { mover: own.mover, tests }
}

//! Codes whose last digits repeat for ever, such as `0.3[07]`.
//!
//! Most are outside the family of [`HeapGame`], whose theorems need a largest take. They only become rules text.

use super::HeapGame;
use super::amounts::{Amounts, Run};
use super::rules_text::{ranges, text_of};

/// The digits of a code, from the one before the point.
pub(super) struct Digits {
    fixed: Vec<u32>,
    repeating: Vec<u32>,
}

impl Digits {
    pub fn new(fixed: Vec<u32>, repeating: Vec<u32>) -> Digits {
        Digits { fixed, repeating }
    }

    /// The game, if it is a finite code or an all-but game.
    pub fn game(&self) -> Option<HeapGame> {
        let is_in_runs = (0..4).all(|parts| self.remainders(parts).is_none());
        is_in_runs.then(|| HeapGame::new(std::array::from_fn(|parts| self.runs(parts))))?
    }

    pub fn to_rules(&self) -> String {
        let ranges = |parts| {
            let mut all = ranges(&self.runs(parts));
            all.extend(self.remainders(parts).map(|remainders| {
                let test = match &remainders[..] {
                    [one] => format!("== {one}"),
                    several => format!("in {several:?}"),
                };
                format!("{}..n if t % {} {test}", self.fixed.len(), self.repeating.len())
            }));
            all
        };
        self.game().map_or_else(|| text_of(std::array::from_fn(ranges)), |game| game.to_rules())
    }

    /// The takes that may leave so many heaps, without those that [`Digits::remainders`] gives.
    fn runs(&self, parts: usize) -> Amounts {
        let is_endless = !self.repeating.is_empty() && allowing(&self.repeating, parts).count() == self.repeating.len();
        let endless = is_endless.then_some(Run { first: self.fixed.len(), last: Run::ENDLESS });
        allowing(&self.fixed, parts).map(Run::single).chain(endless).collect()
    }

    /// The remainders of the repeating takes that may leave so many heaps, unless all or none may.
    fn remainders(&self, parts: usize) -> Option<Vec<usize>> {
        let length = self.repeating.len();
        let mut all = Vec::from_iter(allowing(&self.repeating, parts).map(|index| (self.fixed.len() + index) % length));
        all.sort_unstable();
        (1..length).contains(&all.len()).then_some(all)
    }
}

/// The indices of the digits that allow leaving so many heaps.
fn allowing(digits: &[u32], parts: usize) -> impl Iterator<Item = usize> {
    (0..digits.len()).filter(move |&index| digits[index] >> parts & 1 == 1)
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use crate::{HeapGame, Interpreter, Part, Rules};

    /// The non-empty heaps that each move leaves.
    fn moves(code: &str, heap: u64) -> Vec<Vec<Part>> {
        let (rules, mut all) = (Rules::from_text(&HeapGame::rules_of_code(code).unwrap()).unwrap(), Vec::new());
        let listed = Interpreter::new(&rules, &Budget::unlimited()).moves(&Part::of_ints(0, [heap]), |made| {
            all.push(made.result.terms.into_iter().map(|it| it.0).filter(|it| *it != Part::of_ints(0, [0])).collect());
            Ok(())
        });
        listed.unwrap();
        all.sort();
        all
    }

    #[test]
    fn repeating_digits_have_the_moves_of_the_digits_written_out() {
        let random = &mut fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (base, whole) = ([4, 8, 16][random.usize(..3)], ["", "0", "4", "C"][random.usize(..4)]);
            let mut digits = |least| String::from_iter((0..random.usize(least..4)).map(|_| random.digit(base)));
            let (fixed, repeating) = (digits(0), digits(1));
            let (code, long) =
                (format!("{whole}.{fixed}[{repeating}]"), format!("{whole}.{fixed}{}", repeating.repeat(12)));
            assert!(HeapGame::is_code(&code));
            for heap in [random.u64(..4), random.u64(4..=12)] {
                assert_eq!(moves(&code, heap), moves(&long, heap), "heap {heap} of {code}");
            }
        }
    }
}

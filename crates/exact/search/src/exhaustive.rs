//! The plain mex over every reachable position.

use grundy_core::{Budget, Error, MexSet, Result};

use crate::Game;
use crate::memo::Memo;
use crate::options::OptionList;

/// In place of a value: the position has been met, and not yet entered.
const WAITING: u32 = u32::MAX;
/// In place of a value: the position is on the line of play being searched.
const ENTERED: u32 = u32::MAX - 1;

/// While the stack holds fewer words than this, each frame keeps all its options.
const ROOMY_STACK: usize = if cfg!(test) { 16 } else { 1 << 22 };

/// Finds values by the definition: the mex of the options, where a sum is worth the xor of its parts.
///
/// It takes positions of any type and lines of play of any length, and it notices loops. What it has solved is kept
/// between calls, and stays true after an error. [`Game`] has an example.
///
/// # Constraints
///
/// At most 10^9 positions. A loop that can be reached gives [`Game::loop_error`].
///
/// # Complexity
///
/// Linear in the moves of all reachable positions, on one thread. Each position is stored once, with about 12 bytes
/// beside it.
pub struct Exhaustive<G: Game> {
    game: G,
    memo: Memo<G::Position>,
    /// By the memo's numbers.
    values: Vec<u32>,
    solved: u64,
    /// The line of play from the position asked for.
    frames: Vec<Frame>,
    /// The options of each frame in turn. Each is a nimber, a count, and the numbers of that many unsolved parts.
    stack: Vec<u32>,
    seen: MexSet,
}

struct Frame {
    position: u32,
    /// Where its options start in the stack.
    start: u32,
    /// Where its first option with an unsolved part may start.
    next: u32,
    /// How many parts of that option are known to be solved.
    solved_parts: u32,
    /// Zero if the stack holds all its options. Otherwise, how often some were dropped to be generated again.
    trims: u32,
}

impl<G: Game> Exhaustive<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G) -> Exhaustive<G> {
        let (values, frames, stack) = (Vec::new(), Vec::new(), Vec::new());
        Exhaustive { game, memo: Memo::new(), values, solved: 0, frames, stack, seen: MexSet::default() }
    }

    /// The Grundy value of `position`.
    pub fn value(&mut self, position: &G::Position, budget: &Budget) -> Result<u32> {
        if let Some(value) = self.known(position) {
            return Ok(value);
        }
        let result = self.solve(position, &mut OptionList::new(budget));
        for frame in std::mem::take(&mut self.frames) {
            self.values[frame.position as usize] = WAITING;
        }
        self.stack = Vec::new();
        result.map_err(|error| error.reached(|| format!("the search solved {} positions", self.solved)))
    }

    /// The value that each move from `position` leaves, in the order in which the game pushes them.
    pub fn option_values(&mut self, position: &G::Position, budget: &Budget) -> Result<Vec<u32>> {
        let mut options = OptionList::new(budget);
        self.game.options(position, &mut options.refill(None))?;
        let mut parts = options.parts.iter();
        let mut values = Vec::new();
        for sum in &options.sums {
            let mut parts = parts.by_ref().take(sum.parts as usize);
            options.meter.tick()?;
            values.push(parts.try_fold(sum.nimber, |total, part| self.value(part, budget).map(|value| total ^ value))?);
        }
        Ok(values)
    }

    /// The value of `position`, if it has been found already.
    pub fn known(&self, position: &G::Position) -> Option<u32> {
        self.memo.find(position).map(|number| self.values[number as usize]).filter(|&value| value < ENTERED)
    }

    /// How many positions have been solved.
    pub fn nodes(&self) -> u64 {
        self.solved
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game. Changing its rules would make the stored values false.
    pub fn game_mut(&mut self) -> &mut G {
        &mut self.game
    }

    fn solve(&mut self, position: &G::Position, options: &mut OptionList<G::Position>) -> Result<u32> {
        let root = self.memo.number(position.clone(), &mut options.meter)?;
        if root as usize == self.values.len() {
            self.values.push(WAITING);
        }
        self.enter(root, 0, options)?;
        while !self.frames.is_empty() {
            options.meter.tick()?;
            match self.next_unsolved() {
                Some(part) if self.values[part as usize] == ENTERED => return Err(self.loop_through(part)),
                Some(part) => self.enter(part, 0, options)?,
                None => self.leave(options)?,
            }
        }
        Ok(self.values[root as usize])
    }

    /// Pushes a frame for `position`, with its options.
    fn enter(&mut self, position: u32, trims: u32, options: &mut OptionList<G::Position>) -> Result<()> {
        let start = u32::try_from(self.stack.len()).map_err(|_| too_wide())?;
        self.frames.push(Frame { position, start, next: start, solved_parts: 0, trims: 0 });
        self.values[position as usize] = ENTERED;
        self.game.options(self.memo.position(position), &mut options.refill(None))?;
        let unsolved = self.stack_options(options)?;
        if self.stack.len() > u32::MAX as usize {
            return Err(too_wide());
        }
        if unsolved > 0 && self.stack.len() > ROOMY_STACK {
            self.trim(trims);
        }
        Ok(())
    }

    /// Moves the options to the stack, and counts their unsolved parts.
    fn stack_options(&mut self, options: &mut OptionList<G::Position>) -> Result<usize> {
        let mut parts = options.parts.drain(..);
        let mut unsolved = 0;
        for sum in &options.sums {
            let header = self.stack.len();
            self.stack.extend([sum.nimber, 0]);
            for part in parts.by_ref().take(sum.parts as usize) {
                options.meter.add(2)?;
                let number = self.memo.number(part, &mut options.meter)?;
                if number as usize == self.values.len() {
                    self.values.push(WAITING);
                }
                match self.values[number as usize] {
                    WAITING | ENTERED => {
                        self.stack.push(number);
                        self.stack[header + 1] += 1;
                        unsolved += 1;
                    }
                    value => self.stack[header] ^= value,
                }
            }
        }
        Ok(unsolved)
    }

    /// Drops all but a few unsolved options of the top frame, since a long line of positions with many moves each would
    /// fill memory. Each repeat keeps eight times as many, so a position is generated only a few times.
    fn trim(&mut self, trims: u32) {
        let frame = self.frames.last_mut().expect("a frame was just entered");
        let start = frame.start as usize;
        let most_kept = 8usize.saturating_pow(trims + 1);
        if self.stack.len() - start <= most_kept {
            return;
        }
        let (mut read, mut write) = (start, start);
        while read < self.stack.len() && write - start < most_kept {
            let words = 2 + self.stack[read + 1] as usize;
            if words > 2 {
                self.stack.copy_within(read..read + words, write);
                write += words;
            }
            read += words;
        }
        self.stack.truncate(write);
        frame.trims = trims + 1;
    }

    /// Folds solved parts into the top frame's options, up to the first part that is unsolved.
    fn next_unsolved(&mut self) -> Option<u32> {
        let frame = self.frames.last_mut()?;
        while let Some([_, count, rest @ ..]) = self.stack.get(frame.next as usize..) {
            let parts = &rest[..*count as usize];
            while let Some(&part) = parts.get(frame.solved_parts as usize) {
                if self.values[part as usize] >= ENTERED {
                    return Some(part);
                }
                frame.solved_parts += 1;
            }
            let (header, words) = (frame.next as usize, 2 + count);
            self.stack[header] ^= parts.iter().fold(0, |total, &part| total ^ self.values[part as usize]);
            (frame.next, frame.solved_parts) = (frame.next + words, 0);
        }
        None
    }

    /// Pops the top frame, whose stacked options are all solved.
    fn leave(&mut self, options: &mut OptionList<G::Position>) -> Result<()> {
        let frame = self.frames.pop().expect("the search has a frame");
        if frame.trims > 0 {
            self.stack.truncate(frame.start as usize);
            return self.enter(frame.position, frame.trims, options);
        }
        let mut header = frame.start as usize;
        while header < self.stack.len() {
            self.seen.insert(self.stack[header].into());
            header += 2 + self.stack[header + 1] as usize;
        }
        self.stack.truncate(frame.start as usize);
        // A mex is at most the number of options, which the stack's length bounds.
        self.values[frame.position as usize] = self.seen.take_mex() as u32;
        self.solved += 1;
        if self.solved.is_multiple_of(1 << 12) {
            options.meter.budget().progress("positions", self.solved, None);
        }
        Ok(())
    }

    fn loop_through(&mut self, position: u32) -> Error {
        let line = self.frames.iter().map(|frame| frame.position).skip_while(|&entered| entered != position);
        let cycle: Vec<_> = line.map(|number| self.memo.position(number).clone()).collect();
        self.game.loop_error(&cycle)
    }
}

fn too_wide() -> Error {
    Error::out_of_reach("one line of play has more than 10^9 options")
}

#[cfg(test)]
mod tests {
    use grundy_core::StopReason;

    use super::*;
    use crate::random_game::{Moves, RandomGame};

    #[test]
    fn agrees_with_the_definition() {
        let budget = Budget::unlimited();
        for seed in 0..300 {
            let game = RandomGame::new(seed, 40);
            let mut search = Exhaustive::new(game.clone());
            for position in (0..40).rev() {
                assert_eq!(search.value(&position, &budget), Ok(game.value(position)), "seed {seed}");
                assert_eq!(search.option_values(&position, &budget), Ok(game.option_values(position)), "seed {seed}");
            }
        }
    }

    #[test]
    fn follows_a_line_too_long_for_the_call_stack() {
        let mut search = Exhaustive::new(Moves(|n: u32| n.checked_sub(1).into_iter().collect()));
        assert_eq!(search.value(&500_001, &Budget::unlimited()), Ok(1));
    }

    #[test]
    fn hands_back_the_loop_and_nothing_before_it() {
        let mut search =
            Exhaustive::new(Moves(|n| if n == 0 { vec![] } else { vec![0, if n == 2 { 4 } else { n - 1 }] }));
        assert_eq!(search.value(&6, &Budget::unlimited()), Err(Error::input("[4, 3, 2]")));
        assert_eq!(search.value(&3, &Budget::unlimited()), Err(Error::input("[3, 2, 4]")));
        assert_eq!(search.value(&1, &Budget::unlimited()), Ok(1));
    }

    #[test]
    fn resumes_after_a_stop() {
        let mut search = Exhaustive::new(Moves(|n| (0..n).rev().collect()));
        let stop = search.value(&400, &Budget::unlimited().with_steps(500_000)).unwrap_err();
        assert_eq!(stop.stop_reason(), Some(StopReason::Steps));
        assert!(search.known(&10) == Some(10) && search.known(&400).is_none());
        assert_eq!(search.value(&400, &Budget::unlimited()), Ok(400));
        assert_eq!(search.nodes(), 401);
    }
}

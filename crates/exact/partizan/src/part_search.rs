//! Values of the parts of any game, by a search of all their moves.

use std::hash::{BuildHasher, Hash};

use grundy_core::{Budget, Error, Int, Meter, Result};
use grundy_values::{Form, Forms};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// A game with two sides under normal play, whose moves leave sums of parts.
pub trait SidedGame {
    /// One independent part.
    type Part: Clone + Eq + Hash;

    /// Visits what each move of Left (0) or Right (1) leaves: parts, each with its copies.
    fn moves(
        &mut self,
        part: &Self::Part,
        mover: usize,
        visit: impl FnMut(Vec<(Self::Part, Int)>) -> Result<()>,
    ) -> Result<()>;

    /// The error for parts of which each has a move to the next, and the last to the first.
    fn loop_error(&mut self, cycle: &[Self::Part]) -> Error;
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Met,
    /// It has a frame on the stack.
    Open,
    Done(Form),
}

/// One of the parts that a move leaves.
struct Term {
    /// `None` if the move leaves nothing.
    part: Option<usize>,
    copies: Int,
    is_last: bool,
}

struct Frame {
    part: usize,
    /// Where the terms of each player start.
    starts: [usize; 2],
    /// The terms before this one are done.
    next: usize,
}

/// The parts that have been met, and a search that may have been stopped.
pub struct PartSearch<Part> {
    parts: Vec<(Part, Progress)>,
    index: HashTable<(u64, usize)>,
    frames: Vec<Frame>,
    terms: Vec<Term>,
    /// How many parts have been valued.
    pub positions: u64,
}

impl<Part> Default for PartSearch<Part> {
    fn default() -> PartSearch<Part> {
        let (parts, index, frames, terms, positions) = Default::default();
        PartSearch { parts, index, frames, terms, positions }
    }
}

impl<Part: Clone + Eq + Hash> PartSearch<Part> {
    fn find(&self, hash: u64, part: &Part) -> Option<usize> {
        self.index.find(hash, |&(own, at)| own == hash && self.parts[at].0 == *part).map(|&(_, at)| at)
    }

    /// The value of a part, if it has been found.
    pub fn known(&self, part: &Part) -> Option<Form> {
        self.value_at(self.find(FxBuildHasher.hash_one(part), part)?)
    }

    fn value_at(&self, at: usize) -> Option<Form> {
        if let Progress::Done(value) = self.parts[at].1 { Some(value) } else { None }
    }

    fn number(&mut self, part: Part, budget: &Budget) -> Result<usize> {
        let hash = FxBuildHasher.hash_one(&part);
        if let Some(known) = self.find(hash, &part) {
            return Ok(known);
        }
        if self.parts.len() == self.parts.capacity() {
            budget.reserve(3 * size_of_val(&self.parts[..]))?;
        }
        self.index.insert_unique(hash, (hash, self.parts.len()), |&(hash, _)| hash);
        self.parts.push((part, Progress::Met));
        Ok(self.parts.len() - 1)
    }

    /// The value of a part. After a stop, a search for the same part goes on where it was.
    pub fn value(
        &mut self,
        game: &mut impl SidedGame<Part = Part>,
        part: &Part,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<Form> {
        let root = self.number(part.clone(), budget)?;
        if self.frames.first().is_some_and(|frame| frame.part != root) {
            self.frames.drain(..).for_each(|frame| self.parts[frame.part].1 = Progress::Met);
            self.terms.clear();
        }
        let (meter, mut sides) = (&mut budget.meter(), [Vec::new(), Vec::new()]);
        loop {
            if let Some(value) = self.value_at(root) {
                return Ok(value);
            }
            match self.wanted().or(self.frames.is_empty().then_some(root)) {
                Some(at) if self.parts[at].1 == Progress::Open => {
                    let cycle = self.frames.iter().skip_while(|frame| frame.part != at);
                    return Err(game.loop_error(&Vec::from_iter(cycle.map(|frame| self.parts[frame.part].0.clone()))));
                }
                Some(at) => self.open(at, game, meter)?,
                None => self.close(&mut sides, forms, meter)?,
            }
        }
    }

    /// The next part that the top frame waits for.
    fn wanted(&mut self) -> Option<usize> {
        let frame = self.frames.last_mut()?;
        loop {
            match self.terms.get(frame.next)?.part {
                Some(at) if !matches!(self.parts[at].1, Progress::Done(_)) => return Some(at),
                _ => frame.next += 1,
            }
        }
    }

    fn open(&mut self, at: usize, game: &mut impl SidedGame<Part = Part>, meter: &mut Meter) -> Result<()> {
        let (part, mut starts) = (self.parts[at].0.clone(), [self.terms.len(); 2]);
        let listed = (0..2).try_for_each(|mover| {
            starts[mover] = self.terms.len();
            let visit = |left: Vec<(Part, Int)>| {
                let first = self.terms.len();
                for (part, copies) in left.into_iter().filter(|(_, copies)| !copies.is_zero()) {
                    meter.add(8)?;
                    let part = Some(self.number(part, meter.budget())?);
                    self.terms.push(Term { part, copies, is_last: false });
                }
                match self.terms[first..].last_mut() {
                    Some(last) => last.is_last = true,
                    None => self.terms.push(Term { part: None, copies: Int::ZERO, is_last: true }),
                }
                Ok(())
            };
            game.moves(&part, mover, visit)
        });
        listed.inspect_err(|_| self.terms.truncate(starts[0]))?;
        self.frames.push(Frame { part: at, starts, next: starts[0] });
        self.parts[at].1 = Progress::Open;
        Ok(())
    }

    fn close(&mut self, sides: &mut [Vec<Form>; 2], forms: &mut Forms, meter: &mut Meter) -> Result<()> {
        let &Frame { part, starts, .. } = self.frames.last().expect("the root is open");
        for (options, terms) in sides.iter_mut().zip([&self.terms[starts[0]..starts[1]], &self.terms[starts[1]..]]) {
            options.clear();
            let mut sum = Form::ZERO;
            for term in terms {
                let value = term.part.and_then(|at| self.value_at(at)).unwrap_or(Form::ZERO);
                let value = if term.copies.is_one() { value } else { forms.multiply(value, &term.copies, meter)? };
                sum = forms.add(sum, value, meter)?;
                options.extend(term.is_last.then(|| std::mem::take(&mut sum)));
            }
        }
        self.parts[part].1 = Progress::Done(forms.make(&sides[0], &sides[1], meter)?);
        self.frames.pop();
        self.terms.truncate(starts[0]);
        self.positions += 1;
        if self.positions.is_multiple_of(1024) {
            meter.budget().progress("positions", self.positions, None);
        }
        Ok(())
    }
}

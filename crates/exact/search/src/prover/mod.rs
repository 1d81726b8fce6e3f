//! One thread's depth-first proof of a value.
//!
//! A position's value is the least that none of its options has. So the one question ever asked of a position is
//! whether some option has a *target* value. One such option rules the target out. If there is none, the value is at
//! most the target, and equal to it once all smaller values are ruled out.

mod children;
mod review;

use std::hash::Hash;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_core::{Budget, Error, Result};

use self::children::{Children, Mark, Part};
use crate::Game;
use crate::facts::{Facts, Goal};
use crate::options::{OptionList, Watch};
use crate::table::{Code, Table};

/// Threads share what they know of this many positions at the start of their lines.
const SHARED_DEPTH: usize = 64;

/// The nodes that a pass may spend for each option before its first review.
const NODES_PER_OPTION: u64 = if cfg!(test) { 1 } else { 20 };

/// Why a prover cannot take its next step.
pub(crate) enum Halt {
    /// The step can be taken again once the table has grown.
    Full,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// Counts the threads at work on each position, by hash. It only steers the order of search, so collisions are harmless.
pub(crate) struct Crowd(Vec<AtomicU32>);

impl Crowd {
    pub fn new(threads: usize) -> Crowd {
        let counters = if threads == 1 { 0 } else { 4096 * threads.min(64) };
        Crowd((0..counters).map(|_| AtomicU32::new(0)).collect())
    }

    fn at(&self, code: Code) -> Option<&AtomicU32> {
        self.0.get((((code.0 >> 32) * self.0.len() as u64) >> 32) as usize)
    }
}

/// What the provers of one question share.
pub(crate) struct Shared<'a, P> {
    pub table: &'a Table<P>,
    pub crowd: &'a Crowd,
}

/// One pass over a position's children, in search of the target.
#[derive(Clone, Copy, Default)]
struct Pass {
    /// Where the next child to test is in the queue.
    cursor: usize,
    /// Whether it has left a child to another thread.
    skipped: bool,
    /// Whether it helps with such children instead.
    helping: bool,
    /// The node count at its start, and how many more it may spend before its next review.
    started: u64,
    allowed: u64,
}

/// A position on the line being searched.
struct Frame<P> {
    part: Part<P>,
    goal: Goal,
    facts: Facts,
    /// A value that no option has.
    ceiling: Option<u32>,
    target: u32,
    /// Where its children start.
    mark: Mark,
    pass: Pass,
}

/// Aligned so that neighbours in a list, which belong to different threads, share no cache line.
#[repr(align(128))]
pub(crate) struct Prover<'a, P> {
    game: &'a mut (dyn Game<Position = P> + Send),
    options: OptionList<P>,
    frames: Vec<Frame<P>>,
    children: Children<P>,
    /// How many frames are counted in the crowd.
    announced: usize,
    /// The depth at which to look for a loop next.
    suspect_depth: usize,
    pub nodes: u64,
}

impl<'a, P: Clone + Eq + Hash> Prover<'a, P> {
    pub fn new(game: &'a mut (dyn Game<Position = P> + Send), budget: &Budget) -> Prover<'a, P> {
        let (frames, children) = (Vec::new(), Children::new(game.least_rare_value()));
        let options = OptionList::new(budget);
        Prover { game, options, frames, children, announced: 0, suspect_depth: 256, nodes: 0 }
    }

    /// Takes up a question.
    pub fn start(&mut self, position: &P, goal: Goal, shared: &Shared<P>) -> Result<()> {
        let code = Code::of(position);
        let part = Part { position: position.clone(), code, facts: shared.table.facts(position, code) };
        self.enter(part, goal, shared)
    }

    /// Whether the answer is in the table.
    pub fn is_done(&self) -> bool {
        self.frames.is_empty()
    }

    /// Enters one position, or leaves one with its goal met.
    pub fn step(&mut self, shared: &Shared<P>) -> Result<(), Halt> {
        while let Some(frame) = self.frames.last() {
            if frame.goal.is_met(frame.facts) {
                shared.table.learn(&frame.part.position, frame.part.code, frame.facts).ok_or(Halt::Full)?;
                self.unwind_to(self.frames.len() - 1, shared);
                break;
            }
            if frame.facts.rules_out(frame.target) || frame.ceiling == Some(frame.target) {
                self.survey(shared)?;
                self.choose_target()?;
            } else if let Some((part, goal)) = self.next_question(shared) {
                self.enter(part, goal, shared)?;
                break;
            }
        }
        Ok(())
    }

    /// Trades facts about the current line with the other threads, and drops work that they have made needless. Then
    /// thinks again about a choice that is proving dear.
    pub fn confer(&mut self, shared: &Shared<P>) -> Result<(), Halt> {
        for depth in 0..self.frames.len().min(SHARED_DEPTH) {
            let frame = &mut self.frames[depth];
            frame.facts = frame.facts.merge(shared.table.facts(&frame.part.position, frame.part.code));
            shared.table.learn(&frame.part.position, frame.part.code, frame.facts).ok_or(Halt::Full)?;
            if frame.facts.value().is_some() || frame.facts.rules_out(frame.target) {
                self.unwind_to(depth + 1, shared);
                return Ok(());
            }
            if depth == self.announced {
                shared.crowd.at(frame.part.code).map(|count| count.fetch_add(1, Relaxed));
                self.announced += 1;
            }
        }
        self.review_if_due(shared)
    }

    fn unwind_to(&mut self, depth: usize, shared: &Shared<P>) {
        while self.announced > depth {
            self.announced -= 1;
            shared.crowd.at(self.frames[self.announced].part.code).map(|count| count.fetch_sub(1, Relaxed));
        }
        if let Some(frame) = self.frames.get(depth) {
            self.children.truncate(frame.mark);
            self.frames.truncate(depth);
        }
    }

    fn enter(&mut self, part: Part<P>, goal: Goal, shared: &Shared<P>) -> Result<()> {
        if self.frames.len() == self.suspect_depth {
            self.refuse_loops()?;
        }
        let facts = self.expand(&part, goal, shared)?;
        let (mark, ceiling, target, pass) = (self.children.mark(), None, 0, Pass::default());
        self.frames.push(Frame { part, goal, facts, ceiling, target, mark, pass });
        if goal.is_met(facts) {
            return Ok(());
        }
        self.children.extend(&mut self.options, self.game, shared.table)?;
        self.choose_target()
    }

    /// Generates the options of `part`, all of them unless those that are solved meet the goal.
    #[inline]
    fn expand(&mut self, part: &Part<P>, goal: Goal, shared: &Shared<P>) -> Result<Facts> {
        self.nodes += 1;
        shared.table.open.prefetch_vacancy(part.code);
        let mut facts = part.facts;
        let watch = Watch { table: shared.table, goal, facts: &mut facts };
        let mut options = self.options.refill(Some(watch));
        self.game.options(&part.position, &mut options)?;
        options.look_up_last();
        self.options.meter.add(4 * self.options.parts.len() as u64 + 1)?;
        Ok(facts)
    }

    /// Looks all the top frame's children up again, since searching some solves others.
    fn survey(&mut self, shared: &Shared<P>) -> Result<()> {
        let frame = self.frames.last_mut().expect("a survey is of a frame");
        if frame.ceiling == Some(frame.facts.floor()) {
            return Ok(());
        }
        let count = self.children.count(frame.mark);
        let values = (0..count).map(|child| self.children.refresh(frame.mark, child, shared.table));
        frame.facts = frame.facts.without_all(values);
        self.options.meter.add(count.into())
    }

    /// Picks the value to seek among the top frame's children, unless its own value now follows.
    fn choose_target(&mut self) -> Result<()> {
        let frame = self.frames.last_mut().expect("a target belongs to a frame");
        let floor = frame.facts.floor();
        if floor > Facts::MAX_FLOOR {
            return Err(Error::out_of_reach(format!("pruned search holds values up to {}", Facts::MAX_FLOOR)));
        }
        if frame.ceiling == Some(floor) {
            frame.facts = Facts::exactly(floor);
        }
        if frame.goal.is_met(frame.facts) {
            return Ok(());
        }
        let is_worth_seeking = |value| value < self.children.rare && frame.facts.can_note(value);
        frame.target = match frame.goal {
            // An option with the value in question is the cheapest refutation, so it is sought first. But to rule a rare
            // value out of every option is to solve them all, which is dearer than to solve the position.
            Goal::Is(value) if frame.ceiling.is_none() && is_worth_seeking(value) => value,
            _ => floor,
        };
        self.children.line_up(frame.mark, frame.target);
        let allowed = NODES_PER_OPTION * u64::from(self.children.count(frame.mark));
        frame.pass = Pass { started: self.nodes, allowed, ..Pass::default() };
        Ok(())
    }

    /// What must be asked next to learn whether a child has the target value; `None` if the top frame has learnt that.
    fn next_question(&mut self, shared: &Shared<P>) -> Option<(Part<P>, Goal)> {
        let frame = self.frames.last_mut()?;
        while let Some(child) = self.children.queued(frame.mark, frame.pass.cursor) {
            if let Some(value) = self.children.refresh(frame.mark, child, shared.table) {
                frame.facts = frame.facts.without(value);
                if value == frame.target {
                    return None;
                }
            } else if let Some((part, goal)) = self.children.question(frame.mark, child, frame.target) {
                if frame.pass.helping || shared.crowd.at(part.code).is_none_or(|count| count.load(Relaxed) == 0) {
                    return Some((part.clone(), goal));
                }
                frame.pass.skipped = true;
            }
            frame.pass.cursor += 1;
            if frame.pass.skipped && self.children.queued(frame.mark, frame.pass.cursor).is_none() {
                frame.pass = Pass { cursor: 0, skipped: false, helping: true, ..frame.pass };
            }
        }
        frame.ceiling = Some(frame.target);
        None
    }

    /// A search that enters a loop goes round it for ever, so a line that grows long is checked for repeats.
    #[cold]
    fn refuse_loops(&mut self) -> Result<()> {
        self.suspect_depth *= 2;
        let line = || self.frames.iter().map(|frame| &frame.part.position);
        let top = line().next_back().expect("the line is long");
        let Some(gap) = line().rev().skip(1).position(|position| position == top) else { return Ok(()) };
        let cycle: Vec<_> = line().skip(self.frames.len() - gap - 1).cloned().collect();
        Err(self.game.loop_error(&cycle))
    }
}

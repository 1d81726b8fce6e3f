//! One thread's depth-first proof of a value.
//!
//! A position's value is the least that none of its options has. So the one question ever asked of a position is
//! whether some option has a *target* value. One such option rules the target out. If there is none, the value is at
//! most the target, and equal to it once all smaller values are ruled out.

mod review;

use std::hash::Hash;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use grundy_core::{Budget, Error, Result};

use crate::Game;
use crate::facts::{Facts, Goal};
use crate::options::{OptionList, Watch};
use crate::table::{Code, Table};

/// Threads share what they know of this many positions at the start of their lines.
const SHARED_DEPTH: usize = 64;

/// The nodes that a pass may spend for each option before its first review.
const NODES_PER_OPTION: u64 = if cfg!(test) { 1 } else { 24 };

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

/// A position with its hash.
#[derive(Clone)]
struct Part<P> {
    position: P,
    code: Code,
}

/// An option: a nim heap beside `parts[start..end]`, which are unsolved and end with the hardest.
#[derive(Clone, Copy)]
struct Child {
    nimber: u32,
    start: usize,
    end: usize,
    effort: u32,
}

/// One pass over a position's children, in search of the target.
#[derive(Clone, Copy, Default)]
struct Pass {
    /// The next child to test.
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
    first_child: usize,
    first_part: usize,
    pass: Pass,
}

/// Aligned so that neighbours in a list, which belong to different threads, share no cache line.
#[repr(align(128))]
pub(crate) struct Prover<'a, P> {
    game: &'a mut (dyn Game<Position = P> + Send),
    options: OptionList<P>,
    frames: Vec<Frame<P>>,
    /// The children of each frame in turn, and their parts.
    children: Vec<Child>,
    parts: Vec<Part<P>>,
    /// How many frames are counted in the crowd.
    announced: usize,
    /// The depth at which to look for a loop next.
    suspect_depth: usize,
    pub nodes: u64,
}

impl<'a, P: Clone + Eq + Hash> Prover<'a, P> {
    pub fn new(game: &'a mut (dyn Game<Position = P> + Send), budget: &Budget) -> Prover<'a, P> {
        let (frames, children, parts) = (Vec::new(), Vec::new(), Vec::new());
        let options = OptionList::new(budget);
        Prover { game, options, frames, children, parts, announced: 0, suspect_depth: 256, nodes: 0 }
    }

    /// Takes up a question.
    pub fn start(&mut self, position: &P, goal: Goal, shared: &Shared<P>) -> Result<()> {
        self.enter(Part { position: position.clone(), code: Code::of(position) }, goal, shared)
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
            frame.facts = shared.table.learn(&frame.part.position, frame.part.code, frame.facts).ok_or(Halt::Full)?;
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
            self.children.truncate(frame.first_child);
            self.parts.truncate(frame.first_part);
            self.frames.truncate(depth);
        }
    }

    fn enter(&mut self, part: Part<P>, goal: Goal, shared: &Shared<P>) -> Result<()> {
        if self.frames.len() == self.suspect_depth {
            self.refuse_loops()?;
        }
        let facts = self.expand(&part, goal, shared)?;
        let (first_child, first_part) = (self.children.len(), self.parts.len());
        let (ceiling, target, pass) = (None, 0, Pass::default());
        self.frames.push(Frame { part, goal, facts, ceiling, target, first_child, first_part, pass });
        if goal.is_met(facts) {
            return Ok(());
        }
        self.stack_options();
        sort_by_effort(&mut self.children[first_child..]);
        self.choose_target()
    }

    /// Generates the options of `part`, all of them unless those that are solved meet the goal.
    #[inline]
    fn expand(&mut self, part: &Part<P>, goal: Goal, shared: &Shared<P>) -> Result<Facts> {
        self.nodes += 1;
        let mut facts = shared.table.facts(&part.position, part.code);
        let watch = Watch { table: shared.table, goal, facts: &mut facts };
        let mut options = self.options.refill(Some(watch));
        self.game.options(&part.position, &mut options)?;
        if !options.suffice() {
            options.look_up_last();
        }
        self.options.meter.add(4 * self.options.parts.len() as u64 + 1)?;
        Ok(facts)
    }

    /// Moves the options to the stacks, with their solved parts folded into their nim heaps.
    fn stack_options(&mut self) {
        let mut parts = self.options.parts.drain(..).zip(&self.options.facts);
        for sum in &self.options.sums {
            let (mut nimber, start) = (sum.nimber, self.parts.len());
            let (mut effort, mut hardest) = (0, start);
            for (position, facts) in parts.by_ref().take(sum.parts as usize) {
                if let Some(value) = facts.value() {
                    nimber ^= value;
                    continue;
                }
                // A part that has been searched before is a little cheaper, since some of its options are known.
                let sixteenths = if *facts == Facts::default() { 16 } else { 15 };
                let estimate = self.game.effort(&position).saturating_mul(sixteenths);
                (effort, hardest) = (effort, hardest).max((estimate, self.parts.len()));
                self.parts.push(Part { code: Code::of(&position), position });
            }
            let end = self.parts.len();
            if end > start {
                self.parts.swap(hardest, end - 1);
            }
            self.children.push(Child { nimber, start, end, effort });
        }
    }

    /// Looks all the top frame's children up again, since searching some solves others.
    fn survey(&mut self, shared: &Shared<P>) -> Result<()> {
        let frame = self.frames.last_mut().expect("a survey is of a frame");
        if frame.ceiling == Some(frame.facts.floor()) {
            return Ok(());
        }
        for child in &mut self.children[frame.first_child..] {
            child.refresh(&self.parts, shared.table);
            if child.start == child.end {
                frame.facts = frame.facts.without(child.nimber);
            }
        }
        self.options.meter.add((self.children.len() - frame.first_child) as u64)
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
        frame.target = match frame.goal {
            // An option with the value in question is the cheapest refutation, so it is sought first.
            Goal::Is(value) if frame.ceiling.is_none() && frame.facts.can_note(value) => value,
            _ => floor,
        };
        let allowed = NODES_PER_OPTION * (self.children.len() - frame.first_child) as u64;
        frame.pass = Pass { cursor: frame.first_child, started: self.nodes, allowed, ..Pass::default() };
        Ok(())
    }

    /// What must be asked next to learn whether a child has the target value; `None` if the top frame has learnt that.
    fn next_question(&mut self, shared: &Shared<P>) -> Option<(Part<P>, Goal)> {
        let frame = self.frames.last_mut()?;
        while let Some(child) = self.children.get_mut(frame.pass.cursor) {
            let facts = child.refresh(&self.parts, shared.table);
            let question = match &self.parts[child.start..child.end] {
                [] => {
                    frame.facts = frame.facts.without(child.nimber);
                    if child.nimber == frame.target {
                        return None;
                    }
                    None
                }
                [_] if facts.rules_out(frame.target ^ child.nimber) => None,
                [part] => Some((part, Goal::Is(frame.target ^ child.nimber))),
                [part, ..] => Some((part, Goal::Value)),
            };
            if let Some((part, goal)) = question {
                if frame.pass.helping || shared.crowd.at(part.code).is_none_or(|count| count.load(Relaxed) == 0) {
                    return Some((part.clone(), goal));
                }
                frame.pass.skipped = true;
            }
            frame.pass.cursor += 1;
            if frame.pass.cursor == self.children.len() && frame.pass.skipped {
                frame.pass = Pass { cursor: frame.first_child, skipped: false, helping: true, ..frame.pass };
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

/// Ties keep the game's order.
fn sort_by_effort(children: &mut [Child]) {
    children.sort_unstable_by_key(|child| u64::from(child.effort) << 32 | child.start as u32 as u64);
}

impl Child {
    /// Folds the leading parts that are solved into the nim heap, and returns what is known of the next part.
    #[inline]
    fn refresh<P: Clone + Eq + Hash>(&mut self, parts: &[Part<P>], table: &Table<P>) -> Facts {
        for part in &parts[self.start..self.end] {
            let facts = table.facts(&part.position, part.code);
            let Some(value) = facts.value() else { return facts };
            self.nimber ^= value;
            self.start += 1;
        }
        Facts::default()
    }
}

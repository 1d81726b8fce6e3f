//! One thread's alpha-beta search, on a stack of its own.
//!
//! Threads search the same root and share the table. Each puts off a move whose state another is in (the simplified
//! ABDADA of Tom Kerrigan), except the first move of a state, which is likely to settle it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use grundy_core::{Budget, Meter};
use rustc_hash::FxHashMap;

use super::open_moves::keep_open;
use super::order::Order;
use super::scale::{Scale, Unit};
use super::table::{EXACT, Entry, LOWER, Table, UPPER};
use crate::moves::*;

/// A thread looks up from its work after this many states.
pub const BATCH: u64 = 64;

/// The words of a record whose key is one word.
const SHORT: usize = KEY + 1;

const WINNERS: Scale = Scale { unit: Unit::Outcome, prunes: true };

/// The words of a record, and what its numbers stand for.
#[derive(Clone, Copy)]
struct Form {
    stride: usize,
    scale: Scale,
}

/// What the threads share.
pub struct Shared<'s> {
    pub table: &'s Table,
    /// The hashes of some states that a thread is in. It is empty where there is one thread.
    pub busy: &'s [AtomicU64],
    pub pauses: AtomicBool,
}

/// Why a thread has stopped.
pub enum Halt {
    Done(i64),
    Paused,
    /// The keys of a cycle, one after another.
    Loop(Vec<i64>),
}

/// A state on the line of play. Its own record, and then those of its moves, are on the stack of records.
struct Frame {
    own: usize,
    /// Its untried moves.
    next: usize,
    end: usize,
    /// Those from here on have been put off once.
    put_off: usize,
    /// The window that it was entered with, and the best result so far.
    alpha: i64,
    beta: i64,
    best: i64,
    old: Entry,
    /// The count of states when it was entered.
    started: u64,
    has_tried: bool,
}

pub struct Worker<'m> {
    lister: Lister<'m>,
    form: Form,
    meter: Meter,
    records: Vec<i64>,
    key: Vec<i64>,
    frames: Vec<Frame>,
    order: Order,
    /// The depth at which the line is next looked through for a loop.
    next_look: usize,
    pub nodes: u64,
    added: usize,
}

/// A worker's line of play, without what it has borrowed.
pub struct Suspended {
    scale: Scale,
    records: Vec<i64>,
    frames: Vec<Frame>,
    order: Order,
    next_look: usize,
    nodes: u64,
}

impl<'m> Worker<'m> {
    pub fn new(
        moves: &'m dyn Moves,
        scale: Scale,
        root: &[i64],
        (alpha, beta): (i64, i64),
        budget: &Budget,
    ) -> Worker<'m> {
        let records = [&[0, AGAIN], root].concat().repeat(2);
        let (stride, old) = (KEY + root.len(), Entry::new(0, 0, 0));
        // A frame above the root has the one move that leads there.
        let above = Frame {
            own: 0,
            next: stride,
            end: 2 * stride,
            put_off: 0,
            alpha,
            beta,
            best: i64::MIN,
            old,
            started: 0,
            has_tried: false,
        };
        let (lister, meter, frames, key) = (moves.lister(budget), budget.meter(), vec![above], root.to_vec());
        Worker {
            lister,
            form: Form { stride, scale },
            meter,
            records,
            key,
            frames,
            order: Order::default(),
            next_look: 8,
            nodes: 0,
            added: 0,
        }
    }

    /// For a search that has stopped at a limit.
    pub fn suspend(self) -> Suspended {
        let Worker { form, records, frames, order, next_look, nodes, .. } = self;
        Suspended { scale: form.scale, records, frames, order, next_look, nodes }
    }

    /// Goes on where an earlier search has stopped, if that had the same task. Starting again might take another
    /// first move, and waste what has been found.
    pub fn resume(&mut self, earlier: Suspended) {
        let task = |records: &[i64], above: &Frame| (records[..self.form.stride].to_vec(), above.alpha, above.beta);
        if earlier.scale == self.form.scale
            && task(&earlier.records, &earlier.frames[0]) == task(&self.records, &self.frames[0])
        {
            self.next_look = earlier.next_look;
            (self.records, self.frames, self.order, self.nodes) =
                (earlier.records, earlier.frames, earlier.order, earlier.nodes);
        }
    }

    pub fn run(&mut self, shared: &Shared<'_>) -> Attempt<Halt> {
        // The commonest forms get copies of the search, with no loops over words and no arithmetic on scores.
        let halt = match self.form {
            Form { stride: SHORT, scale: WINNERS } => self.search(Form { stride: SHORT, scale: WINNERS }, shared),
            Form { stride: SHORT, scale } => self.search(Form { stride: SHORT, scale }, shared),
            form => self.search(form, shared),
        };
        shared.table.report(std::mem::take(&mut self.added));
        shared.pauses.store(true, Relaxed);
        halt
    }

    #[inline(always)]
    fn search(&mut self, form @ Form { stride, scale }: Form, shared: &Shared<'_>) -> Attempt<Halt> {
        loop {
            let depth = self.frames.len();
            let frame = &mut self.frames[depth - 1];
            let value = if frame.next == frame.end || frame.best >= frame.beta {
                self.leave(form, shared)?
            } else {
                let at = self.pick(form, shared);
                let frame = &mut self.frames[depth - 1];
                (frame.next, frame.has_tried) = (at + stride, true);
                let record = &self.records[at..][..stride];
                let window = scale.window_after(record, frame.alpha.max(frame.best), frame.beta);
                let entry = shared.table.get(&record[KEY..]);
                match entry.settles(window.0, window.1) {
                    Some(value) => value,
                    None => {
                        self.enter(form, at, window, entry, shared).inspect_err(|_| self.take_back(at))?;
                        match self.look_up(shared)? {
                            Some(halt) => return Ok(halt),
                            None => continue,
                        }
                    }
                }
            };
            if self.frames.len() == 1 {
                return Ok(Halt::Done(value));
            }
            self.hear(form, value)?;
            if self.added as u64 >= BATCH {
                shared.table.report(std::mem::take(&mut self.added));
                if shared.table.is_crowded() {
                    return Ok(Halt::Paused);
                }
            }
        }
    }

    /// Makes the latest move untried again, so that the search can go on after a stop.
    fn take_back(&mut self, at: usize) {
        let frame = self.frames.last_mut().expect("the root has a frame above it");
        frame.next = at;
        self.records.truncate(frame.end);
    }

    /// Takes in the result of the state after the latest move.
    #[inline(always)]
    fn hear(&mut self, Form { stride, scale }: Form, value: i64) -> Attempt<()> {
        let frame = self.frames.last_mut().expect("the root has a frame above it");
        let record = &self.records[frame.next - stride..][..stride];
        frame.best = frame.best.max(scale.of_move(record, value)?);
        if frame.best >= frame.beta {
            self.order.reward(record, self.nodes - frame.started);
        }
        Ok(())
    }

    /// Brings the most promising move that no other thread is in to the front, and gives its place.
    #[inline(always)]
    fn pick(&mut self, Form { stride, scale }: Form, shared: &Shared<'_>) -> usize {
        let frame = self.frames.last_mut().expect("there is a frame");
        while frame.next < frame.put_off {
            let fresh = &mut self.records[frame.next..frame.put_off];
            let swap = |fresh: &mut [i64], other: usize| (0..stride).for_each(|word| fresh.swap(word, other + word));
            if scale.prunes {
                swap(fresh, self.order.best(fresh, stride, scale));
            }
            let is_busy = |own: u64| shared.busy[own as usize % shared.busy.len()].load(Relaxed) == own;
            if shared.busy.is_empty() || scale.prunes && !frame.has_tried || !is_busy(hash(&fresh[KEY..stride])) {
                break;
            }
            swap(fresh, fresh.len() - stride);
            frame.put_off -= stride;
        }
        frame.next
    }

    /// Lists the moves of a state, and keeps those that the table does not settle.
    #[inline(always)]
    fn enter(
        &mut self,
        Form { stride, scale }: Form,
        own: usize,
        window: (i64, i64),
        old: Entry,
        shared: &Shared<'_>,
    ) -> Attempt<()> {
        let (start, table) = (self.records.len(), shared.table);
        let (alpha, beta) = scale.window_to_search(window, old);
        self.key[..stride - KEY].iter_mut().zip(&self.records[own + KEY..]).for_each(|(word, own)| *word = *own);
        if self.records.capacity() - start < start / 8 {
            self.meter.budget().reserve(size_of_val(&self.records[..]))?;
        }
        (self.lister)(&self.key, &mut self.records)?;
        self.meter.add(4 + (self.records.len() - start) as u64 / 4)?;
        let (best, open) = keep_open(&mut self.records[start..], stride, scale, (alpha, beta), table)?;
        let end = start + open;
        self.records.truncate(end);
        if scale.prunes && best < beta && self.order.is_worth_looking_ahead(self.frames.len(), (end - start) / stride) {
            self.order.look_ahead(&mut self.records[start..], stride, &mut self.lister)?;
        }
        if !shared.busy.is_empty() && end > start {
            shared.busy[hash(&self.key) as usize % shared.busy.len()].store(hash(&self.key), Relaxed);
        }
        self.nodes += 1;
        self.frames.push(Frame {
            own,
            next: start,
            end,
            put_off: end,
            alpha,
            beta,
            best,
            old,
            started: self.nodes,
            has_tried: false,
        });
        Ok(())
    }

    /// Stores what has been found of the deepest state, and gives that value.
    #[inline(always)]
    fn leave(&mut self, Form { stride, scale }: Form, shared: &Shared<'_>) -> Attempt<i64> {
        let Frame { own, alpha, beta, best, old, started, .. } = self.frames.pop().expect("there is a frame");
        self.order.hear_size(self.frames.len(), self.nodes - started);
        let sides = if best > alpha { LOWER } else { 0 } | if best < beta { UPPER } else { 0 };
        let is_exact = old.value() == best && old.sides() | sides == EXACT || scale.is_extreme(best);
        let key = &self.records[own + KEY..][..stride - KEY];
        self.added += usize::from(
            shared.table.set(key, Entry::new(best, if is_exact { EXACT } else { sides }, old.visits() + 1)),
        );
        if !shared.busy.is_empty() {
            let (own, mark) = (hash(key), &shared.busy[hash(key) as usize % shared.busy.len()]);
            if mark.load(Relaxed) == own {
                mark.store(0, Relaxed);
            }
        }
        self.records.truncate(self.frames.last().map_or(0, |frame| frame.end));
        Ok(best)
    }

    /// Now and then, sees whether to stop.
    fn look_up(&mut self, shared: &Shared<'_>) -> Attempt<Option<Halt>> {
        // A search that has met a loop goes round it for ever, so it is enough to look at ever greater depths.
        if self.frames.len() == self.next_look {
            self.next_look *= 2;
            self.meter.budget().reserve(2 * size_of_val(&self.frames[..]))?;
            let keys =
                || self.frames[1..].iter().map(|frame| &self.records[frame.own + KEY..frame.own + self.form.stride]);
            let mut depths = FxHashMap::default();
            let last = keys().next_back();
            if keys().rev().skip(1).any(|key| Some(key) == last) {
                let repeat = keys().enumerate().find_map(|(depth, key)| Some((depths.insert(key, depth)?, depth)));
                return Ok(repeat
                    .map(|(first, again)| Halt::Loop(keys().take(again).skip(first).flatten().copied().collect())));
            }
        }
        if !self.nodes.is_multiple_of(BATCH) {
            return Ok(None);
        }
        if self.nodes.is_multiple_of(BATCH << 10) {
            self.meter.budget().progress("positions", self.nodes, None);
        }
        Ok(shared.pauses.load(Relaxed).then_some(Halt::Paused))
    }
}

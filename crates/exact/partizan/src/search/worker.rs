//! One thread's depth-first search, which gives a component its value from those of all its options.

use grundy_core::{Bits, Meter, Result};
use grundy_values::{Form, Forms};
use rustc_hash::FxHashMap;

use super::game::{Component, Game, Lister, Next, hash};
use super::table::Table;

/// The stack is searched for a loop when it first has this many frames, and then at each doubling.
const FIRST_LOOK_FOR_LOOP: usize = 256;

/// What each frame then costs, in that search and in fresh memory.
const STEPS_OF_DEEP_FRAME: u64 = 40;

/// Why a worker has left off.
pub enum Halt<const N: usize> {
    Done,
    Paused,
    Untrusted(Bits<N>),
    Loop(Vec<Bits<N>>),
}

/// A state that a move leaves, while its value is added up.
struct Pending<const N: usize> {
    next: Next<N>,
    /// How many of its components are still on the stack, and the sum of the others.
    components: u32,
    sum: Form,
}

/// Its lists lie at the ends of those of the [`Stack`].
struct Frame<const N: usize> {
    key: Bits<N>,
    /// Where the states of each player start. They are taken from the last, and replaced by options.
    starts: [usize; 2],
    first_option: usize,
    rights: usize,
    /// The sum of the finished states of the last move.
    sum: Form,
    steps: u64,
}

/// It is whole after any stop.
#[derive(Default)]
pub struct Stack<const N: usize> {
    frames: Vec<Frame<N>>,
    pending: Vec<Pending<N>>,
    components: Vec<Component<N>>,
    options: Vec<Form>,
    deepest: usize,
    listed: Vec<Next<N>>,
    /// The values of recent states. Most states are met again soon, by another order of moves, and need not be split.
    recent: Vec<(Bits<N>, Option<Form>)>,
}

pub struct Worker<'a, const N: usize> {
    pub game: &'a dyn Game<N>,
    pub table: &'a Table<N>,
    pub lister: Lister<'a, N>,
    pub stack: &'a mut Stack<N>,
    pub forms: &'a mut Forms,
    pub meter: Meter,
    /// Each thread takes moves in another order.
    pub thread: usize,
}

impl<const N: usize> Stack<N> {
    /// Drops any search for another root, and makes room for so many recent states, a power of two.
    pub fn prepare(&mut self, root: Bits<N>, recent: usize) {
        if self.frames.first().is_some_and(|frame| frame.key != root) {
            *self = Stack { recent: std::mem::take(&mut self.recent), ..Stack::default() };
        }
        if self.recent.len() < recent {
            self.recent = vec![(Bits::EMPTY, None); recent];
        }
    }

    fn cycle(&self) -> Option<Vec<Bits<N>>> {
        let mut depths = FxHashMap::default();
        let repeated = |(depth, frame): (usize, &Frame<N>)| Some(depths.insert(frame.key, depth)?..depth);
        let cycle = self.frames.iter().enumerate().find_map(repeated)?;
        Some(self.frames[cycle].iter().map(|frame| frame.key).collect())
    }
}

impl<const N: usize> Worker<'_, N> {
    /// Works until the root is in the table. `finished` hears the steps of each new entry, and says whether to go on.
    pub fn run(&mut self, root: Bits<N>, finished: &dyn Fn(u64) -> bool) -> Result<Halt<N>> {
        let mut wanted = self.stack.frames.is_empty().then_some(root);
        loop {
            if let Some(halt) = wanted.map_or(Ok(None), |key| self.open(key))? {
                return Ok(halt);
            }
            wanted = self.take_states()?;
            if wanted.is_none() {
                let goes_on = self.close().map(finished)?;
                if self.stack.frames.is_empty() || !goes_on {
                    return Ok(if self.stack.frames.is_empty() { Halt::Done } else { Halt::Paused });
                }
            }
        }
    }

    fn open(&mut self, key: Bits<N>) -> Result<Option<Halt<N>>> {
        let (stack, mut starts) = (&mut *self.stack, [0; 2]);
        if stack.frames.len() >= FIRST_LOOK_FOR_LOOP.max(2 * stack.deepest) {
            self.meter.budget().reserve(2 * size_of_val(&stack.frames[..]) + 2 * size_of_val(&stack.pending[..]))?;
            if let Some(cycle) = stack.cycle() {
                return Ok(Some(Halt::Loop(cycle)));
            }
            stack.deepest = stack.frames.len();
            self.meter.budget().pay(STEPS_OF_DEEP_FRAME * stack.deepest as u64)?;
        }
        stack.listed.clear();
        for (mover, start) in starts.iter_mut().enumerate() {
            let first = stack.listed.len();
            if !(self.lister)(key, mover, &mut stack.listed)? {
                return Ok(Some(Halt::Untrusted(key)));
            }
            let own = &mut stack.listed[first..];
            if self.thread > 0 && !own.is_empty() {
                let turn = (hash(key) >> 32) as usize * self.thread % own.len();
                own.rotate_left(turn + own[turn..].iter().take_while(|next| !next.is_last).count() + 1);
            }
            *start = stack.pending.len() + first;
        }
        self.meter.add(10 + 2 * stack.listed.len() as u64)?;
        // All are split before any is looked up, so that the reads of the table overlap.
        for &next in &stack.listed {
            let (first, sum) = match stack.recent[hash(next.state) as usize & (stack.recent.len() - 1)] {
                (own, Some(value)) if own == next.state => (stack.components.len(), value),
                _ => {
                    let first = stack.components.len();
                    self.game.split(next.state, &mut stack.components);
                    stack.components[first..].iter().for_each(|component| self.table.prefetch(component.key));
                    (first, Form::ZERO)
                }
            };
            stack.pending.push(Pending { next, components: (stack.components.len() - first) as u32, sum });
        }
        let (first_option, steps) = (stack.options.len(), 20 + 8 * stack.listed.len() as u64);
        stack.frames.push(Frame { key, starts, first_option, rights: 0, sum: Form::ZERO, steps });
        Ok(None)
    }

    /// Turns the states of the top frame into options, up to a component that the table lacks.
    #[inline(always)]
    fn take_states(&mut self) -> Result<Option<Bits<N>>> {
        let Worker { table, stack, forms, meter, .. } = self;
        let Stack { frames, pending, components, options, recent, .. } = &mut **stack;
        let (frame, mask) = (frames.last_mut().expect("the root is open"), recent.len() - 1);
        while let Some(last) = pending[frame.starts[0]..].last_mut() {
            while last.components > 0 {
                let &Component { key, is_negated } = components.last().expect("they are counted");
                let Some(value) = table.get(key) else { return Ok(Some(key)) };
                let value = if is_negated { forms.negate(value, meter)? } else { value };
                last.sum = forms.add(last.sum, value, meter)?;
                last.components -= 1;
                components.pop();
            }
            recent[hash(last.next.state) as usize & mask] = (last.next.state, Some(last.sum));
            frame.sum = forms.add(frame.sum, last.sum, meter)?;
            pending.pop();
            if pending[frame.starts[0]..].last().is_none_or(|earlier| earlier.next.is_last) {
                options.push(std::mem::take(&mut frame.sum));
                frame.rights += usize::from(pending.len() >= frame.starts[1]);
            }
        }
        Ok(None)
    }

    /// Gives the top frame its value. The result is its steps if no other thread has been first, and else 0.
    fn close(&mut self) -> Result<u64> {
        let &Frame { key, first_option, rights, steps, .. } = self.stack.frames.last().expect("the root is open");
        let (right, left) = self.stack.options[first_option..].split_at(rights);
        let value = self.forms.make(left, right, &mut self.meter)?;
        self.stack.options.truncate(first_option);
        self.stack.frames.pop();
        Ok(if self.table.insert(key, value) { steps } else { 0 })
    }
}

//! One thread's depth-first search, which gives a component its value from those of all its options.

use grundy_core::{Bits, Meter, Result};
use grundy_values::{Form, Forms};
use rustc_hash::FxHashMap;

use super::game::{Component, Game, Lister, Next, hash};
use super::table::Table;

/// The stack is searched for a loop when it first has this many frames, and then at each doubling.
const FIRST_LOOK_FOR_LOOP: usize = 256;

/// Why a worker has left off.
pub enum Halt<const N: usize> {
    Done,
    /// It has used its steps, or the table must grow.
    Paused,
    Untrusted(Bits<N>),
    Loop(Vec<Bits<N>>),
}

/// Its lists lie at the ends of those of the [`Stack`].
struct Frame<const N: usize> {
    key: Bits<N>,
    /// Where the states of each player start. They are taken from the last, and replaced by options.
    starts: [usize; 2],
    first_component: usize,
    first_option: usize,
    rights: usize,
    /// The sum of the finished components of the last state, and that of the finished states of its move.
    sums: [Form; 2],
    steps: u64,
}

#[derive(Default)]
pub struct Stack<const N: usize> {
    frames: Vec<Frame<N>>,
    nexts: Vec<Next<N>>,
    components: Vec<Component<N>>,
    options: Vec<Form>,
    deepest: usize,
    /// The values of recent states. Most states are met again soon, by another order of moves, and need not be split.
    recent: Vec<(Bits<N>, Option<Form>)>,
}

pub struct Worker<'a, const N: usize> {
    pub game: &'a dyn Game<N>,
    pub lister: Lister<'a, N>,
    pub stack: &'a mut Stack<N>,
    pub forms: &'a mut Forms,
    pub meter: Meter,
    /// Each thread takes moves in another order.
    pub thread: usize,
}

impl<const N: usize> Stack<N> {
    pub fn root(&self) -> Option<Bits<N>> {
        self.frames.first().map(|frame| frame.key)
    }

    pub fn clear(&mut self) {
        *self = Stack { recent: std::mem::take(&mut self.recent), ..Stack::default() };
    }

    pub fn keep_recent(&mut self, slots: usize) {
        if self.recent.len() < slots {
            self.recent = vec![(Bits::EMPTY, None); slots];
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
    pub fn run(&mut self, root: Bits<N>, table: &Table<N>, finished: &dyn Fn(u64) -> bool) -> Result<Halt<N>> {
        let mut wanted = self.stack.frames.is_empty().then_some(root);
        loop {
            if let Some(halt) = wanted.map_or(Ok(None), |key| self.open(key))? {
                return Ok(halt);
            }
            wanted = self.take_states(table)?;
            if wanted.is_none() {
                let goes_on = self.close(table).map(finished)?;
                match self.stack.frames.is_empty() {
                    true => return Ok(Halt::Done),
                    false if !goes_on => return Ok(Halt::Paused),
                    false => {}
                }
            }
        }
    }

    fn open(&mut self, key: Bits<N>) -> Result<Option<Halt<N>>> {
        let (stack, mut starts) = (&mut *self.stack, [0; 2]);
        for (mover, start) in starts.iter_mut().enumerate() {
            *start = stack.nexts.len();
            if !(self.lister)(key, mover, &mut stack.nexts)? {
                return Ok(Some(Halt::Untrusted(key)));
            }
            let own = &mut stack.nexts[*start..];
            if self.thread > 0 && !own.is_empty() {
                let turn = (hash(key) >> 32) as usize * self.thread % own.len();
                own.rotate_left(turn + own[turn..].iter().take_while(|next| !next.is_last).count() + 1);
            }
        }
        let steps = 10 + 4 * (stack.nexts.len() - starts[0]) as u64;
        self.meter.add(steps)?;
        let (first_component, first_option) = (stack.components.len(), stack.options.len());
        stack.frames.push(Frame {
            key,
            starts,
            first_component,
            first_option,
            rights: 0,
            sums: [Form::ZERO; 2],
            steps,
        });
        if stack.frames.len() < FIRST_LOOK_FOR_LOOP.max(2 * stack.deepest) {
            return Ok(None);
        }
        stack.deepest = stack.frames.len();
        self.meter.budget().reserve(2 * size_of_val(&stack.frames[..]) + 2 * size_of_val(&stack.nexts[..]))?;
        Ok(stack.cycle().map(Halt::Loop))
    }

    /// Turns the states of the top frame into options, up to a component that the table lacks.
    #[inline(always)]
    fn take_states(&mut self, table: &Table<N>) -> Result<Option<Bits<N>>> {
        let Worker { game, stack, forms, meter, .. } = self;
        let Stack { frames, nexts, components, options, recent, .. } = &mut **stack;
        let frame = frames.last_mut().expect("the root is open");
        while let Some(&Next { state, .. }) = nexts[frame.starts[0]..].last() {
            let slot = hash(state) as usize & (recent.len() - 1);
            let value = match recent[slot] {
                (own, Some(value)) if own == state => {
                    components.truncate(frame.first_component);
                    value
                }
                _ => {
                    if components.len() == frame.first_component {
                        game.split(state, components);
                    }
                    while let Some(&Component { key, is_negated }) = components[frame.first_component..].last() {
                        let Some(value) = table.get(key) else { return Ok(Some(key)) };
                        let value = if is_negated { forms.negate(value, meter)? } else { value };
                        frame.sums[0] = forms.add(frame.sums[0], value, meter)?;
                        components.pop();
                    }
                    recent[slot] = (state, Some(frame.sums[0]));
                    frame.sums[0]
                }
            };
            frame.sums = [Form::ZERO, forms.add(frame.sums[1], value, meter)?];
            nexts.pop();
            if nexts[frame.starts[0]..].last().is_none_or(|next| next.is_last) {
                options.push(std::mem::take(&mut frame.sums[1]));
                frame.rights += usize::from(nexts.len() >= frame.starts[1]);
            }
        }
        Ok(None)
    }

    /// Gives the top frame its value. The result is its steps if no other thread has been first, and else 0.
    fn close(&mut self, table: &Table<N>) -> Result<u64> {
        let &Frame { key, first_option, rights, steps, .. } = self.stack.frames.last().expect("the root is open");
        let (right, left) = self.stack.options[first_option..].split_at(rights);
        let value = self.forms.make(left, right, &mut self.meter)?;
        self.stack.options.truncate(first_option);
        self.stack.frames.pop();
        Ok(if table.insert(key, value) { steps } else { 0 })
    }
}

//! A law as a table of transitions.

use std::hash::Hash;
use std::sync::Arc;

use grundy_automata::Numeration;
use grundy_core::{Budget, Error, Int, Meter, Result};
use rustc_hash::FxHashMap;

/// The most columns of a transition table.
const MAX_LETTERS: usize = 1 << 12;

/// An automaton that reads the digits of a part's fields side by side, most significant first.
///
/// It starts in state 0. A letter is one digit of each track, as `sum(digit[i] * radix ** i)`. Usually the output of
/// the last state is the value; for an outcome it is 1 where the mover wins. Values that grow without bound are read as
/// one more track instead, and the output 1 then says that the value is right.
///
/// ```
/// use grundy_core::{Budget, Int};
/// use grundy_kernel::{OutputAutomaton, Numeration};
///
/// let last_bit = OutputAutomaton::new(Numeration::Base(2), 1, false, vec![0, 1, 0, 1], vec![0, 1])?;
/// assert_eq!(last_bit.value(&[Int::from(12345)], &Budget::unlimited())?, Some(Int::ONE));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputAutomaton {
    shape: Shape,
    letters: usize,
    next: Arc<[u32]>,
    outputs: Arc<[u32]>,
}

/// What an automaton reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// How numbers are written.
    pub numeration: Numeration,
    /// How many fields there are.
    pub fields: usize,
    /// Whether the value is one more track.
    pub reads_value: bool,
}

impl Shape {
    /// How many digits there are.
    pub fn radix(self) -> usize {
        self.numeration.radix()
    }

    /// How many letters there are, unless there are too many.
    pub fn letters(self) -> Option<usize> {
        let tracks = u32::try_from(self.fields).ok()?.checked_add(self.reads_value.into())?;
        self.radix().checked_pow(tracks).filter(|&letters| letters <= MAX_LETTERS && (2..=256).contains(&self.radix()))
    }

    fn checked_letters(self) -> Result<usize> {
        self.letters()
            .ok_or_else(|| Error::out_of_reach(format!("an automaton may have at most {MAX_LETTERS} letters")))
    }
}

impl OutputAutomaton {
    /// The automaton in which `state` goes to `next[state * letters + letter]`.
    ///
    /// It refuses a table of the wrong size, and one whose answers would change with leading zeros.
    pub fn new(
        numeration: Numeration,
        fields: usize,
        reads_value: bool,
        next: Vec<u32>,
        outputs: Vec<u32>,
    ) -> Result<OutputAutomaton> {
        let shape = Shape { numeration, fields, reads_value };
        let fault = |fault: String| Err(Error::input(format!("the automaton is malformed: {fault}")));
        let Some(letters) = shape.letters() else {
            return fault(format!("it needs a base from 2 to 256 and at most {MAX_LETTERS} letters"));
        };
        if outputs.is_empty() || next.len() != outputs.len() * letters {
            return fault(format!("it needs at least one state, and {letters} transitions from each"));
        }
        if let Some(state) = next.iter().find(|&&state| state as usize >= outputs.len()) {
            return fault(format!("it has no state {state}"));
        }
        if next[0] != 0 {
            return fault("leading zeros must leave it in state 0".into());
        }
        if reads_value && outputs.iter().any(|&output| output > 1) {
            return fault("it reads the value, so its outputs must be 0 or 1".into());
        }
        Ok(OutputAutomaton { shape, letters, next: next.into(), outputs: outputs.into() })
    }

    /// The smallest automaton with the same answers, its states in breadth-first order (Moore's refinement).
    pub fn minimal(shape: Shape, next: &[u32], outputs: Vec<u32>, meter: &mut Meter) -> Result<OutputAutomaton> {
        let letters = shape.checked_letters()?;
        let (mut classes, mut count) = (outputs.clone(), 0);
        loop {
            meter.add(3 * next.len() as u64)?;
            let mut signatures = Vec::with_capacity(next.len() + classes.len());
            for (row, &class) in next.chunks(letters).zip(&classes) {
                signatures.extend(row.iter().map(|&state| classes[state as usize]).chain([class]));
            }
            let mut numbers = FxHashMap::default();
            for (class, signature) in classes.iter_mut().zip(signatures.chunks(letters + 1)) {
                let fresh = numbers.len() as u32;
                *class = *numbers.entry(signature).or_insert(fresh);
            }
            if std::mem::replace(&mut count, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut member = vec![0; count];
        classes.iter().enumerate().for_each(|(state, &class)| member[class as usize] = state);
        let step = |&class: &u32, letter| classes[next[member[class as usize] * letters + letter] as usize];
        let (next, order) = explore(classes[0], letters, step, usize::MAX, meter)?;
        let outputs = order.iter().map(|&class| outputs[member[class as usize]]).collect();
        OutputAutomaton::new(shape.numeration, shape.fields, shape.reads_value, next, outputs)
    }

    /// The smallest automaton that behaves as `step` and `output` do from `start`.
    pub fn unfold<S: Clone + Eq + Hash>(
        shape: Shape,
        start: S,
        step: impl FnMut(&S, usize) -> S,
        output: impl FnMut(&S) -> u32,
        max_states: usize,
        meter: &mut Meter,
    ) -> Result<OutputAutomaton> {
        let (next, states) = explore(start, shape.checked_letters()?, step, max_states, meter)?;
        OutputAutomaton::minimal(shape, &next, states.iter().map(output).collect(), meter)
    }

    /// How numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.shape.numeration
    }

    /// How many fields it reads.
    pub fn fields(&self) -> usize {
        self.shape.fields
    }

    /// Whether the value is its last track, as opposed to its output.
    pub fn reads_value(&self) -> bool {
        self.shape.reads_value
    }

    /// How many states it has.
    pub fn states(&self) -> usize {
        self.outputs.len()
    }

    /// How many letters it reads: the radix to the power of the number of tracks.
    pub fn letters(&self) -> usize {
        self.letters
    }

    /// The state after a letter.
    #[inline]
    pub fn next(&self, state: usize, letter: usize) -> usize {
        self.next[state * self.letters + letter] as usize
    }

    /// The output of a state.
    #[inline]
    pub fn output(&self, state: usize) -> u32 {
        self.outputs[state]
    }

    pub(crate) fn transitions(&self) -> &[u32] {
        &self.next
    }

    /// What it reads.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The value at these natural numbers, or `None` if the automaton reads the value and accepts none.
    ///
    /// Complexity: linear in the digits, times the states if it reads the value.
    pub fn value(&self, fields: &[Int], budget: &Budget) -> Result<Option<Int>> {
        // One word's digits need not be written out first.
        if let ([field], Numeration::Base(base), false) = (fields, self.numeration(), self.reads_value())
            && let Some(word) = u64::try_from(field).ok().filter(|_| base.is_power_of_two())
        {
            let (bits, length) = (base.ilog2(), u64::BITS - word.leading_zeros());
            let digits = (0..length.div_ceil(bits)).rev().map(|place| (word >> (place * bits)) as usize % (1 << bits));
            return Ok(Some(self.output(digits.fold(0, |state, digit| self.next(state, digit))).into()));
        }
        let tracks = fields.iter().map(|field| self.numeration().digits_within(field, budget));
        let tracks: Vec<Vec<u8>> = tracks.collect::<Result<_>>()?;
        let mut word = vec![0; tracks.iter().map(Vec::len).max().unwrap_or(0)];
        for digits in tracks.iter().rev() {
            let padded = digits.iter().map(|&digit| u16::from(digit)).chain(std::iter::repeat(0));
            word.iter_mut()
                .rev()
                .zip(padded)
                .for_each(|(letter, digit)| *letter = *letter * self.shape.radix() as u16 + digit);
        }
        if self.reads_value() {
            return self.accepted_value(&word, &mut budget.meter());
        }
        Ok(Some(self.output(word.iter().fold(0, |state, &letter| self.next(state, letter.into()))).into()))
    }

    /// Searches for value digits that the automaton accepts beside the fields' word. The value may be the longer.
    fn accepted_value(&self, word: &[u16], meter: &mut Meter) -> Result<Option<Int>> {
        struct Step {
            state: usize,
            digit: usize,
            parent: usize,
        }
        let (radix, fibonacci) = (self.shape.radix(), self.numeration() == Numeration::Fibonacci);
        let mut steps = vec![Step { state: 0, digit: 0, parent: 0 }];
        // For each state, and in Fibonacci base each last digit, the latest position in the word at which it was met.
        let mut met_at = vec![usize::MAX; 2 * self.states()];
        met_at[0] = 0;
        let mut extend = |steps: &mut Vec<Step>, parent: usize, letter: usize, position: usize| {
            for digit in 0..if fibonacci { 2 - steps[parent].digit } else { radix } {
                let state = self.next(steps[parent].state, letter + digit * (self.letters / radix));
                let slot = &mut met_at[2 * state + if fibonacci { digit } else { 0 }];
                if std::mem::replace(slot, position) != position {
                    steps.push(Step { state, digit, parent });
                }
            }
            meter.add(radix as u64)
        };
        let mut parent = 0;
        while parent < steps.len() {
            extend(&mut steps, parent, 0, 0)?;
            parent += 1;
        }
        let mut frontier = 0..steps.len();
        for (position, &letter) in word.iter().enumerate() {
            frontier.clone().try_for_each(|parent| extend(&mut steps, parent, letter.into(), position + 1))?;
            frontier = frontier.end..steps.len();
        }
        let Some(last) = frontier.find(|&step| self.output(steps[step].state) == 1) else { return Ok(None) };
        let path = std::iter::successors(Some(last), |&step| Some(steps[step].parent)).take_while(|&step| step != 0);
        let digits: Vec<u8> = path.map(|step| steps[step].digit as u8).collect();
        self.numeration().value_within(&digits, meter.budget()).map(Some)
    }
}

/// The transitions among all states that `step` reaches from `start`, and those states in breadth-first order.
fn explore<S: Clone + Eq + Hash>(
    start: S,
    letters: usize,
    mut step: impl FnMut(&S, usize) -> S,
    max_states: usize,
    meter: &mut Meter,
) -> Result<(Vec<u32>, Vec<S>)> {
    let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
    let (mut next, mut states) = (Vec::new(), vec![start]);
    while let Some(state) = states.get(next.len() / letters) {
        meter.add(3)?;
        let number = numbers.entry(step(state, next.len() % letters)).or_insert_with_key(|state| {
            states.push(state.clone());
            states.len() as u32 - 1
        });
        next.push(*number);
        if states.len() > max_states {
            return Err(Error::out_of_reach(format!("an automaton has more than {max_states} states")));
        }
    }
    Ok((next, states))
}

//! Reading the values of many heaps off an automaton, a byte of a heap at a time.

use grundy_kernel::{Body, Numeration, OutputAutomaton};

/// A state's row of the table costs about as much as this many heaps do digit by digit.
const HEAPS_PER_STATE: usize = 128;

pub(super) struct ByteSteps<'a> {
    automaton: &'a OutputAutomaton,
    /// For each state, where each byte leads.
    next: Vec<[u8; 256]>,
}

impl<'a> ByteSteps<'a> {
    /// `None` unless the law is a small automaton whose digits divide a byte, and so many heaps repay the table.
    pub fn new(law: &'a Body, heaps: usize) -> Option<ByteSteps<'a>> {
        let Body::Automaton(automaton) = law else { return None };
        let Numeration::Base(base @ (2 | 4 | 16)) = automaton.numeration() else { return None };
        if automaton.fields() != 1 || automaton.reads_value() || automaton.states() > (heaps / HEAPS_PER_STATE).min(256)
        {
            return None;
        }
        let bits = base.ilog2();
        let after = |state: usize, byte: usize| {
            let digits = (0..u8::BITS / bits).rev().map(|place| (byte >> (place * bits)) % (1 << bits));
            digits.fold(state, |state, digit| automaton.next(state, digit)) as u8
        };
        let next = (0..automaton.states()).map(|state| std::array::from_fn(|byte| after(state, byte))).collect();
        Some(ByteSteps { automaton, next })
    }

    /// Leading zeros leave an automaton in its first state, so any number of them may be read.
    pub fn value(&self, heap: u64) -> u32 {
        let after = |state: usize, half: u32| {
            half.to_be_bytes().into_iter().fold(state, |state, byte| self.next[state][usize::from(byte)].into())
        };
        let high = (heap >> u32::BITS) as u32;
        self.automaton.output(after(if high == 0 { 0 } else { after(0, high) }, heap as u32))
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;

    #[test]
    fn bytes_give_what_digits_do() {
        let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
        for (base, states) in [2, 4, 16].into_iter().flat_map(|base| [1, 2, 7, 256].map(|states| (base, states))) {
            let next = (0..states * base).map(|index| if index == 0 { 0 } else { random.u32(..states) }).collect();
            let outputs = (0..states).collect();
            let automaton = OutputAutomaton::new(Numeration::Base(base as _), 1, false, next, outputs).unwrap();
            let law = Body::Automaton(automaton.clone());
            let steps = ByteSteps::new(&law, usize::MAX).unwrap();
            for heap in (0..500).map(|_| random.u64(..) >> random.u32(..64)) {
                assert_eq!(automaton.value(&[heap.into()], &budget).unwrap(), Some(steps.value(heap).into()));
            }
        }
    }
}

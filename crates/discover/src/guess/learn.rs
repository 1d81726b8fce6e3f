//! Guesses an automaton by merging the states of a trie that cannot be told apart.
//!
//! This is the method of Trakhtenbrot and Barzdin for complete samples, with one addition: short words may be kept out
//! of the merging, so that a single exception is not taken for a pattern.

use grundy_automata::Numeration;
use grundy_core::{ABSENT, Meter, Result};
use grundy_kernel::{OutputAutomaton, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

use super::trie::{Node, Trie, Word};
use crate::table::Table;

/// A guess with more transitions than this is no law, and could not be proved.
const MAX_TRANSITIONS: usize = 1 << 16;

/// The automata that fit a table, fewest states first. Each was learned without the table's longest words, and then
/// predicted them.
pub(crate) fn from_table(table: &Table, shape: Shape, meter: &mut Meter) -> Result<Vec<OutputAutomaton>> {
    trie_of(table, shape, meter)?.map_or(Ok(Vec::new()), |trie| learn(trie, shape, meter))
}

/// The table as a trie, unless it has too many letters for one.
pub(super) fn trie_of(table: &Table, shape: Shape, meter: &mut Meter) -> Result<Option<Trie>> {
    let Some(letters) = shape.letters().filter(|&letters| letters > 1) else { return Ok(None) };
    let height = shape.numeration.digits(&table.side.into()).len().saturating_sub(1);
    if (letters as u64).checked_pow(height as u32 + 1).is_none() {
        return Ok(None);
    }
    let words = words(table, shape, height, letters as u64, meter)?;
    let blank = if shape.reads_value { 0 } else { ABSENT };
    Trie::of_words(letters, height, &words, blank, meter).map(Some)
}

/// The automaton that the first levels of a trie show, which are `seen`, if it predicts the others.
pub(super) fn from_top_of(
    trie: &mut Trie,
    seen: Node,
    shape: Shape,
    meter: &mut Meter,
) -> Result<Option<OutputAutomaton>> {
    merge_states(trie, seen, 0, meter)?.map_or(Ok(None), |guess| guess.tested(trie, shape, meter))
}

/// The automata that agree with `automaton` on all words of at most `height` letters, fewest states first. They carry on
/// the pattern of its exceptions.
pub(crate) fn from_automaton(
    automaton: &OutputAutomaton,
    height: usize,
    meter: &mut Meter,
) -> Result<Vec<OutputAutomaton>> {
    learn(Trie::of_automaton(automaton, height, meter)?, automaton.shape(), meter)
}

/// The table's entries that have at most `height` digits on every track, ascending.
fn words(table: &Table, shape: Shape, height: usize, letters: u64, meter: &mut Meter) -> Result<Vec<Word>> {
    meter.budget().reserve(table.values.len() * 4 * size_of::<Word>())?;
    meter.add(2 * table.values.len() as u64)?;
    let spread = spread_digits(shape.numeration, height, letters);
    let radix = shape.radix() as u64;
    let mut words = Vec::with_capacity(table.values.len());
    table.for_each(|fields, value| {
        let tracks = fields.iter().copied().chain(shape.reads_value.then_some(value as usize));
        let word = tracks.rev().try_fold(0, |word, number| Some(word * radix + spread.get(number)?));
        words.extend(word.map(|word| (word, if shape.reads_value { 1 } else { value })));
    });
    words.sort_unstable();
    Ok(words)
}

/// For each number of at most `height` digits, the word that has those digits on the first track.
fn spread_digits(numeration: Numeration, height: usize, letters: u64) -> Vec<u64> {
    let mut words = vec![0];
    for _ in 0..height {
        let digits_after = |word: u64| {
            if numeration == Numeration::Fibonacci { 2 - word % letters } else { numeration.radix() as u64 }
        };
        words =
            words.iter().flat_map(|&word| (0..digits_after(word)).map(move |digit| word * letters + digit)).collect();
    }
    words
}

fn learn(mut trie: Trie, shape: Shape, meter: &mut Meter) -> Result<Vec<OutputAutomaton>> {
    let Some(seen) = trie.prune(trie.root) else { return Ok(Vec::new()) };
    let mut fitting = Vec::new();
    for kept_apart in 0..trie.height - 1 {
        let Some(guess) = merge_states(&mut trie, seen, kept_apart, meter)? else { break };
        fitting.extend(guess.tested(&trie, shape, meter)?);
    }
    // The smallest guess generalises most. The last takes least for granted about the exceptions.
    let smallest = fitting.iter().min_by_key(|automaton| automaton.states()).cloned();
    let mut guesses: Vec<OutputAutomaton> = smallest.into_iter().chain(fitting.pop()).collect();
    guesses.dedup();
    Ok(guesses)
}

struct Guess {
    next: Vec<u32>,
    labels: Vec<u32>,
}

/// Walks the trie breadth first, and merges each node with the first state that agrees with it as far as both go.
/// Words shorter than `kept_apart` never stand for longer ones. `None` if the trie is too shallow to show every state.
fn merge_states(trie: &mut Trie, root: Node, kept_apart: usize, meter: &mut Meter) -> Result<Option<Guess>> {
    let mut states = vec![(root, 0)];
    let mut state_of = FxHashMap::default();
    let mut register = |trie: &mut Trie, node: Node, length: usize, fresh: u32| {
        let state = *state_of.entry(node).or_insert(fresh);
        if state == fresh && length >= kept_apart {
            for shallower in std::iter::successors(Some(node), |&node| trie.prune(node)) {
                state_of.entry(shallower).or_insert(fresh);
            }
        }
        state
    };
    register(trie, root, 0, 0);
    // Leading zeros change nothing, so the start loops on letter 0.
    let mut next = vec![0];
    while let Some(&(node, length)) = states.get(next.len() / trie.letters) {
        meter.add(4)?;
        let Some(child) = trie.child(node, next.len() % trie.letters) else { return Ok(None) };
        let state = register(trie, child, length + 1, states.len() as u32);
        if state as usize == states.len() {
            states.push((child, length + 1));
        }
        next.push(state);
        if states.len() * trie.letters > MAX_TRANSITIONS {
            return Ok(None);
        }
    }
    Ok(Some(Guess { next, labels: states.iter().map(|&(node, _)| trie.label(node)).collect() }))
}

impl Guess {
    /// The guess as an automaton, if it agrees with the whole trie.
    fn tested(&self, trie: &Trie, shape: Shape, meter: &mut Meter) -> Result<Option<OutputAutomaton>> {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(0, trie.root)];
        while let Some((state, node)) = pending.pop() {
            meter.add(trie.letters as u64)?;
            if self.labels[state as usize] != trie.label(node) {
                return Ok(None);
            }
            let row = &self.next[state as usize * trie.letters..][..trie.letters];
            let pairs = row.iter().enumerate().filter_map(|(letter, &next)| Some((next, trie.child(node, letter)?)));
            pending.extend(pairs.filter(|&pair| seen.insert(pair)));
        }
        let outputs = self.labels.iter().map(|&label| if label == ABSENT { 0 } else { label }).collect();
        OutputAutomaton::minimal(shape, &self.next, outputs, meter).map(Some)
    }
}

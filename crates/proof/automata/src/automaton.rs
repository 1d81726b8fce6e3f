//! The automaton itself, and what can be read off it without building another.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use grundy_core::{Budget, Int, Result};

use crate::{Numeration, Order};

/// The name of one of the numbers that an automaton reads.
pub type Track = u32;

/// Stands where there is no node.
pub(crate) const NO_NODE: u32 = u32::MAX;

/// A relation on natural numbers: the minimal complete automaton that accepts their digits.
///
/// A *letter* is one digit of each track. The transitions form a decision diagram, which reads a letter one digit at a
/// time through a *layer* of nodes for each track, so their size does not have to be exponential in the number of
/// tracks. The nodes of the first layer are the *states*, and state 0 is the start.
///
/// Zero padding never changes the answer, and words that are not numerals are rejected. Nodes are numbered
/// canonically, so automata on the same tracks in the same notation are equal just when their relations are. Clones
/// share their storage.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub(crate) numeration: Numeration,
    pub(crate) order: Order,
    pub(crate) tracks: Vec<Track>,
    pub(crate) diagram: Arc<Diagram>,
}

/// The nodes of an automaton, numbered layer by layer.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Diagram {
    pub radix: usize,
    /// The successor of `node` on `digit` is at `node * radix + digit`.
    pub next: Vec<u32>,
    /// The first node of each layer, and then the number of nodes.
    pub layer_starts: Vec<u32>,
    /// For each state, whether it accepts.
    pub accepting: Vec<bool>,
    /// For each layer, the node that rejects (index 0) or accepts (index 1) whatever follows, or [`NO_NODE`].
    pub sinks: Vec<[u32; 2]>,
}

impl Diagram {
    #[inline]
    pub fn next(&self, node: u32, digit: usize) -> u32 {
        self.next[node as usize * self.radix + digit]
    }

    pub fn successors(&self, node: u32) -> &[u32] {
        &self.next[node as usize * self.radix..][..self.radix]
    }

    pub fn layers(&self) -> usize {
        self.sinks.len()
    }

    pub fn layer(&self, layer: usize) -> Range<u32> {
        self.layer_starts[layer]..self.layer_starts[layer + 1]
    }

    pub fn accepting_states(&self) -> impl Iterator<Item = u32> {
        self.layer(0).filter(|&state| self.accepting[state as usize])
    }

    /// The node of `layer` that rejects whatever follows. Layers wrap around.
    pub fn dead(&self, layer: usize) -> u32 {
        self.sinks[layer % self.layers()][0]
    }

    /// The diagram of no tracks.
    pub fn constant(radix: usize, truth: bool) -> Diagram {
        let sinks = vec![if truth { [NO_NODE, 0] } else { [0, NO_NODE] }];
        Diagram { radix, next: vec![0; radix], layer_starts: vec![0, 1], accepting: vec![truth], sinks }
    }
}

impl Order {
    /// The index among `arity` ascending tracks that `layer` reads, and the other way round.
    ///
    /// The two orders take the tracks in opposite directions, so that one reads exactly the other's words backwards.
    pub(crate) fn index(self, layer: usize, arity: usize) -> usize {
        match self {
            Order::Msd => layer,
            Order::Lsd => arity - 1 - layer,
        }
    }

    /// Turns items by ascending track into items by layer.
    pub(crate) fn by_layer<T>(self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        if self == Order::Lsd {
            items.reverse();
        }
        items
    }
}

impl Automaton {
    /// How its numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The end from which it reads them.
    pub fn order(&self) -> Order {
        self.order
    }

    /// Its tracks, ascending.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The number of states, the dead one included.
    pub fn states(&self) -> usize {
        self.diagram.accepting.len()
    }

    /// The number of nodes in all layers, which measures its memory and the cost of using it.
    pub fn nodes(&self) -> usize {
        self.diagram.next.len() / self.diagram.radix
    }

    /// The state after a letter, given as one digit for each track in ascending order.
    ///
    /// # Panics
    /// If the state or the letter is not one of this automaton's.
    pub fn step(&self, state: usize, letter: &[u8]) -> usize {
        assert!(state < self.states() && letter.len() == self.tracks.len(), "no such state or letter");
        let digit = |layer| usize::from(letter[self.order.index(layer, letter.len())]);
        (0..letter.len()).fold(state as u32, |node, layer| self.diagram.successors(node)[digit(layer)]) as usize
    }

    /// Whether a word that ends in `state` is accepted.
    pub fn is_accepting(&self, state: usize) -> bool {
        self.diagram.accepting[state]
    }

    /// Whether no tuple is in the relation.
    pub fn is_empty(&self) -> bool {
        self.diagram.dead(0) == 0
    }

    /// Whether the relation holds of these numbers, one for each track in ascending order. It holds of no negative one.
    ///
    /// # Panics
    /// If there is not one number for each track.
    pub fn contains(&self, numbers: &[Int]) -> bool {
        let is_natural = numbers.iter().all(|number| *number >= Int::ZERO);
        is_natural && self.accepts(numbers.iter().map(|number| self.numeration.digits(number)).collect())
    }

    /// The same for numbers of any length.
    pub fn contains_within(&self, numbers: &[Int], budget: &Budget) -> Result<bool> {
        let words = numbers.iter().map(|number| self.numeration.digits_within(number, budget));
        Ok(numbers.iter().all(|number| *number >= Int::ZERO) && self.accepts(words.collect::<Result<_>>()?))
    }

    fn accepts(&self, words: Vec<Vec<u8>>) -> bool {
        assert_eq!(words.len(), self.tracks.len(), "one number for each track");
        let words = self.order.by_layer(words);
        let places = 0..words.iter().map(Vec::len).max().unwrap_or(0);
        let read = |state: u32, place: usize| {
            words.iter().fold(state, |node, word| self.diagram.next(node, word.get(place).map_or(0, |&d| d.into())))
        };
        let end = match self.order {
            Order::Msd => places.rfold(0, read),
            Order::Lsd => places.fold(0, read),
        };
        self.is_accepting(end as usize)
    }
}

impl fmt::Debug for Automaton {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Automaton { numeration, order, tracks, .. } = self;
        write!(f, "Automaton({numeration}, {order:?}, tracks {tracks:?}, {} states)", self.states())
    }
}

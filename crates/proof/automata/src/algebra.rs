//! The context in which automata are built: a notation, and limits.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::Arc;

use grundy_core::{Budget, Error, Result};
use rustc_hash::FxHashMap;

use crate::automaton::Diagram;
use crate::minimise::{Draft, minimise};
use crate::{Automaton, Numeration, Order, Track};

const DEFAULT_NODE_LIMIT: usize = 4_000_000;

/// Past this many nodes, most look-ups miss the processor's cache, and are charged accordingly.
pub(crate) const CACHED_NODES: usize = 1 << 17;

/// Keeps the index of every transition within 32 bits.
const MAX_TRANSITIONS: usize = 1 << 31;

/// Layers are numbered in a byte, and sets of tracks are bits of a word.
const MAX_TRACKS: usize = 64;

/// Builds and combines the automata of one numeration and digit order.
///
/// Every operation ends with a minimal automaton. It stops as out of reach when the automaton passes the node limit
/// before it is minimised, and charges its work to the budget as steps.
///
/// # Panics
/// Operations panic when given an automaton in another notation; [`Algebra::adopt`] changes the digit order.
#[derive(Clone, Debug)]
pub struct Algebra {
    pub(crate) numeration: Numeration,
    pub(crate) order: Order,
    pub(crate) budget: Budget,
    node_limit: usize,
}

impl Algebra {
    /// An algebra with a limit of four million nodes.
    ///
    /// # Panics
    /// If the base is not from 2 to [`Numeration::MAX_BASE`].
    pub fn new(numeration: Numeration, order: Order, budget: &Budget) -> Algebra {
        assert!((2..=Numeration::MAX_BASE as usize).contains(&numeration.radix()), "unsupported base");
        Algebra { numeration, order, budget: budget.clone(), node_limit: 0 }.with_node_limit(DEFAULT_NODE_LIMIT)
    }

    /// Gives up on any automaton of more than `nodes` nodes.
    #[must_use]
    pub fn with_node_limit(self, nodes: usize) -> Algebra {
        Algebra { node_limit: nodes.min(MAX_TRANSITIONS / self.numeration.radix()), ..self }
    }

    /// The same algebra for the given digit order.
    #[must_use]
    pub fn in_order(&self, order: Order) -> Algebra {
        Algebra { order, ..self.clone() }
    }

    /// How its numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The budget that it spends.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The relation on no tracks that is always, or never, true.
    pub fn constant(&self, truth: bool) -> Automaton {
        self.wrap(Vec::new(), Diagram::constant(self.numeration.radix(), truth))
    }

    pub(crate) fn wrap(&self, tracks: Vec<Track>, diagram: Diagram) -> Automaton {
        Automaton { numeration: self.numeration, order: self.order, tracks, diagram: Arc::new(diagram) }
    }

    pub(crate) fn assert_owns(&self, automaton: &Automaton) {
        assert_eq!((automaton.numeration, automaton.order), (self.numeration, self.order), "mixed notations");
    }

    pub(crate) fn draft(&self, layers: usize) -> Result<Draft> {
        if layers > MAX_TRACKS {
            return Err(Error::out_of_reach(format!("an automaton would read more than {MAX_TRACKS} numbers at once")));
        }
        Ok(Draft::new(self.numeration.radix(), layers))
    }

    pub(crate) fn check_size(&self, nodes: usize) -> Result<()> {
        if nodes <= self.node_limit { Ok(()) } else { Err(self.too_large()) }
    }

    pub(crate) fn too_large(&self) -> Error {
        Error::out_of_reach(format!("an automaton in {} needs more than {} nodes", self.numeration, self.node_limit))
    }

    /// The automaton of a transition function over any kind of state, on ascending `tracks`.
    ///
    /// `step` takes a state, a layer and that layer's digit. The caller answers for padding and for Fibonacci numerals.
    pub(crate) fn explore<S: Clone + Eq + Hash>(
        &self,
        tracks: Vec<Track>,
        start: S,
        mut step: impl FnMut(&S, usize, usize) -> S,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Automaton> {
        if tracks.is_empty() {
            return Ok(self.constant(accepts(&start)));
        }
        let (layers, radix) = (tracks.len(), self.numeration.radix());
        let mut draft = self.draft(layers)?;
        let mut meter = self.budget.meter();
        let mut known: Vec<FxHashMap<S, u32>> = vec![FxHashMap::default(); layers];
        known[0].insert(start.clone(), draft.add_node(0, accepts(&start)));
        let mut queue = std::collections::VecDeque::from([(start, 0)]);
        while let Some((state, layer)) = queue.pop_front() {
            let next_layer = if layer + 1 == layers { 0 } else { layer + 1 };
            // A table that doubles holds its old and its new entries at once.
            if known[next_layer].len() + radix > known[next_layer].capacity() {
                self.budget.reserve(3 * known[next_layer].len() * size_of::<(S, u32)>())?;
            }
            for digit in 0..radix {
                let node = match known[next_layer].entry(step(&state, layer, digit)) {
                    Entry::Occupied(entry) => *entry.get(),
                    Entry::Vacant(entry) => {
                        let node = draft.add_node(next_layer, next_layer == 0 && accepts(entry.key()));
                        queue.push_back((entry.key().clone(), next_layer));
                        *entry.insert(node)
                    }
                };
                draft.next.push(node);
            }
            self.check_size(draft.nodes())?;
            meter.add(radix as u64 * if draft.nodes() < CACHED_NODES { 2 } else { 6 })?;
        }
        drop(known);
        Ok(self.wrap(tracks, minimise(&draft, &self.budget)?))
    }
}

/// The distinct tracks, ascending.
pub(crate) fn sorted(tracks: impl IntoIterator<Item = Track>) -> Vec<Track> {
    let mut tracks: Vec<Track> = tracks.into_iter().collect();
    tracks.sort_unstable();
    tracks.dedup();
    tracks
}

/// The tracks `0..arity`.
pub(crate) fn first_tracks(arity: usize) -> Vec<Track> {
    (0..arity as Track).collect()
}

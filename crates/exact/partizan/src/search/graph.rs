//! The components that a bounded search has met, with their moves from the most promising.

use grundy_core::{Bits, Meter, Result};
use grundy_values::Form;
use hashbrown::HashTable;

use super::game::{Game, Lister, Next, hash};

/// The index of a [`Node`].
pub type Id = u32;

pub struct Node<const N: usize> {
    pub key: Bits<N>,
    pub value: Option<Form>,
    /// Where the edges of each player start and end, once they are listed.
    edges: [Option<(u32, u32)>; 2],
    /// For each player, the last value that it was shown not to reach, and the last that it was shown to reach.
    pub last_tests: [[Option<Form>; 2]; 2],
}

/// A state as at most one component, or its negative, plus a known value.
#[derive(Clone, Copy)]
pub struct Reduced {
    pub node: Option<(Id, bool)>,
    pub rest: Form,
}

/// What a move leaves.
#[derive(Clone, Copy)]
pub struct Edge<const N: usize> {
    pub state: Bits<N>,
    /// Those of its estimate.
    pub sure: [i16; 2],
    pub reduced: Option<Reduced>,
}

#[derive(Default)]
pub struct Graph<const N: usize> {
    pub nodes: Vec<Node<N>>,
    pub edges: Vec<Edge<N>>,
    index: HashTable<Id>,
    listed: Vec<Next<N>>,
    ranked: Vec<(i16, Edge<N>)>,
}

/// Stops unless a list may grow by a few items.
pub fn make_room<T>(items: &[T], capacity: usize, more: usize, meter: &Meter) -> Result<()> {
    if items.len() + more > capacity { meter.budget().reserve(size_of_val(items)) } else { Ok(()) }
}

impl<const N: usize> Graph<N> {
    pub fn find(&self, key: Bits<N>) -> Option<Id> {
        self.index.find(hash(key), |&id| self.nodes[id as usize].key == key).copied()
    }

    pub fn node(&mut self, key: Bits<N>, meter: &Meter) -> Result<Id> {
        if let Some(known) = self.find(key) {
            return Ok(known);
        }
        make_room(&self.nodes, self.nodes.capacity(), 1, meter)?;
        let id = self.nodes.len() as Id;
        self.nodes.push(Node { key, value: None, edges: [None; 2], last_tests: Default::default() });
        self.index.insert_unique(hash(key), id, |&id| hash(self.nodes[id as usize].key));
        Ok(id)
    }

    /// The indices of a player's edges.
    pub fn edges_of(
        &mut self,
        (id, mover): (Id, usize),
        (game, lister): (&dyn Game<N>, &mut Lister<'_, N>),
        meter: &mut Meter,
    ) -> Result<std::ops::Range<usize>> {
        let node = &mut self.nodes[id as usize];
        if let Some((start, end)) = node.edges[mover] {
            return Ok(start as usize..end as usize);
        }
        self.listed.clear();
        lister(node.key, mover, &mut self.listed)?;
        meter.add(10 + 12 * self.listed.len() as u64)?;
        make_room(&self.edges, self.edges.capacity(), self.listed.len(), meter)?;
        self.ranked.extend(self.listed.iter().map(|&Next { state, .. }| {
            let estimate = game.estimate(state).expect("the root has one");
            (
                if mover == 0 { -estimate.guess } else { estimate.guess },
                Edge { state, sure: estimate.sure, reduced: None },
            )
        }));
        self.ranked.sort_by_key(|&(rank, _)| rank);
        let start = self.edges.len();
        self.edges.extend(self.ranked.drain(..).map(|(_, edge)| edge));
        let end = u32::try_from(self.edges.len())
            .map_err(|_| grundy_core::Error::out_of_reach("there are too many moves"))?;
        node.edges[mover] = Some((start as u32, end));
        Ok(start..self.edges.len())
    }
}

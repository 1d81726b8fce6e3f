//! An automaton's live transitions as a graph that is read from the most significant digit, whatever its own order.

use grundy_core::{Budget, Result};

use crate::subsets::NodeSet;
use crate::{Automaton, Numeration, Order, Track};

/// A step along one digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The node that it leaves.
    pub from: u32,
    /// The digit that it reads.
    pub digit: u8,
    /// The node that it enters.
    pub to: u32,
}

/// The paths of an automaton, from the most significant digit down and through the tracks in ascending order.
///
/// Each tuple of the relation has exactly one path from a start to an end for each number of places that holds it,
/// so counting paths counts tuples. Every edge is on such a path. The nodes are those of the automaton.
#[derive(Clone, Debug)]
pub struct Trellis {
    numeration: Numeration,
    tracks: Vec<Track>,
    /// The nodes below this number lie between letters.
    states: usize,
    /// Sorted by the node that they leave.
    edges: Vec<Edge>,
    first_edges: Vec<u32>,
    starts: Vec<u32>,
    is_end: Vec<bool>,
}

impl Trellis {
    /// The paths of `automaton`, in linear time.
    pub fn new(automaton: &Automaton) -> Trellis {
        let diagram = &*automaton.diagram;
        let mut edges = Vec::new();
        for layer in 0..automaton.tracks.len() {
            for from in diagram.layer(layer) {
                let steps = diagram.successors(from).iter().enumerate();
                for (digit, &to) in steps.filter(|&(_, &to)| to != diagram.dead(layer + 1)) {
                    let (from, to) = if automaton.order == Order::Msd { (from, to) } else { (to, from) };
                    edges.push(Edge { from, digit: digit as u8, to });
                }
            }
        }
        edges.sort_by_key(|edge| (edge.from, edge.digit));
        let mut first_edges = vec![0; automaton.nodes() + 1];
        edges.iter().for_each(|edge| first_edges[edge.from as usize + 1] += 1);
        (0..automaton.nodes()).for_each(|node| first_edges[node + 1] += first_edges[node]);
        let initial = if automaton.is_empty() { vec![] } else { vec![0] };
        let accepting = diagram.accepting_states().collect();
        let (starts, ends) = if automaton.order == Order::Msd { (initial, accepting) } else { (accepting, initial) };
        let mut is_end = vec![false; automaton.nodes()];
        ends.into_iter().for_each(|end: u32| is_end[end as usize] = true);
        let (numeration, tracks, states) = (automaton.numeration, automaton.tracks.clone(), automaton.states());
        Trellis { numeration, tracks, states, edges, first_edges, starts, is_end }
    }

    /// How its numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// Its tracks, ascending.
    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.is_end.len()
    }

    /// The number of states. They are the first nodes, and paths pass one between letters.
    pub fn states(&self) -> usize {
        self.states
    }

    /// Where paths begin.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// Whether a path may stop at `node`.
    pub fn is_end(&self, node: u32) -> bool {
        self.is_end[node as usize]
    }

    /// The edges that leave `node`, by ascending digit.
    pub fn edges(&self, node: u32) -> &[Edge] {
        &self.edges[self.first_edges[node as usize] as usize..self.first_edges[node as usize + 1] as usize]
    }

    /// By how many places a number on a `watched` track can be longer than all those on the `given` tracks, or `None`
    /// if there is no bound.
    pub fn overhang(&self, given: &[Track], watched: &[Track], budget: &Budget) -> Result<Option<usize>> {
        let mut meter = budget.meter();
        let arity = self.tracks.len();
        let is_given: Vec<bool> = self.tracks.iter().map(|track| given.contains(track)).collect();
        let open_edges = |node: u32, layer: usize| {
            let is_given = is_given[layer];
            self.edges(node).iter().filter(move |edge| !is_given || edge.digit == 0)
        };
        // First all that can be reached while the given tracks read zeros, and the watched ones among it that do not.
        let (mut seen, mut stack) = (NodeSet::new(self.nodes()), Vec::new());
        let mut opened = vec![Vec::new(); arity];
        stack.extend(self.starts.iter().map(|&start| (start, 0)).filter(|_| arity > 0));
        while let Some((node, layer)) = stack.pop() {
            for edge in open_edges(node, layer) {
                if edge.digit != 0 && watched.contains(&self.tracks[layer]) {
                    opened[layer].push(edge.to);
                }
                if !seen.contains(edge.to) {
                    seen.insert(edge.to);
                    stack.push((edge.to, (layer + 1) % arity));
                }
            }
        }
        // Then how many places can be completed from there. More places than states means a cycle.
        let (mut current, mut before) = (Vec::new(), Vec::new());
        for places in 0..=self.states {
            for (layer, opened) in opened.iter_mut().enumerate() {
                seen.clear();
                current.iter().flat_map(|&node| open_edges(node, layer)).for_each(|edge| seen.insert(edge.to));
                opened.drain(..).for_each(|node| seen.insert(node));
                current.clone_from(&seen.members);
                meter.add(current.len() as u64 + 1)?;
            }
            current.sort_unstable();
            if current.is_empty() {
                return Ok(Some(places));
            }
            // A set that comes again will come for ever.
            if current == before {
                break;
            }
            before.clone_from(&current);
        }
        Ok(None)
    }

    /// The fewest places that hold some tuple of the relation.
    pub(crate) fn fewest_places(&self, budget: &Budget) -> Result<Option<usize>> {
        let mut seen = NodeSet::of(self.nodes(), self.starts.iter().copied());
        budget.spend(self.nodes() as u64)?;
        let (mut done, mut steps) = (0, 0);
        while done < seen.members.len() {
            let level = done..seen.members.len();
            if seen.members[level.clone()].iter().any(|&node| self.is_end(node)) {
                return Ok(Some(steps / self.tracks.len().max(1)));
            }
            (done, steps) = (level.end, steps + 1);
            level.for_each(|index| self.edges(seen.members[index]).iter().for_each(|edge| seen.insert(edge.to)));
        }
        Ok(None)
    }
}

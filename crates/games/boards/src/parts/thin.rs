//! Node Kayles on graphs such as trees, cycles and ladders, where the same shapes turn up in many places.

use std::collections::BTreeSet;
use std::mem::{replace, take};
use std::sync::Arc;

use grundy_core::{Bits, Result, mex};
use grundy_graph::Adjacency;
use grundy_search::{Game, Options};

use super::search::IsOpen;
use super::sketch::{Sketch, Sketcher};
use super::symmetries::{Symmetries, colours};
use super::{PartSearch, part_search};

/// A graph with many cycles counts as thin if some two vertices are this far apart.
const LONG: u32 = 24;

/// Whether sketches should pay for a connected graph. They make a position about five times dearer than a subset is, so
/// its vertices must look alike, and it must fall apart easily.
pub(super) fn is_thin(conflicts: &[Vec<u32>]) -> bool {
    let edges = conflicts.iter().map(|list| list.len() - 1).sum::<usize>() / 2;
    let is_long = || farthest(conflicts, farthest(conflicts, 0).0).1 >= LONG;
    let repeats = || 2 * BTreeSet::from_iter(colours(conflicts)).len() <= conflicts.len();
    (4 * edges <= 5 * conflicts.len() || is_long()) && repeats()
}

/// A vertex as far as can be from `start`, and its distance.
fn farthest(neighbours: &[Vec<u32>], start: u32) -> (u32, u32) {
    let mut met = vec![false; neighbours.len()];
    met[start as usize] = true;
    let (mut reached, mut next) = (vec![(start, 0)], 0);
    while let Some(&(vertex, distance)) = reached.get(next) {
        let fresh = neighbours[vertex as usize].iter().filter(|&&other| !replace(&mut met[other as usize], true));
        reached.extend(fresh.map(|&other| (other, distance + 1)));
        next += 1;
    }
    reached[next - 1]
}

/// See [`conflict_search`](super::conflict_search).
pub(super) fn thin_search(conflicts: &[Vec<u32>], open: IsOpen) -> Box<dyn PartSearch> {
    let pairs = (0..).zip(conflicts).flat_map(|(vertex, list)| list.iter().map(move |&other| (vertex, other)));
    let graph = Adjacency::new(conflicts.len(), pairs.filter(|(vertex, other)| vertex != other));
    let symmetries = Symmetries::new(conflicts);
    part_search(Thin::new(conflicts.len()), move |game, taken| {
        let (mut game, mut parts) = (game.clone(), Vec::new());
        game.present = (0..graph.vertex_count() as u32).map(|vertex| open(taken, vertex)).collect();
        let left: Bits<8> = (0..graph.vertex_count() as u32).filter(|&vertex| game.present[vertex as usize]).collect();
        let is_mirrored = symmetries.canonical(left).is_none();
        (if is_mirrored { 0 } else { game.split(&graph, &mut parts) }, parts)
    })
}

/// A position is a connected graph, without a trace of where it lay in the whole.
#[derive(Clone)]
struct Thin {
    /// The value of a path, by its number of vertices.
    paths: Arc<[u32]>,
    sketcher: Sketcher,
    present: Vec<bool>,
    waiting: Vec<bool>,
    part: Vec<u32>,
    /// Each leaf of `part` after its neighbour.
    leaves: Vec<(u32, u32)>,
}

impl Thin {
    fn new(most_vertices: usize) -> Thin {
        let mut paths: Vec<u32> = vec![0];
        for length in 1..=most_vertices {
            let after = |taken: usize| paths[taken.saturating_sub(1)] ^ paths[(length - taken).saturating_sub(2)];
            paths.push(mex((0..length.div_ceil(2)).map(|taken| after(taken).into())) as u32);
        }
        let (present, waiting, part, leaves) = Default::default();
        Thin { paths: paths.into(), sketcher: Sketcher::default(), present, waiting, part, leaves }
    }

    /// Adds the parts of what is present that need search to `parts`, and returns the xor of the values of the others.
    fn split(&mut self, graph: &Adjacency, parts: &mut Vec<Sketch>) -> u32 {
        self.waiting.clone_from(&self.present);
        let mut nimber = 0;
        for first in 0..graph.vertex_count() {
            if !take(&mut self.waiting[first]) {
                continue;
            }
            if self.gather(graph, first as u32) {
                nimber ^= self.paths[self.part.len()];
            } else {
                self.drop_spare_leaves();
                parts.push(self.sketcher.sketch(graph, &self.present, &self.part));
            }
        }
        nimber
    }

    /// Lists the part that holds `first` and its leaves, and says whether it is a path.
    fn gather(&mut self, graph: &Adjacency, first: u32) -> bool {
        self.leaves.clear();
        self.part.clear();
        self.part.push(first);
        let (mut next, mut branches) = (0, false);
        while let Some(&vertex) = self.part.get(next) {
            let (mut degree, mut neighbour) = (0, vertex);
            for &other in graph.of(vertex).iter().filter(|&&other| self.present[other as usize]) {
                (degree, neighbour) = (degree + 1, other);
                if take(&mut self.waiting[other as usize]) {
                    self.part.push(other);
                }
            }
            if degree <= 1 {
                self.leaves.push((neighbour, vertex));
            }
            (next, branches) = (next + 1, branches || degree > 2);
        }
        !branches && !self.leaves.is_empty()
    }

    /// Of three leaves on one vertex, two can go. Taking any leaf strands all the others, and such lone vertices cancel
    /// in pairs.
    fn drop_spare_leaves(&mut self) {
        self.leaves.sort_unstable();
        for siblings in self.leaves.chunk_by(|one, other| one.0 == other.0) {
            siblings[..(siblings.len() - 1) / 2 * 2].iter().for_each(|&(_, leaf)| self.present[leaf as usize] = false);
        }
        self.part.retain(|&vertex| self.present[vertex as usize]);
    }
}

impl Game for Thin {
    type Position = Sketch;

    fn options(&mut self, sketch: &Sketch, options: &mut Options<Sketch>) -> Result<()> {
        let (graph, mut parts) = (sketch.neighbours(), Vec::new());
        for played in 0..graph.vertex_count() as u32 {
            self.present.clear();
            self.present.resize(graph.vertex_count(), true);
            graph.of(played).iter().chain([&played]).for_each(|&vertex| self.present[vertex as usize] = false);
            let nimber = self.split(&graph, &mut parts);
            options.push_with_nimber(nimber, parts.drain(..))?;
            options.meter().add(2 * sketch.edge_count() as u64)?;
            if options.suffice() {
                break;
            }
        }
        Ok(())
    }

    fn effort(&self, sketch: &Sketch) -> u32 {
        sketch.edge_count() as u32
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Budget;

    use super::*;
    use crate::parts::conflicts::subset_search;
    use crate::parts::{Part, grid_edges};
    use crate::testing::{random_edges, random_tree};

    fn connected(vertices: u32, edges: impl IntoIterator<Item = (u32, u32)>) -> Vec<Vec<u32>> {
        let edges = Vec::from_iter(edges);
        Part::split(&vec![true; vertices as usize], edges.into_iter())[0].neighbourhoods()
    }

    #[test]
    fn agrees_with_the_search_of_subsets() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..400 {
            let (vertices, budget) = (random.u32(1..24), Budget::unlimited().with_threads(1 + round % 2));
            let mut edges = random_tree(&mut random, vertices);
            edges.extend(random_edges(&mut random, vertices, [0, 2, 12][round % 3]));
            let graph = connected(vertices, edges);
            let [mut thin, mut subsets] = [thin_search, subset_search]
                .map(|search| search(&graph, Box::new(|taken, vertex| !taken.contains(&vertex))));
            for taken in [&Vec::new()].into_iter().chain(&graph) {
                assert_eq!(thin.value(taken, &budget), subsets.value(taken, &budget), "{graph:?} less {taken:?}");
            }
        }
    }

    #[test]
    fn is_chosen_for_graphs_that_repeat_and_fall_apart() {
        assert!(is_thin(&connected(500, (0..500).map(|vertex| (vertex, (vertex + 1) % 500)))));
        assert!(is_thin(&connected(255, (1..255).map(|child| ((child - 1) / 2, child)))));
        assert!(is_thin(&connected(140, grid_edges(2, 70))));
        assert!(!is_thin(&connected(49, grid_edges(7, 7))));
        assert!(!is_thin(&connected(70, (1..70).map(|child| ((child - 1).min(child * child % 71), child)))));
    }
}

//! The walk around a tree that takes each edge once in each direction: its Euler tour.
//!
//! Edge e gives the *arcs* 2e, which leaves its first end, and 2e + 1, which leaves its second. A search would wait for
//! memory at every vertex of a long path. Here many stretches of the tour are walked in turns, whatever the shape.

use std::hint::select_unpredictable;

use grundy_core::{on_huge_pages, zeroed_on_huge_pages};
use prefetch_index::prefetch_index;

use super::{EDGES_AHEAD, Tree, prefetch_ends};

/// A stretch starts at each arc whose number is a multiple of this, and has at most this many arcs.
const STRETCH: u32 = 256;

/// How many stretches are walked at a time.
const LANES: usize = 64;

const NO_ARC: u32 = u32::MAX;

// An arc's stretch and its offset there share a word. There are up to two stretches for each `STRETCH` arcs.
const _: () = assert!(4 * (Tree::MAX_VERTICES as u64 + STRETCH as u64) < 1 << 32);

/// For each edge, the times at which the tour takes its two arcs. Arc 0 is taken at time 0.
pub(super) fn times(tree: &Tree) -> Vec<[u32; 2]> {
    let mut edges = successors(tree);
    let arcs = edges.as_flattened_mut();
    let starts = starting_times(&walk(arcs));
    arcs.iter_mut().for_each(|arc| *arc = starts[(*arc / STRETCH) as usize] + *arc % STRETCH);
    edges
}

/// The arc that follows each arc. The edges at a vertex form a ring, and the tour leaves by the one after it came.
fn successors(tree: &Tree) -> Vec<[u32; 2]> {
    let edges = tree.edges();
    let mut last_out = on_huge_pages(tree.vertex_count(), || NO_ARC);
    let mut successors: Vec<[u32; 2]> = zeroed_on_huge_pages(edges.len());
    for (edge, (&(one, other), next)) in edges.iter().zip(&mut successors).enumerate() {
        prefetch_ends(&last_out, edges, edge);
        next[1] = std::mem::replace(&mut last_out[one as usize], 2 * edge as u32);
        next[0] = std::mem::replace(&mut last_out[other as usize], 2 * edge as u32 + 1);
    }
    // The first edge at a vertex closes the ring. The others look at vertex 0, since a branch would be a coin toss.
    let open_end = |next: u32, vertex: u32| select_unpredictable(next == NO_ARC, vertex, 0) as usize;
    for (edge, &(one, other)) in edges.iter().enumerate() {
        if let Some((ends, next)) = edges.get(edge + EDGES_AHEAD).zip(successors.get(edge + EDGES_AHEAD)) {
            prefetch_index(&last_out, open_end(next[0], ends.1));
            prefetch_index(&last_out, open_end(next[1], ends.0));
        }
        for (next, vertex) in successors[edge].iter_mut().zip([other, one]) {
            *next = select_unpredictable(*next == NO_ARC, last_out[open_end(*next, vertex)], *next);
        }
    }
    successors
}

#[derive(Clone, Copy, Default)]
struct Stretch {
    length: u32,
    next: u32,
}

/// A walk along a stretch.
struct Lane {
    arc: u32,
    /// The stretch times `STRETCH`, plus the arcs so far.
    mark: u32,
}

/// Replaces the successor of each arc by the mark of the lane that passes it.
fn walk(arcs: &mut [u32]) -> Vec<Stretch> {
    let mut stretches = vec![Stretch::default(); arcs.len().div_ceil(STRETCH as usize)];
    let mut waiting = (0..arcs.len() as u32).step_by(STRETCH as usize).map(|arc| Lane { arc, mark: arc });
    let mut lanes = Vec::from_iter(waiting.by_ref().take(LANES));
    while !lanes.is_empty() {
        lanes.retain_mut(|lane| {
            let Lane { arc, mark } = *lane;
            let next = std::mem::replace(&mut arcs[arc as usize], mark);
            prefetch_index(&*arcs, next as usize);
            *lane = Lane { arc: next, mark: mark + 1 };
            let (stretch, length) = ((mark / STRETCH) as usize, mark % STRETCH + 1);
            if next.is_multiple_of(STRETCH) {
                stretches[stretch] = Stretch { length, next: next / STRETCH };
                return waiting.next().map(|fresh| *lane = fresh).is_some();
            }
            if length == STRETCH {
                stretches[stretch] = Stretch { length, next: stretches.len() as u32 };
                lane.mark = stretches.len() as u32 * STRETCH;
                stretches.push(Stretch::default());
            }
            true
        });
    }
    stretches
}

fn starting_times(stretches: &[Stretch]) -> Vec<u32> {
    let (mut starts, mut at, mut time) = (vec![0; stretches.len()], 0, 0);
    for _ in stretches {
        starts[at] = time;
        (at, time) = (stretches[at].next as usize, time + stretches[at].length);
    }
    starts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_tree;

    #[test]
    fn each_arc_leaves_where_the_one_before_it_arrives() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in (1..40).chain([128, 129, 130, 257, 1000, 30_000]).cycle().take(180) {
            let mut edges = random_tree(&mut random, size);
            random.shuffle(&mut edges);
            let mut tour = vec![None; 2 * edges.len()];
            for (&(one, other), [out, back]) in edges.iter().zip(times(&Tree::new(size, edges.clone()).unwrap())) {
                (tour[out as usize], tour[back as usize]) = (Some((one, other)), Some((other, one)));
            }
            let tour = Vec::from_iter(tour.into_iter().map(Option::unwrap));
            assert!(tour.iter().zip(tour.iter().cycle().skip(1)).all(|(arc, next)| arc.1 == next.0));
        }
    }
}

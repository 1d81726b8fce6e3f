//! The preorder of a tree that hangs from its centre, read off its tour.

use std::hint::select_unpredictable;

use grundy_core::zeroed_on_huge_pages;
use prefetch_index::prefetch_index;

use super::bit_list::BitList;
use super::{EDGES_AHEAD, Tree, tour};

/// A tree whose root is a centre. If there is a second centre, it is the root's last child.
pub(super) struct Centred {
    /// Each vertex's position in preorder.
    pub(super) positions: Vec<u32>,
    /// For each step of the tour from the root, whether it leads down.
    descents: BitList,
    /// The edges on a longest path.
    pub(super) diameter: u32,
}

impl Centred {
    pub(super) fn new(tree: &Tree) -> Centred {
        let mut times = tour::times(tree);
        let length = 2 * times.len() as u32;
        let (start, diameter) = find_centre(&descents(&times), length);
        for time in times.as_flattened_mut() {
            *time = (*time + length - start).min(time.wrapping_sub(start));
        }
        let descents = descents(&times);
        Centred { positions: positions(tree, &times, &descents), descents, diameter }
    }

    /// The depth at each position in turn.
    pub(super) fn depths(&self) -> impl Iterator<Item = u32> {
        let below_root = self.descents.ones().zip(0..).map(|(time, earlier)| 2 * earlier + 1 - time);
        [0].into_iter().chain(below_root)
    }
}

/// An edge is first taken downwards.
fn descents(times: &[[u32; 2]]) -> BitList {
    let mut descents = BitList::new(2 * times.len());
    for (edge, &[out, back]) in times.iter().enumerate() {
        if let Some(&[out, back]) = times.get(edge + EDGES_AHEAD) {
            descents.prefetch(out.min(back));
        }
        descents.toggle(out.min(back));
    }
    descents
}

/// A time at which the tour has just come to a centre along a longest path, and the length of that path.
fn find_centre(descents: &BitList, length: u32) -> (u32, u32) {
    let rise = |time: u32| 2 * i32::from(descents.get(time)) - 1;
    // The distance between the vertices of two times is their depths less twice the least depth between them.
    let (mut depth, mut deepest, mut deepest_time, mut best_turn, mut diameter) = (0, 0, 0, 0, 0);
    for time in 0..length {
        depth += rise(time);
        deepest_time = select_unpredictable(depth > deepest, time + 1, deepest_time);
        deepest = deepest.max(depth);
        best_turn = best_turn.max(deepest - 2 * depth);
        diameter = diameter.max(best_turn + depth);
    }
    // A deepest vertex ends a longest path, whose middle is above it.
    let (mut time, mut climbed) = (deepest_time, 0);
    while climbed < (diameter + 1) / 2 {
        climbed -= rise(time);
        time += 1;
    }
    (time, diameter as u32)
}

/// The vertex below an edge comes after as many others as there are descents up to that edge's.
fn positions(tree: &Tree, times: &[[u32; 2]], descents: &BitList) -> Vec<u32> {
    let (edges, counts) = (tree.edges(), descents.counts());
    let lower_end = |edge: usize| select_unpredictable(times[edge][0] < times[edge][1], edges[edge].1, edges[edge].0);
    let descent = |edge: usize| times[edge][0].min(times[edge][1]);
    let mut positions: Vec<u32> = zeroed_on_huge_pages(tree.vertex_count());
    for edge in 0..edges.len() {
        if edge + EDGES_AHEAD < edges.len() {
            prefetch_index(&positions, lower_end(edge + EDGES_AHEAD) as usize);
            counts.prefetch(descent(edge + EDGES_AHEAD));
        }
        positions[lower_end(edge) as usize] = counts.before(descent(edge)) + 1;
    }
    positions
}

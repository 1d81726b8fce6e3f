//! Union-find, by Rem's algorithm with splicing.

use std::hint::select_unpredictable;

use grundy_core::on_huge_pages;
use prefetch_index::prefetch_index;

use super::prefetch_ends;

/// How many edges are being joined at a time.
const LANES: usize = 128;

/// Each vertex links to a larger one of its component, or to itself if it is the largest.
pub(super) struct Components {
    links: Vec<u32>,
}

/// What a step leaves of the task to join two vertices.
struct Rest {
    ends: (u32, u32),
    is_done: bool,
}

impl Components {
    pub(super) fn new(vertex_count: u32) -> Components {
        let mut next = 0;
        let vertex = || {
            next += 1;
            next - 1
        };
        Components { links: on_huge_pages(vertex_count as usize, vertex) }
    }

    /// Joins the components of two vertices, and returns whether they were apart.
    #[inline]
    pub(super) fn join(&mut self, mut ends: (u32, u32)) -> bool {
        while let Some(rest) = self.step(ends) {
            if rest.is_done {
                return true;
            }
            ends = rest.ends;
        }
        false
    }

    /// The end with the smaller link climbs it, and is redirected to the other's. `None` if the links are the same.
    #[inline(always)]
    fn step(&mut self, (one, other): (u32, u32)) -> Option<Rest> {
        let (above_one, above_other) = (self.links[one as usize], self.links[other as usize]);
        if above_one == above_other {
            return None;
        }
        let (climber, waiter) = select_unpredictable(above_one < above_other, (one, other), (other, one));
        self.links[climber as usize] = above_one.max(above_other);
        let reached = above_one.min(above_other);
        Some(Rest { ends: (reached, waiter), is_done: reached == climber })
    }
}

/// Whether some edges close no cycle.
///
/// A step changes neither the number of the links and unfinished edges together, nor what they connect. So the steps of
/// different edges may come in any order, and taking them in turns lets their cache misses overlap.
pub(super) fn is_forest(vertex_count: u32, edges: &[(u32, u32)]) -> bool {
    let mut components = Components::new(vertex_count);
    let (mut lanes, mut busy, mut started) = ([(0, 0); LANES], 0, 0);
    while busy > 0 || started < edges.len() {
        let fresh = (LANES - busy).min(edges.len() - started);
        for edge in started..started + fresh {
            prefetch_ends(&components.links, edges, edge);
            lanes[busy + edge - started] = edges[edge];
        }
        started += fresh;
        for lane in 0..std::mem::take(&mut busy) + fresh {
            let Some(rest) = components.step(lanes[lane]) else { return false };
            prefetch_index(&components.links, rest.ends.0 as usize);
            lanes[busy] = rest.ends;
            busy += usize::from(!rest.is_done);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tree;
    use crate::testing::random_tree;

    fn is_forest_by_colours(size: u32, edges: &[(u32, u32)]) -> bool {
        let mut colours = Vec::from_iter(0..size);
        edges.iter().all(|&(one, other)| {
            let (old, new) = (colours[one as usize], colours[other as usize]);
            colours.iter_mut().filter(|colour| **colour == old).for_each(|colour| *colour = new);
            old != new
        })
    }

    #[test]
    fn exactly_the_cycles_are_found() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let size = 2 + (random.u32(..500) >> random.u8(..5));
            let mut edges = random_tree(&mut random, size);
            if random.bool() {
                random.shuffle(&mut edges);
            }
            for _ in 0..random.u8(..3) {
                edges[random.usize(..size as usize - 1)] = (random.u32(..size), random.u32(..size));
            }
            let expected = is_forest_by_colours(size, &edges);
            assert_eq!(is_forest(size, &edges), expected, "{edges:?}");
            assert_eq!(Tree::new(size, edges.clone()).is_ok(), expected, "{edges:?}");
        }
    }
}

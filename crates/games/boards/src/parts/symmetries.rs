//! Finds a few symmetries of a small graph, and picks one among the images of a set.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use grundy_core::Bits;

/// Each symmetry costs time at every position, so only a group of at most this size is used.
const LARGEST_GROUP: usize = 16;
/// The search gives up after this many steps. Symmetries only save work, so missing some is harmless.
const STEPS: usize = 2_000_000;

/// A group of symmetries of a connected graph.
pub(super) struct Symmetries {
    /// Without the identity.
    permutations: Vec<Vec<u32>>,
    /// For each vertex, a hash of itself and then of its image under each permutation. Summed over a set, these rank all
    /// its images at once.
    hashes: Vec<[u32; LARGEST_GROUP]>,
    /// For each permutation, whether it swaps each vertex with one that is not its neighbour.
    swaps_apart: Vec<Vec<bool>>,
}

impl Symmetries {
    pub fn new(neighbours: &[Vec<u32>]) -> Symmetries {
        let permutations = symmetries(neighbours);
        let hash_of_image = |vertex: usize, lane: usize| {
            let permutation = lane.checked_sub(1).and_then(|index| permutations.get(index));
            let mut hasher = DefaultHasher::new();
            permutation.map_or(vertex as u32, |permutation| permutation[vertex]).hash(&mut hasher);
            hasher.finish() as u32
        };
        let hashes =
            (0..neighbours.len()).map(|vertex| std::array::from_fn(|lane| hash_of_image(vertex, lane))).collect();
        let swaps_apart = |permutation: &Vec<u32>| {
            let is_apart = |(vertex, &image): (u32, &u32)| {
                permutation[image as usize] == vertex
                    && image != vertex
                    && !neighbours[vertex as usize].contains(&image)
            };
            (0..).zip(permutation).map(is_apart).collect()
        };
        Symmetries { swaps_apart: permutations.iter().map(swaps_apart).collect(), permutations, hashes }
    }

    /// The image of `set` with the least hash. A tie would only cost a table entry.
    ///
    /// `None` if a symmetry swaps its vertices in pairs that are not neighbours. In Node Kayles the second player can
    /// then copy each move, so the value is 0.
    #[inline]
    pub fn canonical<const N: usize>(&self, set: Bits<N>) -> Option<Bits<N>> {
        if self.permutations.is_empty() {
            return Some(set);
        }
        let mut ranks = [0u32; LARGEST_GROUP];
        for vertex in set.members() {
            ranks
                .iter_mut()
                .zip(&self.hashes[vertex as usize])
                .for_each(|(rank, hash)| *rank = rank.wrapping_add(*hash));
        }
        let pairs_off = |index: usize| {
            let (images, swaps_apart) = (&self.permutations[index], &self.swaps_apart[index]);
            set.members().all(|vertex| swaps_apart[vertex as usize] && set.contains(images[vertex as usize]))
        };
        if (0..self.permutations.len()).any(|index| ranks[index + 1] == ranks[0] && pairs_off(index)) {
            return None;
        }
        Some(match (0..=self.permutations.len()).min_by_key(|&lane| ranks[lane]) {
            None | Some(0) => set,
            Some(lane) => set.members().map(|vertex| self.permutations[lane - 1][vertex as usize]).collect(),
        })
    }
}

/// Permutations of the vertices that keep all neighbours together. With the identity, which is left out, they form a
/// group. `neighbours` describes a connected graph.
fn symmetries(neighbours: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let count = neighbours.len();
    let mut search = SymmetrySearch::new(neighbours);
    let identity: Vec<u32> = (0..count as u32).collect();
    let mut group = BTreeSet::from([identity.clone()]);
    // Each image of the first vertex is tried once, and then each of the second with the first one fixed, and so on.
    for fixed in 0..count {
        for image in 0..count as u32 {
            let vertex = search.order[fixed];
            if search.steps > STEPS || 2 * group.len() > LARGEST_GROUP {
                break;
            }
            if image != vertex
                && let Some(symmetry) = search.complete(fixed, image)
                && moves_many(&symmetry)
            {
                group = extended(&group, symmetry).unwrap_or(group);
            }
        }
    }
    group.into_iter().filter(|symmetry| *symmetry != identity).collect()
}

/// A symmetry that moves few vertices seldom relates two parts that the search meets.
fn moves_many(symmetry: &[u32]) -> bool {
    4 * (0..).zip(symmetry).filter(|(vertex, image)| vertex != *image).count() >= symmetry.len()
}

/// The group that `group` and `symmetry` generate, unless it is too large.
fn extended(group: &BTreeSet<Vec<u32>>, symmetry: Vec<u32>) -> Option<BTreeSet<Vec<u32>>> {
    let (mut larger, mut fresh) = (group.clone(), vec![symmetry.clone()]);
    while let Some(member) = fresh.pop() {
        if larger.insert(member.clone()) {
            let product = |other: &Vec<u32>| member.iter().map(|&vertex| other[vertex as usize]).collect();
            fresh.extend(group.iter().chain([&symmetry]).map(product));
        }
        if larger.len() > LARGEST_GROUP {
            return None;
        }
    }
    Some(larger)
}

/// A hash of each vertex's surroundings, which every symmetry keeps.
pub(super) fn colours(neighbours: &[Vec<u32>]) -> Vec<u64> {
    let mut colours = vec![1u64; neighbours.len()];
    for _ in 0..8 {
        let around = |list: &Vec<u32>| list.iter().fold(0u64, |sum, &other| sum.wrapping_add(colours[other as usize]));
        colours =
            neighbours.iter().map(|list| around(list).wrapping_mul(0x9E37_79B9_7F4A_7C15).swap_bytes() | 1).collect();
    }
    colours
}

/// Backtracking that maps the vertices in breadth-first order, each to one that looks alike.
struct SymmetrySearch<'a> {
    neighbours: &'a [Vec<u32>],
    colours: Vec<u64>,
    order: Vec<u32>,
    /// The image of each vertex that is mapped so far.
    images: Vec<Option<u32>>,
    used: Vec<bool>,
    steps: usize,
}

impl<'a> SymmetrySearch<'a> {
    fn new(neighbours: &'a [Vec<u32>]) -> SymmetrySearch<'a> {
        let count = neighbours.len();
        let mut order: Vec<u32> = (0..count as u32).take(1).collect();
        let mut met: Vec<_> = (0..count).map(|vertex| vertex == 0).collect();
        for next in 0..count {
            let around = &neighbours[order[next] as usize];
            order.extend(around.iter().filter(|&&other| !std::mem::replace(&mut met[other as usize], true)));
        }
        SymmetrySearch {
            neighbours,
            colours: colours(neighbours),
            order,
            images: vec![None; count],
            used: vec![false; count],
            steps: 0,
        }
    }

    /// A symmetry that fixes the first `fixed` vertices of the order and sends the next to `image`.
    fn complete(&mut self, fixed: usize, image: u32) -> Option<Vec<u32>> {
        if self.colours[self.order[fixed] as usize] != self.colours[image as usize] {
            return None;
        }
        self.steps += self.order.len();
        for (place, &vertex) in self.order.iter().enumerate() {
            (self.images[vertex as usize], self.used[vertex as usize]) =
                ((place < fixed).then_some(vertex), place < fixed);
        }
        self.assign(fixed, image).then(|| self.images.iter().flatten().copied().collect())
    }

    /// Maps the vertex at `place` in the order to `image`, and then all later ones. It recurses once for each vertex, and
    /// there are at most 512.
    fn assign(&mut self, place: usize, image: u32) -> bool {
        let vertex = self.order[place];
        if self.steps > STEPS || !self.fits(vertex, image) {
            return false;
        }
        (self.images[vertex as usize], self.used[image as usize]) = (Some(image), true);
        let Some(&next) = self.order.get(place + 1) else { return true };
        let neighbours = self.neighbours;
        let anchor = neighbours[next as usize].iter().find_map(|&other| self.images[other as usize]);
        let candidates = &neighbours[anchor.expect("the order follows edges") as usize];
        if candidates.iter().any(|&candidate| self.assign(place + 1, candidate)) {
            return true;
        }
        (self.images[vertex as usize], self.used[image as usize]) = (None, false);
        false
    }

    /// Whether the mapped neighbours of `vertex` go to exactly the used neighbours of `image`.
    fn fits(&mut self, vertex: u32, image: u32) -> bool {
        self.steps += 1;
        if self.used[image as usize] || self.colours[vertex as usize] != self.colours[image as usize] {
            return false;
        }
        let mut mapped: Vec<_> =
            self.neighbours[vertex as usize].iter().filter_map(|&other| self.images[other as usize]).collect();
        let mut used: Vec<_> =
            self.neighbours[image as usize].iter().copied().filter(|&other| self.used[other as usize]).collect();
        self.steps += self.neighbours[vertex as usize].len();
        mapped.sort_unstable();
        used.sort_unstable();
        mapped == used
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parts::{Part, grid_edges};
    use crate::testing::random_edges;

    #[test]
    fn finds_those_of_a_grid() {
        for (rows, columns, expected) in [(1, 1, 0), (1, 9, 1), (4, 7, 3), (22, 22, 7)] {
            let part = &Part::split(&vec![true; (rows * columns) as usize], grid_edges(rows, columns))[0];
            assert_eq!(symmetries(&part.neighbourhoods()).len(), expected);
        }
    }

    #[test]
    fn every_one_keeps_the_edges() {
        let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..500 {
            for part in Part::split(&[true; 8], random_edges(&mut random, 8, 40).into_iter()) {
                for symmetry in symmetries(&part.neighbourhoods()) {
                    let images = part.edges.iter().map(|&(a, b)| (symmetry[a as usize], symmetry[b as usize]));
                    let images: BTreeSet<_> = images.map(|(a, b)| (a.min(b), a.max(b))).collect();
                    assert_eq!(Vec::from_iter(images), part.edges);
                    found += 1;
                }
            }
        }
        assert!(found > 500, "{found}");
    }
}

//! Graphs numbered by their shape, so that isomorphic ones mostly compare equal.

use grundy_graph::Adjacency;

/// Marks the first entry of each vertex in a [`Sketch`].
const NEXT_VERTEX: u16 = 1 << 15;
const UNNUMBERED: u16 = u16::MAX;
/// How far a vertex on a cycle looks around it, to tell itself from others.
const CORE_ROUNDS: usize = 2;

/// A connected graph of two or more vertices: for each vertex but the first, its earlier neighbours.
///
/// It holds every edge, so equal sketches are always isomorphic graphs. The converse is true of trees, short of a
/// collision of hashes, and of most other graphs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sketch(Box<[u16]>);

impl Sketch {
    pub fn edge_count(&self) -> usize {
        self.0.len()
    }

    pub fn neighbours(&self) -> Adjacency {
        let edges = self.0.iter().scan(0, |vertex, &entry| {
            *vertex += u32::from(entry >= NEXT_VERTEX);
            Some((*vertex, u32::from(entry & !NEXT_VERTEX)))
        });
        let vertex_count = 1 + self.0.iter().filter(|&&entry| entry >= NEXT_VERTEX).count();
        Adjacency::new(vertex_count, edges.flat_map(|(a, b)| [(a, b), (b, a)]))
    }
}

/// What is known of a vertex of the part being sketched.
#[derive(Clone, Copy, Default)]
struct Vertex {
    /// A hash of its surroundings.
    colour: u32,
    /// How many neighbours are not peeled off yet, and their xor.
    degree: u32,
    link: u32,
    number: u16,
}

/// Scratch space for making sketches.
#[derive(Clone, Default)]
pub(super) struct Sketcher {
    vertices: Vec<Vertex>,
    queue: Vec<u32>,
    colours: Vec<u32>,
    entries: Vec<u16>,
}

impl Sketcher {
    /// The sketch of `part`, a connected part of the graph on the vertices that are `present`.
    ///
    /// The vertices are coloured by their surroundings, and numbered breadth first in order of colour.
    pub fn sketch(&mut self, graph: &Adjacency, present: &[bool], part: &[u32]) -> Sketch {
        self.vertices.resize(self.vertices.len().max(present.len()), Vertex::default());
        let around = |vertex: u32| graph.of(vertex).iter().copied().filter(|&other| present[other as usize]);
        for &vertex in part {
            let (degree, link) = around(vertex).fold((0, 0), |(degree, link), other| (degree + 1, link ^ other));
            self.vertices[vertex as usize] = Vertex { colour: degree, degree, link, number: UNNUMBERED };
        }
        self.peel(part);
        let root = self.colour_core(graph, present, part);

        self.vertices[root as usize].number = 0;
        self.queue.clear();
        self.queue.push(root);
        self.entries.clear();
        for number in 0..part.len() {
            let (first_child, first_entry) = (self.queue.len(), self.entries.len());
            for other in around(self.queue[number]) {
                match self.vertices[other as usize].number {
                    UNNUMBERED => self.queue.push(other),
                    earlier if usize::from(earlier) < number => self.entries.push(earlier),
                    _ => {}
                }
            }
            self.entries[first_entry..].sort_unstable();
            if let Some(entry) = self.entries.get_mut(first_entry) {
                *entry |= NEXT_VERTEX;
            }
            self.queue[first_child..].sort_unstable_by_key(|&child| self.vertices[child as usize].colour);
            for (number, &child) in (first_child..).zip(&self.queue[first_child..]) {
                self.vertices[child as usize].number = number as u16;
            }
        }
        Sketch(self.entries[..].into())
    }

    /// Folds leaves into their neighbours' colours, layer by layer. That leaves the centre of a tree, or else the
    /// cycles and the paths between them. Peeled vertices get the degree `u32::MAX`.
    fn peel(&mut self, part: &[u32]) {
        self.queue.clear();
        self.queue.extend(part.iter().filter(|&&vertex| self.vertices[vertex as usize].degree == 1));
        let mut peeled = 0;
        while peeled < self.queue.len() && part.len() - peeled > 2 {
            for index in std::mem::replace(&mut peeled, self.queue.len())..peeled {
                let leaf = self.queue[index];
                let Vertex { colour, link, .. } = self.vertices[leaf as usize];
                self.vertices[leaf as usize].degree = u32::MAX;
                let parent = &mut self.vertices[link as usize];
                (parent.degree, parent.link) = (parent.degree - 1, parent.link ^ leaf);
                parent.colour = parent.colour.wrapping_add(scrambled(colour));
                if parent.degree == 1 {
                    self.queue.push(link);
                }
            }
        }
    }

    /// Colours what peeling has left, and returns a vertex of its rarest colour.
    fn colour_core(&mut self, graph: &Adjacency, present: &[bool], part: &[u32]) -> u32 {
        let Sketcher { vertices, queue: core, colours, .. } = self;
        core.clear();
        core.extend(part.iter().filter(|&&vertex| vertices[vertex as usize].degree != u32::MAX));
        if core.len() <= 2 {
            return *core.iter().min_by_key(|&&vertex| vertices[vertex as usize].colour).expect("a tree has a centre");
        }
        for _ in 0..CORE_ROUNDS {
            let colour = |&vertex: &u32| if present[vertex as usize] { vertices[vertex as usize].colour } else { 0 };
            let refined = |vertex: &u32| graph.of(*vertex).iter().map(colour).fold(!colour(vertex), u32::wrapping_add);
            colours.clear();
            colours.extend(core.iter().map(|vertex| scrambled(refined(vertex) ^ colour(vertex) >> 9)));
            core.iter().zip(&*colours).for_each(|(&vertex, &colour)| vertices[vertex as usize].colour = colour);
        }
        let mut counts = [0u16; 256];
        colours.iter().for_each(|&colour| counts[colour as usize % 256] += 1);
        let rarest = colours.iter().zip(&*core).min_by_key(|&(&colour, _)| (counts[colour as usize % 256], colour));
        *rarest.expect("the core is not empty").1
    }
}

fn scrambled(colour: u32) -> u32 {
    let product = u64::from(colour ^ 0x5851_F42D).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((product ^ product >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_tree;

    fn sketch_of(vertices: u32, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Sketch {
        let graph = Adjacency::new(vertices as usize, edges.flat_map(|(a, b)| [(a, b), (b, a)]));
        Sketcher::default().sketch(&graph, &vec![true; vertices as usize], &Vec::from_iter(0..vertices))
    }

    #[test]
    fn the_numbering_of_a_tree_makes_no_difference() {
        let mut random = fastrand::Rng::with_seed(1);
        for vertices in (2..60).cycle().take(500) {
            let (mut edges, mut numbers) = (random_tree(&mut random, vertices), Vec::from_iter(0..vertices));
            let original = sketch_of(vertices, edges.iter().copied());
            random.shuffle(&mut numbers);
            random.shuffle(&mut edges);
            let renumbered = edges.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize]));
            assert_eq!(sketch_of(vertices, renumbered), original, "{edges:?}");
        }
    }

    /// OEIS A000055 counts the trees.
    #[test]
    fn each_tree_has_a_sketch_of_its_own() {
        for (vertices, trees) in [(4, 2), (6, 6), (8, 23)] {
            let edges = |code: u32| (1..vertices).map(move |child| (code / (1..child).product::<u32>() % child, child));
            let sketches = (0..(1..vertices).product()).map(|code| sketch_of(vertices, edges(code)));
            assert_eq!(std::collections::HashSet::<_>::from_iter(sketches).len(), trees);
        }
    }
}

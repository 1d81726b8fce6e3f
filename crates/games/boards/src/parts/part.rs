//! The connected parts of a graph.

use grundy_graph::Adjacency;

/// A connected part. Within it, a vertex is known by its index in `vertices`.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The vertices' numbers in the whole graph, in order.
    pub vertices: Vec<u32>,
    /// Pairs of indices, each pair in order and listed once, in order.
    pub edges: Vec<(u32, u32)>,
}

impl Part {
    /// The parts of the graph on the vertices that are `present`, ordered by their first vertices. Loops and repeated
    /// edges are dropped.
    pub fn split(present: &[bool], edges: impl Iterator<Item = (u32, u32)> + Clone) -> Vec<Part> {
        let edges = edges.filter(|&(a, b)| a != b && present[a as usize] && present[b as usize]);
        let neighbours = Adjacency::new(present.len(), edges.flat_map(|(a, b)| [(a, b), (b, a)]));
        let (mut waiting, mut index) = (present.to_vec(), vec![0; present.len()]);
        let mut parts = Vec::new();
        for first in 0..present.len() {
            if !std::mem::take(&mut waiting[first]) {
                continue;
            }
            let (mut vertices, mut next) = (vec![first as u32], 0);
            while let Some(&vertex) = vertices.get(next) {
                vertices.extend(
                    neighbours.of(vertex).iter().filter(|&&other| std::mem::take(&mut waiting[other as usize])),
                );
                next += 1;
            }
            vertices.sort_unstable();
            (0..).zip(&vertices).for_each(|(place, &vertex)| index[vertex as usize] = place);
            let mut edges = Vec::new();
            for &vertex in &vertices {
                let later = neighbours.of(vertex).iter().filter(|&&other| other > vertex);
                edges.extend(later.map(|&other| (index[vertex as usize], index[other as usize])));
            }
            edges.sort_unstable();
            edges.dedup();
            parts.push(Part { vertices, edges });
        }
        parts
    }

    /// For each vertex, itself and then its neighbours.
    pub fn neighbourhoods(&self) -> Vec<Vec<u32>> {
        let mut lists: Vec<_> = (0..self.vertices.len() as u32).map(|vertex| vec![vertex]).collect();
        for &(a, b) in &self.edges {
            lists[a as usize].push(b);
            lists[b as usize].push(a);
        }
        lists
    }
}

/// The pairs of cells that share a side, with cells numbered row by row.
pub(crate) fn grid_edges(rows: u32, columns: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..rows * columns).flat_map(move |cell| {
        let right = (cell % columns + 1 < columns).then_some((cell, cell + 1));
        right.into_iter().chain((cell / columns + 1 < rows).then_some((cell, cell + columns)))
    })
}

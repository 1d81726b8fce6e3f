//! A tree hung from a chosen root, with its vertices' names.

use grundy_core::{Budget, Result};
use grundy_graph::{Adjacency, Graph, quoted};

use crate::report;

/// A drawing indents no deeper than this many levels.
const DEEPEST_INDENT: usize = 30;

/// The vertices of a tree in preorder. A vertex's *position* is its index in that order.
#[derive(Debug)]
pub(super) struct Hanging {
    pub(super) graph: Graph,
    /// The vertex at each position.
    pub(super) vertices: Vec<u32>,
    /// The position of each vertex.
    pub(super) positions: Vec<u32>,
    /// For each position, the first one past its subtree.
    pub(super) ends: Vec<u32>,
    /// For each position, the length of the longest path down from it.
    pub(super) heights: Vec<u32>,
}

impl Hanging {
    /// The graph must be a tree.
    pub(super) fn new(graph: &Graph, root: u32, budget: &Budget) -> Result<Hanging> {
        let (count, neighbours) = (graph.vertex_count(), graph.neighbours(budget)?);
        budget.reserve(20 * count)?;
        let (vertices, parents) = preorder(&neighbours, root, budget)?;
        drop(neighbours);
        let (mut positions, mut heights) = (vec![0; count], vec![0; count]);
        let mut ends: Vec<_> = (1..=count as u32).collect();
        for position in (1..count).rev() {
            let parent = parents[position] as usize;
            ends[parent] = ends[parent].max(ends[position]);
            heights[parent] = heights[parent].max(heights[position] + 1);
            positions[vertices[position] as usize] = position as u32;
        }
        Ok(Hanging { graph: graph.clone(), vertices, positions, ends, heights })
    }

    /// The name of the vertex at a position, as it is typed.
    pub(super) fn name(&self, position: u32) -> String {
        quoted(&self.graph.name(self.vertices[position as usize])).into_owned()
    }

    /// One vertex a line, each followed by the note for its position.
    pub(super) fn draw(&self, note: impl Fn(u32) -> String) -> String {
        let mut ancestors: Vec<usize> = Vec::new();
        let lines = (0..self.vertices.len()).map(|position| {
            ancestors.retain(|&ancestor| self.ends[ancestor] as usize > position);
            ancestors.push(position);
            let mut line = String::from(if ancestors.len() > DEEPEST_INDENT + 1 { "…" } else { "" });
            for pair in ancestors.windows(2).skip(ancestors.len().saturating_sub(DEEPEST_INDENT + 1)) {
                line += match (pair[1] == position, self.ends[pair[1]] == self.ends[pair[0]]) {
                    (true, true) => "└─",
                    (true, false) => "├─",
                    (false, true) => "  ",
                    (false, false) => "│ ",
                };
            }
            format!("{line}{} {}", self.name(position as u32), note(position as u32)).trim_end().to_owned()
        });
        report::joined(lines, "\n")
    }
}

/// The vertex at each position, and the position of its parent.
fn preorder(neighbours: &Adjacency, root: u32, budget: &Budget) -> Result<(Vec<u32>, Vec<u32>)> {
    let count = neighbours.vertex_count();
    let (mut vertices, mut parents) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let (mut waiting, mut meter) = (vec![(root, 0)], budget.meter());
    while let Some((vertex, parent)) = waiting.pop() {
        meter.add(4)?;
        let position = vertices.len() as u32;
        vertices.push(vertex);
        parents.push(parent);
        let children = neighbours.of(vertex).iter().rev().filter(|&&next| next != vertices[parent as usize]);
        waiting.extend(children.map(|&child| (child, position)));
    }
    Ok((vertices, parents))
}

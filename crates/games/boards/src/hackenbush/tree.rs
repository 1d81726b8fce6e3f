//! A depth-first tree from the ground, and the value that it gives.

use grundy_core::{Budget, Result};
use grundy_graph::Adjacency;

/// The vertices that the ground reaches. Nodes are numbered in the order of the search, so a parent precedes its
/// children, and the ground is node 0.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The other edges. Each joins a node to itself or to an ancestor.
    pub back_edges: Vec<BackEdge>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    pub parent: u32,
    /// The edge to the parent.
    pub edge: u32,
    /// How many back edges lead from this node's subtree past that edge. With none, the edge is a bridge.
    pub bypasses: u32,
    /// The value of the subtree with its cycles fused. A back edge counts as a loop at the descendant.
    pub value: u32,
}

#[derive(Clone, Copy)]
pub(super) struct BackEdge {
    pub edge: u32,
    pub descendant: u32,
    pub ancestor: u32,
}

impl Node {
    /// What the subtree and its edge add to the parent. On a bridge it grows by one, by the colon principle. An edge on
    /// a cycle becomes a loop, by the fusion principle, and a loop is worth 1.
    pub fn contribution(self) -> u32 {
        if self.bypasses == 0 { self.value + 1 } else { self.value ^ 1 }
    }
}

impl Tree {
    /// The tree of those `edges` that are still `standing`.
    pub fn new(
        vertex_count: usize,
        edges: &[(u32, u32)],
        standing: &[bool],
        ground: u32,
        budget: &Budget,
    ) -> Result<Tree> {
        const UNSEEN: u32 = u32::MAX;
        budget.reserve(8 * vertex_count + 20 * edges.len() + 12 * vertex_count.min(edges.len()))?;
        let ends = (0..).zip(edges).filter(|&(edge, _)| standing[edge as usize]);
        let incident = Adjacency::new(vertex_count, ends.flat_map(|(edge, &(a, b))| [(a, edge), (b, edge)]));
        let mut tree = Tree { nodes: vec![Node::default()], back_edges: Vec::new() };
        let (mut node_of, mut unused, mut meter) = (vec![UNSEEN; vertex_count], standing.to_vec(), budget.meter());
        node_of[ground as usize] = 0;
        let mut path = vec![(ground, 0u32)];
        while let Some((vertex, next)) = path.last_mut() {
            meter.add(4)?;
            let Some(&edge) = incident.of(*vertex).get(*next as usize) else {
                path.pop();
                continue;
            };
            *next += 1;
            if !std::mem::take(&mut unused[edge as usize]) {
                continue;
            }
            let (node, other) = (node_of[*vertex as usize], edges[edge as usize].0 ^ edges[edge as usize].1 ^ *vertex);
            if node_of[other as usize] == UNSEEN {
                node_of[other as usize] = tree.nodes.len() as u32;
                tree.nodes.push(Node { parent: node, edge, ..Node::default() });
                path.push((other, 0));
            } else {
                tree.back_edges.push(BackEdge { edge, descendant: node, ancestor: node_of[other as usize] });
            }
        }
        tree.add_up();
        Ok(tree)
    }

    /// The Grundy value of the whole.
    pub fn value(&self) -> u32 {
        self.nodes[0].value
    }

    /// The edges that the ground holds up.
    pub fn edges(&self) -> impl Iterator<Item = u32> {
        self.nodes[1..].iter().map(|node| node.edge).chain(self.back_edges.iter().map(|back| back.edge))
    }

    fn add_up(&mut self) {
        // Counts may wrap below zero on the way, and are right once a node's subtree has been added.
        for back in &self.back_edges {
            let start = &mut self.nodes[back.descendant as usize];
            (start.bypasses, start.value) = (start.bypasses.wrapping_add(1), start.value ^ 1);
            let end = &mut self.nodes[back.ancestor as usize];
            end.bypasses = end.bypasses.wrapping_sub(1);
        }
        for child in (1..self.nodes.len()).rev() {
            let child = self.nodes[child];
            let parent = &mut self.nodes[child.parent as usize];
            parent.bypasses = parent.bypasses.wrapping_add(child.bypasses);
            parent.value ^= child.contribution();
        }
    }
}

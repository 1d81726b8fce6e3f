//! The value after every cut, in O(E log E) for them all.
//!
//! A *block* is what fusion makes one vertex: a piece of the graph between bridges. Cutting an edge in a block turns
//! some others into bridges. Those edges form a *necklace*: a ring with a smaller block, a *bead*, between each two.
//! The cut opens the ring into two stalks. So each cut's effect on its own block is found necklace by necklace, and is
//! then carried down the bridges to the ground.

use grundy_core::{Budget, Meter, Result};
use grundy_graph::Adjacency;

use super::chain::Chain;
use super::tree::{BackEdge, Tree};

/// The value of the whole after cutting each edge of the tree, by the edge's number.
pub(super) fn values_after_cuts(tree: &Tree, edge_count: usize, budget: &Budget) -> Result<Vec<u32>> {
    budget.reserve(12 * edge_count + 20 * tree.nodes.len())?;
    // No game is worth more than its number of edges.
    let mut cuts = Cuts { tree, values: vec![0; edge_count], chain: Chain::new(edge_count), meter: budget.meter() };
    cuts.open_necklaces()?;
    cuts.carry_to_ground()?;
    Ok(cuts.values)
}

struct Cuts<'a> {
    tree: &'a Tree,
    /// At first, for an edge on a cycle, the xor that its cut makes to its block's value, besides taking away a loop.
    values: Vec<u32>,
    chain: Chain,
    meter: Meter,
}

impl Cuts<'_> {
    /// Tree edges are on one necklace if the same back edges bypass them. That holds exactly when the bypasses are
    /// equally many and the one with the deepest ancestor is the same. So each back edge, from the deepest ancestor,
    /// claims the unclaimed edges that it bypasses, and these fall into necklaces by their counts.
    fn open_necklaces(&mut self) -> Result<()> {
        let Tree { nodes, back_edges } = self.tree;
        let ending_at = Adjacency::new(nodes.len(), (0..).zip(back_edges).map(|(index, back)| (back.ancestor, index)));
        let mut unclaimed: Vec<u32> = (0..nodes.len() as u32).collect();
        let mut claimed = Vec::new();
        for &index in (0..nodes.len() as u32).rev().flat_map(|ancestor| ending_at.of(ancestor)) {
            self.meter.add(4)?;
            let back = back_edges[index as usize];
            let mut node = find(&mut unclaimed, back.descendant);
            while node > back.ancestor {
                claimed.push(node);
                unclaimed[node as usize] = nodes[node as usize].parent;
                node = find(&mut unclaimed, node);
            }
            for necklace in claimed.chunk_by(|&a, &b| nodes[a as usize].bypasses == nodes[b as usize].bypasses) {
                self.open(necklace, back)?;
            }
            claimed.clear();
        }
        Ok(())
    }

    /// `necklace` lists the nodes of its tree edges, from the deepest. If `back` alone bypasses them, it is on the ring
    /// too. Otherwise the deepest subtree stays fused with the ground's side.
    fn open(&mut self, necklace: &[u32], back: BackEdge) -> Result<()> {
        let node = |index: u32| self.tree.nodes[index as usize];
        let (mut edges, mut beads) = match node(necklace[0]) {
            deepest if deepest.bypasses == 1 => (vec![back.edge], vec![deepest.value ^ 1]),
            _ if necklace.len() == 1 => return Ok(()),
            _ => (Vec::new(), Vec::new()),
        };
        edges.extend(necklace.iter().map(|&index| node(index).edge));
        beads.extend(necklace.windows(2).map(|pair| node(pair[1]).value ^ node(pair[0]).contribution()));
        // The beads leave the block, and so do as many loops, besides the one that is cut.
        let leaving = beads.iter().fold(0, |total, bead| total ^ bead ^ 1);
        edges.iter().for_each(|&edge| self.values[edge as usize] = leaving);
        self.add_stalks(&edges, &beads)?;
        edges.reverse();
        beads.reverse();
        self.add_stalks(&edges, &beads)
    }

    /// Adds to each edge the value of the stalk of all edges and beads before it.
    fn add_stalks(&mut self, edges: &[u32], beads: &[u32]) -> Result<()> {
        let beside = |step: usize| step.checked_sub(1).map_or(0, |before| beads[before]);
        for (step, &bead) in beads.iter().enumerate() {
            self.meter.add(16)?;
            self.chain.push_edge(beside(step));
            self.values[edges[step + 1] as usize] ^= self.chain.apply(bead);
        }
        for step in (0..beads.len()).rev() {
            self.meter.add(8)?;
            self.chain.pop_edge(beside(step));
        }
        Ok(())
    }

    /// Walks the tree with the chain that turns the current block's value into the value of the whole.
    fn carry_to_ground(&mut self) -> Result<()> {
        let Tree { nodes, back_edges } = self.tree;
        let starting_at = Adjacency::new(nodes.len(), back_edges.iter().map(|back| (back.descendant, back.edge)));
        // The bridges on the way to the current node: the node on each, and the value of the branches beside it.
        let mut bridges: Vec<(u32, u32)> = Vec::new();
        let block_value = |bridges: &[(u32, u32)]| nodes[bridges.last().map_or(0, |bridge| bridge.0 as usize)].value;
        for (index, node) in (0..).zip(nodes) {
            self.meter.add(16)?;
            while let Some((_, beside)) = bridges.pop_if(|bridge| bridge.0 > node.parent) {
                self.chain.pop_edge(beside);
            }
            if index > 0 && node.bypasses == 0 {
                let beside = block_value(&bridges) ^ node.contribution();
                self.values[node.edge as usize] = self.chain.apply(beside);
                self.chain.push_edge(beside);
                bridges.push((index, beside));
            }
            for &edge in (node.bypasses > 0).then_some(&node.edge).into_iter().chain(starting_at.of(index)) {
                self.meter.add(8)?;
                let value = &mut self.values[edge as usize];
                *value = self.chain.apply(block_value(&bridges) ^ 1 ^ *value);
            }
        }
        Ok(())
    }
}

/// The nearest of `node` and its ancestors that links to itself. It halves the path on the way.
fn find(links: &mut [u32], mut node: u32) -> u32 {
    while links[node as usize] != node {
        links[node as usize] = links[links[node as usize] as usize];
        node = links[node as usize];
    }
    node
}

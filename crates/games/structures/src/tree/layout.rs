//! What [`TokenTree`](super::TokenTree) needs to know of a tree's shape.

use std::ops::Range;

use super::Tree;
use super::fans::{Fan, Fans};

/// A vertex of a tree that hangs from its centre, or of one half of a tree with two centres.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// The vertex's position in preorder. Its tallest child comes next.
    pub(super) start: u32,
    size: u32,
    pub(super) height: u32,
    pub(super) eccentricity: u32,
    /// Its children but the tallest.
    pub(super) fan: Fan,
    /// The fan that it is in, if any.
    pub(super) parents_fan: Fan,
}

impl Node {
    /// The positions of its subtree in preorder.
    #[inline]
    pub(super) fn subtree(&self) -> Range<u32> {
        self.start..self.start + self.size
    }

    /// How the value of a token here changes when the root enters the subtree.
    #[inline]
    pub(super) fn key(&self) -> u32 {
        self.eccentricity ^ self.height
    }
}

pub(super) struct Layout {
    /// Each vertex's index in `nodes`.
    pub(super) ranks: Vec<u32>,
    /// By increasing height, so the centres come last.
    pub(super) nodes: Vec<Node>,
    /// The two centres, if there are two.
    pub(super) twins: Option<[Node; 2]>,
    pub(super) fans: Fans,
}

/// A vertex while its children are counted. It has the size of a [`Node`], so that the two share one allocation.
#[derive(Clone, Copy, Default)]
struct Growing {
    parent: u32,
    /// The vertices under the same parent's earlier children.
    before: u32,
    descendants: u32,
    height: u32,
    children: u32,
    /// The height of the second tallest child, plus 1.
    second_height: u32,
}

impl Layout {
    pub(super) fn new(tree: &Tree) -> Layout {
        let (upwards, parents) = strip_leaves(tree);
        let mut ranks = vec![0; tree.vertex_count()];
        (0..).zip(upwards).for_each(|(rank, vertex)| ranks[vertex as usize] = rank);
        let seed = |parent: u32| Growing { parent: ranks[parent as usize], ..Growing::default() };
        let mut growing: Vec<_> = parents.into_iter().map(seed).collect();
        let centres = count_children(&mut growing);

        let mut fans = Fans::new();
        let mut nodes: Vec<_> = growing.into_iter().map(|vertex| vertex.unplaced(&mut fans)).collect();
        place(&mut nodes, centres);
        let twins = nodes.last_chunk().copied().filter(|_| centres == 2);
        Layout { ranks, nodes, twins, fans }
    }
}

/// What is left of a vertex's edges. Once just one is left, the xor is that neighbour.
#[derive(Clone, Copy, Default)]
struct Links {
    degree: u32,
    neighbour_xor: u32,
}

/// Strips leaves layer by layer, which needs no adjacency lists. That gives the vertices by increasing height, ending
/// at a centre, and beside each its parent.
fn strip_leaves(tree: &Tree) -> (Vec<u32>, Vec<u32>) {
    let mut links = vec![Links::default(); tree.vertex_count()];
    for &(one, other) in tree.edges() {
        for (end, neighbour) in [(one, other), (other, one)] {
            links[end as usize].degree += 1;
            links[end as usize].neighbour_xor ^= neighbour;
        }
    }
    // Each vertex is written to the queue and kept only if it is a leaf, since a branch there would be a coin toss.
    let (mut upwards, mut queued) = (vec![0; links.len() + 1], 0);
    for (vertex, link) in (0..).zip(&links) {
        upwards[queued] = vertex;
        queued += usize::from(link.degree == 1);
    }
    let mut parents = vec![0; links.len()];
    for rank in 0..tree.edges().len() {
        let leaf = upwards[rank];
        parents[rank] = links[leaf as usize].neighbour_xor;
        let link = &mut links[parents[rank] as usize];
        link.degree -= 1;
        link.neighbour_xor ^= leaf;
        upwards[queued] = parents[rank];
        queued += usize::from(link.degree == 1);
    }
    upwards.pop();
    (upwards, parents)
}

/// Adds each vertex to its parent, and returns the number of centres.
fn count_children(vertices: &mut [Growing]) -> usize {
    let last = vertices.len() - 1;
    for rank in 0..last {
        let child = vertices[rank];
        let parent = &mut vertices[child.parent as usize];
        // The last child is a second centre if it is as high as the rest of the tree.
        if rank + 1 == last && child.height == parent.height {
            return 2;
        }
        let before = parent.descendants;
        parent.descendants += child.descendants + 1;
        parent.children += 1;
        parent.second_height = std::mem::replace(&mut parent.height, child.height + 1);
        vertices[rank].before = before;
    }
    1
}

impl Growing {
    /// The node for [`place`], which finds `before` in `start` and the parent's rank in `eccentricity`.
    fn unplaced(self, fans: &mut Fans) -> Node {
        Node {
            start: self.before,
            size: self.descendants + 1,
            height: self.height,
            eccentricity: self.parent,
            fan: fans.add(self.children.saturating_sub(1), self.second_height.saturating_sub(1)),
            parents_fan: Fan::EMPTY,
        }
    }
}

/// Works down from the centres. Children fill their parent's range from its end, so the tallest comes first.
fn place(nodes: &mut [Node], centres: usize) {
    let (others, mut start) = (nodes.len() - centres, 0);
    for centre in &mut nodes[others..] {
        centre.start = start;
        centre.eccentricity = centre.height + centres as u32 - 1;
        start += centre.size;
    }
    for rank in (0..others).rev() {
        let parent = nodes[nodes[rank].eccentricity as usize];
        let node = &mut nodes[rank];
        node.start = parent.subtree().end - node.start - node.size;
        node.eccentricity = parent.eccentricity + 1;
        node.parents_fan = if node.start == parent.start + 1 { Fan::EMPTY } else { parent.fan };
    }
}

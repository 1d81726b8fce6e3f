//! Checking that edges form a tree.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use grundy_core::{Budget, Error, Result};
use grundy_graph::Graph;

use super::components::{Components, is_forest};

/// Edges that are known to form a tree on the vertices `0..n`.
///
/// # Complexity
/// The check is a union-find: O(n log n) at worst, and close to linear in practice.
///
/// ```
/// use grundy_games::{NotATree, Tree};
///
/// assert_eq!(Tree::new(3, vec![(0, 2), (2, 1)])?.vertex_count(), 3);
/// assert_eq!(Tree::new(3, vec![(0, 1), (1, 0)]), Err(NotATree::Cycle { edge: 1, ends: (1, 0) }));
/// # Ok::<(), NotATree>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tree {
    edges: Vec<(u32, u32)>,
}

/// Why some edges are not a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotATree {
    /// There are no vertices.
    Empty,
    /// An edge names a vertex that does not exist.
    OutOfRange {
        /// The edge's index.
        edge: usize,
    },
    /// The ends of an edge are the same, or earlier edges already join them.
    Cycle {
        /// The edge's index.
        edge: usize,
        /// Its ends.
        ends: (u32, u32),
    },
    /// No path joins vertex 0 to this one.
    Disconnected(u32),
}

impl Tree {
    /// The most vertices that the games on trees are sized for.
    pub const MAX_VERTICES: u32 = 500_000_000;

    /// The tree with these edges.
    #[inline]
    pub fn new(vertex_count: u32, edges: Vec<(u32, u32)>) -> Result<Tree, NotATree> {
        if is_small_tree(vertex_count, &edges) {
            return Ok(Tree { edges });
        }
        check(vertex_count, &edges).map(|()| Tree { edges })
    }

    /// A graph as a tree, whatever the direction of its edges. An error names the vertices and line at fault.
    pub fn from_graph(graph: &Graph, budget: &Budget) -> Result<Tree> {
        budget.reserve(16 * graph.edges().len())?;
        Tree::new(graph.vertex_count() as u32, graph.edges().to_vec()).map_err(|fault| {
            let message = fault.describe(|vertex| format!("`{}`", graph.name(vertex)));
            match fault.edge() {
                Some(edge) => graph.edge_error(edge, message).hint("a tree has just one path between two vertices"),
                None => Error::input(message),
            }
        })
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.edges.len() + 1
    }

    /// The edges, in the order given.
    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    /// The edges, whose memory can then serve the next tree.
    #[doc(hidden)]
    pub fn into_edges(self) -> Vec<(u32, u32)> {
        self.edges
    }
}

/// Whether the edges are a tree whose sets of vertices fit in a word. It allocates nothing and has few branches.
fn is_small_tree(vertex_count: u32, edges: &[(u32, u32)]) -> bool {
    if vertex_count >= u32::BITS || edges.len() + 1 != vertex_count as usize {
        return false;
    }
    let (mut neighbours, mut largest) = ([0u32; u32::BITS as usize], 0);
    for &(one, other) in edges {
        neighbours[(one % u32::BITS) as usize] |= 1 << (other % u32::BITS);
        neighbours[(other % u32::BITS) as usize] |= 1 << (one % u32::BITS);
        largest = largest.max(one.max(other));
    }
    let (mut reached, mut visited) = (1u32, 0);
    for _ in edges {
        let waiting = reached & !visited;
        reached |= neighbours[(waiting.trailing_zeros() % u32::BITS) as usize];
        visited |= waiting & waiting.wrapping_neg();
    }
    largest < vertex_count && reached == (1 << vertex_count) - 1
}

fn check(vertex_count: u32, edges: &[(u32, u32)]) -> Result<(), NotATree> {
    if vertex_count == 0 {
        return Err(NotATree::Empty);
    }
    if let Some(edge) = edges.iter().position(|edge| edge.0.max(edge.1) >= vertex_count) {
        return Err(NotATree::OutOfRange { edge });
    }
    // A file can declare far more vertices than its edges reach, and those must cost no memory.
    if vertex_count as usize > 2 * edges.len() + 1 {
        let reached: BTreeSet<_> = edges.iter().flat_map(|&ends| <[u32; 2]>::from(ends)).collect();
        return Err(NotATree::Disconnected((1..vertex_count).find(|vertex| !reached.contains(vertex)).unwrap_or(1)));
    }
    let has_right_count = edges.len() + 1 == vertex_count as usize;
    if has_right_count && is_forest(vertex_count, edges) {
        return Ok(());
    }
    // Only joining the edges in their order shows which is the first at fault.
    let mut components = Components::new(vertex_count);
    if let Some(edge) = edges.iter().position(|&ends| !components.join(ends)) {
        return Err(NotATree::Cycle { edge, ends: edges[edge] });
    }
    let apart = (1..vertex_count).find(|&vertex| components.join((0, vertex)));
    Err(NotATree::Disconnected(apart.expect("a forest with too few edges is not connected")))
}

impl NotATree {
    /// The index of the edge at fault, if one is.
    pub fn edge(&self) -> Option<usize> {
        match *self {
            NotATree::OutOfRange { edge } | NotATree::Cycle { edge, .. } => Some(edge),
            NotATree::Empty | NotATree::Disconnected(_) => None,
        }
    }

    /// The fault as a message, with the caller's names for the vertices.
    pub fn describe<N: Display>(&self, name: impl Fn(u32) -> N) -> String {
        let cause = match *self {
            NotATree::Empty => "there are no vertices".to_owned(),
            NotATree::OutOfRange { .. } => "an edge names a vertex that does not exist".to_owned(),
            NotATree::Cycle { ends, .. } if ends.0 == ends.1 => format!("the loop at {} is a cycle", name(ends.0)),
            NotATree::Cycle { ends, .. } => {
                format!("the edge from {} to {} closes a cycle", name(ends.0), name(ends.1))
            }
            NotATree::Disconnected(vertex) => format!("{} is not connected to {}", name(vertex), name(0)),
        };
        format!("the edges are not a tree: {cause}")
    }
}

impl Display for NotATree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(|vertex| vertex))
    }
}

impl std::error::Error for NotATree {}

impl From<NotATree> for Error {
    fn from(fault: NotATree) -> Error {
        Error::input(fault.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_exactly_the_trees() {
        // By Cayley's formula there are n^(n - 2) trees, and each has (n - 1)! 2^(n - 1) spellings.
        for (size, spellings) in [(1u32, 1), (2, 2), (3, 3 * 2 * 4), (4, 16 * 6 * 8), (5, 125 * 24 * 16)] {
            let is_tree = |code: &u32| {
                let digit = |place| code / size.pow(place) % size;
                let edges: Vec<_> = (0..size - 1).map(|edge| (digit(2 * edge), digit(2 * edge + 1))).collect();
                Tree::new(size, edges).inspect_err(|fault| assert!(fault.edge().is_some())).is_ok()
            };
            assert_eq!((0..size.pow(2 * size - 2)).filter(is_tree).count(), spellings);
        }
    }

    #[test]
    fn faults_are_named() {
        let fault = |text| Tree::from_graph(&Graph::parse(text).unwrap(), &Budget::unlimited()).unwrap_err();
        assert_eq!(fault("a b\nb c\n\nc a\nc d").place().unwrap().line, 4);
        assert!(fault("a b\nc d").message().contains("`c` is not connected to `a`"));
        assert!(fault("").message().contains("no vertices"));
        assert_eq!(Tree::new(u32::MAX, vec![(0, 1)]), Err(NotATree::Disconnected(2)));
        assert_eq!(Tree::new(2, vec![(0, 2)]), Err(NotATree::OutOfRange { edge: 0 }));
    }
}

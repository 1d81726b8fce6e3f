//! A list of edges between named vertices.

use std::borrow::Cow;
use std::sync::Arc;

use grundy_core::{Budget, Error, Result};

use crate::graph_file::Origin;
use crate::names::NameList;
use crate::{Adjacency, Names};

/// Edges between named vertices, as they were given: with their direction, loops and repeats. Cloning is cheap.
///
/// Vertices are numbered from 0 in order of first mention.
///
/// ```
/// let graph = grundy_graph::Graph::parse("a b \n b b \n c")?;
/// assert_eq!((graph.vertex_count(), graph.edges()), (3, &[(0, 1), (1, 1)][..]));
/// assert_eq!(graph.name(2), "c");
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    names: Arc<Names>,
    edges: Arc<Vec<(u32, u32)>>,
    origin: Option<Origin>,
}

impl Graph {
    /// The most vertices that a graph may declare without naming them.
    pub const MAX_VERTICES: u32 = 100_000_000;

    pub(crate) fn new(names: Names, edges: Vec<(u32, u32)>, origin: Option<Origin>) -> Graph {
        Graph { names: Arc::new(names), edges: Arc::new(edges), origin }
    }

    /// A graph on the vertices `0..vertex_count`, whose names are `1`, `2`, and so on.
    pub fn numbered(vertex_count: u32, edges: Vec<(u32, u32)>) -> Result<Graph> {
        if vertex_count > Graph::MAX_VERTICES {
            return Err(Error::input(format!("a graph may have at most {} vertices", Graph::MAX_VERTICES)));
        }
        if let Some(edge) = edges.iter().find(|edge| edge.0.max(edge.1) >= vertex_count) {
            return Err(Error::input(format!("the edge {edge:?} leaves the vertices 0..{vertex_count}")));
        }
        Ok(Graph::new(Names::numbered(vertex_count), edges, None))
    }

    /// A graph of the given vertices and edges. An edge adds its ends if they are new.
    pub fn from_names<'a>(
        vertices: impl IntoIterator<Item = &'a str>,
        edges: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Graph {
        let mut names = NameList::default();
        for name in vertices {
            names.intern(name);
        }
        let edges = edges.into_iter().map(|(from, to)| (names.intern(from), names.intern(to))).collect();
        Graph::new(names.into(), edges, None)
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.names.len()
    }

    /// The edges, in the order given.
    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    /// The names of the vertices.
    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    /// The name of a vertex.
    pub fn name(&self, vertex: u32) -> Cow<'_, str> {
        self.names.name(vertex)
    }

    /// The vertex of a name, or an error that suggests the nearest name.
    pub fn vertex(&self, name: &str) -> Result<u32> {
        self.names.number("vertex", name)
    }

    /// The vertices of several names.
    pub fn vertices(&self, names: &[impl AsRef<str>]) -> Result<Vec<u32>> {
        names.iter().map(|name| self.vertex(name.as_ref())).collect()
    }

    /// Bad input that points at the line of an edge, if the graph came from a file. It reads the file again.
    #[cold]
    pub fn edge_error(&self, edge: usize, message: impl Into<String>) -> Error {
        let error = Error::input(message);
        match self.origin.as_ref().and_then(|origin| origin.place_of_edge(edge)) {
            Some(place) => error.at(place),
            None => error,
        }
    }

    /// For each vertex, the other end of each edge at it. A loop appears twice.
    pub fn neighbours(&self, budget: &Budget) -> Result<Adjacency> {
        self.lists(self.edges.iter().flat_map(|&(from, to)| [(from, to), (to, from)]), budget)
    }

    /// For each vertex, where its edges lead.
    pub fn successors(&self, budget: &Budget) -> Result<Adjacency> {
        self.lists(self.edges.iter().copied(), budget)
    }

    /// For each vertex, where the edges into it start.
    pub fn predecessors(&self, budget: &Budget) -> Result<Adjacency> {
        self.lists(self.edges.iter().map(|&(from, to)| (to, from)), budget)
    }

    fn lists(&self, pairs: impl Iterator<Item = (u32, u32)> + Clone, budget: &Budget) -> Result<Adjacency> {
        budget.reserve(size_of::<u32>() * (self.vertex_count() + pairs.size_hint().0))?;
        Ok(Adjacency::new(self.vertex_count(), pairs))
    }
}

//! A list of edges between named vertices.

use std::borrow::Cow;
use std::sync::Arc;

use grundy_core::{Budget, Error, Result, Source, Span};

use crate::names::NameList;
use crate::{Adjacency, Names};

/// Edges between named vertices, as they were given: with their direction, loops and repeats. Cloning is cheap.
///
/// Vertices are numbered from 0 in order of first mention, or in their own order if a file declares their number.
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
    directions: Directions,
    origin: Option<Arc<Origin>>,
}

/// Which way the edges lead.
#[derive(Clone, Debug)]
pub(crate) enum Directions {
    Forward,
    Both,
    /// For each edge, whether it leads both ways.
    Mixed(Arc<Vec<bool>>),
}

/// The file of a graph, kept so that a later error can show an edge.
#[derive(Debug)]
pub(crate) struct Origin {
    pub(crate) source: Source,
    /// For each edge, the byte at which it is written.
    pub(crate) starts: Vec<u32>,
}

impl Graph {
    /// The most vertices that a graph may declare without naming them.
    pub const MAX_VERTICES: u32 = 100_000_000;

    pub(crate) fn new(names: Names, edges: Vec<(u32, u32)>, directions: Directions, origin: Option<Origin>) -> Graph {
        Graph { names: Arc::new(names), edges: Arc::new(edges), directions, origin: origin.map(Arc::new) }
    }

    /// A graph on the vertices `0..vertex_count`, whose names are `1`, `2`, and so on.
    pub fn numbered(vertex_count: u32, edges: Vec<(u32, u32)>) -> Result<Graph> {
        if vertex_count > Graph::MAX_VERTICES {
            return Err(Error::input(format!("a graph may have at most {} vertices", Graph::MAX_VERTICES)));
        }
        if let Some(edge) = edges.iter().find(|edge| edge.0.max(edge.1) >= vertex_count) {
            return Err(Error::input(format!("the edge {edge:?} leaves the vertices 0..{vertex_count}")));
        }
        Ok(Graph::new(Names::numbered(vertex_count), edges, Directions::Forward, None))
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
        Graph::new(names.into(), edges, Directions::Forward, None)
    }

    /// The same graph, with every edge leading both ways.
    ///
    /// ```
    /// let graph = grundy_graph::Graph::from_names([], [("a", "b")]).undirected();
    /// assert_eq!((graph.edges().len(), graph.arcs().collect::<Vec<_>>()), (1, vec![(0, 1), (1, 0)]));
    /// ```
    #[must_use]
    pub fn undirected(self) -> Graph {
        Graph { directions: Directions::Both, ..self }
    }

    /// Whether the graph is known to have no directions, as one from graph6 has none.
    pub fn is_undirected(&self) -> bool {
        matches!(self.directions, Directions::Both)
    }

    /// How many vertices there are.
    pub fn vertex_count(&self) -> usize {
        self.names.len()
    }

    /// The edges, in the order given. One that leads both ways appears once.
    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    /// The steps that the edges allow: each edge, and then its reverse if it leads both ways and is no loop.
    pub fn arcs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.edges.iter().enumerate().flat_map(|(edge, &(from, to))| {
            let leads_back = match &self.directions {
                Directions::Forward => false,
                Directions::Both => from != to,
                Directions::Mixed(both_ways) => both_ways[edge],
            };
            [(from, to), (to, from)].into_iter().take(1 + usize::from(leads_back))
        })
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

    /// Bad input that points at the line of an edge, if the graph came from a file.
    #[cold]
    pub fn edge_error(&self, edge: usize, message: impl Into<String>) -> Error {
        let error = Error::input(message);
        let Some(Origin { source, starts }) = self.origin.as_deref() else { return error };
        let Some(&start) = starts.get(edge) else { return error };
        error.at(source.place(Span { start, end: u32::MAX }))
    }

    /// For each vertex, the other end of each edge at it. A loop appears twice.
    pub fn neighbours(&self, budget: &Budget) -> Result<Adjacency> {
        self.lists(self.edges.iter().flat_map(|&(from, to)| [(from, to), (to, from)]), budget)
    }

    /// For each vertex, where its [arcs](Graph::arcs) lead.
    pub fn successors(&self, budget: &Budget) -> Result<Adjacency> {
        self.lists(self.arcs(), budget)
    }

    /// For each vertex, where the arcs into it start.
    pub fn predecessors(&self, budget: &Budget) -> Result<Adjacency> {
        self.lists(self.arcs().map(|(from, to)| (to, from)), budget)
    }

    fn lists(&self, pairs: impl Iterator<Item = (u32, u32)> + Clone, budget: &Budget) -> Result<Adjacency> {
        budget.reserve(size_of::<u32>() * (self.vertex_count() + pairs.clone().count()))?;
        Ok(Adjacency::new(self.vertex_count(), pairs))
    }
}

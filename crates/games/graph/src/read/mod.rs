//! Files of graphs and of sets. A file that could mean two things is refused, with the way to say which.

mod adjacency_list;
mod builder;
mod dimacs;
mod dot;
mod edge_list;
mod format;
mod graph6;
mod heading;
mod line;
mod lookalike;
mod matrix;
mod matrix_market;
mod name_reader;
mod punctuation;
mod set_list;
mod size;
mod titles;

pub use format::Format;
use grundy_core::{Budget, Result, Source};
pub use heading::Header;

use crate::{Graph, SetSystem};

impl Graph {
    /// Reads a graph file in the [`Format`] that the extension of its name gives.
    pub fn read(source: &Source, header: Header, budget: &Budget) -> Result<Graph> {
        Graph::read_as(source, Format::of_file(source.name()), header, budget)
    }

    /// Reads a graph file, in time linear in its size and its edges.
    ///
    /// Only edge lists and adjacency lists can have a [`Header`]. The other formats ignore it.
    ///
    /// ```
    /// use grundy_core::{Budget, Source};
    /// use grundy_graph::{Format, Graph, Header};
    ///
    /// let file = Source::new("path", "graph { a -- b -- c }");
    /// let graph = Graph::read_as(&file, Format::Dot, Header::Unstated, &Budget::unlimited())?;
    /// assert!(graph.is_undirected() && graph.edges() == [(0, 1), (1, 2)]);
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn read_as(source: &Source, format: Format, header: Header, budget: &Budget) -> Result<Graph> {
        lookalike::refuse_other_than(format, source, budget)?;
        match format {
            Format::Edges if matrix_market::has_banner(source) => matrix_market::read(source, budget),
            Format::Edges => edge_list::read(source, header, budget),
            Format::Adjacency => adjacency_list::read(source, header, budget),
            Format::Graph6 => graph6::read(source, budget),
            Format::Dimacs => dimacs::read(source, budget),
            Format::Dot => dot::read(source, budget),
        }
    }

    /// Reads the text of an edge list that has no header.
    pub fn parse(text: &str) -> Result<Graph> {
        Graph::read(&Source::new("graph", text), Header::Absent, &Budget::unlimited())
    }
}

impl SetSystem {
    /// Reads one set a line. Names are separated, quoted and commented as in an edge list.
    pub fn read(source: &Source, budget: &Budget) -> Result<SetSystem> {
        SetSystem::read_with(source, Header::Unstated, budget)
    }

    /// Reads one set a line, where `header` says whether a caption, column titles or a count stands above them.
    pub fn read_with(source: &Source, header: Header, budget: &Budget) -> Result<SetSystem> {
        set_list::read(source, header, budget)
    }

    /// Reads the text of a file of sets that has no header.
    pub fn parse(text: &str) -> Result<SetSystem> {
        SetSystem::read_with(&Source::new("sets", text), Header::Absent, &Budget::unlimited())
    }
}

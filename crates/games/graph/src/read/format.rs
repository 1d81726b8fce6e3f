//! The formats of graph files, their names and their extensions.

use std::fmt;
use std::str::FromStr;

use grundy_core::{Error, Result};

/// How a graph file is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One edge a line. Adjacency matrices and Matrix Market files are recognised too.
    #[default]
    Edges,
    /// A vertex and its neighbours a line: `.adjlist`.
    Adjacency,
    /// nauty's graph6, sparse6 and digraph6: `.g6`, `.s6` or `.d6`.
    Graph6,
    /// DIMACS: `.col`, `.clq` or `.dimacs`.
    Dimacs,
    /// Graphviz's DOT: `.dot` or `.gv`.
    Dot,
}

impl Format {
    const ALL: [Format; 5] = [Format::Edges, Format::Adjacency, Format::Graph6, Format::Dimacs, Format::Dot];

    pub(super) fn of_file(name: &str) -> Format {
        match &*name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase() {
            "adjlist" => Format::Adjacency,
            "g6" | "s6" | "d6" => Format::Graph6,
            "col" | "clq" | "dimacs" => Format::Dimacs,
            "dot" | "gv" => Format::Dot,
            _ => Format::Edges,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Format::Edges => "edges",
            Format::Adjacency => "adjacency",
            Format::Graph6 => "graph6",
            Format::Dimacs => "dimacs",
            Format::Dot => "dot",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Takes `edges`, `adjacency`, `graph6`, `dimacs` or `dot`.
    fn from_str(name: &str) -> Result<Format> {
        Format::ALL.into_iter().find(|format| format.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Format::ALL.map(Format::name).join(", ");
            Error::input(format!("there is no graph format `{name}`")).hint(format!("the formats are {names}"))
        })
    }
}

//! Graphs and families of sets whose members have names, and the readers of their files.
//!
//! ```
//! use grundy_core::{Budget, Source};
//! use grundy_graph::{Graph, Header};
//!
//! let file = Source::new("roads.csv", "source,target\r\nRome,\"San Marino\"\r\nRome,Pisa\r\n");
//! let graph = Graph::read(&file, Header::Unstated, &Budget::unlimited())?;
//! assert_eq!(graph.edges(), [(0, 1), (0, 2)]);
//! assert_eq!(graph.vertex("San Marino")?, 1);
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod adjacency;
mod graph;
mod names;
mod quoting;
mod read;
mod sets;

pub use adjacency::Adjacency;
pub use graph::Graph;
pub use names::Names;
pub use quoting::{quoted, split_names};
pub use read::{Format, Header};
pub use sets::SetSystem;

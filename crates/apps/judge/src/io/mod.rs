//! Input and output at contest speed, with every token checked.

mod reader;
mod tree;
mod writer;

pub(crate) use reader::Reader;
pub(crate) use tree::{MOST_VERTICES, read_tree, read_vertex};
pub(crate) use writer::Writer;

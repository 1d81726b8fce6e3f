//! Reading the edges of a tree whose vertices are numbered from 1.

use grundy_core::{Budget, Error, Result, zeroed_on_huge_pages};
use grundy_games::Tree;
use grundy_input::Reader;

pub(crate) const MOST_VERTICES: u64 = Tree::MAX_VERTICES as u64;

/// A vertex of a tree with `vertex_count` of them, numbered from 0.
#[inline(always)]
pub(crate) fn read_vertex(input: &mut Reader<'_>, vertex_count: u32) -> Result<u32> {
    Ok(input.number("a vertex", 1..=vertex_count.into())? as u32 - 1)
}

/// Reads one edge fewer than there are vertices, of which there is at least one. `edges` is memory to reuse.
pub(crate) fn read_tree(
    input: &mut Reader<'_>,
    vertex_count: u32,
    mut edges: Vec<(u32, u32)>,
    budget: &Budget,
) -> Result<Tree> {
    // Pages cost nothing until they are touched. A count that is too large for memory may yet prove to be bad input.
    if edges.capacity() < vertex_count as usize && budget.reserve(8 * vertex_count as usize).is_ok() {
        edges = zeroed_on_huge_pages(vertex_count as usize);
    }
    edges.clear();
    // Most edges are on the line after the previous one. Only the others are recorded, with their lines.
    let (mut jumps, first_line) = (Vec::new(), input.line() + 1);
    let mut expected_line = first_line;
    for edge in 0..vertex_count as usize - 1 {
        edges.push((read_vertex(input, vertex_count)?, read_vertex(input, vertex_count)?));
        if input.line() != expected_line {
            jumps.push((edge, input.line()));
        }
        expected_line = input.line() + 1;
    }
    budget.reserve(8 * edges.len())?;
    Tree::new(vertex_count, edges).map_err(|fault| {
        let edge = fault.edge().unwrap_or(0);
        let (earlier, its_line) = jumps.into_iter().rfind(|jump| jump.0 <= edge).unwrap_or((0, first_line));
        Error::input(fault.describe(|vertex| vertex + 1)).at(Reader::place_at(its_line + edge - earlier, 1))
    })
}

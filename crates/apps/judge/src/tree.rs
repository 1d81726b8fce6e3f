//! Reading the edges of a tree whose vertices are numbered from 1.

use grundy_core::{Budget, Error, Result, zeroed_on_huge_pages};
use grundy_games::Tree;
use grundy_input::Reader;

pub(crate) const MOST_VERTICES: u64 = Tree::MAX_VERTICES as u64;

/// Hands `take` some pairs of vertices, numbered from 0, each with the line on which it ends.
#[inline(always)]
pub(crate) fn read_pairs(
    input: &mut Reader<'_>,
    pairs: u64,
    vertex_count: u32,
    mut take: impl FnMut((u32, u32), usize),
) -> Result<()> {
    input.each_pair(pairs, "a vertex", 1..=vertex_count, |[one, other], line| take((one - 1, other - 1), line))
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
    read_pairs(input, u64::from(vertex_count) - 1, vertex_count, |ends, line| {
        if line != expected_line {
            jumps.push((edges.len(), line));
        }
        edges.push(ends);
        expected_line = line + 1;
    })?;
    budget.reserve(8 * edges.len())?;
    Tree::new(vertex_count, edges).map_err(|fault| {
        let edge = fault.edge().unwrap_or(0);
        let (earlier, its_line) = jumps.into_iter().rfind(|jump| jump.0 <= edge).unwrap_or((0, first_line));
        Error::input(fault.describe(|vertex| vertex + 1)).at(Reader::place_at(its_line + edge - earlier, 1))
    })
}

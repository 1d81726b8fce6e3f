//! Tokens on a tree (CTT 2021, Luogu P8994): count the safe roots around a vertex, round after round.

use grundy_core::{Budget, Result, zeroed_on_huge_pages};
use grundy_games::TokenTree;

use crate::tree::{MOST_VERTICES, read_tree, read_vertex};
use crate::{Reader, Writer};

/// Rounds are read this many at a time.
const BATCH: u64 = 4096;

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    input.number("the subtask's number", 0..=u64::MAX)?;
    let vertex_count = input.number("the number of vertices", 1..=MOST_VERTICES)? as u32;
    let mut rounds_left = input.number("the number of rounds", 0..=u64::MAX)?;
    let mut game = read_game(input, vertex_count, budget)?;
    let mut rounds = Vec::new();
    while rounds_left > 0 {
        rounds.clear();
        for _ in 0..rounds_left.min(BATCH) {
            rounds.push((read_vertex(input, vertex_count)?, read_vertex(input, vertex_count)?));
        }
        game.play_rounds(&rounds, |count| output.number(count.into()));
        rounds_left -= rounds.len() as u64;
    }
    Ok(())
}

fn read_game(input: &mut Reader<'_>, vertex_count: u32, budget: &Budget) -> Result<TokenTree> {
    let tree = read_tree(input, vertex_count, Vec::new(), budget)?;
    budget.reserve(44 * tree.vertex_count())?;
    // Pairs of tokens cancel, so only parities are kept.
    let (mut odd_vertices, mut odd_count) = (zeroed_on_huge_pages(tree.vertex_count()), 0);
    for vertex in 0..vertex_count {
        odd_vertices[odd_count] = vertex;
        odd_count += (input.number("a vertex's number of tokens", 0..=u64::MAX)? % 2) as usize;
    }
    Ok(TokenTree::new(&tree, odd_vertices.into_iter().take(odd_count)))
}

//! Tokens on a tree (CTT 2021, Luogu P8994): count the safe roots around a vertex, round after round.

use grundy_core::{Bits, Budget, Result};
use grundy_games::TokenTree;

use crate::tree::{MOST_VERTICES, read_pairs, read_tree};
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
        read_pairs(input, rounds_left.min(BATCH), vertex_count, |round, _| rounds.push(round))?;
        game.play_rounds(&rounds, |count| output.number(count.into()));
        rounds_left -= rounds.len() as u64;
    }
    Ok(())
}

fn read_game(input: &mut Reader<'_>, vertex_count: u32, budget: &Budget) -> Result<TokenTree> {
    let tree = read_tree(input, vertex_count, Vec::new(), budget)?;
    budget.reserve(33 * tree.vertex_count())?;
    // Pairs of tokens cancel, so only parities are kept.
    let (mut parities, mut vertex) = (vec![0u64; tree.vertex_count().div_ceil(64)], 0);
    input.each_number(vertex_count.into(), "a vertex's number of tokens", 0..=u64::MAX, |tokens, _| {
        parities[vertex / 64] |= (tokens % 2) << (vertex % 64);
        vertex += 1;
        true
    })?;
    let odd_vertices = |(word, index): (u64, u32)| Bits([word]).members().map(move |bit| 64 * index + bit);
    Ok(TokenTree::from_owned(tree, parities.into_iter().zip(0..).flat_map(odd_vertices)))
}

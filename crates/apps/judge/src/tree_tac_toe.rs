//! Tree-Tac-Toe (Codeforces 1110G): who wins three in a row on a tree.

use grundy_core::{Budget, Result};
use grundy_games::TreeVerdict;

use crate::tree::{MOST_VERTICES, read_tree};
use crate::{Reader, Writer};

pub(crate) fn solve(input: &mut Reader<'_>, output: &mut Writer<'_>, budget: &Budget) -> Result<()> {
    let (mut edges, mut white) = (Vec::new(), Vec::new());
    for _ in 0..input.number("the number of cases", 0..=u64::MAX)? {
        let vertex_count = input.number("the number of vertices", 1..=MOST_VERTICES)? as u32;
        let tree = read_tree(input, vertex_count, edges, budget)?;
        read_colours(input, tree.vertex_count(), &mut white)?;
        output.line(if TreeVerdict::is_won_by_white(&tree, &white) { "White" } else { "Draw" });
        edges = tree.into_edges();
    }
    Ok(())
}

fn read_colours(input: &mut Reader<'_>, count: usize, white: &mut Vec<bool>) -> Result<()> {
    let letters = input.word("the colours of the vertices", count)?;
    let mut are_colours = letters.len() == count;
    white.clear();
    white.extend(letters.iter().map(|&letter| {
        are_colours &= (letter == b'W') | (letter == b'N');
        letter == b'W'
    }));
    if are_colours {
        return Ok(());
    }
    let fault = match letters.iter().position(|letter| !matches!(letter, b'W' | b'N')) {
        Some(index) => format!("letter {} of the colours is neither `W` nor `N`", index + 1),
        None if letters.len() < count => format!("the colours end after {} of {count} vertices", letters.len()),
        None => format!("there are more colours than the {count} vertices"),
    };
    Err(input.error(fault).hint("write one word, with `W` for each white vertex and `N` for each blank one"))
}

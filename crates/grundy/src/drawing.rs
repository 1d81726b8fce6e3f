//! Positions as monospaced text.

use grundy_core::{Int, draw_board};
use grundy_rules::{Grid, Part, Position, Rules};

use crate::legal_move::grid_field;

/// The most parts that are drawn, the largest heap that is drawn as a row of stones, and the longest side of a board.
const DRAWN_PARTS: usize = 30;
const DRAWN_STONES: usize = 50;
pub(crate) const DRAWN_SIDE: usize = 100;

pub(crate) fn draw(rules: &Rules, position: &Position) -> String {
    let terms = &position.terms;
    let shown = terms.iter().take(DRAWN_PARTS);
    let names = Vec::from_iter(shown.map(|term| rules.show(&Position { terms: vec![term.clone()] }).to_string()));
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(DRAWN_STONES);
    let drawn = |(name, (part, copies)): (&String, &(Part, Int))| match board(rules, part) {
        Some(board) if terms.len() == 1 && copies.is_one() && part.fields.len() == 1 => board,
        Some(board) => format!("{name}\n{board}"),
        None => format!("{name:width$}  {}", stones(part)).trim_end().to_owned(),
    };
    let mut lines: Vec<String> = names.iter().zip(terms).map(drawn).collect();
    match terms.len() {
        0 => lines.push("nothing".to_owned()),
        count if count > DRAWN_PARTS => lines.push(format!("and {} more", count - DRAWN_PARTS)),
        _ => {}
    }
    lines.join("\n")
}

fn stones(part: &Part) -> String {
    let size = if let [only] = &part.fields[..] { only.as_int().and_then(|n| usize::try_from(n).ok()) } else { None };
    "●".repeat(size.filter(|&size| size <= DRAWN_STONES).unwrap_or(0))
}

fn board(rules: &Rules, part: &Part) -> Option<String> {
    let Grid { height, width, cells } = Grid::of(&part.fields[grid_field(rules, part)?]);
    let letter = |row, column| cells[row as usize * width + column as usize];
    (!cells.is_empty() && height.max(width) <= DRAWN_SIDE).then(|| draw_board(height as u32, width as u32, letter))
}

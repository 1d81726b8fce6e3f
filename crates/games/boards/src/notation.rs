//! How sizes, cells and boards are typed and drawn.

use grundy_core::{Error, Result, Source};
pub(crate) use grundy_core::{cell_name, cell_of, draw_board};

/// A drawing of a graph shows this many lines at most.
const LISTED_LINES: usize = 60;

/// Reads a whole number. One too large to hold becomes `u32::MAX`, which is past every limit.
pub(crate) fn number(source: &Source, piece: &str) -> Result<u32> {
    let digits = piece.trim();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(source.error(source.span_of(digits), "expected a whole number"));
    }
    Ok(digits.parse().unwrap_or(u32::MAX))
}

/// Reads `ROWSxCOLUMNS`. `None` if `piece` has no `x`.
pub(crate) fn size(source: &Source, piece: &str) -> Option<Result<(u32, u32)>> {
    let (rows, columns) = piece.split_once(['x', 'X', '×'])?;
    let size = number(source, rows).and_then(|rows| Ok((rows, number(source, columns)?)));
    Some(size.map_err(|error| error.hint("write rows by columns, such as 5x7")))
}

/// Refuses a board of more than `limit` cells or vertices.
pub(crate) fn within_limit(what: &str, count: u64, unit: &str, limit: usize) -> Result<()> {
    if count <= limit as u64 {
        return Ok(());
    }
    Err(Error::input(format!("{what} is too large: the limit is {limit} {unit}")).hint("try a smaller one"))
}

/// The number of cells of a rectangle, which must be from 1 to `limit`.
pub(crate) fn cell_count(rows: u32, columns: u32, limit: usize) -> Result<usize> {
    if rows == 0 || columns == 0 {
        return Err(Error::input("the board has no cells").hint("give at least one row and one column"));
    }
    within_limit("the board", u64::from(rows) * u64::from(columns), "cells", limit)?;
    Ok(rows as usize * columns as usize)
}

/// The first items joined by `separator`, with `...` in place of any others.
pub(crate) fn abridged(items: impl Iterator<Item = impl Into<String>>, separator: &str) -> String {
    let mut shown: Vec<String> = items.take(LISTED_LINES + 1).map(Into::into).collect();
    if let Some(extra) = shown.get_mut(LISTED_LINES) {
        *extra = "...".into();
    }
    shown.join(separator)
}

/// One line that says how to type a move, with the first legal move if there is one.
pub(crate) fn help(instruction: &str, example: Option<String>) -> String {
    match example {
        Some(example) => format!("{instruction}, such as `{example}`."),
        None => format!("{instruction}."),
    }
}

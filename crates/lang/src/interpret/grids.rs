//! The functions of grids.

use grundy_core::{Int, Meter, Span};
use rustc_hash::FxHashSet;

use super::fault::{Fault, Outcome};
use super::lists;
use super::texts::letters;
use crate::{Grid, Symmetry, Value};

/// A text with `|` between its rows, or a list of rows, as a grid.
pub(super) fn from_rows(given: &Value, span: Span, meter: &mut Meter) -> Outcome<Value> {
    let grid = match given.as_text() {
        Some(text) => Value::list(text.split(|&letter| letter == '|').map(|row| Value::Text(row.into()))),
        None => given.clone(),
    };
    let rows = grid.as_list().expect("the checker lets only texts and lists reach here");
    meter.add((rows.len() + given.as_text().map_or(0, <[char]>::len) / 8) as u64)?;
    match rows.iter().position(|row| letters(row).len() != letters(&rows[0]).len()) {
        None => Ok(grid),
        Some(index) => {
            let (first, other) = (letters(&rows[0]).len(), letters(&rows[index]).len());
            let message = format!(
                "the rows of this grid differ in length: the first has {first} letters, and row {} has {other}",
                index + 1
            );
            Err(Fault::new(span, message, "make all rows equally long"))
        }
    }
}

pub(super) fn empty(height: &Int, width: &Int, span: Span, meter: &mut Meter) -> Outcome<Value> {
    if *height < Int::ZERO || *width < Int::ZERO {
        return Err(Fault::new(span, "a grid of negative size", "its height and width must be 0 or more"));
    }
    let [height, width] = [height, width].map(|size| usize::try_from(size).unwrap_or(usize::MAX));
    // The rows are shared here, but whatever reads the grid writes them out.
    meter.budget().reserve(height.max(1).saturating_mul(width.saturating_add(8)).saturating_mul(size_of::<char>()))?;
    meter.add((height + width / 8) as u64)?;
    Ok(Value::list(std::iter::repeat_n(Value::text(std::iter::repeat_n('.', width)), height)))
}

pub(super) fn cell(rows: &[Value], row: &Int, column: &Int) -> Value {
    let letter = || letters(rows.get(usize::try_from(row).ok()?)?).get(usize::try_from(column).ok()?).copied();
    Value::text(letter())
}

pub(super) fn cells(grid: &Grid, wanted: &[char], meter: &mut Meter) -> Outcome<Value> {
    let place = |at: usize| Value::list([at / grid.width, at % grid.width].map(|number| Value::Int(number.into())));
    meter.add(grid.cells.len().saturating_mul(wanted.len() / 16) as u64)?;
    let mut found = Vec::new();
    for at in (0..grid.cells.len()).filter(|&at| wanted.contains(&grid.cells[at])) {
        lists::push(&mut found, 0, meter, || place(at))?;
    }
    Ok(Value::list(found))
}

pub(super) fn rewrites(
    given: &Value,
    pair: [Grid; 2],
    is_rotated: bool,
    span: Span,
    meter: &mut Meter,
) -> Outcome<Value> {
    if (pair[0].height, pair[0].width) != (pair[1].height, pair[1].width) {
        let hint = "give both the same rows and columns; to change the length of a text, use a pattern in the rule";
        return Err(Fault::new(span, "the two patterns differ in shape", hint));
    }
    let (grid, mut found, mut seen) = (Grid::of(given), Vec::new(), FxHashSet::default());
    for [from, to] in Grid::turns_of(pair, is_rotated) {
        for places in grid.placements(&from) {
            meter.add(1 + from.cells.len() as u64 / 8)?;
            if !places.clone().zip(&from.cells).all(|(at, &letter)| letter == Grid::ANY || letter == grid.cells[at]) {
                continue;
            }
            meter.add(10 + grid.cells.len() as u64 / 8)?;
            let mut changed = grid.clone();
            places
                .zip(&to.cells)
                .filter(|(_, letter)| **letter != Grid::ANY)
                .for_each(|(at, &letter)| changed.cells[at] = letter);
            let changed = if given.as_text().is_some() { Value::text(changed.cells) } else { changed.to_value() };
            if !is_rotated || seen.insert(changed.clone()) {
                found.push(changed);
            }
        }
    }
    Ok(Value::list(found))
}

/// The connected regions of the cells that are `is_free`, each cropped and with `wall` in its other cells.
pub(super) fn regions(
    grid: &Grid,
    is_free: impl Fn(char) -> bool,
    wall: char,
    joins_corners: bool,
    meter: &mut Meter,
) -> Outcome<Vec<Grid>> {
    const STEPS: [(isize, isize); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];
    let (mut is_left, mut found) = (Vec::from_iter(grid.cells.iter().map(|&letter| is_free(letter))), Vec::new());
    for first in 0..grid.cells.len() {
        if !std::mem::take(&mut is_left[first]) {
            continue;
        }
        let (mut region, mut next) = (vec![(first / grid.width, first % grid.width)], 0);
        while let Some(&(row, column)) = region.get(next) {
            let beside = STEPS[..if joins_corners { 8 } else { 4 }].iter().filter_map(|&(down, right)| {
                let row = row.checked_add_signed(down).filter(|&row| row < grid.height)?;
                Some((row, column.checked_add_signed(right).filter(|&column| column < grid.width)?))
            });
            region.extend(beside.filter(|&(row, column)| std::mem::take(&mut is_left[row * grid.width + column])));
            next += 1;
        }
        let bounds = |(top, left, bottom, right): (usize, usize, usize, usize), &(row, column): &(usize, usize)| {
            (top.min(row), left.min(column), bottom.max(row), right.max(column))
        };
        let (top, left, bottom, right) = region.iter().fold((usize::MAX, usize::MAX, 0, 0), bounds);
        let (height, width) = (bottom - top + 1, right - left + 1);
        meter.add((10 + region.len() + height * width / 8) as u64)?;
        let mut cells = vec![wall; height * width];
        for (row, column) in region {
            cells[(row - top) * width + column - left] = grid.cells[row * grid.width + column];
        }
        found.push(Grid { height, width, cells });
    }
    Ok(found)
}

/// See [`LibraryOp::Pieces`](crate::ir::LibraryOp::Pieces).
pub(super) fn pieces(
    given: &Value,
    free: &[char],
    wall: char,
    symmetries: &Value,
    meter: &mut Meter,
) -> Outcome<Value> {
    let least = |piece: Grid| {
        let symmetries = symmetries.numbers().filter_map(|bits| bits.try_into().ok());
        let least = symmetries.map(|bits| piece.image(Symmetry(bits))).fold(piece.clone(), Grid::min);
        if given.as_text().is_some() { Value::text(least.cells) } else { least.to_value() }
    };
    let found = regions(&Grid::of(given), |letter| free.contains(&letter), wall, false, meter)?;
    meter.add(found.iter().map(|piece| (piece.cells.len() * symmetries.numbers().count() / 2) as u64).sum())?;
    Ok(Value::list(found.into_iter().map(least)))
}

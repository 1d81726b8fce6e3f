//! Grids of letters, and their reflections.

use crate::Value;

/// A grid with its letters in one run, row after row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Grid<Cell = char> {
    /// The number of rows.
    pub height: usize,
    /// The number of columns.
    pub width: usize,
    /// The cells.
    pub cells: Vec<Cell>,
}

/// One of the eight ways to lay a grid down again: bit 0 flips the rows, bit 1 the columns, and bit 2 then transposes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symmetry(pub u8);

impl Symmetry {
    /// Rows become columns.
    pub const TRANSPOSE: Symmetry = Symmetry(4);
    /// A quarter turn clockwise.
    pub const TURN: Symmetry = Symmetry(5);

    /// All but the one that changes nothing.
    pub fn all() -> impl Iterator<Item = Symmetry> {
        (1..8).map(Symmetry)
    }
}

impl Grid {
    /// In a pattern it matches any cell, and in a replacement it keeps the cell.
    pub const ANY: char = '?';

    /// The grid of a list of equally long texts, or the one row of a text.
    pub fn of(value: &Value) -> Grid {
        let rows = value.as_list().unwrap_or(std::slice::from_ref(value));
        let cells: Vec<char> = rows.iter().filter_map(Value::as_text).flatten().copied().collect();
        Grid { height: rows.len(), width: cells.len().checked_div(rows.len()).unwrap_or(0), cells }
    }

    /// The list of its rows.
    pub fn to_value(&self) -> Value {
        Value::list(self.rows().map(|row| Value::Text(row.into())))
    }

    /// A pattern with its replacement, followed by their three rotations if they are wanted.
    pub fn turns_of(pair: [Grid; 2], is_rotated: bool) -> Vec<[Grid; 2]> {
        let turned = |pair: &[Grid; 2]| Some(pair.each_ref().map(|grid| grid.image(Symmetry::TURN)));
        std::iter::successors(Some(pair), turned).take(if is_rotated { 4 } else { 1 }).collect()
    }
}

impl<Cell: Clone> Grid<Cell> {
    /// The rows, from the top.
    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        (0..self.height).map(|row| &self.cells[row * self.width..][..self.width])
    }

    /// The grid as a symmetry lays it down.
    #[must_use]
    pub fn image(&self, Symmetry(bits): Symmetry) -> Grid<Cell> {
        let (height, width) = if bits & 4 == 0 { (self.height, self.width) } else { (self.width, self.height) };
        let source = |at: usize| {
            let (row, column) = if bits & 4 == 0 { (at / width, at % width) } else { (at % width, at / width) };
            let row = if bits & 1 == 0 { row } else { self.height - 1 - row };
            self.cells[row * self.width + if bits & 2 == 0 { column } else { self.width - 1 - column }].clone()
        };
        Grid { height, width, cells: (0..self.cells.len()).map(source).collect() }
    }

    /// For each place where a pattern fits, by rows, the index here of each of its cells.
    pub fn placements(
        &self,
        pattern: &Grid,
    ) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone + use<Cell>> + use<Cell> {
        let (width, own_width, count) = (self.width, pattern.width, pattern.cells.len());
        let (rows, columns) = ((self.height + 1).saturating_sub(pattern.height), (width + 1).saturating_sub(own_width));
        let corners = (0..rows).flat_map(move |row| (0..columns).map(move |column| row * width + column));
        corners.map(move |corner| (0..count).map(move |at| corner + at / own_width * width + at % own_width))
    }
}

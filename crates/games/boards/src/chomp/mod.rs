//! Chomp: a move eats a cell and everything below it and to its right.

mod bar;
mod ranking;
mod table;
#[cfg(test)]
mod tests;

use std::fmt;

use grundy_core::{Board, Budget, Error, Figure, Move, Playable, Result, Solution, SolveOptions, Source, mex};

pub use self::bar::Chomp;
use crate::notation::{self, cell_name, cell_of, draw_board, help, within_limit};
use crate::report::{After, MoveTally, first_moves, without_value};

impl Chomp {
    /// The most cells that a bar may have.
    pub const MAX_CELLS: usize = 4096;

    /// The bar with rows of these lengths, from the top. No row may be longer than the one above it.
    pub fn new(rows: &[u32]) -> Result<Chomp> {
        if let Some(row) = first_rise(rows) {
            let error = Error::input(format!("row {} is longer than row {row}", row + 1));
            return Err(error.hint("list the rows from the longest, such as 5,5,3"));
        }
        if rows.first().is_none_or(|&length| length == 0) {
            return Err(Error::input("the bar has no cells").hint("the first row must hold the poisoned cell"));
        }
        within_limit("the bar", rows.iter().copied().map(u64::from).sum(), "cells", Chomp::MAX_CELLS)?;
        Ok(Chomp { rows: rows.iter().copied().filter(|&length| length > 0).collect() })
    }

    /// A whole bar.
    pub fn rectangle(rows: u32, columns: u32) -> Result<Chomp> {
        notation::cell_count(rows, columns, Chomp::MAX_CELLS)?;
        Ok(Chomp { rows: vec![columns; rows as usize] })
    }

    /// Reads a size such as `8x10`, or row lengths such as `5,5,3`.
    pub fn parse(text: &str) -> Result<Chomp> {
        let source = Source::new("bar", text);
        let text = source.text().trim();
        if let Some(size) = notation::size(&source, text) {
            return size.and_then(|(rows, columns)| Chomp::rectangle(rows, columns));
        }
        let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
        let pieces: Vec<_> =
            if list.contains(',') { list.split(',').collect() } else { list.split_whitespace().collect() };
        let rows = pieces.iter().map(|piece| notation::number(&source, piece)).collect::<Result<Vec<_>>>();
        let rows =
            rows.map_err(|error| error.hint("write rows by columns, such as 8x10, or row lengths, such as 5,5,3"))?;
        let fault = first_rise(&rows).map_or(text, |row| pieces[row].trim());
        Chomp::new(&rows).map_err(|error| error.at(source.place(source.span_of(fault))))
    }

    /// The lengths of the rows, from the top.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The Grundy value.
    pub fn value(&self, budget: &Budget) -> Result<u32> {
        Ok(mex(table::values_after_bites(self, budget)?.0.into_iter().map(u64::from)) as u32)
    }

    fn symbol(&self, row: u32, column: u32) -> char {
        match (row, column) {
            (0, 0) => 'x',
            _ if column < self.rows[row as usize] => 'o',
            _ => ' ',
        }
    }

    fn biting(&self, bite: (u32, u32)) -> Move {
        Move::new("bite", self.to_string(), self.bitten(bite).to_string()).typed_as(cell_name(bite.0, bite.1))
    }

    /// The answer after a stop. On a rectangle the first player wins, by Gale's strategy stealing: any winning reply to
    /// eating the last cell would have won as the first move. On a square, b2 wins: it leaves two equal arms.
    fn unsolved(&self, mut stop: Error, options: &SolveOptions) -> Result<Solution> {
        let is_rectangle = self.rows.first() == self.rows.last() && self.rows != [1];
        if let (true, Error::Stopped(stopped)) = (is_rectangle, &mut stop) {
            let known = "the value is not 0, by strategy stealing";
            stopped.detail = Some(stopped.detail.take().map_or(known.into(), |detail| format!("{detail}; {known}")));
        }
        let mut solution = without_value(stop, is_rectangle, options)?;
        if solution.winner.is_some() && self.rows.len() == self.rows[0] as usize && options.moves > 0 {
            solution.moves.push(self.biting((1, 1)));
        }
        Ok(solution)
    }
}

/// The index of the first row that is longer than the one before.
fn first_rise(rows: &[u32]) -> Option<usize> {
    (1..rows.len()).find(|&row| rows[row] > rows[row - 1])
}

/// The row lengths, as [`Chomp::parse`] reads them.
impl fmt::Display for Chomp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows.iter().map(u32::to_string).collect::<Vec<_>>().join(","))
    }
}

impl Playable for Chomp {
    fn draw(&self) -> String {
        draw_board(self.rows.len() as u32, self.rows[0], |row, column| self.symbol(row, column))
    }

    fn figures(&self, _limit: usize) -> Vec<Figure> {
        vec![Figure::of_board(Some(Board::lettered(self.rows.len() as u32, self.rows[0], |row, column| {
            self.symbol(row, column)
        })))]
    }

    fn move_help(&self) -> String {
        let example = self.bites().last().map(|(row, column)| cell_name(row, column));
        help("Type the cell to eat with all below it and to its right", example)
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let (after, bars) = match table::values_after_bites(self, budget) {
            Ok(table) => table,
            Err(stop) => return self.unsolved(stop, options),
        };
        let value = mex(after.iter().copied().map(u64::from));
        let mut solution = Solution::of_value(value.into(), "found from a table of all smaller bars");
        solution.nodes = Some(bars);
        let Some(mut tally) = MoveTally::wanted(options) else { return Ok(solution) };
        self.bites().zip(after).for_each(|(bite, value)| tally.add(After::Value(value), || self.biting(bite)));
        tally.finish(Ok(()), solution)
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        first_moves(self.bites().map(|bite| self.biting(bite)), limit, budget)
    }

    fn play(&self, notation: &str, _budget: &Budget) -> Result<Box<dyn Playable>> {
        let name = notation.trim();
        match cell_of(name)? {
            (0, 0) => Err(Error::input("a1 is poisoned, and cannot be eaten")),
            bite if self.bites().any(|legal| legal == bite) => Ok(Box::new(self.bitten(bite))),
            _ => Err(Error::input(format!("there is no chocolate at {name}"))),
        }
    }
}

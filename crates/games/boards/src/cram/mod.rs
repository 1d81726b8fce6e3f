//! Cram: players take turns to place a domino.

mod batch;
mod boards;
mod effort;
mod game;
mod moves;
mod shapes;
#[cfg(test)]
mod tests;

use std::fmt;

use grundy_core::{Board, Budget, Error, Figure, Move, Playable, Result, Solution, SolveOptions, Source};

use crate::notation::{self, cell_name, cell_of, draw_board, help, within_limit};
use crate::parts::{self, Part, PartSearch, Rules, conflict_search, grid_edges, grid_search};
use crate::report::first_moves;

/// A board on which a move covers two free cells that share a side. Whoever cannot move loses.
///
/// It is solved by [`Pruned`](grundy_search::Pruned) search on bit boards. Connected parts are solved apart, and
/// shapes that differ by a rotation, a reflection or cells that add no new move are solved once.
///
/// # Constraints
///
/// At most [`Cram::MAX_CELLS`] cells, and [`Cram::MAX_PART`] free ones in a connected part.
///
/// # Complexity
///
/// Exponential in the largest part.
///
/// ```
/// use grundy_boards::Cram;
/// use grundy_core::Budget;
///
/// assert_eq!(Cram::rectangle(3, 6)?.value(&Budget::unlimited())?, 4);
/// assert_eq!(Cram::parse("..#|#..")?.value(&Budget::unlimited())?, 2);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cram {
    rows: u32,
    columns: u32,
    /// Row by row.
    free: Vec<bool>,
}

impl Cram {
    /// The most cells that a board may have, free or filled.
    pub const MAX_CELLS: usize = 10_000;
    /// The most free cells that may be connected to one another.
    pub const MAX_PART: usize = 256;

    /// An empty board.
    pub fn rectangle(rows: u32, columns: u32) -> Result<Cram> {
        Ok(Cram { rows, columns, free: vec![true; notation::cell_count(rows, columns, Cram::MAX_PART)?] })
    }

    /// Reads a size such as `5x7`, or rows of free (`.`) and filled (`#`) cells with `|` or a line break between them.
    pub fn parse(text: &str) -> Result<Cram> {
        let source = Source::new("board", text);
        let text = source.text().trim();
        if !text.starts_with(['.', '#', '|']) {
            let Some(size) = notation::size(&source, text) else {
                let error = source.error(source.span_of(text), "expected a board");
                return Err(error.hint("write rows by columns, such as 5x7, or draw the rows, such as '..#|...'"));
            };
            return size.and_then(|(rows, columns)| Cram::rectangle(rows, columns));
        }
        let rows: Vec<_> = text.split(['|', '\n']).map(str::trim).collect();
        for (number, row) in (1..).zip(&rows) {
            check_row(&source, number, row, rows[0].len())?;
        }
        within_limit("the board", (rows.len() * rows[0].len()) as u64, "cells", Cram::MAX_CELLS)?;
        let free = rows.iter().flat_map(|row| row.bytes()).map(|cell| cell == b'.').collect();
        let board = Cram { rows: rows.len() as u32, columns: rows[0].len() as u32, free };
        let largest = board.parts().iter().map(|part| part.vertices.len() as u64).max().unwrap_or(0);
        within_limit("a connected part of the board", largest, "free cells", Cram::MAX_PART)?;
        Ok(board)
    }

    /// The Grundy value. A stop says which values the search has ruled out.
    pub fn value(&self, budget: &Budget) -> Result<u32> {
        parts::value(self, budget)
    }

    fn dominoes(&self) -> impl Iterator<Item = (u32, u32)> {
        grid_edges(self.rows, self.columns).filter(|&(a, b)| self.free[a as usize] && self.free[b as usize])
    }

    fn covered(&self, (a, b): (u32, u32)) -> Cram {
        let mut board = self.clone();
        (board.free[a as usize], board.free[b as usize]) = (false, false);
        board
    }

    fn symbol(&self, row: u32, column: u32) -> char {
        if self.free[(row * self.columns + column) as usize] { '.' } else { '#' }
    }

    fn placing(&self, domino: (u32, u32)) -> Move {
        let name = |cell| cell_name(cell / self.columns, cell % self.columns);
        let notation = format!("{} {}", name(domino.0), name(domino.1));
        Move::new("place", self.to_string(), self.covered(domino).to_string()).typed_as(notation)
    }

    fn free_cell(&self, name: &str) -> Result<u32> {
        let (row, column) = cell_of(name)?;
        if row >= self.rows || column >= self.columns {
            let corner = cell_name(self.rows - 1, self.columns - 1);
            return Err(Error::input(format!("{name} is off the board")).hint(format!("it runs from a1 to {corner}")));
        }
        let cell = row * self.columns + column;
        self.free[cell as usize].then_some(cell).ok_or_else(|| Error::input(format!("{name} is filled")))
    }
}

fn check_row(source: &Source, number: usize, row: &str, width: usize) -> Result<()> {
    if let Some(stray) = row.matches(|cell| !matches!(cell, '.' | '#')).next() {
        let error = source.error(source.span_of(stray), format!("`{stray}` is not a cell"));
        return Err(error.hint("write `.` for a free cell, `#` for a filled one and `|` between rows"));
    }
    let message = match row.len() {
        0 => format!("row {number} is empty"),
        length if length != width => format!("row {number} has length {length}, but row 1 has length {width}"),
        _ => return Ok(()),
    };
    Err(source.error(source.span_of(row), message).hint("give every row the same length, with `#` for missing cells"))
}

/// The drawn form that [`Cram::parse`] reads.
impl fmt::Display for Cram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |cells: &[bool]| cells.iter().map(|&free| if free { '.' } else { '#' }).collect::<String>();
        f.write_str(&self.free.chunks(self.columns as usize).map(row).collect::<Vec<_>>().join("|"))
    }
}

impl Rules for Cram {
    fn parts(&self) -> Vec<Part> {
        Part::split(&self.free, grid_edges(self.rows, self.columns))
    }

    fn search(&self, part: &Part) -> Box<dyn PartSearch> {
        grid_search::<Cram>(&part.vertices, self.columns).unwrap_or_else(|| domino_search(part))
    }

    fn moves(&self, part: &Part) -> Vec<Vec<u32>> {
        part.edges.iter().map(|&(a, b)| vec![a, b]).collect()
    }

    fn describe(&self, part: &Part, taken: &[u32]) -> Move {
        self.placing((part.vertices[taken[0] as usize], part.vertices[taken[1] as usize]))
    }
}

/// A search for a part that sprawls beyond every bit board. Two dominoes are in conflict if they overlap.
fn domino_search(part: &Part) -> Box<dyn PartSearch> {
    let dominoes = part.edges.clone();
    let misses = |cells: &[u32], (a, b): (u32, u32)| !cells.contains(&a) && !cells.contains(&b);
    let overlapping = |&(a, b): &(u32, u32)| {
        (0..dominoes.len() as u32).filter(|&other| !misses(&[a, b], dominoes[other as usize])).collect()
    };
    let conflicts: Vec<_> = dominoes.iter().map(overlapping).collect();
    conflict_search(&conflicts, Box::new(move |taken, domino| misses(taken, dominoes[domino as usize])))
}

impl Playable for Cram {
    fn draw(&self) -> String {
        draw_board(self.rows, self.columns, |row, column| self.symbol(row, column))
    }

    fn figures(&self, _limit: usize) -> Vec<Figure> {
        vec![Figure::of_board(Some(Board::lettered(self.rows, self.columns, |row, column| self.symbol(row, column))))]
    }

    fn move_help(&self) -> String {
        help("Type the two cells to cover", self.dominoes().next().map(|domino| self.placing(domino).notation))
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        parts::solve(self, options, budget)
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        first_moves(self.dominoes().map(|domino| self.placing(domino)), limit, budget)
    }

    fn play(&self, notation: &str, _budget: &Budget) -> Result<Box<dyn Playable>> {
        let names: Vec<_> =
            notation.split([' ', '\t', ',', '-']).map(str::trim).filter(|name| !name.is_empty()).collect();
        let [first, second] = names[..] else {
            return Err(Error::input("a move names two cells").hint(self.move_help()));
        };
        let (a, b) = (self.free_cell(first)?, self.free_cell(second)?);
        match self.dominoes().find(|&domino| domino == (a.min(b), a.max(b))) {
            Some(domino) => Ok(Box::new(self.covered(domino))),
            None => Err(Error::input(format!("{first} and {second} do not share a side"))),
        }
    }
}

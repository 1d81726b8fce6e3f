//! The parts of a position as data, for a front end that draws cells and takes clicks.

use std::collections::HashMap;

use crate::Int;
use crate::cells::column_name;

/// Some copies of one part of a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Figure {
    /// The part as it is typed. It is empty in a game that is no sum of parts.
    pub name: String,
    /// How many copies there are, if there are several.
    pub copies: Option<Int>,
    /// The name and value of each field, if all of them are numbers.
    pub numbers: Vec<(String, Int)>,
    /// Its grids, texts and lists.
    pub boards: Vec<Board>,
    /// Whether it has one board, which says all that its name does.
    pub is_one_board: bool,
}

/// Cells in rows. A cell is named by its column and then its row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// The name of each column.
    pub columns: Vec<String>,
    /// The name of each row, and what its cells hold. A cell that holds nothing is no part of the board.
    pub rows: Vec<(String, Vec<String>)>,
}

/// A cell that a player clicks to make a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveCell {
    /// The index of its board in the figure, of its row and of its column.
    pub at: [usize; 3],
    /// What it holds afterwards, if it stays where it is.
    pub becomes: Option<String>,
}

impl Board {
    /// A board whose columns are lettered and whose rows are numbered. A space is no cell.
    pub fn lettered(rows: u32, columns: u32, symbol: impl Fn(u32, u32) -> char) -> Board {
        let cells = |row| (0..columns).map(|column| symbol(row, column).to_string().replace(' ', "")).collect();
        Board::of_rows((0..rows).map(cells).collect())
    }

    /// The same for given cells, in rows of any length.
    pub fn of_rows(rows: Vec<Vec<String>>) -> Board {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        let numbered = rows.into_iter().zip(1..).map(|(cells, number): (_, usize)| (number.to_string(), cells));
        Board { columns: (0..width as u32).map(column_name).collect(), rows: numbered.collect() }
    }

    /// One row, whose cells are named by their indices.
    pub fn of_items(items: Vec<String>) -> Board {
        Board { columns: (0..items.len()).map(|index| index.to_string()).collect(), rows: vec![(String::new(), items)] }
    }
}

impl Figure {
    /// A whole position that is one board, or that has no cells.
    pub fn of_board(board: Option<Board>) -> Figure {
        Figure { is_one_board: board.is_some(), boards: Vec::from_iter(board), ..Figure::default() }
    }

    /// A function from a notation to the cells of the first board that it names.
    pub(crate) fn named_cells(&self) -> impl Fn(&str) -> Vec<MoveCell> {
        let mut places = HashMap::new();
        for Board { columns, rows } in self.boards.iter().take(1) {
            for (row, (number, _)) in rows.iter().enumerate() {
                places.extend(
                    columns.iter().zip(0..).map(|(name, column)| (format!("{name}{number}"), [0, row, column])),
                );
            }
        }
        move |notation| {
            let named = notation.split(' ').filter_map(|word| places.get(word));
            named.map(|&at| MoveCell { at, becomes: None }).collect()
        }
    }
}

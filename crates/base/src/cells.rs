//! How the cells of a board are named and drawn.

use crate::{Error, Result};

/// Columns are named as in a spreadsheet: `a` to `z`, then `aa`.
pub(crate) fn column_name(column: u32) -> String {
    let places = std::iter::successors(Some(column), |&rest| (rest / 26).checked_sub(1));
    let letters: Vec<_> = places.map(|rest| char::from(b'a' + (rest % 26) as u8)).collect();
    letters.into_iter().rev().collect()
}

/// The name of a cell, such as `c2` for row 1 and column 2.
pub fn cell_name(row: u32, column: u32) -> String {
    format!("{}{}", column_name(column), row + 1)
}

/// The row and column that a cell's name stands for.
pub fn cell_of(name: &str) -> Result<(u32, u32)> {
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_alphabetic).count());
    let append = |column: u32, letter: u8| column.checked_mul(26)?.checked_add(u32::from(letter & 31));
    let column = letters.bytes().try_fold(0, append).and_then(|column| column.checked_sub(1));
    let row = digits.parse::<u32>().ok().and_then(|row| row.checked_sub(1));
    row.zip(column).ok_or_else(|| {
        Error::input(format!("`{name}` is not a cell")).hint("write a column's letter and a row's number, such as b2")
    })
}

/// A board with its columns lettered and its rows numbered.
pub fn draw_board(rows: u32, columns: u32, symbol: impl Fn(u32, u32) -> char) -> String {
    let (margin, width) = (rows.to_string().len(), column_name(columns.saturating_sub(1)).len());
    let line = |label: String, cell: &dyn Fn(u32) -> String| {
        let cells: String = (0..columns).map(|column| format!(" {:>width$}", cell(column))).collect();
        format!("{label:>margin$}{cells}").trim_end().to_owned()
    };
    let body = (0..rows).map(|row| line((row + 1).to_string(), &|column| symbol(row, column).to_string()));
    std::iter::once(line(String::new(), &column_name)).chain(body).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_names_read_back() {
        assert_eq!([0, 25, 26, 701, 702].map(column_name), ["a", "z", "aa", "zz", "aaa"]);
        for column in 0..1000 {
            assert_eq!(cell_of(&cell_name(7, column).to_uppercase()), Ok((7, column)));
        }
        for name in ["", "a", "1", "a0", "1a", "é1", "zzzzzzzzzzzz1", "a99999999999"] {
            assert!(cell_of(name).is_err(), "{name}");
        }
    }

    #[test]
    fn draws_labels() {
        assert_eq!(draw_board(2, 3, |row, column| if row == column { '#' } else { '.' }), "  a b c\n1 # . .\n2 . # .");
    }
}

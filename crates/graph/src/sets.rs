//! Families of sets of named cells, and their file: one set a line.

use std::sync::Arc;

use grundy_core::{Budget, Result, Separators, Source};

use crate::Names;
use crate::names::NameList;
use crate::rows::{Rows, spaced_cell};

/// Sets of named cells, such as the winning lines of a board. Cells are numbered from 0 in order of first mention.
///
/// ```
/// let family = grundy_graph::SetSystem::parse("a b c \n d, b, b")?;
/// assert_eq!(family.sets(), [vec![0, 1, 2], vec![1, 3]]);
/// assert_eq!(family.names().name(3), "d");
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SetSystem {
    names: Arc<Names>,
    sets: Vec<Vec<u32>>,
}

impl SetSystem {
    /// Reads one set a line. Names are separated, quoted and commented as in a graph file.
    pub fn read(source: &Source, budget: &Budget) -> Result<SetSystem> {
        if let Some(span) = spaced_cell(source, &[',', ';'])? {
            return Err(source
                .error(span, "this could be one cell or two, as commas or semicolons separate the others")
                .hint("put a name that holds a space in double quotes, or use one separator throughout"));
        }
        let (mut names, mut sets) = (NameList::for_text(source.text().len()), Vec::new());
        let (mut rows, mut meter) = (Rows::new(source, Separators::Any), budget.meter());
        while let Some(row) = rows.next()? {
            meter.add(4 * row.len() as u64)?;
            sets.push(set_of(row.iter().map(|field| names.intern(&field.text))));
        }
        Ok(SetSystem { names: Arc::new(names.into()), sets })
    }

    /// Reads the text of a file of sets.
    pub fn parse(text: &str) -> Result<SetSystem> {
        SetSystem::read(&Source::new("sets", text), &Budget::unlimited())
    }

    /// The sets with the given names.
    pub fn from_names(sets: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) -> SetSystem {
        let mut names = NameList::default();
        let sets =
            sets.into_iter().map(|set| set_of(set.into_iter().map(|name| names.intern(name.as_ref())))).collect();
        SetSystem { names: Arc::new(names.into()), sets }
    }

    /// The names of the cells.
    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    /// The sets in the order given, each with its cells in increasing order.
    pub fn sets(&self) -> &[Vec<u32>] {
        &self.sets
    }
}

fn set_of(cells: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut set: Vec<_> = cells.collect();
    set.sort_unstable();
    set.dedup();
    set
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ragged_rows_of_a_spreadsheet_read_like_plain_ones() {
        let plain = SetSystem::parse("a b c\nc d\n").unwrap();
        assert_eq!(SetSystem::parse("\u{FEFF}a;b;\"c\"\r\n;;\r\nc;d;\r\n").unwrap().sets(), plain.sets());
    }

    #[test]
    fn a_space_in_a_table_cell_is_ambiguous() {
        let error = SetSystem::parse("a,b\ntop left,b\n").unwrap_err();
        assert_eq!(error.place().unwrap().line, 2);
        assert_eq!(SetSystem::parse("a,b\n\"top left\",b\n").unwrap().names().len(), 3);
    }
}

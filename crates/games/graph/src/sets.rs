//! Families of sets of named cells.

use std::sync::Arc;

use crate::Names;
use crate::names::NameList;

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
    pub(crate) fn new(names: Names, sets: Vec<Vec<u32>>) -> SetSystem {
        SetSystem { names: Arc::new(names), sets }
    }

    /// The sets with the given names.
    pub fn from_names(sets: impl IntoIterator<Item = impl IntoIterator<Item = impl AsRef<str>>>) -> SetSystem {
        let mut names = NameList::default();
        let sets =
            sets.into_iter().map(|set| set_of(set.into_iter().map(|name| names.intern(name.as_ref())))).collect();
        SetSystem::new(names.into(), sets)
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

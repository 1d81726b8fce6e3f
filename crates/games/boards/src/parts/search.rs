//! One interface to the searches of all the encodings that a part may have.

use grundy_core::{Budget, Result};
use grundy_search::{Game, Pruned};

/// Whether a move is left once some vertices of the part are taken.
pub(super) type IsOpen = Box<dyn Fn(&[u32], u32) -> bool>;

/// Solves what is left of one connected part once some of its vertices are `taken`.
pub(crate) trait PartSearch {
    fn value(&mut self, taken: &[u32], budget: &Budget) -> Result<u32>;

    fn has_value(&mut self, taken: &[u32], value: u32, budget: &Budget) -> Result<bool>;

    /// The values that the whole part is known not to have, while it is unsolved.
    fn ruled_out(&self) -> Vec<u32>;

    fn nodes(&self) -> u64;
}

/// A search of `game`. Given the vertices taken, `split` returns a nimber and positions whose sum is what is left.
pub(crate) fn part_search<G, S>(game: G, split: S) -> Box<dyn PartSearch>
where
    G: Game<Position: Send + Sync> + Clone + Send + 'static,
    S: Fn(&G, &[u32]) -> (u32, Vec<G::Position>) + 'static,
{
    Box::new(Encoded { search: Pruned::new(game), split })
}

struct Encoded<G: Game, S> {
    search: Pruned<G>,
    split: S,
}

impl<G, S> PartSearch for Encoded<G, S>
where
    G: Game<Position: Send + Sync> + Clone + Send,
    S: Fn(&G, &[u32]) -> (u32, Vec<G::Position>),
{
    fn value(&mut self, taken: &[u32], budget: &Budget) -> Result<u32> {
        let (nimber, positions) = (self.split)(self.search.game(), taken);
        positions.iter().try_fold(nimber, |total, position| Ok(total ^ self.search.value(position, budget)?))
    }

    fn has_value(&mut self, taken: &[u32], value: u32, budget: &Budget) -> Result<bool> {
        let (mut nimber, mut positions) = (self.split)(self.search.game(), taken);
        let hardest = (0..positions.len()).max_by_key(|&index| self.search.game().effort(&positions[index]));
        let Some(hardest) = hardest.map(|index| positions.swap_remove(index)) else { return Ok(nimber == value) };
        for position in &positions {
            nimber ^= self.search.value(position, budget)?;
        }
        self.search.has_value(&hardest, value ^ nimber, budget)
    }

    fn ruled_out(&self) -> Vec<u32> {
        let (nimber, mut positions) = (self.split)(self.search.game(), &[]);
        let solved = positions.iter().filter_map(|part| self.search.known(part)).fold(nimber, |sum, value| sum ^ value);
        positions.retain(|part| self.search.known(part).is_none());
        let [unsolved] = &positions[..] else { return Vec::new() };
        self.search.ruled_out(unsolved).iter().map(|value| value ^ solved).collect()
    }

    fn nodes(&self) -> u64 {
        self.search.nodes()
    }
}

/// A game that can be searched on a [`Grid`](super::Grid) of any size.
pub(crate) trait OnGrid {
    /// A search of the part whose vertices are at these bits.
    fn search<const N: usize, const STRIDE: u32>(bits: Vec<u32>) -> Box<dyn PartSearch>;
}

/// A search on the smallest bit board that holds `cells`, if one does. They are numbered row by row.
pub(crate) fn grid_search<G: OnGrid>(cells: &[u32], columns: u32) -> Option<Box<dyn PartSearch>> {
    let from_zero = |coordinates: Vec<u32>| {
        let least = coordinates.iter().copied().min().unwrap_or(0);
        let coordinates: Vec<_> = coordinates.iter().map(|coordinate| coordinate - least).collect();
        (coordinates.iter().max().map_or(0, |greatest| greatest + 1), coordinates)
    };
    let mut sides = [
        from_zero(cells.iter().map(|cell| cell % columns).collect()),
        from_zero(cells.iter().map(|cell| cell / columns).collect()),
    ];
    sides.sort_by_key(|&(length, _)| length);
    let [(width, across), (height, along)] = sides;
    let bits = |stride| along.iter().zip(&across).map(|(row, column)| row * stride + column).collect();
    Some(match (width, height) {
        (..=4, ..=16) => G::search::<1, 4>(bits(4)),
        (..=8, ..=8) => G::search::<1, 8>(bits(8)),
        (..=4, ..=32) => G::search::<2, 4>(bits(4)),
        (..=8, ..=16) => G::search::<2, 8>(bits(8)),
        (..=4, ..=64) => G::search::<4, 4>(bits(4)),
        (..=16, ..=16) => G::search::<4, 16>(bits(16)),
        _ => return None,
    })
}

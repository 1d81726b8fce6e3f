//! The values of one region of a board, by the search that suits its moves.

use grundy_core::Budget;
use grundy_values::{Form, Forms};

use super::clusters::Clusters;
use super::games::Moves;
use super::pattern::Letters;
use super::placement::Placement;
use super::planes::Planes;
use super::region::Region;
use super::structure::{Encoding, Wide};
use crate::search::{Failure, Search, Values};

/// In a region of fewer cells, groups are seldom far apart.
const LEAST_CELLS_FOR_CLUSTERS: usize = if cfg!(test) { 2 } else { 26 };

pub struct RegionValues {
    encoding: Encoding,
    search: Box<dyn Values>,
    clusters: Option<Clusters>,
}

impl RegionValues {
    /// `None` if the region is too large. `counts` says how common each letter is.
    pub fn new(region: Region, counts: &[usize], budget: &Budget) -> Option<RegionValues> {
        let (height, width, patterns) = (region.places.height, region.places.width, region.patterns.len());
        let (sort, has_clusters, moves, structure, encoding) = match Placement::of(&region) {
            Some((moves, structure, encoding)) => ("placements", false, Moves::Placement(moves), structure, encoding),
            None => {
                let of = |planes: Planes<'_>| (planes.has_walls(), planes.moves());
                let boxed = Planes::new(&region, counts).map(of);
                let (has_walls, found) = boxed.or_else(|| Planes::new(&region.in_one_row(), counts).map(of))?;
                let ((moves, structure, encoding), is_large) = (found?, height * width >= LEAST_CELLS_FOR_CLUSTERS);
                ("rewrites", is_large && !has_walls, Moves::Rewriting(moves), structure, encoding)
            }
        };
        budget.note(|| format!("a region of {height} by {width} has {patterns} {sort}: {}", structure.describe()));
        let search: Box<dyn Values> = match structure.bits.div_ceil(64) {
            1 => Box::new(Search::new(moves.game::<1>(&structure))),
            2 => Box::new(Search::new(moves.game::<2>(&structure))),
            3 | 4 => Box::new(Search::new(moves.game::<4>(&structure))),
            _ => Box::new(Search::new(moves.game::<8>(&structure))),
        };
        let clusters = match moves {
            Moves::Rewriting(moves) if has_clusters => Some(Clusters::new(moves)),
            _ => None,
        };
        Some(RegionValues { encoding, search, clusters })
    }

    /// Appends the values of its components, given the letters of the whole board as sets of one.
    pub fn components(
        &mut self,
        letters: &[Letters],
        values: &mut Vec<Form>,
        forms: &mut Forms,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let passes = |&(cell, accepts): &(usize, Letters)| letters[cell] & accepts != 0;
        let state: Wide = self.encoding.iter().filter(|(_, tests)| tests.iter().all(passes)).map(|it| it.0).collect();
        if let Some(clusters) = &mut self.clusters
            && !self.search.knows(&state.words())
            && clusters.components(state, values, forms, budget)?
        {
            return Ok(());
        }
        self.search.components(&state.words(), values, forms, budget)
    }

    pub fn positions(&self) -> u64 {
        self.search.positions() + self.clusters.as_ref().map_or(0, |clusters| clusters.positions)
    }
}

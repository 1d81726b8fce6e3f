//! A compiled board: its regions, each with a search of its own.

use grundy_core::{Budget, Result};
use grundy_minimax::{MOST_LETTERS, board_field};
use grundy_rules::{Grid, Part, Rules, Value};
use grundy_values::{Form, Forms};

use super::compile::{Changes, Patterns, index_of};
use super::pattern::{Letters, members};
use super::region::regions;
use super::region_values::RegionValues;
use crate::search::Failure;

/// Compiling takes time with the square of the cells.
const MOST_CELLS: usize = 1024;

/// All of a part but the letters of its board.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Outline {
    blank: Part,
    size: (usize, usize),
}

impl Outline {
    /// That of a part with one text or grid, and the letters by rows.
    pub fn of(rules: &Rules, part: &Part) -> Option<(Outline, Vec<char>)> {
        let (field, mut blank) = (board_field(rules, part)?, part.clone());
        let Grid { height, width, cells } = Grid::of(&std::mem::replace(&mut blank.fields[field], Value::Bool(false)));
        (1..=MOST_CELLS).contains(&cells.len()).then_some((Outline { blank, size: (height, width) }, cells))
    }
}

pub struct Board {
    alphabet: Vec<char>,
    possible: Vec<Letters>,
    regions: Vec<RegionValues>,
}

impl Board {
    /// Compiles the rules for a part and for all that `earlier` boards of its outline hold, or says why that fails.
    pub fn new(
        rules: &Rules,
        (part, outline, cells): (&Part, &Outline, &[char]),
        (earlier, changes): (&[Board], &mut Changes),
        budget: &Budget,
    ) -> Result<Result<Board, &'static str>> {
        let mut starts = Vec::from_iter(cells.iter().map(|&letter| vec![letter]));
        // Boards that go on differing are likely to differ anywhere.
        let is_anywhere = earlier.len() > 1;
        for board in earlier {
            for (own, &possible) in starts.iter_mut().zip(&board.possible) {
                let more = members(if is_anywhere { !0 } else { possible })
                    .filter_map(|it| board.alphabet.get(usize::from(it)));
                more.for_each(|&letter| own.extend((!own.contains(&letter)).then_some(letter)));
            }
        }
        let Patterns { alphabet, possible, patterns } = match changes.patterns(rules, part, &starts, budget)? {
            Ok(patterns) => patterns,
            Err(reason) => return Ok(Err(reason)),
        };
        let mut counts = [0; MOST_LETTERS];
        cells.iter().filter_map(|&letter| index_of(&alphabet, letter)).for_each(|it| counts[usize::from(it)] += 1);
        budget.spend(100 * patterns.len() as u64)?;
        let searches =
            regions(outline.size.1, &possible, patterns).into_iter().map(|own| RegionValues::new(own, &counts, budget));
        let regions = searches.collect::<Option<_>>().ok_or("a region is too large");
        Ok(regions.map(|regions| Board { alphabet, possible, regions }))
    }

    /// The letters of a board as sets of one, if it is among those that were compiled.
    pub fn letters(&self, cells: &[char]) -> Option<Vec<Letters>> {
        let own = |(&letter, possible)| Some(1 << index_of(&self.alphabet, letter)?).filter(|own| own & possible != 0);
        cells.iter().zip(&self.possible).map(own).collect()
    }

    /// The values of the components of a board. `None` if play from it can go round in a loop.
    pub fn components(&mut self, letters: &[Letters], forms: &mut Forms, budget: &Budget) -> Result<Option<Vec<Form>>> {
        let mut values = Vec::new();
        for region in &mut self.regions {
            match region.components(letters, &mut values, forms, budget) {
                Ok(()) => {}
                Err(Failure::Error(error)) => return Err(error),
                Err(Failure::Loop(_) | Failure::Untrusted(_)) => return Ok(None),
            }
        }
        Ok(Some(values))
    }

    pub fn positions(&self) -> u64 {
        self.regions.iter().map(RegionValues::positions).sum()
    }
}

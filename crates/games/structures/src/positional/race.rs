//! The one question that the search answers: can the attacker complete a set before the defender does?

use grundy_core::{Budget, Error, Result, with_deep_stack};

use super::family::{ERDOS_SELFRIDGE_BOUND, weight};
use super::proof::Side;
use super::search::{Opening, Prover, Search};
use super::threats::winning_threat;

/// The most cells that a search holds. This also bounds the depth of its recursion.
const MOST_CELLS: usize = 1024;

pub(super) fn check_size(cells: usize) -> Result<()> {
    if cells > MOST_CELLS {
        return Err(Error::out_of_reach(format!("{cells} cells are in play, and a search takes at most {MOST_CELLS}")));
    }
    Ok(())
}

/// Two players, each with the sets of free cells that would win for them. None is empty.
pub(super) struct Race {
    /// The attacker's sets and the defender's.
    goals: [Vec<Vec<u32>>; 2],
    mover: Side,
    /// The cells in any set, in increasing order. The search numbers them by their index here.
    cells: Vec<u32>,
    prover: Option<Box<dyn Prover>>,
}

impl Race {
    pub(super) fn new(attacker: Vec<Vec<u32>>, defender: Vec<Vec<u32>>, attacker_moves: bool) -> Race {
        let mut cells: Vec<_> = attacker.iter().chain(&defender).flatten().copied().collect();
        cells.sort_unstable();
        cells.dedup();
        let mover = if attacker_moves { Side::Attacker } else { Side::Defender };
        Race { goals: [attacker, defender], mover, cells, prover: None }
    }

    /// Whether a search can hold the cells.
    pub(super) fn fits(&self) -> bool {
        self.cells.len() <= MOST_CELLS
    }

    /// For an attacker to move, a move that wins by threats alone, if one is quick to find.
    pub(super) fn winning_threat(&self, budget: &Budget) -> Result<Option<u32>> {
        let cell_count = self.cells.last().map_or(0, |&cell| cell as usize + 1);
        winning_threat([&self.goals[0], &self.goals[1]], cell_count, budget)
    }

    /// How many positions have been searched.
    pub(super) fn nodes(&self) -> u64 {
        self.prover.as_ref().map_or(0, |prover| prover.nodes())
    }

    /// Whether the attacker can force a set: now, or after the player to move claims `opening`.
    pub(super) fn attacker_wins(&mut self, opening: Option<u32>, budget: &Budget) -> Result<bool> {
        budget.spend(self.goals.iter().map(Vec::len).sum::<usize>() as u64)?;
        if let Some(answer) = self.without_search(opening) {
            return Ok(answer);
        }
        let opening =
            opening.map(|cell| self.cells.binary_search(&cell).map_or(Opening::Pass, |at| Opening::Cell(at as u32)));
        let prover = match &mut self.prover {
            Some(prover) => prover,
            None => self.prover.insert(prover_for(&self.goals, &self.cells, budget)?),
        };
        let answer = with_deep_stack(|| prover.attacker_wins(self.mover, opening, budget));
        answer.map_err(|error| error.reached(|| format!("{} positions were searched", prover.nodes())))
    }

    /// The answers that need no bit sets, and so hold on a board of any size.
    fn without_search(&self, opening: Option<u32>) -> Option<bool> {
        let completes = |set: &Vec<u32>| set.len() == 1 && opening.is_none_or(|cell| set[0] == cell);
        if self.goals[self.mover as usize].iter().any(completes) {
            return Some(self.mover == Side::Attacker);
        }
        // The bound is for an attacker about to move, so it covers any one move of theirs, and any of the defender's.
        let potential = self.goals[0].iter().fold(0u64, |sum, set| sum.saturating_add(weight(set.len())));
        (potential < ERDOS_SELFRIDGE_BOUND).then_some(false)
    }
}

fn prover_for(goals: &[Vec<Vec<u32>>; 2], cells: &[u32], budget: &Budget) -> Result<Box<dyn Prover>> {
    check_size(cells.len())?;
    let index = |cell: &u32| cells.partition_point(|other| other < cell) as u32;
    let goals = goals.each_ref().map(|sets| sets.iter().map(|set| set.iter().map(index).collect()).collect());
    Ok(match cells.len() {
        0..=64 => Box::new(Search::<1>::new(goals, budget)?),
        65..=128 => Box::new(Search::<2>::new(goals, budget)?),
        129..=256 => Box::new(Search::<4>::new(goals, budget)?),
        _ => Box::new(Search::<{ MOST_CELLS / 64 }>::new(goals, budget)?),
    })
}

//! Wins in which every move is a threat. They take about linear time to find, so they serve where a search cannot.

use grundy_core::{Budget, Result};
use grundy_graph::Adjacency;

use super::proof::Side;

/// One player's sets of free cells, and which of them hold each cell.
struct Goals<'a> {
    sets: &'a [Vec<u32>],
    holding: Adjacency,
}

struct Board<'a> {
    goals: [Goals<'a>; 2],
    owners: Vec<Option<Side>>,
    /// The cells claimed so far, in order.
    line: Vec<u32>,
}

/// A move with which the attacker completes a set, or starts a chain of threats that ends in two at once. `goals` are
/// the attacker's sets of free cells and the defender's.
///
/// Each threat must use the cell claimed before it, and no cell continues two chains, so `None` proves nothing.
pub(super) fn winning_threat(goals: [&[Vec<u32>]; 2], cell_count: usize, budget: &Budget) -> Result<Option<u32>> {
    let cells_of_sets = |sets: &[Vec<u32>], size: usize| {
        distinct(sets.iter().filter(|set| set.len() == size).flatten().copied().collect())
    };
    if let Some(&cell) = cells_of_sets(goals[0], 1).first() {
        return Ok(Some(cell));
    }
    let openings = match cells_of_sets(goals[1], 1)[..] {
        [] => cells_of_sets(goals[0], 2),
        [forced] => vec![forced],
        _ => return Ok(None),
    };
    let goals = goals.map(|sets| {
        let pairs = (0..).zip(sets).flat_map(|(index, set)| set.iter().map(move |&cell| (cell, index)));
        Goals { sets, holding: Adjacency::new(cell_count, pairs) }
    });
    let mut board = Board { goals, owners: vec![None; cell_count], line: Vec::new() };
    let (mut tried, mut meter) = (vec![false; cell_count], budget.meter());
    // Each move to try, with the length of the line that it continues. It leaves the defender no threat.
    let mut moves: Vec<_> = openings.into_iter().rev().map(|cell| (cell, 0)).collect();
    while let Some((cell, length)) = moves.pop() {
        if length > 0 && std::mem::replace(&mut tried[cell as usize], true) {
            continue;
        }
        meter.add(8 * (1 + board.goals[0].holding.of(cell).len() as u64))?;
        board.line.drain(length..).for_each(|undone| board.owners[undone as usize] = None);
        let block = match board.claim(Side::Attacker, cell)[..] {
            [] => continue,
            [block] => block,
            _ => return Ok(Some(board.line[0])),
        };
        meter.add(4 * board.goals[1].holding.of(block).len() as u64)?;
        let next = match board.claim(Side::Defender, block)[..] {
            [] => board.lacking(Side::Attacker, cell, 2),
            [forced] => vec![forced],
            _ => continue,
        };
        moves.extend(next.into_iter().map(|cell| (cell, board.line.len())));
    }
    Ok(None)
}

impl Board<'_> {
    /// Gives `cell` to `side`, and returns the cells that this threatens to win with.
    fn claim(&mut self, side: Side, cell: u32) -> Vec<u32> {
        self.owners[cell as usize] = Some(side);
        self.line.push(cell);
        self.lacking(side, cell, 1)
    }

    /// The free cells of the open sets of `side` that hold `cell` and lack just `count` more.
    fn lacking(&self, side: Side, cell: u32, count: usize) -> Vec<u32> {
        let (Goals { sets, holding }, mut cells) = (&self.goals[side as usize], Vec::new());
        for set in holding.of(cell).iter().map(|&index| &sets[index as usize]) {
            let unowned = set.iter().filter(|&&cell| self.owners[cell as usize] != Some(side));
            if unowned.clone().count() == count && unowned.clone().all(|&cell| self.owners[cell as usize].is_none()) {
                cells.extend(unowned);
            }
        }
        distinct(cells)
    }
}

fn distinct(mut cells: Vec<u32>) -> Vec<u32> {
    cells.sort_unstable();
    cells.dedup();
    cells
}

#[cfg(test)]
mod tests {
    use grundy_core::Winner;
    use grundy_graph::SetSystem;

    use super::*;
    use crate::positional::{Claims, Convention, Position, by_the_rules};

    #[test]
    fn every_threat_that_is_found_wins() {
        let (mut random, mut chains) = (fastrand::Rng::with_seed(1), 0);
        for round in 0..3000 {
            let count = random.usize(4..12);
            let family = SetSystem::from_names((0..count).map(|_| [(); 3].map(|()| random.u8(..11).to_string())));
            let mut claims = Claims::new(family.names().clone(), "cell", ["X", "O"]);
            for _ in 0..random.u8(..5) {
                let Some(cell) = random.choice(Vec::from_iter(claims.cells_of(None))) else { break };
                claims = claims.after(&claims.typed_name(cell)).unwrap();
            }
            let convention = [Convention::MakerMaker, Convention::MakerBreaker][round % 2];
            let position = Position { sets: family.sets(), claims: &claims, convention };
            if position.result().is_some() {
                continue;
            }
            let goals = [claims.mover(), claims.mover().opponent()].map(|player| position.goals(player));
            let found = winning_threat([&goals[0], &goals[1]], claims.owners().len(), &Budget::unlimited()).unwrap();
            let Some(cell) = found else { continue };
            let after = claims.after(&claims.typed_name(cell)).unwrap();
            assert_eq!(by_the_rules(Position { claims: &after, ..position }), Winner::Second, "round {round}");
            chains += usize::from(goals[0].iter().all(|set| set.len() > 1));
        }
        assert!(chains > 100, "{chains}");
    }
}

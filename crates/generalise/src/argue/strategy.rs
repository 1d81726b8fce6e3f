//! Guessing a few moves of which one always keeps the promise of a law.

use grundy_core::{Budget, Result};
use grundy_kernel::{GeneralLaw, PlannedMove};

use super::picks::{Picks, Taste};
use super::tree::{Promise, Tree};
use crate::hints::Hints;

const MOST_MOVES: usize = 8;

/// How many ways are followed from each loop to the next.
const WIDTH: usize = 5;

/// Moves that keep all the promises, each chosen to keep the most that are left.
pub(super) fn moves(
    law: &GeneralLaw,
    mover: usize,
    promises: &[Promise],
    (hints, taste): (&Hints, Taste),
    budget: &Budget,
) -> Result<Option<Vec<PlannedMove>>> {
    let (family, mut rules) = (law.family(), Vec::new());
    for &index in
        family.kind().rules.iter().filter(|&&it| family.rules().rules()[it].player.is_none_or(|it| it == mover))
    {
        rules.push((index, Tree::new(law, index, mover, promises, budget)?));
    }
    rules.retain(|(_, tree)| !tree.levels[0].is_empty());
    let picks = |tree| {
        (0..Vec::len(&(tree as &Tree<'_>).loops))
            .map(|depth| Picks::new(law, mover, tree, depth, hints, budget))
            .collect()
    };
    let picks: Vec<Vec<Picks<'_>>> = rules.iter().map(|it| picks(&it.1)).collect::<Result<_>>()?;
    let (mut is_open, mut moves) = (vec![true; promises.len()], Vec::new());
    while is_open.contains(&true) {
        let mut best: Option<(i64, PlannedMove, Vec<usize>)> = None;
        for ((rule, tree), picks) in rules.iter().zip(&picks) {
            let roots = (0..tree.levels[0].len()).filter(|&root| is_open[tree.levels[0][root].promise]);
            let mut beam = vec![(Vec::new(), 0, Vec::from_iter(roots.map(|root| vec![root])))];
            for level in picks {
                let mut longer = Vec::new();
                for (earlier, cost, reached) in &beam {
                    budget.spend(level.steps() * reached.len() as u64)?;
                    let with = |(pick, own, next)| ([&earlier[..], &[pick]].concat(), cost + own, next);
                    longer.extend(level.best(reached, WIDTH, taste).into_iter().map(with));
                }
                longer.sort_by_key(|(_, cost, reached)| -taste.worth(Vec::len(reached), *cost));
                longer.truncate(2 * WIDTH);
                beam = longer;
            }
            let Some((picks, cost, reached)) = beam.into_iter().next().filter(|it| !it.2.is_empty()) else { continue };
            let kept = Vec::from_iter(reached.iter().map(|own| tree.levels[tree.loops.len()][own[0]].promise));
            let worth = taste.worth(kept.len(), cost);
            if best.as_ref().is_none_or(|(other, ..)| worth > *other) {
                best = Some((worth, PlannedMove { mover, rule: *rule, picks }, kept));
            }
        }
        let Some((_, planned, kept)) = best.filter(|_| moves.len() < MOST_MOVES) else { return Ok(None) };
        kept.into_iter().for_each(|promise| is_open[promise] = false);
        moves.extend((!moves.contains(&planned)).then_some(planned));
    }
    Ok(Some(moves))
}

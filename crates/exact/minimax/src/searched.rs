//! What searches have found about the states of one numbering.

use grundy_core::{Budget, Int};
use grundy_rules::Rules;

use crate::aim::Aim;
use crate::moves::{Attempt, Moves};
use crate::retrograde::{Retrograde, result_and_length};
use crate::search::{Scale, Search, Unit};

/// The moves of a retrograde analysis may take this share of the memory, and as much again when they are reversed.
pub const SHARE_FOR_MOVES: usize = 6;

/// The state that a search starts from.
pub struct Root {
    pub key: Vec<i64>,
    /// See [`Packing::telling_bits`](crate::packing::Packing::telling_bits).
    pub telling_bits: Option<(u32, i64)>,
}

#[derive(Default)]
pub struct Searched {
    /// Of results, and of remoteness.
    searches: [Option<Search>; 2],
    retrograde: Retrograde,
    /// Those of tables that have been given up.
    earlier_nodes: u64,
}

fn scale_for(rules: &Rules, aim: &Aim, prunes: bool) -> Scale {
    match aim {
        Aim::Remoteness => Scale { unit: Unit::Length, prunes: false },
        _ => Scale { unit: if rules.convention().is_scoring { Unit::Score } else { Unit::Outcome }, prunes },
    }
}

fn answer(aim: &Aim, value: i64) -> Option<Int> {
    aim.answer((value, Some(Scale::length_of(value))))
}

impl Searched {
    pub fn nodes(&self) -> u64 {
        self.earlier_nodes
            + self.retrograde.nodes()
            + self.searches.iter().flatten().map(|search| search.nodes).sum::<u64>()
    }

    pub fn known(&self, rules: &Rules, aim: &Aim, root: &Root) -> Option<Int> {
        if rules.convention().is_loopy {
            return aim.answer(result_and_length(self.retrograde.known(&root.key)?));
        }
        let search =
            self.searches[usize::from(*aim == Aim::Remoteness)].as_ref().filter(|it| it.suits(root.telling_bits))?;
        answer(aim, search.known(&root.key, aim.window().unwrap_or(scale_for(rules, aim, false).whole()))?)
    }

    /// If it `prunes`, it leaves out the moves that cannot matter, and so may miss a fault or a loop.
    pub fn search(
        &mut self,
        rules: &Rules,
        moves: &dyn Moves,
        (aim, root): (&Aim, &Root),
        prunes: bool,
        budget: &Budget,
    ) -> Attempt<Option<Int>> {
        if rules.convention().is_loopy {
            let most_edges = budget.memory_left() / SHARE_FOR_MOVES / size_of::<u32>();
            return Ok(aim.answer(result_and_length(self.retrograde.run(moves, &root.key, most_edges, budget)?)));
        }
        let (scale, slot) = (scale_for(rules, aim, prunes), &mut self.searches[usize::from(*aim == Aim::Remoteness)]);
        // Once roots differ in what their play conserves, whole keys are needed.
        let unsuited = slot.take_if(|search| !search.suits(root.telling_bits));
        let telling_bits = root.telling_bits.filter(|_| unsuited.is_none());
        self.earlier_nodes += unsuited.map_or(0, |search| search.nodes);
        let search = slot.get_or_insert_with(|| Search::new(moves.words(), scale.unit, telling_bits, budget));
        let window = aim.window().filter(|_| scale.prunes).unwrap_or(scale.whole());
        Ok(answer(aim, search.run(moves, scale, (&root.key, window), budget)?))
    }
}

//! The law of the same game without the guards that change no move, where that lets a theorem apply.

use grundy_core::{Budget, Result, StepBudget};
use grundy_kernel::{Need, Proved, SameMoves, recognise_within};
use grundy_rules::Rules;

use crate::goal::{Goal, Relation};
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct IdleGuards {
    /// The steps that other methods get first. Deciding the guards may take a few times as many.
    pub after: u64,
}

impl Method for IdleGuards {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let (&Goal::Law(Need::Value(kind)), Some(impartial)) = (goal, store.rules.impartial()) else { return Ok(None) };
        let (steps, mut same) = (8 * self.after, None);
        // How far the theorems take a game apart.
        let pieces = move |rules: &Rules, budget: &Budget| -> Result<usize> {
            let is_heap_game = recognise_within(rules, kind, budget)?.is_some();
            Ok(rules.factors(impartial, kind).map_or(is_heap_game.into(), |groups| groups.len()))
        };
        task(store.rules.kinds()[kind].is_numeric().then_some(self.after), move |turn, store| {
            let (need, relation, budget) = (Need::Value(kind), Relation::WithoutIdleGuards(kind), turn.budget);
            if same.is_none() && store.rules.kinds()[kind].is_numeric() {
                same = Proved::<SameMoves>::without_idle_guards(&store.rules, kind, StepBudget { steps, budget })?;
            }
            let Some(same) = &same else { return Ok(Poll::GaveUp(None)) };
            if turn.heard.is_none() && pieces(&same.0, budget)? > pieces(&store.rules, budget)? {
                store.relate(&relation, |_| same.0.clone());
                return Ok(Poll::Needs(Goal::Law(need).within(relation)));
            }
            let law = turn.heard.and_then(|_| same.carry_over(store.related(&relation).laws.proved(&need)?.1));
            Ok(Poll::stored_if(store.laws.accept(law)))
        })
    }
}

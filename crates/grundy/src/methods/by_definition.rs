//! The result of a whole position by the definition, where the faster searches have met a number that no word holds.

use grundy_core::{Budget, Int, Result};
use grundy_minimax::Aim;
use grundy_rules::Interpreter;
use grundy_rules::ir::Measure;

use crate::goal::Goal;
use crate::method::{Method, Poll, Task, task};
use crate::store::Store;

pub(crate) struct ByDefinition;

impl Method for ByDefinition {
    fn start(&self, goal: &Goal, _: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Result(aim, state) = goal.clone() else { return Ok(None) };
        task(Some(u64::MAX), move |turn, store| {
            if !store.whole.minimax.has_large_numbers() {
                return Ok(Poll::GaveUp(None));
            }
            let measure = if aim == Aim::Remoteness { Measure::Remoteness } else { Measure::Result };
            let interpreter = &mut Interpreter::new(&store.rules, turn.budget);
            let found = store.verdicts.measure(&store.rules, interpreter, measure, &state)?;
            Ok(Poll::computed(if let Aim::Reaches(least) = &aim { Int::from(found >= *least) } else { found }))
        })
    }
}

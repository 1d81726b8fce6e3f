//! Shows that under misère play each part is the Nim heap of its normal value.
//!
//! A game whose options are Nim heaps, one of them of size 0 or 1, is the heap of their mex (Conway, *On Numbers and
//! Games*, chapter 12). A part of positive value has an option of value 0. So it is enough that no move leaves more
//! than one part, and that a part of value 0 which can move at all can move to value 1. Every subtraction game is of
//! this sort, by Ferguson's pairing property.

use grundy_core::Result;
use grundy_heaps::recognise_within;
use grundy_logic::{Decider, Formula, Laws, Translator};
use grundy_rules::Rules;

use super::induction::some_move;
use super::{General, Proved, constant};
use crate::allowance::Allowance;
use crate::relation::numeration_of;

impl Proved {
    /// Whether the parts that this law gives the values of are shown to be Nim heaps under misère play too.
    pub(crate) fn gives_misere_heaps(&self, rules: &Rules, allowance: Allowance<'_>) -> Result<bool> {
        if recognise_within(rules, self.subject().kinds()[0], allowance.budget)?.is_some_and(|game| game.subtracts()) {
            return Ok(true);
        }
        allowance.in_either_order(numeration_of(self.premises.iter()), |algebra, budget| {
            let mut laws = Laws::default();
            for law in self.premises.iter() {
                law.enter(&law.graph(rules, &algebra, budget)?, &mut laws, &algebra, budget)?;
            }
            let mut translator = Translator::new(rules, algebra.numeration(), &laws, budget);
            let mut decider = Decider::new(algebra);
            // The premises cover every kind that play reaches.
            for law in self.premises.iter() {
                let position = General::new(rules, &mut translator, law.subject())?;
                if decider.is_satisfiable(&is_no_heap(&mut translator, &position)?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

/// Where a part may split, or has the value 0 and some move, but none to the value 1.
fn is_no_heap(translator: &mut Translator<'_>, position: &General) -> Result<Formula> {
    let splits = some_move(translator, position, |_, result| {
        let is_single = |parts: &[grundy_logic::Part]| parts.len() <= 1 && parts.iter().all(|it| it.copies == 1.into());
        Ok(Formula::any(result.cases.iter().filter(|case| !is_single(&case.parts)).map(|case| case.when.clone())))
    })?;
    let mut reaches = |wanted: u8| {
        some_move(translator, position, |translator, result| {
            let value = translator.value(result)?;
            translator.equal(&value, &constant(wanted))
        })
    };
    let reaches_a_small_heap = reaches(0)?.or(reaches(1)?);
    let can_move = some_move(translator, position, |_, _| Ok(Formula::truth(true)))?;
    Ok(position.exists.clone().and(splits.or(can_move.and(!reaches_a_small_heap))))
}

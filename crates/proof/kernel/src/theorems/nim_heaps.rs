//! Shows that under misère play each part is the Nim heap of its normal value.
//!
//! A game whose options are Nim heaps, one of them of size 0 or 1, is the heap of their mex (Conway, *On Numbers and
//! Games*, chapter 12). A part of positive value has an option of value 0. So it is enough that no move leaves more
//! than one part, and that a part of value 0 which can move at all can move to value 1. Every subtraction game is of
//! this sort, by Ferguson's pairing property.

use dashu_int::ops::BitTest;
use grundy_core::{Int, Result, StepBudget};
use grundy_logic::{Decider, Formula, Laws, Translator};

use super::recognise::recognise_within;
use crate::Proved;
use crate::any_position::{General, constant, some_move};
use crate::orders::in_either_order;
use crate::statement::numeration_of;

/// The statement that under misère play each part of a kind equals the Nim heap whose size this law gives.
#[derive(Clone, Debug)]
pub struct NimHeaps(pub Proved);

impl Proved {
    /// Shows that the parts that this law gives the values of are Nim heaps under misère play too, if they are.
    pub fn as_misere_heaps(&self, steps: StepBudget<'_>) -> Result<Option<Proved<NimHeaps>>> {
        let rules = self.rules();
        let subtracts =
            recognise_within(rules, self.subject().kinds()[0], steps.budget)?.is_some_and(|it| it.subtracts());
        let holds = self.subject().values().is_some() && (subtracts || self.no_part_is_an_exception(steps)?);
        Ok(holds.then(|| Proved::new(rules, NimHeaps(self.clone()), "Bouton's theorem".to_owned(), Vec::new())))
    }

    fn no_part_is_an_exception(&self, steps: StepBudget<'_>) -> Result<bool> {
        let (rules, premises) = (self.rules(), self.proved_together());
        in_either_order(numeration_of(premises), steps, |algebra, budget| {
            let mut laws = Laws::default();
            for law in premises {
                law.enter(&law.graph(rules, &algebra, budget)?, &mut laws, &algebra)?;
            }
            let mut translator = Translator::new(rules, algebra.numeration(), &laws, budget);
            let mut decider = Decider::new(algebra);
            // The premises cover every kind that play reaches.
            for law in premises {
                let position = General::new(rules, &mut translator, law.subject())?;
                if decider.is_satisfiable(&is_no_heap(&mut translator, &position)?)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}

impl NimHeaps {
    /// The xor of the sizes at which the mover loses, by Bouton's theorem: 0 if some heap is above 1, and otherwise 1.
    pub fn losing_total(has_a_large_heap: bool) -> Int {
        u8::from(!has_a_large_heap).into()
    }

    /// Whether the mover wins a misère sum of Nim heaps, given the size and the copies of each.
    pub fn mover_wins<'c>(heaps: impl IntoIterator<Item = (Int, &'c Int)>) -> bool {
        let (total, has_a_large_heap) = heaps.into_iter().fold((Int::ZERO, false), |(total, has), (size, copies)| {
            (if copies.bit(0) { total ^ &size } else { total }, has || size > Int::ONE)
        });
        total != NimHeaps::losing_total(has_a_large_heap)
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
            let value = translator.value(position.subject.values().expect("the premises give values"), result)?;
            translator.equal(&value, &constant(wanted))
        })
    };
    let reaches_a_small_heap = reaches(0)?.or(reaches(1)?);
    let can_move = some_move(translator, position, |_, _| Ok(Formula::truth(true)))?;
    Ok(position.exists.clone().and(splits.or(can_move.and(!reaches_a_small_heap))))
}

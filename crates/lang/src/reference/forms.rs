//! Canonical forms of positions, with no splitting, folding or compiling.

use std::cell::RefCell;

use grundy_core::{Meter, Result};
use grundy_values::{CanonicalForm, Form, Forms};
use rustc_hash::FxHashMap;

use super::search::depth_first;
use crate::{Interpreter, Part, Position, Rules};

#[derive(Default)]
pub(super) struct FormsByDefinition {
    forms: Option<Forms>,
    known: FxHashMap<Part, Result<Form>>,
}

impl FormsByDefinition {
    pub fn of(
        &mut self,
        rules: &Rules,
        interpreter: &mut Interpreter<'_>,
        position: &Position,
    ) -> Result<CanonicalForm> {
        // A stop is no fact about its part.
        self.known.retain(|_, form| form.is_ok());
        let state = RefCell::new((self.forms.get_or_insert_default(), interpreter.meter()));
        let mut options = |part: &Part| {
            let mut sides = [Vec::new(), Vec::new()];
            for (mover, results) in sides.iter_mut().enumerate() {
                interpreter.plies(part, mover, true, |ply| {
                    results.push(ply.result);
                    Ok(false)
                })?;
            }
            Ok((sides.iter().flatten().flat_map(Position::present).map(|(part, _)| part.clone()).collect(), sides))
        };
        let settle = |sides: &[Vec<Position>; 2], known: &FxHashMap<Part, Result<Form>>| {
            let (forms, meter) = &mut *state.borrow_mut();
            let [left, right] = sides
                .each_ref()
                .map(|side| side.iter().map(|it| sum(it, known, forms, meter)).collect::<Result<Vec<_>>>());
            forms.make(&left?, &right?, meter)
        };
        for (part, _) in position.present() {
            depth_first(part, &mut self.known, &mut options, settle, |cycle| rules.loop_error(cycle))??;
        }
        let (forms, mut meter) = state.into_inner();
        sum(position, &self.known, forms, &mut meter).and_then(|form| forms.export(form, &mut meter))
    }
}

fn sum(
    position: &Position,
    known: &FxHashMap<Part, Result<Form>>,
    forms: &mut Forms,
    meter: &mut Meter,
) -> Result<Form> {
    position.present().try_fold(Form::ZERO, |total, (part, copies)| {
        let multiple = forms.multiply(known[part].clone()?, copies, meter)?;
        forms.add(total, multiple, meter)
    })
}

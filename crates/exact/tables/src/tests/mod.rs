//! Tables beside the bare definition.

mod arithmetic;
mod behaviour;
mod generate;
mod plans;
mod random;
mod runs;

use std::sync::{Arc, Mutex};

use grundy_core::{Budget, Observer, Result};
use grundy_rules::{Interpreter, Oracle, Part, Reference, Rules};

use crate::store::{Order, Region};
use crate::{MovesTo, Tables};

/// Collects what `--verbose` would print.
#[derive(Default)]
struct Notes(Mutex<Vec<String>>);

impl Observer for Notes {
    fn note(&self, note: &str) {
        self.0.lock().unwrap().push(note.to_owned());
    }
}

impl Notes {
    fn budget(self: &Arc<Notes>) -> Budget {
        Budget::unlimited().with_observer(self.clone())
    }

    fn mention(&self, plan: &str) -> bool {
        self.0.lock().unwrap().iter().any(|note| note.contains(plan))
    }
}

fn rules(text: &str) -> Rules {
    Rules::from_text(text).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

/// The parts of the first kind up to `max`, the last field changing fastest.
fn parts_up_to(max: &[u64]) -> Vec<Part> {
    let (region, order) = (Region::up_to(max), Order::natural(max.len()));
    let mut fields = region.first(&order);
    let mut parts = vec![Part::of_ints(0, fields.clone())];
    while region.advance(&order.0, &mut fields) {
        parts.push(Part::of_ints(0, fields.clone()));
    }
    parts
}

fn table_by_definition(
    rules: &Rules,
    max: &[u64],
    search: &mut Reference,
    budget: &Budget,
) -> Result<Vec<Option<u64>>> {
    let mut interpreter = Interpreter::new(rules, budget);
    parts_up_to(max).iter().map(|part| interpreter.exists(part)?.then(|| search.part_value(part)).transpose()).collect()
}

fn moves_by_definition(rules: &Rules, part: &Part, target: u64, limit: usize, search: &mut Reference) -> MovesTo {
    let mut moves = MovesTo::default();
    let listed = Interpreter::new(rules, &Budget::unlimited()).moves(part, |found| {
        if search.value(rules.impartial().unwrap(), &found.result)? == target.into() {
            moves.count += 1;
            moves.first.push(found);
        }
        Ok(())
    });
    listed.unwrap();
    moves.first.truncate(limit);
    moves
}

/// The table of the first kind, for rules that never need the fallback.
fn table(tables: &mut Tables, max: &[u64], budget: &Budget) -> Result<Vec<Option<u64>>> {
    Ok(tables.fill(0, max, &mut |part| panic!("{part:?} went to the fallback"), budget)?.iter().collect())
}

fn tables_of(rules: &Rules) -> Tables {
    Tables::new(rules, rules.impartial().unwrap())
}

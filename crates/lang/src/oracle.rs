//! What answers the queries in a question.

use grundy_core::{Error, Int, Meter, Result};
use grundy_values::CanonicalForm;

use crate::ir::{Choice, Expr, Measure};
use crate::{Impartial, Partizan, Position, State, Value};

/// Answers `value`, `wins` and their kin for the [`Interpreter`](crate::Interpreter). Every part that it is asked about
/// exists.
pub trait Oracle {
    /// The Grundy value.
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int>;

    /// Whether the player about to move wins.
    fn wins(&mut self, position: &Position) -> Result<bool>;

    /// How many moves win.
    fn winning_moves(&mut self, position: &Position) -> Result<Int>;

    /// Any other question, with 1 and 0 for yes and no. The default is for an oracle that reads a law.
    fn measure(&mut self, _measure: Measure, _state: &State) -> Result<Int> {
        Err(Error::out_of_reach("no law gives scores, draws, best moves or remoteness"))
    }

    /// The canonical form. The default is for an oracle that reads a law of numbers.
    fn canonical_form(&mut self, _partizan: Partizan, _position: &Position) -> Result<CanonicalForm> {
        Err(Error::out_of_reach("this law gives no canonical forms"))
    }

    /// The genus, as it is written. The default is for an oracle that reads a law.
    fn genus(&mut self, _position: &Position) -> Result<String> {
        Err(Error::out_of_reach("this law gives no genus"))
    }

    /// How many choices of `size` of the items, repeats allowed, have a sum of the wanted outcome.
    ///
    /// The default tries every choice, and is the definition.
    fn choices(&mut self, choice: Choice, size: &Int, items: &[Position], meter: &mut Meter) -> Result<Int> {
        if items.is_empty() && !size.is_zero() {
            return Ok(Int::ZERO);
        }
        let size = usize::try_from(size).unwrap_or(usize::MAX);
        meter.budget().reserve(size.saturating_mul(size_of::<Position>()))?;
        let mut chosen = vec![0; size];
        let mut count = Int::ZERO;
        loop {
            meter.add(10 * (1 + size as u64))?;
            let terms = chosen.iter().flat_map(|&index| items[index].terms.iter().cloned()).collect();
            if self.wins(&Position { terms })? == choice.winning {
                count += Int::ONE;
            }
            let Some(last) = chosen.iter().rposition(|&index| index + 1 < items.len()) else { return Ok(count) };
            chosen[last] += 1;
            let restart = if choice.ordered { 0 } else { chosen[last] };
            chosen[last + 1..].fill(restart);
        }
    }

    /// A faster way to the value of a `Fold`, `Collect`, `Query` or `Choices` node of a question, given the values in
    /// the question's slots. It must be what enumeration would give; `None` leaves the node to the interpreter.
    ///
    /// Where such a node is the left side of `%`, the whole remainder is offered first.
    fn shortcut(&mut self, _expr: &Expr, _frame: &[Value]) -> Result<Option<Value>> {
        Ok(None)
    }
}

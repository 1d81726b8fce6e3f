//! Where the planner gets values, outcomes and laws.

use std::sync::Arc;

use grundy_automata::Automaton;
use grundy_core::{Error, Int, Period, Result, Status};
use grundy_logic::Need;
use grundy_rules::State;
use grundy_rules::ir::{KindId, Measure};
use grundy_rules::{ClosedForm, Impartial, Part, Partizan, Position, RuleMove};
use grundy_values::CanonicalForm;
use grundy_values::misere::{Class, Quotient};

use crate::thresholds::Thresholds;

/// The word that stands for a number that is not known, or does not fit.
pub const UNKNOWN: i64 = i64::MIN;

/// Answers what the planner cannot work out by counting. Every part that it is asked about exists.
pub trait Backend {
    /// How to choose among plans.
    fn thresholds(&self) -> &'static Thresholds;

    /// The Grundy value.
    fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Int>;

    /// The value of a sum of parts of a kind that has one field and no condition.
    fn value_of_heaps(&mut self, impartial: Impartial, kind: KindId, heaps: &[u64]) -> Result<Int> {
        self.value(impartial, &heaps.iter().map(|&heap| Part::of_ints(kind, [heap])).collect())
    }

    /// Whether the player about to move wins.
    fn wins(&mut self, position: &Position) -> Result<bool>;

    /// See [`Oracle::measure`](grundy_rules::Oracle::measure).
    fn measure(&mut self, measure: Measure, state: &State) -> Result<Int>;

    /// The canonical forms of many positions. A law may serve them together where each alone would be worked out.
    fn canonical_forms(&mut self, _partizan: Partizan, _positions: &[Position]) -> Result<Vec<CanonicalForm>> {
        Err(Error::out_of_reach("this backend gives no canonical forms"))
    }

    /// A misère quotient that covers the positions, if one is found, and their classes in it.
    fn misere_classes(&mut self, _positions: &[Position]) -> Result<Option<(Quotient, Vec<Class>)>> {
        Ok(None)
    }

    /// See [`Oracle::genus`](grundy_rules::Oracle::genus).
    fn genus(&mut self, _position: &Position) -> Result<String> {
        Err(Error::out_of_reach("this backend gives no genus"))
    }

    /// The values of many parts, with a column for each field. A value is [`UNKNOWN`] if a field is negative, or if it
    /// would take any work, or any law that the answer does not yet rest on.
    fn values_at_hand(&self, impartial: Impartial, kind: KindId, fields: &[&[i64]], values: &mut [i64]);

    /// The same where it is enough to tell 0 from the rest, so that a known winner will do.
    fn outcomes_at_hand(&self, impartial: Impartial, kind: KindId, fields: &[&[i64]], values: &mut [i64]) {
        self.values_at_hand(impartial, kind, fields, values);
    }

    /// Whether the value of a part has been worked out in full.
    fn is_in_table(&self, _part: &Part) -> bool {
        false
    }

    /// About how many steps it takes until a table holds a further part, if that is how its value would be found.
    fn table_steps(&self, _part: &Part) -> Option<u64> {
        None
    }

    /// The steps of a sieve of the winners up to a corner, if a loop of so many rounds is better off with that than
    /// with a table of values that takes `table_steps`.
    fn sieve_steps(&mut self, _corner: &Part, _table_steps: u64, _rounds: u64) -> Option<u64> {
        None
    }

    /// Fills that sieve, which is going to be read along the given field.
    fn sieve(&mut self, _corner: &Part, _along: Option<usize>) -> Result<()> {
        Ok(())
    }

    /// The moves of a part that leave a given value, with up to `limit` of them listed, if a table or a search has a
    /// quicker way to them than the interpreter.
    fn moves_to(&mut self, _part: &Part, _value: &Int, _limit: usize) -> Result<Option<(Int, Vec<RuleMove>)>> {
        Ok(None)
    }

    /// Whether [`Backend::moves_to`] takes next to no time for a part, however many moves it has.
    fn has_moves_at_hand(&self, _part: &Part) -> bool {
        false
    }

    /// The winning moves of a misère sum that the mover wins, if a theorem gives them for any number of parts.
    fn misere_moves(&mut self, _position: &Position, _limit: usize) -> Result<Option<WinningMoves>> {
        Ok(None)
    }

    /// A law that meets the need; under normal play, that of a kind's values meets the need for its outcomes.
    ///
    /// The law has to be proved by a search that has had about `steps` in all, earlier calls included. Without them
    /// nothing else can answer, so the whole search is worth while and a conjecture will do. If there is no law, this stops.
    fn law(&mut self, need: &Need, steps: Option<u64>) -> Result<Arc<LawForCounting>>;

    /// The proved law of a kind's values, if [`Backend::law`] has given it out.
    fn law_at_hand(&self, kind: KindId) -> Option<&Arc<LawForCounting>>;

    /// Hears that the answer in hand rests on a law.
    fn rely_on(&mut self, law: &Arc<LawForCounting>);
}

/// The winning moves of a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WinningMoves {
    /// How many there are.
    pub count: Int,
    /// The first few, each with the part that it replaces. Equal parts have their moves listed again.
    pub moves: Vec<(Part, RuleMove)>,
}

/// A law of a game in a form for counting. It only has to be right about the parts that exist.
#[derive(Clone, Debug)]
pub struct LawForCounting {
    /// What it gives.
    pub about: Need,
    /// `Proved` or `Conjectured`.
    pub status: Status,
    /// The law.
    pub body: LawBody,
    /// Whether the backend reads a value off it more slowly than a compiled automaton does.
    pub is_slow_to_read: bool,
}

/// The forms of law that the planner can count with.
#[derive(Clone, Debug)]
pub enum LawBody {
    /// Reads the fields and then the value; or for an outcome reads the fields, and accepts where the mover loses.
    Automaton(Automaton),
    /// For a kind with one field. An outcome is 0 where the mover loses.
    Period(Period),
    /// An expression whose free names are the fields: the value, or whether the mover loses.
    Expression(Arc<ClosedForm>),
}

impl LawBody {
    /// The entry of a period for a natural number.
    pub(crate) fn periodic_entry(&self, n: &Int) -> Option<Int> {
        if let LawBody::Period(period) = self { Some(period.value(n)) } else { None }
    }
}

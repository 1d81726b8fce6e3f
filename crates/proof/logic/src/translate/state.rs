//! What a translator keeps while it works.

use grundy_automata::{Automaton, Reduction, Tally};
use grundy_core::{Int, Result, Span};

use crate::{Formula, Linear, Var};

pub(super) struct Variable {
    pub(super) low: Int,
    pub high: Option<Int>,
    /// For a hidden variable, the formula that ties it to others.
    pub definition: Option<Formula>,
    pub origin: Origin,
}

/// What a hidden variable stands for, where a comparison can do better than its definition.
#[derive(Clone)]
pub(super) enum Origin {
    Other,
    /// The remainder of a sum by a constant.
    Remainder(Linear, u64),
    /// The quotient of a sum by a positive constant.
    Quotient(Linear, Int),
    /// A count of bits of a variable. It has no definition: see the module `tallies`.
    Tally(Tally, Var),
    /// The number of some tuples. It gets a definition only where it has to: see the module `counts`.
    Count(Ways),
}

/// The tuples of some variables for which a formula holds. How many there are depends on its other variables.
#[derive(Clone, Debug)]
pub struct Ways {
    /// The variables that are counted.
    pub vars: Vec<Var>,
    /// Which tuples count.
    pub guard: Formula,
}

impl Ways {
    /// The variables that the count depends on, ascending.
    pub fn given(&self) -> Vec<Var> {
        self.guard.free().iter().copied().filter(|var| !self.vars.contains(var)).collect()
    }
}

/// Gives the automaton that reads the given variables of some ways and then their number, whole or reduced.
pub type Counter<'c> = &'c dyn Fn(&Ways, Option<Reduction>) -> Result<Automaton>;

/// Where the evaluation so far has failed, in each of the two ways.
#[derive(Clone)]
pub(super) struct Faults {
    pub error: Formula,
    pub missing: Formula,
}

impl Default for Faults {
    fn default() -> Faults {
        Faults { error: Formula::truth(false), missing: Formula::truth(false) }
    }
}

impl Faults {
    pub fn either(&self) -> Formula {
        self.error.clone().or(self.missing.clone())
    }

    /// The faults of some values of `vars` for which `when` holds.
    pub fn reached(self, vars: &[Var], when: &Formula) -> Faults {
        let reached = |fault: Formula| Formula::exists(vars, when.clone().and(fault));
        Faults { error: reached(self.error), missing: reached(self.missing) }
    }
}

/// Of some ranges with constant ends, only every few items.
#[derive(Clone, Debug, Default)]
pub struct Classes(pub(super) Vec<Class>);

#[derive(Clone, Debug)]
pub(super) struct Class {
    pub(super) range: Span,
    /// How far its first item lies from that of the range.
    pub(super) offset: Int,
    pub(super) step: Int,
}

/// What a translation has met of ranges with constant ends.
#[derive(Default)]
pub(super) struct Splitting {
    pub(super) classes: Classes,
    pub(super) ranges: Vec<(Span, Var)>,
    /// The range whose low bits were last missed.
    pub(super) wanted: Option<Span>,
}

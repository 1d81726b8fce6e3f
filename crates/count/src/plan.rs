//! The plans.

/// A way to answer a loop without running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Plan {
    /// Compile the clauses to a digit automaton, and count its paths.
    Automaton,
    /// Where all that varies along a range is periodic, walk one period.
    Period,
    /// Tally the values of parts that vary independently, and combine the tallies by the Walsh–Hadamard transform.
    IndependentParts,
    /// The same where each range depends on one earlier name, with prefix sums in the transform's domain.
    NestedRanges,
    /// Run the rounds in order, up to the first that decides.
    Witness,
    /// Cut a range, or one period of it, into long pieces along which every condition stays the same.
    Pieces,
    /// Run every round, but the innermost range in machine words, and keep the totals of its stretches.
    Columns,
}

impl Plan {
    pub(crate) fn description(self) -> &'static str {
        match self {
            Plan::Automaton => "paths of a digit automaton",
            Plan::Period => "one period of each range",
            Plan::IndependentParts => "histograms of independent parts and the Walsh–Hadamard transform",
            Plan::NestedRanges => "prefix sums over nested ranges and the Walsh–Hadamard transform",
            Plan::Witness => "running it up to the first item that decides",
            Plan::Columns => "columns of machine words",
            Plan::Pieces => "pieces along which no condition changes",
        }
    }
}

//! Results of whole positions under any convention.

use grundy_core::Int;

/// What is wanted of a state. Its result is the mover's score, or else 1, 0 or -1 for a win, a draw or a loss.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// 1 if the result is at least this, and 0 if not.
    Reaches(Int),
    /// The result.
    Result,
    /// How many moves are made when the winner hurries and the loser delays; -1 for a draw.
    Remoteness,
}

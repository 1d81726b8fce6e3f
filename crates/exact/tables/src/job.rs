//! What the engine asks of compiled code, and what can stop it.

use crate::parts::SmallPart;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Fill a run of cells.
    Sweep,
    /// Count the moves of one part that leave a given value.
    Count,
}

/// Why a run stopped at a part.
pub enum Obstacle {
    /// This is its value, and the store has to make room for it.
    Large(u64),
    /// This part is not worked out, and is an option if it exists.
    Needs(SmallPart),
    /// Its moves have to be listed one by one.
    Unsure,
}

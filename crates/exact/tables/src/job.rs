//! What the engine asks of compiled code, and what can stop it.

use grundy_core::Result;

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

/// A part that has to be worked out before a sweep can go on.
pub struct Pending {
    pub part: SmallPart,
    /// How often it has been tried. The parts that have been tried form a line of play.
    pub tries: u8,
}

/// How often compiled code may stop at one missing option of a part, before all that are missing are listed at once.
pub const SINGLE_REQUESTS: u8 = 4;

/// How far a run of cells got.
pub struct Swept {
    /// How many parts of the run are done.
    pub done: u64,
    /// How many options compiled code turned to by itself.
    pub followed: u64,
    /// If it does that, and was stopped: the line of play from the next part of the run to the part that stopped it.
    pub line: Vec<Pending>,
    pub obstacle: Result<Option<Obstacle>>,
}

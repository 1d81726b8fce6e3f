//! What is wanted of a state.

use grundy_core::Int;

use crate::moves::LARGEST_SCORE;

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

impl Aim {
    /// The answer, given the result and perhaps the remoteness. For `Reaches`, a bound outside its window will do.
    pub(crate) fn answer(&self, (result, length): (i64, Option<i64>)) -> Option<Int> {
        match self {
            Aim::Reaches(least) => Some((Int::from(result) >= *least).into()),
            Aim::Result => Some(result.into()),
            Aim::Remoteness => length.map(Int::from),
        }
    }

    /// The answer where the mover either wins or loses. The remoteness does not follow from that.
    pub fn answer_if(&self, mover_wins: bool) -> Option<Int> {
        self.answer((if mover_wins { 1 } else { -1 }, None))
    }

    /// A window with no number inside, where it is enough to know on which side of that the result lies.
    pub(crate) fn window(&self) -> Option<(i64, i64)> {
        let Aim::Reaches(least) = self else { return None };
        i64::try_from(least)
            .ok()
            .filter(|least| least.unsigned_abs() < LARGEST_SCORE as u64)
            .map(|least| (least - 1, least))
    }
}

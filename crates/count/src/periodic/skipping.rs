//! What a walk may skip, and how many visits it can afford.

use grundy_core::{Error, Int, Result};
use grundy_rules::Impartial;
use grundy_rules::ir::Expr;

use crate::Thresholds;
use crate::effort::Effort;
use crate::plan::Plan;

/// Ranges up to this length are walked in full.
pub(super) const SHORT_RANGE: u32 = 48;

/// About what one visit costs, in steps.
const STEPS_PER_VISIT: u64 = 120;

/// What a walk makes of the item of its clauses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    /// The item, a number or a condition, has to be periodic.
    Periodic,
    /// The items are added, so they may be a polynomial within a residue class.
    Sum,
    /// The least or greatest item is wanted, so they may be linear within a class, whose last one is visited too.
    Extreme,
    /// The value of a position.
    Value(Impartial),
    /// The outcome of a position.
    Outcome,
    /// The moves that change the value of a position by a given amount.
    Moves(Impartial),
}

/// How a walk skips.
pub(crate) struct Skipping<'s> {
    pub(super) item: &'s Expr,
    pub(super) usage: Use,
    pub(super) effort: Effort,
    /// How many more hits are wanted. For them, further members of a class are visited, in order and with no weight.
    pub(super) repeats: usize,
    /// Whether the walk is inside a stretch, whose pattern has paid for the short loops.
    pub(super) is_in_stretch: bool,
    pub(super) visits_left: u64,
    most_plain_visits: u64,
    /// Whether consecutive items are taken by pieces.
    pub(super) by_pieces: bool,
    /// The value that a move has to leave, under [`Use::Value`].
    pub(super) wanted: Option<&'s Int>,
    pub(super) surveys: u32,
    /// The items of the pieces so far.
    pub(super) covered: Int,
}

impl<'s> Skipping<'s> {
    pub fn new(item: &'s Expr, usage: Use, effort: Effort, thresholds: &Thresholds) -> Skipping<'s> {
        Skipping {
            item,
            usage,
            effort,
            repeats: 0,
            is_in_stretch: false,
            visits_left: thresholds.most_visits.min(effort.in_all / STEPS_PER_VISIT),
            most_plain_visits: thresholds.most_plain_visits,
            by_pieces: false,
            wanted: None,
            surveys: 0,
            covered: Int::ZERO,
        }
    }

    /// For [`Plan::Period`] or [`Plan::Pieces`].
    pub fn following(self, plan: Plan) -> Skipping<'s> {
        Skipping { by_pieces: plan == Plan::Pieces, ..self }
    }

    pub fn wanting(self, wanted: Option<&'s Int>) -> Skipping<'s> {
        Skipping { wanted, ..self }
    }

    pub fn repeating(self, repeats: usize) -> Skipping<'s> {
        Skipping { repeats, ..self }
    }

    pub fn hear_of_hit(&mut self) {
        self.repeats = self.repeats.saturating_sub(1);
    }

    /// Pays for a loop that is not skipped along.
    pub fn afford_in_full(&mut self, items: &Int) -> Result<()> {
        if self.is_in_stretch {
            return Ok(());
        }
        if *items > SHORT_RANGE.into() {
            self.visits_left = self.visits_left.min(self.most_plain_visits);
        }
        self.afford(items)
    }

    pub(super) fn afford(&mut self, items: &Int) -> Result<()> {
        if !self.is_in_stretch {
            let left = u64::try_from(items).ok().and_then(|items| self.visits_left.checked_sub(items));
            self.visits_left = left.ok_or_else(|| Error::out_of_reach("the periods are too long to walk"))?;
        }
        Ok(())
    }
}

//! Counting and listing winning moves.

use grundy_core::{Int, Result};
use grundy_rules::{Impartial, Interpreter, Oracle, Part, Position, RuleMove};

use super::Solver;

/// A winning move of the part at index `term` of a position.
#[derive(Clone)]
pub(crate) struct WinningMove {
    pub term: usize,
    pub made: RuleMove,
}

impl Solver<'_> {
    /// How many moves win a normalised position, and the first `limit` of them. Each copy of a part has its own moves.
    pub fn count_winning(&mut self, position: &Position, limit: usize) -> Result<(Int, Vec<WinningMove>)> {
        let found = self.winning_moves_of(position, limit)?;
        let locate = |(from, made): (Part, RuleMove)| WinningMove {
            term: position.terms.partition_point(|(part, _)| *part < from),
            made,
        };
        Ok((found.count, found.moves.into_iter().map(locate).collect()))
    }

    /// Hands over winning moves one by one until `take` has enough. It serves where there are too many moves to count.
    pub fn find_winning(&mut self, position: &Position, mut take: impl FnMut(WinningMove) -> bool) -> Result<()> {
        self.wins(position)?;
        let total = self.total_for_moves(position)?;
        for (term, (part, _)) in position.terms.iter().enumerate() {
            let rest = self.value_beside(part, &total)?;
            let has_enough = Interpreter::new(self.rules, &self.budget).moves_until(part, |made| {
                Ok(self.judge_move(position, term, &rest, &made)?.0 && take(WinningMove { term, made }))
            })?;
            if has_enough {
                break;
            }
        }
        Ok(())
    }

    /// The value of the position, if moves are to be judged by values and not by outcomes.
    pub fn total_for_moves(&self, position: &Position) -> Result<Option<(Impartial, Int)>> {
        let Some(impartial) = self.rules.impartial() else { return Ok(None) };
        Ok(self.total_at_hand(impartial, position)?.map(|total| (impartial, total)))
    }

    /// The value of all but one copy of a part, given that of the whole. A move in the part wins if it leaves the same.
    pub fn value_beside(&mut self, part: &Part, total: &Option<(Impartial, Int)>) -> Result<Option<(Impartial, Int)>> {
        let Some((impartial, total)) = total else { return Ok(None) };
        Ok(Some((*impartial, total ^ self.part_value(*impartial, part)?)))
    }

    /// Whether a move in the part at index `term` wins, and the value that it leaves if `rest` gives that.
    pub fn judge_move(
        &mut self,
        position: &Position,
        term: usize,
        rest: &Option<(Impartial, Int)>,
        made: &RuleMove,
    ) -> Result<(bool, Option<Int>)> {
        self.budget.spend(20)?;
        let Some((impartial, rest)) = rest else {
            return Ok((!self.wins(&position.after_move(term, &made.result))?, None));
        };
        let value = rest ^ self.value(*impartial, &made.result)?;
        Ok((value.is_zero(), Some(value)))
    }
}

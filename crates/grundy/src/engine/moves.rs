//! Counting and listing winning moves.

use grundy_core::{Int, Result};
use grundy_rules::{Interpreter, Oracle, Part, Position, RuleMove};

use super::Inquiry;

/// A winning move of the part at index `term` of a position.
#[derive(Clone)]
pub(crate) struct WinningMove {
    pub term: usize,
    pub made: RuleMove,
}

impl Inquiry<'_> {
    /// How many moves win a normalised position, and the first `limit` of them. Each copy of a part has its own moves.
    pub fn count_winning(&mut self, position: &Position, limit: usize) -> Result<(Int, Vec<WinningMove>)> {
        let (rules, budget) = (self.rules, self.budget.clone());
        let found = match self.moves_as_nim_heaps(position, limit)? {
            Some(found) => found,
            None => grundy_count::winning_moves(rules, position, limit, self, &budget)?,
        };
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
            let target = self.target(position, term, total.as_ref())?;
            let has_enough = Interpreter::new(self.rules, &self.budget).moves_until(part, |made| {
                Ok(self.move_wins(position, term, target.as_ref(), &made)? && take(WinningMove { term, made }))
            })?;
            if has_enough {
                break;
            }
        }
        Ok(())
    }

    /// The value of the position, if moves are to be judged by values and not by outcomes.
    pub fn total_for_moves(&self, position: &Position) -> Result<Option<Int>> {
        if self.rules.is_misere() { Ok(None) } else { self.total_at_hand(position) }
    }

    /// The value that a move in one part must leave there in order to win.
    fn target(&mut self, position: &Position, term: usize, total: Option<&Int>) -> Result<Option<Int>> {
        total.map(|total| Ok(total ^ self.part_value(&position.terms[term].0)?)).transpose()
    }

    fn move_wins(&mut self, position: &Position, term: usize, target: Option<&Int>, made: &RuleMove) -> Result<bool> {
        self.budget.spend(20)?;
        match target {
            Some(target) => Ok(self.value(&made.result)? == *target),
            None => Ok(!self.wins(&position.after_move(term, &made.result))?),
        }
    }
}

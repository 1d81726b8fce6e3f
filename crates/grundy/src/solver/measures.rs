//! Results, best moves and remoteness of whole positions, under any convention.

use grundy_core::{Int, Result};
use grundy_minimax::Aim;
use grundy_rules::ir::Measure;
use grundy_rules::{Interpreter, Oracle, Ply, State};

use super::Solver;
use super::partizan::ValuedPosition;
use crate::goal::Goal;

impl Solver<'_> {
    /// See [`Oracle::measure`].
    pub fn measure_of(&mut self, measure: Measure, state: &State) -> Result<Int> {
        Ok(match measure {
            Measure::Wins => self.reaches(state, Int::ONE)?.into(),
            Measure::Loses => (!self.reaches(state, Int::ZERO)?).into(),
            Measure::Draws => (!self.reaches(state, Int::ONE)? && self.reaches(state, Int::ZERO)?).into(),
            Measure::Result => self.result(state)?,
            Measure::WinningMoves if self.reaches(state, Int::ONE)? => {
                match self.winning_moves_in_safe_play(&state.position)? {
                    Some(count) => count,
                    None => self.moves_reaching(state, &Int::ONE, 0)?.0,
                }
            }
            Measure::WinningMoves => Int::ZERO,
            Measure::BestMoves => match self.result(state)? {
                best if best.is_one() && self.rules.convention().is_plain() => self.winning_moves(&state.position)?,
                best => self.moves_reaching(state, &best, 0)?.0,
            },
            Measure::Remoteness => self.aim_at(Aim::Remoteness, state)?,
        })
    }

    /// The mover's score, or else 1, 0 or -1 for a win, a draw or a loss.
    pub fn result(&mut self, state: &State) -> Result<Int> {
        match self.rules.convention().is_plain() {
            true => self.wins(&state.position).map(|wins| if wins { Int::ONE } else { Int::NEG_ONE }),
            false => self.aim_at(Aim::Result, state),
        }
    }

    /// Whether the mover's result is at least `least`.
    pub fn reaches(&mut self, state: &State, least: Int) -> Result<bool> {
        match self.rules.convention() {
            convention if !convention.is_scoring && !(Int::ZERO..=Int::ONE).contains(&least) => Ok(least < Int::ZERO),
            convention if convention.is_plain() => self.wins(&state.position),
            _ => Ok(self.aim_at(Aim::Reaches(least), state)?.is_one()),
        }
    }

    /// The result of a move of the part at index `term`, for its maker.
    pub fn result_of_move(&mut self, state: &State, term: usize, ply: &Ply) -> Result<Int> {
        match ply.ending {
            Some(ending) => Ok((ending as i8).into()),
            None => self.result(&state.after(term, ply, self.rules.convention())).map(|next| ply.result_from(next)),
        }
    }

    /// Whether that result is at least `least`, which may be far quicker to tell.
    pub fn move_reaches(
        &mut self,
        (state, valued): (&State, Option<&ValuedPosition>),
        term: usize,
        ply: &Ply,
        least: &Int,
    ) -> Result<bool> {
        if let Some(valued) = valued.filter(|_| least.is_one())
            && self.suits_forms(valued, state, ply)?
        {
            return self.wins_by_forms(valued, state, term, ply);
        }
        if *least < Int::ZERO && !self.rules.convention().is_scoring {
            return Ok(true);
        }
        if let Some(ending) = ply.ending {
            return Ok(Int::from(ending as i8) >= *least);
        }
        let next = state.after(term, ply, self.rules.convention());
        match ply.again {
            true => self.reaches(&next, least - &ply.gain),
            false => self.reaches(&next, &ply.gain - least + Int::ONE).map(|reaches| !reaches),
        }
    }

    /// How many moves have a result of at least `least`, and the first `limit` of them with the indices of their parts.
    pub fn moves_reaching(&mut self, state: &State, least: &Int, limit: usize) -> Result<(Int, Vec<(usize, Ply)>)> {
        let (mut count, mut first, valued) = (Int::ZERO, Vec::new(), self.valued(&state.position)?);
        for (term, (part, copies)) in state.position.terms.iter().enumerate() {
            let start = first.len();
            Interpreter::new(self.rules, &self.budget).plies(part, state.mover, true, |ply| {
                if self.move_reaches((state, valued.as_ref()), term, &ply, least)? {
                    count += copies;
                    first.extend((first.len() < limit).then_some((term, ply)));
                }
                Ok(false)
            })?;
            // Each copy of a part has its own moves.
            let repeats = usize::try_from((copies - Int::ONE) * Int::from(first.len() - start)).unwrap_or(usize::MAX);
            (start..).take(repeats.min(limit - first.len())).for_each(|index| first.push(first[index].clone()));
        }
        Ok((count, first))
    }

    fn aim_at(&mut self, aim: Aim, state: &State) -> Result<Int> {
        if matches!(aim, Aim::Result | Aim::Reaches(_))
            && let Some(wins) = self.wins_beside_a_conjecture(state)?
            && let Some(answer) = aim.answer_if(wins)
        {
            return Ok(answer);
        }
        self.store.whole.minimax.known(&aim, state).map_or_else(|| self.settle(Goal::Result(aim, state.clone())), Ok)
    }
}

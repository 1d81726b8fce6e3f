//! `value`, `wins` and `winning_moves` of a position, which may hold sums over long ranges.

use grundy_core::Result;
use grundy_rules::Impartial;
use grundy_rules::ir::{ArithOp, Expr, FoldOp, Node, Query};

use super::term::Frame;
use super::{Selection, Term, Translator, unsupported};
use crate::{Case, Formula, Linear, Part, Position, Var};

impl Translator<'_> {
    pub(super) fn query(&mut self, query: Query, about: &Expr, frame: &mut Frame) -> Result<Term> {
        let mut families = Vec::new();
        let written = self.summands(about, frame, &mut families)?;
        self.require_parts(&written)?;
        let Some(impartial) = self.rules.impartial().filter(|_| !families.is_empty()) else {
            return Ok(match query {
                Query::Value(impartial) => Term::Number(self.value(impartial, &written)?),
                Query::Wins => Term::Truth(!self.loses(&written)?),
                Query::WinningMoves => Term::Number(self.moves_within(&[], &Formula::truth(true), &written, None)?),
            });
        };
        let mut total = self.value(impartial, &written)?;
        for Selection { vars, guard, item } in &families {
            let value = self.value(impartial, &item.clone().into_position())?;
            let value = self.long_xor(vars, guard, &value)?;
            total = self.arithmetic(ArithOp::BitXor, &total, &value)?;
        }
        Ok(match query {
            Query::Value(_) => Term::Number(total),
            Query::Wins => Term::Truth(!self.is_zero(&total)?),
            Query::WinningMoves => {
                let mut count = self.moves_within(&[], &Formula::truth(true), &written, Some((impartial, &total)))?;
                for Selection { vars, guard, item } in families {
                    count =
                        count + self.moves_within(&vars, &guard, &item.into_position(), Some((impartial, &total)))?;
                }
                Term::Number(count)
            }
        })
    }

    /// The parts of a position that can be written out. The sums over long ranges go to `families`.
    fn summands(&mut self, position: &Expr, frame: &mut Frame, families: &mut Vec<Selection>) -> Result<Position> {
        match &position.node {
            Node::Plus(left, right) => {
                self.summands(left, frame, families)?.plus(&self.summands(right, frame, families)?)
            }
            Node::Fold(FoldOp::Gather, inner) if self.counter.is_some() && self.rules.impartial().is_some() => {
                if let Some(written) = self.gathered(inner, frame)? {
                    return Ok(written);
                }
                families.push(self.each(&inner.clauses, frame, &mut |this, frame| this.existing(&inner.item, frame))?);
                Ok(Position::of([]))
            }
            _ => self.term(position, frame).map(Term::into_position),
        }
    }

    /// The number of winning moves in a position, added over some tuples. It is played alone, or else it belongs to a
    /// sum whose value is `total`.
    fn moves_within(
        &mut self,
        vars: &[Var],
        guard: &Formula,
        position: &Position,
        total: Option<(Impartial, &Linear)>,
    ) -> Result<Linear> {
        self.counter.ok_or_else(unsupported)?;
        let mut count = Linear::default();
        for Case { when, parts } in &position.cases {
            for (index, part) in parts.iter().enumerate() {
                let guard = Formula::all([guard.clone(), when.clone(), self.less(&Linear::default(), &part.copies)?]);
                let moves = self.moves_of(part)?;
                self.fail_if(Formula::exists(vars, guard.clone().and(moves.error)));
                let mut rest = parts.clone();
                rest[index].copies = part.copies.clone() - 1;
                for rule in moves.rules {
                    let wins = match total {
                        Some((impartial, total)) => self.changes_value_by(impartial, part, &rule.result, total)?,
                        None => self.loses(&rule.result.plus(&Position::of(rest.iter().cloned()))?)?,
                    };
                    let guard = Formula::all([guard.clone(), rule.legal, wins]);
                    count = count + self.long_sum(&[vars, &rule.choices].concat(), &guard, &part.copies)?;
                }
            }
        }
        Ok(count)
    }

    /// Where the values of one copy of a part and of what replaces it xor to `change`.
    pub fn changes_value_by(
        &mut self,
        impartial: Impartial,
        part: &Part,
        result: &Position,
        change: &Linear,
    ) -> Result<Formula> {
        let after = self.value(impartial, result)?;
        let before = self.value(impartial, &Position::of([Part { copies: 1.into(), ..part.clone() }]))?;
        let difference = self.apply(ArithOp::BitXor, &after, &before)?;
        self.equal(&difference, change)
    }
}

//! Checking `value`, `wins` and their kin.

use grundy_core::{Result, Span};

use super::Checker;
use super::constants::constant;
use crate::ir::{Class, Expr, Measure, Node, Query};
use crate::{Type, Value};

impl Checker<'_> {
    pub(super) fn value_of(&mut self, position: Expr, span: Span) -> Result<Expr> {
        let convention = self.declared.convention;
        if let Some(partizan) = convention.partizan() {
            return self.class(Class::CanonicalForm(partizan), position, span);
        }
        let error = || convention.no_value_error().at(self.frame.source.place(span));
        let impartial = convention.impartial().ok_or_else(error)?;
        self.query(Query::Value(impartial), position, span)
    }

    pub(super) fn genus_of(&mut self, position: Expr, span: Span) -> Result<Expr> {
        if !self.declared.convention.is_plain() {
            let error = self.error(span, "only an impartial game under normal or misère play has a genus");
            return Err(error.hint("ask `wins(...)` or `loses(...)`"));
        }
        self.class(Class::Genus, position, span)
    }

    fn class(&mut self, class: Class, about: Expr, span: Span) -> Result<Expr> {
        let about = Box::new(self.convert(about, Type::POSITION)?);
        self.make(Node::Class(class, about), if class == Class::Genus { Type::TEXT } else { Type::FORM }, span)
    }

    /// The arguments are a position and, if there is a second, the player to move.
    pub(super) fn measure(&mut self, measure: Measure, mut arguments: Vec<Expr>, span: Span) -> Result<Expr> {
        let convention = self.declared.convention;
        let mover = match arguments.split_off(1).pop() {
            Some(mover) if !convention.has_players => return Err(self.needs_players("saying who moves", mover.span)),
            Some(mover) => self.convert(mover, Type::INT)?,
            None => Expr::int(convention.first_mover, span),
        };
        let position = arguments.remove(0);
        match measure {
            Measure::Result if !convention.is_scoring => {
                let error = self.error(span, "this game has no score");
                Err(error.hint("a scoring game has `gain` in a rule, or a `payoff`; here, ask `wins(...)`"))
            }
            Measure::Remoteness if convention.is_scoring => {
                Err(self.error(span, "a scoring game has no remoteness").hint("ask `score(...)`"))
            }
            Measure::Wins if convention.is_plain() => self.query(Query::Wins, position, span),
            Measure::WinningMoves if convention.is_plain() => self.query(Query::WinningMoves, position, span),
            Measure::Loses if convention.is_plain() => {
                self.query(Query::Wins, position, span).and_then(|it| self.not(it))
            }
            // The winner is still sought, since play may fail or loop.
            Measure::Draws if convention.is_plain() => {
                let (wins, never) =
                    (self.query(Query::Wins, position, span)?, constant(Value::Bool(false), Type::BOOL, span));
                self.make(Node::And(Box::new(wins), Box::new(never)), Type::BOOL, span)
            }
            _ => {
                let position = self.convert(position, Type::POSITION)?;
                self.make(Node::Measure(measure, Box::new(position), Box::new(mover)), measure.ty(), span)
            }
        }
    }

    fn query(&mut self, query: Query, about: Expr, span: Span) -> Result<Expr> {
        let about = Box::new(self.convert(about, Type::POSITION)?);
        self.make(Node::Query(query, about), if query == Query::Wins { Type::BOOL } else { Type::INT }, span)
    }
}

//! A position of a game with rules, to solve and to play.

use std::time::Duration;

use grundy_core::{
    Budget, Error, Figure, FigureMove, Int, Move, Playable, Result, Solution, SolveOptions, Source, with_deep_stack,
};
use grundy_graph::Header;
use grundy_rules::{Position, State};

use crate::drawing::draw;
use crate::evidence::Evidence;
use crate::figures::{figure_moves, figures};
use crate::input::{is_list_of_parts, parse_position, read_parts, with_quotes};
use crate::legal_move::{LegalMove, each_move, grid_field};
use crate::listing::describe_in;
use crate::long_sum::{LongSum, is_long_sum};
use crate::turn::Turn;
use crate::typed_move::{TypedMove, term_of};
use crate::{Game, PartMove};

/// About how long a part takes to sort among millions.
const SORTING_TIME_PER_PART: Duration = Duration::from_nanos(500);

/// A position that a [`Game`] has checked, with a player to move. It is [`Playable`], and answers in values too.
#[derive(Clone, Debug)]
pub struct RulesPosition {
    pub(crate) game: Game,
    pub(crate) turn: Turn,
    /// What the position itself rests on: its text may ask questions, as in `heap(value(heap(1e18)))`.
    pub(crate) evidence: Evidence,
}

impl Game {
    /// The game at a position that is given as a value. What its text would be refused for is bad input here too.
    pub fn at(&self, position: &crate::Position, budget: &Budget) -> Result<RulesPosition> {
        Ok(self.starting_at(normalised(position.checked(&self.rules, budget)?, budget)?, Evidence::default()))
    }

    /// `position` is normalised.
    fn starting_at(&self, position: Position, evidence: Evidence) -> RulesPosition {
        let turn = Turn::first(State { position, mover: self.rules.convention().first_mover });
        RulesPosition { game: self.clone(), turn, evidence }
    }

    /// The sum of values and texts, which one call from Python may mix. It is no part of the stable interface.
    #[doc(hidden)]
    pub fn at_mixed(&self, values: &crate::Position, texts: &[String], budget: &Budget) -> Result<Box<dyn Playable>> {
        self.sum(values.checked(&self.rules, budget)?, texts, None, Header::Unstated, budget)
    }

    /// The sum of `positions`, as [`Game::solve`] reads them, and of the parts whose bare fields are in `file`.
    pub fn position(
        &self,
        positions: &[impl AsRef<str>],
        file: Option<&Source>,
        budget: &Budget,
    ) -> Result<Box<dyn Playable>> {
        self.position_under_header(positions, file, Header::Unstated, budget)
    }

    /// The same, where the file may be said to have a header or none.
    #[doc(hidden)]
    pub fn position_under_header(
        &self,
        positions: &[impl AsRef<str>],
        file: Option<&Source>,
        header: Header,
        budget: &Budget,
    ) -> Result<Box<dyn Playable>> {
        self.sum(Position::default(), positions, file, header, budget)
    }

    fn sum(
        &self,
        mut position: Position,
        positions: &[impl AsRef<str>],
        file: Option<&Source>,
        header: Header,
        budget: &Budget,
    ) -> Result<Box<dyn Playable>> {
        if position.terms.is_empty() && positions.is_empty() && file.is_none() {
            let (kind, fields) = self.first_kind();
            let hint = format!("give the fields of each part, as `{}`, or a sum of `{kind}(...)`", fields.join(","));
            return Err(Error::input("no position is given").hint(hint));
        }
        self.with_solver(budget, |solver| {
            if let Some(file) = file {
                position.terms.append(&mut read_parts(solver, file, header)?.terms);
            }
            let mut long_sums = Vec::new();
            for typed in positions {
                let text = &*with_quotes(&self.rules, typed.as_ref());
                let may_be_long = text.contains("sum") && self.rules.impartial().is_some();
                if may_be_long && is_long_sum(&self.rules.position(Source::new("position", text), budget)?) {
                    // The line break ends any comment in the text.
                    long_sums.push(if text.contains('#') { format!("({text}\n)") } else { text.to_owned() });
                } else if is_list_of_parts(&self.rules.kinds()[0], text) {
                    position.terms.extend(read_parts(solver, &Source::new("position", text), Header::Absent)?.terms);
                } else {
                    position.terms.extend(parse_position(solver, text)?.terms);
                }
            }
            let (position, evidence) = (normalised(position, budget)?, solver.evidence.clone());
            if !long_sums.is_empty() {
                long_sums.extend((!position.terms.is_empty()).then(|| self.rules.show(&position).to_string()));
                let text = long_sums.join(" + ");
                return Ok(Box::new(LongSum { game: self.clone(), text, evidence }) as Box<dyn Playable>);
            }
            Ok(Box::new(self.starting_at(position, evidence)) as Box<dyn Playable>)
        })
    }
}

fn normalised(position: Position, budget: &Budget) -> Result<Position> {
    budget.reserve_time(SORTING_TIME_PER_PART.mul_f64(position.terms.len() as f64), "sorting the parts")?;
    Ok(position.normalised())
}

impl Playable for RulesPosition {
    fn draw(&self) -> String {
        draw(&self.game.rules, &self.turn.state.position)
    }

    fn move_help(&self) -> String {
        let (rules, terms) = (&self.game.rules, &self.turn.state.position.terms);
        let first = self.legal_moves(1, &Budget::unlimited().with_steps(1_000_000)).unwrap_or_default();
        let example = first.first().map(|first| format!(", such as `{}`", first.notation)).unwrap_or_default();
        if terms.iter().any(|(part, _)| grid_field(rules, part).is_some()) {
            return format!("Type the cells that change, or the new grid{example}. A cell is written `b2` or `b2=x`.");
        }
        format!("Type a part, `->` and what it becomes{example}. The fields alone stand for a part.")
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        Solution::or_unknown(self.game.with_solver(budget, |solver| {
            solver.evidence = self.evidence.clone();
            solver.solve(&self.turn, options)
        }))
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.first_moves(limit, budget, |legal| describe_in(&self.game.rules, &self.turn.state.position, legal))
    }

    fn play(&self, notation: &str, budget: &Budget) -> Result<Box<dyn Playable>> {
        self.game.with_solver(budget, |solver| {
            let typed = TypedMove::read(solver, notation, &self.turn.state.position, &|| self.move_help())?;
            Ok(Box::new(self.moved(&typed, budget)?) as Box<dyn Playable>)
        })
    }

    fn is_extra_turn(&self) -> bool {
        self.turn.is_extra
    }

    fn players(&self) -> Option<[&str; 2]> {
        let mover = self.turn.state.mover;
        self.game.rules.players().map(|names| [&*names[mover], &names[1 - mover]])
    }

    fn points(&self) -> Option<[Int; 2]> {
        self.game.rules.convention().is_scoring.then(|| self.turn.points.clone())
    }

    fn figures(&self, limit: usize) -> Vec<Figure> {
        figures(&self.game.rules, &self.turn.state.position, limit)
    }

    fn figure_moves(&self, figure: usize, limit: usize, budget: &Budget) -> Result<Vec<FigureMove>> {
        if limit == 0 || self.turn.ending.is_some() {
            return Ok(Vec::new());
        }
        with_deep_stack(|| figure_moves(&self.game.rules, &self.turn.state, figure, limit, budget))
    }
}

impl RulesPosition {
    /// The one form of the sum: each part once and in ascending order, with its bags sorted. After a move that ends
    /// the game, it is the position as it was last seen.
    pub fn position(&self) -> crate::Position {
        crate::Position::of(&self.game.rules, &self.turn.state.position)
    }

    /// The first `limit` legal moves, in the order of [`Playable::legal_moves`].
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<Vec<PartMove>> {
        let terms = &self.turn.state.position.terms;
        self.first_moves(limit, budget, |legal| PartMove::of(&self.game.rules, &terms[legal.term].0, &legal.ply))
    }

    /// The position after one copy of `part` has become `result`. An illegal move is bad input that says why.
    ///
    /// Where moves differ only in their ending, gain or `again`, [`RulesPosition::after_move`] tells them apart.
    pub fn after(&self, part: &crate::Part, result: &crate::Position, budget: &Budget) -> Result<RulesPosition> {
        with_deep_stack(|| self.moved(&self.typed(part, result, budget)?, budget))
    }

    /// The position after a move that [`RulesPosition::moves`] or [`RulesPosition::winning_moves`] has given.
    pub fn after_move(&self, made: &PartMove, budget: &Budget) -> Result<RulesPosition> {
        let mut typed = self.typed(&made.part, &made.result, budget)?;
        (typed.ending, typed.gain, typed.again) = (made.rules_ending(), Some(made.gain.clone()), made.again);
        with_deep_stack(|| self.moved(&typed, budget))
    }

    fn typed(&self, part: &crate::Part, result: &crate::Position, budget: &Budget) -> Result<TypedMove> {
        let rules = &self.game.rules;
        let part = crate::Position::from(part.clone()).checked(rules, budget)?;
        let term = term_of(rules, &self.turn.state.position, &part, &|| self.move_help())?;
        let result = result.checked(rules, budget)?.normalised();
        Ok(TypedMove { term: Some(term), result: Some(result), ..TypedMove::default() })
    }

    fn first_moves<M>(&self, limit: usize, budget: &Budget, show: impl Fn(&LegalMove) -> M) -> Result<Vec<M>> {
        let mut moves = Vec::new();
        if limit > 0 && self.turn.ending.is_none() {
            let take = |legal| {
                moves.push(show(&legal));
                Ok(moves.len() == limit)
            };
            with_deep_stack(|| each_move(&self.game.rules, &self.turn.state, false, budget, take))?;
        }
        Ok(moves)
    }

    fn moved(&self, typed: &TypedMove, budget: &Budget) -> Result<RulesPosition> {
        if self.turn.ending.is_some() {
            return Err(Error::input("the game is over"));
        }
        let rules = &self.game.rules;
        let turn = self.turn.after(&typed.find(rules, &self.turn.state, budget)?, rules.convention());
        let evidence = Some(self.evidence.clone()).filter(|it| !it.status().is_certain()).unwrap_or_default();
        Ok(RulesPosition { game: self.game.clone(), turn, evidence })
    }
}

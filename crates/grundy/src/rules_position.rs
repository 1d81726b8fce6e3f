//! A position of a game with rules, to solve and to play.

use std::collections::BTreeSet;
use std::time::Duration;

use dashu_int::ops::{SquareRoot, UnsignedAbs};
use grundy_core::{
    Budget, Error, Int, Move, Playable, Result, Solution, SolveOptions, Source, StopReason, with_deep_stack,
};
use grundy_graph::Header;
use grundy_rules::{Interpreter, Part, Position, RuleMove, Rules};

use crate::evidence::Evidence;
use crate::input::{is_list_of_parts, parse_position, read_parts};
use crate::listing::describe;
use crate::long_sum::{LongSum, is_long_sum};
use crate::{Game, PartMove};

/// The most parts that are drawn, and the largest heap that is drawn as a row of stones.
const DRAWN_PARTS: usize = 30;
const DRAWN_STONES: usize = 50;

/// The steps spent on looking for a typed move among all the moves of a part.
const CHECKING_STEPS: u64 = 200_000_000;

/// About how long a part takes to sort among millions.
const SORTING_TIME_PER_PART: Duration = Duration::from_nanos(500);

/// A position that a [`Game`] has checked, with a player to move. It is [`Playable`], and answers in values too.
#[derive(Clone, Debug)]
pub struct RulesPosition {
    pub(crate) game: Game,
    /// Normalised.
    pub(crate) position: Position,
    /// What the position itself rests on: its text may ask questions, as in `heap(value(heap(1e18)))`.
    pub(crate) evidence: Evidence,
}

impl Game {
    /// The game at a position that is given as a value. What its text would be refused for is bad input here too.
    pub fn at(&self, position: &crate::Position, budget: &Budget) -> Result<RulesPosition> {
        let position = normalised(position.checked(&self.rules, budget)?, budget)?;
        Ok(RulesPosition { game: self.clone(), position, evidence: Evidence::default() })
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

    pub(crate) fn position_under_header(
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
            for text in positions.iter().map(AsRef::as_ref) {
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
            Ok(Box::new(RulesPosition { game: self.clone(), position, evidence }) as Box<dyn Playable>)
        })
    }
}

fn normalised(position: Position, budget: &Budget) -> Result<Position> {
    budget.reserve_time(SORTING_TIME_PER_PART.mul_f64(position.terms.len() as f64), "sorting the parts")?;
    Ok(position.normalised())
}

impl Playable for RulesPosition {
    fn draw(&self) -> String {
        let terms = &self.position.terms;
        let shown = terms.iter().take(DRAWN_PARTS);
        let names: Vec<String> =
            shown.map(|term| self.game.rules.show(&Position { terms: vec![term.clone()] }).to_string()).collect();
        let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).min(DRAWN_STONES);
        let line = |(name, (part, _)): (&String, &(Part, Int))| {
            let size =
                if let [only] = &part.fields[..] { only.as_int().and_then(|n| usize::try_from(n).ok()) } else { None };
            let stones = "●".repeat(size.filter(|&size| size <= DRAWN_STONES).unwrap_or(0));
            format!("{name:width$}  {stones}").trim_end().to_owned()
        };
        let mut lines: Vec<String> = names.iter().zip(terms).map(line).collect();
        match terms.len() {
            0 => lines.push("nothing".to_owned()),
            count if count > DRAWN_PARTS => lines.push(format!("and {} more", count - DRAWN_PARTS)),
            _ => {}
        }
        lines.join("\n")
    }

    fn move_help(&self) -> String {
        let first = self.legal_moves(1, &Budget::unlimited().with_steps(1_000_000)).unwrap_or_default();
        let example = first.first().map(|first| format!(", such as `{}`", first.notation)).unwrap_or_default();
        format!("Type a part, `->` and what it becomes{example}. The fields alone stand for a part.")
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        Solution::or_unknown(self.game.with_solver(budget, |solver| {
            solver.evidence = self.evidence.clone();
            solver.solve(&self.position, options)
        }))
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.first_moves(limit, budget, describe)
    }

    fn play(&self, notation: &str, budget: &Budget) -> Result<Box<dyn Playable>> {
        self.game.with_solver(budget, |solver| {
            let without_label = notation.split_once(':').map_or(notation, |(_, rest)| rest);
            let (term, to) = match without_label.split_once("->").or_else(|| without_label.split_once('→')) {
                Some((from, to)) => (self.term_of(&parse_position(solver, from.trim())?)?, to),
                None if self.position.terms.len() == 1 => (0, without_label),
                None => return Err(Error::input("this does not say which part moves").hint(self.move_help())),
            };
            Ok(Box::new(self.moved(term, parse_position(solver, to.trim())?, budget)?) as Box<dyn Playable>)
        })
    }
}

impl RulesPosition {
    /// The one form of the sum: each part once and in ascending order, with its bags sorted.
    pub fn position(&self) -> crate::Position {
        crate::Position::of(&self.game.rules, &self.position)
    }

    /// The first `limit` legal moves, in the order of [`Playable::legal_moves`].
    pub fn moves(&self, limit: usize, budget: &Budget) -> Result<Vec<PartMove>> {
        self.first_moves(limit, budget, PartMove::of)
    }

    /// The position after one copy of `part` has become `result`. An illegal move is bad input that says why.
    pub fn after(&self, part: &crate::Part, result: &crate::Position, budget: &Budget) -> Result<RulesPosition> {
        let rules = &self.game.rules;
        let term = self.term_of(&crate::Position::from(part.clone()).checked(rules, budget)?)?;
        with_deep_stack(|| self.moved(term, result.checked(rules, budget)?, budget))
    }

    fn first_moves<M>(&self, limit: usize, budget: &Budget, show: fn(&Rules, &Part, &RuleMove) -> M) -> Result<Vec<M>> {
        let rules = &self.game.rules;
        with_deep_stack(|| {
            let mut moves = Vec::new();
            for (part, _) in &self.position.terms {
                if moves.len() == limit {
                    break;
                }
                Interpreter::new(rules, budget).moves_until(part, |made| {
                    moves.push(show(rules, part, &made));
                    Ok(moves.len() == limit)
                })?;
            }
            Ok(moves)
        })
    }

    fn moved(&self, term: usize, result: Position, budget: &Budget) -> Result<RulesPosition> {
        let (rules, part, result) = (&self.game.rules, &self.position.terms[term].0, result.normalised());
        if is_move(rules, part, &result, budget)? {
            let evidence = Some(self.evidence.clone()).filter(|it| !it.status().is_certain()).unwrap_or_default();
            let position = self.position.after_move(term, &result);
            return Ok(RulesPosition { game: self.game.clone(), position, evidence });
        }
        let labels: Vec<String> =
            rules.rules_of(part.kind).take(5).map(|rule| rules.source().slice(rule.span).to_owned()).collect();
        let error = Error::input(format!("no rule turns {} into {}", rules.show(part), rules.show(&result)));
        Err(error.hint(if labels.is_empty() {
            "that kind has no moves".to_owned()
        } else {
            format!("the rules are `{}`", labels.join("`, `"))
        }))
    }

    fn term_of(&self, mover: &Position) -> Result<usize> {
        match &mover.terms[..] {
            [(part, copies)] if copies.is_one() => {
                let missing = || Error::input(format!("the position has no {}", self.game.rules.show(part)));
                self.position.terms.iter().position(|(own, _)| own == part).ok_or_else(missing)
            }
            _ => Err(Error::input("a move changes exactly one part").hint(self.move_help())),
        }
    }
}

/// Whether some rule turns `part` into the normalised `result`.
fn is_move(rules: &Rules, part: &Part, result: &Position, budget: &Budget) -> Result<bool> {
    let leads_there = |made: RuleMove| Ok(made.result.normalised() == *result);
    let attempt = || Interpreter::new(rules, &budget.attempt().with_steps(CHECKING_STEPS));
    // A huge part has too many moves to walk through, so the likely values of the `for` names are tried first.
    if attempt().moves_among(part, &likely_choices(part, result), leads_there) == Ok(true) {
        return Ok(true);
    }
    attempt().moves_until(part, leads_there).map_err(|error| match error.stop_reason() {
        Some(StopReason::Steps) => Error::input("this part has too many moves to check, and none found leads there"),
        _ => error,
    })
}

/// The numbers of a move, what it takes away, and their small fractions and roots.
fn likely_choices(part: &Part, result: &Position) -> Vec<Int> {
    const NUMBERS: usize = 12;
    let after: Vec<&Int> = result.terms.iter().flat_map(|(part, _)| part.numbers()).take(NUMBERS).collect();
    let left_in_all: Int = result.terms.iter().flat_map(|(part, copies)| part.numbers().map(move |n| n * copies)).sum();
    let mut plain = BTreeSet::from([Int::ZERO, Int::ONE]);
    for before in part.numbers().take(NUMBERS) {
        plain.extend([before.clone(), before - &left_in_all]);
        plain.extend(after.iter().flat_map(|&after| [after.clone(), before - after, after - before]));
    }
    let mut all = BTreeSet::new();
    for number in plain.iter().filter(|&number| *number >= Int::ZERO) {
        all.extend((1..=4).map(|divisor| number / Int::from(divisor)));
        all.extend([number + Int::ONE, number - Int::ONE, number.unsigned_abs().sqrt().into()]);
    }
    all.into_iter().collect()
}

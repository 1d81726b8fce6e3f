//! Reading a move that someone has typed, and finding the legal move that it means.

use std::collections::BTreeSet;

use dashu_int::ops::{SquareRoot, UnsignedAbs};
use grundy_core::{Budget, Error, Int, Result, StopReason, cell_of};
use grundy_rules::{Ending, Interpreter, Part, Position, Rules, State};

use crate::input::parse_argument;
use crate::legal_move::{LegalMove, each_move, grid_field};
use crate::listing::describe_in;
use crate::solver::Solver;

/// The steps spent on looking for a typed move among all the moves of a part.
const CHECKING_STEPS: u64 = 200_000_000;

/// How many moves an error offers to choose from.
const OFFERED_MOVES: usize = 4;

/// The row and column of a cell, perhaps with its new letter.
type TypedCell = ((u32, u32), Option<char>);

/// What has been said of a move. It may leave out whatever no other move differs in.
#[derive(Default)]
pub(crate) struct TypedMove {
    /// The index of the part that moves.
    pub term: Option<usize>,
    /// What replaces it, normalised.
    pub result: Option<Position>,
    /// Cells that change.
    pub cells: Vec<TypedCell>,
    pub ending: Option<Ending>,
    pub gain: Option<Int>,
    pub again: bool,
}

/// How well a move fits what was typed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    has_no_other_cells: bool,
    does_nothing_else: bool,
    /// Cells alone are how a move is shown if it leaves the rest of its part as it is.
    keeps_the_rest: bool,
}

const EXACT: Fit = Fit { has_no_other_cells: true, does_nothing_else: true, keeps_the_rest: true };

impl TypedMove {
    /// Reads `[label:] [part ->] result or cells [ending] [gain N] [again]`. `help` says how to type a move.
    pub fn read(solver: &mut Solver<'_>, text: &str, position: &Position, help: &dyn Fn() -> String) -> Result<Self> {
        let (rules, mut typed) = (solver.rules, TypedMove::default());
        let text = split_at_mark(text, ":").map_or(text, |(_, rest)| rest);
        let (from, to) = split_at_mark(text, "->").or_else(|| split_at_mark(text, "→")).unzip();
        typed.term = match from {
            Some(from) => Some(term_of(rules, position, &parse_argument(solver, from.trim())?, help)?),
            None => (position.terms.len() == 1).then_some(0),
        };
        let rest = typed.take_effects(rules, to.unwrap_or(text).trim());
        let has_grid = position.terms.iter().any(|(part, _)| grid_field(rules, part).is_some());
        match cells_in(rest).filter(|_| has_grid) {
            Some(cells) => typed.cells = cells,
            None if rest.is_empty() && typed.ending.is_some() => {}
            None if typed.term.is_some() => typed.result = Some(parse_argument(solver, rest)?.normalised()),
            None => return Err(Error::input("this does not say which part moves").hint(help())),
        }
        Ok(typed)
    }

    /// Reads the last words, and gives what stands before them.
    fn take_effects<'t>(&mut self, rules: &Rules, mut text: &'t str) -> &'t str {
        let last_word =
            |text: &'t str| text.rsplit_once(' ').map_or(("", text), |(rest, word)| (rest.trim_end(), word));
        let convention = rules.convention();
        if let (rest, "again") = last_word(text)
            && convention.has_again
        {
            (text, self.again) = (rest, true);
        }
        let (before, number) = last_word(text);
        if let ((rest, "gain"), Ok(gain), true) = (last_word(before), number.parse(), convention.is_scoring) {
            (text, self.gain) = (rest, Some(gain));
        }
        let (rest, word) = last_word(text);
        self.ending = Ending::named(word).filter(|_| convention.has_endings);
        if self.ending.is_some() { rest } else { text }
    }

    /// The one move that fits best. If there is none, that is bad input which says why.
    pub fn find(&self, rules: &Rules, state: &State, budget: &Budget) -> Result<LegalMove> {
        let (terms, mut found) = (&state.position.terms, Vec::<(Fit, LegalMove)>::new());
        let mut consider = |legal: LegalMove| {
            let Some(fit) = self.fit(&terms[legal.term].0, &legal) else { return Ok(false) };
            found.retain(|(other, _)| *other >= fit);
            let is_new = found.iter().all(|(other, known)| *other == fit && !has_same_effect(known, &legal));
            found.extend((is_new && found.len() < OFFERED_MOVES).then_some((fit, legal)));
            Ok(fit == EXACT && self.cells.is_empty())
        };
        let attempt = || budget.attempt().with_steps(CHECKING_STEPS);
        // A huge part has too many moves to walk through, so the likely values of the `for` names are tried first.
        let is_found = self.term.zip(self.result.as_ref()).is_some_and(|(term, result)| {
            let (part, choices) = (&terms[term].0, likely_choices(&terms[term].0, result));
            // The grid that a move with an ending leaves shows only in the whole walk.
            let visit = |ply| consider(LegalMove::new(rules, (term, part), ply, &[]));
            Interpreter::new(rules, &attempt()).plies_among(part, state.mover, &choices, visit) == Ok(true)
        });
        let walked = if is_found { Ok(()) } else { self.walk(rules, state, &attempt(), consider) };
        match walked {
            Err(stop) if stop.stop_reason() != Some(StopReason::Steps) => Err(stop),
            _ if found.len() == 1 => Ok(found.remove(0).1),
            _ if found.len() > 1 => {
                let moves = found.iter().map(|(_, legal)| describe_in(rules, &state.position, legal).notation);
                let hint = format!("type all of one, such as `{}`", Vec::from_iter(moves).join("` or `"));
                Err(Error::input("more than one move fits this").hint(hint))
            }
            Err(_) => Err(Error::input("this part has too many moves to check, and none found leads there")),
            Ok(()) => Err(self.illegal(rules, state)),
        }
    }

    /// Visits the moves of the parts that may be meant.
    fn walk(
        &self,
        rules: &Rules,
        state: &State,
        budget: &Budget,
        mut visit: impl FnMut(LegalMove) -> Result<bool>,
    ) -> Result<()> {
        let Some(term) = self.term else { return each_move(rules, state, false, budget, visit) };
        let alone = State { position: state.position.terms[term].0.clone().into(), mover: state.mover };
        each_move(rules, &alone, false, budget, |mut legal| {
            legal.term = term;
            visit(legal)
        })
    }

    fn fit(&self, part: &Part, legal: &LegalMove) -> Option<Fit> {
        let ply = &legal.ply;
        let leaves = |result: &Position| {
            ply.result.clone().normalised() == *result
                || ply.ending.and_then(|_| legal.redrawn(part)).is_some_and(|seen| Position::from(seen) == *result)
        };
        let changes = if self.cells.is_empty() { Vec::new() } else { legal.changes(part) };
        let is_changed = |&(cell, letter): &TypedCell| {
            changes.iter().any(|change| change.cell == cell && letter.is_none_or(|letter| letter == change.letter))
        };
        let fits = self.result.as_ref().is_none_or(leaves)
            && self.cells.iter().all(is_changed)
            && self.ending.is_none_or(|ending| ply.ending == Some(ending))
            && self.gain.as_ref().is_none_or(|gain| *gain == ply.gain)
            && (ply.again || !self.again);
        fits.then(|| Fit {
            has_no_other_cells: changes.iter().all(|change| self.cells.iter().any(|(cell, _)| *cell == change.cell)),
            does_nothing_else: self.ending == ply.ending
                && (self.gain.is_some() || ply.gain.is_zero())
                && self.again == (ply.again && ply.ending.is_none()),
            keeps_the_rest: self.cells.is_empty() || legal.changes_only_cells(part),
        })
    }

    fn illegal(&self, rules: &Rules, state: &State) -> Error {
        let whose = rules.players().map(|names| format!(" of {}", names[state.mover])).unwrap_or_default();
        let (Some(term), Some(result)) = (self.term, &self.result) else {
            let does = match self.ending {
                Some(ending) if self.cells.is_empty() => format!("ends the game with `{}`", ending.word()),
                _ => "changes those cells so".to_owned(),
            };
            return Error::input(format!("no move{whose} {does}"));
        };
        let part = &state.position.terms[term].0;
        let own = rules.rules_of(part.kind).filter(|rule| rule.player.is_none_or(|player| player == state.mover));
        let texts: Vec<&str> = own.take(5).map(|rule| rules.source().slice(rule.span)).collect();
        let so = if self.gain.is_some() || self.again || self.ending.is_some() { " with that effect" } else { "" };
        let error = Error::input(format!("no rule{whose} turns {} into {}{so}", rules.show(part), rules.show(result)));
        error.hint(if texts.is_empty() {
            "that kind has no moves".to_owned()
        } else {
            format!("the rules are `{}`", texts.join("`, `"))
        })
    }
}

/// The index in `position` of the one part of `mover`.
pub(crate) fn term_of(
    rules: &Rules,
    position: &Position,
    mover: &Position,
    help: &dyn Fn() -> String,
) -> Result<usize> {
    match &mover.terms[..] {
        [(part, copies)] if copies.is_one() => {
            let missing = || Error::input(format!("the position has no {}", rules.show(part)));
            position.terms.iter().position(|(own, _)| own == part).ok_or_else(missing)
        }
        _ => Err(Error::input("a move changes exactly one part").hint(help())),
    }
}

fn has_same_effect(one: &LegalMove, other: &LegalMove) -> bool {
    let effect = |it: &LegalMove| (it.term, it.ply.result.clone().normalised(), it.ply.gain.clone(), it.ply.again);
    one.ply.ending == other.ply.ending && (one.ply.ending.is_some() || effect(one) == effect(other))
}

/// What stands before and after the first `mark` that is not in quotes.
fn split_at_mark<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    let mut quote = None;
    for (at, letter) in text.char_indices() {
        match quote {
            Some(open) => quote = (letter != open).then_some(open),
            None if text[at..].starts_with(mark) => return Some((&text[..at], &text[at + mark.len()..])),
            None => quote = matches!(letter, '"' | '\'').then_some(letter),
        }
    }
    None
}

/// Reads `b2 c2` or `b2=x`.
fn cells_in(text: &str) -> Option<Vec<TypedCell>> {
    let cell = |word: &str| match word.split_once('=') {
        Some((name, letter)) => Some((cell_of(name).ok()?, Some(letter.parse().ok()?))),
        None => Some((cell_of(word).ok()?, None)),
    };
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    words.map(cell).collect::<Option<Vec<_>>>().filter(|cells| !cells.is_empty())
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

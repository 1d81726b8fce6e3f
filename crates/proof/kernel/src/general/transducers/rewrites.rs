//! The rules as rewrites: one for each case in which a rule makes a move.

use grundy_core::{Budget, Error, Int, Result, StopReason};
use grundy_rules::ir::Clause;
use grundy_rules::{Ending, Piece, Rule, Value};

use super::case::Case;
use super::expressions::{Frame, Symbol};
use super::filter::Filter;
use super::refusal::refused;
use super::word::{Atom, Word};
use crate::Family;

/// The most cases of one rule for one player.
const MOST_CASES: usize = 5000;

/// It is a move from each text that `taken` stands for, where every stretch passes its filter.
pub(super) struct Rewrite<'r> {
    pub label: &'r str,
    /// Each stretch is in it once, unchanged and in order.
    pub taken: Word,
    pub filters: Vec<Filter>,
    /// The text that it leaves, if it leaves one. That has some of the stretches, once and in order.
    pub written: Word,
    pub end: End,
    pub again: bool,
}

/// What a move comes to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum End {
    Text,
    Nothing,
    Game(Ending),
}

impl Rewrite<'_> {
    /// The letters that it may write and the alphabet lacks.
    pub fn new_letters(&self, alphabet: &[char]) -> impl Iterator<Item = char> {
        self.written.letters().filter(|letter| !alphabet.contains(letter))
    }
}

/// All the moves that a player has from texts over the letters.
pub(super) fn of_player<'r>(
    family: &'r Family,
    mover: usize,
    letters: &[char],
    budget: &Budget,
) -> Result<Vec<Rewrite<'r>>> {
    let (case, mut all) = (&mut Case::new(family.rules(), letters, budget), Vec::new());
    for rule in family.rules().rules_of(family.kind_id()).filter(|rule| rule.player.is_none_or(|it| it == mover)) {
        let mut read = || {
            for _ in 0..MOST_CASES {
                all.extend(rewrite(rule, mover, case)?);
                if !case.advance() {
                    return Ok(());
                }
            }
            refused("so many cases")
        };
        read().map_err(|error| match &error {
            Error::Input(_) => Error::out_of_reach(format!("it is not shown that `{}` never fails", rule.label)),
            _ if error.stop_reason() == Some(StopReason::OutOfReach) => Error::out_of_reach(format!(
                "in `{}`, {}",
                rule.label,
                error.message().trim_start_matches("out of reach: ")
            )),
            _ => error,
        })?;
    }
    Ok(all)
}

/// The move that a rule makes in one case, if it makes one.
fn rewrite<'r>(rule: &'r Rule, mover: usize, case: &mut Case<'_>) -> Result<Option<Rewrite<'r>>> {
    case.meter.add(20 + rule.slots.len() as u64)?;
    let frame = &mut Frame::new(rule.slots.len());
    rule.mover.into_iter().for_each(|slot| frame.set(slot, Symbol::Known(Value::Int(mover.into()))));
    let Some(taken) = matched(rule, case, frame)? else { return Ok(None) };
    frame.set(0, Symbol::text(taken.clone()));
    for clause in &rule.clauses[rule.patterns.first().map_or(0, |pattern| pattern.clauses.end)..] {
        let (slot, value) = match clause {
            Clause::If(condition) if case.holds(condition, frame)? => continue,
            Clause::If(_) => return Ok(None),
            Clause::Let(slot, value) => (slot, case.value(value, frame)?),
            Clause::For(slot, list) => match any_item(case.value(list, frame)?, case)? {
                Some(item) => (slot, Symbol::Known(item)),
                None => return Ok(None),
            },
        };
        frame.set(*slot, value);
    }
    let (written, end) = left_by(rule, case.value(&rule.result, frame)?)?;
    let kind = &case.rules.kinds()[rule.kind];
    if let Some(condition) = kind.condition.as_ref().filter(|_| end == End::Text) {
        let fields = &mut Frame::new(kind.condition_slots);
        fields.set(0, Symbol::text(written.clone()));
        if !case.holds(condition, fields)? {
            return Ok(None);
        }
    }
    let kept = written.0.iter().filter_map(|atom| if let Atom::Stretch(index, _) = atom { Some(index) } else { None });
    if !kept.is_sorted_by(|earlier, later| earlier < later) {
        return refused("stretches that are repeated or change places");
    }
    let again = rule.again.is_some_and(|slot| frame.holds(slot));
    Ok(Some(Rewrite { label: &rule.label, taken, filters: std::mem::take(&mut case.filters), written, end, again }))
}

/// The text as the pattern has it, whose names get their values. `None` if it needs a letter outside the alphabet.
fn matched(rule: &Rule, case: &mut Case<'_>, frame: &mut Frame) -> Result<Option<Word>> {
    let Some(pattern) = rule.patterns.first() else { return Ok(Some(Word(vec![case.stretch()]))) };
    let mut atoms = Vec::new();
    for piece in &pattern.pieces {
        case.meter.add(4 * case.letters.len() as u64)?;
        let atom = match piece {
            Piece::Stretch(_) => case.stretch(),
            Piece::Item(_) => Atom::Letter(case.letters[case.choose(case.letters.len())]),
            Piece::Literal(letter) => match letter.as_text() {
                Some([letter]) if case.letters.contains(letter) => Atom::Letter(*letter),
                Some([_]) => return Ok(None),
                _ => return refused("this pattern"),
            },
        };
        if let Piece::Stretch(slot) | Piece::Item(slot) = piece {
            frame.set(*slot, Symbol::text(Word(vec![atom.clone()])));
        }
        atoms.push(atom);
    }
    Ok(Some(Word(atoms)))
}

/// What a `for` takes in this case, unless its list is empty.
fn any_item(list: Symbol, case: &mut Case<'_>) -> Result<Option<Value>> {
    Ok(match list {
        Symbol::Known(Value::List(items)) => (!items.is_empty()).then(|| items[case.choose(items.len())].clone()),
        Symbol::Known(Value::Range(ends)) if ends.0 > ends.1 => None,
        Symbol::Known(Value::Range(ends)) => match usize::try_from(&ends.1 - &ends.0) {
            Ok(width) if width < MOST_CASES => Some(Value::Int(&ends.0 + Int::from(case.choose(width + 1)))),
            _ => return refused("so long a loop"),
        },
        _ => return refused("this loop"),
    })
}

fn left_by(rule: &Rule, result: Symbol) -> Result<(Word, End)> {
    let others = || refused("a move to several parts, or to another kind");
    match result {
        Symbol::Part(kind, text) if kind == rule.kind => Ok((text, End::Text)),
        Symbol::Known(Value::Ending(ending)) => Ok((Word::default(), End::Game(ending))),
        Symbol::Known(Value::Position(position)) => match &position.terms[..] {
            [] => Ok((Word::default(), End::Nothing)),
            [(part, copies)] if part.kind == rule.kind && copies.is_one() => {
                Ok((Symbol::Known(part.fields[0].clone()).word()?, End::Text))
            }
            _ => others(),
        },
        _ => others(),
    }
}

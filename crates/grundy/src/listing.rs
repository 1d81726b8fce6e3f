//! Listing moves within a budget that must also leave room to print them.

use std::time::Duration;

use dashu_int::ops::BitTest;
use grundy_core::{Budget, Int, Move, SolveOptions};
use grundy_rules::{Part, Ply, Position, Rules};

use crate::legal_move::LegalMove;

/// A move that changes more cells is typed as the whole grid.
const MOST_CELLS: usize = 6;

/// What one move of a small part takes, from being found to being printed, with a margin.
const BYTES_PER_MOVE: usize = 1024;
const TIME_PER_MOVE: Duration = Duration::from_micros(4);

/// A move holds the numbers of its part several times, in binary and in decimal.
const BYTES_PER_NUMBER: usize = 128;
const BYTES_PER_BIT: usize = 2;

/// How many of `wanted` moves of these parts the budget has room for. The usual few are always tried.
pub(crate) fn affordable<'a>(wanted: usize, parts: impl Iterator<Item = &'a Part>, budget: &Budget) -> usize {
    let usual = SolveOptions::default().moves;
    if wanted <= usual {
        return wanted;
    }
    let bytes = |part: &Part| part.numbers().map(|it| BYTES_PER_NUMBER + BYTES_PER_BIT * it.bit_len()).sum::<usize>();
    let by_memory = budget.memory_left() / (BYTES_PER_MOVE + parts.map(bytes).max().unwrap_or(0));
    let by_time = budget.time_left().map_or(usize::MAX, |left| left.div_duration_f64(TIME_PER_MOVE) as usize);
    by_memory.min(by_time).clamp(usual, wanted)
}

/// A move as it is shown and typed.
pub(crate) fn describe(rules: &Rules, part: &Part, ply: &Ply) -> Move {
    let to = ply.ending.map_or_else(|| rules.show(&ply.result).to_string(), |ending| ending.word().to_owned());
    let mut described = Move::new(&rules.rules()[ply.rule].label, rules.show(part).to_string(), to);
    (described.gain, described.again) = (ply.gain.clone(), ply.again && ply.ending.is_none());
    described.notation += &effects(&described);
    described
}

/// The same, typed as the cells that it changes where those say it all.
pub(crate) fn describe_in(rules: &Rules, position: &Position, legal: &LegalMove) -> Move {
    let (part, ply) = (&position.terms[legal.term].0, &legal.ply);
    let (described, changes) = (describe(rules, part, ply), legal.changes(part));
    let is_short = position.terms.len() == 1
        && (1..=MOST_CELLS).contains(&changes.len())
        && changes.iter().all(|change| !change.letter.is_whitespace() && !",:→".contains(change.letter))
        && legal.changes_only_cells(part);
    if !is_short {
        return described;
    }
    let ending = ply.ending.map(|ending| ending.word().to_owned());
    let words = Vec::from_iter(changes.iter().map(ToString::to_string).chain(ending));
    let notation = words.join(" ") + &effects(&described);
    described.typed_as(notation)
}

/// The words that tell a move from others which leave the same.
fn effects(played: &Move) -> String {
    let gain = if played.gain.is_zero() { String::new() } else { format!(" gain {}", played.gain) };
    gain + if played.again { " again" } else { "" }
}

/// The steps that describing a move has taken.
pub(crate) fn steps_of(described: &Move) -> u64 {
    20 + described.notation.len() as u64
}

/// Describes moves until half of the time that is left has gone.
pub(crate) fn describe_all(moves: impl Iterator<Item = Move>, budget: &Budget) -> Vec<Move> {
    let half = budget.time_left().map_or(Duration::MAX, |left| left / 2);
    let (mut described, mut meter) = (Vec::new(), budget.attempt().with_time_limit(half).meter());
    for next in moves {
        let is_out_of_budget = meter.add(steps_of(&next)).is_err();
        described.push(next);
        if is_out_of_budget {
            break;
        }
    }
    described
}

/// The reason for a list that is shorter than was asked for, although there are `count` moves.
pub(crate) fn shortfall(listed: usize, wanted: usize, count: &Int) -> Option<String> {
    (listed < wanted && Int::from(listed) < *count)
        .then(|| format!("The limits leave room to list only {listed} of the winning moves."))
}

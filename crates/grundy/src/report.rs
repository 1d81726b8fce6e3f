//! Answers as JSON for scripts and as text for people. Every front end shows these.

use std::{fmt, io};

use grundy_core::{Error, ExplainedMove, Int, Move, Outcome, Solution, Status, Winner};
use grundy_heaps::{SparseSpace, Statistics};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Answer, Datum};

/// An answer that can be shown.
pub trait Report {
    /// How sure it is.
    fn status(&self) -> Status;

    /// The object that `--json` prints.
    fn to_json(&self) -> Value;

    /// The text for people: the verdict first, and how sure it is last. It has no final line break.
    fn to_text(&self) -> String;

    /// Writes [`Report::to_json`]. A long answer is not held in memory a second time.
    fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
        write!(out, "{}", self.to_json())
    }

    /// Writes [`Report::to_text`], likewise.
    fn write_text(&self, out: &mut dyn io::Write) -> io::Result<()> {
        out.write_all(self.to_text().as_bytes())
    }
}

/// The object that `--json` prints for bad input.
pub fn error_json(error: &Error) -> Value {
    let place = error.place();
    json!({"error": {
        "message": error.message(),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "length": place.map(|place| place.length),
        "source": place.map(|place| &place.source),
    }})
}

/// The closing lines of every answer: how sure it is, and why.
pub fn status_text(status: Status, reasons: &[String]) -> String {
    reasons.iter().fold(format!("Status: {status}"), |text, reason| text + "\n  " + reason)
}

/// Implements [`Report`] by a function that gives the JSON and one that writes the text.
macro_rules! streamed_report {
    ($report:ty, $json:expr, $text:expr) => {
        impl Report for $report {
            fn status(&self) -> Status {
                self.status
            }

            fn to_json(&self) -> Value {
                json!($json(self))
            }

            fn to_text(&self) -> String {
                fmt::from_fn(|f| $text(self, f)).to_string()
            }

            fn write_json(&self, out: &mut dyn io::Write) -> io::Result<()> {
                Ok(serde_json::to_writer(out, &$json(self))?)
            }

            fn write_text(&self, out: &mut dyn io::Write) -> io::Result<()> {
                write!(out, "{}", fmt::from_fn(|f| $text(self, f)))
            }
        }
    };
}

streamed_report!(Solution, solution_json, solution_text);
streamed_report!(Answer, answer_json, answer_text);

/// A JSON list whose items are made as they are written.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Numbers are decimal strings, since they can pass 2^53.
fn decimal(number: &Option<Int>) -> Option<String> {
    number.as_ref().map(Int::to_string)
}

#[derive(Serialize)]
struct MoveJson<'a> {
    rule: &'a str,
    from: &'a str,
    to: &'a str,
    notation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    gain: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    again: bool,
}

fn move_json(Move { rule, from, to, notation, gain, again, .. }: &Move) -> MoveJson<'_> {
    MoveJson { rule, from, to, notation, gain: (!gain.is_zero()).then(|| gain.to_string()), again: *again }
}

fn explained_json(explained: &ExplainedMove) -> impl Serialize {
    #[derive(Serialize)]
    struct Json<'a> {
        #[serde(flatten)]
        played: MoveJson<'a>,
        winner: &'a str,
        value: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        score: Option<String>,
    }
    let ExplainedMove { played, winner, value, canonical_form, score, .. } = explained;
    let value = decimal(value).or(canonical_form.clone());
    Json { played: move_json(played), winner: winner.as_str(), value, score: decimal(score) }
}

fn solution_json(solution: &Solution) -> impl Serialize {
    #[derive(Serialize)]
    struct Json<'a, Moves, Explained> {
        status: &'a str,
        winner: Option<&'a str>,
        winner_name: Option<&'a str>,
        outcome: Option<&'a str>,
        score: Option<String>,
        remoteness: Option<String>,
        value: Option<String>,
        conjectured_value: Option<String>,
        winning_moves: Option<String>,
        best_moves: Option<String>,
        moves: Option<Moves>,
        nodes: Option<u64>,
        reasons: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        explained: Option<Explained>,
    }
    Json {
        status: solution.status.as_str(),
        winner: solution.winner.map(Winner::as_str),
        winner_name: solution.winner_name.as_deref(),
        outcome: solution.outcome.map(Outcome::as_str),
        score: decimal(&solution.score),
        remoteness: decimal(&solution.remoteness),
        value: decimal(&solution.value).or(solution.canonical_form.clone()),
        conjectured_value: decimal(&solution.conjectured_value),
        winning_moves: decimal(&solution.winning_moves),
        best_moves: decimal(&solution.best_moves),
        moves: solution.winner.map(|_| List(solution.moves.iter().map(move_json))),
        nodes: solution.nodes,
        reasons: &solution.reasons,
        explained: solution.explained.as_ref().map(|all| List(all.iter().map(explained_json))),
    }
}

fn move_text(shown: &Move, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // Two boards of several rows are hard to compare by eye, and do not show a gain or an extra turn.
    if shown.from.contains('|') || shown.again || !shown.gain.is_zero() {
        return write!(f, "  {}: {}", shown.rule, shown.notation);
    }
    write!(f, "  {}: {} -> {}", shown.rule, shown.from, shown.to)
}

fn explained_text(explained: &ExplainedMove, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let result = match explained.winner {
        Winner::First => "wins",
        Winner::Second => "loses",
        Winner::Draw => "draws",
    };
    move_text(&explained.played, f)?;
    match (decimal(&explained.value).or(explained.canonical_form.clone()), &explained.score) {
        (Some(value), _) => writeln!(f, "  ({result}, leaving value {value})"),
        (_, Some(score)) => writeln!(f, "  ({result}, with score {score})"),
        _ => writeln!(f, "  ({result})"),
    }
}

/// The counts of moves. The last heads the list.
fn moves_headings(solution: &Solution) -> [Option<String>; 2] {
    let Solution { winning_moves, best_moves, .. } = solution;
    match (solution.moves.len(), solution.winner) {
        (listed @ 1.., Some(Winner::Second | Winner::Draw)) => {
            [moves_heading("Winning", winning_moves, 0), moves_heading("Best", best_moves, listed)]
        }
        (listed, _) => {
            let best = moves_heading("Best", best_moves, 0).filter(|_| solution.score.is_some());
            [best, moves_heading("Winning", winning_moves, listed)]
        }
    }
}

fn moves_heading(sort: &str, count: &Option<Int>, listed: usize) -> Option<String> {
    Some(match count {
        Some(count) if listed == 0 || *count == Int::from(listed) => format!("{sort} moves: {count}"),
        Some(count) => format!(
            "{sort} moves: {count}, of which the first {}",
            if listed == 1 { "is".into() } else { format!("{listed} are") }
        ),
        None if listed > 0 => format!("Some {} moves:", sort.to_lowercase()),
        None => return None,
    })
}

fn solution_text(solution: &Solution, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let hedge = if solution.status == Status::Conjectured { ", by a conjecture" } else { "" };
    match solution.winner {
        Some(Winner::Draw) => writeln!(f, "It is a draw{hedge}.")?,
        Some(winner) => {
            let name = solution.winner_name.as_ref().map(|name| format!(", {name},")).unwrap_or_default();
            writeln!(f, "The {winner} player{name} wins{hedge}.")?
        }
        None => writeln!(f, "The winner is not known.")?,
    }
    solution.outcome.iter().try_for_each(|outcome| match outcome {
        Outcome::Next => writeln!(f, "Whoever moves first wins."),
        Outcome::Previous => writeln!(f, "Whoever moves first loses."),
        Outcome::Left | Outcome::Right => writeln!(f, "The same player wins whoever moves first."),
    })?;
    solution.score.iter().try_for_each(|score| writeln!(f, "Score, as the first player's final lead: {score}"))?;
    solution.remoteness.iter().try_for_each(|moves| writeln!(f, "Moves until the end: {moves}"))?;
    solution.value.iter().try_for_each(|value| writeln!(f, "Value: {value}"))?;
    solution.canonical_form.iter().try_for_each(|value| writeln!(f, "Value: {value}"))?;
    solution.conjectured_value.iter().try_for_each(|value| writeln!(f, "Value, by a conjecture only: {value}"))?;
    moves_headings(solution).iter().flatten().try_for_each(|heading| writeln!(f, "{heading}"))?;
    solution.moves.iter().try_for_each(|shown| move_text(shown, f).and_then(|()| writeln!(f)))?;
    if let Some(explained) = &solution.explained {
        writeln!(f, "All moves: {}", explained.len())?;
        explained.iter().try_for_each(|explained| explained_text(explained, f))?;
    }
    f.write_str(&status_text(solution.status, &solution.reasons))
}

struct DatumJson<'a>(&'a Datum);

impl Serialize for DatumJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Datum::Bool(truth) => serializer.serialize_bool(*truth),
            Datum::Text(text) => serializer.serialize_str(text),
            Datum::List(items) => serializer.collect_seq(items.iter().map(DatumJson)),
            other => serializer.collect_str(other),
        }
    }
}

pub(crate) fn datum_json(datum: &Datum) -> Value {
    json!(DatumJson(datum))
}

fn answer_json(answer: &Answer) -> impl Serialize {
    #[derive(Serialize)]
    struct Json<'a> {
        status: &'a str,
        answer: Option<DatumJson<'a>>,
        reasons: &'a [String],
    }
    Json { status: answer.status.as_str(), answer: answer.value.as_ref().map(DatumJson), reasons: &answer.reasons }
}

fn answer_text(answer: &Answer, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    match &answer.value {
        Some(value) => writeln!(f, "{value}")?,
        None => writeln!(f, "The answer is not known.")?,
    }
    f.write_str(&status_text(answer.status, &answer.reasons))
}

/// The records of a take-and-break game's values, as tables and analyses report them.
pub(crate) fn statistics_json(statistics: &Statistics) -> Value {
    let sparse_space = |space: &SparseSpace| {
        json!({
            "mask": space.mask,
            "swapped_on": space.swapped_on.map(|remainder| ["even", "odd"][remainder]),
            "rare_count": space.rare_count,
            "last_rare": space.last_rare,
        })
    };
    json!({
        "largest": statistics.largest,
        "largest_at": statistics.largest_at,
        "last_zero": statistics.last_zero,
        "sparse_space": statistics.sparse_space.as_ref().map(sparse_space),
    })
}

//! Answers as JSON for scripts and as text for people. Every front end shows these.

use grundy_core::{Error, ExplainedMove, Int, Move, Solution, Status, Winner};
use grundy_heaps::{SparseSpace, Statistics};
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

/// Decimal strings, since numbers can pass 2^53.
fn decimal(number: Option<&Int>) -> Value {
    number.map(Int::to_string).into()
}

/// The closing lines of every answer: how sure it is, and why.
pub fn status_text(status: Status, reasons: &[String]) -> String {
    reasons.iter().fold(format!("Status: {status}"), |text, reason| text + "\n  " + reason)
}

fn move_json(shown: &Move) -> Value {
    json!({"rule": shown.rule, "from": shown.from, "to": shown.to, "notation": shown.notation})
}

fn move_text(shown: &Move) -> String {
    // Two boards of several rows are hard to compare by eye.
    if shown.from.contains('|') {
        return format!("{}: {}", shown.rule, shown.notation);
    }
    format!("{}: {} -> {}", shown.rule, shown.from, shown.to)
}

fn explained_json(explained: &ExplainedMove) -> Value {
    let mut object = move_json(&explained.played);
    object["winner"] = explained.winner.as_str().into();
    object["value"] = decimal(explained.value.as_ref());
    object
}

fn explained_text(explained: &ExplainedMove) -> String {
    let result = match explained.winner {
        Winner::First => "wins",
        Winner::Second => "loses",
        Winner::Draw => "draws",
    };
    let value = explained.value.as_ref().map(|value| format!(", leaving value {value}")).unwrap_or_default();
    format!("{}  ({result}{value})", move_text(&explained.played))
}

fn moves_heading(solution: &Solution) -> Option<String> {
    let listed = solution.moves.len();
    Some(match &solution.winning_moves {
        Some(count) if listed == 0 || *count == Int::from(listed) => format!("Winning moves: {count}"),
        Some(count) => format!(
            "Winning moves: {count}, of which the first {}",
            if listed == 1 { "is".into() } else { format!("{listed} are") }
        ),
        None if listed > 0 => "Some winning moves:".to_owned(),
        None => return None,
    })
}

impl Report for Solution {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        let mut object = json!({
            "status": self.status.as_str(),
            "winner": self.winner.map(Winner::as_str),
            "value": decimal(self.value.as_ref()),
            "conjectured_value": decimal(self.conjectured_value.as_ref()),
            "winning_moves": decimal(self.winning_moves.as_ref()),
            "moves": self.winner.map(|_| self.moves.iter().map(move_json).collect::<Value>()),
            "nodes": self.nodes,
            "reasons": self.reasons,
        });
        if let Some(explained) = &self.explained {
            object["explained"] = explained.iter().map(explained_json).collect();
        }
        object
    }

    fn to_text(&self) -> String {
        let hedge = if self.status == Status::Conjectured { ", by a conjecture" } else { "" };
        let mut lines = vec![match self.winner {
            Some(Winner::Draw) => format!("It is a draw{hedge}."),
            Some(winner) => format!("The {winner} player wins{hedge}."),
            None => "The winner is not known.".to_owned(),
        }];
        lines.extend(self.value.iter().map(|value| format!("Value: {value}")));
        lines.extend(self.conjectured_value.iter().map(|value| format!("Value, by a conjecture only: {value}")));
        lines.extend(moves_heading(self));
        lines.extend(self.moves.iter().map(|shown| format!("  {}", move_text(shown))));
        if let Some(explained) = &self.explained {
            lines.push(format!("All moves: {}", explained.len()));
            lines.extend(explained.iter().map(|explained| format!("  {}", explained_text(explained))));
        }
        lines.push(status_text(self.status, &self.reasons));
        lines.join("\n")
    }
}

fn datum_json(datum: &Datum) -> Value {
    match datum {
        Datum::Bool(truth) => (*truth).into(),
        Datum::List(items) => items.iter().map(datum_json).collect(),
        other => other.to_string().into(),
    }
}

impl Report for Answer {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        json!({"status": self.status.as_str(), "answer": self.value.as_ref().map(datum_json), "reasons": self.reasons})
    }

    fn to_text(&self) -> String {
        let answer = self.value.as_ref().map_or_else(|| "The answer is not known.".to_owned(), Datum::to_string);
        format!("{answer}\n{}", status_text(self.status, &self.reasons))
    }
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

//! The catalog, and what the page needs to know about the rules in its editor.

use grundy::{Budget, Game, Result, builtin_games, catalog};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cache::{GameCache, GameText};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OneGame {
    pub game: GameText,
}

pub fn list(_: Nothing, _: &GameCache, _: &Budget) -> Result<Value> {
    let with_rules = catalog().iter().map(|it| json!({"name": it.name, "summary": it.summary(), "rules": it.rules}));
    let builtin = builtin_games().iter().map(|it| json!({"name": it.name, "summary": it.summary}));
    Ok(json!({"catalog": with_rules.collect::<Value>(), "own": builtin.collect::<Value>()}))
}

pub fn check(request: OneGame, _: &GameCache, budget: &Budget) -> Result<Value> {
    let game = request.game.open(budget)?;
    let params = game.params().into_iter().map(|(name, value)| json!({"name": name, "value": value}));
    let (kind, fields) = game.first_kind();
    Ok(json!({
        "kind": kind,
        "fields": fields,
        "lists": game.list_fields(),
        "params": params.collect::<Value>(),
        "misere": game.is_misere(),
        "family": family(&game),
        "position": position_to_play(&game, budget),
    }))
}

/// A part of the first kind, with `field` giving the text of each field from its index, name, and whether it is a list.
fn part(game: &Game, mut field: impl FnMut(usize, &str, bool) -> String) -> String {
    let ((kind, names), lists) = (game.first_kind(), game.list_fields());
    let fields: Vec<String> =
        names.iter().enumerate().map(|(index, name)| field(index, name, lists.contains(name))).collect();
    format!("{kind}({})", fields.join(", "))
}

/// A family with at most two axes, which can be plotted; `None` if the first kind itself is one.
pub fn family(game: &Game) -> Option<String> {
    let fields = game.first_kind().1.len();
    if fields <= 2 && game.list_fields().is_empty() && !game.is_misere() {
        return None;
    }
    let part = part(game, |index, name, is_list| match (index, is_list) {
        (2.., true) => "[]".to_owned(),
        (2.., false) => "0".to_owned(),
        (_, true) if fields == 1 => format!("[{name}_1, {name}_2]"),
        (_, true) => format!("[{name}]"),
        (_, false) => name.to_owned(),
    });
    Some(if game.is_misere() { format!("wins({part})") } else { part })
}

/// A small position that exists and has a move, if one of a few tries does.
fn position_to_play(game: &Game, budget: &Budget) -> Option<String> {
    const SIZES: [[u32; 4]; 6] =
        [[12, 7, 5, 3], [5, 7, 12, 20], [8, 8, 8, 8], [30, 1, 0, 0], [2, 1, 1, 1], [1, 0, 0, 0]];
    const STEPS: u64 = 1_000_000;
    let sized = |sizes: [u32; 4]| {
        part(game, |index, _, is_list| if is_list { "[4, 3, 1, 1]".to_owned() } else { sizes[index % 4].to_string() })
    };
    let is_heap = game.first_kind().1.len() == 1 && game.list_fields().is_empty();
    let two_heaps = is_heap.then(|| format!("{} + {}", sized(SIZES[1]), sized(SIZES[0])));
    two_heaps.into_iter().chain(SIZES.map(sized)).find(|text| {
        let budget = budget.attempt().with_steps(STEPS);
        let moves = game.position(&[text], None, &budget).and_then(|position| position.legal_moves(1, &budget));
        moves.is_ok_and(|moves| !moves.is_empty())
    })
}

//! The catalog, and what the page needs to know about the rules in its editor.

use grundy::{Budget, Result, builtin_games, catalog};
use serde::Deserialize;
use serde_json::{Value, json};

use super::suggest;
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
    let family = suggest::family(&game, budget);
    Ok(json!({
        "kind": kind,
        "fields": fields,
        "lists": game.list_fields(),
        "params": params.collect::<Value>(),
        "misere": game.is_misere(),
        "measure": suggest::measure(&game, budget)?.as_str(),
        "has_table": family.is_usual,
        "family": family.text,
        "position": suggest::position(&game, budget)?,
    }))
}

//! The catalog, and what the page needs to know about the rules in its editor.

use grundy::{Budget, Error, Game, Result, builtin_games, catalog, error_json};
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
    game: GameText,
}

pub fn list(_: Nothing, _: &GameCache, _: &Budget) -> Result<Value> {
    let with_rules = catalog().iter().map(|it| json!({"name": it.name, "summary": it.summary(), "rules": it.rules}));
    let builtin = builtin_games().iter().map(|it| json!({"name": it.name, "summary": it.summary}));
    Ok(json!({"catalog": with_rules.collect::<Value>(), "own": builtin.collect::<Value>()}))
}

pub fn check(request: OneGame, _: &GameCache, budget: &Budget) -> Result<Value> {
    let game = request.game.open(budget)?;
    let mut bare = request.game.clone();
    bare.params.clear();
    // The rules may be at fault under their own values, and sound under those given.
    let bare = if bare == request.game { Some(game.clone()) } else { bare.open(budget).ok() };
    let in_rules = bare.as_ref().map(Game::params).unwrap_or_default();
    let params = game.params().into_iter().enumerate().map(|(index, (name, value))| {
        json!({"name": name, "value": value, "in_rules": in_rules.get(index).map(|(_, value)| value)})
    });
    let (kind, fields) = game.first_kind();
    let family = suggest::family(&game, budget);
    Ok(json!({
        "kind": kind,
        "fields": fields,
        "lists": game.list_fields(),
        "params": params.collect::<Value>(),
        "misere": game.is_misere(),
        "has_letters": suggest::has_letters(&game),
        "players": game.players(),
        "problem": problem(bare.as_ref().unwrap_or(&game), budget)?,
        "measure": suggest::measure(&game, budget)?.as_str(),
        "has_table": family.is_usual,
        "family": family.text,
        "position": suggest::position(&game, budget)?,
    }))
}

/// The params that the input of the game's problem sets, or the fault in its statements.
fn problem(game: &Game, budget: &Budget) -> Result<Value> {
    match game.is_problem().then(|| game.problem(budget)).transpose() {
        Ok(problem) => Ok(problem.map(|problem| json!({"params": problem.input_params()})).into()),
        Err(fault @ Error::Input(_)) => Ok(error_json(&fault)),
        Err(stop) => Err(stop),
    }
}

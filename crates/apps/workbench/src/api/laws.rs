//! The laws of a game, and their export.

use grundy::{Budget, ExportOptions, Report, Result};
use serde::Deserialize;
use serde_json::Value;

use super::games::OneGame;
use crate::cache::{GameCache, GameText, Purpose};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    game: GameText,
    to: String,
}

pub fn analyze(request: OneGame, cache: &GameCache, budget: &Budget) -> Result<Value> {
    cache.lend(&request.game, Purpose::Laws, budget, |game| Ok(game.analyze(&[], budget)?.to_json()))
}

pub fn export(request: Export, cache: &GameCache, budget: &Budget) -> Result<Value> {
    let (target, options) = (request.to.parse()?, ExportOptions::default());
    cache.lend(&request.game, Purpose::Laws, budget, |game| Ok(game.export(target, &options, budget)?.to_json()))
}

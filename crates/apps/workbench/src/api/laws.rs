//! The laws of a game, and their export.

use std::collections::BTreeMap;
use std::time::Duration;

use grundy::{AnalyzeOptions, Budget, ClaimReport, ExportOptions, Report, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cache::{GameCache, GameText, Purpose};

/// How long the positions of one counterexample are looked for.
const POSITIONS_TIME: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Analyze {
    game: GameText,
    #[serde(default)]
    for_all: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export {
    pub game: GameText,
    pub to: String,
}

pub fn analyze(request: Analyze, cache: &GameCache, budget: &Budget) -> Result<Value> {
    let mut options = AnalyzeOptions::default();
    options.for_all.clone_from(&request.for_all);
    let analysis = cache.lend(&request.game, Purpose::Laws, budget, |game| game.analyze_with(&[], &options, budget))?;
    let mut answer = analysis.to_json();
    for (index, claim) in analysis.claims.iter().enumerate() {
        answer["claims"][index]["obstacle"] = json!(claim.obstacle);
        // The refutation stands even where its positions cannot be found.
        let found = positions(&request, claim, &budget.attempt().with_time_limit(POSITIONS_TIME));
        answer["claims"][index]["positions"] = found.unwrap_or_else(|_| json!([]));
    }
    Ok(answer)
}

/// The positions that a claim speaks of at its counterexample, each with the params and the mover that it needs.
fn positions(request: &Analyze, claim: &ClaimReport, budget: &Budget) -> Result<Value> {
    let Some(values) = &claim.counterexample_values else { return Ok(json!([])) };
    let params = values.iter().filter(|(name, _)| request.for_all.contains(name));
    let params = BTreeMap::from_iter(params.map(|(name, value)| (name.clone(), value.to_string())));
    let mut game = request.game.clone();
    game.params.extend(params.clone());
    let found = game.open(budget)?.positions_in_claim(&claim.text, values, budget)?;
    Ok(found
        .into_iter()
        .map(|(position, first)| json!({"position": position, "first": first, "params": params}))
        .collect())
}

pub fn export(request: Export, cache: &GameCache, budget: &Budget) -> Result<Value> {
    let (target, options) = (request.to.parse()?, ExportOptions::default());
    cache.lend(&request.game, Purpose::Laws, budget, |game| Ok(game.export(target, &options, budget)?.to_json()))
}

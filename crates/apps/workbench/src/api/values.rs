//! Answers to questions, and the measures and thermograph of a canonical form.

use grundy::{Budget, Datum, Error, Game, Report, Result, evaluate, parse_integer};
use grundy_plot::Thermograph;
use serde::Deserialize;
use serde_json::Value;

use super::table::Look;
use crate::cache::{GameCache, GameText, Purpose};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    game: GameText,
    question: String,
    modulus: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    value: String,
    plot: Option<Look>,
}

pub fn ask(request: Question, cache: &GameCache, budget: &Budget) -> Result<Value> {
    let modulus = request.modulus.map(|text| parse_integer("modulus", &text)).transpose()?;
    let ask = |game: &Game| game.ask(&request.question, modulus.as_ref(), budget);
    let answer = cache.lend(&request.game, Purpose::Values, budget, ask)?;
    budget.reserve(answer.value.as_ref().map_or(0, json_bytes))?;
    let mut object = answer.to_json();
    object["is_form"] = matches!(answer.value, Some(Datum::CanonicalForm(_))).into();
    Ok(object)
}

/// About how much memory an answer takes as JSON values, beyond its letters. Its type bounds the depth.
fn json_bytes(datum: &Datum) -> usize {
    let items = if let Datum::List(items) = datum { items.iter().map(json_bytes).sum() } else { 0 };
    2 * size_of::<Value>() + items
}

pub fn eval(request: Form, _: &GameCache, budget: &Budget) -> Result<Value> {
    let evaluation = evaluate(&request.value, budget)?;
    let mut answer = evaluation.to_json();
    if let Some(look) = request.plot {
        match Thermograph::new(&evaluation, budget) {
            Ok(plot) => {
                answer["plot"] = plot.with_theme(look.theme()).with_size(look.width, look.width / 2).svg()?.into()
            }
            // The measures of a value that is too large to draw still stand.
            Err(fault @ Error::Input(_)) => answer["reasons"] = vec![fault.message()].into(),
            Err(stop) => return Err(stop),
        }
    }
    Ok(answer)
}

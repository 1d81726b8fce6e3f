//! The contest problem that rules state: its output, a submission and a test set. Nothing here runs a command.

use grundy::{Budget, Problem, Report, Result, TestOptions, parse_integer};
use serde::Deserialize;
use serde_json::{Value, json};

use super::laws::Export;
use crate::cache::{GameCache, GameText, Purpose};

/// The most tests in a set.
const MOST_TESTS: usize = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    game: GameText,
    input: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tests {
    game: GameText,
    tests: Option<String>,
    seed: Option<String>,
    #[serde(default)]
    allow_conjectured: bool,
}

pub fn judge(request: Input, cache: &GameCache, budget: &Budget) -> Result<Value> {
    let judge = |game: &grundy::Game| game.problem(budget)?.judge(&mut request.input.as_bytes(), budget);
    let answer = cache.lend(&request.game, Purpose::Problem, budget, judge)?;
    let mut object = json!({"status": answer.status.as_str(), "reasons": answer.reasons});
    object["output"] = answer.value.into();
    Ok(object)
}

pub fn submission(request: Export, _: &GameCache, budget: &Budget) -> Result<Value> {
    Ok(fresh(&request.game, budget)?.submission(request.to.parse()?, budget)?.to_json())
}

pub fn tests(request: Tests, _: &GameCache, budget: &Budget) -> Result<Value> {
    let mut options = TestOptions::default();
    let number = |name, text: &Option<String>, most| text.as_deref().map(|text| up_to(name, text, most)).transpose();
    options.tests = number("number of tests", &request.tests, MOST_TESTS as u64)?.map(|tests| tests as usize);
    options.seed = number("seed", &request.seed, u64::MAX)?.unwrap_or(options.seed);
    options.allows_conjectured = request.allow_conjectured;
    let set = fresh(&request.game, budget)?.generate(&options, budget)?;
    let mut answer = set.to_json();
    let files = set.tests.into_iter().map(|test| Value::from(vec![test.input, test.answer]));
    answer["files"] = files.collect();
    Ok(answer)
}

/// What a cached game knows already would make the result differ from the command line's.
fn fresh(game: &GameText, budget: &Budget) -> Result<Problem> {
    game.open(budget)?.problem(budget)
}

fn up_to(name: &str, text: &str, most: u64) -> Result<u64> {
    let number = u64::try_from(parse_integer(name, text)?).ok().filter(|&number| number <= most);
    number.ok_or_else(|| grundy::Error::input(format!("the {name} cannot be negative or above {most}")))
}

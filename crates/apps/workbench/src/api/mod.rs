//! The routes under `/api/v1/`. Each reads a JSON object, calls the library, and answers with JSON.

mod games;
mod laws;
mod play;
mod suggest;
mod table;

use std::time::Duration;

use grundy::{Budget, Report, Result, parse_integer};
use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _};
use serde_json::{Map, Value};

use crate::cache::{GameCache, GameText, Purpose};

type Work = Box<dyn FnOnce(&GameCache, &Budget) -> Result<Value> + Send>;

/// Turns the body of a request into work.
pub type Route = fn(Value) -> serde_json::Result<Work>;

pub fn route(path: &str) -> Option<Route> {
    Some(match path.strip_prefix("/api/v1/")? {
        "games" => |body| work(body, games::list),
        "check" => |body| work(body, games::check),
        "table" => |body| work(body, table::table),
        "analyze" => |body| work(body, laws::analyze),
        "export" => |body| work(body, laws::export),
        "ask" => |body| work(body, ask),
        "position" => |body| work(body, play::position),
        "solve" => |body| work(body, play::solve),
        "hint" => |body| work(body, play::hint),
        "why" => |body| work(body, play::why),
        _ => return None,
    })
}

fn work<R>(body: Value, answer: fn(R, &GameCache, &Budget) -> Result<Value>) -> serde_json::Result<Work>
where
    R: DeserializeOwned + Send + 'static,
{
    let request = serde_json::from_value(body)?;
    Ok(Box::new(move |cache, budget| answer(request, cache, budget)))
}

/// A request that is well formed.
pub struct Task {
    pub work: Work,
    /// The time that it asks for, under the key `seconds` that every route takes.
    pub time: Option<Duration>,
}

impl Task {
    pub fn read(route: Route, mut body: Map<String, Value>) -> serde_json::Result<Task> {
        let seconds: Option<f64> = serde_json::from_value(body.remove("seconds").unwrap_or_default())?;
        let time = seconds.map(Duration::try_from_secs_f64).transpose().map_err(serde_json::Error::custom)?;
        Ok(Task { work: route(body.into())?, time })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    game: GameText,
    question: String,
    modulus: Option<String>,
}

fn ask(request: Question, cache: &GameCache, budget: &Budget) -> Result<Value> {
    let modulus = request.modulus.map(|text| parse_integer("modulus", &text)).transpose()?;
    let ask = |game: &grundy::Game| game.ask(&request.question, modulus.as_ref(), budget);
    Ok(cache.lend(&request.game, Purpose::Values, budget, ask)?.to_json())
}

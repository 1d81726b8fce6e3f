//! The routes under `/api/v1/`. Each reads a JSON object, calls the library, and answers with JSON.

mod board;
mod games;
mod laws;
mod matches;
mod play;
mod problem;
mod suggest;
mod table;
mod values;

use std::time::Duration;

use grundy::{Budget, Result};
use serde::de::{DeserializeOwned, Error as _};
use serde_json::{Map, Value};

use crate::cache::GameCache;
use crate::limits::Weight;

type Work = Box<dyn FnOnce(&GameCache, &Budget) -> Result<Value> + Send>;

/// Turns the body of a request into work.
pub type Route = fn(Value) -> serde_json::Result<Work>;

pub fn route(path: &str) -> Option<(Weight, Route)> {
    Some(match path.strip_prefix("/api/v1/")? {
        "games" => (Weight::Light, |body| work(body, games::list)),
        "check" => (Weight::Light, |body| work(body, games::check)),
        "position" => (Weight::Light, |body| work(body, play::position)),
        "board" => (Weight::Light, |body| work(body, board::board)),
        "table" => (Weight::Usual, |body| work(body, table::table)),
        "analyze" => (Weight::Usual, |body| work(body, laws::analyze)),
        "export" => (Weight::Usual, |body| work(body, laws::export)),
        "ask" => (Weight::Usual, |body| work(body, values::ask)),
        "eval" => (Weight::Usual, |body| work(body, values::eval)),
        "solve" => (Weight::Usual, |body| work(body, play::solve)),
        "outlook" => (Weight::Usual, |body| work(body, play::outlook)),
        "hint" => (Weight::Usual, |body| work(body, play::hint)),
        "why" => (Weight::Usual, |body| work(body, play::why)),
        "submission" => (Weight::Usual, |body| work(body, problem::submission)),
        "judge" => (Weight::Bulky, |body| work(body, problem::judge)),
        "tests" => (Weight::Bulky, |body| work(body, problem::tests)),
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

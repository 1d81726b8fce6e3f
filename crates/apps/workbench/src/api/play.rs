//! How a match stands, who wins it, and with what move.

use std::time::Duration;

use grundy::{Budget, Ending, Int, Match, Move, Report, Result, Side, SolveOptions, Winner};
use serde_json::{Value, json};

use super::matches::Request;
use crate::cache::GameCache;

/// The most moves that `position` lists.
const OFFERED_MOVES: usize = 600;

/// How long an outlook waits for the value, before it settles for the winner.
const VALUE_TIME: Duration = Duration::from_millis(500);

pub fn position(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, movers| {
        let moves = game.position().legal_moves(OFFERED_MOVES + 1, budget)?;
        let mut answer = standing(game, movers, budget)?;
        answer["moves"] = moves.iter().take(OFFERED_MOVES).map(move_json).collect();
        answer["has_more_moves"] = (moves.len() > OFFERED_MOVES).into();
        Ok(answer)
    })
}

/// All that is said of a match but its legal moves. `movers` are the sides that made the moves so far.
pub fn standing(game: &Match, movers: &[Side], budget: &Budget) -> Result<Value> {
    let ending = game.ending(budget)?.map(|ending| match ending {
        Ending::WonBy(side) => side_name(side),
        Ending::Drawn => "draw",
    });
    let final_lead = if ending.is_some() { final_lead(game, budget)? } else { None };
    Ok(json!({
        "drawing": game.position().draw(),
        "help": game.position().move_help(),
        "to_move": side_name(game.to_move()),
        "ending": ending,
        "movers": movers.iter().copied().map(side_name).collect::<Value>(),
        "players": by_side(|side| game.name_of(side)),
        "points": by_side(|side| game.points_of(side)),
        "final_lead": final_lead.map(|lead| lead.to_string()),
    }))
}

pub fn solve(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, _| Ok(game.position().solve(&SolveOptions::value_only(), budget)?.to_json()))
}

/// The winner, which may be known where the value is out of reach, as on a large bar of Chomp.
pub fn outlook(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, _| {
        let solve = |mut options: SolveOptions, budget: &Budget| {
            options.canonical_form = false;
            game.position().solve(&options, budget)
        };
        let quick = solve(SolveOptions::value_only(), &budget.attempt().with_time_limit(VALUE_TIME))?;
        Ok(if quick.winner.is_some() { quick } else { solve(SolveOptions::listing(0), budget)? }.to_json())
    })
}

pub fn why(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, _| {
        let mut solution = game.why(budget)?;
        // The page shows every listed move as a winning one.
        if solution.winner != Some(Winner::First) {
            solution.moves.clear();
        }
        Ok(solution.to_json())
    })
}

/// A best move for whoever is to move. The page makes the program's moves from this too.
pub fn hint(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, _| {
        let choice = game.hint(budget)?;
        Ok(json!({
            "status": choice.status.as_str(),
            "winner": choice.winner.map(Winner::as_str),
            "move": move_json(&choice.played),
        }))
    })
}

/// The person's lead at the end of a scoring game. It differs from that in points by the payoffs.
fn final_lead(game: &Match, budget: &Budget) -> Result<Option<Int>> {
    let score = game.position().solve(&SolveOptions::value_only(), budget)?.score;
    Ok(score.map(|score| if game.to_move() == Side::Person { score } else { -score }))
}

fn by_side<T: ToString>(of: impl Fn(Side) -> Option<T>) -> Option<Value> {
    Some(json!({"person": of(Side::Person)?.to_string(), "program": of(Side::Program)?.to_string()}))
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Person { "person" } else { "program" }
}

fn move_json(Move { rule, from, to, notation, .. }: &Move) -> Value {
    json!({"rule": rule, "from": from, "to": to, "notation": notation})
}

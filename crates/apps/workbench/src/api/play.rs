//! A match. The server keeps none: each request gives the start and every move since.

use grundy::{
    Budget, Ending, Error, Int, Match, Move, Playable, Report, Result, Setup, Side, SolveOptions, Source, Winner,
    builtin_games,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cache::{GameCache, GameText, Purpose};

/// The most moves that are offered for clicking. Any other can be typed.
const OFFERED_MOVES: usize = 600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    game: Option<GameText>,
    own: Option<BuiltinSetup>,
    #[serde(default)]
    positions: Vec<String>,
    #[serde(default)]
    moves: Vec<String>,
    #[serde(default)]
    program_starts: bool,
}

/// A built-in game. `graph` and `sets` are the text that a file would hold.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BuiltinSetup {
    name: String,
    graph: Option<String>,
    sets: Option<String>,
    root: Option<String>,
    ground: Option<String>,
}

impl BuiltinSetup {
    fn position(&self, positions: &[String], budget: &Budget) -> Result<Box<dyn Playable>> {
        let game = builtin_games().iter().find(|game| game.name == self.name);
        let game = game.ok_or_else(|| Error::input(format!("no built-in game is called `{}`", self.name)))?;
        let mut setup = Setup::of(positions);
        setup.graph = self.graph.as_deref().map(|text| Source::new("graph", text));
        setup.sets = self.sets.as_deref().map(|text| Source::new("sets", text));
        (setup.root, setup.ground) = (self.root.clone(), self.ground.clone());
        setup.position(game.name, budget)
    }
}

impl Request {
    /// Runs `look` on the match as it stands after all the moves, and on the side that made each.
    fn replay(
        &self,
        cache: &GameCache,
        budget: &Budget,
        look: impl FnOnce(&Match, &[Side]) -> Result<Value>,
    ) -> Result<Value> {
        let from = |start| {
            let mut game = Match::new(start, if self.program_starts { Side::Program } else { Side::Person });
            let mut movers = Vec::new();
            for notation in &self.moves {
                budget.check()?;
                movers.push(game.to_move());
                game.play(notation, budget)?;
            }
            look(&game, &movers)
        };
        match (&self.game, &self.own) {
            (Some(text), None) => {
                cache.lend(text, Purpose::Values, budget, |game| from(game.position(&self.positions, None, budget)?))
            }
            (None, Some(own)) => from(own.position(&self.positions, budget)?),
            _ => Err(Error::input("give exactly one of `game` and `own`")),
        }
    }
}

pub fn position(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, movers| {
        let position = game.position();
        let moves = position.legal_moves(OFFERED_MOVES + 1, budget)?;
        let ending = game.ending(budget)?.map(|ending| match ending {
            Ending::WonBy(side) => side_name(side),
            Ending::Drawn => "draw",
        });
        let final_lead = if ending.is_some() { final_lead(game, budget)? } else { None };
        Ok(json!({
            "drawing": position.draw(),
            "help": position.move_help(),
            "to_move": side_name(game.to_move()),
            "ending": ending,
            "movers": movers.iter().copied().map(side_name).collect::<Value>(),
            "players": by_side(|side| game.name_of(side)),
            "points": by_side(|side| game.points_of(side)),
            "final_lead": final_lead.map(|lead| lead.to_string()),
            "moves": moves.iter().take(OFFERED_MOVES).map(move_json).collect::<Value>(),
            "has_more_moves": moves.len() > OFFERED_MOVES,
        }))
    })
}

pub fn solve(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    request.replay(cache, budget, |game, _| Ok(game.position().solve(&SolveOptions::value_only(), budget)?.to_json()))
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

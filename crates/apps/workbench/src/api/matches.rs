//! A match as a request gives it. The server keeps none: each request has the start and every move since.

use grundy::graph::Header;
use grundy::{Budget, Error, Match, Playable, Result, Setup, Side, Source, builtin_games};
use serde::Deserialize;

use crate::cache::{GameCache, GameText, Purpose};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    game: Option<GameText>,
    own: Option<BuiltinSetup>,
    #[serde(default)]
    positions: Vec<String>,
    #[serde(default)]
    pub moves: Vec<String>,
    #[serde(default)]
    program_starts: bool,
}

/// A built-in game. `graph` and `sets` are the text that a file would hold.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BuiltinSetup {
    name: String,
    graph: Option<String>,
    graph_format: Option<String>,
    sets: Option<String>,
    header: Option<bool>,
    root: Option<String>,
    ground: Option<String>,
}

impl BuiltinSetup {
    fn position(&self, positions: &[String], budget: &Budget) -> Result<Box<dyn Playable>> {
        let game = builtin_games().iter().find(|game| game.name == self.name);
        let game = game.ok_or_else(|| Error::input(format!("no built-in game is called `{}`", self.name)))?;
        let mut setup = Setup::of(positions);
        setup.graph = self.graph.as_deref().map(|text| Source::new("graph", text));
        setup.graph_format = self.graph_format.as_deref().map(str::parse).transpose()?;
        setup.sets = self.sets.as_deref().map(|text| Source::new("sets", text));
        setup.header = match self.header {
            None => Header::Unstated,
            Some(true) => Header::Present,
            Some(false) => Header::Absent,
        };
        (setup.root, setup.ground) = (self.root.clone(), self.ground.clone());
        setup.position(game.name, budget)
    }
}

impl Request {
    /// Runs `work` on the match before its first move.
    pub fn at_start<T>(&self, cache: &GameCache, budget: &Budget, work: impl FnOnce(Match) -> Result<T>) -> Result<T> {
        let from = |start| work(Match::new(start, if self.program_starts { Side::Program } else { Side::Person }));
        match (&self.game, &self.own) {
            (Some(text), None) => {
                cache.lend(text, Purpose::Values, budget, |game| from(game.position(&self.positions, None, budget)?))
            }
            (None, Some(own)) => from(own.position(&self.positions, budget)?),
            _ => Err(Error::input("give exactly one of `game` and `own`")),
        }
    }

    /// Runs `look` on the match as it stands after all the moves, and on the side that made each.
    pub fn replay<T>(
        &self,
        cache: &GameCache,
        budget: &Budget,
        look: impl FnOnce(&Match, &[Side]) -> Result<T>,
    ) -> Result<T> {
        self.at_start(cache, budget, |mut game| {
            let movers = self.moves.iter().map(|notation| play(&mut game, notation, budget));
            let movers = movers.collect::<Result<Vec<_>>>()?;
            look(&game, &movers)
        })
    }
}

/// Makes a move, and says whose it was.
pub fn play(game: &mut Match, notation: &str, budget: &Budget) -> Result<Side> {
    budget.check()?;
    let mover = game.to_move();
    game.play(notation, budget).map(|()| mover)
}

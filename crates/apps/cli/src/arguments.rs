//! The arguments that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use grundy::graph::{Format, Header};
use grundy::heaps::Checkpoint;
use grundy::{Budget, Game, Playable, Result, Setup, TestOptions};

use crate::common::parse_seconds;
use crate::session::Session;

/// Where a long run saves its work.
#[derive(clap::Args)]
pub struct CheckpointArguments {
    /// Save the values of a take-and-break game to FILE as they are found, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save the checkpoint this often [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true, requires = "checkpoint")]
    checkpoint_every: Option<Duration>,
}

impl CheckpointArguments {
    pub fn apply(&self, game: &Game, session: &Session) -> Result<()> {
        let Some(path) = &self.checkpoint else { return Ok(()) };
        session.protect_files();
        game.keep_checkpoint(
            self.checkpoint_every.into_iter().fold(Checkpoint::new(path), Checkpoint::every),
            &session.start(),
        )
    }
}

/// How the tests of a problem are chosen.
#[derive(Args)]
pub struct TestArguments {
    /// How many inputs [default: 100 for stress, 30 for generate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    tests: Option<u32>,
    /// The same seed gives the same inputs
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// About how much work goes into the inputs and their answers [default: 6 for each 100 tests, and at least 6]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    effort: Option<Duration>,
}

impl TestArguments {
    pub fn options(&self) -> TestOptions {
        let mut options = TestOptions::default();
        (options.tests, options.seed, options.effort) = (self.tests.map(|it| it as usize), self.seed, self.effort);
        options
    }
}

/// A game and its params.
#[derive(Args)]
pub struct GameArguments {
    /// A name from `grundy games`, a .game file, inline rules, a code such as 0.77, sub:1,3,4 or allbut:2,5
    pub game: String,
    /// Set a param; NAME=@FILE reads a list, a text or a grid from a file
    #[arg(short, long = "param", value_name = "NAME=EXPR", value_parser = parse_param)]
    pub params: Vec<(String, String)>,
    /// Whoever cannot move wins, as if the rules said `misere`
    #[arg(long, alias = "misère")]
    misere: bool,
    /// Who moves first, in a game with `players`
    #[arg(long, value_name = "NAME")]
    first: Option<String>,
}

/// A game and a position in it.
#[derive(Args)]
pub struct PositionArguments {
    #[command(flatten)]
    game: GameArguments,
    /// Parts to add together: the fields of one, such as 5 or 3,5 or [4,4,2] or TT..FF or 3x4, or an expression such as '3 * heap(5)'
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Add the parts in this file; `-` is standard input
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The graph; `-` is standard input
    #[arg(long, value_name = "FILE", help_heading = "Games on graphs and sets")]
    graph: Option<PathBuf>,
    /// edges, adjacency, graph6, dimacs or dot [default: by the file's extension, or else edges]
    #[arg(long, value_name = "FORMAT", value_parser = parse_format, help_heading = "Games on graphs and sets")]
    graph_format: Option<Format>,
    /// The file's first line is a count (`n`, or `n m` for a graph), or titles
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The file's first line is data, like the others
    #[arg(long)]
    no_header: bool,
    /// The root of the tree
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true, help_heading = "Games on graphs and sets")]
    root: Option<String>,
    /// The ground in Hackenbush
    #[arg(long, value_name = "VERTEX", allow_negative_numbers = true, help_heading = "Games on graphs and sets")]
    ground: Option<String>,
    /// The winning sets, one a line; `-` is standard input
    #[arg(long, value_name = "FILE", help_heading = "Games on graphs and sets")]
    sets: Option<PathBuf>,
}

impl GameArguments {
    pub fn open(&self, budget: &Budget) -> Result<Game> {
        self.setup().game(&self.game, budget)
    }

    /// Whether it is a name alone, with nothing that changes the game.
    pub fn is_bare(&self) -> bool {
        self.params.is_empty() && !self.misere && self.first.is_none()
    }

    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        (setup.params, setup.misere, setup.first) = (self.params.clone(), self.misere, self.first.clone());
        setup.reads_files = true;
        setup
    }
}

impl PositionArguments {
    /// Reads the files and sets the position up, each within the budget that `budget` gives.
    pub fn open(&self, session: &Session, budget: impl Fn() -> Budget) -> Result<Box<dyn Playable>> {
        let mut setup = self.game.setup();
        setup.positions = self.positions.clone();
        let read = |path: &Option<PathBuf>| path.as_ref().map(|path| session.read(path, &budget)).transpose();
        (setup.from, setup.graph, setup.sets) = (read(&self.from)?, read(&self.graph)?, read(&self.sets)?);
        setup.graph_format = self.graph_format;
        setup.header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Unstated,
        };
        (setup.root, setup.ground) = (self.root.clone(), self.ground.clone());
        setup.position(&self.game.game, &budget())
    }
}

fn parse_format(text: &str) -> Result<Format, String> {
    text.parse::<Format>().map_err(|error| error.message())
}

fn parse_param(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=EXPR, such as k=3")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

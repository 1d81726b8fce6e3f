//! The arguments that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser};
use grundy::graph::{Format, Header};
use grundy::heaps::Checkpoint;
use grundy::{Budget, Game, Playable, Result, Setup};

use crate::commands::Command;
use crate::session::Session;

const EXAMPLES: &str = "\
Examples:
  grundy solve legendre -p k=3 1e18 999999998 7
  grundy analyze 'heap(n) -> heap(n - s) for s in [1, 3, 4]'
  grundy ask chocolate 'winning_moves(sum(bar(i) for i in 1..1e18))' --mod 1e9+7
  grundy table 0.6 --to 1e7 --format summary

Exit codes: 0 computed or proved, 1 refuted, 2 bad input, 3 conjectured, 4 unknown, 130 Ctrl-C, 143 SIGTERM.";

/// Solves two-player combinatorial games from their rules, and never passes off a guess as a fact.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options of every command")]
pub struct Common {
    /// Print one JSON object and nothing else on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Stop after this long with the status `unknown`
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Use at most this much memory, such as 200M or 4G
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<usize>,
    /// Use this many threads [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Say on standard error which methods are chosen
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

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

/// A game and its params.
#[derive(Args)]
pub struct GameArguments {
    /// A name from `grundy games`, a .game file, inline rules, a code such as 0.77, sub:1,3,4 or allbut:2,5
    pub game: String,
    /// Set a param
    #[arg(short, long = "param", value_name = "NAME=EXPR", value_parser = parse_param)]
    pub params: Vec<(String, String)>,
}

/// A game and a position in it.
#[derive(Args)]
pub struct PositionArguments {
    #[command(flatten)]
    game: GameArguments,
    /// Parts to add together: the fields of one, such as 5 or 3,5 or [4,4,2], or an expression such as '3 * heap(5)'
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
        let params: Vec<(&str, &str)> = self.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        Game::open(&self.game, &params, budget)
    }
}

impl PositionArguments {
    /// Reads the files and sets the position up, each within the budget that `budget` gives.
    pub fn open(&self, session: &Session, budget: impl Fn() -> Budget) -> Result<Box<dyn Playable>> {
        let mut setup = Setup::of(&self.positions);
        setup.params = self.game.params.clone();
        let read = |path: &Option<PathBuf>| path.as_ref().map(|path| session.read(path, &budget)).transpose();
        (setup.from, setup.graph, setup.sets) = (read(&self.from)?, read(&self.graph)?, read(&self.sets)?);
        setup.graph_format = self.graph_format;
        setup.header = match (self.header, self.no_header) {
            (true, _) => Header::Present,
            (_, true) => Header::Absent,
            _ => Header::Unstated,
        };
        (setup.root, setup.ground, setup.reads_files) = (self.root.clone(), self.ground.clone(), true);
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

pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok().filter(|seconds| *seconds >= 0.0);
    let seconds = seconds.ok_or("write a number of seconds, such as 30 or 0.5")?;
    // Longer than anyone will wait, and short enough for any clock.
    Ok(Duration::from_secs_f64(seconds.min(1e10)))
}

fn parse_size(text: &str) -> Result<usize, String> {
    let lower = text.to_ascii_lowercase();
    let amount = lower.strip_suffix("ib").or(lower.strip_suffix('b')).unwrap_or(&lower);
    let unit = amount.chars().last().and_then(|letter| "kmgt".find(letter));
    let number = amount[..amount.len() - usize::from(unit.is_some())].trim().parse::<f64>().ok();
    let bytes = number.map(|number| number * 1024f64.powi(unit.map_or(0, |index| index as i32 + 1)));
    let bytes =
        bytes.filter(|bytes| *bytes >= f64::from(1 << 20)).ok_or("write a size of at least 1M, such as 200M or 4G")?;
    Ok(bytes as usize)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn the_commands_are_well_formed() {
        Cli::command().debug_assert();
    }

    #[test]
    fn sizes_take_binary_units() {
        assert_eq!(
            ["200M", "1.5GiB", "2048kb", "1048576"].map(parse_size),
            [200 << 20, 3 << 29, 2 << 20, 1 << 20].map(Ok)
        );
        assert!(["200", "", "M", "-1G", "nanG", "1é"].map(parse_size).iter().all(Result::is_err));
    }
}

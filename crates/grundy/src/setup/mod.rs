//! The arguments that name a position.

mod builtin;
mod position;

pub use builtin::{BuiltinGame, builtin_games};
use grundy_core::Source;
use grundy_graph::{Format, Header};

/// The arguments of `solve` and `play`, with the files of the position already read.
///
/// ```
/// use grundy::{Budget, Setup, SolveOptions, Winner};
///
/// let budget = Budget::unlimited();
/// let position = Setup::of(&["4x5"]).position("cram", &budget)?;
/// assert_eq!(position.solve(&SolveOptions::value_only(), &budget)?.winner, Some(Winner::First));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// The POSITION arguments.
    pub positions: Vec<String>,
    /// `-p`: the name of a param and an expression for it.
    pub params: Vec<(String, String)>,
    /// `--from`: more of the position.
    pub from: Option<Source>,
    /// `--graph`.
    pub graph: Option<Source>,
    /// `--graph-format`. Without it, the extension in the name of `graph` decides.
    pub graph_format: Option<Format>,
    /// `--header` or `--no-header`, which speak of the graph or the sets, or else of `from`.
    pub header: Header,
    /// `--sets`.
    pub sets: Option<Source>,
    /// `--root`.
    pub root: Option<String>,
    /// `--ground`.
    pub ground: Option<String>,
    /// `--misere`: as if the rules said `misere`.
    pub misere: bool,
    /// `--first`: the name of the player who moves first.
    pub first: Option<String>,
    /// Whether the game may be the path of a file of rules, and the value of a param `@FILE`.
    pub reads_files: bool,
}

impl Setup {
    /// Only POSITION arguments.
    pub fn of(positions: &[impl AsRef<str>]) -> Setup {
        Setup { positions: positions.iter().map(|text| text.as_ref().to_owned()).collect(), ..Setup::default() }
    }

    fn unwanted(&self, takes: &[&str]) -> Option<&'static str> {
        let header_alone =
            self.header != Header::Unstated && [&self.graph, &self.sets, &self.from].iter().all(|it| it.is_none());
        let given = [
            ("POSITION", !self.positions.is_empty()),
            ("-p", !self.params.is_empty()),
            ("--misere", self.misere),
            ("--first", self.first.is_some()),
            ("--from", self.from.is_some()),
            ("--graph", self.graph.is_some()),
            ("--graph-format without --graph", self.graph_format.is_some() && self.graph.is_none()),
            ("--header or --no-header without a file", header_alone),
            ("--sets", self.sets.is_some()),
            ("--root", self.root.is_some()),
            ("--ground", self.ground.is_some()),
        ];
        given.into_iter().find(|(option, is_given)| *is_given && !takes.contains(option)).map(|(option, _)| option)
    }
}

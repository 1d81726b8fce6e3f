//! Any game of the command line, set up from its arguments.

use grundy_boards::{Chomp, Cram, Hackenbush, NodeKayles, TokenGraph};
use grundy_core::{Budget, Error, Playable, Result, Source};
use grundy_games::{Pawns, PositionalGame, RootedTokens, Staircase, TreeTacToe};
use grundy_graph::{Format, Graph, Header, SetSystem};

use crate::Game;
use crate::input::{numbers_of, refuse_count_of_pawns, vertices_of};

/// The arguments of `solve` and `play`, with every file already read.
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
    /// Whether the game may be the path of a file of rules.
    pub reads_files: bool,
}

/// A game that is written in Rust in place of rules.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BuiltinGame {
    /// The name that `solve` and `play` take.
    pub name: &'static str,
    /// What the game is.
    pub summary: &'static str,
    /// Its arguments.
    pub usage: &'static str,
    /// The options that it takes; `POSITION` stands for any further arguments.
    takes: &'static [&'static str],
    build: fn(&Arguments<'_>) -> Result<Box<dyn Playable>>,
}

const BUILTIN_GAMES: &[BuiltinGame] = &[
    BuiltinGame {
        name: "chomp",
        summary: "Chomp: bite off a corner of the bar, and leave the poisoned cell.",
        usage: "8x10, or row lengths such as 5,5,3",
        takes: &["POSITION"],
        build: |given| boxed(Chomp::parse(given.board()?)),
    },
    BuiltinGame {
        name: "cram",
        summary: "Cram: place a domino on two free cells.",
        usage: "5x7, or rows such as '..#|...'",
        takes: &["POSITION"],
        build: |given| boxed(Cram::parse(given.board()?)),
    },
    BuiltinGame {
        name: "hackenbush",
        summary: "Green Hackenbush: cut an edge, and what loses the ground falls.",
        usage: "--graph FILE --ground V",
        takes: &["--graph", "--ground"],
        build: |given| {
            boxed(Hackenbush::new(given.graph()?, given.required("--ground", &given.setup.ground)?, given.budget))
        },
    },
    BuiltinGame {
        name: "maker-breaker",
        summary: "Maker, who is first, tries to claim a whole winning set; Breaker tries to stop that.",
        usage: "--sets FILE",
        takes: &["--sets"],
        build: |given| boxed(PositionalGame::maker_breaker(&given.sets()?)),
    },
    BuiltinGame {
        name: "maker-maker",
        summary: "Claim cells in turn; the first to own a whole winning set wins.",
        usage: "--sets FILE",
        takes: &["--sets"],
        build: |given| boxed(PositionalGame::maker_maker(&given.sets()?)),
    },
    BuiltinGame {
        name: "node-kayles",
        summary: "Node Kayles: delete a vertex and its neighbours.",
        usage: "--graph FILE, or grid:3x11, or queens:8",
        takes: &["--graph", "POSITION"],
        build: |given| match (&given.setup.graph, &given.setup.positions[..]) {
            (None, _) => boxed(NodeKayles::parse(given.board()?)),
            (Some(_), []) => boxed(NodeKayles::new(given.graph()?, given.budget)),
            (Some(_), _) => Err(given.misuse("takes a graph file or a shorthand, not both")),
        },
    },
    BuiltinGame {
        name: "pawns",
        summary: "Gra (POI 2004): a pawn jumps to the next free square, and reaching the last one wins.",
        usage: "LAST SQUARE..., such as 7 1 3",
        takes: &["POSITION", "--from"],
        build: |given| {
            if let (Some(source), [], Header::Unstated) =
                (&given.setup.from, &given.setup.positions[..], given.setup.header)
            {
                refuse_count_of_pawns(source, given.budget)?;
            }
            let mut squares = given.numbers()?;
            let last = squares.remove(0);
            boxed(Pawns::new(last, squares))
        },
    },
    BuiltinGame {
        name: "staircase",
        summary: "Staircase Nim: move some tokens down one stair, or off the first.",
        usage: "COUNT... for stairs 1, 2, 3, such as 0 3 5",
        takes: &["POSITION", "--from"],
        build: |given| boxed(Staircase::new(given.numbers()?)),
    },
    BuiltinGame {
        name: "token-graph",
        summary: "Slide one token along an edge of a directed graph; cycles can give a draw.",
        usage: "--graph FILE V...",
        takes: &["--graph", "POSITION", "--from"],
        build: |given| {
            let (graph, tokens) = given.graph_and_vertices()?;
            boxed(TokenGraph::new(graph, &tokens))
        },
    },
    BuiltinGame {
        name: "tree-tac-toe",
        summary: "Colour vertices of a tree in turn; the first path of three wins. White is first.",
        usage: "--graph FILE [V...], where V are white already",
        takes: &["--graph", "POSITION", "--from"],
        build: |given| {
            let (tree, white) = given.graph_and_vertices()?;
            boxed(TreeTacToe::new(&tree, &white, given.budget))
        },
    },
    BuiltinGame {
        name: "tree-tokens",
        summary: "Send one token to a proper descendant in a rooted tree.",
        usage: "--graph FILE --root R V...",
        takes: &["--graph", "--root", "POSITION", "--from"],
        build: |given| {
            let root = given.required("--root", &given.setup.root)?;
            let (tree, tokens) = given.graph_and_vertices()?;
            boxed(RootedTokens::new(&tree, root, &tokens, given.budget))
        },
    },
];

/// Every built-in game, in the order of their names.
pub fn builtin_games() -> &'static [BuiltinGame] {
    BUILTIN_GAMES
}

fn boxed(position: Result<impl Playable + 'static>) -> Result<Box<dyn Playable>> {
    Ok(Box::new(position?))
}

impl Setup {
    /// Only POSITION arguments.
    pub fn of(positions: &[impl AsRef<str>]) -> Setup {
        Setup { positions: positions.iter().map(|text| text.as_ref().to_owned()).collect(), ..Setup::default() }
    }

    /// The position of `game`, which is one of [`builtin_games`] or anything that [`Game::new`] takes.
    pub fn position(&self, game: &str, budget: &Budget) -> Result<Box<dyn Playable>> {
        if let Some(builtin) = BUILTIN_GAMES.iter().find(|builtin| builtin.name == game) {
            let given = Arguments { builtin, setup: self, budget };
            return match self.unwanted(builtin.takes) {
                Some(option) => Err(given.misuse(&format!("takes no {option}"))),
                None => (builtin.build)(&given),
            };
        }
        let params: Vec<(&str, &str)> = self.params.iter().map(|(name, value)| (&**name, &**value)).collect();
        let game = if self.reads_files { Game::open(game, &params, budget) } else { Game::new(game, &params, budget) }?;
        if let Some(option) = self.unwanted(&["POSITION", "--from", "-p"]) {
            return Err(Error::input(format!("a game with rules takes no {option}")).hint("leave it out"));
        }
        game.position_under_header(&self.positions, self.from.as_ref(), self.header, budget)
    }

    fn unwanted(&self, takes: &[&str]) -> Option<&'static str> {
        let header_alone =
            self.header != Header::Unstated && [&self.graph, &self.sets, &self.from].iter().all(|it| it.is_none());
        let given = [
            ("POSITION", !self.positions.is_empty()),
            ("-p", !self.params.is_empty()),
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

/// A setup as one game reads it.
struct Arguments<'a> {
    builtin: &'a BuiltinGame,
    setup: &'a Setup,
    budget: &'a Budget,
}

impl Arguments<'_> {
    fn misuse(&self, fault: &str) -> Error {
        Error::input(format!("`{}` {fault}", self.builtin.name)).hint(format!("it takes {}", self.builtin.usage))
    }

    fn required<'v, T>(&self, option: &str, value: &'v Option<T>) -> Result<&'v T> {
        value.as_ref().ok_or_else(|| self.misuse(&format!("needs {option}")))
    }

    fn board(&self) -> Result<&str> {
        match &self.setup.positions[..] {
            [only] => Ok(only),
            _ => Err(self.misuse("needs exactly one board")),
        }
    }

    fn graph(&self) -> Result<Graph> {
        let (source, Setup { graph_format, header, .. }) = (self.required("--graph", &self.setup.graph)?, self.setup);
        match graph_format {
            Some(format) => Graph::read_as(source, *format, *header, self.budget),
            None => Graph::read(source, *header, self.budget),
        }
    }

    fn sets(&self) -> Result<SetSystem> {
        SetSystem::read_with(self.required("--sets", &self.setup.sets)?, self.setup.header, self.budget)
    }

    /// At least one.
    fn numbers(&self) -> Result<Vec<grundy_core::Int>> {
        let numbers = numbers_of(&self.setup.positions, self.setup.from.as_ref(), self.setup.header, self.budget)?;
        if numbers.is_empty() { Err(self.misuse("needs a position")) } else { Ok(numbers) }
    }

    fn graph_and_vertices(&self) -> Result<(Graph, Vec<String>)> {
        let (graph, mut names) = (self.graph()?, self.setup.positions.clone());
        if let Some(source) = &self.setup.from {
            names.extend(vertices_of(source, &graph, self.setup.header, self.budget)?);
        }
        Ok((graph, names))
    }
}

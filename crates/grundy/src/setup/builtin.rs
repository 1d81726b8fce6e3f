//! The games that are written in Rust, and how each reads its arguments.

use grundy_boards::{Chomp, Cram, Hackenbush, NodeKayles, TokenGraph};
use grundy_core::{Budget, Error, Playable, Result};
use grundy_games::{Pawns, PositionalGame, RootedTokens, Staircase, TreeTacToe};
use grundy_graph::{Graph, Header, SetSystem};

use super::Setup;
use crate::input::{numbers_of, refuse_count_of_pawns, vertices_of};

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

impl BuiltinGame {
    pub(super) fn position(&self, setup: &Setup, budget: &Budget) -> Result<Box<dyn Playable>> {
        let given = Arguments { builtin: self, setup, budget };
        match setup.unwanted(self.takes) {
            Some(option @ ("--misere" | "--first")) => {
                let error =
                    Error::input(format!("`{}` is built in and has no rules, so it takes no {option}", self.name));
                Err(error.hint("leave it out, or write the game in the rules language"))
            }
            Some(option) => Err(given.misuse(&format!("takes no {option}"))),
            None => (self.build)(&given),
        }
    }
}

/// Every built-in game, in the order of their names.
pub fn builtin_games() -> &'static [BuiltinGame] {
    BUILTIN_GAMES
}

fn boxed(position: Result<impl Playable + 'static>) -> Result<Box<dyn Playable>> {
    Ok(Box::new(position?))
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

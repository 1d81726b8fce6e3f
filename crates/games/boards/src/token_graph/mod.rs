//! Tokens that slide along the edges of a directed graph.

#[cfg(test)]
mod tests;
mod values;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Error, Move, Playable, Result, Solution, SolveOptions, Winner};
use grundy_graph::{Graph, quoted, split_names};
use values::Values;

use crate::notation::{abridged, help};
use crate::report::{After, MoveTally, first_moves};

/// Tokens on a directed graph. A move slides one along an edge, and whoever cannot move loses. Tokens do not block one
/// another. With cycles, play may go on for ever, which is a draw.
///
/// Each vertex gets the generalised value of Smith and Fraenkel. Winning moves are listed so that always making the
/// first one ends the game.
///
/// # Complexity
///
/// Linear for an acyclic graph. With cycles, at most linear again for each value that occurs.
///
/// ```
/// use grundy_boards::{TokenGraph, TokenValue};
/// use grundy_core::{Budget, Playable, SolveOptions, Winner};
/// use grundy_graph::Graph;
///
/// let graph = Graph::parse("loop loop \n loop end \n near end")?;
/// let (game, budget) = (TokenGraph::new(graph, &["loop", "near"])?, Budget::unlimited());
/// assert_eq!(game.values(&budget)?, [TokenValue::Infinite(vec![0]), TokenValue::Finite(0), TokenValue::Finite(1)]);
/// assert_eq!(game.solve(&SolveOptions::default(), &budget)?.winner, Some(Winner::Draw));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TokenGraph {
    graph: Graph,
    tokens: Vec<u32>,
    /// Shared by all the positions of one game.
    values: Arc<OnceLock<Values>>,
}

/// What a token on a vertex is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TokenValue {
    /// It acts like a nim heap of this size.
    Finite(u32),
    /// It can keep moving for ever. These are the finite values that it can move to, in order.
    Infinite(Vec<u32>),
}

/// A sum of tokens.
#[derive(Clone, Copy, Default)]
struct Total {
    /// The xor of the finite values.
    finite: u32,
    infinite_tokens: usize,
    /// The xor of the vertices of those tokens, which names the vertex if there is just one.
    infinite_at: u32,
}

impl TokenGraph {
    /// A token on each of the named vertices. A name may be repeated.
    pub fn new(graph: Graph, tokens: &[impl AsRef<str>]) -> Result<TokenGraph> {
        Ok(TokenGraph { tokens: graph.vertices(tokens)?, graph, values: Arc::default() })
    }

    /// The value of a token on each vertex of the graph.
    pub fn values(&self, budget: &Budget) -> Result<Vec<TokenValue>> {
        let values = self.analysis(budget)?;
        budget.reserve(self.graph.vertex_count() * size_of::<TokenValue>())?;
        let value =
            |vertex| values.of(vertex).map_or_else(|| TokenValue::Infinite(exits(values, vertex)), TokenValue::Finite);
        Ok((0..self.graph.vertex_count() as u32).map(value).collect())
    }

    fn analysis(&self, budget: &Budget) -> Result<&Values> {
        match self.values.get() {
            Some(values) => Ok(values),
            None => Values::new(&self.graph, budget).map(|values| self.values.get_or_init(|| values)),
        }
    }

    fn name(&self, vertex: u32) -> String {
        quoted(&self.graph.name(vertex)).into_owned()
    }

    fn sliding(&self, from: u32, to: u32) -> Move {
        Move::new("slide", self.name(from), self.name(to))
    }

    fn answer(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let values = self.analysis(budget)?;
        let total = self.tokens.iter().fold(Total::default(), |total, &token| total.with(token, 1, values));
        let solution = match total.infinite_tokens {
            0 => Solution::of_value(total.finite.into(), "every token has a finite generalised Grundy value"),
            1 if exits(values, total.infinite_at).contains(&total.finite) => Solution::computed(
                Winner::First,
                "one token could move for ever, but has a move that cancels the others",
            ),
            1 => Solution::computed(Winner::Draw, "one token can move for ever, and no move of it cancels the others"),
            _ => Solution::computed(Winner::Draw, "at least two tokens can move for ever"),
        };
        let Some(mut tally) = MoveTally::wanted(options) else { return Ok(solution) };
        let listing = self.list_moves(total, values, options.explain, &mut tally, budget);
        tally.finish(listing, solution)
    }

    /// Adds the winning moves, those that lower the counters most coming first, and then any others to be explained.
    fn list_moves(
        &self,
        total: Total,
        values: &Values,
        explain: bool,
        tally: &mut MoveTally,
        budget: &Budget,
    ) -> Result<()> {
        let mut tokens = self.tokens.clone();
        tokens.sort_unstable();
        let (mut moves, mut meter, mut exit_lists) = (Vec::new(), budget.meter(), HashMap::new());
        for stack in tokens.chunk_by(u32::eq) {
            let (from, others) = (stack[0], total.with(stack[0], -1, values));
            for to in distinct(values.successors.of(from).iter().copied()) {
                meter.tick()?;
                let after = match others.with(to, 1, values) {
                    Total { infinite_tokens: 0, finite, .. } => After::Value(finite),
                    _ if !explain => continue,
                    Total { infinite_tokens: 1, finite, infinite_at } => {
                        let exits = exit_lists.entry(infinite_at).or_insert_with(|| exits(values, infinite_at));
                        After::Outcome(if exits.binary_search(&finite).is_ok() { Winner::Second } else { Winner::Draw })
                    }
                    _ => After::Outcome(Winner::Draw),
                };
                let change = matches!(after, After::Value(0)).then(|| values.counter(to) - values.counter(from));
                if change.is_some() || explain {
                    moves.push((change.unwrap_or(i64::MAX), from, to, after, stack.len()));
                }
            }
        }
        moves.sort_by_key(|&(change, ..)| change);
        for (_, from, to, after, copies) in moves {
            for _ in 0..copies {
                meter.add(4)?;
                tally.add(after, || self.sliding(from, to));
            }
        }
        Ok(())
    }

    /// The edges that start at a token, each once and in order.
    fn usable_edges(&self) -> Vec<(u32, u32)> {
        let occupied = distinct(self.tokens.iter().copied());
        distinct(self.graph.arcs().filter(|(from, _)| occupied.binary_search(from).is_ok()))
    }
}

impl Total {
    /// The sum with a token on `vertex` added, or taken away if `sign` is -1.
    fn with(self, vertex: u32, sign: isize, values: &Values) -> Total {
        match values.of(vertex) {
            Some(value) => Total { finite: self.finite ^ value, ..self },
            None => {
                let infinite_tokens = self.infinite_tokens.wrapping_add_signed(sign);
                Total { infinite_tokens, infinite_at: self.infinite_at ^ vertex, ..self }
            }
        }
    }
}

/// The finite values that a token can move to.
fn exits(values: &Values, vertex: u32) -> Vec<u32> {
    distinct(values.successors.of(vertex).iter().filter_map(|&next| values.of(next)))
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort_unstable();
    items.dedup();
    items
}

/// Those of the sorted `edges` that start at `vertex`.
fn edges_from(edges: &[(u32, u32)], vertex: u32) -> &[(u32, u32)] {
    &edges[edges.partition_point(|edge| edge.0 < vertex)..edges.partition_point(|edge| edge.0 <= vertex)]
}

impl Playable for TokenGraph {
    fn draw(&self) -> String {
        let edges = self.usable_edges();
        let line = |&token: &u32| match abridged(edges_from(&edges, token).iter().map(|edge| self.name(edge.1)), " ") {
            targets if targets.is_empty() => format!("token on {}, with no move", self.name(token)),
            targets => format!("token on {} -> {targets}", self.name(token)),
        };
        if self.tokens.is_empty() { "no tokens".into() } else { abridged(self.tokens.iter().map(line), "\n") }
    }

    fn move_help(&self) -> String {
        let example = self.usable_edges().first().map(|&(from, to)| self.sliding(from, to).notation);
        help("Type where a token is and where it goes", example)
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        Solution::or_unknown(self.answer(options, budget))
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        let edges = self.usable_edges();
        let moves = self.tokens.iter().flat_map(|&token| edges_from(&edges, token));
        first_moves(moves.map(|&(from, to)| self.sliding(from, to)), limit, budget)
    }

    fn play(&self, notation: &str, _budget: &Budget) -> Result<Box<dyn Playable>> {
        let [from, to] = self.graph.vertices(&split_names(notation)?)?[..] else {
            return Err(Error::input("a move names two vertices").hint(self.move_help()));
        };
        let Some(token) = self.tokens.iter().position(|&token| token == from) else {
            return Err(Error::input(format!("there is no token on {}", self.name(from))));
        };
        if !self.graph.arcs().any(|arc| arc == (from, to)) {
            return Err(Error::input(format!("no edge leads from {} to {}", self.name(from), self.name(to))));
        }
        let mut after = self.clone();
        after.tokens[token] = to;
        Ok(Box::new(after))
    }
}

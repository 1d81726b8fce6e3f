//! Tokens on a tree with one fixed root.

use std::sync::Arc;

use grundy_core::{Budget, Error, ExplainedMove, Int, Move, Playable, Result, Solution, SolveOptions, Winner};
use grundy_graph::{Adjacency, Graph, split_names};

use super::Tree;
use super::hanging::Hanging;
use crate::report;

/// Tokens on a rooted tree. A move sends one token to a proper descendant of its vertex; whoever cannot move loses.
///
/// A token can reach every smaller height and no other, so its value is the height of its vertex. Tokens on the same
/// vertex count as different tokens. To ask about many roots, use [`TokenTree`](crate::TokenTree).
///
/// # Complexity
/// O(n) to build. Counting the winning moves takes O(log n) a token.
///
/// ```
/// use grundy_core::{Budget, Playable, SolveOptions};
/// use grundy_games::RootedTokens;
/// use grundy_graph::Graph;
///
/// let budget = Budget::unlimited();
/// let game = RootedTokens::new(&Graph::parse("a b \n b c \n c d")?, "a", &["a", "b"], &budget)?;
/// assert_eq!(game.value(), 3 ^ 2);
/// assert_eq!(game.solve(&SolveOptions::default(), &budget)?.moves[0].notation, "a -> b");
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RootedTokens {
    tree: Arc<Hanging>,
    /// The positions of each height, in increasing order.
    by_height: Arc<Adjacency>,
    /// The tokens' positions.
    tokens: Vec<u32>,
}

impl RootedTokens {
    /// One token for each name in `tokens`. The graph must be a tree; the direction of its edges is ignored.
    pub fn new(graph: &Graph, root: &str, tokens: &[impl AsRef<str>], budget: &Budget) -> Result<RootedTokens> {
        Tree::from_graph(graph, budget)?;
        let (root, tokens) = (graph.vertex(root)?, graph.vertices(tokens)?);
        let tree = Hanging::new(graph, root, budget)?;
        budget.reserve(8 * graph.vertex_count())?;
        let by_height = Adjacency::new(tree.heights[0] as usize + 1, tree.heights.iter().copied().zip(0..));
        let tokens = tokens.into_iter().map(|vertex| tree.positions[vertex as usize]).collect();
        Ok(RootedTokens { tree: Arc::new(tree), by_height: Arc::new(by_height), tokens })
    }

    /// The Grundy value: the xor of the tokens' heights.
    pub fn value(&self) -> u32 {
        self.tokens.iter().fold(0, |value, &token| value ^ self.height(token))
    }

    fn height(&self, position: u32) -> u32 {
        self.tree.heights[position as usize]
    }

    fn descendants(&self, position: u32) -> std::ops::Range<u32> {
        position + 1..self.tree.ends[position as usize]
    }

    /// Each token, with the positions where moving it wins.
    fn winning_targets(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let value = self.value();
        let lowerable = self.tokens.iter().filter(move |&&token| self.height(token) ^ value < self.height(token));
        lowerable.map(move |&token| {
            let (level, below) = (self.by_height.of(self.height(token) ^ value), self.descendants(token));
            let rank = |bound| level.partition_point(|&position| position < bound);
            (token, &level[rank(below.start)..rank(below.end)])
        })
    }

    fn moves(&self) -> impl Iterator<Item = (u32, u32)> {
        self.tokens.iter().flat_map(|&from| self.descendants(from).map(move |to| (from, to)))
    }

    fn describe(&self, (from, to): (u32, u32)) -> Move {
        Move::new("send", self.tree.name(from), self.tree.name(to))
    }
}

impl Playable for RootedTokens {
    fn draw(&self) -> String {
        self.tree.draw(|position| match self.tokens.iter().filter(|&&token| token == position).count() {
            few @ 0..=5 => "●".repeat(few),
            many => format!("●×{many}"),
        })
    }

    fn move_help(&self) -> String {
        let example = self.moves().next().map_or("a -> b".into(), |example| self.describe(example).notation);
        format!("Type a token's vertex and a vertex below it, such as `{example}`.")
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let value = self.value();
        let winning = self.winning_targets().flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
        let explain = |(from, to)| {
            let after = value ^ self.height(from) ^ self.height(to);
            ExplainedMove::new(self.describe((from, to)), Winner::first_if(after == 0), Some(after.into()))
        };
        report::with_moves(
            Solution::of_value(value.into(), "A token's value is the height of its vertex, and the values add by xor."),
            options,
            budget,
            || Int::from(self.winning_targets().map(|(_, targets)| targets.len() as u64).sum::<u64>()),
            winning.map(|step| self.describe(step)),
            self.moves().map(explain),
        )
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        report::first(self.moves().map(|step| self.describe(step)), limit, budget)
    }

    fn play(&self, notation: &str, _: &Budget) -> Result<Box<dyn Playable>> {
        let [from, to] = &split_names(notation)?[..] else {
            return Err(Error::input(format!("`{notation}` is not a move")).hint(self.move_help()));
        };
        let position = |name| self.tree.graph.vertex(name).map(|vertex| self.tree.positions[vertex as usize]);
        let (start, end) = (position(from)?, position(to)?);
        let token = self.tokens.iter().position(|&token| token == start);
        let token = token.ok_or_else(|| Error::input(format!("there is no token on `{from}`")))?;
        if !self.descendants(start).contains(&end) {
            return Err(Error::input(format!("`{to}` is not below `{from}`")));
        }
        let mut next = self.clone();
        next.tokens[token] = end;
        Ok(Box::new(next))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Oracle, check_playable, neighbours, random_tree};

    #[test]
    fn theory_matches_play() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in (1..=10).cycle().take(200) {
            let (edges, root) = (random_tree(&mut random, size), random.u32(..size));
            let (mut below, mut paths) = (vec![Vec::new(); size as usize], vec![vec![root]]);
            while let Some(path) = paths.pop() {
                for next in neighbours(&edges, path[path.len() - 1]).filter(|next| !path.contains(next)) {
                    path.iter().for_each(|&ancestor| below[ancestor as usize].push(next));
                    paths.push([&path[..], &[next]].concat());
                }
            }
            let mut oracle = Oracle::new(|tokens: &Vec<u32>| {
                let moved = |token: usize, to: u32| [&tokens[..token], &[to], &tokens[token + 1..]].concat();
                let moves = |token: usize| below[tokens[token] as usize].iter().map(move |&to| moved(token, to));
                (0..tokens.len()).flat_map(moves).collect()
            });
            let tokens: Vec<_> = (0..random.usize(..4)).map(|_| random.u32(..size)).collect();
            let graph = Graph::numbered(size, edges).unwrap();
            let names: Vec<_> = tokens.iter().map(|&token| graph.name(token)).collect();
            let game = RootedTokens::new(&graph, &graph.name(root), &names, &Budget::unlimited()).unwrap();
            oracle.check(&tokens, &game);
            check_playable(&game);
        }
    }

    #[test]
    fn names_are_drawn_and_typed() {
        let (graph, budget) = (Graph::parse("r a\na \"x y\"\nr b").unwrap(), Budget::unlimited());
        let game = RootedTokens::new(&graph, "r", &["a", "r", "r"], &budget).unwrap();
        assert_eq!(game.draw(), "r ●●\n├─a ●\n│ └─\"x y\"\n└─b");
        check_playable(&game);
        for (typed, cause) in [("a b", "not below"), ("b r", "no token"), ("a z", "no vertex"), ("a", "not a move")] {
            assert!(game.play(typed, &budget).err().unwrap().message().contains(cause));
        }
    }
}

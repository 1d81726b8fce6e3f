//! Three in a row on a tree, as a game to solve and play.

use std::sync::{Arc, OnceLock};

use grundy_core::{Budget, Error, Move, Playable, Result, Solution, SolveOptions, StopReason, Winner};
use grundy_graph::{Adjacency, Graph};

use super::hanging::Hanging;
use super::{Tree, TreeVerdict};
use crate::positional::{Claims, Convention, Player, Position};
use crate::report;

/// On trees up to this size the winning moves are always counted.
const ALWAYS_COUNTED: usize = 20;
/// On larger trees the count gets this many steps, about a second.
const COUNTING_STEPS: u64 = 100_000_000;
const PLAYERS: [&str; 2] = ["White", "Black"];

/// Players take turns to colour a blank vertex of a tree, and the first to own a path of three wins. White starts.
///
/// [`TreeVerdict`] gives the winner and a winning move at any size. The search of
/// [`PositionalGame`](crate::PositionalGame) counts the winning moves of small trees, and takes over once Black has
/// moved.
///
/// ```
/// use grundy_core::{Budget, Playable, SolveOptions, Winner};
/// use grundy_games::TreeTacToe;
/// use grundy_graph::Graph;
///
/// let budget = Budget::unlimited();
/// let game = TreeTacToe::new(&Graph::parse("a b \n b c \n c d \n d e")?, &["a", "e"], &budget)?;
/// let solution = game.solve(&SolveOptions::default(), &budget)?;
/// assert_eq!((solution.winner, solution.moves[0].notation.as_str()), (Some(Winner::First), "c"));
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TreeTacToe {
    board: Arc<Board>,
    claims: Claims,
}

#[derive(Debug)]
struct Board {
    graph: Graph,
    tree: Tree,
    /// The paths of three, listed when a search first needs them.
    paths: OnceLock<Vec<Vec<u32>>>,
}

impl TreeTacToe {
    /// The game on a graph that must be a tree, in which the named vertices are white already.
    pub fn new(graph: &Graph, white: &[impl AsRef<str>], budget: &Budget) -> Result<TreeTacToe> {
        let tree = Tree::from_graph(graph, budget)?;
        let mut claims = Claims::new(graph.names().clone(), "vertex", PLAYERS);
        graph.vertices(white)?.into_iter().for_each(|vertex| claims.give(vertex, Player::Starter));
        Ok(TreeTacToe { board: Arc::new(Board { graph: graph.clone(), tree, paths: OnceLock::new() }), claims })
    }

    /// The linear classification, which applies until the first move.
    pub fn verdict(&self) -> Option<TreeVerdict> {
        let owners = self.claims.owners();
        let white: Vec<_> = owners.iter().map(Option::is_some).collect();
        let applies = self.claims.mover() == Player::Starter && !owners.contains(&Some(Player::Follower));
        applies.then(|| TreeVerdict::new(&self.board.tree, &white))
    }

    fn is_won(&self) -> bool {
        let owners = self.claims.owners();
        let mut has_partner = vec![false; owners.len()];
        let is_owned = |&(one, other): &(usize, usize)| owners[one].is_some() && owners[one] == owners[other];
        let edges = self.board.tree.edges().iter().map(|&(one, other)| (one as usize, other as usize));
        edges.filter(is_owned).flat_map(<[usize; 2]>::from).any(|end| std::mem::replace(&mut has_partner[end], true))
    }

    fn position(&self, budget: &Budget) -> Result<Position<'_>> {
        let sets = match self.board.paths.get() {
            Some(paths) => paths,
            None => {
                let paths = paths_of_three(&self.board.graph.neighbours(budget)?, budget)?;
                self.board.paths.get_or_init(|| paths)
            }
        };
        Ok(Position { sets, claims: &self.claims, convention: Convention::MakerMaker })
    }

    /// Adds the moves to a classified position: by search where that is in reach, and else the one known to win.
    fn add_moves(
        &self,
        verdict: TreeVerdict,
        solution: &mut Solution,
        options: &SolveOptions,
        budget: &Budget,
    ) -> Result<()> {
        if !options.value_only {
            solution
                .moves
                .extend(verdict.winning_move.map(|vertex| self.claims.describe(vertex)).filter(|_| options.moves > 0));
            solution.winning_moves = verdict.winning_move.is_none().then(|| 0.into());
        }
        let vertex_count = self.board.tree.vertex_count();
        let needs_count = !options.value_only && solution.winning_moves.is_none();
        if !needs_count && !options.explain {
            return Ok(());
        }
        let is_optional = vertex_count > ALWAYS_COUNTED && !options.explain;
        let attempt = if is_optional { budget.attempt().with_steps(COUNTING_STEPS) } else { budget.attempt() };
        let position = Position::check_size(vertex_count).and_then(|()| self.position(&attempt));
        match position.and_then(|position| position.add_moves(solution, options, &attempt)) {
            Err(error)
                if is_optional && matches!(error.stop_reason(), Some(StopReason::Steps | StopReason::OutOfReach)) =>
            {
                solution.reasons.push("The tree is too large to count the winning moves.".into());
                Ok(())
            }
            other => other,
        }
    }
}

fn paths_of_three(neighbours: &Adjacency, budget: &Budget) -> Result<Vec<Vec<u32>>> {
    const MOST_PATHS: usize = 1 << 22;
    let lists = (0..neighbours.vertex_count() as u32).map(|middle| (middle, neighbours.of(middle)));
    let count: usize = lists.clone().map(|(_, ends)| ends.len() * ends.len().saturating_sub(1) / 2).sum();
    if count > MOST_PATHS {
        return Err(Error::out_of_reach(format!(
            "the tree has {count} paths of three, and a search takes {MOST_PATHS}"
        )));
    }
    budget.reserve(64 * count)?;
    let mut paths = Vec::with_capacity(count);
    for (middle, ends) in lists {
        for (index, &one) in ends.iter().enumerate() {
            paths.extend(ends[..index].iter().map(|&other| vec![one, middle, other]));
        }
    }
    Ok(paths)
}

impl Playable for TreeTacToe {
    fn draw(&self) -> String {
        let drawing = Hanging::new(&self.board.graph, 0, &Budget::unlimited()).map(|tree| {
            tree.draw(|position| match self.claims.owners()[tree.vertices[position as usize] as usize] {
                Some(Player::Starter) => "[White]".into(),
                Some(Player::Follower) => "[Black]".into(),
                None => String::new(),
            })
        });
        drawing.unwrap_or_else(|_| format!("a tree of {} vertices", self.board.tree.vertex_count()))
    }

    fn move_help(&self) -> String {
        self.claims.move_help()
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let Some(verdict) = self.verdict() else { return self.position(budget)?.solve(options, budget) };
        let reason = verdict.reason.describe(|vertex| self.claims.typed_name(vertex));
        let solution = Solution::computed(if verdict.white_wins() { Winner::First } else { Winner::Draw }, reason);
        report::extend(solution, |solution| self.add_moves(verdict, solution, options, budget))
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        self.claims.legal_moves(if self.is_won() { 0 } else { limit }, budget)
    }

    fn play(&self, notation: &str, _: &Budget) -> Result<Box<dyn Playable>> {
        if self.is_won() {
            return Err(report::game_over());
        }
        Ok(Box::new(TreeTacToe { board: self.board.clone(), claims: self.claims.after(notation)? }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::positional::by_the_rules;
    use crate::testing::{check_playable, random_tree};

    fn game(size: u32, edges: Vec<(u32, u32)>, white: impl Iterator<Item = u32>) -> TreeTacToe {
        let graph = Graph::numbered(size, edges).unwrap();
        let names: Vec<_> = white.map(|vertex| graph.name(vertex)).collect();
        TreeTacToe::new(&graph, &names, &Budget::unlimited()).unwrap()
    }

    /// Compares the verdict and its move with a solver of positions.
    fn check_verdict(game: &TreeTacToe, winner: impl Fn(Position<'_>) -> Winner) {
        let (verdict, budget) = (game.verdict().unwrap(), Budget::unlimited());
        let (position, drawing) = (game.position(&budget).unwrap(), game.draw());
        assert_eq!(winner(position), if verdict.white_wins() { Winner::First } else { Winner::Draw }, "{drawing}");
        let white = Vec::from_iter(game.claims.owners().iter().map(Option::is_some));
        assert_eq!(TreeVerdict::is_won_by_white(&game.board.tree, &white), verdict.white_wins(), "{drawing}");
        assert_eq!(verdict.winning_move.is_some(), verdict.white_wins() && !game.is_won(), "{drawing}");
        if let Some(vertex) = verdict.winning_move {
            let claims = game.claims.after(&game.claims.typed_name(vertex)).unwrap();
            assert_eq!(winner(Position { claims: &claims, ..position }), Winner::Second, "{drawing}");
        }
    }

    #[test]
    fn verdicts_match_play_on_every_small_position() {
        for size in 1..=6 {
            for code in 0..(1..size).product() {
                let edges: Vec<_> =
                    (1..size).map(|child| (code / (1..child).product::<u32>() % child, child)).collect();
                for white in 0..1u32 << size {
                    check_verdict(
                        &game(size, edges.clone(), (0..size).filter(|bit| white >> bit & 1 == 1)),
                        by_the_rules,
                    );
                }
            }
        }
    }

    #[test]
    fn verdicts_match_search_on_larger_trees() {
        let mut random = fastrand::Rng::with_seed(1);
        let (options, budget) = (SolveOptions::value_only(), Budget::unlimited());
        for size in (7..=24).cycle().take(2000) {
            let mut edges: Vec<_> = (1..size).map(|child| (child - 1, child)).collect();
            edges[0] = (0, random.u32(1..=2));
            edges[size as usize - 2].0 -= random.u32(..2);
            if random.u8(..3) == 0 {
                edges = random_tree(&mut random, size);
            }
            let white = [(0, 2), (size - 1, 2), (random.u32(..size), 8)];
            let white = white.into_iter().filter(|&(_, odds)| random.u8(..odds) == 0).map(|(vertex, _)| vertex);
            check_verdict(&game(size, edges, white), |position| {
                position.solve(&options, &budget).unwrap().winner.unwrap()
            });
        }
    }

    #[test]
    fn degrees_give_the_verdict_on_trees_that_are_nearly_paths() {
        let mut random = fastrand::Rng::with_seed(4);
        for size in (4..=100).cycle().take(10_000) {
            let mut edges: Vec<_> = (1..size).map(|child| (child - 1, child)).collect();
            edges[0] = (0, random.u32(1..=2));
            edges[size as usize - 2].0 -= random.u32(..3);
            let mut white = vec![false; size as usize];
            for (vertex, odds) in [(0, 2), (size - 1, 2), (1, 9), (random.u32(..size), 9)] {
                white[vertex as usize] |= random.u8(..odds) == 0;
            }
            let tree = Tree::new(size, edges).unwrap();
            let expected = TreeVerdict::new(&tree, &white).white_wins();
            assert_eq!(TreeVerdict::is_won_by_white(&tree, &white), expected, "{tree:?} {white:?}");
        }
    }

    #[test]
    fn moves_agree_with_play() {
        let mut random = fastrand::Rng::with_seed(2);
        for size in (1..=12).cycle().take(120) {
            let edges = random_tree(&mut random, size);
            let mut position: Box<dyn Playable> =
                Box::new(game(size, edges, (0..size).filter(|_| random.u8(..6) == 0)));
            loop {
                check_playable(&*position);
                let Some(next) = random.choice(position.legal_moves(99, &Budget::unlimited()).unwrap()) else { break };
                position = position.play(&next.notation, &Budget::unlimited()).unwrap();
            }
        }
    }

    #[test]
    fn white_carries_a_win_through_on_a_large_tree() {
        let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::unlimited());
        let path = |size: u32| (1..size).map(|child| (child - 1, child));
        let forked = [(0, 2)].into_iter().chain(path(1100).skip(1)).collect();
        for mut game in [game(1100, forked, [1099].into_iter()), game(1500, random_tree(&mut random, 1500), 0..0)] {
            // Once the board is small enough for a search, other tests take over.
            for _ in 0..20 {
                let solution = game.solve(&SolveOptions::listing(1), &budget).unwrap();
                assert_eq!(solution.winner, Some(Winner::First));
                game.claims = game.claims.after(&solution.moves[0].notation).unwrap();
                if game.is_won() {
                    break;
                }
                let goals = game.position(&budget).unwrap().goals(Player::Starter);
                let block = goals.iter().min_by_key(|set| set.len()).unwrap()[0];
                game.claims = game.claims.after(&game.claims.typed_name(block)).unwrap();
            }
        }
    }

    #[test]
    fn a_large_tree_gets_a_winning_move_without_a_count() {
        let path = game(5001, (1..5001).map(|child| (child - 1, child)).collect(), [0, 5000].into_iter());
        let solution = path.solve(&SolveOptions::default(), &Budget::unlimited()).unwrap();
        assert_eq!((solution.winner, solution.winning_moves), (Some(Winner::First), None));
        assert_eq!(solution.moves[0].notation, "3");
    }
}

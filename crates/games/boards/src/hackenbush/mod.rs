//! Green Hackenbush: a move cuts an edge, and whatever loses touch with the ground falls away.

mod chain;
mod cuts;
#[cfg(test)]
mod tests;
mod tree;

use grundy_core::{Budget, Error, Move, Playable, Result, Solution, SolveOptions};
use grundy_graph::{Graph, quoted, split_names};
use tree::Tree;

use crate::notation::{abridged, help};
use crate::report::{After, MoveTally, first_moves};

/// A graph that stands on one vertex, the ground. A move cuts any edge, and all edges that no longer reach the ground
/// fall away. Whoever cannot move loses. Loops and repeated edges count.
///
/// The value follows from the colon and fusion principles of Berlekamp, Conway and Guy's *Winning Ways*.
///
/// # Complexity
///
/// Linear for the value, and O(E log E) for the values after all E cuts.
///
/// ```
/// use grundy_boards::Hackenbush;
/// use grundy_core::Budget;
/// use grundy_graph::Graph;
///
/// let (lollipop, budget) = (Graph::parse("ground a \n a b \n b c \n c a")?, Budget::unlimited());
/// let game = Hackenbush::new(lollipop, "ground", &budget)?;
/// assert_eq!(game.value(), 2);
/// assert_eq!(game.values_after_cuts(&budget)?, [Some(0), Some(3), Some(1), Some(3)]);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hackenbush {
    graph: Graph,
    ground: u32,
    /// For each edge, whether it is uncut and reaches the ground.
    standing: Vec<bool>,
    value: u32,
}

impl Hackenbush {
    /// The game on `graph`. Edges that do not reach the vertex named `ground` have fallen already.
    pub fn new(graph: Graph, ground: &str, budget: &Budget) -> Result<Hackenbush> {
        let (ground, standing) = (graph.vertex(ground)?, vec![true; graph.edges().len()]);
        Hackenbush { graph, ground, standing, value: 0 }.settled(budget)
    }

    /// The Grundy value.
    pub fn value(&self) -> u32 {
        self.value
    }

    /// For each edge of the graph, the value after cutting it, or `None` if it has fallen. The cuts to 0 win.
    pub fn values_after_cuts(&self, budget: &Budget) -> Result<Vec<Option<u32>>> {
        let values = cuts::values_after_cuts(&self.tree(budget)?, self.standing.len(), budget)?;
        Ok(values.into_iter().zip(&self.standing).map(|(value, standing)| standing.then_some(value)).collect())
    }

    fn tree(&self, budget: &Budget) -> Result<Tree> {
        Tree::new(self.graph.vertex_count(), self.graph.edges(), &self.standing, self.ground, budget)
    }

    /// Lets loose edges fall, and finds the value.
    fn settled(mut self, budget: &Budget) -> Result<Hackenbush> {
        let tree = self.tree(budget)?;
        self.standing.fill(false);
        tree.edges().for_each(|edge| self.standing[edge as usize] = true);
        Ok(Hackenbush { value: tree.value(), ..self })
    }

    fn standing_edges(&self) -> impl Iterator<Item = usize> {
        (0..self.standing.len()).filter(|&edge| self.standing[edge])
    }

    fn edge_name(&self, (a, b): (u32, u32)) -> String {
        format!("{} {}", quoted(&self.graph.name(a)), quoted(&self.graph.name(b)))
    }

    fn cutting(&self, edge: usize) -> Move {
        let name = self.edge_name(self.graph.edges()[edge]);
        Move::new("cut", &name, "nothing").typed_as(name)
    }

    fn list_moves(&self, tally: &mut MoveTally, budget: &Budget) -> Result<()> {
        let mut meter = budget.meter();
        for (edge, value) in self.values_after_cuts(budget)?.into_iter().enumerate() {
            meter.add(4)?;
            if let Some(value) = value {
                tally.add(After::Value(value), || self.cutting(edge));
            }
        }
        Ok(())
    }
}

impl Playable for Hackenbush {
    fn draw(&self) -> String {
        let ground = format!("ground: {}", quoted(&self.graph.name(self.ground)));
        let edges = self.standing_edges().map(|edge| self.edge_name(self.graph.edges()[edge]));
        abridged(std::iter::once(ground).chain(edges), "\n")
    }

    fn move_help(&self) -> String {
        help("Type the ends of the edge to cut", self.standing_edges().next().map(|edge| self.cutting(edge).notation))
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        let mut solution = Solution::of_value(self.value.into(), "found by the colon and fusion principles");
        let fallen = self.standing.len() - self.standing_edges().count();
        if fallen > 0 {
            solution.reasons.push(format!("{fallen} of the {} edges do not reach the ground", self.standing.len()));
        }
        let Some(mut tally) = MoveTally::wanted(options) else { return Ok(solution) };
        let listing = if self.value == 0 && !options.explain { Ok(()) } else { self.list_moves(&mut tally, budget) };
        tally.finish(listing, solution)
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        first_moves(self.standing_edges().map(|edge| self.cutting(edge)), limit, budget)
    }

    fn play(&self, notation: &str, budget: &Budget) -> Result<Box<dyn Playable>> {
        let [a, b] = self.graph.vertices(&split_names(notation)?)?[..] else {
            return Err(Error::input("a move names the two ends of an edge").hint(self.move_help()));
        };
        let Some(edge) = self.standing_edges().find(|&edge| [(a, b), (b, a)].contains(&self.graph.edges()[edge]))
        else {
            return Err(Error::input(format!("no edge `{}` is standing", self.edge_name((a, b)))));
        };
        let mut after = self.clone();
        after.standing[edge] = false;
        Ok(Box::new(after.settled(budget)?))
    }
}

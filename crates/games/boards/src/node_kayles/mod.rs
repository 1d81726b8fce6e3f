//! Node Kayles: a move deletes a vertex and its neighbours.

mod game;
#[cfg(test)]
mod tests;

use grundy_core::{Board, Budget, Error, Figure, Move, Playable, Result, Solution, SolveOptions, Source};
use grundy_graph::{Graph, quoted, split_names};

use crate::notation::{self, abridged, cell_name, draw_board, help, within_limit};
use crate::parts::{self, Part, PartSearch, Rules, conflict_search, grid_edges, grid_search};
use crate::report::first_moves;

/// A graph in which a move deletes a vertex and its neighbours. Whoever cannot move loses.
///
/// It is solved by [`Pruned`](grundy_search::Pruned) search over connected sets of vertices, up to a few symmetries of
/// the graph, or up to isomorphism if the graph is thin and regular. The direction of edges, loops and repeated edges
/// make no difference.
///
/// # Constraints
///
/// At most [`NodeKayles::MAX_VERTICES`] vertices, and [`NodeKayles::MAX_PART`] in a connected part.
///
/// # Complexity
///
/// Exponential in the largest part.
///
/// ```
/// use grundy_boards::NodeKayles;
/// use grundy_core::Budget;
/// use grundy_graph::Graph;
///
/// let budget = Budget::unlimited();
/// assert_eq!(NodeKayles::new(Graph::parse("a b \n b c")?, &budget)?.value(&budget)?, 2);
/// assert_eq!(NodeKayles::queens(6)?.value(&budget)?, 1);
/// # Ok::<(), grundy_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NodeKayles {
    graph: Graph,
    present: Vec<bool>,
    layout: Layout,
}

#[derive(Clone, Copy, Debug)]
enum Layout {
    Graph,
    Grid { rows: u32, columns: u32 },
    Queens { side: u32 },
}

impl NodeKayles {
    /// The most vertices that a graph may have.
    pub const MAX_VERTICES: usize = 1_000_000;
    /// The most vertices that may be connected to one another.
    pub const MAX_PART: usize = 512;

    /// The game on `graph`.
    pub fn new(graph: Graph, budget: &Budget) -> Result<NodeKayles> {
        within_limit("the graph", graph.vertex_count() as u64, "vertices", NodeKayles::MAX_VERTICES)?;
        // At worst every vertex is a part, with lists of its own.
        budget.reserve(128 * graph.vertex_count() + 24 * graph.edges().len())?;
        let game = NodeKayles { present: vec![true; graph.vertex_count()], graph, layout: Layout::Graph };
        let largest = game.parts().iter().map(|part| part.vertices.len() as u64).max().unwrap_or(0);
        within_limit("a connected part of the graph", largest, "vertices", NodeKayles::MAX_PART)?;
        Ok(game)
    }

    /// The game on cells that are neighbours if they share a side.
    pub fn grid(rows: u32, columns: u32) -> Result<NodeKayles> {
        NodeKayles::on_board(rows, columns, Layout::Grid { rows, columns }, || grid_edges(rows, columns).collect())
    }

    /// The game of placing queens on a square board so that none attacks another.
    pub fn queens(side: u32) -> Result<NodeKayles> {
        let attacks = |&(a, b): &(u32, u32)| {
            let (down, across) = ((a / side).abs_diff(b / side), (a % side).abs_diff(b % side));
            down == 0 || across == 0 || down == across
        };
        let edges = || (0..side * side).flat_map(|b| (0..b).map(move |a| (a, b))).filter(attacks).collect();
        NodeKayles::on_board(side, side, Layout::Queens { side }, edges)
    }

    /// Reads `grid:3x11` or `queens:8`.
    pub fn parse(text: &str) -> Result<NodeKayles> {
        const HINT: &str = "write grid:3x11 or queens:8, or give a file with --graph";
        let source = Source::new("graph", text);
        let text = source.text().trim();
        let unreadable = |piece: &str, message: &str| source.error(source.span_of(piece), message).hint(HINT);
        match text.split_once(':') {
            Some(("queens", side)) => {
                NodeKayles::queens(notation::number(&source, side).map_err(|error| error.hint(HINT))?)
            }
            Some(("grid", size)) => {
                let size = notation::size(&source, size).ok_or_else(|| unreadable(size, "expected rows by columns"))?;
                size.and_then(|(rows, columns)| NodeKayles::grid(rows, columns))
            }
            _ => Err(unreadable(text, "expected a graph")),
        }
    }

    /// The Grundy value. A stop says which values the search has ruled out.
    pub fn value(&self, budget: &Budget) -> Result<u32> {
        parts::value(self, budget)
    }

    fn on_board(
        rows: u32,
        columns: u32,
        layout: Layout,
        edges: impl FnOnce() -> Vec<(u32, u32)>,
    ) -> Result<NodeKayles> {
        let cells = notation::cell_count(rows, columns, NodeKayles::MAX_PART)?;
        let names: Vec<_> = (0..cells as u32).map(|cell| cell_name(cell / columns, cell % columns)).collect();
        let edges = edges().into_iter().map(|(a, b)| (&*names[a as usize], &*names[b as usize]));
        let graph = Graph::from_names(names.iter().map(String::as_str), edges);
        Ok(NodeKayles { graph, present: vec![true; cells], layout })
    }

    fn vertices(&self) -> impl Iterator<Item = u32> {
        (0..self.present.len() as u32).filter(|&vertex| self.present[vertex as usize])
    }

    fn name(&self, vertex: u32) -> String {
        quoted(&self.graph.name(vertex)).into_owned()
    }

    fn deleting(&self, vertex: u32) -> Move {
        Move::new("delete", self.name(vertex), "nothing").typed_as(self.name(vertex))
    }

    /// The rows and columns, if the graph is a board.
    fn sides(&self) -> Option<(u32, u32)> {
        match self.layout {
            Layout::Graph => None,
            Layout::Grid { rows, columns } => Some((rows, columns)),
            Layout::Queens { side } => Some((side, side)),
        }
    }

    fn symbol(&self, vertex: u32) -> char {
        if self.present[vertex as usize] { '.' } else { '#' }
    }

    /// Each vertex with its neighbours.
    fn draw_graph(&self) -> String {
        let lines = |part: Part| {
            part.neighbourhoods().into_iter().map(move |list| {
                let mut names = list.iter().map(|&index| self.name(part.vertices[index as usize]));
                let vertex = names.next().unwrap_or_default();
                if list.len() == 1 { vertex } else { format!("{vertex}: {}", abridged(names, " ")) }
            })
        };
        let drawing = abridged(self.parts().into_iter().flat_map(lines), "\n");
        if drawing.is_empty() { "no vertices".into() } else { drawing }
    }
}

impl Rules for NodeKayles {
    fn parts(&self) -> Vec<Part> {
        Part::split(&self.present, self.graph.edges().iter().copied())
    }

    fn search(&self, part: &Part) -> Box<dyn PartSearch> {
        if let Layout::Grid { columns, .. } = self.layout
            && let Some(search) = grid_search::<NodeKayles>(&part.vertices, columns)
        {
            return search;
        }
        conflict_search(&part.neighbourhoods(), Box::new(|taken, vertex| !taken.contains(&vertex)))
    }

    fn moves(&self, part: &Part) -> Vec<Vec<u32>> {
        part.neighbourhoods()
    }

    fn describe(&self, part: &Part, taken: &[u32]) -> Move {
        self.deleting(part.vertices[taken[0] as usize])
    }
}

impl Playable for NodeKayles {
    fn draw(&self) -> String {
        let Some((rows, columns)) = self.sides() else { return self.draw_graph() };
        draw_board(rows, columns, |row, column| self.symbol(row * columns + column))
    }

    fn figures(&self, _limit: usize) -> Vec<Figure> {
        let board = |(rows, columns)| Board::lettered(rows, columns, |row, column| self.symbol(row * columns + column));
        vec![Figure::of_board(self.sides().map(board))]
    }

    fn move_help(&self) -> String {
        help("Type the vertex to delete with its neighbours", self.vertices().next().map(|vertex| self.name(vertex)))
    }

    fn solve(&self, options: &SolveOptions, budget: &Budget) -> Result<Solution> {
        parts::solve(self, options, budget)
    }

    fn legal_moves(&self, limit: usize, budget: &Budget) -> Result<Vec<Move>> {
        first_moves(self.vertices().map(|vertex| self.deleting(vertex)), limit, budget)
    }

    fn play(&self, notation: &str, _budget: &Budget) -> Result<Box<dyn Playable>> {
        let typed = if matches!(self.layout, Layout::Graph) { notation.to_owned() } else { notation.to_lowercase() };
        let [name] = &split_names(&typed)?[..] else {
            return Err(Error::input("a move names one vertex").hint(self.move_help()));
        };
        let vertex = self.graph.vertex(name)?;
        let mut after = self.clone();
        if !std::mem::take(&mut after.present[vertex as usize]) {
            return Err(Error::input(format!("{} has been deleted", self.name(vertex))));
        }
        for &(a, b) in self.graph.edges().iter().filter(|&&(a, b)| a == vertex || b == vertex) {
            (after.present[a as usize], after.present[b as usize]) = (false, false);
        }
        Ok(Box::new(after))
    }
}

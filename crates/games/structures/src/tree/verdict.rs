//! Who wins three in a row on a tree, in linear time (Codeforces 1110G).

use std::fmt::Display;

use grundy_core::on_huge_pages;

use super::surroundings::Surroundings;
use super::{Tree, prefetch_ends};

/// The result of three in a row on a tree with some white vertices and no black ones, with White to move.
///
/// Black never wins, by strategy stealing. White wins if one move completes a path or forces a double threat, or if the
/// tree is a path with two *live ends* an even distance apart. A live end is a white leaf or a fork into two leaves.
///
/// ```
/// use grundy_games::{Tree, TreeReason, TreeVerdict};
///
/// let path = Tree::new(5, vec![(0, 1), (1, 2), (2, 3), (3, 4)])?;
/// let verdict = TreeVerdict::new(&path, &[true, false, false, false, true]);
/// assert_eq!((verdict.reason, verdict.winning_move), (TreeReason::ForcingChain(0, 4), Some(2)));
/// assert!(!TreeVerdict::new(&path, &[false; 5]).white_wins());
/// # Ok::<(), grundy_games::NotATree>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeVerdict {
    /// What decides the game.
    pub reason: TreeReason,
    /// A first move that wins, unless the game is drawn or over.
    pub winning_move: Option<u32>,
}

/// What decides three in a row on a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeReason {
    /// White already owns a path with this vertex in its middle.
    AlreadyWon(u32),
    /// One move completes a path with this vertex in its middle.
    Completes(u32),
    /// A move next to this white vertex threatens two paths.
    DoubleThreat(u32),
    /// This vertex has four or more neighbours.
    Hub(u32),
    /// This vertex has three neighbours, of which at least two are not leaves.
    Junction(u32),
    /// Threats lead from one of these live ends to a double threat at the other.
    ForcingChain(u32, u32),
    /// The threats between these live ends stop one vertex short, so it is a draw.
    WrongParity(u32, u32),
    /// The tree is a path with at most one live end, so it is a draw.
    TooFewLiveEnds,
}

struct Survey<'a> {
    tree: &'a Tree,
    white: &'a [bool],
    around: Vec<Surroundings>,
}

impl TreeVerdict {
    /// Classifies a tree in which `white[v]` says whether vertex v is white, in O(n).
    ///
    /// # Panics
    /// If `white` does not have one entry for each vertex.
    pub fn new(tree: &Tree, white: &[bool]) -> TreeVerdict {
        assert_eq!(white.len(), tree.vertex_count(), "each vertex needs a colour");
        let survey = Survey::new(tree, white);
        let (reason, winning_move) = survey.quick_win().unwrap_or_else(|| survey.chain());
        TreeVerdict { reason, winning_move }
    }

    /// [`TreeVerdict::white_wins`] without the search for a reason and a move.
    #[doc(hidden)]
    pub fn is_won_by_white(tree: &Tree, white: &[bool]) -> bool {
        assert_eq!(white.len(), tree.vertex_count(), "each vertex needs a colour");
        super::forks::white_wins(tree.edges(), white)
    }

    /// Whether White wins. Otherwise it is a draw.
    pub fn white_wins(&self) -> bool {
        !matches!(self.reason, TreeReason::WrongParity(..) | TreeReason::TooFewLiveEnds)
    }
}

impl TreeReason {
    /// The reason as a sentence, with the caller's names for the vertices.
    pub fn describe<N: Display>(&self, name: impl Fn(u32) -> N) -> String {
        match *self {
            TreeReason::AlreadyWon(middle) => format!("White already owns a path of three through {}.", name(middle)),
            TreeReason::Completes(middle) => format!("White completes a path of three through {}.", name(middle)),
            TreeReason::DoubleThreat(white) => format!("A move next to {} threatens two paths at once.", name(white)),
            TreeReason::Hub(hub) => format!("Vertex {} has four or more neighbours: too many to block.", name(hub)),
            TreeReason::Junction(junction) => {
                format!("Vertex {} has three neighbours, and two of them lead on: too many to block.", name(junction))
            }
            TreeReason::ForcingChain(one, other) => {
                format!("Threats lead from {} to a double threat at {}.", name(one), name(other))
            }
            TreeReason::WrongParity(one, other) => {
                format!("The threats between {} and {} stop one vertex short of a win.", name(one), name(other))
            }
            TreeReason::TooFewLiveEnds => {
                "The tree is a path with at most one white or forked end, so Black can block every threat.".into()
            }
        }
    }
}

impl<'a> Survey<'a> {
    fn new(tree: &'a Tree, white: &'a [bool]) -> Survey<'a> {
        let (edges, mut colours) = (tree.edges(), white.iter());
        let mut around = on_huge_pages(white.len(), || Surroundings::alone(colours.next() == Some(&true)));
        for (index, &(one, other)) in edges.iter().enumerate() {
            prefetch_ends(&around, edges, index);
            around[one as usize].add_edge();
            around[other as usize].add_edge();
        }
        for (index, &(one, other)) in edges.iter().enumerate() {
            prefetch_ends(&around, edges, index);
            let (at_one, at_other) = (around[one as usize], around[other as usize]);
            around[one as usize] = at_one.beside(at_other);
            around[other as usize] = at_other.beside(at_one);
        }
        Survey { tree, white, around }
    }

    /// Takes linear time, so each verdict calls it only a few times.
    fn neighbour(&self, vertex: u32, suits: impl Fn(u32) -> bool) -> Option<u32> {
        let at_vertex = self.tree.edges().iter().filter(|edge| edge.0 == vertex || edge.1 == vertex);
        at_vertex.map(|edge| edge.0 ^ edge.1 ^ vertex).find(|&neighbour| suits(neighbour))
    }

    fn is_white(&self, vertex: u32) -> bool {
        self.white[vertex as usize]
    }

    fn is_inner(&self, vertex: u32) -> bool {
        self.around[vertex as usize].degree() > 1
    }

    /// The first vertex with the most urgent local pattern, and the move that uses it.
    fn quick_win(&self) -> Option<(TreeReason, Option<u32>)> {
        let urgency = self.around.iter().map(|around| around.urgency()).min().filter(|&it| it < Surroundings::CALM)?;
        let vertex = self.around.iter().position(|around| around.urgency() == urgency)? as u32;
        let degree = self.around[vertex as usize].degree();
        Some(match (urgency, self.is_white(vertex)) {
            (0, _) => (TreeReason::AlreadyWon(vertex), None),
            (1, true) => (TreeReason::Completes(vertex), self.neighbour(vertex, |next| !self.is_white(next))),
            (1, false) => (TreeReason::Completes(vertex), Some(vertex)),
            (2, true) => {
                (TreeReason::DoubleThreat(vertex), self.neighbour(vertex, |next| degree > 2 || self.is_inner(next)))
            }
            (2, false) => (TreeReason::DoubleThreat(self.neighbour(vertex, |next| self.is_white(next))?), Some(vertex)),
            _ if degree > 3 => (TreeReason::Hub(vertex), Some(vertex)),
            _ => (TreeReason::Junction(vertex), Some(vertex)),
        })
    }

    /// With no quick win, the tree is a path whose ends are plain, white or forked.
    fn chain(&self) -> (TreeReason, Option<u32>) {
        let is_live =
            |&vertex: &u32| self.around[vertex as usize].degree() == if self.is_white(vertex) { 1 } else { 3 };
        let mut ends = (0..self.white.len() as u32).filter(is_live);
        let (Some(one), Some(other)) = (ends.next(), ends.next()) else { return (TreeReason::TooFewLiveEnds, None) };
        // A white leaf acts like a fork one step further out, which would take three more vertices.
        let white_ends = usize::from(self.is_white(one)) + usize::from(self.is_white(other));
        if (self.white.len() + 3 * white_ends).is_multiple_of(2) {
            return (TreeReason::WrongParity(one, other), None);
        }
        let (start, finish) = if self.is_white(other) && !self.is_white(one) { (other, one) } else { (one, other) };
        let next = self.neighbour(start, |next| self.is_inner(next));
        let beyond = |next| self.neighbour(next, |beyond| beyond != start);
        (TreeReason::ForcingChain(start, finish), if self.is_white(start) { next.and_then(beyond) } else { next })
    }
}

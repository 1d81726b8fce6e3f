//! Tokens on a tree, under every choice of root at once (CTT 2021, Luogu P8994).

use std::hint::select_unpredictable;

use prefetch_index::prefetch_index;

use super::Tree;
use super::bit_list::BitList;
use super::centred::Centred;
use super::fans::{Fan, Fans};
use super::layout::{Layout, Node};
use super::range_xor::RangeXor;

/// A round's memory is fetched in three stages, each this many rounds before the next.
const STAGE: usize = 8;

/// Tokens on a tree whose root may be any vertex. A move sends a token to a proper descendant of its vertex.
///
/// A token's value is the height of its vertex. When the tree hangs from its centre, the longest path from any vertex
/// leads upwards. So a token is worth its vertex's eccentricity if the root lies in that vertex's subtree, and its usual
/// height otherwise, and adding one is a xor over a range in preorder. A tree with two centres is two such halves.
///
/// A root is *safe* if the first player wins there even after the opponent adds one token anywhere. That token can have
/// any value up to the root's eccentricity, so the root is safe exactly if its value is larger still.
///
/// # Panics
/// Every method panics on a vertex that is not in the tree.
///
/// # Complexity
/// O(n) to build, in 25 to 41 bytes a vertex, and O(log n) for each operation.
///
/// ```
/// use grundy_games::{TokenTree, Tree};
///
/// let tree = Tree::new(5, vec![(0, 1), (0, 2), (1, 3), (1, 4)])?;
/// let mut game = TokenTree::new(&tree, [0, 2, 4]);
/// assert_eq!([game.value(0), game.value(2)], [2, 2 ^ 3]);
/// game.add_token(1);
/// assert_eq!(game.safe_roots_around(1), 2);
/// # Ok::<(), grundy_games::NotATree>(())
/// ```
#[derive(Clone, Debug)]
pub struct TokenTree {
    /// Each vertex's index in `nodes`.
    positions: Vec<u32>,
    /// In preorder, and then one that is nobody's child.
    nodes: Vec<Node>,
    /// The position of the second centre, if there are two. The first is at 0.
    twin: Option<u32>,
    /// The xor of the tokens' heights.
    base_value: u32,
    /// For each position in preorder, what to xor into `base_value` when that vertex is the root.
    corrections: RangeXor,
    /// The children with an odd number of tokens are marked.
    fans: Fans,
}

impl TokenTree {
    /// The tree with one token for each mention of a vertex in `tokens`.
    pub fn new(tree: &Tree, tokens: impl IntoIterator<Item = u32>) -> TokenTree {
        let centred = Centred::new(tree);
        let odd = odd_positions(&centred, tokens);
        TokenTree::with_tokens_at(centred, &odd)
    }

    /// [`TokenTree::new`], which frees the edges before it needs the most memory.
    #[doc(hidden)]
    pub fn from_owned(tree: Tree, tokens: impl IntoIterator<Item = u32>) -> TokenTree {
        let centred = Centred::new(&tree);
        drop(tree);
        let odd = odd_positions(&centred, tokens);
        TokenTree::with_tokens_at(centred, &odd)
    }

    fn with_tokens_at(centred: Centred, odd: &BitList) -> TokenTree {
        let (Layout { positions, mut nodes, twin, mut fans }, mut base_value) = (Layout::new(centred), 0);
        let changes = odd.ones().map(|position| {
            let node = &mut nodes[position as usize];
            node.add_token();
            base_value ^= node.height;
            fans.set_mark(node.siblings(), position, node.height, true);
            (position..node.end, node.key())
        });
        let corrections = RangeXor::new(positions.len(), changes);
        TokenTree { positions, nodes, twin, base_value, corrections, fans }
    }

    /// Adds a token. Two on one vertex cancel, so this also serves to remove one.
    pub fn add_token(&mut self, vertex: u32) {
        self.add_at(self.position(vertex));
    }

    /// The Grundy value when `root` is the root.
    pub fn value(&self, root: u32) -> u32 {
        self.value_at(self.position(root))
    }

    /// The greatest distance from a vertex to another, in edges.
    pub fn eccentricity(&self, vertex: u32) -> u32 {
        self.node(self.position(vertex)).eccentricity
    }

    /// Whether the first player wins under this root, wherever one more token is added.
    pub fn is_safe(&self, root: u32) -> bool {
        self.value(root) > self.eccentricity(root)
    }

    /// How many of a vertex and its neighbours are safe roots.
    pub fn safe_roots_around(&self, vertex: u32) -> u32 {
        self.count_around(self.position(vertex))
    }

    /// For each round `(x, y)`, adds a token at x and reports the safe roots around y. On a large tree this is much
    /// faster than separate calls.
    pub fn play_rounds(&mut self, rounds: &[(u32, u32)], mut report: impl FnMut(u32)) {
        for (index, &(token, root)) in rounds.iter().enumerate() {
            self.prefetch(&rounds[index..]);
            self.add_at(self.position(token));
            report(self.count_around(self.position(root)));
        }
    }

    /// Starts to load what later rounds will need. Each stage reads what the one before it has asked for.
    #[inline]
    fn prefetch(&self, rounds: &[(u32, u32)]) {
        let Some(rounds) = rounds.first_chunk::<{ 3 * STAGE + 1 }>() else { return };
        for vertex in <[u32; 2]>::from(rounds[3 * STAGE]) {
            prefetch_index(&self.positions, vertex as usize);
        }
        let positions = |(token, root): (u32, u32)| (self.position(token), self.position(root));
        let (token, root) = positions(rounds[2 * STAGE]);
        for position in [token, root + 1] {
            prefetch_index(&self.nodes, position as usize);
            self.corrections.prefetch(position);
        }
        prefetch_index(&self.nodes, root as usize);
        prefetch_index(&self.nodes, root as usize + 5);
        let (token, root) = positions(rounds[STAGE]);
        self.corrections.prefetch(self.node(token).end);
        self.fans.prefetch(self.node(token).siblings());
        self.fans.prefetch(self.fan(root));
    }

    #[inline]
    fn position(&self, vertex: u32) -> u32 {
        self.positions[vertex as usize]
    }

    #[inline]
    fn node(&self, position: u32) -> Node {
        self.nodes[position as usize]
    }

    /// A vertex's fan is kept with its children, of which the first comes next.
    #[inline]
    fn fan(&self, position: u32) -> Fan {
        select_unpredictable(self.node(position).height > 0, self.node(position + 1).siblings(), Fan::EMPTY)
    }

    #[inline]
    fn add_at(&mut self, position: u32) {
        let node = &mut self.nodes[position as usize];
        node.add_token();
        self.base_value ^= node.height;
        self.corrections.apply(position..node.end, node.key());
        self.fans.set_mark(node.siblings(), position, node.height, node.is_odd());
    }

    #[inline]
    fn value_at(&self, position: u32) -> u32 {
        self.base_value ^ self.corrections.get(position)
    }

    #[inline]
    fn count_around(&self, position: u32) -> u32 {
        let node = self.node(position);
        let (value, eccentricity) = (self.value_at(position), node.eccentricity);
        let outside_value = value ^ node.change();
        let above_is_safe = match self.twin {
            Some(twin) if position == 0 || position == twin => {
                outside_value ^ self.node(twin ^ position).change() > eccentricity
            }
            _ => (node.height < eccentricity) & (outside_value >= eccentricity),
        };
        u32::from(value > eccentricity) + u32::from(above_is_safe) + self.safe_children(position, value)
    }

    /// How many children are safe roots, given the value under their parent.
    #[inline]
    fn safe_children(&self, position: u32, value: u32) -> u32 {
        let (node, fan) = (self.node(position), self.fan(position));
        let count_one = |child: u32| u32::from(value ^ self.node(child).change() > node.eccentricity + 1);
        if fan != Fan::EMPTY {
            return count_one(self.fans.tallest(fan)) + self.fans.count_above(fan, value, node.eccentricity + 1);
        }
        let (mut child, mut count) = (position + 1, 0);
        while child < node.end {
            count += count_one(child);
            child = self.node(child).end;
        }
        count
    }
}

fn odd_positions(centred: &Centred, tokens: impl IntoIterator<Item = u32>) -> BitList {
    let mut odd = BitList::new(centred.positions.len());
    tokens.into_iter().for_each(|vertex| odd.toggle(centred.positions[vertex as usize]));
    odd
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{neighbours, random_tree};

    /// Fills in the value of one token on each vertex, by mex, and returns the values in the subtree.
    fn token_values(edges: &[(u32, u32)], vertex: u32, parent: u32, values: &mut [u32]) -> Vec<u64> {
        let children = neighbours(edges, vertex).filter(|&child| child != parent);
        let mut below: Vec<_> = children.flat_map(|child| token_values(edges, child, vertex, values)).collect();
        values[vertex as usize] = grundy_core::mex(below.iter().copied()) as u32;
        below.push(values[vertex as usize].into());
        below
    }

    #[test]
    fn every_root_matches_the_definition() {
        let mut random = fastrand::Rng::with_seed(1);
        for size in (1..=45).chain([60, 80, 100]).cycle().take(288) {
            let edges = random_tree(&mut random, size);
            let mut by_root = vec![vec![0; size as usize]; size as usize];
            (0..).zip(&mut by_root).for_each(|(root, values)| _ = token_values(&edges, root, root, values));

            let mut tokens: Vec<_> = (0..random.u32(..2 * size)).map(|_| random.u32(..size)).collect();
            let mut game = TokenTree::new(&Tree::new(size, edges.clone()).unwrap(), tokens.iter().copied());
            for _ in 0..20 {
                tokens.push(random.u32(..size));
                game.add_token(tokens[tokens.len() - 1]);
                let value = |root: u32| tokens.iter().fold(0, |xor, &at| xor ^ by_root[root as usize][at as usize]);
                let is_safe = |&root: &u32| !by_root[root as usize].contains(&value(root));
                for root in 0..size {
                    assert_eq!((game.value(root), game.is_safe(root)), (value(root), is_safe(&root)), "{edges:?}");
                    let around = neighbours(&edges, root).chain([root]).filter(is_safe).count();
                    assert_eq!(game.safe_roots_around(root) as usize, around, "{edges:?} {tokens:?} {root}");
                }
            }
        }
    }

    #[test]
    fn rounds_match_separate_calls() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut single = TokenTree::new(&Tree::new(320, random_tree(&mut random, 320)).unwrap(), []);
        let rounds: Vec<_> = (0..1000).map(|_| (random.u32(..320), random.u32(..320))).collect();
        let mut counts = Vec::new();
        single.clone().play_rounds(&rounds, |count| counts.push(count));
        assert_eq!(counts.len(), rounds.len());
        for ((token, root), count) in rounds.into_iter().zip(counts) {
            single.add_token(token);
            assert_eq!(single.safe_roots_around(root), count);
        }
    }

    #[test]
    fn a_long_path_needs_no_stack() {
        let edges: Vec<_> = (1..1_000_000).map(|vertex| (vertex - 1, vertex)).collect();
        let game = TokenTree::new(&Tree::new(1_000_000, edges).unwrap(), [0, 10]);
        assert_eq!([game.value(0), game.value(999_999)], [999_999 ^ 999_989, 10]);
    }
}

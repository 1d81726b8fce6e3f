//! Tokens on a tree, under every choice of root at once (CTT 2021, Luogu P8994).

use std::hint::black_box;

use grundy_core::Bits;

use super::Tree;
use super::fans::Fans;
use super::layout::{Layout, Node};
use super::range_xor::RangeXor;

/// Rounds are looked up this many at a time, so that their cache misses overlap.
const BATCH: usize = 64;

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
/// O(n) to build, in about 40 bytes a vertex, and O(log n) for each operation.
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
    ranks: Vec<u32>,
    /// By increasing height, so the centres come last.
    nodes: Vec<Node>,
    /// The two centres, if there are two.
    twins: Option<[Node; 2]>,
    /// A bit for each position in preorder: whether its tokens are odd in number. Pairs of tokens cancel.
    odd: Vec<u64>,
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
        let Layout { ranks, nodes, twins, mut fans } = Layout::new(tree);
        let mut odd_ranks = vec![0; nodes.len().div_ceil(64)];
        tokens.into_iter().for_each(|vertex| _ = toggle(&mut odd_ranks, ranks[vertex as usize]));
        let (mut odd, mut base_value) = (vec![0; nodes.len() / 64 + 1], 0);
        let changes = set_bits(&odd_ranks).map(|rank| {
            let node = &nodes[rank];
            toggle(&mut odd, node.start);
            base_value ^= node.height;
            fans.set_mark(node.parents_fan, node.height, true);
            (node.subtree(), node.key())
        });
        let corrections = RangeXor::new(nodes.len(), changes);
        TokenTree { ranks, nodes, twins, odd, base_value, corrections, fans }
    }

    /// Adds a token. Two on one vertex cancel, so this also serves to remove one.
    pub fn add_token(&mut self, vertex: u32) {
        self.add_at(&self.node(vertex));
    }

    /// The Grundy value when `root` is the root.
    pub fn value(&self, root: u32) -> u32 {
        self.value_at(&self.node(root))
    }

    /// The greatest distance from a vertex to another, in edges.
    pub fn eccentricity(&self, vertex: u32) -> u32 {
        self.node(vertex).eccentricity
    }

    /// Whether the first player wins under this root, wherever one more token is added.
    pub fn is_safe(&self, root: u32) -> bool {
        self.value(root) > self.eccentricity(root)
    }

    /// How many of a vertex and its neighbours are safe roots.
    pub fn safe_roots_around(&self, vertex: u32) -> u32 {
        self.count_around(&self.node(vertex))
    }

    /// For each round `(x, y)`, adds a token at x and reports the safe roots around y. On a large tree this is much
    /// faster than separate calls.
    pub fn play_rounds(&mut self, rounds: &[(u32, u32)], mut report: impl FnMut(u32)) {
        let mut nodes = [[Node::default(); 2]; BATCH];
        for batch in rounds.chunks(BATCH) {
            for (pair, &(token, root)) in nodes.iter_mut().zip(batch) {
                *pair = [self.node(token), self.node(root)];
            }
            self.warm_cache(&nodes[..batch.len()]);
            for [token, root] in &nodes[..batch.len()] {
                self.add_at(token);
                report(self.count_around(root));
            }
        }
    }

    /// Reads what the rounds will need. Nothing here waits on a branch, so the processor fetches it all at once.
    fn warm_cache(&self, rounds: &[[Node; 2]]) {
        black_box(rounds.iter().fold(0, |seen, [token, root]| {
            let numbers = &self.corrections;
            seen ^ numbers.difference(token.start)
                ^ numbers.difference(token.subtree().end)
                ^ numbers.difference(root.start + 1)
                ^ self.fans.children(token.parents_fan)
                ^ self.fans.children(root.fan)
        }));
    }

    #[inline]
    fn node(&self, vertex: u32) -> Node {
        self.nodes[self.ranks[vertex as usize] as usize]
    }

    #[inline]
    fn add_at(&mut self, node: &Node) {
        self.base_value ^= node.height;
        self.corrections.apply(node.subtree(), node.key());
        self.fans.set_mark(node.parents_fan, node.height, toggle(&mut self.odd, node.start));
    }

    #[inline]
    fn value_at(&self, node: &Node) -> u32 {
        self.base_value ^ self.corrections.get(node.start)
    }

    /// `key` if the tokens at a position are odd in number, else 0.
    #[inline]
    fn if_odd(&self, position: u32, key: u32) -> u32 {
        key * (self.odd[position as usize / 64] >> (position % 64) & 1) as u32
    }

    #[inline]
    fn count_around(&self, node: &Node) -> u32 {
        let (value, eccentricity) = (self.value_at(node), node.eccentricity);
        let outside_value = value ^ self.if_odd(node.start, node.key());
        let above_is_safe = match self.twins {
            Some([one, other]) if node.height == one.height => {
                outside_value ^ self.if_odd(one.start ^ other.start ^ node.start, node.key()) > eccentricity
            }
            _ => node.height < eccentricity && outside_value >= eccentricity,
        };
        let tallest_key = (eccentricity + 1) ^ node.height.wrapping_sub(1);
        let tallest_is_safe = (node.height > 0) & (value ^ self.if_odd(node.start + 1, tallest_key) > eccentricity + 1);
        let others = self.fans.count_above(node.fan, value, eccentricity + 1);
        u32::from(value > eccentricity) + u32::from(above_is_safe) + u32::from(tallest_is_safe) + others
    }
}

/// Flips a bit, and returns whether it is now set.
#[inline]
fn toggle(bits: &mut [u64], index: u32) -> bool {
    let word = &mut bits[index as usize / 64];
    *word ^= 1 << (index % 64);
    *word >> (index % 64) & 1 == 1
}

fn set_bits(bits: &[u64]) -> impl Iterator<Item = usize> {
    bits.iter().enumerate().flat_map(|(index, &word)| Bits([word]).members().map(move |bit| 64 * index + bit as usize))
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
        for size in (1..=45).cycle().take(270) {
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

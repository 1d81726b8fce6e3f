//! Trees, and the games on them.

mod bit_list;
mod centred;
mod components;
mod fans;
mod forks;
mod hanging;
mod layout;
mod range_xor;
mod rooted_tokens;
mod shape;
mod surroundings;
mod tic_tac_toe;
mod token_tree;
mod tour;
mod verdict;

pub use rooted_tokens::RootedTokens;
pub use shape::{NotATree, Tree};
pub use tic_tac_toe::TreeTacToe;
pub use token_tree::TokenTree;
pub use verdict::{TreeReason, TreeVerdict};

/// A pass over the edges asks the processor for the vertices of the edge this far ahead.
const EDGES_AHEAD: usize = 32;

/// Starts to load the items of both ends of the edge that comes [`EDGES_AHEAD`] after the one at `index`.
#[inline(always)]
fn prefetch_ends<T>(items: &[T], edges: &[(u32, u32)], index: usize) {
    if let Some(&(one, other)) = edges.get(index + EDGES_AHEAD) {
        prefetch_index::prefetch_index(items, one as usize);
        prefetch_index::prefetch_index(items, other as usize);
    }
}

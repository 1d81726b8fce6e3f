//! Trees, and the games on them.

mod fans;
mod hanging;
mod layout;
mod range_xor;
mod rooted_tokens;
mod shape;
mod tic_tac_toe;
mod token_tree;
mod verdict;

pub use rooted_tokens::RootedTokens;
pub use shape::{NotATree, Tree};
pub use tic_tac_toe::TreeTacToe;
pub use token_tree::TokenTree;
pub use verdict::{TreeReason, TreeVerdict};

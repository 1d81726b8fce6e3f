//! Makes doctests of the Rust examples in the manual.

#[doc = include_str!("../../../docs/boards.md")]
mod boards {}

#[doc = include_str!("../../../docs/graph-files.md")]
mod graph_files {}

#[doc = include_str!("../../../docs/heap-games.md")]
mod heap_games {}

#[doc = include_str!("../../../docs/library.md")]
mod library {}

#[doc = include_str!("../../../docs/own-game.md")]
mod own_game {}

#[doc = include_str!("../../../docs/positional-games.md")]
mod positional_games {}

#[doc = include_str!("../../../docs/problem-files.md")]
mod problem_files {}

#[doc = include_str!("../../../docs/problems/chocolate.md")]
mod chocolate {}

#[doc = include_str!("../../../docs/problems/gra.md")]
mod gra {}

#[doc = include_str!("../../../docs/problems/interval.md")]
mod interval {}

#[doc = include_str!("../../../docs/problems/legendre.md")]
mod legendre {}

#[doc = include_str!("../../../docs/problems/paper.md")]
mod paper {}

#[doc = include_str!("../../../docs/problems/stones.md")]
mod stones {}

#[doc = include_str!("../../../docs/problems/tree-tac-toe.md")]
mod tree_tac_toe {}

#[doc = include_str!("../../../docs/problems/tree-tokens.md")]
mod tree_tokens {}

#[doc = include_str!("../../../docs/questions.md")]
mod questions {}

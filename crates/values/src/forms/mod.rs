//! Canonical forms as handles into a table, and their arithmetic.
//!
//! The theory is that of Siegel, *Combinatorial Game Theory*, chapter II.

mod add;
mod make;
mod measures;
mod order;
mod pair_map;
mod store;
mod table;
mod total;

pub use store::Forms;
pub use table::Form;

//! Genera and misère quotients.
//!
//! Two sums of heaps are in one class when adding any third sum gives both the same outcome under misère play. The
//! classes form a commutative [`Monoid`], which with its losing classes and the class of each heap is a [`Quotient`]
//! (Plambeck and Siegel, *Misère quotients for impartial games*). A [`QuotientSearch`] finds one. A quotient is only a
//! statement: the kernel verifies it, and trusts nothing of the search.

mod genus;
mod heaps;
mod monoid;
mod presentation;
mod quotient;
mod search;

pub use genus::Genus;
pub use heaps::Heaps;
pub use monoid::{Class, Monoid};
pub use presentation::Presentation;
pub use quotient::Quotient;
pub use search::QuotientSearch;

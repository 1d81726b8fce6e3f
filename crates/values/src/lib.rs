//! Values of games, apart from any rules: canonical forms of partizan games, and misère quotients.
//!
//! [`Forms`] calculates with handles, and a [`CanonicalForm`] is a value that stands alone.
//!
//! ```
//! use grundy_core::{Budget, Source};
//! use grundy_values::Forms;
//!
//! let (mut forms, meter) = (Forms::new(), &mut Budget::unlimited().meter());
//! let sum = forms.read(&Source::new("value", "{2|-1} + *2 - 1/2"), meter)?;
//! assert_eq!(forms.export(sum, meter)?.to_string(), "+-(3/2*2)");
//! assert_eq!(forms.temperature(sum, meter)?.to_string(), "3/2");
//! # Ok::<(), grundy_core::Error>(())
//! ```
//!
//! This crate is a part of `grundy`, which is the stable interface.

mod canonical;
mod dyadic;
mod forms;
pub mod misere;
mod notation;
mod number_up_star;
mod side;
mod sum_search;
#[cfg(test)]
mod tests;
mod thermograph;

pub use canonical::CanonicalForm;
pub use dyadic::Dyadic;
pub use forms::{Form, Forms};
pub use notation::{MAX_NESTING, MAX_NOTATION_BYTES};
pub use number_up_star::{MAX_EXPANDED_NIMBER, NumberUpStar};
pub use side::Side;
pub use sum_search::{Sum, SumSearch};
pub use thermograph::Thermograph;

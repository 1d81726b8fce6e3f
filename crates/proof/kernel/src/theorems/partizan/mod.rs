//! Laws of canonical forms.

mod period;
mod stalk;

pub use period::FormPeriod;
pub use stalk::Stalk;

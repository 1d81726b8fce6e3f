//! The stop for rules that cannot be read exactly.

use grundy_core::{Error, Result};

pub(super) fn refused<T>(what: &str) -> Result<T> {
    Err(Error::out_of_reach(format!("a transducer cannot follow {what}")))
}

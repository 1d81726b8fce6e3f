//! Laws with how sure they are.

use grundy_core::Status;
use grundy_kernel::{Law, Proved};

/// A law that fits every computed case, has predicted cases that it was not fitted to, and is not proved.
#[derive(Clone, Debug)]
pub struct Conjecture {
    /// The statement.
    pub law: Law,
    /// The law is right wherever no field is above this.
    pub checked_to: u64,
    /// What it was fitted to and what it was tested on, in words.
    pub evidence: String,
}

/// A law that has been found.
#[derive(Clone, Debug)]
pub enum Finding {
    /// It holds for every size.
    Proved(Proved),
    /// It holds as far as it was checked.
    Conjectured(Conjecture),
}

impl Finding {
    /// The statement.
    pub fn law(&self) -> &Law {
        match self {
            Finding::Proved(proved) => proved.law(),
            Finding::Conjectured(conjecture) => &conjecture.law,
        }
    }

    /// `Proved` or `Conjectured`.
    pub fn status(&self) -> Status {
        match self {
            Finding::Proved(proved) => proved.status(),
            Finding::Conjectured(_) => Status::Conjectured,
        }
    }

    /// How far a conjecture was checked.
    pub fn checked_to(&self) -> Option<u64> {
        match self {
            Finding::Proved(_) => None,
            Finding::Conjectured(conjecture) => Some(conjecture.checked_to),
        }
    }

    /// What it rests on: `proved by ...`, or the evidence for a conjecture.
    pub fn basis(&self) -> String {
        match self {
            Finding::Proved(proved) => format!("proved by {}", proved.method()),
            Finding::Conjectured(conjecture) => format!("not proved; {}", conjecture.evidence),
        }
    }
}

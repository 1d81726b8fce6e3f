//! Laws with how sure they are.

use std::ops::Deref;

use grundy_core::Status;
use grundy_kernel::{Law, Proved};

/// A law that fits every computed case, has predicted cases that it was not fitted to, and is not proved.
#[derive(Clone, Debug)]
pub struct Conjecture {
    law: Law,
    checked_to: u64,
    evidence: String,
}

/// A law that has been found.
#[derive(Clone, Debug)]
pub enum Finding {
    /// It holds for every size.
    Proved(Proved),
    /// It holds as far as it was checked.
    Conjectured(Conjecture),
}

impl Conjecture {
    /// A law that has passed the tests that `evidence` describes.
    pub fn new(law: Law, checked_to: u64, evidence: String) -> Conjecture {
        Conjecture { law, checked_to, evidence }
    }

    /// The statement.
    pub fn law(&self) -> &Law {
        &self.law
    }

    /// The law is right wherever no field is above this.
    pub fn checked_to(&self) -> u64 {
        self.checked_to
    }

    /// What it was fitted to and what it was tested on, in words.
    pub fn evidence(&self) -> &str {
        &self.evidence
    }
}

impl Deref for Conjecture {
    type Target = Law;

    fn deref(&self) -> &Law {
        &self.law
    }
}

impl Finding {
    /// The statement.
    pub fn law(&self) -> &Law {
        match self {
            Finding::Proved(proved) => proved.law(),
            Finding::Conjectured(conjecture) => conjecture.law(),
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
            Finding::Conjectured(conjecture) => Some(conjecture.checked_to()),
        }
    }

    /// What it rests on: `proved by ...`, or the evidence for a conjecture.
    pub fn basis(&self) -> String {
        match self {
            Finding::Proved(proved) => format!("proved by {}", proved.method()),
            Finding::Conjectured(conjecture) => format!("not proved; {}", conjecture.evidence()),
        }
    }
}

//! What the generator needs to know of the game.

use grundy_core::{Budget, Result, Status};
use grundy_rules::{Part, Value};

/// Answers cases. Bad input means that the rules fail on a case, and a stop that it is out of reach.
pub trait Referee {
    /// The output of a case whose number counts from 1, or `None` if it breaks a promise that
    /// [is left to the referee](crate::Layout::defers_promises).
    fn rule(&mut self, case: &[Value], number: usize, budget: &Budget) -> Result<Option<Ruling>>;

    /// Changes that would make the position of a case a lost one. They are only hints.
    fn losing_changes(&mut self, case: &[Value], budget: &Budget) -> Result<Vec<Change>>;
}

/// The answer to a case.
#[derive(Clone, Debug)]
pub struct Ruling {
    /// Its lines.
    pub output: String,
    /// How sure it is.
    pub status: Status,
    /// Where it falls in the laws that it rests on.
    pub branches: Vec<Branch>,
}

/// One of the classes into which something sorts cases.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Branch {
    /// What the classes are, such as `classes of the period`.
    pub group: &'static str,
    /// Which it is.
    pub class: u64,
    /// How many there are, if that is known and the same for every case.
    pub among: Option<u64>,
}

/// One part of a position, and what takes its place.
#[derive(Clone, Debug)]
pub struct Change {
    /// The part.
    pub from: Part,
    /// What takes its place.
    pub to: Vec<Part>,
}

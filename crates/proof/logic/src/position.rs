//! Positions whose fields are terms.

use grundy_core::{Error, Result};
use grundy_rules::ir::KindId;

use crate::{Formula, Linear, Var};

/// The most parts in all the cases of one position.
const MAX_PARTS: usize = 4096;

/// Some copies of one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its kind, all of whose fields are integers.
    pub kind: KindId,
    /// Its fields.
    pub fields: Vec<Linear>,
    /// How many copies there are; perhaps none.
    pub copies: Linear,
}

/// The parts that a position has under one condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// The condition.
    pub when: Formula,
    /// The parts.
    pub parts: Vec<Part>,
}

/// A sum of parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// Exactly one case holds wherever the position has a meaning.
    pub cases: Vec<Case>,
}

impl Part {
    /// One part whose fields are these variables.
    pub fn of(kind: KindId, fields: &[Var]) -> Part {
        Part { kind, fields: fields.iter().map(|&var| Linear::var(var)).collect(), copies: 1.into() }
    }
}

impl Position {
    /// The sum of these parts.
    pub fn of(parts: impl IntoIterator<Item = Part>) -> Position {
        Position { cases: vec![Case { when: Formula::truth(true), parts: parts.into_iter().collect() }] }
    }

    /// The sum of both. It is out of reach when that has too many cases or parts.
    pub fn plus(&self, other: &Position) -> Result<Position> {
        check_size(self.size() * other.cases.len() + other.size() * self.cases.len())?;
        let pairs = self.cases.iter().flat_map(|mine| other.cases.iter().map(move |theirs| (mine, theirs)));
        Position::by_cases(pairs.map(|(mine, theirs)| Case {
            when: mine.when.clone().and(theirs.when.clone()),
            parts: [&mine.parts[..], &theirs.parts].concat(),
        }))
    }

    pub(crate) fn by_cases(cases: impl Iterator<Item = Case>) -> Result<Position> {
        let position = Position { cases: cases.filter(|case| case.when.as_truth() != Some(false)).collect() };
        check_size(position.size()).map(|()| position)
    }

    fn size(&self) -> usize {
        self.cases.iter().map(|case| 1 + case.parts.len()).sum()
    }
}

fn check_size(size: usize) -> Result<()> {
    if size <= MAX_PARTS { Ok(()) } else { Err(Error::out_of_reach("a position has too many parts for a formula")) }
}

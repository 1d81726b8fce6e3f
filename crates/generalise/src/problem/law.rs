//! What answers the questions of a problem.

use grundy_core::{Span, Status};
use grundy_rules::ir::{Expr, LibraryOp, Node};
use grundy_rules::{Question, Type};

use crate::Found;

/// A conjecture for one question of a problem.
#[derive(Clone, Debug)]
pub struct InputLaw {
    /// The place of the question in the file.
    pub span: Span,
    /// The formula. Its free names are those of the input, and of loops around the question.
    pub formula: Question,
    /// The two as a claim.
    pub text: String,
    /// How it was tested.
    pub evidence: String,
}

/// A law of a problem.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "few are made, and none is stored in bulk")]
pub enum ProblemLaw {
    /// A law of all the positions that play can reach.
    OfPositions(Found),
    /// A conjecture for each question, about just the positions that it starts from.
    OfInputs(Vec<InputLaw>),
}

impl ProblemLaw {
    /// How sure it is.
    pub fn status(&self) -> Status {
        match self {
            ProblemLaw::OfPositions(found) => found.status(),
            ProblemLaw::OfInputs(_) => Status::Conjectured,
        }
    }

    /// Each law as a claim, with what it rests on.
    pub fn statements(&self) -> Vec<(String, String)> {
        match self {
            ProblemLaw::OfPositions(found) => vec![(found.law().to_string(), found.basis())],
            ProblemLaw::OfInputs(laws) => laws.iter().map(|law| (law.text.clone(), law.evidence.clone())).collect(),
        }
    }
}

/// A number that stops the work, since the formulas do not cover the case.
pub(super) fn uncovered(span: Span) -> Expr {
    Expr::new(Node::Library(LibraryOp::Uncovered, vec![Expr::int(0, span)]), Type::INT, span)
}

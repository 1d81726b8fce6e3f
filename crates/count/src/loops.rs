//! The loops that plans are sought for.

use grundy_core::Span;
use grundy_rules::Value;
use grundy_rules::ir::{Clause, Comprehension, Expr, FoldOp};

/// A loop that may be met many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Site {
    /// A fold or a choice of the question.
    Fold(Span),
    /// A list of the question.
    List(Span),
    /// The values of some of the parts that a count ranges over.
    Group(Span, usize),
    /// The positive or the negative items of a sum, as a count.
    Units(Span, bool),
    /// The winning moves in a sum over a range.
    FamilyMoves(Span),
    /// The winning moves by one rule.
    Rule(usize),
    /// The value of one part of a kind.
    Kind(usize),
}

/// How much a site has been asked for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Load {
    pub meetings: u64,
    /// What running it has taken, in steps.
    pub steps: u64,
    /// The same when the plans last failed.
    pub failed_at: u64,
    /// The steps that plans other than an automaton have taken to answer it.
    pub planned_steps: u64,
    /// Its last answer came from an automaton, which is then quicker than sizing the loop up.
    pub is_compiled: bool,
}

/// The text that some clauses belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Question,
    Rules,
}

/// What runs a loop that no plan spares.
#[derive(Clone, Copy)]
pub(crate) enum Runner {
    Interpreter,
    /// Columns, where the loop suits them, which total the items by a fold or else hand them over.
    Columns(Option<FoldOp>),
    /// The table that holds the part whose moves it goes through.
    Table,
}

/// A loop, in its surroundings.
#[derive(Clone, Copy)]
pub(crate) struct Loop<'l> {
    pub site: Site,
    pub scope: Scope,
    pub clauses: &'l [Clause],
    pub item: &'l Expr,
    pub frame: &'l [Value],
    /// Whether it may end before its last round.
    pub may_end_early: bool,
    pub runner: Runner,
}

impl<'l> Loop<'l> {
    pub fn in_question(site: Site, inner: &'l Comprehension, frame: &'l [Value]) -> Loop<'l> {
        Loop {
            site,
            scope: Scope::Question,
            clauses: &inner.clauses,
            item: &inner.item,
            frame,
            may_end_early: false,
            runner: Runner::Interpreter,
        }
    }
}

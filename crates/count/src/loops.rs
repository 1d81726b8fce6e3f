//! The loops that plans are sought for.

use grundy_core::{Source, Span};
use grundy_rules::ir::{Clause, Comprehension, Expr, FoldOp, Node};
use grundy_rules::{Question, Type, Value};
use rustc_hash::FxHashMap;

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

/// Sites are told apart by their text, but each call of a function that asks about positions has a copy of its body.
/// So the text of each later copy is made to end a little further on.
pub(crate) fn separate_sites(question: &mut Question) {
    let (text, mut pending) = (question.source.text(), vec![&mut question.expr]);
    // For each span that is taken, the last end that has been tried in its place.
    let (mut taken, mut length) = (FxHashMap::<Span, u32>::default(), text.len());
    while let Some(expr) = pending.pop() {
        if expr.ty == Type::POSITION || matches!(expr.node, Node::Fold(..) | Node::Collect(_) | Node::Choices(..)) {
            let own = expr.span;
            expr.span.end = taken.get(&own).copied().unwrap_or(own.end);
            let splits_a_letter = |end: usize| end < text.len() && !text.is_char_boundary(end);
            while taken.contains_key(&expr.span) || splits_a_letter(expr.span.end as usize) {
                expr.span.end += 1;
            }
            taken.extend([(own, expr.span.end), (expr.span, expr.span.end)]);
            length = length.max(expr.span.end as usize);
        }
        pending.extend(expr.children_mut());
    }
    if length > text.len() {
        question.source = Source::new(question.source.name(), text.to_owned() + &" ".repeat(length - text.len()));
    }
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

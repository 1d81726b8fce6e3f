//! What is kept of a fold that runs by columns.

use std::ops::Range;

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, Clause, FoldOp, Node};
use grundy_rules::{Part, Rules, Value};
use rustc_hash::FxHashMap;

use super::program::Program;
use crate::backend::UNKNOWN;
use crate::loops::Loop;

pub(crate) struct Totals {
    pub(super) program: Program,
    /// The index of the last `for`.
    pub(super) innermost: usize,
    pub(super) combine: ArithOp,
    /// The total of no items. Where there is none, it is a word that items hardly ever are.
    pub(super) empty: i64,
    /// The totals of stretches of 2^k items from a multiple of 2^k on, and of the ends of columns, so that any range is
    /// a few of these and the start of a column. They hold for the outer names that the program has read last.
    pub(super) kept: FxHashMap<Range<i64>, Int>,
    /// A range that those cover.
    pub(super) covered: Range<i64>,
    /// Whether it has run with those names. Totals are kept only from the second run on.
    pub(super) has_run: bool,
    /// The far corner of the winners that the next run is best off having first.
    pub(super) corner_to_sieve: Option<Part>,
}

impl Totals {
    pub(super) fn new(rules: &Rules, op: Option<FoldOp>, target: Loop<'_>) -> Option<Box<Totals>> {
        let innermost = target.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..)))?;
        let (combine, empty) = match op {
            Some(FoldOp::Count | FoldOp::Sum) => (ArithOp::Add, 0),
            Some(FoldOp::Xor | FoldOp::Gather) => (ArithOp::BitXor, 0),
            Some(FoldOp::Min) => (ArithOp::Min, i64::MAX),
            Some(FoldOp::Max) | None => (ArithOp::Max, UNKNOWN + 1),
            Some(FoldOp::Any) if innermost == 0 => (ArithOp::Max, 0),
            Some(FoldOp::All) if innermost == 0 => (ArithOp::Min, 1),
            _ => return None,
        };
        let [Clause::For(slot, range), later @ ..] = &target.clauses[innermost..] else { return None };
        let program = Program::new(rules, *slot, later, target.item, (empty, op.is_none()))
            .filter(|_| matches!(range.node, Node::Range(..)))?;
        Some(Box::new(Totals {
            program,
            innermost,
            combine,
            empty,
            kept: FxHashMap::default(),
            covered: 0..0,
            has_run: false,
            corner_to_sieve: None,
        }))
    }

    /// Has the program read the names from around the loop.
    pub(super) fn enter(&mut self, frame: &[Value]) {
        if !self.program.is_entered(frame) {
            self.program.enter(frame);
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        (self.kept, self.covered, self.has_run) = Default::default();
    }
}

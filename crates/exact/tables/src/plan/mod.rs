//! Plans: better ways through the options of a part, recognised from the form of a rule.
//!
//! A plan never skips an evaluation that might be an error, and never adds one.

mod congruence;
mod describe;
mod kernel;
mod rewrite;
mod subtraction;
mod tighten;

use std::cell::Cell;

pub use describe::describe;
use grundy_rules::ir::KindId;

use crate::program::{Condition, Facts, LinearInVar, Nest, Target, Term, Var, Walk};

/// A loop that never has more items than this is simply run.
const SHORT_LOOP: u64 = 16;

/// How large the plans of a kind may grow, in terms and steps. Compiling takes time in proportion.
const MAX_GROWTH: usize = 1500;

/// One way to some of the options.
#[derive(Clone, Debug)]
pub struct Plan {
    pub nest: Nest,
    pub method: Method,
}

/// How the loops of a nest are run.
#[derive(Clone, Debug)]
pub enum Method {
    /// As they are written.
    Plain,
    /// A kernel stands in for the last step, a loop, and for the target.
    Kernel(Kernel),
    Subtraction(Subtraction),
}

/// A loop that one call of a kernel does.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub shape: Shape,
    pub movers: Vec<Mover>,
    /// The parts that stay the same throughout the loop.
    pub fixed: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One moving part and nothing else, once for each cell: a window or a ray.
    Line,
    /// One moving part, beside fixed parts or inside other loops.
    ShiftedLine,
    /// Two moving parts: a split.
    Pair,
    /// The sum of all the parts on a line, as one option.
    Run,
}

/// A part whose fields are linear in the variable of a loop.
#[derive(Clone, Debug)]
pub struct Mover {
    pub kind: KindId,
    pub fields: Vec<LinearInVar>,
}

/// The options `n - amount`, for each value of `var` in `first..=last` that passes `test`.
#[derive(Clone, Debug)]
pub struct Subtraction {
    /// How many steps of the nest come before the loop.
    pub outer: usize,
    pub var: Var,
    pub first: i64,
    pub last: Term,
    /// It reads only `var`.
    pub test: Term,
    /// It reads only `var`, is positive, and never falls.
    pub amount: Term,
    /// Whether the test may be left out once the amounts exceed the heap.
    pub may_stop: bool,
}

/// Plans the rules of one kind.
pub struct Planner<'p> {
    /// The condition of this kind, or of one that it leads to.
    pub condition_of: &'p dyn Fn(KindId) -> &'p Condition,
    pub kind: KindId,
    /// How many variables are in use.
    pub vars: Cell<usize>,
    /// What holds for every part that exists.
    pub facts: Facts,
    /// Whether the plans have to make each move exactly once.
    pub keeps_count: bool,
}

impl Planner<'_> {
    /// Plans that together reach exactly the options that the nests do.
    pub fn plans(&self, mut pending: Vec<Nest>) -> Vec<Plan> {
        let (mut plans, mut growth) = (Vec::new(), 0);
        pending.reverse();
        while let Some(nest) = pending.pop() {
            let fits = |cases: &Vec<Nest>| growth + cases.iter().map(size).sum::<usize>() <= MAX_GROWTH + size(&nest);
            match self.rewritten(&nest).filter(fits) {
                Some(cases) => {
                    growth += cases.iter().map(size).sum::<usize>().saturating_sub(size(&nest));
                    pending.extend(cases.into_iter().rev());
                }
                None => plans.extend(self.with_kernels(&nest).unwrap_or_else(|| vec![self.plain(nest)])),
            }
        }
        plans
    }

    fn plain(&self, nest: Nest) -> Plan {
        let nest = self.with_kept_filters(self.tightened(nest));
        Plan { method: self.subtraction(&nest).map_or(Method::Plain, Method::Subtraction), nest }
    }
}

fn size(nest: &Nest) -> usize {
    1 + nest.steps.size() + nest.target.size()
}

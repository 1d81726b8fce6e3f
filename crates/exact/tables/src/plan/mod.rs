//! Plans: better ways through the options of a part, recognised from the form of a rule.
//!
//! A plan never skips an evaluation that might be an error, and never adds one.

mod describe;
mod kernel;
mod rewrite;
mod subtraction;
mod tighten;

use std::cell::Cell;

pub use describe::describe;
use grundy_rules::ir::KindId;
pub use kernel::{Kernel, Mover, Shape};
pub use subtraction::Subtraction;

use crate::program::{Facts, Nest, Programs, Walk};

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

/// Plans the rules of one kind.
pub struct Planner<'p> {
    pub programs: &'p Programs,
    pub kind: KindId,
    /// How many variables are in use.
    pub vars: Cell<usize>,
    /// What holds for every part that exists.
    pub facts: Facts,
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

//! The methods that work out values, and the choice between them. All are exact: a poor choice only costs time.

mod choice;
mod context;
mod dense;
mod general;
mod plain;
mod sparse;
#[cfg(test)]
mod tests;
mod unsplit;

use grundy_core::{Result, ValueList};
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::choice::{Chooser, Kernel, Stint};
pub(crate) use self::context::Context;
use self::dense::Dense;
use crate::SparseSpace;

/// More threads than this only wait for the heaps that must be settled in order.
const MOST_THREADS: usize = 64;

/// Extends one table with whichever kernel suits it. The choice is made again as the table grows.
#[derive(Default)]
pub(crate) struct Engine {
    stint: Option<Stint>,
    chooser: Chooser,
    pool: Option<ThreadPool>,
}

impl Engine {
    /// Works for a few milliseconds towards `count` values.
    pub fn advance(&mut self, context: Context<'_>, table: &mut ValueList, count: usize) -> Result<()> {
        // A kernel that stops midway is dropped. The table alone is enough to make another.
        let mut stint = match self.stint.take() {
            Some(stint) if table.len() < stint.heaps.end => stint,
            last => self.chooser.next_stint(context, table, last)?,
        };
        let shares = match &stint.kernel {
            Kernel::Dense(_) => Dense::threads_pay(table),
            Kernel::Sparse(sparse) => sparse.layout.pipelined,
            Kernel::Unsplit(_) | Kernel::General(_) => false,
        };
        match shares.then(|| self.pool(context.budget.threads().min(MOST_THREADS))).flatten() {
            Some(pool) => {
                pool.install(|| stint.advance(Context { threads: pool.current_num_threads(), ..context }, table, count))
            }
            None => stint.advance(context, table, count),
        }?;
        self.stint = Some(stint);
        Ok(())
    }

    /// The best colouring of the table, if the kernel has it at hand.
    pub fn sparse_space(&self) -> Option<SparseSpace> {
        let Kernel::Sparse(sparse) = &self.stint.as_ref()?.kernel else { return None };
        self.chooser
            .is_best(sparse)
            .then(|| SparseSpace::new(sparse.layout.colouring, sparse.rare_heaps(), sparse.last_rare()))
    }

    /// If the system refuses the threads, there is no pool and the work is done on this one.
    fn pool(&mut self, threads: usize) -> Option<&ThreadPool> {
        if self.pool.as_ref().map_or(1, ThreadPool::current_num_threads) != threads {
            self.pool = (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()).flatten();
        }
        self.pool.as_ref()
    }
}

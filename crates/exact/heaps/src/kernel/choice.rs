//! Choosing the kernel for the next stretch of heaps.

use std::fmt;
use std::ops::Range;

use grundy_core::{Result, ValueList, Values};

use super::context::Context;
use super::dense::Dense;
use super::general::General;
use super::sparse::{Layout, Sparse, VALUE_LIMIT};
use super::unsplit::Unsplit;
use crate::colouring::{Census, Colouring};

/// The vector kernels treat each amount on its own, so they serve games with at most this many.
const MOST_AMOUNTS: usize = 512;

pub(super) enum Kernel {
    Unsplit(Unsplit),
    General(General),
    Dense(Dense),
    Sparse(Box<Sparse>),
}

/// A kernel, and the stretch of heaps that it was chosen for.
pub(super) struct Stint {
    pub(super) kernel: Kernel,
    pub(super) heaps: Range<usize>,
    pub(super) cycles: u64,
}

impl Stint {
    pub(super) fn advance(&mut self, context: Context<'_>, table: &mut ValueList, count: usize) -> Result<()> {
        let count = count.min(self.heaps.end);
        let cycles = match &mut self.kernel {
            Kernel::Unsplit(kernel) => kernel.advance(context.game, table, count, context.budget)?,
            Kernel::General(kernel) => kernel.advance(context, table, count)?,
            Kernel::Dense(kernel) => kernel.advance(context, table, count)?,
            Kernel::Sparse(kernel) => {
                let cycles = kernel.advance(context, table, count)?;
                if !kernel.fits {
                    self.heaps.end = table.len();
                }
                cycles
            }
        };
        self.cycles += cycles;
        Ok(())
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Kernel::Unsplit(_) => f.write_str("the kernel for games without splits"),
            Kernel::General(_) => f.write_str("the general kernel"),
            Kernel::Dense(_) => f.write_str("the dense kernel"),
            Kernel::Sparse(sparse) => write!(f, "the sparse kernel with mask {:#b}", sparse.layout.colouring.mask),
        }
    }
}

/// Weighs the sparse kernel against the dense one each time the table has grown by a quarter.
#[derive(Default)]
pub(super) struct Chooser {
    census: Census,
    /// The best colouring at the last census, and its rare heaps then.
    best: Option<(Colouring, usize)>,
    /// The sparse kernel proved slower than the dense one, and is not tried again before this heap.
    sparse_from: usize,
}

impl Chooser {
    pub fn next_stint(&mut self, context: Context<'_>, table: &ValueList, last: Option<Stint>) -> Result<Stint> {
        let (game, known) = (context.game, table.len());
        let last_kernel = last.as_ref().map(|stint| stint.kernel.to_string());
        let end = known + known / 4 + 128;
        let (kernel, end) = if !game.splits() {
            (Kernel::Unsplit(Unsplit::new(game, table)), usize::MAX)
        } else if game.most_parts() == 3 || game.takes(1).count() + game.takes(2).count() > MOST_AMOUNTS {
            context.budget.reserve(known.saturating_mul(General::BYTES_PER_HEAP))?;
            (Kernel::General(General::new(game, table)), usize::MAX)
        } else if let Some(sparse) = self.sparse(context, table.values(), last) {
            (Kernel::Sparse(sparse), end)
        } else {
            context.budget.reserve(end.saturating_mul(Dense::BYTES_PER_HEAP))?;
            (Kernel::Dense(Dense::new(game, table, end, context.isa)), end)
        };
        if last_kernel != Some(kernel.to_string()) {
            context.budget.note(|| format!("{game} from heap {known}: {kernel} ({})", context.isa.name()));
        }
        Ok(Stint { kernel, heaps: known..end, cycles: 0 })
    }

    /// Whether a kernel's colouring is known to be the best. Until a new rare heap appears, no other can overtake it.
    pub fn is_best(&self, sparse: &Sparse) -> bool {
        sparse.fits && self.best == Some((sparse.layout.colouring, sparse.rare_heaps()))
    }

    /// A sparse kernel, if one promises to beat the dense kernel. The last one is kept if it still suits.
    fn sparse(&mut self, context: Context<'_>, values: Values<'_>, last: Option<Stint>) -> Option<Box<Sparse>> {
        let known = values.len();
        let (last, measured) = match last {
            Some(Stint { kernel: Kernel::Sparse(sparse), heaps, cycles }) if sparse.fits => {
                (Some(sparse), cycles / (known - heaps.start) as u64)
            }
            _ => (None, 0),
        };
        if last.as_ref().is_none_or(|sparse| !self.is_best(sparse)) {
            self.census.update(values);
            let fits = self.census.bound() <= VALUE_LIMIT as usize;
            self.best = fits.then(|| self.census.best_colouring(context.game)).flatten();
        }
        let (colouring, rare_heaps) = self.best?;
        let dense = Dense::estimate(values, self.census.bound(), context.isa);
        let estimate = Sparse::estimate(context, values, colouring, rare_heaps);
        if measured > dense + dense / 2 {
            self.sparse_from = known + known / 2;
        }
        let layout = Layout::new(colouring, estimate, known, context.budget.threads());
        // A new kernel must first learn its witnesses, so it needs a clear lead.
        let promising = if last.is_some() { estimate.min(measured) < dense } else { estimate + estimate / 4 < dense };
        if !promising || known < self.sparse_from || !layout.can_start(context.game, known) {
            return None;
        }
        // A kernel has learned its witnesses, so a slightly better length of stripe is no reason to drop it.
        let suits = |kept: Layout| {
            (kept.colouring, kept.pipelined) == (colouring, layout.pipelined) && layout.chunks <= 2 * kept.chunks
        };
        Some(
            last.filter(|sparse| suits(sparse.layout))
                .unwrap_or_else(|| Box::new(Sparse::new(context.game, values, layout))),
        )
    }
}

//! Where a game puts the options of a position.

use std::hash::Hash;

use grundy_core::{Budget, Error, Meter, Result};

use crate::facts::{Facts, Goal};
use crate::table::{Code, Table};

/// Collects the options of a position. Each is a sum of parts.
pub struct Options<'a, P> {
    list: &'a mut OptionList<P>,
    watch: Option<Watch<'a, P>>,
}

/// The buffers behind [`Options`], which are reused from one position to the next.
pub(crate) struct OptionList<P> {
    pub parts: Vec<P>,
    pub sums: Vec<Sum>,
    /// What a [`Watch`] has found out about the first parts.
    pub facts: Vec<Facts>,
    pub meter: Meter,
}

/// One option: a nim heap and the next `parts` parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    pub nimber: u32,
    pub parts: u32,
}

/// Looks options up as they arrive. Most questions are settled by one that is already solved, and then the rest need not
/// be generated.
pub(crate) struct Watch<'a, P> {
    pub table: &'a Table<P>,
    pub goal: Goal,
    pub facts: &'a mut Facts,
}

impl<P> OptionList<P> {
    pub fn new(budget: &Budget) -> OptionList<P> {
        OptionList { parts: Vec::new(), sums: Vec::new(), facts: Vec::new(), meter: budget.meter() }
    }

    /// Empties the list, for a game to fill.
    pub fn refill<'a>(&'a mut self, watch: Option<Watch<'a, P>>) -> Options<'a, P> {
        self.parts.clear();
        self.sums.clear();
        self.facts.clear();
        Options { list: self, watch }
    }
}

impl<P: Clone + Eq + Hash> Options<'_, P> {
    /// Adds a move that leaves the sum of `parts`: none if it leaves nothing, several if it splits the position.
    ///
    /// It fails when the budget runs out.
    #[inline]
    pub fn push(&mut self, parts: impl IntoIterator<Item = P>) -> Result<()> {
        self.push_with_nimber(0, parts)
    }

    /// Adds a move that leaves `parts` and others whose values are known, and xor to `nimber`.
    #[inline(always)]
    pub fn push_with_nimber(&mut self, nimber: u32, parts: impl IntoIterator<Item = P>) -> Result<()> {
        if self.suffice() {
            return self.list.meter.tick();
        }
        let before = self.list.parts.len();
        for part in parts {
            if let Some(watch) = &self.watch {
                watch.table.prefetch(Code::of(&part));
            }
            self.list.parts.push(part);
        }
        let parts = u32::try_from(self.list.parts.len() - before)
            .map_err(|_| Error::out_of_reach("a move leaves more than 2^32 parts"))?;
        // Look-ups lag one option behind, which gives memory the time to answer.
        self.look_up_last();
        self.list.sums.push(Sum { nimber, parts });
        self.list.meter.add(1 + u64::from(parts))
    }

    /// Shows the last option to the watch. It is called once for each option, and last of all by the search.
    #[inline(always)]
    pub(crate) fn look_up_last(&mut self) {
        let (Some(watch), Some(sum)) = (&mut self.watch, self.list.sums.last()) else { return };
        let mut total = Some(sum.nimber);
        for part in &self.list.parts[self.list.facts.len()..][..sum.parts as usize] {
            let facts = watch.table.facts(part, Code::of(part));
            total = total.zip(facts.value()).map(|(total, value)| total ^ value);
            self.list.facts.push(facts);
        }
        if let Some(value) = total {
            *watch.facts = watch.facts.without(value);
        }
    }

    /// Whether the options so far answer the search's question. The game may then return without pushing the rest.
    #[inline]
    pub fn suffice(&self) -> bool {
        self.watch.as_ref().is_some_and(|watch| watch.goal.is_met(*watch.facts))
    }

    /// The search's meter. Tick it in loops that may run long without a push.
    pub fn meter(&mut self) -> &mut Meter {
        &mut self.list.meter
    }
}

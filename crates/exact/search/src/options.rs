//! Where a game puts the options of a position.

use std::hash::Hash;

use grundy_core::{Budget, Error, Meter, Result};

use crate::facts::{Facts, Goal};
use crate::table::{Candidates, Code, Table};

/// The owner of a part whose value has joined the nim heap of its option.
pub(crate) const SOLVED: usize = usize::MAX;

/// Collects the options of a position. Each is a sum of parts.
pub struct Options<'a, P> {
    list: &'a mut OptionList<P>,
    watch: Option<Watch<'a, P>>,
}

/// The buffers behind [`Options`], which are reused from one position to the next.
pub(crate) struct OptionList<P> {
    pub parts: Vec<P>,
    pub sums: Vec<Sum>,
    /// Under a [`Watch`], the hash of each part, and the index of its option, or [`SOLVED`].
    pub codes: Vec<Code>,
    pub owners: Vec<usize>,
    /// Whether the watch has yet to see the last option.
    lagging: bool,
    pub candidates: Candidates,
    pub meter: Meter,
}

/// One option: a nim heap and the next `parts` parts.
///
/// Under a [`Watch`], parts may come in any order. Those that are solved join the heap, and are no longer counted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    pub nimber: u32,
    pub parts: u32,
}

impl Sum {
    /// Takes in a part if it is solved.
    #[inline(always)]
    fn absorb(&mut self, facts: Facts, owner: &mut usize) {
        if let Some(value) = facts.value() {
            (self.nimber, self.parts, *owner) = (self.nimber ^ value, self.parts - 1, SOLVED);
        }
    }

    #[inline(always)]
    fn value(&self) -> Option<u32> {
        (self.parts == 0).then_some(self.nimber)
    }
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
        let (parts, sums, codes, owners, candidates) = Default::default();
        OptionList { parts, sums, codes, owners, lagging: false, candidates, meter: budget.meter() }
    }

    /// Empties the list, for a game to fill.
    pub fn refill<'a>(&'a mut self, watch: Option<Watch<'a, P>>) -> Options<'a, P> {
        self.parts.clear();
        self.sums.clear();
        self.codes.clear();
        self.owners.clear();
        self.lagging = false;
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
                let code = Code::of(&part);
                watch.table.solved.prefetch_tags(code);
                watch.table.solved.prefetch_home(code);
                self.list.codes.push(code);
                self.list.owners.push(self.list.sums.len());
            }
            self.list.parts.push(part);
        }
        let parts = u32::try_from(self.list.parts.len() - before)
            .map_err(|_| Error::out_of_reach("a move leaves more than 2^32 parts"))?;
        // Look-ups lag one option behind, which gives memory the time to answer.
        self.look_up_lagging(before);
        self.list.sums.push(Sum { nimber, parts });
        self.list.lagging = true;
        self.list.meter.add(1 + u64::from(parts))
    }

    /// Adds a move for each of `nimbers`. Each of `parts` is left by the move whose index is at the same place in
    /// `owners`. This is faster than one move at a time, since all the look-ups overlap.
    #[doc(hidden)]
    #[inline]
    pub fn push_all(
        &mut self,
        nimbers: impl Iterator<Item = u32>,
        parts: impl Iterator<Item = P>,
        owners: impl Iterator<Item = usize>,
    ) -> Result<()> {
        if self.watch.is_none() {
            return self.push_in_turn(nimbers.collect(), owners.zip(parts).collect());
        }
        self.look_up_last();
        let (first_sum, first_part) = (self.list.sums.len(), self.list.parts.len());
        self.list.parts.extend(parts);
        self.list.sums.extend(nimbers.map(|nimber| Sum { nimber, parts: 0 }));
        self.list.owners.extend(owners.map(|owner| first_sum + owner));
        self.look_up_from(first_sum, first_part)
    }

    #[cold]
    fn push_in_turn(&mut self, nimbers: Vec<u32>, parts: Vec<(usize, P)>) -> Result<()> {
        let mut lists = vec![Vec::new(); nimbers.len()];
        parts.into_iter().for_each(|(owner, part)| lists[owner].push(part));
        nimbers.into_iter().zip(lists).try_for_each(|(nimber, parts)| self.push_with_nimber(nimber, parts))
    }

    /// Shows the watch the last options all at once. Their parts are not yet counted or hashed.
    fn look_up_from(&mut self, first_sum: usize, first_part: usize) -> Result<()> {
        let Some(Watch { table, facts, .. }) = &mut self.watch else { return Ok(()) };
        let OptionList { parts, sums, codes, owners, candidates, meter, .. } = &mut *self.list;
        let (parts, owners, sums) = (&parts[first_part..], &mut owners[first_part..], &mut sums[..]);
        assert_eq!(parts.len(), owners.len(), "each part has an owner");
        codes.extend(parts.iter().zip(&*owners).map(|(part, &owner)| {
            let code = Code::of(part);
            table.solved.prefetch_tags(code);
            table.solved.prefetch_home(code);
            sums[owner].parts += 1;
            code
        }));
        table.solved.find_all(parts, &codes[first_part..], candidates, |index, facts| {
            sums[owners[index]].absorb(facts, &mut owners[index]);
        });
        **facts = facts.without_all(sums[first_sum..].iter().map(Sum::value));
        meter.add((sums.len() - first_sum + parts.len()) as u64)
    }

    /// Shows the last option to the watch, if it has not seen it.
    #[inline(always)]
    pub(crate) fn look_up_last(&mut self) {
        self.look_up_lagging(self.list.parts.len());
    }

    /// The same, when the option's parts end at `end`.
    #[inline(always)]
    fn look_up_lagging(&mut self, end: usize) {
        let (Some(watch), Some(sum)) = (&mut self.watch, self.list.sums.last_mut()) else { return };
        if !std::mem::take(&mut self.list.lagging) {
            return;
        }
        for index in end - sum.parts as usize..end {
            let facts = watch.table.solved.facts(&self.list.parts[index], self.list.codes[index]);
            sum.absorb(facts, &mut self.list.owners[index]);
        }
        if let Some(value) = sum.value() {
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

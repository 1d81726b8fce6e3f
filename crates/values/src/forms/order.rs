//! The order of values: G is at most H unless H is at most a left option of G, or a right option of H is at most G.

use grundy_core::{Meter, Result};

use super::pair_map::PairMap;
use super::table::{Form, Node, Stop, Table};

/// Stands for the game that is being simplified, which has no handle yet.
pub(super) const DRAFT: Form = Form(u32::MAX);

/// What most comparisons need of a form, kept densely.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// The [`Stop::rank`] of each stop, or zeros if they have not been read yet.
    ranks: [i32; 2],
    /// The number of a draft, times 16, plus the answers for this form and that draft.
    with_draft: u32,
}

/// What has been compared.
///
/// The answers for two forms are two bits for each direction: whether it is known, and whether it holds.
#[derive(Default)]
pub(super) struct Comparisons {
    /// That of the draft, and then that of each form.
    summaries: Vec<Summary>,
    draft: u32,
    known: PairMap,
    /// Each open comparison, with where its refutations start.
    stack: Vec<([Form; 2], usize)>,
    /// Comparisons that are yet to be tried, any of which would refute an open one.
    refutations: Vec<[Form; 2]>,
}

impl Comparisons {
    /// Forgets the last draft. The next has stops of these ranks.
    pub fn start_draft(&mut self, ranks: [i32; 2]) {
        self.draft = self.draft.wrapping_add(16);
        if self.draft == 0 {
            self.summaries.iter_mut().for_each(|summary| summary.with_draft = 0);
        }
        self.summaries[0].ranks = ranks;
    }

    /// The [`Stop::rank`] of each stop.
    #[inline(always)]
    pub fn ranks(&mut self, table: &Table, form: Form) -> [i32; 2] {
        match self.summaries.get(form.0.wrapping_add(1) as usize) {
            Some(summary) if summary.ranks[0] != 0 => summary.ranks,
            _ => self.read_ranks(table, form),
        }
    }

    #[cold]
    fn read_ranks(&mut self, table: &Table, form: Form) -> [i32; 2] {
        let (at, ranks) = (form.0 as usize + 1, table.node(form).stops.map(Stop::rank));
        self.summaries.resize(self.summaries.len().max(at + 1), Summary::default());
        self.summaries[at].ranks = ranks;
        ranks
    }

    /// Whether the first of the pair is at most the second.
    #[inline(always)]
    pub fn at_most(&mut self, table: &Table, draft: Option<&Node>, pair: [Form; 2], meter: &mut Meter) -> Result<bool> {
        match self.at_once(table, pair) {
            Some(answer) => Ok(answer),
            None => self.search(table, draft, pair, meter),
        }
    }

    #[inline(always)]
    fn at_once(&mut self, table: &Table, pair: [Form; 2]) -> Option<bool> {
        let (low, high) = (self.ranks(table, pair[0]), self.ranks(table, pair[1]));
        let holds = (low[0] < high[1]) | (pair[0] == pair[1]);
        if holds | (low[0] > high[0]) | (low[1] > high[1]) {
            return Some(holds);
        }
        let (key, shift) = key_of(pair);
        let answers = match key {
            [form, u32::MAX] => Some(self.summaries[form as usize + 1].with_draft ^ self.draft).filter(|&it| it < 16),
            _ => self.known.get(key),
        }? >> shift;
        (answers & 1 == 1).then_some(answers & 2 == 2)
    }

    #[inline]
    fn remember(&mut self, pair: [Form; 2], holds: bool, meter: &Meter) -> Result<()> {
        let (key, shift) = key_of(pair);
        // Different forms are never equal, so a comparison that holds fails the other way. A draft may equal a form.
        let answers = match (holds, key[1] == DRAFT.0) {
            (true, false) => 0b0101 | 2 << shift,
            _ => (1 + 2 * u32::from(holds)) << shift,
        };
        if key[1] == DRAFT.0 {
            let own = &mut self.summaries[key[0] as usize + 1].with_draft;
            *own = answers | if *own ^ self.draft < 16 { *own } else { self.draft };
        } else {
            *self.known.entry(key, meter)? |= answers;
        }
        Ok(())
    }

    #[inline(never)]
    fn search(&mut self, table: &Table, draft: Option<&Node>, pair: [Form; 2], meter: &mut Meter) -> Result<bool> {
        self.known.trim(meter);
        self.stack.clear();
        self.refutations.clear();
        // The answer of the last comparison, which if true refutes the one that is open.
        let mut holds = self.open(table, draft, pair, meter)?;
        while let Some(&(own, start)) = self.stack.last() {
            if holds || self.refutations.len() == start {
                holds = !holds;
                self.refutations.truncate(start);
                self.stack.pop();
                self.remember(own, holds, meter)?;
            } else if let Some(inner) = self.refutations.pop() {
                holds = self.at_once(table, inner).map_or_else(|| self.open(table, draft, inner, meter), Ok)?;
            }
        }
        Ok(holds)
    }

    /// The answer if it needs no options. Otherwise it opens the comparison, and says whether that is refuted already.
    #[inline]
    fn open(&mut self, table: &Table, draft: Option<&Node>, pair: [Form; 2], meter: &mut Meter) -> Result<bool> {
        let [low, high] = pair.map(|form| draft.filter(|_| form == DRAFT).unwrap_or_else(|| table.node(form)));
        // The exact stops settle every comparison with a number.
        if table.compare(low.stops[0], high.stops[1]).is_lt() {
            return Ok(true);
        }
        if (0..2).any(|side| table.compare(low.stops[side], high.stops[side]).is_gt()) {
            return Ok(false);
        }
        if let (Some(low), Some(high)) = (&low.closed, &high.closed) {
            let holds = low.is_at_most(high);
            return self.remember(pair, holds, meter).map(|()| holds);
        }
        let ([lefts, _], [_, rights]) = (table.options(low)?, table.options(high)?);
        meter.add(4 + (lefts.len() + rights.len()) as u64)?;
        self.stack.push((pair, self.refutations.len()));
        // A refutation that needs no search is looked for before any that does.
        for index in (0..lefts.len() + rights.len()).rev() {
            let inner = lefts.get(index).map_or_else(|| [rights[index - lefts.len()], pair[0]], |&it| [pair[1], it]);
            match self.at_once(table, inner) {
                Some(true) => return Ok(true),
                Some(false) => {}
                None => self.refutations.push(inner),
            }
        }
        Ok(false)
    }
}

/// The key of two different forms in either order, and where the answer for this order lies.
#[inline(always)]
fn key_of([low, high]: [Form; 2]) -> ([u32; 2], u32) {
    ([low.0.min(high.0), low.0.max(high.0)], 2 * u32::from(low > high))
}

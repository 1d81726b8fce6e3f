//! The order of values: G is at most H unless H is at most a left option of G, or a right option of H is at most G.

use grundy_core::{Meter, Result};
use rustc_hash::FxHashMap;

use super::table::{Form, Node, Table};

/// Stands for the game that is being simplified, which has no handle yet.
pub(super) const DRAFT: Form = Form(u32::MAX);

/// The comparisons are forgotten when there are this many, to bound their memory.
const MOST_REMEMBERED: usize = 1 << 25;

/// What has been compared.
#[derive(Default)]
pub(super) struct Comparisons {
    known: FxHashMap<[Form; 2], bool>,
    with_draft: FxHashMap<[Form; 2], bool>,
    /// Each open comparison, with how many of the options that could refute it have been tried.
    stack: Vec<([Form; 2], usize)>,
}

impl Comparisons {
    /// Forgets the last draft.
    pub fn start_draft(&mut self) {
        if self.with_draft.capacity() > 1 << 10 {
            self.with_draft = FxHashMap::default();
        }
        self.with_draft.clear();
    }

    /// Whether the first of the pair is at most the second.
    #[inline]
    pub fn at_most(&mut self, table: &Table, draft: Option<&Node>, pair: [Form; 2], meter: &mut Meter) -> Result<bool> {
        match self.at_once(table, draft, pair) {
            Some(answer) => Ok(answer),
            None => self.search(table, draft, pair, meter),
        }
    }

    #[inline]
    fn at_once(&self, table: &Table, draft: Option<&Node>, pair: [Form; 2]) -> Option<bool> {
        if pair[0] == pair[1] {
            return Some(true);
        }
        // The stops settle every comparison with a number.
        let [low, high] = pair.map(|form| node_of(table, draft, form));
        if table.compare(low.stops[0], high.stops[1]).is_lt() {
            return Some(true);
        }
        if (0..2).any(|side| table.compare(low.stops[side], high.stops[side]).is_gt()) {
            return Some(false);
        }
        if let (Some(low), Some(high)) = (&low.closed, &high.closed) {
            return Some(low.is_at_most(high));
        }
        if pair.contains(&DRAFT) { &self.with_draft } else { &self.known }.get(&pair).copied()
    }

    fn search(&mut self, table: &Table, draft: Option<&Node>, pair: [Form; 2], meter: &mut Meter) -> Result<bool> {
        if self.known.len() > MOST_REMEMBERED {
            self.known.clear();
        }
        self.stack.clear();
        self.stack.push((pair, 0));
        let mut holds = false;
        'open: while let Some(([low, high], tried)) = self.stack.pop() {
            let [lefts, _] = table.options(node_of(table, draft, low))?;
            let [_, rights] = table.options(node_of(table, draft, high))?;
            meter.add(2 + (lefts.len() + rights.len()) as u64)?;
            let refuting = lefts.iter().map(|&left| [high, left]).chain(rights.iter().map(|&right| [right, low]));
            // On a first visit, a refutation that needs no search is looked for before any that does.
            let is_refuted = match tried {
                0 => refuting.clone().any(|inner| self.at_once(table, draft, inner) == Some(true)),
                _ => holds,
            };
            holds = !is_refuted;
            for (index, inner) in refuting.enumerate().skip(tried) {
                if !holds {
                    break;
                }
                match self.at_once(table, draft, inner) {
                    Some(refutes) => holds = !refutes,
                    None => {
                        self.stack.extend([([low, high], index + 1), (inner, 0)]);
                        continue 'open;
                    }
                }
            }
            if low == DRAFT || high == DRAFT { &mut self.with_draft } else { &mut self.known }
                .insert([low, high], holds);
        }
        Ok(holds)
    }
}

#[inline]
fn node_of<'t>(table: &'t Table, draft: Option<&'t Node>, form: Form) -> &'t Node {
    match draft {
        Some(draft) if form == DRAFT => draft,
        _ => table.node(form),
    }
}

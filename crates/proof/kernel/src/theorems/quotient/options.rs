//! The options of each heap: by the code that the rules amount to, or else by the interpreter.

use grundy_core::{Budget, Error, Result};
use grundy_rules::ir::KindId;
use grundy_rules::{FieldType, HeapGame, Interpreter, Part, Position, Rules};
use grundy_values::misere::Heaps;

use crate::theorems::recognise::recognise_within;

/// The most heaps that one move may leave.
const MOST_PARTS: usize = 256;

/// The moves of a kind with one field under misère play, as far as they lead to smaller heaps of that kind.
pub struct HeapOptions {
    rules: Rules,
    kind: KindId,
    code: Option<HeapGame>,
    /// Without a code, the options of the first heaps.
    listed: Vec<Vec<Vec<u32>>>,
}

impl HeapOptions {
    /// The most heaps that a quotient is checked for.
    pub const MAX_HEAPS: usize = 1 << 16;

    /// Whether the play is misère and nothing more, and the kind is one number.
    pub fn suits(rules: &Rules, kind: KindId) -> bool {
        let is_a_heap = rules.kinds().get(kind).is_some_and(|it| matches!(it.fields[..], [(_, FieldType::Int)]));
        is_a_heap && rules.convention().is_misere && rules.convention().is_plain()
    }

    /// The options of a kind that suits.
    pub fn new(rules: &Rules, kind: KindId, budget: &Budget) -> Result<Option<HeapOptions>> {
        if !HeapOptions::suits(rules, kind) {
            return Ok(None);
        }
        let code = recognise_within(&rules.under_normal_play().0, kind, budget)?;
        Ok(Some(HeapOptions { rules: rules.clone(), kind, code, listed: Vec::new() }))
    }

    /// The take-and-break game that has the same options, if there is one.
    pub fn code(&self) -> Option<&HeapGame> {
        self.code.as_ref()
    }

    /// How many heaps the periodicity theorem needs for a period, if it covers the game.
    pub fn heaps_for_period(&self, preperiod: usize, length: usize) -> Option<usize> {
        let code = self.code().filter(|code| !code.is_grundys_game() && code.forbidden().is_none())?;
        Some((preperiod.max(1) + length).saturating_mul(code.most_parts()).saturating_add(code.largest_take()))
    }

    /// Makes the options of the heaps below a size ready to be visited. A move to anything but smaller heaps is a stop.
    pub fn list_below(&mut self, heaps: usize, budget: &Budget) -> Result<()> {
        if heaps > HeapOptions::MAX_HEAPS {
            return Err(Error::out_of_reach(format!("a quotient is checked for at most {} heaps", Self::MAX_HEAPS)));
        }
        let mut interpreter = Interpreter::new(&self.rules, budget);
        while self.code.is_none() && self.listed.len() < heaps {
            let (part, mut options) = (Part::of_ints(self.kind, [self.listed.len()]), Vec::new());
            if interpreter.exists(&part)? {
                interpreter.moves(&part, |made| {
                    options.push(self.smaller_heaps(&made.result).ok_or_else(|| {
                        let (from, to) = (self.rules.show(&part), self.rules.show(&made.result));
                        Error::out_of_reach(format!("{from} moves to {to}, which is not a few smaller heaps"))
                    })?);
                    Ok(())
                })?;
            }
            options.sort_unstable();
            options.dedup();
            self.listed.push(options);
        }
        Ok(())
    }

    fn smaller_heaps(&self, result: &Position) -> Option<Vec<u32>> {
        let mut heaps = Vec::new();
        for (part, copies) in result.present() {
            let heap = usize::try_from(part.fields.first().filter(|_| part.kind == self.kind)?.as_int()?).ok()?;
            let copies = usize::try_from(copies).ok().filter(|&copies| copies <= MOST_PARTS - heaps.len())?;
            heaps.extend(std::iter::repeat_n((heap < self.listed.len()).then_some(heap as u32)?, copies));
        }
        heaps.sort_unstable();
        Some(heaps)
    }
}

impl Heaps for HeapOptions {
    fn options(&self, heap: usize, visit: &mut dyn FnMut(&[u32])) -> usize {
        let Some(code) = &self.code else { return self.listed.options(heap, visit) };
        let rests = |parts| code.takes(parts).iter().map_while(|take| heap.checked_sub(take)).map(|rest| rest as u32);
        let mut count = 0;
        let mut leave = |heaps: &[u32]| {
            visit(heaps);
            count += 1;
        };
        code.takes(0).contains(heap).then(|| leave(&[]));
        rests(1).filter(|&rest| rest > 0).for_each(|rest| leave(&[rest]));
        for rest in rests(2) {
            (1..=code.last_small_part(rest as usize) as u32).for_each(|a| leave(&[a, rest - a]));
        }
        for rest in rests(3) {
            (1..=rest / 3).for_each(|a| (a..=(rest - a) / 2).for_each(|b| leave(&[a, b, rest - a - b])));
        }
        count
    }

    fn most_options(&self, heap: usize) -> u64 {
        let Some(code) = &self.code else { return self.listed.most_options(heap) };
        let takes = |parts| code.takes(parts).iter().take_while(|&take| take <= heap).count() as u64;
        let size = heap as u64;
        1 + takes(1) + takes(2) * size / 2 + takes(3) * (size * size / 12 + 1)
    }
}

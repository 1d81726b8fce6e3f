//! The canonical form of a game whose options are canonical.

use grundy_core::{Meter, Result};
use smallvec::SmallVec;

use super::order::DRAFT;
use super::store::Forms;
use super::table::{Form, Node, Stop};
use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;
use crate::side::Side;

pub(super) type List = SmallVec<[Form; 24]>;

impl Forms {
    /// The value of `{left | right}`.
    pub fn make(&mut self, left: &[Form], right: &[Form], meter: &mut Meter) -> Result<Form> {
        meter.add(4 + (left.len() + right.len()) as u64)?;
        let mut sides = [List::new(), List::new()];
        let ranks =
            [self.contenders(Side::Left, left, &mut sides[0]), self.contenders(Side::Right, right, &mut sides[1])];
        let is_exact = ranks[0] & ranks[1] & 1 == 1;
        let key = ranks.map(i32::cast_unsigned);
        if is_exact
            && ranks[0] < ranks[1]
            && let Some(number) = self.simplest.get(key)
        {
            return Ok(Form(number));
        }
        if !is_exact || ranks[0] < ranks[1] {
            let ends = self.stops_of(&sides);
            if !matches!(ends, [Some(left), Some(right)] if self.table.compare(left, right).is_ge()) {
                let number = self.simplest_number(ends, meter)?;
                if is_exact {
                    *self.simplest.entry(key, meter)? = number.0;
                }
                return Ok(number);
            }
        }
        // Only a number plus an infinitesimal can be closed, and its stops lie on the two sides of one number, or on one.
        let may_be_closed = ranks[0].abs_diff(ranks[1]) <= 2;
        let mut draft = None;
        loop {
            // Nimbers are all confused, so a look for dominated ones would be quadratic and in vain.
            if may_be_closed && let Some(form) = self.by_mex(&sides) {
                return Ok(form);
            }
            for side in Side::BOTH {
                self.drop_dominated(side, &mut sides[side as usize], meter)?;
            }
            let options = [&sides[0][..], &sides[1][..]];
            if may_be_closed && let Some(form) = self.by_mex(&sides).or_else(|| self.by_ups(options)) {
                return Ok(form);
            }
            if let Some(form) = self.table.with_options(options) {
                return Ok(form);
            }
            let draft = draft.get_or_insert_with(|| {
                self.comparisons.start_draft(ranks);
                Node::with_options(self.stops_of(&sides).map(|stop| stop.expect("it is no number")), options)
            });
            let mut has_changed = false;
            for side in Side::BOTH {
                has_changed |= self.bypass_reversible(side, &mut sides[side as usize], draft, meter)?;
            }
            if !has_changed {
                return Ok(self.table.insert([&sides[0], &sides[1]]));
            }
        }
    }

    /// Lists a side's options, with one of the best stop first and without those that stops show to be no better.
    /// The result is the rank of that stop, or one beyond all others if there is no option.
    #[inline(always)]
    fn contenders(&mut self, side: Side, options: &[Form], kept: &mut List) -> i32 {
        let (own, other, sign) = (side as usize, side.other() as usize, if side == Side::Left { 1 } else { -1 });
        let score = |&option: &Form| {
            i64::from(sign * self.comparisons.ranks(&self.table, option)[other]) << 32 | i64::from(option.0)
        };
        let Some(best) = options.iter().map(score).max() else { return -sign * i32::MAX };
        let (rank, best) = ((best >> 32) as i32, Form(best as u32));
        kept.resize(options.len() + 1, best);
        let (slots, mut count) = (&mut kept[..], 1);
        for &option in options {
            slots[count] = option;
            count += usize::from((sign * self.comparisons.ranks(&self.table, option)[own] >= rank) & (option != best));
        }
        kept.truncate(count);
        sign * rank
    }

    fn stops_of(&self, sides: &[List; 2]) -> [Option<Stop>; 2] {
        Side::BOTH.map(|side| self.table.best_stop(side, &sides[side as usize]))
    }

    /// The simplest number above the first stop and below the second.
    fn simplest_number(&self, [low, high]: [Option<Stop>; 2], meter: &mut Meter) -> Result<Form> {
        let low = low.map(|stop| (self.table.number_at(stop), !stop.is_above));
        let high = high.map(|stop| (self.table.number_at(stop), stop.is_above));
        let number = Dyadic::simplest_between(low, high);
        meter.add(10 + number.bits() as u64 / 64)?;
        Ok(self.number(number))
    }

    /// It also drops repeats, and sorts the rest.
    fn drop_dominated(&mut self, side: Side, list: &mut List, meter: &mut Meter) -> Result<()> {
        let (options, mut kept) = (&mut list[..], 0);
        'options: for next in 0..options.len() {
            let option = options[next];
            meter.add(kept as u64)?;
            let mut still_kept = 0;
            for earlier in 0..kept {
                // Those kept are all confused, so one that beats this option comes before any has been dropped.
                if self.comparisons.at_most(&self.table, None, side.ordered(option, options[earlier]), meter)? {
                    continue 'options;
                }
                if !self.comparisons.at_most(&self.table, None, side.ordered(options[earlier], option), meter)? {
                    options[still_kept] = options[earlier];
                    still_kept += 1;
                }
            }
            options[still_kept] = option;
            kept = still_kept + 1;
        }
        options[..kept].sort_unstable();
        list.truncate(kept);
        Ok(())
    }

    /// Replaces each option that has a reply no better than the whole game by that reply's options. Returns whether any
    /// had one.
    fn bypass_reversible(&mut self, side: Side, options: &mut List, draft: &Node, meter: &mut Meter) -> Result<bool> {
        let (table, mut has_changed) = (&*self.table, false);
        'options: for option in std::mem::take(options) {
            // A number that is reversible in a game that is no number is also dominated.
            let node = table.node(option);
            let replies = if node.is_number() { &[] } else { table.options(node)?[side.other() as usize] };
            meter.add(replies.len() as u64)?;
            for &reply in replies {
                if self.comparisons.at_most(table, Some(draft), side.ordered(reply, DRAFT), meter)? {
                    options.extend_from_slice(table.options(table.node(reply))?[side as usize]);
                    has_changed = true;
                    continue 'options;
                }
            }
            options.push(option);
        }
        Ok(has_changed)
    }

    /// The value, if every option is one number plus a nimber and both sides lack the same least nimber.
    fn by_mex(&self, sides: &[List; 2]) -> Option<Form> {
        let first = self.as_closed(*sides[0].first()?)?;
        let mex = |options: &List| {
            let mut is_present: SmallVec<[bool; 32]> = smallvec::smallvec![false; options.len() + 1];
            for &option in options {
                let closed = self.as_closed(option).filter(|it| it.ups.is_zero() && it.number == first.number)?;
                is_present.get_mut(closed.nimber as usize).into_iter().for_each(|it| *it = true);
            }
            is_present.iter().position(|is_present| !is_present)
        };
        let nimber = mex(&sides[0]).filter(|&nimber| mex(&sides[1]) == Some(nimber))?;
        Some(self.closed(&first.with(0, nimber as u64)))
    }

    /// The value, if these are the options of a number plus a nimber plus ups or downs.
    fn by_ups(&self, sides: [&[Form]; 2]) -> Option<Form> {
        [(Side::Left, 1i8), (Side::Right, -1)].into_iter().find_map(|(side, up)| {
            let [own, &[reply]] = side.ordered(sides[0], sides[1]) else { return None };
            let reply = self.as_closed(reply)?;
            let is_nimber = |form: Form, nimber| {
                let has = |it: &NumberUpStar| it.nimber == nimber && it.ups.is_zero() && it.number == reply.number;
                self.as_closed(form).is_some_and(has)
            };
            let value = match *own {
                [only] if is_nimber(only, 0) && !reply.is_number() && reply.ups.signum() != (-up).into() => {
                    reply.with(&reply.ups + up, reply.nimber ^ 1)
                }
                // A number is made before any infinitesimal is added to it, so it comes first.
                [first, second] if reply.is_number() && is_nimber(first, 0) && is_nimber(second, 1) => {
                    reply.with(up, 1)
                }
                _ => return None,
            };
            Some(self.closed(&value))
        })
    }
}

//! The canonical form of a game whose options are canonical.

use grundy_core::{Meter, Result};
use smallvec::SmallVec;

use super::order::DRAFT;
use super::store::Forms;
use super::table::{Form, Node, Stop};
use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;
use crate::side::Side;

type List = SmallVec<[Form; 24]>;

impl Forms {
    /// The value of `{left | right}`.
    pub fn make(&mut self, left: &[Form], right: &[Form], meter: &mut Meter) -> Result<Form> {
        meter.add(4 + (left.len() + right.len()) as u64)?;
        let stops = match [self.table.best_stop(Side::Left, left), self.table.best_stop(Side::Right, right)] {
            [Some(left), Some(right)] if self.table.compare(left, right).is_ge() => [left, right],
            ends => return self.simplest_number(ends, meter),
        };
        let mut sides = [List::from_slice(left), List::from_slice(right)];
        let mut draft = None;
        loop {
            for options in &mut sides {
                options.sort_unstable();
                options.dedup();
            }
            // Nimbers are all confused, so a look for dominated ones would be quadratic and in vain.
            if let Some(form) = self.by_mex(&sides) {
                return Ok(form);
            }
            for side in Side::BOTH {
                self.drop_dominated(side, &mut sides[side as usize], meter)?;
            }
            let options = [&sides[0][..], &sides[1][..]];
            if let Some(form) = self.by_mex(&sides).or_else(|| self.by_ups(options)) {
                return Ok(form);
            }
            if let Some(form) = self.table.with_options(options) {
                return Ok(form);
            }
            let draft = draft.get_or_insert_with(|| {
                self.comparisons.start_draft();
                Node::with_options(stops, options)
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

    /// The simplest number above the first stop and below the second.
    fn simplest_number(&self, [low, high]: [Option<Stop>; 2], meter: &mut Meter) -> Result<Form> {
        let low = low.map(|stop| (self.table.number_at(stop), !stop.is_above));
        let high = high.map(|stop| (self.table.number_at(stop), stop.is_above));
        let number = Dyadic::simplest_between(low, high);
        meter.add(10 + number.bits() as u64 / 64)?;
        Ok(self.number(number))
    }

    fn drop_dominated(&mut self, side: Side, options: &mut List, meter: &mut Meter) -> Result<()> {
        let mut kept = 0;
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
        options.truncate(kept);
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

//! Filling a region: a sweep in order, and a depth-first search for whatever the sweep needs early.
//!
//! Only the parts of the region and those that play reaches from them are ever worked out. So a loop or a run-time
//! error that turns up is one that counts, unless the region is filled for the sake of one part. Then a few parts
//! that lead to a fault are left out, as rules often say nothing sensible of a field of 0.

use grundy_core::{Budget, Error, Meter, MexSet, Result};
use grundy_rules::ir::KindId;

use crate::engine::{Engine, Session};
use crate::job::{Obstacle, Pending, SINGLE_REQUESTS, Swept};
use crate::options::Valuer;
use crate::parts::SmallPart;
use crate::store::{Cell, Fields, Region};

/// The most cells in one run, between two looks at the budget.
const RUN: u64 = 1 << 16;

/// What meeting a fault costs, in parts.
const PARTS_PER_FAULT: u64 = 16;

/// One call's work on a store.
pub struct Fill<'a, 'f> {
    session: Session<'a>,
    valuer: Valuer<'a, 'f>,
    meter: Meter,
    stack: Vec<Pending>,
    values: MexSet,
    /// How many parts of the region, in the order of the sweep, are done.
    pub done: u64,
    /// How many more parts may be tried in vain before a fault ends the sweep.
    pub tolerance: u64,
    pub has_left_out: bool,
}

impl<'a, 'f> Fill<'a, 'f> {
    pub fn new(engine: &'a mut Engine, valuer: Valuer<'a, 'f>, budget: &'a Budget) -> Fill<'a, 'f> {
        let session = engine.session(budget);
        Fill {
            session,
            valuer,
            meter: budget.meter(),
            stack: Vec::new(),
            values: MexSet::default(),
            done: 0,
            tolerance: 0,
            has_left_out: false,
        }
    }

    fn has_cell(&self, part: &SmallPart) -> bool {
        self.valuer.store.grid(part.kind).index(&part.fields).is_some()
    }

    /// Works out every part of a region that the store covers.
    pub fn sweep(&mut self, kind: KindId, region: &Region) -> Result<()> {
        let order = self.valuer.store.grid(kind).order().clone();
        let inner = order.inner();
        let row_length = inner.map_or(1, |axis| region.max[axis.field] - region.min[axis.field] + 1);
        let task = format!("values of {}", self.valuer.rules.kinds()[kind].name);
        let (total, mut reported) = (region.size(), 0);
        let mut row = region.first(&order);
        loop {
            let mut at = 0;
            while at < row_length {
                let mut fields = Fields::from_slice(&row);
                inner.inspect(|axis| fields[axis.field] = axis.after(row[axis.field], at));
                at += self.run(SmallPart { kind, fields }, RUN.min(row_length - at))?;
                if self.session.work() >= reported + 4 * RUN {
                    reported = self.session.work();
                    self.meter.budget().progress(&task, self.done, Some(total));
                }
            }
            if !region.advance(order.outer(), &mut row) {
                return Ok(());
            }
        }
    }

    /// Works out `first` and up to `count - 1` of the parts that follow it in its row, and says how many that was.
    fn run(&mut self, mut first: SmallPart, count: u64) -> Result<u64> {
        let swept = self.session.run(self.valuer.store, &first, count);
        let (mut done, followed) = (swept.done, swept.followed);
        self.done += done;
        *self.valuer.in_use = self.valuer.in_use.saturating_add(followed);
        if swept.line.is_empty() && !matches!(swept.obstacle, Ok(Some(_))) {
            swept.obstacle?;
        } else {
            if let Some(axis) = self.valuer.store.grid(first.kind).order().inner() {
                first.fields[axis.field] = axis.after(first.fields[axis.field], done);
            }
            self.search(first, swept)?;
            (done, self.done) = (done + 1, self.done + 1);
        }
        self.meter.add(1 + done / 4 + followed)?;
        Ok(done)
    }

    /// Works out a part at which a run stopped, and first whatever it needs.
    fn search(&mut self, part: SmallPart, swept: Swept) -> Result<()> {
        self.stack.push(Pending { part, tries: 0 });
        let outcome = self.take_over(swept).and_then(|()| self.empty_stack());
        let wasted = PARTS_PER_FAULT + self.stack.len() as u64;
        for Pending { part, .. } in self.stack.drain(..) {
            if self.valuer.store.grid(part.kind).get(&part.fields) == Some(Cell::Open) {
                self.valuer.store.set(part.kind, &part.fields, Cell::Unknown);
            }
        }
        if !matches!(outcome, Err(Error::Input(_))) || self.tolerance < wasted {
            return outcome;
        }
        (self.tolerance, self.has_left_out, self.values) = (self.tolerance - wasted, true, MexSet::default());
        self.valuer.missing.clear();
        Ok(())
    }

    fn empty_stack(&mut self) -> Result<()> {
        while let Some(Pending { part, .. }) = self.stack.last() {
            let swept = self.session.run(self.valuer.store, part, 1);
            let followed = swept.followed;
            *self.valuer.in_use = self.valuer.in_use.saturating_add(followed);
            self.take_over(swept)?;
            self.meter.add(4 + followed)?;
        }
        Ok(())
    }

    /// Goes on from where a run that was at the top of the stack ended.
    fn take_over(&mut self, Swept { line, obstacle, .. }: Swept) -> Result<()> {
        let room = self.reserve_stack(line.len());
        let mut line = line.into_iter();
        if let Some((top, same)) = self.stack.last_mut().zip(line.next()) {
            top.tries = top.tries.saturating_add(same.tries);
        }
        // The cells of the line are open, so it goes on the stack even if the search ends here.
        self.stack.extend(line);
        match room.and(obstacle)? {
            Some(obstacle) => self.overcome(obstacle)?,
            None => drop(self.stack.pop()),
        }
        Ok(())
    }

    fn reserve_stack(&self, more: usize) -> Result<()> {
        if self.stack.capacity() - self.stack.len() < more {
            self.meter.budget().reserve(self.stack.len() * size_of::<Pending>())?;
        }
        Ok(())
    }

    /// Settles the part on top of the stack, or pushes what it needs.
    fn overcome(&mut self, obstacle: Obstacle) -> Result<()> {
        let top = self.stack.last_mut().expect("an obstacle belongs to a part");
        let (part, tries) = (top.part.clone(), top.tries);
        top.tries = tries.saturating_add(1);
        let cell = match obstacle {
            Obstacle::Large(value) => self.valuer.store.admit(value, self.meter.budget())?,
            // Before a grid grows, all options are listed: that finds a short loop which endless play would hide.
            Obstacle::Needs(option)
                if tries < SINGLE_REQUESTS && self.has_cell(&option) && self.valuer.request(&option) =>
            {
                Cell::Open
            }
            _ => self.list_options(&part, tries)?,
        };
        self.valuer.store.set(part.kind, &part.fields, cell);
        self.push_missing()
    }

    /// What a part's cell should hold, by going through its moves.
    fn list_options(&mut self, part: &SmallPart, tries: u8) -> Result<Cell> {
        if !self.session.exists(part)? {
            return Ok(Cell::Absent);
        }
        // The limit keeps the stack short where each part has very many options, and doubling it keeps the tries few.
        let most_missing = 256 << tries.min(24);
        let (valuer, values) = (&mut self.valuer, &mut self.values);
        self.session.moves(part, &mut |_, remains| {
            valuer.value_or_request(remains)?.inspect(|&value| values.insert(value));
            Ok(valuer.missing.len() >= most_missing)
        })?;
        let value = values.take_mex();
        if valuer.missing.is_empty() { valuer.store.admit(value, self.meter.budget()) } else { Ok(Cell::Open) }
    }

    /// Moves the requested parts to the stack, with the one that a sweep would reach first on top.
    fn push_missing(&mut self) -> Result<()> {
        let Valuer { store, missing, rules, .. } = &mut self.valuer;
        if let Some(again) = missing.iter().find(|part| store.grid(part.kind).get(&part.fields) == Some(Cell::Open)) {
            let line = self.stack.iter().filter(|pending| pending.tries > 0).map(|pending| &pending.part);
            let cycle: Vec<_> = line.skip_while(|&part| part != again).map(|part| part.to_part(rules)).collect();
            return Err(rules.loop_error(&cycle));
        }
        let order = |kind: KindId| store.grid(kind).order();
        missing.sort_unstable_by(|a, b| a.kind.cmp(&b.kind).then_with(|| order(a.kind).compare(&b.fields, &a.fields)));
        missing.dedup();
        self.reserve_stack(self.valuer.missing.len())?;
        self.stack.extend(self.valuer.missing.drain(..).map(|part| Pending { part, tries: 0 }));
        Ok(())
    }
}

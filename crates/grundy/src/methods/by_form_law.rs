//! The canonical forms of parts, read off a law that is sought around those parts.

use std::sync::Arc;

use grundy_core::{Budget, Int, Result, Status};
use grundy_generalise::FormFamily;
use grundy_rules::{Part, Partizan, Value};

use crate::goal::Goal;
use crate::method::{Fact, Method, Poll, Task, Turn};
use crate::store::Store;

#[derive(Clone, Copy)]
pub(crate) struct ByFormLaw {
    /// The weakest law that it reads.
    pub accepts: Status,
    /// The steps that exact work gets first where the parts look far beyond it, and once a conjecture has served such.
    pub after_if_far: u64,
    pub after_once_used: u64,
    /// The same elsewhere. It goes ahead sooner if exact work on many parts is on course to take more.
    pub after: u64,
    /// Parts look so if a table up to them would have more entries, or if a list or text has more items.
    pub largest_table: u64,
    pub longest: usize,
}

struct Work {
    method: ByFormLaw,
    partizan: Partizan,
    parts: Arc<[Part]>,
    /// Whether it is still letting exact work go on, and for how long in all.
    is_waiting: bool,
    forecast: u64,
}

impl ByFormLaw {
    fn are_far(&self, parts: &[Part]) -> bool {
        let is_far = |part: &Part| {
            let sizes = part.fields.iter().filter_map(Value::as_int).map(|size| size * size.signum() + 1u8);
            sizes.product::<Int>() > self.largest_table.into()
                || part.fields.iter().filter_map(Value::length).any(|length| length > self.longest)
        };
        parts.iter().any(is_far)
    }
}

impl Method for ByFormLaw {
    fn start(&self, goal: &Goal, store: &mut Store, _: &Budget) -> Result<Option<Box<dyn Task>>> {
        let Goal::Forms(partizan, parts, accepts) = goal.clone() else { return Ok(None) };
        if self.accepts > accepts {
            return Ok(None);
        }
        let values = store.partizan(partizan);
        let is_proved = values.laws().any(|law| law.kind() == parts[0].kind && law.status().is_certain());
        let is_far = self.accepts.is_certain() || self.are_far(&parts);
        let after = if is_far && values.has_used_a_conjecture { self.after_once_used } else { self.after_if_far };
        let forecast = if is_proved && self.accepts.is_certain() { 0 } else { after };
        Ok(Some(Box::new(Work { method: *self, partizan, parts, is_waiting: !is_far, forecast })))
    }
}

impl Task for Work {
    fn forecast(&self) -> Option<u64> {
        Some(self.forecast)
    }

    fn poll(&mut self, turn: Turn<'_>, store: &mut Store) -> Result<Poll> {
        let (rules, ByFormLaw { accepts, after, .. }) = (store.rules.clone(), self.method);
        let values = store.partizan(self.partizan);
        if self.is_waiting && self.forecast.max(values.projected_steps) < after {
            self.forecast = (2 * self.forecast).min(after);
            return Ok(Poll::OutOfFuel);
        }
        self.is_waiting = false;
        let Some(uncovered) = values.read_by_laws(&self.parts, accepts, turn.budget)? else {
            return Ok(Poll::Done(Fact::default()));
        };
        let of_its_kind = Vec::from_iter(self.parts.iter().filter(|part| part.kind == uncovered.kind));
        let families = FormFamily::around(&rules, uncovered.kind, &of_its_kind);
        let laws = values.laws().count();
        let Some(steps) = values.seek_law(&families, accepts.is_certain(), turn.budget)? else {
            return Ok(Poll::GaveUp(None));
        };
        self.forecast = if values.laws().count() > laws { 0 } else { steps };
        Ok(Poll::OutOfFuel)
    }
}

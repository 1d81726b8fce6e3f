//! How long a loop is, and which plan answers it.

use std::time::Instant;

use grundy_core::{Error, Int, Result, Span};
use grundy_rules::Value;
use grundy_rules::ir::Clause;
use grundy_rules::limits::MAX_LOOP;

use crate::effort::*;
use crate::loops::{Loop, Scope, Site};
use crate::plan::Plan;
use crate::planner::Planner;

impl Planner<'_> {
    /// The answer of the first plan that applies to a long loop. `None` means that the loop is best run.
    pub fn by_plans<T>(
        &mut self,
        target: Loop<'_>,
        plans: &[Plan],
        mut attempt: impl FnMut(&mut Self, Plan, Effort) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let load = self.memory.loads.entry(target.site).or_default();
        load.meetings += 1;
        let mut load = *load;
        // An automaton answers later meetings for next to nothing, so it may cost what other plans have so far.
        if load.is_compiled || (load.spent > LEAST_STEPS && self.memory.forced.is_none()) {
            match attempt(self, Plan::Automaton, Effort { in_all: load.spent.max(LEAST_STEPS), now: 0 }) {
                Ok(Some(found)) => return Ok(Some(found)),
                Ok(None) => {}
                Err(error) => drop(self.given_up(error)?),
            }
        }
        let size = self.size(target)?;
        let earlier_rounds = load.rounds;
        load = Load { rounds: load.rounds.saturating_add(size.likely), is_compiled: false, ..load };
        self.memory.loads.insert(target.site, load);
        let is_short = size.likely <= SHORT && self.memory.forced.is_none();
        if is_short && !load.repays_compiling(size) {
            return Ok(None);
        }
        let (effort, mut plans) = (self.effort(size.likely, load.rounds), plans.to_vec());
        plans.retain(|&plan| plan == Plan::Automaton || !is_short);
        let started = Instant::now();
        match self.try_ever_harder(target, plans, effort, attempt)? {
            Ok((plan, found)) => {
                // The rounds that a plan has spared are no reason to compile a short meeting.
                let rounds = earlier_rounds.saturating_add(size.likely.min(SHORT));
                let is_compiled = plan == Plan::Automaton;
                let spent = load.spent + if is_compiled { 0 } else { started.elapsed().as_nanos() as u64 / 10 };
                self.memory.loads.insert(target.site, Load { rounds, spent, is_compiled, ..load });
                Ok(Some(found))
            }
            Err(obstacle) if size.certain > MAX_LOOP && !target.may_end_early => {
                Err(self.unreachable(target.site, obstacle))
            }
            Err(_) => {
                self.memory.loads.insert(target.site, Load { failed_at: load.rounds, ..load });
                self.note(target.site, None, true, || "by enumeration".to_owned());
                Ok(None)
            }
        }
    }

    /// Gives every plan a brief try, so that a quick one does not wait on another's long failure, and then a full one.
    fn try_ever_harder<T>(
        &mut self,
        target: Loop<'_>,
        mut plans: Vec<Plan>,
        effort: Effort,
        mut attempt: impl FnMut(&mut Self, Plan, Effort) -> Result<Option<T>>,
    ) -> Result<Result<(Plan, T), Option<Error>>> {
        let mut try_all = |this: &mut Self, plans: &[Plan], effort| {
            this.try_plans(target.site, plans, |this, plan| Ok(attempt(this, plan, effort)?.map(|found| (plan, found))))
        };
        let tried = try_all(self, &plans, effort.brief())?;
        if tried.is_ok() || effort == effort.brief() {
            return Ok(tried);
        }
        if target.scope == Scope::Question && !target.may_end_early {
            self.cannot_fail(target)?;
        }
        // These have had all that they can use.
        plans.retain(|plan| !matches!(plan, Plan::IndependentParts | Plan::NestedRanges));
        try_all(self, &plans, effort)
    }

    pub fn is_met_often(&self, site: Site) -> bool {
        self.memory.loads.get(&site).is_some_and(|load| load.meetings >= OFTEN)
    }

    /// Whether a loop is too long to be simply run, or has been planned before.
    pub fn is_long(&mut self, target: Loop<'_>) -> Result<bool> {
        let load = self.memory.loads.get(&target.site).copied().unwrap_or_default();
        if load.is_compiled || self.memory.forced.is_some() {
            return Ok(true);
        }
        let rounds = load.rounds.saturating_add(self.size(target)?.likely);
        if rounds <= SHORT {
            self.memory.loads.insert(target.site, Load { rounds, ..load });
        }
        Ok(rounds > SHORT)
    }

    fn effort(&self, rounds: u64, rounds_in_all: u64) -> Effort {
        let nanoseconds = u128::from(rounds) * LEAST_NANOSECONDS_PER_ROUND;
        if rounds > HOPELESS || self.budget.time_left().is_some_and(|left| left.as_nanos() < nanoseconds) {
            return Effort::UNBOUNDED;
        }
        Effort {
            in_all: (rounds_in_all.min(HOPELESS) * STEPS_PER_ROUND).max(LEAST_STEPS),
            now: rounds * STEPS_PER_ROUND,
        }
    }

    fn unreachable(&self, site: Site, obstacle: Option<Error>) -> Error {
        let why = match obstacle {
            Some(Error::Stopped(stop)) => stop.detail.clone().unwrap_or_else(|| stop.to_string()),
            _ => "no plan applies".to_owned(),
        };
        Error::out_of_reach(format!("{} takes too long to enumerate, and {why}", self.describe(site)))
    }

    pub fn describe(&self, site: Site) -> String {
        const LONGEST: usize = 60;
        let quote = |span: Span| {
            let text = self.question.source.slice(span).split_whitespace().collect::<Vec<_>>().join(" ");
            let (kept, cut) = text.split_at(text.floor_char_boundary(LONGEST));
            format!("`{kept}{}`", if cut.is_empty() { "" } else { "…" })
        };
        match site {
            Site::Fold(span) | Site::List(span) | Site::Units(span, _) => quote(span),
            Site::Group(span, index) => format!("group {} of {}", index + 1, quote(span)),
            Site::FamilyMoves(span) => format!("counting the winning moves in {}", quote(span)),
            Site::Rule(rule) => format!("counting the winning moves by `{}`", self.rules.rules()[rule].label),
            Site::Kind(kind) => format!("the value of a `{}`", self.rules.kinds()[kind].name),
        }
    }

    /// Follows the clauses twice, through the middle item of each list and through the last.
    fn size(&mut self, target: Loop<'_>) -> Result<Size> {
        let middle = self.probe(target, |length| length / 2)?;
        if target.clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).count() < 2 {
            return Ok(middle);
        }
        Ok(Size { likely: middle.likely.max(self.probe(target, |length| length - 1)?.likely), ..middle })
    }

    fn probe(&mut self, target: Loop<'_>, pick: fn(&Int) -> Int) -> Result<Size> {
        let (mut frame, mut size, mut is_filtered) = (target.frame.to_vec(), Size { likely: 1, certain: 1 }, false);
        let loops =
            target.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..))).map_or(0, |last| last + 1);
        for clause in &target.clauses[..loops] {
            let (Clause::For(slot, expr) | Clause::Let(slot, expr)) = clause else {
                is_filtered = true;
                continue;
            };
            // The item may be one that an `if` leaves out, so a fault here proves nothing.
            let Ok(value) = self.evaluate_in(target.scope, expr, &mut frame) else {
                return self.budget.check().map(|()| size);
            };
            if matches!(clause, Clause::Let(..)) {
                frame[*slot] = value;
                continue;
            }
            let length = match &value {
                Value::Range(ends) => &ends.1 - &ends.0 + 1,
                list => list.as_list().map_or(0, <[Value]>::len).into(),
            };
            if length <= Int::ZERO {
                break;
            }
            size.likely = size.likely.saturating_mul(u64::try_from(&length).unwrap_or(u64::MAX));
            size.certain = if is_filtered { size.certain } else { size.likely };
            frame[*slot] = match &value {
                Value::Range(ends) => Value::Int(&ends.0 + pick(&length)),
                list => {
                    list.as_list().unwrap_or_default()[usize::try_from(pick(&length)).expect("an index fits")].clone()
                }
            };
        }
        Ok(size)
    }
}

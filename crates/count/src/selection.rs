//! How long a loop is, and which plan answers it.

use grundy_core::{Error, Int, Result, Span};
use grundy_rules::Value;
use grundy_rules::ir::{Clause, ListOp, Node};
use grundy_rules::limits::MAX_LOOP;
use smallvec::SmallVec;

use crate::Thresholds;
use crate::effort::Effort;
use crate::loops::{Load, Loop, Runner, Scope, Site};
use crate::plan::Plan;
use crate::planner::Planner;

/// About what one round of the interpreter costs.
const STEPS_PER_ROUND: u64 = 30;

/// The rounds of a loop, judged by a few of its items.
#[derive(Default)]
struct Size {
    /// As if every `if` held.
    likely: u64,
    /// Those before the first `if`.
    certain: u64,
    /// The length of the last list.
    innermost: u64,
    /// The names in the rounds that it was judged by.
    samples: SmallVec<[Vec<Value>; 2]>,
}

type Try<'t, 'a, T> = &'t mut dyn FnMut(&mut Planner<'a>, Plan, Effort) -> Result<Option<T>>;

impl<'a> Planner<'a> {
    /// The answer of the first plan that applies to a long loop. `None` means that the loop is best run.
    pub fn by_plans<T>(
        &mut self,
        target: Loop<'_>,
        plans: &[Plan],
        mut attempt: impl FnMut(&mut Self, Plan, Effort) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Thresholds { short_steps, hopeless_steps, least_steps, often, first_automaton_steps, .. } =
            *self.thresholds;
        let (load, is_forced) = (self.memory.loads.entry(target.site).or_default(), self.memory.forced.is_some());
        load.meetings += 1;
        let earlier = *load;
        let mut lists = target.clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).map(Clause::expr);
        let only_list = lists.next().filter(|_| lists.next().is_none()).map(|list| &list.node);
        // An automaton answers later meetings for next to nothing, so it may cost what other plans have so far. But one
        // that holds the primes or the divisors of a number serves only that number.
        let is_of_a_number = matches!(only_list, Some(Node::Unary(..)));
        if earlier.is_compiled || (earlier.planned_steps > first_automaton_steps && !is_forced && !is_of_a_number) {
            match attempt(self, Plan::Automaton, Effort::ahead(earlier.planned_steps.max(least_steps))) {
                Ok(Some(found)) => return Ok(Some(found)),
                Ok(None) => {}
                Err(error) => drop(self.given_up(error)?),
            }
        }
        let size = self.size(target)?;
        let interpreted = size.likely.saturating_mul(STEPS_PER_ROUND);
        let (quick, by_columns) = self.quick_steps(target, &size);
        let now = quick.min(interpreted);
        let run = |this: &mut Self, attempt: Try<'_, 'a, T>| {
            let found = if by_columns { attempt(this, Plan::Columns, Effort::UNBOUNDED)? } else { None };
            Ok(found.inspect(|_| this.note_plan(target.site, Plan::Columns)))
        };
        let load = Load { steps: earlier.steps.saturating_add(now), is_compiled: false, ..earlier };
        self.memory.loads.insert(target.site, load);
        let is_short = now <= short_steps && !is_forced;
        // A round may take only a third of the usual steps, and no fewer.
        let is_late = self.budget.time_limit().is_some_and(|limit| limit.as_nanos() < u128::from(now) * 10 / 3);
        let is_hopeless = !is_short && (interpreted > hopeless_steps || is_late);
        // Plans that have failed wait until the runs have cost twice as much.
        let due = load.failed_at.saturating_mul(2).max(short_steps * if now < short_steps / often { often } else { 1 });
        if !is_forced && !is_hopeless && load.steps <= due {
            return run(self, &mut attempt);
        }
        let in_all = load.steps.min(hopeless_steps);
        let in_all = match now < interpreted {
            true => (in_all / self.thresholds.share_of_a_quick_run).max(first_automaton_steps),
            false => in_all.max(least_steps),
        };
        let effort = if is_hopeless { Effort::UNBOUNDED } else { Effort { in_all, now } };
        // An automaton that holds a list takes longer to build than the list does to go through.
        let is_one_list = match only_list {
            Some(Node::Const(_)) => load.meetings < often,
            Some(Node::Local(slot)) => {
                let is_named = matches!(target.frame.get(*slot), Some(Value::List(_))) && load.meetings < often;
                target.scope == Scope::Question && (*slot < self.question.free || is_named && !is_hopeless)
            }
            Some(Node::ListOp(..) | Node::Library(..) | Node::Unary(..)) => {
                target.scope == Scope::Question && !is_hopeless
            }
            // So does one that holds it for a loop over its places.
            Some(Node::Range(_, last)) if last.walk().any(|it| matches!(it.node, Node::ListOp(ListOp::Len, _))) => {
                target.scope == Scope::Question && !is_hopeless
            }
            _ => false,
        };
        let suits = |plan: Plan| if plan == Plan::Automaton { !is_one_list } else { !is_short };
        let is_tried = |plan: &Plan| self.memory.forced.map_or(suits(*plan), |it| it == *plan);
        let (plans, before) = (plans.iter().copied().filter(is_tried).collect(), self.budget.steps_spent());
        match self.try_plans(target, plans, effort, &mut attempt)? {
            Ok((plan, found)) => {
                // The rounds that a plan has spared are no reason to compile a short meeting.
                let steps = earlier.steps.saturating_add(now.min(short_steps));
                let is_compiled = plan == Plan::Automaton;
                let planned_steps =
                    load.planned_steps + if is_compiled { 0 } else { self.budget.steps_spent() - before };
                self.memory.loads.insert(target.site, Load { steps, planned_steps, is_compiled, failed_at: 0, ..load });
                Ok(Some(found))
            }
            Err(obstacle) if size.certain > MAX_LOOP && !target.may_end_early => {
                Err(self.unreachable(target.site, obstacle))
            }
            Err(_) => {
                // A loop that ends early has not cost what it might have.
                let failed_at = if target.may_end_early && !is_short { 0 } else { load.steps };
                self.memory.loads.insert(target.site, Load { failed_at, ..load });
                if !by_columns {
                    self.note(target.site, None, true, || "by enumeration".to_owned());
                }
                run(self, &mut attempt)
            }
        }
    }

    /// The steps of a run without the interpreter, or `u64::MAX`, and whether that is by columns.
    fn quick_steps(&mut self, target: Loop<'_>, size: &Size) -> (u64, bool) {
        let is_long = size.innermost >= self.thresholds.shortest_column;
        match target.runner {
            // A kernel takes the innermost loop in next to no time, or else each part of the table has cost as much.
            Runner::Table => ((size.likely / size.innermost.max(1)).saturating_mul(STEPS_PER_ROUND), false),
            Runner::Columns(op)
                if self.memory.forced.map_or(is_long, |plan| plan == Plan::Columns)
                    && let Some(steps) = self.steps_by_columns(op, target, size.likely, &size.samples) =>
            {
                (steps, true)
            }
            _ => (u64::MAX, false),
        }
    }

    /// Gives every plan a brief try, so that a quick one does not wait on another's long failure, and then a full one.
    /// The inner error is why the likeliest plan did not apply.
    fn try_plans<T>(
        &mut self,
        target: Loop<'_>,
        plans: Vec<Plan>,
        full: Effort,
        attempt: Try<'_, 'a, T>,
    ) -> Result<Result<(Plan, T), Option<Error>>> {
        let (site, most, mut obstacle) = (target.site, self.thresholds.brief_steps, None);
        let brief = Effort { in_all: full.in_all.min(most), now: full.now.min(most) };
        for effort in [brief].into_iter().chain((full != brief).then_some(full)) {
            let mut waiting = plans.clone();
            if effort != brief {
                if target.scope == Scope::Question && !target.may_end_early {
                    self.cannot_fail(target)?;
                }
                // These have had all that they can use.
                waiting.retain(|plan| !matches!(plan, Plan::IndependentParts | Plan::NestedRanges));
                obstacle = None;
            }
            while let Some(&first) = waiting.first() {
                // Finding again that a formula has no small automaton would take long.
                let pieces = waiting.iter().position(|&plan| plan == Plan::Pieces);
                let plan = waiting
                    .remove(pieces.filter(|_| first == Plan::Automaton && self.memory.has_a_formula).unwrap_or(0));
                match attempt(self, plan, effort) {
                    Ok(Some(found)) => {
                        self.note_plan(site, plan);
                        return Ok(Ok((plan, found)));
                    }
                    Ok(None) => {}
                    Err(error) => {
                        let error = self.given_up(error)?;
                        self.note(site, Some(plan), false, || format!("not by {}: {error}", plan.description()));
                        obstacle = obstacle.filter(|_| plan != Plan::Automaton).or(Some(error));
                    }
                }
            }
        }
        Ok(Err(obstacle))
    }

    fn note_plan(&mut self, site: Site, plan: Plan) {
        self.note(site, Some(plan), true, || format!("by {}", plan.description()));
    }

    pub fn is_met_often(&self, site: Site) -> bool {
        self.memory.loads.get(&site).is_some_and(|load| load.meetings >= self.thresholds.often)
    }

    /// Whether a loop is too long to be simply run, or has been planned before.
    pub fn is_long(&mut self, target: Loop<'_>) -> Result<bool> {
        let load = self.memory.loads.get(&target.site).copied().unwrap_or_default();
        if load.is_compiled || self.memory.forced.is_some() {
            return Ok(true);
        }
        let steps = load.steps.saturating_add(self.size(target)?.likely.saturating_mul(STEPS_PER_ROUND));
        if steps <= self.thresholds.short_steps {
            self.memory.loads.insert(target.site, Load { steps, ..load });
        }
        Ok(steps > self.thresholds.short_steps)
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

    /// Follows the clauses through the middle item of each list, and then through the last.
    fn size(&mut self, target: Loop<'_>) -> Result<Size> {
        let mut size = self.probe(target, |length| length / 2)?;
        let loops = target.clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).count();
        if loops > 1 || matches!(target.runner, Runner::Columns(_)) && size.likely > self.thresholds.shortest_column {
            let last = self.probe(target, |length| length - 1)?;
            (size.likely, size.innermost) = (size.likely.max(last.likely), size.innermost.max(last.innermost));
            size.samples.extend(last.samples);
        }
        Ok(size)
    }

    fn probe(&mut self, target: Loop<'_>, pick: fn(&Int) -> Int) -> Result<Size> {
        let (mut frame, mut size, mut is_filtered) =
            (target.frame.to_vec(), Size { likely: 1, certain: 1, ..Size::default() }, false);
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
                return Ok(size);
            }
            size.innermost = u64::try_from(&length).unwrap_or(u64::MAX);
            size.likely = size.likely.saturating_mul(size.innermost);
            size.certain = if is_filtered { size.certain } else { size.likely };
            frame[*slot] = match &value {
                Value::Range(ends) => Value::Int(&ends.0 + pick(&length)),
                list => {
                    list.as_list().unwrap_or_default()[usize::try_from(pick(&length)).expect("an index fits")].clone()
                }
            };
        }
        size.samples.push(frame);
        Ok(size)
    }
}

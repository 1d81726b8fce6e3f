//! Recognising an innermost loop whose parts move along straight lines through their tables.

use grundy_rules::ir::KindId;

use super::{Kernel, Method, Mover, Plan, Planner, SHORT_LOOP, Shape};
use crate::program::{Facts, LinearInVar, Nest, Step, Target, Term, Var, Walk};

/// The most nests that are tried in splitting one into cases that kernels suit.
const MAX_CASES: usize = 64;

impl Mover {
    /// The part, if its fields are linear in `var` and some of them change with it.
    fn new(kind: KindId, fields: &[Term], var: Var) -> Option<Mover> {
        let fields: Vec<_> = fields.iter().map(|field| LinearInVar::of(field, var)).collect::<Option<_>>()?;
        fields.iter().any(|field| field.slope != 0).then_some(Mover { kind, fields })
    }

    /// For `sum(part for i in low..high)`: the part, if it moves along a line.
    pub fn of_run(target: &Target, facts: &Facts) -> Option<Mover> {
        let Target::Gather(steps, inner) = target else { return None };
        let ([header @ Step::For(var, ..)], Target::Part(kind, fields)) = (&steps[..], &**inner) else {
            return None;
        };
        let mover = Mover::new(*kind, fields, *var)?;
        (facts.is_total_target(target) && facts.most_items(header) > SHORT_LOOP).then_some(mover)
    }
}

impl Planner<'_> {
    /// Plans for a nest in which a kernel does every long innermost loop, if there are such.
    pub(super) fn with_kernels(&self, nest: &Nest) -> Option<Vec<Plan>> {
        let (mut pending, mut plans) = (vec![self.tightened(nest.clone())], Vec::new());
        for _ in 0..MAX_CASES {
            let Some(case) = pending.pop() else {
                return plans.iter().any(|plan: &Plan| matches!(plan.method, Method::Kernel(_))).then_some(plans);
            };
            let at = case.steps.iter().rposition(Step::is_loop)?;
            let (mut outside, is_total) = self.facts.survey_steps(&case.steps[..at]);
            match outside.most_items(&case.steps[at]) {
                0 if is_total && outside.enter(&case.steps[at]) => {}
                0..=SHORT_LOOP => plans.push(Plan { nest: case, method: Method::Plain }),
                _ if at + 1 == case.steps.len() => {
                    plans.push(Plan { method: Method::Kernel(self.kernel(&case)?), nest: case })
                }
                _ if let Some(bounded) = self.with_a_searched_bound(&case, at) => pending.push(bounded),
                _ if Step::may_end_loop(&case.steps[at + 1..]) => return None,
                _ => pending.extend(self.without_a_test(&case, at)?.into_iter().map(|case| self.tightened(case))),
            }
        }
        None
    }

    fn kernel(&self, nest: &Nest) -> Option<Kernel> {
        let (Step::For(var, ..), outer) = nest.steps.split_last()? else { return None };
        if !self.facts.inside(&nest.steps).is_total_target(&nest.target) || !self.has_total_conditions(&nest.target) {
            return None;
        }
        let (mut movers, mut fixed) = (Vec::new(), Vec::new());
        let mut pending = vec![&nest.target];
        while let Some(target) = pending.pop() {
            match target {
                _ if !target.reads(*var) => fixed.push(target.clone()),
                Target::Sum(all) => pending.extend(all.iter().rev()),
                Target::Copies(Term::Const(count), inner) if count % 2 == 1 => pending.push(inner),
                Target::Part(kind, fields) => movers.push(Mover::new(*kind, fields, *var)?),
                _ => return None,
            }
        }
        let shape = match movers.len() {
            1 if fixed.is_empty() && !outer.iter().any(Step::is_loop) => Shape::Line,
            1 => Shape::ShiftedLine,
            2 => Shape::Pair,
            _ => return None,
        };
        Some(Kernel { shape, movers, fixed: Target::Sum(fixed) })
    }
}

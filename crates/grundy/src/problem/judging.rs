//! Answering the cases of an input, by exact work in turns with the search for a law of the whole problem.

use std::collections::VecDeque;
use std::ops::Range;

use grundy_core::{Budget, Error, Result, Status, StopReason};
use grundy_count::ROWS;
use grundy_export::Language;
use grundy_generalise::{ProblemLaw, ProblemSearch};
use grundy_input::{Input, push_number_line};
use grundy_rules::Value;
use grundy_rules::format::Cases;
use grundy_submission::Plan;

use super::Problem;
use super::instance::{Answering, Instance};
use super::order::groups;
use crate::evidence::Evidence;
use crate::policy;
use crate::solver::keeping_back;
use crate::store::Experience;
use crate::store::general::has_other_laws;

pub(super) struct Judging<'a> {
    problem: &'a Problem,
    input: &'a Input,
    evidence: &'a mut Evidence,
    /// The cases that are left, in groups that set the params alike, and the instance of the first group.
    open: VecDeque<VecDeque<usize>>,
    instance: Option<Instance>,
    experience: Option<Experience>,
    /// The lines so far, and where those of each case are.
    text: String,
    places: Vec<Range<usize>>,
    done: usize,
}

/// The outlook of exact work, which is an index into the policy's shares.
#[derive(Clone, Copy, PartialEq)]
enum Outlook {
    Hopeless,
    Open,
    Good,
}

impl<'a> Judging<'a> {
    pub fn output(
        problem: &'a Problem,
        input: &'a Input,
        evidence: &'a mut Evidence,
        budget: &Budget,
    ) -> Result<String> {
        let open = groups(&problem.stated.format, input, budget)?.into_iter().map(VecDeque::from).collect();
        let (places, (instance, experience, text, done)) = (vec![0..0; input.count()], Default::default());
        let mut judging = Judging { problem, input, evidence, open, instance, experience, text, places, done };
        judging.answer_all(budget)?;
        let Judging { text, places, .. } = judging;
        if places.is_sorted_by(|earlier, later| earlier.end <= later.start) {
            return Ok(text);
        }
        budget.reserve(text.len())?;
        Ok(places.into_iter().map(|place| &text[place]).collect())
    }

    fn answer_all(&mut self, budget: &Budget) -> Result<()> {
        if self.has_a_long_param() {
            return self.exactly(Status::Conjectured, budget);
        }
        let Some(mut stop) = self.glance(budget)? else { return Ok(()) };
        let Some(outlook) = self.outlook(budget).or((!stop.wants_steps()).then_some(Outlook::Good)) else {
            return self.exactly(Status::Conjectured, budget);
        };
        // Where other laws may be guessed, most of the time is left for them.
        let share = if self.is_open_to_other_laws() { 0.78 } else { policy::KEPT_BACK };
        let (mut search, for_laws) =
            (ProblemSearch::new(&self.problem.stated), keeping_back(budget, share).with_steps(u64::MAX));
        let (mut steps, mut allowed) = (policy::JUDGE_GLANCE, 0u64);
        let mut may_have_forms =
            outlook == Outlook::Hopeless && self.problem.stated.own.convention().partizan().is_some();
        loop {
            let share = steps / 8 * policy::LAW_SHARES[outlook as usize];
            let least = if self.open.len() > 1 { policy::LAW_FUEL_FOR_SETTINGS.min(3 * steps) } else { 0 };
            allowed = if stop.wants_steps() { (allowed + share).max(least) } else { u64::MAX };
            if search.advance(allowed, &for_laws).is_err() || search.has_ended() {
                break;
            }
            if allowed >= policy::FORM_LAW_FUEL
                && search.found().is_none()
                && std::mem::take(&mut may_have_forms)
                && self.by_conjectured_forms(budget)?
            {
                return Ok(());
            }
            steps *= 3;
            let kept = policy::KEPT_FOR_A_LAW[outlook as usize];
            let Some(again) = self.for_at_most(steps, kept, budget)? else { return Ok(()) };
            stop = again;
        }
        if let Some(law) = search.found() {
            if !law.status().is_certain() && stop.wants_steps() {
                let kept = policy::KEPT_FOR_A_LAW[outlook as usize];
                self.for_at_most(policy::FUEL_BESIDE_A_CONJECTURE[outlook as usize], kept, budget)?;
            }
            self.by_law(&law, budget)?;
        }
        self.exactly(Status::Conjectured, budget)
    }

    /// The first turns at exact work. Many quick cases can use up one, and are no reason to seek a law.
    fn glance(&mut self, budget: &Budget) -> Result<Option<Error>> {
        loop {
            let done = self.done;
            let stop = self.for_at_most(policy::JUDGE_GLANCE, 0.9, budget)?;
            if stop.is_none() || (self.done - done) as u64 * policy::QUICK_CASE < policy::JUDGE_GLANCE {
                return Ok(stop);
            }
        }
    }

    /// Compiling the rules for such a param takes long and cannot be resumed, so turns would waste it.
    fn has_a_long_param(&self) -> bool {
        let names = &self.problem.stated.format.names;
        let values = (0..self.input.count()).flat_map(|index| names.iter().zip(self.input.case(index)));
        values.filter(|it| it.0.param.is_some()).any(|it| it.1.length() > Some(policy::LONGEST_PARAM_OF_A_LAW))
    }

    /// Whether digit automata and periods are tried on this game, and serve all its cases.
    fn is_open_to_other_laws(&self) -> bool {
        let rules = &self.problem.stated.own;
        let has_pieces = rules.impartial().is_some() && grundy_kernel::Proved::pieces(rules, 0).is_some();
        (has_pieces || has_other_laws(rules, rules.kinds())) && !self.problem.stated.format.sets_params()
    }

    /// `None` if a table or a search is sure to do at the problem's limits.
    fn outlook(&self, budget: &Budget) -> Option<Outlook> {
        let (stated, plan) = (&self.problem.stated, Plan::exact(&self.problem.stated, budget).ok());
        let values = || self.open.iter().flatten().flat_map(|&index| self.input.case(index));
        let longest = values().filter_map(Value::length).max();
        Some(match plan {
            // Each setting of the params needs a table of its own, where one law would serve them all.
            Some(plan) if plan.is_affordable(Language::Cpp) => {
                return (longest.is_none() && self.open.len() > 1).then_some(Outlook::Good);
            }
            // A few numbers that set the params are seldom meant for a table.
            Some(plan) if !plan.is_hopeless() && longest.is_none() && stated.format.sets_params() => Outlook::Open,
            Some(plan) if !plan.is_hopeless() => Outlook::Good,
            _ if self.is_open_to_other_laws() || longest.is_some_and(|it| it <= policy::LONGEST_SEARCHED) => {
                Outlook::Open
            }
            _ => Outlook::Hopeless,
        })
    }

    /// Exact work that takes no conjecture, and keeps back a share of the time that is left, since the steps of a
    /// search among many positions are slow. It gives the stop, if it does not answer every case.
    fn for_at_most(&mut self, steps: u64, kept: f32, budget: &Budget) -> Result<Option<Error>> {
        let attempt = keeping_back(budget, kept).with_steps(steps);
        match self.exactly(Status::Proved, &attempt) {
            Ok(()) => Ok(None),
            Err(stop @ Error::Stopped(_)) if budget.check().is_ok() => {
                // A method does not begin what it cannot finish, and a part of the steps is kept back.
                let wants_more = attempt.steps_spent() > steps / 2 || stop.stop_reason() == Some(StopReason::Time);
                Ok(Some(if wants_more { Error::stopped(StopReason::Steps) } else { stop }))
            }
            Err(error) => Err(error),
        }
    }

    /// Whether a short try at conjectured canonical forms answers every case.
    fn by_conjectured_forms(&mut self, budget: &Budget) -> Result<bool> {
        let attempt = keeping_back(budget, policy::KEPT_BACK).with_steps(policy::FORM_LAW_FUEL);
        match self.answer_open(Status::Conjectured, true, &attempt) {
            Err(Error::Stopped(_)) if budget.check().is_ok() => Ok(false),
            answered => answered.map(|()| true),
        }
    }

    fn exactly(&mut self, accepts: Status, budget: &Budget) -> Result<()> {
        self.answer_open(accepts, false, budget)
    }

    fn answer_open(&mut self, accepts: Status, is_hurried: bool, budget: &Budget) -> Result<()> {
        let (problem, input) = (self.problem, self.input);
        while let Some(&first) = self.open.front().and_then(VecDeque::front) {
            let made = self.instance.take().map_or_else(|| Instance::new(problem, input.case(first), budget), Ok);
            let mut instance = made.map_err(|error| problem.in_case(error, first, input))?;
            let (mut experience, mut stop) = (self.experience, None);
            let own = instance.answer(&mut experience, budget, |answering| {
                stop = answering.for_a_judge(accepts, is_hurried, |it| self.first_group(it, budget)).err();
                Ok(())
            })?;
            let has_params = problem.stated.format.sets_params();
            self.evidence.merge(if has_params { own.under(|| problem.describe_setting(input, first)) } else { own });
            self.experience = experience;
            if let Some(stop) = stop {
                self.instance = Some(instance);
                return Err(stop);
            }
            self.open.pop_front();
        }
        Ok(())
    }

    /// Answers the cases of the first group, up to one that fails.
    fn first_group(&mut self, answering: &mut Answering<'_, '_>, budget: &Budget) -> Result<()> {
        let (problem, input) = (self.problem, self.input);
        while let Some(&first) = self.open[0].front() {
            let outputs = answering.rows(input, &self.open[0]).map_err(|error| problem.in_case(error, first, input))?;
            for row in 0..ROWS.min(self.open[0].len()) {
                let index = self.open[0][0];
                let answered = self.one_case(index, budget, |text| match &outputs {
                    Some(outputs) => {
                        push_number_line(outputs[row], text);
                        Ok(())
                    }
                    None => answering.case(input.case(index), index + 1, text),
                });
                answered.map_err(|error| problem.in_case(error, index, input))?;
                self.open[0].pop_front();
            }
        }
        Ok(())
    }

    fn one_case(
        &mut self,
        index: usize,
        budget: &Budget,
        answer: impl FnOnce(&mut String) -> Result<()>,
    ) -> Result<()> {
        let (count, start) = (self.input.count(), self.text.len());
        if count > 1 && self.done.is_multiple_of(1 + count / 1024) {
            budget.progress("cases", self.done as u64, Some(count as u64));
        }
        answer(&mut self.text).inspect_err(|_| self.text.truncate(start))?;
        (self.places[index], self.done) = (start..self.text.len(), self.done + 1);
        Ok(())
    }

    /// Answers the cases that a law covers. The others stay open, as do those at which the rules or the output fail.
    fn by_law(&mut self, law: &ProblemLaw, budget: &Budget) -> Result<()> {
        let (stated, input, done) = (&self.problem.stated, self.input, self.done);
        let Some(outputs) = law.outputs(stated, budget)? else { return Ok(()) };
        let mut open = std::mem::take(&mut self.open);
        Instance::by_formulas(self.problem, outputs).answer(&mut None, budget, |answering| {
            for group in &mut open {
                group.retain(|&index| {
                    let meets_conditions = stated.meets_param_conditions(input.case(index), budget);
                    !meets_conditions
                        || self
                            .one_case(index, budget, |text| answering.case(input.case(index), index + 1, text))
                            .is_err()
                });
            }
            Ok(())
        })?;
        open.retain(|group| !group.is_empty());
        (self.open, self.instance) = (open, None);
        for (text, basis) in law.statements().iter().filter(|_| self.done > done) {
            self.evidence.merge(Evidence::of_general_law(law.status(), text, basis));
        }
        Ok(())
    }
}

impl Problem {
    /// Says which case a fault or a stop was met in. A fault keeps its place in the rules.
    fn in_case(&self, mut error: Error, index: usize, input: &Input) -> Error {
        if matches!(self.stated.format.cases, Cases::One) {
            return error;
        }
        let case = format!("in case {}, at line {} of the input", index + 1, input.line_of(index));
        match &mut error {
            Error::Input(fault) => fault.message = format!("{case}: {}", fault.message),
            Error::Stopped(stop) => {
                stop.detail = Some(stop.detail.take().map_or(case.clone(), |detail| format!("{case}: {detail}")));
            }
            _ => {}
        }
        error
    }

    /// The params that a case sets, such as `k = 5`.
    fn describe_setting(&self, input: &Input, index: usize) -> String {
        let params = self.stated.format.names.iter().zip(input.case(index)).filter(|(name, _)| name.param.is_some());
        let each = params.map(|(param, value)| match value {
            Value::Int(number) => format!("{} = {number}", param.name),
            _ => format!("the {} of case {}", param.name, index + 1),
        });
        Vec::from_iter(each).join(" and ")
    }
}

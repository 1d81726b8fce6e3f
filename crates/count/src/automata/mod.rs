//! The plan that compiles a loop to digit automata and counts their paths.
//!
//! A loop becomes a [`Template`] whose inputs are the numbers around it. Those are tracks of the automata where they
//! can be, so one compilation serves every size.

mod chunks;
mod compile;
mod counter;
mod draft;
mod faults;
mod found;
mod jobs;
mod lanes;
mod matrices;
mod parities;
mod relation;
mod rows;
mod sweep;
mod template;
mod word_moves;

pub use chunks::{Column, ROWS};
pub(crate) use draft::{Measure, Winning};
pub(crate) use found::Found;
use grundy_core::{Error, Int, Result};
use grundy_rules::Value;
use grundy_rules::ir::Comprehension;
pub(crate) use jobs::Jobs;
use jobs::{Compiled, Job};
use smallvec::SmallVec;
use template::{Fixed, Template};

use crate::Thresholds;
use crate::effort::Effort;
use crate::loops::Site;
use crate::planner::Planner;

/// How many compilations of one template are kept.
const MAX_VARIANTS: usize = 64;

/// What is wanted of a loop.
pub(crate) struct Request<'r> {
    pub site: Site,
    pub measure: Measure,
    pub frame: &'r [Value],
    /// The value that moves are compared with.
    pub target: Option<&'r Int>,
    pub effort: Effort,
}

/// The inputs at one meeting.
#[derive(Default)]
struct Arguments {
    fixed: SmallVec<[Fixed; 4]>,
    /// The numbers on the tracks.
    numbers: SmallVec<[Int; 4]>,
}

impl Arguments {
    fn push(&mut self, value: Value, may_be_track: bool) {
        match value {
            Value::Int(number) if may_be_track => {
                let is_negative = number < Int::ZERO;
                self.numbers.push(if is_negative { -number } else { number });
                self.fixed.push(Fixed::Track { is_negative });
            }
            value => self.fixed.push(Fixed::Value(value)),
        }
    }

    fn without_tracks(self) -> Arguments {
        let mut numbers = self.numbers.into_iter();
        let fix = |input| match input {
            Fixed::Track { is_negative } => {
                let size = numbers.next().expect("each track has its number");
                Fixed::Value(Value::Int(if is_negative { -size } else { size }))
            }
            value => value,
        };
        Arguments { fixed: self.fixed.into_iter().map(fix).collect(), numbers: SmallVec::new() }
    }
}

impl Planner<'_> {
    /// Reads an answer off the automata for a request. `describe` gives the loop, when its site is first met.
    pub fn by_automaton<T>(
        &mut self,
        request: Request<'_>,
        describe: impl FnOnce() -> Comprehension,
        read: impl FnOnce(&mut Found<'_>) -> Result<T>,
    ) -> Result<T> {
        let index = self.memory.jobs.index(request.site, &request.measure);
        let mut job = match self.memory.jobs.jobs[index].take() {
            Some(job) => job,
            None => {
                let template = Template::new(describe(), request.frame.len(), self.rules)?;
                Box::new(Job { template, variants: Vec::new(), compilations: 0 })
            }
        };
        let mut arguments = Arguments::default();
        let result = self.ready(&mut job, &request, &mut arguments).and_then(|compiled| {
            let answer = read(&mut Found::new(&mut compiled.relations, &arguments.numbers))?;
            compiled.laws.iter().for_each(|law| self.rely_on(law));
            Ok(answer)
        });
        self.memory.jobs.jobs[index] = Some(job);
        result
    }

    /// Evaluates the inputs, and gives automata that are right for them.
    fn ready<'j>(
        &mut self,
        job: &'j mut Job,
        request: &Request<'_>,
        arguments: &mut Arguments,
    ) -> Result<&'j mut Compiled> {
        for input in &job.template.inputs {
            // The loop might never have evaluated it, so a fault here proves nothing.
            let as_stop =
                |error: Error| if error.stop_reason().is_some() { error } else { Error::out_of_reach(error.message()) };
            arguments.push(self.evaluate(&input.expr, request.frame).map_err(as_stop)?, input.may_be_track);
        }
        if let Some(target) = request.target {
            arguments.push(Value::Int(target.clone()), true);
        }
        let index = match self.variant(job, &arguments.fixed, request) {
            Ok(index) => index,
            Err(obstacle) => {
                // Constants have bounds and may be multiplied, which brings more within reach.
                let obstacle = self.given_up(obstacle)?;
                *arguments = std::mem::take(arguments).without_tracks();
                self.variant(job, &arguments.fixed, request).or_else(|error| self.given_up(error).and(Err(obstacle)))?
            }
        };
        let Ok(compiled) = &mut job.variants[index].1 else { unreachable!("the variant is compiled") };
        if compiled.is_faulty(&arguments.numbers, self.budget)? {
            return Err(self.first_fault(&job.template.original, request));
        }
        Ok(compiled)
    }

    /// The index of a compilation for what is fixed.
    fn variant(&mut self, job: &mut Job, fixed: &[Fixed], request: &Request<'_>) -> Result<usize> {
        if let Some(index) = job.variants.iter().position(|(own, _)| own == fixed) {
            match &job.variants[index].1 {
                Ok(compiled) if compiled.laws.iter().all(|law| request.effort.accepts(law.status)) => return Ok(index),
                Ok(_) => return Err(Error::out_of_reach("the law is only conjectured")),
                Err((tried, error)) if !request.effort.far_exceeds(*tried) => return Err(error.clone()),
                Err(_) => drop(job.variants.remove(index)),
            }
        }
        let (Thresholds { few_variants, short_steps, least_steps, .. }, now) = (*self.thresholds, request.effort.now);
        let effort = match job.compilations < few_variants {
            true => request.effort,
            false if now > short_steps => Effort { in_all: now.max(least_steps), now },
            false => return Err(Error::out_of_reach("it would need a new automaton each time")),
        };
        job.compilations += 1;
        let attempt = match self.compile(&job.template, fixed, &request.measure, effort) {
            Ok(compiled) => Ok(compiled),
            Err(error) => Err((request.effort, self.given_up(error)?)),
        };
        if job.variants.len() >= MAX_VARIANTS {
            job.variants.truncate(few_variants);
        }
        let result = attempt.as_ref().map(|_| job.variants.len()).map_err(|(_, error)| error.clone());
        job.variants.push((fixed.to_vec(), attempt));
        result
    }
}

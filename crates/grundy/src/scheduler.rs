//! Deals out fuel among the methods for a goal.
//!
//! Fuel is counted in steps of work. Each turn goes to the task that will have spent the least after it, by the weights
//! of the policy. The clock and Ctrl-C only cancel, so a question gets the same turns on every run.

use grundy_core::{Budget, Error, Result, Status, StopReason};
use rustc_hash::FxHashMap;

use crate::goal::{Goal, Relation};
use crate::method::{Fact, Poll, Task, Turn};
use crate::policy::{self, Entry, METHODS, ROUNDS};
use crate::store::Store;

/// The work in progress on one game.
#[derive(Default)]
pub(crate) struct Scheduler {
    /// The goals about all sizes, which one question leaves for the next.
    general: FxHashMap<Goal, Agenda>,
    related: FxHashMap<Relation, Scheduler>,
    /// What each amortised method has spent on earlier goals.
    carried: FxHashMap<&'static str, u64>,
}

/// What one question allows.
#[derive(Clone)]
pub(crate) struct Limits {
    /// The weakest status that its answer may have.
    pub accepts: Status,
    /// The steps that it may still spend on goals about all sizes.
    pub law_fuel: u64,
    /// Time is short, so a conjecture does not wait for exact work.
    pub is_hurried: bool,
    /// It is a further fact beside a conjecture, so conjectured forms do not wait for exact work.
    pub is_beside_a_conjecture: bool,
    /// How many more turns `--verbose` is told of.
    pub notes: usize,
}

/// The tasks for one goal.
#[derive(Default)]
struct Agenda {
    /// How many methods of the policy have been asked to start.
    started: usize,
    jobs: Vec<Job>,
    spent: u64,
    /// The reason of the earliest method in the policy that gave one.
    reason: Option<(usize, Error)>,
    ended: Option<Result<Fact>>,
}

struct Job {
    /// Its index in the policy.
    method: usize,
    task: Box<dyn Task>,
    round: usize,
    spent: u64,
    needs: Option<Box<Pursuit>>,
}

/// A goal that is being waited for, with its tasks unless it is general.
struct Pursuit {
    goal: Goal,
    agenda: Agenda,
}

/// What a turn on a goal runs with.
struct Context<'a> {
    store: &'a mut Store,
    budget: &'a Budget,
    limits: &'a mut Limits,
    /// Whether the turn is already charged to the fuel for laws.
    is_general: bool,
}

impl Job {
    fn fuel(&self) -> u64 {
        ROUNDS[self.round].steps.max(self.spent)
    }
}

impl Scheduler {
    /// Works on the goals side by side until all have ended, one meets bad input, or each would have had more than
    /// `worth` steps in all. Returns how the last to end did.
    pub fn pursue(
        &mut self,
        goals: Vec<Goal>,
        worth: u64,
        store: &mut Store,
        budget: &Budget,
        limits: &mut Limits,
    ) -> Result<Fact> {
        if self.related.len() > policy::MOST_SETTINGS {
            self.related.retain(|relation, _| !relation.is_one_of_many());
            store.forget_settings();
        }
        let mut open: Vec<Pursuit> =
            goals.into_iter().map(|goal| Pursuit { goal, agenda: Agenda::default() }).collect();
        let mut last = Ok(Fact::default());
        loop {
            let total = |(index, it): (usize, &Pursuit)| {
                let spent = self.general.get(&it.goal.for_tasks()).map_or(0, |agenda| agenda.spent);
                let next = self.forecast(&it.goal, &it.agenda, store, limits);
                (if next == 0 { 0 } else { spent.saturating_add(next) }, index)
            };
            let Some((total, index)) = open.iter().enumerate().map(total).min() else { return last };
            if total > worth {
                return Err(Error::stopped(StopReason::Steps));
            }
            let Pursuit { goal, agenda } = &mut open[index];
            match self.turn(goal, agenda, Context { store, budget, limits, is_general: false })? {
                Some(Err(fault @ Error::Input(_))) => return Err(fault),
                Some(ended) => (last, _) = (ended, open.remove(index)),
                None => {}
            }
        }
    }

    pub fn related(&mut self, relation: &Relation) -> &mut Scheduler {
        self.related.entry(relation.clone()).or_default()
    }

    /// The steps of the next turn on a goal; 0 if that is not known or the goal has ended.
    fn forecast(&self, goal: &Goal, own: &Agenda, store: &Store, limits: &Limits) -> u64 {
        let agenda = match goal {
            Goal::In(relation, inner) => {
                let scheduler = self.related.get(relation);
                return scheduler.map_or(0, |it| it.forecast(inner, own, store.related(relation), limits));
            }
            _ if goal.is_general() && (limits.law_fuel == 0 || store.settles(goal)) => None,
            _ if goal.is_general() => self.general.get(&goal.for_tasks()),
            _ => Some(own),
        };
        agenda.and_then(|agenda| self.next_job(agenda, store, limits)).map_or(0, |(_, _, steps)| steps)
    }

    /// The job whose turn comes next: its weighted steps after that turn, its index, and the turn's steps.
    fn next_job(&self, agenda: &Agenda, store: &Store, limits: &Limits) -> Option<(u64, usize, u64)> {
        let rank = |(index, job): (usize, &Job)| {
            let entry = &METHODS[job.method];
            let steps = match &job.needs {
                Some(needed) => self.forecast(&needed.goal, &needed.agenda, store, limits),
                None if limits.is_hurried && entry.gives == Status::Conjectured => 0,
                None => job.task.forecast().unwrap_or(job.fuel()),
            };
            let carried = self.carried.get(entry.name).copied().unwrap_or(0);
            (job.spent.saturating_add(steps).saturating_add(carried).saturating_mul(entry.weight), index, steps)
        };
        agenda.jobs.iter().enumerate().map(rank).min()
    }

    /// One turn on a goal, which says how the goal has ended if it has. An error is the end of the budget.
    fn turn(&mut self, goal: &Goal, own: &mut Agenda, context: Context<'_>) -> Result<Option<Result<Fact>>> {
        let Context { store, budget, limits, is_general } = context;
        if let Goal::In(relation, inner) = goal {
            let context = Context { store: store.related_mut(relation), budget, limits, is_general };
            return self.related(relation).turn(inner, own, context);
        }
        if !goal.is_general() {
            self.deal(goal, own, Context { store, budget, limits, is_general })?;
            return Ok(own.ended.take());
        }
        if store.settles(goal) {
            return Ok(Some(Ok(Fact::default())));
        }
        let goal = &*goal.for_tasks();
        let mut agenda = self.general.remove(goal).unwrap_or_default();
        let fuel = budget.attempt().with_steps(if is_general { u64::MAX } else { limits.law_fuel });
        let dealt = match agenda.ended {
            None if limits.law_fuel == 0 => Err(Error::stopped(StopReason::Steps)),
            None => self.deal(goal, &mut agenda, Context { store, budget: &fuel, limits, is_general: true }),
            Some(_) => Ok(()),
        };
        let ended = agenda.ended.clone();
        self.general.insert(goal.clone(), agenda);
        if !is_general {
            limits.law_fuel = limits.law_fuel.saturating_sub(fuel.steps_spent());
        }
        match dealt {
            // The goal has ended for this question only. Its tasks stay, for one that has more fuel.
            Err(stop) if !is_general && budget.check().is_ok() => Ok(Some(Err(stop))),
            dealt => dealt.map(|()| ended),
        }
    }

    /// Gives one turn to the next job of a goal, or ends the goal if it has none.
    fn deal(&mut self, goal: &Goal, agenda: &mut Agenda, context: Context<'_>) -> Result<()> {
        let Context { store, budget, limits, is_general } = context;
        budget.check()?;
        // A job that goes ahead of everything often settles the goal, so later methods wait to be started.
        while agenda.started < METHODS.len() && self.next_job(agenda, store, limits).is_none_or(|next| next.0 > 0) {
            let (method, entry) = (agenda.started, &METHODS[agenda.started]);
            if entry.gives <= limits.accepts
                && let Some(task) = entry.method.start(goal, store, budget)?
            {
                agenda.jobs.push(Job { method, task, round: 0, spent: 0, needs: None });
            }
            agenda.started += 1;
        }
        let Some((_, index, steps)) = self.next_job(agenda, store, limits) else {
            let reason = agenda.reason.take().map_or_else(|| Error::out_of_reach("no method reaches it"), |it| it.1);
            agenda.ended = Some(Err(reason));
            return Ok(());
        };
        let fuel = budget.attempt().with_steps(longest_turn(agenda, index));
        let job = &mut agenda.jobs[index];
        let entry = &METHODS[job.method];
        let polled = match job.spent.saturating_add(steps) > entry.most {
            true => Ok(Some(Poll::GaveUp(None))),
            false => self.poll(job, Context { store, budget: &fuel, limits, is_general }),
        };
        let spent = fuel.steps_spent();
        // Every turn costs something, so that none can come first for ever.
        (job.spent, agenda.spent) = (job.spent.saturating_add(spent.max(1)), agenda.spent.saturating_add(spent));
        let poll = match polled {
            Ok(None) => return Ok(()),
            Ok(Some(poll)) => Ok(poll),
            Err(stop @ Error::Stopped(_)) if fuel.check().is_err() => return budget.check().map_err(|_| stop),
            Err(stop @ Error::Stopped(_)) => Ok(Poll::GaveUp(Some(stop))),
            Err(fault) => Err(fault),
        };
        note(goal, entry, job, &poll, store, budget, limits);
        match poll {
            Ok(Poll::OutOfFuel) => job.round = (job.round + 1).min(ROUNDS.len() - 1),
            Ok(Poll::Needs(goal)) => job.needs = Some(Box::new(Pursuit { goal, agenda: Agenda::default() })),
            Ok(Poll::GaveUp(reason)) => {
                let reason = reason.map(|reason| (job.method, reason));
                agenda.reason = agenda.reason.take().into_iter().chain(reason).min_by_key(|it| it.0);
                agenda.jobs.remove(index);
            }
            Ok(Poll::DoneInPart) => drop(agenda.jobs.remove(index)),
            Ok(Poll::Done(fact)) => self.end(agenda, Ok(fact)),
            Err(fault) => {
                store.record_fault(goal, &fault);
                self.end(agenda, Err(fault));
            }
        }
        Ok(())
    }

    /// Polls a task, unless the turn goes to a goal that it needs and that stays open.
    fn poll(&mut self, job: &mut Job, context: Context<'_>) -> Result<Option<Poll>> {
        let Context { store, budget, limits, is_general } = context;
        let mut heard = None;
        if let Some(needed) = &mut job.needs {
            heard = self.turn(&needed.goal, &mut needed.agenda, Context { store, budget, limits, is_general })?;
            if heard.is_none() {
                return Ok(None);
            }
            job.needs = None;
        }
        job.task.poll(Turn { round: ROUNDS[job.round], fuel: job.fuel(), budget, heard }, store).map(Some)
    }

    fn end(&mut self, agenda: &mut Agenda, ended: Result<Fact>) {
        // Where a first winning move has overtaken the searches for values, it is likely to do so again.
        let is_by_a_first_win = ended.as_ref().is_ok_and(|fact| fact.evidence.has_skipped_moves());
        let is_carried = |entry: &Entry| entry.is_amortised || is_by_a_first_win && entry.gives_way_to_first_wins;
        for job in agenda.jobs.drain(..).filter(|job| is_carried(&METHODS[job.method])) {
            *self.carried.entry(METHODS[job.method].name).or_default() += job.spent;
        }
        agenda.ended = Some(ended);
    }
}

/// The steps at which a turn is cut off, so that it does not hold up a job that is sure to settle the goal.
fn longest_turn(agenda: &Agenda, index: usize) -> u64 {
    let job = &agenda.jobs[index];
    let sure = agenda.jobs.iter().filter(|other| METHODS[other.method].is_sure && other.method != job.method);
    let due = sure.filter_map(|other| Some(other.task.forecast()?.saturating_mul(METHODS[other.method].weight))).min();
    due.map_or(u64::MAX, |due| (due / METHODS[job.method].weight).saturating_sub(job.spent).max(job.fuel()))
}

fn note(
    goal: &Goal,
    entry: &Entry,
    job: &Job,
    poll: &Result<Poll>,
    store: &Store,
    budget: &Budget,
    limits: &mut Limits,
) {
    let ending = match poll {
        _ if limits.notes == 0 => return,
        Ok(Poll::Needs(_)) => return,
        Ok(Poll::Done(_) | Poll::DoneInPart) => "done",
        Ok(Poll::OutOfFuel) => "out of fuel",
        Ok(Poll::GaveUp(_)) => "gave up",
        Err(_) => "found a fault",
    };
    limits.notes -= 1;
    let (round, steps) = (job.round + 1, job.spent);
    budget.note(|| format!("{}: {}, round {round}: {ending} ({steps} steps)", goal.describe(&store.rules), entry.name));
}

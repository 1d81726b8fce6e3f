//! Three ways to run the rules, each falling back on the next: native code, the evaluator, and the interpreter.

use grundy_core::{Budget, Error, Result, StopReason, with_deep_stack};
use grundy_rules::ir::KindId;
use grundy_rules::{Part, Rules};

use crate::MovesTo;
use crate::evaluator::{Caches, Halt, WordEvaluator};
use crate::jit::Native;
use crate::job::{Job, Obstacle, Swept};
use crate::parts::{Remains, SmallPart};
use crate::plan::describe;
use crate::program::{Facts, Programs, WordInterval};
use crate::store::{Cell, Store};

/// A kind is compiled once the evaluator has done this much work for it, which takes about as long as compiling does.
const COMPILE_AFTER: u64 = 12_000;

/// The work of a part besides its loops, and that of a move in the interpreter, in items of the evaluator's loops.
const WORK_PER_PART: u64 = 8;

/// The work of a missing option that is left to the caller, in the same items.
const WORK_PER_REQUEST: u64 = 16;

/// The programs of a game, and what running them keeps from one call to the next.
#[derive(Debug)]
pub struct Engine {
    pub(crate) programs: Programs,
    pub(crate) compile_after: u64,
    caches: Caches,
    /// For each kind, and each [`Job`].
    code: Vec<[Warming; 2]>,
}

/// Native code that is not made until it is worth making.
#[derive(Debug, Default)]
struct Warming {
    work: u64,
    /// The work that missing options of the same kind have made. Enough of it pays for code that follows them.
    requests: u64,
    is_announced: bool,
    native: Native,
}

/// Takes the rule and the remains of a move, and says whether to stop.
pub type Visit<'v> = &'v mut dyn FnMut(usize, Remains<'_>) -> Result<bool>;

/// An engine at work within one budget.
pub struct Session<'a> {
    evaluator: WordEvaluator<'a>,
    code: &'a mut [[Warming; 2]],
    compile_after: u64,
}

impl Engine {
    /// It costs next to nothing: each kind's rules are lowered when they are first needed.
    pub fn new(rules: &Rules) -> Engine {
        let code = rules.kinds().iter().map(|_| Default::default()).collect();
        Engine { programs: Programs::new(rules), compile_after: COMPILE_AFTER, caches: Caches::default(), code }
    }

    /// Visits the rule and the remains of each move of a part that exists, in the interpreter's order.
    pub fn moves(
        &mut self,
        part: &SmallPart,
        budget: &Budget,
        mut visit: impl FnMut(usize, Remains<'_>) -> Result<()>,
    ) -> Result<()> {
        with_deep_stack(|| self.session(budget).moves(part, &mut |rule, left| visit(rule, left).map(|()| false)))
    }

    pub(crate) fn session(&mut self, budget: &Budget) -> Session<'_> {
        let evaluator = WordEvaluator::new(&self.programs, &mut self.caches, budget);
        Session { evaluator, code: &mut self.code, compile_after: self.compile_after }
    }
}

impl Session<'_> {
    /// Roughly how many items of loops it has gone through.
    pub fn work(&self) -> u64 {
        self.evaluator.work
    }

    /// Fills up to `count` cells of a row from `first` on.
    pub fn run(&mut self, store: &mut Store, first: &SmallPart, count: u64) -> Swept {
        let warming = &mut self.code[first.kind][Job::Sweep as usize];
        if warming.work >= self.compile_after {
            let follows_options = warming.requests > self.compile_after;
            let swept = warming.native.sweep(&mut self.evaluator, store, first, count, follows_options);
            if let Some(Swept { obstacle: Ok(Some(Obstacle::Needs(option))), .. }) = &swept {
                warming.requests += WORK_PER_REQUEST * u64::from(option.kind == first.kind);
            }
            if !std::mem::replace(&mut warming.is_announced, true) {
                self.announce(first.kind, swept.is_some());
            }
            if let Some(swept) = swept {
                self.evaluator.work += swept.done + swept.followed;
                return swept;
            }
        }
        self.evaluator.work += WORK_PER_PART;
        let is_settled = store.grid(first.kind).get(&first.fields).is_some_and(Cell::is_settled);
        let obstacle = Ok((!is_settled).then_some(Obstacle::Unsure));
        Swept { done: is_settled.into(), followed: 0, line: Vec::new(), obstacle }
    }

    /// The moves of a part that leave a value, if native code is worth making for that and can find them.
    pub fn count(&mut self, store: &mut Store, part: &SmallPart, target: u64, limit: usize) -> Option<Result<MovesTo>> {
        let warming = &mut self.code[part.kind][Job::Count as usize];
        if warming.work < self.compile_after {
            let facts = Facts::new(part.fields.iter().map(|&field| WordInterval::point(field as i64)));
            let moves =
                self.evaluator.programs.program(part.kind)?.moves.iter().map(|nest| facts.most_ways(&nest.steps));
            warming.work = moves.fold(warming.work, u64::saturating_add);
        }
        (warming.work >= self.compile_after)
            .then(|| warming.native.count(&mut self.evaluator, store, part, target, limit))?
    }

    pub fn exists(&mut self, part: &SmallPart) -> Result<bool> {
        match self.evaluator.exists(part) {
            Ok(exists) => Ok(exists),
            Err(Halt::Stop(error)) => Err(error),
            Err(Halt::GiveUp) => self.evaluator.interpreter.exists(&part.to_part(self.evaluator.programs.rules())),
        }
    }

    /// Visits the moves of a part that exists, in the interpreter's order.
    pub fn moves(&mut self, part: &SmallPart, visit: Visit<'_>) -> Result<()> {
        let (work_before, mut visited) = (self.evaluator.work, 0);
        let listed = self.evaluator.programs.for_evaluator(part.kind).ok_or(Halt::GiveUp).and_then(|program| {
            self.evaluator.moves(program, part, |rule, parts| {
                visited += 1;
                visit(rule, Remains::Small(parts))
            })
        });
        let outcome = match listed {
            Ok(()) => Ok(()),
            Err(Halt::Stop(error)) => Err(error),
            Err(Halt::GiveUp) => self.interpreted_moves(&part.to_part(self.evaluator.programs.rules()), visited, visit),
        };
        self.code[part.kind][Job::Sweep as usize].work += WORK_PER_PART + self.evaluator.work - work_before;
        outcome
    }

    /// Visits all but the first `skipped` moves of any part that exists.
    pub fn interpreted_moves(&mut self, part: &Part, mut skipped: u64, visit: Visit<'_>) -> Result<()> {
        let (work, mut is_stopped) = (&mut self.evaluator.work, false);
        // `moves_until` would begin a loop that is too long to finish, so an error of our own ends the visit.
        let outcome = self.evaluator.interpreter.moves(part, |found| {
            *work += WORK_PER_PART;
            is_stopped = skipped == 0 && visit(found.rule, Remains::Exact(&found.result))?;
            skipped = skipped.saturating_sub(1);
            if is_stopped { Err(Error::stopped(StopReason::Cancelled)) } else { Ok(()) }
        });
        if is_stopped { Ok(()) } else { outcome }
    }

    /// Tells `--verbose` how each rule of a kind is run from now on.
    fn announce(&self, kind: KindId, is_compiled: bool) {
        let (programs, budget) = (self.evaluator.programs, self.evaluator.meter.budget());
        let declared = &programs.rules().kinds()[kind];
        let Some(program) = programs.program(kind).filter(|_| is_compiled) else {
            return budget.note(|| format!("table of {}: interpreted", declared.name));
        };
        for &rule in &declared.rules {
            budget.note(|| {
                let facts = Facts::of_any_part(program.fields);
                let plans = program.plans.iter().filter(|plan| plan.nest.rule == rule);
                let mut names: Vec<&str> = plans.map(|plan| describe(plan, &facts)).collect();
                names.sort_unstable();
                names.dedup();
                format!("table of {}, {}: {}", declared.name, programs.rules().rules()[rule].label, names.join(" and "))
            });
        }
    }
}

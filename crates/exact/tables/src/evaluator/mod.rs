//! Running programs directly, without compiling them.
//!
//! This serves searches, small tables, where compiling would cost more than it saves, and whatever compiled code
//! hands back.

mod caches;
mod calls;
mod factors;
mod lists;
mod residues;

pub use caches::Caches;
use grundy_core::{Budget, Error, Meter, Result};
use grundy_rules::ir::{FoldOp, UnaryOp};
use grundy_rules::limits::MAX_LOOP;
use grundy_rules::{FieldType, Interpreter, words};
use smallvec::SmallVec;

use crate::parts::SmallPart;
use crate::program::{Nest, Program, Programs, Step, Target, Term, accumulator};

/// Why a program did not finish.
pub enum Halt {
    /// It met an overflow or an error, which the interpreter has to judge.
    GiveUp,
    Stop(Error),
}

pub type Run<T> = Result<T, Halt>;

/// Where to go after one way through some steps.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Next,
    EndLoop,
    Finish,
}

type Body<'b, 'a> = &'b mut dyn FnMut(&mut WordEvaluator<'a>) -> Run<Flow>;

/// Evaluates terms, lists and nests within one budget.
pub struct WordEvaluator<'a> {
    pub programs: &'a Programs,
    pub interpreter: Interpreter<'a>,
    pub meter: Meter,
    pub vars: Vec<i64>,
    /// How many items of loops it has gone through.
    pub work: u64,
    caches: &'a mut Caches,
    /// How many levels of expressions the calls in progress have.
    depth: usize,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Stop(error)
    }
}

impl<'a> WordEvaluator<'a> {
    pub fn new(programs: &'a Programs, caches: &'a mut Caches, budget: &Budget) -> WordEvaluator<'a> {
        let (interpreter, meter) = (Interpreter::new(programs.rules(), budget), budget.meter());
        WordEvaluator { programs, interpreter, meter, vars: Vec::new(), work: 0, caches, depth: 0 }
    }

    /// Makes room for this many variables.
    pub fn reserve(&mut self, vars: usize) {
        self.vars.resize(vars.max(self.vars.len()), 0);
    }

    /// Makes room for `vars` variables, and gives the first ones the values of a part's fields.
    fn load(&mut self, part: &SmallPart, vars: usize) {
        self.reserve(vars);
        let mut words = &part.fields[..];
        for (var, (_, field)) in self.programs.rules().kinds()[part.kind].fields.iter().enumerate() {
            let (own, rest) = words.split_at(if *field == FieldType::Int { 1 } else { 1 + words[0] as usize });
            self.vars[var] = if *field == FieldType::Int { own[0] as i64 } else { self.caches.stash.len() as i64 };
            self.caches.stash.extend(own.iter().filter(|_| *field != FieldType::Int).map(|&word| word as i64));
            words = rest;
        }
    }

    /// Whether a part meets its kind's condition.
    pub fn exists(&mut self, part: &SmallPart) -> Run<bool> {
        let condition = self.programs.condition(part.kind).ok_or(Halt::GiveUp)?;
        if let Term::Const(truth) = condition.term {
            return Ok(truth != 0);
        }
        let (vars, stashed) = (self.spare_list(), self.caches.stash.len());
        let truth = self.with_vars(vars, |evaluator| {
            evaluator.load(part, condition.vars);
            evaluator.term(&condition.term)
        });
        self.caches.stash.truncate(stashed);
        Ok(truth? != 0)
    }

    /// Visits the moves of a part in the interpreter's order, until `visit` returns true.
    pub fn moves(
        &mut self,
        program: &Program,
        part: &SmallPart,
        mut visit: impl FnMut(usize, &[(SmallPart, u64)]) -> Result<bool>,
    ) -> Run<()> {
        self.caches.stash.clear();
        self.load(part, program.vars);
        let mut parts = Vec::new();
        for Nest { rule, steps, target } in &program.moves {
            let flow = self.steps(steps, false, &mut |evaluator| {
                let stop = evaluator.remains(target, &mut parts)? && visit(*rule, &parts)?;
                Ok(if stop { Flow::Finish } else { Flow::Next })
            })?;
            if flow == Flow::Finish {
                break;
            }
        }
        Ok(())
    }

    /// Puts the parts of a target, with their copies, in `parts`, and says whether they all exist.
    pub fn remains(&mut self, target: &Target, parts: &mut Vec<(SmallPart, u64)>) -> Run<bool> {
        parts.clear();
        self.meter.add(3)?;
        self.gather(target, 1, parts)?;
        if parts.iter().any(|(part, _)| part.fields.iter().any(|&field| (field as i64) < 0)) {
            return Ok(false);
        }
        for (part, _) in parts {
            if !self.exists(part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Appends the parts of a target. A negative field is kept as its two's complement.
    fn gather(&mut self, target: &Target, copies: u64, parts: &mut Vec<(SmallPart, u64)>) -> Run<()> {
        match target {
            Target::Part(kind, terms) => {
                let mut fields = SmallVec::new();
                for (term, (_, field)) in terms.iter().zip(&self.programs.rules().kinds()[*kind].fields) {
                    let value = self.term(term)?;
                    if *field == FieldType::Int {
                        fields.push(value as u64);
                    } else {
                        let items = self.stashed(value);
                        fields.reserve_exact(1 + items.len());
                        fields.push(items.len() as u64);
                        fields.extend(items.iter().map(|&item| item as u64));
                    }
                }
                parts.push((SmallPart { kind: *kind, fields }, copies));
                Ok(())
            }
            Target::Sum(all) => all.iter().try_for_each(|target| self.gather(target, copies, parts)),
            Target::If(condition, then, otherwise) => {
                let branch = if self.term(condition)? != 0 { then } else { otherwise };
                self.gather(branch, copies, parts)
            }
            Target::Copies(count, inner) => {
                let copies = u64::try_from(self.term(count)?).ok().and_then(|count| count.checked_mul(copies));
                self.gather(inner, copies.ok_or(Halt::GiveUp)?, parts)
            }
            Target::Gather(steps, inner) => self
                .steps(steps, false, &mut |evaluator| evaluator.gather(inner, copies, parts).map(|()| Flow::Next))
                .map(drop),
        }
    }

    #[inline]
    pub fn term(&mut self, term: &Term) -> Run<i64> {
        match term {
            Term::Const(value) => Ok(*value),
            Term::Var(var) => Ok(self.vars[*var]),
            _ => self.compound(term),
        }
    }

    fn compound(&mut self, term: &Term) -> Run<i64> {
        let value = match term {
            Term::Const(_) | Term::Var(_) => return self.term(term),
            Term::Unary(UnaryOp::IsPrime, operand) => {
                let number = self.term(operand)?;
                Some(self.caches.factoriser.is_prime(number, &mut self.meter)?.into())
            }
            Term::Unary(op, operand) => words::unary(*op, self.term(operand)?),
            Term::Arith(op, left, right) => words::arithmetic(*op, self.term(left)?, self.term(right)?),
            Term::Compare(op, left, right) => Some(op.holds(&self.term(left)?, &self.term(right)?).into()),
            Term::If(condition, then, otherwise) => {
                let branch = if self.term(condition)? != 0 { then } else { otherwise };
                return self.term(branch);
            }
            Term::Let(var, value, body) => {
                self.vars[*var] = self.term(value)?;
                return self.term(body);
            }
            Term::Fold(op, steps, item) => self.fold(*op, steps, item)?,
            Term::Threshold(var, terms) => return self.threshold(*var, terms),
            Term::Len(list) => Some(self.read(list, <[i64]>::len)? as i64),
            Term::Item(list, index) => {
                let index = usize::try_from(self.term(index)?).unwrap_or(usize::MAX);
                self.read(list, |items| items.get(index).copied())?
            }
            Term::Stash(list) => return self.stash(list),
            Term::Call(id, arguments) => return self.call(*id, arguments),
            Term::Foreign(foreign) => return self.foreign_number(foreign),
        };
        value.ok_or(Halt::GiveUp)
    }

    fn fold(&mut self, op: FoldOp, steps: &[Step], item: &Term) -> Run<Option<i64>> {
        let Some((combine, mut total)) = accumulator(op) else {
            let decisive = i64::from(op == FoldOp::Any);
            let flow = self.steps(steps, true, &mut |evaluator| {
                Ok(if evaluator.term(item)? == decisive { Flow::Finish } else { Flow::Next })
            })?;
            return Ok(Some(if flow == Flow::Finish { decisive } else { 1 - decisive }));
        };
        self.steps(steps, false, &mut |evaluator| {
            let item = evaluator.term(item)?;
            total =
                Some(total.map_or(Some(item), |total| words::arithmetic(combine, total, item)).ok_or(Halt::GiveUp)?);
            Ok(Flow::Next)
        })?;
        Ok(total)
    }

    /// Searches outwards from where the variable was left, since a bound moves little from one part to the next.
    fn threshold(&mut self, var: usize, [low, high, test]: &[Term; 3]) -> Run<i64> {
        let low = self.term(low)?;
        // The answer lies in `least..=most`.
        let (mut least, mut most) = (low, self.term(high)?.checked_add(1).ok_or(Halt::GiveUp)?.max(low));
        let (mut guess, mut stride) = (self.vars[var], 1i64);
        while least < most {
            let is_near = stride == 1 || (least..most).contains(&guess);
            let probe = if is_near { guess.clamp(least, most - 1) } else { least + (most.abs_diff(least) / 2) as i64 };
            self.vars[var] = probe;
            if self.term(test)? != 0 {
                (most, guess) = (probe, probe.saturating_sub(stride));
            } else {
                (least, guess) = (probe + 1, probe.saturating_add(stride));
            }
            stride = stride.saturating_mul(2);
        }
        self.vars[var] = least;
        Ok(least)
    }

    /// Runs `body` once for each way through the steps. Only if it `may_finish` early is a hopeless loop begun.
    fn steps(&mut self, steps: &[Step], may_finish: bool, body: Body<'_, 'a>) -> Run<Flow> {
        for (at, step) in steps.iter().enumerate() {
            let rest = &steps[at + 1..];
            match step {
                Step::Let(var, value) => self.vars[*var] = self.term(value)?,
                Step::If(condition) if self.term(condition)? == 0 => return Ok(Flow::Next),
                Step::While(condition) if self.term(condition)? == 0 => return Ok(Flow::EndLoop),
                Step::If(_) | Step::While(_) => {}
                Step::For(var, low, high) => {
                    let (low, high) = (self.term(low)?, self.term(high)?);
                    if low < high && high.abs_diff(low) >= MAX_LOOP && !may_finish && !Step::may_end_loop(rest) {
                        return Err(Halt::GiveUp);
                    }
                    return self.each(*var, low..=high, rest, may_finish, body);
                }
                Step::Each(var, list) => {
                    return self.with_list(list, |evaluator, items| {
                        evaluator.each(*var, items.iter().copied(), rest, may_finish, body)
                    });
                }
            }
        }
        body(self)
    }

    fn each(
        &mut self,
        var: usize,
        items: impl Iterator<Item = i64>,
        rest: &[Step],
        may_finish: bool,
        body: Body<'_, 'a>,
    ) -> Run<Flow> {
        let stashed = self.caches.stash.len();
        for item in items {
            self.caches.stash.truncate(stashed);
            self.meter.tick()?;
            self.work += 1;
            self.vars[var] = item;
            match self.steps(rest, may_finish, body)? {
                Flow::Next => {}
                Flow::EndLoop => break,
                Flow::Finish => return Ok(Flow::Finish),
            }
        }
        Ok(Flow::Next)
    }
}

//! Finding and replacing the variables in a program.

use super::{Condition, Foreign, List, Step, Target, Term, Var};

/// Gives the term that replaces a variable, if any does.
pub type Replacement<'a> = &'a dyn Fn(Var) -> Option<Term>;

/// A piece of a program.
pub trait Walk: Sized {
    /// Visits every term and step in it.
    fn walk(&self, visit: &mut dyn FnMut(Visited<'_>));

    /// A copy with variables replaced, all at once, and constants folded.
    fn replace(&self, by: Replacement<'_>) -> Self;

    fn substitute(&self, var: Var, value: &Term) -> Self {
        self.replace(&|read| (read == var).then(|| value.clone()))
    }

    /// The variables that it reads and does not bind, ascending.
    fn free_vars(&self) -> Vec<Var> {
        let (mut read, mut bound) = (Vec::new(), Vec::new());
        self.walk(&mut |visited| match visited {
            Visited::Term(Term::Var(var)) => read.push(*var),
            Visited::Term(Term::Let(var, ..) | Term::Threshold(var, _)) => bound.push(*var),
            Visited::Step(step) => bound.extend(step.binds()),
            Visited::Term(_) => {}
        });
        read.sort_unstable();
        read.dedup();
        read.retain(|var| !bound.contains(var));
        read
    }

    fn reads(&self, var: Var) -> bool {
        self.has(|term| *term == Term::Var(var))
    }

    /// Whether some term in it passes a test.
    fn has(&self, test: impl Fn(&Term) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |visited| found |= matches!(visited, Visited::Term(term) if test(term)));
        found
    }

    /// How many terms and steps it has.
    fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }
}

#[derive(Clone, Copy)]
pub enum Visited<'a> {
    Term(&'a Term),
    Step(&'a Step),
}

fn walk_both(first: &impl Walk, second: &impl Walk, visit: &mut dyn FnMut(Visited<'_>)) {
    first.walk(visit);
    second.walk(visit);
}

impl<T: Walk> Walk for Vec<T> {
    fn walk(&self, visit: &mut dyn FnMut(Visited<'_>)) {
        self.iter().for_each(|item| item.walk(visit));
    }

    fn replace(&self, by: Replacement<'_>) -> Vec<T> {
        self.iter().map(|item| item.replace(by)).collect()
    }
}

impl Walk for Term {
    fn walk(&self, visit: &mut dyn FnMut(Visited<'_>)) {
        visit(Visited::Term(self));
        match self {
            Term::Const(_) | Term::Var(_) => {}
            Term::Unary(_, a) => a.walk(visit),
            Term::Arith(_, a, b) | Term::Compare(_, a, b) | Term::Let(_, a, b) => walk_both(&**a, &**b, visit),
            Term::If(a, b, c) => [a, b, c].iter().for_each(|term| term.walk(visit)),
            Term::Fold(_, steps, item) => walk_both(steps, &**item, visit),
            Term::Threshold(_, terms) => terms.iter().for_each(|term| term.walk(visit)),
            Term::Len(list) | Term::Stash(list) => list.walk(visit),
            Term::Item(list, index) => walk_both(&**list, &**index, visit),
            Term::Call(_, inputs) | Term::Foreign(Foreign { inputs, .. }) => inputs.walk(visit),
        }
    }

    fn replace(&self, by: Replacement<'_>) -> Term {
        match self {
            Term::Const(_) => self.clone(),
            Term::Var(var) => by(*var).unwrap_or(Term::Var(*var)),
            Term::Unary(op, a) => Term::unary(*op, a.replace(by)),
            Term::Arith(op, a, b) => Term::arith(*op, a.replace(by), b.replace(by)),
            Term::Compare(op, a, b) => Term::compare(*op, a.replace(by), b.replace(by)),
            Term::If(a, b, c) => Term::choose(a.replace(by), b.replace(by), c.replace(by)),
            Term::Let(var, a, b) => Term::Let(*var, a.replace(by).into(), b.replace(by).into()),
            Term::Fold(op, steps, item) => Term::Fold(*op, steps.replace(by), item.replace(by).into()),
            Term::Threshold(var, terms) => Term::Threshold(*var, terms.each_ref().map(|term| term.replace(by)).into()),
            Term::Len(list) => Term::Len(list.replace(by).into()),
            Term::Item(list, index) => Term::item(list.replace(by), index.replace(by)),
            Term::Stash(list) => Term::Stash(list.replace(by).into()),
            Term::Call(id, arguments) => Term::Call(*id, arguments.replace(by)),
            Term::Foreign(foreign) => Term::Foreign(foreign.replace(by)),
        }
    }
}

impl Foreign {
    fn replace(&self, by: Replacement<'_>) -> Foreign {
        Foreign { expr: self.expr.clone(), inputs: self.inputs.replace(by) }
    }
}

impl Walk for List {
    fn walk(&self, visit: &mut dyn FnMut(Visited<'_>)) {
        match self {
            List::Const(_) => {}
            List::Items(items) | List::Foreign(Foreign { inputs: items, .. }) => items.walk(visit),
            List::Collect(steps, item) => walk_both(steps, item, visit),
            List::Range(low, high) | List::Congruent { number: low, last: high, .. } => walk_both(low, high, visit),
            List::Stashed(handle) => handle.walk(visit),
            List::Changed(_, inner, arguments) => walk_both(&**inner, arguments, visit),
            List::Distinct(inner) => inner.walk(visit),
            List::Divisors { of: a, .. } | List::PrimeFactors(a) | List::Primes(a) | List::Filtered(_, a) => {
                a.walk(visit);
            }
        }
    }

    fn replace(&self, by: Replacement<'_>) -> List {
        match self {
            List::Const(_) => self.clone(),
            List::Items(items) => List::Items(items.replace(by)),
            List::Collect(steps, item) => List::Collect(steps.replace(by), item.replace(by)),
            List::Range(low, high) => List::Range(low.replace(by), high.replace(by)),
            List::Stashed(handle) => List::Stashed(handle.replace(by)),
            List::Changed(op, inner, arguments) => List::changed(*op, inner.replace(by), arguments.replace(by)),
            List::Distinct(inner) => List::Distinct(inner.replace(by).into()),
            List::Divisors { of, sorted } => List::Divisors { of: of.replace(by), sorted: *sorted },
            List::PrimeFactors(of) => List::PrimeFactors(of.replace(by)),
            List::Primes(last) => List::Primes(last.replace(by)),
            List::Filtered(filter, last) => List::Filtered(filter.clone(), last.replace(by)),
            List::Congruent { congruence, number, last } => {
                List::Congruent { congruence: congruence.clone(), number: number.replace(by), last: last.replace(by) }
            }
            List::Foreign(foreign) => List::Foreign(foreign.replace(by)),
        }
    }
}

impl Walk for Step {
    fn walk(&self, visit: &mut dyn FnMut(Visited<'_>)) {
        visit(Visited::Step(self));
        match self {
            Step::Let(_, term) | Step::If(term) | Step::While(term) => term.walk(visit),
            Step::For(_, low, high) => walk_both(low, high, visit),
            Step::Each(_, list) => list.walk(visit),
        }
    }

    fn replace(&self, by: Replacement<'_>) -> Step {
        match self {
            Step::Let(var, value) => Step::Let(*var, value.replace(by)),
            Step::If(condition) => Step::If(condition.replace(by)),
            Step::While(condition) => Step::While(condition.replace(by)),
            Step::For(var, low, high) => Step::For(*var, low.replace(by), high.replace(by)),
            Step::Each(var, list) => Step::Each(*var, list.replace(by)),
        }
    }
}

impl Walk for Target {
    fn walk(&self, visit: &mut dyn FnMut(Visited<'_>)) {
        match self {
            Target::Part(_, fields) => fields.walk(visit),
            Target::Sum(all) => all.walk(visit),
            Target::If(condition, then, otherwise) => {
                condition.walk(visit);
                walk_both(&**then, &**otherwise, visit);
            }
            Target::Copies(count, inner) => walk_both(count, &**inner, visit),
            Target::Gather(steps, inner) => walk_both(steps, &**inner, visit),
        }
    }

    fn replace(&self, by: Replacement<'_>) -> Target {
        match self {
            Target::Part(kind, fields) => Target::Part(*kind, fields.replace(by)),
            Target::Sum(all) => Target::Sum(all.replace(by)),
            Target::If(condition, then, otherwise) => {
                Target::If(condition.replace(by), then.replace(by).into(), otherwise.replace(by).into())
            }
            Target::Copies(count, inner) => Target::Copies(count.replace(by), inner.replace(by).into()),
            Target::Gather(steps, inner) => Target::Gather(steps.replace(by), inner.replace(by).into()),
        }
    }
}

impl Condition {
    /// The test of the part with these fields, unless it has variables of its own, which would clash with a rule's.
    pub fn of_part(&self, fields: &[Term]) -> Option<Term> {
        (self.vars == fields.len()).then(|| self.term.replace(&|field| Some(fields[field].clone())))
    }
}

//! Recognising a loop over k whose test is `(x + f(k)) % m(k) == r`. Each k then passes for evenly spaced x.

use std::sync::Arc;

use super::rewrite::as_congruence;
use super::{Planner, SHORT_LOOP};
use crate::program::{Congruence, LinearInVar, List, Nest, Step, Term, Walk};

/// The most terms in a test with its `let`s written out. Each `let` could double them.
const MAX_SIZE: usize = 64;

impl Planner<'_> {
    /// The nest with its loop at `at` going only through the items that a sieve finds. The test itself stays.
    pub(super) fn sieve_of_residues(&self, nest: &Nest, at: usize) -> Option<Vec<Nest>> {
        let header @ &Step::For(var, Term::Const(first), ref last) = &nest.steps[at] else { return None };
        let (outside, body) = (self.facts.inside(&nest.steps[..at]), &nest.steps[at + 1..]);
        let mut facts = outside.clone();
        if outside.most_items(header) <= SHORT_LOOP || !facts.enter(header) || Step::may_end_loop(body) {
            return None;
        }
        let in_loop = facts.clone();
        // What is skipped must be total, up to and with the test.
        let mut skippable = body.iter().take_while(|step| !step.is_loop() && facts.enter(step)).enumerate();
        let (number, residue, modulus) = skippable.find_map(|(index, step)| {
            let Step::If(test) = step else { return None };
            let test = with_lets_written_out(test, &body[..index])?;
            let (dividend, modulus, remainder) = as_congruence(&test)?;
            let is_rising = LinearInVar::of(modulus, var).is_some_and(|linear| linear.slope > 0);
            let (offset, number) = LinearInVar::separated(dividend, var)?;
            let has_no_more = |term: &Term| term.free_vars().iter().all(|&read| read == var) && in_loop.is_total(term);
            let is_sound = [&offset, modulus].into_iter().all(has_no_more) && in_loop.range(modulus).low >= 1;
            (is_rising && is_sound && outside.is_total(&number))
                .then(|| (number, Term::Const(remainder) - offset, modulus.clone()))
        })?;
        let congruence = Arc::new(Congruence { var, first, residue, modulus });
        Some(vec![nest.spliced(at, [Step::Each(var, List::Congruent { congruence, number, last: last.clone() })])])
    }
}

fn with_lets_written_out(term: &Term, before: &[Step]) -> Option<Term> {
    before.iter().try_rfold(term.clone(), |term, step| match step {
        Step::Let(var, value) => Some(term.substitute(*var, value)).filter(|term| term.size() <= MAX_SIZE),
        _ => Some(term),
    })
}

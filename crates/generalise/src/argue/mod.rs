//! Finding the hints that the kernel needs to prove a law, from positions at which the law has held.

mod columns;
mod measure;
mod picks;
mod serving;
mod strategy;
mod tree;

use grundy_core::{Budget, Error, Int, Result};
use grundy_kernel::{Argument, Doubt, GeneralLaw, Gives, PlannedMove, Proved, Prover};
use grundy_rules::{Interpreter, Part};
use picks::Taste;
use tree::Promise;

use crate::domain::Domain;
use crate::hints::Hints;
use crate::step::{Verdict, check};
use crate::testing::{Setback, Turn};

/// How often a hint is guessed again, with the position that the prover had its doubts about.
const RETRIES: usize = 4;

/// How many promises of each player the moves are fitted to.
const PROMISES: usize = 90;

#[expect(clippy::large_enum_variant, reason = "few are made, and none is stored in bulk")]
pub(crate) enum Attempt {
    Proved(Proved<GeneralLaw>, Argument),
    /// The prover's doubt has led to a real position that the law does not survive.
    Setback(Setback),
    /// With the reason.
    Unproved(String),
    /// The same, where it is not shown that play ends.
    MayNotEnd(String),
}

struct Arguer<'a> {
    law: &'a GeneralLaw,
    domain: &'a Domain,
    budget: &'a Budget,
    /// For each player.
    promises: Vec<Vec<Promise>>,
    steps: Vec<(Part, Part)>,
}

impl Arguer<'_> {
    /// Learns from a position, unless the law fails there. Only some of its promises are taken, unless it `is_telling`.
    fn add(&mut self, (part, mover): Turn, is_telling: bool) -> Result<Option<Setback>> {
        let (stated, moves) = match check(self.law, &part, mover, 300_000, self.budget)? {
            Verdict::Holds(stated, moves) => (stated, moves),
            Verdict::HoldsInPart => return Ok(None),
            Verdict::Fails => return Ok(Some(Setback::Fails((part, mover)))),
            Verdict::Leaves(outside) => return Ok(Some(Setback::Leaves(outside))),
        };
        let (convention, offset) = (self.law.family().rules().convention(), self.steps.len());
        let every = if is_telling { 1 } else { moves.len().div_ceil(4).max(1) };
        let results = moves.iter().skip(offset % every).step_by(every).flat_map(|(ply, _)| &ply.result.terms);
        self.steps.extend(results.map(|(after, _)| (part.clone(), after.clone())));
        let targets = match u64::try_from(&stated) {
            Ok(value @ 1..) if self.law.gives() == Gives::Value && is_telling => {
                (0..value.min(30)).map(Int::from).collect()
            }
            Ok(value @ 1..) if self.law.gives() == Gives::Value => vec![(offset as u64 % value).into()],
            _ if self.law.gives() == Gives::Value || moves.is_empty() => Vec::new(),
            // Under normal play a lost position promises nothing.
            _ if stated == Int::NEG_ONE && !convention.is_scoring && !convention.is_misere => Vec::new(),
            _ => vec![stated],
        };
        if is_telling || self.promises[mover].len() < PROMISES {
            self.promises[mover].extend(targets.into_iter().map(|target| Promise { part: part.clone(), target }));
        }
        Ok(None)
    }

    /// Tries a step of the proof, with new hints while its doubts teach something. `None` means that it has passed.
    fn persist(
        &mut self,
        retries: usize,
        mut step: impl FnMut(&Self) -> Result<Result<Option<Doubt>, &'static str>>,
    ) -> Result<Option<Attempt>> {
        let mut reason = String::new();
        for _ in 0..retries {
            let doubt = match step(self)? {
                Ok(None) => return Ok(None),
                Ok(Some(doubt)) => doubt,
                Err(lack) => return Ok(Some(Attempt::Unproved(lack.to_owned()))),
            };
            let interpreter = &mut Interpreter::new(self.law.family().rules(), self.budget);
            let is_new = |(part, _): &Turn| self.steps.iter().all(|step| step.0 != *part);
            reason = doubt.reason;
            let Some(suspect) =
                doubt.suspect.filter(is_new).filter(|it| self.domain.has(&it.0, interpreter) == Ok(true))
            else {
                break;
            };
            if let Some(setback) = self.add(suspect, true)? {
                return Ok(Some(Attempt::Setback(setback)));
            }
        }
        Ok(Some(Attempt::Unproved(reason)))
    }
}

/// Tries to prove a law, which has held at the positions in `seen`.
pub(crate) fn attempt(
    law: &GeneralLaw,
    domain: &Domain,
    hints: &Hints,
    seen: &[Turn],
    budget: &Budget,
) -> Result<Attempt> {
    match try_all_steps(law, domain, hints, seen, budget) {
        Err(stop @ Error::Stopped(_)) if stop.wants_steps() => {
            Ok(Attempt::Unproved("the proof took too long".to_owned()))
        }
        Err(error) => budget.check().map(|()| Attempt::Unproved(error.message())),
        attempt => attempt,
    }
}

fn try_all_steps(law: &GeneralLaw, domain: &Domain, hints: &Hints, seen: &[Turn], budget: &Budget) -> Result<Attempt> {
    let (family, mut prover) = (law.family(), Prover::new(law, budget)?);
    let mut arguer = Arguer { law, domain, budget, promises: vec![Vec::new(); family.movers()], steps: Vec::new() };
    if let Some(failed) = arguer.persist(1, |_| prover.show_safety().map(Ok))? {
        return Ok(failed);
    }
    // Those at its two ends differ in size.
    for turn in seen.iter().zip(seen.iter().rev()).flat_map(<[_; 2]>::from).take(seen.len()) {
        if arguer.promises[turn.1].len() < PROMISES
            && arguer.steps.len() < 1500
            && let Some(setback) = arguer.add(turn.clone(), false)?
        {
            return Ok(Attempt::Setback(setback));
        }
    }
    let ends = |it: &Arguer<'_>| match measure::measure(family, &domain.drawer.letters, &it.steps, budget)? {
        Some(measure) => prover.show_an_end(&measure).map(Ok),
        None => Ok(Err("no measure was found that shows that play ends")),
    };
    if let Some(failed) = arguer.persist(RETRIES, ends)? {
        return Ok(if let Attempt::Unproved(reason) = failed { Attempt::MayNotEnd(reason) } else { failed });
    }
    let (mut moves, mut failed, mut refused) = (Vec::new(), None, None::<(Vec<PlannedMove>, Doubt)>);
    // Few long moves give the quickest proof, but where they are wrong each doubt about them is slow to find.
    for (taste, retries) in [(Taste::FewMoves, 1), (Taste::ShortMoves, RETRIES), (Taste::FewMoves, RETRIES)] {
        let mut counts = vec![usize::MAX; family.movers()];
        let reaches = |it: &Arguer<'_>| {
            for (mover, promises) in it.promises.iter().enumerate() {
                let is_first = counts[mover] == usize::MAX;
                if std::mem::replace(&mut counts[mover], promises.len()) != promises.len() {
                    let Some(own) = strategy::moves(law, mover, promises, (hints, taste), budget)? else {
                        return Ok(Err("no formula was found for the move that the law promises"));
                    };
                    // A move too many only slows the proof, so the short ones are kept once some have been refused.
                    let is_added = !is_first && matches!(taste, Taste::ShortMoves);
                    moves.retain(|old: &PlannedMove| !own.contains(old) && (old.mover != mover || is_added));
                    moves.splice(..0, own);
                }
            }
            if let Some((_, doubt)) = refused.as_ref().filter(|it| moves.iter().all(|own| it.0.contains(own))) {
                return Ok(Ok(Some(Doubt::clone(doubt))));
            }
            budget.note(|| format!("trying the moves {moves:?}"));
            let doubt = prover.show_moves(&moves)?;
            refused = doubt.clone().map(|doubt| (moves.clone(), doubt));
            Ok(Ok(doubt))
        };
        failed = arguer.persist(retries, reaches)?;
        if !matches!(failed, Some(Attempt::Unproved(_))) {
            break;
        }
    }
    if matches!(failed, Some(Attempt::Unproved(_))) {
        let serving = serving::moves(law);
        budget.note(|| format!("trying the moves {serving:?}"));
        if !serving.is_empty() && prover.show_moves(&serving)?.is_none() {
            failed = None;
        }
    }
    let proved = || prover.finish().map(|(proved, argument)| Attempt::Proved(proved, argument));
    Ok(failed.or_else(proved).expect("each step has passed"))
}

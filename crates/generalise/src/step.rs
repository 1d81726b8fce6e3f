//! The check of a law at one position, against what it says of the moves from there. It needs no table.

use grundy_core::{Budget, Error, Int, Result, mex};
use grundy_kernel::{GeneralLaw, Gives};
use grundy_rules::{Interpreter, Part, Ply, State, Value};

pub(crate) enum Verdict {
    /// Each move is listed with its worth by the law: the value that it leaves, or its result for its maker.
    Holds(Int, Vec<(Ply, Int)>),
    /// The law holds of the moves that were looked at.
    HoldsInPart,
    /// It is wrong here, or after some move.
    Fails,
    /// A move leaves this part, which the law does not cover.
    Leaves(Part),
}

/// A law, and an interpreter for it.
pub(crate) struct Reader<'l> {
    pub law: &'l GeneralLaw,
    interpreter: Interpreter<'l>,
}

impl<'l> Reader<'l> {
    pub fn new(law: &'l GeneralLaw, budget: &Budget) -> Reader<'l> {
        Reader { law, interpreter: Interpreter::new(law.family().rules(), budget) }
    }

    pub fn at(&mut self, part: &Part, mover: usize) -> Result<Int> {
        self.law.at(part, mover, &mut self.interpreter)
    }

    /// The worth of a move by the law, or else a part that it leaves and that the law does not cover.
    pub fn worth(&mut self, ply: &Ply, mover: usize) -> Result<Result<Int, Part>> {
        let (law, convention) = (self.law, self.law.family().rules().convention());
        let (next, parts) = (convention.next_mover(mover, ply.again), Vec::from_iter(ply.result.present()));
        for (part, copies) in &parts {
            let is_alone = parts.len() == 1 && copies.is_one() || law.gives() == Gives::Value;
            if !is_alone || part.kind != law.family().kind_id() || !law.covers(part, &mut self.interpreter)? {
                return Ok(Err(part.clone()));
            }
        }
        Ok(Ok(match (ply.ending, convention.impartial().filter(|_| law.gives() == Gives::Value), parts.first()) {
            (Some(ending), ..) => (ending as i8).into(),
            (_, Some(impartial), _) => impartial.total(&ply.result, |part| self.at(part, 0))?,
            (.., Some((part, _))) => ply.result_from(self.at(part, next)?),
            _ => ply
                .result_from(self.interpreter.result_when_stuck(&State { position: Default::default(), mover: next })?),
        }))
    }
}

/// The numbers at which a long loop is tried.
fn landmarks(part: &Part) -> Vec<Int> {
    let numbers = Vec::from_iter(part.numbers().take(6));
    let related = numbers
        .iter()
        .flat_map(|&a| [a.clone(), a / 2].into_iter().chain(numbers.iter().flat_map(move |&b| [a - b, a ^ b])));
    let mut all =
        Vec::from_iter(related.chain([Int::from(2)]).flat_map(|number| (-2..=2).map(move |near| &number + near)));
    all.sort_unstable();
    all.dedup();
    all
}

/// Checks a part that the law covers, within about `steps`. A fault of the law or the rules is a failure.
pub(crate) fn check(law: &GeneralLaw, part: &Part, mover: usize, steps: u64, budget: &Budget) -> Result<Verdict> {
    let mut verdict = Verdict::HoldsInPart;
    let is_huge = part.numbers().any(|number| *number > Int::from(steps));
    for candidates in [None].into_iter().chain(is_huge.then(|| Some(landmarks(part)))) {
        let attempt = budget.attempt().with_steps(if is_huge && candidates.is_none() { steps / 8 } else { steps });
        verdict = match check_moves(law, part, mover, candidates.as_deref(), &attempt) {
            Err(Error::Input(_)) => Verdict::Fails,
            Err(_) => budget.check().map(|()| Verdict::HoldsInPart)?,
            Ok(verdict) => verdict,
        };
        if !matches!(verdict, Verdict::HoldsInPart) {
            break;
        }
    }
    Ok(verdict)
}

fn check_moves(
    law: &GeneralLaw,
    part: &Part,
    mover: usize,
    candidates: Option<&[Int]>,
    budget: &Budget,
) -> Result<Verdict> {
    let (reader, mut mover_of) = (&mut Reader::new(law, budget), Interpreter::new(law.family().rules(), budget));
    let (stated, is_of_values, mut moves, mut early) =
        (reader.at(part, mover)?, law.gives() == Gives::Value, Vec::new(), None);
    let visit = |ply: Ply| {
        budget.spend(20 + part.fields.iter().filter_map(Value::length).sum::<usize>() as u64)?;
        match reader.worth(&ply, mover)? {
            Err(outside) => early = Some(Verdict::Leaves(outside)),
            Ok(worth) if is_of_values && worth == stated || !is_of_values && worth > stated => {
                early = Some(Verdict::Fails)
            }
            Ok(worth) => moves.push((ply, worth)),
        }
        Ok(early.is_some())
    };
    match candidates {
        Some(candidates) => mover_of.plies_among(part, mover, candidates, visit)?,
        None => mover_of.plies(part, mover, false, visit)?,
    };
    if let Some(verdict) = early.or(candidates.map(|_| Verdict::HoldsInPart)) {
        return Ok(verdict);
    }
    let exact = match moves.iter().map(|it| &it.1).max() {
        _ if is_of_values => mex(moves.iter().filter_map(|it| u64::try_from(&it.1).ok())).into(),
        Some(best) => best.clone(),
        None => mover_of.result_when_stuck(&State { position: part.clone().into(), mover })?,
    };
    Ok(if exact == stated { Verdict::Holds(stated, moves) } else { Verdict::Fails })
}

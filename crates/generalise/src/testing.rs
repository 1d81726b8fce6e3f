//! Testing a law far beyond any table, along random lines of play.

use grundy_core::{Budget, Result};
use grundy_kernel::GeneralLaw;
use grundy_rules::{Interpreter, Part};

use crate::domain::Domain;
use crate::draw::{Size, size_of_values, smaller};
use crate::step::{Verdict, check};

/// What the check of one position may take.
const STEPS: u64 = 60_000;

/// A position and its mover.
pub(crate) type Turn = (Part, usize);

/// What a law has survived.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    /// How many positions it was checked at with all their moves, and how large those were.
    pub whole: usize,
    pub length: usize,
    pub top: i64,
    /// The same for those at which only some moves were tried.
    pub partial: usize,
    pub partial_length: usize,
    pub partial_top: i64,
}

pub(crate) enum Setback {
    /// The law is wrong at this position, or one move after it.
    Fails(Turn),
    /// A move leads to this part, which it does not cover.
    Leaves(Part),
}

/// Mostly sizes at which all moves can be listed, and some with long lists or huge numbers.
fn some_size(domain: &mut Domain, is_far: bool) -> Size {
    let (has_lists, near) = (domain.drawer.has_lists(), domain.drawer.rng.choice(&domain.drawer.constants).copied());
    let rng = &mut domain.drawer.rng;
    let near = near.filter(|&it| it < 100).map_or(12, |it| it + rng.i64(0..5));
    let (length, top) = match rng.u8(..if is_far { 12 } else { 6 }) {
        0..=2 if !has_lists => (0, rng.i64(10..200)),
        3..=8 if !has_lists => (0, rng.i64(10..if is_far { 3000 } else { 600 })),
        0 | 1 => (rng.usize(..8), rng.i64(2..16)),
        2 => (rng.usize(..5), rng.i64(10..60)),
        3 | 4 => (rng.usize(5..16), rng.i64(1..6)),
        5 => (near as usize, near),
        6 | 7 => (rng.usize(12..48), rng.i64(1..5)),
        8 => (rng.usize(1..5), rng.i64(50..400)),
        9 if has_lists => (rng.usize(100..400), rng.i64(1..1000)),
        _ => (rng.usize(1..9), 1 << rng.u32(12..61)),
    };
    Size { length, top }
}

/// Plays lines for about `steps`. Most random positions are won, so it goes on by best moves, which reach the lost ones.
/// The positions that were checked in full go into `seen`.
pub(crate) fn test(
    law: &GeneralLaw,
    domain: &mut Domain,
    (steps, is_far): (u64, bool),
    record: &mut Record,
    seen: &mut Vec<Turn>,
    budget: &Budget,
) -> Result<Option<Setback>> {
    let (counted, family) = (&budget.attempt().with_steps(u64::MAX), law.family());
    let (interpreter, convention) = (&mut Interpreter::new(family.rules(), counted), family.rules().convention());
    while counted.steps_spent() < steps {
        counted.spend(500)?;
        let (size, mover) = (some_size(domain, is_far), domain.drawer.rng.usize(..family.movers()));
        let mut next = domain.draw(size, interpreter)?.map(|part| (part, mover));
        for _ in 0..4 {
            let Some((part, mover)) = next.take() else { break };
            let Size { length, top } = size_of_values(&part.fields);
            match check(law, &part, mover, STEPS, counted)? {
                Verdict::Fails => return Ok(Some(Setback::Fails((part, mover)))),
                Verdict::Leaves(outside) => return Ok(Some(Setback::Leaves(outside))),
                Verdict::HoldsInPart => {
                    (record.partial_length, record.partial_top) =
                        (record.partial_length.max(length), record.partial_top.max(top));
                    record.partial += 1;
                }
                Verdict::Holds(stated, mut moves) => {
                    (record.whole, record.length, record.top) =
                        (record.whole + 1, record.length.max(length), record.top.max(top));
                    seen.extend((moves.len() < 150).then_some((part, mover)));
                    domain.drawer.rng.shuffle(&mut moves);
                    let best = moves.into_iter().min_by_key(|(_, worth)| *worth != stated && !worth.is_zero());
                    next = best.and_then(|(mut ply, _)| {
                        Some((ply.result.terms.pop()?.0, convention.next_mover(mover, ply.again)))
                    });
                    next = next
                        .filter(|(part, _)| part.kind == family.kind_id() && domain.has(part, interpreter) == Ok(true));
                }
            }
        }
    }
    Ok(None)
}

/// A smaller position at which the law fails too, if one is found within about `steps`.
pub(crate) fn shrunk(
    law: &GeneralLaw,
    domain: &Domain,
    (mut part, mover): Turn,
    steps: u64,
    budget: &Budget,
) -> Result<Turn> {
    let counted = &budget.attempt().with_steps(u64::MAX);
    let interpreter = &mut Interpreter::new(law.family().rules(), counted);
    'smaller: while counted.steps_spent() < steps && size_of_values(&part.fields).length < 1000 {
        for other in smaller(&part.fields, &domain.drawer.fields).into_iter().map(|fields| domain.part(fields)) {
            if counted.steps_spent() < steps
                && domain.has(&other, interpreter)?
                && matches!(check(law, &other, mover, STEPS, counted)?, Verdict::Fails)
            {
                part = other;
                continue 'smaller;
            }
        }
        break;
    }
    Ok((part, mover))
}

//! Whether a table is the right method, and what it would cost.

use grundy_rules::ir::{ArithOp, KindId};

use crate::parts::SmallPart;
use crate::plan::{Method, Plan, Shape};
use crate::program::{Facts, List, Nest, Program, Programs, Step, Target, Term, Walk, WordInterval};
use crate::store::{Region, Width};

/// A table of at most this many steps is always good enough.
const CHEAP: u64 = 20_000;

/// How many cells of a table cost as much as one part in a search.
const CELLS_PER_SEARCHED: f64 = 64.0;

/// Rough times, in nanoseconds.
const COMPILED_ITEM: f64 = 1.0;
const KERNEL_CALL: f64 = 15.0;
const MACHINE_ITEM: f64 = 40.0;
const INTERPRETED_PART: f64 = 5000.0;
const STEP: f64 = 10.0;

/// A rough forecast for a table, from the form of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forecast {
    /// Whether the table is small or play reaches a good share of it. If not, a memoised search does less work.
    pub dense: bool,
    /// The memory that it adds.
    pub bytes: u64,
    /// The time that it takes, in the steps of a budget: about ten nanoseconds each.
    pub steps: u64,
}

/// The forecast for working out `parts` of the parts in a region, in `cells` more cells.
pub fn forecast(programs: &Programs, kind: KindId, region: &Region, parts: u64, cells: u64) -> Forecast {
    let Some(program) = programs.program(kind) else {
        let steps = (parts as f64 * INTERPRETED_PART / STEP) as u64;
        return Forecast { dense: steps <= CHEAP, bytes: cells, steps };
    };
    let facts = Facts::new(region.max.iter().map(|&field| WordInterval::point(field.try_into().unwrap_or(i64::MAX))));
    let time = if cfg!(feature = "jit") {
        program.plans.iter().map(|plan| time_of(plan, &facts)).sum()
    } else {
        MACHINE_ITEM * moves_of(program, &facts)
    };
    // The far corner has the most moves, and the average part has about half as many.
    let steps = (parts as f64 * (2.0 * COMPILED_ITEM + time / 2.0) / STEP).ceil() as u64;
    let greatest = moves_of(program, &facts).min(region.max.iter().map(|&field| field as f64).sum());
    let bytes = cells.saturating_mul(Width::holding(greatest as u64).unwrap_or(Width::Four).bytes() as u64);
    let corner = SmallPart { kind, fields: region.max.clone() };
    let dense = steps <= CHEAP || share_reached(programs, &corner, region, &facts) * CELLS_PER_SEARCHED >= 1.0;
    Forecast { dense, bytes, steps }
}

fn moves_of(program: &Program, facts: &Facts) -> f64 {
    program.moves.iter().map(|nest| ways(&nest.steps, facts)).sum()
}

fn time_of(Plan { nest, method }: &Plan, facts: &Facts) -> f64 {
    let (Method::Kernel(kernel), Some((_, outer))) = (method, nest.steps.split_last()) else {
        let is_foreign = |term: &Term| matches!(term, Term::Call(..) | Term::Foreign(_));
        let item = if nest.steps.has(is_foreign) || nest.target.has(is_foreign) { MACHINE_ITEM } else { COMPILED_ITEM };
        return item * ways(&nest.steps, facts);
    };
    let share = match kernel.shape {
        Shape::Line | Shape::Run => 0.0,
        Shape::ShiftedLine => 0.1,
        Shape::Pair => 0.2,
    };
    KERNEL_CALL * ways(outer, facts) + share * COMPILED_ITEM * ways(&nest.steps, facts)
}

/// A guess at the number of ways through some steps.
fn ways(steps: &[Step], facts: &Facts) -> f64 {
    let mut facts = facts.clone();
    let mut total = 1.0;
    for (at, step) in steps.iter().enumerate() {
        let most = facts.most_items(step) as f64;
        facts.enter(step);
        let largest =
            step.binds().map_or(1.0, |var| facts.range(&Term::Var(var)).high.clamp(2, i64::MAX.into()) as f64);
        total *= match step {
            Step::Each(_, List::Divisors { .. } | List::PrimeFactors(_)) => 2.0 * largest.log2(),
            Step::Each(_, List::Congruent { .. }) => 2.0 * largest.log2() + largest / 1024.0,
            Step::Each(_, List::Primes(_) | List::Filtered(..)) => largest / largest.log2(),
            Step::Each(_, list) if most >= u64::MAX as f64 => guessed_length(list, &facts),
            // A loop that is cut short runs at least as a square does, from a bound that may be far too high.
            Step::For(..) if Step::may_end_loop(&steps[at + 1..]) => {
                most.min(facts.range(&Term::Var(0)).high.max(1).isqrt() as f64)
            }
            _ => most,
        };
    }
    total
}

fn guessed_length(list: &List, facts: &Facts) -> f64 {
    match list {
        List::Collect(steps, _) => ways(steps, facts),
        List::Distinct(inner) => ways(&[Step::Each(0, (**inner).clone())], facts),
        _ => MACHINE_ITEM,
    }
}

/// Roughly what share of a region play reaches from its far corner, counting only the fields that moves walk along.
fn share_reached(programs: &Programs, corner: &SmallPart, region: &Region, facts: &Facts) -> f64 {
    let nests_of = |kind: KindId| programs.program(kind).into_iter().flat_map(|program| &program.moves);
    let mut kinds: Vec<KindId> =
        nests_of(corner.kind).flat_map(|nest| nest.target.kinds()).chain([corner.kind]).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds.retain(|&kind| programs.rules().kinds()[kind].fields.len() == corner.fields.len());
    let is_walked = |field: usize| kinds.iter().flat_map(|&kind| nests_of(kind)).any(|nest| walks(nest, field, facts));
    let length = |field: usize| (region.max[field] - region.min[field]) as f64 + 1.0;
    (0..corner.fields.len()).filter(|&field| !is_walked(field)).map(|field| 1.0 / length(field)).product()
}

/// Whether a nest changes a field, and by so little that repeating it leaves few gaps.
fn walks(nest: &Nest, field: usize, facts: &Facts) -> bool {
    let mut steps = nest.steps.clone();
    if let Target::Gather(inner, _) = &nest.target {
        steps.extend_from_slice(inner);
    }
    let (inside, own) = (facts.inside(&steps), facts.range(&Term::Var(field)).high);
    let near = (CELLS_PER_SEARCHED * ways(&steps, facts)).max((own as f64).sqrt());
    let is_divisor = |term: &Term| {
        steps.iter().any(|step| matches!(step, Step::Each(var, List::Divisors { .. }) if *term == Term::Var(*var)))
    };
    // A number has few quotients, whatever divides it.
    let is_quotient = |term: &Term| matches!(term, Term::Arith(ArithOp::Div, whole, _) if **whole == Term::Var(field));
    let is_near = |term: &Term| (own.saturating_sub(inside.range(term).high) as f64) <= near;
    let changed = nest.target.parts().into_iter().flat_map(|(_, fields)| fields.get(field));
    changed
        .filter(|&term| *term != Term::Var(field))
        .any(|term| is_near(term) && !is_divisor(term) && !is_quotient(term))
}

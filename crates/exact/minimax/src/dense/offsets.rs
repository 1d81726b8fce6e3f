//! Games in which a move takes fixed amounts from the fields, and is legal whenever none falls below its least value.

use grundy_core::{Meter, Result};

use crate::nest::{Nest, Program, Step};
use crate::terms::{Facts, Id, ONE, Substitution, Term, Terms, ZERO};

/// The most items of a loop that are listed one by one.
const MOST_LISTED: i128 = 1 << 18;

/// What a move takes from each field. None is negative, and not all are 0.
pub type Amounts = Vec<i64>;

#[derive(Clone, Default)]
pub struct Offsets {
    pub steps: Vec<Amounts>,
    /// Moves that take the first amounts and any multiple of the second.
    pub rays: Vec<(Amounts, Amounts)>,
}

impl Offsets {
    /// For a game of one shape under normal play with no players.
    pub fn of(program: &Program, meter: &mut Meter) -> Result<Option<Offsets>> {
        let (mut terms, mut offsets) = (program.terms.clone(), Offsets::default());
        for nest in program.all_nests() {
            meter.add(1000)?;
            if offsets.add(nest, &mut terms, meter).is_none() {
                return meter.budget().check().map(|()| None);
            }
        }
        offsets.steps.sort_unstable();
        offsets.steps.dedup();
        let rays = offsets.rays.iter().flat_map(|(first, more)| [first, more]);
        let is_a_move =
            |amounts: &Amounts| amounts.iter().all(|&amount| amount >= 0) && amounts.iter().any(|&amount| amount > 0);
        let are_sound = offsets.steps.iter().chain(rays).all(is_a_move) && program.exists == ONE && !terms.is_spoilt;
        Ok(are_sound.then_some(offsets))
    }

    fn add(&mut self, nest: &Nest, terms: &mut Terms, meter: &mut Meter) -> Option<()> {
        let made = nest.as_move()?;
        let mut amounts = Vec::from_iter(made.changes(terms).into_iter().map(|change| terms.sub(ZERO, change)));
        let mut tests = Vec::from_iter(nest.steps.iter().map(|step| step.condition(terms)));
        let counters = Vec::from_iter(
            nest.steps.iter().filter_map(|step| if let Step::For(counter, ..) = step { Some(*counter) } else { None }),
        );
        let mut counter = match counters[..] {
            [] => terms.counter(0, 0, 0),
            [only] => only,
            _ => return None,
        };
        // A loop over new values becomes one over the amounts that are taken.
        if let Some(field) = amounts.iter().position(|&amount| terms.reads_fields(amount)) {
            let (range, (low, high)) = (terms.range(counter), terms.fields[field]);
            let taken = terms.counter(1, low - high, high - low);
            let old = terms.solved_for(amounts[field], counter, taken)?;
            let substitution = &mut Substitution::from_iter([(counter, old)]);
            amounts.iter_mut().chain(&mut tests).for_each(|id| *id = terms.substituted(*id, substitution));
            let [low, high] = [range.low, range.high].map(|end| terms.int(end as i64));
            tests.push(terms.is_between(low, old, high));
            counter = taken;
        }
        amounts.iter().all(|&amount| !terms.reads_fields(amount)).then_some(())?;
        let own = own_tests(&amounts, tests, terms)?;

        let mut facts = Facts::default();
        facts.assume(terms, own);
        let (first, last) = facts.bounds(terms, counter);
        let sizes = Vec::from_iter(terms.fields.iter().map(|(low, high)| high - low));
        let at = |value: i64, terms: &mut Terms| {
            let substitution = &mut Substitution::from_iter([(counter, terms.int(value))]);
            let values = Vec::from_iter(amounts.iter().chain([&own]).map(|&id| terms.substituted(id, substitution)));
            let mut values: Vec<i64> = values.into_iter().map(|id| terms.as_const(id)).collect::<Option<_>>()?;
            Some((values.pop() == Some(1), values))
        };
        let fits = |amounts: &Amounts| amounts.iter().zip(&sizes).all(|(amount, size)| amount <= size);
        let slopes =
            amounts.iter().map(|&amount| terms.split_off(amount, counter).map(|it| it.0)).collect::<Option<Amounts>>();
        let mut within = Facts::default();
        let ends = [first, last].map(|end| terms.int(end));
        let is_inside = terms.is_between(ends[0], counter, ends[1]);
        within.assume(terms, is_inside);
        if let Some(slopes) = slopes.filter(|_| first < last && within.simplified(terms, own) == ONE)
            && !fits(&at(last + 1, terms)?.1)
        {
            self.rays.push((at(first, terms)?.1, slopes));
            return Some(());
        }
        (i128::from(last) - i128::from(first) < MOST_LISTED).then_some(())?;
        for value in first..=last {
            meter.add(100).ok()?;
            let (is_move, amounts) = at(value, terms)?;
            self.steps.extend((is_move && fits(&amounts)).then_some(amounts));
        }
        Some(())
    }
}

/// The tests that read no field, if all the others hold whenever the fields are large enough for the amounts.
fn own_tests(amounts: &[Id], tests: Vec<Id>, terms: &mut Terms) -> Option<Id> {
    let (mut own, mut others, mut facts) = (Vec::new(), Vec::new(), Facts::default());
    for test in Vec::from_iter(tests.into_iter().flat_map(|test| terms.conjuncts(test))) {
        let simpler = match *terms.term(test) {
            Term::IsNatural(number) => {
                terms.simpler_naturals(number).into_iter().map(|it| terms.is_natural(it)).collect()
            }
            _ => vec![test],
        };
        simpler.into_iter().for_each(|test| if terms.reads_fields(test) { others.push(test) } else { own.push(test) });
    }
    let own = terms.all(own);
    facts.assume(terms, own);
    for (index, &amount) in amounts.iter().enumerate() {
        let (field, low) = (terms.field(index), terms.fields[index].0);
        let left = terms.sub(field, amount);
        let spare = terms.offset(left, -low);
        let is_enough = terms.is_natural(spare);
        facts.assume(terms, is_enough);
    }
    others.into_iter().all(|test| facts.simplified(terms, test) == ONE).then_some(own)
}

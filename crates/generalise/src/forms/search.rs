//! The search for a law of a family's canonical forms, in rounds of growing effort.

use grundy_core::{Budget, Error, Int, Result, Source};
use grundy_kernel::{Proved, Stalk};
use grundy_rules::ir::Node;
use grundy_rules::{Interpreter, Part, Rules, Type, Value};
use grundy_values::{CanonicalForm, Form, Forms};

use super::law::{Body, FormLaw};
use super::samples::{ExactForms, FormFamily};
use super::{formula, period};
use crate::domain::unless_faulty;
use crate::draw::{Size, size_of_values};
use crate::fit::EFFORTS;
use crate::hints::{Hints, expressions};

/// For each round, the steps for exact values, the length of a table along one number, and the most sizes of samples.
const ROUNDS: [(u64, usize, usize); 3] =
    [(10_000_000, 1 << 8, 8), (50_000_000, 1 << 12, 11), (200_000_000, 1 << 15, 15)];

/// How many parts of each size are drawn.
const SAMPLES_OF_A_SIZE: usize = 64;

/// A formula is fitted to at least so many sizes, and tested on so many more, which it has not seen.
const FITTED_SIZES: usize = 3;
const TESTED_SIZES: usize = 2;

/// Values with more followers are taken to grow for ever.
const LARGEST_REPEATING: usize = 400;

/// The sizes, far beyond exact work, at which a guess is held to the values that it gives the options.
const FAR_SIZES: [Size; 3] =
    [Size { length: 20, top: 100 }, Size { length: 40, top: 700 }, Size { length: 90, top: 5000 }];

/// A search in progress.
pub struct FormSearch {
    rules: Rules,
    family: FormFamily,
    round: usize,
    /// Whether the values along one number have been seen to grow, and whether some value is not closed.
    has_no_period: bool,
    has_no_formula: bool,
}

type Sample = (Part, CanonicalForm);

fn size_at(step: usize) -> Size {
    Size { length: 2 + step, top: (3.0 * 1.5f64.powi(step as i32)) as i64 }
}

impl FormSearch {
    /// A search that has done nothing yet.
    pub fn new(rules: &Rules, family: &FormFamily) -> FormSearch {
        let has_no_period = !matches!(family.names(rules)[..], [(_, Type::INT)]);
        FormSearch { rules: rules.clone(), family: family.clone(), round: 0, has_no_period, has_no_formula: false }
    }

    /// Whether it might still give a proved law.
    pub fn may_prove(&self) -> bool {
        self.next_steps().is_some() && !self.has_no_period && self.family.is_whole()
    }

    /// About the steps of its next round, if it has one.
    pub fn next_steps(&self) -> Option<u64> {
        ROUNDS.get(self.round).filter(|_| !(self.has_no_period && self.has_no_formula)).map(|round| round.0 / 4)
    }

    /// One round. A law that it finds ends the search. If the budget stops it, the round is still to be done.
    pub fn advance(&mut self, exact: ExactForms<'_>, budget: &Budget) -> Result<Option<FormLaw>> {
        let mut found = if self.has_no_period { None } else { self.by_period(exact, budget)? };
        if found.is_none() && !self.has_no_formula {
            found = self.by_samples(exact, budget)?;
        }
        self.round = if found.is_some() { ROUNDS.len() } else { self.round + 1 };
        Ok(found)
    }

    /// The largest number in the rules. Below it, they may not yet have shown all their moves.
    fn largest_constant(&self) -> Int {
        let constants = expressions(&self.rules)
            .into_iter()
            .filter_map(|it| if let Node::Const(own) = &it.node { Some(own) } else { None });
        constants.flat_map(Value::numbers).map(|number| number * number.signum()).max().unwrap_or_default()
    }

    fn by_period(&mut self, exact: ExactForms<'_>, budget: &Budget) -> Result<Option<FormLaw>> {
        let (steps, length, _) = ROUNDS[self.round];
        let (attempt, mut table) = (&budget.attempt().with_steps(steps), Vec::new());
        let mut interpreter = Interpreter::new(&self.rules, attempt);
        while table.len() < length {
            let part = self.family.part([Value::Int(table.len().into())]);
            let exists = unless_faulty(interpreter.exists(&part)).map(|exists| exists == Some(true));
            match exists.and_then(|exists| exists.then(|| exact(&part, attempt)).transpose()) {
                Ok(value) if value.as_ref().is_none_or(|value| value.size() <= LARGEST_REPEATING) => table.push(value),
                Err(Error::Stopped(_)) => break,
                _ => {
                    (self.has_no_period, self.has_no_formula) = (true, true);
                    return Ok(None);
                }
            }
        }
        budget.check()?;
        let Some(period) = period::fit(&table, &mut budget.meter())? else { return Ok(None) };
        if self.family.is_whole()
            && let Some(proof) = survive(
                Proved::form_period(&self.rules, self.family.kind, &period, &budget.attempt().with_steps(4 * steps)),
                budget,
            )?
            .flatten()
        {
            return Ok(Some(FormLaw::of_a_period(&self.rules, &self.family, &proof)));
        }
        // A guess waits for a longer table, whose period might yet be proved or differ.
        if self.round == 0 || self.largest_constant() * 4u8 > table.len().into() {
            return Ok(None);
        }
        let law = FormLaw::guessed(&self.rules, &self.family, Body::Period(period));
        self.tested_far(law, format!("checked up to {}", table.len() - 1), budget)
    }

    /// The exact values of parts of growing sizes, as far as the round's steps reach; of the last size, at least the
    /// smaller half. They are all closed.
    fn samples(&mut self, exact: ExactForms<'_>, budget: &Budget) -> Result<Vec<Vec<Sample>>> {
        let (steps, _, sizes) = ROUNDS[self.round];
        let (attempt, mut by_size) = (&budget.attempt().with_steps(steps), Vec::new());
        for step in 0..sizes {
            let seed = (self.round * 100 + step) as u64;
            let mut parts = self.family.draw(&self.rules, size_at(step), SAMPLES_OF_A_SIZE, seed, budget)?;
            parts.sort_by_cached_key(|part| part.numbers().map(|size| size * size.signum() + 1u8).product::<Int>());
            let mut own = Vec::new();
            for part in parts {
                match exact(&part, attempt) {
                    Ok(value) if value.as_closed().is_some() => own.push((part, value)),
                    Ok(_) => {
                        self.has_no_formula = true;
                        return Ok(Vec::new());
                    }
                    Err(Error::Stopped(_)) => {
                        by_size.extend(Some(own).filter(|own| own.len() >= SAMPLES_OF_A_SIZE / 2));
                        return budget.check().map(|()| by_size);
                    }
                    Err(_) => {}
                }
            }
            by_size.push(own);
        }
        Ok(by_size)
    }

    fn by_samples(&mut self, exact: ExactForms<'_>, budget: &Budget) -> Result<Option<FormLaw>> {
        let by_size = self.samples(exact, budget)?;
        let Some(fitted_sizes) = by_size.len().checked_sub(TESTED_SIZES).filter(|&sizes| sizes >= FITTED_SIZES) else {
            return Ok(None);
        };
        let (seen, mut unseen) = (by_size[..fitted_sizes].concat(), by_size[fitted_sizes..].concat());
        unseen.retain(|sample| !seen.contains(sample));
        let names = self.family.names(&self.rules);
        let has_lists = names.iter().any(|(_, ty)| *ty != Type::INT);
        let size = |(part, _): &Sample| size_of_values(&self.family.free_fields(part));
        let reach =
            unseen.iter().map(size).map(|it| if has_lists { it.length as i64 } else { it.top }).max().unwrap_or(0);
        if unseen.len() < SAMPLES_OF_A_SIZE / 4 || self.largest_constant() * 2u8 > reach.into() {
            return Ok(None);
        }
        let stalks = [false, true].into_iter().filter(|_| has_lists && self.family.fixed.len() == 1);
        let mut guess = None;
        for law in
            stalks.map(|is_reversed| FormLaw::guessed(&self.rules, &self.family, Body::Stalk(Stalk { is_reversed })))
        {
            if self.first_miss(&law, &seen, budget)?.is_none() {
                guess = Some(law);
            }
        }
        let Some(law) = guess.map_or_else(|| self.fitted(&seen, budget), |law| Ok(Some(law)))? else { return Ok(None) };
        if self.first_miss(&law, &unseen, budget)?.is_some() {
            return Ok(None);
        }
        let unit = if has_lists { "lengths" } else { "numbers" };
        let basis =
            format!("fitted to {} parts, and tested on {} more with {unit} up to {reach}", seen.len(), unseen.len());
        self.tested_far(law, basis, budget)
    }

    /// A formula that gives all the samples. It is fitted to some, and then again with each that it misses.
    fn fitted(&self, samples: &[Sample], budget: &Budget) -> Result<Option<FormLaw>> {
        const MOST_REPAIRS: usize = 4;
        let (effort, names, hints) = (EFFORTS[self.round], self.family.names(&self.rules), Hints::of(&self.rules, []));
        let typed = Vec::from_iter(names.iter().map(|(name, ty)| (name.as_str(), *ty)));
        let row = |index: usize| Some((self.family.free_fields(&samples[index].0), samples[index].1.as_closed()?));
        let mut known =
            Vec::from_iter((0..samples.len()).step_by(samples.len().div_ceil(effort.samples).max(1)).filter_map(row));
        for _ in 0..MOST_REPAIRS {
            let Some(text) = formula::fit_values(&names, &known, &hints, effort, &mut budget.meter())? else { break };
            let checked = self.rules.formula(Source::new("law", text), &typed, budget);
            let Some(formula) = unless_faulty(checked)? else { break };
            let law = FormLaw::guessed(&self.rules, &self.family, Body::Formula(formula));
            match self.first_miss(&law, samples, budget)? {
                Some(index) => known.extend(row(index)),
                None => return Ok(Some(law)),
            }
        }
        Ok(None)
    }

    fn first_miss(&self, law: &FormLaw, samples: &[Sample], budget: &Budget) -> Result<Option<usize>> {
        let (interpreter, forms, meter) =
            (&mut Interpreter::new(&self.rules, budget), &mut Forms::new(), &mut budget.meter());
        for (index, (part, value)) in samples.iter().enumerate() {
            if unless_faulty(law.at(part, interpreter, forms, meter))?.flatten() != Some(forms.import(value, meter)?) {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// The guess, unless at some large part it is not what it makes of that part's options.
    fn tested_far(&self, law: FormLaw, mut basis: String, budget: &Budget) -> Result<Option<FormLaw>> {
        let (attempt, mut passed) = (&budget.attempt().with_steps(ROUNDS[0].0 * 2), 0);
        let (interpreter, forms) = (&mut Interpreter::new(&self.rules, attempt), &mut Forms::new());
        'sizes: for (seed, size) in (0..).zip(FAR_SIZES).filter(|_| self.family.is_whole()) {
            for part in self.family.draw(&self.rules, size, SAMPLES_OF_A_SIZE / 4, seed, budget)? {
                match survive(unless_faulty(follows_from_options(&law, &part, interpreter, forms, attempt)), budget)? {
                    None => break 'sizes,
                    Some(Some(Some(false))) => return Ok(None),
                    Some(holds) => passed += usize::from(holds.flatten().is_some()),
                }
            }
        }
        if passed > 0 {
            basis += &format!(", and held to the options of {passed} large parts");
        }
        Ok(Some(law.tested(basis)))
    }
}

/// `None` in place of the stop of an attempt, while the budget itself lasts.
fn survive<T>(result: Result<T>, budget: &Budget) -> Result<Option<T>> {
    Ok(grundy_core::StepBudget { steps: 0, budget }.survive(result)?.ok())
}

/// Whether a law gives a part the value of the game of its options' values; `None` if it does not cover them all.
fn follows_from_options(
    law: &FormLaw,
    part: &Part,
    interpreter: &mut Interpreter<'_>,
    forms: &mut Forms,
    budget: &Budget,
) -> Result<Option<bool>> {
    let (meter, mut sides): (_, [Vec<Form>; 2]) = (&mut budget.meter(), Default::default());
    for (mover, options) in sides.iter_mut().enumerate() {
        let mut results = Vec::new();
        interpreter.plies(part, mover, true, |ply| {
            results.push(ply.result);
            Ok(false)
        })?;
        for result in results {
            let term = |(part, copies): &(Part, Int)| {
                Ok(law.at(part, interpreter, forms, meter)?.map(|it| (it, copies.clone())))
            };
            let Some(terms) = result.present().map(term).collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
            options.push(forms.total_of_copies(terms, meter)?);
        }
    }
    let made = forms.make(&sides[0], &sides[1], meter)?;
    Ok(law.at(part, interpreter, forms, meter)?.map(|stated| stated == made))
}

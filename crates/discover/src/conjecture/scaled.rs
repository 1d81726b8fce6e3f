//! Conjectures for rules with constants too large for a table, from the same rules with small ones.

use std::collections::BTreeSet;

use grundy_core::{Int, Result};
use grundy_kernel::{Formula, Subject, Term};
use grundy_rules::Constant;

use super::{HEADROOM, SPARE_STEPS, Study, agrees};
use crate::fit::tidy::Tidy;
use crate::fit::{self, Data};
use crate::{Conjecture, Effort, Samples};

const MOST_CONSTANTS: usize = 3;

/// How many settings a formula is fitted to, and how many others of each sort it is tested with.
const FITTED: usize = 12;
const TESTED: usize = 12;

/// The fewest settings whose tables must be in reach, for the fit and for the test.
const FEWEST: usize = 6;

/// The most cells in the table of one setting, and the most that it has without need.
const LARGEST_TABLE: usize = 1 << 15;
const ROOMY_TABLE: usize = 1 << 10;

/// A value for each constant.
type Setting = Vec<i64>;

/// Draws small settings that keep the order of the constants and their remainders.
struct Scaler<'a> {
    constants: &'a [Constant],
    /// The least value, which is above the constants that stay as they are.
    floor: i64,
    modulus: i64,
}

impl Study<'_> {
    pub(super) fn scaled(&self) -> Result<Vec<Conjecture>> {
        let all = self.rules.constants(self.budget)?;
        let large: Vec<Constant> = all.iter().filter(|constant| constant.is_large()).cloned().collect();
        if large.is_empty() || self.subject.names().is_empty() {
            return Ok(Vec::new());
        }
        // A law in all of the params is often simpler than one in the large ones alone. Where no law suits every
        // value, as when parity matters, one may suit the values that share remainders with the true ones.
        let mut choices = if all.len() > large.len() { vec![&all, &large] } else { vec![&large] };
        choices.retain(|constants| constants.len() <= MOST_CONSTANTS);
        let scalers =
            [1, 6].map(|modulus| choices.iter().map(move |constants| Scaler::new(self.subject, constants, modulus)));
        let scalers: Vec<_> = scalers.into_iter().flatten().collect();
        for effort in [Effort::Quick, Effort::Deep] {
            for scaler in &scalers {
                let found = self.with_scaler(scaler, effort)?;
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    fn with_scaler(&self, scaler: &Scaler<'_>, effort: Effort) -> Result<Vec<Conjecture>> {
        let fields = self.subject.names().len();
        let fitted = self.tables(scaler.constants, settings(FITTED, |random| scaler.random_setting(10, random)))?;
        if fitted.len() < FEWEST {
            return Ok(Vec::new());
        }
        let rows = fitted.iter().flat_map(|(setting, table)| table.rows(self.subject.about(), setting));
        let mut terms = fit::terms(self.subject, &Data::new(fields, rows.collect()), effort, self.budget)?;
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let mut others = settings(TESTED, |random| scaler.random_setting(if fields > 1 { 30 } else { 120 }, random));
        others.extend(settings(TESTED, |random| scaler.lookalike(random)));
        others.retain(|setting| fitted.iter().all(|(known, _)| known != setting));
        let tested = self.tables(scaler.constants, others)?;
        let bound = |term: &Term, constant: &dyn Fn(usize) -> Term| {
            let column = |column| if column < fields { Term::Field(column) } else { constant(column - fields) };
            fit::fitted(self.subject, term.substituted(&column))
        };
        terms.retain(|term| {
            let passes = |(setting, table): &(Setting, Samples)| {
                bound(term, &|at| Term::int(setting[at])).is_some_and(|it| agrees(&it, table))
            };
            tested.len() >= FEWEST && tested.iter().all(passes)
        });
        // A formula that was tested only for some remainders of the params would mislead if it had their names.
        let constant = |at: usize| {
            if scaler.modulus == 1 {
                term_of(&scaler.constants[at])
            } else {
                Term::Int(scaler.constants[at].value.clone())
            }
        };
        let formulas = terms.iter().filter_map(|term| bound(term, &constant)).collect();
        let names: Vec<_> = scaler.constants.iter().map(name_of).collect();
        let largest = tested.iter().flat_map(|(setting, _)| setting).max().unwrap_or(&0);
        let (names, fitted, tested) = (names.join(" and "), fitted.len(), tested.len());
        let evidence =
            format!("fitted with {fitted} small settings of {names}, and checked with {tested} others up to {largest}");
        self.against_the_game_itself(formulas, &evidence)
    }

    fn against_the_game_itself(&self, mut formulas: Vec<Formula>, evidence: &str) -> Result<Vec<Conjecture>> {
        let mut side = self.sides().first().copied().unwrap_or(1);
        let table = self.table(self.rules, self.subject, side, SPARE_STEPS)?;
        side = if table.is_some() { side } else { 0 };
        formulas.retain(|formula| table.as_ref().is_none_or(|table| agrees(formula, table)));
        Ok(self.spot_tested(formulas)?.into_iter().map(|tested| tested.into_conjecture(side, evidence)).collect())
    }

    /// The table of each setting that is in reach. There are none if the rules fail under any of them, for then they
    /// may fail as they are.
    fn tables(&self, constants: &[Constant], settings: BTreeSet<Setting>) -> Result<Vec<(Setting, Samples)>> {
        let mut tables = Vec::new();
        for setting in settings {
            let values = setting.iter().map(|&value| Int::from(value));
            let Some(rules) = self.rules.with_constants(&Vec::from_iter(constants.iter().zip(values)), self.budget)?
            else {
                continue;
            };
            let Some(subject) = Subject::sum(&rules, self.subject.kinds(), self.subject.about()) else { continue };
            let Ok(mentioned) = u16::try_from(rules.mentions().largest.clone()) else { continue };
            let least_side = (usize::from(mentioned) + 4) * HEADROOM;
            let side = if self.cells(3 * least_side) <= ROOMY_TABLE { 3 * least_side } else { least_side };
            if self.cells(side) > LARGEST_TABLE {
                continue;
            }
            match self.table(&rules, &subject, side, SPARE_STEPS) {
                Err(error) if error.stop_reason().is_none() => return Ok(Vec::new()),
                table => tables.extend(table?.map(|table| (setting, table))),
            }
        }
        Ok(tables)
    }
}

impl<'a> Scaler<'a> {
    fn new(subject: &Subject, constants: &'a [Constant], modulus: i64) -> Scaler<'a> {
        let is_fixed = |size: &i64| {
            *size <= Constant::LARGE && constants.iter().all(|constant| constant.value != Int::from(*size))
        };
        let floor = subject.mentions().sizes.iter().copied().filter(is_fixed).fold(1, i64::max) + 1;
        Scaler { constants, floor, modulus }
    }

    /// Each constant lies within about `reach` of the one before.
    fn random_setting(&self, reach: i64, random: &mut fastrand::Rng) -> Setting {
        let reach = reach.max(8 * self.modulus / self.constants.len() as i64);
        self.ascending(|constant, before| match before {
            Some((other, value)) if other.value == constant.value => value,
            _ => like(constant, before.map_or(self.floor, |(_, value)| value + 1) + random.i64(0..reach), self.modulus),
        })
    }

    /// Keeps what is small about the true setting: small values, small differences and ratios, and more remainders.
    fn lookalike(&self, random: &mut fastrand::Rng) -> Setting {
        let small = |number: Int| i64::try_from(number).ok().filter(|&number| number <= Constant::LARGE);
        let modulus = if self.constants.len() == 1 && random.bool() { 60 } else { 12 };
        self.ascending(|constant, before| match (small(constant.value.clone()), before) {
            (Some(value), _) => value,
            (None, None) => like(constant, self.floor + random.i64(0..4 * modulus), modulus),
            (None, Some((other, value))) => {
                small(&constant.value - &other.value).map(|gap| value + gap).unwrap_or_else(|| {
                    let eighths = small(&constant.value * 8 / &other.value)
                        .unwrap_or(Constant::LARGE + random.i64(0..Constant::LARGE));
                    like(constant, (value * eighths / 8 + 1).max(self.floor), modulus)
                })
            }
        })
    }

    fn ascending(&self, mut next: impl FnMut(&Constant, Option<(&Constant, i64)>) -> i64) -> Setting {
        let mut setting = Setting::new();
        for (index, constant) in self.constants.iter().enumerate() {
            setting.push(next(constant, index.checked_sub(1).map(|before| (&self.constants[before], setting[before]))));
        }
        setting
    }
}

/// Up to `count` different settings.
fn settings(count: usize, draw: impl Fn(&mut fastrand::Rng) -> Setting) -> BTreeSet<Setting> {
    let (mut random, mut settings) = (fastrand::Rng::with_seed(4), BTreeSet::new());
    for _ in 0..8 * count {
        if settings.len() < count {
            settings.insert(draw(&mut random));
        }
    }
    settings
}

/// The least number from `start` on that leaves the same remainder as the constant.
fn like(constant: &Constant, start: i64, modulus: i64) -> i64 {
    start + (&constant.value % modulus - start).rem_euclid(modulus)
}

fn term_of(constant: &Constant) -> Term {
    let value = constant.value.clone();
    constant.param().map_or_else(|| Term::Int(value.clone()), |name| Term::Param(name.to_owned(), value.clone()))
}

fn name_of(constant: &Constant) -> String {
    constant.param().map_or_else(|| format!("the constant {}", constant.value), str::to_owned)
}

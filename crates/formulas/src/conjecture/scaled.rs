//! Conjectures for rules with constants too large for a table, from the same rules with small ones.

use std::collections::BTreeSet;

use grundy_core::{Int, Result};

use super::knobs::{self, Knob, LARGE};
use super::{Conjecture, HEADROOM, SPARE_STEPS, Study, agrees, spot};
use crate::fit::{self, Data};
use crate::{Effort, Formula, Samples, Subject, Term};

const MOST_KNOBS: usize = 3;

/// How many settings a formula is fitted to, and how many others of each sort it is tested with.
const FITTED: usize = 12;
const TESTED: usize = 12;

/// The fewest settings whose tables must be in reach, for the fit and for the test.
const FEWEST: usize = 6;

/// The most cells in the table of one setting, and the most that it has without need.
const LARGEST_TABLE: usize = 1 << 15;
const ROOMY_TABLE: usize = 1 << 10;

/// A value for each knob.
type Setting = Vec<i64>;

/// Draws small settings that keep the order of the knobs and their remainders.
struct Scaler<'a> {
    knobs: &'a [Knob],
    /// The least value, which is above the constants that stay as they are.
    floor: i64,
    modulus: i64,
}

impl Study<'_> {
    pub(super) fn scaled(&self) -> Result<Vec<Conjecture>> {
        let all = knobs::find(self.rules, self.budget)?;
        let large: Vec<Knob> = all.iter().filter(|knob| knob.is_large()).cloned().collect();
        if large.is_empty() || self.subject.names().is_empty() {
            return Ok(Vec::new());
        }
        // A law in all of the params is often simpler than one in the large ones alone. Where no law suits every
        // value, as when parity matters, one may suit the values that share remainders with the true ones.
        let mut choices = if all.len() > large.len() { vec![&all, &large] } else { vec![&large] };
        choices.retain(|knobs| knobs.len() <= MOST_KNOBS);
        let scalers = [1, 6].map(|modulus| choices.iter().map(move |knobs| Scaler::new(self.subject, knobs, modulus)));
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
        let fitted = self.tables(scaler.knobs, settings(FITTED, |random| scaler.spread(10, random)))?;
        if fitted.len() < FEWEST {
            return Ok(Vec::new());
        }
        let mut terms = fit::terms(self.subject, &self.data(&fitted), effort, self.budget)?;
        if terms.is_empty() {
            return Ok(Vec::new());
        }
        let mut others = settings(TESTED, |random| scaler.spread(if fields > 1 { 30 } else { 120 }, random));
        others.extend(settings(TESTED, |random| scaler.lookalike(random)));
        others.retain(|setting| fitted.iter().all(|(known, _)| known != setting));
        let tested = self.tables(scaler.knobs, others)?;
        let bound = |term: &Term, knob: &dyn Fn(usize) -> Term| {
            let column = |column| if column < fields { Term::Field(column) } else { knob(column - fields) };
            Formula::fitted(self.subject, term.substituted(&column))
        };
        terms.retain(|term| {
            let passes =
                |(setting, table): &(Setting, Samples)| agrees(&bound(term, &|at| Term::int(setting[at])), table);
            tested.len() >= FEWEST && tested.iter().all(passes)
        });
        let formulas = terms.iter().map(|term| bound(term, &|at| scaler.knobs[at].term())).collect();
        let names: Vec<_> = scaler.knobs.iter().map(Knob::name).collect();
        let largest = tested.iter().flat_map(|(setting, _)| setting).max().unwrap_or(&0);
        let (names, fitted, tested) = (names.join(" and "), fitted.len(), tested.len());
        let evidence =
            format!("fitted with {fitted} small settings of {names}, and checked with {tested} others up to {largest}");
        self.against_the_game_itself(formulas, &evidence)
    }

    fn against_the_game_itself(&self, formulas: Vec<Formula>, evidence: &str) -> Result<Vec<Conjecture>> {
        let mut side = self.sides().first().copied().unwrap_or(1);
        let table = self.table(self.rules, self.subject, side, SPARE_STEPS)?;
        side = if table.is_some() { side } else { 0 };
        let formulas = formulas.into_iter().filter(|formula| table.as_ref().is_none_or(|table| agrees(formula, table)));
        let tested = formulas.filter_map(|formula| spot::test(self.rules, formula, self.budget).transpose());
        tested.map(|tested| Ok(tested?.into_conjecture(side, evidence))).collect()
    }

    /// The table of each setting that is in reach. There are none if the rules fail under any of them, for then they
    /// may fail as they are.
    fn tables(&self, knobs: &[Knob], settings: BTreeSet<Setting>) -> Result<Vec<(Setting, Samples)>> {
        let mut tables = Vec::new();
        for setting in settings {
            let values = setting.iter().map(|&value| Int::from(value));
            let Some(rules) = knobs::set(self.rules, knobs.iter().zip(values), self.budget)? else { continue };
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

    fn data(&self, tables: &[(Setting, Samples)]) -> Data {
        let mut rows = Vec::new();
        for (setting, table) in tables {
            table.all_in_box(self.subject.about(), |fields, target| {
                rows.push(([fields, setting].concat(), target));
                true
            });
        }
        Data::new(self.subject.names().len(), rows)
    }
}

impl<'a> Scaler<'a> {
    fn new(subject: &Subject, knobs: &'a [Knob], modulus: i64) -> Scaler<'a> {
        let is_fixed = |size: &i64| *size <= LARGE && knobs.iter().all(|knob| knob.value != Int::from(*size));
        let floor = subject.mentions().sizes.iter().copied().filter(is_fixed).fold(1, i64::max) + 1;
        Scaler { knobs, floor, modulus }
    }

    /// Each knob lies within about `reach` of the one before.
    fn spread(&self, reach: i64, random: &mut fastrand::Rng) -> Setting {
        let reach = reach.max(8 * self.modulus / self.knobs.len() as i64);
        self.ascending(|knob, before| match before {
            Some((other, value)) if other.value == knob.value => value,
            _ => like(knob, before.map_or(self.floor, |(_, value)| value + 1) + random.i64(0..reach), self.modulus),
        })
    }

    /// Keeps what is small about the true setting: small values, small differences and ratios, and more remainders.
    fn lookalike(&self, random: &mut fastrand::Rng) -> Setting {
        let small = |number: Int| i64::try_from(number).ok().filter(|&number| number <= LARGE);
        let modulus = if self.knobs.len() == 1 && random.bool() { 60 } else { 12 };
        self.ascending(|knob, before| match (small(knob.value.clone()), before) {
            (Some(value), _) => value,
            (None, None) => like(knob, self.floor + random.i64(0..4 * modulus), modulus),
            (None, Some((other, value))) => {
                small(&knob.value - &other.value).map(|gap| value + gap).unwrap_or_else(|| {
                    let eighths = small(&knob.value * 8 / &other.value).unwrap_or(LARGE + random.i64(0..LARGE));
                    like(knob, (value * eighths / 8 + 1).max(self.floor), modulus)
                })
            }
        })
    }

    fn ascending(&self, mut next: impl FnMut(&Knob, Option<(&Knob, i64)>) -> i64) -> Setting {
        let mut setting = Setting::new();
        for (index, knob) in self.knobs.iter().enumerate() {
            setting.push(next(knob, index.checked_sub(1).map(|before| (&self.knobs[before], setting[before]))));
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

/// The least number from `start` on that leaves the same remainder as the knob.
fn like(knob: &Knob, start: i64, modulus: i64) -> i64 {
    start + (&knob.value % modulus - start).rem_euclid(modulus)
}

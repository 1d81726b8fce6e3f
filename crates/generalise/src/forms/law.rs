//! A law of canonical forms, and how sure it is.

use std::fmt;

use grundy_core::{Error, Int, Meter, Periodicity, Result, Status};
use grundy_kernel::{FormPeriod, Proved, Stalk};
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Part, Question, Rules, Value};
use grundy_values::{Form, Forms};

use super::samples::FormFamily;
use crate::text::Text;

/// A period whose values take more letters is described, and not written out.
const LONGEST_WRITTEN: usize = 600;

#[derive(Debug)]
pub(super) enum Body {
    Period(FormPeriod),
    Stalk(Stalk),
    /// In the fields that are not fixed.
    Formula(Question),
}

/// The canonical forms of a family of parts. Only a proof from the kernel makes it `Proved`.
#[derive(Debug)]
pub struct FormLaw {
    family: FormFamily,
    position: String,
    body: Body,
    status: Status,
    basis: String,
}

impl FormLaw {
    /// The law of a kind by the theorem on sign expansions, if that applies.
    pub fn of_a_stalk(rules: &Rules, kind: KindId) -> Option<FormLaw> {
        let proof = Proved::stalk(rules, kind)?;
        let family = FormFamily { kind, fixed: vec![None], letters: Vec::new() };
        Some(FormLaw::proved(rules, &family, Body::Stalk(*proof), &proof))
    }

    pub(super) fn of_a_period(rules: &Rules, family: &FormFamily, proof: &Proved<FormPeriod>) -> FormLaw {
        FormLaw::proved(rules, family, Body::Period(FormPeriod::clone(proof)), proof)
    }

    fn proved<S>(rules: &Rules, family: &FormFamily, body: Body, proof: &Proved<S>) -> FormLaw {
        FormLaw {
            status: proof.status(),
            basis: format!("by {}", proof.method()),
            ..FormLaw::guessed(rules, family, body)
        }
    }

    pub(super) fn guessed(rules: &Rules, family: &FormFamily, body: Body) -> FormLaw {
        let (family, position) = (family.clone(), family.shown(rules));
        FormLaw { family, position, body, status: Status::Conjectured, basis: String::new() }
    }

    /// The same guess, with how it was tested.
    pub(super) fn tested(self, basis: String) -> FormLaw {
        FormLaw { basis, ..self }
    }

    /// `Proved` or `Conjectured`.
    pub fn status(&self) -> Status {
        self.status
    }

    /// How it was proved, as `by ...`, or how it was tested.
    pub fn basis(&self) -> &str {
        &self.basis
    }

    /// The kind that it speaks of.
    pub fn kind(&self) -> KindId {
        self.family.kind
    }

    /// The parts that it covers, such as `cake(r, c)`.
    pub fn position(&self) -> &str {
        &self.position
    }

    /// Whether it has no fixed field.
    pub fn is_whole(&self) -> bool {
        self.family.is_whole()
    }

    /// Whether it says that the values repeat, with or without a saltus.
    pub fn is_a_period(&self) -> bool {
        matches!(self.body, Body::Period(_))
    }

    /// Its period, if it is one with no saltus.
    pub fn periodicity(&self) -> Option<Periodicity> {
        let Body::Period(period) = &self.body else { return None };
        let (preperiod, length) = (period.preperiod as u64, period.length() as u64);
        period.saltus.sign().is_eq().then_some(Periodicity { preperiod, period: length, saltus: 0 })
    }

    /// The value that it gives a part that exists, if it covers that.
    pub fn at(
        &self,
        part: &Part,
        interpreter: &mut Interpreter<'_>,
        forms: &mut Forms,
        meter: &mut Meter,
    ) -> Result<Option<Form>> {
        // The theorem on stalks holds for every letter.
        if part.kind != self.family.kind || !self.status.is_certain() && !self.family.has(part) {
            return Ok(None);
        }
        match &self.body {
            Body::Stalk(stalk) => Ok(stalk.at(part, interpreter, meter)?.map(|number| forms.number(number))),
            Body::Period(period) => match &self.family.free_fields(part)[..] {
                [Value::Int(heap)] if *heap >= Int::ZERO => period.at(heap, forms, meter).map(Some),
                _ => Ok(None),
            },
            Body::Formula(formula) => match interpreter.formula(formula, &self.family.free_fields(part)) {
                // Only a guess can fail, and that is no fault of the rules.
                Err(Error::Input(_)) => Ok(None),
                Ok(Value::Int(integer)) => Ok(Some(forms.number(integer))),
                value => value?.as_form().map(|value| forms.import(value, meter)).transpose(),
            },
        }
    }

    /// The law as a claim of the rules language, if it has a short one.
    pub fn claim(&self, rules: &Rules) -> Option<String> {
        let names = self.family.names(rules);
        let formula = match &self.body {
            Body::Formula(formula) => formula.source.text().to_owned(),
            Body::Period(period) => period_text(period, &Text::atom(&names[0].0))?,
            Body::Stalk(_) => return None,
        };
        let letters = grundy_rules::quoted(&String::from_iter(&self.family.letters));
        let texts = names.iter().filter(|(_, ty)| *ty == grundy_rules::Type::TEXT);
        let letter =
            grundy_rules::spare_name("x", grundy_rules::Suffix::Number, |name| names.iter().any(|it| it.0 == name));
        let guards =
            Vec::from_iter(texts.map(|(name, _)| format!("all({letter} in {letters} for {letter} in {name})")));
        let guard = if guards.is_empty() { String::new() } else { format!(" if {}", guards.join(" and ")) };
        Some(format!("value({}) == {formula}{guard}", self.position))
    }

    /// The law in one line: its claim, or else a description.
    pub fn text(&self, rules: &Rules) -> String {
        let position = &self.position;
        self.claim(rules).unwrap_or_else(|| match &self.body {
            Body::Period(period) => {
                let rise = fmt::from_fn(|f| match period.saltus.sign().is_eq() {
                    true => Ok(()),
                    false => write!(f, ", adding {} each time", period.saltus),
                });
                format!("value({position}) repeats with period {} from {}{rise}", period.length(), period.preperiod)
            }
            body => format!(
                "value({position}) is a number, unless both players may remove some item: from the {}, an item counts 1 \
                 for the player who may remove it up to the first change of player, and then 1/2, 1/4 and so on",
                if matches!(body, Body::Stalk(Stalk { is_reversed: true })) { "end" } else { "start" }
            ),
        })
    }
}

fn period_text(period: &FormPeriod, heap: &Text) -> Option<String> {
    let short = |value: &grundy_values::CanonicalForm| (value.size() <= LONGEST_WRITTEN).then(|| value.notation())?;
    let values = period.values.iter().take(LONGEST_WRITTEN).map(short).collect::<Option<Vec<String>>>()?;
    let (start, length) = (period.preperiod as i64, period.length() as i64);
    let past = heap.plus(-start);
    let mut place = if length == 1 { Text::int(start) } else { past.with("%", length).plus(start) };
    let mut periods = if length == 1 { past } else { past.with("/", length) };
    if start > 0 {
        (place, periods) = (heap.with("<", start).choose(heap, &place), Text::call("max", &[&periods, &Text::int(0)]));
    }
    let mut text = Text::call("game", &[&Text::atom(format!("{values:?}")).item(&place)]);
    if period.saltus.sign().is_ne() {
        text = text.infix("+", &periods.infix("*", &Text::atom(format!("game(\"{}\")", period.saltus))));
    }
    Some(text.to_string()).filter(|text| text.len() <= LONGEST_WRITTEN)
}

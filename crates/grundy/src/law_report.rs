//! One law, as an analysis reports it.

use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Periodicity, Result, Status, Winner};
use grundy_discover::formula_of;
use grundy_generalise::{FormLaw, Found};
use grundy_kernel::{About, Form, HeapQuotient, Proved};
use grundy_rules::Rules;
use serde_json::{Value, json};

use crate::evidence::StoredLaw;
use crate::law::GameLaw;
use crate::{Answer, Field, QuotientReport};

/// One law, which can be read at any fields.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LawReport {
    /// The name of the kind.
    pub kind: String,
    /// The positions that it covers, such as `heap(n)`, or `heap(n1) + heap(n2)` under misère.
    pub position: String,
    /// `value`, `outcome` or `score`.
    pub about: &'static str,
    /// Its form.
    pub form: Form,
    /// `Proved` or `Conjectured`; or `Computed` for a partial quotient, which is exact for the heaps that it covers.
    pub status: Status,
    /// The law in one line.
    pub text: String,
    /// Whether `text` is a claim of the rules language, as opposed to a description.
    pub is_claim: bool,
    /// The least period and preperiod, if it repeats.
    pub periodicity: Option<Periodicity>,
    /// A conjecture is right wherever no field is above this.
    pub checked_to: Option<u64>,
    /// How it was proved, or how it was tested.
    pub grounds: String,
    /// The moves of which one is always best, in a sentence, if the proof has named them.
    pub strategy: Option<String>,
    /// The misère quotient, if that is its form. Its fields are then the sizes of any number of heaps.
    pub quotient: Option<QuotientReport>,
    pub(crate) law: GameLaw,
}

impl LawReport {
    /// The Grundy value that it gives `position` with these fields. A part that does not exist is bad input, and so is
    /// a law of outcomes or of canonical forms.
    pub fn value(&self, fields: impl IntoIterator<Item: Into<Field>>, budget: &Budget) -> Result<Answer<Int>> {
        if let GameLaw::OfForms(rules, _) = &self.law {
            return Err(rules.convention().no_value_error());
        }
        if self.about != About::Value.as_str() {
            return Err(Error::input(format!("a law of {}s gives no values", self.about)).hint("ask for `winner`"));
        }
        Answer::resting_on(self.law.at(fields.into_iter().map(Into::into), budget), &self.law.evidence())
    }

    /// Who it says wins `position` with these fields. A part that does not exist is bad input.
    pub fn winner(&self, fields: impl IntoIterator<Item: Into<Field>>, budget: &Budget) -> Result<Answer<Winner>> {
        let value = self.law.at(fields.into_iter().map(Into::into), budget);
        Answer::resting_on(value.map(|result| self.law.winner(&result)), &self.law.evidence())
    }

    pub(crate) fn of(rules: &Rules, stored: &Arc<StoredLaw>) -> LawReport {
        let (finding, law, subject) = (&stored.finding, stored.law(), stored.law().subject());
        LawReport {
            kind: rules.kinds()[subject.kinds()[0]].name.clone(),
            position: subject.to_string(),
            about: subject.about().as_str(),
            form: law.form(),
            status: finding.status(),
            text: stored.text().to_owned(),
            is_claim: formula_of(law).is_some(),
            periodicity: law.periodicity(),
            checked_to: finding.checked_to(),
            grounds: finding.basis(),
            strategy: None,
            quotient: None,
            law: GameLaw::OfNumbers(rules.clone(), stored.clone()),
        }
    }

    pub(crate) fn of_general(rules: &Rules, found: &Arc<Found>) -> LawReport {
        let (law, status) = (found.law(), found.status());
        LawReport {
            kind: law.family().kind().name.clone(),
            position: law.family().to_string(),
            about: law.about(),
            form: Form::Formula,
            status,
            text: law.to_string(),
            is_claim: true,
            periodicity: None,
            checked_to: None,
            grounds: grounds(status, &found.basis()),
            strategy: found.strategy(),
            quotient: None,
            law: GameLaw::General(rules.clone(), found.clone()),
        }
    }

    pub(crate) fn of_forms(rules: &Rules, law: &Arc<FormLaw>) -> LawReport {
        LawReport {
            kind: rules.kinds()[law.kind()].name.clone(),
            position: law.position().to_owned(),
            about: About::Value.as_str(),
            form: if law.is_a_period() { Form::Period } else { Form::Formula },
            status: law.status(),
            text: law.text(rules),
            is_claim: law.claim(rules).is_some(),
            periodicity: law.periodicity(),
            checked_to: None,
            grounds: grounds(law.status(), law.basis()),
            strategy: None,
            quotient: None,
            law: GameLaw::OfForms(rules.clone(), law.clone()),
        }
    }

    pub(crate) fn of_quotient(proof: &Arc<Proved<HeapQuotient>>) -> LawReport {
        let (kind, law) = (&proof.rules().kinds()[proof.kind], GameLaw::Quotient(proof.clone()));
        let periodicity = proof.quotient.period().map(|(preperiod, period)| Periodicity {
            preperiod: preperiod as u64,
            period: period as u64,
            saltus: 0,
        });
        let grounds = match periodicity {
            Some(_) => format!("proved by {}", proof.method()),
            None => "it is partial: it holds for any number of these heaps, and says nothing of larger ones".to_owned(),
        };
        LawReport {
            kind: kind.name.clone(),
            position: format!("sum({0}({1}) for {1} in heaps)", kind.name, kind.fields[0].0),
            about: About::Outcome.as_str(),
            form: Form::Quotient,
            status: law.evidence().status(),
            text: proof.to_string(),
            is_claim: false,
            periodicity,
            checked_to: None,
            grounds,
            strategy: None,
            quotient: Some(QuotientReport::of(proof)),
            law,
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        let mut object = json!({
            "kind": self.kind,
            "position": self.position,
            "about": self.about,
            "form": self.form.as_str(),
            "status": self.status.as_str(),
            "text": self.text,
            "grounds": self.grounds,
        });
        if let Some(Periodicity { preperiod, period, saltus }) = self.periodicity {
            (object["preperiod"], object["period"], object["saltus"]) =
                (preperiod.into(), period.into(), saltus.into());
        }
        if let Some(size) = self.checked_to {
            object["checked_to"] = size.into();
        }
        self.strategy.iter().for_each(|strategy| object["strategy"] = strategy.as_str().into());
        self.quotient.iter().for_each(|quotient| quotient.add_to_json(&mut object));
        object
    }

    pub(crate) fn to_text(&self) -> String {
        let mut lines = vec![format!("{}: {}", capitalised(self.status.as_str()), self.text)];
        lines.extend(self.quotient.iter().flat_map(|it| it.lines(self.periodicity.map(|it| it.preperiod as usize))));
        // The description of a long period already gives its numbers.
        if let Some(Periodicity { preperiod, period, saltus }) =
            self.periodicity.filter(|_| self.is_claim || self.form != Form::Period)
        {
            let rising = if saltus > 0 { format!(", saltus {saltus}") } else { String::new() };
            lines.push(format!("Period {period}{rising}, preperiod {preperiod}."));
        }
        lines.push(format!("{}.", capitalised(&self.grounds)));
        lines.extend(self.strategy.clone());
        lines.join("\n  ")
    }
}

fn grounds(status: Status, basis: &str) -> String {
    format!("{} {basis}", if status.is_certain() { "proved" } else { "not proved;" })
}

pub(crate) fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

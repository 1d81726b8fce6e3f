//! Finding and proving the laws of a game, and deciding claims.

use std::time::Duration;

use grundy_core::{Budget, Result, Source, Status};
use grundy_heaps::Statistics;
use grundy_laws::{Advance, ClaimReport, Finding, Form, Goal, Periodicity, TableFacts};
use grundy_rules::Rules;
use serde_json::{Map, Value, json};

use crate::engine::Inquiry;
use crate::report::statistics_json;
use crate::{Game, Report, status_text};

/// The laws of a game, and where its claims stand.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// That of the weakest claim or, with no claims, that of the best law of the first kind.
    pub status: Status,
    /// The laws, best first: by status, then kind, then values before outcomes, then form.
    pub laws: Vec<LawReport>,
    /// The claims of the rules, and then those that were added.
    pub claims: Vec<ClaimReport>,
    /// For whatever has no proved law, what was tried and what stood in the way.
    pub tried: Vec<String>,
    /// What the tables show where there is no proved law.
    pub tables: Vec<TableFacts>,
    /// The records of the first kind, if it is a take-and-break game that splits heaps and has no proved law.
    pub statistics: Option<Statistics>,
}

/// One law.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LawReport {
    /// The name of the kind.
    pub kind: String,
    /// The positions that it covers, such as `heap(n)`, or `heap(n1) + heap(n2)` under misère.
    pub position: String,
    /// `value` or `outcome`.
    pub about: &'static str,
    /// Its form.
    pub form: Form,
    /// `Proved` or `Conjectured`.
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
}

impl Game {
    /// Finds and proves the game's laws, and decides its own claims and `claims`.
    ///
    /// With claims, it stops as soon as all are decided. Without a time limit it gives up after 20 s; either way, running
    /// out of time is no error, and the analysis holds what was found. A loop or a run-time error anywhere in the rules
    /// is bad input.
    ///
    /// ```
    /// use grundy::{Budget, Game, Status};
    ///
    /// let budget = Budget::unlimited();
    /// let analysis = Game::new("kayles", &[], &budget)?.analyze(&["wins(row(n)) if n > 0"], &budget)?;
    /// assert_eq!(analysis.status, Status::Proved);
    /// assert_eq!(analysis.laws[0].periodicity.map(|it| (it.preperiod, it.period)), Some((71, 12)));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn analyze(&self, claims: &[&str], budget: &Budget) -> Result<Analysis> {
        self.inquire(budget, |inquiry| {
            // The hunt is all the work there is, so only a little of a time limit is kept back, for a certificate.
            inquiry.hunt_time = budget.time_left().map_or(inquiry.hunt_time, |left| left.mul_f32(0.95));
            let rules = inquiry.rules;
            let further = claims.iter().map(|&claim| rules.claim(Source::new("claim", claim), budget));
            inquiry.knowledge.hunt.set_claims(further.collect::<Result<_>>()?);
            let has_claims = !claims.is_empty() || !rules.claims().is_empty();
            let is_settled = has_claims && inquiry.pursue(&Goal::Claims)? == Advance::Reached;
            if !is_settled {
                inquiry.pursue(&Goal::Everything)?;
            }

            let hunt = &inquiry.knowledge.hunt;
            let (laws, claims) = (hunt.laws(), hunt.claims());
            let best = laws.iter().find(|finding| finding.law().subject().kinds() == [0]);
            let weakest = claims.iter().map(|claim| claim.status).reduce(Status::weakest);
            let (tried, tables) = if is_settled { Default::default() } else { (hunt.tried(), hunt.tables()) };
            let sequence = hunt.sequence().filter(|sequence| !is_settled && sequence.game().splits());
            let status = weakest.or(best.map(Finding::status)).unwrap_or(Status::Unknown);
            Ok(Analysis {
                status,
                laws: laws.iter().map(|law| LawReport::of(rules, law)).collect(),
                claims,
                tried,
                tables,
                statistics: sequence.map(|sequence| sequence.statistics(usize::MAX)),
            })
        })
    }
}

impl Inquiry<'_> {
    /// Hunts until the goal is reached, nothing more can help, or the time for hunting is up.
    pub(crate) fn pursue(&mut self, goal: &Goal) -> Result<Advance> {
        loop {
            match self.hunt_round(goal, Duration::MAX)? {
                Advance::Open => {}
                ended => return Ok(ended),
            }
        }
    }
}

impl LawReport {
    fn of(rules: &Rules, finding: &Finding) -> LawReport {
        let (law, subject) = (finding.law(), finding.law().subject());
        LawReport {
            kind: rules.kinds()[subject.kinds()[0]].name.clone(),
            position: subject.to_string(),
            about: subject.about().as_str(),
            form: law.form(),
            status: finding.status(),
            text: law.text(),
            is_claim: law.formula().is_some(),
            periodicity: law.periodicity(),
            checked_to: finding.checked_to(),
            grounds: finding.grounds(),
        }
    }

    fn to_json(&self) -> Value {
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
        object
    }

    fn to_text(&self) -> String {
        let mut lines = vec![format!("{}: {}", capitalised(self.status.as_str()), self.text)];
        // The description of a long period already gives its numbers.
        if let Some(Periodicity { preperiod, period, saltus }) =
            self.periodicity.filter(|_| self.is_claim || self.form != Form::Period)
        {
            let rising = if saltus > 0 { format!(", saltus {saltus}") } else { String::new() };
            lines.push(format!("Period {period}{rising}, preperiod {preperiod}."));
        }
        lines.push(format!("{}.", capitalised(&self.grounds)));
        lines.join("\n  ")
    }
}

fn claim_json(claim: &ClaimReport) -> Value {
    let as_object = |values: &Vec<(String, _)>| {
        values.iter().map(|(name, value)| (name.clone(), format!("{value}").into())).collect::<Map<_, _>>()
    };
    let mut object = json!({"text": claim.text, "status": claim.status.as_str(), "counterexample": claim.counterexample.as_ref().map(as_object)});
    if let Some(size) = claim.checked_to {
        object["checked_to"] = size.into();
    }
    object
}

fn claim_text(claim: &ClaimReport) -> String {
    let mut lines = vec![format!("Claim {}: {}", claim.status, claim.text)];
    if let Some(values) = claim.counterexample.as_ref().filter(|values| !values.is_empty()) {
        let values: Vec<String> = values.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        lines.push(format!("The least counterexample is {}.", values.join(", ")));
    }
    lines.extend(claim.checked_to.map(|size| format!("It is only checked, with every free name up to {size}.")));
    lines.extend(claim.obstacle.iter().map(|obstacle| format!("It is not decided: {obstacle}.")));
    lines.join("\n  ")
}

fn capitalised(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

impl Report for Analysis {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        let table_json = |facts: &TableFacts| {
            json!({
                "position": facts.subject,
                "checked_to": facts.checked_to,
                "largest": facts.largest.as_ref().map(|(value, _)| value),
                "largest_at": facts.largest.as_ref().map(|(_, position)| position),
                "zeros": facts.zeros,
                "last_zero": facts.last_zero,
                "rare_values": facts.rare_values,
            })
        };
        json!({
            "status": self.status.as_str(),
            "laws": self.laws.iter().map(LawReport::to_json).collect::<Value>(),
            "claims": self.claims.iter().map(claim_json).collect::<Value>(),
            "tried": self.tried,
            "tables": self.tables.iter().map(table_json).collect::<Value>(),
            "statistics": self.statistics.as_ref().map(statistics_json),
        })
    }

    fn to_text(&self) -> String {
        let mut lines: Vec<String> = self.claims.iter().map(claim_text).collect();
        // What cannot be pasted as a claim is shown only where nothing simpler says the same.
        let is_shown = |&(index, law): &(usize, &LawReport)| {
            law.is_claim
                || !self.laws[..index]
                    .iter()
                    .any(|better| (&better.position, better.about) == (&law.position, law.about))
        };
        lines.extend(self.laws.iter().enumerate().filter(is_shown).map(|(_, law)| law.to_text()));
        if lines.is_empty() {
            lines.push("No law was found.".to_owned());
        }
        lines.extend(self.tables.iter().map(|facts| format!("Table of {facts}.")));
        lines.extend(self.statistics.iter().flat_map(|statistics| &statistics.sparse_space).map(ToString::to_string));
        let reasons: Vec<String> = self.tried.iter().map(|attempt| format!("{}.", capitalised(attempt))).collect();
        lines.push(status_text(self.status, &reasons));
        lines.join("\n")
    }
}

//! Finding and proving the laws of a game, and deciding claims.

use std::sync::Arc;

use grundy_core::{Budget, Error, Int, Periodicity, Result, Source, Status, Winner};
use grundy_discover::{Effort, Learner, TableFacts, formula_of};
use grundy_generalise::{Found, Standing, decide};
use grundy_heaps::Statistics;
use grundy_kernel::{About, Family, Form, Need};
use grundy_rules::Rules;
use serde_json::{Map, Value, json};

use crate::evidence::StoredLaw;
use crate::goal::{Goal, Relation};
use crate::law::GameLaw;
use crate::report::{datum_json, statistics_json};
use crate::solver::{Solver, keeping_back};
use crate::store::general::has_other_laws;
use crate::store::{ClaimRecord, Store};
use crate::{Answer, ClaimReport, Field, Game, Report, policy, status_text};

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
    /// The statement that a list is the sum of its items, if that is proved. The laws then include those of one item.
    pub sum: Option<String>,
}

/// What is known of a list whose items move on their own.
struct Items {
    statement: String,
    /// The laws of the game of one item, best first.
    laws: Vec<LawReport>,
}

impl Items {
    /// How sure the values of the items are, which give those of all lists.
    fn status(&self) -> Option<Status> {
        self.laws.iter().find(|law| law.about == About::Value.as_str()).map(|law| law.status)
    }
}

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
    /// The moves of which one is always best, in a sentence, if the proof has named them.
    pub strategy: Option<String>,
    law: GameLaw,
}

/// What an analysis is of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnalyzeOptions {
    /// Laws and claims are for every natural value of these params that meets their conditions.
    pub for_all: Vec<String>,
}

impl Game {
    /// Finds and proves the game's laws, and decides its own claims and `claims`.
    ///
    /// With claims, it stops as soon as all are decided. Without a time limit it gives up after about 20 s of work; either way, running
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
        self.analyze_with(claims, &AnalyzeOptions::default(), budget)
    }

    /// The same, with options.
    ///
    /// ```
    /// use grundy::{AnalyzeOptions, Budget, Game};
    ///
    /// let (budget, mut options) = (Budget::unlimited(), AnalyzeOptions::default());
    /// options.for_all.push("k".to_owned());
    /// let game = Game::new("param k = 3; heap(n) -> heap(n - t) for t in 1..k", &[], &budget)?;
    /// assert_eq!(game.analyze_with(&[], &options, &budget)?.laws[0].text, "value(heap(n)) == n % (k + 1)");
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn analyze_with(&self, claims: &[&str], options: &AnalyzeOptions, budget: &Budget) -> Result<Analysis> {
        self.with_solver(budget, |solver| {
            solver.budget_for_laws = keeping_back(budget, policy::KEPT_BACK_BY_ANALYSIS);
            let (rules, for_all) = (solver.rules, Some(&options.for_all[..]).filter(|names| !names.is_empty()));
            let texts =
                Vec::from_iter(rules.claims().iter().map(|claim| claim.text.as_str()).chain(claims.iter().copied()));
            let claims = solver.report_claims(&texts, &options.for_all)?;
            let is_settled =
                !claims.is_empty() && claims.iter().all(|it| matches!(it.status, Status::Proved | Status::Refuted));
            let items = if is_settled || for_all.is_some() { None } else { solver.seek_laws_of_items() };
            let of_items = items.as_ref().and_then(Items::status);
            let is_explained = of_items == Some(Status::Proved);
            if is_explained {
                solver.budget_for_laws = solver.budget_for_laws.attempt().with_steps(policy::LAW_FUEL_BESIDE_ITEMS);
            }
            let mut in_vain = if is_settled { Vec::new() } else { solver.seek_all_laws(for_all)? };
            in_vain.retain(|_| !is_explained);

            let store = &*solver.store;
            let is_asked_for =
                |law: &&Arc<Found>| for_all.is_none_or(|names| law.law().family().rules().variables() == names);
            let general = store
                .general
                .laws
                .iter()
                .map(|law| &law.0)
                .filter(is_asked_for)
                .map(|law| LawReport::of_general(rules, law));
            let mut laws = Vec::from_iter(
                store.laws.all().iter().filter(|_| for_all.is_none()).map(|law| LawReport::of(rules, law)),
            );
            laws.extend(general);
            laws.sort_by_key(|law| law.status);
            let best = laws.iter().find(|law| law.kind == rules.kinds()[0].name && law.law.is_of_one_kind());
            let best = best.map(|law| law.status).into_iter().chain(of_items).min();
            let (sum, laws_of_items) = items.map(|items| (items.statement, items.laws)).unzip();
            laws.extend(laws_of_items.into_iter().flatten());
            laws.sort_by_key(|law| law.status);
            let weakest = claims.iter().map(|claim| claim.status).reduce(Status::weakest);
            let is_open = |need: &Need| !is_settled && store.laws.proved(need).is_none();
            let mut open: Vec<&Learner> = store.learners.iter().filter(|it| is_open(&it.subject().need())).collect();
            open.sort_by_key(|it| (it.subject().kinds().len(), it.subject().kinds(), it.subject().about()));
            let sequence =
                store.known_sequence(&Need::Value(0)).filter(|it| is_open(&Need::Value(0)) && it.game().splits());
            Ok(Analysis {
                status: weakest.or(best).unwrap_or(Status::Unknown),
                laws,
                claims,
                tried: in_vain.into_iter().chain(open.iter().map(|learner| tried(store, learner))).collect(),
                tables: open.iter().filter_map(|learner| table_facts(store, learner)).collect(),
                statistics: sequence.map(|sequence| sequence.statistics(usize::MAX)),
                sum,
            })
        })
    }
}

impl Solver<'_> {
    /// Where each claim stands. Automata decide those about numbers, and general laws the rest.
    fn report_claims(&mut self, texts: &[&str], for_all: &[String]) -> Result<Vec<ClaimReport>> {
        let (rules, budget, mut records) = (self.rules, &self.budget.clone(), Vec::new());
        let family = Family::new(rules, 0, &checked_variables(rules, for_all)?, budget)?;
        for (index, &text) in texts.iter().enumerate() {
            let claim = match rules.claims().get(index) {
                _ if !for_all.is_empty() => family.rules().claim_for_all(Source::new("claim", text), budget)?,
                // The rules' own claims were checked before another player was made the first.
                Some(own) if rules.convention().first_mover == 0 => own.clone(),
                _ => rules.claim(Source::new("claim", text), budget)?,
            };
            let (known, text) = (&mut self.store.claims, claim.text.clone());
            let index = (claim.is_numeric() && for_all.is_empty())
                .then(|| known.iter().position(|it| it.claim.text == text).unwrap_or(known.len()));
            known.extend((index == Some(known.len())).then(|| ClaimRecord::new(claim)));
            records.push((text, index));
        }
        let indices = Vec::from_iter(records.iter().filter_map(|record| record.1));
        if !indices.is_empty() {
            self.decide_claims(&indices)?;
        }
        let has_others = has_other_laws(rules, rules.kinds());
        let report = |(text, index): (String, Option<usize>)| {
            let known = index.map(|index| self.store.claims[index].report());
            if let Some(known) =
                known.clone().filter(|it| has_others || matches!(it.status, Status::Proved | Status::Refuted))
            {
                return Ok(known);
            }
            let standing = match decide(&family, &text, &self.budget_for_laws) {
                Err(Error::Stopped(stop)) => Standing {
                    status: Status::Unknown,
                    counterexample: None,
                    checked_to: None,
                    obstacle: Some(stop.to_string()),
                    law: None,
                },
                standing => standing?,
            };
            standing.law.iter().for_each(|law| self.store.general.keep(law));
            let own = ClaimReport::of(&text, standing, rules)?;
            Ok(known.filter(|known| own.obstacle.is_some() && own.checked_to < known.checked_to).unwrap_or(own))
        };
        records.into_iter().map(report).collect()
    }

    /// Seeks the laws of one item, if the game's lists are the sums of their items.
    fn seek_laws_of_items(&mut self) -> Option<Items> {
        let proof = self.store.pieces(0).filter(|proof| proof.are_items())?;
        let [list, item] = [self.rules, &proof.game].map(|rules| {
            let kind = &rules.kinds()[0];
            format!("{}({})", kind.name, kind.fields[0].0)
        });
        let (limits, budget) = (self.limits.clone(), keeping_back(&self.budget_for_laws, 0.5));
        let (laws, _) = self.within(&Relation::Pieces(0), |items| {
            (items.budget_for_laws, items.limits.law_fuel) = (budget, policy::LAW_FUEL_FOR_ITEMS);
            // A fault would name a heap, so it is left to the search for a law of lists.
            _ = items.seek_every_law();
            items.store.laws.all()
        });
        self.limits = limits;
        let report = |law| {
            let own = LawReport::of(&proof.game, law);
            LawReport { grounds: format!("{}, where {item} is one item of {list}", own.grounds), ..own }
        };
        let statement = format!("{list} is the sum of a heap {item} for each of its items, by {}", proof.method());
        Some(Items { statement, laws: laws.iter().map(report).collect() })
    }

    /// Seeks laws of every sort, or with `for_all` just the general ones. It gives what those have tried in vain.
    pub(crate) fn seek_all_laws(&mut self, for_all: Option<&[String]>) -> Result<Vec<String>> {
        if for_all.is_none() {
            self.seek_every_law()?;
        }
        let is_open = |kind: &usize| for_all.is_some() || self.store.laws.proved(&Need::Outcome(vec![*kind])).is_none();
        let open = Vec::from_iter((0..self.rules.kinds().len()).filter(is_open));
        Ok(open.into_iter().map(|kind| self.seek_general_laws(kind, for_all)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Works on the claims that have these indices in the store.
    fn decide_claims(&mut self, indices: &[usize]) -> Result<()> {
        // Faults in the rules show in a first round, whether or not a claim speaks of their kind.
        self.pursue(self.needs_of_kinds().into_iter().map(Goal::Law).collect(), policy::ROUNDS[0].steps * 2)?;
        self.pursue(indices.iter().copied().map(Goal::Claim).collect(), u64::MAX)?;
        self.make_readable(Effort::Quick)
    }

    /// Seeks the best and most readable law of every kind, and where values do not add, of sums of a few heaps.
    pub(crate) fn seek_every_law(&mut self) -> Result<()> {
        const MOST_HEAPS: usize = 3;
        let readable = |need| Goal::Readable(need, Effort::Quick);
        self.pursue(self.needs_of_kinds().into_iter().map(readable).collect(), u64::MAX)?;
        for heaps in (2..=MOST_HEAPS).filter(|_| self.rules.kinds()[0].fields.len() == 1) {
            // A larger sum is no easier than a smaller one.
            if self.store.laws.proved(&Need::Outcome(vec![0; heaps - 1])).is_some() {
                self.pursue(vec![readable(Need::Outcome(vec![0; heaps]))], u64::MAX)?;
            }
        }
        self.make_readable(Effort::Deep)
    }

    fn needs_of_kinds(&self) -> Vec<Need> {
        (0..self.rules.kinds().len()).flat_map(|kind| [Need::Value(kind), Need::Outcome(vec![kind])]).collect()
    }

    fn make_readable(&mut self, effort: Effort) -> Result<()> {
        let proved = self.store.laws.all().into_iter().filter(|stored| stored.finding.status().is_certain());
        self.pursue(proved.map(|stored| Goal::Readable(stored.law().subject().need(), effort)).collect(), u64::MAX)
    }
}

/// The names, each of which has to be that of a param that is a number.
fn checked_variables<'n>(rules: &Rules, names: &'n [String]) -> Result<Vec<&'n str>> {
    let checked = |(index, name): (usize, &'n String)| match rules.params().iter().find(|param| param.name == *name) {
        _ if names[..index].contains(name) => {
            Err(Error::input(format!("the param `{name}` is named twice")).hint("name each once"))
        }
        Some(param) if param.value.as_int().is_some() => Ok(name.as_str()),
        Some(_) => Err(Error::input(format!("the param `{name}` is not a number"))
            .hint("a law can be for every value of a number")),
        None => Err(Error::input(format!("the game has no param `{name}`"))
            .suggest(name, rules.params().iter().map(|it| it.name.as_str()))),
    };
    names.iter().enumerate().map(checked).collect()
}

/// What was tried for a subject, and why it gave no proof.
fn tried(store: &Store, learner: &Learner) -> String {
    let subject = learner.subject();
    let theorems = store.known_sequence(&subject.need()).map(|_| "the periodicity theorems".to_owned());
    let routes: Vec<String> = theorems.into_iter().chain(learner.tried()).collect();
    let routes = if routes.is_empty() { "a table".to_owned() } else { routes.join("; ") };
    format!("{}s of {subject}: tried {routes}; {}", subject.about().as_str(), store.obstacle_of(learner))
}

/// What the longest table of a subject shows, unless the table of its values says more.
fn table_facts(store: &Store, learner: &Learner) -> Option<TableFacts> {
    let subject =
        Some(learner.subject()).filter(|it| it.about() == About::Value || store.rules.impartial().is_none())?;
    match (learner.facts(), store.known_sequence(&subject.need()).map(|sequence| sequence.values())) {
        (own, Some(values)) if own.as_ref().is_none_or(|own| own.checked_to < values.len() as u64 - 1) => {
            Some(TableFacts::of(&store.rules, subject, values.len(), values.iter().map(|value| value as u32)))
        }
        (own, _) => own,
    }
}

impl LawReport {
    /// The Grundy value that it gives `position` with these fields. A part that does not exist is bad input, and so is
    /// a law of outcomes.
    pub fn value(&self, fields: impl IntoIterator<Item: Into<Field>>, budget: &Budget) -> Result<Answer<Int>> {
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

    fn of(rules: &Rules, stored: &Arc<StoredLaw>) -> LawReport {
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
            law: GameLaw::OfNumbers(rules.clone(), stored.clone()),
        }
    }

    fn of_general(rules: &Rules, found: &Arc<Found>) -> LawReport {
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
            grounds: format!("{} {}", if status.is_certain() { "proved" } else { "not proved;" }, found.basis()),
            strategy: found.strategy(),
            law: GameLaw::General(rules.clone(), found.clone()),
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
        self.strategy.iter().for_each(|strategy| object["strategy"] = strategy.as_str().into());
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
        lines.extend(self.strategy.clone());
        lines.join("\n  ")
    }
}

fn claim_json(claim: &ClaimReport) -> Value {
    let as_object = |values: &Vec<(String, _)>| {
        values.iter().map(|(name, value)| (name.clone(), datum_json(value))).collect::<Map<_, _>>()
    };
    let mut object = json!({"text": claim.text, "status": claim.status.as_str(), "counterexample": claim.counterexample_values.as_ref().map(as_object)});
    if let Some(size) = claim.checked_to {
        object["checked_to"] = size.into();
    }
    object
}

fn claim_text(claim: &ClaimReport) -> String {
    let mut lines = vec![format!("Claim {}: {}", claim.status, claim.text)];
    if let Some(values) = claim.counterexample_values.as_ref().filter(|values| !values.is_empty()) {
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
        let mut object = json!({
            "status": self.status.as_str(),
            "laws": self.laws.iter().map(LawReport::to_json).collect::<Value>(),
            "claims": self.claims.iter().map(claim_json).collect::<Value>(),
            "tried": self.tried,
            "tables": self.tables.iter().map(table_json).collect::<Value>(),
            "statistics": self.statistics.as_ref().map(statistics_json),
        });
        self.sum.iter().for_each(|sum| object["sum"] = sum.as_str().into());
        object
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
        lines.extend(self.sum.iter().map(|sum| format!("Proved: {sum}.")));
        lines.extend(self.tables.iter().map(|facts| format!("Table of {facts}.")));
        lines.extend(self.statistics.iter().flat_map(|statistics| &statistics.sparse_space).map(ToString::to_string));
        let reasons: Vec<String> = self.tried.iter().map(|attempt| format!("{}.", capitalised(attempt))).collect();
        lines.push(status_text(self.status, &reasons));
        lines.join("\n")
    }
}

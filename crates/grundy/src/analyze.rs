//! Finding and proving the laws of a game, and deciding claims.

use std::sync::Arc;

use grundy_core::{Budget, Error, Result, Source, Status};
use grundy_discover::{Effort, Learner, TableFacts};
use grundy_generalise::{Found, Standing, decide};
use grundy_heaps::Statistics;
use grundy_kernel::{About, Family, HeapOptions, Need};
use grundy_rules::Rules;
use serde_json::{Map, Value, json};

use crate::goal::{Goal, Relation};
use crate::law_report::{LawReport, capitalised};
use crate::report::{datum_json, statistics_json};
use crate::solver::{Solver, keeping_back};
use crate::store::general::has_other_laws;
use crate::store::{ClaimRecord, Store};
use crate::{ClaimReport, Game, Report, policy, status_text};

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

/// What an analysis is of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnalyzeOptions {
    /// Laws and claims are for every natural value of these params that meets their conditions.
    pub for_all: Vec<String>,
    /// In place of laws and claims, the misère quotient of the first kind's heaps up to this size.
    pub up_to: Option<u64>,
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
            if let Some(largest) = options.up_to {
                return solver.report_quotient(largest, claims.is_empty() && options.for_all.is_empty());
            }
            let (rules, for_all) = (solver.rules, Some(&options.for_all[..]).filter(|names| !names.is_empty()));
            let texts =
                Vec::from_iter(rules.claims().iter().map(|claim| claim.text.as_str()).chain(claims.iter().copied()));
            let claims = solver.report_claims(&texts, &options.for_all)?;
            let is_settled =
                !claims.is_empty() && claims.iter().all(|it| matches!(it.status, Status::Proved | Status::Refuted));
            let items = if is_settled || for_all.is_some() { None } else { solver.seek_laws_of_items() };
            let of_items = items.as_ref().and_then(Items::status);
            let of_forms = if is_settled || for_all.is_some() { Vec::new() } else { solver.seek_form_laws() };
            let is_explained = of_items == Some(Status::Proved)
                || of_forms.iter().any(|law| law.kind() == 0 && law.status().is_certain());
            if is_explained {
                solver.budget_for_laws = solver.budget_for_laws.attempt().with_steps(policy::LAW_FUEL_BESIDE_ITEMS);
            }
            let mut in_vain = if is_settled { Vec::new() } else { solver.seek_all_laws(for_all)? };
            in_vain.retain(|_| !is_explained && of_forms.iter().all(|law| law.kind() != 0));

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
            laws.extend(of_forms.iter().map(|law| LawReport::of_forms(rules, law)).chain(general));
            laws.sort_by_key(|law| law.status);
            let best = laws.iter().find(|law| law.kind == rules.kinds()[0].name && law.law.is_of_one_kind());
            let quotients = (0..rules.kinds().len()).filter_map(|kind| store.misere.quotients.get(&kind)?.best());
            let quotients = Vec::from_iter(quotients.filter(|_| for_all.is_none() && !is_settled));
            let whole = quotients.first().filter(|it| it.kind == 0 && it.quotient.period().is_some());
            let best = best.map(|law| law.status).into_iter().chain(of_items).chain(whole.map(|it| it.status())).min();
            let (sum, laws_of_items) = items.map(|items| (items.statement, items.laws)).unzip();
            laws.extend(laws_of_items.into_iter().flatten());
            laws.sort_by_key(|law| law.status);
            for proof in quotients {
                let sure = laws.partition_point(|law| law.status.is_certain());
                let is_first = proof.kind == 0 && store.misere.best_law(0).is_some();
                laws.insert(if is_first { 0 } else { sure }, LawReport::of_quotient(proof));
                let is_open = store.laws.proved(&Need::Outcome(vec![proof.kind])).is_none();
                in_vain.extend(store.misere.obstacle(proof.kind).filter(|_| is_open));
            }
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
    /// An analysis of nothing but a quotient.
    fn report_quotient(&mut self, largest: u64, is_all_that_is_asked: bool) -> Result<Analysis> {
        if !is_all_that_is_asked {
            return Err(Error::input(
                "a quotient up to some heap decides no claim, and is for one setting of the params",
            ));
        }
        if !HeapOptions::suits(self.rules, 0) {
            return Err(Error::input("only misère play on a kind with one number has a quotient up to some heap")
                .hint("add --misere to a game such as 0.07, or leave out --up-to"));
        }
        let heaps = usize::try_from(largest).unwrap_or(usize::MAX).saturating_add(1);
        let laws = Vec::from_iter(self.quotient_below(heaps)?.iter().map(LawReport::of_quotient));
        let is_reached = self.store.settles(&Goal::Quotient(0, Some(heaps)));
        let stop = || self.budget_for_laws.check().is_err().then(|| format!("the search ended before heap {largest}"));
        Ok(Analysis {
            status: laws.first().filter(|_| is_reached).map_or(Status::Unknown, |law| law.status),
            laws,
            claims: Vec::new(),
            tried: stop().or_else(|| self.store.misere.obstacle(0)).filter(|_| !is_reached).into_iter().collect(),
            tables: Vec::new(),
            statistics: None,
            sum: None,
        })
    }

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
        let asks_for_forms = records.iter().any(|(text, _)| text.starts_with("value("));
        let of_forms = if asks_for_forms { self.seek_form_laws() } else { Vec::new() };
        let report = |(text, index): (String, Option<usize>)| {
            let known = index.map(|index| self.store.claims[index].report());
            if let Some(law) = of_forms.iter().find(|law| law.claim(rules).as_ref() == Some(&text))
                && let Some(known) =
                    known.clone().filter(|it| it.status != Status::Refuted && law.status().is_certain())
            {
                return Ok(ClaimReport { status: law.status(), checked_to: None, obstacle: None, ..known });
            }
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
            self.seek_quotients()?;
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
        let wants_sums = self.rules.kinds()[0].fields.len() == 1 && self.store.misere.best_law(0).is_none();
        for heaps in (2..=MOST_HEAPS).filter(|_| wants_sums) {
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

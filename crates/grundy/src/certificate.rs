//! Saving a proof, and checking a saved one afresh.

use grundy_core::{Budget, Result, Source, Status};
use grundy_discover::{Finding, text_of};
use grundy_export::Certificate;
use grundy_generalise::Found;
use grundy_kernel::Verdict;
use serde_json::{Map, Value, json};

use crate::solver::Solver;
use crate::{Exported, Game, Report, status_text};

/// What [`verify`] made of a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// `Proved` or `Refuted`.
    pub status: Status,
    /// The rules that the certificate speaks of. Only the reader can tell whether they are the game that was meant.
    pub rules: String,
    /// The name and value of each param.
    pub params: Vec<(String, String)>,
    /// Each law that was proved, in one line, and how it was proved.
    pub laws: Vec<(String, String)>,
    /// A position at which the laws fail, and how they do.
    pub counterexample: Option<(String, String)>,
}

impl Game {
    /// The certificate of the best proved law. If none is known yet, it looks as [`Game::analyze`] does; finding none
    /// is a stop.
    pub fn certificate(&self, budget: &Budget) -> Result<Exported> {
        self.with_solver(budget, |solver| {
            let best = |solver: &Solver<'_>| solver.store.laws.all().first().map(|stored| stored.finding.clone());
            let general = |solver: &Solver<'_>| {
                solver.store.general.laws.first().map(|law| law.0.clone()).filter(|it| it.status().is_certain())
            };
            if !matches!(best(solver), Some(Finding::Proved(_))) && general(solver).is_none() {
                solver.seek_all_laws(None)?;
            }
            if let Some(proof) = solver.store.misere.best_law(0) {
                let text = Certificate::of_quotient(solver.rules, (***proof).clone()).to_string();
                return Ok(Exported { status: proof.status(), law: proof.to_string(), text });
            }
            if let Some(Found::Proved(law, argument)) = general(solver).as_deref() {
                let text = Certificate::of_general((**law).clone(), argument.clone()).to_string();
                return Ok(Exported { status: law.status(), law: law.to_string(), text });
            }
            let Some(Finding::Proved(best)) = best(solver) else { return Err(solver.no_law("no law was proved")) };
            let text = Certificate::new(solver.rules, best.premises()).to_string();
            Ok(Exported { status: best.status(), law: text_of(&best), text })
        })
    }
}

/// Proves or refutes a certificate from the rules in it, with no learner and no table. A damaged one is bad input.
///
/// ```
/// use grundy::{Budget, Game, Source, Status};
///
/// let budget = Budget::unlimited();
/// let saved = Game::new("legendre", &[("k", "3")], &budget)?.certificate(&budget)?.text;
/// assert_eq!(grundy::verify(&Source::new("saved", saved.clone()), &budget)?.status, Status::Proved);
///
/// let altered = saved.replace("param k = 3", "param k = 2");
/// assert_eq!(grundy::verify(&Source::new("altered", altered), &budget)?.status, Status::Refuted);
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn verify(certificate: &Source, budget: &Budget) -> Result<Verification> {
    let certificate = Certificate::read(certificate, budget)?;
    let rules = certificate.rules();
    let general = certificate.verify_general(budget)?;
    let variables = Vec::from_iter(general.iter().flat_map(|law| law.family().rules().variables()));
    let verdict = match (&general, certificate.verify_quotient(budget)?) {
        (Some(law), _) => Ok(vec![(law.status(), (law.to_string(), law.method().to_owned()))]),
        (_, Some(verdict)) => {
            verdict.map(|proof| vec![(proof.status(), (proof.to_string(), proof.method().to_owned()))])
        }
        _ => match certificate.verify(budget)? {
            Verdict::Proved(laws) => {
                Ok(laws.iter().map(|law| (law.status(), (text_of(law), law.method().to_owned()))).collect())
            }
            Verdict::Refuted(refutation) => Err(refutation),
        },
    };
    let (status, laws, counterexample) = match verdict {
        Ok(laws) => (laws[0].0, laws.into_iter().map(|law| law.1).collect(), None),
        Err(at) => (Status::Refuted, Vec::new(), Some((rules.show(&at.position).to_string(), at.reason))),
    };
    let lines = rules.source().text().lines().map(str::trim).filter(|line| !line.is_empty());
    let params = rules
        .params()
        .iter()
        .filter(|param| !variables.contains(&param.name.as_str()))
        .map(|param| (param.name.clone(), rules.show(&param.value).to_string()));
    Ok(Verification {
        status,
        rules: lines.collect::<Vec<_>>().join("\n"),
        params: params.collect(),
        laws,
        counterexample,
    })
}

impl Report for Verification {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        let law = |(text, method): &(String, String)| json!({"text": text, "status": "proved", "method": method});
        json!({
            "status": self.status.as_str(),
            "rules": self.rules,
            "params": self.params.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<Map<_, _>>(),
            "laws": self.laws.iter().map(law).collect::<Value>(),
            "counterexample": self.counterexample.as_ref().map(|(at, reason)| json!({"position": at, "reason": reason})),
        })
    }

    fn to_text(&self) -> String {
        let settings: Vec<String> = self.params.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let settings = if settings.is_empty() { String::new() } else { format!(", with {}", settings.join(", ")) };
        let mut lines = vec![match &self.counterexample {
            Some((position, reason)) => format!("The certificate fails at {position}: {reason}."),
            None => "The certificate holds.".to_owned(),
        }];
        lines.push(format!("Rules{settings}:"));
        // A file from a stranger must not be able to rewrite the terminal.
        lines.extend(self.rules.lines().map(|line| format!("  {}", line.replace(char::is_control, " "))));
        lines.extend(self.laws.iter().map(|(text, _)| format!("Proved: {text}")));
        let mut methods: Vec<String> = self.laws.iter().map(|(_, method)| format!("By {method}.")).collect();
        methods.dedup();
        lines.push(status_text(self.status, &methods));
        lines.join("\n")
    }
}

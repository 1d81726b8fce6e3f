//! A game's best law as code, as a graph, or as obligations for MONA.

use std::str::FromStr;
use std::sync::Arc;

use grundy_core::{Budget, Error, Result, Source, Status, StopReason};
use grundy_discover::{Finding, formula_of, text_of};
use grundy_export::{Language, Standing};
use grundy_generalise::Found;
use grundy_kernel::{About, Gives, Law, Numeration, Proved};
use grundy_rules::{FieldType, Rules, Type};
use grundy_submission::Plan;
use serde_json::{Value, json};

use crate::solver::Solver;
use crate::{Game, Report};

/// What a law can be exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// A C++ function.
    Cpp,
    /// A Python function.
    Python,
    /// A Rust function.
    Rust,
    /// Proof obligations for MONA.
    Mona,
    /// The automaton, for Graphviz.
    Dot,
}

/// Which law to export. By default it is the first that [`Game::analyze`] lists, apart from those of one item.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Only a law of this kind will do.
    pub kind: Option<String>,
    /// Only a law of values will do, even if it is conjectured and a law of outcomes is proved.
    pub values: bool,
}

/// The text of a file that holds a law.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// How sure the law is.
    pub status: Status,
    /// The law in one line.
    pub law: String,
    /// The file. It ends with a line break.
    pub text: String,
}

impl Target {
    /// All targets.
    pub const ALL: &[Target] = &[Target::Cpp, Target::Python, Target::Rust, Target::Mona, Target::Dot];

    /// The word that names it on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Target::Cpp => "cpp",
            Target::Python => "python",
            Target::Rust => "rust",
            Target::Mona => "mona",
            Target::Dot => "dot",
        }
    }

    pub(crate) fn language(self) -> Option<Language> {
        match self {
            Target::Cpp => Some(Language::Cpp),
            Target::Python => Some(Language::Python),
            Target::Rust => Some(Language::Rust),
            Target::Mona | Target::Dot => None,
        }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Target> {
        let name = match &*typed.to_ascii_lowercase() {
            "c++" => "cpp".to_owned(),
            "py" => "python".to_owned(),
            "rs" => "rust".to_owned(),
            other => other.to_owned(),
        };
        let unknown = || Error::input(format!("unknown target `{typed}`")).hint("write cpp, python, rust, mona or dot");
        Target::ALL.iter().copied().find(|target| target.as_str() == name).ok_or_else(unknown)
    }
}

impl Game {
    /// Looks for laws as [`Game::analyze`] does, and exports the best. Finding none is a stop, with the reason.
    ///
    /// Code is a self-contained function `grundy(fields...)`, or `wins(fields...)` for a law of outcomes, under a
    /// comment that gives its status.
    ///
    /// ```
    /// use grundy::{Budget, ExportOptions, Game, Target};
    ///
    /// let budget = Budget::unlimited();
    /// let exported = Game::new("sub:1,2,3", &[], &budget)?.export(Target::Python, &ExportOptions::default(), &budget)?;
    /// assert!(exported.text.starts_with("# Status: proved"));
    /// assert!(exported.text.ends_with("return n % 4\n"));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn export(&self, target: Target, options: &ExportOptions, budget: &Budget) -> Result<Exported> {
        let rules = &self.rules;
        let finding = match self.with_solver(budget, |solver| solver.law_to_export(target, options))? {
            Chosen::OfNumbers(finding) => finding,
            Chosen::General(general) => return program_of(&general, target, budget),
        };
        let (law, status) = (finding.law(), finding.status());
        let laws = if let Finding::Proved(proved) = &finding { proved.premises() } else { vec![law.clone()] };
        let standing = standing(&finding);
        let text = match target.language() {
            Some(language) => grundy_export::code(rules, law, &standing, language),
            None if target == Target::Mona => {
                grundy_export::mona(rules, &laws, budget).map_err(|error| with_alternative(error, status))
            }
            // The law that was proved from the rules has an automaton even where a recurrence follows from it.
            None => grundy_export::dot(rules, &laws[0], &standing, budget),
        }?;
        Ok(Exported { status, law: text_of(law), text })
    }
}

/// The law that is exported.
enum Chosen {
    OfNumbers(Finding),
    General(Arc<Found>),
}

impl Solver<'_> {
    /// A law of numbers, or else a general one that is surer.
    fn law_to_export(&mut self, target: Target, options: &ExportOptions) -> Result<Chosen> {
        let kind = options.kind.as_deref().map(|name| kind_named(self.rules, name)).transpose()?;
        if options.values && self.rules.impartial().is_none() && self.rules.convention().is_plain() {
            return Err(Error::input("a misère game has no values").hint("export its law of outcomes"));
        }
        self.seek_all_laws(None)?;
        let is_wanted = |finding: &&Finding| {
            let subject = finding.law().subject();
            kind.is_none_or(|kind| subject.kinds() == [kind]) && (subject.about() == About::Value || !options.values)
        };
        let laws = Vec::from_iter(self.store.laws.all().iter().map(|stored| stored.finding.clone()));
        // No automaton follows from a recurrence.
        let suits = |it: &&Finding| {
            target.language().is_some() || !matches!(it, Finding::Proved(law) if law.is_only_a_recurrence())
        };
        let first = laws.iter().filter(suits).find(is_wanted);
        let general = self.store.general.laws.iter().map(|law| &law.0).find(|found| {
            let (law, is_surer) =
                (found.law(), first.is_none_or(|first| found.status() < first.status() && target.language().is_some()));
            is_surer
                && kind.is_none_or(|kind| law.family().kind_id() == kind)
                && (law.gives() == Gives::Value || !options.values)
        });
        if let Some(general) = general {
            return Ok(Chosen::General(general.clone()));
        }
        let lack = if laws.iter().any(|it| is_wanted(&it)) {
            "the law is a recurrence, which has no automaton"
        } else {
            "no law was found"
        };
        let first = first.ok_or_else(|| self.no_law(lack))?;
        let formula =
            || as_a_formula(first, &laws).filter(|_| target.language().is_some() && first.status().is_certain());
        Ok(Chosen::OfNumbers(in_fibonacci_base(first, &laws).or_else(formula).unwrap_or(first).clone()))
    }

    /// The stop for a search that ended without the law that was wanted.
    pub(crate) fn no_law(&self, verdict: &str) -> Error {
        let stop = self.budget.check().err();
        // An analysis may list a law of one item, which is of another game.
        let scope = if Proved::pieces(self.rules, 0).is_some_and(|proof| proof.are_items()) {
            " for the whole list"
        } else {
            ""
        };
        stop.unwrap_or_else(|| Error::out_of_reach(format!("{verdict}{scope}; `grundy analyze` says what was tried")))
    }
}

/// A general law as a program that reads the fields of one position, and the mover if there are two.
fn program_of(found: &Found, target: Target, budget: &Budget) -> Result<Exported> {
    let (law, status) = (found.law(), found.status());
    let language = target
        .language()
        .ok_or_else(|| Error::out_of_reach("the law is a formula in lists, texts or params, and has no automaton"))?;
    let item = |(name, field): (&str, FieldType)| match (field.ty(), |most: &str| {
        if field.is_signed() { format!("-{most}..{most}") } else { format!("0..{most}") }
    }) {
        (Type::INT, up_to) => format!("input {name} in {}\n", up_to("1e18")),
        (Type::TEXT, _) => format!("input {name}[1..1e6] of join([text(digit, 36) for digit in 0..35])\n"),
        (_, up_to) => format!("input {name}[0..1e6] in {}\n", up_to("1e12")),
    };
    let (family, mover) = (law.family(), law.family().spare_name("player"));
    let mut text =
        String::from_iter(family.fields().map(item)) + &format!("position {}(n)\n", family.spare_name("unused"));
    let bodies = Vec::from_iter(law.bodies().iter().map(|it| it.source.text()));
    let mut answer = bodies[0].to_owned();
    if let [first, second] = bodies[..] {
        (text, answer) =
            (text + &format!("input {mover} in 0..1\n"), format!("if {mover} == 0 then ({first}) else ({second})"));
    }
    let answer = if law.gives() == Gives::Outcome { format!("not ({answer})") } else { answer };
    let answer = match law.guard_text() {
        Some(guard) => format!("if ({guard}) then ({answer}) else \"unknown\""),
        None => answer,
    };
    let sorting = String::from_iter(
        family.fields().filter(|it| it.1.bags() != 0).map(|(name, _)| format!(" let {name} = sorted({name})")),
    );
    let problem =
        Rules::new(Source::new("law", format!("{text}output ({answer}){sorting}")), &[], budget)?.problem(budget)?;
    let statement = (law.to_string(), Standing { status, basis: found.basis() });
    let text = Plan::by_formulas(&problem, vec![statement], budget)?.write(language, Vec::new())?.text;
    Ok(Exported { status, law: law.to_string(), text })
}

/// The same law, as sure, in a form that suits.
fn in_form<'f>(finding: &Finding, all: &'f [Finding], suits: impl Fn(&Law) -> bool) -> Option<&'f Finding> {
    all.iter()
        .find(|it| (it.status(), it.law().subject()) == (finding.status(), finding.law().subject()) && suits(it.law()))
}

/// The same law as an automaton in Fibonacci base, if there is one. Its formula squares the fields.
fn in_fibonacci_base<'f>(finding: &Finding, all: &'f [Finding]) -> Option<&'f Finding> {
    in_form(finding, all, |law| law.numeration() == Some(Numeration::Fibonacci))
}

/// As code, a long period is a long table, so a formula that says the same is better.
fn as_a_formula<'f>(finding: &Finding, all: &'f [Finding]) -> Option<&'f Finding> {
    in_form(finding, all, |law| formula_of(law).is_some())
}

/// The form of a law that a submission holds.
pub(crate) fn as_code<'f>(finding: &'f Finding, all: &'f [Finding]) -> &'f Finding {
    let better = in_fibonacci_base(finding, all).or_else(|| as_a_formula(finding, all));
    better.filter(|_| finding.status().is_certain()).unwrap_or(finding)
}

pub(crate) fn standing(finding: &Finding) -> Standing {
    let basis = match finding {
        Finding::Proved(proved) => format!("by {}", proved.method()),
        Finding::Conjectured(conjecture) => conjecture.evidence.clone(),
    };
    Standing { status: finding.status(), basis }
}

/// Adds what to do with a law that is out of MONA's reach.
fn with_alternative(error: Error, status: Status) -> Error {
    let alternative = if status.is_certain() {
        "the law is proved, and `grundy analyze --certificate FILE` saves a proof for `grundy verify` to check"
    } else {
        "the law is only conjectured: `grundy analyze` says how far it was checked, and `--to python` gives it as code"
    };
    match error {
        Error::Stopped(stop) if stop.reason == StopReason::OutOfReach => {
            let parts: Vec<&str> = stop.detail.as_deref().into_iter().chain([alternative]).collect();
            Error::out_of_reach(parts.join("; "))
        }
        other => other,
    }
}

fn kind_named(rules: &Rules, name: &str) -> Result<usize> {
    let known = rules.kinds().iter().map(|kind| kind.name.as_str());
    rules.kind_named(name).ok_or_else(|| Error::input(format!("the rules have no kind `{name}`")).suggest(name, known))
}

impl Report for Exported {
    fn status(&self) -> Status {
        self.status
    }

    fn to_json(&self) -> Value {
        json!({"status": self.status.as_str(), "law": self.law, "text": self.text})
    }

    fn to_text(&self) -> String {
        self.text.trim_end().to_owned()
    }
}

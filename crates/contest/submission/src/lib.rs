//! A contest problem as a whole program in C++, Python or Rust.
//!
//! This crate is a part of `grundy`, which is the stable interface.
//!
//! The rules, checked for every input at once, become terms (`lower`). Passes over those find the ranges of their
//! numbers (`ranges`), move work out of loops (`lookups`) and seek a table (`table`); `plan` runs them, and `write`
//! spells the result.
//!
//! ```
//! use grundy_export::Language;
//! use grundy_rules::Rules;
//! use grundy_submission::Plan;
//!
//! let budget = Default::default();
//! let rules = Rules::from_text("heap(n) -> heap(n - t) for t in [1, 3]; input n in 0..100; output wins(heap(n))")?;
//! let problem = rules.problem(&budget)?;
//! assert!(Plan::exact(&problem, &budget)?.write(Language::Cpp, vec![])?.text.contains("void fill_table()"));
//! # Ok::<(), grundy_core::Error>(())
//! ```

mod affine;
mod cost;
mod extent;
mod heading;
mod interval;
mod letters;
mod lookups;
mod lower;
mod model;
mod plan;
mod ranges;
mod simplify;
mod table;
mod term;
mod write;

use grundy_core::{Budget, Int, Result, Status, with_deep_stack};
use grundy_export::{Language, Standing};
use grundy_kernel::{About, Law};
use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Problem, Type};
use heading::Heading;
pub use lower::Theorem;
pub use plan::LawNeed;
use plan::Program;

/// Judges take no longer file.
const MOST_BYTES: usize = 64_000;

/// A way to answer a problem, for every input within its limits.
pub struct Plan<'p> {
    problem: &'p Problem,
    program: Program,
    /// The law that its look-ups call.
    law: Option<Law>,
    /// The text of each law that it rests on, and how sure that is.
    statements: Vec<(String, Standing)>,
}

/// A whole program.
#[derive(Clone, Debug)]
pub struct Source {
    /// How sure its answers are.
    pub status: Status,
    /// The word for its method: `law`, `table`, `search` or `retrograde`.
    pub method: &'static str,
    /// The law that it holds, if it holds one.
    pub law: Option<String>,
    /// Its cost at the limits, in a sentence.
    pub cost: String,
    /// Why it may fail in a contest.
    pub warnings: Vec<String>,
    /// The file.
    pub text: String,
}

impl<'p> Plan<'p> {
    /// A table if one can be filled, and otherwise a search or retrograde analysis.
    pub fn exact(problem: &'p Problem, budget: &Budget) -> Result<Plan<'p>> {
        with_deep_stack(|| {
            Ok(Plan { problem, program: Program::exact(problem, budget)?, law: None, statements: Vec::new() })
        })
    }

    /// The plan for a problem whose outputs have these laws in place of their questions, and so need no rules.
    pub fn by_formulas(problem: &'p Problem, statements: Vec<(String, Standing)>, budget: &Budget) -> Result<Plan<'p>> {
        let mut bare = problem.clone();
        bare.general.rules = problem.general.rules.edited(|kinds, rules| {
            kinds.iter_mut().for_each(|kind| (kind.condition, kind.payoff) = (None, None));
            for rule in rules {
                let nothing = Expr::new(Node::Nothing, Type::POSITION, rule.span);
                (rule.clauses, rule.patterns, rule.result, rule.gain, rule.again) =
                    (Vec::new(), Vec::new(), nothing, None, None);
            }
        });
        with_deep_stack(|| Ok(Plan { problem, program: Program::of_outputs(&bare, budget)?, law: None, statements }))
    }

    /// The law that would answer a problem, if one could.
    pub fn law_need(problem: &Problem, budget: &Budget) -> Result<Option<LawNeed>> {
        with_deep_stack(|| Program::law_need(problem, budget))
    }

    /// The least that play makes of each field, in a game of one kind of numbers that is solved as it is written.
    pub fn least_fields(&self) -> Option<Vec<Int>> {
        let [kind] = self.problem.own.kinds() else { return None };
        let fields = self.program.ranges.fields.iter().take(kind.fields.len()).map(|field| field.range());
        let are_known = kind.is_numeric() && self.program.theorem.is_none() && self.law.is_none();
        fields.map(|range| (are_known && !range.is_empty()).then(|| range.low.into())).collect()
    }

    /// The plan for a law that meets that need, and reads as `text`, unless the input passes what its code can take.
    pub fn by_law(
        problem: &'p Problem,
        (law, standing, text): (Law, Standing, String),
        language: Language,
        budget: &Budget,
    ) -> Result<Option<Plan<'p>>> {
        let Ok(functions) = grundy_export::functions(&law, language) else { return Ok(None) };
        let largest = i128::try_from(functions.largest).ok().filter(|_| language != Language::Python);
        let program =
            with_deep_stack(|| Program::by_law(problem, law.subject().about() == About::Value, largest, budget))?;
        Ok(program.map(|program| Plan { problem, program, law: Some(law), statements: vec![(text, standing)] }))
    }

    /// How sure its answers are.
    pub fn status(&self) -> Status {
        self.statements.iter().map(|it| it.1.status).fold(Status::Computed, Status::weakest)
    }

    /// Whether its cost at the limits is known to suit a contest.
    pub fn is_affordable(&self, language: Language) -> bool {
        Heading { program: &self.program, language }.excess().is_none()
    }

    /// Whether it may take hours at the limits, or more memory than a computer has.
    pub fn is_hopeless(&self) -> bool {
        self.program.cost.steps_for_states > 1e11 || self.program.cost.bytes_for_states > 1e10
    }

    /// Whether its positions are as many as the long lists of a contest, for which a search is never meant.
    pub fn is_of_long_lists(&self) -> bool {
        self.program.cost.states > 1e20
    }

    /// The program, under a comment that gives its status, its method and its cost.
    /// Each of `doubts` is a further warning.
    pub fn write(&self, language: Language, doubts: Vec<String>) -> Result<Source> {
        let (program, heading) = (&self.program, Heading { program: &self.program, language });
        if language != Language::Python && with_deep_stack(|| letters::has_wide_letters(self.problem, &program.model)) {
            return Err(model::unsupported("the game has letters outside ASCII, except in Python"));
        }
        let functions = self.law.as_ref().map(|law| grundy_export::functions(law, language)).transpose()?;
        let (code, numbers) = with_deep_stack(|| write::source(program, functions.as_ref(), language))?;
        let status = self.status();
        let (cost, warnings) = (heading.cost(), [heading.warnings(&numbers), doubts].concat());
        // Python reads its encoding from the first two lines, so those hold none of the user's text.
        let mut lines = vec![format!("Status: {status}"), format!("Cost at the limits: {cost}")];
        lines.extend(warnings.iter().map(|warning| format!("Warning: {warning}")));
        lines.push(format!("Method: {}", heading.method().1));
        for (text, Standing { basis, .. }) in &self.statements {
            let standing = if status.is_certain() { "It holds at every size," } else { "It is NOT proved, only" };
            lines.extend([format!("  {text}"), format!("{standing} {basis}.")]);
        }
        lines.extend(functions.into_iter().flat_map(|functions| functions.remarks).chain(heading.numbers(&numbers)));
        lines.extend(grundy_export::quoted_rules(&self.problem.own));
        let text = grundy_export::comment(language.comment_mark(), &lines) + &code;
        match text.len() {
            ..=MOST_BYTES => Ok(Source {
                status,
                method: heading.method().0,
                law: self.statements.iter().map(|it| it.0.clone()).reduce(|all, one| format!("{all} and {one}")),
                cost,
                warnings,
                text,
            }),
            _ => Err(model::unsupported("the program would be longer than 64 KB")),
        }
    }
}

//! Written programs are compiled and run, and compared with the definition.

mod library;
mod plans;
mod random;
mod running;

use grundy_core::{Budget, Result, with_deep_stack};
use grundy_export::Language;
use grundy_input::{Input, push_line};
use grundy_rules::{Interpreter, Problem, Reference, Rules};
use grundy_submission::{Plan, Source};

const LANGUAGES: [Language; 3] = [Language::Cpp, Language::Python, Language::Rust];

/// A problem, an input, and the output that the definition gives.
struct Trial {
    problem: Problem,
    input: String,
    output: String,
}

fn problem(text: &str) -> Problem {
    let problem = Rules::from_text(text).and_then(|rules| rules.problem(&Budget::unlimited()));
    problem.unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn written(problem: &Problem, language: Language) -> Result<Source> {
    Plan::exact(problem, &Budget::unlimited())?.write(language, Vec::new())
}

fn by_definition(problem: &Problem, input: &str, budget: &Budget) -> Result<String> {
    let (input, mut text) = (Input::read(problem, &mut input.as_bytes(), None, budget)?, String::new());
    for index in 0..input.count() {
        let setting = problem.setting(input.case(index), budget)?;
        let mut oracle = Reference::new(&setting.rules, budget);
        for output in &setting.outputs {
            let (mut interpreter, free) =
                (Interpreter::new(&setting.rules, budget), output.arguments(input.case(index), index + 1));
            let value = with_deep_stack(|| interpreter.answer_for(&output.question, &free, &mut oracle))?;
            for line in value.as_list().filter(|_| output.has_clauses()).unwrap_or(std::slice::from_ref(&value)) {
                push_line(line, &mut text, &mut budget.meter())?;
            }
        }
    }
    Ok(text)
}

impl Trial {
    fn new(text: &str, input: &str) -> Trial {
        let problem = problem(text);
        let output =
            by_definition(&problem, input, &Budget::unlimited()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        Trial { problem, input: input.to_owned(), output }
    }
}

//! The language as users meet it: what text means, what is refused, and that no text causes a panic.

mod conventions;
mod errors;
mod fuzz;
mod limits;
mod lookups;
mod meaning;
mod problems;
mod stretches;
mod texts;

use grundy_core::{Budget, Result, Source, with_deep_stack};
use grundy_rules::{Interpreter, Reference, Rules};

const NIM: &str = "heap(n) -> heap(m) for m in 0..<n";

fn ask_within(rules: &str, question: &str, budget: &Budget) -> Result<String> {
    let rules = Rules::new(Source::new("rules", rules), &[], budget)?;
    let question = rules.question(Source::new("question", question), &[], budget)?;
    let answer = with_deep_stack(|| {
        Interpreter::new(&rules, budget).answer(&question, &[], &mut Reference::new(&rules, budget))
    })?;
    Ok(rules.show(&answer).to_string())
}

fn ask(rules: &str, question: &str) -> Result<String> {
    ask_within(rules, question, &Budget::unlimited())
}

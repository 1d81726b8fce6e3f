//! Scratch.
use grundy_core::*;
use grundy_generalise::*;
struct Notes(std::time::Instant);
impl Observer for Notes {
    fn note(&self, note: &str) {
        println!("   {:.2} {note:.900}", self.0.elapsed().as_secs_f64());
    }
}
fn main() {
    for path in std::env::args().skip(1) {
        let start = std::time::Instant::now();
        let mut budget = Budget::unlimited().with_time_limit(std::time::Duration::from_secs(9)).with_steps(u64::MAX);
        if std::env::var("V").is_ok() {
            budget = budget.with_observer(std::sync::Arc::new(Notes(start)));
        }
        let rules = grundy_rules::Rules::from_text(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let problem = rules.problem(&budget).unwrap();
        let mut search = ProblemSearch::new(&problem);
        with_deep_stack(|| {
            while let Some(f) = search.forecast() {
                budget.note(|| format!("round {} at {}M", f / 1000000, budget.steps_spent() / 1000000));
                if search.advance(&budget).is_err() {
                    break;
                }
            }
        });
        let name = path.rsplit('/').next().unwrap().trim_end_matches(".game");
        let text = match search.found() {
            Some(ProblemLaw::OfPositions(Found::Proved(p, _))) => format!("PROVED {}", *p),
            Some(ProblemLaw::OfPositions(Found::Conjectured(l, _, why))) => format!("conj [{why:.70}] {l}"),
            Some(ProblemLaw::OfInputs(l)) => {
                format!("input {}", l.iter().map(|l| l.text.clone()).collect::<Vec<_>>().join(" ; "))
            }
            None => "--".into(),
        };
        println!("{name:9} {:.2}s {}M {text:.330}", start.elapsed().as_secs_f64(), budget.steps_spent() / 1000000);
    }
}

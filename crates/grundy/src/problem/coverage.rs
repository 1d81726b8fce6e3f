//! What a set of tests covers, for people and for scripts.

use grundy_core::{Int, StopReason};
use grundy_generate::Reach;
use serde_json::{Map, Value, json};

/// What a set of tests covers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Coverage {
    /// How many cases the tests have in all.
    pub cases: usize,
    /// Each verdict and how many cases have it. `...` stands for a word that varies too much to count, such as a score.
    pub verdicts: Vec<(String, usize)>,
    /// Whether a random case is among them that has every size and range at its limit, as far as promises allow.
    pub reaches_limits: bool,
    details: grundy_generate::Coverage,
}

/// Such as `2e5`, where that is shorter.
fn short(number: &Int) -> String {
    let digits = number.to_string();
    let lead = digits.trim_end_matches('0');
    if digits.len() - lead.len() > 3 { format!("{lead}e{}", digits.len() - lead.len()) } else { digits }
}

impl Coverage {
    pub(super) fn new(details: grundy_generate::Coverage) -> Coverage {
        let (cases, verdicts, reaches_limits) = (details.cases, details.verdicts.clone(), details.has_full_scale);
        Coverage { cases, verdicts, reaches_limits, details }
    }

    pub(super) fn to_json(&self) -> Value {
        let grundy_generate::Coverage { different_cases, reaches, shapes, .. } = &self.details;
        let verdicts = Map::from_iter(self.verdicts.iter().map(|(name, count)| (name.clone(), json!(count))));
        let greatest = Map::from_iter(reaches.iter().map(|it| (it.name.clone(), json!(it.greatest.to_string()))));
        json!({
            "cases": self.cases,
            "different_cases": different_cases,
            "verdicts": verdicts,
            "reaches_limits": self.reaches_limits,
            "greatest": greatest,
            "shapes": shapes,
        })
    }

    /// A line for each thing that is covered, each after a line break.
    pub(super) fn to_text(&self) -> String {
        let grundy_generate::Coverage { different_cases, reaches, shapes, branches, .. } = &self.details;
        let reach = |Reach { name, greatest, limit }: &Reach| match limit {
            Some(limit) if limit != greatest => format!("{name} {} of {}", short(greatest), short(limit)),
            _ => format!("{name} {}", short(greatest)),
        };
        let branch = |(group, count, among): &(&str, usize, Option<u64>)| match among {
            Some(among) => format!("{count} of {among} {group}"),
            None => format!("{count} {group}"),
        };
        let verdicts = self.verdicts.iter().filter(|_| self.verdicts.len() > 1 || !self.verdicts[0].0.contains("..."));
        let lines = [
            ("Cases", vec![format!("{}, of which {different_cases} differ", self.cases)]),
            ("Verdicts", verdicts.map(|(name, count)| format!("`{name}` {count}")).collect()),
            ("Greatest", reaches.iter().map(reach).collect()),
            ("Branches", branches.iter().map(branch).collect()),
            ("Shapes", shapes.iter().map(|&shape| shape.to_owned()).collect()),
        ];
        let lines = lines.iter().filter(|(_, items)| !items.is_empty());
        lines.map(|(title, items)| format!("\n{title}: {}", items.join(", "))).collect()
    }

    /// A sentence for each thing that is not covered.
    pub(super) fn gaps(&self) -> Vec<String> {
        let grundy_generate::Coverage { unseen_words, obstacle, has_met_the_clock, fault, .. } = &self.details;
        let mut all = Vec::new();
        if !self.reaches_limits {
            let why = match obstacle {
                Some(stop) if !matches!(stop.stop_reason(), Some(StopReason::Steps | StopReason::Time)) => {
                    stop.message()
                }
                _ => "that takes more than the effort allowed".to_owned(),
            };
            let why = why.trim_start_matches("out of reach: ");
            all.push(format!("There is no random case at all the limits together: {why}."));
        }
        if *has_met_the_clock {
            all.push("The clock cut some work short, so the same seed may give other tests on another run.".to_owned());
        }
        if !unseen_words.is_empty() {
            all.push(format!("No case was found whose output has `{}`.", unseen_words.join("` or `")));
        }
        if let Some((input, fault)) = fault {
            let words = Vec::from_iter(input.split_whitespace().take(31));
            let input = words[..words.len().min(30)].join(" ") + if words.len() > 30 { " ..." } else { "" };
            all.push(format!("Inputs on which the rules fail were left out, such as `{input}`: {}.", fault.message()));
        }
        all
    }
}

//! Seeking the laws of a kind for every list, text and param.

use grundy_core::{Error, Result};
use grundy_generalise::{Found, Search, may_split};
use grundy_rules::ir::KindId;

use super::Solver;
use crate::store::general::{Wanted, family, has_other_laws, variables};

impl Solver<'_> {
    /// Seeks laws for all values of the params in `for_all`, or else of those that are large. It leaves the rest of a
    /// game of a few numbers under plain play to other methods. It gives what was tried in vain, as sentences.
    pub fn seek_general_laws(&mut self, kind: KindId, for_all: Option<&[String]>) -> Result<Vec<String>> {
        let (rules, budget, mut tried) = (self.rules, &self.budget_for_laws.clone(), Vec::new());
        let names = for_all.map_or_else(|| variables(rules, &self.budget), |names| Ok(names.to_vec()))?;
        if names.is_empty() && has_other_laws(rules, [&rules.kinds()[kind]]) {
            return Ok(tried);
        }
        let is_of_sums = rules.impartial().is_none() && may_split(rules);
        for is_of_values in [true, false].into_iter().filter(|&it| !it || rules.impartial().is_some()) {
            let family = family(rules, Wanted { kind, is_of_values, is_of_sums }, &names, &self.budget)?;
            let Some(mut search) = family.and_then(|family| Search::new(&family, is_of_values, Vec::new())) else {
                let name = &rules.kinds()[kind].name;
                return Ok(vec![format!(
                    "no law is sought for `{name}`, which needs fields that are numbers, lists of numbers or texts, and one part at a time"
                )]);
            };
            let is_same = |found: &Found| {
                found.law().family().to_string() == search.family().to_string()
                    && found.law().family().rules().variables() == names
            };
            let is_known = |found: &Found| {
                is_same(found) && found.status().is_certain() && (found.law().about() == "value" || !is_of_values)
            };
            if self.store.general.laws.iter().any(|law| is_known(&law.0)) {
                break;
            }
            let (stop, about) = (search.run(budget).err(), if is_of_values { "values" } else { "results" });
            let obstacle = match search.found().inspect(|found| self.store.general.keep(found)) {
                Some(Found::Proved(..)) => break,
                Some(Found::Conjectured(.., unproved)) => {
                    format!("the one that fits is not proved, because {unproved}")
                }
                None => stop.as_ref().map_or(search.obstacle().to_owned(), Error::message),
            };
            tried.push(format!(
                "{about} of {}: tried formulas in its fields and their aggregates; {obstacle}",
                search.family()
            ));
        }
        Ok(tried)
    }
}

//! The laws of a game for every list, text and param, and the searches for them.

use std::sync::Arc;

use grundy_core::{Budget, Error, Result};
use grundy_generalise::{Found, Search};
use grundy_kernel::{Family, Gives};
use grundy_rules::ir::KindId;
use grundy_rules::{Constant, Interpreter, Kind, Part, Position, Rules};
use rustc_hash::FxHashMap;

use crate::evidence::Evidence;

/// A search starts afresh for a position that the last one does not cover, up to so many times.
const MOST_SEARCHES: usize = 3;

/// A param above this is sooner handled as any number than as its own.
const SMALL_PARAM: u32 = 12;

/// A law with its evidence, whose text is slow to make.
type Stored = (Arc<Found>, Evidence);

/// What a law is wanted of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wanted {
    pub kind: KindId,
    pub is_of_values: bool,
    pub is_of_sums: bool,
}

/// The search so far for what is wanted, and the parts that it has started from.
struct Sought {
    search: Option<Search>,
    examples: Vec<Part>,
}

#[derive(Default)]
pub(crate) struct General {
    /// Whether questions about positions seek such laws. They do not in a related game, or where a problem's judge does.
    pub is_in_use: bool,
    pub laws: Vec<Stored>,
    sought: FxHashMap<Wanted, Sought>,
}

/// Whether digit automata and periods are tried on all these kinds. They are for a few numbers under plain play.
pub(crate) fn has_other_laws<'k>(rules: &Rules, kinds: impl IntoIterator<Item = &'k Kind>) -> bool {
    rules.convention().is_plain() && kinds.into_iter().all(Kind::is_numeric)
}

/// The params that a law is sought for all values of: every one that does not follow from others, if any is large.
pub(crate) fn variables(rules: &Rules, budget: &Budget) -> Result<Vec<String>> {
    if !rules.params().iter().any(|param| param.value.as_int().is_some_and(|value| *value > SMALL_PARAM.into())) {
        return Ok(Vec::new());
    }
    let constants = rules.constants(budget)?;
    let is_free = |name: &&String| constants.iter().filter_map(Constant::param).any(|own| own == *name);
    Ok(rules.params().iter().map(|param| &param.name).filter(is_free).cloned().collect())
}

/// `None` if the rules have no such family.
pub(crate) fn family(rules: &Rules, wanted: Wanted, variables: &[String], budget: &Budget) -> Result<Option<Family>> {
    match Family::new(rules, wanted.kind, &Vec::from_iter(variables.iter().map(String::as_str)), budget) {
        Err(Error::Input(_)) => Ok(None),
        family => family.map(|family| if wanted.is_of_sums { family.of_sums() } else { Some(family) }),
    }
}

impl General {
    pub fn keep(&mut self, found: &Found) {
        let text = found.law().to_string();
        self.laws.retain(|(own, _)| own.law().to_string() != text || own.status() < found.status());
        if self.laws.iter().all(|(own, _)| own.law().to_string() != text) {
            self.laws.push((Arc::new(found.clone()), Evidence::of_found(found)));
            self.laws.sort_by_key(|(own, _)| (own.status(), own.law().family().kind_id(), own.law().gives()));
        }
    }

    /// The surest law that covers a normalised position, with the part that it reads.
    pub fn covering(
        &self,
        rules: &Rules,
        wanted: Wanted,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<(&Stored, Part)>> {
        for own @ (found, _) in self.laws.iter().filter(|it| !wanted.is_of_values || it.0.law().gives() == Gives::Value)
        {
            let (law, family) = (found.law(), found.law().family());
            if let Some(part) = family.part_for(rules, position)
                && law.covers(&part, &mut Interpreter::new(family.rules(), budget))?
            {
                return Ok(Some((own, part)));
            }
        }
        Ok(None)
    }

    /// One round for a law that covers a position. It gives the steps of the next, unless there is none.
    pub fn advance(
        &mut self,
        rules: &Rules,
        wanted: Wanted,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        let is_covered = self.covering(rules, wanted, position, budget)?.is_some();
        let sought = self.sought.entry(wanted).or_insert(Sought { search: None, examples: Vec::new() });
        let misses = sought.search.as_ref().is_none_or(|search| search.found().is_some() && !is_covered);
        if misses && sought.examples.len() < MOST_SEARCHES {
            let Some(family) = family(rules, wanted, &variables(rules, budget)?, budget)? else { return Ok(None) };
            sought.examples.extend(family.part_for(rules, position));
            sought.search = Search::new(&family, wanted.is_of_values, sought.examples.clone())
                .filter(|_| !sought.examples.is_empty());
        }
        let Some(search) = sought.search.as_mut().filter(|search| search.forecast().is_some()) else { return Ok(None) };
        search.advance(budget)?;
        let (found, next) = (search.found().cloned(), search.forecast());
        found.iter().for_each(|found| self.keep(found));
        Ok(next)
    }
}

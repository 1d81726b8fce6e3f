//! Reading a law at given fields.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use grundy_core::{Budget, Int, Result, with_deep_stack};
use grundy_rules::Rules;

use crate::evidence::{Evidence, StoredLaw};
use crate::{Field, Part, Position};

/// A law, with the rules that say which parts exist. The traits below keep it out of those of a `LawReport`.
#[derive(Clone)]
pub(crate) struct GameLaw(pub Rules, pub Arc<StoredLaw>);

impl GameLaw {
    /// The value at these fields, or for a law of outcomes, 1 if the mover wins and 0 if not.
    pub fn at(&self, mut fields: impl Iterator<Item = Field>, budget: &Budget) -> Result<Int> {
        let (rules, law) = (&self.0, self.1.law());
        let kinds = law.subject().kinds().iter().map(|&kind| &rules.kinds()[kind]);
        let mut parts = Vec::from_iter(kinds.map(|it| Part::new(&it.name, fields.by_ref().take(it.fields.len()))));
        // The last part takes any that are left over, and is refused for them.
        parts.last_mut().expect("a law speaks of some part").fields.extend(fields);
        let position = Position::from_iter(parts).checked(rules, budget)?;
        let numbers = Vec::from_iter(position.terms.iter().flat_map(|(part, _)| part.numbers().cloned()));
        with_deep_stack(|| law.value(&numbers, budget))
    }

    pub fn evidence(&self) -> Evidence {
        Evidence::of_law(&self.1)
    }
}

impl PartialEq for GameLaw {
    fn eq(&self, _: &GameLaw) -> bool {
        true
    }
}

impl Eq for GameLaw {}
impl UnwindSafe for GameLaw {}
impl RefUnwindSafe for GameLaw {}

impl fmt::Debug for GameLaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

//! The positions that a general law speaks of.

use std::fmt;
use std::sync::Arc;

use grundy_core::{Budget, Error, Result, Source};
use grundy_rules::ir::KindId;
use grundy_rules::{FieldType, Kind, Part, Position, Question, Rules, Suffix, Type, Value, spare_name};

/// The parts of one kind, or all sums of them, for every value of some params. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Family(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    own: Rules,
    rules: Rules,
    kind: KindId,
    /// For a family of sums, that of their parts.
    parts: Option<Family>,
    names: Vec<String>,
}

impl Family {
    /// The parts of a kind, where the params in `variables` may be any natural numbers.
    pub fn new(own: &Rules, kind: KindId, variables: &[&str], budget: &Budget) -> Result<Family> {
        let rules = if variables.is_empty() { own.clone() } else { own.with_params_as_fields(variables, budget)? };
        Ok(Family::of(own, rules, kind, None))
    }

    /// The sums of any number of its parts, if each of those is one number.
    pub fn of_sums(&self) -> Option<Family> {
        let rules = self.rules().with_sums_as_bags().filter(|_| !self.is_of_sums())?;
        Some(Family::of(self.own(), rules, self.0.kind, Some(self.clone())))
    }

    /// The family of its parts, which is itself unless it is of sums.
    pub fn of_parts(&self) -> Family {
        self.0.parts.as_ref().unwrap_or(self).clone()
    }

    fn of(own: &Rules, rules: Rules, kind: KindId, parts: Option<Family>) -> Family {
        let (fields, mut names) = (&rules.kinds()[kind].fields, Vec::new());
        for (index, (name, _)) in fields.iter().enumerate() {
            let is_own = index + rules.variables().len() < fields.len();
            let is_taken = |name: &String| {
                name == "_" || names.contains(name) || is_own && rules.params().iter().any(|it| it.name == *name)
            };
            let others = (index + 1..).map(|number| format!("field{number}"));
            let free = [name.clone()].into_iter().chain(others).find(|name| !is_taken(name));
            names.push(free.expect("the names do not end"));
        }
        Family(Arc::new(Shared { own: own.clone(), rules, kind, parts, names }))
    }

    /// The rules as they were given.
    pub fn own(&self) -> &Rules {
        &self.0.own
    }

    /// The rules in which each of its positions is one part, whose last fields are the params.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The index of its kind, in both.
    pub fn kind_id(&self) -> KindId {
        self.0.kind
    }

    /// Its kind in [`Family::rules`].
    pub fn kind(&self) -> &Kind {
        &self.rules().kinds()[self.0.kind]
    }

    /// Whether it is of sums, each of which is a bag of the parts' numbers.
    pub fn is_of_sums(&self) -> bool {
        self.0.parts.is_some()
    }

    /// What formulas call the fields.
    pub fn names(&self) -> &[String] {
        &self.0.names
    }

    /// Those names with what they hold.
    pub fn fields(&self) -> impl Iterator<Item = (&str, FieldType)> {
        self.names().iter().zip(&self.kind().fields).map(|(name, (_, field))| (name.as_str(), *field))
    }

    /// How many players may be the one to move.
    pub fn movers(&self) -> usize {
        1 + usize::from(self.rules().convention().has_players)
    }

    /// A name like this one that is none of a field or a param.
    pub fn spare_name(&self, wanted: &str) -> String {
        let is_a_param = |name: &str| self.own().params().iter().any(|it| it.name == name);
        spare_name(wanted, Suffix::Number, |name| self.names().iter().any(|it| it == name) || is_a_param(name))
    }

    /// Checks a formula in the fields, which is a number or a condition as `wanted` says.
    pub fn formula(&self, text: &str, wanted: Type, budget: &Budget) -> Result<Question> {
        let names = Vec::from_iter(self.fields().map(|(name, field)| (name, field.ty())));
        let question = self.rules().formula(Source::new("formula", text), &names, budget)?;
        match question.expr.ty == wanted {
            true => Ok(question),
            false => Err(Error::input(format!("expected {wanted}, but `{text}` is {}", question.expr.ty))),
        }
    }

    /// Its part for a normalised position of `rules`, which are [`Family::own`] with any values of the variables.
    pub fn part_for(&self, rules: &Rules, position: &Position) -> Option<Part> {
        const MOST_PARTS: usize = 1 << 26;
        let mut fields = match &position.terms[..] {
            _ if position.terms.iter().any(|(part, _)| part.kind != self.0.kind) => return None,
            [(part, copies)] if !self.is_of_sums() => copies.is_one().then(|| part.fields.clone())?,
            _ if !self.is_of_sums() => return None,
            terms => {
                let mut items = Vec::new();
                for (part, copies) in terms {
                    let copies = usize::try_from(copies).ok().filter(|&it| it <= MOST_PARTS - items.len())?;
                    items.extend(std::iter::repeat_n(part.fields[0].clone(), copies));
                }
                vec![Value::list(items)]
            }
        };
        for name in self.rules().variables() {
            fields.push(rules.params().iter().find(|param| param.name == name)?.value.clone());
        }
        Some(Part { kind: self.0.kind, fields }).filter(|part| !self.kind().has_negative(&part.fields))
    }
}

/// Its position, as a claim has it.
impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, own) = (&self.kind().name, &self.names()[..self.names().len() - self.rules().variables().len()]);
        match self.spare_name("x") {
            item if self.is_of_sums() => write!(f, "sum({kind}({item}) for {item} in {})", own[0]),
            _ => write!(f, "{kind}({})", own.join(", ")),
        }
    }
}

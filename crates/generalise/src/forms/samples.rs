//! The parts that a law of canonical forms speaks of, and their exact values.

use std::collections::BTreeSet;
use std::fmt::Write;

use grundy_core::{Budget, Int, Result};
use grundy_rules::ir::KindId;
use grundy_rules::{Interpreter, Part, Rules, Type, Value};
use grundy_values::CanonicalForm;

use crate::domain::unless_faulty;
use crate::draw::{Drawer, Size, can_draw};
use crate::hints::Hints;

/// Works out the value of a part from the rules.
pub type ExactForms<'a> = &'a mut dyn FnMut(&Part, &Budget) -> Result<CanonicalForm>;

/// A field that has one value in all the parts asked about is fixed in a narrower family, if that is no larger.
const LARGEST_FIXED: i64 = 64;

/// The parts of a kind in which some fields may be fixed, and whose texts have only some letters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FormFamily {
    pub(super) kind: KindId,
    /// For each field, its value if it is fixed.
    pub(super) fixed: Vec<Option<Value>>,
    pub(super) letters: Vec<char>,
}

impl FormFamily {
    /// The families worth a law that hold these parts of one kind, the wider first.
    pub fn around(rules: &Rules, kind: KindId, parts: &[&Part]) -> Vec<FormFamily> {
        let fields = &rules.kinds()[kind].fields;
        if fields.is_empty() || !fields.iter().all(|(_, field)| can_draw(*field)) {
            return Vec::new();
        }
        let texts = parts.iter().flat_map(|part| &part.fields).filter_map(Value::as_text);
        let letters = BTreeSet::from_iter(texts.flatten().copied().chain(Hints::of(rules, []).letters));
        if letters.is_empty() && fields.iter().any(|(_, field)| field.ty() == Type::TEXT) {
            return Vec::new();
        }
        let whole = FormFamily { kind, fixed: vec![None; fields.len()], letters: letters.into_iter().collect() };
        let common = |field: usize| {
            let first = &parts.first()?.fields[field];
            let is_small = (Int::from(-LARGEST_FIXED)..=LARGEST_FIXED.into()).contains(first.as_int()?);
            (is_small && parts.iter().all(|part| part.fields[field] == *first)).then(|| first.clone())
        };
        let narrow = FormFamily { fixed: (0..fields.len()).map(common).collect(), ..whole.clone() };
        let is_narrower = narrow != whole && narrow.fixed.contains(&None);
        [whole].into_iter().chain(is_narrower.then_some(narrow)).collect()
    }

    pub(super) fn has(&self, part: &Part) -> bool {
        let fits = |(field, fixed): (&Value, &Option<Value>)| {
            fixed.as_ref().is_none_or(|fixed| fixed == field)
                && field.as_text().is_none_or(|text| text.iter().all(|letter| self.letters.contains(letter)))
        };
        part.kind == self.kind && part.fields.iter().zip(&self.fixed).all(fits)
    }

    /// Whether play from its parts can stay within it.
    pub(super) fn is_whole(&self) -> bool {
        self.fixed.iter().all(Option::is_none)
    }

    /// The name and the type of each field that is not fixed.
    pub(super) fn names(&self, rules: &Rules) -> Vec<(String, Type)> {
        let free = rules.kinds()[self.kind].fields.iter().zip(&self.fixed).filter(|(_, fixed)| fixed.is_none());
        free.map(|((name, field), _)| (name.clone(), field.ty())).collect()
    }

    /// The fields of a part that are not fixed.
    pub(super) fn free_fields(&self, part: &Part) -> Vec<Value> {
        part.fields.iter().zip(&self.fixed).filter(|(_, fixed)| fixed.is_none()).map(|it| it.0.clone()).collect()
    }

    pub(super) fn part(&self, free: impl IntoIterator<Item = Value>) -> Part {
        let mut free = free.into_iter();
        Part {
            kind: self.kind,
            fields: self.fixed.iter().filter_map(|it| it.clone().or_else(|| free.next())).collect(),
        }
    }

    /// Its parts as a pattern, such as `token(a, b, 0)`.
    pub(super) fn shown(&self, rules: &Rules) -> String {
        let kind = &rules.kinds()[self.kind];
        let mut text = format!("{}(", kind.name);
        for (index, ((name, _), fixed)) in kind.fields.iter().zip(&self.fixed).enumerate() {
            let field = fixed.as_ref().map_or(name.clone(), |value| rules.show(value).to_string());
            _ = write!(text, "{}{field}", if index == 0 { "" } else { ", " });
        }
        text + ")"
    }

    /// Random parts of about a size that exist, each once.
    pub(super) fn draw(
        &self,
        rules: &Rules,
        size: Size,
        count: usize,
        seed: u64,
        budget: &Budget,
    ) -> Result<Vec<Part>> {
        let free = rules.kinds()[self.kind].fields.iter().zip(&self.fixed).filter(|(_, fixed)| fixed.is_none());
        let mut drawer = Drawer {
            rng: fastrand::Rng::with_seed(seed),
            fields: free.map(|((_, field), _)| *field).collect(),
            params: 0,
            letters: self.letters.clone(),
            constants: Hints::of(rules, []).constants,
        };
        let (mut interpreter, mut all) = (Interpreter::new(rules, budget), Vec::new());
        for _ in 0..8 * count {
            let part = self.part(drawer.draw(size));
            if all.len() < count && !all.contains(&part) && unless_faulty(interpreter.exists(&part))? == Some(true) {
                all.push(part);
            }
        }
        budget.spend(400 * count as u64).map(|()| all)
    }
}

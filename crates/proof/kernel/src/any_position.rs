//! A position with variables for its fields, which obligations speak of.

use grundy_core::{Int, Result};
use grundy_logic::{Formula, Linear, Part, Position, Translator, Var};
use grundy_rules::Rules;

use crate::Subject;

/// Any position of a subject, with a variable for each field.
pub(crate) struct General {
    pub subject: Subject,
    pub fields: Vec<Var>,
    pub parts: Vec<Part>,
    pub exists: Formula,
}

impl General {
    pub fn new(rules: &Rules, translator: &mut Translator<'_>, subject: &Subject) -> Result<General> {
        let mut general =
            General { subject: subject.clone(), fields: Vec::new(), parts: Vec::new(), exists: Formula::truth(true) };
        for &kind in subject.kinds() {
            let fields = fresh(translator, rules.kinds()[kind].fields.len());
            let part = Part::of(kind, &fields);
            general.exists = general.exists.and(translator.moves_of(&part)?.exists);
            general.parts.push(part);
            general.fields.extend(fields);
        }
        Ok(general)
    }

    /// The fields, and then `last`.
    pub fn with(&self, last: Var) -> impl Iterator<Item = Var> {
        self.fields.iter().copied().chain([last])
    }
}

pub(crate) fn fresh(translator: &mut Translator<'_>, count: usize) -> Vec<Var> {
    (0..count).map(|_| translator.fresh()).collect()
}

pub(crate) fn constant(number: impl Into<Int>) -> Linear {
    Linear::from(number.into())
}

/// That some move leads to a position for which `wanted` holds.
pub(crate) fn some_move(
    translator: &mut Translator<'_>,
    from: &General,
    wanted: impl Fn(&mut Translator<'_>, &Position) -> Result<Formula>,
) -> Result<Formula> {
    let mut ways = Vec::new();
    for (index, part) in from.parts.iter().enumerate() {
        let others = Position::of([&from.parts[..index], &from.parts[index + 1..]].concat());
        for rule in translator.moves_of(part)?.rules {
            ways.push(Formula::exists(&rule.choices, rule.legal.and(wanted(translator, &rule.result.plus(&others)?)?)));
        }
    }
    Ok(Formula::any(ways))
}

//! The numbers of a game that can take other values: params, large numbers in the text, and fixed fields.
//!
//! The three are one sort of thing here, so that a method for one serves them all.

use std::ops::Range;

use grundy_core::{Budget, Int, Result, Source, Span};

use crate::ir::{ArithOp, CompareOp, Expr, Node};
use crate::rules::Origin;
use crate::{FixedFields, Kind, Rules, Suffix, Type, arithmetic, check, conjunction, parse_number, spare_name};

/// Only this many params are looked at.
const MOST_PARAMS: usize = 16;

/// A number of a game that can take other values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// The value that it has.
    pub value: Int,
    place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Place {
    Param(String),
    Text(Vec<Range<usize>>),
    /// The index of a field that was fixed.
    Field(usize),
}

impl Constant {
    /// A constant above this makes periods too long to read off a small table.
    pub const LARGE: i64 = 64;

    /// Its name, if it is a param.
    pub fn param(&self) -> Option<&str> {
        if let Place::Param(name) = &self.place { Some(name) } else { None }
    }

    /// Whether it is above [`Constant::LARGE`].
    pub fn is_large(&self) -> bool {
        self.value > Int::from(Constant::LARGE)
    }
}

impl Rules {
    /// The positive params that do not follow from others, the large numbers in the text and the positive fixed fields,
    /// in ascending order.
    pub fn constants(&self, budget: &Budget) -> Result<Vec<Constant>> {
        let mut all = match &self.0.origin {
            Origin::Text => self.constants_of_text(budget)?,
            Origin::FixedFields(whole, fixed) => {
                let positive = fixed.values.iter().filter(|(_, value)| *value > Int::ZERO);
                let own = positive.map(|(field, value)| Constant { value: value.clone(), place: Place::Field(*field) });
                whole.constants(budget)?.into_iter().chain(own).collect()
            }
            Origin::Other => Vec::new(),
        };
        all.sort_by(|a, b| a.value.cmp(&b.value));
        Ok(all)
    }

    fn constants_of_text(&self, budget: &Budget) -> Result<Vec<Constant>> {
        let mut all: Vec<Constant> = Vec::new();
        for param in self.params().iter().take(MOST_PARAMS) {
            let value = param.value.as_int().filter(|&value| *value > Int::ZERO);
            all.extend(value.map(|value| Constant { value: value.clone(), place: Place::Param(param.name.clone()) }));
        }
        for constant in all.clone() {
            let Some(other) = self.with_constants(&[(&constant, &constant.value / 2)], budget)? else { continue };
            let moved = self.params().iter().zip(other.params()).filter(|(old, new)| old.value != new.value);
            for (follower, _) in moved.filter(|(param, _)| Some(&*param.name) != constant.param()) {
                all.retain(|other| other.param() != Some(&follower.name));
            }
        }
        for (value, range) in large_numbers(self) {
            match all.iter_mut().find(|known| known.value == value && matches!(known.place, Place::Text(_))) {
                Some(Constant { place: Place::Text(ranges), .. }) => ranges.push(range),
                _ => all.push(Constant { value, place: Place::Text(vec![range]) }),
            }
            if all.len() > 2 * MOST_PARAMS {
                return Ok(Vec::new());
            }
        }
        Ok(all)
    }

    /// The rules with other values for some of their [constants](Rules::constants), unless that makes them wrong.
    pub fn with_constants(&self, settings: &[(&Constant, Int)], budget: &Budget) -> Result<Option<Rules>> {
        if let Origin::FixedFields(whole, fixed) = &self.0.origin {
            let mut fixed = fixed.clone();
            for (field, value) in &mut fixed.values {
                let setting = settings.iter().find(|(constant, _)| constant.place == Place::Field(*field));
                setting.into_iter().for_each(|(_, new)| value.clone_from(new));
            }
            let rules = whole.with_constants(settings, budget)?.and_then(|whole| whole.with_fixed_fields(&fixed));
            return Ok(rules.map(|rules| rules.under(self.convention())));
        }
        let params =
            settings.iter().filter_map(|(constant, value)| Some((constant.param()?.into(), value.to_string())));
        let text = self.rewritten(settings.iter().map(|(constant, value)| (*constant, format!("({value})"))));
        self.unless_wrong(Rules::new(
            Source::new(self.source().name(), text),
            &self.overrides_with(params.collect()),
            budget,
        ))
    }

    /// The game for every positive value of one of its constants: each kind has one more field, last, which holds it.
    ///
    /// ```
    /// let (rules, budget) = (grundy_rules::Rules::from_text("heap(n) -> heap(m) for m in 1e9..<n")?, Default::default());
    /// let general = rules.with_constant_as_field(&rules.constants(&budget)?[0], &budget)?.unwrap();
    /// assert_eq!(general.constant_fields(0), [1]);
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn with_constant_as_field(&self, constant: &Constant, budget: &Budget) -> Result<Option<Rules>> {
        let require_positive = |kind: &mut Kind| {
            let last = Box::new(Expr::new(Node::Local(kind.fields.len() - 1), Type::INT, Span::default()));
            let is_positive = Node::Compare(CompareOp::Gt, last, Box::new(Expr::int(0, Span::default())));
            let is_positive = Expr::new(is_positive, Type::BOOL, Span::default());
            kind.condition = conjunction([&is_positive].into_iter().chain(&kind.condition));
            kind.condition_slots = kind.condition_slots.max(kind.fields.len());
        };
        Ok(self
            .with_any_value_of(constant, budget)?
            .map(|it| it.edited(|kinds, _| kinds.iter_mut().for_each(require_positive))))
    }

    fn with_any_value_of(&self, constant: &Constant, budget: &Budget) -> Result<Option<Rules>> {
        let general = match (&self.0.origin, &constant.place) {
            (Origin::FixedFields(whole, fixed), Place::Field(freed)) => {
                let values = fixed.values.iter().filter(|(field, _)| field != freed).cloned().collect();
                let is_free = |field: &usize| fixed.values.iter().all(|(own, _)| own != field);
                let free: Vec<_> =
                    (0..whole.kinds()[fixed.kind].fields.len()).filter(is_free).chain([*freed]).collect();
                whole.with_fields(&FixedFields { kind: fixed.kind, values }, &free, Origin::Other)
            }
            (Origin::FixedFields(whole, fixed), _) => {
                whole.with_any_value_of(constant, budget)?.and_then(|whole| whole.with_fixed_fields(fixed))
            }
            (_, Place::Param(name)) => return self.unless_wrong(self.with_params_as_fields(&[name], budget)),
            _ => {
                let is_used = |name: &str| self.source().text().split(|c| !is_word(c)).any(|word| word == name);
                let name = spare_name("k", Suffix::Underscores, is_used);
                let text = format!("{}\nparam {name} = {}", self.rewritten([(constant, name.clone())]), constant.value);
                let named =
                    Rules::new(Source::new(self.source().name(), text), &self.overrides_with(Vec::new()), budget);
                return self.unless_wrong(named.and_then(|named| named.with_params_as_fields(&[&name], budget)));
            }
        };
        Ok(general.map(|rules| rules.under(self.convention())))
    }

    /// The same text, checked with some integer params left as variables. Every kind gets them as its last fields,
    /// which no move changes, and params that follow from them are written out where they are used.
    pub fn with_params_as_fields(&self, names: &[&str], budget: &Budget) -> Result<Rules> {
        let checked = grundy_core::with_deep_stack(|| check::general_rules(self, names, budget))?;
        Ok(Rules(checked.into(), self.convention()))
    }

    fn rewritten<'c>(&self, texts: impl IntoIterator<Item = (&'c Constant, String)>) -> String {
        let mut edits = Vec::new();
        for (constant, text) in texts {
            if let Place::Text(ranges) = &constant.place {
                edits.extend(ranges.iter().map(|range| (range.clone(), text.clone())));
            }
        }
        let mut text = self.source().text().to_owned();
        edits.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
        edits.into_iter().for_each(|(range, value)| text.replace_range(range, &value));
        text
    }

    fn unless_wrong(&self, rules: Result<Rules>) -> Result<Option<Rules>> {
        match rules {
            Err(error) if error.stop_reason().is_none() => Ok(None),
            rules => rules.map(|rules| Some(rules.under(self.convention()))),
        }
    }
}

fn is_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The large numbers in the text, such as `1e9` and `10 ** 9`, except in claims and in the params that are numbers.
fn large_numbers(rules: &Rules) -> Vec<(Int, Range<usize>)> {
    // A name in place of a number in a pattern would match anything.
    if rules.rules().iter().any(|rule| !rule.patterns.is_empty()) {
        return Vec::new();
    }
    let source = rules.source();
    let lines = source.text().lines().filter_map(|line| line.split('#').next());
    let mut found = Vec::new();
    for statement in lines.flat_map(|line| line.split(';')) {
        // Digits in a text are no number.
        if statement.contains(['"', '\'', '＂', '＇']) {
            return Vec::new();
        }
        let words: Vec<&str> = statement.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
        let is_number = |name| rules.params().iter().any(|param| param.name == name && param.value.as_int().is_some());
        if matches!(words[..], ["claim", ..]) || matches!(words[..], ["param", name, ..] if is_number(name)) {
            continue;
        }
        let place = |word: &str| source.span_of(word).start as usize..source.span_of(word).end as usize;
        let mut numbers = words.iter().filter_map(|word| Some((parse_number(word).ok()?, place(word)))).peekable();
        while let Some((mut value, mut range)) = numbers.next() {
            let is_exponent = |(_, next): &(Int, Range<usize>)| source.text()[range.end..next.start].trim() == "**";
            if let Some((exponent, next)) = numbers.next_if(is_exponent) {
                (value, range.end) = (arithmetic(ArithOp::Pow, &value, &exponent).unwrap_or_default(), next.end);
            }
            found.extend((value > Int::from(Constant::LARGE)).then_some((value, range)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Part, Reference};

    #[test]
    fn a_constant_as_a_field_gives_the_game_of_each_value() {
        let budget = Budget::unlimited();
        let fixed = Rules::from_text("h(k, n) -> h(k, n - t) for t in [1, k, 2 * k]").unwrap();
        let mut games = vec![fixed.with_fixed_fields(&FixedFields { kind: 0, values: vec![(0, 99.into())] }).unwrap()];
        for text in [
            "h(n) -> h(n - t) for t in [1, 1e9]; h(n) -> g(n / 2) if n > 1e9; g(k) -> h(k - 1) + h(k / 3)",
            "param k = 99; param s = [1, k + 1]; fn f(x) = x - k; position h(n) if n != 2 * k
             h(n) -> h(f(n)); h(n) -> h(n - k) for k in s",
        ] {
            games.push(Rules::from_text(text).unwrap());
        }
        for rules in games {
            let constant = rules.constants(&budget).unwrap().remove(0);
            let general = rules.with_constant_as_field(&constant, &budget).unwrap().unwrap();
            for k in 1..6 {
                let special = rules.with_constants(&[(&constant, k.into())], &budget).unwrap().unwrap();
                let (mut of_general, mut of_special) =
                    (Reference::new(&general, &budget), Reference::new(&special, &budget));
                for n in (0..40).filter(|&n| n != 2 * k) {
                    let value = of_special.part_value(&Part::of_ints(0, [n]));
                    assert_eq!(of_general.part_value(&Part::of_ints(0, [n, k])), value, "{constant:?} at {n}, {k}");
                }
            }
        }
    }
}

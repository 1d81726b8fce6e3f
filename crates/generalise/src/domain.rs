//! The positions for which a law is sought: those that meet some conditions which no move undoes.

use std::collections::BTreeSet;

use grundy_core::{Budget, Error, Result};
use grundy_kernel::Family;
use grundy_rules::{FieldType, Interpreter, Part, Question, Type, Value, quoted};

use crate::draw::{Drawer, Size};
use crate::hints::Hints;
use crate::text::{Level, Text};

/// How many conditions a domain starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Narrowing {
    /// Only those of the params.
    None,
    /// Bounds on numbers and lengths, and the letters of a text.
    Bounds,
    /// Also the order and the repeats of items, and the parity of lengths.
    Shapes,
}

pub(crate) struct Domain {
    pub family: Family,
    conditions: Vec<Question>,
    /// How many of the first are the params' own, and stay.
    fixed: usize,
    pub drawer: Drawer,
}

/// The letters of the rules and the examples, and whether a text may be held to those.
fn alphabet(hints: &Hints, examples: &[Part], narrowing: Narrowing) -> (Vec<char>, bool) {
    const FEW: usize = 4;
    let texts = examples.iter().flat_map(|part| &part.fields).filter_map(Value::as_text);
    let mut all = BTreeSet::from_iter(texts.flatten().chain(&hints.letters).copied());
    let is_closed = narrowing != Narrowing::None
        && !all.is_empty()
        && (all.len() <= FEW || all.iter().all(|it| !it.is_alphabetic() || hints.letters.contains(it)));
    if !is_closed {
        let others = if all.iter().any(char::is_ascii_digit) { '0'..='9' } else { 'a'..='z' };
        let (own, wanted) = (
            BTreeSet::from_iter(hints.letters.iter().copied()),
            if hints.letters.is_empty() { 5 } else { 1 + 2 * usize::from(all.len() > FEW) },
        );
        all = all
            .iter()
            .copied()
            .chain(others)
            .filter(|it| !own.contains(it))
            .take(wanted)
            .chain(own.iter().copied())
            .collect();
    }
    (all.into_iter().collect(), is_closed)
}

/// The conditions that are worth trying, the weaker before the stronger.
fn candidates(family: &Family, letters: Option<&[char]>, narrowing: Narrowing) -> Vec<String> {
    let (x, i, mut all) = (family.spare_name("x"), family.spare_name("i"), Vec::new());
    let has_shapes = narrowing == Narrowing::Shapes;
    for (at, (name, field)) in family.fields().enumerate() {
        match field.ty() {
            Type::INT => {
                all.extend(
                    [-2, -1, 0]
                        .into_iter()
                        .filter(|_| field.is_signed())
                        .chain([1])
                        .map(|least| format!("{name} >= {least}")),
                );
                all.extend(
                    (has_shapes && at + family.rules().variables().len() >= family.names().len())
                        .then(|| format!("{name} >= 2")),
                );
                all.extend([2, 1].map(|most| format!("{name} <= {most}")));
            }
            Type::TEXT => {
                let letters = letters.map(|letters| quoted(&String::from_iter(letters)));
                all.extend(letters.map(|letters| format!("all({x} in {letters} for {x} in {name})")));
                all.extend(
                    has_shapes.then(|| format!("all({name}[{i}] != {name}[{i} + 1] for {i} in 0..<len({name}) - 1)")),
                );
            }
            _ => {
                all.extend([">= 0", ">= 1", "<= 1"].map(|bound| format!("all({x} {bound} for {x} in {name})")));
                for sign in ["<=", ">=", "<"].into_iter().filter(|_| has_shapes && field.bags() == 0) {
                    all.push(format!("all({name}[{i}] {sign} {name}[{i} + 1] for {i} in 0..<len({name}) - 1)"));
                }
                all.extend(has_shapes.then(|| format!("len(distinct({name})) == len({name})")));
            }
        }
        if field.ty() != Type::INT {
            all.extend([1, 2].map(|least| format!("len({name}) >= {least}")));
            all.extend((0..2).filter(|_| has_shapes).map(|parity| format!("len({name}) % 2 == {parity}")));
        }
        for (other, own) in family.fields().filter(|other| other.0 != name) {
            match (field.ty() == Type::INT, own.ty() == Type::INT) {
                (true, true) if has_shapes => all.extend(["<=", "<"].map(|sign| format!("{name} {sign} {other}"))),
                (true, false) => all.extend(["<=", "<"].map(|sign| format!("{name} {sign} len({other})"))),
                (false, true) if has_shapes && field != FieldType::Text => {
                    all.push(format!("all({x} < {other} for {x} in {name})"))
                }
                (false, false) if name < other => all.push(format!("len({name}) == len({other})")),
                _ => {}
            }
        }
    }
    all
}

impl Domain {
    /// A domain that holds the examples. With none, only lower bounds narrow it.
    pub fn new(
        family: &Family,
        hints: &Hints,
        examples: &[Part],
        narrowing: Narrowing,
        budget: &Budget,
    ) -> Result<Domain> {
        let (rules, (letters, is_closed)) = (family.rules(), alphabet(hints, examples, narrowing));
        let is_of_a_variable = |question: &Question| !question.expr.free_slots().is_empty();
        let checked = |text: &str| {
            family
                .formula(text, Type::BOOL, budget)
                .or_else(|_| family.formula(&format!("({text}) != 0"), Type::BOOL, budget))
        };
        let mut conditions = rules.param_conditions().map(checked).collect::<Result<Vec<_>>>()?;
        conditions.retain(is_of_a_variable);
        let (fixed, interpreter) = (conditions.len(), &mut Interpreter::new(rules, budget));
        for text in
            candidates(family, is_closed.then_some(&letters), narrowing).iter().filter(|_| narrowing != Narrowing::None)
        {
            let Ok(condition) = checked(text) else { continue };
            let mut is_met = !examples.is_empty() || text.contains(">= 1") || text.contains(" in \"");
            for example in examples {
                is_met = is_met && holds(&condition, &example.fields, interpreter)?;
            }
            conditions.extend(is_met.then_some(condition));
        }
        let (fields, params) = (family.fields().map(|it| it.1).collect(), rules.variables().len());
        let drawer = Drawer {
            rng: fastrand::Rng::with_seed(1),
            fields,
            params,
            letters,
            constants: rules.mentions().sizes.clone(),
        };
        let mut domain = Domain { family: family.clone(), conditions, fixed, drawer };
        while domain.conditions.len() > fixed && domain.drop_what_moves_undo(budget)? {}
        domain.drop_what_follows(budget)?;
        Ok(domain)
    }

    /// The conditions as one.
    pub fn guard(&self) -> Option<String> {
        let text = |(at, condition): (usize, &Question)| {
            let text = condition.source.text();
            let is_loose = at < self.fixed && (text.contains("or") || text.contains("if") || text.contains('|'));
            Text::new(if is_loose { Level::If } else { Level::And }, text)
        };
        self.conditions
            .iter()
            .enumerate()
            .map(text)
            .reduce(|all, one| all.infix("and", &one))
            .map(|all| all.at(Level::And))
    }

    pub fn part(&self, fields: Vec<Value>) -> Part {
        Part { kind: self.family.kind_id(), fields }
    }

    /// The indices of the conditions that a part fails, unless it does not exist.
    fn failed(&self, part: &Part, interpreter: &mut Interpreter<'_>) -> Result<Option<Vec<usize>>> {
        let mut failed = Vec::new();
        for (at, condition) in self.conditions.iter().enumerate() {
            failed.extend((!holds(condition, &part.fields, interpreter)?).then_some(at));
        }
        Ok(unless_faulty(interpreter.exists(part))?.unwrap_or(false).then_some(failed))
    }

    pub fn has(&self, part: &Part, interpreter: &mut Interpreter<'_>) -> Result<bool> {
        for condition in &self.conditions {
            if !holds(condition, &part.fields, interpreter)? {
                return Ok(false);
            }
        }
        Ok(unless_faulty(interpreter.exists(part))? == Some(true))
    }

    /// A random part of it, if one is soon found.
    pub fn draw(&mut self, size: Size, interpreter: &mut Interpreter<'_>) -> Result<Option<Part>> {
        for _ in 0..20 {
            let fields = self.drawer.draw(size);
            let part = self.part(fields);
            if self.has(&part, interpreter)? {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    fn small_size(&mut self) -> Size {
        let (has_lists, rng) = (self.drawer.has_lists(), &mut self.drawer.rng);
        Size { length: rng.usize(..6), top: rng.i64(1..if has_lists { 6 } else { 20 }) }
    }

    /// Drops the conditions that some part fails, and says whether there were any.
    pub fn widen_for(&mut self, part: &Part, interpreter: &mut Interpreter<'_>) -> Result<bool> {
        let failed = self.failed(part, interpreter)?.filter(|_| part.kind == self.family.kind_id()).unwrap_or_default();
        Ok(failed.into_iter().rev().filter(|&at| at >= self.fixed).map(|at| self.conditions.remove(at)).count() > 0)
    }

    fn drop_what_moves_undo(&mut self, budget: &Budget) -> Result<bool> {
        let (family, mut has_dropped, mut drawn) = (self.family.clone(), false, 0);
        let interpreter = &mut Interpreter::new(family.rules(), budget);
        for round in 0..100 {
            let size = self.small_size();
            let Some(part) = self.draw(size, interpreter)? else { continue };
            let (attempt, mut results) = (budget.attempt().with_steps(5000), Vec::new());
            let visit = |ply: grundy_rules::Ply| {
                results.extend(ply.result.terms);
                Ok(results.len() > 40)
            };
            _ = Interpreter::new(family.rules(), &attempt).plies(&part, round % family.movers(), false, visit);
            drawn += 1;
            for (result, _) in results {
                has_dropped |= self.widen_for(&result, interpreter)?;
            }
        }
        // Conditions that are seldom met together leave nothing to learn from.
        Ok(has_dropped || drawn < 10 && self.conditions.pop().is_some())
    }

    /// Drops each condition that no part was seen to fail alone.
    fn drop_what_follows(&mut self, budget: &Budget) -> Result<()> {
        let (family, mut failures) = (self.family.clone(), Vec::new());
        let interpreter = &mut Interpreter::new(family.rules(), budget);
        for _ in 0..if self.conditions.len() > self.fixed { 600 } else { 0 } {
            let mut size = self.small_size();
            size.top += 1;
            let mut fields = self.drawer.draw(size);
            // No letter outside the alphabet is ever drawn.
            if let Some(text @ Value::Text(_)) =
                self.drawer.rng.choice(&mut fields).filter(|_| self.drawer.rng.u8(..8) == 0)
            {
                *text = Value::text(text.as_text().unwrap_or_default().iter().copied().chain(['\u{1}']));
            }
            failures.extend(self.failed(&self.part(fields), interpreter)?);
        }
        let mut is_kept = vec![true; self.conditions.len()];
        for at in self.fixed..self.conditions.len() {
            is_kept[at] = failures.iter().any(|failed| failed.iter().filter(|&&it| is_kept[it]).eq([&at]));
        }
        let mut is_kept = is_kept.into_iter();
        self.conditions.retain(|_| is_kept.next() == Some(true));
        Ok(())
    }
}

/// `None` in place of bad input.
pub(crate) fn unless_faulty<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Input(_)) => Ok(None),
        other => other.map(Some),
    }
}

fn holds(condition: &Question, fields: &[Value], interpreter: &mut Interpreter<'_>) -> Result<bool> {
    Ok(unless_faulty(interpreter.formula(condition, fields))? == Some(Value::Bool(true)))
}

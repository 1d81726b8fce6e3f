//! Values and outcomes of positions, by the laws.

use dashu_int::ops::BitTest;
use grundy_core::{Error, Int, Result};
use grundy_rules::Impartial;
use grundy_rules::ir::{ArithOp, KindId};

use super::Translator;
use crate::{Formula, Linear, Need, Part, Position, Var};

/// The most parts of a misère sum.
const MAX_MISERE_PARTS: usize = 16;

impl Translator<'_> {
    /// The Grundy value of a position whose parts exist.
    pub fn value(&mut self, impartial: Impartial, position: &Position) -> Result<Linear> {
        let cases =
            position.cases.iter().map(|case| Ok((case.when.clone(), self.value_of_sum(impartial, &case.parts)?)));
        let cases = cases.collect::<Result<_>>()?;
        self.choose_number(cases)
    }

    /// Where the player to move loses a position whose parts exist.
    pub fn loses(&mut self, position: &Position) -> Result<Formula> {
        let cases = position.cases.iter().map(|case| {
            // A part that never moves changes nothing under either convention.
            let parts: Vec<Part> = case.parts.iter().filter(|part| self.can_move(part)).cloned().collect();
            let loses = match self.rules.impartial() {
                Some(impartial) => self.loses_by_values(impartial, parts)?,
                None => self.loses_as_a_whole(parts)?,
            };
            Ok(case.when.clone().and(loses))
        });
        Ok(Formula::any(cases.collect::<Result<Vec<_>>>()?))
    }

    fn can_move(&self, part: &Part) -> bool {
        !self.rules.kinds()[part.kind].rules.is_empty()
    }

    fn has_even_copies(&mut self, part: &Part) -> Result<Formula> {
        let parity = self.remainder(&part.copies, &2.into())?;
        self.is_zero(&parity)
    }

    fn value_of_sum(&mut self, _: Impartial, parts: &[Part]) -> Result<Linear> {
        let mut total = Linear::default();
        for part in parts {
            let cancels = self.has_even_copies(part)?;
            if self.can_move(part) && cancels.as_truth() != Some(true) {
                let value = self.value_of_part(part)?;
                let value = self.choose_number(vec![(cancels.clone(), Linear::default()), (!cancels, value)])?;
                let obstacle = format!("no automaton in {} follows the xor of values without a bound", self.numeration);
                total = self.arithmetic(ArithOp::BitXor, &total, &value).map_err(|error| error.reached(|| obstacle))?;
            }
        }
        Ok(total)
    }

    fn value_of_part(&mut self, part: &Part) -> Result<Linear> {
        if let Some(value) = self.by_expression(&Need::Value(part.kind), std::slice::from_ref(part))? {
            return Ok(value);
        }
        let Some(law) = self.laws.value(part.kind).cloned() else { return Err(self.lacks(Need::Value(part.kind))) };
        let (fields, greatest) =
            (self.field_vars(std::slice::from_ref(part)), self.laws.greatest_value(part.kind).cloned());
        Ok(self.define_natural(greatest, |value| Formula::law(&law, &[&fields[..], &[value]].concat())))
    }

    fn field_vars(&mut self, parts: &[Part]) -> Vec<Var> {
        parts.iter().flat_map(|part| &part.fields).map(|field| self.natural(field)).collect()
    }

    /// The number that a law written as an expression gives these parts, if there is such a law.
    fn by_expression(&mut self, need: &Need, parts: &[Part]) -> Result<Option<Linear>> {
        let Some(law) = self.laws.expression(need) else { return Ok(None) };
        // A field that is plainly natural keeps its form, which may settle its low bits.
        let natural = |field: &Linear| match self.bounds(field).is_natural() {
            true => field.clone(),
            false => Linear::var(self.natural(field)),
        };
        let fields: Vec<Linear> = parts.iter().flat_map(|part| &part.fields).map(natural).collect();
        self.number(&law, &fields).map(|checked| Some(checked.value))
    }

    /// Where the player to move loses the sum of one copy of each part, if that sum has a law.
    fn by_outcome_law(&mut self, parts: &[Part]) -> Result<Option<Formula>> {
        if let Some(law) = self.laws.outcome(&kinds(parts)).cloned() {
            let fields = self.field_vars(parts);
            return self.close(Formula::law(&law, &fields)).map(Some);
        }
        self.by_expression(&Need::Outcome(kinds(parts)), parts)?.map(|loses| Ok(!self.is_zero(&loses)?)).transpose()
    }

    fn loses_by_values(&mut self, impartial: Impartial, mut parts: Vec<Part>) -> Result<Formula> {
        parts.retain(|part| part.copies.as_constant().is_none_or(|copies| copies.bit(0)));
        parts.sort_by_key(|part| part.kind);
        let Some((last, others)) = parts.split_last() else { return Ok(Formula::truth(true)) };
        let is_plain = others.is_empty() || parts.iter().all(|part| part.copies.as_constant().is_some());
        if is_plain && let Some(loses) = self.by_outcome_law(&parts)? {
            return Ok(self.has_even_copies(last)?.or(loses));
        }
        let has_values =
            self.laws.value(last.kind).is_some() || self.laws.expression(&Need::Value(last.kind)).is_some();
        if others.is_empty() && !has_values {
            return Err(self.lacks(Need::Outcome(vec![last.kind])));
        }
        let (others, last) =
            (self.value_of_sum(impartial, others)?, self.value_of_sum(impartial, std::slice::from_ref(last))?);
        self.equal(&others, &last)
    }

    fn loses_as_a_whole(&mut self, mut parts: Vec<Part>) -> Result<Formula> {
        let too_many = || Error::out_of_reach("a misère sum has no law unless it has a few parts");
        if let Some(index) = parts.iter().position(|part| part.copies.as_constant().is_none()) {
            let copies = parts[index].copies.clone();
            let mut cases = Vec::new();
            for count in self.bounds(&copies).values(MAX_MISERE_PARTS).ok_or_else(too_many)? {
                parts[index].copies = count.max(Int::ZERO).into();
                cases.push(self.equal(&copies, &parts[index].copies)?.and(self.loses_as_a_whole(parts.clone())?));
            }
            return Ok(Formula::any(cases));
        }
        let copies = |part: &Part| usize::try_from(part.copies.constant().max(&Int::ZERO)).unwrap_or(usize::MAX);
        let each = parts.iter().flat_map(|part| std::iter::repeat_n(part, copies(part)));
        let mut singles: Vec<Part> = each.take(MAX_MISERE_PARTS + 1).cloned().collect();
        singles.sort_by_key(|part| part.kind);
        match singles.len() {
            0 => Ok(Formula::truth(!self.rules.convention().stuck_mover_wins())),
            1..=MAX_MISERE_PARTS => {
                self.by_outcome_law(&singles)?.ok_or_else(|| self.lacks(Need::Outcome(kinds(&singles))))
            }
            _ => Err(too_many()),
        }
    }

    fn lacks(&mut self, need: Need) -> Error {
        let name = |kind: &KindId| self.rules.kinds()[*kind].name.as_str();
        let subject = match &need {
            Need::Value(kind) => format!("values of `{}`", name(kind)),
            Need::Outcome(kinds) => format!("outcomes of `{}`", kinds.iter().map(name).collect::<Vec<_>>().join(" + ")),
        };
        self.unmet_need = Some(need);
        Error::out_of_reach(format!("no law is known for the {subject}"))
    }
}

fn kinds(parts: &[Part]) -> Vec<KindId> {
    parts.iter().map(|part| part.kind).collect()
}

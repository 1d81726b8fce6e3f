//! Certain answers for the claims that are checked case by case.

use grundy_core::{Budget, Int, Result};
use grundy_formulas::About;
use grundy_rules::{Interpreter, Oracle, Part, Position};

use super::workshop::Workshop;

/// Answers from proved laws of values, and otherwise from the rules.
pub(super) struct Certain<'a> {
    shop: &'a mut Workshop,
    budget: &'a Budget,
    pub was_asked: bool,
}

impl<'a> Certain<'a> {
    pub fn new(shop: &'a mut Workshop, budget: &'a Budget) -> Certain<'a> {
        Certain { shop, budget, was_asked: false }
    }

    fn by_law(&self, part: &Part, about: About) -> Option<Result<Int>> {
        let law = self
            .shop
            .proved
            .iter()
            .find(|law| law.subject().about() == about && law.subject().kinds() == [part.kind])?;
        Some(law.value(&part.ints()?, self.budget))
    }
}

impl Oracle for Certain<'_> {
    fn value(&mut self, position: &Position) -> Result<Int> {
        self.was_asked = true;
        let mut total = Int::ZERO;
        for (part, copies) in position.present() {
            let value = match self.by_law(part, About::Value) {
                Some(value) => value?,
                None => self.shop.exact.value(part, self.budget)?.into(),
            };
            total ^= value * (copies % 2u8);
        }
        Ok(total)
    }

    fn wins(&mut self, position: &Position) -> Result<bool> {
        self.was_asked = true;
        let alone = if let [(part, copies)] = &position.terms[..]
            && copies.is_one()
        {
            self.by_law(part, About::Outcome)
        } else {
            None
        };
        match alone {
            Some(outcome) => Ok(!outcome?.is_zero()),
            None if self.shop.rules.is_misere() => self.shop.exact.wins(position, self.budget),
            None => Ok(!self.value(position)?.is_zero()),
        }
    }

    fn winning_moves(&mut self, position: &Position) -> Result<Int> {
        let (rules, mut count) = (self.shop.rules.clone(), Int::ZERO);
        self.wins(position)?;
        for (index, (part, copies)) in position.terms.iter().enumerate().filter(|(_, term)| !term.1.is_zero()) {
            Interpreter::new(&rules, self.budget).moves(part, |found| {
                count += copies * u8::from(!self.wins(&position.after_move(index, &found.result))?);
                Ok(())
            })?;
        }
        Ok(count)
    }
}

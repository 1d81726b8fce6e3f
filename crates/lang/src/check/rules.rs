//! Checking kinds, payoffs and rules, and the convention that they make.

use grundy_core::Result;

use super::names::wrong_field_count;
use super::{Checker, Frame, RuleFrame};
use crate::parse::syntax::{FieldSyntax, File, FunctionSyntax, Name, RuleSyntax};
use crate::{Convention, FieldType, Kind, Rule, Type};

impl Checker<'_> {
    /// Starts a new frame with these fields.
    fn enter<'n>(&mut self, fields: impl Iterator<Item = (&'n Name, FieldType)>) -> Result<()> {
        self.frame = Frame::new(self.declared.source);
        self.frame.declare_all(fields.map(|(name, field)| (name, field.ty())))?;
        self.frame.add_variables(self.declared.symbolic.map_or(0, |symbolic| symbolic.params.len()));
        Ok(())
    }

    /// The kinds with their conditions and payoffs, and the rules.
    pub(super) fn kinds_and_rules(&mut self, file: &File) -> Result<(Vec<Kind>, Vec<Rule>)> {
        let mut kinds = self.declared.kinds.to_vec();
        for declared in &file.kinds {
            self.enter(declared.fields.iter().map(|(name, ty)| (name, *ty)))?;
            let kind = &mut kinds[self.declared.names.declared_kind(&declared.name)];
            kind.condition = declared.condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
            kind.condition_slots = self.frame.slots.len();
        }
        file.payoffs.iter().try_for_each(|payoff| self.payoff(payoff, &mut kinds))?;
        let rules = file.rules.iter().enumerate().map(|(index, rule)| self.rule(index, rule));
        Ok((kinds, rules.collect::<Result<_>>()?))
    }

    fn payoff(&mut self, payoff: &FunctionSyntax, kinds: &mut [Kind]) -> Result<()> {
        let FunctionSyntax { name, arguments, body, .. } = payoff;
        let (source, names) = (self.declared.source, self.declared.names);
        if names.players.is_none() {
            return Err(self.needs_players("a `payoff` goes to the first-named player, so it", name.span));
        }
        let Some(id) = names.kind(&name.text) else {
            let error = source.error(name.span, format!("unknown kind `{}`", name.text));
            return Err(error.suggest(&name.text, kinds.iter().map(|kind| kind.name.as_str())));
        };
        let kind = &mut kinds[id];
        if arguments.len() + self.declared.symbolic.map_or(0, |symbolic| symbolic.params.len()) != kind.fields.len() {
            return Err(wrong_field_count(kind, arguments.len()).at(source.place(name.span)));
        }
        self.enter(arguments.iter().zip(kind.fields.iter().map(|(_, field)| *field)))?;
        kind.payoff = Some(self.typed(body, Type::INT)?);
        kind.condition_slots = kind.condition_slots.max(self.frame.slots.len());
        Ok(())
    }

    fn rule(&mut self, index: usize, rule: &RuleSyntax) -> Result<Rule> {
        let kind = self.declared.names.declared_kind(&rule.kind);
        let types = || self.declared.kinds[kind].fields.iter().map(|(_, field)| *field);
        // No text can spell the name that a pattern's field gets.
        let name = |(index, field): (usize, &FieldSyntax)| match field {
            FieldSyntax::Name(name) => name.clone(),
            FieldSyntax::Pattern(_, span) => Name { text: format!("field {}", index + 1), span: *span },
        };
        let (names, types) = (Vec::from_iter(rule.fields.iter().enumerate().map(name)), Vec::from_iter(types()));
        self.enter(names.iter().zip(types.iter().copied()))?;
        let player = rule.labels.first().and_then(|label| self.declared.names.player(&label.text));
        self.frame.rule = Some(RuleFrame { player, ..RuleFrame::default() });
        let (mut clauses, mut patterns) = (Vec::new(), Vec::new());
        for (field, written) in rule.fields.iter().enumerate() {
            if let FieldSyntax::Pattern(pieces, span) = written {
                patterns.push(self.pattern((field, types[field]), pieces, *span, &mut clauses)?);
            }
        }
        self.clauses(&rule.clauses, true, &mut clauses)?;
        let mut result = self.expr(&rule.result)?;
        if result.ty != Type::RESULT {
            let example = format!("a move leaves parts such as `{}(...)`, joined by `+`, or `nothing`", rule.kind.text);
            result = self.convert(result, Type::POSITION).map_err(|error| error.hint(example))?;
        }
        let label = rule.labels.last().map_or_else(|| format!("rule {}", index + 1), |label| label.text.clone());
        let RuleFrame { mover, gain, again, .. } = self.frame.rule.take().unwrap_or_default();
        let slots = std::mem::take(&mut self.frame.slots);
        Ok(Rule { label, kind, slots, clauses, result, player, mover, gain, again, patterns, span: rule.span })
    }

    pub(super) fn convention(&self, file: &File, rules: &[Rule]) -> Result<Convention> {
        let ending = rules.iter().find(|rule| rule.result.ty == Type::RESULT).map(|rule| rule.result.span);
        let is_scoring = !file.payoffs.is_empty() || rules.iter().any(|rule| rule.gain.is_some());
        let clashes =
            [("be `misere`", file.misere), ("be `loopy`", file.loopy), ("have `win`, `lose` or `draw`", ending)];
        if let Some((what, span)) =
            clashes.into_iter().find_map(|(what, span)| Some((what, span?))).filter(|_| is_scoring)
        {
            let error = self.declared.source.error(span, format!("a scoring game cannot {what}"));
            return Err(error.hint("it ends when the mover has no move, and the sign of the lead decides the winner"));
        }
        Ok(Convention {
            is_misere: file.misere.is_some(),
            has_players: file.players.is_some(),
            has_endings: ending.is_some(),
            is_scoring,
            has_again: rules.iter().any(|rule| rule.again.is_some()),
            is_loopy: file.loopy.is_some(),
            first_mover: 0,
        })
    }
}

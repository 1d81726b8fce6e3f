//! The nests of each rule.

use grundy_core::Budget;
use grundy_rules::ir::{Expr, Node};
use grundy_rules::{Interpreter, Pattern, Piece, Rule, Rules, Value};

use super::evaluator::{Evaluator, Results};
use super::expressions::{Frame, TOO_MANY_PARTS, frame_of, parts_of};
use super::states::SymbolicPart;
use super::symbolic::{Halt, Run, Symbolic};
use super::tables::Tables;
use crate::nest::{Effect, Move, Program, Step};
use crate::shape::{Bags, MOST_PARTS, Shape, include};
use crate::terms::{Id, ONE, Terms, ZERO};

/// What one player's moves of one part are made from.
struct Site<'s> {
    shapes: &'s [Shape],
    /// The index of the state's shape.
    shape: usize,
    bags: Bags,
    parts: &'s [SymbolicPart],
    /// The index of the part that moves.
    moving: usize,
    rule: &'s Rule,
    reached: &'s mut Vec<Shape>,
}

/// The program of one of `shapes`. What its moves can lead to is added to `reached`; where that lies outside `shapes`,
/// the program has a fault.
pub fn specialise(
    rules: &Rules,
    (shapes, shape): (&[Shape], usize),
    (bags, results): (Bags, Results),
    (tables, reached): (&mut Tables, &mut Vec<Shape>),
    budget: &Budget,
) -> Run<Program> {
    let (interpreter, meter, terms) =
        (Interpreter::new(rules, budget), budget.meter(), Terms::new(shapes[shape].ranges()));
    let (facts, steps, nests, free) = Default::default();
    let mut this = Evaluator {
        rules,
        interpreter,
        meter,
        results,
        tables,
        terms,
        facts,
        steps,
        is_reached: ONE,
        nests,
        calls: 0,
        free,
    };
    let next = &mut 0;
    let parts = shapes[shape]
        .0
        .iter()
        .map(|(kind, domains)| (*kind, domains.iter().map(|it| this.value_in(it, next)).collect()));
    let parts: &[SymbolicPart] = &Vec::from_iter(parts);
    let exists = this.inside(Step::If(ONE), |this| this.meet_conditions(parts))?.unwrap_or(ZERO);
    this.nests.clear();
    this.facts.assume(&mut this.terms, exists);

    let (players, mut nests) = (1 + usize::from(rules.convention().has_players), Vec::new());
    for mover in 0..players {
        for (moving, (kind, fields)) in parts.iter().enumerate() {
            for rule in rules.rules_of(*kind).filter(|rule| rule.player.is_none_or(|player| player == mover)) {
                let mut frame = frame_of(fields.iter().cloned(), rule.slots.len());
                rule.mover.into_iter().for_each(|slot| frame[slot] = Symbolic::Word(mover as Id));
                let site = &mut Site { shapes, shape, bags, parts, moving, rule, reached };
                this.inside(Step::If(ONE), |this| this.matches(site, &rule.patterns, 0, &mut frame))?;
            }
        }
        let own = std::mem::take(&mut this.nests);
        nests.push(own.into_iter().map(|nest| nest.tightened(&mut this.terms)).collect());
    }
    let stuck = match this.result_when_stuck(parts) {
        Ok(result) if this.nests.is_empty() => {
            let other = if rules.convention().is_scoring { this.terms.sub(ZERO, result) } else { result };
            Some([result, other][..players].to_vec())
        }
        Err(stop @ Halt::Stop(_)) => return Err(stop),
        _ => None,
    };
    this.charge(0)?;
    Ok(Program { terms: this.terms, exists, nests, stuck })
}

impl Evaluator<'_> {
    /// For the first-named player.
    fn result_when_stuck(&mut self, parts: &[SymbolicPart]) -> Run<Id> {
        let convention = self.rules.convention();
        if !convention.is_scoring {
            return Ok(self.terms.int(if convention.stuck_mover_wins() { 1 } else { -1 }));
        }
        parts.iter().try_fold(ZERO, |total, (kind, fields)| {
            let kind = &self.rules.kinds()[*kind];
            let Some(payoff) = &kind.payoff else { return Ok(total) };
            let own = self.word(payoff, &mut frame_of(fields.iter().cloned(), kind.condition_slots))?;
            Ok(self.terms.add(total, own))
        })
    }

    /// Whether each part in turn meets its kind's condition.
    fn meet_conditions(&mut self, parts: &[SymbolicPart]) -> Run<Id> {
        parts.iter().try_fold(ONE, |so_far, (kind, fields)| {
            let kind = &self.rules.kinds()[*kind];
            let Some(condition) = &kind.condition else { return Ok(so_far) };
            let frame = &mut frame_of(fields.iter().cloned(), kind.condition_slots);
            let own = self.inside(Step::If(so_far), |this| this.condition(condition, frame))?;
            Ok(self.terms.all([so_far, own.unwrap_or(ZERO)]))
        })
    }

    /// Goes through the rule from the clause at `start`. A counted bag is matched item by item, in place of its clauses.
    fn matches(&mut self, site: &mut Site<'_>, patterns: &[Pattern], start: usize, frame: &mut Frame) -> Run<()> {
        let rule = site.rule;
        let is_counted =
            |pattern: &Pattern| site.bags.counts(self.rules.kinds()[rule.kind].fields[pattern.field].1.bags());
        let Some(index) = patterns.iter().position(is_counted) else {
            return self.each(&rule.clauses[start..], frame, (true, ONE), &mut |this, frame, _| {
                this.results(site, &rule.result, frame, None)
            });
        };
        let (pattern, later) = (&patterns[index], &patterns[index + 1..]);
        self.each(&rule.clauses[start..pattern.clauses.start], frame, (true, ONE), &mut |this, frame, _| {
            let bag = frame[pattern.field].items(&mut this.terms)?.to_vec();
            this.pick(pattern, &pattern.pieces, bag, frame, &mut |this, frame, _| {
                this.matches(site, later, pattern.clauses.end, frame)
            })
        })
    }

    /// Matches the remaining pieces of a pattern with what is left of a bag.
    fn pick(
        &mut self,
        pattern: &Pattern,
        pieces: &[Piece],
        bag: Vec<(Id, Symbolic)>,
        frame: &mut Frame,
        body: super::loops::Body<'_, Self>,
    ) -> Run<()> {
        self.charge(bag.len() as u64)?;
        let Some((piece, later)) = pieces.split_first() else {
            let rest = Symbolic::List(bag.into());
            let is_matched = match pattern.pieces.iter().find(|piece| matches!(piece, Piece::Stretch(_))) {
                Some(Piece::Stretch(slot)) => {
                    frame[*slot] = rest;
                    ONE
                }
                _ => self.length(&rest).map(|length| self.terms.is_zero(length))?,
            };
            return self.inside(Step::If(is_matched), |this| body(this, frame, ONE)).map(drop);
        };
        if let Piece::Stretch(_) = piece {
            return self.pick(pattern, later, bag, frame, body);
        }
        for (index, (copies, item)) in bag.iter().enumerate() {
            let mut tests = vec![self.is_present(*copies)];
            match piece {
                Piece::Literal(value) => {
                    tests.push(Symbolic::of(value.clone(), &mut self.terms).equals(item, &mut self.terms)?)
                }
                Piece::Item(slot) | Piece::Stretch(slot) => frame[*slot] = item.clone(),
            }
            let (mut rest, fits) = (bag.clone(), self.terms.all(tests));
            rest[index].0 = self.terms.offset(*copies, -1);
            self.inside(Step::If(fits), |this| this.pick(pattern, later, rest, frame, body))?;
        }
        Ok(())
    }

    /// Takes each branch of a result as a move of its own. `effects` are the gain and `again`, once they are read.
    fn results(&mut self, site: &mut Site<'_>, result: &Expr, frame: &mut Frame, effects: Option<(Id, Id)>) -> Run<()> {
        let read = |slot: Option<usize>| slot.map_or(Ok(ZERO), |slot| frame[slot].word());
        let effects = effects.map_or_else(|| Ok::<_, Halt>((read(site.rule.gain)?, read(site.rule.again)?)), Ok)?;
        match &result.node {
            Node::If(condition, then, otherwise) => {
                let condition = self.condition(condition, frame)?;
                for (holds, branch) in [(condition, then), (self.terms.not(condition), otherwise)] {
                    self.inside(Step::If(holds), |this| this.results(site, branch, frame, Some(effects)))?;
                }
                Ok(())
            }
            Node::Call(id, arguments) => {
                self.call(*id, arguments, frame, |this, body, frame| this.results(site, body, frame, Some(effects)))
            }
            _ => match self.value(result, frame)? {
                Symbolic::Known(Value::Ending(ending)) => {
                    self.record(Effect::End(ending as i64));
                    Ok(())
                }
                position => self.leave(site, parts_of(position)?, effects),
            },
        }
    }

    /// The move that leaves these parts, wherever they exist.
    fn leave(&mut self, site: &mut Site<'_>, mut left: Vec<SymbolicPart>, effects: (Id, Id)) -> Run<()> {
        let mut are_natural = Vec::new();
        for (kind, fields) in &mut left {
            for (field, (_, declared)) in fields.iter_mut().zip(&self.rules.kinds()[*kind].fields) {
                are_natural.push(if declared.is_signed() { ONE } else { self.is_natural(field)? });
                *field = self.as_field(field.clone(), *declared, site.bags)?;
            }
        }
        let are_natural = self.terms.all(are_natural);
        self.inside(Step::If(are_natural), |this| {
            let exist = this.meet_conditions(&left)?;
            let whole = [&site.parts[..site.moving], &left, &site.parts[site.moving + 1..]].concat();
            this.inside(Step::If(exist), |this| this.go_to(site, &whole, effects))
        })
        .map(drop)
    }

    fn go_to(&mut self, site: &mut Site<'_>, whole: &[SymbolicPart], (gain, again): (Id, Id)) -> Run<()> {
        match self.results {
            _ if whole.len() > MOST_PARTS => return Err(TOO_MANY_PARTS),
            Results::Whole => {
                let ((shape, fields), passes) = (self.state_of(site, whole)?, self.terms.is_zero(again));
                for (holds, again) in [(passes, false), (self.terms.not(passes), true)] {
                    self.inside(Step::If(holds), |this| {
                        this.record(Effect::Go(Move { shape, fields: fields.clone(), gain, again }));
                        Ok(())
                    })?;
                }
            }
            Results::Parts if whole.is_empty() => self.record(Effect::End(1)),
            Results::Parts => {
                // Their faults come first, so that the nests of one move are adjacent and share their loops.
                let states = whole.chunks(1).map(|part| self.state_of(site, part)).collect::<Run<Vec<_>>>()?;
                for (index, (shape, fields)) in states.into_iter().enumerate() {
                    self.record(Effect::Go(Move { shape, fields, gain, again: index + 1 < whole.len() }));
                }
            }
            Results::Letters => {
                let fields = self.letters_after(&site.parts[0], whole)?;
                self.record(Effect::Go(Move { shape: 0, fields, gain, again: false }));
            }
        }
        Ok(())
    }

    /// The shape and the fields of the state that has these parts.
    fn state_of(&mut self, site: &mut Site<'_>, whole: &[SymbolicPart]) -> Run<(usize, Vec<Id>)> {
        let mut stored = Vec::new();
        for (kind, fields) in whole {
            let typed = fields.iter().zip(&self.rules.kinds()[*kind].fields);
            let own = typed
                .map(|(field, (_, declared))| self.stored(field, declared.ty(), site.bags.counts(declared.bags())));
            stored.push((*kind, own.collect::<Run<Vec<_>>>()?));
        }
        let shape_of = |this: &mut Self, is_in_place: bool| {
            let (next, mut parts) = (&mut 0, Vec::new());
            for (kind, fields) in &stored {
                parts.push((
                    *kind,
                    fields.iter().map(|field| this.domain_of(field, is_in_place, next)).collect::<Run<_>>()?,
                ));
            }
            this.charge(10 * *next as u64).map(|()| Shape(parts))
        };
        let own = shape_of(self, true)?;
        let shape = site.shapes.iter().position(|shape| shape.has_outline_of(&own));
        include(site.reached, if shape == Some(site.shape) { own } else { shape_of(self, false)? });
        let (Some(shape), mut fields) = (shape, Vec::new()) else { return self.fail() };
        for (field, domain) in stored.iter().flat_map(|(_, fields)| fields).zip(site.shapes[shape].domains()) {
            self.push_fields(field, domain, &mut fields)?;
        }
        Ok((shape, fields))
    }
}

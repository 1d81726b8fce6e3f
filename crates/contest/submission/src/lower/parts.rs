//! Which parts exist, and the state that a position is.

use grundy_core::Result;
use grundy_rules::ir::{CompareOp, KindId};

use super::states::{Layout, parts_of, try_leaves};
use super::{Frame, Lowering};
use crate::model::{Function, Scale, Vars};
use crate::term::{Builtin, Op, Term, Ty};

/// A game whose rules and questions are being turned into moves between states.
pub(super) struct Game<'p> {
    pub lowering: Lowering<'p>,
    pub layout: Layout,
    pub scale: Scale,
    pub is_safe_play: bool,
    /// The variables that are known to hold a sorted list.
    pub sorted: Vec<Op>,
}

fn is_natural(vars: &mut Vars, value: Term) -> Term {
    match &value.ty {
        Ty::Int => value.compare(CompareOp::Ge, Term::int(0)),
        ty if ty.holds(&Ty::Int) => vars.for_each("", value, |vars, item| is_natural(vars, item).yielded()).all(),
        _ => Term::truth(true),
    }
}

impl Game<'_> {
    /// Notes the bags among the fields, and the names in `moves` for what is left of them.
    pub fn find_sorted(&mut self, moves: &Term) {
        let kinds = self.lowering.rules.kinds();
        for (column, (var, _)) in self.layout.columns.iter().enumerate() {
            let fields = kinds.iter().enumerate().flat_map(|(id, kind)| kind.fields.iter().zip(self.layout.places(id)));
            let mut own = fields.filter(|(_, place)| **place == column);
            self.sorted.extend(own.all(|((_, field), _)| field.bags() & 1 == 1).then_some(Op::Var(*var)));
        }
        for term in moves.walk() {
            if let Op::Let(var) = term.op
                && self.is_sorted(&term.args[0])
            {
                self.sorted.push(Op::Var(var));
            }
        }
    }

    fn is_sorted(&self, list: &Term) -> bool {
        match list.op {
            Op::Apply(Builtin::Drop | Builtin::Slice) => self.is_sorted(&list.args[0]),
            Op::Apply(Builtin::Sorted) | Op::Range => true,
            _ => self.sorted.contains(&list.op),
        }
    }

    /// `bags` has a bit for each level of lists that is kept sorted.
    fn as_bag(&mut self, mut list: Term, bags: u8) -> Term {
        if bags > 1 {
            let (var, item) = self.lowering.vars.add("", list.ty.item());
            let (ty, item) = (item.ty.clone(), self.as_bag(item, bags >> 1));
            list = list.for_each(var, item.yielded()).collected(ty);
        }
        if bags & 1 == 0 || self.is_sorted(&list) { list } else { list.changed(Builtin::Sorted, []) }
    }

    pub fn with_bags_sorted(&mut self, position: Term) -> Term {
        position.with_leaves(&mut |mut part| {
            let Op::Part(kind) = part.op else { return part };
            for (field, (_, declared)) in part.args[1..].iter_mut().zip(&self.lowering.rules.kinds()[kind].fields) {
                *field = self.as_bag(field.clone(), declared.bags());
            }
            part
        })
    }

    /// A condition that has a loop becomes a function, lest it be written many times.
    pub fn meets_condition(&mut self, id: KindId, fields: Vec<Term>) -> Result<Term> {
        let (kind, lowering) = (&self.lowering.rules.kinds()[id], &mut self.lowering);
        let Some(condition) = &kind.condition else { return Ok(Term::truth(true)) };
        let name = format!("{} {}", if self.is_safe_play { "is safe" } else { "is" }, kind.name);
        if let Some(index) = lowering.functions.iter().position(|function| function.name == name) {
            return Ok(Term::new(Op::Call(index), fields, Ty::Bool));
        }
        let declare = |((name, _), field): (&(String, _), &Term)| lowering.vars.add(name, field.ty.clone());
        let (arguments, named): (Vec<_>, Vec<_>) = kind.fields.iter().zip(&fields).map(declare).unzip();
        let body = lowering.term(condition, &mut Frame::new(&[], named))?;
        if !body.has(|op| matches!(op, Op::Fold(_))) {
            return Ok(arguments.into_iter().zip(fields).fold(body, |body, (var, field)| field.named(var, body)));
        }
        lowering.functions.push(Function { name, arguments, body, is_recursive: false });
        Ok(Term::new(Op::Call(lowering.functions.len() - 1), fields, Ty::Bool))
    }

    fn has_no_negative(&mut self, kind: KindId, fields: &[Term]) -> Term {
        let declared = self.lowering.rules.kinds()[kind].fields.iter().zip(fields);
        let unsigned = declared.filter(|((_, declared), _)| !declared.is_signed());
        unsigned.fold(Term::truth(true), |all, (_, field)| all.and(is_natural(&mut self.lowering.vars, field.clone())))
    }

    /// Whether the fields of a state that has one part, which are not negative, make a part.
    pub fn exists(&mut self) -> Result<Term> {
        let (mut any, count) = (Term::truth(self.layout.sum.is_some()), self.lowering.rules.kinds().len());
        for kind in 0..count {
            let fields = self.layout.fields_of(kind, &self.lowering.vars);
            // A column may hold a signed field of another kind.
            let is_natural = if count == 1 { Term::truth(true) } else { self.has_no_negative(kind, &fields) };
            let is_own = self.layout.is_of_kind(kind, &self.lowering.vars).and(is_natural);
            any = any.or(is_own.and(self.meets_condition(kind, fields)?));
        }
        Ok(any)
    }

    /// The stream that `then` makes of a move's result, where all its parts exist.
    pub fn if_parts_exist(
        &mut self,
        position: Term,
        then: impl FnOnce(&mut Self, Term) -> Result<Term>,
    ) -> Result<Term> {
        let position = self.with_bags_sorted(position);
        let mut parts = if position.op == Op::Each { position.args.clone() } else { vec![position.clone()] };
        if !parts.iter().all(|part| matches!(part.op, Op::Part(_))) {
            let tests = parts_of(self, position.clone(), &mut |game, _, kind, fields| {
                Ok(game.has_no_negative(kind, &fields).and(game.meets_condition(kind, fields)?).yielded())
            })?;
            return Ok(tests.all().guarding(then(self, position)?));
        }
        let (mut names, mut signs, mut conditions) = (Vec::new(), Term::truth(true), Term::truth(true));
        for part in &mut parts {
            let Op::Part(kind) = part.op else { continue };
            for field in &mut part.args[1..] {
                let (var, named) = self.lowering.vars.add("", field.ty.clone());
                names.push((var, std::mem::replace(field, named)));
            }
            signs = signs.and(self.has_no_negative(kind, &part.args[1..]));
            conditions = conditions.and(self.meets_condition(kind, part.args[1..].to_vec())?);
        }
        let position = if parts.len() == 1 { parts.remove(0) } else { Term::each(parts) };
        let stream = signs.and(conditions).guarding(then(self, position)?);
        Ok(names.into_iter().rev().fold(stream, |stream, (var, field)| field.named(var, stream)))
    }

    /// The fields of a position but for the mover, or none if no state stands for the empty one. The result of a move
    /// joins the parts that did not move.
    pub fn state(&mut self, mut position: Term, is_a_move: bool) -> Result<Option<Vec<Term>>> {
        let Some((parts, moved)) = self.layout.sum else {
            let Op::Part(kind) = position.op else { return Ok(None) };
            return Ok(Some(self.layout.columns(kind, position.args.split_off(1))));
        };
        let added = parts_of(self, position, &mut |game, copies, kind, fields| {
            let part = Term::tuple(game.layout.columns(kind, fields)).yielded();
            Ok(game.lowering.vars.for_each("", Term::int(0).up_to(copies), |_, _| part))
        })?;
        let [parts, moved] = [parts, moved].map(|var| self.lowering.vars.term(var));
        let added = added.collected(parts.ty.item());
        let all = if is_a_move { parts.changed(Builtin::Drop, [moved]).changed(Builtin::Join, [added]) } else { added };
        Ok(Some(vec![all.changed(Builtin::Sorted, [])]))
    }

    /// A stream about one part, for each part of the state in turn, with its leaves made anew.
    pub fn each_part(&mut self, stream: Term, mut leaf: impl FnMut(&mut Self, Term) -> Result<Term>) -> Result<Term> {
        let stream = try_leaves(self, stream, &mut leaf)?;
        let Some((parts, moved)) = self.layout.sum else { return Ok(stream) };
        let [parts, index] = [parts, moved].map(|var| self.lowering.vars.term(var));
        let columns = self.layout.columns.iter().enumerate().rev();
        let named = columns.fold(stream, |stream, (column, (var, _))| {
            parts.clone().at(index.clone()).at(Term::int(column)).named(*var, stream)
        });
        Ok(Term::int(0).up_to(parts.length()).for_each(moved, named))
    }
}

//! How the parts of all kinds, and sums of them, become the fields of one state.

use grundy_core::Result;
use grundy_rules::Rules;
use grundy_rules::ir::{CompareOp, KindId};

use super::{Lowering, ty_of};
use crate::model::{Traits, Vars};
use crate::term::{Op, Term, Ty, Var};

pub(super) struct Layout {
    /// Those of one part. With several kinds, the first says which it is, and kinds share the rest by their types.
    pub columns: Vec<(Var, Ty)>,
    /// For each kind, the column of each field.
    places: Vec<Vec<usize>>,
    pub mover: Option<Var>,
    /// Where a state may have several parts: their sorted list, and the index of the one that moves.
    pub sum: Option<(Var, Var)>,
}

impl Layout {
    pub fn new(lowering: &mut Lowering<'_>) -> Layout {
        let (kinds, vars) = (lowering.rules.kinds(), &mut lowering.vars);
        let mut columns = Vec::from_iter((kinds.len() > 1).then(|| (vars.add("kind", Ty::Int).0, Ty::Int)));
        let (first, mut places) = (columns.len(), Vec::new());
        for kind in kinds {
            let mut own = Vec::new();
            for (name, field) in &kind.fields {
                let ty = ty_of(field.ty());
                let free = (first..columns.len()).find(|index| columns[*index].1 == ty && !own.contains(index));
                own.push(free.unwrap_or(columns.len()));
                columns.extend(free.is_none().then(|| (vars.add(name, ty.clone()).0, ty)));
            }
            places.push(own);
        }
        let mover = lowering.rules.convention().has_players.then(|| vars.add("mover", Ty::Int).0);
        Layout { columns, places, mover, sum: None }
    }

    pub fn hold_sums(&mut self, vars: &mut Vars) {
        let part = Ty::Tuple(self.columns.iter().map(|(_, ty)| ty.clone()).collect());
        self.sum = Some((vars.add("parts", part.list()).0, vars.add("moved", Ty::Int).0));
    }

    pub fn fields(&self) -> Vec<Var> {
        let own = self.sum.map_or_else(|| self.columns.iter().map(|(var, _)| *var).collect(), |(parts, _)| vec![parts]);
        own.into_iter().chain(self.mover).collect()
    }

    /// Those of each of the fields.
    pub fn traits(&self, rules: &Rules) -> Vec<Traits> {
        let all = rules.kinds().iter().zip(&self.places).flat_map(|(kind, places)| kind.fields.iter().zip(places));
        let traits = |index: usize| {
            let is_sum = self.sum.is_some() && index == 0;
            let own = || {
                all.clone().filter(|(_, place)| is_sum || self.sum.is_none() && **place == index).map(|((_, it), _)| it)
            };
            Traits { is_natural: own().all(|it| !it.is_signed()), is_bag: is_sum || own().all(|it| it.bags() & 1 == 1) }
        };
        (0..self.fields().len()).map(traits).collect()
    }

    pub fn fields_of(&self, kind: KindId, vars: &Vars) -> Vec<Term> {
        self.places[kind].iter().map(|&column| vars.term(self.columns[column].0)).collect()
    }

    pub fn is_of_kind(&self, kind: KindId, vars: &Vars) -> Term {
        match self.places.len() {
            1 => Term::truth(true),
            _ => vars.term(self.columns[0].0).compare(CompareOp::Eq, Term::int(kind)),
        }
    }

    /// The columns of a part.
    pub fn columns(&self, kind: KindId, fields: Vec<Term>) -> Vec<Term> {
        let mut all = Vec::from_iter(self.columns.iter().map(|(_, ty)| Term::filler(ty)));
        if self.places.len() > 1 {
            all[0] = Term::int(kind);
        }
        self.places[kind].iter().zip(fields).for_each(|(&column, field)| all[column] = field);
        all
    }

    pub fn places(&self, kind: KindId) -> &[usize] {
        &self.places[kind]
    }
}

/// Whether a position is sure to have at most one part.
pub(super) fn is_single(position: &Term) -> bool {
    match position.op {
        Op::If | Op::Let(_) => position.args[1..].iter().all(is_single),
        Op::Part(_) => position.args[0].as_index() == Some(1),
        _ => position.is_empty_stream() || matches!(position.op, Op::Ending(_)),
    }
}

/// What `each` makes of a position, with the tests and names that stand around the whole of it moved outside.
pub(super) fn branches<C>(
    context: &mut C,
    mut position: Term,
    each: &mut dyn FnMut(&mut C, Term) -> Result<Term>,
) -> Result<Term> {
    if !matches!(position.op, Op::If | Op::Let(_)) {
        return each(context, position);
    }
    let inner = position.args.drain(1..).map(|branch| branches(context, branch, each)).collect::<Result<Vec<_>>>()?;
    position.ty = inner[0].ty.clone();
    position.args.extend(inner);
    Ok(position)
}

/// [`Term::with_leaves`], where making a leaf may fail.
pub(super) fn try_leaves<C>(
    context: &mut C,
    stream: Term,
    each: &mut dyn FnMut(&mut C, Term) -> Result<Term>,
) -> Result<Term> {
    let mut outcome = Ok(());
    let stream = stream.with_leaves(&mut |leaf| {
        each(context, leaf).unwrap_or_else(|fault| {
            outcome = Err(fault);
            Term::each([])
        })
    });
    outcome.map(|()| stream)
}

type OfPart<'a, C> = &'a mut dyn FnMut(&mut C, Term, KindId, Vec<Term>) -> Result<Term>;

/// The stream that `each` makes of the copies, the kind and the fields of each part of a position.
pub(super) fn parts_of<C>(context: &mut C, position: Term, each: OfPart<'_, C>) -> Result<Term> {
    try_leaves(context, position, &mut |context, mut part| match part.op {
        Op::Part(kind) => each(context, part.args.remove(0), kind, part.args),
        _ => Err(super::position_as_value()),
    })
}

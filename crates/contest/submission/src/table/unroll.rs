//! A short list whose length no move changes, as one field for each item, so that it can index a table.

use grundy_rules::ir::CompareOp;

use crate::model::{Model, Traits};
use crate::ranges::Ranges;
use crate::simplify::Simplifier;
use crate::term::{Op, Term, Ty};

const MOST_ITEMS: i128 = 4;

impl Model {
    /// The rules are written out for each length, and the fields past the length stay 0. The ranges have to be fresh.
    pub fn with_list_unrolled(&self, ranges: &Ranges) -> Option<Model> {
        let place = self.fields.iter().position(|&field| self.vars.0[field].1 == Ty::Int.list())?;
        let starts =
            Vec::from_iter(self.output.walk().filter(|term| term.op == Op::Lookup).map(|term| &term.args[place]));
        let (start, list) = (*starts.first()?, self.fields[place]);
        let is_one_list =
            start.reads_only(&[]) && self.is_total(start) && starts.iter().all(|other| other.is_same(start));
        let lengths = start.range.get();
        let is_short = lengths.high <= MOST_ITEMS && ranges.fields[place].item().range().low >= 0;
        (is_one_list && is_short && !self.counts_moves()).then_some(())?;

        let mut model = self.clone();
        let (name, most) = (self.vars.name(list), usize::try_from(lengths.high).ok()?);
        let (vars, items): (Vec<_>, Vec<_>) =
            (0..most).map(|index| model.vars.add(&format!("{name}{index}"), Ty::Int)).unzip();
        let has_length = |op: CompareOp, length: usize| start.clone().length().compare(op, Term::int(length));
        let (mut moves, mut exists, mut stuck) = (Vec::new(), Term::truth(false), Term::int(0));
        for length in usize::try_from(lengths.low).ok()?..=most {
            let whole = Term::new(Op::Items, &items[..length], Ty::Int.list());
            let mut simplifier = Simplifier { vars: &mut model.vars, unrolls: true, tightens: false };
            let [own_moves, own_exists, own_stuck] = [&self.moves, &self.exists, &self.stuck]
                .map(|term| simplifier.term(term.clone().substituted(&[(list, whole.clone())])));
            let keeps_length = |term: &Term| {
                term.op != Op::Lookup || term.args[place].op == Op::Items && term.args[place].args.len() == length
            };
            own_moves.walk().all(keeps_length).then_some(())?;
            let own_moves =
                spread(own_moves, place, &|list| list.args.iter().cloned().chain(items[length..].to_vec()).collect());
            moves.push(has_length(CompareOp::Eq, length).guarding(own_moves));
            let is_first = length as i128 == lengths.low;
            let choose = |own: Term, others: Term| {
                if is_first { own } else { has_length(CompareOp::Eq, length).choose(own, others) }
            };
            (exists, stuck) = (choose(own_exists, exists), choose(own_stuck, stuck));
        }
        let at_start =
            |index: usize| has_length(CompareOp::Gt, index).choose(start.clone().at(Term::int(index)), Term::int(0));
        let firsts = Vec::from_iter((0..most).map(|index| model.add_global(&format!("start{index}"), at_start(index))));
        model.output = spread(model.output, place, &|_| firsts.clone());
        (model.moves, model.exists, model.stuck) = (Term::each(moves), exists, stuck);
        model.fields.splice(place..=place, vars);
        model.traits.splice(place..=place, vec![Traits { is_natural: true, is_bag: false }; most]);
        model.simplify(false);
        Some(model)
    }
}

/// The term in which each state has several fields in the place of one.
fn spread(mut term: Term, place: usize, fields: &impl Fn(&Term) -> Vec<Term>) -> Term {
    term.args = std::mem::take(&mut term.args).into_iter().map(|arg| spread(arg, place, fields)).collect();
    if term.op == Op::Lookup {
        let own = fields(&term.args[place]);
        term.args.splice(place..=place, own);
    }
    term
}

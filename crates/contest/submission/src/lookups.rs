//! Work that is done once for each case in place of once for each state: prefix sums, indices and constant lists.

use grundy_rules::ir::{ArithOp, CompareOp};

use crate::interval::Interval;
use crate::model::Model;
use crate::term::{Builtin, Fold, Op, Term, Ty};

/// A shorter list is as soon gone through.
const SHORTEST_INDEXED: i128 = 9;

impl Model {
    /// The ranges have to be fresh, since only what cannot fail may be worked out ahead.
    pub fn prepare_lookups(&mut self) {
        for index in 0..self.globals.len() {
            if self.globals[index].read.is_none() {
                self.globals[index].value = self.prepared(self.globals[index].value.clone(), false);
            }
        }
        for index in 0..self.functions.len() {
            self.functions[index].body = self.prepared(self.functions[index].body.clone(), true);
        }
        self.exists = self.prepared(self.exists.clone(), true);
        self.moves = self.prepared(self.moves.clone(), true);
        self.stuck = self.prepared(self.stuck.clone(), true);
        self.output = self.prepared(self.output.clone(), false);
    }

    fn is_fixed(&self, term: &Term) -> bool {
        term.reads_only(&[]) && self.is_total(term)
    }

    fn is_long_and_fixed(&self, list: &Term) -> bool {
        list.op != Op::Range && list.range.get().high >= SHORTEST_INDEXED && self.is_fixed(list)
    }

    fn prepared(&mut self, mut term: Term, is_repeated: bool) -> Term {
        let is_light = match term.op {
            Op::Items => term.args.len() <= 8 && term.args.iter().all(|item| item.ty.is_scalar()),
            Op::Range | Op::Text(_) | Op::Apply(Builtin::Index | Builtin::Group) => true,
            _ => {
                term.ty == Ty::Stream || !term.has(|op| matches!(op, Op::Fold(_) | Op::Call(_))) && term.ty.is_scalar()
            }
        };
        if is_repeated && !is_light && !term.is_atom() && self.is_fixed(&term) {
            return self.ahead("", term);
        }
        if is_repeated
            && let Some(quicker) =
                self.prefix_sums(&term).or_else(|| self.groups(&term)).or_else(|| self.membership(&term))
        {
            term = quicker;
        }
        let (is_loop, is_question) = (matches!(term.op, Op::For(_)), term.op == Op::Lookup);
        for (index, arg) in std::mem::take(&mut term.args).into_iter().enumerate() {
            // The bounds of a table may then be stated by the name of a starting field.
            let is_start = is_question && arg.ty == Ty::Int && !arg.is_cheap() && self.is_fixed(&arg);
            let arg = match term.op {
                _ if is_start => self.ahead("start", arg),
                Op::Let(var) if index == 0 && is_repeated && !arg.is_atom() && self.is_fixed(&arg) => {
                    let name = self.vars.name(var).to_owned();
                    self.ahead(&name, arg)
                }
                _ => self.prepared(arg, is_repeated || is_loop && index == 1),
            };
            term.args.push(arg);
        }
        term
    }

    fn ahead(&mut self, name: &str, term: Term) -> Term {
        if term.is_atom() {
            return term;
        }
        let range = term.range.get();
        let term = self.prepared(term, false);
        let global = self.add_global(name, term);
        global.range.set(range);
        global.is_total.set(true);
        global
    }

    /// A sum or an xor over a stretch of a fixed list, of terms that depend only on the item.
    fn prefix_sums(&mut self, term: &Term) -> Option<Term> {
        let (Op::Fold(Fold::Numbers(op @ (ArithOp::Add | ArithOp::BitXor))), [stream]) = (&term.op, &term.args[..])
        else {
            return None;
        };
        let (Op::For(index), [range, body]) = (&stream.op, &stream.args[..]) else { return None };
        let is_item = |term: &Term| term.op == Op::Apply(Builtin::Index) && term.args[1].op == Op::Var(*index);
        let access = body.walk().find(|term| is_item(term)).filter(|_| range.op == Op::Range)?;
        // Were the item read only under a test, the range might reach outside the list.
        let is_always_read = |body: &Term| match body.op {
            Op::Let(_) | Op::If | Op::Yield => reads_surely(&body.args[0], access),
            _ => false,
        };
        let (list, (var, item)) = (access.args[0].clone(), self.vars.add("", access.ty.clone()));
        item.range.set(access.range.get());
        item.is_total.set(true);
        let each = body.clone().replaced(&mut |term| term.is_same(access).then(|| item.clone()));
        let is_fit =
            self.is_long_and_fixed(&list) && is_always_read(body) && each.reads_only(&[var]) && self.is_total(&each);
        let [first, end] = [0, 1].map(|index| range.args[index].clone());
        let items =
            each.leaves().into_iter().map(|leaf| leaf.args[0].range.get()).fold(Interval::EMPTY, Interval::hull);
        let largest = list.range.get().times(each.range.get()).times(items);
        (is_fit && largest.magnitude() < 1 << 125).then_some(())?;
        let is_plain = each.op == Op::Yield && each.args[0].op == Op::Var(var);
        let terms = if is_plain { list } else { list.for_each(var, each.combined(*op).yielded()).collected(Ty::Int) };
        let (builtin, name) =
            if *op == ArithOp::Add { (Builtin::PrefixSums, "sum_before") } else { (Builtin::PrefixXors, "xor_before") };
        let sums = self.add_global(name, Term::apply(builtin, [terms], Ty::Int.list()));
        let undo = if *op == ArithOp::Add { ArithOp::Sub } else { *op };
        Some(self.vars.with_named("", first, |vars, first| {
            vars.with_named("", end, |_, end| {
                let is_some = first.clone().compare(CompareOp::Lt, end.clone());
                is_some.choose(sums.clone().at(end).arith(undo, sums.at(first)), Term::int(0))
            })
        }))
    }

    /// A loop over a fixed list, in which a function of the item has to equal something that is known before.
    fn groups(&mut self, term: &Term) -> Option<Term> {
        let (Op::For(var), [list, body]) = (&term.op, &term.args[..]) else { return None };
        self.is_long_and_fixed(list).then_some(())?;
        let (mut inner, mut lets, mut rest) = (vec![*var], Vec::new(), body);
        let (of_item, key) = loop {
            if let Op::Let(own) = rest.op {
                lets.push((own, &rest.args[0]));
                inner.push(own);
                rest = &rest.args[1];
                continue;
            }
            let (test, stream) = rest.as_guarded()?;
            let written_out = |side: &Term| {
                lets.iter().rev().fold(side.clone(), |all, (own, value)| all.substituted(&[(*own, (*value).clone())]))
            };
            if let (Op::Compare(CompareOp::Eq), [a, b]) = (&test.op, &test.args[..]) {
                let is_key =
                    |key: &Term| inner.iter().all(|&own| !key.uses(own)) && self.is_total(key) && !key.reads_only(&[]);
                let is_of_item = |side: &Term| side.reads_only(&[*var]) && self.is_total(side);
                let sides = [(written_out(a), b), (written_out(b), a)];
                if let Some((of_item, key)) = sides.into_iter().find(|(side, key)| is_of_item(side) && is_key(key)) {
                    break (of_item, key.clone());
                }
            }
            // What stands under a test of the item was analysed only for the items that pass it.
            inner.iter().all(|&own| !test.uses(own)).then_some(())?;
            rest = stream;
        };
        let (item, ty) = (self.vars.term(*var), Ty::Groups(key.ty.clone().into(), list.ty.item().into()));
        let pairs = list.clone().for_each(*var, Term::tuple(vec![of_item, item]).yielded());
        let groups = self.add_global("by_key", Term::new(Op::Fold(Fold::Groups), [pairs], ty));
        Some(Term::apply(Builtin::Group, [groups, key], list.ty.clone()).for_each(*var, body.clone()))
    }

    /// Whether an item is in a fixed list.
    fn membership(&mut self, term: &Term) -> Option<Term> {
        let list =
            term.args.first().filter(|list| term.op == Op::Apply(Builtin::Contains) && self.is_long_and_fixed(list))?;
        let sorted = self.add_global("in_order", list.clone().changed(Builtin::Sorted, []));
        Some(Term::apply(Builtin::ContainsSorted, [sorted, term.args[1].clone()], Ty::Bool))
    }
}

/// Whether every evaluation of a value evaluates `inner`.
fn reads_surely(value: &Term, inner: &Term) -> bool {
    let sure = match value.op {
        Op::If | Op::And | Op::Or => 1,
        Op::Fold(_) => 0,
        _ => value.args.len(),
    };
    value.is_same(inner) || value.args[..sure].iter().any(|arg| reads_surely(arg, inner))
}

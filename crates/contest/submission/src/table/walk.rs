//! A walk through a program with unknown numbers, which records the linear facts that hold at each place of interest.
//!
//! What is not linear becomes an atom, of which its range and a few simple bounds are known.

use std::collections::HashMap;

use grundy_rules::ir::{ArithOp, CompareOp};

use super::linear::{Atom, Fact, Linear};
use super::symbols::{Knowledge, Symbol};
use crate::interval::Interval;
use crate::model::Model;
use crate::term::{Builtin, Fold, Need, Op, Term, Ty, Var};

/// The most terms that are walked, counting those of a function at each call.
const MOST_TERMS: usize = 20_000;

/// Something that was met, with the facts that hold there.
pub struct Met<T> {
    pub facts: Vec<Fact>,
    pub what: T,
}

#[derive(Default)]
pub struct Record<'m> {
    /// The fields of each state that is looked up, where they are numbers.
    pub states: Vec<Met<Vec<Option<Linear>>>>,
    /// Comparisons outside functions.
    pub tests: Vec<Met<(&'m Term, Fact, Linear)>>,
    /// What has to hold lest an operation fail.
    pub needs: Vec<Met<Fact>>,
    /// Whether some operation may fail for a reason that is not recorded.
    pub may_fail: bool,
}

pub struct Walk<'m> {
    model: &'m Model,
    pub known: Knowledge,
    pub record: Record<'m>,
    vars: HashMap<Var, Symbol>,
    globals: Vec<Symbol>,
    /// The terms in scope that have an atom already.
    seen: Vec<Option<(&'m Term, Linear)>>,
    calls: usize,
    walked: usize,
}

impl<'m> Walk<'m> {
    /// A walk that knows the globals, and has their facts.
    pub fn new(model: &'m Model) -> Walk<'m> {
        let (known, record, vars, seen, calls, walked) = Default::default();
        let globals = vec![Symbol::Unknown; model.globals.len()];
        let mut walk = Walk { model, known, record, vars, globals, seen, calls, walked };
        for index in model.globals_in_order() {
            let (value, global) = (&model.globals[index].value, model.global(index));
            let symbol = walk.value(value);
            let (number, name) = match &symbol {
                Symbol::List(length, _) if matches!(value.ty, Ty::List(_)) => (&**length, global.length()),
                number => (number, global),
            };
            if let Symbol::Number(Linear { terms, constant: 0 }) = number
                && let [(atom, 1)] = terms[..]
            {
                walk.known.atoms[atom].name.get_or_insert(name);
            }
            walk.globals[index] = symbol;
        }
        walk.record = Record::default();
        walk
    }

    /// Gives a variable an unknown value.
    pub fn declare(&mut self, var: Var, range: Option<Interval>) -> Option<Atom> {
        let symbol =
            range.map_or(Symbol::Unknown, |range| Symbol::Number(self.known.atom(range, Vec::new(), Vec::new())));
        self.vars.insert(var, symbol);
        range.map(|_| self.known.atoms.len() - 1)
    }

    fn bind(&mut self, var: Var, value: Symbol) {
        self.seen.iter_mut().for_each(|seen| drop(seen.take_if(|(term, _)| term.uses(var))));
        self.vars.insert(var, value);
    }

    /// What `inner` gives, and the facts that it adds, which are then forgotten.
    pub fn scoped<T>(&mut self, assumed: Fact, inner: impl FnOnce(&mut Self) -> T) -> (T, Fact) {
        let (facts, seen) = (self.known.facts.len(), self.seen.len());
        self.known.facts.push(assumed);
        let found = inner(self);
        self.seen.truncate(seen);
        (found, Fact::All(self.known.facts.split_off(facts)))
    }

    fn met<T>(&self, what: T) -> Met<T> {
        Met { facts: self.known.facts.clone(), what }
    }

    /// How many items a stream yields, if that is linear, and any one of them.
    pub fn stream(&mut self, term: &'m Term) -> (Option<Linear>, Option<Symbol>) {
        let since = self.known.atoms.len();
        let join = |one: Option<Symbol>, other: Option<Symbol>| {
            one.into_iter().chain(other).reduce(|a, b| Knowledge::either(&a, &b))
        };
        let ((count, item), _) = self.scoped(Fact::TRUE, |this| match (&term.op, &term.args[..]) {
            (Op::Yield, [item]) => (Some(Linear::constant(1)), Some(this.value(item))),
            (Op::Let(var), [value, body]) => {
                let value = this.value(value);
                this.bind(*var, value);
                this.stream(body)
            }
            (Op::For(var), [list, body]) => {
                let list = this.value(list);
                let item = this.known.item_of(&list, None);
                let item = this.known.of_type(item, &this.model.vars.0[*var].1, Interval::ANY);
                this.bind(*var, item);
                let (each, item) = this.stream(body);
                (Knowledge::length(&list).filter(|_| each == Some(Linear::constant(1))), item)
            }
            (Op::If, [test, then, otherwise]) => {
                let [yes, no] = this.test(test);
                let [(then, _), (otherwise, _)] =
                    [(yes, then), (no, otherwise)].map(|(fact, it)| this.scoped(fact, |this| this.stream(it)));
                (None, join(then.1, otherwise.1))
            }
            (_, all) => (None, all.iter().fold(None, |all, stream| join(all, this.stream(stream).1))),
        });
        (
            count.filter(|it| it.terms.iter().all(|(atom, _)| *atom < since)),
            item.map(|it| self.known.generalised(&it, since)),
        )
    }

    /// What is known if a test holds, and if it fails.
    pub fn test(&mut self, term: &'m Term) -> [Fact; 2] {
        match (&term.op, &term.args[..]) {
            (Op::Not, [inner]) => {
                let [yes, no] = self.test(inner);
                [no, yes]
            }
            (Op::And | Op::Or, [first, second]) => {
                let (on, stop) = if term.op == Op::And { (0, 1) } else { (1, 0) };
                let first = self.test(first);
                let (second, reached) = self.scoped(first[on].clone(), |this| this.test(second));
                let mut both = second.map(|fact| Fact::All(vec![reached.clone(), fact]));
                both[stop] = Fact::Any(vec![first[stop].clone(), both[stop].clone()]);
                both
            }
            (Op::Let(var), [value, body]) => {
                let value = self.value(value);
                self.bind(*var, value);
                self.test(body)
            }
            (Op::Compare(op), [a, b]) if a.ty == Ty::Int => {
                let (a, b) = (self.number(a), self.number(b));
                let fact = match op {
                    CompareOp::Eq => a.equals(&b),
                    CompareOp::Ne => a.equals(&b).negated(),
                    CompareOp::Lt => a.below(&b),
                    CompareOp::Le => a.at_most(&b),
                    CompareOp::Gt => b.below(&a),
                    CompareOp::Ge => b.at_most(&a),
                };
                let met = (self.calls == 0).then(|| self.met((term, fact.clone(), a.minus(&b))));
                self.record.tests.extend(met);
                [fact.clone(), fact.negated()]
            }
            (Op::Call(_), _) => self.call(term, Walk::test).unwrap_or([Fact::TRUE, Fact::TRUE]),
            _ => {
                self.operation(term);
                [Fact::TRUE, Fact::TRUE]
            }
        }
    }

    fn call<T>(&mut self, term: &'m Term, body: impl FnOnce(&mut Self, &'m Term) -> T) -> Option<T> {
        let arguments = Vec::from_iter(term.args.iter().map(|argument| self.value(argument)));
        let Op::Call(index) = term.op else { return None };
        let function = &self.model.functions[index];
        if function.is_recursive || self.walked > MOST_TERMS {
            self.record.may_fail = true;
            return None;
        }
        function.arguments.iter().zip(arguments).for_each(|(&var, argument)| self.bind(var, argument));
        self.calls += 1;
        let found = body(self, &function.body);
        self.calls -= 1;
        Some(found)
    }

    pub fn number(&mut self, term: &'m Term) -> Linear {
        let Symbol::Number(number) = self.value(term) else { unreachable!("`of_type` makes each number one") };
        number
    }

    pub fn value(&mut self, term: &'m Term) -> Symbol {
        self.walked += 1;
        if let Some((_, known)) =
            self.seen.iter().flatten().find(|(known, _)| term.ty == Ty::Int && known.is_same(term))
        {
            return Symbol::Number(known.clone());
        }
        let (since, range) = (self.known.atoms.len(), term.range.get());
        let symbol = match term.op {
            _ if term.ty == Ty::Bool => {
                self.test(term);
                Symbol::Unknown
            }
            _ => self.operation(term),
        };
        let symbol = self.known.of_type(symbol, &term.ty, range);
        if let Symbol::Number(number) = &symbol {
            let (known, [low, high]) = (self.known.range_of(number), [range.low, range.high].map(Linear::constant));
            self.known
                .facts
                .extend((!range.is_empty() && range.low > known.low && low.is_small()).then(|| low.at_most(number)));
            self.known.facts.extend(
                (!range.is_empty() && range.high < known.high && high.is_small()).then(|| number.at_most(&high)),
            );
            self.seen.extend((self.known.atoms.len() > since).then(|| Some((term, number.clone()))));
        }
        symbol
    }

    fn operation(&mut self, term: &'m Term) -> Symbol {
        let (since, range) = (self.known.atoms.len(), term.range.get());
        match (&term.op, &term.args[..]) {
            (Op::Let(var), [value, body]) => {
                let value = self.value(value);
                self.bind(*var, value);
                return self.value(body);
            }
            (Op::If, [test, then, otherwise]) => {
                let [yes, no] = self.test(test);
                let since = self.known.atoms.len();
                let ways = [(yes, then), (no, otherwise)].map(|(fact, it)| self.scoped(fact, |this| this.value(it)));
                return if term.ty == Ty::Bool { Symbol::Unknown } else { self.known.one_of(ways.into(), since) };
            }
            (Op::Call(_), _) => return self.call(term, Walk::value).unwrap_or(Symbol::Unknown),
            _ => {}
        }
        let args = match term.op {
            Op::Fold(_) => Vec::new(),
            _ => Vec::from_iter(term.args.iter().map(|arg| self.value(arg))),
        };
        self.note_needs(term, &args);
        let number = |index: usize| if let Symbol::Number(number) = &args[index] { Some(number.clone()) } else { None };
        let list = |length: Option<Linear>, item: Symbol| {
            Symbol::List(length.map_or(Symbol::Unknown, Symbol::Number).into(), item.into())
        };
        let between = |low: Option<Linear>, high: Option<Linear>| {
            Symbol::Between(low.into_iter().collect(), high.into_iter().collect())
        };
        match &term.op {
            Op::Int(value) => {
                i64::try_from(value).map_or(Symbol::Unknown, |it| Symbol::Number(Linear::constant(it.into())))
            }
            Op::Text(text) => list(Some(Linear::constant(text.chars().count() as i128)), Symbol::Unknown),
            Op::Var(var) => self.vars.get(var).cloned().unwrap_or(Symbol::Unknown),
            Op::Global(index) => self.globals[*index].clone(),
            Op::Arith(op) => number(0)
                .zip(number(1))
                .map_or(Symbol::Unknown, |(a, b)| Symbol::Number(self.arithmetic(*op, term, a, b))),
            Op::Items => Symbol::Row(args),
            Op::Member(index) => self.known.item_of(&args[0], Some(*index)),
            Op::Range => {
                let count = number(1).zip(number(0)).map(|(end, first)| end.minus(&first));
                list(
                    count.filter(|it| self.known.range_of(it).low >= 0),
                    between(number(0), number(1).map(|end| end.shifted(-1))),
                )
            }
            Op::ReadNumber => {
                Symbol::Number(self.known.atom(range, number(0).into_iter().collect(), number(1).into_iter().collect()))
            }
            Op::ReadWord if number(0) == number(1) => list(number(0), Symbol::Unknown),
            Op::ReadWord => {
                self.known.instance(&Symbol::List(between(number(0), number(1)).into(), Symbol::Unknown.into()))
            }
            Op::Fold(fold) => match (fold, self.stream(&term.args[0])) {
                (Fold::List, (count, item)) => list(count, item.unwrap_or(Symbol::Unknown)),
                (Fold::Groups, (_, Some(Symbol::Row(pair)))) => list(None, list(None, pair[1].clone())),
                (Fold::Numbers(ArithOp::Min | ArithOp::Max), (_, Some(item))) => {
                    self.known.instance(&self.known.generalised(&item, since))
                }
                _ => Symbol::Unknown,
            },
            Op::Lookup | Op::MoveResults => {
                let met = self.met((0..args.len()).map(number).collect());
                self.record.states.push(met);
                Symbol::Unknown
            }
            Op::Apply(builtin) => match builtin {
                Builtin::Len => Knowledge::length(&args[0]).map_or(Symbol::Unknown, Symbol::Number),
                Builtin::Index => self.known.item_of(&args[0], term.args[1].as_index()),
                Builtin::Group => self.known.item_of(&args[0], None),
                Builtin::SortedGroups | Builtin::Rooted => args[0].clone(),
                Builtin::Sorted | Builtin::Reversed => list(Knowledge::length(&args[0]), Knowledge::items_of(&args[0])),
                Builtin::Slice | Builtin::Drop | Builtin::Distinct => list(None, Knowledge::items_of(&args[0])),
                Builtin::PrefixSums | Builtin::PrefixXors => {
                    list(Knowledge::length(&args[0]).map(|it| it.shifted(1)), Symbol::Unknown)
                }
                Builtin::Divisors | Builtin::PrimeFactors | Builtin::Primes | Builtin::Digits => {
                    list(None, between(None, number(0)))
                }
                Builtin::Isqrt | Builtin::Lowbit | Builtin::Popcount | Builtin::BitLength
                    if term.args[0].range.get().low >= 0 =>
                {
                    Symbol::Number(self.known.atom(range, Vec::new(), number(0).into_iter().collect()))
                }
                _ => Symbol::Unknown,
            },
            _ => Symbol::Unknown,
        }
    }

    fn note_needs(&mut self, term: &'m Term, args: &[Symbol]) {
        let symbol = |operand: &Term| &args[term.args.iter().position(|arg| std::ptr::eq(arg, operand)).unwrap_or(0)];
        for need in term.needs().into_iter().filter(|_| !term.is_total.get()) {
            let fact = match need {
                Need::AtLeast(operand, least) if let Symbol::Number(number) = symbol(operand) => {
                    Some(Linear::constant(least).at_most(number))
                }
                Need::Inside(list, index) if let Symbol::Number(index) = symbol(index) => {
                    Knowledge::length(symbol(list))
                        .map(|length| Fact::All(vec![Fact::IsNatural(index.clone()), index.below(&length)]))
                }
                _ => None,
            };
            self.record.may_fail |= fact.is_none();
            let met = fact.map(|fact| self.met(fact));
            self.record.needs.extend(met);
        }
    }

    fn arithmetic(&mut self, op: ArithOp, term: &Term, a: Linear, b: Linear) -> Linear {
        let (is_natural, range) = ([0, 1].map(|side| term.args[side].range.get().low >= 0), term.range.get());
        let constant = |number: i128| Linear::constant(number);
        let divisor = match (op, b.as_constant()) {
            (ArithOp::Add, _) => return a.plus_times(&b, 1),
            (ArithOp::Sub, _) => return a.minus(&b),
            (ArithOp::Mul, Some(factor)) => return a.times(factor),
            (ArithOp::Mul, _) if let Some(factor) = a.as_constant() => return b.times(factor),
            (ArithOp::Shl, Some(bits @ 0..=40)) => return a.times(1 << bits),
            (ArithOp::Shr, Some(bits @ 0..=40)) => Some(1 << bits),
            (ArithOp::Div | ArithOp::Mod, Some(divisor @ 1..)) => Some(divisor),
            _ => None,
        };
        let (mut lows, mut highs) = (Vec::new(), Vec::new());
        match op {
            ArithOp::Min => highs = vec![a.clone(), b.clone()],
            ArithOp::Max => lows = vec![a.clone(), b.clone()],
            ArithOp::BitOr if is_natural == [true; 2] => lows = vec![a.clone(), b.clone()],
            ArithOp::BitAnd if is_natural == [true; 2] => highs = vec![a.clone(), b.clone()],
            ArithOp::Div | ArithOp::Mod | ArithOp::Shr if is_natural == [true; 2] => highs = vec![a.clone()],
            _ => {}
        }
        highs.extend((op == ArithOp::Mod && is_natural[1]).then(|| b.shifted(-1)));
        let own = self.known.atom(range, lows, highs);
        let unless = |fact: Fact, then: Fact| Fact::Any(vec![fact, then]);
        self.known.facts.push(match (op, divisor) {
            (ArithOp::Div | ArithOp::Shr, Some(by)) => {
                Fact::All(vec![own.times(by).at_most(&a), a.below(&own.shifted(1).times(by))])
            }
            (ArithOp::Min | ArithOp::Max, _) => Fact::Any(vec![own.equals(&a), own.equals(&b)]),
            (ArithOp::Div, _) if is_natural == [true; 2] => unless(b.at_most(&constant(1)), own.times(2).at_most(&a)),
            (ArithOp::Mul, _) if is_natural == [true; 2] => {
                let grows = |one: &Linear, other: &Linear| unless(other.at_most(&constant(0)), one.at_most(&own));
                Fact::All(vec![grows(&a, &b), grows(&b, &a)])
            }
            _ => Fact::TRUE,
        });
        own
    }
}

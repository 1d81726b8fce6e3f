//! Streams as loops and tests, and the folds over them.

use grundy_rules::ir::ArithOp;

use super::Writer;
use super::code::{Code, Form, Level, joined};
use super::expressions::has_statements;
use crate::affine::Affine;
use crate::term::{Fold, Op, Term, Ty, Var};

/// Writes a step of a stream that is no loop, test or name.
pub type Leaf<'a, 'm> = &'a mut dyn FnMut(&mut Writer<'m>, &Term);

impl<'m> Writer<'m> {
    /// Each loop ends early once `stop` holds.
    pub fn stream(&mut self, term: &Term, stop: Option<&str>, leaf: Leaf<'_, 'm>) {
        match (&term.op, &term.args[..]) {
            (Op::Each, all) => all.iter().for_each(|stream| self.stream(stream, stop, leaf)),
            (Op::Let(var), [value, body]) => {
                let named = self.named(*var, value);
                self.with_var(*var, named, |this| this.stream(body, stop, leaf));
            }
            (Op::For(var), [list, body]) => self.for_loop(*var, list, |this| {
                this.stream(body, stop, leaf);
                stop.into_iter().for_each(|stop| this.when(stop, "break"));
            }),
            (Op::If, [test, then, otherwise]) => {
                let (mut test, mut then, mut otherwise) = (test.clone(), then, otherwise);
                while let Some((more, inner)) =
                    then.as_guarded().filter(|(more, _)| otherwise.is_empty_stream() && !has_statements(more))
                {
                    (test, then) = (test.and(more.clone()), inner);
                }
                let test = self.value(&test);
                self.test_block("if", &test.text, |this| this.stream(then, stop, leaf));
                while let (Op::If, [test, then, rest]) = (&otherwise.op, &otherwise.args[..])
                    && !has_statements(test)
                {
                    let test = self.value(test);
                    self.else_block(Some(&test.text), |this| this.stream(then, stop, leaf));
                    otherwise = rest;
                }
                if !otherwise.is_empty_stream() {
                    self.else_block(None, |this| this.stream(otherwise, stop, leaf));
                }
            }
            _ => leaf(self, term),
        }
    }

    fn for_loop(&mut self, var: Var, list: &Term, body: impl FnOnce(&mut Self)) {
        if let (Op::Range, [first, end]) = (&list.op, &list.args[..]) {
            // The range says that the last number is no wider than the end.
            let last = Affine::of(end).plus(&Term::int(1), &(-1).into());
            let is_closed = end.op == Op::Arith(ArithOp::Add)
                && last.constant.is_zero()
                && self.fits(end)
                && self.pick(true, false, false);
            let (first, is_cheap) = (self.value(first), end.is_cheap());
            let end = self.value(if is_closed { &end.args[0] } else { end });
            let name = self.name_for(var, &["i", "j", "k", "at"]);
            let scope = self.names.scope() - 1;
            let end = if is_cheap || end.text.chars().all(char::is_alphanumeric) || self.pick(false, true, true) {
                end
            } else {
                let bound = self.names.take(&[&format!("{name} {}", if is_closed { "last" } else { "end" })]);
                self.define(&bound, &end)
            };
            let is_bound = self.names.scope() > scope + 1;
            let start = self.pick(
                format!(
                    "for (Int {name} = {}; {name} {} {}; {name}++)",
                    first.text,
                    if is_closed { "<=" } else { "<" },
                    end.at(Level::Sum)
                ),
                format!(
                    "for {name} in range({}{})",
                    if first.text == "0" { String::new() } else { first.text.clone() + ", " },
                    end.text
                ),
                format!("for {name} in {}", self.rust_range(first, &end)),
            );
            self.block(&start, |this| this.with_var(var, Code::place(name, Ty::Int), body));
            if !is_bound {
                self.names.end_scope(scope);
            }
            return;
        }
        let item = list.ty.item();
        let items = match list.op {
            Op::Items if item.is_scalar() && !self.is_python() => {
                let (count, items) = (list.args.len(), joined(self.listed(&list.args)));
                self.pick(
                    format!("array<{}, {count}>{{{items}}}", self.type_name(&item)),
                    String::new(),
                    format!("[{items}]"),
                )
            }
            _ => self.value(list).at(Level::Atom),
        };
        let (scope, name) = (self.names.scope(), self.name_for(var, &["x", "y", "z", "item"]));
        let (declared, code) = self.argument(&name, &item);
        let start = self.pick(
            format!("for ({declared} : {items})"),
            format!("for {name} in {items}"),
            format!("for {}{name} in {items}.iter()", if item.is_scalar() { "&" } else { "" }),
        );
        self.block(&start, |this| this.with_var(var, code, body));
        self.names.end_scope(scope);
    }

    pub fn rust_range(&self, first: Code, end: &Code) -> String {
        let first = if end.form == Form::Literal { self.widened(first) } else { first };
        format!("{}..{}", first.at(Level::Sum), end.at(Level::Sum))
    }

    /// A range as a list.
    pub fn numbers(&mut self, range: &Term) -> Code {
        let ends = self.values(&range.args);
        self.call("numbers_between", ends.into_iter().map(|end| end.text), range.ty.clone())
    }

    /// A list of numbers in the input is read by one call.
    fn read_numbers(&mut self, stream: &Term) -> Option<Code> {
        let (Op::For(_), [range, each]) = (&stream.op, &stream.args[..]) else { return None };
        (each.op == Op::Yield && each.args[0].op == Op::ReadNumber).then_some(())?;
        let count = self.value(&range.args[1]);
        Some(self.call("read_ints", [count.text], Ty::Int.list()))
    }

    pub fn fold(&mut self, fold: Fold, term: &Term, name: Option<String>) -> Code {
        let (stream, ty) = (&term.args[0], term.ty.clone());
        if let Some(numbers) = self.read_numbers(stream) {
            return name.map_or(numbers.clone(), |name| self.define(&name, &numbers));
        }
        let [no, yes] = [false, true].map(|truth| self.value(&Term::truth(truth)).text);
        let (usual, start) = match fold {
            Fold::Numbers(ArithOp::Min) => ("least", Some("LARGEST")),
            Fold::Numbers(ArithOp::Max) => ("most", Some("-LARGEST")),
            Fold::Numbers(_) => ("total", Some("0")),
            Fold::Any => ("found", Some(&*no)),
            Fold::All => ("holds", Some(&*yes)),
            Fold::List => ("items", self.pick(None, Some("[]"), Some("Vec::new()"))),
            Fold::Groups => ("groups", self.pick(None, Some("{}"), Some("Map::default()"))),
        };
        let own = Code::new(name.unwrap_or_else(|| self.names.take(&[usual])), Level::Atom, ty.clone());
        self.declare(&own.text, &ty, start);
        let stop = match fold {
            Fold::Any => Some(own.text.clone()),
            Fold::All => Some(self.not(&own).text),
            _ => None,
        };
        let is_plain = self.fits(term);
        self.stream(stream, stop.as_deref(), &mut |this, leaf| {
            let (name, item) = (&own.text, &leaf.args[0]);
            match fold {
                Fold::Numbers(op) => this.accumulate(&own, op, item, is_plain),
                Fold::Any | Fold::All => {
                    let (test, found) =
                        if fold == Fold::Any { (this.value(item), &yes) } else { (this.denial(item), &no) };
                    this.when(&test.text, &format!("{name} = {found}"));
                }
                Fold::List => {
                    let item = this.value(item);
                    this.push(name, &this.owned(&item));
                }
                Fold::Groups => {
                    let pair = this.values(&item.args);
                    let key = this.owned(&pair[0]);
                    let group = this.pick(
                        format!("{name}[{key}]"),
                        format!("{name}.setdefault({key}, [])"),
                        format!("{name}.entry({key}).or_default()"),
                    );
                    this.push(&group, &this.owned(&pair[1]));
                }
            }
        });
        if self.is_python() && fold == Fold::List {
            self.assign(&own.text, &format!("{}({})", if ty == Ty::text() { "\"\".join" } else { "tuple" }, own.text));
        }
        if self.is_python() && fold == Fold::Groups {
            self.assign(&own.text, &format!("frozen_groups({})", own.text));
        }
        own
    }

    pub fn accumulate(&mut self, total: &Code, op: ArithOp, item: &Term, is_plain: bool) {
        let item = self.value(item);
        match op {
            ArithOp::Add if is_plain => self.statement(&format!("{} += {}", total.text, item.text)),
            ArithOp::BitXor => self.statement(&format!("{} ^= {}", total.text, item.text)),
            _ => {
                let both = self.operator(op, total.clone(), item, is_plain);
                self.assign(&total.text, &both.text);
            }
        }
    }
}

//! Values as code. A fold or a name first writes the statements that it needs.

use grundy_rules::ir::{ArithOp, CompareOp};

use super::Writer;
use super::code::{Code, Form, Level, joined};
use crate::model::Scale;
use crate::term::{Builtin, Op, Term, Ty, Var, negation};

/// Whether the code for a value may come with statements, which then have to stand under its guards.
pub fn has_statements(term: &Term) -> bool {
    !term.is_read() && (matches!(term.op, Op::Fold(_) | Op::Let(_) | Op::Range) || term.args.iter().any(has_statements))
}

fn name_of(builtin: Builtin) -> String {
    let words = format!("{builtin:?}")
        .chars()
        .flat_map(|it| it.is_uppercase().then_some('_').into_iter().chain([it]))
        .collect::<String>();
    match builtin {
        Builtin::Drop => "without".to_owned(),
        Builtin::Reversed => "backwards".to_owned(),
        Builtin::Sorted => "in_sorted_order".to_owned(),
        Builtin::Slice => "stretch".to_owned(),
        _ => words[1..].to_lowercase(),
    }
}

impl Writer<'_> {
    pub fn call(&self, name: &str, arguments: impl IntoIterator<Item = String>, ty: Ty) -> Code {
        Code::new(format!("{name}({})", joined(arguments)), Level::Atom, ty)
    }

    /// A call of one of the program's own functions, which in Rust are handed the globals.
    pub fn own_call(&self, name: &str, arguments: impl IntoIterator<Item = String>, ty: Ty) -> Code {
        self.call(name, self.is_rust().then(|| "data".to_owned()).into_iter().chain(arguments), ty)
    }

    pub fn of_data(&self, name: &str) -> String {
        format!("{}{name}", self.pick("", "", "data."))
    }

    /// Whether a number is sure to fit the program's integers.
    pub fn fits(&self, term: &Term) -> bool {
        self.is_python() || term.range.get().magnitude() < if self.int_bytes == 8 { 1 << 63 } else { 1 << 126 }
    }

    pub fn with_var<T>(&mut self, var: Var, code: Code, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.vars[var].replace(code);
        let found = inner(self);
        self.vars[var] = outer;
        found
    }

    /// Gives a value the name of a variable, or else one by its type.
    pub fn named(&mut self, var: Var, value: &Term) -> Code {
        let name = self.name_for(var, if value.ty.is_scalar() { &["v", "w"] } else { &["items"] });
        if let Op::Fold(fold) = value.op {
            return Code { form: Form::Place, ..self.fold(fold, value, Some(name)) };
        }
        let code = self.value(value);
        self.define(&name, &code)
    }

    pub fn name_for(&mut self, var: Var, unnamed: &[&str]) -> String {
        let own = self.model.vars.name(var);
        if own.is_empty() { self.names.take(unnamed) } else { self.names.take(&[own]) }
    }

    pub fn values(&mut self, terms: &[Term]) -> Vec<Code> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    pub fn value(&mut self, term: &Term) -> Code {
        let (ty, atom) = (term.ty.clone(), |text: String| Code::new(text, Level::Atom, term.ty.clone()));
        match (&term.op, &term.args[..]) {
            (Op::Int(value), _) => self.number(value),
            (Op::Bool(truth), _) => {
                atom(if self.is_python() { ["False", "True"][usize::from(*truth)].into() } else { truth.to_string() })
            }
            (Op::Letter(letter), _) => {
                let own = self.escaped(&letter.to_string());
                atom(self.pick(format!("'{own}'"), format!("\"{own}\""), format!("b'{own}'")))
            }
            (Op::Text(text), _) => {
                let own = self.escaped(text);
                atom(self.pick(format!("\"{own}\"s"), format!("\"{own}\""), format!("b\"{own}\".to_vec()")))
            }
            (Op::Var(var), _) => self.vars[*var].clone().expect("a variable is named before its use"),
            (Op::Global(index), _) => Code::place(self.of_data(&self.globals[*index]), ty),
            (Op::Call(index), arguments) => {
                let arguments = self.values(arguments);
                self.own_call(&self.functions[*index], arguments.iter().map(|it| self.passed(it)), ty)
            }
            (Op::Let(var), [value, body]) => {
                let named = self.named(*var, value);
                self.with_var(*var, named, |this| this.value(body))
            }
            (Op::If, [test, then, otherwise]) => self.choice(test, then, otherwise),
            (Op::And | Op::Or, [first, second]) => self.logic(term.op == Op::And, first, second),
            (Op::Not, [test]) => self.denial(test),
            (Op::Arith(op), [a, b]) => self.arithmetic(*op, term, a, b),
            (Op::Compare(op), [a, b]) => self.comparison(*op, a, b),
            (Op::Items, items) => self.items(items, ty),
            (Op::Member(index), [tuple]) => {
                let tuple = self.value(tuple);
                self.part_of(self.member(&tuple, *index), &tuple, ty)
            }
            (Op::Range, _) => self.numbers(term),
            (Op::Apply(builtin), _) => self.builtin(*builtin, term),
            (Op::Fold(fold), _) => self.fold(*fold, term, None),
            (Op::ReadNumber, _) => self.call("read_int", [], ty),
            // A word of no letters takes no token.
            (Op::ReadWord, [_, most]) if most.range.get().low < 1 => {
                let (is_empty, empty) =
                    (self.value(&most.clone().compare(CompareOp::Eq, Term::int(0))), self.value(&Term::text("")));
                self.ternary(&is_empty, &empty, &self.call("read_word", [], ty))
            }
            (Op::ReadWord, _) => self.call("read_word", [], ty),
            (Op::Worth, [gain, again, result]) => {
                let [gain, result] = [gain, result].map(|it| self.value(it));
                let again = if let Op::Bool(truth) = again.op { Ok(truth) } else { Err(self.value(again)) };
                self.worth(gain, again, result)
            }
            _ => self.of_solver(term),
        }
    }

    pub fn member(&self, tuple: &Code, index: usize) -> String {
        let own = tuple.at(Level::Atom);
        self.pick(format!("get<{index}>({})", tuple.text), format!("{own}[{index}]"), format!("{own}.{index}"))
    }

    /// In C++ a reference into a temporary would dangle, so it is copied.
    fn part_of(&self, text: String, whole: &Code, ty: Ty) -> Code {
        let is_copied = self.pick(whole.form == Form::Fresh && !ty.is_scalar() || ty == Ty::Bool, false, false);
        if is_copied { self.call(&self.type_name(&ty), [text], ty) } else { Code::place(text, ty) }
    }

    pub fn not(&self, test: &Code) -> Code {
        let (sign, level) = if self.is_python() { ("not ", Level::Not) } else { ("!", Level::Prefix) };
        Code::new(format!("{sign}{}", test.at(level)), level, Ty::Bool)
    }

    pub fn denial(&mut self, test: &Term) -> Code {
        if let (Op::Compare(op), [a, b]) = (&test.op, &test.args[..]) {
            return self.comparison(negation(*op), a, b);
        }
        let test = self.value(test);
        self.not(&test)
    }

    fn logic(&mut self, is_and: bool, first: &Term, second: &Term) -> Code {
        let first = self.value(first);
        if !has_statements(second) {
            let second = self.value(second);
            let (sign, level) = if is_and {
                (self.pick("&&", "and", "&&"), Level::And)
            } else {
                (self.pick("||", "or", "||"), Level::Or)
            };
            return self.infix(&first, sign, &second, level, Ty::Bool);
        }
        let holds = Code::place(self.names.take(&["holds"]), Ty::Bool);
        self.declare(&holds.text, &Ty::Bool, Some(&first.text));
        self.test_block("if", &if is_and { holds.clone() } else { self.not(&holds) }.text, |this| {
            this.store(&holds.text, second)
        });
        holds
    }

    pub fn store(&mut self, place: &str, value: &Term) {
        let value = self.value(value);
        self.assign(place, &self.owned(&value));
    }

    fn choice(&mut self, test: &Term, then: &Term, otherwise: &Term) -> Code {
        let test = self.value(test);
        if has_statements(then) || has_statements(otherwise) {
            let name = self.names.take(&["chosen"]);
            self.declare(&name, &then.ty, None);
            self.test_block("if", &test.text, |this| this.store(&name, then));
            self.else_block(None, |this| this.store(&name, otherwise));
            return Code::new(name, Level::Atom, then.ty.clone());
        }
        let (then, otherwise) = (self.value(then), self.value(otherwise));
        self.ternary(&test, &then, &otherwise)
    }

    pub fn ternary(&self, test: &Code, then: &Code, otherwise: &Code) -> Code {
        let text = self.pick(
            format!("{} ? {} : {}", test.at(Level::Or), then.at(Level::Or), otherwise.text),
            format!("{} if {} else {}", then.at(Level::Or), test.at(Level::Or), otherwise.text),
            format!("if {} {{ {} }} else {{ {} }}", test.text, self.owned(then), self.owned(otherwise)),
        );
        let form = if [then.form, otherwise.form] == [Form::Literal; 2] { Form::Literal } else { Form::Fresh };
        Code { text, level: Level::Loose, form, ty: then.ty.clone() }
    }

    fn comparison(&mut self, op: CompareOp, a: &Term, b: &Term) -> Code {
        if let Some(winner) = self.winner_by_law(op, a, b) {
            return winner;
        }
        let [a, b] = [a, b].map(|side| match self.value(side) {
            side if self.is_rust() && side.form == Form::Borrowed => {
                Code::new(format!("*{}", side.text), Level::Prefix, side.ty)
            }
            side => side,
        });
        self.infix(&a, op.sign(), &b, Level::Compare, Ty::Bool)
    }

    fn arithmetic(&mut self, op: ArithOp, whole: &Term, a: &Term, b: &Term) -> Code {
        let (left, right) = (self.value(a), self.value(b));
        let is_natural = a.range.get().low >= 0 && b.range.get().low >= 0;
        let is_plain = match op {
            _ if self.is_python() => true,
            ArithOp::Div | ArithOp::Mod => is_natural,
            ArithOp::Shr => b.range.get().high < 63,
            ArithOp::Shl => is_natural && b.range.get().high < 63 && self.fits(whole),
            ArithOp::Pow => false,
            ArithOp::Add | ArithOp::Sub | ArithOp::Mul => self.fits(whole),
            _ => true,
        };
        self.operator(op, left, right, is_plain)
    }

    /// An operation that is not plain goes through a function that rounds down, or stops on overflow.
    pub fn operator(&mut self, op: ArithOp, left: Code, right: Code, is_plain: bool) -> Code {
        let (sign, level, function) = match op {
            ArithOp::Add => ("+", Level::Sum, "checked_add"),
            ArithOp::Sub => ("-", Level::Sum, "checked_sub"),
            ArithOp::Mul => ("*", Level::Product, "checked_mul"),
            ArithOp::Div => (self.pick("/", "//", "/"), Level::Product, "floor_div"),
            ArithOp::Mod => ("%", Level::Product, "floor_mod"),
            ArithOp::Pow => ("**", Level::Bits, "power"),
            ArithOp::BitAnd => ("&", Level::Bits, ""),
            ArithOp::BitOr => ("|", Level::Bits, ""),
            ArithOp::BitXor => ("^", Level::Bits, ""),
            ArithOp::Shl => ("<<", Level::Bits, "shifted_left"),
            ArithOp::Shr => (">>", Level::Bits, "shifted_right"),
            ArithOp::Min => ("", Level::Atom, "min"),
            ArithOp::Max => ("", Level::Atom, "max"),
            ArithOp::Gcd => ("", Level::Atom, "gcd"),
        };
        if !is_plain || sign.is_empty() {
            return self.call(function, [left.text, right.text], Ty::Int);
        }
        if op == ArithOp::Sub && left.text == "0" {
            return Code {
                text: format!("-{}", right.at(Level::Atom)),
                level: Level::Prefix,
                form: right.form,
                ty: Ty::Int,
            };
        }
        let is_narrow = right.form == Form::Literal || matches!(op, ArithOp::Shl | ArithOp::Shr);
        let left = if is_narrow { self.widened(left) } else { left };
        // In Python `-2 ** n` is negative.
        let left = if op == ArithOp::Pow { Code::new(left.at(Level::Atom), Level::Atom, Ty::Int) } else { left };
        self.infix(&left, sign, &right, level, Ty::Int)
    }

    /// `again` is a constant, or else code.
    pub fn worth(&mut self, gain: Code, again: Result<bool, Code>, result: Code) -> Code {
        let has_gain = gain.text != "0";
        let is_plain = self.is_python() || self.program.ranges.results.range().magnitude() < 1 << 124;
        let total = match again {
            Ok(true) if !has_gain => result,
            Ok(again) => self.operator(if again { ArithOp::Add } else { ArithOp::Sub }, gain, result, is_plain),
            Err(again) => {
                let sign = self.ternary(&again, &self.number(&1.into()), &self.number(&(-1).into()));
                let signed = self.operator(ArithOp::Mul, sign, result, true);
                if has_gain { self.operator(ArithOp::Add, gain, signed, is_plain) } else { signed }
            }
        };
        if self.model.scale == Scale::Remoteness { self.call("one_move_later", [total.text], Ty::Int) } else { total }
    }

    /// The items of a list or a tuple, with commas between.
    pub fn listed(&mut self, items: &[Term]) -> Vec<String> {
        let items = self.values(items);
        let typed = |(index, item): (usize, Code)| match item.form {
            Form::Literal if self.is_rust() && (index == 0 || items.len() <= 6) => self.widened(item).text,
            _ => self.owned(&item),
        };
        items.iter().cloned().enumerate().map(typed).collect()
    }

    fn items(&mut self, items: &[Term], ty: Ty) -> Code {
        let (items, own) = (self.listed(items), self.type_name(&ty));
        let text = match &ty {
            // With one item, braces could also mean a copy of it.
            Ty::List(item) if items.len() == 1 && !item.is_scalar() && !self.is_python() && !self.is_rust() => {
                format!("{own}(1, {})", items[0])
            }
            _ if !self.is_python() && !self.is_rust() => format!("{own}{{{}}}", joined(items)),
            Ty::List(_) if self.is_rust() && items.is_empty() => format!("<{own}>::new()"),
            Ty::List(_) if self.is_rust() => format!("vec![{}]", joined(items)),
            _ if ty == Ty::text() && items.len() == 1 => format!("({})", items[0]),
            _ if ty == Ty::text() => format!("\"\".join({})", self.tuple(items)),
            _ => self.tuple(items),
        };
        Code::new(text, Level::Atom, ty)
    }

    fn builtin(&mut self, builtin: Builtin, term: &Term) -> Code {
        let (args, ty) = (self.values(&term.args), term.ty.clone());
        let list = args[0].at(Level::Atom);
        match builtin {
            Builtin::Index => return self.part_of(list + &self.subscript(&args[1]), &args[0], ty),
            Builtin::Join if !self.is_rust() && (self.is_python() || ty == Ty::text()) => {
                return self.infix(&args[0], "+", &args[1], Level::Sum, ty);
            }
            Builtin::Contains if self.is_python() => return self.infix(&args[1], "in", &args[0], Level::Compare, ty),
            Builtin::Slice if self.is_python() && term.args[1..].iter().all(|end| end.range.get().low >= 0) => {
                return Code::new(format!("{list}[{}:{}]", args[1].text, args[2].text), Level::Atom, ty);
            }
            Builtin::Ord if !self.is_python() => return self.cast(&args[0], "Int"),
            _ => {}
        }
        let passed = args.iter().enumerate().map(|(index, arg)| match (builtin, index) {
            (Builtin::Put, 2) => self.owned(arg),
            (Builtin::Contains | Builtin::ContainsSorted | Builtin::Group | Builtin::Rooted, 1) => self.borrowed(arg),
            _ => self.passed(arg),
        });
        self.call(&name_of(builtin), passed, ty)
    }
}

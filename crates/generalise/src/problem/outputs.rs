//! An output with formulas in place of its questions.

use grundy_core::{Budget, Int, Result, Span};
use grundy_kernel::{GeneralLaw, Gives};
use grundy_rules::ir::{
    ArithOp, Clause, CompareOp, Comprehension, Expr, FoldOp, LibraryOp, ListOp, Measure, Node, Query, Slot,
};
use grundy_rules::{Problem, Question, Rules, Statement, Type, Value, fields_of, renumber};

use super::law::{InputLaw, ProblemLaw, uncovered};
use super::questions::questions;
use super::remainders::in_closed_form;

/// More calls than this are not written out.
const MOST_CALLS: usize = 200;

struct Writer<'a> {
    rules: &'a Rules,
    /// Set if the rules are a problem's general ones.
    problem: Option<&'a Problem>,
    slots: Vec<String>,
    reads: Vec<Option<usize>>,
    calls: usize,
    span: Span,
}

impl ProblemLaw {
    /// The problem's general outputs, with formulas in place of their questions, if they can be written so. They call no
    /// param that the input sets: each of those is a free name.
    pub fn outputs(&self, problem: &Problem, budget: &Budget) -> Result<Option<Vec<Statement>>> {
        problem.general.outputs.iter().map(|output| answered(problem, output, self, budget)).collect()
    }
}

fn answered(problem: &Problem, output: &Statement, law: &ProblemLaw, budget: &Budget) -> Result<Option<Statement>> {
    budget.check()?;
    let (names, Question { source, slots, mut expr, .. }) = (&problem.format.names, output.question.clone());
    let params =
        Vec::from_iter((0..names.len()).filter(|&at| names[at].param.is_some() && !output.reads.contains(&Some(at))));
    renumber(&mut expr, &|slot| slot + params.len());
    let slots = params.iter().map(|&at| names[at].name.clone()).chain(slots).collect();
    let reads = Vec::from_iter(params.into_iter().map(Some).chain(output.reads.iter().copied()));
    let mut writer =
        Writer { rules: &problem.general.rules, problem: Some(problem), slots, reads, calls: 0, span: expr.span };
    let written = grundy_core::with_deep_stack(|| match law {
        ProblemLaw::OfPositions(found) => {
            let expr = writer.without_calls(expr)?;
            let expr = writer.by_law(expr, found.law())?;
            writer.without_calls(expr)
        }
        ProblemLaw::OfInputs(laws) => {
            let reads = Vec::from_iter(questions(&expr).iter().map(|asked| (asked.expr.span, asked.reads())));
            let expr = writer.by_conjectures(expr, laws, &reads)?;
            writer.without_calls(expr)
        }
    });
    let written = grundy_core::with_deep_stack(|| writer.with_short_counts(written?));
    let Writer { slots, reads, .. } = writer;
    Ok(written.map(|expr| Statement { question: Question { source, slots, free: reads.len(), expr }, reads }))
}

/// A question about some rules with a law of theirs in place of what it asks about positions, if it can be written so.
pub fn by_law(rules: &Rules, question: &Question, law: &GeneralLaw) -> Option<Question> {
    let mut writer = Writer {
        rules,
        problem: None,
        slots: question.slots.clone(),
        reads: Vec::new(),
        calls: 0,
        span: question.expr.span,
    };
    let expr = grundy_core::with_deep_stack(|| {
        writer.without_calls(question.expr.clone()).and_then(|expr| writer.by_law(expr, law))
    })?;
    Some(Question { slots: writer.slots, expr, ..question.clone() })
}

/// The expression with each operand changed.
fn with_operands(mut expr: Expr, mut change: impl FnMut(Expr) -> Option<Expr>) -> Option<Expr> {
    for operand in expr.children_mut() {
        *operand = change(std::mem::replace(operand, Expr::int(0, Span::default())))?;
    }
    Some(Expr::new(expr.node, expr.ty, expr.span))
}

/// Whether an expression reads a list only in ways that do not depend on its order.
fn ignores_order(expr: &Expr, slot: Slot) -> bool {
    let is_it = |expr: &Expr| matches!(expr.node, Node::Local(own) if own == slot);
    let harmless = |expr: &Expr| match &expr.node {
        Node::ListOp(ListOp::Len | ListOp::Sorted, all) | Node::Library(LibraryOp::Gcd, all) => {
            usize::from(is_it(&all[0]))
        }
        Node::Fold(_, inner) => {
            inner.clauses.iter().filter(|it| matches!(it, Clause::For(_, list) if is_it(list))).count()
        }
        _ => 0,
    };
    expr.walk().filter(|it| is_it(it)).count() == expr.walk().map(harmless).sum()
}

impl Writer<'_> {
    fn make(&self, node: Node, ty: Type) -> Expr {
        Expr::new(node, ty, self.span)
    }

    fn int(&self, value: i32) -> Expr {
        Expr::int(value, self.span)
    }

    fn compare(&self, op: CompareOp, number: Expr, constant: i32) -> Expr {
        self.make(Node::Compare(op, number.into(), self.int(constant).into()), Type::BOOL)
    }

    fn choose(&self, test: Expr, then: Expr, otherwise: Expr) -> Expr {
        let ty = then.ty;
        self.make(Node::If(test.into(), then.into(), otherwise.into()), ty)
    }

    /// What `body` makes of values that it may read many times.
    fn with_named(
        &mut self,
        values: Vec<(&str, Expr)>,
        body: impl FnOnce(&mut Self, Vec<Expr>) -> Option<Expr>,
    ) -> Option<Expr> {
        let (mut named, mut locals) = (Vec::new(), Vec::new());
        for (name, value) in values {
            if matches!(value.node, Node::Local(_) | Node::Const(Value::Int(_))) {
                locals.push(value);
                continue;
            }
            locals.push(Expr::local(self.slots.len(), value.ty, self.span));
            named.push((self.slots.len(), value));
            self.slots.push(name.to_owned());
        }
        let wrap = |body: Expr, (slot, value): (Slot, Expr)| {
            let (ty, span) = (body.ty, body.span);
            Expr::new(Node::Let { slot, value: value.into(), body: body.into() }, ty, span)
        };
        Some(named.into_iter().rev().fold(body(self, locals)?, wrap))
    }

    /// An expression of another frame, whose first slots have these simple values. Its text is not the output's.
    fn spliced(&mut self, expr: &Expr, (names, count): (&[String], usize), free: &[Expr]) -> Expr {
        let (mut expr, first) = (expr.clone(), self.slots.len());
        self.slots
            .extend((0..count.max(free.len())).map(|slot| names.get(slot).map_or("_", String::as_str).to_owned()));
        renumber(&mut expr, &|slot| first + slot);
        let mut pending = vec![&mut expr];
        while let Some(expr) = pending.pop() {
            match expr.node {
                Node::Local(slot) if slot < first + free.len() => expr.node = free[slot - first].node.clone(),
                _ => {}
            }
            expr.span = self.span;
            pending.extend(expr.children_mut());
        }
        expr
    }

    fn formula(&mut self, formula: &Question, free: &[Expr]) -> Expr {
        self.spliced(&formula.expr, (&formula.slots, formula.slots.len()), free)
    }

    /// The free name for a name of the input.
    fn input(&self, name: usize) -> Option<Expr> {
        Some(Expr::local(
            self.reads.iter().position(|&it| it == Some(name))?,
            self.problem?.format.names[name].ty,
            self.span,
        ))
    }

    /// The free name for a name of the input, or else the value of a param.
    fn named(&self, name: &str) -> Option<Expr> {
        match self.problem {
            Some(problem) => self.input(problem.format.names.iter().position(|it| it.name == name)?),
            None => Some(Expr::int(
                self.rules.params().iter().find(|it| it.name == name)?.value.as_int()?.clone(),
                self.span,
            )),
        }
    }

    /// Writes out the functions that give positions or read the input's params.
    fn without_calls(&mut self, expr: Expr) -> Option<Expr> {
        let is_needed = matches!(expr.node, Node::Call(..))
            && (expr.ty.holds_positions() || self.problem.is_some_and(|it| it.needs_params(&expr)));
        let expr = with_operands(expr, |operand| self.without_calls(operand))?;
        let (Node::Call(id, arguments), true) = (&expr.node, is_needed) else { return Some(expr) };
        if let Some(name) = self.problem.and_then(|problem| problem.input_of(*id)) {
            return self.input(name);
        }
        let function = self.rules.function(*id);
        self.calls += 1;
        (self.calls <= MOST_CALLS).then_some(())?;
        let arguments = Vec::from_iter(
            arguments
                .iter()
                .cloned()
                .enumerate()
                .map(|(at, it)| (function.names.get(at).map_or("_", String::as_str), it)),
        );
        self.with_named(arguments, |this, arguments| {
            let body = this.spliced(&function.body, (&function.names, function.slots), &arguments);
            this.without_calls(body)
        })
    }

    fn with_short_counts(&mut self, expr: Expr) -> Option<Expr> {
        let short = in_closed_form(&expr, &mut self.slots, self.reads.len());
        short.or_else(|| with_operands(expr, |operand| self.with_short_counts(operand)))
    }

    fn by_conjectures(&mut self, expr: Expr, laws: &[InputLaw], reads: &[(Span, Vec<(Slot, Type)>)]) -> Option<Expr> {
        if !expr.is_query() {
            return with_operands(expr, |operand| self.by_conjectures(operand, laws, reads));
        }
        let (law, (_, reads)) =
            (laws.iter().find(|law| law.span == expr.span)?, reads.iter().find(|it| it.0 == expr.span)?);
        let value = |name: &String| {
            let own =
                reads.iter().find(|it| self.slots[it.0] == *name).map(|&(slot, ty)| Expr::local(slot, ty, expr.span));
            own.or_else(|| self.named(name))
        };
        let free = law.formula.free_names().iter().map(value).collect::<Option<Vec<_>>>()?;
        self.span = expr.span;
        Some(self.formula(&law.formula, &free))
    }

    fn by_law(&mut self, expr: Expr, law: &GeneralLaw) -> Option<Expr> {
        let expr = with_operands(expr, |operand| self.by_law(operand, law))?;
        let (measure, position, mover) = match &expr.node {
            Node::Query(Query::Value(_), position) if law.gives() == Gives::Value => {
                (Measure::Result, position, self.int(0))
            }
            Node::Query(Query::Wins, position) => (Measure::Wins, position, self.int(0)),
            Node::Measure(measure, position, mover) => (*measure, position, (**mover).clone()),
            _ => return (!expr.is_query()).then_some(expr),
        };
        self.span = expr.span;
        let result = self.with_named(vec![("mover", mover)], |this, mover| match law.family().is_of_sums() {
            true => this.of_part(law, vec![fields_of(position)?], &mover[0]),
            false => this.of_position(law, position, &mover[0]),
        })?;
        Some(match measure {
            Measure::Result => result,
            Measure::Wins => self.sign_is(CompareOp::Gt, result),
            Measure::Loses => self.sign_is(CompareOp::Lt, result),
            Measure::Draws => self.sign_is(CompareOp::Eq, result),
            _ => return None,
        })
    }

    /// `result op 0`, taken into the branches, where an outcome is then its own condition.
    fn sign_is(&self, op: CompareOp, result: Expr) -> Expr {
        let truth = |expr: &Expr| expr.as_int().map(|number| op.holds(number, &Int::ZERO));
        match result.node {
            Node::Let { slot, value, body } => {
                self.make(Node::Let { slot, value, body: self.sign_is(op, *body).into() }, Type::BOOL)
            }
            Node::If(test, a, b) => match (truth(&a), truth(&b)) {
                (Some(true), Some(false)) => *test,
                (Some(false), Some(true)) => self.make(Node::Not(test), Type::BOOL),
                _ => self.choose(*test, self.sign_is(op, *a), self.sign_is(op, *b)),
            },
            _ => self.compare(op, result, 0),
        }
    }

    /// The value of a sum, or the result of one part.
    fn of_position(&mut self, law: &GeneralLaw, position: &Expr, mover: &Expr) -> Option<Expr> {
        let node = match &position.node {
            Node::Part(kind, fields) if *kind == law.family().kind_id() => {
                return self.of_part(law, fields.clone(), mover);
            }
            Node::If(test, a, b) => {
                Node::If(test.clone(), self.of_position(law, a, mover)?.into(), self.of_position(law, b, mover)?.into())
            }
            Node::Let { slot, value, body } => {
                Node::Let { slot: *slot, value: value.clone(), body: self.of_position(law, body, mover)?.into() }
            }
            _ if law.gives() != Gives::Value => return None,
            Node::Nothing => return Some(self.int(0)),
            Node::Plus(a, b) => Node::Arith(
                ArithOp::BitXor,
                self.of_position(law, a, mover)?.into(),
                self.of_position(law, b, mover)?.into(),
            ),
            Node::Copies(count, each) => {
                let each = self.of_position(law, each, mover)?;
                return self.with_named(vec![("copies", (**count).clone())], |this, count| {
                    let parity =
                        this.make(Node::Arith(ArithOp::Mod, count[0].clone().into(), this.int(2).into()), Type::INT);
                    let value = this.make(Node::Arith(ArithOp::Mul, parity.into(), each.into()), Type::INT);
                    Some(this.only_if(this.compare(CompareOp::Ge, count[0].clone(), 0), value))
                });
            }
            Node::Fold(FoldOp::Gather, inner) => Node::Fold(
                FoldOp::Xor,
                Comprehension { clauses: inner.clauses.clone(), item: self.of_position(law, &inner.item, mover)? }
                    .into(),
            ),
            _ => return None,
        };
        Some(self.make(node, Type::INT))
    }

    fn only_if(&self, test: Expr, number: Expr) -> Expr {
        self.choose(test, number, uncovered(self.span))
    }

    /// What a law gives a part that has these fields of its own. It stops where the part does not exist or is not covered.
    fn of_part(&mut self, law: &GeneralLaw, mut fields: Vec<Expr>, mover: &Expr) -> Option<Expr> {
        let family = law.family();
        for variable in family.rules().variables() {
            fields.push(self.named(variable)?);
        }
        let formulas = || law.bodies().iter().chain([law.guard()]).map(|it| &it.expr).chain(&family.kind().condition);
        // The functions of a family's rules are not those of the problem's.
        if formulas().flat_map(Expr::walk).any(|it| matches!(it.node, Node::Call(..))) {
            return None;
        }
        for (slot, (field, (_, declared))) in fields.iter_mut().zip(family.fields()).enumerate() {
            if declared.bags() != 0 && !formulas().all(|formula| ignores_order(formula, slot)) {
                *field = self.make(Node::ListOp(ListOp::Sorted, vec![field.clone()]), field.ty);
            }
        }
        self.with_named(family.names().iter().map(String::as_str).zip(fields).collect(), |this, fields| {
            let mut tests =
                Vec::from_iter(fields.iter().zip(family.fields()).filter_map(
                    |(field, (_, declared))| match field.ty {
                        _ if declared.is_signed() || declared.ty() == Type::TEXT => None,
                        Type::INT => Some(this.compare(CompareOp::Ge, field.clone(), 0)),
                        _ => {
                            this.slots.push("x".to_owned());
                            let mut inner = Comprehension::over(field.clone(), this.slots.len() - 1);
                            inner.item =
                                this.compare(CompareOp::Ge, Expr::local(this.slots.len() - 1, Type::INT, this.span), 0);
                            Some(this.make(Node::Fold(FoldOp::All, inner.into()), Type::BOOL))
                        }
                    },
                ));
            tests.extend(
                family
                    .kind()
                    .condition
                    .iter()
                    .map(|it| this.spliced(it, (&[], family.kind().condition_slots), &fields)),
            );
            tests.extend(law.guard_text().map(|_| this.formula(law.guard(), &fields)));
            let mut results = Vec::from_iter(law.bodies().iter().map(|body| match this.formula(body, &fields) {
                loses if loses.ty == Type::BOOL => this.choose(loses, this.int(-1), this.int(1)),
                number => number,
            }));
            let result = match mover.as_int() {
                Some(mover) => results.get(usize::try_from(mover).ok()?)?.clone(),
                None => {
                    let [first, second] = [0, 1].map(|it| this.compare(CompareOp::Eq, mover.clone(), it));
                    let later = this.only_if(second, results.pop()?);
                    this.choose(first, results.pop()?, later)
                }
            };
            Some(grundy_rules::conjunction(&tests).into_iter().fold(result, |result, test| this.only_if(test, result)))
        })
    }
}

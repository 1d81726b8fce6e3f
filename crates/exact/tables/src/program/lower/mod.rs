//! From checked rules to programs. Functions are written out, and what programs cannot say becomes [`Foreign`].

mod letters;
mod lists;
mod rows;

use std::rc::Rc;
use std::sync::Arc;

use grundy_rules::ir::{
    Clause, CompareOp, Comprehension, Expr, FoldOp, FunctionId, KindId, LibraryOp, ListOp, Node, Slot,
};
use grundy_rules::{FieldType, Rules, Type};

use self::rows::Rows;
use super::term::{is_number, word};
use super::{Foreign, ForeignExpr, List, Nest, Routine, Step, Target, Term, Var};

/// The most nodes that are lowered for one kind. Larger rules take longer to compile than they are likely to run.
const MAX_NODES: usize = 4000;

/// Lowers the condition and the rules of one kind, or one function. A method returns `None` where it cannot.
pub struct Lowering<'r> {
    rules: &'r Rules,
    /// For each field or argument, whether it is a list.
    inputs: Vec<bool>,
    /// The functions whose bodies have been tried.
    callees: Vec<FunctionId>,
    /// How many variables are in use.
    pub vars: usize,
    nodes_left: usize,
}

/// What the names of a rule or function stand for.
#[derive(Clone)]
struct Scope<'r> {
    slots: usize,
    latest: Option<Rc<(Slot, Binding<'r>, Scope<'r>)>>,
}

#[derive(Clone)]
enum Binding<'r> {
    Number(Term),
    /// The code of a text that has at most one letter.
    Letter(Term),
    /// A list that is cheap to name again: a handle, or a row of a constant.
    List(List),
    /// A list or position, which is lowered afresh wherever its name is used.
    Deferred(&'r Expr, Scope<'r>),
}

impl<'r> Scope<'r> {
    fn new(slots: usize) -> Scope<'r> {
        Scope { slots, latest: None }
    }

    fn with(&self, slot: Slot, binding: Binding<'r>) -> Scope<'r> {
        Scope { slots: self.slots, latest: Some(Rc::new((slot, binding, self.clone()))) }
    }

    fn get(&self, slot: Slot) -> Option<&Binding<'r>> {
        let mut links = std::iter::successors(self.latest.as_deref(), |link| link.2.latest.as_deref());
        links.find(|link| link.0 == slot).map(|link| &link.1)
    }
}

impl<'r> Lowering<'r> {
    pub fn new(rules: &'r Rules, kind: KindId) -> Lowering<'r> {
        Lowering::with_inputs(rules, rules.kinds()[kind].fields.iter().map(|(_, field)| *field != FieldType::Int))
    }

    fn with_inputs(rules: &'r Rules, inputs: impl Iterator<Item = bool>) -> Lowering<'r> {
        let inputs = Vec::from_iter(inputs);
        Lowering { rules, vars: inputs.len(), inputs, callees: Vec::new(), nodes_left: MAX_NODES }
    }

    /// The body of a function that a [`Term::Call`] names.
    pub fn routine(rules: &'r Rules, id: FunctionId) -> Option<Routine> {
        Lowering::with_inputs(rules, std::iter::empty()).callee(id)
    }

    fn callee(&mut self, id: FunctionId) -> Option<Routine> {
        let function = self.rules.function(id);
        let mut inner = Lowering::with_inputs(self.rules, function.arguments.iter().map(|ty| ty.is_list()));
        self.callees.push(id);
        (inner.callees, inner.nodes_left) = (std::mem::take(&mut self.callees), self.nodes_left);
        let term = inner.argument(&function.body, &inner.input_scope(function.slots));
        (self.callees, self.nodes_left) = (inner.callees, inner.nodes_left);
        Some(Routine { term: term?, vars: inner.vars })
    }

    /// A call that cannot be written out.
    fn call(&mut self, id: FunctionId, arguments: &'r [Expr], scope: &Scope<'r>) -> Option<Term> {
        if !self.callees.contains(&id) {
            self.callee(id)?;
        }
        Some(Term::Call(id, arguments.iter().map(|argument| self.argument(argument, scope)).collect::<Option<_>>()?))
    }

    /// A number, or the handle of a list.
    fn argument(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<Term> {
        if expr.ty.is_list() { self.list(expr, scope).map(List::stashed) } else { self.term(expr, scope) }
    }

    /// Which parts of the kind exist.
    pub fn condition(&mut self, kind: KindId) -> Option<Term> {
        let kind = &self.rules.kinds()[kind];
        let scope = self.input_scope(kind.condition_slots);
        kind.condition.as_ref().map_or(Some(Term::Const(1)), |condition| self.term(condition, &scope))
    }

    pub fn nest(&mut self, index: usize) -> Option<Nest> {
        let rule = &self.rules.rules()[index];
        let mut steps = Vec::new();
        let scope = self.clauses(&rule.clauses, &self.input_scope(rule.slots.len()), &mut steps)?;
        Some(Nest { rule: index, steps, target: self.target(&rule.result, &scope)? })
    }

    fn input_scope(&self, slots: usize) -> Scope<'r> {
        let binding = |is_list, term| if is_list { Binding::List(List::Stashed(term)) } else { Binding::Number(term) };
        let inputs = self.inputs.iter().enumerate();
        inputs.fold(Scope::new(slots), |scope, (var, &is_list)| scope.with(var, binding(is_list, Term::Var(var))))
    }

    fn fresh(&mut self) -> Var {
        self.vars += 1;
        self.vars - 1
    }

    fn count_node(&mut self) -> Option<()> {
        self.nodes_left.checked_sub(1).map(|left| self.nodes_left = left)
    }

    /// Appends the steps of some clauses, and returns the scope inside them.
    fn clauses(&mut self, clauses: &'r [Clause], scope: &Scope<'r>, steps: &mut Vec<Step>) -> Option<Scope<'r>> {
        clauses.iter().try_fold(scope.clone(), |scope, clause| match clause {
            Clause::If(condition) => {
                steps.extend(Step::guards(self.term(condition, &scope)?));
                Some(scope)
            }
            Clause::Let(slot, value) => Some(scope.with(*slot, self.binding(value, &scope, steps)?)),
            Clause::For(slot, items) if let Some(rows) = Rows::of(items) => {
                let var = self.fresh();
                steps.push(Step::For(var, Term::Const(0), Term::Const(rows.count() - 1)));
                Some(scope.with(*slot, Binding::List(rows.row(Term::Var(var)))))
            }
            Clause::For(slot, items) => {
                let var = self.fresh();
                steps.push(self.list(items, &scope)?.each(var));
                Some(scope.with(*slot, Binding::Number(Term::Var(var))))
            }
        })
    }

    /// What a name for `value` stands for. Appends the steps that work the value out, and so meet any error in it.
    fn binding(&mut self, value: &'r Expr, scope: &Scope<'r>, steps: &mut Vec<Step>) -> Option<Binding<'r>> {
        if is_number(value.ty) {
            let term = self.term(value, scope)?;
            return Some(Binding::Number(self.named(term, steps)));
        }
        if !matches!(value.node, Node::Const(_) | Node::Local(_)) {
            if let Some(code) = self.letter(value, scope) {
                return Some(Binding::Letter(self.named(code, steps)));
            }
            let list = self.list(value, scope)?;
            // Rules without list inputs may be compiled, and compiled code holds no handles.
            if self.inputs.contains(&true) && !matches!(list, List::Range(..)) {
                return Some(Binding::List(List::Stashed(self.named(list.stashed(), steps))));
            }
            self.named(list.length(), steps);
        }
        Some(Binding::Deferred(value, scope.clone()))
    }

    /// A term that may be used many times in place of `term`.
    fn named(&mut self, term: Term, steps: &mut Vec<Step>) -> Term {
        if term.is_simple() {
            return term;
        }
        let var = self.fresh();
        steps.push(Step::Let(var, term));
        Term::Var(var)
    }

    /// For a name, a `let` or a call: the expression that gives its value, and that expression's scope.
    fn unfolded(&mut self, expr: &'r Expr, scope: &Scope<'r>, lets: &mut Vec<Step>) -> Option<(&'r Expr, Scope<'r>)> {
        match &expr.node {
            Node::Local(slot) => match scope.get(*slot)? {
                Binding::Deferred(value, scope) => Some((value, scope.clone())),
                Binding::Number(_) | Binding::Letter(_) | Binding::List(_) => None,
            },
            Node::Let { slot, value, body } => Some((body, scope.with(*slot, self.binding(value, scope, lets)?))),
            Node::Call(id, arguments) => {
                let function = self.rules.function(*id);
                function.inlined_size.filter(|&size| size < self.nodes_left as u64)?;
                let mut inner = Scope::new(function.slots);
                for (slot, argument) in arguments.iter().enumerate() {
                    inner = inner.with(slot, self.binding(argument, scope, lets)?);
                }
                Some((&function.body, inner))
            }
            _ => None,
        }
    }

    fn term(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<Term> {
        self.count_node().filter(|()| is_number(expr.ty))?;
        self.native_term(expr, scope).or_else(|| self.foreign(expr, scope).map(Term::Foreign))
    }

    fn terms(&mut self, exprs: &'r [Expr], scope: &Scope<'r>) -> Option<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr, scope)).collect()
    }

    fn native_term(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<Term> {
        let mut term = |expr: &'r Expr| self.term(expr, scope);
        Some(match &expr.node {
            Node::Const(value) => Term::Const(word(value)?),
            Node::Local(slot) if let Some(Binding::Number(term)) = scope.get(*slot) => term.clone(),
            Node::AsInt(operand) => term(operand)?,
            Node::Unary(op, operand) => Term::unary(*op, term(operand)?),
            // An operand too large for a word would fail every time, though the result may be small.
            Node::Arith(_, a, b) | Node::Compare(_, a, b) if is_huge(a) || is_huge(b) => return None,
            Node::Arith(op, left, right) => Term::arith(*op, term(left)?, term(right)?),
            Node::Compare(op, left, right) => Term::compare(*op, term(left)?, term(right)?),
            Node::Not(operand) => term(operand)?.negated(),
            Node::And(left, right) => term(left)?.and(term(right)?),
            Node::Or(left, right) => term(left)?.or(term(right)?),
            Node::If(condition, then, otherwise) => Term::choose(term(condition)?, term(then)?, term(otherwise)?),
            Node::In(item, list) => self.contains(item, list, scope)?,
            Node::Same(left, right) if left.ty == Type::TEXT => {
                Term::compare(CompareOp::Eq, self.letter(left, scope)?, self.letter(right, scope)?)
            }
            Node::Library(LibraryOp::Occurs, operands) => self.occurs(operands, scope)?,
            Node::Library(LibraryOp::Ord, text) if matches!(text[0].node, Node::ListOp(ListOp::Index, _)) => {
                self.letter(&text[0], scope)?
            }
            Node::Same(left, right) => self.same(left, right, scope)?,
            Node::Fold(op, inner) => self.fold(*op, inner, scope)?,
            Node::Call(id, arguments) if self.rules.function(*id).inlined_size.is_none() => {
                self.call(*id, arguments, scope)?
            }
            Node::ListOp(ListOp::Len, arguments) => self.list(&arguments[0], scope)?.length(),
            Node::ListOp(ListOp::Index, arguments) => match self.list(&arguments[0], scope)? {
                List::Range(..) => return None,
                list => self.term(&arguments[1], scope).map(|index| self.item(list, index))?,
            },
            _ => {
                let mut lets = Vec::new();
                let (body, scope) = self.unfolded(expr, scope, &mut lets)?;
                within_lets(lets, self.term(body, &scope)?)
            }
        })
    }

    fn fold(&mut self, op: FoldOp, inner: &'r Comprehension, scope: &Scope<'r>) -> Option<Term> {
        let op = match op {
            FoldOp::Mex | FoldOp::Gather => return None,
            FoldOp::Count => FoldOp::Sum,
            other => other,
        };
        let mut steps = Vec::new();
        let scope = self.clauses(&inner.clauses, scope, &mut steps)?;
        Some(Term::Fold(op, steps, self.term(&inner.item, &scope)?.into()))
    }

    fn target(&mut self, expr: &'r Expr, scope: &Scope<'r>) -> Option<Target> {
        self.count_node()?;
        let mut steps = Vec::new();
        let (inner, scope) = match &expr.node {
            Node::Nothing => return Some(Target::Sum(Vec::new())),
            Node::Part(kind, fields) => return self.part(*kind, fields, scope),
            Node::Plus(left, right) => {
                return Some(Target::Sum(vec![self.target(left, scope)?, self.target(right, scope)?]));
            }
            Node::Copies(count, inner) => {
                return Some(Target::Copies(self.term(count, scope)?, self.target(inner, scope)?.into()));
            }
            Node::If(condition, then, otherwise) => {
                let (then, otherwise) = (self.target(then, scope)?, self.target(otherwise, scope)?);
                return Some(Target::If(self.term(condition, scope)?, then.into(), otherwise.into()));
            }
            Node::Fold(FoldOp::Gather, inner) => (&inner.item, self.clauses(&inner.clauses, scope, &mut steps)?),
            _ => self.unfolded(expr, scope, &mut steps)?,
        };
        let inner = self.target(inner, &scope)?;
        Some(if steps.is_empty() { inner } else { Target::Gather(steps, inner.into()) })
    }

    fn part(&mut self, kind: KindId, fields: &'r [Expr], scope: &Scope<'r>) -> Option<Target> {
        let declared = self.rules.kinds()[kind].fields.iter().map(|(_, field)| field);
        let terms = fields.iter().zip(declared).map(|(field, declared)| match declared {
            FieldType::Bag => Some(List::changed(ListOp::Sorted, self.list(field, scope)?, Vec::new()).stashed()),
            FieldType::Int | FieldType::List => self.argument(field, scope),
            _ => None,
        });
        Some(Target::Part(kind, terms.collect::<Option<_>>()?))
    }

    /// An expression for the interpreter, if all the names that it takes from outside are numbers.
    fn foreign(&mut self, expr: &Expr, scope: &Scope<'r>) -> Option<Foreign> {
        let (mut slots, mut inputs) = (Vec::new(), Vec::new());
        for inner in expr.walk() {
            self.count_node()?;
            let Node::Local(slot) = inner.node else { continue };
            let input = (slot, inner.ty == Type::BOOL);
            match scope.get(slot) {
                Some(Binding::Letter(_) | Binding::List(_) | Binding::Deferred(..)) => return None,
                Some(Binding::Number(term)) if !slots.contains(&input) => {
                    slots.push(input);
                    inputs.push(term.clone());
                }
                _ => {}
            }
        }
        Some(Foreign { expr: Arc::new(ForeignExpr { body: expr.clone(), frame_size: scope.slots, slots }), inputs })
    }
}

fn within_lets(lets: Vec<Step>, body: Term) -> Term {
    lets.into_iter().rfold(body, |body, step| match step {
        Step::Let(var, value) => Term::Let(var, value.into(), body.into()),
        _ => unreachable!("naming a value adds only `Let` steps"),
    })
}

fn is_huge(expr: &Expr) -> bool {
    expr.as_int().is_some_and(|value| i64::try_from(value).is_err())
}

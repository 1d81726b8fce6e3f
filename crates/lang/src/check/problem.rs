//! A contest problem: its statements checked for every input, and its rules and outputs for one case.

use std::sync::Arc;

use grundy_core::{Budget, Error, Result, Span, with_deep_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::constants::is_short;
use super::statements::{ParamMaker, Parsed};
use super::{Checker, Frame, Instances};
use crate::format::{Cases, Format, InputName, Item};
use crate::ir::{Expr, FunctionId, ListOp, Node, Slot};
use crate::parse::syntax::{LineSyntax, Syntax};
use crate::rules::Origin;
use crate::{Function, Param, Question, Rules, Type, Value};

/// The statements `input`, `cases`, `require` and `output` of a file, checked.
///
/// A *case* is a value for each of the format's names.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What it reads.
    pub format: Format,
    /// The rules, promises and outputs for every input at once. There a param that the input sets is a call with no
    /// arguments, which fails if it is run. A param that follows from one, or is long, is a call of its definition.
    pub general: Setting,
    /// The conditions of the params, as promises of the general setting.
    pub param_conditions: Vec<Statement>,
    /// The rules with the params that they were given.
    pub own: Rules,
    parsed: Arc<Parsed>,
    /// The functions of the general rules that stand for params, by the index of the param.
    open_params: FxHashMap<usize, FunctionId>,
    /// For [`Problem::in_stretches`], the function that stands for the whole list, and the index of its name.
    whole_list: Option<(FunctionId, usize)>,
}

/// The rules, promises and outputs of a problem, for some values of its params.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The rules.
    pub rules: Rules,
    /// The condition of each `require`.
    pub promises: Vec<Statement>,
    /// For each `output`, the list of its items, or with clauses the list of such lists. Items differ in type, so the
    /// types of those lists say nothing.
    pub outputs: Vec<Statement>,
}

/// A `require` or an `output`.
#[derive(Clone, Debug)]
pub struct Statement {
    /// What it evaluates. Its free names may be of any type.
    pub question: Question,
    /// For each free name, its index among the format's names, or `None` for the number of the case.
    pub reads: Vec<Option<usize>>,
}

impl Statement {
    /// The values of its free names in a case, whose number counts from 1.
    pub fn arguments(&self, case: &[Value], number: usize) -> Vec<Value> {
        self.values(case, number).collect()
    }

    /// The same, one by one.
    pub fn values(&self, case: &[Value], number: usize) -> impl Iterator<Item = Value> {
        self.reads.iter().map(move |name| name.map_or_else(|| Value::Int(number.into()), |name| case[name].clone()))
    }

    /// Whether it is an `output` with a line for each pass of some clauses.
    pub fn has_clauses(&self) -> bool {
        matches!(self.question.expr.node, Node::Collect(_))
    }
}

impl Rules {
    /// Whether the text has a statement of a contest problem.
    pub fn is_problem(&self) -> bool {
        self.0.names.is_problem
    }

    /// The functions that an expression calls, itself or through others.
    pub fn functions_called_by(&self, expr: &Expr) -> FxHashSet<FunctionId> {
        calls(expr, |id| self.function(id))
    }

    /// The contest problem that the text states.
    ///
    /// ```
    /// use grundy_rules::{Rules, Value};
    ///
    /// let rules = Rules::from_text("param k = 2; h(n) -> h(n - k); input n in 0..9, k in 1..9; output wins(h(n))")?;
    /// let (problem, case) = (rules.problem(&Default::default())?, [7, 3].map(|it| Value::Int(it.into())));
    /// assert_eq!(problem.setting(&case, &Default::default())?.rules.params()[0].value, case[1]);
    /// # Ok::<(), grundy_core::Error>(())
    /// ```
    pub fn problem(&self, budget: &Budget) -> Result<Problem> {
        with_deep_stack(|| Problem::new(self, budget))
    }
}

impl Problem {
    fn new(own: &Rules, budget: &Budget) -> Result<Problem> {
        let parsed = Parsed::new(own.source().clone(), budget)?;
        let (source, syntax) = (own.source(), &parsed.file.problem);
        if syntax.outputs.is_empty() {
            let error = Error::input(format!("{} states no problem: it has no `output`", source.name()));
            let error = syntax.start.into_iter().fold(error, |error, start| error.at(source.place(start)));
            return Err(error.hint("add statements such as `input n in 1..100` and `output wins(heap(n))`"));
        }
        let names = own.with_checker(budget, |checker| checker.format(syntax))?.names;
        let set_twice = names.iter().find(|it| it.param.is_some_and(|index| own.params()[index].overridden.is_some()));
        if let Some(InputName { name, .. }) = set_twice {
            return Err(Error::input(format!("the input sets the param `{name}`")).hint("leave out its other value"));
        }
        let mut open_params = FxHashMap::default();
        let make: ParamMaker<'_> = &mut |checker, index| {
            let input = names.iter().find(|name| name.param == Some(index));
            checker.open_param(&parsed, index, input, &own.params()[index], &mut open_params)
        };
        let instances = Instances { open_params: Some(FxHashMap::default()), ..Instances::default() };
        let rules = like(own, parsed.check(make, instances, Origin::Other, budget)?);
        let format = rules.with_checker(budget, |checker| checker.format(syntax))?;
        let general = Setting::new(rules, &parsed, &format, |_| true, budget)?;
        let condition =
            |(_, syntax): &(_, _)| general.rules.with_checker(budget, |it| it.promise_of_params(syntax, &format));
        let param_conditions = parsed.file.param_conditions.iter().map(condition).collect::<Result<_>>()?;
        let (own, parsed) = (own.clone(), parsed.into());
        let problem = Problem { format, general, param_conditions, own, parsed, open_params, whole_list: None };
        problem.refuse_hidden_reads().map(|()| problem)
    }

    /// The layout of the input has to be known before the params that it sets.
    fn refuse_hidden_reads(&self) -> Result<()> {
        let Format { cases, totals, .. } = &self.format;
        let of_cases = match cases {
            Cases::Counted(least, most) => vec![least, most],
            Cases::Until(last) => vec![last],
            Cases::One | Cases::UntilEnd => Vec::new(),
        };
        let of_totals = totals.iter().flat_map(|(each, most)| [each, most]);
        let mut all = self.format.items().flat_map(Item::exprs).chain(of_cases).chain(of_totals);
        all.find(|expr| self.needs_params(expr)).map_or(Ok(()), |expr| {
            let message = "this uses a param that the input sets, before it is read or through a function or a param";
            Err(self.own.source().error(expr.span, message).hint("use the names of earlier items themselves"))
        })
    }

    /// The index among the format's names of the param that a function of the general rules stands for.
    pub fn input_of(&self, function: FunctionId) -> Option<usize> {
        let stands_for = |name: &InputName| name.param.is_some_and(|param| self.open_params[&param] == function);
        let whole_list = self.whole_list.filter(|(own, _)| *own == function).map(|(_, name)| name);
        whole_list.or_else(|| self.format.names.iter().position(stands_for))
    }

    /// The problem with general rules and outputs about [stretches](Rules::in_stretches_of) of one list or text of the
    /// input, if the outputs start from that alone.
    pub fn in_stretches(&self) -> Option<Problem> {
        let (Setting { rules, mut outputs, .. }, mut names) = (self.general.clone(), FxHashSet::default());
        for Statement { question, reads } in &mut outputs {
            let mut note = |slot: Slot| reads.get(slot).copied().flatten().map(|name| _ = names.insert(name));
            with_deep_stack(|| rules.start_from_whole_lists(&mut question.expr, &mut note))?;
        }
        let [name] = Vec::from_iter(names)[..] else { return None };
        let (InputName { name: text, ty, .. }, functions) = (&self.format.names[name], rules.0.functions.clone());
        let id = functions.push(constant_function(text.clone(), Vec::new(), failing(*ty, Span::default())));
        let rules = rules.in_stretches_with(&Expr::new(Node::Call(id, Vec::new()), *ty, Span::default()), functions)?;
        let general = Setting { rules, outputs, promises: Vec::new() };
        Some(Problem { general, whole_list: Some((id, name)), ..self.clone() })
    }

    /// Whether an expression of the general setting reaches a param that the input sets, and so cannot be run.
    pub fn needs_params(&self, expr: &Expr) -> bool {
        self.general.rules.functions_called_by(expr).into_iter().any(|id| self.input_of(id).is_some())
    }

    /// Whether a case is known to meet the conditions of the params.
    pub fn meets_param_conditions(&self, case: &[Value], budget: &Budget) -> bool {
        self.param_conditions.iter().all(|it| {
            crate::Interpreter::new(&self.general.rules, budget).formula(&it.question, &it.arguments(case, 1))
                == Ok(Value::Bool(true))
        })
    }

    /// The setting of a case. It depends only on the names that are params, and those are no free names in it.
    pub fn setting(&self, case: &[Value], budget: &Budget) -> Result<Setting> {
        let Problem { format, own, parsed, .. } = self;
        let make: ParamMaker<'_> = &mut |checker, index| match format
            .names
            .iter()
            .position(|it| it.param == Some(index))
        {
            Some(at) => {
                let (InputName { name, ty, .. }, value) = (&format.names[at], case[at].clone());
                Ok(Param { name: name.clone(), overridden: value.as_int().map(ToString::to_string), value, ty: *ty })
            }
            None if self.open_params.contains_key(&index) => checker.param(&parsed.definition(index)),
            None => Ok(own.params()[index].clone()),
        };
        // Only numbers are kept as text, from which the rules can be made again with other params.
        let is_text = !format.sets_a_list_param();
        let origin = if is_text { Origin::Text } else { Origin::Other };
        with_deep_stack(|| {
            let rules = match !format.sets_params() {
                true => own.clone(),
                false => like(own, parsed.check(make, Instances::default(), origin, budget)?),
            };
            Setting::new(rules, parsed, format, |name| name.param.is_none(), budget)
        })
    }
}

/// The rules, with the first mover and the play that were chosen for `own`.
fn like(own: &Rules, rules: Rules) -> Rules {
    let (first_mover, is_misere) = (own.convention().first_mover, own.convention().is_misere);
    let convention = crate::Convention { first_mover, is_misere, ..rules.convention() };
    rules.under(convention)
}

fn calls<'a>(expr: &'a Expr, function: impl Fn(FunctionId) -> &'a Function) -> FxHashSet<FunctionId> {
    let (mut pending, mut called) = (vec![expr], FxHashSet::default());
    while let Some(expr) = pending.pop() {
        for inner in expr.walk() {
            if let Node::Call(id, _) = inner.node
                && called.insert(id)
            {
                pending.push(&function(id).body);
            }
        }
    }
    called
}

impl Setting {
    fn new(
        rules: Rules,
        parsed: &Parsed,
        format: &Format,
        is_free: impl Fn(&InputName) -> bool,
        budget: &Budget,
    ) -> Result<Setting> {
        let statements = |lines: &[LineSyntax], is_output: bool| {
            let check =
                |line| rules.with_checker(budget, |checker| checker.statement(line, is_output, format, &is_free));
            lines.iter().map(check).collect::<Result<Vec<_>>>()
        };
        let syntax = &parsed.file.problem;
        let (promises, outputs) = (statements(&syntax.promises, false)?, statements(&syntax.outputs, true)?);
        Ok(Setting { rules, promises, outputs })
    }
}

impl Checker<'_> {
    /// Makes a param a call, unless it is a short constant. Either way the rules keep its own value.
    fn open_param(
        &mut self,
        parsed: &Parsed,
        index: usize,
        input: Option<&InputName>,
        own: &Param,
        open: &mut FxHashMap<usize, FunctionId>,
    ) -> Result<Param> {
        let (definition, functions) = (parsed.definition(index), self.declared.functions);
        let body = match input {
            Some(input) => failing(input.ty, definition.name.span),
            None if own.overridden.is_some() => return Ok(own.clone()),
            None => {
                let body = self.expr(definition.syntax)?;
                let is_open = |id: &FunctionId| open.values().any(|open| open == id);
                if is_short(&own.value) && !calls(&body, |id| &functions[id]).iter().any(is_open) {
                    return Ok(own.clone());
                }
                body
            }
        };
        let id = functions.push(constant_function(own.name.clone(), self.frame.slots.clone(), body));
        open.insert(index, id);
        self.instances.open_params = Some(open.clone());
        Ok(own.clone())
    }

    fn statement(
        &mut self,
        line: &LineSyntax,
        is_output: bool,
        format: &Format,
        is_free: &impl Fn(&InputName) -> bool,
    ) -> Result<Statement> {
        let source = self.declared.source;
        self.frame = Frame { is_question: true, ..Frame::new(source) };
        let mut reads = Vec::new();
        let is_declared = self.declared.names.meaning("case").is_some() || self.declared.names.player("case").is_some();
        if is_output && line.words.contains("case") && !is_declared {
            self.frame.declare("case", Type::INT);
            reads.push(None);
        }
        for (index, name) in format.names.iter().enumerate() {
            if line.words.contains(&name.name) && is_free(name) {
                self.frame.declare(&name.name, name.ty);
                reads.push(Some(index));
            }
        }
        let expr = if is_output { self.output(line)? } else { self.condition(&line.items[0])? };
        let slots = std::mem::take(&mut self.frame.slots);
        Ok(Statement { question: Question { source: source.clone(), slots, free: reads.len(), expr }, reads })
    }

    /// A condition in which the params that the input sets are free names.
    fn promise_of_params(&mut self, condition: &Syntax, format: &Format) -> Result<Statement> {
        let (source, mut reads) = (self.declared.source, Vec::new());
        self.frame = Frame::new(source);
        for (index, name) in format.names.iter().enumerate().filter(|(_, name)| name.param.is_some()) {
            self.frame.declare(&name.name, name.ty);
            reads.push(Some(index));
        }
        let (expr, slots) = (self.condition(condition)?, std::mem::take(&mut self.frame.slots));
        Ok(Statement { question: Question { source: source.clone(), slots, free: reads.len(), expr }, reads })
    }
}

fn constant_function(name: String, names: Vec<String>, body: Expr) -> Function {
    Function { name, arguments: vec![], slots: names.len(), names, body, inlined_size: None, inlined_depth: 0 }
}

/// `[][0]`. It keeps whatever reads it from being folded.
fn failing(ty: Type, span: Span) -> Expr {
    let empty = Expr::new(Node::Const(Value::list([])), ty.list().unwrap_or(ty), span);
    Expr::new(Node::ListOp(ListOp::Index, vec![empty, Expr::int(0, span)]), ty, span)
}

//! Checking a file: params first, then conditions, rules and claims.

use std::sync::{Arc, Mutex, OnceLock};

use grundy_core::{Budget, Error, Result, Source, Span, nearest, with_deep_stack};

use super::names::Meaning;
use super::{Checker, Declared, Frame, Instances, Names, Spending, Symbolic, questions};
use crate::ir::{Expr, Node};
use crate::limits::MAX_FIELDS;
use crate::parse::Parser;
use crate::parse::syntax::{File, Form, Name, Syntax};
use crate::rules::{Checked, Origin};
use crate::{Convention, FieldType, Kind, Param, Rules, Type, Value, interpret};

impl Rules {
    /// Parses and checks rules. Each of `overrides` is a param's name and an expression for it.
    pub fn new(source: Source, overrides: &[(String, String)], budget: &Budget) -> Result<Rules> {
        with_deep_stack(|| rules(source, overrides, budget))
    }

    /// Parses and checks rules with their own params and no limits.
    pub fn from_text(text: &str) -> Result<Rules> {
        Rules::new(Source::new("rules", text), &[], &Budget::unlimited())
    }
}

/// Writing out one param may write out another, so this bounds the depth.
const MOST_INLINED_PARAMS: usize = 16;

/// The expression that gives a param its value, and the text that holds it.
pub(super) struct Definition<'a> {
    pub name: &'a Name,
    pub source: &'a Source,
    pub syntax: &'a Syntax,
    /// The definition in the rules, if `syntax` overrides it.
    pub default: Option<&'a Syntax>,
}

/// A file whose names are declared. It can be checked for any values of its params.
#[derive(Debug)]
pub(crate) struct Parsed {
    pub(super) source: Source,
    pub(super) file: File,
    pub(super) names: Arc<Names>,
    kinds: Vec<Kind>,
}

/// Gives the param at an index its value.
pub(super) type ParamMaker<'f> = &'f mut dyn FnMut(&mut Checker<'_>, usize) -> Result<Param>;

fn rules(source: Source, overrides: &[(String, String)], budget: &Budget) -> Result<Rules> {
    let parsed = Parsed::new(source, budget)?;
    let overrides = parse_overrides(&parsed, overrides, budget)?;
    let definition = |index: usize| match &overrides[index] {
        Some((source, syntax)) => {
            Definition { source, syntax, default: Some(&parsed.file.params[index].1), ..parsed.definition(index) }
        }
        None => parsed.definition(index),
    };
    let make: ParamMaker<'_> = &mut |checker, index| checker.param(&definition(index));
    parsed.check(make, Instances::default(), Origin::Text, budget)
}

impl Parsed {
    pub(super) fn new(source: Source, budget: &Budget) -> Result<Parsed> {
        let mut file = Parser::of_statements(&source, budget)?.file()?;
        let (names, kinds) = Names::declare(&source, &mut file)?;
        if kinds.is_empty() {
            return Err(source
                .error(Default::default(), "there are no rules")
                .hint("a game needs at least one, such as `heap(n) -> heap(n - 1)`"));
        }
        Ok(Parsed { source, file, names: names.into(), kinds })
    }

    pub(super) fn definition(&self, index: usize) -> Definition<'_> {
        let (name, syntax) = &self.file.params[index];
        Definition { name, source: &self.source, syntax, default: None }
    }

    pub(super) fn check(
        &self,
        make: ParamMaker<'_>,
        mut instances: Instances,
        origin: Origin,
        budget: &Budget,
    ) -> Result<Rules> {
        let Parsed { source, file, names, kinds } = self;
        let (functions, spend) = (boxcar::Vec::new(), Spending::new(budget));
        let (convention, params) = (Convention::default(), &|_| None);
        let declared = Declared { source, names, kinds, params, functions: &functions, convention, symbolic: None };
        let params = self::params(declared, &mut instances, file, make, &spend)?;
        let declared = Declared { params: &|index| params.get(index), ..declared };

        // Where the params are not known, nothing can be said of their conditions or claimed of the game.
        let are_known = instances.open_params.is_none();
        let mut checker = Checker::new(declared, &mut instances, Frame::new(source), &spend);
        for (index, condition) in file.param_conditions.iter().filter(|_| are_known) {
            checker.param_condition(&params[*index], condition)?;
        }
        let (kinds, rules) = checker.kinds_and_rules(file)?;
        let convention = checker.convention(file, &rules)?;
        checker.declared.convention = convention;
        let claims = file.claims.iter().filter(|_| are_known);
        let claims = claims.map(|claim| questions::check_claim(&mut checker, source, claim)).collect::<Result<_>>()?;
        checker.check_unused_functions()?;

        let (source, names, instances) = (source.clone(), names.clone(), instances.into());
        let (mentions, mark) = Default::default();
        let checked =
            Checked { source, names, kinds, rules, params, claims, origin, functions, instances, mentions, mark };
        Ok(Rules(checked.into(), convention))
    }
}

/// Checks the text of `special` again, with these params as variables.
pub(crate) fn general_rules(special: &Rules, variables: &[&str], budget: &Budget) -> Result<Checked> {
    let (source, params) = (special.source().clone(), special.params().to_vec());
    let index = |name: &&str| params.iter().position(|param| param.name == *name && param.ty == Type::INT);
    let indices = variables.iter().map(index).collect::<Option<Vec<_>>>();
    // An override has a text of its own, so it cannot be written out in the rules.
    let may_follow = |text: &String| params.iter().any(|param| text.contains(&param.name));
    let is_plain = matches!(special.0.origin, Origin::Text)
        && params.len() <= MOST_INLINED_PARAMS
        && !params.iter().any(|param| param.overridden.as_ref().is_some_and(may_follow))
        && special.kinds().iter().all(|kind| kind.fields.len() + variables.len() <= MAX_FIELDS);
    let indices = indices.filter(|_| is_plain).ok_or_else(|| Error::input("these params cannot be variables"))?;

    let mut file = Parser::of_statements(&source, budget)?.file()?;
    let (mut names, mut kinds) = Names::declare(&source, &mut file)?;
    for kind in &mut kinds {
        kind.fields.extend(variables.iter().map(|&name| (name.to_owned(), FieldType::Int)));
    }
    let (functions, mut instances, spend) = (boxcar::Vec::new(), Instances::default(), Spending::new(budget));
    let declared = Declared {
        source: &source,
        names: &names,
        kinds: &kinds,
        params: &|index| params.get(index),
        functions: &functions,
        convention: special.convention(),
        symbolic: Some(Symbolic { params: &indices, definitions: &file.params }),
    };
    let (kinds, rules) = Checker::new(declared, &mut instances, Frame::new(&source), &spend).kinds_and_rules(&file)?;
    (names.variables, names.definitions) = (indices, file.params);
    let (instances, mentions, origin) = (Mutex::new(instances), OnceLock::new(), Origin::Other);
    Ok(Checked {
        source,
        names: names.into(),
        kinds,
        rules,
        params,
        claims: Vec::new(),
        origin,
        functions,
        instances,
        mentions,
        mark: Arc::default(),
    })
}

/// For each param, the text and the expression that override it.
fn parse_overrides(
    parsed: &Parsed,
    overrides: &[(String, String)],
    budget: &Budget,
) -> Result<Vec<Option<(Source, Syntax)>>> {
    let mut all = Vec::from_iter(parsed.file.params.iter().map(|_| None));
    for (name, text) in overrides {
        let Some(Meaning::Param(index)) = parsed.names.meaning(name) else {
            let known = parsed.names.sorted(true);
            let hint = match nearest(name, known.iter().copied()) {
                _ if known.is_empty() => "this game has no params".to_owned(),
                Some(near) if known.len() > 10 => format!("did you mean `{near}`?"),
                _ => format!("its params are `{}`", known[..known.len().min(10)].join("`, `")),
            };
            return Err(Error::input(format!("the game has no param `{name}`")).hint(hint));
        };
        if all[index].is_some() {
            return Err(Error::input(format!("the param `{name}` is set twice")).hint("give it one value"));
        }
        let source = Source::new(&format!("param {name}"), text);
        let mut parser = Parser::of_expression(&source, budget)?;
        let syntax = parser.expression()?;
        parser
            .finish()
            .map_err(|error| if text.contains(',') { error.hint("write a list as `[1, 2]`") } else { error })?;
        all[index] = Some((source, syntax));
    }
    Ok(all)
}

/// Works out every param, each after those that it uses.
fn params(
    declared: Declared<'_>,
    instances: &mut Instances,
    file: &File,
    make: ParamMaker<'_>,
    spend: &Spending,
) -> Result<Vec<Param>> {
    let count = file.params.len();
    let (mut known, mut begun) = (vec![None::<Param>; count], vec![false; count]);
    let mut pending: Vec<usize> = (0..count).rev().collect();
    while let Some(index) = pending.pop() {
        if known[index].is_some() {
            continue;
        }
        spend.checking.check()?;
        begun[index] = true;
        let declared = Declared { params: &|index| known[index].as_ref(), ..declared };
        let mut checker = Checker::new(declared, instances, Frame::new(declared.source), spend);
        match (make(&mut checker, index), checker.needed_param) {
            (Err(unknown), Some(needed)) if begun[needed] => {
                let error = Error::input(format!("the param `{}` is defined by itself", file.params[needed].0.text));
                let error = unknown.place().cloned().into_iter().fold(error, Error::at);
                return Err(error.hint("give one of the params a plain value"));
            }
            (_, Some(needed)) => pending.extend([index, needed]),
            (param, None) => known[index] = Some(param?),
        }
    }
    Ok(known.into_iter().flatten().collect())
}

impl Checker<'_> {
    /// A param as a variable or as its definition, where some params are variables.
    pub(super) fn symbolic_param(&mut self, index: usize, span: Span) -> Option<Result<Expr>> {
        let Symbolic { params, definitions } = self.declared.symbolic?;
        if let Some(place) = params.iter().position(|&own| own == index) {
            return Some(Ok(Expr::new(Node::Local(self.frame.variables[place]), Type::INT, span)));
        }
        (self.declared.params)(index).filter(|param| param.overridden.is_none())?;
        // The names around a use of the param mean nothing in its definition.
        let visible = std::mem::take(&mut self.frame.visible);
        let definition = self.expr(&definitions[index].1);
        self.frame.visible = visible;
        Some(definition)
    }

    /// Whether a param's default is written as a grid, so that a text in its place is one too.
    fn is_a_grid(&self, default: &Syntax) -> bool {
        matches!(&default.form, Form::Call(name, ..) if name.text == "grid" && self.declared.names.meaning("grid").is_none())
    }

    pub(super) fn param(&mut self, definition: &Definition<'_>) -> Result<Param> {
        self.frame = Frame::new(definition.source);
        let checked = self.expr(definition.syntax);
        let place = || definition.source.place(definition.syntax.span);
        let mut expr = checked.map_err(|error| if self.needed_param.is_some() { error.at(place()) } else { error })?;
        if expr.ty == Type::TEXT && definition.default.is_some_and(|default| self.is_a_grid(default)) {
            expr = self.convert(expr, Type::GRID)?;
        }
        if expr.ty.holds_positions() {
            return Err(
                self.error(expr.span, format!("a param is a number, a text or a list, but this is {}", expr.ty))
            );
        }
        let Declared { functions, kinds, source, .. } = self.declared;
        let value = interpret::constant(&expr, self.frame.slots.len(), functions, kinds, self.meter.budget())
            .map_err(|fault| fault.into_error(source, definition.source))?;
        let overridden = definition.default.is_some().then(|| definition.source.text().to_owned());
        Ok(Param { name: definition.name.text.clone(), value, overridden, ty: expr.ty })
    }

    /// Refuses a param that does not meet its own `if`.
    fn param_condition(&mut self, param: &Param, condition: &Syntax) -> Result<()> {
        let Declared { functions, kinds, source, .. } = self.declared;
        self.frame = Frame::new(source);
        let expr = self.condition(condition)?;
        let holds = interpret::constant(&expr, self.frame.slots.len(), functions, kinds, self.meter.budget());
        if holds.map_err(|fault| fault.into_error(source, source))? == Value::Bool(true) {
            return Ok(());
        }
        let error = self.error(condition.span, format!("the param `{}` does not meet its condition", param.name));
        Err(error.hint(format!("give `{}` a value for which this holds", param.name)))
    }
}

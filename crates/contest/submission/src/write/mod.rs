//! A program as source code.

mod expressions;
mod names;
mod runtime;
mod solver;
mod streams;
mod syntax;

use grundy_core::Result;
use grundy_export::{Language, LawFunctions};
use names::Names;
use runtime::Runtime;
use syntax::{Code, joined};

use crate::interval::INFINITY;
use crate::model::{Cases, Model, Scale, Stage, unsupported};
use crate::plan::Program;
use crate::term::{Op, Term, Ty};

/// Python allows 20 loops inside one another, and Rust compares tuples of up to 12 members.
const DEEPEST_IN_PYTHON: usize = 20;
const LONGEST_TUPLE_IN_RUST: usize = 12;

/// What a program's numbers are.
pub struct Numbers {
    pub bits: u32,
    /// Whether some operation stops the program if it overflows.
    pub are_checked: bool,
}

struct Writer<'m> {
    program: &'m Program,
    model: &'m Model,
    language: Language,
    int_bytes: u32,
    names: Names,
    /// The code of each variable in scope, and the names of the globals, the functions, their caches and the lines.
    vars: Vec<Option<Code>>,
    globals: Vec<String>,
    functions: Vec<String>,
    caches: Vec<String>,
    lines: Vec<String>,
    law_name: Option<&'static str>,
    /// Whether a look-up is one of a move, which a search for values may not know yet.
    is_in_moves: bool,
    text: String,
    depth: usize,
    deepest: usize,
}

/// The code that goes under the heading.
pub fn source(program: &Program, law: Option<&LawFunctions>, language: Language) -> Result<(String, Numbers)> {
    let (model, runtime) = (&program.model, Runtime::of(language));
    let of_law = law.iter().flat_map(|law| law.text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_'));
    let of_law = of_law.filter(|word| language == Language::Python && word.len() > 2).map(str::to_owned);
    let mut names = Names::new(language, runtime.reserved().chain(of_law));
    let globals = Vec::from_iter(
        model.globals.iter().map(|it| names.take(&[if it.name.is_empty() { "fixed" } else { &it.name }])),
    );
    let functions = Vec::from_iter(model.functions.iter().map(|function| names.take_function(&function.name)));
    let caches = functions.iter().map(|name| names.take(&[&format!("{name} cache")])).collect();
    let lines = Vec::from_iter((1..=model.lines.len()).map(|number| names.take(&[&format!("line{number}")])));
    lines.iter().for_each(|line| drop(names.take(&[&format!("{line}_at")])));
    let int_bytes = if program.ranges.widest > i64::MAX.into() { 16 } else { 8 };
    let (vars, law_name, (is_in_moves, text, depth, deepest)) =
        (vec![None; model.vars.0.len()], law.map(|it| it.name), Default::default());
    let mut writer = Writer {
        program,
        model,
        language,
        int_bytes,
        names,
        vars,
        globals,
        functions,
        caches,
        lines,
        law_name,
        is_in_moves,
        text,
        depth,
        deepest,
    };
    let source = writer.whole(&runtime, law);
    writer.check_limits()?;
    let are_checked = ["checked_add(", "checked_sub(", "checked_mul("].iter().any(|name| source.contains(name));
    Ok((source, Numbers { bits: 8 * int_bytes, are_checked }))
}

impl<'m> Writer<'m> {
    fn has_solver(&self) -> bool {
        self.model.law.is_none()
            && self.model.output.has(|op| matches!(op, Op::Lookup | Op::MoveResults | Op::Stored(_)))
    }

    /// The globals and functions that the program uses.
    fn needed(&self) -> Vec<Op> {
        let model = self.model;
        let inputs = Vec::from_iter(
            (0..model.globals.len()).filter(|&it| model.globals[it].read.is_some()).map(|it| model.global(it)),
        );
        let of_cases = match &model.cases {
            Cases::Until(last) => last.as_ref(),
            _ => None,
        };
        let of_states = model
            .of_states()
            .chain(self.program.table.iter().flat_map(|table| table.terms()))
            .filter(|_| self.has_solver());
        model.needed_by(inputs.iter().chain(of_cases).chain(of_states).chain([&model.output]))
    }

    fn check_limits(&self) -> Result<()> {
        let model = self.model;
        let definitions = self.needed().into_iter().map(|op| model.definition(&op));
        let terms = Vec::from_iter(definitions.chain(model.of_states()).chain([&model.output]).flat_map(Term::walk));
        let is_huge = |term: &&Term| (term.op == Op::ReadNumber || term.as_int().is_some()) && !self.fits(term);
        let longest = terms.iter().filter(|term| matches!(term.ty, Ty::Tuple(_))).map(|term| term.args.len());
        let longest = longest.chain(model.functions.iter().filter(|it| it.is_recursive).map(|it| it.arguments.len()));
        match self.language {
            _ if terms.iter().any(is_huge) => Err(unsupported("a number has more than 126 bits, except in Python")),
            Language::Python if self.deepest > DEEPEST_IN_PYTHON => {
                Err(unsupported("loops nest too deeply for Python"))
            }
            Language::Rust if longest.fold(model.fields.len(), usize::max) > LONGEST_TUPLE_IN_RUST => {
                Err(unsupported("a position has more than 12 fields, except in C++ and Python"))
            }
            _ => Ok(()),
        }
    }

    /// What `body` writes, by itself.
    fn piece(&mut self, body: impl FnOnce(&mut Self)) -> String {
        body(self);
        std::mem::take(&mut self.text)
    }

    fn comment(&mut self, text: &str) {
        self.line(&format!("{} {text}", self.language.comment_mark()));
    }

    fn signature(&self, name: &str, mut arguments: Vec<String>, result: Option<&Ty>, data: &str) -> String {
        arguments.splice(..0, self.is_rust().then(|| format!("data: {data}")));
        let (arguments, result) = (joined(arguments), result.map(|ty| self.type_name(ty)));
        self.pick(
            format!("{} {name}({arguments})", result.as_deref().unwrap_or("void")),
            format!("def {name}({arguments})"),
            format!("fn {name}({arguments}){}", result.as_ref().map_or(String::new(), |ty| format!(" -> {ty}"))),
        )
    }

    fn end_function(&mut self) {
        self.text += self.pick("\n", "\n\n", "\n");
    }

    fn function(&mut self, name: &str, arguments: Vec<String>, result: Option<&Ty>, body: impl FnOnce(&mut Self)) {
        self.block(&self.signature(name, arguments, result, "&Data"), body);
        self.end_function();
    }

    /// A function with no arguments that changes the globals.
    fn changing_function(&mut self, name: &str, body: impl FnOnce(&mut Self)) {
        self.block(&self.signature(name, Vec::new(), None, "&mut Data"), body);
        self.end_function();
    }

    fn last_result(&mut self, result: &Code) {
        let result = self.owned(result);
        if self.is_rust() { self.line(&result) } else { self.statement(&format!("return {result}")) }
    }

    /// A function that calls itself remembers its results, as it does in the rules.
    fn user_function(&mut self, index: usize, is_declaration: bool) {
        let (function, name, scope) = (&self.model.functions[index], self.functions[index].clone(), self.names.scope());
        let (mut arguments, mut codes) = (Vec::new(), Vec::new());
        for &var in &function.arguments {
            let own = self.name_for(var, &["x"]);
            let (declared, code) = self.argument(&own, &self.model.vars.0[var].1);
            self.vars[var] = Some(code.clone());
            arguments.push(declared);
            codes.push(code);
        }
        let (ty, inner) = (
            &function.body.ty,
            if function.is_recursive { format!("{}_miss", self.caches[index]) } else { name.clone() },
        );
        if is_declaration {
            self.statement(&self.signature(&name, arguments, Some(ty), ""));
            return self.names.end_scope(scope);
        }
        self.function(&inner, arguments.clone(), Some(ty), |this| {
            let result = this.value(&function.body);
            this.last_result(&result);
        });
        if function.is_recursive {
            let call = self.own_call(&inner, codes.iter().map(|code| self.passed(code)), ty.clone()).text;
            let (cache, key) =
                (self.of_data(&self.caches[index]), Vec::from_iter(codes.iter().map(|code| self.owned(code))));
            let remembered = self.pick(
                format!("remembered({cache}, make_tuple({}), [&] {{ return {call}; }})", joined(key.clone())),
                format!("remembered({cache}, {}, lambda: {call})", self.tuple(key.clone())),
                format!("remembered(&{cache}, {}, || {call})", self.tuple(key)),
            );
            self.function(&name, arguments, Some(ty), |this| {
                this.last_result(&Code::new(remembered, syntax::Level::Atom, ty.clone()))
            });
        }
        self.names.end_scope(scope);
    }

    fn declare_globals(&mut self, needed: &[Op]) {
        let (model, mut all) = (self.model, Vec::new());
        for op in needed {
            match *op {
                Op::Global(index) => {
                    all.push((self.globals[index].clone(), self.type_name(&model.globals[index].value.ty), None))
                }
                Op::Call(index) if model.functions[index].is_recursive => {
                    let key = Ty::Tuple(
                        model.functions[index].arguments.iter().map(|&var| model.vars.0[var].1.clone()).collect(),
                    );
                    let map =
                        format!("Map<{}, {}>", self.type_name(&key), self.type_name(&model.functions[index].body.ty));
                    all.push((
                        self.caches[index].clone(),
                        if self.is_rust() { format!("RefCell<{map}>") } else { map },
                        Some("{}"),
                    ));
                }
                _ => {}
            }
        }
        let tables = self.program.table.iter().flat_map(|_| self.lines.iter().cloned().chain(["table".to_owned()]));
        all.extend(tables.map(|name| (name, self.list_type("Stored"), Some("[]"))));
        match self.language {
            Language::Cpp => all.iter().for_each(|(name, ty, _)| self.statement(&format!("{ty} {name}"))),
            Language::Python => {
                all.iter().for_each(|(name, _, start)| start.iter().for_each(|start| self.assign(name, start)))
            }
            _ => {
                all.extend(
                    (self.has_solver() && self.program.table.is_none())
                        .then(|| ("solver".into(), "RefCell<Solver>".into(), None)),
                );
                self.line("#[derive(Default)]");
                self.block("struct Data", |this| {
                    all.iter().for_each(|(name, ty, _)| this.line(&format!("{name}: {ty},")))
                });
            }
        }
    }

    fn answer_case(&mut self) {
        let (model, scope, name) = (self.model, self.names.scope(), self.names.take(&["case number"]));
        let (declared, code) = self.argument(&name, &Ty::Int);
        self.vars[model.case] = Some(code);
        self.function("answer_case", Vec::from_iter(model.output.uses(model.case).then_some(declared)), None, |this| {
            this.stream(&model.output, None, &mut |this, leaf| {
                let word = leaf.args.first().map(|word| this.value(word));
                let name = word
                    .as_ref()
                    .map_or("end_line", |word| if word.ty == Ty::Int { "write_int" } else { "write_word" });
                this.statement(&this.call(name, word.map(|word| this.passed(&word)), Ty::Stream).text);
            });
        });
        self.names.end_scope(scope);
    }

    fn set_global(&mut self, index: usize) {
        self.store(&self.of_data(&self.globals[index]), &self.model.globals[index].value);
    }

    /// Reads and works out what changes at this stage.
    fn stage(&mut self, stage: Stage, needed: &[Op]) {
        let model = self.model;
        let last = if let (Cases::Until(Some(last)), Stage::Case) = (&model.cases, stage) { Some(last) } else { None };
        let inputs = Vec::from_iter((0..model.globals.len()).filter(|&index| model.globals[index].read == Some(stage)));
        let decides = last.map(|last| {
            inputs.iter().rfind(|&&index| model.needed_by([last]).contains(&Op::Global(index))).or(inputs.first())
        });
        for index in &inputs {
            self.set_global(*index);
            if let Some(last) = last.filter(|_| decides == Some(Some(index))) {
                let test = self.value(last);
                self.when(&test.text, "break");
            }
        }
        let is_due = |term: Term| model.stage([&term]) == stage;
        for op in needed {
            match *op {
                Op::Call(index)
                    if model.functions[index].is_recursive
                        && stage == Stage::Case
                        && is_due(Term::new(op.clone(), [], Ty::Int)) =>
                {
                    let cache = self.of_data(&self.caches[index]);
                    self.statement(&self.pick(
                        format!("{cache} = {{}}"),
                        format!("{cache}.clear()"),
                        format!("{cache}.take()"),
                    ));
                }
                _ => {}
            }
        }
        for op in needed {
            match *op {
                Op::Global(index) if model.globals[index].read.is_none() && is_due(model.global(index)) => {
                    self.set_global(index)
                }
                _ => {}
            }
        }
        let of_table = self.program.table.iter().flat_map(|table| table.terms());
        let solver_stage = model.stage(model.of_states().chain(of_table));
        let is_forgotten = stage == Stage::Case && !matches!(model.cases, Cases::One);
        if self.has_solver() && solver_stage == stage && (self.program.table.is_some() || is_forgotten) {
            let name = if self.program.table.is_some() { "fill_table" } else { "forget_states" };
            self.statement(&self.own_call(name, [], Ty::Stream).text);
        }
    }

    fn solve(&mut self, needed: &[Op]) {
        let model = self.model;
        self.changing_function("solve", |this| {
            let own = needed
                .iter()
                .filter_map(|op| if let Op::Global(index) = op { Some(this.globals[*index].clone()) } else { None });
            let own = joined(own);
            if this.is_python() && !own.is_empty() {
                this.line(&format!("global {own}"));
            }
            this.stage(Stage::Constant, needed);
            this.stage(Stage::Shared, needed);
            let (number, is_numbered) = (this.names.take(&["case number"]), model.output.uses(model.case));
            let one_case = |this: &mut Self, number: &str| {
                this.stage(Stage::Case, needed);
                this.statement(&this.own_call("answer_case", is_numbered.then(|| number.to_owned()), Ty::Stream).text);
            };
            match &model.cases {
                Cases::One => one_case(this, "1"),
                Cases::Counted(_) => {
                    let (name, read) = (this.names.take(&["cases"]), this.call("read_int", [], Ty::Int));
                    let count = this.define(&name, &read).text;
                    let start = this.pick(
                        format!("for (Int {number} = 1; {number} <= {count}; {number}++)"),
                        format!("for {number} in range(1, {count} + 1)"),
                        format!("for {number} in 1..={count}"),
                    );
                    this.block(&start, |this| one_case(this, &number));
                }
                Cases::Until(_) => {
                    if is_numbered {
                        this.declare(&number, &Ty::Int, Some("1"));
                    }
                    this.test_block("while", "has_input()", |this| {
                        one_case(this, &number);
                        if is_numbered {
                            this.statement(&format!("{number} += 1"));
                        }
                    });
                }
            }
        });
    }

    fn flags(&self, needed: &[Op]) -> Vec<&'static str> {
        let model = self.model;
        let recurses = needed.iter().any(|op| matches!(op, Op::Call(index) if model.functions[*index].is_recursive));
        let is_searched = model.scale != Scale::Values && !model.is_loopy;
        let all = [
            ("wide", self.int_bytes > 8),
            (
                "unbounded",
                model.output.walk().any(|term| term.ty == Ty::Int && term.range.get().magnitude() == INFINITY),
            ),
            ("recursion", recurses),
            ("values", model.scale == Scale::Values),
            ("search", is_searched),
            ("loopy", model.is_loopy),
            ("cutoff", model.scale.best().is_some()),
            ("remoteness", model.scale == Scale::Remoteness),
            ("again", self.has_again()),
        ];
        all.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).collect()
    }

    fn whole(&mut self, runtime: &Runtime, law: Option<&LawFunctions>) -> String {
        let (model, needed, table) = (self.model, self.needed(), self.program.table.as_ref());
        let called =
            Vec::from_iter(needed.iter().filter_map(|op| if let Op::Call(index) = op { Some(*index) } else { None }));
        let types = self.piece(|this| {
            if this.has_solver() {
                this.solver_types();
            }
        });
        let globals = self.piece(|this| {
            this.declare_globals(&needed);
            let recursive =
                called.iter().filter(|&&index| model.functions[index].is_recursive && this.language == Language::Cpp);
            Vec::from_iter(recursive).into_iter().for_each(|&index| this.user_function(index, true));
        });
        let rules = self.piece(|this| {
            called.iter().for_each(|&index| this.user_function(index, false));
            match table {
                _ if !this.has_solver() => {}
                Some(table) => this.table(table),
                None if model.scale == Scale::Values => this.move_results(),
                None => this.list_moves(),
            }
        });
        let answers = self.piece(|this| {
            if model.counts_moves() && (table.is_some() || model.scale != Scale::Values) {
                this.move_results();
            }
            this.answer_case();
            this.solve(&needed);
        });
        let law = law.map_or(String::new(), |law| {
            let public = law.text.replace(&format!("fn {}(", law.name), &format!("pub fn {}(", law.name));
            let indented =
                public.lines().map(|line| format!("{}\n", format!("    {line}").trim_end())).collect::<String>();
            self.pick(
                format!("namespace law {{\n\n{}\n}}  // namespace law\n", law.text),
                law.text.clone(),
                format!("mod law {{\n{indented}}}\n"),
            )
        });
        let flags = self.flags(&needed);
        let [before, after] = runtime.needed_by(&["START MAIN", &types, &globals, &rules, &answers].join("\n"), &flags);
        let (main, solver) = after.split_last().expect("the last snippet is the program's start");
        let own = [law, types, globals, rules].into_iter().chain(solver.iter().cloned()).chain([answers, main.clone()]);
        let pieces = before
            .into_iter()
            .chain(own)
            .map(|piece| format!("{}\n", piece.trim_end()))
            .filter(|piece| piece.len() > 1);
        Vec::from_iter(pieces).join(self.pick("\n", "\n\n", "\n"))
    }
}

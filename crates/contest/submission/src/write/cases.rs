//! The part of a program that reads the input, works out what depends on it, and answers each case.

use grundy_export::Language;

use super::Writer;
use super::code::joined;
use crate::model::{Cases, Stage};
use crate::term::{Op, Term, Ty};

impl Writer<'_> {
    pub(super) fn declare_globals(&mut self, needed: &[Op]) {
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
        all.extend(self.windows.iter().map(|name| (name.clone(), "Window<Stored>".to_owned(), Some("Window()"))));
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

    pub(super) fn answer_case(&mut self) {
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

    pub(super) fn solve(&mut self, needed: &[Op]) {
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
}

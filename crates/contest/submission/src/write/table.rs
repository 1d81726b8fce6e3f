//! The loops that fill a table.

use super::Writer;
use super::code::{Code, Level};
use crate::model::Scale;
use crate::table::{Loop, Table};
use crate::term::{Op, Term, Ty};

impl<'m> Writer<'m> {
    pub fn table(&mut self, table: &'m Table) {
        let model = self.model;
        for (index, line) in model.lines.iter().enumerate() {
            self.comment(
                "The best move of one rule: its first, or the best from one step further along the same line.",
            );
            self.of_fields(&format!("{}_at", self.lines[index]), None, &Ty::Int, |this| {
                this.best_of(line, false, None, &mut |_, _| false)
            });
        }
        if model.scale != Scale::Values {
            self.of_fields("evaluate", None, &Ty::Int, |this| {
                this.best_of(&model.moves, true, None, &mut |_, _| false)
            });
        }
        self.changing_function("fill_table", |this| {
            let all = [(None, &table.size)]
                .into_iter()
                .chain(table.line_sizes.iter().enumerate().map(|(line, size)| (Some(line), size)));
            for (line, size) in all {
                let (name, size) = (this.table_name(line), this.value(size));
                let python = format!("{name}[:] = [0] * {}", size.at(Level::Prefix));
                this.statement(&this.pick(
                    format!("{name}.assign({}, 0)", size.text),
                    python,
                    format!("{name} = vec![0; {}]", this.cast(&size, "usize").text),
                ));
            }
            for (window, stride) in table.strides.iter().enumerate() {
                let (name, [size, stride]) =
                    (this.of_data(&this.windows[window]), [&table.size, stride].map(|it| this.value(it).text));
                let made = this.pick(
                    format!("{name}.reset({size}, {stride})"),
                    format!("{name}.reset({size}, {stride})"),
                    format!("{name} = Window::new({size}, {stride})"),
                );
                this.statement(&made);
            }
            let seen = this.names.take(&["seen"]);
            if model.scale == Scale::Values && !this.is_python() {
                this.statement(&this.pick(
                    format!("Marks {seen}"),
                    String::new(),
                    format!("let mut {seen} = Marks::default()"),
                ));
            }
            let names = this.field_names();
            names
                .iter()
                .zip(&model.fields)
                .for_each(|(name, &field)| this.vars[field] = Some(Code::place(name.clone(), Ty::Int)));
            this.loops(&table.loops, &names, &mut |this| this.cell(table, &names, &seen));
        });
    }

    fn loops(&mut self, loops: &[Loop], names: &[String], body: &mut dyn FnMut(&mut Self)) {
        let Some((own, inner)) = loops.split_first() else { return body(self) };
        let (name, [low, high, end, before]) = (&names[own.field], own.ends.each_ref().map(|end| self.value(end)));
        let range = self.rust_range(low.clone(), &end);
        let start = match own.is_ascending {
            true => self.pick(
                format!("for (Int {name} = {}; {name} <= {}; {name}++)", low.text, high.at(Level::Sum)),
                format!("for {name} in range({}, {})", low.text, end.text),
                format!("for {name} in {range}"),
            ),
            false => self.pick(
                format!("for (Int {name} = {}; {name} >= {}; {name}--)", high.text, low.at(Level::Sum)),
                format!("for {name} in range({}, {}, -1)", high.text, before.text),
                format!("for {name} in ({range}).rev()"),
            ),
        };
        self.block(&start, |this| this.loops(inner, names, body));
    }

    fn cell(&mut self, table: &Table, names: &[String], seen: &str) {
        let model = self.model;
        if model.exists.op != Op::Bool(true) {
            let is_missing = self.denial(&model.exists);
            self.when(&is_missing.text, "continue");
        }
        let index = self.value(&table.index);
        let name = (!table.index.is_atom()).then(|| self.names.take(&["at"]));
        let index = name.map_or(index.clone(), |name| self.define(&name, &index));
        let keep = |this: &mut Self, line: Option<usize>, result: Code| {
            let result = if this.is_rust() { this.cast(&result, "Stored") } else { result };
            this.assign(&(this.table_name(line) + &this.subscript(&index)), &result.text);
        };
        for (line, used_where) in table.used_where.iter().enumerate() {
            let best = self.own_call(&format!("{}_at", self.lines[line]), names.to_vec(), Ty::Int);
            let stream = used_where.clone().guarding(Term::new(Op::EndLine, [], Ty::Stream));
            let stream = if used_where.op == Op::Bool(true) { &stream.args[1] } else { &stream };
            self.stream(stream, None, &mut |this, _| keep(this, Some(line), best.clone()));
        }
        if model.scale != Scale::Values {
            keep(self, None, self.own_call("evaluate", names.to_vec(), Ty::Int));
            for (window, worth) in model.windows.iter().enumerate() {
                let (name, worth) = (self.of_data(&self.windows[window]), self.value(&worth.args[0]));
                let worth = if self.is_rust() { self.cast(&worth, "Stored") } else { worth };
                self.statement(&format!("{name}.set({}, {})", index.text, worth.text));
            }
            return;
        }
        self.statement(&if self.is_python() { format!("{seen} = set()") } else { format!("{seen}.clear()") });
        self.stream(&model.moves, None, &mut |this, leaf| {
            let value = this.value(&leaf.args[0]);
            this.statement(&format!("{seen}.add({})", value.text));
        });
        let least = if self.is_python() { format!("mex({seen})") } else { format!("{seen}.least_missing()") };
        keep(self, None, Code::new(least, Level::Atom, Ty::Int));
    }
}

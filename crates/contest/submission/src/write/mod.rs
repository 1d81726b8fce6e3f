//! A program as source code.

mod cases;
mod code;
mod expressions;
mod functions;
mod names;
mod runtime;
mod solver;
mod streams;
mod syntax;
mod table;

use code::Code;
use grundy_core::Result;
use grundy_export::{Language, LawFunctions};
use grundy_rules::ir::ArithOp;
use names::Names;
use runtime::Runtime;

use crate::interval::INFINITY;
use crate::model::{Cases, Model, Scale, unsupported};
use crate::plan::Program;
use crate::term::{Builtin, Fold, Op, Term, Ty};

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
    /// The code of each variable in scope, and the names of the globals, the functions, their caches and the tables.
    vars: Vec<Option<Code>>,
    globals: Vec<String>,
    functions: Vec<String>,
    caches: Vec<String>,
    lines: Vec<String>,
    windows: Vec<String>,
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
    let windows = Vec::from_iter((1..=model.windows.len()).map(|number| names.take(&[&format!("window{number}")])));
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
        windows,
        law_name,
        is_in_moves,
        text,
        depth,
        deepest,
    };
    let source = writer.whole(&runtime, law);
    writer.check_limits()?;
    let are_checked = writer.terms().into_iter().any(|term| writer.may_overflow(term));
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

    fn terms(&self) -> Vec<&'m Term> {
        let model = self.model;
        let definitions = self.needed().into_iter().map(|op| model.definition(&op));
        definitions.chain(model.of_states()).chain([&model.output]).flat_map(Term::walk).collect()
    }

    fn may_overflow(&self, term: &Term) -> bool {
        use ArithOp::{Add, Mul, Pow, Shl, Sub};
        use Builtin::{CountBags, CountTuples, FromDigits, Number, PowerMod};
        let grows = matches!(
            term.op,
            Op::Arith(Add | Sub | Mul | Pow | Shl)
                | Op::Fold(Fold::Numbers(Add))
                | Op::Apply(CountBags | CountTuples | FromDigits | Number | PowerMod)
                | Op::Worth
        );
        grows && !self.fits(term)
    }

    fn check_limits(&self) -> Result<()> {
        let (model, terms) = (self.model, self.terms());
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

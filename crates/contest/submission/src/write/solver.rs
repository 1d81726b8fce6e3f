//! States and their moves as code: the types, the look-ups, and the functions that a table or a search calls.

use grundy_rules::ir::{ArithOp, CompareOp};

use super::Writer;
use super::code::{Code, Form, Level, joined};
use crate::cost::result_bytes;
use crate::model::Scale;
use crate::term::{Op, Term, Ty};

impl<'m> Writer<'m> {
    fn field_type(&self, index: usize) -> Ty {
        self.model.vars.0[self.model.fields[index]].1.clone()
    }

    /// The narrower type in which a state keeps a field, if there is one.
    fn narrowed(&self, index: usize) -> Option<&'static str> {
        let fits = self.program.ranges.fields[index].range().magnitude() <= i32::MAX.into();
        (self.field_type(index) == Ty::Int && fits).then(|| self.integer(4))
    }

    pub fn result_type(&self) -> &'static str {
        self.integer(result_bytes(&self.program.ranges).min(self.int_bytes))
    }

    /// Whether some move keeps the turn.
    pub fn has_again(&self) -> bool {
        self.model.moves.walk().any(|term| term.op == Op::Worth && term.args[1].op != Op::Bool(false))
    }

    fn move_members(&self) -> [bool; 2] {
        [self.model.scale == Scale::Scores, self.has_again()]
    }

    pub fn alias(&mut self, name: &str, ty: &str, remark: &str) {
        let remark = if remark.is_empty() { String::new() } else { format!("  // {remark}") };
        if !self.is_python() {
            self.line(&self.pick(
                format!("using {name} = {ty};{remark}"),
                String::new(),
                format!("type {name} = {ty};{remark}"),
            ));
        }
    }

    /// The types and constants of a solver.
    pub fn solver_types(&mut self) {
        let (model, is_searched) = (self.model, self.program.table.is_none());
        if is_searched {
            let member =
                |index: usize| self.narrowed(index).map_or(self.type_name(&self.field_type(index)), str::to_owned);
            let scope = self.names.scope();
            let state = self.tuple_type((0..model.fields.len()).map(member).collect());
            let names = joined(self.field_names());
            self.names.end_scope(scope);
            self.alias("State", &state, &names);
        }
        if is_searched && model.scale != Scale::Values {
            let members =
                [("Int", "the gain"), ("bool", "whether the mover stays")].into_iter().zip(self.move_members());
            let members = [("State", "where it leads")].into_iter().chain(members.filter(|it| it.1).map(|it| it.0));
            let (types, remarks): (Vec<_>, Vec<_>) =
                members.map(|(ty, remark)| (ty.to_owned(), remark.to_owned())).unzip();
            self.alias("Move", &self.tuple_type(types), &joined(remarks));
        }
        let meaning = match model.scale {
            Scale::Values => "a Grundy value",
            Scale::Outcomes => "1 if the mover wins, -1 for a loss, 0 for a draw",
            Scale::Remoteness => "positive if the mover wins, and nearer to 0 by 1 for each move that is left",
            Scale::Scores => "the mover's final lead",
        };
        self.alias("Stored", self.result_type(), meaning);
        if let Some(best) = model.scale.best().filter(|_| is_searched && !model.is_loopy) {
            self.constant("BEST", &best.to_string());
        }
        if model.scale != Scale::Values && !model.is_stuck_worst() {
            let most = self.program.ranges.results.range().magnitude();
            self.constant(
                "NO_MOVE",
                &if most < 1 << 124 { self.number(&(-most - 1).into()).text } else { "-LARGEST".to_owned() },
            );
        }
    }

    fn constant(&mut self, name: &str, value: &str) {
        self.assign(&self.pick(format!("const Int {name}"), name.to_owned(), format!("const {name}: Int")), value);
    }

    /// A field that has the name of a part of the input is told apart by a prefix.
    pub(super) fn field_names(&mut self) -> Vec<String> {
        let own = self.model.fields.iter().map(|&field| self.model.vars.name(field));
        own.map(|name| self.names.take(&[name, &format!("my {name}")])).collect()
    }

    fn state(&mut self, fields: &[Term]) -> String {
        let fields = self.values(fields);
        let member = |(index, field): (usize, &Code)| match self.narrowed(index) {
            Some(narrow) if self.is_rust() && field.form != Form::Literal => self.cast(field, narrow).text,
            _ => self.owned(field),
        };
        let members = Vec::from_iter(fields.iter().enumerate().map(member));
        self.pick(format!("State({})", joined(members.clone())), self.tuple(members.clone()), self.tuple(members))
    }

    /// What a look-up gives for a position that a law of winners calls lost.
    fn loss(&self) -> i8 {
        if self.model.scale == Scale::Values { 0 } else { -1 }
    }

    /// The call of the law's function for a look-up.
    fn law_at(&mut self, lookup: &Term) -> Code {
        let ((columns, params), name) = self.model.law.as_ref().zip(self.law_name).expect("the program holds a law");
        let arguments = Vec::from_iter(columns.iter().map(|&column| lookup.args[column].clone()).chain(params.clone()));
        let is_cast = self.is_rust() && self.int_bytes > 8;
        let arguments =
            self.values(&arguments).into_iter().map(|it| if is_cast { self.cast(&it, "i64") } else { it }.text);
        let ty = if name == "wins" { Ty::Bool } else { Ty::Int };
        self.call(&format!("{}{name}", self.pick("law::", "", "law::")), Vec::from_iter(arguments), ty)
    }

    /// A comparison with 0 that only asks who wins, as the call of a law of winners.
    pub fn winner_by_law(&mut self, op: CompareOp, lookup: &Term, zero: &Term) -> Option<Code> {
        let [if_won, if_lost] = [1, self.loss()].map(|result| op.holds(&result, &0));
        (self.law_name == Some("wins") && lookup.op == Op::Lookup && zero.as_index() == Some(0) && if_won != if_lost)
            .then_some(())?;
        let wins = self.law_at(lookup);
        Some(if if_won { wins } else { self.not(&wins) })
    }

    /// A look-up, of whatever sort the plan makes it.
    pub fn of_solver(&mut self, term: &Term) -> Code {
        let (ty, is_values) = (term.ty.clone(), self.model.scale == Scale::Values);
        match (&term.op, &self.model.law) {
            (Op::Stored(line), _) => {
                let index = self.value(&term.args[0]);
                let cell = Code::place(self.table_name(*line) + &self.subscript(&index), ty);
                if self.is_rust() { self.cast(&cell, "Int") } else { Code { form: Form::Literal, ..cell } }
            }
            (Op::BestOf(window), _) => {
                let (name, stretch) = (self.of_data(&self.windows[*window]) + ".best_of", self.values(&term.args));
                self.cast(&self.call(&name, stretch.into_iter().map(|it| it.text), ty), "Int")
            }
            (Op::Lookup, Some(_)) => {
                let law = self.law_at(term);
                match self.law_name {
                    Some("wins") => self.ternary(&law, &self.number(&1.into()), &self.number(&self.loss().into())),
                    _ if self.int_bytes > 8 => self.cast(&law, "Int"),
                    _ => law,
                }
            }
            (Op::MoveResults, _) if self.program.table.is_some() => {
                let fields = self.values(&term.args);
                self.own_call("move_results", fields.into_iter().map(|field| field.text), ty)
            }
            (op, _) => {
                let name = match (op, is_values) {
                    (Op::Lookup, true) if self.is_in_moves => "value_if_known",
                    (Op::Lookup, true) => "value_of",
                    (Op::Lookup, false) => "result_of",
                    (_, true) => "values_of_moves",
                    _ => "move_results",
                };
                let state = Code::new(self.state(&term.args), Level::Atom, Ty::Stream);
                self.own_call(name, [self.borrowed(&state)], ty)
            }
        }
    }

    pub fn table_name(&self, line: Option<usize>) -> String {
        self.of_data(line.map_or("table", |line| &self.lines[line]))
    }

    /// A function of the fields, which it takes one by one in a table and as a state in a search.
    pub(super) fn of_fields(&mut self, name: &str, more: Option<String>, result: &Ty, body: impl FnOnce(&mut Self)) {
        let (scope, names, model) = (self.names.scope(), self.field_names(), self.model);
        let declared =
            Vec::from_iter(names.iter().enumerate().map(|(index, name)| self.argument(name, &self.field_type(index))));
        let is_tabled = self.program.table.is_some();
        let state = self.pick("const State& state", "state", "state: &State").to_owned();
        let arguments = if is_tabled { declared.iter().map(|it| it.0.clone()).collect() } else { vec![state] };
        self.function(name, arguments.into_iter().chain(more).collect(), Some(result), |this| {
            if this.is_python() && !is_tabled && !names.is_empty() {
                this.assign(&this.tuple(names.clone()), "state");
            }
            for (index, (_, code)) in declared.into_iter().enumerate() {
                let is_read = model.of_states().any(|term| term.uses(model.fields[index]));
                let member = Code::place(this.member(&Code::place("state".into(), Ty::Stream), index), code.ty.clone());
                let member =
                    if this.is_rust() && this.narrowed(index).is_some() { this.cast(&member, "Int") } else { member };
                let is_named = is_tabled || this.is_python() || !is_read;
                this.vars[model.fields[index]] = Some(if is_named { code } else { this.define(&code.text, &member) });
            }
            body(this);
        });
        self.names.end_scope(scope);
    }

    /// The best of the results that a stream yields, where `other` takes some of them off its hands.
    pub(super) fn best_of(
        &mut self,
        stream: &Term,
        is_whole: bool,
        has_moves: Option<&str>,
        other: &mut dyn FnMut(&mut Self, &Term) -> bool,
    ) {
        let (model, best) = (self.model, Code::place(self.names.take(&["best"]), Ty::Int));
        let start = if model.is_stuck_worst() { self.value(&model.stuck).text } else { "NO_MOVE".to_owned() };
        self.declare(&best.text, &Ty::Int, Some(&start));
        let top = model.scale.best();
        self.stream(stream, None, &mut |this, leaf| match &leaf.args[0] {
            result if other(this, result) => {}
            result if result.as_int().is_some() && result.as_int() == top.as_ref() => this.give(result),
            result => {
                this.accumulate(&best, ArithOp::Max, result, true);
                if let Some(top) = top.as_ref().filter(|_| result.as_int().is_none()) {
                    this.when(&format!("{} == {top}", best.text), &format!("return {top}"));
                }
            }
        });
        if is_whole && !model.is_stuck_worst() {
            let tests = [format!("{} == NO_MOVE", best.text)].into_iter().chain(has_moves.map(str::to_owned));
            self.test_block("if", &Vec::from_iter(tests).join(self.pick(" && ", " and ", " && ")), |this| {
                this.give(&model.stuck)
            });
        }
        self.last_result(&best);
    }

    fn give(&mut self, result: &Term) {
        let result = self.value(result);
        self.statement(&format!("return {}", result.text));
    }

    pub fn move_results(&mut self) {
        let all = self.model.moves.clone().collected(Ty::Int);
        self.of_fields("move_results", None, &all.ty, |this| {
            this.is_in_moves = true;
            let all = this.value(&all);
            this.is_in_moves = false;
            this.last_result(&all);
        });
    }

    /// Lists the moves that go on, and gives the best result of those that end the game.
    pub fn list_moves(&mut self) {
        let (scope, moves, members) = (self.names.scope(), self.names.take(&["moves"]), self.move_members());
        let declared = self.pick(format!("vector<Move>& {moves}"), moves.clone(), format!("{moves}: &mut Vec<Move>"));
        let is_empty = self.pick(format!("{moves}.empty()"), format!("not {moves}"), format!("{moves}.is_empty()"));
        self.comment("Lists the moves after which play goes on, and returns the best result without them.");
        self.of_fields("list_moves", Some(declared), &Ty::Int, |this| {
            this.best_of(&this.model.moves, true, Some(&is_empty), &mut |this, result| {
                let (Op::Worth, [gain, again, next]) = (&result.op, &result.args[..]) else { return false };
                if next.op != Op::Lookup {
                    return false;
                }
                let rest =
                    [gain, again].into_iter().zip(members).filter(|it| it.1).map(|(member, _)| this.value(member).text);
                let rest = Vec::from_iter(rest);
                let all = Vec::from_iter([this.state(&next.args)].into_iter().chain(rest));
                match this.pick(true, false, false) {
                    true => this.statement(&format!("{moves}.emplace_back({})", joined(all))),
                    false => this.push(&moves, &this.tuple(all)),
                }
                true
            });
        });
        self.names.end_scope(scope);
        if !self.model.is_loopy {
            self.worth_function(members);
        }
    }

    fn worth_function(&mut self, [has_gain, has_again]: [bool; 2]) {
        let (scope, names) = (self.names.scope(), ["step", "result"].map(|name| self.names.take(&[name])));
        let (step, (declared, result)) =
            (Code::place(names[0].clone(), Ty::Stream), self.argument(&names[1], &Ty::Int));
        let in_cpp =
            if has_gain || has_again { format!("const Move& {}", step.text) } else { "const Move&".to_owned() };
        let own = self.pick(in_cpp, step.text.clone(), format!("{}: &Move", step.text));
        self.comment("What a move is worth to its maker, given the result where it leads.");
        self.function("worth", vec![own, declared], Some(&Ty::Int), |this| {
            let gain = if has_gain { Code::place(this.member(&step, 1), Ty::Int) } else { this.number(&0.into()) };
            let again = if has_again {
                Err(Code::place(this.member(&step, 1 + usize::from(has_gain)), Ty::Bool))
            } else {
                Ok(false)
            };
            let worth = this.worth(gain, again, result);
            this.last_result(&worth);
        });
        self.names.end_scope(scope);
    }
}

//! A problem as one program: what it reads, the moves of a state, and what it prints.

use grundy_core::{Error, Int};

use crate::term::{Op, Term, Ty, Var};

/// The result of a lost position that has no move, where results tell remoteness. Each move brings it 1 nearer to 0.
pub const FAR: i32 = 1_000_000_000;

#[derive(Clone)]
pub struct Model {
    pub vars: Vars,
    pub globals: Vec<Global>,
    pub functions: Vec<Function>,
    pub cases: Cases,
    /// The number of the case.
    pub case: Var,
    /// A number of each case, and the most that these add up to.
    pub totals: Vec<(Term, Term)>,
    pub scale: Scale,
    /// What a state consists of. Several kinds share these, and the mover, if there are two, comes last.
    pub fields: Vec<Var>,
    pub traits: Vec<Traits>,
    /// The most letters that a word of the input chooses among.
    pub alphabet: usize,
    pub has_mover: bool,
    pub is_loopy: bool,
    /// Whether the fields make a state.
    pub exists: Term,
    /// Yields the value of each move, or what it is worth.
    pub moves: Term,
    /// The result of a state that has no move.
    pub stuck: Term,
    /// Further tables, each of which holds the best of a stream of results. See `lines.rs`.
    pub lines: Vec<Term>,
    /// Yields the words of one case.
    pub output: Term,
    /// Set where a law takes the place of the moves: the fields that it is a function of, and then these globals.
    pub law: Option<(Vec<usize>, Vec<Term>)>,
}

/// What holds of one field in every state.
#[derive(Clone, Copy)]
pub struct Traits {
    pub is_natural: bool,
    pub is_bag: bool,
}

/// The name and the type of each variable. A name that the rules do not give may be left empty.
#[derive(Clone, Default)]
pub struct Vars(pub Vec<(String, Ty)>);

/// What is worked out for each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Its Grundy value. A state is then one part.
    Values,
    /// 1, 0 or -1.
    Outcomes,
    /// The same, times [`FAR`] less the number of moves.
    Remoteness,
    Scores,
}

#[derive(Clone)]
pub struct Global {
    pub name: String,
    /// The first globals are the input, and their terms read it.
    pub value: Term,
    /// When it is read, if it is input.
    pub read: Option<Stage>,
}

/// How often something changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Constant,
    /// With the lines above the cases.
    Shared,
    Case,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub arguments: Vec<Var>,
    pub body: Term,
    pub is_recursive: bool,
}

#[derive(Clone)]
pub enum Cases {
    One,
    /// The term reads their number.
    Counted(Term),
    /// Until the input ends, or a case starts with items for which the term holds.
    Until(Option<Term>),
}

/// The stop for a problem that no program is written for.
pub fn unsupported(what: &str) -> Error {
    Error::out_of_reach(format!("no submission can be written yet where {what}"))
}

impl Vars {
    pub fn add(&mut self, name: &str, ty: Ty) -> (Var, Term) {
        self.0.push((name.to_owned(), ty));
        (self.0.len() - 1, self.term(self.0.len() - 1))
    }

    pub fn term(&self, var: Var) -> Term {
        Term::new(Op::Var(var), [], self.0[var].1.clone())
    }

    pub fn name(&self, var: Var) -> &str {
        &self.0[var].0
    }

    /// What `body` makes of a value that it may use many times.
    pub fn with_named(&mut self, name: &str, value: Term, body: impl FnOnce(&mut Vars, Term) -> Term) -> Term {
        let (var, named) = self.add(name, value.ty.clone());
        let body = body(self, named);
        value.named(var, body)
    }

    /// The stream that `body` makes of each item.
    pub fn for_each(&mut self, name: &str, list: Term, body: impl FnOnce(&mut Vars, Term) -> Term) -> Term {
        let (var, item) = self.add(name, list.ty.item());
        let body = body(self, item);
        list.for_each(var, body)
    }
}

impl Scale {
    /// The result of a state in which the game has ended in a win, a draw or a loss, some moves from here.
    pub fn result(self, sign: i8, moves: i32) -> Int {
        (i32::from(sign) * if self == Scale::Remoteness { FAR - moves } else { 1 }).into()
    }

    /// The result that no move can better, if there is one.
    pub fn best(self) -> Option<Int> {
        matches!(self, Scale::Outcomes | Scale::Remoteness).then(|| self.result(1, 1))
    }
}

impl Model {
    /// The terms that may use the fields.
    pub fn of_states(&self) -> impl Iterator<Item = &Term> {
        [&self.exists, &self.moves, &self.stuck].into_iter().chain(&self.lines)
    }

    /// Every term but those that read the input, with the variables.
    pub fn terms_mut(&mut self) -> (Vec<&mut Term>, &mut Vars) {
        let derived = self.globals.iter_mut().filter(|global| global.read.is_none()).map(|global| &mut global.value);
        let bodies = self.functions.iter_mut().map(|function| &mut function.body);
        let own = [&mut self.exists, &mut self.moves, &mut self.stuck, &mut self.output];
        (derived.chain(bodies).chain(own).chain(&mut self.lines).collect(), &mut self.vars)
    }

    pub fn change_terms(&mut self, mut change: impl FnMut(&mut Vars, Term) -> Term) {
        let (terms, vars) = self.terms_mut();
        for term in terms {
            *term = change(vars, std::mem::replace(term, Term::int(0)));
        }
    }

    pub fn global(&self, index: usize) -> Term {
        Term::new(Op::Global(index), [], self.globals[index].value.ty.clone())
    }

    /// A global that is worked out once, from a term that cannot fail.
    pub fn add_global(&mut self, name: &str, value: Term) -> Term {
        let known = self.globals.iter().position(|global| global.value.is_same(&value));
        let index = known.unwrap_or(self.globals.len());
        self.globals.extend(known.is_none().then(|| Global { name: name.to_owned(), value, read: None }));
        self.global(index)
    }

    /// The globals and the functions that some terms need, each after those that it needs itself.
    pub fn needed_by<'a>(&'a self, terms: impl IntoIterator<Item = &'a Term>) -> Vec<Op> {
        let named =
            |term: &'a Term| term.walk().map(|it| &it.op).filter(|op| matches!(op, Op::Global(_) | Op::Call(_)));
        let mut pending = Vec::from_iter(terms.into_iter().flat_map(named).map(|op| (op, false)));
        pending.reverse();
        let (mut begun, mut all) = (Vec::new(), Vec::new());
        while let Some((op, is_finished)) = pending.pop() {
            if is_finished {
                all.push(op.clone());
            } else if !begun.contains(&op) {
                begun.push(op);
                pending.push((op, true));
                pending.extend(named(self.definition(op)).map(|op| (op, false)));
            }
        }
        all
    }

    pub fn definition(&self, named: &Op) -> &Term {
        match *named {
            Op::Global(index) => &self.globals[index].value,
            Op::Call(index) => &self.functions[index].body,
            _ => unreachable!("only globals and functions have definitions"),
        }
    }

    /// All globals, each after those that it needs.
    pub fn globals_in_order(&self) -> Vec<usize> {
        let all = Vec::from_iter((0..self.globals.len()).map(|index| self.global(index)));
        self.needed_by(&all)
            .into_iter()
            .filter_map(|op| if let Op::Global(index) = op { Some(index) } else { None })
            .collect()
    }

    pub fn stage<'a>(&'a self, terms: impl IntoIterator<Item = &'a Term>) -> Stage {
        let stage = |op: Op| if let Op::Global(index) = op { self.globals[index].read } else { None };
        self.needed_by(terms).into_iter().filter_map(stage).max().unwrap_or(Stage::Constant)
    }

    /// Whether what is known of the states serves every one of several cases.
    pub fn shares_states(&self) -> bool {
        !matches!(self.cases, Cases::One) && self.stage(self.of_states()) < Stage::Case
    }

    /// Whether being stuck is as bad as any move, so that the best result may start there.
    pub fn is_stuck_worst(&self) -> bool {
        self.scale != Scale::Scores && self.stuck.as_int().is_some_and(|stuck| *stuck < Int::ZERO)
    }

    pub fn counts_moves(&self) -> bool {
        self.output.has(|op| *op == Op::MoveResults)
    }
}

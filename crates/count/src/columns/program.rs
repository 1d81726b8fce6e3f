//! The body of a loop as steps on columns of machine words, with one word for each item of a range.
//!
//! Every step is taken for every item, and none can fail. Where the interpreter would meet an error, a number too
//! large for a word or a value that is not at hand, the word is [`UNKNOWN`], and so is all that depends on it.

use std::hint::select_unpredictable as select;

use grundy_rules::ir::{ArithOp, Clause, CompareOp, Expr, KindId, Node, Query, Slot, UnaryOp};
use grundy_rules::{Impartial, Part, Rules, Type, Value, words};
use smallvec::SmallVec;

use crate::backend::{Backend, UNKNOWN};

/// The items of a column, in bits. A few dozen columns fit the fastest cache.
pub(super) const COLUMN_BITS: u32 = 8;

const MAX_STEPS: usize = 512;

type Column = [i64; 1 << COLUMN_BITS];

/// A step makes the column that has its own index, from earlier ones. A position stands for its value.
enum Step {
    Item,
    Const(i64),
    /// A name from around the loop.
    Outer(Slot),
    Unary(UnaryOp, usize),
    Arith(ArithOp, usize, usize),
    Compare(CompareOp, usize, usize),
    If(usize, usize, usize),
    /// With whether it is only compared with 0.
    Value(Impartial, KindId, Vec<usize>, bool),
}

pub(super) struct Program {
    steps: Vec<Step>,
    columns: Vec<Column>,
    result: usize,
}

/// The column of each name of a frame.
type Names = Vec<(Slot, usize)>;

impl Program {
    /// The item of some clauses without a `for` as `slot` varies, and `left_out` where a condition does not hold. If
    /// that `is_reserved`, an item that equals it is unknown.
    pub fn new(
        rules: &Rules,
        slot: Slot,
        clauses: &[Clause],
        item: &Expr,
        (left_out, is_reserved): (i64, bool),
    ) -> Option<Program> {
        let mut program = Program { steps: vec![Step::Item], columns: Vec::new(), result: 0 };
        let (mut names, mut tests) = (vec![(slot, 0)], Vec::new());
        for clause in clauses {
            let own = program.compile(rules, clause.expr(), &mut names)?;
            names.extend(if let Clause::Let(slot, _) = clause { Some((*slot, own)) } else { None });
            tests.push((own, matches!(clause, Clause::If(_))));
        }
        let (mut result, left_out) = (program.compile(rules, item, &mut names)?, program.push(Step::Const(left_out)));
        if is_reserved {
            let differs = program.push(Step::Compare(CompareOp::Ne, result, left_out));
            result = program.only_if(differs, result);
        }
        for (test, is_condition) in tests.into_iter().rev() {
            result = match (&program.steps[result], &program.steps[left_out]) {
                (Step::Const(1), Step::Const(0)) if is_condition => test,
                _ => program.push(Step::If(test, result, if is_condition { left_out } else { result })),
            };
        }
        let filled = |step: &Step| [if let Step::Const(word) = step { *word } else { UNKNOWN }; _];
        Some(Program { columns: program.steps.iter().map(filled).collect(), result, ..program })
    }

    fn push(&mut self, step: Step) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// A column that is unknown wherever `test` is not true.
    fn only_if(&mut self, test: usize, column: usize) -> usize {
        let unknown = self.push(Step::Const(UNKNOWN));
        self.push(Step::If(test, column, unknown))
    }

    fn compile(&mut self, rules: &Rules, expr: &Expr, names: &mut Names) -> Option<usize> {
        if self.steps.len() > MAX_STEPS || ![Type::INT, Type::BOOL, Type::POSITION].contains(&expr.ty) {
            return None;
        }
        let operands: Vec<usize> = match &expr.node {
            Node::Collect(_) | Node::Fold(..) | Node::Choices(..) => return None,
            Node::Let { slot, value, body } => {
                let value = self.compile(rules, value, names)?;
                names.push((*slot, value));
                vec![value, self.compile(rules, body, names)?]
            }
            Node::In(item, _) if item.ty == Type::INT => vec![self.compile(rules, item, names)?],
            _ => expr.children().into_iter().map(|child| self.compile(rules, child, names)).collect::<Option<_>>()?,
        };
        let step = match (&expr.node, &operands[..]) {
            (Node::Const(value), _) => Step::Const(word(value)),
            (Node::Nothing, _) => Step::Const(0),
            (Node::Local(slot), _) => match names.iter().rfind(|name| name.0 == *slot) {
                None if expr.ty != Type::POSITION => Step::Outer(*slot),
                known => return Some(known?.1),
            },
            (Node::AsInt(_) | Node::Query(Query::Value(_), _), &[own]) => return Some(own),
            (Node::Query(Query::Wins, about), &[own]) if rules.impartial().is_some() => {
                if let (Node::Part(..), Step::Value(.., is_outcome)) = (&about.node, &mut self.steps[own]) {
                    *is_outcome = true;
                }
                Step::Compare(CompareOp::Ne, own, self.push(Step::Const(0)))
            }
            (Node::Let { .. }, &[value, body]) => Step::If(value, body, body),
            (Node::Unary(op, _), &[own]) if *op != UnaryOp::IsPrime => Step::Unary(*op, own),
            (Node::Arith(op, ..), &[left, right]) => Step::Arith(*op, left, right),
            (Node::Plus(..), &[left, right]) => Step::Arith(ArithOp::BitXor, left, right),
            (Node::Compare(op, ..), &[left, right]) => Step::Compare(*op, left, right),
            (Node::Not(inner), &[own]) if matches!(inner.node, Node::Query(..)) => {
                // Nothing else reads the comparison that `wins` has just made.
                let Step::Compare(op, ..) = &mut self.steps[own] else { return None };
                *op = CompareOp::Eq;
                return Some(own);
            }
            (Node::Not(_), &[own]) => Step::Compare(CompareOp::Eq, own, self.push(Step::Const(0))),
            (Node::And(..), &[left, right]) => Step::If(left, right, left),
            (Node::Or(..), &[left, right]) => Step::If(left, left, right),
            (Node::If(..), &[test, then, otherwise]) => Step::If(test, then, otherwise),
            (Node::In(_, list), &[item]) => {
                let Node::Const(Value::List(members)) = &list.node else { return None };
                let mut found = self.push(Step::Compare(CompareOp::Ne, item, item));
                for member in Some(members).filter(|it| it.len() < MAX_STEPS)?.iter() {
                    let member = self.push(Step::Const(word(member)));
                    let is_equal = self.push(Step::Compare(CompareOp::Eq, item, member));
                    found = self.push(Step::Arith(ArithOp::BitOr, found, is_equal));
                }
                return Some(found);
            }
            (Node::Copies(..), &[count, value]) => {
                let [zero, one] = [0, 1].map(|word| self.push(Step::Const(word)));
                let is_natural = self.push(Step::Compare(CompareOp::Ge, count, zero));
                let is_odd = self.push(Step::Arith(ArithOp::BitAnd, count, one));
                Step::Arith(ArithOp::Mul, self.only_if(is_natural, is_odd), value)
            }
            (Node::Call(id, _), arguments) => {
                let function = rules.function(*id);
                function.inlined_size.filter(|&size| size < MAX_STEPS as u64)?;
                let body = self.compile(rules, &function.body, &mut arguments.iter().copied().enumerate().collect())?;
                return Some(arguments.iter().fold(body, |body, &argument| self.push(Step::If(argument, body, body))));
            }
            (Node::Part(kind, _), [first, others @ ..]) => {
                let mut first = *first;
                if let Some(condition) = &rules.kinds()[*kind].condition {
                    let exists = self.compile(rules, condition, &mut operands.iter().copied().enumerate().collect())?;
                    first = self.only_if(exists, first);
                }
                Step::Value(rules.impartial()?, *kind, [&[first], others].concat(), false)
            }
            _ => return None,
        };
        Some(self.push(step))
    }

    /// How many steps it takes for each item.
    pub fn work(&self) -> u64 {
        self.steps.iter().filter(|step| !matches!(step, Step::Const(_) | Step::Outer(_))).count() as u64
    }

    /// Whether the names from around the loop are surely those that it has read.
    pub fn is_entered(&self, frame: &[Value]) -> bool {
        self.steps.iter().zip(&self.columns).all(|(step, column)| {
            !matches!(step, Step::Outer(slot) if column[0] == UNKNOWN || column[0] != word(&frame[*slot]))
        })
    }

    /// Reads the names from around the loop.
    pub fn enter(&mut self, frame: &[Value]) {
        for (step, column) in self.steps.iter().zip(&mut self.columns) {
            if let Step::Outer(slot) = step {
                column.fill(word(&frame[*slot]));
            }
        }
    }

    /// The results for `length` items from `first` on.
    pub fn run(&mut self, first: i64, length: usize, backend: &dyn Backend) -> &[i64] {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn in_vectors<'p>(program: &'p mut Program, first: i64, length: usize, backend: &dyn Backend) -> &'p [i64] {
                program.take_steps(first, length, backend)
            }
            #[allow(unsafe_code)]
            // SAFETY: the processor has just been found to have AVX2.
            return unsafe { in_vectors(self, first, length, backend) };
        }
        self.take_steps(first, length, backend)
    }

    #[inline(always)]
    fn take_steps(&mut self, first: i64, length: usize, backend: &dyn Backend) -> &[i64] {
        for (index, step) in self.steps.iter().enumerate() {
            let (earlier, later) = self.columns.split_at_mut(index);
            let (out, at) = (&mut later[0][..length], |column: usize| &earlier[column][..length]);
            // Each operation gets a loop of its own, with no choice left in it.
            macro_rules! each {
                ($op:expr, $a:expr, $b:expr, $apply:expr, $($known:path),*) => {
                    match $op {
                        $($known => zip(out, $a, $b, |a, b| $apply($known, a, b)),)*
                        #[allow(unreachable_patterns)]
                        other => zip(out, $a, $b, |a, b| $apply(other, a, b)),
                    }
                };
            }
            match *step {
                Step::Const(_) | Step::Outer(_) => {}
                Step::Item => out.iter_mut().zip(first..).for_each(|(out, item)| *out = item),
                Step::Unary(op, a) => zip(out, at(a), at(a), |a, _| words::unary(op, a)),
                Step::Arith(op, a, b) => {
                    use ArithOp::*;
                    each!(op, at(a), at(b), words::arithmetic, Add, Sub, Mul, Div, Mod, BitAnd, BitXor, Shr)
                }
                Step::Compare(op, a, b) => {
                    use CompareOp::*;
                    let holds = |op: CompareOp, a: i64, b: i64| Some(op.holds(&a, &b).into());
                    each!(op, at(a), at(b), holds, Eq, Ne, Lt, Le, Gt, Ge)
                }
                Step::If(test, then, otherwise) => {
                    for (((out, &test), &then), &otherwise) in
                        out.iter_mut().zip(at(test)).zip(at(then)).zip(at(otherwise))
                    {
                        *out = select(test == UNKNOWN, UNKNOWN, select(test == 0, otherwise, then));
                    }
                }
                Step::Value(impartial, kind, ref fields, is_outcome) => {
                    let fields: SmallVec<[&[i64]; 4]> = fields.iter().map(|&field| at(field)).collect();
                    match is_outcome {
                        true => backend.outcomes_at_hand(impartial, kind, &fields, out),
                        false => backend.values_at_hand(impartial, kind, &fields, out),
                    }
                }
            }
        }
        &self.columns[self.result][..length]
    }

    /// The first field that differs between the first two items of the last run, of the first part that has one.
    pub fn moving_field(&self) -> Option<usize> {
        self.steps.iter().find_map(|step| {
            let Step::Value(_, _, fields, _) = step else { return None };
            fields.iter().position(|&field| self.columns[field][0] != self.columns[field][1])
        })
    }

    /// The parts whose values the first item of the last run lacked, and for each whether its winner would do.
    pub fn lacking(&self) -> impl Iterator<Item = (Part, bool)> {
        self.steps.iter().zip(&self.columns).filter_map(|(step, own)| {
            let Step::Value(_, kind, fields, is_outcome) = step else { return None };
            let fields = fields.iter().map(|&field| self.columns[field][0]);
            let is_lacking = own[0] == UNKNOWN && fields.clone().all(|field| field >= 0);
            is_lacking.then(|| (Part::of_ints(*kind, fields), *is_outcome))
        })
    }
}

pub(super) fn word(value: &Value) -> i64 {
    match value {
        Value::Bool(truth) => (*truth).into(),
        other => other.as_int().and_then(|number| number.try_into().ok()).unwrap_or(UNKNOWN),
    }
}

#[inline(always)]
fn zip(out: &mut [i64], left: &[i64], right: &[i64], apply: impl Fn(i64, i64) -> Option<i64>) {
    for ((out, &a), &b) in out.iter_mut().zip(left).zip(right) {
        *out = select((a == UNKNOWN) | (b == UNKNOWN), UNKNOWN, apply(a, b).unwrap_or(UNKNOWN));
    }
}

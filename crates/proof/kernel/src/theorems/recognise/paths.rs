//! Running rules on a heap of unknown size.
//!
//! A `for` name becomes a variable and a condition forks the path, so the paths through a rule describe its moves
//! exactly, for every heap. Anything that is not linear, or that could be an error, gives `None`.

use grundy_core::Int;
use grundy_rules::ir::{ArithOp, Clause, CompareOp, Expr, KindId, ListOp, Node, Slot, UnaryOp};
use grundy_rules::{Rules, Type, Value};

use super::effort::Effort;
use super::linear::{Region, SmallLinear, Variable};

/// No effort suffices for a list with more runs than this, so none is spent on it.
const MOST_RUNS: usize = 20_000;

/// One way through some clauses and conditions.
#[derive(Clone)]
pub(super) struct Path {
    /// The values of the variables that take this way.
    pub region: Region,
    /// The value of each name. A boolean is 0 or 1.
    frame: Vec<Option<SmallLinear>>,
    last_variable: Variable,
}

/// Each path that an evaluation can take, with its result there.
type Forks<T> = Vec<(Path, T)>;

impl Path {
    /// The start of a rule or condition whose one field is `heap`. Variables after that one are free for use.
    pub fn start(heap: Variable) -> Path {
        let mut region = Region::default();
        region.require(SmallLinear::variable(heap));
        Path { region, frame: vec![Some(SmallLinear::variable(heap))], last_variable: heap }
    }

    fn new_variable(&mut self) -> SmallLinear {
        self.last_variable += 1;
        SmallLinear::variable(self.last_variable)
    }

    fn bound(mut self, slot: Slot, value: SmallLinear) -> Path {
        self.frame.resize(self.frame.len().max(slot + 1), None);
        self.frame[slot] = Some(value);
        self
    }

    /// Any number from `low` to `high`.
    fn any_between(mut self, low: &SmallLinear, high: &SmallLinear) -> Option<(Path, SmallLinear)> {
        let number = if low == high { low.clone() } else { self.new_variable() };
        self.region.require_between(low, &number, high)?;
        Some((self, number))
    }

    /// The quotient, rounded down. It has exactly one value at each point, so the path does not fork.
    fn divide(&mut self, dividend: &SmallLinear, divisor: i128) -> Option<SmallLinear> {
        let (dividend, divisor) =
            (dividend.times(divisor.signum())?, Some(divisor.abs()).filter(|&divisor| divisor > 0)?);
        if let Some(dividend) = dividend.as_constant() {
            return Some(SmallLinear::constant(dividend.div_euclid(divisor)));
        }
        let quotient = self.new_variable();
        let multiple = quotient.times(divisor)?;
        self.region.require_between(&multiple, &dividend, &multiple.offset(divisor - 1)?)?;
        Some(quotient)
    }

    /// Forks on whether `form >= 0`.
    fn fork(self, form: SmallLinear) -> Option<Forks<bool>> {
        let (mut yes, mut no) = (self.clone(), self);
        no.region.require(form.opposite()?);
        yes.region.require(form);
        Some([(yes, true), (no, false)].into_iter().filter(|(path, _)| !path.region.is_contradictory()).collect())
    }
}

pub(super) struct Explorer<'a> {
    pub rules: &'a Rules,
    /// The only kind that a result may hold.
    pub kind: KindId,
    pub effort: &'a Effort,
}

impl Explorer<'_> {
    /// Continues each path with `step`.
    fn then<A, B>(&self, forks: Forks<A>, mut step: impl FnMut(Path, A) -> Option<Forks<B>>) -> Option<Forks<B>> {
        let mut results = Vec::new();
        for (path, value) in forks {
            // Each way to a path pays for copying it, which bounds the memory as well.
            let size = 4 + path.region.bounds().len() + path.frame.len();
            let next = step(path, value)?;
            self.effort.spend(size * next.len().max(1))?;
            results.extend(next);
        }
        Some(results)
    }

    pub fn clauses(&self, clauses: &[Clause], path: Path) -> Option<Forks<()>> {
        clauses.iter().try_fold(vec![(path, ())], |paths, clause| {
            self.then(paths, |path, ()| {
                let bind = |slot, forks: Forks<SmallLinear>| {
                    forks.into_iter().map(|(path, value)| (path.bound(slot, value), ())).collect()
                };
                Some(match clause {
                    Clause::For(slot, list) => bind(*slot, self.items(list, path)?),
                    Clause::Let(slot, value) => bind(*slot, self.number(value, path)?),
                    Clause::If(condition) => self
                        .condition(condition, path)?
                        .into_iter()
                        .filter_map(|(path, holds)| holds.then_some((path, ())))
                        .collect(),
                })
            })
        })
    }

    /// The size of each heap in a position, with its number of copies.
    pub fn position(&self, expr: &Expr, path: Path) -> Option<Forks<Vec<(SmallLinear, usize)>>> {
        match &expr.node {
            Node::Nothing => Some(vec![(path, Vec::new())]),
            Node::Part(kind, fields) if *kind == self.kind => {
                Some(map(self.number(&fields[0], path)?, |size| vec![(size, 1)]))
            }
            Node::Plus(left, right) => self.then(self.position(left, path)?, |path, left| {
                self.effort.spend(left.len())?;
                Some(map(self.position(right, path)?, |right| [left.clone(), right].concat()))
            }),
            Node::Copies(count, position) => self.then(self.number(count, path)?, |path, count| {
                let count = usize::try_from(count.as_constant()?).ok()?;
                let copied = |(size, copies): (SmallLinear, usize)| (size, copies.saturating_mul(count));
                Some(map(self.position(position, path)?, |heaps| heaps.into_iter().map(copied).collect()))
            }),
            _ => self.control(expr, path, &|expr, path| self.position(expr, path)),
        }
    }

    /// `if`, `let` and calls, whose result may have any type.
    fn control<T>(
        &self,
        expr: &Expr,
        path: Path,
        evaluate: &dyn Fn(&Expr, Path) -> Option<Forks<T>>,
    ) -> Option<Forks<T>> {
        match &expr.node {
            Node::If(condition, yes, no) => {
                self.then(self.condition(condition, path)?, |path, holds| evaluate(if holds { yes } else { no }, path))
            }
            Node::Let { slot, value, body } => {
                self.then(self.number(value, path)?, |path, value| evaluate(body, path.bound(*slot, value)))
            }
            Node::Call(function, arguments) => {
                let function =
                    Some(self.rules.function(*function)).filter(|function| function.inlined_size.is_some())?;
                let frames = arguments.iter().try_fold(vec![(path, Vec::new())], |frames, argument| {
                    self.then(frames, |path, frame| {
                        Some(map(self.number(argument, path)?, |value| [frame.clone(), vec![Some(value)]].concat()))
                    })
                })?;
                self.then(frames, |mut path, frame| {
                    let caller = std::mem::replace(&mut path.frame, frame);
                    let mut results = evaluate(&function.body, path)?;
                    results.iter_mut().for_each(|(path, _)| path.frame.clone_from(&caller));
                    Some(results)
                })
            }
            _ => None,
        }
    }

    /// Any one item of a list.
    fn items(&self, list: &Expr, path: Path) -> Option<Forks<SmallLinear>> {
        match &list.node {
            Node::Const(value) => self.then(vec![(path, self.runs(value)?)], |path, runs| {
                self.effort.spend(runs.len() * path.region.bounds().len())?;
                runs.into_iter()
                    .map(|(low, high)| {
                        path.clone().any_between(&SmallLinear::constant(low), &SmallLinear::constant(high))
                    })
                    .collect()
            }),
            Node::Range(low, high) => {
                self.both(low, high, path, |path, low, high| Some(vec![path.any_between(&low, &high)?]))
            }
            Node::List(items) => self.each(items, &path, |item, path| self.number(item, path)),
            Node::ListOp(ListOp::Distinct | ListOp::Sorted | ListOp::Reversed | ListOp::Join, lists) => {
                self.each(lists, &path, |list, path| self.items(list, path))
            }
            Node::Collect(inner) => {
                self.then(self.clauses(&inner.clauses, path)?, |path, ()| self.number(&inner.item, path))
            }
            _ => self.control(list, path, &|list, path| self.items(list, path)),
        }
    }

    fn runs(&self, list: &Value) -> Option<Vec<(i128, i128)>> {
        self.effort.spend(list.as_list()?.len() / 2)?;
        runs(list)
    }

    fn each(
        &self,
        exprs: &[Expr],
        path: &Path,
        evaluate: impl Fn(&Expr, Path) -> Option<Forks<SmallLinear>>,
    ) -> Option<Forks<SmallLinear>> {
        self.then(vec![(path.clone(), ())], |path, ()| {
            exprs.iter().try_fold(Vec::new(), |mut forks, expr| {
                self.effort.spend(1 + path.region.bounds().len())?;
                forks.extend(evaluate(expr, path.clone())?);
                Some(forks)
            })
        })
    }

    fn both<T>(
        &self,
        left: &Expr,
        right: &Expr,
        path: Path,
        step: impl Fn(Path, SmallLinear, SmallLinear) -> Option<Forks<T>>,
    ) -> Option<Forks<T>> {
        self.then(self.number(left, path)?, |path, left| {
            self.then(self.number(right, path)?, |path, right| step(path, left.clone(), right))
        })
    }

    fn number(&self, expr: &Expr, path: Path) -> Option<Forks<SmallLinear>> {
        let as_number = |holds: bool| SmallLinear::constant(holds.into());
        match &expr.node {
            Node::Const(Value::Int(value)) => Some(vec![(path, SmallLinear::constant(small(value)?))]),
            Node::Local(slot) => path.frame.get(*slot)?.clone().map(|value| vec![(path, value)]),
            Node::AsInt(condition) => Some(map(self.condition(condition, path)?, as_number)),
            Node::Unary(op @ (UnaryOp::Neg | UnaryOp::Abs), operand) => {
                self.then(self.number(operand, path)?, |path, value| {
                    let negated = value.times(-1)?;
                    if *op == UnaryOp::Neg {
                        Some(vec![(path, negated)])
                    } else {
                        arithmetic(ArithOp::Max, path, value, negated)
                    }
                })
            }
            Node::Arith(op, left, right) => {
                self.both(left, right, path, |path, left, right| arithmetic(*op, path, left, right))
            }
            _ if expr.ty == Type::BOOL => Some(map(self.condition(expr, path)?, as_number)),
            _ => self.control(expr, path, &|expr, path| self.number(expr, path)),
        }
    }

    pub fn condition(&self, expr: &Expr, path: Path) -> Option<Forks<bool>> {
        let unless = |settled: bool, first: &Expr, second: &Expr, path| {
            self.then(self.condition(first, path)?, |path, holds| {
                if holds == settled { Some(vec![(path, holds)]) } else { self.condition(second, path) }
            })
        };
        match &expr.node {
            Node::Const(Value::Bool(holds)) => Some(vec![(path, *holds)]),
            Node::Local(slot) => path.frame.get(*slot)?.as_ref()?.as_constant().map(|value| vec![(path, value != 0)]),
            Node::Not(inner) => Some(map(self.condition(inner, path)?, |holds| !holds)),
            Node::And(first, second) => unless(false, first, second, path),
            Node::Or(first, second) => unless(true, first, second, path),
            Node::Compare(op, left, right) => {
                self.both(left, right, path, |path, left, right| self.compare(*op, path, &left, &right))
            }
            Node::In(item, list) => self.then(self.number(item, path)?, |path, item| self.contains(list, &item, path)),
            _ => self.control(expr, path, &|expr, path| self.condition(expr, path)),
        }
    }

    fn compare(&self, op: CompareOp, path: Path, left: &SmallLinear, right: &SmallLinear) -> Option<Forks<bool>> {
        let excess = left.plus(-1, right)?;
        match op {
            CompareOp::Ge => path.fork(excess),
            CompareOp::Gt => path.fork(excess.offset(-1)?),
            CompareOp::Le => path.fork(excess.times(-1)?),
            CompareOp::Lt => path.fork(excess.opposite()?),
            CompareOp::Eq => self.within(path, left, &[(right.clone(), right.clone())]),
            CompareOp::Ne => Some(map(self.compare(CompareOp::Eq, path, left, right)?, |equal| !equal)),
        }
    }

    fn contains(&self, list: &Expr, item: &SmallLinear, path: Path) -> Option<Forks<bool>> {
        match &list.node {
            Node::Const(value) => {
                let runs = self
                    .runs(value)?
                    .into_iter()
                    .map(|(low, high)| (SmallLinear::constant(low), SmallLinear::constant(high)));
                self.within(path, item, &runs.collect::<Vec<_>>())
            }
            Node::Range(low, high) => {
                self.both(low, high, path, |path, low, high| self.within(path, item, &[(low, high)]))
            }
            Node::List(members) => members.iter().try_fold(vec![(path, false)], |forks, member| {
                self.then(forks, |path, found| {
                    self.then(self.number(member, path)?, |path, member| {
                        if found { Some(vec![(path, true)]) } else { self.compare(CompareOp::Eq, path, item, &member) }
                    })
                })
            }),
            _ => None,
        }
    }

    /// Forks on whether `item` is in one of some ascending ranges.
    fn within(&self, path: Path, item: &SmallLinear, ranges: &[(SmallLinear, SmallLinear)]) -> Option<Forks<bool>> {
        let (mut forks, mut beyond) = (Vec::new(), path);
        for (low, high) in ranges {
            self.effort.spend(2 * beyond.region.bounds().len())?;
            let (mut before, mut inside) = (beyond.clone(), beyond.clone());
            before.region.require(item.plus(-1, low)?.opposite()?);
            inside.region.require_between(low, item, high)?;
            beyond.region.require(high.plus(-1, item)?.opposite()?);
            forks.extend([(before, false), (inside, true)]);
        }
        forks.push((beyond, false));
        forks.retain(|(path, _)| !path.region.is_contradictory());
        Some(forks)
    }
}

fn map<A, B>(forks: Forks<A>, change: impl Fn(A) -> B) -> Forks<B> {
    forks.into_iter().map(|(path, value)| (path, change(value))).collect()
}

fn arithmetic(op: ArithOp, mut path: Path, left: SmallLinear, right: SmallLinear) -> Option<Forks<SmallLinear>> {
    let power_of_two = |exponent: i128| (0..100).contains(&exponent).then(|| 1 << exponent);
    let result = match (op, left.as_constant(), right.as_constant()) {
        (ArithOp::Min | ArithOp::Max, ..) => {
            let forks = path.fork(left.plus(-1, &right)?)?;
            return Some(map(
                forks,
                |larger| if larger == (op == ArithOp::Max) { left.clone() } else { right.clone() },
            ));
        }
        (ArithOp::Add, ..) => left.plus(1, &right)?,
        (ArithOp::Sub, ..) => left.plus(-1, &right)?,
        (ArithOp::Mul, Some(factor), _) => right.times(factor)?,
        (ArithOp::Mul, _, Some(factor)) => left.times(factor)?,
        (ArithOp::Div, _, Some(divisor)) => path.divide(&left, divisor)?,
        (ArithOp::Mod, _, Some(divisor)) => left.plus(-divisor, &path.divide(&left, divisor)?)?,
        (ArithOp::Shl, _, Some(shift)) => left.times(power_of_two(shift)?)?,
        (ArithOp::Shr, _, Some(shift)) => path.divide(&left, power_of_two(shift)?)?,
        _ => return None,
    };
    Some(vec![(path, result)])
}

fn small(value: &Int) -> Option<i128> {
    i128::try_from(value).ok().filter(|value| value.unsigned_abs() < 1 << 100)
}

/// The items of a constant list of integers, as ascending ranges.
fn runs(list: &Value) -> Option<Vec<(i128, i128)>> {
    let mut items: Vec<i128> = list.as_list()?.iter().map(|item| small(item.as_int()?)).collect::<Option<_>>()?;
    items.sort_unstable();
    let runs = items.chunk_by(|a, b| b - a <= 1).map(|run| (run[0], run[run.len() - 1]));
    Some(runs.take(MOST_RUNS + 1).collect::<Vec<_>>()).filter(|runs| runs.len() <= MOST_RUNS)
}

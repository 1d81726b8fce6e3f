//! A loop with everything that does not vary taken out as an input.

use dashu_int::ops::Abs;
use grundy_core::{Error, Int, Result};
use grundy_rules::ir::{ArithOp, CompareOp, Comprehension, Expr, FoldOp, Node, Query, Slot, UnaryOp};
use grundy_rules::{Impartial, Rules, Type, Value};

use crate::polynomial::reduce_factors;
use crate::syntax::{declared_slot, free_slots, is_same, sum_of, summands, value_of};

/// Constants up to this size cost an automaton less than a track would.
const SMALL: u32 = 64;

/// The most nodes of a loop that is compiled.
const MAX_NODES: usize = 5000;

pub(super) struct Input {
    pub expr: Expr,
    /// Whether it is a number that is only added, compared or taken apart, so that an automaton can read it.
    pub may_be_track: bool,
}

/// What a compilation knows of one input.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Fixed {
    Value(Value),
    /// Only the sign; the magnitude is a track.
    Track {
        is_negative: bool,
    },
}

pub(super) struct Template {
    pub original: Comprehension,
    /// The loop, which reads input `i` from the slot `first_input + i`.
    pub body: Comprehension,
    pub first_input: Slot,
    pub inputs: Vec<Input>,
}

struct Lifter {
    impartial: Option<Impartial>,
    /// The slots that the loop declares.
    own_slots: Vec<Slot>,
    first_input: Slot,
    inputs: Vec<Input>,
}

impl Template {
    /// `slots` is the size of the frame around the loop.
    pub fn new(original: Comprehension, slots: usize, rules: &Rules) -> Result<Template> {
        if original.exprs().flat_map(Expr::walk).nth(MAX_NODES).is_some() {
            return Err(Error::out_of_reach("it is too long to compile"));
        }
        let mut own_slots: Vec<Slot> = original.clauses.iter().filter_map(declared_slot).collect();
        for expr in original.exprs().flat_map(Expr::walk) {
            match &expr.node {
                Node::Let { slot, .. } => own_slots.push(*slot),
                Node::Collect(inner) | Node::Fold(_, inner) | Node::Choices(_, _, inner) => {
                    own_slots.extend(inner.clauses.iter().filter_map(declared_slot));
                }
                _ => {}
            }
        }
        let mut lifter = Lifter { impartial: rules.impartial(), own_slots, first_input: slots, inputs: Vec::new() };
        let mut body = original.clone();
        body.exprs_mut().for_each(|expr| lifter.lift(expr, true));
        Ok(Template { original, body, first_input: slots, inputs: lifter.inputs })
    }
}

fn is_small(number: &Int) -> bool {
    number.abs() <= SMALL.into()
}

impl Lifter {
    fn varies(&self, expr: &Expr) -> bool {
        free_slots(expr).iter().any(|slot| self.own_slots.contains(slot))
    }

    /// `is_linear` says whether a track may stand in this place.
    fn lift(&mut self, expr: &mut Expr, is_linear: bool) {
        let varies = self.varies(expr);
        let is_kept = match &expr.node {
            Node::Const(Value::Int(number)) => !is_linear || is_small(number),
            Node::Const(_)
            | Node::Nothing
            | Node::Part(..)
            | Node::Plus(..)
            | Node::Copies(..)
            | Node::Fold(FoldOp::Gather, _)
            | Node::Range(..)
            | Node::List(_) => true,
            // One track serves n, n - 1 and 2 * n.
            Node::Arith(ArithOp::Add | ArithOp::Sub, ..) | Node::Unary(UnaryOp::Neg, _) => varies || is_linear,
            Node::Arith(ArithOp::Mul, a, b) => {
                varies || (is_linear && [a, b].iter().any(|side| side.as_int().is_some_and(is_small)))
            }
            _ => varies,
        };
        if !is_kept {
            *expr = self.input(expr, is_linear && expr.ty == Type::INT);
            return;
        }
        if varies {
            self.take_out_constant_parts(expr);
            reduce_factors(expr);
        }
        let linear = linear_operands(expr, varies);
        expr.children_mut()
            .into_iter()
            .enumerate()
            .for_each(|(index, child)| self.lift(child, linear.get(index) != Some(&false)));
    }

    /// Under normal play, only the value of the parts that do not vary matters, and they need no law.
    fn take_out_constant_parts(&self, expr: &mut Expr) {
        let Node::Query(query @ (Query::Value(_) | Query::Wins), position) = &expr.node else { return };
        let (varying, constant): (Vec<&Expr>, _) =
            summands(position).into_iter().partition(|summand| self.varies(summand));
        let Some(impartial) = self.impartial.filter(|_| !constant.is_empty()) else { return };
        let [varying, constant] =
            [varying, constant].map(|parts| Box::new(value_of(impartial, sum_of(parts, position))));
        expr.node = match query {
            Query::Value(_) => Node::Arith(ArithOp::BitXor, varying, constant),
            _ => Node::Compare(CompareOp::Ne, varying, constant),
        };
    }

    /// An expression that reads the input for `expr`, which is shared with any that is plainly the same.
    fn input(&mut self, expr: &Expr, may_be_track: bool) -> Expr {
        let mut offsets = self.inputs.iter().enumerate().filter(|(_, input)| input.may_be_track == may_be_track);
        let known = offsets.find_map(|(index, input)| Some((index, self.offset(expr, &input.expr)?)));
        let (index, offset) = known.unwrap_or_else(|| {
            self.inputs.push(Input { expr: expr.clone(), may_be_track });
            (self.inputs.len() - 1, Int::ZERO)
        });
        let read = Expr::new(Node::Local(self.first_input + index), expr.ty, expr.span);
        if offset.is_zero() {
            return read;
        }
        Expr::new(Node::Arith(ArithOp::Add, Box::new(read), Box::new(Expr::int(offset, expr.span))), expr.ty, expr.span)
    }

    /// By how much `expr` exceeds `other`, if that is plain and small.
    fn offset(&self, expr: &Expr, other: &Expr) -> Option<Int> {
        match (&expr.node, &other.node) {
            (Node::Const(Value::Int(a)), Node::Const(Value::Int(b))) => Some(a - b).filter(is_small),
            (Node::Local(a), Node::Local(b)) => (a == b).then_some(Int::ZERO),
            (Node::Arith(..), Node::Arith(..)) => is_same(expr, other).then_some(Int::ZERO),
            _ => None,
        }
    }
}

/// For the first operands, whether a track may stand there. It may in all the others.
fn linear_operands(expr: &Expr, varies: bool) -> &'static [bool] {
    match &expr.node {
        Node::Arith(ArithOp::Mul, ..) if !varies => &[],
        Node::Arith(ArithOp::Mul | ArithOp::Div | ArithOp::Mod | ArithOp::Pow | ArithOp::Shl | ArithOp::Gcd, ..) => {
            &[false, false]
        }
        Node::Arith(ArithOp::Shr, ..) => &[true, false],
        Node::Copies(..) => &[false],
        _ => &[],
    }
}

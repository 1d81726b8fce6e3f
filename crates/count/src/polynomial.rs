//! The item of a sum, as a sum of products of factors that an automaton can follow.

use grundy_core::Int;
use grundy_rules::Type;
use grundy_rules::ir::{ArithOp, Clause, Expr, FoldOp, Node, UnaryOp};

use crate::syntax::list_of;

/// The most factors of one product. A count keeps a number for each subset of them.
const MAX_DEGREE: usize = 6;

const MAX_PRODUCTS: usize = 32;

/// The largest modulus of a product whose factors vary. Each remainder of one factor is a case of its own.
const MAX_MODULUS: u32 = 128;

/// The largest power that is worked out in full although only its remainder is wanted.
const MAX_EXPONENT: u32 = 100;

/// The most nodes of an item once its names are written out.
const MAX_NODES: usize = 2000;

/// A sum of products, divided exactly by a constant.
#[derive(Clone)]
pub(crate) struct Polynomial {
    /// Each is a list of factors.
    products: Vec<Vec<Expr>>,
    pub over: Int,
}

impl Polynomial {
    /// Multiplies out an expression just far enough that no factor holds a product.
    pub fn of(item: &Expr) -> Polynomial {
        Polynomial::multiplied_out(item).unwrap_or_else(|| Polynomial::whole(item))
    }

    pub fn is_lone_factor(&self) -> bool {
        matches!(&self.products[..], [only] if only.len() == 1)
    }

    /// The products as a list of lists; `near` lends its span.
    pub fn written(&self, near: &Expr) -> Expr {
        list_of(self.products.iter().map(|factors| list_of(factors.clone(), near)).collect(), near)
    }

    fn whole(expr: &Expr) -> Polynomial {
        Polynomial { products: vec![vec![expr.clone()]], over: Int::ONE }
    }

    /// The most factors of a product that are not constants.
    fn degree(&self) -> usize {
        let degree = |product: &Vec<Expr>| product.iter().filter(|factor| factor.as_int().is_none()).count();
        self.products.iter().map(degree).max().unwrap_or(0)
    }

    /// `None` if there is nothing to multiply out, or too much.
    fn multiplied_out(expr: &Expr) -> Option<Polynomial> {
        let (of, multiplied_out) = (Polynomial::of, Polynomial::multiplied_out);
        let either = |left: &Expr, right: &Expr| match (multiplied_out(left), multiplied_out(right)) {
            (None, None) => None,
            (a, b) => Some((a.unwrap_or_else(|| Self::whole(left)), b.unwrap_or_else(|| Self::whole(right)))),
        };
        let polynomial = match &expr.node {
            Node::Arith(ArithOp::Mul, left, right) => of(left).times(&of(right)),
            Node::Arith(ArithOp::Pow, base, exponent) => {
                let exponent =
                    usize::try_from(exponent.as_int()?).ok().filter(|exponent| (1..=MAX_DEGREE).contains(exponent))?;
                let base = of(base);
                (1..exponent).try_fold(base.clone(), |power, _| power.times(&base).if_small())?
            }
            Node::Unary(UnaryOp::Neg, operand) => multiplied_out(operand)?.scaled(&Int::NEG_ONE),
            Node::Arith(ArithOp::Add, left, right) => either(left, right).map(|(a, b)| a.plus(b))?,
            Node::Arith(ArithOp::Sub, left, right) => {
                either(left, right).map(|(a, b)| a.plus(b.scaled(&Int::NEG_ONE)))?
            }
            Node::Arith(ArithOp::Div, number, divisor) if divisor.as_int().is_some_and(is_small_modulus) => {
                let whole = multiplied_out(number).filter(|whole| whole.degree() > 1)?;
                let rest = Self::whole(&arith(ArithOp::Mod, (**number).clone(), (**divisor).clone()));
                let multiple = whole.plus(rest.scaled(&Int::NEG_ONE));
                Polynomial { over: multiple.over * divisor.as_int()?, products: multiple.products }
            }
            Node::If(condition, then, otherwise) => {
                let (then, otherwise) = either(then, otherwise).filter(|(a, b)| a.degree().max(b.degree()) > 1)?;
                let negation = Expr::new(Node::Not(condition.clone()), Type::BOOL, condition.span);
                then.only_if(condition).plus(otherwise.only_if(&negation))
            }
            _ => return None,
        };
        polynomial.if_small()
    }

    fn if_small(self) -> Option<Polynomial> {
        (self.products.len() <= MAX_PRODUCTS && self.degree() <= MAX_DEGREE).then_some(self)
    }

    fn times(&self, other: &Polynomial) -> Polynomial {
        let pairs = self.products.iter().flat_map(|a| other.products.iter().map(move |b| [&a[..], b].concat()));
        Polynomial { products: pairs.collect(), over: &self.over * &other.over }
    }

    fn scaled(mut self, factor: &Int) -> Polynomial {
        for product in self.products.iter_mut().filter(|_| !factor.is_one()) {
            product.push(Expr::int(factor.clone(), product[0].span));
        }
        self
    }

    fn plus(self, other: Polynomial) -> Polynomial {
        let (own, theirs) = (self.over.clone(), other.over.clone());
        Polynomial {
            products: [self.scaled(&theirs).products, other.scaled(&own).products].concat(),
            over: own * theirs,
        }
    }

    /// Zero where the condition is false, and there no factor is evaluated.
    fn only_if(mut self, condition: &Expr) -> Polynomial {
        for (index, factor) in self.products.iter_mut().flat_map(|product| product.iter_mut().enumerate()) {
            if index == 0 || factor.as_int().is_none() {
                let [condition, then, zero] =
                    [condition.clone(), factor.clone(), Expr::int(0, factor.span)].map(Box::new);
                *factor = Expr::new(Node::If(condition, then, zero), Type::INT, factor.span);
            }
        }
        self
    }
}

fn arith(op: ArithOp, left: Expr, right: Expr) -> Expr {
    let span = left.span;
    Expr::new(Node::Arith(op, Box::new(left), Box::new(right)), Type::INT, span)
}

fn is_small_modulus(number: &Int) -> bool {
    *number > Int::ZERO && *number <= MAX_MODULUS.into()
}

/// The item of a sum without the remainders by `modulus` that hide a polynomial, if it has any.
pub(crate) fn without_remainders(item: &Expr, modulus: &Int) -> Option<Expr> {
    let is_hidden = |number: &Expr| match &number.node {
        Node::Arith(ArithOp::Pow, _, exponent) => {
            exponent.as_int().is_some_and(|exponent| *exponent <= MAX_EXPONENT.into())
        }
        Node::Choices(..) => false,
        _ => true,
    };
    if !item.walk().any(|expr| matches!(expr.node, Node::Arith(ArithOp::Pow, ..))) {
        return None;
    }
    let mut item = item.clone();
    let mut pending = vec![&mut item];
    while let Some(expr) = pending.pop() {
        while let Node::Arith(ArithOp::Mod, number, own) = &expr.node
            && own.as_int() == Some(modulus)
            && is_hidden(number)
        {
            *expr = (**number).clone();
        }
        match &mut expr.node {
            Node::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul, a, b) | Node::If(_, a, b) => {
                pending.extend([&mut **a, b])
            }
            Node::Arith(ArithOp::Pow, operand, _) | Node::Unary(UnaryOp::Neg, operand) => pending.push(operand),
            Node::Fold(FoldOp::Sum, inner) => pending.push(&mut inner.item),
            _ => {}
        }
    }
    Some(item)
}

/// Writes out each `let` of a product that only the item reads. Its factors stay, since they may fail.
pub(crate) fn with_products_in_place(mut clauses: Vec<Clause>, item: &Expr) -> (Vec<Clause>, Expr) {
    let mut item = item.clone();
    for index in (0..clauses.len()).rev() {
        let Clause::Let(slot, value) = &clauses[index] else { continue };
        let Some(polynomial) = Polynomial::multiplied_out(value).filter(|polynomial| polynomial.degree() > 1) else {
            continue;
        };
        if clauses[index + 1..].iter().any(|later| later.expr().uses(*slot))
            || item.walk().count() * value.walk().count() > MAX_NODES
        {
            continue;
        }
        let mut pending = vec![&mut item];
        while let Some(expr) = pending.pop() {
            if matches!(expr.node, Node::Local(read) if read == *slot) {
                *expr = value.clone();
            } else {
                pending.extend(expr.children_mut());
            }
        }
        clauses[index] = Clause::Let(*slot, polynomial.written(value));
    }
    (clauses, item)
}

/// If an expression is a small remainder of a polynomial, takes the remainder of each factor first.
pub(crate) fn reduce_factors(expr: &mut Expr) {
    let Node::Arith(ArithOp::Mod, number, modulus) = &mut expr.node else { return };
    let mut pending = Vec::from_iter(modulus.as_int().is_some_and(is_small_modulus).then_some(&mut **number));
    let reduce = |factor: &mut Expr| {
        if !matches!(&factor.node, Node::Arith(ArithOp::Mod, _, own) if own.as_int() == modulus.as_int()) {
            *factor = arith(ArithOp::Mod, factor.clone(), (**modulus).clone());
        }
    };
    while let Some(expr) = pending.pop() {
        let is_product = expr.children().iter().all(|operand| operand.as_int().is_none());
        match &mut expr.node {
            Node::Arith(ArithOp::Mul, left, right) if is_product => [&mut **left, right].into_iter().for_each(reduce),
            Node::Arith(ArithOp::Add | ArithOp::Sub | ArithOp::Mul, left, right) => {
                pending.extend([&mut **left, right])
            }
            Node::Arith(ArithOp::Pow, base, exponent) if exponent.as_int().is_some() => reduce(base),
            Node::Unary(UnaryOp::Neg, operand) => pending.push(operand),
            _ => {}
        }
    }
}

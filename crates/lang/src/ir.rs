//! Checked expressions.
//!
//! Names are resolved, params are replaced by their values, constant subexpressions are folded, and every conversion
//! between booleans and numbers is explicit. Operands are evaluated left to right; only `And`, `Or`, `If`, clauses and
//! the folds `Any` and `All` skip any.

use grundy_core::{Int, Span};
use grundy_values::Side;

pub use crate::value::KindId;
use crate::{Impartial, Partizan, Type, Value};

/// The index of a function for [`Rules::function`](crate::Rules::function).
pub type FunctionId = usize;

/// The index of a name in the frame of its rule, function, condition or question. Fields, arguments and free names
/// come first, in order; no two names of a frame share a slot.
pub type Slot = usize;

/// An expression with its type and its place in the text.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it computes.
    pub node: Node,
    /// The type of its value.
    pub ty: Type,
    /// Its text: in the rules for a rule, condition or function, and in the question's own source otherwise.
    pub span: Span,
    depth: usize,
}

/// The operations of the language.
#[derive(Clone, Debug)]
pub enum Node {
    /// Any value but a range or a position.
    Const(Value),
    /// A field, argument, `for` name or `let` name.
    Local(Slot),
    /// Names a value within `body`. A chain such as `a < f(x) < b` uses it to evaluate the middle once.
    Let {
        /// Where the value goes.
        slot: Slot,
        /// The value.
        value: Box<Expr>,
        /// The result.
        body: Box<Expr>,
    },
    /// A boolean as 0 or 1.
    AsInt(Box<Expr>),
    /// A function of one integer.
    Unary(UnaryOp, Box<Expr>),
    /// A function of two integers.
    Arith(ArithOp, Box<Expr>, Box<Expr>),
    /// A comparison of two integers. A number used as a condition is compared with 0.
    Compare(CompareOp, Box<Expr>, Box<Expr>),
    /// Whether two lists, texts or positions are the same.
    Same(Box<Expr>, Box<Expr>),
    /// Whether the item is in the list or range.
    In(Box<Expr>, Box<Expr>),
    /// `not`.
    Not(Box<Expr>),
    /// `and`.
    And(Box<Expr>, Box<Expr>),
    /// `or`.
    Or(Box<Expr>, Box<Expr>),
    /// The condition, then the two branches.
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    /// The integers from the first to the second, both included; `a..<b` has `b - 1`.
    Range(Box<Expr>, Box<Expr>),
    /// `[a, b, c]`.
    List(Vec<Expr>),
    /// `[item clauses]`.
    Collect(Box<Comprehension>),
    /// A function of a list or text, which is the first argument.
    ListOp(ListOp, Vec<Expr>),
    /// A function of the library, with every optional argument written out.
    Library(LibraryOp, Vec<Expr>),
    /// A fold. A fold over a list is written as `x for x in list`.
    Fold(FoldOp, Box<Comprehension>),
    /// A call of a function of the rules.
    Call(FunctionId, Vec<Expr>),
    /// The empty position.
    Nothing,
    /// One part. Whether it exists is decided when the whole position is used as a result or in a query.
    Part(KindId, Vec<Expr>),
    /// The sum of two positions.
    Plus(Box<Expr>, Box<Expr>),
    /// A count, then a position. A negative count is an error; with 0 the parts still have to exist.
    Copies(Box<Expr>, Box<Expr>),
    /// A question about a position under normal or misère play. It occurs only in questions and claims, never in a
    /// function.
    Query(Query, Box<Expr>),
    /// Any other question about a position, which is followed by the player to move.
    Measure(Measure, Box<Expr>, Box<Expr>),
    /// What stands for a position in sums, where that is no number.
    Class(Class, Box<Expr>),
    /// `winning_tuples` and its kin: how many to choose, then the positions to choose from.
    Choices(Choice, Box<Expr>, Box<Comprehension>),
}

/// An item for each way through the clauses.
#[derive(Clone, Debug)]
pub struct Comprehension {
    /// The clauses, left to right.
    pub clauses: Vec<Clause>,
    /// The item.
    pub item: Expr,
}

/// One clause of a rule or comprehension.
#[derive(Clone, Debug)]
pub enum Clause {
    /// Once for each item of the list or range, repeats included. In a rule's own clauses, a list that might repeat a
    /// value is wrapped in [`ListOp::Distinct`].
    For(Slot, Expr),
    /// Only where the boolean holds.
    If(Expr),
    /// Names a value.
    Let(Slot, Expr),
}

/// Functions of one integer. The result is an integer unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `-x`.
    Neg,
    /// `abs`.
    Abs,
    /// `isqrt`; an error below 0.
    Isqrt,
    /// `popcount`, of the absolute value.
    Popcount,
    /// `bit_length`, of the absolute value.
    BitLength,
    /// `lowbit`: `x & -x`.
    Lowbit,
    /// `trailing_zeros`; an error at 0.
    TrailingZeros,
    /// `is_prime`, a boolean; false below 2.
    IsPrime,
    /// `divisors`, an ascending list; an error below 1.
    Divisors,
    /// `prime_factors`, an ascending list with repeats; an error below 1.
    PrimeFactors,
    /// `primes`, the ascending list of those up to the argument.
    Primes,
}

/// Functions of two integers. Bit operations treat negative numbers as two's complement without end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArithOp {
    /// `+`.
    Add,
    /// `-`.
    Sub,
    /// `*`.
    Mul,
    /// `/`, rounding down; an error by 0.
    Div,
    /// `%`, with the divisor's sign; an error by 0.
    Mod,
    /// `**`; a negative exponent is an error.
    Pow,
    /// `&`.
    BitAnd,
    /// `|`.
    BitOr,
    /// `^`.
    BitXor,
    /// `<<`; a negative shift is an error.
    Shl,
    /// `>>`, rounding down; a negative shift is an error.
    Shr,
    /// `min(a, b)`.
    Min,
    /// `max(a, b)`.
    Max,
    /// `gcd(a, b)`, never negative.
    Gcd,
}

/// Comparisons of integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    /// `==`.
    Eq,
    /// `!=`.
    Ne,
    /// `<`.
    Lt,
    /// `<=`.
    Le,
    /// `>`.
    Gt,
    /// `>=`.
    Ge,
}

/// Functions of a list. An index outside `0..<len` is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ListOp {
    /// `len(xs)`.
    Len,
    /// `xs[i]`.
    Index,
    /// `xs[indices]`, for a range or list of indices.
    Select,
    /// `xs + ys`.
    Join,
    /// `sorted(xs)`.
    Sorted,
    /// `reversed(xs)`.
    Reversed,
    /// `put(xs, i, v)`.
    Put,
    /// `drop(xs, i)`.
    Drop,
    /// The first occurrence of each item, in order.
    Distinct,
}

/// Functions of texts, grids and graphs, and the rarer ones of lists. The manual defines those that have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LibraryOp {
    /// The letters of a text, as a list.
    Letters,
    /// Whether the first text is a stretch of the second, or of a row of a grid.
    Occurs,
    /// -1, 0 or 1 as the first comes before the second, equals it or comes after it, in dictionary order.
    Order,
    /// A list, if it has the given length.
    OfLength,
    /// The index of a value in an ascending list, or the list's length if it is not there.
    Find,
    /// `join(texts)`.
    Join,
    /// `split(s, mark)`.
    Split,
    /// `ord(letter)`.
    Ord,
    /// `text(n, base)`.
    Text,
    /// `number(digits, base)`.
    Number,
    /// `digits(n, base)`.
    Digits,
    /// `gcd(xs)`.
    Gcd,
    /// `runs(xs)`.
    Runs,
    /// `cancelled(xs)` or `cancelled(s, words)`.
    Cancelled,
    /// `follow(s, letters, table)`.
    Follow,
    /// It stops the work: a law was put in place of a question, and does not cover this position.
    Uncovered,
    /// `subsets(xs)` or `subsets(xs, size)`.
    Subsets,
    /// `choices(lists)`.
    Choices,
    /// `grid(text or rows)` or `grid(height, width)`.
    Grid,
    /// `width(g)`.
    Width,
    /// `transposed(g)`.
    Transposed,
    /// `cell(g, r, c)`.
    Cell,
    /// `cells(g, letters)`.
    Cells,
    /// `rewrites(x, from, to)`.
    Rewrites,
    /// `rotated_rewrites(x, from, to)`.
    RotatedRewrites,
    /// `regions(g, wall, directions)`.
    Regions,
    /// The runs of a text, or the side-connected regions of a grid, that are made of the given letters. In a grid the
    /// third argument stands for every other letter, and each region is the least of its images under the fourth,
    /// a list of [`Symmetry`](crate::Symmetry) numbers.
    Pieces,
    /// `successors(edges, v)`.
    Successors,
    /// `neighbours(edges, v)`.
    Neighbours,
    /// `children(edges, v, root)`.
    Children,
    /// `edges_from(edges, v)`.
    EdgesFrom,
    /// A function of canonical forms.
    OfForms(FormOp),
}

/// Functions of canonical forms. The manual defines those that have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FormOp {
    /// `game(text)`.
    Read,
    /// `text(g)`.
    Write,
    /// An integer as a form.
    OfInt,
    /// `number(g)`: a form as an integer, or else an error.
    ToInt,
    /// The sum of a list.
    Sum,
    /// `-g`.
    Negate,
    /// An integer, then a form.
    Multiply,
    /// `<`, `<=`, `>` or `>=`.
    Compare(CompareOp),
    /// The item of a list that is best for this side; an error if there is none.
    Best(Side),
    /// `is_number`.
    IsNumber,
    /// `is_nimber`.
    IsNimber,
    /// `is_infinitesimal`.
    IsInfinitesimal,
    /// `left_stop` or `right_stop`.
    Stop(Side),
    /// `left_options` or `right_options`.
    Options(Side),
    /// `mean`.
    Mean,
    /// `temperature`.
    Temperature,
    /// `atomic_weight`.
    AtomicWeight,
    /// `cool(g, t)`.
    Cool,
    /// `birthday`.
    Birthday,
}

/// Folds over a comprehension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FoldOp {
    /// How many items there are; the item is the constant 1.
    Count,
    /// The sum of integers.
    Sum,
    /// The sum of positions.
    Gather,
    /// The xor of integers.
    Xor,
    /// The least integer; an error if there is none.
    Min,
    /// The greatest integer; an error if there is none.
    Max,
    /// Whether some boolean holds; stops at the first that does.
    Any,
    /// Whether every boolean holds; stops at the first that does not.
    All,
    /// The least natural number that is not an item.
    Mex,
}

/// Questions about one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    /// `value(p)`.
    Value(Impartial),
    /// `wins(p)`; `loses(p)` is its negation.
    Wins,
    /// `winning_moves(p)`.
    WinningMoves,
}

/// Questions about one position whose answers are no numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    /// `value(p)` in a game with `players`.
    CanonicalForm(Partizan),
    /// `genus(p)`, a text.
    Genus,
}

/// Questions about a position and the player to move, under any convention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// `wins(p)`.
    Wins,
    /// `loses(p)`.
    Loses,
    /// `draws(p)`.
    Draws,
    /// `score(p)`; without scores it is 1 for a win, 0 for a draw and -1 for a loss.
    Result,
    /// `winning_moves(p)`.
    WinningMoves,
    /// `best_moves(p)`.
    BestMoves,
    /// `remoteness(p)`.
    Remoteness,
}

impl Measure {
    /// The type of its answer.
    pub fn ty(self) -> Type {
        if matches!(self, Measure::Wins | Measure::Loses | Measure::Draws) { Type::BOOL } else { Type::INT }
    }
}

/// Which choices of positions to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// Tuples, as opposed to bags.
    pub ordered: bool,
    /// Those that the mover wins, as opposed to loses.
    pub winning: bool,
}

impl CompareOp {
    /// How it is written, here and in most languages.
    pub fn sign(self) -> &'static str {
        match self {
            CompareOp::Eq => "==",
            CompareOp::Ne => "!=",
            CompareOp::Lt => "<",
            CompareOp::Le => "<=",
            CompareOp::Gt => ">",
            CompareOp::Ge => ">=",
        }
    }

    /// Whether `left` and `right` compare this way.
    pub fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
        let order = left.cmp(right);
        match self {
            CompareOp::Eq => order.is_eq(),
            CompareOp::Ne => order.is_ne(),
            CompareOp::Lt => order.is_lt(),
            CompareOp::Le => order.is_le(),
            CompareOp::Gt => order.is_gt(),
            CompareOp::Ge => order.is_ge(),
        }
    }
}

impl Clause {
    pub(crate) fn expr_mut(&mut self) -> &mut Expr {
        let (Clause::For(_, expr) | Clause::If(expr) | Clause::Let(_, expr)) = self;
        expr
    }

    /// The slot that it gives a value.
    pub fn slot(&self) -> Option<Slot> {
        if let Clause::For(slot, _) | Clause::Let(slot, _) = self { Some(*slot) } else { None }
    }

    /// The list, condition or value.
    pub fn expr(&self) -> &Expr {
        match self {
            Clause::For(_, expr) | Clause::If(expr) | Clause::Let(_, expr) => expr,
        }
    }
}

impl Comprehension {
    /// `x for x in list`, with `slot` for `x`.
    pub fn over(list: Expr, slot: Slot) -> Comprehension {
        let item = Expr::new(Node::Local(slot), list.ty.item().unwrap_or(Type::NEVER), list.span);
        Comprehension { clauses: vec![Clause::For(slot, list)], item }
    }

    /// The expressions of the clauses, then the item.
    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.clauses.iter().map(Clause::expr).chain([&self.item])
    }

    /// The same, to change.
    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.clauses.iter_mut().map(Clause::expr_mut).chain([&mut self.item])
    }
}

impl Expr {
    /// An expression whose operands already have the types that `node` needs.
    pub fn new(node: Node, ty: Type, span: Span) -> Expr {
        let mut expr = Expr { node, ty, span, depth: 0 };
        let clauses = match &expr.node {
            Node::Collect(inner) | Node::Fold(_, inner) | Node::Choices(_, _, inner) => inner.clauses.len(),
            _ => 0,
        };
        expr.depth = 1 + clauses + expr.children().iter().map(|child| child.depth).max().unwrap_or(0);
        expr
    }

    /// An integer constant.
    pub fn int(value: impl Into<Int>, span: Span) -> Expr {
        Expr::new(Node::Const(Value::Int(value.into())), Type::INT, span)
    }

    /// The value in a slot.
    pub fn local(slot: Slot, ty: Type, span: Span) -> Expr {
        Expr::new(Node::Local(slot), ty, span)
    }

    /// The value, if this is an integer constant.
    pub fn as_int(&self) -> Option<&Int> {
        if let Node::Const(Value::Int(value)) = &self.node { Some(value) } else { None }
    }

    /// How many levels it has, each clause counting as one.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The operands, in the order of evaluation.
    pub fn children(&self) -> Vec<&Expr> {
        match &self.node {
            Node::Const(_) | Node::Local(_) | Node::Nothing => Vec::new(),
            Node::AsInt(a) | Node::Unary(_, a) | Node::Not(a) | Node::Query(_, a) | Node::Class(_, a) => vec![a],
            Node::Let { value: a, body: b, .. }
            | Node::Arith(_, a, b)
            | Node::Compare(_, a, b)
            | Node::Same(a, b)
            | Node::In(a, b)
            | Node::And(a, b)
            | Node::Or(a, b)
            | Node::Range(a, b)
            | Node::Plus(a, b)
            | Node::Measure(_, a, b)
            | Node::Copies(a, b) => vec![a, b],
            Node::If(a, b, c) => vec![a, b, c],
            Node::List(all)
            | Node::ListOp(_, all)
            | Node::Library(_, all)
            | Node::Call(_, all)
            | Node::Part(_, all) => all.iter().collect(),
            Node::Collect(inner) | Node::Fold(_, inner) => inner.exprs().collect(),
            Node::Choices(_, count, inner) => [&**count].into_iter().chain(inner.exprs()).collect(),
        }
    }

    /// The operands, to change in ways that keep their types and do not deepen them.
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        match &mut self.node {
            Node::Const(_) | Node::Local(_) | Node::Nothing => Vec::new(),
            Node::AsInt(a) | Node::Unary(_, a) | Node::Not(a) | Node::Query(_, a) | Node::Class(_, a) => vec![a],
            Node::Let { value: a, body: b, .. }
            | Node::Arith(_, a, b)
            | Node::Compare(_, a, b)
            | Node::Same(a, b)
            | Node::In(a, b)
            | Node::And(a, b)
            | Node::Or(a, b)
            | Node::Range(a, b)
            | Node::Plus(a, b)
            | Node::Measure(_, a, b)
            | Node::Copies(a, b) => vec![a, b],
            Node::If(a, b, c) => vec![a, b, c],
            Node::List(all)
            | Node::ListOp(_, all)
            | Node::Library(_, all)
            | Node::Call(_, all)
            | Node::Part(_, all) => all.iter_mut().collect(),
            Node::Collect(inner) | Node::Fold(_, inner) => inner.exprs_mut().collect(),
            Node::Choices(_, count, inner) => [&mut **count].into_iter().chain(inner.exprs_mut()).collect(),
        }
    }

    /// This expression and all within it, parents first. It does not enter the bodies of functions.
    pub fn walk(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let expr = pending.pop()?;
            pending.extend(expr.children().into_iter().rev());
            Some(expr)
        })
    }

    /// Whether this very node is a question about positions.
    pub fn is_query(&self) -> bool {
        matches!(self.node, Node::Query(..) | Node::Measure(..) | Node::Class(..) | Node::Choices(..))
    }

    /// The slots that it reads and does not give a value itself, each once.
    pub fn free_slots(&self) -> Vec<Slot> {
        let (mut free, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for expr in self.walk() {
            match &expr.node {
                Node::Local(slot) if seen.insert(*slot) => free.push(*slot),
                Node::Let { slot, .. } => seen.extend([*slot]),
                Node::Collect(inner) | Node::Fold(_, inner) | Node::Choices(_, _, inner) => {
                    seen.extend(inner.clauses.iter().filter_map(Clause::slot));
                }
                _ => {}
            }
        }
        free
    }

    /// Whether it reads the slot.
    pub fn uses(&self, slot: Slot) -> bool {
        self.walk().any(|expr| matches!(expr.node, Node::Local(read) if read == slot))
    }
}

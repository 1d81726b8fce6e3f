//! Expressions over machine words, shared and kept in a normal form, so that equal ones mostly have one [`Id`].
//!
//! A term never fails: where the language has an error it has some value, and a separate test finds the error. A
//! boolean is 0 or 1.

mod arithmetic;
mod facts;
mod linear;
mod logic;
mod substitute;

pub use arithmetic::{binary, unary};
pub use facts::Facts;
use grundy_rules::ir::{ArithOp, UnaryOp};
use grundy_tables::WordInterval;
pub use linear::{Id, Linear};
use rustc_hash::FxHashMap;
pub use substitute::Substitution;

/// The number 0, and false.
pub const ZERO: Id = 0;
/// The number 1, and true.
pub const ONE: Id = 1;

/// Every value of a term in the rules must stay within this size.
pub const LARGEST: i64 = 1 << 61;

/// Passes recurse over terms, so none may be deeper than this.
const DEEPEST: u32 = 2000;

const SMALL: i64 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Const(i64),
    /// One number of the state.
    Field(usize),
    /// The variable of a loop that lies inside so many others, with its least and greatest value.
    Counter(usize, i64, i64),
    /// A value that code has read or worked out.
    Opaque(usize),
    Sum(Linear),
    Unary(UnaryOp, Id),
    /// Any operation but `+` and `-`. A divisor of 0 acts as 1.
    Binary(ArithOp, Id, Id),
    /// The second if the first is true, and else the third.
    Select(Id, Id, Id),
    /// An item of a table; an index outside it gives some other item.
    Item(Table, Id),
    IsNatural(Id),
    IsZero(Id),
    /// Whether each of these fields, in ascending order, has its value.
    Has(Vec<(usize, i64)>),
    Not(Id),
    /// Whether all are true. They are in ascending order.
    All(Vec<Id>),
}

/// Constant words, at least one. Two long tables are equal only if they are the same allocation.
#[derive(Clone, Debug)]
pub struct Table {
    pub items: std::sync::Arc<[i64]>,
    /// The least and the greatest item.
    pub range: (i64, i64),
}

/// The terms over the fields of one shape of state.
#[derive(Clone)]
pub struct Terms {
    /// The least and greatest value of each field.
    pub fields: Vec<(i64, i64)>,
    /// Each term, with its range and its depth.
    terms: Vec<(Term, WordInterval, u32)>,
    ids: FxHashMap<Term, Id>,
    /// The constants around 0, which are asked for most.
    small: Vec<Option<Id>>,
    /// Whether some term has been too large or too deep, so that none can be trusted.
    pub is_spoilt: bool,
}

impl Table {
    /// A table up to this long is compared, and tested, item by item.
    const SHORT: usize = 64;

    pub fn new(items: impl IntoIterator<Item = i64>) -> Table {
        let items = Vec::from_iter(items);
        let items = if items.is_empty() { vec![0] } else { items };
        let range = items.iter().fold((i64::MAX, i64::MIN), |(low, high), &item| (low.min(item), high.max(item)));
        Table { items: items.into(), range }
    }

    pub fn is_short(&self) -> bool {
        self.items.len() <= Table::SHORT
    }

    pub fn at(&self, index: i64) -> i64 {
        self.items[(index as usize).min(self.items.len() - 1)]
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Table) -> bool {
        std::sync::Arc::ptr_eq(&self.items, &other.items) || self.is_short() && self.items == other.items
    }
}

impl Eq for Table {}

impl std::hash::Hash for Table {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.items.len(), self.range).hash(state);
    }
}

impl Term {
    pub fn operands(&self) -> Vec<Id> {
        match self {
            Term::Const(_) | Term::Field(_) | Term::Counter(..) | Term::Opaque(_) | Term::Has(_) => Vec::new(),
            Term::Sum(sum) => sum.terms.iter().map(|&(id, _)| id).collect(),
            &(Term::Unary(_, a) | Term::Item(_, a) | Term::IsNatural(a) | Term::IsZero(a) | Term::Not(a)) => vec![a],
            &Term::Binary(_, a, b) => vec![a, b],
            &Term::Select(a, b, c) => vec![a, b, c],
            Term::All(all) => all.clone(),
        }
    }
}

impl Terms {
    pub fn new(fields: Vec<(i64, i64)>) -> Terms {
        let mut terms = Terms {
            fields,
            terms: Vec::new(),
            ids: FxHashMap::default(),
            small: vec![None; SMALL as usize],
            is_spoilt: false,
        };
        assert_eq!([terms.int(0), terms.int(1)], [ZERO, ONE]);
        terms
    }

    pub fn count(&self) -> usize {
        self.terms.len()
    }

    pub fn term(&self, id: Id) -> &Term {
        &self.terms[id as usize].0
    }

    /// What holds of its value in every state.
    pub fn range(&self, id: Id) -> WordInterval {
        self.terms[id as usize].1
    }

    pub fn as_const(&self, id: Id) -> Option<i64> {
        if let Term::Const(value) = self.term(id) { Some(*value) } else { None }
    }

    pub fn int(&mut self, value: i64) -> Id {
        let Some(at) = usize::try_from(value.wrapping_add(SMALL / 2)).ok().filter(|&at| at < SMALL as usize) else {
            return self.intern(Term::Const(value));
        };
        let id = self.small[at].unwrap_or_else(|| self.intern(Term::Const(value)));
        *self.small[at].insert(id)
    }

    pub fn field(&mut self, index: usize) -> Id {
        self.intern(Term::Field(index))
    }

    pub fn opaque(&mut self) -> Id {
        self.intern(Term::Opaque(self.terms.len()))
    }

    /// Unlike other terms, it is never replaced by its only value.
    pub fn counter(&mut self, depth: usize, low: i64, high: i64) -> Id {
        self.intern(Term::Counter(depth, low, high.max(low)))
    }

    fn intern(&mut self, term: Term) -> Id {
        if let Some(&id) = self.ids.get(&term) {
            return id;
        }
        let range = self.range_of(&term);
        if let Some(only) = range.as_point().filter(|_| !matches!(term, Term::Const(_) | Term::Counter(..))) {
            return self.int(only);
        }
        let depth = 1 + term.operands().into_iter().map(|id| self.terms[id as usize].2).max().unwrap_or(0);
        self.is_spoilt |= !range.is_within(-LARGEST, LARGEST) || depth > DEEPEST;
        if depth > DEEPEST {
            return ZERO;
        }
        self.ids.insert(term.clone(), self.terms.len() as Id);
        self.terms.push((term, range, depth));
        self.terms.len() as Id - 1
    }

    fn range_of(&self, term: &Term) -> WordInterval {
        let between = |(low, high): (i64, i64)| WordInterval::new(low.into(), high.into());
        match *term {
            Term::Const(value) => WordInterval::point(value),
            Term::Field(index) => between(self.fields[index]),
            Term::Counter(_, low, high) => between((low, high)),
            Term::Opaque(_) => WordInterval::ANY,
            Term::Sum(ref sum) => sum.range(|id| self.range(id)),
            Term::Unary(op, a) => self.range(a).unary(op).0,
            Term::Binary(op, a, b) => self.range(a).arith(op, self.range(b)).0,
            Term::Select(_, a, b) => self.range(a).hull(self.range(b)),
            Term::Item(ref table, _) => between(table.range),
            Term::IsNatural(_) | Term::IsZero(_) | Term::Has(_) | Term::Not(_) | Term::All(_) => WordInterval::BOOL,
        }
    }
}

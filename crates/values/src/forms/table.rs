//! The table in which each canonical form stands once. Threads may share it.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, OnceLock};

use grundy_core::{Int, Result};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::dyadic::Dyadic;
use crate::number_up_star::NumberUpStar;
use crate::side::Side;

/// A value, as a handle into the [`Forms`](crate::Forms) that made it. Equal values have equal handles.
///
/// Handles are in the order of their making, which says nothing of the order of values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub(super) u32);

impl Form {
    /// The value 0.
    pub const ZERO: Form = Form(0);

    /// The handle as a number, for tables that hold plain words.
    pub fn index(self) -> u32 {
        self.0
    }

    /// The form that has this [`Form::index`].
    pub fn at_index(index: u32) -> Form {
        Form(index)
    }
}

/// A stop, placed just above or just below its number.
///
/// A value is at least every number below its right stop and at most every number above its left stop, and no others.
/// So a number's left stop lies just below it, and its right stop just above.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// Ordered like the stops. An odd key is exact; stops with the same even key need their numbers.
    key: i64,
    pub number: Form,
    pub is_above: bool,
}

impl Stop {
    /// The binary places that a key keeps.
    const PLACES: usize = 28;

    fn new(value: &Dyadic, number: Form, is_above: bool) -> Stop {
        const LARGEST: i64 = 1 << 60;
        let scaled = value.scaled(Stop::PLACES).clamp(Int::from(-LARGEST), Int::from(LARGEST));
        let scaled = i64::try_from(scaled).expect("it was clamped");
        let is_exact = value.exponent() <= Stop::PLACES && scaled.abs() < LARGEST;
        let offset = match (is_exact, is_above) {
            (true, false) => -1,
            (true, true) => 1,
            (false, _) => 2,
        };
        Stop { key: 4 * scaled + offset, number, is_above }
    }

    /// A shorter key of the same sort, with half the places. It is never 0.
    pub fn rank(self) -> i32 {
        const DROPPED: usize = Stop::PLACES / 2;
        const LARGEST: i64 = 1 << 28;
        let scaled = (self.key + 1) >> 2;
        let coarse = (scaled >> DROPPED).clamp(-LARGEST, LARGEST);
        let is_exact = self.key & 1 == 1 && coarse << DROPPED == scaled && coarse.abs() < LARGEST;
        (4 * coarse + if is_exact { self.key - 4 * scaled } else { 2 }) as i32
    }
}

/// Left's options and then Right's, each in the order of their handles.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Options {
    forms: Box<[Form]>,
    lefts: usize,
}

impl Options {
    pub fn new([left, right]: [&[Form]; 2]) -> Options {
        Options { forms: [left, right].concat().into(), lefts: left.len() }
    }

    #[inline]
    pub fn sides(&self) -> [&[Form]; 2] {
        self.forms.split_at(self.lefts).into()
    }
}

/// One form.
#[derive(Debug)]
pub(super) struct Node {
    /// The left stop and the right stop.
    pub stops: [Stop; 2],
    pub closed: Option<Box<NumberUpStar>>,
    /// Those of a closed form are made when they are first needed.
    options: OnceLock<Options>,
}

impl Node {
    /// The game with these options, which equals no number.
    pub fn with_options(stops: [Stop; 2], options: [&[Form]; 2]) -> Node {
        Node { stops, closed: None, options: Options::new(options).into() }
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        !self.stops[0].is_above && self.stops[1].is_above && self.stops[0].number == self.stops[1].number
    }

    fn has_options(&self, sides: [&[Form]; 2]) -> bool {
        self.closed.is_none() && self.options.get().is_some_and(|options| options.sides() == sides)
    }
}

/// Each part of the index has its own lock, so that threads seldom wait.
const SHARDS: usize = 16;

/// Every form that has been made. A form that is not closed comes after its options.
pub(super) struct Table {
    nodes: boxcar::Vec<Node>,
    index: [Mutex<HashTable<(u32, Form)>>; SHARDS],
}

impl Table {
    pub fn new() -> Table {
        let table = Table { nodes: boxcar::Vec::new(), index: Default::default() };
        table.closed(&NumberUpStar::default());
        table
    }

    pub fn len(&self) -> usize {
        self.nodes.count()
    }

    #[inline]
    pub fn node(&self, form: Form) -> &Node {
        &self.nodes[form.0 as usize]
    }

    /// The number of a stop.
    pub fn number_at(&self, stop: Stop) -> &Dyadic {
        &self.node(stop.number).closed.as_ref().expect("a stop is a number").number
    }

    #[inline]
    pub fn compare(&self, a: Stop, b: Stop) -> Ordering {
        if a.key != b.key || a.key & 1 == 1 {
            return a.key.cmp(&b.key);
        }
        (self.number_at(a), a.is_above).cmp(&(self.number_at(b), b.is_above))
    }

    /// The best stop that a side can reach by moving to one of these options.
    pub fn best_stop(&self, side: Side, options: &[Form]) -> Option<Stop> {
        let stops = options.iter().map(|&option| self.node(option).stops[side.other() as usize]);
        match side {
            Side::Left => stops.max_by(|&a, &b| self.compare(a, b)),
            Side::Right => stops.min_by(|&a, &b| self.compare(a, b)),
        }
    }

    #[inline]
    pub fn options<'t>(&'t self, node: &'t Node) -> Result<[&'t [Form]; 2]> {
        match node.options.get() {
            Some(options) => Ok(options.sides()),
            None => self.expand(node),
        }
    }

    #[cold]
    fn expand<'t>(&'t self, node: &'t Node) -> Result<[&'t [Form]; 2]> {
        let closed = node.closed.as_ref().expect("only a closed form lacks its options");
        let mut sides = [Vec::new(), Vec::new()];
        for side in Side::BOTH {
            sides[side as usize].extend(closed.options(side)?.iter().map(|option| self.closed(option)));
            sides[side as usize].sort_unstable();
        }
        Ok(node.options.get_or_init(|| Options::new([&sides[0], &sides[1]])).sides())
    }

    pub fn closed(&self, value: &NumberUpStar) -> Form {
        let hash = short_hash(value);
        let is_it = |node: &Node| node.closed.as_deref() == Some(value);
        if let Some(form) = self.find(&self.shard(hash), hash, is_it) {
            return form;
        }
        let number = (!value.is_number()).then(|| self.closed(&value.with(0, 0)));
        let outcome = NumberUpStar { number: Dyadic::ZERO, ..value.clone() }.outcome();
        let are_above = [Side::Left.wins_starting(outcome), !Side::Right.wins_starting(outcome)];
        self.find_or_insert(hash, is_it, |form| Node {
            stops: are_above.map(|is_above| Stop::new(&value.number, number.unwrap_or(form), is_above)),
            closed: Some(Box::new(value.clone())),
            options: OnceLock::new(),
        })
    }

    /// The form that is not closed and has just these options, which are sorted, if it has been made.
    pub fn with_options(&self, sides: [&[Form]; 2]) -> Option<Form> {
        let hash = short_hash(sides);
        self.find(&self.shard(hash), hash, |node| node.has_options(sides))
    }

    /// The form with these sorted options. They must be those of a canonical form that is not closed.
    pub fn insert(&self, sides: [&[Form]; 2]) -> Form {
        self.find_or_insert(
            short_hash(sides),
            |node| node.has_options(sides),
            |_| {
                let stops = Side::BOTH.map(|side| self.best_stop(side, sides[side as usize]));
                Node::with_options(stops.map(|stop| stop.expect("only an integer lacks options")), sides)
            },
        )
    }

    fn shard(&self, hash: u32) -> MutexGuard<'_, HashTable<(u32, Form)>> {
        self.index[hash as usize % SHARDS].lock().expect("no thread fails while it holds the index")
    }

    fn find(&self, shard: &HashTable<(u32, Form)>, hash: u32, is_it: impl Fn(&Node) -> bool) -> Option<Form> {
        shard.find(widened(hash), |&(own, form)| own == hash && is_it(self.node(form))).map(|&(_, form)| form)
    }

    fn find_or_insert(&self, hash: u32, is_it: impl Fn(&Node) -> bool, node: impl FnOnce(Form) -> Node) -> Form {
        let mut shard = self.shard(hash);
        self.find(&shard, hash, is_it).unwrap_or_else(|| {
            let handle = |index| Form(u32::try_from(index).expect("memory ends before 2^32 forms are made"));
            let form = handle(self.nodes.push_with(|index| node(handle(index))));
            shard.insert_unique(widened(hash), (hash, form), |&(own, _)| widened(own));
            form
        })
    }
}

fn short_hash(key: impl std::hash::Hash) -> u32 {
    FxBuildHasher.hash_one(key) as u32
}

/// The index reads both ends of a hash, and the lowest bits are the same throughout a shard.
fn widened(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32)
}

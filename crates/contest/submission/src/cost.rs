//! About how much time and memory a program takes at the problem's limits.

use crate::extent::Extent;
use crate::model::{Cases, Model, Stage};
use crate::ranges::Ranges;
use crate::table::Table;
use crate::term::{Builtin, Op, Term, Ty};

/// What a look-up in a hash table takes beside one in an array, and making a list beside copying one item.
const HASHING: f64 = 20.0;
const ALLOCATING: f64 = 10.0;

/// An input that does not say how many cases it has is taken to have this many.
const UNSTATED_CASES: f64 = 100.0;

/// Bounds from above, in steps of about a nanosecond of compiled code.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// For each time that the states are worked out.
    pub states: f64,
    pub steps_for_states: f64,
    /// For the whole input.
    pub steps: f64,
    pub bytes: f64,
}

struct Pricing<'m> {
    model: &'m Model,
    functions: Vec<f64>,
}

fn most(term: &Term) -> f64 {
    term.range.get().high.max(0) as f64
}

/// The bytes of the narrowest integer that holds the results and one number below them.
pub fn result_bytes(ranges: &Ranges) -> u32 {
    [1, 2, 4, 8].into_iter().find(|bytes| ranges.results.range().magnitude() < (1 << (8 * bytes - 1)) - 1).unwrap_or(16)
}

impl Model {
    /// The ranges have to be fresh.
    pub fn cost(&self, ranges: &Ranges, table: Option<&Table>) -> Cost {
        let mut pricing = Pricing { model: self, functions: vec![HASHING; self.functions.len()] };
        let needed = self.needed_by(self.of_states().chain([&self.output]));
        for op in &needed {
            if let Op::Call(index) = *op {
                pricing.functions[index] = pricing.steps(&self.functions[index].body)
                    + HASHING * f64::from(u8::from(self.functions[index].is_recursive));
            }
        }
        let counts = (0..self.fields.len())
            .map(|it| pricing.count(&ranges.fields[it], &self.vars.0[self.fields[it]].1, self.traits[it].is_bag));
        let states = if self.law.is_some() { 0.0 } else { counts.product::<f64>() };
        let per_state = self.of_states().map(|term| pricing.steps(term)).sum::<f64>();
        let bytes = match table {
            Some(table) => states * f64::from(result_bytes(ranges)) * (1 + table.line_sizes.len()) as f64,
            None => {
                let own = ranges.fields.iter().map(|field| {
                    if let Extent::Number(_) = field { 8.0 } else { 40.0 + 8.0 * field.range().high as f64 }
                });
                states * (3.0 * (own.sum::<f64>() + 8.0) + if self.is_loopy { 4.0 * most(&self.moves) } else { 0.0 })
            }
        };
        let (cases, largest) = self.cases();
        let of_globals = |is_per_case: bool| {
            let own =
                (0..self.globals.len()).filter(|&it| (self.stage([&self.global(it)]) == Stage::Case) == is_per_case);
            own.map(|index| pricing.steps(&self.globals[index].value)).sum::<f64>()
        };
        let steps_for_states = states * per_state;
        let rounds = if self.shares_states() { 1.0 } else { largest };
        let steps = rounds * steps_for_states
            + largest * (of_globals(true) + pricing.steps(&self.output))
            + of_globals(false)
            + cases;
        Cost { states, steps_for_states, steps, bytes }
    }

    /// How many cases there may be, and how many of the largest size.
    fn cases(&self) -> (f64, f64) {
        let cases = match &self.cases {
            Cases::One => 1.0,
            Cases::Counted(count) => most(count),
            Cases::Until(_) => UNSTATED_CASES,
        };
        (cases, self.totals.iter().map(|(each, all)| (most(all) / most(each)).max(1.0)).fold(cases, f64::min))
    }
}

impl Pricing<'_> {
    fn steps(&self, term: &Term) -> f64 {
        let inner = |args: &[Term]| args.iter().map(|arg| self.steps(arg)).sum::<f64>();
        let own = match (&term.op, &term.args[..]) {
            (Op::For(_), [list, body]) => {
                // The groups of all keys together are one list, so one takes its share.
                let keys =
                    if list.op == Op::Apply(Builtin::Group) { list.args[1].range.get().size().max(1.0) } else { 1.0 };
                let keys = if list.args.get(1).is_some_and(|key| key.ty != Ty::Int) {
                    keys.max(most(list) / 100.0)
                } else {
                    keys
                };
                return inner(&list.args)
                    + self.own_steps(list)
                    + (most(list) / keys).max(1.0) * (1.0 + self.steps(body));
            }
            (Op::If, [test, then, otherwise]) => return self.steps(test) + self.steps(then).max(self.steps(otherwise)),
            _ if term.is_read() => return 10.0 + if term.ty == Ty::Int { 0.0 } else { most(term) },
            _ => self.own_steps(term),
        };
        own + inner(&term.args)
    }

    fn own_steps(&self, term: &Term) -> f64 {
        use Builtin::*;
        let first = || most(&term.args[0]);
        match term.op {
            Op::Call(index) => self.functions[index],
            Op::Lookup if self.model.law.is_some() => 100.0,
            Op::Lookup | Op::Apply(Group | ContainsSorted) => HASHING,
            Op::MoveResults => self.steps(&self.model.moves),
            Op::Stored(_) => 1.0,
            Op::Arith(_) | Op::Compare(_) => 0.2,
            Op::Apply(Len | Index | LetterAt) | Op::Range | Op::Var(_) | Op::Global(_) | Op::Member(_) => 0.0,
            Op::Apply(Divisors | PrimeFactors | IsPrime) => {
                if first() < 1e7 {
                    100.0
                } else {
                    first().sqrt()
                }
            }
            Op::Apply(Contains | Mex | Occurs) => first(),
            Op::Apply(Sorted | Distinct) => ALLOCATING + first() * first().max(2.0).log2(),
            Op::Apply(CountTuples | CountBags) => first() * 1000.0,
            _ if matches!(term.ty, Ty::List(_)) => ALLOCATING + most(term),
            _ => 0.0,
        }
    }

    /// About how many values a field takes.
    fn count(&self, extent: &Extent, ty: &Ty, is_bag: bool) -> f64 {
        let (length, item) = (extent.range().high.max(0) as f64, extent.item());
        match (ty, extent) {
            (Ty::Tuple(members), Extent::Row(items)) => {
                items.iter().zip(members).map(|(it, ty)| self.count(it, ty, false)).product()
            }
            // A cell of a board is empty, or has the mark of a side.
            (Ty::Letter, _) => self.model.alphabet.max(3) as f64,
            // Where moves only take items away, each of the first is there or not.
            (Ty::List(_), _) if !self.model.moves.walk().any(|term| makes_items(term, ty)) => 2f64.powf(length),
            (Ty::List(own), _) => {
                let items = self.count(&item, own, false) + f64::from(u8::from(extent.range().size() > 1.0));
                let bags = (1..=length.min(200.0) as u32).map(f64::from).map(|size| (items - 1.0 + size) / size);
                if is_bag && length <= 200.0 { bags.product() } else { items.powf(length) }
            }
            _ => extent.range().size(),
        }
    }
}

/// Whether a term gives a list of this type that may be more than a part of a field.
fn makes_items(term: &Term, list: &Ty) -> bool {
    let keeps = matches!(
        term.op,
        Op::Var(_)
            | Op::Let(_)
            | Op::If
            | Op::Range
            | Op::Apply(Builtin::Drop | Builtin::Slice | Builtin::Sorted | Builtin::Join)
    );
    term.ty == *list && !keeps || term.ty == list.clone().list()
}

//! About how much time and memory a program takes at the problem's limits.

use crate::extent::Extent;
use crate::model::{Cases, Model, Stage};
use crate::ranges::Ranges;
use crate::table::Table;
use crate::term::{Builtin, Fold, Op, Term, Ty, Var};

/// What a look-up in a hash table takes beside one in an array, and making a list beside copying one item.
const HASHING: f64 = 20.0;
const ALLOCATING: f64 = 10.0;

/// Numbers up to this are factored by a sieve.
const SIEVED: f64 = 2e7;

/// What a state takes in retrograde analysis, beside its key and its moves.
const RETROGRADE_BYTES: f64 = 100.0;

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
    pub bytes_for_states: f64,
    /// For the input, the lists that are made from it, and sieves.
    pub other_bytes: f64,
}

struct Pricing<'m> {
    model: &'m Model,
    functions: Vec<f64>,
}

fn most(term: &Term) -> f64 {
    term.range.get().high.max(0) as f64
}

/// The groups of all keys together are one list, so each takes its share. Other keys than numbers are taken to be many.
fn usual_length(list: &Term) -> f64 {
    match (&list.op, &list.args[..]) {
        (Op::Apply(Builtin::Group), [_, key]) if key.ty == Ty::Int => most(list) / key.range.get().size().max(1.0),
        (Op::Apply(Builtin::Group), _) => most(list).min(100.0),
        _ => most(list),
    }
    .max(1.0)
}

fn usual_count(stream: &Term) -> f64 {
    match (&stream.op, &stream.args[..]) {
        (Op::For(_), [list, body]) => usual_length(list) * usual_count(body),
        (Op::If | Op::Let(_), [_, branches @ ..]) => branches.iter().map(usual_count).fold(0.0, f64::max),
        (Op::Each, all) => all.iter().map(usual_count).sum(),
        _ => 1.0,
    }
}

/// How far a sieve may go for a term.
fn sieved_for(term: &Term) -> f64 {
    match term.op {
        Op::Apply(Builtin::Primes) => most(&term.args[0]),
        Op::Apply(Builtin::Divisors | Builtin::PrimeFactors | Builtin::IsPrime) => most(&term.args[0]).min(SIEVED),
        _ => 0.0,
    }
}

/// Whether a term makes a new list. A range is nearly always a loop's.
fn is_made(term: &Term) -> bool {
    !matches!(
        term.op,
        Op::Range | Op::Var(_) | Op::Global(_) | Op::Member(_) | Op::Apply(Builtin::Index | Builtin::Group)
    )
}

/// Only the length of a list is known, so a list within it is taken to be short.
fn list_bytes(list: &Term) -> f64 {
    fn item_bytes(ty: &Ty) -> f64 {
        match ty {
            Ty::Letter | Ty::Bool => 1.0,
            Ty::Int | Ty::Stream => 8.0,
            Ty::Tuple(members) => members.iter().map(item_bytes).sum(),
            Ty::List(_) | Ty::Groups(..) => 64.0,
        }
    }
    match &list.ty {
        Ty::List(item) => most(list).max(0.0) * item_bytes(item),
        Ty::Groups(..) => most(list).max(0.0) * 2.0 * item_bytes(&list.ty),
        _ => 0.0,
    }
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
        let counts = (0..self.fields.len()).map(|index| {
            let count =
                pricing.count(&ranges.fields[index], &self.vars.0[self.fields[index]].1, self.traits[index].is_bag);
            self.shrinking_length(index).map_or(count, |length| 2f64.powf(length as f64).min(count))
        });
        let states = if self.law.is_some() { 0.0 } else { counts.product::<f64>() };
        let per_state = self.of_states().map(|term| pricing.steps(term)).sum::<f64>();
        let bytes_for_states = match table {
            Some(table) => {
                let (cell, windows) = (f64::from(result_bytes(ranges)), table.strides.len() as f64);
                states * (cell * (1 + table.line_sizes.len()) as f64 + windows * (2.0 * cell + cell.max(6.0)))
            }
            None => {
                let own = ranges.fields.iter().map(|field| {
                    if let Extent::Number(_) = field { 8.0 } else { 40.0 + 8.0 * field.range().high.max(0) as f64 }
                });
                // A hash table that doubles holds up to four slots for a state.
                let for_loops = RETROGRADE_BYTES + 8.0 * usual_count(&self.moves);
                states * (4.0 * (own.sum::<f64>() + 8.0) + if self.is_loopy { for_loops } else { 0.0 })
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
        let terms = self.of_states().chain([&self.output]).chain(needed.iter().map(|op| self.definition(op)));
        let terms = Vec::from_iter(terms.flat_map(Term::walk));
        let sieved = terms.iter().map(|term| sieved_for(term)).fold(0.0, f64::max);
        let kept = self.globals.iter().map(|global| list_bytes(&global.value)).sum::<f64>();
        let made = terms.iter().filter(|term| is_made(term)).map(|term| list_bytes(term)).fold(0.0, f64::max);
        let steps = rounds * steps_for_states
            + 10.0 * sieved
            + largest * (of_globals(true) + pricing.steps(&self.output))
            + of_globals(false)
            + cases;
        // A list that grows is copied, and so is one that is sorted.
        Cost { states, steps_for_states, steps, bytes_for_states, other_bytes: kept + 2.0 * made + 2.0 * sieved }
    }

    /// The length that a field starts with, if moves only take items from it. Each of those is then there or not.
    pub fn shrinking_length(&self, field: usize) -> Option<i128> {
        let mut known = vec![self.fields[field]];
        for term in self.moves.walk() {
            match term.op {
                Op::Let(var) if is_sublist(&term.args[0], &known) => known.push(var),
                Op::Lookup if !is_sublist(&term.args[field], &known) => return None,
                _ => {}
            }
        }
        let starts = self.output.walk().filter(|term| term.op == Op::Lookup).map(|start| &start.args[field]);
        starts.filter(|list| matches!(list.ty, Ty::List(_))).map(|list| list.range.get().high).max()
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
                return inner(&list.args) + self.own_steps(list) + usual_length(list) * (1.0 + self.steps(body));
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
            Op::BestOf(_) => 4.0 * most(&term.args[1]).max(2.0).log2(),
            Op::Arith(_) | Op::Compare(_) => 0.2,
            Op::Apply(Len | Index | LetterAt) | Op::Range | Op::Var(_) | Op::Global(_) | Op::Member(_) => 0.0,
            Op::Apply(Divisors | PrimeFactors | IsPrime) if first() > SIEVED => first().sqrt(),
            Op::Apply(Divisors | PrimeFactors) => 100.0,
            Op::Apply(IsPrime) => 2.0,
            Op::Apply(Contains | Follow | Mex | Occurs) => first(),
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
            (Ty::List(own), _) => {
                let items = self.count(&item, own, false) + f64::from(u8::from(extent.range().size() > 1.0));
                let bags = (1..=length.min(200.0) as u32).map(f64::from).map(|size| (items - 1.0 + size) / size);
                if is_bag && length <= 200.0 { bags.product() } else { items.powf(length) }
            }
            _ => extent.range().size(),
        }
    }
}

/// Whether a list has only some of the items of one that is `known` to.
fn is_sublist(list: &Term, known: &[Var]) -> bool {
    match (&list.op, &list.args[..]) {
        (Op::Var(var), _) => known.contains(var),
        (Op::Apply(Builtin::Drop | Builtin::Slice | Builtin::Sorted), [whole, ..]) => is_sublist(whole, known),
        (Op::Apply(Builtin::Join), both) => both.iter().all(|part| is_sublist(part, known)),
        (Op::Fold(Fold::List), [stream]) if let Op::For(item) = stream.op => {
            is_sublist(&stream.args[0], known) && stream.leaves().iter().all(|leaf| leaf.args[0].op == Op::Var(item))
        }
        _ => false,
    }
}

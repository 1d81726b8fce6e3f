//! The region that play stays in, and an order of the fields in which each move leads back.

mod invariants;

use grundy_core::{Budget, Result};
use grundy_rules::ir::ArithOp;

use super::linear::{Atom, Fact, Linear, follows};
use super::walk::{Met, Record, Walk};
use crate::extent::Extent;
use crate::interval::{INFINITY, Interval};
use crate::model::Model;
use crate::ranges::{Bounds, LONGEST_PLAY, Ranges};
use crate::term::Term;

/// About two seconds. Past it, nothing more is proved.
const MOST_WORK: u64 = 200_000_000;

type State = Met<Vec<Option<Linear>>>;

/// The values that one field takes in a table.
pub struct FieldRange {
    pub field: usize,
    pub is_ascending: bool,
    /// Its ends, both included. They may use outer fields.
    pub low: Term,
    pub high: Term,
    /// Its ends in the whole table.
    pub least: Term,
    pub most: Term,
    pub may_be_empty: bool,
}

pub struct Survey {
    pub bounds: Bounds,
    /// Set if a table can be filled.
    pub loops: Option<Vec<FieldRange>>,
}

struct Prover<'m> {
    model: &'m Model,
    walk: Walk<'m>,
    /// The atom of each field that is a number.
    fields: Vec<Option<Atom>>,
    /// Numbers that are natural in every reached state.
    kept: Vec<Linear>,
    work: u64,
}

/// Also notes each comparison in the moves that the bounds decide. The ranges have to be fresh.
pub fn survey(model: &Model, ranges: &Ranges, budget: &Budget) -> Result<Survey> {
    let mut walk = Walk::new(model);
    walk.declare(model.case, Some(Interval::NATURAL));
    walk.stream(&model.output);
    let starts = std::mem::take(&mut walk.record).states;
    let of_globals = walk.known.facts.len();
    let range = |extent: &Extent| if let Extent::Number(range) = extent { Some(*range) } else { None };
    let fields =
        model.fields.iter().zip(&ranges.fields).map(|(&var, extent)| walk.declare(var, range(extent))).collect();
    let [exists, _] = walk.test(&model.exists);
    walk.scoped(exists, |walk| (walk.stream(&model.moves), walk.value(&model.stuck)));
    walk.known.facts.truncate(of_globals);
    let Record { states: steps, tests, needs, may_fail } = std::mem::take(&mut walk.record);

    let mut prover = Prover { model, walk, fields, kept: Vec::new(), work: 0 };
    let guesses = prover.guesses(&starts, &steps, tests.iter().map(|test| &test.what.2));
    prover.keep_what_holds(guesses, &starts, &steps, budget)?;
    let is_safe = !may_fail && needs.iter().all(|need| prover.proves(&need.facts, &need.what));
    let loops = prover.order(&steps).filter(|_| is_safe && !model.is_loopy).and_then(|order| prover.loops(&order));
    for Met { facts, what: (term, fact, _) } in &tests {
        if let Some(truth) =
            [true, false].into_iter().find(|&it| prover.proves(facts, &if it { fact.clone() } else { fact.negated() }))
        {
            term.range.set(Interval::point(truth.into()));
        }
    }
    let bounds = prover.bounds(&starts, &steps);
    budget.spend(prover.work).map(|()| Survey { bounds, loops })
}

impl Prover<'_> {
    fn proves(&mut self, facts: &[Fact], goal: &Fact) -> bool {
        let kept = Vec::from_iter(self.kept.iter().cloned().map(Fact::IsNatural));
        self.work < MOST_WORK && follows(kept.iter().chain(facts), goal, &mut self.work)
    }

    /// Whether a number is natural wherever some others are, by the facts of the case alone.
    fn implies(&mut self, others: &[Linear], number: &Linear) -> bool {
        let others = Vec::from_iter(others.iter().cloned().map(Fact::IsNatural));
        follows(self.walk.known.facts.iter().chain(&others), &Fact::IsNatural(number.clone()), &mut self.work)
    }

    fn field_of(&self, atom: Atom) -> Option<usize> {
        self.fields.iter().position(|own| *own == Some(atom))
    }

    fn fields_in(&self, number: &Linear) -> Vec<usize> {
        number.terms.iter().filter_map(|(atom, _)| self.field_of(*atom)).collect()
    }

    /// How much a field falls in a step.
    fn fall(&self, field: usize, step: &State) -> Option<Linear> {
        Some(Linear::atom(self.fields[field]?).minus(step.what[field].as_ref()?))
    }

    /// 1 if no step makes a field rise, or else -1 if none makes it fall.
    fn direction(&mut self, field: usize, steps: &[State]) -> Option<i128> {
        self.fields[field]?;
        [1, -1].into_iter().find(|&sign| {
            steps.iter().all(|step| {
                self.fall(field, step).is_some_and(|fall| self.proves(&step.facts, &Fact::IsNatural(fall.times(sign))))
            })
        })
    }

    /// The fields from the outermost loop inward, each with whether it ascends.
    fn order(&mut self, steps: &[State]) -> Option<Vec<(usize, bool)>> {
        let mut left = Vec::from_iter(0..self.fields.len());
        let mut open =
            Vec::from_iter(steps.iter().map(|step| Met { facts: step.facts.clone(), what: step.what.clone() }));
        let mut order = Vec::new();
        while !left.is_empty() {
            // The mover stays innermost.
            let choices = left.len() - usize::from(self.model.has_mover && left.len() > 1);
            let (index, sign) = (0..choices).find_map(|index| Some((index, self.direction(left[index], &open)?)))?;
            let field = left.remove(index);
            order.push((field, sign > 0));
            for step in &mut open {
                step.facts.push(self.fall(field, step)?.equals(&Linear::default()));
            }
            open.retain(|step| !self.proves(&step.facts, &Fact::Any(Vec::new())));
        }
        open.is_empty().then_some(order)
    }

    /// Those of some numbers that the others, and those in `given`, do not imply to be natural.
    fn essential(&mut self, given: &[Linear], mut all: Vec<Linear>) -> Vec<Linear> {
        all.sort_by_key(|number| {
            (
                self.fields_in(number).len(),
                !number.terms.iter().all(|(atom, _)| self.field_of(*atom).is_some()),
                std::cmp::Reverse(number.terms.len()),
            )
        });
        let mut kept = Vec::new();
        for (index, number) in all.iter().enumerate() {
            if !self.implies(&[given, &kept, &all[index + 1..]].concat(), number) {
                kept.push(number.clone());
            }
        }
        kept
    }

    /// The greatest of the lower bounds on a field and the least of the upper ones.
    fn ends(&self, field: usize, numbers: &[Linear]) -> Option<[Term; 2]> {
        let atom = self.fields[field]?;
        let term = |number: Linear| {
            number.terms.iter().fold(Term::int(number.constant), |sum, &(atom, factor)| {
                let name = self.field_of(atom).map(|field| self.model.vars.term(self.model.fields[field]));
                let name =
                    name.or(self.walk.known.atoms[atom].name.clone()).expect("a bound has only atoms with names");
                sum.plus(Term::int(factor).arith(ArithOp::Mul, name))
            })
        };
        let end = |sign: i128, op: ArithOp| {
            let own = numbers.iter().filter(|number| number.factor(atom) == sign);
            own.map(|number| term(Linear::atom(atom).plus_times(number, -sign))).reduce(|a, b| a.arith(op, b))
        };
        Some([end(1, ArithOp::Max)?, end(-1, ArithOp::Min)?])
    }

    fn loops(&mut self, order: &[(usize, bool)]) -> Option<Vec<FieldRange>> {
        let (mut outer, mut loops) = (Vec::new(), Vec::new());
        for (depth, &(field, is_ascending)) in order.iter().enumerate() {
            let is_known = |other: &usize| order[..=depth].iter().any(|(own, _)| own == other);
            let own = self
                .kept
                .iter()
                .filter(|it| self.fields_in(it).contains(&field) && self.fields_in(it).iter().all(is_known));
            let own = Vec::from_iter(own.cloned());
            let alone = self.essential(&[], own.iter().filter(|it| self.fields_in(it).len() == 1).cloned().collect());
            let [least, most] = self.ends(field, &alone)?;
            let ends = self.essential(&outer, own);
            let [low, high] = self.ends(field, &ends).or_else(|| self.ends(field, &[&ends[..], &alone].concat()))?;
            let atom = self.fields[field]?;
            let pairs =
                alone.iter().filter(|it| it.factor(atom) > 0).flat_map(|low| alone.iter().map(move |high| (low, high)));
            let counts = Vec::from_iter(
                pairs.filter(|(_, high)| high.factor(atom) < 0).map(|(low, high)| low.plus_times(high, 1).shifted(1)),
            );
            let may_be_empty = !counts.iter().all(|count| self.implies(&[], count));
            outer.extend(ends);
            loops.push(FieldRange { field, is_ascending, low, high, least, most, may_be_empty });
        }
        Some(loops)
    }

    fn range_of_field(&mut self, field: usize, starts: &[State], steps: &[State]) -> Option<Interval> {
        let atom = self.fields[field]?;
        let mut range = self.walk.known.atoms[atom].range;
        for number in self.kept.iter().filter(|number| self.fields_in(number) == [field]) {
            let sign = number.factor(atom);
            let end = self.walk.known.range_of(&Linear::atom(atom).plus_times(number, -sign));
            range = range.meet(if sign > 0 {
                Interval::new(end.low, INFINITY)
            } else {
                Interval::new(-INFINITY, end.high)
            });
        }
        if range.magnitude() < INFINITY {
            return Some(range);
        }
        // A field that changes little in a move is bounded by the length of play.
        let at_start = starts
            .iter()
            .map(|start| start.what[field].as_ref().map_or(Interval::ANY, |it| self.walk.known.range_of(it)));
        let at_start = at_start.fold(Interval::EMPTY, Interval::hull);
        let mut farthest = |sign: i128| {
            let is_within = |most: &i128| {
                let mut holds = |step: &State| {
                    self.fall(field, step)
                        .is_some_and(|it| self.proves(&step.facts, &Fact::IsNatural(it.times(sign).shifted(*most))))
                };
                steps.iter().all(&mut holds)
            };
            [0, 1, 1 << 10, 1 << 20, 1 << 30].into_iter().find(is_within).map_or(INFINITY, |most| most * LONGEST_PLAY)
        };
        Some(range.meet(at_start.plus(Interval::new(-farthest(-1), farthest(1)))))
    }

    fn bounds(&mut self, starts: &[State], steps: &[State]) -> Bounds {
        let fields = Vec::from_iter((0..self.fields.len()).map(|field| self.range_of_field(field, starts, steps)));
        // Where each move changes one of the fields that go only one way, play is no longer than they are wide.
        let one_way =
            Vec::from_iter((0..fields.len()).filter_map(|field| Some((field, self.direction(field, steps)?))));
        let advances = steps.iter().all(|step| {
            let falls = one_way.iter().filter_map(|&(field, sign)| Some((self.fall(field, step)?, sign)));
            let total = falls.fold(Linear::constant(-1), |total, (fall, sign)| total.plus_times(&fall, sign));
            self.proves(&step.facts, &Fact::IsNatural(total))
        });
        let width = one_way.iter().filter_map(|(field, _)| fields[*field]).map(Interval::size).sum::<f64>();
        Bounds {
            fields,
            lengths: Vec::new(),
            longest_play: advances.then(|| (width as i128).saturating_add(1).min(LONGEST_PLAY)),
        }
    }
}

/// Whether two numbers are the same for all values of their variables and globals, wherever they have values.
pub fn are_equal(model: &Model, one: &Term, other: &Term) -> bool {
    let mut walk = Walk::new(model);
    model.fields.iter().for_each(|&field| _ = walk.declare(field, Some(Interval::ANY)));
    let goal = walk.number(one).equals(&walk.number(other));
    follows(&walk.known.facts, &goal, &mut 0)
}

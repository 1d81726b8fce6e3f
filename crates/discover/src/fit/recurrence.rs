//! Laws that refer to a smaller part, such as the half.

use grundy_core::Result;
use grundy_kernel::Term;
use grundy_rules::ir::ArithOp;
use rustc_hash::FxHashMap;

use super::data::Point;
use super::plan::Plan;
use super::search::{Best, Fitter, Region};
use super::tidy::Tidy;

/// How many points a step is judged on.
const SAMPLE: usize = 160;

/// A lone field is divided by every constant up to this. Games of division have laws such as `g(n) = g(n / 18)`.
const LARGEST_DIVISOR: i64 = 32;

/// A way down to a smaller part.
struct Step {
    earlier: Term,
    /// The remainder that the step drops.
    residue: Term,
}

impl Fitter<'_> {
    /// The cheapest recurrence found. The value at the most telling smaller part becomes one more atom of the search.
    pub(super) fn recurrence(&mut self, points: &[Point], plan: Plan) -> Result<Option<Term>> {
        if self.subject.least_fields().is_none() {
            return Ok(None);
        }
        let varying = self.data.varying(points);
        let interior = self.data.interior(points, &varying);
        let mut steps = self.steps(&varying);
        for (sample, kept) in [(SAMPLE, 6), (20 * SAMPLE, plan.depth as usize)] {
            steps = self.most_telling(steps, &interior[..interior.len().min(sample)])?;
            steps.truncate(kept);
        }
        let mut best = Best::new(Plan { expressions: plan.expressions.min(10_000), ..plan });
        for step in steps {
            self.noticed.push(step.earlier);
            let term = self.fit(points, best.plan);
            self.noticed.pop();
            best.offer(term?.filter(is_recurrence));
        }
        Ok(best.term)
    }

    /// The recurrence of a lone field whose parity and half fix its value, if they do.
    pub(super) fn recurrence_by_parity(&mut self, points: &[Point], plan: Plan) -> Result<Option<Term>> {
        let varying = self.data.varying(points);
        if self.subject.least_fields().is_none() || self.data.fields != 1 || varying != [0] {
            return Ok(None);
        }
        let half = Term::Earlier(self.subject.about(), vec![Term::Field(0).over(2)]);
        let parity = Term::Field(0).modulo(2);
        let region = Region { points, interior: self.data.interior(points, &varying), varying };
        if self.along(&half.clone().times(2).arith(ArithOp::Add, parity.clone()), &region.interior)?.is_none() {
            return Ok(None);
        }
        self.noticed.push(half);
        let inside = self.by_residue(&parity, 2, &region, plan);
        self.noticed.pop();
        let Some(inside) = inside?.filter(is_recurrence) else { return Ok(None) };
        Ok(self
            .repair(inside, points, &region.varying, Plan { depth: 0, ..plan })?
            .filter(|term| term.cost() < plan.limit))
    }

    /// The steps from which a good share of the sample follows, best first.
    fn most_telling(&mut self, steps: Vec<Step>, sample: &[Point]) -> Result<Vec<Step>> {
        let mut ranked = Vec::new();
        for step in steps {
            self.charge(&step.earlier, 4 * sample.len())?;
            let foreseen = self.foreseen(&step, sample).filter(|&foreseen| foreseen * 3 >= sample.len());
            // Short of a perfect record, a longer step must do clearly better to be worth its length.
            let rank =
                |missed: usize| if missed == 0 { 0 } else { missed + sample.len() / 50 * step.earlier.cost() as usize };
            ranked.extend(foreseen.map(|foreseen| rank(sample.len() - foreseen)).map(|rank| (rank, step)));
        }
        ranked.sort_by_key(|&(rank, _)| rank);
        Ok(ranked.into_iter().map(|(_, step)| step).collect())
    }

    fn steps(&self, varying: &[usize]) -> Vec<Step> {
        let fields = || (0..self.data.fields).map(Term::Field);
        let mut steps = Vec::new();
        for n in self.fields_among(varying).take(3) {
            let largest = if varying.len() == 1 { LARGEST_DIVISOR } else { 3 };
            let mentioned = self.subject.mentions().constants.iter().copied().filter(|&constant| constant > largest);
            let constants = (2..=largest).chain(mentioned).map(Term::int);
            let columns = varying.iter().map(|&column| Term::Field(column)).filter(|column| *column != n);
            for divisor in constants.chain(columns) {
                for smaller in shrunk(&n, &divisor) {
                    let fields = fields().map(|field| if field == n { smaller.clone() } else { field });
                    let earlier = Term::Earlier(self.subject.about(), fields.collect());
                    steps.push(Step { earlier, residue: n.clone().arith(ArithOp::Mod, divisor.clone()) });
                }
            }
        }
        if self.data.fields > 1 {
            let low_bits =
                fields().map(|field| field.modulo(2)).reduce(|all, bit| all.times(2).arith(ArithOp::Add, bit));
            let earlier = Term::Earlier(self.subject.about(), fields().map(|field| field.over(2)).collect());
            steps.extend(low_bits.map(|residue| Step { earlier, residue }));
        }
        steps
    }

    /// How many targets follow from the smaller part, under the best of some simple rules that are learned on the way.
    fn foreseen(&self, step: &Step, sample: &[Point]) -> Option<usize> {
        let mut learned: [FxHashMap<(i64, i64), i64>; 3] = Default::default();
        let mut hits = [0; 4];
        for &point in sample {
            let (earlier, residue) = (self.data.value(&step.earlier, point)?, self.data.value(&step.residue, point)?);
            let rules = [
                ((residue, earlier), point.target),
                ((residue, 0), point.target.wrapping_sub(earlier)),
                ((residue, 0), point.target.wrapping_sub(earlier.wrapping_mul(2))),
            ];
            for (rule, (key, result)) in rules.into_iter().enumerate() {
                hits[rule] += usize::from(learned[rule].insert(key, result) == Some(result));
            }
            hits[3] += usize::from(point.target == earlier);
        }
        hits.into_iter().max()
    }
}

fn is_recurrence(term: &Term) -> bool {
    term.contains(&|term| matches!(term, Term::Earlier(..)))
}

/// `n` divided by the divisor, rounded each way, and `n` less its share.
fn shrunk(n: &Term, divisor: &Term) -> Vec<Term> {
    let share = |of: Term| of.arith(ArithOp::Div, divisor.clone());
    let mut steps = vec![share(n.clone()), share(n.clone().plus(-1))];
    steps.extend(divisor.as_i64().map(|divisor| share(n.clone().plus(divisor - 1))));
    if divisor.as_i64() != Some(2) {
        steps.push(n.clone().arith(ArithOp::Sub, share(n.clone())).plus(-1));
    }
    steps
}

//! Moving conditions outwards: out of the loops that they do not depend on, and into the bounds of those they do.
//!
//! The moves and their order stay the same. That a result must exist is a condition too, which is what cuts
//! `heap(n - t) for t in 1..1e18` down to `1..n`.

use grundy_rules::ir::{ArithOp, CompareOp};

use super::Planner;
use crate::program::{Facts, LinearInVar, Nest, Step, Target, Term, Trend, Var, Walk};

/// The analysis is quadratic in the steps, so it leaves longer nests as they are.
const MAX_STEPS: usize = 48;

/// The most conditions that one loop passes outwards. Without a limit they could multiply at each level.
const MAX_DERIVED: usize = 6;

/// A step, and whether it is a condition that later steps or the target enforce anyway.
type Marked = (Step, bool);

/// What a condition inside a loop can become.
enum Use {
    Hoisted,
    /// The least and the greatest value of the loop's variable.
    Bounds(Option<Term>, Option<Term>),
    /// Once it fails, it fails for the rest of the loop.
    Exit,
}

impl Planner<'_> {
    pub fn tightened(&self, nest: Nest) -> Nest {
        let implied = self.existence(&nest);
        if nest.steps.len() + implied.len() > MAX_STEPS {
            return nest;
        }
        let mut steps: Vec<Marked> = nest.steps.into_iter().map(|step| (step, false)).collect();
        steps.extend(implied.into_iter().map(|step| (step, true)));
        for at in (0..steps.len()).rev() {
            if steps[at].0.is_loop() {
                let (mut outside, body) = (self.facts.clone(), steps.split_off(at + 1));
                let (header, _) = steps.pop().expect("the loop is the last step left");
                steps.iter().for_each(|(step, _)| _ = outside.enter(step));
                steps.extend(tightened_loop(header, body, &outside));
            }
        }
        let steps = steps.into_iter().filter(|(_, is_implied)| !is_implied).map(|(step, _)| step).collect();
        Nest { steps, ..nest }
    }

    /// Conditions that every move meets, and that fail only where the target is neither a move nor an error.
    fn existence(&self, nest: &Nest) -> Vec<Step> {
        let inside = self.facts.inside(&nest.steps);
        if !inside.is_total_target(&nest.target) {
            return Vec::new();
        }
        let parts = nest.target.certain_parts();
        let may_be_negative = parts.iter().flat_map(|(_, fields)| *fields).filter(|field| inside.range(field).low < 0);
        let mut guards: Vec<Step> =
            may_be_negative.map(|field| Step::If(Term::Const(0).at_most(field.clone()))).collect();
        if self.has_total_conditions(&nest.target) {
            for (kind, fields) in parts.into_iter().filter(|(_, fields)| fields.iter().all(Term::is_simple)) {
                guards.extend((self.condition_of)(kind).of_part(fields).into_iter().flat_map(Step::guards));
            }
        }
        guards
    }

    pub(super) fn has_total_conditions(&self, target: &Target) -> bool {
        target.kinds().all(|kind| (self.condition_of)(kind).is_total)
    }
}

/// A loop and its body, with as many conditions as possible moved to or before its head.
fn tightened_loop(mut header: Step, body: Vec<Marked>, outside: &Facts) -> Vec<Marked> {
    let var = header.binds().expect("a loop has a variable");
    let mut in_loop = outside.clone();
    let is_header_total = in_loop.enter(&header);
    let (mut facts, mut inner_vars, mut is_skippable) = (in_loop.clone(), Vec::new(), true);
    let (mut before, mut exits, mut rest) = (Vec::new(), Vec::new(), Vec::new());
    for (step, is_implied) in body {
        is_skippable = is_skippable && facts.enter(&step);
        inner_vars.extend(step.binds());
        let usable = match &step {
            Step::If(test) if is_skippable && !inner_vars.iter().any(|&inner| test.reads(inner)) => {
                use_of(test, &header, var, outside, &in_loop).map(|found| (found, test.clone()))
            }
            _ => None,
        };
        match usable {
            Some((Use::Hoisted, _)) if is_header_total => before.push((step, false)),
            Some((Use::Bounds(least, greatest), _)) if let Step::For(_, low, high) = &mut header => {
                *low = bounded(ArithOp::Max, low, least, outside);
                *high = bounded(ArithOp::Min, high, greatest, outside);
            }
            Some((Use::Exit, test)) => exits.push((Step::While(test), false)),
            _ => rest.push((step, is_implied)),
        }
    }
    // That the loop is not empty may in turn bound the loops around it.
    if let Step::For(_, low, high) = &header
        && is_header_total
    {
        let (lows, highs) = (low.extremes(ArithOp::Max), high.extremes(ArithOp::Min));
        let pairs = highs.iter().flat_map(|&high| lows.iter().map(|&low| low.clone().at_most(high.clone())));
        before
            .extend(pairs.filter(|test| *test != Term::Const(1)).take(MAX_DERIVED).map(|test| (Step::If(test), true)));
    }
    [before, vec![(header, false)], exits, rest].concat()
}

fn use_of(test: &Term, header: &Step, var: Var, outside: &Facts, in_loop: &Facts) -> Option<Use> {
    if !test.reads(var) {
        return outside.is_total(test).then_some(Use::Hoisted);
    }
    let (slack, is_exact) = slack(test)?;
    let linear = LinearInVar::of(&slack, var).filter(|linear| linear.slope != 0 && outside.is_total(&linear.rest));
    if let (Step::For(..), Some(LinearInVar { slope, rest })) = (header, linear) {
        let numerator = if slope > 0 { Term::Const(0) - rest } else { rest };
        let rounded = |up: i64| LinearInVar::simplified(&(numerator.clone() + Term::Const(up))).floor_div(slope.abs());
        let least = (slope > 0 || is_exact).then(|| rounded(slope.abs() - 1));
        return Some(Use::Bounds(least, (slope < 0 || is_exact).then(|| rounded(0))));
    }
    let is_ascending = !matches!(header, Step::Each(_, list) if !list.is_ascending());
    let is_falling = in_loop.is_total(test) && Trend::of(&slack, var, in_loop) == Some(Trend::Falling);
    (is_ascending && is_falling && !is_exact).then_some(Use::Exit)
}

/// A term that is at least zero where a comparison holds, and whether it must in fact be zero.
pub(super) fn slack(test: &Term) -> Option<(Term, bool)> {
    let Term::Compare(op, left, right) = test else { return None };
    let (left, right) = ((**left).clone(), (**right).clone());
    let slack = match op {
        CompareOp::Ge | CompareOp::Eq => left - right,
        CompareOp::Gt => left - right - Term::Const(1),
        CompareOp::Le => right - left,
        CompareOp::Lt => right - left - Term::Const(1),
        CompareOp::Ne => return None,
    };
    Some((slack, *op == CompareOp::Eq))
}

/// `op(bound, extra)`, for `Min` or `Max`, without an operand that can never matter.
fn bounded(op: ArithOp, bound: &Term, extra: Option<Term>, facts: &Facts) -> Term {
    let Some(extra) = extra else { return bound.clone() };
    let is_as_tight = |tight: &Term, loose: &Term| {
        let (lesser, greater) = if op == ArithOp::Min { (tight, loose) } else { (loose, tight) };
        facts.range(&LinearInVar::simplified(&(greater.clone() - lesser.clone()))).low >= 0
    };
    if bound.extremes(op).into_iter().any(|own| is_as_tight(own, &extra)) {
        bound.clone()
    } else if facts.is_total(bound) && is_as_tight(&extra, bound) {
        extra
    } else {
        Term::arith(op, bound.clone(), extra)
    }
}

//! Periods of the canonical forms of take-and-break games with two sides.
//!
//! The argument of Guy and Smith needs only that values add, and serves each side on its own. Let no move take more than
//! t or leave more than h heaps, let n₀ ≥ 1, and let G(n + p) = G(n) for n₀ ≤ n < hn₀ + (h − 1)p + t. For any later n, a
//! move of n + p leaves a heap of at least n₀ + p, and the same move with that heap shorter by p is one of n, with the
//! same value. Likewise a move of n leaves a heap of at least n₀, which may be longer by p. So the two heaps have the same
//! options, side by side.

use grundy_core::{Budget, Int, Meter, Result};
use grundy_rules::ir::{Clause, Expr, KindId, Node};
use grundy_rules::{HeapGame, Interpreter, Part, Ply, Rules, Type, Value};
use grundy_values::{CanonicalForm, Dyadic, Form, Forms};

use crate::proved::Proved;
use crate::theorems::recognise::recognise_within;

/// The statement that the values of a kind with one field repeat, each period higher by a number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormPeriod {
    /// The first heap of the first period.
    pub preperiod: usize,
    /// The values from heap 0 to the end of the first period.
    pub values: Vec<CanonicalForm>,
    /// What each period adds.
    pub saltus: Dyadic,
}

impl FormPeriod {
    /// How many heaps a period has.
    pub fn length(&self) -> usize {
        self.values.len() - self.preperiod
    }

    /// The value that it gives a heap, which is not negative.
    pub fn at(&self, heap: &Int, forms: &mut Forms, meter: &mut Meter) -> Result<Form> {
        let periods = (heap - self.preperiod).max(Int::ZERO) / self.length();
        let place = usize::try_from(heap - &periods * self.length()).expect("it lies within the values");
        let first = forms.import(&self.values[place], meter)?;
        forms.add(first, forms.number(&self.saltus * &periods), meter)
    }
}

impl Proved<FormPeriod> {
    /// The period as a law, if each side's moves are those of a finite take-and-break game, it has no saltus, and each
    /// value in the theorem's window is the one that its options give.
    pub fn form_period(rules: &Rules, kind: KindId, period: &FormPeriod, budget: &Budget) -> Result<Option<Self>> {
        let is_stated = period.preperiod < period.values.len() && period.saltus.sign().is_eq();
        let (true, Some(left), Some(right)) = (is_stated, side(rules, kind, 0, budget)?, side(rules, kind, 1, budget)?)
        else {
            return Ok(None);
        };
        let (parts, take) = (left.most_parts().max(right.most_parts()), left.largest_take().max(right.largest_take()));
        let (mut forms, meter) = (Forms::new(), &mut budget.meter());
        let (mut interpreter, mut stated) = (Interpreter::new(rules, budget), Vec::new());
        for heap in 0..parts * (period.preperiod.max(1) + period.length()) + take {
            stated.push(period.at(&heap.into(), &mut forms, meter)?);
            let mut sides = [Vec::new(), Vec::new()];
            for (mover, options) in sides.iter_mut().enumerate() {
                interpreter.plies(&Part::of_ints(kind, [heap]), mover, true, |Ply { result, .. }| {
                    let value = |part: &Part| {
                        stated[part.numbers().map(|it| usize::try_from(it).expect("a heap shrinks")).sum::<usize>()]
                    };
                    let terms = result.present().map(|(part, copies)| (value(part), copies.clone()));
                    options.push(forms.total_of_copies(terms.collect(), meter)?);
                    Ok(false)
                })?;
            }
            if forms.make(&sides[0], &sides[1], meter)? != stated[heap] {
                return Ok(None);
            }
        }
        let method = "the theorem of Guy and Smith for two sides".to_owned();
        Ok(Some(Proved::new(rules, period.clone(), method, Vec::new())))
    }
}

/// The finite take-and-break game that one player's moves amount to.
fn side(rules: &Rules, kind: KindId, player: usize, budget: &Budget) -> Result<Option<HeapGame>> {
    let own = rules.edited_to_normal_play(|_, all| {
        for rule in all {
            if let Some(slot) = rule.mover.take() {
                rule.clauses.insert(0, Clause::Let(slot, Expr::int(player, rule.span)));
            }
            if rule.player.take().is_some_and(|owner| owner != player) {
                rule.clauses = vec![Clause::If(Expr::new(Node::Const(Value::Bool(false)), Type::BOOL, rule.span))];
                rule.result = Expr::new(Node::Nothing, Type::POSITION, rule.span);
            }
        }
    });
    let Some(own) = own.filter(|_| rules.convention().partizan().is_some()) else { return Ok(None) };
    Ok(recognise_within(&own, kind, budget)?.filter(|game| game.forbidden().is_none() && !game.is_grundys_game()))
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Oracle, Reference};

    use super::*;

    /// Every stated period of a random game is either refused, or right far beyond its window.
    #[test]
    fn only_true_periods_are_proved() {
        let (budget, mut proved) = (&Budget::unlimited(), 0);
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..60 {
            let mut rule = |owner| match rng.u8(..5) {
                0 => format!("{owner}: h(n) -> h(a) + h(n - {} - a) for a in 1..n", rng.u8(1..3)),
                1 => format!("h(n) -> h(n - {} - mover)", rng.u8(1..3)),
                _ => format!("{owner}: h(n) -> h(n - t) for t in [{}, {}]", rng.u8(1..5), rng.u8(1..5)),
            };
            let text = format!("players l, r; {}; {}", rule("l"), rule("r"));
            let rules = Rules::from_text(&text).unwrap();
            let (mut reference, partizan) = (
                Reference::new(&rules, &budget.attempt().with_steps(3_000_000)),
                rules.convention().partizan().unwrap(),
            );
            let value = |heap| reference.canonical_form(partizan, &Part::of_ints(0, [heap]).into()).ok();
            let values = Vec::from_iter((0..48).map_while(value));
            for (preperiod, length) in (0..4).flat_map(|preperiod| (1..9).map(move |length| (preperiod, length))) {
                let Some(first) = values.get(..preperiod + length) else { continue };
                let period = FormPeriod { preperiod, values: first.to_vec(), saltus: Dyadic::ZERO };
                let holds = values[preperiod..].iter().zip(&values[preperiod + length..]).all(|(a, b)| a == b);
                let is_proved = Proved::form_period(&rules, 0, &period, budget).unwrap().is_some();
                assert!(is_proved == holds || holds && values.len() < 48, "{text}: {preperiod}, {length}");
                proved += usize::from(is_proved);
            }
        }
        assert!(proved > 40, "{proved}");
    }

    #[test]
    fn a_late_move_is_not_passed_over() {
        let rules = Rules::from_text("players l, r; h(n) -> h(n - 1); l: h(n) -> h(n - 2) if n > 500").unwrap();
        let star = grundy_values::NumberUpStar { nimber: 1, ..Default::default() };
        let period = FormPeriod { preperiod: 0, values: vec![Dyadic::ZERO.into(), star.into()], saltus: Dyadic::ZERO };
        assert!(Proved::form_period(&rules, 0, &period, &Budget::unlimited()).unwrap().is_none());
    }
}

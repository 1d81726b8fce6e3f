//! The values of a game that takes any amount from l to r, however large those are.
//!
//! Cut the heaps into stretches of l + r, and each stretch into blocks of l. A heap that lies i into its stretch has a
//! move to every earlier block of that stretch, and none to its own block. In the stretch before, it reaches only heaps
//! that lie at least i + l into it, which are in later blocks. So, by induction, its value is i / l.

use grundy_core::{Budget, Periodicity, Result};
use grundy_rules::Rules;
use grundy_rules::ir::ArithOp;

use super::recognise::recognise_within;
use crate::{About, Formula, Law, Proved, Subject, Term};

impl Proved {
    /// The law of the subject, if its rules amount to taking from l to r tokens.
    pub fn by_interval(rules: &Rules, subject: &Subject, budget: &Budget) -> Result<Option<Proved>> {
        let game = recognise_within(rules, subject.kinds()[0], budget)?.filter(|_| subject.about() == About::Value);
        let Some((least, most)) = game.and_then(|game| game.interval()) else { return Ok(None) };
        let period = least as u64 + most as u64;
        let offset = Term::Field(0).arith(ArithOp::Mod, Term::int(period));
        let term = if least == 1 { offset } else { offset.arith(ArithOp::Div, Term::int(least)) };
        let periodicity = Some(Periodicity { preperiod: 0, period, saltus: 0 });
        let law = Formula::new(subject, term).map(|formula| Law::from(formula).repeating(periodicity));
        Ok(law.map(|law| Proved::alone(rules, law, "the theorem for subtracting from an interval".to_owned())))
    }
}

#[cfg(test)]
mod tests {
    use grundy_rules::{Part, Reference};

    use super::*;

    #[test]
    fn the_theorem_agrees_with_the_definition() {
        let budget = Budget::unlimited();
        for (least, most) in (1..10).flat_map(|most| (1..=most).map(move |least| (least, most))) {
            let rules = Rules::from_text(&format!("h(n) -> h(n - t) for t in {least}..{most}")).unwrap();
            let subject = Subject::new(&rules, 0, About::Value).unwrap();
            let law = Proved::by_interval(&rules, &subject, &budget).unwrap().unwrap();
            let mut reference = Reference::new(&rules, &budget);
            for n in 0..60 {
                let truth = reference.part_value(&Part::of_ints(0, [n])).unwrap();
                assert_eq!(law.value(&[n.into()], &budget).unwrap(), truth.into(), "{least}..{most} at {n}");
            }
        }
    }
}

//! A first look at a problem: its least case, its verdicts, and what a small case costs.

use std::rc::Rc;

use grundy_core::{Budget, Error, Result};

use super::verdicts::Verdicts;
use super::{Found, LEAST_STEPS, Suite, ladders};
use crate::Referee;
use crate::draft::Room;

/// How many small cases are drawn to learn what the verdicts are. The first few may take long.
const SAMPLE: usize = 60;
const FIRST_FEW: usize = 3;

impl Suite<'_> {
    /// Returns the least case that can be answered.
    pub(super) fn survey(&mut self, referee: &mut dyn Referee, budget: &Budget) -> Result<Rc<Found>> {
        let (cap, mut found) = ((self.effort / 3).max(10 * LEAST_STEPS), None);
        for rung in 0..=self.ladders[0].top() {
            let room = Room::alone(self.ladders[0].scale(rung));
            let mut hunt = self.hunt(&room, cap, referee, budget);
            hunt.run(0, cap / 50)?;
            found = hunt.cases.into_iter().next();
            if found.is_some() || self.known.spent > 2 * cap {
                break;
            }
        }
        let Some(found) = found else { return Err(self.why_there_is_no_case(budget)) };
        self.ladders = ladders(self.layout, found.room.scale);
        let (start, mut sample, mut costs) = (self.known.spent, vec![found.ruling.output.clone()], Vec::new());
        while costs.len() < FIRST_FEW || costs.len() < SAMPLE && self.known.spent - start < self.effort / 25 {
            let room = Room::alone(self.ladders[0].scale((1 + costs.len() / 6).min(self.ladders[0].top())));
            let (patterns, cap) =
                (self.known.deal(self.layout), if costs.len() < FIRST_FEW { cap / 4 } else { cap / 30 });
            let mut hunt = self.hunt(&room, cap, referee, budget);
            hunt.draw(patterns, None)?;
            costs.extend(hunt.costs.iter().map(|cost| cost.0));
            sample.extend(hunt.cases.iter().map(|found| found.ruling.output.clone()));
        }
        let typical = costs[..FIRST_FEW].iter().copied().min().unwrap_or(0);
        self.floor = (3 * typical).min(2 * self.effort / self.tests as u64).max(LEAST_STEPS);
        self.known.verdicts = Verdicts::new(self.layout.problem, &sample);
        (self.known.examples, self.known.yields) = Default::default();
        // It is the first of the sample, as it was the first of all, so its verdict is still 0.
        Ok(self.least.insert(found).clone())
    }

    fn why_there_is_no_case(&self, budget: &Budget) -> Error {
        if let Some((_, case, fault)) = &self.known.fault {
            let input = self.layout.write(std::slice::from_ref(case), budget).unwrap_or_default();
            let words = Vec::from_iter(input.split_whitespace().take(30)).join(" ");
            return fault.clone().hint(format!("the rules fail on every input that was tried, such as `{words}`"));
        }
        let why = self.known.obstacle.as_ref().map(Error::message).unwrap_or_default();
        let why = why.trim_start_matches("out of reach: ");
        Error::out_of_reach(format!("no input was found that keeps every promise and can be answered: {why}"))
    }
}

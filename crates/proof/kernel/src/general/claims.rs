//! Claims that follow from a proved general law.

use grundy_core::{Budget, Result, Span};
use grundy_rules::ir::{Expr, Measure, Node, Query};
use grundy_rules::{Claim, Type, Value, fields_of};

use super::{GeneralLaw, Gives};
use crate::Proved;
use crate::symbolic::{Frame, Symbol, Symbolic, unsupported};

/// The term of a question about positions, by a law. Where the law does not cover them, that is a fault.
fn answer(this: &mut Symbolic<'_>, law: &GeneralLaw, asked: &Expr, frame: &mut Frame) -> Result<Symbol> {
    let (family, first_mover) = (law.family(), this.rules.convention().first_mover);
    let (measure, position, mover) = match &asked.node {
        Node::Query(Query::Value(_), position) if law.gives() == Gives::Value => {
            (Measure::Result, position, first_mover)
        }
        Node::Query(Query::Wins, position) => (Measure::Wins, position, first_mover),
        Node::Measure(measure, position, mover) if let Some(mover) = mover.as_int() => {
            let mover = usize::try_from(mover).ok().filter(|&mover| mover < family.movers());
            (*measure, position, mover.map_or_else(|| unsupported("this player"), Ok)?)
        }
        _ => return unsupported("this question"),
    };
    let sum = match family.is_of_sums() {
        true => {
            let Some(items) = fields_of(position) else { return unsupported("this sum") };
            // The params are the claim's first free names.
            let params =
                (0..family.rules().variables().len()).map(|slot| Expr::local(slot, Type::INT, Span::default()));
            let whole = Node::Part(family.kind_id(), [items].into_iter().chain(params).collect());
            this.value(&Expr::new(whole, Type::POSITION, position.span), frame)?.sum()?
        }
        false => this.value(position, frame)?.sum()?,
    };
    let (exists, is_covered) = (this.all_exist(&sum)?, this.are_covered(law, &sum)?);
    let is_fine = this.terms.implies(exists, is_covered);
    this.skips.push(this.terms.not(exists));
    this.faults.push(this.terms.not(is_fine));
    let (result, terms) = (this.of_sum(law, &sum, mover)?, &mut this.terms);
    let (wins, holds_out) = (terms.reaches(result, 1), terms.reaches(result, 0));
    Ok(match measure {
        Measure::Result => Symbol::Number(result),
        Measure::Wins => Symbol::Condition(wins),
        Measure::Loses if law.gives() != Gives::Value => Symbol::Condition(terms.not(holds_out)),
        Measure::Draws if law.gives() != Gives::Value => Symbol::Condition(terms.is(result, 0)),
        _ => return unsupported("counts of moves, or remoteness"),
    })
}

impl Proved<GeneralLaw> {
    /// Proves a claim of the rules of the family's [parts](crate::Family::of_parts). Otherwise it may
    /// give values of the free names that are worth testing, and nothing is shown.
    ///
    /// It is a stop unless the claim comes from `claim_for_all` of those very rules. In any others, its kinds,
    /// functions and params may mean something else.
    pub fn shows(&self, claim: &Claim, budget: &Budget) -> Result<Result<Proved<Claim>, Option<Vec<Value>>>> {
        let (law, parts): (&GeneralLaw, _) = (self, self.family().of_parts());
        if !parts.rules().has_checked_for_all(claim) {
            return unsupported("a claim that was checked against other rules");
        }
        let answering = |this: &mut Symbolic<'_>, asked: &Expr, frame: &mut Frame| answer(this, law, asked, frame);
        // The rules of sums were derived before the claim was checked, and lack any function that only it calls.
        if law.family().is_of_sums() && claim.question.expr.walk().any(|it| matches!(it.node, Node::Call(..))) {
            return unsupported("a function in a claim about sums");
        }
        let mut symbolic = Symbolic::new(law.family().rules(), budget.meter());
        symbolic.answering = Some(&answering);
        let free = claim.ranges.iter().map(|&range| symbolic.any(range)).collect::<Result<Vec<_>>>()?;
        let (holds, fails) = symbolic.with_faults(|this| this.formula(&claim.question, &free)?.condition())?;
        let is_met = symbolic.terms.any(symbolic.skips.iter().copied().chain([holds]));
        let denial = symbolic.terms.implies(is_met, fails);
        match symbolic.terms.refute(&[denial], budget) {
            Ok(None) => Ok(Ok(Proved::new(parts.rules(), claim.clone(), self.method().to_owned(), Vec::new()))),
            Ok(Some(model)) => Ok(Err(symbolic.values_like(&model, &free, claim.ranges.iter().copied()))),
            Err(stop) => Err(stop),
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy_core::Source;
    use grundy_rules::Rules;

    use super::*;
    use crate::Family;

    #[test]
    fn a_law_shows_no_claim_of_other_rules() {
        let budget = &Budget::unlimited();
        let [own, other] = ["1", "2"].map(|step| Rules::from_text(&format!("h(n) -> h(n - {step})")).unwrap());
        let law = GeneralLaw::new(&Family::new(&own, 0, &[], budget).unwrap(), Gives::Value, None, &["n % 2"], budget);
        let law = Proved::new(&own, law.unwrap(), String::new(), Vec::new());
        let text = || Source::new("claim", "wins(h(1))");
        let shows = |claim: Result<Claim>| matches!(law.shows(&claim.unwrap(), budget), Ok(Ok(_)));
        assert!(shows(own.claim_for_all(text(), budget)));
        assert!(!shows(other.claim_for_all(text(), budget)));
        assert!(!shows(own.claim(text(), budget)));
    }
}

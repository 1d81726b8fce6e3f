//! Terms as clauses and bounds.

use grundy_core::{Meter, Result};
use rustc_hash::FxHashMap;

use super::clauses::Literal;
use super::search::{Search, overflow};
use crate::linear::Linear;
use crate::terms::Node;
use crate::{Term, Terms};

/// The search tries each remainder by a modulus up to this.
const SMALL_MODULUS: i128 = 6;

#[derive(Default)]
pub(crate) struct Encoder {
    search: Search,
    literals: FxHashMap<Term, Literal>,
    integers: FxHashMap<Term, usize>,
    /// The numbers that are no sums, in the order in which they were met.
    pub atoms: Vec<Term>,
    /// How many of those have been given their definitions.
    defined: usize,
}

impl Encoder {
    /// Of its branches, one in every `period` is thorough.
    pub fn new(period: usize) -> Encoder {
        let mut encoder = Encoder::default();
        encoder.search.period = period;
        encoder
    }

    /// Whether it has stopped because its branches went on and on.
    pub fn has_strayed(&self) -> bool {
        self.search.has_strayed()
    }

    /// Adds a condition that depends on no index.
    pub fn assume(&mut self, terms: &mut Terms, test: Term) -> Result<()> {
        assert!(terms.is_closed(test), "an index stands only in a fold");
        self.search.restart();
        self.add(terms, test)?;
        while let Some(&atom) = self.atoms.get(self.defined) {
            self.defined += 1;
            self.define(terms, atom)?;
        }
        Ok(())
    }

    /// A value for each atom, unless no values meet the conditions.
    pub fn solve(&mut self, meter: &mut Meter) -> Result<Option<FxHashMap<Term, i128>>> {
        meter.add(10 * self.atoms.len() as u64)?;
        Ok(self.search.solve(meter)?.map(|values| self.atoms.iter().copied().zip(values).collect()))
    }

    fn add(&mut self, terms: &Terms, test: Term) -> Result<()> {
        let clause = match terms.node(test) {
            Node::All(each) => return each.iter().try_for_each(|&own| self.add(terms, own)),
            &Node::Not(inner) if let Node::All(each) = terms.node(inner) => {
                each.iter().map(|&own| Ok(!self.literal(terms, own)?)).collect::<Result<_>>()?
            }
            _ => vec![self.literal(terms, test)?],
        };
        self.search.clauses.add(clause);
        Ok(())
    }

    fn literal(&mut self, terms: &Terms, test: Term) -> Result<Literal> {
        if let Some(&literal) = self.literals.get(&test) {
            return Ok(literal);
        }
        let literal = match terms.node(test) {
            &Node::Not(inner) => !self.literal(terms, inner)?,
            &Node::AtMostZero(number) => self.at_most_zero(terms, number)?,
            node => {
                let each = node.operands().into_iter().map(|own| self.literal(terms, own));
                let each = each.collect::<Result<Vec<_>>>()?;
                self.conjunction(each)
            }
        };
        self.literals.insert(test, literal);
        Ok(literal)
    }

    fn conjunction(&mut self, each: Vec<Literal>) -> Literal {
        let clauses = &mut self.search.clauses;
        let all = Literal::new(clauses.proposition(), true);
        each.iter().for_each(|&own| clauses.add(vec![!all, own]));
        clauses.add(each.into_iter().map(|own| !own).chain([all]).collect());
        all
    }

    fn integer(&mut self, terms: &Terms, atom: Term) -> usize {
        *self.integers.entry(atom).or_insert_with(|| {
            self.atoms.push(atom);
            self.search.integer(terms.bounds(atom))
        })
    }

    /// It is taken as written: what is known of a term's form must not simplify the term's own definition.
    fn at_most_zero(&mut self, terms: &Terms, number: Term) -> Result<Literal> {
        let own = terms.linear(number);
        let mut sum = Linear::constant(own.constant);
        for (atom, weight) in own.terms {
            sum = sum.plus(weight, &Linear::of(self.integer(terms, atom))).ok_or_else(overflow)?;
        }
        if !sum.terms.is_empty() {
            return self.search.at_most_zero(sum);
        }
        let truth = self.conjunction(Vec::new());
        Ok(if sum.constant <= 0 { truth } else { !truth })
    }

    /// Adds that `a <= b`, unless the literal holds.
    fn order(&mut self, terms: &mut Terms, unless: Option<Literal>, a: Term, b: Term) -> Result<()> {
        let excess = terms.subtract(a, b);
        let literal = self.at_most_zero(terms, excess)?;
        self.search.clauses.add(unless.into_iter().chain([literal]).collect());
        Ok(())
    }

    fn equate(&mut self, terms: &mut Terms, unless: Option<Literal>, a: Term, b: Term) -> Result<()> {
        self.order(terms, unless, a, b).and_then(|()| self.order(terms, unless, b, a))
    }

    fn define(&mut self, terms: &mut Terms, atom: Term) -> Result<()> {
        match *terms.node(atom) {
            Node::If(test, a, b) => {
                let test = self.literal(terms, test)?;
                self.equate(terms, Some(!test), atom, a).and_then(|()| self.equate(terms, Some(test), atom, b))
            }
            Node::Quotient(dividend, divisor) | Node::Remainder(dividend, divisor) => {
                let is_positive = terms.reaches(divisor, 1);
                let unless = Some(!self.literal(terms, is_positive)?);
                let is_a_quotient = matches!(terms.node(atom), Node::Quotient(..));
                let quotient = if is_a_quotient { atom } else { terms.quotient(dividend, divisor) };
                let (multiple, zero) = (terms.multiply(quotient, divisor), terms.int(0));
                let (rest, most) = (terms.subtract(dividend, multiple), terms.shifted(divisor, -1));
                for residue in 0..terms.as_int(most).filter(|&most| most < SMALL_MODULUS).unwrap_or(0) {
                    let excess = terms.shifted(if is_a_quotient { rest } else { atom }, -residue);
                    self.at_most_zero(terms, excess)?;
                }
                if is_a_quotient {
                    return self.order(terms, unless, zero, rest).and_then(|()| self.order(terms, unless, rest, most));
                }
                self.equate(terms, unless, atom, rest)
            }
            // Lemmas read the values of its operands.
            ref node => {
                let atoms = node.operands().into_iter().flat_map(|operand| terms.linear(operand).terms);
                atoms.for_each(|(own, _)| _ = self.integer(terms, own));
                Ok(())
            }
        }
    }
}

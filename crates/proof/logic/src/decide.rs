//! From formulas to automata.

use grundy_automata::{Algebra, Automaton, Comparison};
use grundy_core::{Error, Int, Result, with_deep_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Formula, Linear, Node, Predicate, Var};

/// Builds the automata of formulas, and remembers those of all subformulas.
///
/// The variables of an existential conjunction are eliminated one at a time, each from just the conjuncts that mention
/// it, starting where those span the fewest tracks (bucket elimination).
#[derive(Debug)]
pub struct Decider {
    algebra: Algebra,
    known: FxHashMap<Formula, Automaton>,
    /// Laws in the algebra's digit order.
    adopted: FxHashMap<Predicate, Automaton>,
}

impl Decider {
    /// A decider that works within `algebra`, its limits included.
    pub fn new(algebra: Algebra) -> Decider {
        Decider { algebra, known: FxHashMap::default(), adopted: FxHashMap::default() }
    }

    /// The algebra of its automata.
    pub fn algebra(&self) -> &Algebra {
        &self.algebra
    }

    /// The automaton whose track `i` is `vars[i]`.
    ///
    /// # Panics
    /// If the formula has a free variable that is not among `vars`.
    pub fn relation(&mut self, formula: &Formula, vars: &[Var]) -> Result<Automaton> {
        let automaton = with_deep_stack(|| self.automaton(formula))?;
        let index = |track| vars.iter().position(|var| var == track).expect("every free variable is listed") as Var;
        let renamed = self.algebra.rename(&automaton, &automaton.tracks().iter().map(index).collect::<Vec<_>>())?;
        let unread: Vec<Var> = (0..vars.len() as Var).filter(|track| !renamed.tracks().contains(track)).collect();
        if unread.is_empty() { Ok(renamed) } else { self.algebra.and(&renamed, &self.algebra.everything(&unread)?) }
    }

    /// The values of `vars` that satisfy the formula and whose largest is least, with ties broken in their order.
    ///
    /// # Panics
    /// If the formula has a free variable that is not among `vars`.
    pub fn witness(&mut self, formula: &Formula, vars: &[Var]) -> Result<Option<Vec<Int>>> {
        self.relation(formula, vars)?.least(self.algebra.budget())
    }

    /// Whether any values satisfy the formula.
    pub fn is_satisfiable(&mut self, formula: &Formula) -> Result<bool> {
        Ok(!with_deep_stack(|| self.automaton(formula))?.is_empty())
    }

    /// An automaton on some of the free variables; the others make no difference.
    fn automaton(&mut self, formula: &Formula) -> Result<Automaton> {
        if let Some(known) = self.known.get(formula) {
            return Ok(known.clone());
        }
        let automaton = match formula.node() {
            Node::Truth(truth) => self.algebra.constant(*truth),
            Node::Zero(sum) => self.algebra.linear(&weights(sum)?, sum.constant(), Comparison::Zero)?,
            Node::AtMostZero(sum) => self.algebra.linear(&weights(sum)?, sum.constant(), Comparison::AtMostZero)?,
            Node::Divisible(sum, modulus) => self.algebra.divisible(&weights(sum)?, sum.constant(), *modulus)?,
            Node::Bits(op, [x, y, z]) => self.algebra.bits(*op, *x, *y, *z)?,
            Node::Digits(function, [argument, result]) => self.algebra.bit_function(*function, *argument, *result)?,
            Node::Among(vars, tuples) => self.algebra.among(vars, tuples)?,
            Node::Predicate(law, vars) => self.law(law, vars)?,
            Node::Not(inner) => {
                let inner = self.automaton(inner)?;
                self.algebra.not(&inner)?
            }
            Node::Any(parts) => self.disjunction(parts.iter().cloned())?,
            Node::All(parts) => self.conjunction(&[], parts)?,
            Node::Exists(vars, body) => match body.node() {
                Node::Any(parts) => self.disjunction(parts.iter().map(|part| Formula::exists(vars, part.clone())))?,
                _ => self.conjunction(vars, body.conjuncts())?,
            },
        };
        self.known.insert(formula.clone(), automaton.clone());
        Ok(automaton)
    }

    fn law(&mut self, law: &Predicate, vars: &[Var]) -> Result<Automaton> {
        let (theirs, ours) = (law.automaton().numeration(), self.algebra.numeration());
        if theirs != ours {
            return Err(Error::out_of_reach(format!("a law in {theirs} cannot be used in {ours}")));
        }
        if !self.adopted.contains_key(law) {
            self.adopted.insert(law.clone(), self.algebra.adopt(law.automaton())?);
        }
        self.algebra.rename(&self.adopted[law], vars)
    }

    fn disjunction(&mut self, parts: impl Iterator<Item = Formula>) -> Result<Automaton> {
        let mut automata = parts.map(|part| self.automaton(&part)).collect::<Result<Vec<_>>>()?;
        automata.retain(|automaton| !automaton.is_empty());
        // Pairing neighbours keeps a long disjunction from rebuilding one large automaton for each part.
        while automata.len() > 1 {
            let join =
                |pair: &[Automaton]| pair.get(1).map_or_else(|| Ok(pair[0].clone()), |b| self.algebra.or(&pair[0], b));
            automata = automata.chunks(2).map(join).collect::<Result<_>>()?;
        }
        Ok(automata.pop().unwrap_or_else(|| self.algebra.constant(false)))
    }

    /// The automaton of "some values of `bound` satisfy all of `parts`".
    fn conjunction(&mut self, bound: &[Var], parts: &[Formula]) -> Result<Automaton> {
        let (mut bound, parts) =
            if bound.is_empty() { (Vec::new(), parts.to_vec()) } else { hoist_quantifiers(bound, parts) };
        let mut factors = Vec::with_capacity(parts.len());
        for part in &parts {
            factors.push(self.automaton(part)?);
            if factors.last().is_some_and(Automaton::is_empty) {
                return Ok(self.algebra.constant(false));
            }
        }
        while let Some(var) = bound.iter().copied().min_by_key(|&var| cost_of_eliminating(var, &factors)) {
            let mut bucket: Vec<Automaton>;
            (bucket, factors) = factors.into_iter().partition(|factor| factor.tracks().contains(&var));
            // A guard such as `n == 11213` stays for later buckets, but cuts this one down to a few cases too.
            let spanned: FxHashSet<Var> = bucket.iter().flat_map(Automaton::tracks).copied().collect();
            for factor in &factors {
                if let &[track] = factor.tracks()
                    && spanned.contains(&track)
                    && factor.greatest(track, self.algebra.budget())?.is_some()
                {
                    bucket.push(factor.clone());
                }
            }
            let finished: Vec<Var>;
            (bound, finished) =
                bound.iter().partition(|var| factors.iter().any(|factor| factor.tracks().contains(var)));
            factors.push(self.algebra.exists(&self.product(bucket)?, &finished)?);
        }
        self.product(factors)
    }

    /// Intersects, each time with the factor that adds the fewest tracks and is the smallest.
    fn product(&self, mut factors: Vec<Automaton>) -> Result<Automaton> {
        let mut product: Option<Automaton> = None;
        loop {
            let tracks = product.as_ref().map_or(&[][..], Automaton::tracks);
            let cost =
                |factor: &Automaton| (factor.tracks().iter().filter(|t| !tracks.contains(t)).count(), factor.nodes());
            let Some(index) = (0..factors.len()).min_by_key(|&index| cost(&factors[index])) else {
                return Ok(product.unwrap_or_else(|| self.algebra.constant(true)));
            };
            let factor = factors.swap_remove(index);
            let next = product.map_or_else(|| Ok(factor.clone()), |product| self.algebra.and(&product, &factor))?;
            if next.is_empty() {
                return Ok(self.algebra.constant(false));
            }
            product = Some(next);
        }
    }
}

/// Moves the quantifiers of conjuncts to the front where no name clashes, so that all are scheduled together.
fn hoist_quantifiers(bound: &[Var], parts: &[Formula]) -> (Vec<Var>, Vec<Formula>) {
    let mut taken: FxHashSet<Var> = parts.iter().flat_map(Formula::free).chain(bound).copied().collect();
    let (mut bound, mut flat) = (bound.to_vec(), Vec::new());
    let mut pending: Vec<&Formula> = parts.iter().rev().collect();
    while let Some(part) = pending.pop() {
        match part.node() {
            Node::Exists(vars, body)
                if !matches!(body.node(), Node::Any(_)) && !vars.iter().any(|v| taken.contains(v)) =>
            {
                taken.extend(vars);
                bound.extend(vars);
                pending.extend(body.conjuncts().iter().rev());
            }
            _ => flat.push(part.clone()),
        }
    }
    (bound, flat)
}

/// How many tracks the factors that mention `var` span, and then a bound on the size of their product.
fn cost_of_eliminating(var: Var, factors: &[Automaton]) -> (usize, usize) {
    let bucket = || factors.iter().filter(|factor| factor.tracks().contains(&var));
    let tracks: FxHashSet<Var> = bucket().flat_map(Automaton::tracks).copied().collect();
    (tracks.len(), bucket().map(Automaton::states).fold(1, usize::saturating_mul))
}

fn weights(sum: &Linear) -> Result<Vec<(Var, i64)>> {
    let too_large =
        |_| Error::out_of_reach("a number is multiplied or divided by a constant too large for an automaton");
    sum.terms().iter().map(|(var, weight)| Ok((*var, i64::try_from(weight).map_err(too_large)?))).collect()
}

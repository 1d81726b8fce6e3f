//! A guess for one value of a constant, from a law for all of its values.

use grundy_automata::{Order, Track};
use grundy_core::{Budget, Int, Result};
use grundy_kernel::{Body, Formula, Law, OutputAutomaton, Subject, Term, algebra, numeration_of};
use grundy_rules::Rules;

use crate::fit::tidy::Tidy;

/// What a law of [`Rules::with_constant_as_field`] says of the `special` game, in which the constant has this value.
pub fn instance(general: &Rules, law: &Law, special: &Rules, constant: &Int, budget: &Budget) -> Result<Option<Law>> {
    let Some(subject) = Subject::of(special, &law.subject().need()) else { return Ok(None) };
    let end = |count: &mut usize, kind: &usize| {
        *count += general.kinds()[*kind].fields.len();
        Some(*count - 1)
    };
    let fixed: Vec<usize> = subject.kinds().iter().scan(0, end).collect();
    if let Body::Formula(formula) = law.body() {
        let field = |index: usize| match fixed.binary_search(&index) {
            Ok(_) => Term::Int(constant.clone()),
            Err(earlier) => Term::Field(index - earlier),
        };
        return Ok(Formula::new(&subject, formula.term().substituted(&field)).map(Law::from));
    }
    let (algebra, tracks) = (algebra(numeration_of([law]), Order::Msd, budget), fixed.iter().map(|&it| it as Track));
    let tracks: Vec<Track> = tracks.collect();
    let here = algebra.among(&tracks, &[vec![constant.clone(); tracks.len()]])?;
    let graph = algebra.exists(&algebra.and(&law.graph(general, &algebra, budget)?, &here)?, &tracks)?;
    let graph = algebra.rename(&graph, &Vec::from_iter(0..graph.tracks().len() as Track))?;
    Ok(Law::new(subject, Body::Automaton(OutputAutomaton::of_graph(&graph, budget)?)).ok())
}

//! Laws as relations that digit automata can reason about.

use grundy_automata::{Algebra, Automaton, Numeration, Order};
use grundy_core::{Budget, Error, Period, Result, Source};
use grundy_logic::{Decider, Formula, Laws, Linear, Translator, Var};
use grundy_rules::Rules;

use crate::{About, Body, Factor, Law, OutputAutomaton, Shape};

impl Law {
    /// The numeration that the law is tied to, if it has an automaton in it.
    pub fn numeration(&self) -> Option<Numeration> {
        let of = |body: &Body| if let Body::Automaton(automaton) = body { Some(automaton.numeration()) } else { None };
        match self.body() {
            Body::Xor(factors) => factors.iter().find_map(|factor| of(&factor.body)),
            body => of(body),
        }
    }

    /// The law as an automaton of `algebra`, for counting and for deciding claims. For values it reads the fields and
    /// then the value; for outcomes it reads the fields, and accepts where the mover loses.
    ///
    /// A recurrence, a formula that no automaton can follow, and a law of another numeration are out of reach.
    pub fn automaton(&self, rules: &Rules, algebra: &Algebra, budget: &Budget) -> Result<Automaton> {
        let graph = self.graph(rules, algebra, budget)?;
        if self.subject().about() == About::Value { Ok(graph) } else { zeros(&graph, algebra) }
    }

    /// The law as an automaton with outputs: its own, or else one that is built in base 2.
    pub fn output_automaton(&self, rules: &Rules, budget: &Budget) -> Result<OutputAutomaton> {
        if let Body::Automaton(automaton) = self.body() {
            return Ok(automaton.clone());
        }
        let algebra = Algebra::new(numeration_of([self]), Order::Msd, budget);
        OutputAutomaton::of_graph(&self.graph(rules, &algebra, budget)?, budget)
    }

    /// The relation between the fields and what [`Law::value`] gives them.
    pub fn graph(&self, rules: &Rules, algebra: &Algebra, budget: &Budget) -> Result<Automaton> {
        let Body::Formula(formula) = self.body() else { return self.body().graph(algebra) };
        if formula.is_recurrence() {
            return Err(Error::out_of_reach("a recurrence can only be derived from another law"));
        }
        formula.check_params(rules)?;
        let names: Vec<&str> = self.subject().names().iter().map(String::as_str).collect();
        let question = rules.question(Source::new("law", formula.body()), &names, budget)?;
        let mut translator = Translator::new(rules, algebra.numeration(), &Laws::default(), budget);
        let tracks: Vec<Var> = (0..=names.len()).map(|_| translator.fresh()).collect();
        let mut fields: Vec<Linear> = tracks.iter().copied().map(Linear::var).collect();
        let value = fields.pop().expect("there is a track for the value");
        let (holds, error) = if self.subject().about() == About::Value {
            let number = translator.number(&question, &fields)?;
            (translator.equal(&number.value, &value)?, number.error)
        } else {
            let loses = translator.condition(&question, &fields)?;
            let mut is = |wins: i64| translator.equal(&value, &wins.into());
            (loses.value.clone().and(is(0)?).or((!loses.value).and(is(1)?)), loses.error)
        };
        Decider::new(algebra.clone()).relation(&holds.and(!error), &tracks)
    }

    /// Lets `laws` answer questions about the subject from the law's graph.
    pub(crate) fn enter(&self, graph: &Automaton, laws: &mut Laws, algebra: &Algebra) -> Result<()> {
        match self.subject().about() {
            About::Value => laws.set_value(self.subject().kinds()[0], graph.clone(), algebra.budget())?,
            About::Outcome => laws.set_outcome(self.subject().kinds(), zeros(graph, algebra)?),
        }
        Ok(())
    }
}

impl Body {
    /// The graph of anything but a formula.
    pub fn graph(&self, algebra: &Algebra) -> Result<Automaton> {
        match self {
            Body::Period(period) => period_graph(period, algebra),
            Body::Automaton(automaton) => automaton.graph(algebra),
            Body::Xor(factors) => xor_graph(factors, algebra),
            Body::Formula(_) => Err(Error::out_of_reach("a formula has no meaning apart from its rules")),
        }
    }
}

/// The numeration in which these laws can be reasoned about together.
pub fn numeration_of<'a>(laws: impl IntoIterator<Item = &'a Law>) -> Numeration {
    laws.into_iter().find_map(Law::numeration).unwrap_or(Numeration::Base(2))
}

/// The statement that an automaton accepts these variables.
pub(crate) fn accepts(automaton: &Automaton, variables: impl IntoIterator<Item = Var>) -> Formula {
    let variables: Vec<Var> = variables.into_iter().collect();
    Formula::law(&grundy_logic::Predicate::new("guess", automaton.clone()), &variables)
}

/// The fields at which a graph has the value 0.
fn zeros(graph: &Automaton, algebra: &Algebra) -> Result<Automaton> {
    let value = &graph.tracks()[graph.tracks().len() - 1..];
    algebra.exists(&algebra.and(graph, &algebra.among(value, &[vec![0.into()]])?)?, value)
}

fn period_graph(period: &Period, algebra: &Algebra) -> Result<Automaton> {
    let repeat = |entry: fn(Option<u32>) -> u64, saltus: u64| {
        algebra.periodic(&period.entries().map(entry).collect::<Vec<_>>(), period.preperiod(), saltus)
    };
    let graph = repeat(|value| value.unwrap_or(0).into(), period.saltus())?;
    if period.entries().all(|value| value.is_some()) {
        return Ok(graph);
    }
    algebra.and(&graph, &zeros(&repeat(|value| value.is_none().into(), 0)?, algebra)?)
}

fn xor_graph(factors: &[Factor], algebra: &Algebra) -> Result<Automaton> {
    let count = factors.iter().map(|factor| factor.fields.len()).sum::<usize>() as Var;
    let (total, earlier, own) = (count, count + 1, count + 2);
    let mut graph = algebra.among(&[total], &[vec![0.into()]])?;
    for factor in factors {
        let tracks: Vec<Var> = factor.fields.iter().map(|&field| field as Var).chain([own]).collect();
        let factor = algebra.rename(&factor.body.graph(algebra)?, &tracks)?;
        let renamed: Vec<Var> =
            graph.tracks().iter().map(|&track| if track == total { earlier } else { track }).collect();
        let added = algebra.and(&factor, &algebra.bits(grundy_automata::BitOp::Xor, earlier, own, total)?)?;
        let added = algebra.exists(&added, &[own])?;
        graph = algebra.exists(&algebra.and(&algebra.rename(&graph, &renamed)?, &added)?, &[earlier])?;
    }
    Ok(graph)
}

impl OutputAutomaton {
    /// Values above this are left on a track of their own.
    const MAX_OUTPUT: u32 = 1 << 10;

    fn graph(&self, algebra: &Algebra) -> Result<Automaton> {
        if self.numeration() != algebra.numeration() {
            let (own, other) = (self.numeration(), algebra.numeration());
            return Err(Error::out_of_reach(format!("a law in {own} cannot be combined with one in {other}")));
        }
        let (outputs, msd) = ((0..self.states()).map(|state| self.output(state)), algebra.in_order(Order::Msd));
        algebra.adopt(&if self.reads_value() {
            let accepting: Vec<bool> = outputs.map(|output| output == 1).collect();
            msd.from_table(self.fields() + 1, self.transitions(), &accepting)?
        } else {
            let outputs: Vec<Option<u64>> = outputs.map(|output| Some(output.into())).collect();
            msd.from_outputs(self.fields(), self.transitions(), &outputs)?
        })
    }

    /// The automaton of a graph that reads the most significant digit first. Small values become outputs.
    pub fn of_graph(graph: &Automaton, budget: &Budget) -> Result<OutputAutomaton> {
        let fields = graph.tracks().len() - 1;
        let (next, accepting) = graph.to_table(budget)?;
        let outputs = accepting.into_iter().map(u32::from).collect();
        let reader = OutputAutomaton::new(graph.numeration(), fields, true, next, outputs)?;
        let largest = graph.greatest(fields as Var, budget)?.and_then(|largest| u32::try_from(largest).ok());
        match (largest, graph.numeration()) {
            (Some(largest), Numeration::Base(_)) if largest <= OutputAutomaton::MAX_OUTPUT => {
                reader.with_outputs(largest, budget)
            }
            _ => Ok(reader),
        }
    }

    /// Runs this automaton, which reads a value of at most `largest`, on every value at once.
    fn with_outputs(&self, largest: u32, budget: &Budget) -> Result<OutputAutomaton> {
        let shape = Shape { reads_value: false, ..self.shape() };
        let (radix, letters) = (shape.radix() as u32, self.letters() / shape.radix());
        // Entry v is the state after reading the digits of v beside those of the fields.
        let step = |states: &Vec<u32>, letter: usize| {
            let after = |value: u32| {
                self.next(states[(value / radix) as usize] as usize, letter + letters * (value % radix) as usize)
            };
            (0..=largest).map(|value| after(value) as u32).collect()
        };
        let mut start = vec![0; largest as usize + 1];
        for _ in 0..u32::BITS - largest.leading_zeros() {
            start = step(&start, 0);
        }
        let output =
            |states: &Vec<u32>| states.iter().position(|&state| self.output(state as usize) == 1).unwrap_or(0) as u32;
        OutputAutomaton::unfold(shape, start, step, output, (1 << 24) / (largest as usize + 1), &mut budget.meter())
    }
}

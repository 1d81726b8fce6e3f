//! Questions with names whose values are given later, a row at a time.

use std::collections::HashMap;

use grundy_core::{Budget, Error, Int, Result, Source, with_deep_stack};
use grundy_count::counting_steps;
use grundy_rules::Value;
use smallvec::SmallVec;

use crate::evidence::Evidence;
use crate::plans::Plans;
use crate::solver::Solver;
use crate::{Answer, Datum, Game, input, policy};

/// A question with free names, checked once and then answered for any values of them. A name that is a param of the
/// game sets that param, in the rules as well as in the question.
///
/// It keeps the automata that it compiles, in which the names are tracks, so later answers take microseconds. Each
/// new value of a param makes a new game, whose tables and laws have to be found afresh.
///
/// ```
/// use grundy::{Budget, Datum, Game};
///
/// let budget = Budget::unlimited();
/// let nim = Game::new("nim", &[], &budget)?;
/// let mut moves = nim.prepare("winning_moves(heap(a) + heap(b) + heap(7))", &["a", "b"], None, &budget)?;
/// assert_eq!(moves.answer(&[5.into(), 6.into()], &budget)?.value, Some(Datum::Int(3.into())));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Prepared {
    template: Template,
    instances: Instances,
}

/// The instances that are kept, by the values of the names that are params.
#[derive(Debug)]
struct Instances(HashMap<Vec<Int>, Instance>);

/// What is the same for every row.
#[derive(Debug)]
struct Template {
    game: Game,
    question: Source,
    modulus: Option<Int>,
    names: Vec<String>,
    /// The places in a row of the names that are params, and of the others.
    params: Vec<usize>,
    free: Vec<usize>,
}

/// The game and the question for one setting of the params.
#[derive(Debug)]
struct Instance {
    game: Game,
    plans: Plans,
}

impl Game {
    /// Prepares a question in which `names` stand for integers that are given later.
    pub fn prepare(&self, question: &str, names: &[&str], modulus: Option<&Int>, budget: &Budget) -> Result<Prepared> {
        let param = |name: &str| self.rules.params().iter().find(|param| param.name == name);
        let (params, free): (Vec<_>, _) = (0..names.len()).partition(|&place| param(names[place]).is_some());
        for (earlier, name) in params.iter().map(|&place| (&names[..place], names[place])) {
            if earlier.contains(&name) {
                return Err(Error::input(format!("the name `{name}` is given twice")).hint("give each name once"));
            }
            if param(name).is_some_and(|param| param.value.as_int().is_none()) {
                let error = Error::input(format!("a row gives numbers, and the param `{name}` is not a number"));
                return Err(error.hint("define it by params that are numbers, or choose another name"));
            }
        }
        let (question, names) = (Source::new("question", question), names.iter().map(|&name| name.into()).collect());
        let template = Template { game: self.clone(), question, modulus: modulus.cloned(), names, params, free };
        let own = template.instance(self.clone(), budget)?;
        let instances = Instances(template.params.is_empty().then(|| (Vec::new(), own)).into_iter().collect());
        Ok(Prepared { template, instances })
    }
}

impl Template {
    fn instance(&self, game: Game, budget: &Budget) -> Result<Instance> {
        let names: Vec<&str> = self.free.iter().map(|&place| self.names[place].as_str()).collect();
        let question = game.rules.question(self.question.clone(), &names, budget)?;
        let question = match &self.modulus {
            Some(modulus) if *modulus <= Int::ZERO => {
                return Err(Error::input(format!("the modulus is {modulus}")).hint("it must be 1 or more"));
            }
            Some(modulus) => with_deep_stack(|| question.modulo(modulus)),
            None => question,
        };
        Ok(Instance { plans: Plans::new(&game.rules, question), game })
    }

    fn check_length(&self, row: &[Int]) -> Result<()> {
        if row.len() == self.names.len() {
            return Ok(());
        }
        Err(Error::input(format!("{} values were given for the names ({})", row.len(), self.names.join(", "))))
    }

    /// The values that a row gives the params.
    fn setting<'r>(&self, row: &'r [Int]) -> impl Iterator<Item = &'r Int> + use<'_, 'r> {
        self.params.iter().map(|&place| &row[place])
    }

    /// Each param's name, and the text of its value in a row.
    fn named_setting(&self, row: &[Int]) -> Vec<(String, String)> {
        self.params.iter().map(|&place| (self.names[place].clone(), row[place].to_string())).collect()
    }

    fn evaluate(&self, plans: &mut Plans, solver: &mut Solver<'_>, row: &[Int], budget: &Budget) -> Result<Datum> {
        let free = SmallVec::<[Value; 4]>::from_iter(self.free.iter().map(|&place| row[place].clone().into()));
        match plans.answer(&free, solver, budget)? {
            Value::Int(number) => Ok(Datum::Int(number)),
            value => Datum::of(&value, solver.rules, &mut budget.meter()),
        }
    }
}

impl Instances {
    fn for_row(&mut self, template: &Template, row: &[Int], budget: &Budget) -> Result<&mut Instance> {
        let setting = Vec::from_iter(template.setting(row).cloned());
        if !self.0.contains_key(&setting) {
            if self.0.len() == policy::MOST_GAMES {
                self.0.clear();
            }
            let game = Game::of(template.game.rules.with_params(template.named_setting(row), budget)?);
            self.0.insert(setting.clone(), template.instance(game, budget)?);
        }
        Ok(self.0.get_mut(&setting).expect("it has just been made"))
    }
}

impl Prepared {
    /// The answer for one value of each name, in the order in which the names were given.
    pub fn answer(&mut self, values: &[Int], budget: &Budget) -> Result<Answer> {
        self.template.check_length(values)?;
        let budget = &*counting_steps(budget);
        let (Prepared { template, instances }, mut evidence) = (self, Evidence::default());
        let datum = budget.check().and_then(|()| instances.for_row(template, values, budget)).and_then(|instance| {
            instance.game.with_solver(budget, |solver| {
                let datum = template.evaluate(&mut instance.plans, solver, values, budget);
                evidence = std::mem::take(&mut solver.evidence);
                datum
            })
        });
        Answer::of(datum, &evidence, budget)
    }

    /// The list of answers for many rows of values. Its status is that of the weakest.
    pub fn answer_all<Row: AsRef<[Int]>>(
        &mut self,
        rows: impl IntoIterator<Item = Row>,
        budget: &Budget,
    ) -> Result<Answer> {
        let (mut evidence, mut meter) = (Evidence::default(), budget.meter());
        let rows: Result<Vec<Row>> = rows.into_iter().map(|row| meter.tick().map(|()| row)).collect();
        let answers = rows.and_then(|rows| {
            rows.iter().try_for_each(|row| self.template.check_length(row.as_ref()))?;
            self.answer_each(rows.len(), |index| rows[index].as_ref(), |_, fault| fault, &mut evidence, budget)
        });
        Answer::of(answers, &evidence, budget)
    }

    /// The same for a text with one row of values a line. Bad input points at its row.
    pub fn answer_rows(&mut self, rows: &Source, budget: &Budget) -> Result<Answer> {
        let mut evidence = Evidence::default();
        let answers = input::rows(rows, &self.template.names, budget).and_then(|read| {
            let locate = |index: usize, fault: Error| rows.error(read[index].span, fault.message());
            self.answer_each(read.len(), |index| &read[index].values, locate, &mut evidence, budget)
        });
        Answer::of(answers, &evidence, budget)
    }

    /// Rows that set the params alike are answered together, so that each game is solved once.
    fn answer_each<'r>(
        &mut self,
        count: usize,
        row: impl Fn(usize) -> &'r [Int],
        locate: impl Fn(usize, Error) -> Error,
        evidence: &mut Evidence,
        budget: &Budget,
    ) -> Result<Datum> {
        let budget = &*counting_steps(budget);
        budget.check()?;
        budget.reserve(count * (size_of::<usize>() + size_of::<Datum>()))?;
        let (mut order, mut answers) = (Vec::from_iter(0..count), vec![Datum::Bool(false); count]);
        let Prepared { template, instances } = self;
        let by_setting = |&a: &usize, &b: &usize| template.setting(row(a)).cmp(template.setting(row(b)));
        order.sort_by(by_setting);
        let (mut done, mut meter) = (0, budget.meter());
        for group in order.chunk_by(|a, b| by_setting(a, b).is_eq()) {
            let failure = |index: usize, done: usize, error: Error| match error {
                Error::Input(_) => locate(index, error),
                stop => stop.reached(|| format!("{done} rows were answered")),
            };
            let first = row(group[0]);
            let instance = instances.for_row(template, first, budget).map_err(|it| failure(group[0], done, it))?;
            let own = instance.game.with_solver(budget, |solver| -> Result<Evidence> {
                for &index in group {
                    if done % 1024 == 0 || index == group[0] {
                        budget.progress("rows", done as u64, Some(count as u64));
                    }
                    let datum = meter
                        .add(100)
                        .and_then(|()| template.evaluate(&mut instance.plans, solver, row(index), budget));
                    answers[index] = datum.map_err(|error| failure(index, done, error))?;
                    done += 1;
                }
                Ok(std::mem::take(&mut solver.evidence))
            })?;
            let setting = || {
                template
                    .named_setting(first)
                    .iter()
                    .map(|(name, value)| format!("{name} = {value}"))
                    .collect::<Vec<_>>()
                    .join(" and ")
            };
            evidence.merge(if template.params.is_empty() { own } else { own.under(setting) });
        }
        Ok(Datum::List(answers))
    }
}

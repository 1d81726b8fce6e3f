//! The choice among a law, a table, a search and retrograde analysis.

use grundy_core::{Budget, Int, Result};
use grundy_kernel::Proved;
use grundy_rules::Problem;
use grundy_rules::ir::{KindId, Measure};

use crate::cost::Cost;
use crate::lower::{Asked, Reading, Theorem, model};
use crate::model::{Global, Model, Scale};
use crate::ranges::{Bounds, Ranges, analyse};
use crate::table::{Table, survey};
use crate::term::{Op, Term, Ty};

/// A larger table cannot be filled at all, whereas a search may reach only a few of its cells.
const LARGEST_TABLE_BYTES: f64 = 1.5e9;
const LONGEST_FILL: f64 = 1e11;

/// The law that would answer a problem.
#[derive(Clone, Debug)]
pub struct LawNeed {
    /// The kind that it is about.
    pub kind: KindId,
    /// Whether it has to give values, and not only winners.
    pub needs_values: bool,
    /// The params that the input sets, each with the least value that it may have. They are the law's last fields.
    pub params: Vec<(String, Int)>,
    /// Set if it is a law of the game that this makes.
    pub theorem: Option<Theorem>,
}

/// A program that is ready to be written.
pub struct Program {
    pub model: Model,
    pub ranges: Ranges,
    pub table: Option<Table>,
    pub cost: Cost,
    pub theorem: Option<Theorem>,
}

/// The model under the problem's own rules, or under those that a theorem makes of them where that helps.
fn read(problem: &Problem, seeks_law: bool, wants_values: bool) -> Result<(Model, Asked, Option<Theorem>)> {
    let own = Reading { rules: &problem.general.rules, theorem: None, free: "", wants_values };
    let (whole, asked) = model(problem, own)?;
    let asks_winners = asked.measures.iter().all(|it| matches!(it, Measure::Wins | Measure::Loses | Measure::Draws));
    let is_impartial = own.rules.impartial().is_some();
    let safe = (asks_winners && !is_impartial && (asked.has_sums || seeks_law)).then(|| Proved::safe_play(own.rules));
    let pieces = (asks_winners && is_impartial && own.rules.kinds().len() == 1).then(|| Proved::pieces(own.rules, 0));
    let (safe, pieces) = (safe.flatten(), pieces.flatten());
    let reading = match (&safe, &pieces) {
        (Some(proof), _) => Reading { rules: &proof.safe, theorem: Some(Theorem::SafePlay), ..own },
        (_, Some(proof)) => Reading { rules: &proof.game, theorem: Some(Theorem::Pieces), free: &proof.free, ..own },
        _ => return Ok((whole, asked, None)),
    };
    model(problem, reading).map(|(model, asked)| (model, asked, reading.theorem))
}

/// The indices of the names that are params.
fn params_of(problem: &Problem) -> impl Iterator<Item = usize> {
    (0..problem.format.names.len()).filter(|&index| problem.format.names[index].param.is_some())
}

impl Model {
    fn tidy(&mut self, bounds: &Bounds, budget: &Budget) -> Result<Ranges> {
        analyse(self, bounds, &[], budget)?;
        self.drop_decided(false);
        analyse(self, bounds, &[], budget)
    }
}

impl Program {
    /// A table if one can be filled, and otherwise a search or retrograde analysis.
    pub fn exact(problem: &Problem, budget: &Budget) -> Result<Program> {
        let own = Program::as_stated(problem, budget)?;
        let of_ends = problem.in_stretches().filter(|_| own.theorem.is_none());
        let of_ends = of_ends.and_then(|problem| Program::as_stated(&problem, budget).ok());
        budget.check()?;
        Ok(of_ends.filter(|it| it.cost.steps < own.cost.steps && !it.model.counts_moves()).unwrap_or(own))
    }

    /// The program for outputs that ask about no position.
    pub fn of_outputs(problem: &Problem, budget: &Budget) -> Result<Program> {
        let (mut model, _) =
            model(problem, Reading { rules: &problem.general.rules, theorem: None, free: "", wants_values: false })?;
        model.tidy(&Bounds::default(), budget)?;
        model.prepare_lookups();
        model.simplify(false);
        let ranges = model.tidy(&Bounds::default(), budget)?;
        Ok(Program { cost: model.cost(&ranges, None), model, ranges, table: None, theorem: None })
    }

    fn as_stated(problem: &Problem, budget: &Budget) -> Result<Program> {
        let (mut model, _, theorem) = read(problem, false, false)?;
        let ranges = model.tidy(&Bounds::default(), budget)?;
        if let Some(unrolled) = model.with_list_unrolled(&ranges).or_else(|| model.with_loops_unrolled()) {
            let program = Program::of(unrolled, theorem, budget)?;
            if program.table.is_some() {
                return Ok(program);
            }
        }
        Program::of(model, theorem, budget)
    }

    fn of(mut model: Model, theorem: Option<Theorem>, budget: &Budget) -> Result<Program> {
        model.tidy(&Bounds::default(), budget)?;
        model.prepare_lookups();
        model.simplify(false);
        let ranges = analyse(&model, &Bounds::default(), &[], budget)?;
        let found = survey(&model, &ranges, budget)?;
        model.drop_decided(true);
        let ranges = model.tidy(&found.bounds, budget)?;
        if let Some(loops) = found.loops.filter(|_| model.output.has(|op| *op == Op::Lookup)) {
            let mut model = model.clone();
            let table = Some(model.lay_out(loops));
            model.tidy(&found.bounds, budget)?;
            let ranges = analyse(&model, &found.bounds, &Vec::from_iter(table.iter().flat_map(Table::terms)), budget)?;
            let cost = model.cost(&ranges, table.as_ref());
            if cost.bytes_for_states <= LARGEST_TABLE_BYTES && cost.steps_for_states <= LONGEST_FILL {
                return Ok(Program { model, ranges, table, cost, theorem });
            }
        }
        let (priced, lengths) = (model.clone(), (0..model.fields.len()).map(|it| model.shrinking_length(it)).collect());
        let cost = priced.cost(&analyse(&priced, &Bounds { lengths, ..found.bounds }, &[], budget)?, None);
        Ok(Program { model, ranges, table: None, cost, theorem })
    }

    pub fn law_need(problem: &Problem, budget: &Budget) -> Result<Option<LawNeed>> {
        let (model, asked, theorem) = read(problem, true, false)?;
        let ([kind], rules) = (&asked.kinds[..], &problem.general.rules) else { return Ok(None) };
        let is_numeric = asked
            .columns
            .iter()
            .all(|&column| model.fields.get(column).is_some_and(|&it| model.vars.0[it].1 == Ty::Int));
        let is_plain = (theorem.is_some() || rules.convention().is_plain()) && is_numeric;
        let is_of_one_part = model.scale == Scale::Values || model.scale == Scale::Outcomes && !asked.has_sums;
        if !is_plain || !is_of_one_part || model.counts_moves() {
            return Ok(None);
        }
        analyse(&model, &Bounds::default(), &[], budget)?;
        let params = params_of(problem).map(|index| {
            let Global { name, value, .. } = &model.globals[index];
            (value.ty == Ty::Int && value.range.get().low >= 0).then(|| (name.clone(), value.range.get().low.into()))
        });
        let needs_values = asked.asks_of_sums || asked.asks_values;
        Ok(params.collect::<Option<_>>().map(|params| LawNeed { kind: *kind, needs_values, params, theorem }))
    }

    /// The program for a law that meets the need, unless a number that it takes may be negative or above `largest`.
    pub fn by_law(
        problem: &Problem,
        gives_values: bool,
        largest: Option<i128>,
        budget: &Budget,
    ) -> Result<Option<Program>> {
        let (mut model, asked, theorem) = read(problem, true, gives_values)?;
        let params = Vec::from_iter(params_of(problem).map(|index| model.global(index)));
        // A law of winners for a game whose moves split tells only whether a value is 0, which is all that is asked.
        (model.moves, model.exists, model.law) =
            (Term::each([]), Term::truth(true), Some((asked.columns.clone(), params.clone())));
        model.tidy(&Bounds::default(), budget)?;
        model.prepare_lookups();
        model.simplify(false);
        let ranges = model.tidy(&Bounds::default(), budget)?;
        let of_params = params.iter().map(|param| model.definition(&param.op).range.get());
        let fits = (asked.columns.iter().map(|&column| ranges.fields[column].range()).chain(of_params))
            .all(|range| range.low >= 0 && largest.is_none_or(|largest| range.high <= largest));
        Ok(fits.then(|| Program { cost: model.cost(&ranges, None), model, ranges, table: None, theorem }))
    }
}

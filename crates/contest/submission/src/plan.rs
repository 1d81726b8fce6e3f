//! The choice among a law, a table, a search and retrograde analysis.

use grundy_core::{Budget, Result};
use grundy_kernel::Proved;
use grundy_rules::Problem;
use grundy_rules::ir::{KindId, Measure};

use crate::cost::Cost;
use crate::lower::{Asked, Reading, model};
use crate::model::{Model, Scale};
use crate::ranges::{Bounds, Ranges, analyse};
use crate::table::{Table, survey};
use crate::term::{Op, Term};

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
    /// The params that the input sets. It has to take them as its last fields.
    pub params: Vec<String>,
    /// Whether it is a law of the safe game.
    pub is_safe_play: bool,
}

/// A program that is ready to be written.
pub struct Program {
    pub model: Model,
    pub ranges: Ranges,
    pub table: Option<Table>,
    pub cost: Cost,
    pub is_safe_play: bool,
}

/// The model under the problem's own rules, or under its safe game where that makes sums xor.
fn read(problem: &Problem, prefers_safe_play: bool, wants_values: bool) -> Result<(Model, Asked, bool)> {
    let own = Reading { rules: &problem.general.rules, is_safe_play: false, wants_values };
    let (whole, asked) = model(problem, own)?;
    let asks_winners = asked.measures.iter().all(|it| matches!(it, Measure::Wins | Measure::Loses | Measure::Draws));
    let may_help = own.rules.impartial().is_none() && asks_winners && (asked.has_sums || prefers_safe_play);
    match may_help.then(|| Proved::safe_play(own.rules)).flatten() {
        Some(proof) => {
            model(problem, Reading { rules: &proof.safe, is_safe_play: true, ..own }).map(|it| (it.0, it.1, true))
        }
        None => Ok((whole, asked, false)),
    }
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
        let (mut model, _, is_safe_play) = read(problem, false, false)?;
        let ranges = model.tidy(&Bounds::default(), budget)?;
        if let Some(unrolled) = model.with_list_unrolled(&ranges) {
            let program = Program::of(unrolled, is_safe_play, budget)?;
            if program.table.is_some() {
                return Ok(program);
            }
        }
        Program::of(model, is_safe_play, budget)
    }

    fn of(mut model: Model, is_safe_play: bool, budget: &Budget) -> Result<Program> {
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
            if cost.bytes <= LARGEST_TABLE_BYTES && cost.steps_for_states <= LONGEST_FILL {
                return Ok(Program { model, ranges, table, cost, is_safe_play });
            }
        }
        Ok(Program { cost: model.cost(&ranges, None), model, ranges, table: None, is_safe_play })
    }

    pub fn law_need(problem: &Problem) -> Result<Option<LawNeed>> {
        let (model, asked, is_safe_play) = read(problem, true, false)?;
        let (rules, params) = (&problem.general.rules, problem.format.names.iter().filter(|name| name.param.is_some()));
        let [kind] = asked.kinds[..] else { return Ok(None) };
        let is_plain = (is_safe_play || rules.convention().is_plain()) && rules.kinds()[kind].is_numeric();
        let is_of_one_part = model.scale == Scale::Values || model.scale == Scale::Outcomes && !asked.has_sums;
        let is_fit = is_plain
            && is_of_one_part
            && !model.counts_moves()
            && params.clone().all(|it| it.ty == grundy_rules::Type::INT);
        let needs_values = asked.asks_of_sums || asked.asks_values;
        Ok(is_fit.then(|| LawNeed {
            kind,
            needs_values,
            params: params.map(|it| it.name.clone()).collect(),
            is_safe_play,
        }))
    }

    /// The program for a law that meets the need, unless a number that it takes may be negative or above `largest`.
    pub fn by_law(
        problem: &Problem,
        gives_values: bool,
        largest: Option<i128>,
        budget: &Budget,
    ) -> Result<Option<Program>> {
        let (mut model, asked, is_safe_play) = read(problem, true, gives_values)?;
        let params = (0..problem.format.names.len()).filter(|&index| problem.format.names[index].param.is_some());
        let params = Vec::from_iter(params.map(|index| model.global(index)));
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
        Ok(fits.then(|| Program { cost: model.cost(&ranges, None), model, ranges, table: None, is_safe_play }))
    }
}

//! A table, as its plot and the corner of its entries that a page can show.

use std::time::Duration;

use grundy::{Budget, Error, Game, Result, Table, TableOptions, parse_integer};
use grundy_plot::{Plot, Theme};
use serde::Deserialize;
use serde_json::{Value, json};

use super::suggest::{self, Family};
use crate::cache::{GameCache, GameText, Purpose};

const MAX_ENTRIES: u64 = 1 << 25;

/// The last number of each axis when none is asked for, with one axis and with two.
const USUAL_LAST: [u64; 2] = [120, 40];

/// The steps that each size of a searched table may take when no size is asked for.
const GROWING_STEPS: u64 = 3_000_000;

/// The steps that the usual size of any other table may take, before smaller ones are tried.
const USUAL_STEPS: u64 = 300_000_000;

/// The height at which a narrow plot has room below its legend, and what sizes a plot's memory.
const LOWEST_PLOT: u32 = 320;
const WIDEST_PLOT: u32 = 4000;
const BYTES_PER_PIXEL: usize = 24;

/// The last numbers whose entries are sent, likewise.
const SHOWN_LAST: [u64; 2] = [499, 40];

/// A canonical form with more letters than this is left out of the entries that are sent.
const LONGEST_FORM: usize = 2000;

/// How long a plot waits for a period to mark. Rules are plotted as they are typed.
const PERIOD_TIME: Duration = Duration::from_millis(500);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    game: GameText,
    of: Option<String>,
    to: Option<String>,
    plot: Option<Look>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub width: u32,
    dark: bool,
}

impl Look {
    pub fn theme(&self) -> Theme {
        if self.dark { Theme::Dark } else { Theme::Light }
    }
}

pub fn table(request: Request, cache: &GameCache, budget: &Budget) -> Result<Value> {
    cache.lend(&request.game, Purpose::Values, budget, |game| {
        let options = options(&request, game, budget)?;
        let table = match request.to {
            Some(_) => game.table(&options, budget)?,
            None => usual(&request.game, game, &options, budget)?,
        };
        let plot = request.plot.as_ref().map(|look| {
            let period = options.of.is_none().then(|| game.period(&budget.attempt().with_time_limit(PERIOD_TIME)));
            let height = if table.axes.len() == 1 { look.width / 2 } else { look.width / 4 * 3 };
            let plot = Plot::new(&table)?.with_period(period.flatten()).with_size(look.width, height.max(LOWEST_PLOT));
            budget.reserve(BYTES_PER_PIXEL * (look.width.min(WIDEST_PLOT) as usize).pow(2))?;
            plot.with_theme(look.theme()).svg()
        });
        let summary = &table.summary;
        Ok(json!({
            "status": table.status.as_str(),
            "reasons": table.reasons,
            "family": table.family,
            "measure": table.measure.as_str(),
            "axes": table.axes.iter().map(|(name, last)| json!({"name": name, "last": last})).collect::<Value>(),
            "count": summary.count.to_string(),
            "min": summary.min.as_ref().map(ToString::to_string),
            "max": summary.max.to_string(),
            "zeros": summary.zeros.to_string(),
            "rows": corner(&table),
            "plot": plot.transpose()?,
        }))
    })
}

fn options(request: &Request, game: &Game, budget: &Budget) -> Result<TableOptions> {
    let mut options = TableOptions::up_to(0);
    (options.signed, options.canonical_forms) = (true, true);
    options.of = request.of.clone().map_or_else(|| suggested_family(game, budget), |of| Ok(Some(of)))?;
    let axes = game.table(&options, budget)?.axes.len();
    if !(1..=2).contains(&axes) {
        let hint = "use one or two free names, as in `heap(n)` or `heap(a) + heap(b)`";
        return Err(Error::input(format!("this family has {axes} axes")).hint(hint));
    }
    let last = request.to.as_deref().map_or(Ok(USUAL_LAST[axes - 1]), |text| last_number(text, axes as u32))?;
    options.to = vec![last];
    Ok(options)
}

fn suggested_family(game: &Game, budget: &Budget) -> Result<Option<String>> {
    match suggest::family(game, budget) {
        Family { text: None, is_usual: false } => {
            Err(Error::input("this game has no usual table").hint("give `of` a position with one or two free names"))
        }
        family => Ok(family.text),
    }
}

/// A table of the usual size if that is quick to make, and otherwise a smaller one.
fn usual(text: &GameText, game: &Game, options: &TableOptions, budget: &Budget) -> Result<Table> {
    let may_have_quotient = game.is_misere() && game.players().is_none() && game.first_kind().1.len() == 1;
    if may_have_quotient || !suggest::is_searched(game, budget)? {
        match game.table(options, &budget.attempt().with_steps(USUAL_STEPS)) {
            Err(Error::Stopped(_)) => {}
            table => return table,
        }
    }
    // What a cached game knows already would make the size depend on earlier requests.
    grown(&text.open(budget)?, options.clone(), budget)
}

/// The largest of ever larger tables that is quick to make, up to the size in `options`.
fn grown(game: &Game, mut options: TableOptions, budget: &Budget) -> Result<Table> {
    let (most, mut last) = (options.to[0], 1);
    options.to = vec![last];
    let mut table = game.table(&options, budget)?;
    while last < most {
        last = most.min(last + 1 + last / 4);
        options.to = vec![last];
        match game.table(&options, &budget.attempt().with_steps(GROWING_STEPS)) {
            Ok(larger) => table = larger,
            Err(Error::Stopped(_)) => break,
            Err(fault) => return Err(fault),
        }
    }
    Ok(table)
}

fn last_number(text: &str, axes: u32) -> Result<u64> {
    let most = if axes == 1 { MAX_ENTRIES } else { MAX_ENTRIES.isqrt() } - 1;
    u64::try_from(parse_integer("to", text)?).ok().filter(|&last| last <= most).ok_or_else(|| {
        Error::input(format!("this table can go from 0 up to {most}")).hint("`grundy table` makes larger ones")
    })
}

/// The first entries, as strings since they can pass 2^53. A table with one axis is one row.
fn corner(table: &Table) -> Value {
    let shown = |axis: usize| 0..=table.axes[axis].1.min(SHOWN_LAST[table.axes.len() - 1]);
    let entry = |at: &[u64]| {
        let index = at.iter().zip(&table.axes).fold(0, |index, (at, (_, last))| index * (last + 1) + at);
        Value::from(match table.canonical_forms().get(index as usize) {
            Some(form) => form
                .as_ref()
                .map(|form| form.notation().filter(|it| it.len() <= LONGEST_FORM).unwrap_or_else(|| "…".to_owned())),
            None => table.entry(at).map(|value| value.to_string()),
        })
    };
    match table.axes.len() {
        1 => json!([shown(0).map(|n| entry(&[n])).collect::<Value>()]),
        _ => shown(0).map(|row| shown(1).map(|column| entry(&[row, column])).collect::<Value>()).collect(),
    }
}

//! Tables of a game with rules.

use grundy::{Budget, Error, Game, Int, TableFormat, TableOptions};
use grundy_plot::Plot;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::calling::{Limits, interruptibly};
use crate::results::{Object, ToPython, dict};

/// Stands for a part that does not exist, in a table whose entries have signs.
const MISSING: i64 = i64::MIN;

/// The sizes, the family, and whether laws may be used.
#[derive(FromPyObject)]
pub struct TableRequest(Vec<u64>, Option<String>, bool);

/// A table, whose entries fit 64 bits.
#[pyclass(frozen, module = "grundy._native")]
pub struct Table(grundy::Table);

impl TableRequest {
    fn options(&self) -> TableOptions {
        let mut options = TableOptions::default();
        (options.to, options.of, options.no_laws, options.signed) = (self.0.clone(), self.1.clone(), !self.2, true);
        options
    }

    pub fn table(&self, game: &Game, summary_only: bool, budget: &Budget) -> grundy::Result<Table> {
        let mut options = self.options();
        (options.summary_only, options.canonical_forms) = (summary_only, !summary_only);
        let table = game.table(&options, budget)?;
        let fits = |entry: &Int| i64::try_from(entry).is_ok_and(|entry| entry != MISSING);
        if !(summary_only || fits(&table.summary.max) && table.summary.min.iter().all(fits)) {
            return Err(Error::input("an entry is too large for a NumPy array").hint("`ask` can list it"));
        }
        budget.reserve(table.entries().len() * size_of::<i64>())?;
        Ok(Table(table))
    }

    /// The plot as SVG and as PNG.
    pub fn plot(&self, game: &Game, budget: &Budget) -> grundy::Result<(String, Vec<u8>)> {
        let table = game.table(&self.options(), budget)?;
        let period = (self.1.is_none() && self.2).then(|| game.period(budget)).flatten();
        let plot = Plot::new(&table)?.with_period(period);
        Ok((plot.svg()?, plot.png()?))
    }
}

#[pymethods]
impl Table {
    /// The fields of the class `Table`, apart from its entries.
    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let grundy::Table { status, reasons, family, measure, axes, summary, .. } = &self.0;
        let axes = dict(py, axes)?;
        let facts: [(&str, &dyn ToPython); 10] = [
            ("status", status),
            ("measure", &measure.as_str()),
            ("family", family),
            ("axes", &axes),
            ("count", &summary.count),
            ("sum", &summary.sum),
            ("min", &summary.min),
            ("max", &summary.max),
            ("zeros", &summary.zeros),
            ("reasons", reasons),
        ];
        dict(py, &facts.map(|(name, fact)| (name.to_owned(), fact)))
    }

    /// The entries as native 64-bit integers. A part that does not exist has -1, or the least of them if there are
    /// signs.
    fn entries<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let missing = if self.0.summary.min.is_some() { MISSING } else { -1 };
        PyByteArray::new_with(py, self.0.entries().len() * size_of::<i64>(), |bytes| {
            for (place, entry) in bytes.as_chunks_mut().0.iter_mut().zip(self.0.entries()) {
                *place = entry.map_or(missing, |entry| entry as i64).to_ne_bytes();
            }
            Ok(())
        })
    }

    fn forms<'py>(&self, py: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        self.0.canonical_forms().iter().map(|form| form.to_python(py)).collect()
    }

    fn written(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        interruptibly(py, &Limits::default(), |_| {
            let format = match format {
                "text" => TableFormat::Text,
                "csv" => TableFormat::Csv,
                "bfile" if self.0.canonical_forms().is_empty() => TableFormat::Bfile,
                "bfile" => return Err(Error::input("a b-file holds numbers, and this table has canonical forms")),
                "summary" => TableFormat::Summary,
                _ => {
                    return Err(
                        Error::input(format!("unknown format `{format}`")).hint("write text, csv, bfile or summary")
                    );
                }
            };
            let mut text = Vec::new();
            self.0.write(format, &mut text).expect("a vector takes all that is written");
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }
}

//! Tables as text, CSV, b-files and JSON. They stream, since a table may have 10^9 entries.

use std::io::{self, Write};
use std::time::Duration;

use grundy_values::CanonicalForm;
use serde_json::json;

use super::{Summary, Table, TableMeasure, advance};
use crate::report::{statistics_json, status_text};

/// How many entries of a table with one axis stand on a line.
const PER_LINE: usize = 10;

/// A table with a longer canonical form has a line for each entry, and one longer still is not shown there.
const WIDEST_IN_A_GRID: usize = 16;
const WIDEST_ON_A_LINE: usize = 2000;

/// About how long one number takes to write.
const NANOS_PER_NUMBER: u64 = 30;

/// How a table is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A grid for people, with `.` for a part that does not exist, and then the status.
    Text,
    /// A header and one row an entry; the value is empty for a part that does not exist.
    Csv,
    /// The OEIS b-file: an index and a value on each line, without the parts that do not exist. The others keep
    /// their indices: that of one axis is its number, and that of several is the entry's place in the whole table.
    Bfile,
    /// The figures of the [`Summary`], and then the status.
    Summary,
    /// One JSON object with the `values`, nested by axis.
    Json,
    /// One JSON object with the figures of the [`Summary`].
    JsonSummary,
}

impl Table {
    /// Writes the table, ending with a line break.
    pub fn write(&self, format: TableFormat, out: &mut dyn Write) -> io::Result<()> {
        let Summary { count, sum, min, max, zeros } = &self.summary;
        let ending = self.meaning().to_owned() + &status_text(self.status, &self.reasons);
        match format {
            TableFormat::Text if self.widest_form() > WIDEST_IN_A_GRID => {
                self.write_lines(out).and_then(|()| writeln!(out, "{ending}"))
            }
            TableFormat::Text => self.write_grid(out).and_then(|()| writeln!(out, "{ending}")),
            TableFormat::Csv => self.write_csv(out),
            TableFormat::Bfile => {
                let mut existing = self.entries().enumerate().filter_map(|(index, value)| Some((index, value?)));
                existing.try_for_each(|(index, value)| writeln!(out, "{index} {value}"))
            }
            TableFormat::Summary => {
                let min = min.as_ref().map_or(String::new(), |min| format!("min    {min}\n"));
                writeln!(out, "count  {count}\nsum    {sum}\n{min}max    {max}\nzeros  {zeros}")?;
                self.statistics.iter().try_for_each(|statistics| writeln!(out, "{statistics}"))?;
                writeln!(out, "{ending}")
            }
            TableFormat::Json => self.write_json(out, |out| self.write_nested(out)),
            TableFormat::JsonSummary => {
                let min = min.as_ref().map_or(String::new(), |min| format!(r#""min":{min},"#));
                self.write_json(out, |out| {
                    write!(out, r#""count":{count},"sum":{sum},{min}"max":{max},"zeros":{zeros}"#)
                })
            }
        }
    }

    /// About how long [`Table::write`] takes, for [`Budget::reserve_time`](crate::Budget::reserve_time).
    pub fn writing_time(&self, format: TableFormat) -> Duration {
        let numbers_per_entry = match format {
            TableFormat::Summary | TableFormat::JsonSummary => 0,
            TableFormat::Json => 1,
            TableFormat::Text | TableFormat::Bfile => 2,
            TableFormat::Csv => 1 + self.axes.len() as u64,
        };
        Duration::from_nanos(self.cells.len() as u64 * numbers_per_entry * NANOS_PER_NUMBER)
    }

    /// A line that says what the entries are, where they might be taken for values.
    fn meaning(&self) -> &'static str {
        match self.measure {
            TableMeasure::Score => "Entries are scores: the final lead of the player to move.\n",
            TableMeasure::Outcome => "Entries are outcomes for the player to move: 1 a win, 0 a draw, -1 a loss.\n",
            TableMeasure::Value | TableMeasure::Number | TableMeasure::CanonicalForm => "",
        }
    }

    fn last(&self) -> Vec<u64> {
        self.axes.iter().map(|&(_, last)| last).collect()
    }

    fn write_json(&self, out: &mut dyn Write, body: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        write!(out, r#"{{"status":"{}","#, self.status)?;
        body(out)?;
        self.statistics
            .iter()
            .try_for_each(|statistics| write!(out, r#","statistics":{}"#, statistics_json(statistics)))?;
        write!(out, r#","measure":"{}""#, self.measure.as_str())?;
        let axes: Vec<&String> = self.axes.iter().map(|(name, _)| name).collect();
        writeln!(out, r#","family":{},"axes":{},"reasons":{}}}"#, json!(self.family), json!(axes), json!(self.reasons))
    }

    fn write_nested(&self, out: &mut dyn Write) -> io::Result<()> {
        let last = self.last();
        let (mut at, mut to_open) = (vec![0; last.len()], last.len());
        out.write_all(br#""values":"#)?;
        if self.cells.len() == 0 {
            return out.write_all(b"null");
        }
        for (index, value) in self.entries().enumerate() {
            out.write_all(if index == 0 { b"" } else { b"," })?;
            (0..to_open).try_for_each(|_| out.write_all(b"["))?;
            match value {
                Some(_) if let Some(form) = self.form(index) => write!(out, "{}", json!(form.to_string()))?,
                Some(value) => write!(out, "{value}")?,
                None => out.write_all(b"null")?,
            }
            to_open = advance(&mut at, &last);
            (0..to_open).try_for_each(|_| out.write_all(b"]"))?;
        }
        Ok(())
    }

    /// The names of axes are identifiers, so they need no quotes and cannot start a formula.
    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let last = self.last();
        let mut at = vec![0; last.len()];
        self.axes.iter().try_for_each(|(name, _)| write!(out, "{name},"))?;
        let is_value = matches!(self.measure, TableMeasure::Number | TableMeasure::CanonicalForm);
        writeln!(out, "{}", if is_value { "value" } else { self.measure.as_str() })?;
        for (index, value) in self.entries().enumerate() {
            at.iter().try_for_each(|number| write!(out, "{number},"))?;
            match self.form(index) {
                // A form may hold commas, and never holds a quote.
                Some(form) => write!(out, "\"{form}\"")?,
                None => value.iter().try_for_each(|value| write!(out, "{value}"))?,
            }
            out.write_all(b"\n")?;
            advance(&mut at, &last);
        }
        Ok(())
    }

    /// One axis wraps into lines of ten. With more, the last runs across and the others down.
    fn write_grid(&self, out: &mut dyn Write) -> io::Result<()> {
        let last = self.last();
        let Some(((across, last_across), down)) = self.axes.split_last() else {
            return (0..self.cells.len()).try_for_each(|index| writeln!(out, "{}", self.shown(index)));
        };
        let columns = if down.is_empty() { PER_LINE.min(self.cells.len()) } else { *last_across as usize + 1 };
        let down_names: Vec<&str> = down.iter().map(|(name, _)| name.as_str()).collect();
        let corner = if down.is_empty() { across.clone() } else { format!("{} \\ {across}", down_names.join(",")) };
        let label = |at: &[u64]| at[..down.len().max(1)].iter().map(u64::to_string).collect::<Vec<_>>().join(",");
        let margin = corner.chars().count().max(label(&last).len());
        let heading = |column: usize| if down.is_empty() { format!("+{column}") } else { column.to_string() };
        let ends = self.summary.min.iter().chain([&self.summary.max]).map(|end| end.to_string().len());
        let width = ends.fold(heading(columns.saturating_sub(1)).len().max(self.widest_form()), usize::max);

        write!(out, "{corner:>margin$} |")?;
        (0..columns).try_for_each(|column| write!(out, " {:>width$}", heading(column)))?;
        write!(out, "\n{}-+{}", "-".repeat(margin), "-".repeat(columns * (width + 1)))?;
        let mut at = vec![0; last.len()];
        for index in 0..self.cells.len() {
            if index % columns == 0 {
                write!(out, "\n{:>margin$} |", label(&at))?;
            }
            write!(out, " {:>width$}", self.shown(index))?;
            advance(&mut at, &last);
        }
        writeln!(out)
    }

    fn write_lines(&self, out: &mut dyn Write) -> io::Result<()> {
        let (last, mut at) = (self.last(), vec![0; self.axes.len()]);
        for index in 0..self.cells.len() {
            let label =
                Vec::from_iter(self.axes.iter().zip(&at).map(|((name, _), number)| format!("{name} = {number}")));
            match self.shown(index) {
                long if long.len() > WIDEST_ON_A_LINE => {
                    writeln!(out, "{}: ({} letters; --json gives them)", label.join(", "), long.len())?
                }
                shown => writeln!(out, "{}: {shown}", label.join(", "))?,
            }
            advance(&mut at, &last);
        }
        Ok(())
    }

    fn form(&self, index: usize) -> Option<&CanonicalForm> {
        self.forms.get(index)?.as_ref()
    }

    /// The length of the longest form, or of the first that is too wide for a grid.
    fn widest_form(&self) -> usize {
        let lengths = || self.forms.iter().flatten().map(|form| form.to_string().len());
        lengths().find(|&length| length > WIDEST_IN_A_GRID).or_else(|| lengths().max()).unwrap_or(0)
    }

    fn shown(&self, index: usize) -> String {
        let number = || self.cells.get(index).map_or_else(|| ".".to_owned(), |value| value.to_string());
        self.form(index).map_or_else(number, CanonicalForm::to_string)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Budget, Game, TableOptions};

    #[test]
    fn negative_entries_are_written_in_every_format_and_only_on_request() {
        let (budget, mut options) = (&Budget::unlimited(), TableOptions::up_to(2));
        let game = Game::new("h(n) -> nothing if n > 0 gain 300 - 250 * n", &[], budget).unwrap();
        assert!(game.table(&options, budget).unwrap_err().message().contains("negative"));
        options.signed = true;
        let table = game.table(&options, budget).unwrap();
        assert_eq!((table.entry(&[2]), table.get(&[1])), (Some(-200), Some(50)));
        for (format, expected) in [
            (TableFormat::Text, "0 |    0   50 -200\nEntries are scores"),
            (TableFormat::Csv, "n,score\n0,0\n1,50\n2,-200\n"),
            (TableFormat::Bfile, "0 0\n1 50\n2 -200\n"),
            (TableFormat::Summary, "sum    -150\nmin    -200\nmax    50\n"),
        ] {
            let mut out = Vec::new();
            table.write(format, &mut out).unwrap();
            assert!(String::from_utf8_lossy(&out).contains(expected), "{}", String::from_utf8_lossy(&out));
        }
    }
}

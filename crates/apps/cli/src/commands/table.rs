//! `grundy table`.

use std::path::PathBuf;

use clap::ValueEnum;
use grundy::{Error, Result, Status, Table, TableFormat, TableOptions, parse_integer};
use grundy_plot::Plot;

use crate::arguments::{CheckpointArguments, GameArguments};
use crate::plot_file::PlotFile;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// Every field runs from 0 to N; 10x20 gives each field its own
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: String,
    /// Tabulate another family, such as 'gap(n, 0, 1)' or 'wins(heap(n))'; its free names are the axes
    #[arg(long, value_name = "FAMILY", conflicts_with = "checkpoint")]
    of: Option<String>,
    /// How to print the table [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Work out every entry from the rules, even where a proved law would be faster
    #[arg(long)]
    no_laws: bool,
    /// Draw the table to a .svg or .png file, and print only its summary unless --format says otherwise
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    checkpoint: CheckpointArguments,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// A grid for people
    Text,
    /// One row an entry
    Csv,
    /// An OEIS b-file
    Bfile,
    /// The count, sum, maximum and number of zeros, and the minimum where entries have signs
    Summary,
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        let mut options = TableOptions::default();
        (options.to, options.of, options.signed) = (sizes(&self.to)?, self.of.clone(), true);
        (options.no_laws, options.summary_only) =
            (self.no_laws, self.format() == Format::Summary && self.plot.is_none());
        options.canonical_forms = self.plot.is_none() && matches!(self.format(), Format::Text | Format::Csv);
        let plot = self.plot.as_deref().map(PlotFile::at).transpose()?;
        let budget = session.start();
        let game = self.game.open(&budget)?;
        self.checkpoint.apply(&game, session)?;
        let table = game.table(&options, &budget)?;
        let format = match (self.format(), session.common.json) {
            (Format::Summary, true) => TableFormat::JsonSummary,
            (_, true) => TableFormat::Json,
            (Format::Summary, _) => TableFormat::Summary,
            (Format::Text, _) => TableFormat::Text,
            (Format::Csv, _) => TableFormat::Csv,
            (Format::Bfile, _) => TableFormat::Bfile,
        };
        budget.reserve_time(table.writing_time(format), "printing the table")?;
        if let Some(file) = plot {
            let period = (self.of.is_none() && !self.no_laws).then(|| game.period(&budget)).flatten();
            let plot = Plot::new(&table)?.with_period(period);
            file.save(|| plot.svg(), || plot.png(), session)?;
        }
        session.write(|out| table.write(format, out))?;
        if format == TableFormat::Bfile && has_gaps(&table) {
            session.remark("Some parts do not exist, so the indices have gaps; the OEIS takes only consecutive ones.");
        }
        Ok(table.status)
    }

    fn format(&self) -> Format {
        self.format.unwrap_or(if self.plot.is_some() { Format::Summary } else { Format::Text })
    }

    pub fn answer_keys(&self) -> &'static [&'static str] {
        if self.format() == Format::Summary { &["count", "sum", "max", "zeros"] } else { &["values"] }
    }
}

/// Whether an entry is missing between two that exist.
fn has_gaps(table: &Table) -> bool {
    table.entries().skip_while(Option::is_none).skip_while(Option::is_some).any(|value| value.is_some())
}

/// `N`, or `AxB...`. Text that reads as one number, such as `0x20`, is one.
fn sizes(text: &str) -> Result<Vec<u64>> {
    let numbers = match parse_integer("--to", text) {
        Err(_)
            if text.split('x').count() > 1
                && text.split('x').all(|size| size.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            text.split('x').map(|size| parse_integer("--to", size)).collect()
        }
        one => one.map(|size| vec![size]),
    };
    let in_range = |size| u64::try_from(size).ok().filter(|&size| size < u64::MAX);
    let sizes: Option<Vec<u64>> = numbers?.into_iter().map(in_range).collect();
    sizes.ok_or_else(|| {
        Error::input(format!("--to {text} is negative or too large")).hint("a table ends between 0 and 1e19")
    })
}

//! The colours of a table whose entries may have either sign.

use grundy::{Int, Table, TableMeasure};

use crate::theme::{Palette, Rgb, blend};

/// The least share of its full colour that an entry has, so that its sign shows.
const PALEST: f64 = 0.25;

/// A colour for each sign, and a diverging scale.
pub(crate) struct Signs<'a> {
    table: &'a Table,
    min: &'a Int,
    palette: Palette,
    /// The greatest size of an entry.
    extreme: f64,
}

impl<'a> Signs<'a> {
    /// `None` for a table of natural numbers.
    pub fn of(table: &'a Table, palette: Palette) -> Option<Signs<'a>> {
        let min = table.summary.min.as_ref()?;
        let extreme = (-min).max(table.summary.max.clone()).to_f64().value().max(1.0);
        Some(Signs { table, min, palette, extreme })
    }

    /// The numbers beside canonical forms are outcomes too.
    fn are_outcomes(&self) -> bool {
        matches!(self.table.measure, TableMeasure::Outcome | TableMeasure::CanonicalForm)
    }

    /// What the entries are, for an axis.
    pub fn measure(&self) -> &'static str {
        if self.are_outcomes() { TableMeasure::Outcome } else { self.table.measure }.as_str()
    }

    /// The least entry and the greatest.
    pub fn ends(&self) -> (i128, i128) {
        [self.min, &self.table.summary.max].map(|end| i128::try_from(end).unwrap_or(0)).into()
    }

    /// The full colour of an entry's sign.
    pub fn colour(&self, entry: i128) -> Rgb {
        [self.palette.losing, self.palette.rare, self.palette.strong][(entry.signum() + 1) as usize]
    }

    /// The same for an outcome. Any other entry is paler the nearer it is to zero.
    pub fn shade(&self, entry: i128) -> Rgb {
        let share = match entry {
            _ if self.are_outcomes() => 1.0,
            0 => 0.0,
            _ => PALEST + (1.0 - PALEST) * entry.abs() as f64 / self.extreme,
        };
        blend(self.palette.paper, self.colour(entry), share)
    }

    /// What the colours mean, for each sign that occurs.
    pub fn legend_of_colours(&self) -> Vec<(Rgb, String)> {
        let labels = match self.table.measure {
            _ if self.are_outcomes() => ["-1: the mover loses", "0: a draw", "1: the mover wins"],
            TableMeasure::Score => ["the mover trails", "0: a tie", "the mover leads"],
            _ => ["negative", "0", "positive"],
        };
        let summary = &self.table.summary;
        let occurs = [*self.min < Int::ZERO, !summary.zeros.is_zero(), summary.max > Int::ZERO];
        let labelled = (-1..=1).zip(labels).zip(occurs).filter(|(_, occurs)| *occurs);
        labelled.map(|((sign, label), _)| (self.colour(sign), label.to_owned())).collect()
    }

    /// The shades at both ends of the scale, and around zero.
    pub fn legend_of_shades(&self) -> Vec<(Rgb, String)> {
        if self.are_outcomes() {
            return self.legend_of_colours();
        }
        let (min, max) = self.ends();
        let mut marks = [min, -1, 0, 1, max].map(|mark| mark.clamp(min, max)).to_vec();
        marks.dedup();
        marks.into_iter().map(|mark| (self.shade(mark), mark.to_string())).collect()
    }
}

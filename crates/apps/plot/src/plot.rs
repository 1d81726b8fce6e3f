//! What to draw, and in what colours and size.

use grundy::{Error, Period, Result, Table, TableMeasure};

use crate::theme::Theme;

/// The least and the greatest width and height, in pixels.
pub(crate) const SIDES: (u32, u32) = (300, 4000);

/// A picture of a table.
#[derive(Clone, Copy, Debug)]
pub struct Plot<'a> {
    pub(crate) table: &'a Table,
    pub(crate) period: Option<Period>,
    pub(crate) theme: Theme,
    pub(crate) size: (u32, u32),
}

impl<'a> Plot<'a> {
    /// A plot of a table with one or two axes, which has kept its entries.
    pub fn new(table: &'a Table) -> Result<Plot<'a>> {
        let size = match table.axes.len() {
            1 => (1200, 600),
            2 => (900, 900),
            axes => {
                return Err(Error::input(format!("a plot needs one or two axes, and this table has {axes}"))
                    .hint("fix the other fields with --of, as in --of 'sheet(a, b, 0, 1)'"));
            }
        };
        if table.values().len() == 0 {
            return Err(Error::input("a plot needs the entries, and this table has only their summary"));
        }
        Ok(Plot { table, period: None, theme: Theme::Light, size })
    }

    /// The label of the zeros among natural numbers.
    pub(crate) fn zero_label(&self) -> String {
        if self.table.measure == TableMeasure::Value { "0: the mover loses" } else { "0" }.to_owned()
    }

    /// Marks a period of the entries.
    #[must_use]
    pub fn with_period(self, period: Option<Period>) -> Plot<'a> {
        Plot { period, ..self }
    }

    /// Sets the colours.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Plot<'a> {
        Plot { theme, ..self }
    }

    /// Sets the size in pixels; each side is kept between 300 and 4000.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Plot<'a> {
        Plot { size: (width.clamp(SIDES.0, SIDES.1), height.clamp(SIDES.0, SIDES.1)), ..self }
    }
}

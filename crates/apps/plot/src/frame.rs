//! What surrounds the data: the title, the axes and the legend.

use std::fmt::Display;
use std::ops::Range;
use std::sync::Once;

use grundy::{Error, Result};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::plot::Plot;
use crate::raster::Raster;
use crate::theme::Rgb;

/// The room below the data, in pixels.
const BOTTOM: u32 = 52;

/// A plot that is narrower than this has smaller margins, since its text must keep its size.
const NARROW: u32 = 480;

/// The part of the room on the left that stays empty.
const EDGE: u32 = 12;

/// The room above the data for the title, and for each row of the legend.
const TITLE: u32 = 50;
const LEGEND_ROW: u32 = 22;

/// The width that the status takes at the end of the title.
const ROOM_FOR_STATUS: u32 = 90;

/// A plot of this width has room for any legend in one row.
const LONGEST_LEGEND: u32 = 860;

pub(crate) const FONT: &str = "sans-serif";

/// The data as pixels, and what they mean.
pub(crate) struct Picture {
    pub raster: Raster,
    /// The name of each axis, and the numbers at its two ends.
    pub across: (String, Range<f64>),
    pub up: (String, Range<f64>),
    pub legend: Vec<(Rgb, String)>,
}

/// The room on the left of the data and on its right.
pub(crate) fn margins(width: u32) -> (u32, u32) {
    if width < NARROW { (68, 16) } else { (84, 36) }
}

/// A title that fits a plot of this width, and says so where it is cut short.
pub(crate) fn fitted(text: &str, width: u32) -> String {
    const LETTER_WIDTH: u32 = 10;
    let most = ((width - 2 * EDGE) / LETTER_WIDTH).min(80) as usize;
    let letters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    if text.chars().count() <= most { letters.collect() } else { letters.take(most - 1).chain(['…']).collect() }
}

fn top(width: u32) -> u32 {
    TITLE + LEGEND_ROW * LONGEST_LEGEND.div_ceil(width)
}

/// The width and height of the data in a plot of this size.
pub(crate) fn inner_size((width, height): (u32, u32)) -> (usize, usize) {
    let (left, right) = margins(width);
    ((width - left - right) as usize, (height - top(width) - BOTTOM) as usize)
}

/// Draws all but the data, and returns the top left corner of the place for it.
pub(crate) fn draw<B: DrawingBackend>(
    plot: &Plot<'_>,
    picture: &Picture,
    page: DrawingArea<B, Shift>,
) -> Result<(usize, usize)> {
    with_font(|| draw_on(plot, picture, &page))?;
    Ok((margins(plot.size.0).0 as usize, top(plot.size.0) as usize))
}

/// Runs drawing that writes text.
pub(crate) fn with_font<E: Display>(draw: impl FnOnce() -> Result<(), E>) -> Result<()> {
    static FONT_IS_SET: Once = Once::new();
    // The font is embedded, so that plots look the same on a machine with none. A bad one shows as an error below.
    FONT_IS_SET.call_once(|| drop(plotters::style::register_font(FONT, FontStyle::Normal, dejavu::sans::regular())));
    draw().map_err(|error| Error::input(format!("cannot draw the plot: {error}")))
}

fn draw_on<B: DrawingBackend>(
    plot: &Plot<'_>,
    picture: &Picture,
    page: &DrawingArea<B, Shift>,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    let palette = plot.theme.palette();
    let ink = colour(palette.ink);
    let text = |size: u32| (FONT, size).into_font().color(&ink);
    page.fill(&colour(palette.paper))?;
    let (width, status) = (plot.size.0, plot.table.status);
    let (left, right) = margins(width);
    let margin = if width < LONGEST_LEGEND { EDGE } else { left } as i32;
    let title = fitted(&plot.table.family, width - ROOM_FOR_STATUS);
    page.draw_text(&format!("{title}, {status}"), &text(22), (margin, 12))?;

    let (mut x, mut y) = (margin, TITLE as i32 - 4);
    for (swatch, label) in &picture.legend {
        let length = 18 + page.estimate_text_size(label, &text(16))?.0 as i32;
        if x > margin && x + length > width as i32 {
            (x, y) = (margin, y + LEGEND_ROW as i32);
        }
        page.draw(&Rectangle::new([(x, y), (x + 12, y + 12)], colour(*swatch).filled()))?;
        page.draw(&Rectangle::new([(x, y), (x + 12, y + 12)], ink.mix(0.4)))?;
        page.draw_text(label, &text(16), (x + 18, y + 1))?;
        x += length + 26;
    }

    let mut builder = ChartBuilder::on(page);
    builder
        .margin_top(top(width))
        .margin_right(right)
        .margin_left(EDGE)
        .y_label_area_size(left - EDGE)
        .x_label_area_size(BOTTOM);
    let mut chart = builder.build_cartesian_2d(picture.across.1.clone(), picture.up.1.clone())?;
    let min = plot.table.summary.min.as_ref().filter(|_| plot.table.axes.len() == 1);
    let lowest = min.map_or(0.0, |min| min.to_f64().value().min(0.0));
    let ticks = |range: &Range<f64>, room: usize| ((range.end - range.start) as usize).clamp(1, room.max(2));
    chart
        .configure_mesh()
        .disable_mesh()
        .axis_style(ink)
        .label_style(text(15))
        .axis_desc_style(text(17))
        .x_desc(&picture.across.0)
        .y_desc(&picture.up.0)
        .x_labels(ticks(&picture.across.1, picture.raster.width / 80))
        .y_labels(ticks(&picture.up.1, picture.raster.height / 40))
        .x_label_formatter(&|number| tick_label(*number, 0.0))
        .y_label_formatter(&|number| tick_label(*number, lowest))
        .draw()?;
    page.present()
}

pub(crate) fn colour([red, green, blue]: Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

/// The margin of an axis may reach below its `lowest` number.
fn tick_label(number: f64, lowest: f64) -> String {
    match number.abs() {
        _ if number < lowest || (number - number.round()).abs() > 1e-6 => String::new(),
        1e6.. => format!("{number:e}"),
        _ => (number.round() as i64).to_string(),
    }
}

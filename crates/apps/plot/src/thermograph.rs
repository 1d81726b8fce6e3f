//! The thermograph of a value, drawn as in the textbooks: temperature upwards, and positive values on the left.

use grundy::{Budget, Error, Evaluation, Result};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::frame::{FONT, colour, fitted, margins, with_font};
use crate::plot::SIDES;
use crate::raster::Raster;
use crate::theme::Theme;

/// A longer value is cut short in the title.
const LONGEST_TITLE: usize = 48;

/// Beyond this, the corners of a wall cannot be told apart in floating point.
const LARGEST: f64 = 1e12;

/// A picture of a thermograph.
///
/// ```
/// let budget = grundy::Budget::unlimited();
/// let value = grundy::evaluate("{4|1||-1}", &budget)?;
/// assert!(grundy_plot::Thermograph::new(&value, &budget)?.svg()?.contains("temperature 7/4, mean 3/4"));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Thermograph {
    title: String,
    measures: String,
    /// The corners of each wall, as (temperature, value).
    walls: [Vec<(f64, f64)>; 2],
    theme: Theme,
    size: (u32, u32),
}

impl Thermograph {
    /// The thermograph of a value.
    pub fn new(value: &Evaluation, budget: &Budget) -> Result<Thermograph> {
        let walls = value.walls(budget)?;
        if walls.iter().flatten().any(|&(_, number)| number.abs() > LARGEST) {
            return Err(
                Error::input("this value is too large to plot").hint("its stops must be less than 1e12 in size")
            );
        }
        let measures =
            format!("temperature {}, mean {}", cut(value.temperature.to_string()), cut(value.mean.to_string()));
        Ok(Thermograph { title: cut(value.value.to_string()), measures, walls, theme: Theme::Light, size: (720, 600) })
    }

    /// Sets the colours.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Thermograph {
        Thermograph { theme, ..self }
    }

    /// Sets the size in pixels; each side is kept between 300 and 4000.
    #[must_use]
    pub fn with_size(self, width: u32, height: u32) -> Thermograph {
        Thermograph { size: (width.clamp(SIDES.0, SIDES.1), height.clamp(SIDES.0, SIDES.1)), ..self }
    }

    /// The picture as an SVG document that refers to no other file.
    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        with_font(|| self.draw(&SVGBackend::with_string(&mut svg, self.size).into_drawing_area()))?;
        Ok(svg)
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut page = Raster::new(self.size.0 as usize, self.size.1 as usize, self.theme.palette().paper);
        with_font(|| {
            self.draw(&BitMapBackend::with_buffer(page.pixels.as_flattened_mut(), self.size).into_drawing_area())
        })?;
        page.png()
    }

    fn draw<B: DrawingBackend>(&self, page: &DrawingArea<B, Shift>) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let palette = self.theme.palette();
        let ink = colour(palette.ink);
        let text = |size: u32| (FONT, size).into_font().color(&ink);
        page.fill(&colour(palette.paper))?;
        page.draw_text(&fitted(&self.title, self.size.0), &text(22), (12, 12))?;
        page.draw_text(&self.measures, &text(16), (12, 44))?;

        // The axis holds negated values, so that Left's side is on the left.
        let [left, right] = self.walls.each_ref().map(|wall| Vec::from_iter(wall.iter().map(|&(t, x)| (-x, t))));
        let foot = left[left.len() - 1];
        let spare = ((right[0].0 - left[0].0) / 8.0).max(0.5);
        let (across, top) = (left[0].0 - spare..right[0].0 + spare, foot.1.max(0.0) + 2.0 * spare);
        let mut builder = ChartBuilder::on(page);
        builder
            .margin_top(80)
            .margin_right(margins(self.size.0).1)
            .margin_left(12)
            .y_label_area_size(64)
            .x_label_area_size(52);
        let mut chart = builder.build_cartesian_2d(across.clone(), -1.0..top)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .axis_style(ink)
            .label_style(text(15))
            .axis_desc_style(text(17))
            .x_desc("value")
            .y_desc("temperature")
            .x_labels(self.size.0 as usize / 80)
            .y_labels(self.size.1 as usize / 60)
            .x_label_formatter(&|number| tick_label(-number))
            .y_label_formatter(&|number| tick_label(*number))
            .draw()?;
        chart.draw_series([
            PathElement::new([(across.start, 0.0), (across.end, 0.0)], ink.mix(0.4)),
            PathElement::new(left, colour(palette.strong).stroke_width(3)),
            PathElement::new(right, colour(palette.losing).stroke_width(3)),
            PathElement::new([foot, (foot.0, top)], ink.stroke_width(3)),
        ])?;
        page.present()
    }
}

fn tick_label(number: f64) -> String {
    // Adding 0 turns -0 into 0.
    ((number * 1000.0).round() / 1000.0 + 0.0).to_string()
}

fn cut(text: String) -> String {
    if text.len() <= LONGEST_TITLE { text } else { format!("{}…", &text[..LONGEST_TITLE]) }
}

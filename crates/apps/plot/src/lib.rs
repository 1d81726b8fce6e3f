//! Plots of grundy's tables: values against size for one axis, and a heat map for two; and thermographs.
//!
//! The entries are binned into pixels first, so the time is linear in the table and the file stays small.
//!
//! ```
//! use grundy::{Budget, Game, TableOptions};
//! use grundy_plot::Plot;
//!
//! let budget = Budget::unlimited();
//! let kayles = Game::new("kayles", &[], &budget)?;
//! let table = kayles.table(&TableOptions::up_to(200), &budget)?;
//! let svg = Plot::new(&table)?.with_period(kayles.period(&budget)).svg()?;
//! assert!(svg.contains("period 12 from 71 (proved)"));
//! # Ok::<(), grundy::Error>(())
//! ```

mod frame;
mod heat_map;
mod plot;
mod raster;
mod scatter;
mod signs;
mod theme;
mod thermograph;

use base64::Engine;
use frame::Picture;
use grundy::Result;
pub use plot::Plot;
use plotters::prelude::{BitMapBackend, IntoDrawingArea, SVGBackend};
use raster::Raster;
use signs::Signs;
pub use theme::Theme;
pub use thermograph::Thermograph;

impl Plot<'_> {
    /// The plot as an SVG document that refers to no other file.
    pub fn svg(&self) -> Result<String> {
        let picture = self.picture();
        let mut svg = String::new();
        let (left, top) =
            frame::draw(self, &picture, SVGBackend::with_string(&mut svg, self.size).into_drawing_area())?;
        let Raster { width, height, .. } = picture.raster;
        let data = base64::engine::general_purpose::STANDARD.encode(picture.raster.png()?);
        let image = format!(
            r#"<image x="{left}" y="{top}" width="{width}" height="{height}" href="data:image/png;base64,{data}"/>"#
        );
        svg.insert_str(svg.rfind("</svg>").unwrap_or(svg.len()), &image);
        Ok(svg)
    }

    /// The plot as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let picture = self.picture();
        let mut page = Raster::new(self.size.0 as usize, self.size.1 as usize, self.theme.palette().paper);
        let area = BitMapBackend::with_buffer(page.pixels.as_flattened_mut(), self.size).into_drawing_area();
        let (left, top) = frame::draw(self, &picture, area)?;
        page.paste(&picture.raster, left, top);
        page.png()
    }

    fn picture(&self) -> Picture {
        let (width, height) = frame::inner_size(self.size);
        match (self.table.axes.len(), Signs::of(self.table, self.theme.palette())) {
            (1, None) => scatter::picture(self, width, height),
            (1, Some(signs)) => scatter::signed_picture(self, &signs, width, height),
            (_, None) => heat_map::picture(self, width, height),
            (_, Some(signs)) => heat_map::signed_picture(self, &signs, width, height),
        }
    }
}

#[cfg(test)]
mod tests {
    use grundy::{Budget, Game, Table, TableOptions};

    use super::*;

    fn table(game: &str, of: Option<&str>, to: u64) -> Table {
        let (budget, mut options) = (Budget::unlimited(), TableOptions::up_to(to));
        (options.of, options.signed) = (of.map(str::to_owned), true);
        Game::new(game, &[], &budget).unwrap().table(&options, &budget).unwrap()
    }

    /// The places of the pixels that show a losing position, as fractions of the sides from the bottom left.
    fn losing_pixels(table: &Table) -> Vec<(f64, f64)> {
        let Raster { width, height, pixels } = Plot::new(table).unwrap().picture().raster;
        let losing = (0..pixels.len()).filter(|&index| pixels[index] == Theme::Light.palette().losing);
        losing
            .map(|index| ((index % width) as f64 / width as f64, 1.0 - (index / width) as f64 / height as f64))
            .collect()
    }

    #[test]
    fn the_losing_positions_of_wythoff_lie_on_two_golden_rays() {
        for size in [150, 1000] {
            let pixels = losing_pixels(&table("wythoff", None, size));
            assert!(pixels.iter().all(|&(x, y)| (x.min(y) - 0.618 * x.max(y)).abs() < 0.02));
            assert!(pixels.iter().any(|&(x, _)| x > 0.98) && pixels.iter().any(|&(_, y)| y > 0.98));
        }
    }

    #[test]
    fn a_lone_zero_among_many_values_stays_visible() {
        let pixels = losing_pixels(&table("nim", Some("abs(n - 30000) % 40000"), 60_000));
        assert!(pixels.len() >= 4 && pixels.iter().all(|&(x, y)| (x - 0.5).abs() < 0.01 && y < 0.02), "{pixels:?}");
    }

    #[test]
    fn negative_entries_are_drawn_as_losses_and_zeros_are_not() {
        let rules = "h(n) -> h(n - 1) if n != 4; h(n) -> draw if n > 6";
        let pixels = losing_pixels(&table(rules, None, 9));
        assert!(!pixels.is_empty() && pixels.iter().all(|&(x, y)| x < 0.7 && y < 0.3), "{pixels:?}");
        let pixels = losing_pixels(&table(
            "p(a, b) -> nothing if a >= 5 gain b - 4; p(a, b) -> nothing if a < 5 gain -5",
            None,
            9,
        ));
        assert!(!pixels.is_empty() && pixels.iter().all(|&(x, _)| x < 0.5), "{pixels:?}");
        for of in ["h(n)", "h(a) + h(b)"] {
            let svg = Plot::new(&table(rules, Some(of), 9)).unwrap().svg().unwrap();
            assert!(svg.contains("-1: the mover loses") && svg.contains("0: a draw") && !svg.contains("0: the mover"));
        }
    }

    #[test]
    fn both_formats_draw_the_smallest_tables() {
        for game in ["nim", "divisor-nim", "wythoff", "cutting", "misere-nim", "p(a, b) -> nothing gain a - 3"] {
            let table = table(game, None, 0);
            let plot = Plot::new(&table).unwrap().with_size(0, 0).with_theme(Theme::Dark);
            assert!(plot.png().unwrap().starts_with(b"\x89PNG"));
            assert!(plot.svg().unwrap().trim_end().ends_with("/></svg>"));
        }
    }

    #[test]
    fn the_legend_of_a_narrow_plot_takes_more_rows() {
        let table = table("cutting", None, 9);
        let height_of = |label: &str, width: u32| {
            let svg = Plot::new(&table).unwrap().with_size(width, 300).svg().unwrap();
            let tag = svg[..svg.find(label).unwrap()].rsplit("<text ").next().unwrap().to_owned();
            tag.split('"').nth(3).unwrap().parse::<u32>().unwrap()
        };
        assert_eq!(height_of("no such part", 900), height_of("0: the mover", 900));
        assert!(height_of("no such part", 300) > height_of("0: the mover", 300));
    }

    #[test]
    fn the_title_stays_text() {
        let table = table("nim", Some("n & 1 < 2 # <script>\u{1}"), 3);
        let svg = Plot::new(&table).unwrap().svg().unwrap();
        assert!(svg.contains("n &amp; 1 &lt; 2") && !svg.contains("<script") && !svg.contains('\u{1}'));
    }

    #[test]
    fn more_than_two_axes_are_refused() {
        assert!(Plot::new(&table("paper", None, 1)).unwrap_err().message().contains("--of"));
    }
}

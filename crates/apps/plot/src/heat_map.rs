//! A table with two axes as a map, with the losing positions picked out.

use crate::frame::Picture;
use crate::plot::Plot;
use crate::raster::{Raster, Scale};
use crate::signs::Signs;
use crate::theme::{Rgb, blend};

/// While at most this share of the cells hold a losing position, each is painted in full, however many entries share
/// it. Above it, that would paint the whole map.
const FEW_LOSING: f64 = 0.1;

/// The cells of a map. Each has the number of entries that share it, and the sums of `N` figures about them.
struct Map<const N: usize> {
    cells: Vec<(f64, [f64; N])>,
    rows: usize,
    across: Scale,
    up: Scale,
    size: (usize, usize),
}

impl<const N: usize> Map<N> {
    fn new(plot: &Plot<'_>, width: usize, height: usize, figures: impl Fn(i128) -> [f64; N]) -> Map<N> {
        let (last_across, last_up) = (plot.table.axes[0].1, plot.table.axes[1].1);
        let (columns, rows) = ((last_across as usize + 1).min(width), (last_up as usize + 1).min(height));
        let (to_column, to_row) =
            (Scale::new(last_across as f64 + 1.0, columns), Scale::new(last_up as f64 + 1.0, rows));
        let (mut cells, mut entries) = (vec![(0.0, [0.0; N]); columns * rows], plot.table.entries());
        for x in 0..=last_across {
            let column = &mut cells[to_column.centre(x) * rows..][..rows];
            for (y, entry) in (0..=last_up).zip(&mut entries).filter_map(|(y, entry)| Some((y, entry?))) {
                let (count, sums) = &mut column[to_row.centre(y)];
                *count += 1.0;
                sums.iter_mut().zip(figures(entry)).for_each(|(sum, figure)| *sum += figure);
            }
        }
        let (across, up) = (Scale::new(columns as f64, width), Scale::new(rows as f64, height));
        Map { cells, rows, across, up, size: (width, height) }
    }

    /// The cells that have entries, each with its column and row.
    fn filled(&self) -> impl Iterator<Item = (u64, u64, (f64, [f64; N]))> {
        let placed =
            self.cells.iter().enumerate().map(|(at, &cell)| ((at / self.rows) as u64, (at % self.rows) as u64, cell));
        placed.filter(|(.., (count, _))| *count > 0.0)
    }

    fn painted(
        &self,
        plot: &Plot<'_>,
        mut legend: Vec<(Rgb, String)>,
        colour: impl Fn(f64, [f64; N]) -> Rgb,
    ) -> Picture {
        let (Map { across, up, size, .. }, missing) = (self, plot.theme.palette().missing);
        let mut raster = Raster::new(size.0, size.1, missing);
        for (x, y, (count, sums)) in self.filled() {
            raster.fill(across.start(x)..across.start(x + 1), up.start(y)..up.start(y + 1), colour(count, sums));
        }
        legend.extend((self.filled().count() < self.cells.len()).then(|| (missing, "no such part".to_owned())));
        let [across, up] =
            [0, 1].map(|axis| &plot.table.axes[axis]).map(|(name, last)| (name.clone(), -0.5..*last as f64 + 0.5));
        Picture { raster, across, up, legend }
    }
}

pub(crate) fn picture(plot: &Plot<'_>, width: usize, height: usize) -> Picture {
    let (table, palette) = (plot.table, plot.theme.palette());
    let map = Map::new(plot, width, height, |value| [f64::from(value == 0), value as u64 as f64]);
    let with_zeros = || map.filled().filter(|(.., (_, [zeros, _]))| *zeros > 0.0);
    let are_few = with_zeros().count() as f64 <= FEW_LOSING * map.cells.len() as f64;
    let max = table.summary.max.to_f64().value().max(1.0);
    // The scale stops short of its strongest colour, against which losing positions would not stand out.
    let shade = |value: f64| blend(palette.faint, palette.strong, 0.7 * value / max);

    let mut legend = vec![(palette.losing, plot.zero_label()), (shade(1.0), "1".to_owned())];
    legend.extend((max > 1.0).then(|| (shade(max), table.summary.max.to_string())));
    let mut picture = map.painted(plot, legend, |count, [zeros, sum]| {
        let losing = if are_few { zeros.min(1.0) } else { zeros / count };
        blend(shade(sum / (count - zeros).max(1.0)), palette.losing, losing)
    });
    if are_few && map.across.pitch().min(map.up.pitch()) < 3.0 {
        for (x, y, _) in with_zeros() {
            picture.raster.dot(map.across.centre(x), map.up.centre(y), 1.5, palette.losing);
        }
    }
    picture
}

/// Entries that share a cell mix their shades, since the mean of a win and a loss would look like a draw.
pub(crate) fn signed_picture(plot: &Plot<'_>, signs: &Signs<'_>, width: usize, height: usize) -> Picture {
    let map = Map::new(plot, width, height, |entry| signs.shade(entry).map(f64::from));
    map.painted(plot, signs.legend_of_shades(), |count, sums| sums.map(|sum| (sum / count).round() as u8))
}

//! A table with two axes as a map, with the losing positions picked out.

use crate::frame::Picture;
use crate::plot::Plot;
use crate::raster::{Raster, Scale};
use crate::theme::blend;

/// While at most this share of the cells hold a losing position, each is painted in full, however many entries share
/// it. Above it, that would paint the whole map.
const FEW_LOSING: f64 = 0.1;

/// The entries that share one cell of the map.
#[derive(Clone, Copy, Default)]
struct Cell {
    entries: f64,
    zeros: f64,
    sum: f64,
}

pub(crate) fn picture(plot: &Plot<'_>, width: usize, height: usize) -> Picture {
    let (table, palette) = (plot.table, plot.theme.palette());
    let [(across_name, last_across), (up_name, last_up)] = [table.axes[0].clone(), table.axes[1].clone()];
    let (columns, rows) = ((last_across as usize + 1).min(width), (last_up as usize + 1).min(height));
    let (to_column, to_row) = (Scale::new(last_across as f64 + 1.0, columns), Scale::new(last_up as f64 + 1.0, rows));

    let mut cells = vec![Cell::default(); columns * rows];
    let mut values = table.values();
    for x in 0..=last_across {
        let column = &mut cells[to_column.centre(x) * rows..][..rows];
        for (y, value) in (0..=last_up).zip(&mut values).filter_map(|(y, value)| Some((y, value?))) {
            let cell = &mut column[to_row.centre(y)];
            (cell.entries, cell.sum) = (cell.entries + 1.0, cell.sum + value as f64);
            cell.zeros += f64::from(value == 0);
        }
    }

    let (across, up) = (Scale::new(columns as f64, width), Scale::new(rows as f64, height));
    let placed = || cells.iter().enumerate().map(|(at, cell)| ((at / rows) as u64, (at % rows) as u64, cell));
    let are_few = cells.iter().filter(|cell| cell.zeros > 0.0).count() as f64 <= FEW_LOSING * cells.len() as f64;
    let max = table.summary.max.to_f64().value().max(1.0);
    let mut raster = Raster::new(width, height, palette.missing);
    for (x, y, cell) in placed().filter(|(.., cell)| cell.entries > 0.0) {
        // The scale stops short of its strongest colour, against which losing positions would not stand out.
        let shade = blend(palette.faint, palette.strong, 0.7 * cell.sum / (cell.entries - cell.zeros).max(1.0) / max);
        let colour =
            blend(shade, palette.losing, if are_few { cell.zeros.min(1.0) } else { cell.zeros / cell.entries });
        raster.fill(across.start(x)..across.start(x + 1), up.start(y)..up.start(y + 1), colour);
    }
    if are_few && across.pitch().min(up.pitch()) < 3.0 {
        for (x, y, _) in placed().filter(|(.., cell)| cell.zeros > 0.0) {
            raster.dot(across.centre(x), up.centre(y), 1.5, palette.losing);
        }
    }

    let mut legend = vec![
        (palette.losing, "0: the mover loses".to_owned()),
        (blend(palette.faint, palette.strong, 0.7 / max), "1".to_owned()),
    ];
    legend.extend((max > 1.0).then(|| (blend(palette.faint, palette.strong, 0.7), table.summary.max.to_string())));
    legend.extend(cells.iter().any(|cell| cell.entries == 0.0).then(|| (palette.missing, "no such part".to_owned())));
    let (across, up) = ((across_name, -0.5..last_across as f64 + 0.5), (up_name, -0.5..last_up as f64 + 0.5));
    Picture { raster, across, up, legend }
}

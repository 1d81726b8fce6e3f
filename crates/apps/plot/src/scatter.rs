//! Entries against size.

use grundy::Period;

use crate::frame::Picture;
use crate::plot::Plot;
use crate::raster::{Raster, Scale};
use crate::signs::Signs;
use crate::theme::{Rgb, blend};

/// A colouring is shown only if fewer than one in this many entries are rare.
const RARE_IS_ONE_IN: u64 = 5;

/// The entries that fall on one pixel.
#[derive(Clone, Copy, Default)]
struct Bin {
    entries: u32,
    has_rare: bool,
    has_zero: bool,
}

pub(crate) fn picture(plot: &Plot<'_>, width: usize, height: usize) -> Picture {
    let (table, palette) = (plot.table, plot.theme.palette());
    let (name, last) = table.axes[0].clone();
    let max = table.summary.max.to_f64().value();
    let spare = spare_for(max);
    let (across, up) = (Scale::new(last as f64 + 1.0, width), Scale::new(max + 1.0 + 2.0 * spare, height));
    let colouring = table.statistics.as_ref().and_then(|statistics| statistics.sparse_space.as_ref());
    let colouring = colouring.filter(|space| (space.rare_count as u64) < last / RARE_IS_ONE_IN);
    let is_rare = |size: usize, value: u64| colouring.is_some_and(|space| space.is_rare(size, value));

    let mut bins = vec![Bin::default(); width * height];
    for (size, value) in table.values().enumerate().filter_map(|(size, value)| Some((size, value?))) {
        let bin = &mut bins[up.centre(value.saturating_add(spare as u64)) * width + across.centre(size as u64)];
        bin.entries = bin.entries.saturating_add(1);
        bin.has_rare |= is_rare(size, value);
        bin.has_zero |= value == 0;
    }

    let mut raster = Raster::new(width, height, palette.paper);
    let mut legend = vec![(palette.strong, "value".to_owned()), (palette.losing, plot.zero_label())];
    if bins.iter().any(|bin| bin.has_rare && !bin.has_zero) {
        legend.push((palette.rare, "rare value".to_owned()));
    }
    if let Some(period) = plot.period {
        shade_periods(&mut raster, across, last, period, palette.period);
        let saltus = if period.saltus == 0 { String::new() } else { format!(" with saltus {}", period.saltus) };
        legend.push((
            palette.period,
            format!("period {}{saltus} from {} ({})", period.period, period.preperiod, period.status),
        ));
    }

    let radius = dot_radius(across, up);
    let fullest = f64::from(bins.iter().map(|bin| bin.entries).max().unwrap_or(0));
    let filled =
        || bins.iter().enumerate().filter(|(_, bin)| bin.entries > 0).map(|(at, bin)| (at % width, at / width, bin));
    for (x, y, bin) in filled() {
        // A lone entry is pale beside a crowd, but never too pale to see.
        let crowding = f64::from(bin.entries).ln_1p() / fullest.ln_1p();
        raster.dot(x, y, radius, blend(palette.paper, palette.strong, 0.35 + 0.65 * crowding));
    }
    for (x, y, bin) in filled().filter(|(.., bin)| bin.has_rare || bin.has_zero) {
        raster.dot(x, y, radius.max(2.0), if bin.has_zero { palette.losing } else { palette.rare });
    }
    let up = ("value".to_owned(), -0.5 - spare..max + 0.5 + spare);
    Picture { raster, across: (name, -0.5..last as f64 + 0.5), up, legend }
}

/// The same for entries of either sign, each in the colour of its sign.
pub(crate) fn signed_picture(plot: &Plot<'_>, signs: &Signs<'_>, width: usize, height: usize) -> Picture {
    let (table, (min, max)) = (plot.table, signs.ends());
    let ((name, last), spread) = (table.axes[0].clone(), (max - min) as f64);
    let spare = spare_for(spread);
    let (across, up) = (Scale::new(last as f64 + 1.0, width), Scale::new(spread + 1.0 + 2.0 * spare, height));
    let mut bins = vec![None; width * height];
    for (size, entry) in table.entries().enumerate().filter_map(|(size, entry)| Some((size, entry?))) {
        let row = up.centre(((entry - min) as u64).saturating_add(spare as u64));
        bins[row * width + across.centre(size as u64)] = Some(signs.colour(entry));
    }
    let mut raster = Raster::new(width, height, plot.theme.palette().paper);
    for (at, colour) in bins.into_iter().enumerate().filter_map(|(at, colour)| Some((at, colour?))) {
        raster.dot(at % width, at / width, dot_radius(across, up).max(2.0), colour);
    }
    let up = (signs.measure().to_owned(), min as f64 - 0.5 - spare..max as f64 + 0.5 + spare);
    Picture { raster, across: (name, -0.5..last as f64 + 0.5), up, legend: signs.legend_of_colours() }
}

/// Some room above and below keeps the outermost dots whole.
fn spare_for(spread: f64) -> f64 {
    (spread / 100.0).floor()
}

fn dot_radius(across: Scale, up: Scale) -> f64 {
    (across.pitch().min(up.pitch()) * 0.45).clamp(1.0, 6.0)
}

/// Shades every other period; where periods are too narrow to tell apart, all from the preperiod on.
fn shade_periods(raster: &mut Raster, across: Scale, last: u64, period: Period, colour: Rgb) {
    const NARROWEST: f64 = 4.0;
    let length = if period.period as f64 * across.pitch() < NARROWEST { last + 1 } else { period.period };
    for start in (period.preperiod..=last).step_by(2 * length as usize) {
        raster.fill(across.start(start)..across.start(start + length), 0..raster.height, colour);
    }
}

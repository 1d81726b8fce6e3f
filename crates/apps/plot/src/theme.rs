//! Colours.

pub(crate) type Rgb = [u8; 3];

/// Which background a plot is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Theme {
    /// Dark marks on white.
    #[default]
    Light,
    /// Light marks on near black.
    Dark,
}

pub(crate) struct Palette {
    pub paper: Rgb,
    pub ink: Rgb,
    /// Parts that do not exist.
    pub missing: Rgb,
    /// The two ends of the scale of values.
    pub faint: Rgb,
    pub strong: Rgb,
    pub losing: Rgb,
    pub rare: Rgb,
    pub period: Rgb,
}

impl Theme {
    pub(crate) fn palette(self) -> Palette {
        match self {
            Theme::Light => Palette {
                paper: [255, 255, 255],
                ink: [40, 44, 52],
                missing: [190, 190, 190],
                faint: [232, 241, 250],
                strong: [22, 78, 145],
                losing: [214, 30, 30],
                rare: [240, 140, 0],
                period: [222, 242, 222],
            },
            Theme::Dark => Palette {
                paper: [22, 25, 31],
                ink: [215, 220, 228],
                missing: [75, 75, 75],
                faint: [26, 38, 58],
                strong: [128, 186, 255],
                losing: [255, 84, 84],
                rare: [255, 190, 60],
                period: [32, 62, 44],
            },
        }
    }
}

/// The colour a `share` of the way from one to the other.
pub(crate) fn blend(from: Rgb, to: Rgb, share: f64) -> Rgb {
    [0, 1, 2].map(|channel| (f64::from(from[channel]) * (1.0 - share) + f64::from(to[channel]) * share).round() as u8)
}

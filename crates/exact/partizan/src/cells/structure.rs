//! What has been shown of a game whose states are sets of bits: how they split, and which have equal values.

use grundy_core::Bits;

use super::pattern::Letters;

/// Room for any state. Searches use no more words than they need.
pub type Wide = Bits<8>;

/// The most images of a state that are tried. More would seldom repay their time.
pub const MOST_IMAGES: usize = 15;

pub struct Structure {
    /// How many bits a state has.
    pub bits: usize,
    /// For each of the first bits, all that belong to the same component if they are set, itself included. Any other
    /// bit is set only along with one of those.
    pub links: Vec<Wide>,
    /// A component with none of these bits has no move.
    pub needed: Wide,
    pub shifts: Vec<Shift>,
    pub images: Vec<Image>,
}

/// A state that lies within `movable` keeps its value when it is shifted down by `distance` bits.
pub struct Shift {
    pub movable: Wide,
    pub distance: u32,
}

/// A map that keeps or negates the value of every state.
pub struct Image {
    /// The image of a state is the xor of those of its bits.
    pub of_bits: Vec<Wide>,
    pub negates: bool,
}

/// How a board gives a state: each bit here is set if all its cells of the board have an accepted letter.
pub type Encoding = Vec<(u32, Vec<(usize, Letters)>)>;

pub fn bit(index: usize) -> Wide {
    Wide::single(index as u32)
}

pub fn set_of(bits: impl IntoIterator<Item = usize>) -> Wide {
    bits.into_iter().map(|bit| bit as u32).collect()
}

pub fn narrowed<const N: usize>(wide: Wide) -> Bits<N> {
    let words = wide.words();
    Bits(std::array::from_fn(|word| words[word]))
}

impl Structure {
    pub fn describe(&self) -> String {
        let (images, negating) = (self.images.len(), self.images.iter().filter(|image| image.negates).count());
        let (bits, shifts) = (self.bits, self.shifts.len());
        format!("bits {bits}, directions of shifts {shifts}, symmetries {images}, of which negate {negating}")
    }
}

//! What three in a row needs to know of a vertex, in one byte, so that a large tree stays in the cache.

/// From the lowest bit up: the degree as far as 4, whether the vertex is white, and as far as 2 each, how many of its
/// neighbours are white and how many are not leaves. More makes no difference.
#[derive(Clone, Copy)]
pub(super) struct Surroundings(u8);

const DEGREE: u8 = 0b111;
const WHITE: u8 = 1 << 3;
const WHITE_NEIGHBOUR: u8 = 1 << 4;
const INNER_NEIGHBOUR: u8 = 1 << 6;

impl Surroundings {
    /// The urgency of a vertex with no winning pattern.
    pub(super) const CALM: u8 = 4;

    #[inline]
    pub(super) fn alone(is_white: bool) -> Surroundings {
        Surroundings(WHITE * u8::from(is_white))
    }

    #[inline]
    pub(super) const fn degree(self) -> u8 {
        self.0 & DEGREE
    }

    #[inline]
    pub(super) fn add_edge(&mut self) {
        self.0 += u8::from(self.degree() < 4);
    }

    /// With one more neighbour counted, whose degree is complete.
    #[inline]
    pub(super) fn beside(self, neighbour: Surroundings) -> Surroundings {
        let white = WHITE_NEIGHBOUR * u8::from(neighbour.0 & WHITE != 0);
        let inner = INNER_NEIGHBOUR * u8::from(neighbour.degree() > 1);
        // The high bit of a count stops it.
        Surroundings(self.0 + ((white | inner) & !(self.0 >> 1)))
    }

    /// 0 for a white path through the vertex, 1 if a move completes one, 2 for a double threat, and 3 for a hub or
    /// junction.
    #[inline]
    pub(super) fn urgency(self) -> u8 {
        static URGENCIES: [u8; 256] = {
            let (mut table, mut byte) = ([0; 256], 0);
            while byte < table.len() {
                table[byte] = Surroundings(byte as u8).urgency_by_cases();
                byte += 1;
            }
            table
        };
        URGENCIES[usize::from(self.0)]
    }

    const fn urgency_by_cases(self) -> u8 {
        match (self.0 & WHITE != 0, self.degree(), self.0 / WHITE_NEIGHBOUR % 4, self.0 / INNER_NEIGHBOUR) {
            (true, _, 2.., _) => 0,
            (true, 2.., 1, _) | (false, _, 2.., _) => 1,
            (true, 3.., _, _) | (true, 2, _, 1..) | (false, 3.., 1, _) => 2,
            (false, 4.., _, _) | (false, 3, _, 2..) => 3,
            _ => Surroundings::CALM,
        }
    }
}

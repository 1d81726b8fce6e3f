//! The operations that only AVX-512 has instructions for, a byte at a time.

use std::array::from_fn;

/// The most lanes that a vector has.
pub const MAX_WIDTH: usize = 64;

/// The lanes of a vector, and then zeros.
pub(super) type Bytes = [u8; MAX_WIDTH];

pub(super) fn look_up(indices: &Bytes, table: [Bytes; 2], width: usize) -> Bytes {
    indices.map(usize::from).map(|index| table[index / width % 2][index % width])
}

pub(super) fn compress(lanes: &Bytes, chosen: u64) -> Bytes {
    let mut kept = (0..MAX_WIDTH).filter(|lane| chosen >> lane & 1 == 1);
    from_fn(|_| kept.next().map_or(0, |lane| lanes[lane]))
}

pub(super) fn bit_product(rows: &Bytes, columns: &Bytes) -> Bytes {
    let parity = |lane: usize, column: u8| (rows[lane] & column).count_ones() as u8 % 2;
    from_fn(|lane| columns[lane / 8 * 8..][..8].iter().fold(0, |bits, &column| bits << 1 | parity(lane, column)))
}

pub(super) fn merge_words(vectors: [Bytes; 2], width: usize) -> Bytes {
    let byte = |at: usize| vectors[at / width % 2][at % width];
    from_fn(|lane| byte(lane / 8 * 16 + lane % 8) | byte(lane / 8 * 16 + lane % 8 + 8))
}

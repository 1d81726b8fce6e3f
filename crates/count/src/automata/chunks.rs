//! Counting several digits a step, in machine words, for an automaton that is asked often.
//!
//! For each value of a chunk of the given digits, a table holds how many paths join each pair of states. It is filled
//! as chunks are met.

use grundy_automata::{Numeration, Trellis};
use grundy_core::{Budget, Int, Result};
use smallvec::SmallVec;

use super::lanes::Lanes;
use super::matrices::{Entry, Matrices, Matrix};
use super::parities::{self, Parities};

/// A table pays for itself after about this many answers.
const WARM_UP: usize = 16;

const MAX_STATES: usize = 1024;

/// The bits of the given numbers that one step reads, where a single digit of each is not more.
const CHUNK_BITS: usize = 8;

const MAX_CHUNK_BITS: usize = 14;

/// The most paths through one chunk, in bits.
const MAX_PATH_BITS: usize = 31;

/// How many rows of numbers are answered together.
pub const ROWS: usize = 32;

/// One number of each row.
pub type Column = [u64; ROWS];

pub(super) struct Chunks {
    /// The places in a chunk; 0 if the automaton is too large for tables.
    places: usize,
    digit_bits: usize,
    matrices: Matrices,
    /// By the code of a chunk: its matrix, and by how many bits that can raise the largest count.
    table: Vec<Option<(Matrix, u32)>>,
    /// How many codes have theirs.
    filled: usize,
    /// The same matrices in full, if the states are few.
    lanes: Option<Lanes>,
    /// The same modulo 2, if the states are very few.
    parities: Vec<Parities>,
    answers: usize,
    /// The chunks of the numbers in hand, from the top down. Those of several rows alternate.
    codes: Vec<u16>,
}

impl Chunks {
    pub fn new(trellis: &Trellis, given: usize) -> Chunks {
        let digit_bits = trellis.numeration().radix().next_power_of_two().ilog2() as usize;
        let (read_bits, free_bits) = (digit_bits * given, digit_bits * (trellis.tracks().len() - given));
        let fits = trellis.states() <= MAX_STATES && (1..=MAX_CHUNK_BITS).contains(&read_bits);
        let places = if fits { (CHUNK_BITS / read_bits).max(1).min(MAX_PATH_BITS / free_bits.max(1)) } else { 0 };
        let matrices = Matrices::new(trellis, given, digit_bits);
        let lanes = Lanes::new(matrices.states());
        Chunks {
            places,
            digit_bits,
            matrices,
            table: Vec::new(),
            filled: 0,
            lanes,
            parities: Vec::new(),
            answers: 0,
            codes: Vec::new(),
        }
    }

    pub fn has_tables(&self) -> bool {
        self.places > 0
    }

    /// The digits of each number in fields of a fixed width, once the tables are worth using and if the numbers fit.
    pub fn words(&mut self, numeration: Numeration, numbers: &[Int]) -> Option<SmallVec<[u128; 4]>> {
        self.answers += 1;
        let is_worthwhile = self.has_tables() && self.answers > WARM_UP;
        is_worthwhile.then(|| numbers.iter().map(|number| pack(number, numeration, self.digit_bits)).collect())?
    }

    /// Cuts the words into chunks, and fills in their matrices.
    fn prepare(&mut self, trellis: &Trellis, words: &[u128], extra: usize, budget: &Budget) -> Result<()> {
        let width = self.places * self.digit_bits;
        let bits = u128::BITS - words.iter().fold(0, |all, word| all | word).leading_zeros();
        let chunks = (bits + (extra * self.digit_bits) as u32).div_ceil(width as u32) as usize;
        self.codes.clear();
        match (words, width) {
            _ if chunks * width > u64::BITS as usize => cut(words, width, chunks, &mut self.codes),
            (&[only], 8) => cut_words::<1, 8, 8>([only as u64], chunks, &mut self.codes),
            (&[first, second], 4) => cut_words::<2, 4, 16>([first as u64, second as u64], chunks, &mut self.codes),
            _ => cut(words, width, chunks, &mut self.codes),
        }
        self.fill_missing(trellis, words.len(), budget)
    }

    /// The same for many rows, which all get as many chunks as the longest. Says whether those fit in a word.
    fn prepare_rows(&mut self, trellis: &Trellis, columns: &[&Column], extra: usize, budget: &Budget) -> Result<bool> {
        let width = self.places * self.digit_bits;
        let bits = u64::BITS - columns.iter().copied().flatten().fold(0, |all, word| all | word).leading_zeros();
        let chunks = (bits as usize + extra * self.digit_bits).div_ceil(width);
        if chunks * width > u64::BITS as usize {
            return Ok(false);
        }
        self.codes.clear();
        for chunk in (0..chunks).rev() {
            let mut codes = [0; ROWS];
            for (track, column) in columns.iter().enumerate() {
                for (code, word) in codes.iter_mut().zip(*column) {
                    *code |= (word >> (chunk * width) & ((1 << width) - 1)) << (track * width);
                }
            }
            self.codes.extend(codes.iter().map(|&code| code as u16));
        }
        self.fill_missing(trellis, columns.len(), budget).map(|()| true)
    }

    fn fill_missing(&mut self, trellis: &Trellis, given: usize, budget: &Budget) -> Result<()> {
        if self.table.is_empty() {
            let code_bits = self.places * self.digit_bits * given;
            self.table.resize(1 << code_bits, None);
            if self.matrices.states() <= parities::MAX_STATES && code_bits <= CHUNK_BITS {
                self.parities.resize(self.table.len(), Parities::default());
            }
        }
        while self.filled < self.table.len()
            && let Some(&code) = self.codes.iter().find(|&&code| self.table[usize::from(code)].is_none())
        {
            self.fill(trellis, given, code.into(), budget)?;
        }
        Ok(())
    }

    #[cold]
    fn fill(&mut self, trellis: &Trellis, given: usize, code: usize, budget: &Budget) -> Result<()> {
        let digit =
            |track, place| code >> ((track * self.places + place) * self.digit_bits) & ((1 << self.digit_bits) - 1);
        let letter = |place| (0..given).map(|track| digit(track, place) << (track * self.digit_bits)).sum();
        let letters: Vec<usize> = (0..self.places).rev().map(letter).collect();
        let (matrix, mut arriving) = (self.matrices.of(&letters, trellis, budget)?, vec![0u64; self.matrices.states()]);
        matrix.iter().for_each(|entry| arriving[usize::from(entry.to)] += u64::from(entry.paths));
        let growth = arriving.into_iter().max().unwrap_or(0).next_power_of_two().ilog2();
        self.lanes.iter_mut().for_each(|lanes| lanes.insert(code, &matrix, growth));
        self.parities.get_mut(code).into_iter().for_each(|parities| *parities = Parities::of(&matrix));
        self.table[code] = Some((matrix, growth));
        self.filled += 1;
        Ok(())
    }

    fn steps(&self) -> impl Iterator<Item = &(Matrix, u32)> {
        self.codes.iter().filter_map(|&code| self.table[usize::from(code)].as_ref())
    }

    /// A number congruent to the number of tuples, unless it outgrows a double word.
    pub fn count(
        &mut self,
        trellis: &Trellis,
        words: &[u128],
        extra: usize,
        modulus: Option<&Int>,
        budget: &Budget,
    ) -> Result<Option<Int>> {
        self.prepare(trellis, words, extra, budget)?;
        let (modulus, Matrices { starts, ends, .. }) =
            (modulus.and_then(|modulus| u64::try_from(modulus).ok()), &self.matrices);
        let in_lanes = |(lanes, modulus): (&Lanes, u64)| lanes.count(starts, &self.codes, ends, modulus);
        if let Some([count]) = self.lanes.as_ref().zip(modulus).and_then(in_lanes) {
            return Ok(Some(count.into()));
        }
        let mut both = vec![0u128; 2 * self.matrices.states()];
        let (mut current, mut next) = both.split_at_mut(self.matrices.states());
        starts.iter().for_each(|&start| current[start] = 1);
        for (matrix, growth) in self.steps() {
            if current.iter().fold(0, |all, count| all | count).leading_zeros() < *growth {
                let Some(modulus) = modulus else { return Ok(None) };
                current.iter_mut().for_each(|count| *count %= u128::from(modulus));
            }
            next.fill(0);
            for entry in matrix.iter() {
                next[usize::from(entry.to)] += current[usize::from(entry.from)] * u128::from(entry.paths);
            }
            std::mem::swap(&mut current, &mut next);
        }
        Ok(Some(ends.iter().map(|&end| Int::from(current[end])).sum()))
    }

    /// [`Chunks::count`] for many rows, if the states are few and the modulus is small.
    pub fn count_of_rows(
        &mut self,
        trellis: &Trellis,
        columns: &[&Column],
        extra: usize,
        modulus: u64,
        budget: &Budget,
    ) -> Result<Option<[i64; ROWS]>> {
        let fits = self.lanes.is_some() && self.prepare_rows(trellis, columns, extra, budget)?;
        let Matrices { starts, ends, .. } = &self.matrices;
        Ok(self.lanes.as_ref().filter(|_| fits).and_then(|lanes| lanes.count(starts, &self.codes, ends, modulus)))
    }

    /// The xor of [`Chunks::xor`] for many rows, if the states are very few.
    pub fn xor_of_rows(
        &mut self,
        trellis: &Trellis,
        columns: &[&Column],
        extra: usize,
        budget: &Budget,
    ) -> Result<Option<Column>> {
        let fits = !self.parities.is_empty() && self.prepare_rows(trellis, columns, extra, budget)?;
        let (width, Matrices { starts, ends, .. }) = (self.places * self.digit_bits, &self.matrices);
        Ok(fits.then(|| parities::xor_of_rows(&self.parities, starts, self.codes.as_chunks().0, ends, width)))
    }

    /// Whether the number of tuples is odd, and the xor of their last tracks, in a binary base.
    pub fn xor(
        &mut self,
        trellis: &Trellis,
        words: &[u128],
        extra: usize,
        budget: &Budget,
    ) -> Result<Option<(bool, u128)>> {
        self.prepare(trellis, words, extra, budget)?;
        let (width, Matrices { starts, ends, .. }) = (self.places * self.digit_bits, &self.matrices);
        if self.codes.len() * width >= u128::BITS as usize {
            return Ok(None);
        }
        if !self.parities.is_empty() {
            return Ok(Some(parities::xor(&self.parities, starts, &self.codes, ends, width)));
        }
        // Each state holds the parity of its paths in its lowest bit, and their xor above it.
        let mut both = vec![0u128; 2 * self.matrices.states()];
        let (mut current, mut next) = both.split_at_mut(self.matrices.states());
        starts.iter().for_each(|&start| current[start] = 1);
        for (matrix, _) in self.steps() {
            next.fill(0);
            for &Entry { from, to, paths, xor } in matrix.iter() {
                let before = current[usize::from(from)];
                let carried = ((before & !1) << (width % 64) | before & 1) & u128::from(paths % 2).wrapping_neg();
                next[usize::from(to)] ^= carried ^ u128::from((u64::from(xor) << 1) * (before as u64 & 1));
            }
            std::mem::swap(&mut current, &mut next);
        }
        let total = ends.iter().fold(0, |total, &end| total ^ current[end]);
        Ok(Some((total & 1 == 1, total >> 1)))
    }
}

/// Appends the code of each chunk, from the top down: `width` bits of each word, side by side.
fn cut(words: &[u128], width: usize, chunks: usize, codes: &mut Vec<u16>) {
    let bits = |word: &u128, chunk| word.unbounded_shr((chunk * width) as u32) as u32 & ((1 << width) - 1);
    codes.extend(
        (0..chunks).rev().map(|chunk| words.iter().rfold(0, |code, word| code << width | bits(word, chunk)) as u16),
    );
}

/// The same for the usual shapes, in which single words hold up to `MOST` chunks.
fn cut_words<const GIVEN: usize, const WIDTH: usize, const MOST: usize>(
    words: [u64; GIVEN],
    chunks: usize,
    codes: &mut Vec<u16>,
) {
    let bits = |word: u64, index: usize| (word >> ((MOST - 1 - index) * WIDTH)) as u16 & ((1 << WIDTH) - 1);
    let all: [u16; MOST] =
        std::array::from_fn(|index| words.iter().rfold(0, |code, &word| code << WIDTH | bits(word, index)));
    codes.extend_from_slice(&all[MOST - chunks..]);
}

/// The digits of a number in fields of a fixed width, if they fit.
fn pack(number: &Int, numeration: Numeration, digit_bits: usize) -> Option<u128> {
    let word = u128::try_from(number).ok()?;
    if numeration.is_binary() {
        return Some(word);
    }
    let digits = numeration.digits(number);
    (digits.len() * digit_bits <= u128::BITS as usize)
        .then(|| digits.iter().rfold(0, |word, &digit| word << digit_bits | u128::from(digit)))
}

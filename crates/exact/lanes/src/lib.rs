//! Vectors of bytes and of words, and the choice of instructions at run time.
//!
//! Each kernel is written once over [`Lanes`] or [`words::Words`]. Only the thin implementations here differ between processors.
//!
//! This crate serves grundy's other crates, and changes as they need.

#![doc(hidden)]

/// Implements methods that are one instruction on two vectors.
#[cfg(target_arch = "x86_64")]
macro_rules! binary_operations {
    ($($method:ident = $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: a vector of this type exists only where its instructions do.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bytewise;
mod operations;
mod portable;
pub mod words;

use std::sync::OnceLock;

use grundy_core::{Error, Result};

pub use self::bytewise::MAX_WIDTH;
pub use self::operations::{Lanes, Task};
use self::portable::Portable;

/// The environment variable that forces an instruction set.
const VARIABLE: &str = "GRUNDY_KERNEL";

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Detected),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
    Portable,
    /// As wide as AVX-512 but in software, so that tests cover that width on any processor.
    #[cfg(feature = "emulated")]
    Emulated,
}

impl Isa {
    /// The one that `GRUNDY_KERNEL` names, or else the fastest.
    pub fn chosen() -> Result<Isa> {
        Isa::choice().clone()
    }

    /// The same, for work that cannot fail.
    #[inline]
    pub fn chosen_or_portable() -> Isa {
        *Isa::choice().as_ref().unwrap_or(&Isa::Portable)
    }

    #[inline]
    fn choice() -> &'static Result<Isa> {
        static CHOICE: OnceLock<Result<Isa>> = OnceLock::new();
        CHOICE.get_or_init(|| Isa::named(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy()))
    }

    fn named(name: &str) -> Result<Isa> {
        let wanted = |isa: &Isa| name.is_empty() || name.eq_ignore_ascii_case(isa.name());
        Isa::detected().into_iter().filter(wanted).find(|isa| isa.run(SelfCheck)).ok_or_else(|| {
            let names: Vec<&str> = Isa::usable().into_iter().map(Isa::name).collect();
            Error::input(format!(
                "{VARIABLE} is `{}`, which is no kernel that this processor can run",
                name.escape_debug()
            ))
            .hint(format!("unset it, or choose from: {}", names.join(", ")))
        })
    }

    /// Those that the processor has and that pass the self-check, fastest first.
    pub fn usable() -> Vec<Isa> {
        Isa::detected().into_iter().filter(|isa| isa.run(SelfCheck)).collect()
    }

    fn detected() -> Vec<Isa> {
        #[cfg(target_arch = "x86_64")]
        let vectors = [avx512::Detected::new().map(Isa::Avx512), avx2::Detected::new().map(Isa::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let vectors = [None; 0];
        vectors.into_iter().flatten().chain([Isa::Portable]).collect()
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => "avx2",
            Isa::Portable => "portable",
            #[cfg(feature = "emulated")]
            Isa::Emulated => "emulated",
        }
    }

    /// The number of lanes in its vectors.
    #[inline]
    pub fn width(self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(_) => 64,
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(_) => 32,
            Isa::Portable => 16,
            #[cfg(feature = "emulated")]
            Isa::Emulated => MAX_WIDTH,
        }
    }

    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Isa::Avx512(detected) => detected.run(task),
            #[cfg(target_arch = "x86_64")]
            Isa::Avx2(detected) => detected.run(task),
            Isa::Portable => Portable::<16>::run(task),
            #[cfg(feature = "emulated")]
            Isa::Emulated => Portable::<MAX_WIDTH>::run(task),
        }
    }
}

/// Compares every operation with the portable lanes of the same width. It takes some microseconds.
struct SelfCheck;

impl Task for SelfCheck {
    type Output = bool;

    #[inline(always)]
    fn run<L: Lanes>(self) -> bool {
        let expected = match L::WIDTH {
            16 => transcript::<Portable<16>>(),
            32 => transcript::<Portable<32>>(),
            _ => transcript::<Portable<64>>(),
        };
        transcript::<L>() == expected
    }
}

/// The results of all operations, on inputs that pass through every byte value.
#[inline(always)]
fn transcript<L: Lanes>() -> Vec<u8> {
    let input: Vec<u8> = (0..512 + MAX_WIDTH).map(|at| (at * 167 + at / 256 * 31) as u8).collect();
    let mut results = Vec::new();
    for at in (0..256).step_by(L::WIDTH) {
        let (a, b) = (L::load(&input[at..]), L::load(&input[at + 255..]));
        let table = L::table(input[at + 7..].first_chunk().expect("the input is long enough"));
        let ([first, second], [low, high]) = (a.zip(b), a.one_hot());
        let others = [table.look_up(a), a.and(b), a.or(b), a.xor(b), a.wrapping_add(b), a.saturating_add(b)];
        let chosen = u64::from_le_bytes(*input[at..].first_chunk().expect("the input is long enough"));
        let wide = [a.look_up_in([b, first]), a.compress(chosen), a.bit_product(b), a.merge_words(b), a.reversed()];
        let long = a.long_one_hot::<4>().into_iter().flatten().chain(wide);
        for result in
            others.into_iter().chain(long).chain([first, second, a.even_lanes(b), low, high, L::repeat(0x8403_0201)])
        {
            let mut bytes = [0; MAX_WIDTH];
            result.store(&mut bytes);
            results.extend(bytes);
            results.extend(result.nonzero().to_le_bytes());
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_of_this_processor_passes_the_self_check() {
        assert_eq!(Isa::usable(), Isa::detected());
    }

    #[test]
    fn a_kernel_is_chosen_by_name() {
        for isa in Isa::usable() {
            assert_eq!(Isa::named(&isa.name().to_uppercase()), Ok(isa));
        }
        assert_eq!(Isa::named(""), Ok(Isa::usable()[0]));
        assert!(Isa::named("mmx").unwrap_err().message().contains("portable"));
    }
}

//! The names of the built-in functions.

use grundy_values::Side;

use crate::Type;
use crate::ir::{Choice, FoldOp, FormOp, LibraryOp, ListOp, Measure, UnaryOp};

#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Unary(UnaryOp, Type),
    Gcd,
    /// With its number of arguments.
    List(ListOp, usize),
    Fold(FoldOp),
    Value,
    Genus,
    OfForms(FormOp),
    Height,
    Library(LibraryOp),
    Measure(Measure),
    Choices(Choice),
}

const BUILTINS: &[(&str, Builtin)] = &[
    ("abs", Builtin::Unary(UnaryOp::Abs, Type::INT)),
    ("isqrt", Builtin::Unary(UnaryOp::Isqrt, Type::INT)),
    ("popcount", Builtin::Unary(UnaryOp::Popcount, Type::INT)),
    ("bit_length", Builtin::Unary(UnaryOp::BitLength, Type::INT)),
    ("lowbit", Builtin::Unary(UnaryOp::Lowbit, Type::INT)),
    ("trailing_zeros", Builtin::Unary(UnaryOp::TrailingZeros, Type::INT)),
    ("is_prime", Builtin::Unary(UnaryOp::IsPrime, Type::BOOL)),
    ("divisors", Builtin::Unary(UnaryOp::Divisors, Type::INT_LIST)),
    ("prime_factors", Builtin::Unary(UnaryOp::PrimeFactors, Type::INT_LIST)),
    ("primes", Builtin::Unary(UnaryOp::Primes, Type::INT_LIST)),
    ("gcd", Builtin::Gcd),
    ("len", Builtin::List(ListOp::Len, 1)),
    ("sorted", Builtin::List(ListOp::Sorted, 1)),
    ("reversed", Builtin::List(ListOp::Reversed, 1)),
    ("put", Builtin::List(ListOp::Put, 3)),
    ("drop", Builtin::List(ListOp::Drop, 2)),
    ("count", Builtin::Fold(FoldOp::Count)),
    ("sum", Builtin::Fold(FoldOp::Sum)),
    ("xor", Builtin::Fold(FoldOp::Xor)),
    ("min", Builtin::Fold(FoldOp::Min)),
    ("max", Builtin::Fold(FoldOp::Max)),
    ("any", Builtin::Fold(FoldOp::Any)),
    ("all", Builtin::Fold(FoldOp::All)),
    ("mex", Builtin::Fold(FoldOp::Mex)),
    ("distinct", Builtin::List(ListOp::Distinct, 1)),
    ("height", Builtin::Height),
    ("join", Builtin::Library(LibraryOp::Join)),
    ("split", Builtin::Library(LibraryOp::Split)),
    ("ord", Builtin::Library(LibraryOp::Ord)),
    ("text", Builtin::Library(LibraryOp::Text)),
    ("number", Builtin::Library(LibraryOp::Number)),
    ("digits", Builtin::Library(LibraryOp::Digits)),
    ("runs", Builtin::Library(LibraryOp::Runs)),
    ("cancelled", Builtin::Library(LibraryOp::Cancelled)),
    ("follow", Builtin::Library(LibraryOp::Follow)),
    ("subsets", Builtin::Library(LibraryOp::Subsets)),
    ("choices", Builtin::Library(LibraryOp::Choices)),
    ("grid", Builtin::Library(LibraryOp::Grid)),
    ("width", Builtin::Library(LibraryOp::Width)),
    ("transposed", Builtin::Library(LibraryOp::Transposed)),
    ("cell", Builtin::Library(LibraryOp::Cell)),
    ("cells", Builtin::Library(LibraryOp::Cells)),
    ("rewrites", Builtin::Library(LibraryOp::Rewrites)),
    ("rotated_rewrites", Builtin::Library(LibraryOp::RotatedRewrites)),
    ("regions", Builtin::Library(LibraryOp::Regions)),
    ("successors", Builtin::Library(LibraryOp::Successors)),
    ("neighbours", Builtin::Library(LibraryOp::Neighbours)),
    ("children", Builtin::Library(LibraryOp::Children)),
    ("edges_from", Builtin::Library(LibraryOp::EdgesFrom)),
    ("game", Builtin::OfForms(FormOp::Read)),
    ("is_number", Builtin::OfForms(FormOp::IsNumber)),
    ("is_nimber", Builtin::OfForms(FormOp::IsNimber)),
    ("is_infinitesimal", Builtin::OfForms(FormOp::IsInfinitesimal)),
    ("left_stop", Builtin::OfForms(FormOp::Stop(Side::Left))),
    ("right_stop", Builtin::OfForms(FormOp::Stop(Side::Right))),
    ("left_options", Builtin::OfForms(FormOp::Options(Side::Left))),
    ("right_options", Builtin::OfForms(FormOp::Options(Side::Right))),
    ("mean", Builtin::OfForms(FormOp::Mean)),
    ("temperature", Builtin::OfForms(FormOp::Temperature)),
    ("atomic_weight", Builtin::OfForms(FormOp::AtomicWeight)),
    ("cool", Builtin::OfForms(FormOp::Cool)),
    ("birthday", Builtin::OfForms(FormOp::Birthday)),
    ("value", Builtin::Value),
    ("genus", Builtin::Genus),
    ("wins", Builtin::Measure(Measure::Wins)),
    ("loses", Builtin::Measure(Measure::Loses)),
    ("draws", Builtin::Measure(Measure::Draws)),
    ("score", Builtin::Measure(Measure::Result)),
    ("winning_moves", Builtin::Measure(Measure::WinningMoves)),
    ("best_moves", Builtin::Measure(Measure::BestMoves)),
    ("remoteness", Builtin::Measure(Measure::Remoteness)),
    ("winning_tuples", Builtin::Choices(Choice { ordered: true, winning: true })),
    ("losing_tuples", Builtin::Choices(Choice { ordered: true, winning: false })),
    ("winning_bags", Builtin::Choices(Choice { ordered: false, winning: true })),
    ("losing_bags", Builtin::Choices(Choice { ordered: false, winning: false })),
];

pub(super) fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILTINS.iter().map(|&(name, _)| name)
}

pub(super) fn builtin_named(name: &str) -> Option<Builtin> {
    BUILTINS.iter().find(|(known, _)| *known == name).map(|&(_, builtin)| builtin)
}

/// Whether the built-in function of this name asks about positions.
pub(super) fn is_query(name: &str) -> bool {
    matches!(builtin_named(name), Some(Builtin::Value | Builtin::Genus | Builtin::Measure(_) | Builtin::Choices(_)))
}

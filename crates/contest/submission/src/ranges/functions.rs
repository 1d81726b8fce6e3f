//! The extents of folds and built-in functions, given those of their arguments.

use grundy_rules::ir::ArithOp;

use super::{Analysis, length_between, up_to};
use crate::extent::{Extent, LONGEST};
use crate::interval::{INFINITY, Interval};
use crate::term::{Builtin, Fold, Term, Ty};

impl Analysis<'_> {
    pub(super) fn fold(&mut self, fold: Fold, stream: &Term) -> Extent {
        let (count, items) = self.stream(stream);
        let item = items.range();
        let when_empty =
            |value: i128| if count.low == 0 || item.is_empty() { Interval::point(value) } else { Interval::EMPTY };
        Extent::Number(match fold {
            _ if count.is_empty() => return Extent::Empty,
            Fold::List => return Extent::list(count, items),
            Fold::Groups => return Extent::list(up_to(count.high), Extent::list(up_to(count.high), items.at(Some(1)))),
            Fold::Any => item.hull(when_empty(0)),
            Fold::All => item.hull(when_empty(1)),
            Fold::Numbers(ArithOp::Add) => count.times(item).hull(when_empty(0)),
            Fold::Numbers(ArithOp::BitXor) => item.hull(up_to(0)).filled(),
            Fold::Numbers(ArithOp::Gcd) => up_to(item.magnitude()),
            Fold::Numbers(_) => item,
        })
    }

    pub(super) fn builtin(&mut self, builtin: Builtin, term: &Term, args: &[Extent]) -> Extent {
        use Builtin::*;
        let (first, item, range) = (args[0].range(), args[0].item(), |index: usize| args[index].range());
        if args.iter().any(|arg| arg.range().is_empty()) {
            return Extent::Empty;
        }
        let bits = i128::from(128 - first.magnitude().leading_zeros());
        let bits = if first.magnitude() == INFINITY { LONGEST } else { bits };
        let numbers = |length: i128, least: i128, most: i128| {
            Extent::list(up_to(length), Extent::Number(Interval::new(least, most)))
        };
        let shorter = Extent::list(up_to(first.high), item.clone());
        let any_letters = || Extent::any(&Ty::Letter);
        Extent::Number(match builtin {
            Abs => Interval::new(first.low.max(-first.high).max(0), first.magnitude()),
            Isqrt => Interval::new(
                first.low.max(0).isqrt(),
                if first.high == INFINITY { INFINITY } else { first.high.max(0).isqrt() },
            ),
            Popcount | BitLength | TrailingZeros => up_to(bits),
            Lowbit => Interval::new((first.low > 0).into(), first.magnitude()),
            Divisors => return numbers(2 * first.magnitude().isqrt(), 1, first.high),
            PrimeFactors => return numbers(bits, 2, first.high),
            // There are fewer than 1.26 x / ln x primes up to x (Rosser and Schoenfeld, 1962).
            Primes => return numbers(first.high / (bits.min(128) - 1).max(1) * 2 + 256, 2, first.high),
            Digits => {
                return Extent::list(
                    Interval::new(1, bits + 1),
                    Extent::Number(up_to(first.high.min(range(1).high - 1))),
                );
            }
            PowerMod => {
                self.note_width(range(2).times(range(2)));
                range(2).hull(up_to(0))
            }
            Len => term.args[0].range.get(),
            Index => return args[0].at(term.args[1].as_index()),
            Slice => {
                let count = length_between(&term.args[1], &term.args[2]);
                let is_inside = range(1).low >= 0 && range(2).high <= first.low;
                return Extent::list(
                    Interval::new(if is_inside { count.low } else { 0 }, count.high.min(first.high)),
                    item,
                );
            }
            Join => return Extent::list(first.plus(range(1)), item.hull(&args[1].item())),
            Sorted | Reversed => return Extent::list(first, item),
            Put => return Extent::list(first, item.hull(&args[2])),
            Drop => return Extent::list(first.plus(Interval::point(-1)), item),
            Distinct => return Extent::list(Interval::new(first.low.min(1), first.high), item),
            Runs => {
                return Extent::list(
                    Interval::new(first.low.min(1), first.high),
                    Extent::list(Interval::new(1, first.high), item),
                );
            }
            Cancelled | CancelledWords => return shorter,
            Follow => args[2].item().item().range().hull(up_to(0)),
            Uncovered => Interval::BOOL,
            Mex => up_to(first.high),
            PrefixSums | PrefixXors => {
                let sums = if builtin == PrefixSums { first.times(item.range()) } else { item.range().filled() };
                self.note_width(sums);
                return Extent::list(first.plus(Interval::point(1)), Extent::Number(sums.hull(up_to(0))));
            }
            Subsets | SubsetsOfSize => {
                return Extent::list(up_to(Interval::point(1).arith(ArithOp::Shl, first).high), shorter);
            }
            Choices => {
                let count = item.range().hull(Interval::point(1)).arith(ArithOp::Pow, first);
                return Extent::list(up_to(count.high), Extent::list(first, item.item()));
            }
            Split => return Extent::list(Interval::new(1, first.high + 1), shorter),
            Ord => first,
            Text => return Extent::list(Interval::new(1, bits + 2), any_letters()),
            Number | FromDigits => {
                let digit =
                    if builtin == Number { Interval::new(-1, 1) } else { item.range().hull(up_to(0)).times(first) };
                digit.times(up_to(range(1).magnitude()).arith(ArithOp::Pow, first))
            }
            Cell => return Extent::list(Interval::BOOL, any_letters()),
            Transposed => return Extent::list(item.range().hull(up_to(0)), Extent::list(first, any_letters())),
            Rewrites | Regions => {
                let cells = up_to(first.high + 1).times(up_to(item.range().high.max(0) + 1)).times(up_to(4));
                let size = |own: Interval| if builtin == Rewrites { own } else { Interval::new(1, own.high) };
                return Extent::list(cells, Extent::list(size(first), Extent::list(size(item.range()), any_letters())));
            }
            Group => return item,
            SortedGroups | Rooted => return args[0].clone(),
            CountTuples | CountBags => {
                let has_modulus = range(3).low > 0;
                let counts = if has_modulus { range(3) } else { first.arith(ArithOp::Pow, range(1)) }.hull(up_to(0));
                // Where no bound is known, the widest integers put off the overflow.
                self.note_width(if has_modulus {
                    counts.times(counts.plus(up_to(1)))
                } else {
                    counts.meet(up_to(1 << 100))
                });
                counts
            }
            IsPrime | Contains | ContainsSorted | Occurs | LetterAt => return Extent::any(&term.ty),
        })
    }
}

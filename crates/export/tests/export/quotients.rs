//! Certificates of misère quotients.

use fastrand::Rng;
use grundy_core::{Budget, Error, Result, Source};
use grundy_export::Certificate;
use grundy_kernel::{HeapQuotient, Proved, Refutation};
use grundy_rules::{Oracle, Part, Position, Reference};

const PERIODIC: &str = include_str!("stored/quotient.cert");
const PARTIAL: &str = include_str!("stored/partial-quotient.cert");

fn verify(text: &str) -> Result<Result<Proved<HeapQuotient>, Refutation>> {
    let budget = Budget::unlimited().with_steps(2_000_000);
    let verdict = Certificate::read(&Source::new("test.cert", text), &budget)?.verify_quotient(&budget)?;
    Ok(verdict.expect("it has a quotient"))
}

fn unsealed(text: &str) -> String {
    format!("{}end unsealed\n", text.rsplit_once("end ").unwrap().0)
}

#[test]
fn stored_quotients_are_still_verified_and_written_alike() {
    for (text, order, period) in [(PERIODIC, 20, Some((5, 5))), (PARTIAL, 24, None)] {
        let proved = verify(text).unwrap().unwrap();
        assert_eq!((proved.quotient.monoid().order(), proved.quotient.period()), (order, period));
        let again = Certificate::of_quotient(proved.rules(), (*proved).clone()).to_string();
        assert!(again.split_whitespace().eq(text.split_whitespace()), "{again}");
    }
}

#[test]
fn a_malformed_quotient_is_refused_at_its_line() {
    let text = unsealed(PERIODIC);
    for (old, new, cause) in [
        ("certificate 3", "certificate 2", "expected `law`"),
        ("misere", "", "needs misère play"),
        ("quotient heap", "quotient row", "no such kind"),
        ("order 20", "order 0", "do not suit"),
        ("order 20", "order 21", "needs 21 products"),
        ("order 20", "order 18446744073709551615", "from 1 to"),
        ("times 1 0", "times 0 1", "do not commute"),
        ("losing", "losing 20", "below the order"),
        ("losing", "losing 70000", "modest size"),
        ("period 5 from 5", "period 0 from 10", "at least one heap"),
        ("period 5 from 5", "period 5 from 18446744073709551615", "do not make"),
    ] {
        let error = verify(&text.replacen(old, new, 1)).unwrap_err();
        assert!(error.message().contains(cause) && error.place().is_some(), "{new}: {error}");
    }
}

#[test]
fn a_period_that_needs_too_many_heaps_is_a_stop() {
    let text = unsealed(PERIODIC).replacen("misere", "misere; heap(n) -> heap(n - 1e15)", 1);
    assert!(verify(&text).unwrap_err().to_string().contains("at most 65536 heaps"));
}

#[test]
fn no_change_of_a_number_gives_a_false_proof() {
    let (random, budget, mut refuted) = (&mut Rng::with_seed(1), Budget::unlimited(), 0);
    for round in 0..600 {
        let text = [PERIODIC, PARTIAL][round % 2];
        let digits = Vec::from_iter(text.rsplit_once("end ").unwrap().0.match_indices(char::is_numeric).skip(1));
        let (at, old) = digits[random.usize(..digits.len())];
        let new = ((old.parse::<u8>().unwrap() + random.u8(1..10)) % 10).to_string();
        let changed = [&text[..at], &new, &text[at + 1..]].concat();
        assert!(!matches!(verify(&changed), Ok(Ok(_))), "{changed}");
        match verify(&unsealed(&changed)) {
            Ok(Ok(proved)) => {
                let mut reference = Reference::new(proved.rules(), &budget);
                for _ in 0..20 {
                    let sum: Position = (0..random.u8(..4)).map(|_| Part::of_ints(0, [random.u8(..12)])).collect();
                    assert_eq!(reference.wins(&sum), Ok(!proved.quotient.is_losing(proved.class_of(&sum).unwrap())));
                }
            }
            Ok(Err(_)) => refuted += 1,
            Err(error) => assert!(error.place().is_some() || matches!(error, Error::Stopped(_)), "{error}"),
        }
    }
    assert!(refuted > 50, "{refuted}");
}

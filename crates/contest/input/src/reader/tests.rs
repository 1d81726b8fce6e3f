use super::*;

/// Hands out its bytes in pieces of random sizes.
struct Trickle<'a>(&'a [u8], fastrand::Rng, usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.by_ref().take(self.1.u64(1..=self.2 as u64)).read(buffer)
    }
}

#[test]
fn numbers_and_lines_survive_any_encoding_and_any_cuts() {
    let (mut random, budget) = (fastrand::Rng::with_seed(1), Budget::unlimited());
    for round in 0..300 {
        let (mut text, mut expected) = (String::from(["", "\u{FEFF}"][round % 2]), Vec::new());
        for _ in 0..60 {
            let number = random.u64(..) >> random.u32(..64);
            expected.push((number, text.matches('\n').count() + 1));
            text +=
                &format!("{number}{}", [" ", "\n", "\r\n", "\t ", "\u{A0}", " \n\n", "\u{3000}"][random.usize(..7)]);
        }
        let bytes: Vec<_> = match round % 3 {
            0 => text.trim_end().bytes().collect(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        };
        let mut input = Trickle(&bytes, random.fork(), [1, 7, 10_000][random.usize(..3)]);
        let mut reader = Reader::new(&mut input, "", &budget);
        for pair in expected {
            assert_eq!((reader.number("n", 0..=u64::MAX).unwrap(), reader.line()), pair);
        }
        reader.finish().unwrap();
    }
}

/// Numbers below a power of two, with now and then something unusual between them.
fn random_text(random: &mut fastrand::Rng, most_bits: u32) -> String {
    let (gaps, mut text) =
        ([" ", "\n", "\r\n", " \n", "  ", "\n ", "\n\n", "\t", " 00", "x ", " -", ":"], String::new());
    for index in 0..80 {
        text += &(random.u64(..) >> random.u32(64 - most_bits..64)).to_string();
        text += match random.u8(..20) {
            0 => gaps[random.usize(..gaps.len())],
            1..8 => gaps[random.usize(..4)],
            _ => gaps[index % 2],
        };
    }
    text
}

#[test]
fn pairs_in_bulk_are_those_read_one_by_one() {
    let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::unlimited());
    for most_bits in [6, 20, 30].repeat(1000) {
        let (text, range) = (random_text(&mut random, most_bits), random.u32(..2)..=(1 << most_bits) / 8 * 7);
        let mut inputs = [(); 2].map(|()| Trickle(text.as_bytes(), random.fork(), 500));
        let [mut bulk, mut single] = inputs.each_mut().map(|input| Reader::new(input, "", &budget));
        loop {
            let (count, mut found, mut expected) = (random.u64(..15), Vec::new(), Vec::new());
            let outcome = bulk.each_pair(count, "n", range.clone(), |pair, line| found.push((pair, line)));
            let one_by_one = (0..count).try_for_each(|_| {
                let mut number = || single.number("n", (*range.start()).into()..=(*range.end()).into());
                expected.push(([number()? as u32, number()? as u32], single.line()));
                Ok(())
            });
            assert_eq!((&outcome, found, bulk.mark()), (&one_by_one, expected, single.mark()), "{text:?}");
            if outcome.is_err() || random.bool() && !bulk.has_more().unwrap() {
                break;
            }
        }
    }
}

#[test]
fn numbers_in_bulk_are_those_read_one_by_one() {
    let (mut random, budget) = (fastrand::Rng::with_seed(2), Budget::unlimited());
    for most_bits in [10, 40, 64].repeat(1000) {
        let text = random_text(&mut random, most_bits);
        let (range, longest_piece) = (0..=u64::MAX >> random.u32(..4), [50, 10_000][random.usize(..2)]);
        let mut inputs = [(); 2].map(|()| Trickle(text.as_bytes(), random.fork(), longest_piece));
        let [mut bulk, mut single] = inputs.each_mut().map(|input| Reader::new(input, "", &budget));
        loop {
            let (count, mut found, mut expected) = (random.u64(..30), Vec::new(), Vec::new());
            let outcome = bulk.each_number(count, "n", range.clone(), |number, line| {
                found.push((number, line));
                number % 50 != 7
            });
            let mut one_by_one = || {
                for _ in 0..count {
                    let number = single.number("n", range.clone())?;
                    expected.push((number, single.line()));
                    if number % 50 == 7 {
                        return Ok(Some(number));
                    }
                }
                Ok(None)
            };
            assert_eq!(outcome, one_by_one(), "{text:?}");
            assert_eq!((found, bulk.mark()), (expected, single.mark()), "{text:?}");
            if outcome.is_err() || random.bool() && !bulk.has_more().unwrap() {
                break;
            }
        }
    }
}

#[test]
fn faults_have_a_place_and_a_cause() {
    for (text, line, column, cause) in [
        (&b"1\n 2 3x 4"[..], 2, 4, "`3x` is not a whole number"),
        (b"1\n-2 ", 2, 1, "negative"),
        (b"18446744073709551617 ", 1, 1, "too large"),
        (b"5 100 ", 1, 3, "at most 99"),
        (b"1 2\n\n", 1, 3, "ends where"),
        (b"1 2\xC2", 1, 3, "not a whole number"),
        (b"1 2\x003 ", 1, 3, "not a whole number"),
        (b"1 2:3 ", 1, 3, "not a whole number"),
    ] {
        let (mut input, budget) = (text, Budget::unlimited());
        let mut reader = Reader::new(&mut input, "", &budget);
        let error = (0..).find_map(|_| reader.number("n", 0..=99).err()).unwrap();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(error.place().map(|place| (place.line, place.column)), Some((line, column)), "{error}");
    }
}

#[test]
fn an_endless_token_is_refused() {
    let (mut input, budget) = (std::io::repeat(b'0'), Budget::unlimited());
    assert!(Reader::new(&mut input, "", &budget).number("n", 0..=9).is_err());
}

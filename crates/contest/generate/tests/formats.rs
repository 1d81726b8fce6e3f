//! Every input that is made or shrunk passes a validator that is written for its format and reads only the text.

use std::collections::{BTreeSet, VecDeque};
use std::ops::RangeInclusive;

use grundy_core::{Budget, Result, Status};
use grundy_generate::{Case, Change, Coverage, Layout, Referee, Ruling, Suite, shrink};
use grundy_rules::{Rules, Value};

/// Calls one case in eight lost, so that cases are changed as well as drawn.
struct ByChecksum;

impl Referee for ByChecksum {
    fn rule(&mut self, case: &[Value], _: usize, _: &Budget) -> Result<Option<Ruling>> {
        let sum = format!("{case:?}").bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
        let output = if sum / 7 % 8 == 0 { "lost\n" } else { "won\n" }.to_owned();
        Ok(Some(Ruling { output, status: Status::Computed, branches: Vec::new() }))
    }

    fn losing_changes(&mut self, _: &[Value], _: &Budget) -> Result<Vec<Change>> {
        Ok(Vec::new())
    }
}

struct Lines<'a>(VecDeque<&'a str>);

impl<'a> Lines<'a> {
    fn words(&mut self) -> Vec<&'a str> {
        self.0.pop_front().expect("a line is missing").split(' ').collect()
    }

    fn numbers(&mut self) -> Vec<i128> {
        self.words().iter().map(|word| word.parse().unwrap()).collect()
    }

    fn line<const N: usize>(&mut self) -> [i128; N] {
        self.numbers().try_into().unwrap()
    }

    fn list(&mut self, length: i128, range: RangeInclusive<i128>) -> Vec<i128> {
        let all = if length == 0 { Vec::new() } else { self.numbers() };
        assert!(all.len() as i128 == length && all.iter().all(|number| range.contains(number)));
        all
    }

    fn number(&mut self, range: RangeInclusive<i128>) -> i128 {
        self.list(1, range)[0]
    }

    fn word(&mut self, lengths: RangeInclusive<i128>, letters: &str) -> &'a str {
        let [word] = self.words()[..] else { panic!("a line has several words") };
        assert!(lengths.contains(&(word.len() as i128)) && word.chars().all(|letter| letters.contains(letter)));
        word
    }

    fn edges(&mut self, count: i128, order: i128) -> Vec<Vec<i128>> {
        (0..count).map(|_| self.list(2, 1..=order)).collect()
    }
}

fn differ<T: Ord>(items: impl IntoIterator<Item = T>) -> bool {
    let mut seen = BTreeSet::new();
    items.into_iter().all(|item| seen.insert(item))
}

fn is_connected(order: i128, edges: &[Vec<i128>]) -> bool {
    let mut colours = Vec::from_iter(0..=order);
    for edge in edges {
        let (old, new) = (colours[edge[0] as usize], colours[edge[1] as usize]);
        colours.iter_mut().filter(|colour| **colour == old).for_each(|colour| *colour = new);
    }
    colours[1..].iter().all(|&colour| colour == colours[1])
}

fn is_simple(edges: &[Vec<i128>]) -> bool {
    edges.iter().all(|it| it[0] != it[1]) && differ(edges.iter().map(|it| (it[0].min(it[1]), it[0].max(it[1]))))
}

/// Validates a set of tests, and all that is tried in shrinking some of them. The set has to reach every constant
/// limit but those in `short`.
fn validate(format: &str, short: &[&str], validator: fn(&mut Lines<'_>)) -> Coverage {
    let (budget, rules) = (Budget::unlimited(), format!("h(x) -> h(x - 1); {format}; output 0"));
    let problem = Rules::from_text(&rules).unwrap().problem(&budget).unwrap();
    let layout = Layout::new(&problem);
    let check = |cases: &[Case]| {
        let text = layout.write(cases, &budget).unwrap();
        let is_valid = std::panic::catch_unwind(|| {
            let mut lines = Lines(text.lines().collect());
            validator(&mut lines);
            lines.0.is_empty()
        });
        assert!(is_valid.unwrap_or(false) && text.ends_with('\n'), "{format}\n{}", &text[..text.len().min(500)]);
        text.len()
    };
    let (mut suite, mut index) = (Suite::new(&layout, 25, 7, 30_000_000), 0);
    while let Some(mut test) = suite.next_test(&mut ByChecksum, &budget).unwrap() {
        let length = check(&test.cases);
        if index % 8 == 7 {
            shrink(&layout, &mut test.cases, 0, &mut |cases| Ok(check(cases) > length.min(100) / 2), &budget).unwrap();
        }
        index += 1;
    }
    let coverage = suite.coverage(&budget).unwrap();
    let is_short = |it: &&grundy_generate::Reach| it.limit.as_ref().is_some_and(|limit| *limit != it.greatest);
    let names = Vec::from_iter(coverage.reaches.iter().filter(is_short).map(|reach| reach.name.as_str()));
    assert!(names.iter().all(|name| short.contains(name)) && coverage.has_full_scale, "{format}\n{coverage:?}");
    assert!(coverage.different_cases >= 20, "{format}\n{coverage:?}");
    coverage
}

#[test]
fn ranges_may_depend_on_earlier_names_and_pass_any_word() {
    validate("input n in 1..10, m in 1..11 - n, x in -1e30..1e30; input a[n + m] in -m..x * x", &[], |lines| {
        let [n, m, x] = lines.line();
        assert!(n >= 1 && m >= 1 && n + m <= 11 && x.abs() <= 10i128.pow(30));
        assert_eq!(lines.words().len() as i128, n + m);
    });
    validate("input n in 0..200, k in 0..n; input a[k] in 1..n distinct; input b[n] in -5..5 sorted", &[], |lines| {
        let [n, k] = lines.line();
        assert!((0..=200).contains(&n) && (0..=n).contains(&k));
        assert!(differ(lines.list(k, 1..=n)) && lines.list(n, -5..=5).is_sorted());
    });
    validate("input n in 1..99; input a[n] in 1..100 increasing; input p[2] of primes(50) distinct", &[], |lines| {
        let n = lines.number(1..=99);
        assert!(lines.list(n, 1..=100).is_sorted_by(|a, b| a < b));
        let primes = lines.list(2, 2..=50);
        assert!(differ(&primes) && primes.iter().all(|p| (2..*p).all(|factor| p % factor != 0)));
    });
}

#[test]
fn a_size_may_be_an_item_of_a_list() {
    validate("input a[2] in 1..9; input b[a[0]][a[1]] in a[0]..20", &[], |lines| {
        let sizes = lines.list(2, 1..=9);
        (0..sizes[0]).for_each(|_| _ = lines.list(sizes[1], sizes[0]..=20));
    });
}

#[test]
fn a_repaired_number_stays_near_its_limit() {
    let coverage = validate("input n in 2..1e6; require is_prime(n)", &["n"], |lines| {
        let n = lines.number(2..=1_000_000);
        assert!((2..=n.isqrt()).all(|factor| n % factor != 0));
    });
    assert_eq!(coverage.reaches[0].greatest, 999_983.into());
}

#[test]
fn lists_that_count_themselves_start_with_their_length() {
    validate("input a[2..50] in 0..9; input n in 1..30; input next[n][0..4] in 1..n distinct", &[], |lines| {
        let first = lines.numbers();
        assert!((2..=50).contains(&first[0]) && first[0] + 1 == first.len() as i128);
        assert!(first[1..].iter().all(|digit| (0..=9).contains(digit)));
        let n = lines.number(1..=30);
        for line in (0..n).map(|_| lines.numbers()) {
            assert!(line[0] <= 4 && line[0] + 1 == line.len() as i128 && differ(&line[1..]));
            assert!(line[1..].iter().all(|vertex| (1..=n).contains(vertex)));
        }
    });
}

#[test]
fn words_and_grids_have_their_letters() {
    let format = r#"input who of ["Ann", "Bo"]; input h in 1..9, w in 1..40; input g[h][w] of ".#"
        input s[0..60] of "ab"; input words[h][2..3] of "xyz" increasing; input order[3] of "pqrs" distinct"#;
    let coverage = validate(format, &[], |lines| {
        assert!(matches!(lines.words()[..], ["Ann" | "Bo"]));
        let [h, w] = lines.line();
        assert!((1..=9).contains(&h) && (1..=40).contains(&w));
        (0..h).for_each(|_| _ = lines.word(w..=w, ".#"));
        lines.word(1..=60, "ab");
        assert!(Vec::from_iter((0..h).map(|_| lines.word(2..=3, "xyz"))).is_sorted_by(|a, b| a < b));
        assert!(differ(lines.word(3..=3, "pqrs").chars()));
    });
    assert!(["all equal", "alternating", "palindrome"].iter().all(|shape| coverage.shapes.contains(shape)));
}

#[test]
fn no_shape_is_claimed_that_the_promises_rule_out() {
    let coverage = validate("input n in 3..20, a[n] in 1..n distinct", &[], |lines| drop(lines.words()));
    assert!(coverage.shapes.contains(&"descending") || coverage.shapes.contains(&"permutation"));
    assert!(!["all equal", "palindrome", "common factor"].iter().any(|shape| coverage.shapes.contains(shape)));
}

#[test]
fn graphs_have_their_shapes() {
    let coverage =
        validate("input n in 1..200; input edges[n - 1][2] in 1..n tree; input root in 1..n", &[], |lines| {
            let n = lines.number(1..=200);
            assert!(is_connected(n, &lines.edges(n - 1, n)));
            lines.number(1..=n);
        });
    assert!(["path", "star", "caterpillar", "binary tree"].iter().all(|shape| coverage.shapes.contains(shape)));
    validate("input n in 1..40, m in 0..300; input edges[m][2] in 1..n acyclic distinct", &[], |lines| {
        let [n, m] = lines.line();
        let edges = lines.edges(m, n);
        assert!(n <= 40 && m <= 300 && differ(&edges) && edges.iter().all(|edge| edge[0] < edge[1]));
    });
    validate("input n in 2..20, m in 1..n * (n - 1) / 2; input e[m][2] in 1..n simple connected", &[], |lines| {
        let [n, m] = lines.line();
        let edges = lines.edges(m, n);
        assert!(n <= 20 && is_simple(&edges) && is_connected(n, &edges));
    });
}

#[test]
fn the_columns_of_a_record_may_depend_on_each_other() {
    let format = r#"input n in 2..50, m in 1..90; input arcs[m] = (u in 1..n, v in u + 1..n, c of "abc") simple"#;
    validate(format, &[], |lines| {
        let ([n, m], mut edges) = (lines.line(), Vec::new());
        for _ in 0..m {
            let [u, v, "a" | "b" | "c"] = lines.words()[..] else { panic!("a line is no arc") };
            edges.push(vec![u.parse().unwrap(), v.parse().unwrap()]);
        }
        assert!(is_simple(&edges) && edges.iter().all(|edge| 1 <= edge[0] && edge[0] < edge[1] && edge[1] <= n));
    });
    validate("input n in 2..80; input e[n - 1] = (u in 2..n, v in 1..u - 1, w in -9..9) tree", &[], |lines| {
        let n = lines.number(2..=80);
        let edges = Vec::from_iter((1..n).map(|_| lines.numbers()));
        assert!(edges.iter().all(|it| 1 <= it[1] && it[1] < it[0] && it[0] <= n && it[2].abs() <= 9));
        assert!(is_connected(n, &edges));
    });
    validate("input n in 1..30; input rows[n] = (k in 0..5, xs[k] in 1..k + 2 distinct)", &[], |lines| {
        for line in (0..lines.number(1..=30)).map(|_| lines.numbers()) {
            assert!(line[0] <= 5 && line[0] + 1 == line.len() as i128 && differ(&line[1..]));
            assert!(line[1..].iter().all(|number| (1..=line[0] + 2).contains(number)));
        }
    });
}

#[test]
fn cases_keep_their_count_their_totals_and_the_lines_above_them() {
    let format = "input k in 1..9; cases in 3..40 total n <= 300; input n in 2..300; input a[n] in 0..k";
    validate(format, &["n"], |lines| {
        let (k, mut total) = (lines.number(1..=9), 0);
        for _ in 0..lines.number(3..=40) {
            let n = lines.number(2..=300);
            total += lines.list(n, 0..=k).len();
        }
        assert!(total <= 300);
    });
}

#[test]
fn only_the_last_line_closes_an_input() {
    validate("cases until [a, b] in [[0, 0], [-1, -1]]; input a in 0..3, b in 0..9", &[], |lines| {
        assert!(lines.0.len() > 1);
        while lines.list(2, 0..=9) != [0, 0] {}
    });
    validate("cases until n < 0; input n in 0..9, a[n] in 1..5", &[], |lines| {
        while let [n @ 0..=9, ref rest @ ..] = lines.numbers()[..] {
            assert_eq!(n, rest.len() as i128);
        }
    });
    validate(r#"cases until s == "END"; input s[3] of "DEN""#, &[], |lines| while lines.word(3..=3, "DEN") != "END" {});
}

#[test]
fn promises_about_numbers_are_repaired() {
    let format = "input n in 1..1e6, m in 1..1e6; input g[n][m] of 'ab'; require n * m <= 600 and n % 2 == 1";
    validate(format, &["n", "m"], |lines| {
        let [n, m] = lines.line();
        assert!(n * m <= 600 && n % 2 == 1);
        (0..n).for_each(|_| _ = lines.word(m..=m, "ab"));
    });
    validate("input n in 1..300, t in 1..1e5; input a[n] in 1..1e5; require sum(a) == t", &["a"], |lines| {
        let [n, t] = lines.line();
        assert!(t <= 100_000 && lines.list(n, 1..=100_000).iter().sum::<i128>() == t);
    });
    let format = "param k = 7 if k % 100 == 7; input k in 1..1e6; input p[20] in 1..1e6 distinct; require k in p";
    validate(format, &["k"], |lines| {
        let (k, list) = (lines.number(1..=1_000_000), lines.list(20, 1..=1_000_000));
        assert!(k % 100 == 7 && list.contains(&k) && differ(list));
    });
}

#[test]
fn promises_about_every_item_are_repaired() {
    let format = "input n in 1..500; input rows[n][3] in -99..99; require all(a < b < c for (a, b, c) in rows)";
    validate(format, &[], |lines| {
        (0..lines.number(1..=500)).for_each(|_| assert!(lines.list(3, -99..=99).is_sorted_by(|a, b| a < b)));
    });
    validate("input n in 1..400; input p[n] in 1..n; require all(p[i] <= i + 1 for i in 0..<n)", &[], |lines| {
        let n = lines.number(1..=400);
        assert!(lines.list(n, 1..=n).iter().zip(1..).all(|(&parent, vertex)| parent <= vertex));
    });
    let format = "input n in 2..300, m in 2..300; input edges[m][2] in 1..n
        require len(distinct(edges)) == m and len(distinct([u for (u, v) in edges])) == n";
    validate(format, &[], |lines| {
        let [n, m] = lines.line();
        let edges = lines.edges(m, n);
        assert!(differ(&edges) && BTreeSet::from_iter(edges.iter().map(|edge| edge[0])).len() as i128 == n);
    });
}

#[test]
fn promises_about_letters_are_repaired() {
    let format = "fn number_of(g, letter) = len(cells(g, letter)); input n in 2..20; input g[n][n] of 'S01.'
        require number_of(g, 'S') == 1 and number_of(g, '0') - number_of(g, '1') in 0..1 and number_of(g, '.') <= 5";
    validate(format, &[], |lines| {
        let n = lines.number(2..=20);
        let cells = String::from_iter((0..n).map(|_| lines.word(n..=n, "S01.")));
        let [start, zeros, ones, free] = ['S', '0', '1', '.'].map(|letter| cells.matches(letter).count());
        assert!(start == 1 && (ones..=ones + 1).contains(&zeros) && free <= 5);
    });
    validate("input s[5..500] of 'ab'; require 'aa' not in s and 'bbab' in s", &[], |lines| {
        let word = lines.word(5..=500, "ab");
        assert!(!word.contains("aa") && word.contains("bbab"));
    });
}

//! Random rules, with parts to try them on.

use fastrand::Rng;

pub struct Sample {
    pub rules: String,
    /// Each is an expression for one part.
    pub parts: Vec<String>,
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn letter(random: &mut Rng, letters: &str) -> char {
    pick(random, letters.as_bytes()).into()
}

fn picture(cells: &[char], width: usize) -> String {
    Vec::from_iter(cells.chunks(width).map(String::from_iter)).join("|")
}

fn exchanged(text: &str) -> String {
    text.replace('x', "X").replace('o', "x").replace('X', "o")
}

/// A pattern and its replacement. Letters mostly go from `.` to a stone to `#`, so that play ends.
fn rewrite(random: &mut Rng, only_places: bool) -> ([Vec<char>; 2], usize) {
    let (height, width) = pick(random, &[(1, 1), (1, 2), (2, 1), (1, 2), (1, 3), (3, 1), (2, 2)]);
    let (mut from, mut to) = (Vec::new(), Vec::new());
    for _ in 0..height * width {
        from.push(letter(random, if only_places { ".....?" } else { "....xxoo?#" }));
        to.push(if from.last() == Some(&'.') { letter(random, "##xo?") } else { '?' });
    }
    let at = random.usize(..from.len());
    (from[at], to[at]) = match random.u8(..if only_places { 1 } else { 4 }) {
        0 | 1 => ('.', letter(random, "##xo")),
        _ => (letter(random, "xo"), '#'),
    };
    if !only_places && from.len() > 1 && random.bool() {
        // A stone moves, and what it lands on is lost.
        let other = (at + random.usize(1..from.len())) % from.len();
        (from[at], from[other], to[at]) = (letter(random, "xo"), letter(random, ".xo"), letter(random, "##."));
        to[other] = from[at];
        to[at] = if from[other] == '.' && random.u8(..12) > 0 { '#' } else { to[at] };
    }
    ([from, to], width)
}

/// A condition on the cell `[r, c]` of `g`, in which `A` and `B` stand for stones.
fn condition(random: &mut Rng) -> String {
    let near =
        pick(random, &["[[0, 1], [1, 0], [0, -1], [-1, 0]]", "[[0, 1], [0, -1]]", "[[1, 1]]", "[[0, 2], [1, 0]]"]);
    let wanted = pick(random, &["A", "B", "B", "\"#\"", "\".\"", "\"\""]);
    match random.u8(..14) {
        0..5 => format!("all(cell(g, r + i, c + j) != {wanted} for [i, j] in {near})"),
        5 | 6 => format!("any(cell(g, r + i, c + j) == {wanted} for [i, j] in {near})"),
        7 => format!("sum(1 for [i, j] in {near} if cell(g, r + i, c + j) == {wanted}) != 1"),
        8 => pick(random, &["(r + c) % 2 == 0", "c != 1", "r == 0", "c + 1 < width(g)"]).into(),
        9 => pick(random, &["len(cells(g, \".\")) % 2 == 0", "B in g", "g[0][0] != A", "not (\"##\" in g)"]).into(),
        10 => "g[r][width(g) - 1 - c] != B".into(),
        11 if random.bool() => "g[r][c + 1] != B".into(),
        _ => "true".into(),
    }
}

pub fn board_game(random: &mut Rng) -> Sample {
    let exists = if random.u8(..6) > 0 { "" } else { pick(random, &[" if not (\"xx\" in g)", " if g[0][0] != \"o\""]) };
    let (only_places, mut rules) = (random.bool(), format!("players a, b\nposition board(g: grid){exists}\n"));
    let mirror = random.u8(..4);
    for index in 0..random.usize(1..=2) * if mirror == 0 { 2 } else { 1 } {
        let [own, mirrored] = if random.u8(..3) == 0 {
            let written = pick(random, &["A", "A", "\"#\""]);
            let rule = format!("board(put(g, r, c, {written})) for [r, c] in cells(g, \".\") if {}", condition(random));
            [["\"x\"", "\"o\""], ["\"o\"", "\"x\""]].map(|[a, b]| rule.replace('A', a).replace('B', b))
        } else {
            let (pair, width) = rewrite(random, only_places);
            let function = pick(random, &["rewrites", "rotated_rewrites"]);
            let rule = |[from, to]: [String; 2]| format!("board(h) for h in {function}(g, \"{from}\", \"{to}\")");
            let turned = |cells: &Vec<char>| match mirror {
                1 => picture(
                    &Vec::from_iter((0..width).flat_map(|c| cells[c..].iter().step_by(width).copied())),
                    cells.len() / width,
                ),
                _ => exchanged(&picture(cells, width)),
            };
            [rule(pair.each_ref().map(|cells| picture(cells, width))), rule(pair.each_ref().map(turned))]
        };
        rules += &match mirror {
            0 => format!("{}: board(g) -> {own}\n", ["a", "b"][index % 2]),
            _ => format!("a: board(g) -> {own}\nb: board(g) -> {mirrored}\n"),
        };
    }
    let (height, width) =
        pick(random, &[(1, 7), (2, 3), (2, 4), (3, 3), (3, 3), (4, 2), (3, 4), (4, 5), (9, 9), (2, 36)]);
    let board = |random: &mut Rng| {
        let letters = pick(random, &[".", "....#", "....xo", "..xo#", "xo"]);
        let mut cells = vec!['#'; height * width];
        // A large board has a short walk of open cells, and a few at its far end.
        let mut at = random.usize(..cells.len());
        for step in 0..cells.len().min(9) {
            at = if cells.len() <= 9 { step } else { (at + pick(random, &[1, 1, width, width - 1])) % cells.len() };
            cells[at] = letter(random, letters);
        }
        format!("board(\"{}\")", picture(&cells, width))
    };
    Sample { rules, parts: (0..3).map(|_| board(random)).collect() }
}

/// Stones that jump or slide one way over a board that has no walls.
pub fn open_game(random: &mut Rng) -> Sample {
    let moves = [
        r#"rotated_rewrites(g, "xo.", "..x")"#,
        r#"rotated_rewrites(g, "xo.", "..x")"#,
        r#"rewrites(g, "xo.", "..x")"#,
        r#"rewrites(g, "x|.", ".|x")"#,
        r#"rotated_rewrites(g, "x.x", ".x.")"#,
        r#"rewrites(g, "x?o", "??.")"#,
        r#"rotated_rewrites(g, "x.|.o", "..|.x")"#,
    ];
    let mut rules = String::from("players a, b\nposition board(g: grid)\n");
    for _ in 0..random.usize(1..=2) {
        let [own, other] = [pick(random, &moves), pick(random, &moves)];
        let (function, pictures) = if random.u8(..4) == 0 { other } else { own }.split_once('(').unwrap();
        rules += &format!("a: board(g) -> board(h) for h in {own}\n");
        rules += &format!("b: board(g) -> board(h) for h in {function}({}\n", exchanged(pictures));
    }
    let (height, width) = pick(random, &[(1, 14), (2, 9), (3, 3), (3, 7), (4, 4)]);
    let board = |random: &mut Rng| {
        let mut cells = vec!['.'; height * width];
        for _ in 0..3 {
            let at = random.usize(..cells.len());
            (cells[at], cells[(at + pick(random, &[1, 1, width])) % (height * width)]) =
                pick(random, &[('x', 'o'), ('o', 'x')]);
        }
        format!("board(\"{}\")", picture(&cells, width))
    };
    Sample { rules, parts: (0..3).map(|_| board(random)).collect() }
}

pub fn other_game(random: &mut Rng) -> Sample {
    let (start, moves, parts): (_, &[&str], &[&str]) = match random.u8(..5) {
        0 => (
            "",
            &[
                "heap(n) -> heap(n - K)",
                "heap(n) -> heap(t) + heap(n - K - t) for t in 0..n",
                "heap(n) -> 2 * heap(n / 2) if n > K",
                "heap(n) -> (n % 3) * heap(n - K)",
                "heap(n) -> heap(n - t) for t in 1..n if t % K == mover",
                "heap(n) -> heap(n - 1 - 3 / abs(n - 4 * K))",
                "heap(n) -> heap(n + 1) if n == 3 * K",
            ],
            &["heap(5)", "heap(8)", "heap(3)"],
        ),
        1 => (
            "",
            &[
                "cake(r, c) -> cake(r, t) + cake(r, c - t) for t in 1..c / 2",
                "cake(r, c) -> cake(t, c) + cake(r - t, c) for t in K..<r",
                "cake(r, c) -> cake(c, r - K)",
                "cake(r, c) -> cake(r - K, c + 1)",
            ],
            &["cake(2, 3)", "cake(4, 3)"],
        ),
        2 => (
            "position row(xs: list)\n",
            &[
                "row(p + [x] + q) -> row(p + [x - K] + q)",
                "row(p + [x, y] + q) -> row(p + [x + 1, y - 1] + q)",
                "row(p + [x] + q) -> row(p) + row(q) if x % 2 == mover",
                "row([x] + q) -> row(q) if x >= K",
            ],
            &["row([1, 2, 1])", "row([2, 0, 1])", "row([3, 1])"],
        ),
        3 => (
            "position piles(xs: bag)\n",
            &[
                "piles([x] + q) -> piles([x - K] + q)",
                "piles([x, y] + q) -> piles(q) if x + mover == y",
                "piles([K] + q) -> piles(q)",
            ],
            &["piles([1, 2, 2, 3])", "piles([1, 1, 3])"],
        ),
        _ => (
            "position strip(s: text, k)\n",
            &[
                "strip(p + \"T.\" + q, k) -> strip(p + \".T\" + q, k)",
                "strip(p + \".F\" + q, k) -> strip(p + \"F.\" + q, k)",
                "strip(p + \"TF.\" + q, k) -> strip(p + \".FT\" + q, k) if k >= K",
                "strip(p + \".TF\" + q, k) -> strip(p + \"FT.\" + q, k - 1)",
                "strip(s, k) -> strip(s[1..i] + \".\" + s[i + 1..], k) for i in 1..<len(s) if s[i] == \"TF\"[mover] and not (\"T\" in s[..<i])",
                "strip(p + \"F\" + q, k) -> strip(p, k)",
            ],
            &["strip(\"TT..FF\", 2)", "strip(\"T.F.TF\", 2)", "strip(\"T.F.TF\", 1)"],
        ),
    };
    let mut rules = format!("players a, b\n{start}");
    for player in ["a: ", "b: ", ""].into_iter().take(random.usize(2..=3)) {
        rules += &format!("{player}{}\n", pick(random, moves).replace('K', &random.u8(1..4).to_string()));
    }
    Sample { rules, parts: parts.iter().map(|part| part.to_string()).collect() }
}

//! A family to tabulate and a position to play, found by trying a few that fit the fields of the first kind.

use grundy::{Budget, Game, Result, SolveOptions, Table, TableMeasure, TableOptions};

/// What starts a comment line that gives a position, and one that gives a family.
const POSITION_MARK: &str = "# For example:";
const FAMILY_MARK: &str = "# For a table:";

/// The steps for listing a move, and for a search. Rules are checked as they are typed.
const LISTING_STEPS: u64 = 1_000_000;
const SEARCH_STEPS: u64 = 2_000_000;

/// The most letters of the rules that go into a text or a row.
const MOST_LETTERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Number,
    List,
    Text,
    Grid,
}

/// What to tabulate when nothing is asked for.
pub struct Family {
    /// A family with at most two axes. `None` stands for the first kind if it is usual, and otherwise none was found.
    pub text: Option<String>,
    /// Whether it shows the game fairly. Any family of texts or grids is a mere example.
    pub is_usual: bool,
}

/// What a position of the game has: a value, a canonical form, a score or only an outcome.
pub fn measure(game: &Game, budget: &Budget) -> Result<TableMeasure> {
    Ok(table_of(game, "nothing", 0, budget)?.measure)
}

/// Whether even a small position may take a search whose cost grows exponentially.
pub fn is_searched(game: &Game, budget: &Budget) -> Result<bool> {
    Ok(has_letters(game) || measure(game, budget)? != TableMeasure::Value)
}

pub fn family(game: &Game, budget: &Budget) -> Family {
    if let Some(given) = comment(game, FAMILY_MARK).filter(|text| !is_ill_formed(game, text, budget)) {
        return Family { text: Some(given.to_owned()), is_usual: !has_letters(game) };
    }
    let holds = holds(game);
    if has_letters(game) {
        return Family { text: example_family(game, budget), is_usual: false };
    }
    if holds.len() <= 2 && !holds.contains(&Holds::List) && !game.is_misere() {
        return Family { text: None, is_usual: true };
    }
    let part = part(game, |index, name, field| match (index, field) {
        (2.., Holds::List) => "[]".to_owned(),
        (2.., _) => "0".to_owned(),
        (_, Holds::List) if holds.len() == 1 => format!("[{name}_1, {name}_2]"),
        (_, Holds::List) => format!("[{name}]"),
        _ => name.to_owned(),
    });
    // Numbers do not fit a list of texts or of lists.
    if holds.contains(&Holds::List) && is_ill_formed(game, &part, budget) {
        return Family { text: None, is_usual: false };
    }
    Family { text: Some(if game.is_misere() { format!("wins({part})") } else { part }), is_usual: true }
}

/// Whether the family itself is at fault, as opposed to the rules.
fn is_ill_formed(game: &Game, family: &str, budget: &Budget) -> bool {
    let table = table_of(game, family, 0, &budget.attempt().with_steps(SEARCH_STEPS));
    table.is_err_and(|error| error.place().is_some_and(|place| place.source != "rules"))
}

/// A family of texts or grids that can be tabulated, and if possible one whose first entries differ.
fn example_family(game: &Game, budget: &Budget) -> Option<String> {
    let letters = letters(game.rules_text());
    let row = format!("n * \"{letters}\"");
    let families = ["grid(2, n)", "grid(n, n)", &format!("grid([{row}])")].map(|grid| {
        part(game, |_, _, holds| match holds {
            Holds::Number => "1".to_owned(),
            Holds::List => "[]".to_owned(),
            Holds::Text => row.clone(),
            Holds::Grid => grid.to_owned(),
        })
    });
    let tried = families.into_iter().filter_map(|family| {
        let table = table_of(game, &family, 2, &budget.attempt().with_steps(SEARCH_STEPS)).ok()?;
        Some((family, table.entries().any(|entry| entry != table.entry(&[0]))))
    });
    first_preferring(tried)
}

/// A small position that has a move: the example in the rules, or else one of a few tries.
pub fn position(game: &Game, budget: &Budget) -> Result<Option<String>> {
    let with_move = |text: &str| {
        let budget = budget.attempt().with_steps(LISTING_STEPS);
        let position = game.position(&[text], None, &budget).ok()?;
        position.legal_moves(1, &budget).ok()?.pop().map(|_| position)
    };
    if let Some(example) = comment(game, POSITION_MARK).filter(|text| with_move(text).is_some()) {
        return Ok(Some(example.to_owned()));
    }
    let is_searched = is_searched(game, budget)?;
    Ok(first_preferring(positions(game).into_iter().filter_map(|text| {
        let position = with_move(&text)?;
        let solution = position.solve(&SolveOptions::value_only(), &budget.attempt().with_steps(SEARCH_STEPS));
        Some((text, solution.is_ok_and(|solution| !is_searched || solution.winner.is_some())))
    })))
}

/// The positions to try, the most interesting first.
fn positions(game: &Game) -> Vec<String> {
    const SIZES: [[u32; 4]; 8] = [
        [12, 7, 5, 3],
        [5, 7, 12, 20],
        [8, 8, 8, 8],
        [30, 1, 0, 0],
        [3, 4, 2, 1],
        [2, 1, 1, 1],
        [1, 0, 0, 0],
        [0, 3, 0, 0],
    ];
    let letters = letters(game.rules_text());
    let backwards = String::from_iter(letters.chars().rev());
    let doubled = String::from_iter(letters.chars().flat_map(|letter| [letter; 2]));
    let runs = letters.chars().map(|letter| letter.to_string().repeat(6));
    let rows = [format!("{doubled}{letters}"), format!("{backwards}{backwards}")].into_iter().chain(runs);
    let rows = Vec::from_iter(rows.map(|row| format!("\"{row}\"")));
    let mut grids = vec!["grid(3, 3)".to_owned(), format!("grid([\"{letters}\", \"{backwards}\"])")];
    grids.extend(rows.iter().map(|row| format!("grid([{row}])")));
    let lists = ["[4, 3, 1, 1]", "[[1, 2], [2, 3]]", &format!("[{}]", rows[0])];

    let filled = |sizes: [u32; 4], choice: usize| {
        part(game, |index, _, holds| match holds {
            Holds::Number => sizes[index % 4].to_string(),
            Holds::List => lists[choice % lists.len()].to_owned(),
            Holds::Text => rows[choice % rows.len()].clone(),
            Holds::Grid => grids[choice].clone(),
        })
    };
    let mut texts = Vec::new();
    if holds(game) == [Holds::Number] {
        texts.push(format!("{} + {}", filled(SIZES[1], 0), filled(SIZES[0], 0)));
    }
    for text in (0..grids.len()).flat_map(|choice| SIZES.map(|sizes| filled(sizes, choice))) {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}

/// The first text that is marked as good, or else the first of all.
fn first_preferring(tried: impl Iterator<Item = (String, bool)>) -> Option<String> {
    let mut first = None;
    for (text, is_good) in tried {
        if is_good {
            return Some(text);
        }
        first.get_or_insert(text);
    }
    first
}

/// The first few different letters in the quoted texts of some rules, or else `x`.
fn letters(rules: &str) -> String {
    let mut letters = Vec::new();
    // A problem's output comes last, and its words are no letters of the game.
    for line in rules.lines().take_while(|line| !line.trim_start().starts_with("output ")) {
        let mut quote = None;
        for letter in line.chars() {
            match (quote, letter) {
                (None, '#') => break,
                (None, '"' | '\'') => quote = Some(letter),
                (Some(open), _) if open == letter => quote = None,
                (None, _) | (_, '"' | '|' | '?') => {}
                _ if letters.len() < MOST_LETTERS && !letters.contains(&letter) => letters.push(letter),
                _ => {}
            }
        }
    }
    if letters.is_empty() { "x".to_owned() } else { String::from_iter(letters) }
}

/// The rest of the first line that starts with `mark`.
fn comment<'a>(game: &'a Game, mark: &str) -> Option<&'a str> {
    game.rules_text().lines().find_map(|line| line.trim().strip_prefix(mark)).map(str::trim)
}

pub fn has_letters(game: &Game) -> bool {
    !game.text_fields().is_empty() || !game.grid_fields().is_empty()
}

fn holds(game: &Game) -> Vec<Holds> {
    let groups =
        [(game.text_fields(), Holds::Text), (game.grid_fields(), Holds::Grid), (game.list_fields(), Holds::List)];
    let of = |name| groups.iter().find(|(names, _)| names.contains(name)).map_or(Holds::Number, |group| group.1);
    game.first_kind().1.iter().map(of).collect()
}

/// A part of the first kind, with `field` giving the text of each field from its index, its name and what it holds.
fn part(game: &Game, field: impl Fn(usize, &str, Holds) -> String) -> String {
    let (kind, names) = game.first_kind();
    let fields = names.iter().zip(holds(game)).enumerate().map(|(index, (name, holds))| field(index, name, holds));
    format!("{kind}({})", Vec::from_iter(fields).join(", "))
}

fn table_of(game: &Game, family: &str, last: u64, budget: &Budget) -> Result<Table> {
    let mut options = TableOptions::up_to(last);
    (options.of, options.signed, options.canonical_forms) = (Some(family.to_owned()), true, true);
    game.table(&options, budget)
}

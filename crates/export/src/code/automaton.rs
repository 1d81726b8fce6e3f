//! An automaton as a function.
//!
//! The code finds digits greedily from a list of place values, which serves every base and Fibonacci base alike.

use grundy_core::{Int, Result};
use grundy_kernel::{About, Numeration, OutputAutomaton};
use rustc_hash::FxHashMap;

use super::Program;
use super::syntax::{Language, Signature, Width, Writer};
use crate::dot::live_states;

/// Lists the place values, `PADDING` more than the largest of `FIELDS` needs, and opens a loop over their letters.
const LETTERS: [&str; 3] = [
    "\
long long fields[] = {FIELDS}, places[LENGTH] = {FIRST};
int top = 1;
for (long long field : fields)
    for (; places[top] <= field; top++) places[top + 1] = places[top] NEXT_PLACE;
PADDINGSTART
for (; top >= 0; top--) {
    int letter = 0, scale = 1;
    for (long long& field : fields) {
        letter += scale * (int)(field / places[top]);
        field %= places[top];
        scale *= RADIX;
    }
",
    "\
fields, places = [FIELDS], [FIRST]
while places[-1] <= max(fields):
    places.append(places[-1] NEXT_PLACE)
PADDINGSTART
for place in reversed(places):
    letter = 0
    for track in range(len(fields)):
        digit, fields[track] = divmod(fields[track], place)
        letter += digit * RADIX ** track
",
    "\
let (mut fields, mut places) = ([FIELDS], vec![FIRST]);
while fields.iter().any(|&field| places[places.len() - 1] <= field) {
    places.push(places[places.len() - 1] NEXT_PLACE);
}
PADDINGSTART
for &place in places.iter().rev() {
    let mut letter = 0;
    for field in fields.iter_mut().rev() {
        letter = letter * RADIX + (*field / place) as usize;
        *field %= place;
    }
",
];

const PADDING: [&str; 3] = [
    "for (int extra = 0; extra < EXTRA; extra++, top++) places[top + 1] = places[top] NEXT_PLACE;\n",
    "for _ in range(EXTRA):\n    places.append(places[-1] NEXT_PLACE)\n",
    "for _ in 0..EXTRA {\n    places.push(places[places.len() - 1] NEXT_PLACE);\n}\n",
];

/// The start, and the rest of the function, where the last state gives the answer.
const FOLLOW: [[&str; 2]; 3] = [
    ["int state = 0;", "    state = STEPS[state][letter];\n}\nreturn ENDS[state]ANSWER;"],
    ["state = 0", "    state = STEPS[state][letter]\nreturn ENDS[state]ANSWER"],
    ["let mut state = 0;", "    state = STEPS[state][letter] as usize;\n}\nENDS[state]ANSWER"],
];

/// The same where the automaton only accepts the value: every digit of it is tried, and each state keeps the value
/// that led to it. Two values cannot meet in a state that goes on to accept, since only one is right.
const SEARCH: [[&str; 2]; 3] = [
    [
        "long long values[STATES], later[STATES];\nfor (long long& value : values) value = -1;\nvalues[0] = 0;",
        "    for (long long& value : later) value = -1;
    for (int state = 0; state < STATES; state++)
        for (int digit = 0; digit < RADIX && values[state] >= 0; digit++) {
            int after = STEPS[state][letter + digit * STRIDE];
            if (after >= 0) later[after] = values[state] + digit * places[top];
        }
    for (int state = 0; state < STATES; state++) values[state] = later[state];
}
for (int state = 0; state < STATES; state++)
    if (ENDS[state] && values[state] >= 0) return values[state];
return -1;",
    ],
    [
        "values = {0: 0}",
        "    values = {
        STEPS[state][letter + digit * STRIDE]: value + digit * place
        for state, value in values.items() if state >= 0
        for digit in range(RADIX)
    }
return next(value for state, value in values.items() if state >= 0 and ENDS[state])",
    ],
    [
        "let mut values = [-1; STATES];\nvalues[0] = 0;",
        "    let mut later = [-1; STATES];
    for state in (0..STATES).filter(|&state| values[state] >= 0) {
        for digit in 0..RADIX {
            let after = STEPS[state][letter + digit * STRIDE];
            if after >= 0 {
                later[after as usize] = values[state] + digit as i64 * place;
            }
        }
    }
    values = later;
}
(0..STATES).filter(|&state| ENDS[state] != 0).map(|state| values[state]).max().unwrap_or(-1)",
    ],
];

/// The tables of the code. A step of -1 leads nowhere.
struct Tables {
    steps: Vec<i64>,
    ends: Vec<i64>,
    /// How many more digits than the fields the value may have.
    padding: usize,
}

impl Program {
    pub(super) fn automaton(&mut self, signature: &Signature<'_>, automaton: &OutputAutomaton) -> Result<()> {
        let tables = if automaton.reads_value() { searched(automaton) } else { followed(automaton) };
        let (language, numeration, radix) = (self.language, automaton.numeration(), automaton.numeration().radix());
        let places: Vec<Int> = place_values(numeration).take_while(|place| *place <= i64::MAX.into()).collect();
        let largest = places.iter().rev().nth(tables.padding).map_or(Int::ZERO, |place| place - 1);
        self.largest = largest.min(self.largest.clone());

        let mut writer = Writer::function(language, signature, Width::Word);
        let steps = self.table(&mut writer, "STEP", &tables.steps, automaton.letters());
        let ends = self.table(&mut writer, if automaton.reads_value() { "ACCEPT" } else { "OUTPUT" }, &tables.ends, 0);
        let index = language as usize;
        let [start, rest] = if automaton.reads_value() { SEARCH[index] } else { FOLLOW[index] };
        let next_place = match numeration {
            Numeration::Base(_) => format!("* {radix}"),
            Numeration::Fibonacci => format!("+ places[{}]", ["top - 1", "-2", "places.len() - 2"][index]),
        };
        let answer = match (signature.about, language) {
            (About::Outcome, _) => " != 0",
            (_, Language::Rust) => " as i64",
            _ => "",
        };
        // The list of places always ends with one that the fields do not need.
        let blanks = [
            ("PADDING", if tables.padding > 1 { PADDING[index] } else { "" }.to_owned()),
            ("START", start.to_owned()),
            ("EXTRA", tables.padding.saturating_sub(1).to_string()),
            ("NEXT_PLACE", next_place),
            ("FIRST", format!("1, {radix}")),
            ("LENGTH", (places.len() + 1).to_string()),
            ("RADIX", radix.to_string()),
            ("STRIDE", (automaton.letters() / radix).to_string()),
            ("STATES", tables.ends.len().to_string()),
            ("ANSWER", answer.to_owned()),
            ("STEPS", steps),
            ("ENDS", ends),
            ("FIELDS", if signature.fields.is_empty() { "0".to_owned() } else { signature.fields.join(", ") }),
        ];
        writer.lines(
            &blanks.iter().fold(format!("{}{rest}", LETTERS[index]), |text, (blank, value)| text.replace(blank, value)),
        );
        self.functions.push(writer.finish());
        Ok(())
    }
}

fn place_values(numeration: Numeration) -> impl Iterator<Item = Int> {
    (0..).map(move |place| numeration.value(&[vec![0; place], vec![1]].concat()))
}

fn followed(automaton: &OutputAutomaton) -> Tables {
    let states = 0..automaton.states();
    let steps = states
        .clone()
        .flat_map(|state| (0..automaton.letters()).map(move |letter| automaton.next(state, letter) as i64));
    Tables { steps: steps.collect(), ends: states.map(|state| automaton.output(state).into()).collect(), padding: 0 }
}

/// Keeps the states that can accept. In Fibonacci base, each also remembers whether the value's last digit was 1.
fn searched(automaton: &OutputAutomaton) -> Tables {
    let (live, stride) = (live_states(automaton), automaton.letters() / automaton.numeration().radix());
    let is_fibonacci = automaton.numeration() == Numeration::Fibonacci;
    let (mut states, mut numbers) = (vec![(0, false)], FxHashMap::from_iter([((0, false), 0)]));
    let mut steps = Vec::new();
    while let Some(&(state, after_one)) = states.get(steps.len() / automaton.letters()) {
        let letter = steps.len() % automaton.letters();
        let next = (automaton.next(state, letter), is_fibonacci && letter >= stride);
        let mut number = || {
            *numbers.entry(next).or_insert_with(|| {
                states.push(next);
                states.len() as i64 - 1
            })
        };
        steps.push(if live[next.0] && !(after_one && next.1) { number() } else { -1 });
    }
    // The digits that the value has beyond the fields take the shortest way to their state, or it would not be unique.
    let (mut seen, mut frontier, mut padding) = (vec![false; states.len()], vec![0], 0);
    seen[0] = true;
    loop {
        let rows = frontier.iter().flat_map(|&state: &usize| {
            steps[state * automaton.letters()..][..automaton.letters()].iter().step_by(stride)
        });
        let next = rows.filter_map(|&next| usize::try_from(next).ok());
        frontier = next.filter(|&next| !std::mem::replace(&mut seen[next], true)).collect();
        if frontier.is_empty() {
            return Tables {
                steps,
                ends: states.iter().map(|&(state, _)| automaton.output(state).into()).collect(),
                padding,
            };
        }
        padding += 1;
    }
}

use grundy_core::{Budget, Source};
use grundy_graph::Header::{self, Absent, Present, Unstated};
use grundy_graph::SetSystem;

/// The sets joined by ` / `, or the message of an error.
fn shown(text: &str, header: Header) -> String {
    match SetSystem::read_with(&Source::new("s", text), header, &Budget::unlimited()) {
        Ok(family) => {
            let set = |set: &Vec<u32>| set.iter().map(|&cell| family.names().name(cell)).collect::<Vec<_>>().join("|");
            family.sets().iter().map(set).collect::<Vec<_>>().join(" / ")
        }
        Err(error) => error.message(),
    }
}

#[test]
fn names_stay_names() {
    for (text, sets) in [
        ("\u{FEFF}a;b;\"c\"\r\n;;\r\nc;d;\r\n", "a|b|c / c|d"),
        ("a,b\n\"top left\",b,b\n", "a|b / b|top left"),
        ("\"[1\" \"2]\"\nC#1 f(x)", "[1|2] / C#1|f(x)"),
        ("1,2,3.0\n3,4,\n", "1|2|3.0 / 3.0|4"),
        ("1 2 3\n4 5 6\n", "1|2|3 / 4|5|6"),
        ("x 1 2\n1 2 3\n", "x|1|2 / 1|2|3"),
        ("cell1 cell2\ncell3 cell4\n", "cell1|cell2 / cell3|cell4"),
        ("red green\nblue pink\n", "red|green / blue|pink"),
    ] {
        assert_eq!(shown(text, Unstated), sets);
    }
}

#[test]
fn other_notations_are_never_odd_names() {
    for (text, cause) in [
        ("[1, 2]\n[3, 1]\n", "bracket"),
        ("[1 2]\n", "bracket"),
        ("{1,2}\n", "bracket"),
        ("(1, 2),\n", "bracket"),
        ("1 2\n{1}\n", "bracket"),
        ("[[\"a\",\"b\"],[\"b\",\"c\"]]", "bracket"),
        ("[\n  [1, 2]\n]\n", "bracket"),
        ("1 0 1\n0 1 1\n", "matrix"),
        ("A: 1 2\nB: 2 3\n", "colon"),
        ("a,b\ntop left,b\n", "one cell or two"),
        ("1-2-3\n4-5-6\n", "several cells"),
        ("123\n456\n147\n", "several cells"),
        ("- a b\n- a c\n", "mark of a list"),
        ("1. a b\n2. a c\n", "mark of a list"),
        ("a b c\nColumns\na d\n", "a caption"),
        ("a caf\u{FFFD}\n", "UTF-8"),
    ] {
        assert!(shown(text, Unstated).contains(cause), "{text:?}: {}", shown(text, Unstated));
    }
}

#[test]
fn a_heading_needs_an_option() {
    for (text, sets) in [
        ("Winning lines\n1 2\n2 3\n", "1|2 / 2|3"),
        ("A small game\nsecond try\na b\nb c\n", "a|b / b|c"),
        ("cell1,cell2\na1,b1\n", "a1|b1"),
        ("first,second\nred,green\n", "red|green"),
        ("My favourite colours\nred green\n", "red|green"),
        ("x,y\n1,2\n", "1|2"),
        (",0,1\n0,a,b\n1,b,c\n", "a|b / b|c"),
        ("id,first,second\n1,a,b\n", "a|b"),
        ("2\na b\nb c\n", "a|b / b|c"),
        ("3 2\n1 2\n2 3\n", "1|2 / 2|3"),
    ] {
        let message = shown(text, Unstated);
        assert!(message.contains("--header") && message.contains("--no-header"), "{text:?}: {message}");
        assert_eq!(shown(text, Present), sets);
    }
    assert_eq!(shown("Winning lines\n1 2\n", Absent), "Winning|lines / 1|2");
}

//! Every public name of the first release, by its path there. A name may be added here, and never changed or removed.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use grundy::*;

/// Uses each type, its `[traits]`, its `{fields}`, and its variants, constants and methods.
macro_rules! uses {
    ($($type:ty: [$($bound:ident)*] {$($field:ident)*} $($item:ident)*;)*) => {$({
        fn implements<T: $($bound +)*>() {}
        implements::<$type>();
        $(let _ = |it: &$type| { let _ = &it.$field; };)*
        $(let _ = <$type>::$item;)*
    })*};
}

/// Take one or two tokens.
#[derive(Clone, Debug)]
struct Countdown;

impl search::Game for Countdown {
    type Position = u8;

    fn options(&mut self, &tokens: &u8, options: &mut search::Options<u8>) -> Result<()> {
        (tokens.saturating_sub(2)..tokens).try_for_each(|left| options.push([left]))
    }
}

#[test]
fn types_keep_their_members() {
    uses! {
        Analysis: [Clone Debug Eq Report] {status laws claims tried tables statistics};
        LawReport: [Clone Debug Eq] {kind position about form status text is_claim periodicity checked_to grounds};
        Answer: [Clone Debug Eq Report] {status value reasons};
        Datum: [Clone Debug Eq Display] {} Int Bool List Position;
        Prepared: [Debug] {} answer answer_rows;
        CatalogGame: [Copy Debug Eq] {name rules} summary;
        Verification: [Clone Debug Eq Report] {status rules params laws counterexample};
        ExportOptions: [Clone Debug Default Eq] {kind values};
        Exported: [Clone Debug Eq Report] {status law text};
        Target: [Copy Debug Eq Hash FromStr] {} Cpp Python Rust Mona Dot ALL as_str;
        Game: [Clone Debug] {} analyze ask prepare certificate export list_fields new open from_source rules_text params
            first_kind is_misere keep_checkpoint period value_of_heaps table;
        Budget: [Clone Default Debug] {} unlimited with_time_limit with_memory_limit with_threads with_observer
            with_steps attempt cancel threads time_left steps_left memory_left reserve check spend meter progress;
        Error: [Clone Eq StdError] {} Input Stopped stopped at stop_reason place message;
        ExplainedMove: [Clone Debug Eq] {played winner value} new;
        InputError: [Clone Debug Eq] {message hint place};
        Meter: [Clone Debug] {} tick add budget;
        Move: [Clone Debug Eq Hash] {rule from to notation};
        Place: [Clone Debug Eq Display] {source line column length};
        Progress: [Copy Debug] {task done total};
        Solution: [Clone Debug Eq] {status winner value conjectured_value winning_moves moves explained reasons nodes}
            or_unknown;
        SolveOptions: [Clone Debug Eq Default] {moves value_only explain} value_only listing;
        Source: [Clone Debug Eq] {} MAX_BYTES decode read read_at_most name text slice span_of place;
        Span: [Copy Debug Default Eq Hash] {start end} new to;
        Status: [Copy Debug Ord Hash Display] {} Computed Proved Conjectured Unknown Refuted weakest is_certain as_str;
        StopReason: [Copy Debug Eq] {} Time Memory Steps Cancelled OutOfReach;
        Stopped: [Clone Debug Eq Display] {reason detail};
        Winner: [Copy Debug Eq Hash Display] {} First Second Draw first_if as_str;
        ClaimReport: [Clone Debug Eq] {text status counterexample checked_to obstacle};
        Form: [Copy Debug Ord Hash] {} Period Formula Automaton as_str;
        Periodicity: [Copy Debug Eq] {preperiod period saltus};
        TableFacts: [Clone Debug Eq Display] {subject checked_to largest zeros last_zero rare_values};
        Period: [Copy Debug Eq] {preperiod period saltus status};
        Choice: [Clone Debug Eq] {played winner status};
        Ending: [Copy Debug Eq] {} WonBy Drawn;
        Match: [] {} new position to_move ending play reply undo why hint;
        Side: [Copy Debug Eq] {} Person Program;
        OwnGame: [Copy Debug] {name summary usage};
        Setup: [Clone Debug Default] {positions params from graph header sets root ground reads_files} position;
        Summary: [Clone Debug Default Eq] {count sum max zeros};
        Table: [Clone Debug] {status reasons family axes summary statistics} write values get;
        TableFormat: [Copy Debug Eq] {} Text Csv Bfile Summary Json JsonSummary;
        TableOptions: [Clone Debug Default Eq] {to of no_laws summary_only} up_to;
        boards::Chomp: [Clone Debug Eq Display Playable] {} MAX_CELLS new rectangle parse rows value;
        boards::Cram: [Clone Debug Eq Display Playable] {} MAX_CELLS MAX_PART rectangle parse value;
        boards::Hackenbush: [Clone Debug Playable] {} new value values_after_cuts;
        boards::NodeKayles: [Clone Debug Playable] {} MAX_VERTICES MAX_PART new grid queens parse value;
        boards::TokenGraph: [Clone Debug Playable] {} values;
        boards::TokenValue: [Clone Debug Eq] {} Finite Infinite;
        games::Jump<u64>: [Copy Debug Eq] {from to};
        games::Pawns<u64>: [Clone Debug Eq Playable] {} new squares staircase count_winning_moves winning_moves after;
        games::NimPiles: [Clone Debug] {} new len is_empty get set raise xor count_winning_moves winning_move;
        games::PileMove: [Copy Debug Eq] {pile leaves};
        games::PositionalGame: [Clone Debug Playable] {} maker_maker maker_breaker claim;
        games::RowStrategy: [Clone Debug] {} opening reply;
        games::Run: [Copy Debug Eq] {first length};
        games::Staircase<u64>: [Clone Debug Eq Playable] {} occupied coins_on value winning_moves after;
        games::Step<u64>: [Copy Debug Eq] {stair coins};
        games::NotATree: [Copy Eq StdError] {} Empty Disconnected edge;
        games::RootedTokens: [Clone Debug Playable] {} value;
        games::TokenTree: [Clone Debug] {} add_token value eccentricity is_safe safe_roots_around;
        games::Tree: [Clone Debug Eq] {} MAX_VERTICES new from_graph vertex_count edges;
        games::TreeReason: [Copy Debug Eq] {} AlreadyWon Completes DoubleThreat Hub Junction ForcingChain WrongParity
            TooFewLiveEnds;
        games::TreeTacToe: [Clone Debug Playable] {} verdict;
        games::TreeVerdict: [Copy Debug Eq] {reason winning_move} new white_wins;
        graph::Adjacency: [Clone Debug Eq] {} vertex_count of;
        graph::Graph: [Clone Debug] {} MAX_VERTICES numbered vertex_count edges names name vertex neighbours successors
            predecessors read parse;
        graph::Header: [Copy Debug Default Eq] {} Unstated Present Absent;
        graph::Names: [Clone Debug] {} numbered len is_empty name find number;
        graph::SetSystem: [Clone Debug] {} read parse names sets;
        heaps::Checkpoint: [Clone Debug] {} every;
        heaps::HeapGame: [FromStr Display Clone Debug Eq Hash] {} is_code parse grundys_game splits subtracts interval
            to_rules;
        heaps::FittedPeriod: [Clone Debug Eq] {} period checked_to;
        heaps::Period: [Clone Debug Eq] {} preperiod length saltus values value iter;
        heaps::PeriodCheck: [Clone Debug Eq] {} Proved FailsAt NoTheorem;
        heaps::ProvedPeriod: [Clone Debug Eq] {} period theorem values_read;
        heaps::Theorem: [Copy Debug Eq Display] {} GuySmith GuySmithForParts UnequalSplits FiniteSubtraction AllBut
            Austin;
        heaps::NimSequence: [Debug] {} new with_checkpoint game values extend_to find_period fitted_period statistics;
        heaps::SparseSpace: [Clone Debug Eq Display] {mask swapped_on rare_count last_rare} is_rare;
        heaps::Statistics: [Clone Debug Eq Display] {largest largest_at last_zero sparse_space};
        heaps::Summary: [Copy Debug Default Eq] {count sum max zeros};
        heaps::Values: [Copy Debug] {} U8 U16 U32 len is_empty get iter slice summary;
        search::Exhaustive<Countdown>: [] {} new value option_values known nodes game game_mut;
        search::Options<u8>: [] {} suffice meter;
        search::Pruned<Countdown>: [] {} new value has_value known ruled_out nodes game;
        grundy_plot::Theme: [Copy Debug Default Eq] {} Light Dark;
        grundy_plot::Plot: [Copy Debug] {} new with_period with_theme with_size svg png;
        grundy_judge::Problem: [Debug] {name summary format};
    }
    let _ = (catalog, verify, parse_integer, error_json, status_text, graph::quoted, graph::split_names);
    let _ = (heaps::check_period, heaps::recognise, grundy_judge::run, grundy_judge::PROBLEMS);
    let _ = (<dyn Observer>::progress, <dyn Observer>::note, Analysis::status, Analysis::to_json, Analysis::to_text);
    let _ = (<dyn Playable>::draw, <dyn Playable>::move_help, <dyn Playable>::legal_moves, <dyn Playable>::play);
    let _ = (<Countdown as search::Game>::effort, <Countdown as search::Game>::loop_error);
    let _ = [games::NotATree::OutOfRange { edge: 0 }, games::NotATree::Cycle { edge: 0, ends: Default::default() }];
}

/// A function that takes `impl Trait` cannot be named without a call.
#[test]
fn generic_functions_keep_their_arguments() -> Result<()> {
    fn natural<N: games::Natural>(_: N) {}
    let (budget, names, text) = (&Budget::unlimited(), &["a"], "");
    let _ = (natural(0), natural(Int::ONE), Error::out_of_reach(text), Place::in_stream(text, 1, 1));
    let _ = |error: Error| error.hint(text).suggest(text, ["a"]).reached(String::new);
    let _ = (Error::input(text), Move::new(text, text, text).typed_as(text), heaps::Checkpoint::new(text));
    let _ = (Solution::computed(Winner::First, text), Solution::of_value(Int::ONE, text), Solution::unknown(text));
    let _ = (Source::new(text, text).error(Span::default(), text), Source::from_reader(text, text.as_bytes(), 1));
    let _ = |path| (write_atomically(path, |_| Ok(())), budget.note(String::new));
    let _ = |game: Game| (game.position(names, None, budget), game.solve(names, &SolveOptions::default(), budget));
    let _ = |prepared: &mut Prepared| drop(prepared.answer_all([[Int::ONE]], budget));
    let _ = |options: &mut search::Options<u8>| options.push_with_nimber(1, [0]);
    let _ = (graph::Adjacency::new(1, [(0, 0)].into_iter()), graph::SetSystem::from_names([["a"]]));
    let _ = (games::Staircase::new([1u64]), games::Staircase::sparse([(1u64, 1)]));
    let _ = || games::RowStrategy::new(1, 1..=1, || Ok(Vec::new()));
    let _ = |tree| games::TokenTree::new(tree, [0]).play_rounds(&[(0, 0)], |_| {});
    let _ = |fault: games::NotATree, why: games::TreeReason| {
        (fault.describe(|v| v), why.describe(|v| v), Error::from(fault))
    };
    let graph = graph::Graph::from_names([], [("a", "b")]);
    let _ = (graph.vertices(names), graph.edge_error(0, text), games::TreeTacToe::new(&graph, names, budget));
    let _ = (games::RootedTokens::new(&graph, "b", names, budget), boards::TokenGraph::new(graph, names));

    assert_eq!(search::Exhaustive::new(Countdown).value(&5, budget)?, 2);
    let chomp: &OwnGame = own_games().iter().find(|game| game.name == "chomp").unwrap();
    let solution = Setup::of(&["3x3"]).position(chomp.name, budget)?.solve(&SolveOptions::value_only(), budget)?;
    assert_eq!(solution.value, Some(5.into()));
    Ok(())
}

//! `grundy play`.

use std::collections::VecDeque;
use std::io::{IsTerminal, Stdin};

use grundy::{Choice, Ending, Error, Match, Report, Result, Side, SolveOptions, Source, Status, StopReason, Winner};
use grundy_core::TextStream;
use rustyline::DefaultEditor;

use crate::arguments::PositionArguments;
use crate::session::Session;

const COMMANDS: &str = "Or type hint, why, moves, undo, help or quit.";

/// How many moves `moves` lists.
const LISTED_MOVES: usize = 40;

/// The most bytes of a line that are read at once from a pipe.
const LONGEST_LINE: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// Let grundy make the first move
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    position: PositionArguments,
}

/// The match and the person's end of it. The limits of the arguments apply to each move apart.
struct Dialogue<'a> {
    session: &'a Session<'a>,
    game: Match,
    /// Present on a terminal.
    editor: Option<DefaultEditor>,
    piped: PipedLines,
}

/// The lines of standard input, where that is no terminal.
struct PipedLines {
    text: TextStream<Stdin>,
    unread: VecDeque<char>,
}

impl PipedLines {
    fn next(&mut self) -> Option<String> {
        let mut line = String::new();
        while !line.ends_with('\n') && line.len() < LONGEST_LINE {
            match self.unread.pop_front() {
                Some(character) => line.push(character),
                None => {
                    let Some(piece) = self.text.next_piece().ok()? else { break };
                    self.unread.extend(Source::new("moves", piece).text().chars());
                }
            }
        }
        Some(line).filter(|line| !line.is_empty())
    }
}

impl Arguments {
    pub fn run(&self, session: &Session) -> Result<Status> {
        if session.common.json {
            return Err(
                Error::input("`play` is a dialogue, so it cannot print one JSON object").hint("leave out --json")
            );
        }
        // It waits on standard input throughout, so Ctrl-C has to end the process.
        let start = self.position.open(session, || session.turn_budget())?;
        let editor = std::io::stdin().is_terminal().then(DefaultEditor::new).and_then(Result::ok);
        let game = Match::new(start, if self.second { Side::Program } else { Side::Person });
        let piped = PipedLines { text: TextStream::new(std::io::stdin()), unread: VecDeque::new() };
        Dialogue { session, game, editor, piped }.run().map(|()| Status::Computed)
    }
}

impl Dialogue<'_> {
    fn run(&mut self) -> Result<()> {
        if let (Some(person), Some(program)) = (self.game.name_of(Side::Person), self.game.name_of(Side::Program)) {
            self.say(&format!("You are {person}, and grundy is {program}."))?;
        }
        self.draw()?;
        self.help()?;
        loop {
            if let Some(ending) = self.game.ending(&self.session.turn_budget())? {
                self.say_final_lead()?;
                return self.say(match ending {
                    Ending::WonBy(Side::Person) => "You win.",
                    Ending::WonBy(Side::Program) => "grundy wins.",
                    Ending::Drawn => "It is a draw.",
                });
            }
            if self.game.to_move() == Side::Program {
                let choice = self.game.reply(&self.session.turn_budget())?;
                self.say(&format!("grundy plays {}{}", choice.played.notation, doubt(&choice)))?;
                self.draw()?;
                continue;
            }
            let Some(line) = self.read_line().filter(|line| !["quit", "exit"].contains(&&*line.to_lowercase())) else {
                return self.say("The game is left unfinished.");
            };
            match self.obey(&line) {
                Err(stop) if stop.stop_reason() == Some(StopReason::Cancelled) => return Err(stop),
                Err(stop @ Error::Stopped(_)) => self.say(&format!("There is no answer: {stop}."))?,
                Err(fault) => self.say(&format!("Not a legal move: {}", fault.message()))?,
                Ok(()) => {}
            }
        }
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let budget = &self.session.turn_budget();
        match line.to_lowercase().as_str() {
            "" => Ok(()),
            "help" | "?" => self.help(),
            "why" => self.say(&format!("You are the first player here.\n{}", self.game.why(budget)?.to_text())),
            "hint" => self.say(&hint_text(&self.game.hint(budget)?)),
            "moves" => {
                let moves = self.game.position().legal_moves(LISTED_MOVES + 1, budget)?;
                moves.iter().take(LISTED_MOVES).try_for_each(|legal| self.say(&format!("  {}", legal.notation)))?;
                if moves.len() > LISTED_MOVES { self.say("  and more") } else { Ok(()) }
            }
            "undo" if self.game.undo() => self.draw(),
            "undo" => self.say("You have no move to take back."),
            _ => self.game.play(line, budget).and_then(|()| self.draw()),
        }
    }

    /// The next line, or `None` at the end of input.
    fn read_line(&mut self) -> Option<String> {
        let line = if let Some(editor) = &mut self.editor {
            let line = editor.readline("your move> ").ok()?;
            editor.add_history_entry(&line).ok()?;
            line
        } else {
            self.say("Your move:").ok()?;
            self.piped.next()?
        };
        Some(Source::new("move", line).text().trim().to_owned())
    }

    fn help(&self) -> Result<()> {
        self.say(&format!("{}\n{COMMANDS}", self.game.position().move_help()))
    }

    fn draw(&self) -> Result<()> {
        self.say(&format!("\n{}\n", self.game.position().draw().trim_end()))?;
        match [Side::Person, Side::Program].map(|side| self.game.points_of(side)) {
            [Some(person), Some(program)] => self.say(&format!("Score: you {person}, grundy {program}.")),
            _ => Ok(()),
        }
    }

    /// It differs from the score so far by the payoffs.
    fn say_final_lead(&self) -> Result<()> {
        let Some(score) = self.game.position().solve(&SolveOptions::value_only(), &self.session.turn_budget())?.score
        else {
            return Ok(());
        };
        self.say(&format!("Your final lead is {}.", if self.game.to_move() == Side::Person { score } else { -score }))
    }

    fn say(&self, text: &str) -> Result<()> {
        self.session.write(|out| writeln!(out, "{text}"))
    }
}

fn doubt(choice: &Choice) -> &'static str {
    match choice.status {
        Status::Conjectured => " (by a conjecture)",
        Status::Unknown => " (unsure, as the position is not solved)",
        _ => "",
    }
}

fn hint_text(choice: &Choice) -> String {
    let outlook = match choice.winner {
        Some(Winner::First) => "This wins",
        Some(Winner::Draw) => "No move wins. This holds the draw",
        Some(Winner::Second) => "Every move loses against perfect play. This resists best",
        None => "This is legal",
    };
    format!("{outlook}{}: {}", doubt(choice), choice.played.notation)
}

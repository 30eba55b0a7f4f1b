//! A person against an engine, in the terminal.

use std::io::{BufRead, IsTerminal, Read};
use std::time::Duration;

use super::catalog::EngineFacts;
use super::console::Console;
use super::draw::on_terminal;
use super::outcome::ranked;
use super::run::Run;
use super::sitting::Sitting;
use super::words::{aligned, printable};
use crate::Limits;
use crate::engine::Setup;
use crate::plugin::Failure;

/// The time for each of the engine's moves and answers, if no limit is given.
const THINKING_TIME: Duration = Duration::from_secs(1);
/// More of a line than this is not read at once.
const LONGEST_LINE: u64 = 1 << 16;
/// The prompt lists the moves if they take no more characters than this.
const LONGEST_LIST: usize = 60;
const HELP: &str =
    "Type a move, or `moves` to list them, `?` for the outcome of each, `undo`, `swap` to change sides, or `quit`.";

/// What happened last. A position is drawn once, unless the engine is about to answer the person's move.
#[derive(PartialEq)]
enum Last {
    Person,
    Engine,
    Shown,
}

/// The person has the side that is to move, unless the `engine_begins`.
pub(super) fn play(
    run: &Run<'_>,
    game: &mut dyn Sitting,
    facts: &EngineFacts,
    engine_begins: bool,
) -> Result<(), Failure> {
    let (console, engine) = (run.console, &facts.label);
    let say = |text: &str| console.print(&(printable(text) + "\n"));
    let needs_limit = facts.paces_itself && run.limits.nodes.is_none();
    let limits = run.limits.or(Limits { time: needs_limit.then_some(THINKING_TIME), ..Limits::default() });
    let mut person = if engine_begins { !game.turn() } else { game.turn() };
    say(&format!("You play against {engine}. {HELP}"))?;
    let mut last = Last::Engine;
    loop {
        let names = game.move_names();
        let is_engines_turn = !names.is_empty() && game.turn() != person;
        if last != Last::Shown && !(is_engines_turn && last == Last::Person) {
            console.print_styled(&format!("\n{}", on_terminal(&[game.picture()])))?;
            last = Last::Shown;
        }
        if is_engines_turn {
            let place = think(run, limits, |setup| game.engines_move(setup))?;
            say(&format!("{engine} plays {}", names[place]))?;
            game.make(place)?;
            last = Last::Engine;
            continue;
        }
        if names.is_empty() {
            return say(&game.winner().map_or("It is a draw.".to_owned(), |winner| {
                if winner == person { "You win.".to_owned() } else { format!("{engine} wins.") }
            }));
        }
        let list = names.join(", ");
        let Some(typed) =
            prompt(console, &if list.len() <= LONGEST_LIST { format!(" ({list})") } else { String::new() })?
        else {
            return Ok(());
        };
        match (find_move(&names, &typed), &typed.to_lowercase()[..]) {
            (Some(place), _) => last = game.make(place).map(|()| Last::Person)?,
            (_, "") => {}
            (_, "?" | "hint") => {
                let analyses = think(run, limits, |setup| game.analyse_moves(setup))?;
                aligned(&ranked(analyses)).iter().try_for_each(|line| say(line))?;
            }
            (_, "moves") => say(&list)?,
            (_, "undo") if game.take_back(person) => last = Last::Person,
            (_, "undo") => say("You have made no move.")?,
            (_, "swap") => person = !person,
            (_, "quit" | "q" | "exit") => return Ok(()),
            (_, "help") => say(HELP)?,
            _ => say(&format!("`{typed}` is not a legal move. {HELP}"))?,
        }
    }
}

/// Lets the engine think under a line of progress. Ctrl-C ends the game, whatever the engine had found.
fn think<T>(run: &Run<'_>, limits: Limits, work: impl FnOnce(Setup) -> Result<T, Failure>) -> Result<T, Failure> {
    let line = run.console.progress_line();
    let found = work(run.console.setup(limits, run.seed, &line));
    line.finish_and_clear();
    run.console.go_on().and(found)
}

/// The next line, or `None` at the end of input.
fn prompt(console: &Console, choices: &str) -> Result<Option<String>, Failure> {
    console.print(&format!("Your move{}: ", printable(choices)))?;
    console.listen(false);
    let mut line = Vec::new();
    let read = std::io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line);
    console.listen(true);
    let count = read.map_err(|error| Failure::new(format!("cannot read standard input: {error}")))?;
    let typed = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
    // A terminal has shown the line already.
    if count == 0 || !std::io::stdin().is_terminal() {
        console.print(&(printable(&typed) + "\n"))?;
    }
    Ok((count > 0).then_some(typed))
}

/// The move of this name, or else the only one that differs from it in no more than case, brackets and commas.
fn find_move(names: &[String], typed: &str) -> Option<usize> {
    let words = |text: &str| {
        let words = text.split(|mark: char| mark.is_whitespace() || ",;()[]{}\"".contains(mark));
        Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_lowercase))
    };
    let mut alike = (0..names.len()).filter(|&place| !typed.is_empty() && words(&names[place]) == words(typed));
    names.iter().position(|name| name == typed).or(alike.next().filter(|_| alike.next().is_none()))
}

#[test]
fn a_move_may_be_typed_loosely_if_only_one_fits() {
    let names = ["(1, 2)", "(1, -2)", "Roll", "Bb4", "bb4"].map(String::from);
    let found = ["1 2", "1,-2", "roll", "bb4", "BB4", "12", ""].map(|typed| find_move(&names, typed));
    assert_eq!(found, [Some(0), Some(1), Some(2), Some(4), None, None, None]);
}

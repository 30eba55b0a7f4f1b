//! The flags and subcommands.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;

use super::spread::Spread;
use crate::config::{Picks, parse_bytes, parse_cost, parse_count, parse_time};
use crate::engine::CostLimit;

/// Solve a puzzle, or play a game, with the engine of your choice.
#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:
  {solve} --config run.ron
  {solve} --puzzle NAME --input level.txt --engine 'AStar(weight: 2)' --time 10s --show

Exit status: 0 solved or played, 1 proved unsolvable, 2 bad usage or input, 3 stopped with no answer,
4 a fault in a plugin or an engine, 130 interrupted, 143 terminated.")]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub output: SolveOutput,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Run several engines on the same inputs or games, or against each other, and see which suits the puzzle
    #[command(
        after_help = "Example:\n  {solve} compare --puzzle NAME --input 'levels/*.txt' --time 5s --html report.html"
    )]
    Compare {
        #[command(flatten)]
        output: CompareOutput,
        #[command(flatten)]
        run: RunOptions,
    },
    /// Play a game with an opponent against an engine, or let the engine play against a judge on standard input and output
    #[command(after_help = "Example:\n  {solve} play --puzzle NAME --engine Mcts --time 2s")]
    Play {
        /// Let the engine make the first move against you
        #[arg(long)]
        engine_first: bool,
        #[command(flatten)]
        run: RunOptions,
    },
    /// Test a puzzle against the contracts of its traits
    #[command(after_help = "Example:\n  {solve} check --puzzle NAME --input level.txt --nodes 100000")]
    Check(RunOptions),
    /// Replay a route in the puzzle's own notation, and give its cost or its first illegal move
    #[command(after_help = "Example:\n  {solve} verify --puzzle NAME --input level.txt --route answer.txt

Exit status: 0 the route reaches a goal, 1 it has an illegal move or ends short, 2 bad usage or input.")]
    Verify {
        /// The file with the route, or - for standard input
        #[arg(long, value_name = "FILE")]
        route: Option<PathBuf>,
        /// Print the verdict as a line of JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        run: RunOptions,
    },
    /// Count a puzzle's states, dead ends and shortest routes, or a game's wins and losses
    #[command(after_help = "Example:\n  {solve} graph --puzzle NAME --input level.txt --dot level.dot")]
    Graph {
        /// Print a line of JSON for each instance
        #[arg(long)]
        json: bool,
        /// Save the graph for Graphviz, with a shortest route marked
        #[arg(long, value_name = "FILE")]
        dot: Option<PathBuf>,
        /// Go on from goal states too
        #[arg(long)]
        past_goals: bool,
        #[command(flatten)]
        run: RunOptions,
    },
    /// Count the states at each depth, or the routes, however many, without keeping a graph
    #[command(after_help = "Examples:
  {solve} count --puzzle NAME --input level.txt --routes
  {solve} count --puzzle NAME --input level.txt --memory 4GiB --work-dir states --engine 'DiskBfs(threads: 0)'

Exit status: 0 counted to the end or to --depth, 2 bad usage, input or folder, 3 stopped.")]
    Count {
        /// Print a line of JSON for each instance
        #[arg(long)]
        json: bool,
        /// Count the routes of the fewest moves, in place of the states
        #[arg(long)]
        routes: bool,
        /// Count all the routes, or all within --depth; without that, no moves may form a cycle
        #[arg(long)]
        all_routes: bool,
        #[command(flatten)]
        run: RunOptions,
    },
    /// Be one of the --processes, as standard input describes
    #[command(hide = true)]
    Peer,
    /// Learn a game's evaluation by self-play, for --games games, --nodes moves or --time
    #[command(
        after_help = "Example:\n  {solve} train --puzzle NAME --time 5min --checkpoint mine.checkpoint --out mine.weights"
    )]
    Train {
        #[command(flatten)]
        files: TrainOptions,
        #[command(flatten)]
        run: RunOptions,
    },
    /// Show the puzzles and engines, their options and defaults, and which fit which
    #[command(after_help = "Example:\n  {solve} list")]
    List,
    /// Print completions for a shell
    #[command(after_help = "Example:\n  {solve} completions bash > ~/.local/share/bash-completion/completions/{solve}")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

#[derive(Args, Default)]
#[command(next_help_heading = "Run options (each overrides the config)")]
pub(super) struct RunOptions {
    /// A RON file that names the puzzle, input, engine and limits
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The puzzle and its options, as `list` shows them
    #[arg(long, value_name = "RON")]
    pub puzzle: Option<String>,
    /// Input files or globs, or - for standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pub input: Vec<PathBuf>,
    /// Only these instances of each input, counting from 1, as in 3, 3-7 or 1,4,10-
    #[arg(long, value_name = "N", value_parser = Picks::parse)]
    pub instance: Option<Picks>,
    /// The engine and its options, as in 'AStar(weight: 2)'; repeat it for `compare`
    #[arg(long, value_name = "RON")]
    pub engine: Vec<String>,
    /// The time for each instance or game, as in 500ms or 2min
    #[arg(long, value_name = "T", value_parser = parse_time)]
    pub time: Option<Duration>,
    /// The memory for each instance or game, as in 200MiB
    #[arg(long, value_name = "M", value_parser = parse_bytes)]
    pub memory: Option<u64>,
    /// The most that a search may have on disk at once, as in 100GB
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    pub disk: Option<u64>,
    /// The most states to expand
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub nodes: Option<u64>,
    /// The most moves in a route
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub depth: Option<u64>,
    /// The most that a route may cost
    #[arg(long, value_name = "C", value_parser = parse_cost, allow_negative_numbers = true)]
    pub cost: Option<CostLimit>,
    /// The most moves in a game
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub steps: Option<u64>,
    /// The seed of the first game [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many games to play, with seeds that count up
    #[arg(long, value_name = "N", value_parser = parse_games)]
    pub games: Option<NonZeroU64>,
    #[command(flatten)]
    pub spread: Spread,
}

fn parse_games(text: &str) -> Result<NonZeroU64, String> {
    NonZeroU64::new(parse_count(text)?).ok_or_else(|| "play at least 1 game".to_owned())
}

#[derive(Args, Default)]
pub(super) struct SolveOutput {
    /// Print a line of JSON for each instance or game
    #[arg(long)]
    pub json: bool,
    /// Also draw the route or the game, on standard error; with --steps 1, say what each move of a game is worth
    #[arg(long)]
    pub show: bool,
    /// Save the drawing as a picture
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// With no route, give a partial one to the state that seems closest to a goal
    #[arg(long)]
    pub closest: bool,
}

#[derive(Args)]
pub(super) struct CompareOutput {
    /// Print a line of JSON for each cell, in place of the table
    #[arg(long)]
    pub json: bool,
    /// Save a row for each cell
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Save the table and plots as one self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Be a child of `compare`, and run the cells described on standard input
    #[arg(long, hide = true)]
    pub child: bool,
}

#[derive(Args)]
pub(super) struct TrainOptions {
    /// Where to save the weights
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Where to save checkpoints; if the file exists, training goes on from it [default: a new OUT.checkpoint]
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Go on from the checkpoint, which must exist, with the mix and the options that it was trained with
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    pub resume: Option<Option<PathBuf>>,
    /// Replace weights or a checkpoint that exist
    #[arg(long)]
    pub overwrite: bool,
    /// Also train on the puzzle with these options changed, as in '(odds: 0.5)'; repeat it for more
    #[arg(long, value_name = "OPTIONS")]
    pub mix: Vec<String>,
    /// How many threads play; 0 means every core
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

impl Arguments {
    /// Ends the process on bad usage, `--help` or `--version`.
    pub fn read(version: &'static str, arguments: &[OsString]) -> Self {
        let matches = command(version, arguments).get_matches_from(arguments);
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

/// The command under the name by which it was started, since an outsider's binary has its own.
fn command(version: &'static str, arguments: &[OsString]) -> clap::Command {
    let program = arguments.first().map(PathBuf::from).unwrap_or_default();
    let name = program.file_stem().map_or("solve".into(), |name| name.to_string_lossy().into_owned());
    let with_name = |command: clap::Command| {
        let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        command.after_help(examples.replace("{solve}", &name))
    };
    with_name(Arguments::command()).mut_subcommands(with_name).name(&name).version(version)
}

pub(super) fn completions(shell: Shell, version: &'static str, arguments: &[OsString]) -> String {
    let (mut command, mut script) = (command(version, arguments), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

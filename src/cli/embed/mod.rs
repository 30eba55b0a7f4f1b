//! The command's subcommands as functions, for a server, an editor or another language's bindings.
//!
//! A [`Request`] says what a config and flags would. A [`Command`] runs it, and gives each answer as a [`Reply`]. It prints nothing,
//! reads no standard input, catches no signal and starts no process.
//!
//! ```
//! use puzzle_search::{App, embed::Request, plugin::with_notation, puzzle::from_moves};
//!
//! let puzzle = with_notation(from_moves(&1u32, |&n| [("double", n * 2), ("add one", n + 1)], |_| 1, |&n| n == 5));
//! let request = Request::default().engines(["AStar(weight: 1.5)"]).limit("time", "10s")?;
//! let mut answers = Vec::new();
//! App::new().command_on("Numbers", &puzzle).solve(&request, |reply| answers.push(reply.text()))?;
//! assert_eq!(answers, ["double\ndouble\nadd one\n"]);
//! # Ok::<(), puzzle_search::plugin::Failure>(())
//! ```

mod command;
mod request;

pub use command::{Command, Listing};
pub use request::Request;

pub use super::compare::Comparison;
pub use super::reply::{Drawing, Reply};
pub use super::words::describe_progress;

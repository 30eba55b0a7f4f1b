//! The tests that every built-in planner passes, for an engine of your own.
//!
//! ```
//! use puzzle_search::conformance::{Promise, assert_conforms};
//! use puzzle_search::engines::Dijkstra;
//!
//! assert_conforms(&Dijkstra::default(), Promise::Cheapest);
//! ```

mod answers;
mod graph;
mod limits;
mod model;
mod plane;
mod promise;
mod rules;
mod shuffle;

use graph::Graph;
use model::{Boxed, Plain, Solvers, solver};
pub use promise::Promise;
use rules::Offers;

use crate::engine::Setup;
use crate::{Engine, Error};

/// Panics, with the puzzle and the report, unless `engine` keeps its promise and says nothing false. It takes about a
/// second.
///
/// - **Answers.** It runs hundreds of random graphs with loops, parallel and free moves, several starts and goals, and a heuristic
///   that is seldom consistent. It also runs small permutation puzzles. They have each type of cost, and
///   a random mix of the capabilities: a dense index, a packing, a symmetry, labels, patterns, a pruning and the rest. The [`kernel`](crate::kernel) is made to treat some of them as large. Every route, proof and lower bound
///   is compared with the truth, also under limits on nodes, depth and cost.
/// - **Limits.** On a space with no end, it must stop for nodes, depth, memory, time and cancellation.
/// - **Edge cases.** Bad costs are errors, a start may be a goal, and a symmetry does not change the cost.
///
/// An engine whose [`misfit`](Engine::misfit) asks for a capability always gets it, apart from
/// [`Permutations`](crate::puzzle::Permutations), which no graph has. One that refuses floats gets none.
/// Later releases may add cases that a correct engine passes.
pub fn assert_conforms(engine: &impl Engine, promise: Promise) {
    let float = solver::<Plain, f64>(engine);
    let takes_floats =
        !matches!(float(&Graph::chain(&[]), Offers::default(), Setup::default()), Err(Error::Misfit { .. }));
    let solvers = Solvers {
        narrow: &solver::<Plain, u32>(engine),
        wide: &solver::<Boxed, u64>(engine),
        float: takes_floats.then_some(&float),
    };
    answers::on_random_graphs(&solvers, promise);
    answers::in_edge_cases(&solvers, promise);
    limits::are_obeyed(solvers.wide);
}

//! The state registry: the one part of a search that knows the puzzle's types.
//!
//! It holds each state once. A search sees only node ids and the [keys](crate::puzzle::Key) of costs, and asks for a batch
//! of work at a time, so it is compiled once for all puzzles. What a batch gives does not depend on how many threads share it.

// Storing states.
mod arena;
mod batch;
mod budget;
mod fronts;
mod index;
mod keys;
mod layout;
mod node;
mod recycled;
mod table;
mod vectors;

// Asking the puzzle.
pub(crate) mod backward;
mod estimator;
mod expander;
mod sampler;

// Threads.
mod pool;
mod rounds;
mod sharing;

// The registry, from its typed side to the searches'.
mod direct;
mod facts;
mod inline;
mod metered;
mod parallel;
mod problem;
mod record;
mod sieve;
mod space;
mod states;
mod typed;

pub(crate) use batch::Batch;
pub(crate) use budget::{Account, Budget, Unlimited};
pub(crate) use direct::Direct;
pub use estimator::Estimator;
pub use expander::Expander;
pub(crate) use fronts::{Applicant, Fronts};
pub(crate) use index::Indexing;
pub(crate) use inline::Inline;
pub(crate) use keys::Keys;
pub(crate) use layout::{Layout, Values};
pub(crate) use metered::Metered;
pub use node::NodeId;
pub(crate) use pool::STACK_BYTES;
pub(crate) use problem::{Instance, Problem};
pub(crate) use record::{AnyRegistry, Registry};
pub(crate) use recycled::Recycled;
pub use rounds::{in_rounds, thread_count};
pub(crate) use sampler::{Role, Sampler};
pub(crate) use sieve::Sieve;
pub(crate) use space::{Edge, EdgeSink, Estimated, Informed, Parent, Space, Unweighted};
pub(crate) use states::{Child, Children, Direction, Evaluation, Options, Trail};
pub(crate) use table::Table;
pub(crate) use typed::Typed;
pub(crate) use vectors::{reserve, try_push};

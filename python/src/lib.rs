//! The extension module `puzzle_search._native`. The Python files beside it are the package's interface.
//!
//! A search of Python's own states stays on the calling thread, which holds the interpreter's lock throughout. A shipped puzzle
//! never touches Python, and runs without the lock.

mod call;
mod class;
mod closures;
mod encoding;
mod exact;
mod functions;
mod iterators;
mod number;
mod order;
mod raw;
mod recent;
mod scope;
mod shipped;
mod state;
mod support;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use super::class::run_class;
    #[pymodule_export]
    use super::functions::{
        astar, astar_bag, bfs, bfs_bidirectional, bfs_loop, dfs, dijkstra, dijkstra_all, dijkstra_bidirectional,
        idastar, iddfs, yen,
    };
    #[pymodule_export]
    use super::iterators::{Lazy, bfs_reach, dfs_reach, dijkstra_reach};
    #[pymodule_export]
    use super::scope::Leftovers;
    #[pymodule_export]
    use super::shipped::{Job, draw_texts, listings, main};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

//! Limits on puzzles that are hard on them: very many children, heavy states, and code that turns slow.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use puzzle_search::engines::*;
use puzzle_search::puzzle::{Dense, Reverse};
use puzzle_search::{Engine, Limits, Moves, Puzzle, Reason, Solver, Status};

/// Its token counts the states that exist.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Egg(u64, Vec<u8>, Arc<()>);

/// Nearly a tree, and as good as endless.
#[derive(Default)]
struct Brood {
    children: u64,
    heap_bytes: usize,
    hides_heap: bool,
    is_dense: bool,
    /// The calls of `moves` and of `heuristic` after which each takes a millisecond.
    fast_calls: [Option<usize>; 2],
    calls: [AtomicUsize; 2],
    token: Arc<()>,
    most_alive: AtomicUsize,
}

const EGGS: u64 = 1 << 29;
/// Their product is 1, modulo half of the eggs.
const FACTOR: u64 = 1_000_003;
const INVERSE: u64 = 142_711_403;

impl Brood {
    fn egg(&self, number: u64) -> Egg {
        Egg(number, vec![1; self.heap_bytes], Arc::clone(&self.token))
    }

    fn call(&self, which: usize) {
        if self.fast_calls[which].is_some_and(|fast| self.calls[which].fetch_add(1, Relaxed) >= fast) {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The goal and what leads to it are odd, and all that the start leads to is even.
    fn lay(&self, egg: &Egg, out: &mut impl Moves<u64, Egg>, step: fn(u64, u64) -> u64) {
        self.call(0);
        (0..self.children)
            .for_each(|child| out.add(child, self.egg(step(egg.0 / 2, child) % (EGGS / 2) * 2 + egg.0 % 2)));
        self.most_alive.fetch_max(Arc::strong_count(&self.token), Relaxed);
    }

    /// The states that it expanded.
    fn stop(&self, engine: impl Engine, limits: Limits, reason: Reason) -> u64 {
        let name = engine.name();
        let report = Solver::new(engine).limits(limits.nodes(100_000)).solve(self).unwrap();
        assert_eq!(report.status, Status::Stopped(reason), "{name}");
        report.effort.expanded
    }

    fn most_bytes(&self) -> usize {
        self.most_alive.swap(0, Relaxed) * (self.heap_bytes + size_of::<Egg>())
    }
}

impl Puzzle for Brood {
    type State = Egg;
    type Move = u64;
    type Cost = u32;

    fn start(&self) -> Egg {
        self.egg(0)
    }
    fn moves(&self, egg: &Egg, out: &mut impl Moves<u64, Egg>) {
        self.lay(egg, out, |number, child| number * FACTOR + child + 1);
    }
    fn is_goal(&self, egg: &Egg) -> bool {
        egg.0 == 1
    }
    fn heuristic(&self, _: &Egg) -> u32 {
        self.call(1);
        0
    }
    fn heap_bytes(&self, egg: &Egg) -> usize {
        if self.hides_heap { 0 } else { egg.1.capacity() }
    }
    fn dense(&self) -> Option<&impl Dense<Egg>> {
        self.is_dense.then_some(self)
    }
    fn reverse(&self) -> Option<&impl Reverse<Egg, u64>> {
        Some(self)
    }
}

impl Dense<Egg> for Brood {
    fn index_count(&self) -> usize {
        EGGS as usize
    }
    fn index(&self, egg: &Egg) -> usize {
        egg.0 as usize
    }
}

impl Reverse<Egg, u64> for Brood {
    fn goals(&self) -> Vec<Egg> {
        vec![self.egg(1)]
    }
    fn predecessors(&self, egg: &Egg, out: &mut impl Moves<u64, Egg>) {
        self.lay(egg, out, |number, child| (number + EGGS - child - 1) * INVERSE);
    }
}

const MEMORY: usize = 20_000_000;

fn memory_limit() -> Limits {
    Limits::default().memory(MEMORY as u64)
}

#[test]
fn memory_is_passed_by_at_most_one_states_children_and_any_number_of_threads_gets_to_use_it() {
    let brood = Brood { children: 1000, heap_bytes: 1000, ..Brood::default() };
    let fills_the_limit = |expanded: u64| {
        let bytes = brood.most_bytes();
        assert!(expanded > 8 && bytes < MEMORY + 2_000_000, "{expanded} states expanded, {bytes} bytes");
    };
    fills_the_limit(brood.stop(Bidirectional::default(), memory_limit(), Reason::Memory));
    for threads in [1, 4, 100] {
        fills_the_limit(brood.stop(AStar::default().threads(threads), memory_limit(), Reason::Memory));
        fills_the_limit(brood.stop(Bfs::default().threads(threads), memory_limit(), Reason::Memory));
    }
}

/// Elsewhere the other tests' growth would count too.
#[cfg(target_os = "linux")]
#[test]
fn a_heap_that_is_not_declared_still_counts() {
    let brood = Brood { children: 4, heap_bytes: 10_000, hides_heap: true, ..Brood::default() };
    for threads in [1, 4] {
        brood.stop(AStar::default().threads(threads), Limits::default().memory(3 * MEMORY as u64), Reason::Memory);
        // The search may also fill what other tests have freed, which adds nothing to the process.
        assert!(brood.most_bytes() < 15 * MEMORY);
    }
}

#[test]
fn a_dense_index_that_does_not_fit_gives_way_to_hashing() {
    let brood = Brood { children: 2, is_dense: true, ..Brood::default() };
    fn hashes(brood: &Brood, engine: impl Engine) {
        let limits = Limits::default().memory(8 * MEMORY as u64).nodes(100_000);
        let report = Solver::new(engine).limits(limits).solve(brood).unwrap();
        assert_eq!(report.status, Status::Stopped(Reason::Nodes));
        // Even a bit for each egg is over a third of the limit, though one shard's bits are not.
        assert!(report.effort.peak_bytes < EGGS / 8, "{} bytes", report.effort.peak_bytes);
    }
    for threads in [1, 8] {
        hashes(&brood, AStar::default().threads(threads));
        hashes(&brood, Bfs::default().threads(threads));
    }
}

/// A slow call sleeps, so their count shows an overshoot without timing anything.
#[test]
fn time_holds_when_the_moves_or_the_estimates_turn_slow() {
    fn holds(engine: impl Engine) {
        for (children, which, fast) in [(4, 0, 3000), (5000, 1, 0)] {
            let mut brood = Brood { children, ..Brood::default() };
            brood.fast_calls[which] = Some(fast);
            brood.stop(&engine, Limits::default().time(Duration::from_millis(100)), Reason::Time);
            let slow_calls = brood.calls[which].load(Relaxed).saturating_sub(fast);
            assert!(slow_calls <= 150, "{}: {slow_calls} slow calls", engine.name());
        }
    }
    holds(AStar::default());
    holds(IdaStar::default());
    holds(Beam::default());
    holds(Reference::default());
    holds(Expectimax::default().depth(2));
    holds(Mcts::default().iterations(8));
}

//! How the threads of one search keep out of each other's way.
//!
//! All search the same tree and share a table, as in ABDADA (Weill 1996). Each shows the states on its path. It puts off a move
//! that another is searching, and recalls any that is still below a state which it has finished.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::engine::Halt;
use crate::registry::in_rounds;

/// Other threads join a search after this many expansions.
pub(super) const SOLO_WORK: u64 = 5000;
/// States deeper than this are not shown.
pub(super) const SHOWN_PLIES: usize = 64;

#[repr(align(128))]
struct Path([AtomicU64; SHOWN_PLIES]);

#[repr(align(128))]
struct Member {
    /// The thread is to give up all that it does at this ply or deeper.
    recall: AtomicUsize,
    path: Path,
}

/// Runs `search` on a thread for each of the `parts`, and gives the first answer. A thread that ends, for whatever reason, recalls the others.
pub(super) fn race<T: Send, A: Send + Sync>(
    parts: &mut [T],
    search: impl Fn(Seat<'_>, &mut T) -> Result<Option<A>, Halt> + Sync,
) -> Result<Option<A>, Halt> {
    struct RecallAll<'a>(Seat<'a>);

    impl Drop for RecallAll<'_> {
        fn drop(&mut self) {
            self.0.recall_all();
        }
    }

    let member = |_| Member { recall: usize::MAX.into(), path: Path([const { AtomicU64::new(0) }; SHOWN_PLIES]) };
    let (all, found) = (Vec::from_iter((0..parts.len()).map(member)), OnceLock::new());
    let work = |(own, part): &mut (&Member, &mut T)| {
        let seat = RecallAll(Seat { own, all: &all });
        search(seat.0, part).map(|answer| _ = answer.map(|answer| found.set(answer)))
    };
    match &mut Vec::from_iter(all.iter().zip(parts))[..] {
        [alone] => work(alone)?,
        parts => in_rounds(parts, work, |_| Ok(ControlFlow::Break(())))?,
    }
    Ok(found.into_inner())
}

/// One thread's view. States are known by any 64 bits, since a mistake only wastes work.
#[derive(Clone, Copy)]
pub(super) struct Seat<'a> {
    own: &'a Member,
    all: &'a [Member],
}

impl<'a> Seat<'a> {
    #[inline(always)]
    pub fn is_alone(self) -> bool {
        self.all.len() == 1
    }

    #[inline(always)]
    pub fn is_recalled(self, ply: usize) -> bool {
        self.own.recall.load(Relaxed) <= ply
    }

    /// Whether the thread was recalled to just this ply, where it is to look its state up again.
    pub fn ends_recall(self, ply: usize) -> bool {
        self.own.recall.compare_exchange(ply, usize::MAX, Relaxed, Relaxed).is_ok()
    }

    pub fn recall_all(self) {
        self.all.iter().for_each(|member| member.recall.store(0, Relaxed));
    }

    fn others_at(self, ply: usize, state: u64) -> impl Iterator<Item = &'a Member> {
        let is_there = move |member: &&Member| member.path.0[ply].load(Relaxed) == !state;
        self.all.iter().filter(move |&member| !std::ptr::eq(member, self.own)).filter(is_there)
    }

    pub fn is_taken(self, ply: usize, state: u64) -> bool {
        self.others_at(ply, state).next().is_some()
    }

    pub fn enter(self, ply: usize, state: u64) {
        self.own.path.0[ply].store(!state, Relaxed);
    }

    pub fn leave(self, ply: usize) {
        self.own.path.0[ply].store(0, Relaxed);
    }

    /// Tells those that are at or below a state that its answer is in the table.
    pub fn finish(self, ply: usize, state: u64) {
        self.others_at(ply, state).for_each(|member| _ = member.recall.fetch_min(ply, Relaxed));
    }
}

//! The state of least guess, for a depth-first walk that may end without a route.

use crate::Puzzle;
use crate::engine::Context;
use crate::puzzle::{Arithmetic, Key};
use crate::search::Waiting;

pub(super) struct Nearest<P: Puzzle> {
    /// 0 if nobody wants the closest state.
    least_guess: Key,
    /// The node that had it. The way there is copied only when the walk is about to leave it.
    node: Option<Waiting<P::State, P::Cost>>,
}

impl<P: Puzzle> Nearest<P> {
    pub fn new(context: &Context) -> Self {
        Self { least_guess: if context.wants_closest() { Key::MAX } else { 0 }, node: None }
    }

    /// Call with each node, while `path` still leads through the one before.
    #[inline(always)]
    pub fn enter(&mut self, (puzzle, context): (&P, &Context), path: &[P::State], node: &Waiting<P::State, P::Cost>) {
        if self.least_guess > 0 {
            self.look_at((puzzle, context), path, node);
        }
    }

    #[cold]
    fn look_at(&mut self, (puzzle, context): (&P, &Context), path: &[P::State], node: &Waiting<P::State, P::Cost>) {
        let guess = puzzle.guess(&node.state).key();
        if guess < self.least_guess {
            (self.least_guess, self.node) = (guess, Some(node.clone()));
        }
        // A guess of 0 ends the looking, so nothing else would notice when the path changes.
        if self.least_guess == 0 || self.node.as_ref().is_some_and(|closest| node.depth < closest.depth) {
            self.offer((puzzle, context), path);
        }
    }

    /// Call when the walk pauses.
    pub fn offer(&mut self, (puzzle, context): (&P, &Context), path: &[P::State]) {
        if let Some(Waiting { state, depth, .. }) = self.node.take() {
            context.offer_closest(puzzle, path[..depth as usize].iter().cloned().chain([state]).collect());
        }
    }
}

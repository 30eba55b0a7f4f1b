//! How an engine hands in what it has found before it ends, so that no halt loses it.

use std::any::Any;
use std::sync::Arc;

use super::replay::{RouteOf, replay_from_any};
use super::{Choice, Context, Guide, Halt, Reason, Route, try_copy};
use crate::puzzle::Arithmetic;
use crate::{Cost, Puzzle};

impl Context {
    /// Hands in a route from one of the `starts`, for a search that goes on. Returns its cost, or `None` if it is beyond
    /// the limit on depth or cost.
    ///
    /// The caller's callback and the progress line see each route that is cheaper than the last. The cheapest that was
    /// offered replaces a costlier unproved claim, and is the [`best_so_far`](crate::Report::best_so_far) of a stopped search.
    pub fn offer_route<P: Puzzle>(
        &self,
        puzzle: &P,
        starts: &[P::State],
        states: Vec<P::State>,
    ) -> Result<Option<P::Cost>, Halt> {
        let route = replay_from_any(puzzle, starts, states)?;
        Ok(self.refusal(&route).is_none().then(|| self.keep_route::<P>(route)))
    }

    /// The limit that a route is beyond, if any.
    #[inline]
    pub(crate) fn refusal<S, M, C: Cost>(&self, route: &Route<S, M, C>) -> Option<Reason> {
        let too_long = (!self.allows_depth(route.moves.len())).then_some(Reason::Depth);
        too_long.or((!self.allows_cost(route.cost)).then_some(Reason::Cost))
    }

    /// Offers a route that was replayed and is within the limits.
    pub(crate) fn keep_route<P: Puzzle>(&self, route: RouteOf<P>) -> P::Cost {
        let cost = route.cost;
        let hear = |route: &dyn Any| self.setup.on_route.iter().for_each(|on_route| on_route(route));
        if self.findings().route.offer((cost.key(), cost.to_f64()), Box::new(route), &hear) {
            self.setup.on_progress.iter().for_each(|on_progress| on_progress(&self.progress()));
        }
        cost
    }

    /// Whether the caller has a callback for routes.
    #[inline]
    pub(crate) fn is_watched(&self) -> bool {
        self.setup.on_route.is_some()
    }

    /// Whether there is a limit on time or nodes.
    pub(crate) fn is_limited(&self) -> bool {
        self.limits().time.is_some() || self.limits().nodes.is_some()
    }

    /// Whether the caller could end the search before it has an answer.
    pub(crate) fn may_be_stopped(&self) -> bool {
        self.is_limited() || self.limits().memory.is_some() || self.cancel().is_some()
    }

    /// Whether the caller wants to know how near a search without a route came.
    #[inline]
    pub fn wants_closest(&self) -> bool {
        self.setup.wants_closest
    }

    pub(super) fn wants_advice(&self) -> bool {
        self.setup.wants_advice
    }

    /// Hands in the states from a start to the state of least [guess](Puzzle::guess) that the search has met.
    pub fn offer_closest<P: Puzzle>(&self, puzzle: &P, states: Vec<P::State>) {
        if let Some(guess) = states.last().map(|last| puzzle.guess(last)) {
            self.findings().closest.offer((guess.key(), guess.to_f64()), Box::new(states), &|_| {});
        }
    }

    /// Says which engine ran in this one's place.
    pub(crate) fn offer_choice(&self, choice: Choice) {
        if let Ok(mut known) = self.findings().choice.lock() {
            *known = Some(choice);
        }
    }

    #[inline]
    pub(crate) fn take_choice(&self) -> Option<Choice> {
        self.findings.get()?.choice.lock().ok()?.take()
    }

    #[inline]
    pub(crate) fn guide(&self) -> Option<Arc<Guide>> {
        self.findings.get()?.guide.lock().ok()?.clone()
    }

    pub(crate) fn replace_guide(&self, new: Option<Arc<Guide>>) -> Option<Arc<Guide>> {
        std::mem::replace(&mut *self.findings().guide.lock().ok()?, new)
    }

    /// Notes a state with this hash, and says whether it is new.
    pub(crate) fn note_walked(&self, hash: u64) -> bool {
        self.findings().walked.lock().is_ok_and(|mut walked| walked.insert(hash))
    }

    /// Notes the bytes of a state with this hash, and gives those of the last one.
    pub(crate) fn swap_packed(&self, hash: u64, bytes: Vec<u8>) -> Option<Vec<u8>> {
        self.findings().packed.lock().ok()?.insert(hash, bytes)
    }

    #[inline]
    pub(crate) fn offered_route<P: Puzzle>(&self) -> Result<Option<RouteOf<P>>, Reason> {
        self.findings.get().and_then(|findings| findings.route.read(RouteOf::<P>::try_clone)).transpose()
    }

    /// The sort key of that route's cost.
    pub(crate) fn offered_cost(&self) -> Option<u64> {
        self.findings.get()?.route.key()
    }

    pub(crate) fn offered_closest<P: Puzzle>(&self) -> Option<Vec<P::State>> {
        self.findings.get()?.closest.read(|states: &Vec<P::State>| try_copy(states))?.ok()
    }
}

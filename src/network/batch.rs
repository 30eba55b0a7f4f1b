//! What the searches of one solver, or of one command, keep of their network.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard};

use super::atlas::{Atlas, AtlasOf};
use super::guide::Method;
use super::listing::{Listing, Scope, list};
use crate::Puzzle;
use crate::engine::{Context, Halt};
use crate::machine::lock;
use crate::puzzle::{Fingerprint, Network};

/// What `Auto` has learnt from the queries so far. Each array is for a plain search, for landmarks and for a hierarchy.
#[derive(Clone, Default)]
pub(crate) struct Record {
    pub queries: u64,
    /// A fading mean of the work of a query, where that has been seen.
    pub works: [Option<f64>; 3],
    /// Whether preparing has been begun. It is not tried twice.
    pub are_tried: [bool; 3],
    /// The graph is known to have more states than this.
    pub exceeds_states: u64,
    /// Why the last preparation was thought to pay.
    pub reason: String,
}

struct Kept<S, M> {
    listing: Option<Arc<Listing<S, M>>>,
    atlas: Option<Arc<Atlas<S, M>>>,
}

/// All that decides whether two puzzles have one graph: the identity, the type of cost, and whether there are subgoals.
type Subject = (Fingerprint, TypeId, bool);

pub(crate) struct Batch<S, M> {
    subject: Mutex<Option<Subject>>,
    kept: Mutex<Kept<S, M>>,
    record: Mutex<Record>,
}

impl<S: Send + Sync + 'static, M: Send + Sync + 'static> Batch<S, M> {
    /// That of the last search if this puzzle is on the same network. Otherwise a new one takes its place.
    pub fn of<P: Puzzle<State = S, Move = M>>(puzzle: &P, context: &Context) -> Arc<Self> {
        let identity = context.shared_tables().and_then(|_| puzzle.network()?.identity());
        let subject = identity.map(|identity| (identity, TypeId::of::<P::Cost>(), puzzle.subgoals().is_some()));
        let mut last = context.shared_tables().filter(|_| subject.is_some()).map(|shared| shared.lock_network());
        let known = last.as_ref().and_then(|last| Option::clone(last)?.downcast::<Self>().ok());
        let batch = known.filter(|known| *lock(&known.subject) == subject).unwrap_or_else(|| {
            let kept = Mutex::new(Kept { listing: None, atlas: None });
            Arc::new(Self { subject: Mutex::new(None), kept, record: Mutex::default() })
        });
        // The next puzzle is likely to share this very fingerprint, and then no bytes are compared.
        *lock(&batch.subject) = subject;
        last.iter_mut().for_each(|last| **last = Some(batch.clone()));
        batch
    }

    /// Whether a later search could gain from it.
    pub fn is_shared(&self) -> bool {
        lock(&self.subject).is_some()
    }

    pub fn record(&self) -> MutexGuard<'_, Record> {
        lock(&self.record)
    }

    pub fn atlas(&self) -> Option<Arc<Atlas<S, M>>> {
        lock(&self.kept).atlas.clone()
    }

    pub fn listing(&self) -> Option<Arc<Listing<S, M>>> {
        lock(&self.kept).listing.clone()
    }

    /// Lists the graph, unless that has been done.
    pub fn list<P: Puzzle<State = S, Move = M>>(
        &self,
        (puzzle, starts): (&P, &[S]),
        most_states: u64,
        context: &Context,
    ) -> Result<Arc<Listing<S, M>>, Halt> {
        let list = || list(puzzle, starts, Scope { may_link: true, most_states }, context).map(Arc::new);
        let listing = self.listing().map_or_else(list, Ok)?;
        lock(&self.kept).listing = Some(Arc::clone(&listing));
        Ok(listing)
    }

    /// Prepares the graph, in place of whatever was made of it before.
    pub fn prepare<P: Puzzle<State = S, Move = M>>(
        &self,
        instance: (&P, &[S]),
        (method, most_states): (Method, u64),
        context: &Context,
    ) -> Result<Arc<AtlasOf<P>>, Halt> {
        let atlas = Arc::new(Atlas::new(self.list(instance, most_states, context)?, method, context)?);
        lock(&self.kept).atlas = Some(Arc::clone(&atlas));
        Ok(atlas)
    }

    /// Frees the graph, and what was made of it.
    pub fn forget(&self) {
        *lock(&self.kept) = Kept { listing: None, atlas: None };
    }
}

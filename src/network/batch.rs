//! What the searches of one solver, or of one command, keep of their network.

use std::any::TypeId;
use std::sync::{Arc, Mutex, MutexGuard};

use super::atlas::{Atlas, AtlasOf};
use super::guide::Method;
use super::listing::{Listing, Scope, list};
use super::record::Record;
use crate::Puzzle;
use crate::engine::{Context, Halt};
use crate::machine::lock;
use crate::puzzle::{Fingerprint, Network};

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
    /// One that no other search has.
    pub fn new() -> Self {
        Self {
            subject: Mutex::new(None),
            kept: Mutex::new(Kept { listing: None, atlas: None }),
            record: Mutex::default(),
        }
    }

    /// That of the last search if this puzzle is on the same network, or else a new one in its place. `None` if no other search could gain,
    /// or if this one `may_skip` and is a batch by itself.
    pub fn shared<P: Puzzle<State = S, Move = M>>(puzzle: &P, may_skip: bool, context: &Context) -> Option<Arc<Self>> {
        let (shared, is_last) = (context.shared_tables()?, context.searches_to_come() == Some(0));
        // A large identity takes a while to make.
        if may_skip && is_last && shared.lock_network().is_none() {
            return None;
        }
        let subject = Some((puzzle.network()?.identity()?, TypeId::of::<P::Cost>(), puzzle.subgoals().is_some()));
        let mut last = shared.lock_network();
        let known = last.take().and_then(|last| last.downcast::<Self>().ok());
        let batch = known.filter(|known| *lock(&known.subject) == subject).unwrap_or_else(|| Arc::new(Self::new()));
        // The next puzzle is likely to share this very fingerprint, and then no bytes are compared.
        *lock(&batch.subject) = subject;
        *last = Some(batch.clone());
        Some(batch)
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

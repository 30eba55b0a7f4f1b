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

/// All that decides whether two puzzles have one graph: the identity, the type of cost, and whether it has links.
type Subject = (Fingerprint, TypeId, bool);

pub(crate) struct Batch<S, M> {
    may_link: bool,
    subject: Mutex<Option<Subject>>,
    kept: Mutex<Kept<S, M>>,
    record: Mutex<Record>,
}

impl<S: Send + Sync + 'static, M: Send + Sync + 'static> Batch<S, M> {
    /// One that no other search has. It lists only the puzzle's subgoals if it `may_link`.
    pub fn new(may_link: bool) -> Arc<Self> {
        let kept = Mutex::new(Kept { listing: None, atlas: None });
        Arc::new(Self { may_link, subject: Mutex::new(None), kept, record: Mutex::default() })
    }

    pub fn shared_or_new<P: Puzzle<State = S, Move = M>>(puzzle: &P, may_link: bool, context: &Context) -> Arc<Self> {
        Self::shared(puzzle, may_link, context).unwrap_or_else(|| Self::new(may_link))
    }

    /// That of the last search if this puzzle is on the same network, or else a new one in its place. `None` if no other search could gain.
    pub fn shared<P: Puzzle<State = S, Move = M>>(puzzle: &P, may_link: bool, context: &Context) -> Option<Arc<Self>> {
        let (shared, has_links) = (context.shared_tables()?, may_link && puzzle.subgoals().is_some());
        // A large identity takes a while to make.
        if context.searches_to_come() == Some(0) && shared.lock_network().is_none() {
            return None;
        }
        let subject = Some((puzzle.network()?.identity()?, TypeId::of::<P::Cost>(), has_links));
        let mut last = shared.lock_network();
        let known = last.take().and_then(|last| last.downcast::<Self>().ok());
        let batch = known.filter(|known| *lock(&known.subject) == subject).unwrap_or_else(|| Self::new(has_links));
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
        let list = || list(puzzle, starts, Scope { may_link: self.may_link, most_states }, context).map(Arc::new);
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

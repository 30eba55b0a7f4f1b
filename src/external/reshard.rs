//! Shares a checkpoint out anew, for another number of processes.
//!
//! Every run of every old share is dealt to its states' new owners, who merge the runs that have the same label. All the processes
//! go through the labels in order, a little in each round, so that neither memory nor disk holds much that is on its way.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::files::Kind;
use super::merge::Job;
use super::mergers::Mergers;
use super::parcel::{Parcel, dealt_size, pack};
use super::position::{Position, Waiting};
use super::rules::{Bucket, Method};
use super::seen::Closed;
use super::store::{Run, Store};
use super::team::Team;
use crate::engine::{Halt, guarded};

/// What a parcel counts for beside its states, so that a round of narrow layers is small too.
const PARCEL_BYTES: usize = 1024;

/// What a run is to its position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Label {
    /// The layers of the trail, the last of which is the frontier. A count has only that.
    Layer {
        place: u64,
        cost: u64,
    },
    Seen(Group),
    Open {
        bucket: Bucket,
        depth: u64,
    },
}

/// The estimate under which states count as seen, and their highest total.
type Group = (Option<u64>, u64);

/// A run's label; the group that it also belongs to, if it is a layer; and its number among the sender's runs.
type Address = (Label, Option<Group>, u64);

type Runs<'a> = Box<dyn Iterator<Item = Result<(Label, Option<Group>, Arc<Run>), Halt>> + 'a>;

#[derive(Serialize, Deserialize)]
struct Note {
    parcels: Vec<Vec<u8>>,
    /// The first label of which the sender has more.
    next: Option<Label>,
}

/// This process's new share. It has read the `old` shares, which may be none.
pub(super) fn reshard(old: &[Position], method: Method, store: &Store, team: Team<'_>) -> Result<Position, Halt> {
    // The old files must stay as they are until the new checkpoint stands.
    store.files.roll_all();
    let known = old.first().filter(|_| team.rank == 0).map(|first| (first.tally.clone(), first.seen.fall));
    let (tally, fall) = team.all_gather(Ok(known))?.swap_remove(0).expect("the first rank's share");
    let mut builder = Builder {
        position: Position::new(tally, store),
        method,
        store,
        mergers: Mergers::new(store, (team.context, team.alarm), &|| ()),
        pending: BTreeMap::new(),
    };
    builder.position.seen.fall = fall;

    let sources = old.iter().map(|position| runs_of(position, method, store)).collect();
    let mut dealer = Dealer { store, team, sources, queue: BTreeMap::new(), runs: 0 };
    let (mut taken, mut least) = ((0..old.len()).try_for_each(|source| dealer.refill(source)), None);
    loop {
        let notes = team.all_to_all(taken.and_then(|()| dealer.deal(least)))?;
        least = notes.iter().filter_map(|note| note.next).min();
        taken = guarded(|| builder.take(&notes, least));
        if least.is_none() {
            return team.barrier(taken.map(|()| builder.position));
        }
    }
}

/// In the order of their labels. A layer that is also among the seen is sent once, so that it is stored once.
fn runs_of<'a>(position: &'a Position, method: Method, store: &'a Store) -> Runs<'a> {
    let Position { tally, frontier, is_frontier_in_trail, open, seen, trail } = position;
    let frontier = Some(frontier).filter(|_| method == Method::Count || !is_frontier_in_trail);
    let mut groups = BTreeMap::new();
    for (&estimate, group) in &seen.groups {
        groups.extend(group.iter().map(|Closed { total, run }| (Arc::as_ptr(run), ((estimate, *total), run))));
    }
    let in_layers = trail.wide.iter().chain(frontier).filter_map(|run| groups.remove_entry(&Arc::as_ptr(run)));
    let in_layers: BTreeMap<_, _> = in_layers.collect();

    let layers = trail.layers(store).chain(frontier.map(|run| Ok((tally.bucket.cost, Arc::clone(run)))));
    let layers = (0..).zip(layers).map(move |(place, layer)| {
        let group_of = |run: &Arc<Run>| in_layers.get(&Arc::as_ptr(run)).map(|&(group, _)| group);
        layer.map(|(cost, run)| (Label::Layer { place, cost }, group_of(&run), run))
    });
    let mut others: Vec<_> = groups.into_values().map(|(group, run)| (Label::Seen(group), run)).collect();
    for (&bucket, Waiting { depth, runs }) in open {
        others.extend(runs.iter().map(|run| (Label::Open { bucket, depth: *depth }, run)));
    }
    others.sort_by_key(|&(label, _)| label);
    Box::new(layers.chain(others.into_iter().map(|(label, run)| Ok((label, None, Arc::clone(run))))))
}

/// The side that sends.
struct Dealer<'a> {
    store: &'a Store,
    team: Team<'a>,
    sources: Vec<Runs<'a>>,
    /// Each source's run at hand, and how many of its blocks are dealt.
    queue: BTreeMap<(Label, usize), (Address, Arc<Run>, usize)>,
    runs: u64,
}

impl Dealer<'_> {
    fn refill(&mut self, source: usize) -> Result<(), Halt> {
        if let Some((label, group, run)) = self.sources[source].next().transpose()? {
            self.runs += 1;
            self.queue.insert((label, source), ((label, group, self.runs), run, 0));
        }
        Ok(())
    }

    fn next_label(&self) -> Option<Label> {
        self.queue.first_key_value().map(|(&(label, _), _)| label)
    }

    /// A note for each process. It has no parcels while some other is behind this one, at the `least` label.
    fn deal(&mut self, least: Option<Label>) -> Result<Vec<Note>, Halt> {
        self.team.context.check()?;
        let (store, size) = (self.store, self.team.size);
        let (mut parcels, mut shares) = (vec![Vec::new(); size], vec![store.keys(); size]);
        let (mut keys, mut bytes) = (store.keys(), Vec::new());
        let mut room = if self.next_label() == least { dealt_size(size, store) / 2 } else { 0 };
        while room > 0
            && let Some(mut first) = self.queue.first_entry()
        {
            let (address, run, dealt) = first.get_mut();
            while room > 0 && *dealt < run.blocks.len() {
                keys.decode(run.blocks[*dealt].read(&mut bytes)?);
                keys.deal(0..keys.len(), &mut shares);
                (*dealt, room) = (*dealt + 1, room.saturating_sub(keys.size()));
            }
            // Even an empty parcel is sent, since every process must have every layer.
            for (share, parcels) in shares.iter_mut().zip(&mut parcels) {
                parcels.push(pack(*address, share, store));
                share.clear();
            }
            room = room.saturating_sub(size * PARCEL_BYTES);
            if *dealt == run.blocks.len() {
                let ((_, source), _) = first.remove_entry();
                self.refill(source)?;
            }
        }
        Ok(parcels.into_iter().map(|parcels| Note { parcels, next: self.next_label() }).collect())
    }
}

/// The runs of one label that have come so far, by sender and number.
#[derive(Default)]
struct Pending {
    group: Option<Group>,
    runs: BTreeMap<(usize, u64), Run>,
}

/// The side that receives.
struct Builder<'a> {
    position: Position,
    method: Method,
    store: &'a Store,
    mergers: Mergers<'a>,
    pending: BTreeMap<Label, Pending>,
}

impl Builder<'_> {
    /// Stores the parcels, and places the runs of all the labels before the `least` that is still to come.
    fn take(&mut self, notes: &[Note], least: Option<Label>) -> Result<(), Halt> {
        for (sender, note) in notes.iter().enumerate() {
            for ((label, group, number), parcel) in note.parcels.iter().map(|bytes| Parcel::open::<Address>(bytes)) {
                let pending = self.pending.entry(label).or_default();
                pending.group = pending.group.max(group);
                parcel
                    .append_to(pending.runs.entry((sender, number)).or_insert_with(|| self.store.run()), self.store)?;
            }
        }
        while let Some(first) =
            self.pending.first_entry().filter(|first| least.is_none_or(|least| *first.key() < least))
        {
            let (label, pending) = first.remove_entry();
            self.place(label, pending)?;
            self.store.files.roll();
        }
        Ok(())
    }

    fn place(&mut self, label: Label, Pending { group, runs }: Pending) -> Result<(), Halt> {
        let kind = match label {
            Label::Layer { .. } => Kind::Closed,
            Label::Seen(_) => Kind::Merged,
            Label::Open { .. } => Kind::Open,
        };
        let job = Job { runs: &Vec::from_iter(runs.values()), known: &[], kind, block_size: self.store.block_size() };
        let run = self.mergers.merge(job)?;
        match label {
            Label::Layer { cost, .. } => self.add_layer(cost, group, Arc::new(run))?,
            Label::Seen(group) => self.add_seen(group, &Arc::new(run)),
            Label::Open { bucket, depth } if run.len > 0 => _ = self.position.add_open(bucket, depth, run),
            Label::Open { .. } => {}
        }
        Ok(())
    }

    fn add_layer(&mut self, cost: u64, group: Option<Group>, run: Arc<Run>) -> Result<(), Halt> {
        if let Some(group) = group {
            self.add_seen(group, &run);
        }
        if self.method != Method::Count {
            self.position.trail.push(cost, &run, self.store)?;
        }
        // An empty frontier is in no trail.
        if self.position.tally.states > 0 {
            self.position.frontier = run;
        }
        Ok(())
    }

    fn add_seen(&mut self, (estimate, total): Group, run: &Arc<Run>) {
        if run.len > 0 {
            self.position.seen.groups.entry(estimate).or_default().push(Closed { total, run: Arc::clone(run) });
        }
    }
}

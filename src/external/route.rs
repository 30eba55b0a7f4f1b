//! Recovers a route without links to parents: going back through the layers, each state's parent is looked for again.

use std::ops::ControlFlow::{Break, Continue};

use super::files::Kind;
use super::keys::{Keys, Spare};
use super::merge::Merger;
use super::packed::Packed;
use super::rules::{Children, Expand, Method, Reached, Rules};
use super::store::{Run, Store};
use super::tasks::{Tasks, in_parallel, threads_for};
use super::team::Team;
use super::trail::{Layer, Trail};
use crate::engine::{Alarm, Error, Halt, guarded};

/// Expanding this many states is as quick as listing predecessors.
const FEW_STATES: usize = 4;

/// The states from `goal` back to a start.
pub(super) fn recover(
    goal: &Reached,
    trail: &Trail,
    (rules, store, team): (&dyn Rules, &Store, Team<'_>),
) -> Result<Packed, Halt> {
    let context = team.context.without_limit_on_nodes();
    let (mut merger, mut expander) = (Merger::new(store), rules.expander(&context));
    let mut finders: Vec<_> = (0..store.budget.threads).map(|_| Finder::new(rules.expander(&context), store)).collect();
    let mut find_parent = |layer: &Run, cost, child: &Reached| {
        let finders = &mut finders[..threads_for(layer.len, store, &context)];
        let tasks = Tasks::blocks_of(layer, finders.len());
        in_parallel(finders, |finder| team.alarm.watch(|| finder.search((layer, cost), &tasks, child, team.alarm)))?;
        let first = finders.iter_mut().filter_map(|finder| finder.found.take()).min();
        Ok(first.map(|(_, state)| Reached { cost, state }))
    };
    let (starts, traits) = (rules.starts()?.states, rules.traits());
    let is_start = |reached: &Reached| reached.cost == 0 && starts.iter().any(|start| start == reached.state);

    // Where the puzzle can say which states might be the parent, only those need be tried.
    let mut suspects_of = |child: &[u8]| -> Result<Option<Keys>, Halt> {
        let mut states = rules.predecessors(child);
        if states.is_none() && traits.is_reversible && traits.method == Method::Bfs {
            let (mut parent, mut children) = (Packed::default(), Children::default());
            parent.push(child);
            expander.expand(&parent, (0, 1), 0, &mut children)?;
            states = Some(children.states);
        }
        Ok(states.map(|states| {
            let mut keys = store.keys();
            keys.read(&states, 0..states.len());
            keys.sort(&mut Spare::default());
            keys
        }))
    };

    let (mut route, mut child, mut suspects) = (Packed::default(), goal.clone(), None);
    let (mut keys, mut bytes) = (store.keys(), Vec::new());
    route.push(&child.state);
    trail.go_back(&mut |cost, layer| {
        if cost > child.cost {
            return Ok(Continue(()));
        }
        let find = || {
            match layer {
                Layer::Narrow(block) => keys.decode(block),
                Layer::Wide(_) => keys.clear(),
            }
            if suspects.is_none() && (keys.len() > FEW_STATES || matches!(layer, Layer::Wide(_))) {
                suspects = suspects_of(&child.state)?;
            }
            let mut narrow = store.run();
            match (layer, &suspects) {
                (Layer::Wide(run), None) => return find_parent(run, cost, &child),
                (Layer::Wide(run), Some(suspects)) => keys = merger.found_in(run, suspects)?,
                (Layer::Narrow(_), Some(suspects)) => keys = keys.among(suspects),
                (Layer::Narrow(_), None) => {}
            }
            store.extend(&mut narrow, &keys, (Kind::Open, store.block_size()), &mut bytes)?;
            find_parent(&narrow, cost, &child)
        };
        if let Some(parent) = team.all_gather(guarded(find))?.into_iter().flatten().next() {
            route.push(&parent.state);
            (child, suspects) = (parent, None);
        }
        Ok(if is_start(&child) { Break(()) } else { Continue(()) })
    })?;
    if is_start(&child) {
        return Ok(route);
    }
    let why =
        "a state's parent is not found again, so the moves, the predecessors or the packing are wrong; run `check`";
    Err(Error::BadPuzzle(why.to_owned()).into())
}

/// One thread's search of a layer for a parent.
struct Finder<'a> {
    expander: Box<dyn Expand + 'a>,
    parents: Keys,
    packed: Packed,
    bytes: Vec<u8>,
    children: Children,
    /// The parent, and the block that it is in.
    found: Option<(usize, Vec<u8>)>,
}

impl<'a> Finder<'a> {
    fn new(expander: Box<dyn Expand + 'a>, store: &Store) -> Self {
        let (packed, bytes, children) = Default::default();
        Self { expander, parents: store.keys(), packed, bytes, children, found: None }
    }

    /// Looks in a layer of this `cost` for the first state that has a move to `child` at the child's cost.
    fn search(
        &mut self,
        (layer, cost): (&Run, u64),
        tasks: &Tasks,
        child: &Reached,
        alarm: &Alarm,
    ) -> Result<(), Halt> {
        let Self { expander, parents, packed, bytes, children, found } = self;
        for block in std::iter::from_fn(|| tasks.take()).flatten() {
            alarm.check()?;
            parents.decode(layer.blocks[block].read(bytes)?);
            let parents = parents.packed(packed);
            for at in 0..parents.len() {
                expander.expand(parents, (at, at + 1), cost, children)?;
                let is_child = |(place, state)| state == child.state && children.cost(place, cost) == child.cost;
                if children.states.iter().enumerate().any(is_child) {
                    *found = Some((block, parents.get(at).to_vec()));
                    tasks.end();
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

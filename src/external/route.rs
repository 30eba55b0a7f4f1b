//! Recovers a route without links to parents: going back through the layers, each state's parent is looked for again.

use std::ops::ControlFlow::{Break, Continue};

use super::files::Kind;
use super::keys::{Keys, Spare};
use super::packed::Packed;
use super::rules::{Children, Method, Rules};
use super::store::Store;
use super::team::{Team, guarded};
use super::trail::{Layer, Trail};
use super::workers::{Reached, Workers};
use crate::engine::{Error, Halt};

/// Expanding this many states is as quick as listing predecessors.
const FEW_STATES: usize = 4;

/// The states from `goal` back to a start.
pub(super) fn recover(
    goal: &Reached,
    trail: &Trail,
    (rules, store, team): (&dyn Rules, &Store, Team<'_>),
) -> Result<Packed, Halt> {
    let context = team.context.without_limit_on_nodes();
    let (mut workers, mut expander) = (Workers::new(rules, store, team, &context), rules.expander(&context));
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
                (Layer::Wide(run), None) => return workers.find_parent(run, cost, &child),
                (Layer::Wide(run), Some(suspects)) => keys = workers.found_in(run, suspects)?,
                (Layer::Narrow(_), Some(suspects)) => keys = keys.among(suspects),
                (Layer::Narrow(_), None) => {}
            }
            store.extend(&mut narrow, &keys, (Kind::Open, store.block_size()), &mut bytes)?;
            workers.find_parent(&narrow, cost, &child)
        };
        if let Some(parent) = team.agree(guarded(find))?.into_iter().flatten().next() {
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

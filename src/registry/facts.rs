//! Children with their [`Features`], for a search that stores only the novel ones.

use std::fmt::Debug;

use super::expander::list_children;
use super::states::{Child, Children, Facts, Known, Value};
use super::{Evaluation, NodeId, Parent, Typed};
use crate::Puzzle;
use crate::engine::{Error, Halt, Meter, Reason};
use crate::puzzle::{Arithmetic, Features, Key, if_offered};

#[expect(private_interfaces, reason = "only the registry calls these")]
impl<P: Puzzle> Facts for Typed<'_, P> {
    fn fact_count(&self) -> usize {
        self.rules.puzzle.features().map_or(0, Features::fact_count)
    }

    fn facts(&self, node: NodeId, facts: &mut Vec<u32>) -> Result<(), Halt> {
        if_offered(self.rules.puzzle.features(), |own| list_facts(own, &self.table.state(node), facts))
            .unwrap_or(Ok(()))
    }

    fn list(&mut self, parent: Parent<Key>, out: &mut Children, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let (rules, listed) = (&self.rules, &mut self.listed);
        let list = |features| {
            let (state, so_far) = (self.table.state(parent.node), P::Cost::from_key(parent.cost));
            listed.clear();
            out.all.clear();
            out.facts.clear();
            list_children::<P, false>((rules.puzzle, rules.uses_symmetry), &state, so_far, meter, |_, child, cost| {
                out.all.push(Child { place: listed.len(), cost: cost.key(), guess: 0, is_goal: false, facts: 0..0 });
                listed.push(child.into_owned());
            })?;
            let mut facts = Vec::with_capacity(64);
            for (child, state) in out.all.iter_mut().zip(listed) {
                meter.check()?;
                Value { estimate: child.guess, is_goal: child.is_goal } = match rules.evaluation {
                    Evaluation::Guess => rules.evaluate(state)?,
                    _ => Value { estimate: 0, is_goal: rules.puzzle.is_goal(state) },
                };
                list_facts(features, state, &mut facts)?;
                child.facts = out.facts.len()..out.facts.len() + facts.len();
                out.facts.extend(&facts);
            }
            Ok(())
        };
        if_offered(rules.puzzle.features(), list).unwrap_or(Err(Reason::Incomplete.into()))
    }

    fn is_stored(&self, place: usize) -> bool {
        if_offered(self.rules.puzzle.features(), |_| self.table.find(&self.listed[place])).flatten().is_some()
    }

    fn keep(&mut self, place: usize, known: &mut Known, meter: &mut Meter<'_>) -> Result<(NodeId, bool), Halt> {
        if_offered(self.rules.puzzle.features(), |_| self.store(self.listed[place].clone(), known, meter))
            .unwrap_or(Err(Reason::Incomplete.into()))
    }
}

#[inline]
fn list_facts<S: Debug>(features: &impl Features<S>, state: &S, facts: &mut Vec<u32>) -> Result<(), Halt> {
    facts.clear();
    features.facts(state, facts);
    // Comparisons of 32 bits, with no early exit, become vector instructions.
    let count = u32::try_from(features.fact_count());
    let is_in_range = count.map_or(true, |count| facts.iter().fold(true, |all, &fact| all & (fact < count)));
    let out_of_range = || Error::BadPuzzle(format!("a fact of {state:?} is not below `fact_count`")).into();
    if is_in_range { Ok(()) } else { Err(out_of_range()) }
}

//! The states that no other dominates, as in didp-rs (Kuroiwa and Beck 2023).

use std::collections::hash_map;

use super::reserve;
use crate::engine::Reason;
use crate::machine::{HashMap, hash_of};
use crate::puzzle::{Dominance, Key};

/// A state with the cost of the way to it, and whatever its search knows it by.
struct Member<S> {
    state: S,
    cost: Key,
    tag: u32,
}

/// The undominated states of one key, in order of cost. Most keys have one, which then needs no allocation.
enum Front<S> {
    One(Member<S>),
    Many(Vec<Member<S>>),
}

/// A front for each key, found by the key's hash.
pub(crate) struct Fronts<S> {
    fronts: HashMap<u64, Front<S>>,
    /// What the fronts of many, and the states, hold on the heap.
    owned_bytes: usize,
}

/// A state that asks to join its front.
pub(crate) struct Applicant<'s, S> {
    pub state: &'s S,
    /// That of its key.
    pub hash: u64,
    pub cost: Key,
    pub tag: u32,
    pub heap_bytes: usize,
}

impl<'s, S> Applicant<'s, S> {
    #[inline(always)]
    pub fn new(dominance: &impl Dominance<S>, state: &'s S, cost: Key, heap_bytes: usize) -> Self {
        Self { state, hash: hash_of(&dominance.key(state)), cost: dominance.standing(state, cost), tag: 0, heap_bytes }
    }
}

impl<S> Default for Fronts<S> {
    fn default() -> Self {
        Self { fronts: HashMap::default(), owned_bytes: 0 }
    }
}

impl<S: Clone> Fronts<S> {
    /// Its bytes, with those of the larger table if it is about to grow.
    #[inline(always)]
    pub fn size(&self) -> usize {
        let slots = self.fronts.capacity() * 8 / 7;
        let tables = if self.fronts.len() == self.fronts.capacity() { 3 } else { 1 };
        tables * slots * (size_of::<(u64, Front<S>)>() + 1) + self.owned_bytes
    }

    pub fn clear(&mut self) {
        self.fronts.clear();
        self.owned_bytes = 0;
    }

    /// Adds the applicant, unless a member that cost no more dominates it. `evicted` hears the tag of each member
    /// that it replaces.
    #[inline(always)]
    pub fn admit(
        &mut self,
        dominance: &impl Dominance<S>,
        Applicant { state, hash, cost, tag, heap_bytes }: Applicant<'_, S>,
        mut evicted: impl FnMut(u32),
    ) -> Result<bool, Reason> {
        let member = || Member { state: state.clone(), cost, tag };
        self.fronts.try_reserve(1).map_err(|_| Reason::Memory)?;
        let front = match self.fronts.entry(hash) {
            hash_map::Entry::Occupied(known) => known.into_mut(),
            hash_map::Entry::Vacant(vacancy) => {
                vacancy.insert(Front::One(member()));
                self.owned_bytes += heap_bytes;
                return Ok(true);
            }
        };
        let members = match &*front {
            Front::One(only) => std::slice::from_ref(only),
            Front::Many(members) => &members[..],
        };
        // Two keys with one hash. It is always safe to keep a state.
        if dominance.key(&members[0].state) != dominance.key(state) {
            return Ok(true);
        }
        // Only a member that cost no more can dominate it, and it only those that cost no less. So one pass does for both.
        let (cheaper, as_cheap) =
            (members.partition_point(|known| known.cost < cost), members.partition_point(|known| known.cost <= cost));
        if members[..as_cheap].iter().rev().any(|known| dominance.dominates(&known.state, state)) {
            return Ok(false);
        }
        let mut is_beaten = |known: &Member<S>| {
            let is_beaten = dominance.dominates(state, &known.state);
            if is_beaten {
                evicted(known.tag);
            }
            is_beaten
        };
        match front {
            Front::One(only) if cheaper == 0 && is_beaten(only) => *only = member(),
            Front::One(only) => {
                let mut members = Vec::new();
                reserve(&mut members, 2)?;
                self.owned_bytes += members.capacity() * size_of::<Member<S>>() + heap_bytes;
                members.push(Member { state: only.state.clone(), ..*only });
                members.insert(as_cheap, member());
                *front = Front::Many(members);
            }
            Front::Many(members) => {
                let bytes = |members: &Vec<_>| members.capacity() * size_of::<Member<S>>() + members.len() * heap_bytes;
                let before = bytes(members);
                if let Some(first) =
                    members[cheaper..].iter().position(|known| dominance.dominates(state, &known.state))
                {
                    members.extract_if(cheaper + first.., |known| is_beaten(known)).for_each(drop);
                }
                reserve(members, 1)?;
                members.insert(members.partition_point(|known| known.cost <= cost), member());
                self.owned_bytes = (self.owned_bytes + bytes(members)).saturating_sub(before);
            }
        }
        Ok(true)
    }
}

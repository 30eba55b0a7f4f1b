//! Derives a chain of subgroups, each from the last by dropping moves or keeping only their powers.
//!
//! A subgroup splits the orbits of the squares, and the ways to lay out those parts are what its phase searches. That is
//! quick to count, so many subgroups are rated by it. Only the best few get a stabiliser chain, which gives the true index.

use crate::group::{Chain, Families, Patience, Pieces, Subgroup, identity, orbits, product};
use crate::machine::HashSet;

/// A phase of this many states takes milliseconds, and one of `HARDEST` perhaps a second.
pub(super) const EASY: f64 = 1e11;
const HARDEST: f64 = 1e14;
/// In a larger group, or with more phases, the search for a chain takes longer than short words do.
const LARGEST: f64 = 1e72;
const MOST_PHASES: usize = 16;
/// Of the sequences that sort the squares into the right orbits, one in this many may be all that reach the subgroup.
const RAREST: f64 = 64.0;
/// About how many moves a further phase adds.
const MOVES_A_PHASE: f64 = 4.0;
/// For each phase, the squares of all the moves of the subgroups that are rated, and how many get a chain.
const MOST_WORK: usize = 1 << 25;
const MOST_TESTED: usize = 8;

/// The subgroups after the whole group, which has this order. `None` if no chain of searchable phases is found.
pub(super) fn derive(
    pieces: &Pieces,
    families: &Families,
    mut log_order: f64,
    must_stop: Patience<'_>,
) -> Option<Vec<Subgroup>> {
    let mut chain = vec![families.all()];
    while log_order > EASY.ln() {
        if chain.len() + (log_order / EASY.ln()) as usize > MOST_PHASES || log_order > LARGEST.ln() {
            return None;
        }
        let step = Step { pieces, families, group: chain.last()?, log_order };
        match step.best(must_stop) {
            Some((subgroup, its_order)) => {
                chain.push(subgroup);
                log_order = its_order;
            }
            None if log_order <= HARDEST.ln() && !must_stop() => break,
            None => return None,
        }
    }
    Some(chain.split_off(1))
}

struct Step<'a> {
    pieces: &'a Pieces,
    families: &'a Families,
    group: &'a Subgroup,
    log_order: f64,
}

impl Step<'_> {
    fn moves(&self, subgroup: &Subgroup) -> Vec<Vec<u16>> {
        self.families.turns_of(subgroup).into_iter().map(|turn| self.families.permutation(turn)).collect()
    }

    /// The next subgroup, with the logarithm of its order.
    fn best(&self, must_stop: Patience<'_>) -> Option<(Subgroup, f64)> {
        let mut candidates = self.candidates(must_stop);
        // The count of layouts ignores that orientations have a fixed sum.
        let hoped = |(subgroup, size): &(Subgroup, f64)| self.rate(subgroup, (size - 2.0).max(size / 2.0));
        candidates.sort_by(|a, b| hoped(a).total_cmp(&hoped(b)));
        let test = |(subgroup, size): (Subgroup, f64)| {
            let chain = Chain::new(self.pieces, &self.moves(&subgroup), must_stop).ok()?;
            let (subgroup, log_order) = (self.widened(subgroup, &chain), chain.log_order());
            let index = self.log_order - log_order;
            (index > 0.5 && index <= HARDEST.ln().min(size + RAREST.ln()))
                .then(|| (self.rate(&subgroup, index), subgroup, log_order))
        };
        let tested = candidates.into_iter().take(2 * MOST_TESTED).filter_map(test).take(MOST_TESTED);
        tested.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, subgroup, log_order)| (subgroup, log_order))
    }

    /// With every turn of the group that the subgroup's `chain` has anyway.
    fn widened(&self, mut subgroup: Subgroup, chain: &Chain) -> Subgroup {
        for turn in self.families.turns_of(self.group) {
            let least = &mut subgroup[usize::from(turn.family)];
            if chain.contains(&self.families.permutation(turn)) {
                *least = num_integer::gcd(*least, turn.power);
            }
        }
        subgroup
    }

    /// About how many moves a whole route has through a subgroup of this index, with a penalty for a hard phase.
    fn rate(&self, subgroup: &Subgroup, index: f64) -> f64 {
        let log_branching = |subgroup: &Subgroup| {
            let families = (0..subgroup.len()).filter(|&family| subgroup[family] < self.families.order(family)).count();
            let turns = self.families.turns_of(subgroup).len() as f64;
            (turns - turns / families.max(1) as f64).max(1.5).ln()
        };
        let rest = (self.log_order - index).max(0.0);
        let phases = rest / EASY.ln();
        let penalty = 100.0 * (index - EASY.ln()).max(0.0);
        index / log_branching(self.group)
            + rest / log_branching(subgroup)
            + MOVES_A_PHASE * (phases + phases.ceil()) / 2.0
            + penalty
    }

    /// Subgroups that split some orbit, with the logarithm of their phase's layouts. Of those that look alike it keeps one.
    fn candidates(&self, must_stop: Patience<'_>) -> Vec<(Subgroup, f64)> {
        let squares = self.pieces.goal.len();
        let own = Pieces::new(&identity(squares), &self.moves(self.group));
        let origins = Vec::from_iter((0..own.goal.len()).map(|square| own.origin(square) as u16));
        let (mut found, mut known, mut work) = (vec![(self.group.clone(), 0.0)], HashSet::default(), 0);
        let mut next = 0;
        while let Some((group, _)) = found.get(next).filter(|_| work < MOST_WORK && !must_stop()).cloned() {
            for subgroup in self.restrictions(&group) {
                let moves = self.moves(&subgroup);
                let classes = orbits(squares, &moves);
                let size = own.log_arrangements(&product(&classes, &origins));
                let mut lengths = vec![0; squares];
                classes.iter().for_each(|&class| lengths[usize::from(class)] += 1);
                lengths.sort_unstable();
                work += (moves.len() + 8) * squares;
                if size <= HARDEST.ln() + 2.0 && known.insert((lengths, moves.len())) {
                    found.push((subgroup, size));
                }
            }
            next += 1;
        }
        found.retain(|&(_, size)| size > 0.5);
        found
    }

    /// Each way to allow fewer powers of one family.
    fn restrictions(&self, group: &Subgroup) -> impl Iterator<Item = Subgroup> {
        (0..group.len()).flat_map(move |family| {
            let rest = self.families.order(family) / group[family];
            let factors = [2, 3, 5].into_iter().filter(move |&prime| prime < rest && rest.is_multiple_of(prime));
            factors.chain((rest > 1).then_some(rest)).map(move |factor| {
                let mut subgroup = group.clone();
                subgroup[family] *= factor;
                subgroup
            })
        })
    }
}

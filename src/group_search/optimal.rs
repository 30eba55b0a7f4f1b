//! IDA* under a guide, which grows between the iterations.

use super::guide::Guide;
use super::iteration::{Iteration, Outcome};
use super::walker::{Node, Tally, Walker, estimate};
use crate::engine::{Context, Halt, Reason};

/// An iteration of less work than this stays on one thread.
const SHARED_WORK: usize = 1 << 21;

/// How a search for a proof has ended.
pub(crate) enum Proved {
    /// The moves of a shortest route.
    Shortest(Vec<u16>),
    Unsolvable,
    /// The next iteration would be too much work, or could find nothing shorter than the route in hand.
    Paused,
}

/// The iterations so far.
#[derive(Default)]
pub(super) struct Deepening {
    /// No route has fewer moves.
    pub depth: usize,
    /// The work of them all, that of the last, and what the next is expected to take.
    pub work: u64,
    last: u64,
    expected: u64,
}

impl Deepening {
    /// Goes on while the work stays within `most_work`, and the depth below `known`.
    pub fn run(
        &mut self,
        (guide, labels, walker): (&mut Guide, &[u16], &mut Walker<'_>),
        (most_work, known): (u64, usize),
        threads: usize,
        context: &Context,
    ) -> Result<Proved, Halt> {
        let mut spots = None;
        while self.depth < known {
            let mut granted = self.expected.min(most_work.saturating_sub(self.work));
            let before = granted;
            if guide.grow(&mut granted, threads, context)? || spots.is_none() {
                spots = guide.locate(labels);
                self.expected /= (before / granted.max(1)).max(1);
            }
            let Some(spots) = &spots else { return Ok(Proved::Unsolvable) };
            self.depth = self.depth.max(estimate(spots));
            context.prove_lower_bound(self.depth as u64);
            if self.depth >= known || self.work.saturating_add(self.expected) > most_work {
                break;
            } else if !context.allows_depth(self.depth) || !context.allows_cost(self.depth as u64) {
                return Err(if context.allows_depth(self.depth) { Reason::Cost } else { Reason::Depth }.into());
            }

            // A forecast can be far out, above all with new tables.
            let (root, most_work) = (Node { spots, history: 0 }, (most_work - self.work).saturating_mul(2));
            let iteration = Iteration { guide, labels, root, depth: self.depth, most_work };
            walker.tally = Tally::default();
            // Only one thread can stop exactly at a limit on nodes.
            let is_shared = self.expected > context.threshold(SHARED_WORK) as u64 && context.work_left().is_none();
            let outcome =
                if is_shared { iteration.share(walker, threads, context)? } else { iteration.alone(walker)? };
            let work = walker.tally.work;
            guide.earn(work);
            match outcome {
                Outcome::Route(moves) => return Ok(Proved::Shortest(moves)),
                Outcome::Exhausted => {}
                Outcome::Cut => {
                    (self.work, self.expected) = (self.work + work, 2 * work);
                    break;
                }
            }
            let growth = (work as f64 / self.last.max(1) as f64).clamp(1.0, guide.branches[0].len().max(1) as f64);
            *self = Self {
                depth: self.depth + 1,
                work: self.work + work,
                last: work,
                expected: (work as f64 * growth) as u64,
            };
        }
        context.prove_lower_bound(self.depth as u64);
        Ok(Proved::Paused)
    }
}

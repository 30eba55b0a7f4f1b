//! IDA* under a guide, which grows between the iterations.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::guide::Guide;
use super::table::Spot;
use super::walker::{Node, Tally, Visitor, Walker, estimate};
use crate::engine::{Context, Halt, Reason, lock};
use crate::registry::{in_rounds, thread_count};

/// An iteration of more work than this is split into about as many jobs as `JOBS`, on any number of threads.
const SHARED_WORK: usize = 1 << 21;
const JOBS: usize = 256;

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
        (guide, labels): (&mut Guide, &[u16]),
        (most_work, known): (u64, usize),
        threads: usize,
        context: &Context,
    ) -> Result<Proved, Halt> {
        let (mut spots, mut walker) = (None, Walker::new(context.meter()));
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

            let iteration = Iteration { guide, labels, root: Node { spots, history: 0 }, depth: self.depth };
            walker.tally = Tally::default();
            // Only one thread can stop exactly at a limit on nodes.
            let is_shared = self.expected > context.threshold(SHARED_WORK) as u64 && context.work_left().is_none();
            let route = if is_shared {
                iteration.share(&mut walker, threads, context)?
            } else {
                iteration.alone(&mut walker)?
            };
            let work = walker.tally.work;
            guide.earn(work);
            if let Some(moves) = route {
                return Ok(Proved::Shortest(moves));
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

struct Iteration<'a> {
    guide: &'a Guide,
    labels: &'a [u16],
    root: Node<'a>,
    depth: usize,
}

/// A node near the root, whose subtree one thread searches.
struct Job {
    moves: Vec<u16>,
    spots: Vec<Spot>,
    history: u16,
    result: Mutex<(Tally, Option<Vec<u16>>)>,
}

impl Visitor for Vec<Job> {
    fn visit(&mut self, moves: &[u16], node: Node<'_>, _: Tally) -> ControlFlow<()> {
        self.push(Job {
            moves: moves.to_vec(),
            spots: node.spots.to_vec(),
            history: node.history,
            result: Mutex::default(),
        });
        ControlFlow::Continue(())
    }
}

/// Tests the sequences that solve every pattern.
struct Finish<'a> {
    iteration: &'a Iteration<'a>,
    before: &'a [u16],
    /// Whether an earlier job has found a route.
    is_moot: &'a dyn Fn() -> bool,
    route: Option<Vec<u16>>,
}

impl Visitor for Finish<'_> {
    fn visit(&mut self, moves: &[u16], _: Node<'_>, _: Tally) -> ControlFlow<()> {
        let (pieces, route) = (&self.iteration.guide.pieces, self.before.iter().chain(moves));
        let source =
            |square| route.clone().rfold(square, |square, &mv| usize::from(pieces.moves[usize::from(mv)][square]));
        if pieces.goal.iter().enumerate().any(|(square, &label)| self.iteration.labels[source(square)] != label) {
            return ControlFlow::Continue(());
        }
        self.route = Some(route.copied().collect());
        ControlFlow::Break(())
    }

    fn has_had_enough(&mut self, _: Tally) -> bool {
        (self.is_moot)()
    }
}

impl Iteration<'_> {
    fn alone(&self, walker: &mut Walker<'_>) -> Result<Option<Vec<u16>>, Reason> {
        self.search(walker, &[], self.root, &|| false)
    }

    fn search(
        &self,
        walker: &mut Walker<'_>,
        before: &[u16],
        node: Node<'_>,
        is_moot: &dyn Fn() -> bool,
    ) -> Result<Option<Vec<u16>>, Reason> {
        let (mut finish, left) = (Finish { iteration: self, before, is_moot, route: None }, self.depth - before.len());
        walker.walk(self.guide, node, (left, left), &mut finish).map(|_| finish.route)
    }

    /// The route and the counts are those of the jobs up to the first that succeeds, so the threads change neither.
    fn share(&self, walker: &mut Walker<'_>, threads: usize, context: &Context) -> Result<Option<Vec<u16>>, Halt> {
        let mut jobs = Vec::<Job>::new();
        for levels in 0..=self.depth {
            jobs.clear();
            let _ = walker.walk(self.guide, self.root, (levels, self.depth), &mut jobs)?;
            if jobs.len() >= context.threshold(JOBS) {
                break;
            }
        }
        let (next, solved) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        // Finished jobs are booked in their order.
        let (booked, are_done) = (Mutex::new(0), Vec::from_iter(jobs.iter().map(|_| AtomicUsize::new(0))));
        let work = |(): &mut ()| {
            let mut walker = Walker::new(context.watch());
            while let number = next.fetch_add(1, Relaxed)
                && let Some(job) = jobs.get(number).filter(|_| number < solved.load(Relaxed))
            {
                let node = Node { spots: &job.spots, history: job.history };
                let route = self.search(&mut walker, &job.moves, node, &|| solved.load(Relaxed) < number)?;
                route.iter().for_each(|_| _ = solved.fetch_min(number, Relaxed));
                *lock(&job.result) = (std::mem::take(&mut walker.tally), route);
                let mut booked = lock(&booked);
                are_done[number].store(1, Relaxed);
                while *booked <= solved.load(Relaxed)
                    && are_done.get(*booked).is_some_and(|done| done.load(Relaxed) == 1)
                {
                    let (tally, _) = *lock(&jobs[*booked].result);
                    context.book(tally.expanded, tally.generated, 0);
                    *booked += 1;
                }
            }
            Ok(())
        };
        in_rounds(&mut vec![(); thread_count(context.threads(threads))], work, |_| Ok(ControlFlow::Break(())))?;
        let counted = &jobs[..*lock(&booked)];
        walker.tally.work += counted.iter().map(|job| lock(&job.result).0.work).sum::<u64>();
        Ok(counted.last().and_then(|job| lock(&job.result).1.take()))
    }
}

//! One iteration of IDA* under a guide, on any number of threads.

use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::guide::Guide;
use super::table::Spot;
use super::walker::{Node, Tally, Visitor, Walker};
use crate::engine::{Context, Halt, Reason};
use crate::machine::lock;
use crate::registry::{in_rounds, thread_count};

/// A long iteration is split into at least this many jobs, whatever the number of threads.
const JOBS: usize = 256;

pub(super) struct Iteration<'a> {
    pub guide: &'a Guide,
    pub labels: &'a [u16],
    pub root: Node<'a>,
    pub depth: usize,
    /// It is cut short after this much work.
    pub most_work: u64,
}

#[derive(Clone, PartialEq)]
pub(super) enum Outcome {
    Route(Vec<u16>),
    /// No route has this many moves.
    Exhausted,
    Cut,
}

/// A node near the root, whose subtree one thread searches.
struct Job {
    moves: Vec<u16>,
    spots: Vec<Spot>,
    history: u16,
}

impl Visitor for Vec<Job> {
    fn visit(&mut self, moves: &[u16], node: Node<'_>, _: Tally) -> ControlFlow<()> {
        self.push(Job { moves: moves.to_vec(), spots: node.spots.to_vec(), history: node.history });
        ControlFlow::Continue(())
    }
}

/// Tests the sequences that solve every pattern.
struct Finish<'a> {
    iteration: &'a Iteration<'a>,
    before: &'a [u16],
    /// Whether an earlier job has ended the iteration.
    is_moot: &'a dyn Fn() -> bool,
    outcome: Outcome,
}

impl Visitor for Finish<'_> {
    fn visit(&mut self, moves: &[u16], _: Node<'_>, _: Tally) -> ControlFlow<()> {
        let (pieces, route) = (&self.iteration.guide.pieces, self.before.iter().chain(moves));
        let source =
            |square| route.clone().rfold(square, |square, &mv| usize::from(pieces.moves[usize::from(mv)][square]));
        if pieces.goal.iter().enumerate().any(|(square, &label)| self.iteration.labels[source(square)] != label) {
            return ControlFlow::Continue(());
        }
        self.outcome = Outcome::Route(route.copied().collect());
        ControlFlow::Break(())
    }

    fn has_had_enough(&mut self, tally: Tally) -> bool {
        if tally.work > self.iteration.most_work || (self.is_moot)() {
            self.outcome = Outcome::Cut;
        }
        self.outcome == Outcome::Cut
    }
}

/// The jobs' results. They are added up in their order, as far as one thread would have gone, so that the threads change neither the
/// outcome nor the counts.
struct Results {
    waiting: Vec<Option<(Tally, Outcome)>>,
    added: usize,
    work: u64,
    outcome: Outcome,
}

impl Iteration<'_> {
    pub fn alone(&self, walker: &mut Walker<'_>) -> Result<Outcome, Reason> {
        self.search(walker, &[], self.root, &|| false)
    }

    fn search(
        &self,
        walker: &mut Walker<'_>,
        before: &[u16],
        node: Node<'_>,
        is_moot: &dyn Fn() -> bool,
    ) -> Result<Outcome, Reason> {
        let (mut finish, left) =
            (Finish { iteration: self, before, is_moot, outcome: Outcome::Exhausted }, self.depth - before.len());
        walker.walk(self.guide, node, (left, left), &mut finish).map(|_| finish.outcome)
    }

    /// The `walker` gets all the work in its tally.
    pub fn share(&self, walker: &mut Walker<'_>, threads: usize, context: &Context) -> Result<Outcome, Halt> {
        let mut jobs = Vec::<Job>::new();
        for levels in 0..=self.depth {
            jobs.clear();
            let _ = walker.walk(self.guide, self.root, (levels, self.depth), &mut jobs)?;
            if jobs.len() >= JOBS || jobs.is_empty() {
                break;
            }
        }
        let (next, last) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
        let results =
            Mutex::new(Results { waiting: vec![None; jobs.len()], added: 0, work: 0, outcome: Outcome::Exhausted });
        let work = |(): &mut ()| {
            let mut walker = Walker::new(context.watch());
            while let number = next.fetch_add(1, Relaxed)
                && let Some(job) = jobs.get(number).filter(|_| number < last.load(Relaxed))
            {
                let node = Node { spots: &job.spots, history: job.history };
                let outcome = self.search(&mut walker, &job.moves, node, &|| last.load(Relaxed) < number)?;
                if outcome != Outcome::Exhausted {
                    last.fetch_min(number, Relaxed);
                }
                let results = &mut *lock(&results);
                results.waiting[number] = Some((std::mem::take(&mut walker.tally), outcome));
                while results.outcome == Outcome::Exhausted
                    && let Some((tally, outcome)) = results.waiting.get_mut(results.added).and_then(Option::take)
                {
                    context.book(tally.expanded, tally.generated, 0);
                    (results.added, results.work, results.outcome) =
                        (results.added + 1, results.work + tally.work, outcome);
                    if results.outcome == Outcome::Exhausted
                        && results.work > self.most_work
                        && results.added < jobs.len()
                    {
                        results.outcome = Outcome::Cut;
                        last.store(0, Relaxed);
                    }
                }
            }
            Ok(())
        };
        in_rounds(&mut vec![(); thread_count(context.threads(threads))], work, |_| Ok(ControlFlow::Break(())))?;
        let results = lock(&results);
        walker.tally.work += results.work;
        Ok(results.outcome.clone())
    }
}

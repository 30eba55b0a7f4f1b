//! A prepared space, and its queries in the puzzle's own states, moves and costs.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use super::cache::load_or_build;
use super::graph::FAR;
use super::guide::{Guide, Method};
use super::hierarchy::Hierarchy;
use super::landmarks::{LandmarkTable, Lanes};
use super::listing::{Listing, Scope, list};
use super::workspace::{End, Pace, Workspace, Workspaces};
use crate::engine::{Context, Error, Halt, Route, RouteOf, Setup, add_cost, catch_panic, must_have_clock, require};
use crate::puzzle::{Amount, Arithmetic, Key, Subgoals, for_each_move, is_game};
use crate::{Cost, Puzzle};

/// A route by links gets room for the last one's moves, up to so many.
const LONGEST_GUESS: usize = 1024;

pub(crate) struct Atlas<S, M> {
    pub listing: Arc<Listing<S, M>>,
    pub method: Method,
    guide: Guide,
    workspaces: Workspaces,
}

pub(crate) type AtlasOf<P> = Atlas<<P as Puzzle>::State, <P as Puzzle>::Move>;

/// A route that needs no node of the graph: its cost, and the places of its start and its goal.
type Direct = (Key, [usize; 2]);

impl<S, M> Atlas<S, M> {
    /// Prepares a puzzle outside any search. Landmarks are then a heuristic, and so need all the states.
    pub fn of<P: Puzzle<State = S, Move = M>>(
        puzzle: &P,
        (method, threads): (Method, usize),
        setup: Setup,
    ) -> Result<Self, Error> {
        require(!P::MAXIMIZE, "preparing needs costs, and this puzzle maximises a reward")?;
        require(!is_game(puzzle), "preparing needs a puzzle whose routes can be planned, and this one is a game")?;
        must_have_clock(&setup.limits)?;
        let scope =
            Scope { may_link: method == Method::Contraction, most_states: setup.limits.nodes.unwrap_or(u64::MAX) };
        let build = |own: &Context| Self::new(Arc::new(list(puzzle, &[], scope, own)?), method, own);
        Ok(catch_panic(|| Context::for_puzzle(puzzle, setup).whole_preparation((true, threads), build))??)
    }

    /// Loads it from the cache, or else builds it.
    pub fn new(listing: Arc<Listing<S, M>>, method: Method, context: &Context) -> Result<Self, Halt> {
        let mut memory = context.memory();
        memory.adopt(listing.bytes())?;
        let guide = load_or_build(&listing.graph, method, context)?;
        Ok(Self { workspaces: Workspaces::new(listing.len()), listing, method, guide })
    }

    /// With one workspace.
    pub fn bytes(&self) -> usize {
        self.listing.bytes() + self.guide.bytes() + self.workspaces.bytes_of_one()
    }
}

impl<S: Clone + Eq + Hash + fmt::Debug, M: Clone> Atlas<S, M> {
    /// The least cost from any of the `starts` to any of the `goals`. It needs a hierarchy.
    pub fn cost<P: Puzzle<State = S>>(&self, puzzle: &P, ends: [&[S]; 2]) -> Result<Option<P::Cost>, Halt> {
        self.workspaces.with(|work| {
            let direct = self.begin(puzzle, ends, work)?.map(|(cost, _)| cost);
            let met = self.hierarchy().meet(work, direct.unwrap_or(FAR), &mut Pace(None))?;
            met.map(|(cost, _)| cost).or(direct).map(as_cost).transpose()
        })
    }

    /// The cheapest route from any of the `starts` to any of the `goals`.
    pub fn route<P: Puzzle<State = S, Move = M>>(
        &self,
        puzzle: &P,
        [starts, goals]: [&[S]; 2],
        pace: &mut Pace<'_>,
    ) -> Result<Option<RouteOf<P>>, Halt> {
        let Listing { states, graph, moves, .. } = &*self.listing;
        self.workspaces.with(|work| {
            let direct = self.begin(puzzle, [starts, goals], work)?;
            let found = self.guide.route(graph, work, direct.map_or(FAR, |(cost, _)| cost), pace)?;
            let through = found.as_ref().map(|found| (found.cost, found.ends.map(|end| end.owner as usize)));
            let Some((cost, [start, goal])) = through.or(direct) else { return Ok(None) };
            let edges = if found.is_some() { &work.edges[..] } else { &[] };
            let nodes = found.iter().map(|found| found.ends[0].node);
            let stops =
                nodes.chain(edges.iter().map(|&edge| graph.heads[edge as usize])).map(|node| &states[node as usize]);
            let (start, cost) = (&starts[start], as_cost(cost)?);
            let Some(subgoals) = self.subgoals(puzzle) else {
                let states = if found.is_some() { stops.cloned().collect() } else { vec![start.clone()] };
                return Ok(Some(Route {
                    states,
                    moves: edges.iter().map(|&edge| moves[edge as usize].clone()).collect(),
                    cost,
                }));
            };
            let (states, moves) = expand_links(subgoals, (start, stops.chain([&goals[goal]])), work.last_length)?;
            work.last_length = moves.len().min(LONGEST_GUESS);
            Ok(Some(Route { states, moves, cost }))
        })
    }

    /// Gives `each_row` the least cost from each of the `starts` in turn to each of the `goals`. It needs a hierarchy.
    pub fn table<P: Puzzle<State = S>>(
        &self,
        puzzle: &P,
        [starts, goals]: [&[S]; 2],
        mut each_row: impl FnMut(Vec<Option<P::Cost>>),
    ) -> Result<(), Halt> {
        let hierarchy = self.hierarchy();
        self.workspaces.with(|work| {
            work.buckets.clear();
            for (goal, place) in goals.iter().zip(0..) {
                self.find_ends(puzzle, 1, std::slice::from_ref(goal), &mut work.ends[1])?;
                hierarchy.fill_buckets(work, place);
            }
            hierarchy.close_buckets(work);
            for start in starts {
                work.row.clear();
                for goal in goals {
                    work.row.push(self.direct(puzzle, start, goal)?.unwrap_or(FAR));
                }
                self.find_ends(puzzle, 0, std::slice::from_ref(start), &mut work.ends[0])?;
                hierarchy.read_buckets(work);
                let mut row = Vec::with_capacity(goals.len());
                for &cost in &work.row {
                    row.push((cost != FAR).then(|| as_cost(cost)).transpose()?);
                }
                each_row(row);
            }
            Ok(())
        })
    }

    fn hierarchy(&self) -> &Hierarchy {
        let Guide::Hierarchy(hierarchy) = &self.guide else {
            unreachable!("only a hierarchy is asked for costs alone")
        };
        hierarchy
    }

    fn landmarks(&self) -> &LandmarkTable {
        let Guide::Landmarks(table) = &self.guide else { unreachable!("only landmarks are asked for a bound") };
        table
    }

    fn node(&self, state: &S) -> Option<u32> {
        self.listing.states.get_index_of(state).map(|node| node as u32)
    }

    /// Never more than the least cost between the two, and infinite only if there is no route. It needs landmarks on all the states.
    pub fn bound(&self, from: &S, to: &S) -> f64 {
        self.node(to).map_or(0.0, |to| self.bound_to(from, self.landmarks().lanes(to)))
    }

    /// What stands for the nearest of the `goals` in [`bound_to`](Atlas::bound_to).
    pub fn aim(&self, goals: &[S]) -> Lanes {
        self.landmarks().aim(goals.iter().filter_map(|goal| Some((self.node(goal)?, 0))))
    }

    pub fn bound_to(&self, from: &S, aim: &[i32]) -> f64 {
        match self.node(from).map(|from| self.landmarks().bound(from, aim)) {
            Some(FAR) => f64::INFINITY,
            bound => bound.map_or(0.0, |bound| self.listing.graph.sums.to_f64(bound).min(f64::MAX)),
        }
    }

    fn subgoals<'a, P: Puzzle<State = S>>(&self, puzzle: &'a P) -> Option<&'a impl Subgoals<S, P::Move, P::Cost>> {
        puzzle.subgoals().filter(|_| self.listing.has_links)
    }

    /// Gives the workspace its ends, and returns the cheapest route that needs none.
    fn begin<P: Puzzle<State = S>>(
        &self,
        puzzle: &P,
        ends: [&[S]; 2],
        work: &mut Workspace,
    ) -> Result<Option<Direct>, Halt> {
        (0..2).try_for_each(|way| self.find_ends(puzzle, way, ends[way], &mut work.ends[way]))?;
        let mut best: Option<Direct> = None;
        for (first, start) in
            ends[0].iter().enumerate().filter(|(_, start)| self.listing.has_links || !self.listing.covers(start))
        {
            for (last, goal) in ends[1].iter().enumerate() {
                best =
                    self.direct(puzzle, start, goal)?.map(|cost| (cost, [first, last])).into_iter().chain(best).min();
            }
        }
        Ok(best)
    }

    fn direct<P: Puzzle<State = S>>(&self, puzzle: &P, start: &S, goal: &S) -> Result<Option<Key>, Halt> {
        let cost = if start == goal {
            Some(P::Cost::ZERO)
        } else {
            self.subgoals(puzzle).and_then(|own| own.direct_link(start, goal))
        };
        cost.map(|cost| Ok(add_cost(P::Cost::ZERO, cost, start)?.key())).transpose()
    }

    /// The nodes at which a route from these `states` enters the graph, as `way` 0, or at which a route to them leaves it.
    fn find_ends<P: Puzzle<State = S>>(
        &self,
        puzzle: &P,
        way: usize,
        states: &[S],
        ends: &mut Vec<End>,
    ) -> Result<(), Halt> {
        let mut ended = Ok(());
        ends.clear();
        for (state, owner) in states.iter().zip(0..) {
            if let Some(node) = self.node(state) {
                ends.push(End { node, owner, cost: 0 });
            } else if let Some(subgoals) = self.subgoals(puzzle) {
                let add = |other: S, cost| match (self.node(&other), add_cost(P::Cost::ZERO, cost, state)) {
                    (Some(node), Ok(cost)) => ends.push(End { node, owner, cost: cost.key() }),
                    (None, _) => {
                        ended =
                            Err(bad_subgoals(format_args!("{state:?} has a link with {other:?}, which is no subgoal")))
                    }
                    (_, Err(fault)) => ended = Err(fault),
                };
                if way == 0 { subgoals.links_from(state, add) } else { subgoals.links_into(state, add) }
            } else if way == 0 {
                // No route leads from a listed state to one that is not, so only a start can be missed.
                for_each_move(puzzle, state, |_, _| ended = Err(not_prepared(state)));
            }
        }
        ended
    }
}

/// The states and the moves of the links from a start through some stops. They get room for `length` moves at once.
fn expand_links<'s, S: Clone + Eq + fmt::Debug, M, C>(
    subgoals: &impl Subgoals<S, M, C>,
    (mut at, stops): (&'s S, impl Iterator<Item = &'s S>),
    length: usize,
) -> Result<(Vec<S>, Vec<M>), Halt> {
    let (mut states, mut moves) = (Vec::with_capacity(length + 1), Vec::with_capacity(length));
    states.push(at.clone());
    for stop in stops {
        if stop != at {
            subgoals.expand_link(std::mem::replace(&mut at, stop), stop, |mv, state| {
                moves.push(mv);
                states.push(state);
            });
        }
        if states.last() != Some(stop) {
            return Err(bad_subgoals(format_args!("`expand_link` does not end at {stop:?}")));
        }
    }
    Ok((states, moves))
}

fn as_cost<C: Cost>(key: Key) -> Result<C, Halt> {
    let amount = if C::IS_INTEGER { Amount::Integer(key.into()) } else { Amount::Float(f64::from_bits(key)) };
    let cost = Some(C::from_amount(amount)).filter(|&cost| cost < C::INFINITE && key < FAR - 1);
    cost.ok_or_else(|| {
        Error::BadCost("the cheapest route's cost overflows; use smaller costs or a wider `Cost`".to_owned()).into()
    })
}

#[cold]
fn bad_subgoals(detail: fmt::Arguments<'_>) -> Halt {
    Error::BadPuzzle(format!("`subgoals` breaks its contract: {detail}")).into()
}

#[cold]
fn not_prepared(state: &dyn fmt::Debug) -> Halt {
    let fix = "list it in `other_starts`, or in the `nodes` of a `Network`";
    Error::BadOption(format!("{state:?} was not prepared, since no route leads there from the puzzle's starts; {fix}"))
        .into()
}

impl<S, M> fmt::Display for Atlas<S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (nodes, kind) = (self.listing.len(), if self.listing.has_links { "subgoals" } else { "states" });
        match &self.guide {
            Guide::Landmarks(table) => write!(f, "{} landmarks among {nodes} {kind}", table.width / 2),
            Guide::Hierarchy(hierarchy) => {
                write!(f, "a contraction hierarchy of {nodes} {kind}")?;
                if hierarchy.core_len() > 0 { write!(f, ", with a core of {}", hierarchy.core_len()) } else { Ok(()) }
            }
        }
    }
}

//! Many queries on one town: prepared routes, landmarks under traffic, and a batch for `Auto`.

use puzzle_search::engines::{AStar, Auto};
use puzzle_search::heuristics::Landmarks;
use puzzle_search::puzzle::{Fingerprint, Network, from_fn_with_costs, with_heuristic};
use puzzle_search::{Error, Limits, Moves, Puzzle, Solver, prepare, solve};

type Corner = (i32, i32);

/// The minutes to each neighbouring corner. Every tenth street is a quick avenue.
fn streets(&(x, y): &Corner) -> impl Iterator<Item = (Corner, u32)> + use<> {
    let minutes = |line: i32| if line % 10 == 0 { 1 } else { 3 };
    let around =
        [((x + 1, y), minutes(y)), ((x - 1, y), minutes(y)), ((x, y + 1), minutes(x)), ((x, y - 1), minutes(x))];
    around.into_iter().filter(|((x, y), _)| (0..60).contains(x) && (0..60).contains(y))
}

fn main() -> Result<(), Error> {
    let town = from_fn_with_costs(&(0, 0), streets, |_| false);
    let prepared = prepare(&town)?;
    assert_eq!(prepared.cost(&(0, 0), &(50, 50))?, Some(100));
    let route = prepared.route(&(1, 1), &(2, 1))?.ok_or(Error::Unsolvable)?;
    assert_eq!(route.states, [(1, 1), (2, 1)]);

    let (depots, customers) = ([(0, 0), (50, 50)], [(5, 0), (50, 41)]);
    assert_eq!(prepared.cost_table(&depots, &customers)?, [[Some(5), Some(91)], [Some(95), Some(9)]]);

    let landmarks = Landmarks::build(&town, 8, Limits::default())?;
    let jammed = |from: &Corner| streets(from).map(|(to, minutes)| (to, minutes + if to.0 == 30 { 20 } else { 0 }));
    let trip = from_fn_with_costs(&(0, 0), jammed, |&corner| corner == (50, 50));
    let guided = with_heuristic(trip, |corner| landmarks.estimate(corner, &(50, 50)));
    assert_eq!(solve(&guided, AStar::default())?.route()?.cost, 120);

    let deliveries = (0..1000).map(|number| Delivery { from: (number % 60, 0), to: (number / 20, 59) });
    let last = Solver::new(Auto::default()).solve_all(deliveries).last().expect("a batch")?;
    assert!(last.chosen.expect("a choice").reason.contains("would repay preparing"));
    Ok(())
}

struct Delivery {
    from: Corner,
    to: Corner,
}

impl Puzzle for Delivery {
    type State = Corner;
    type Move = ();
    type Cost = u32;

    fn start(&self) -> Corner {
        self.from
    }
    fn moves(&self, corner: &Corner, out: &mut impl Moves<(), Corner>) {
        streets(corner).for_each(|(next, minutes)| out.add_with_cost((), next, minutes));
    }
    fn is_goal(&self, &corner: &Corner) -> bool {
        corner == self.to
    }
    fn network(&self) -> Option<&impl Network<Corner>> {
        Some(self)
    }
}

impl Network<Corner> for Delivery {
    /// The streets lead from here to every other corner.
    fn nodes(&self) -> Vec<Corner> {
        vec![(0, 0)]
    }
    fn targets(&self) -> Vec<Corner> {
        vec![self.to]
    }
    /// The streets are all in the code. Any data that decided them would go here.
    fn identity(&self) -> Option<Fingerprint> {
        Some(Fingerprint::of("the town"))
    }
}

#[test]
fn it_runs() {
    main().unwrap();
}

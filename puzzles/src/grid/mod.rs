//! Moving AI grids: eight ways, diagonals at the square root of 2, and no cutting of corners.
//!
//! ```
//! use puzzle_search::{engines::AStar, plugin::Input, solve};
//! use puzzle_solve::grid::Map;
//!
//! let map = Map::read(&Input::from_bytes("map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...")?)?;
//! assert_eq!(solve(&map.trip((0, 0), (2, 0))?, AStar::default())?.route()?.cost, 4.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A map that changes needs nothing prepared. One that stays can be prepared for many queries.
//!
//! ```
//! use puzzle_search::{engines::JumpAStar, prepare, solve};
//! use puzzle_solve::grid::{Map, Terrain};
//!
//! let mut map = Map::from_fn((3, 2), |_| Terrain::Land);
//! map.set((1, 0), Terrain::Blocked);
//! let trip = map.trip((0, 0), (2, 0))?;
//! assert_eq!(solve(&trip, JumpAStar::default())?.route()?.cost, 4.0);
//!
//! let [from, to] = [(2, 0), (0, 1)].map(|place| map.square(place).unwrap());
//! assert_eq!(prepare(&trip)?.cost(&from, &to)?, Some(3.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod corners;
mod heading;
mod jumps;
mod legs;
mod map;
mod read;
mod runs;
mod scenario;
mod trip;

pub use heading::Heading;
pub use map::{Map, Terrain};
use puzzle_search::plugin::{Failure, Host, Plugin};
use serde::{Deserialize, Serialize};
pub use trip::Trip;

/// The `Grid` plugin and its options, which a `.map` needs and a `.scen` does not take.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Grid {
    /// The x and y of the square to start on, from 0 at the top left.
    pub start: Option<(usize, usize)>,
    /// The x and y of the square to reach.
    pub goal: Option<(usize, usize)>,
}

impl Plugin for Grid {
    const NAME: &'static str = "Grid";
    const ABOUT: &'static str = "The cheapest eight-way route on a Moving AI `.map`, between the (x, y) squares `start` \
        and `goal`, or for every query of a `.scen`.";
    const SAMPLE: Option<&'static str> = Some("type octile\nheight 1\nwidth 1\nmap\n.");

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let input = host.input()?;
        if scenario::is_scenario(&input) {
            if self.start.is_some() || self.goal.is_some() {
                return Err(input.error("a scenario gives its own starts and goals; leave out the options of `Grid`"));
            }
            let scenario = scenario::read(&input)?;
            return scenario.batches().try_for_each(|mut trips| {
                host.expect_instances(trips.len());
                trips.try_for_each(|trip| match trip {
                    Ok(trip) => host.instance(&trip),
                    Err(failure) => host.bad_instance(failure),
                })
            });
        }
        let map = Map::read(&input)?;
        // A map of one square leaves no choice.
        let only = Some((0, 0)).filter(|_| map.size() == (1, 1));
        let (Some(start), Some(goal)) = (self.start.or(only), self.goal.or(only)) else {
            return Err(input.error(
                "a map needs a start and a goal; write `Grid(start: (x, y), goal: (x, y))`, or give a `.scen`",
            ));
        };
        let trip = map.trip(start, goal).map_err(|failure| input.error(failure))?;
        drop(input);
        host.instance(&trip)
    }
}

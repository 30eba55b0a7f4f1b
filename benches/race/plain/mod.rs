//! Programs as a newcomer writes them: states that own vectors, and very many small searches.
//!
//! Each takes the name of its entrant, which begins with `peer` for `pathfinding` or `minimax`, or with `quick` for our functions of
//! the same names, and returns the total of its costs.

pub mod ball_sort;
pub mod connect_four;
pub mod everyday;
pub mod geodes;
pub mod hanoi;
pub mod hills;
pub mod jump_points;
pub mod klotski;
pub mod pancakes;
pub mod pegs;
pub mod rush_hour;
pub mod salesman;
pub mod terrain;
pub mod trips;
pub mod words;

//! Programs as a newcomer writes them: states that own vectors, and very many small searches.
//!
//! Each takes the name of its entrant, which begins with `peer` for `pathfinding`, and returns the total of its costs.

pub mod hanoi;
pub mod pancakes;
pub mod rush_hour;
pub mod trips;
pub mod words;

/// What an engine promises when no limit stops it. Whatever else it says must be true as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promise {
    /// It proves a cheapest route, or that there is none.
    Cheapest,
    /// It proves a route of the fewest moves, or that there is none.
    FewestMoves,
    /// It finds some route, or proves that there is none.
    Complete,
    /// It may give up, but it finds a route in at least half of the small graphs that have one.
    Incomplete,
}

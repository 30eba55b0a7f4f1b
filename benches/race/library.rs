//! The two libraries that have the same functions.

/// Evaluates the expression with `$library` as the module that the entrant's name begins with: `peer` or `quick`.
macro_rules! with_library {
    ($entrant:expr, $library:ident => $body:expr) => {
        if $entrant.starts_with("quick") {
            use puzzle_search::quick as $library;
            $body
        } else {
            use pathfinding::prelude as $library;
            $body
        }
    };
}

pub(crate) use with_library;

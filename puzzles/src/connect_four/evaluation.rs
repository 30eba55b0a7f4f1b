//! How good a position looks where a search stops.

use super::layout::{Layout, Squares};

/// What a threat is worth beside one disc in an open line, and what it gains on a row that its side gets if both only follow up.
const THREAT: u32 = 8;
const GOOD_ROW: u32 = 16;

/// For the side that has the discs `own`, and is to move.
pub(super) fn evaluate<B: Squares>(layout: &Layout<B>, own: B, other: B) -> f64 {
    let empty = layout.squares & !(own | other);
    let promise = |discs: B, good_rows: B| {
        let in_open_lines = layout.steps().map(|step| {
            let open = Layout::lines(discs | empty, step);
            (0..4).map(|place| (open & discs >> (place * step)).count()).sum::<u32>()
        });
        let threats = layout.threats(discs) & empty;
        f64::from(
            in_open_lines.iter().sum::<u32>() + THREAT * threats.count() + GOOD_ROW * (threats & good_rows).count(),
        )
    };
    let own_rows = if empty.count() % 2 == 1 { layout.tops } else { !layout.tops };
    promise(own, own_rows) - promise(other, !own_rows)
}

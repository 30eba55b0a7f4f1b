//! A choice of instances, such as `3`, `3-7` or `1,4,10-`.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// Numbers from 1. A range may run past the last instance, but must not begin there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Picks(Vec<RangeInclusive<usize>>);

impl Default for Picks {
    fn default() -> Self {
        Self(vec![1..=usize::MAX])
    }
}

impl Picks {
    pub fn parse(text: &str) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            let last = if last.trim().is_empty() { usize::MAX } else { last.trim().parse().ok()? };
            Some(first.trim().parse().ok()?..=last).filter(|range| *range.start() > 0 && !range.is_empty())
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges.map(Self).ok_or_else(|| {
            format!("{text:?} names no instances; count from 1, as in 3, \"3-7\", \"3-\" or \"1,4,10-12\"")
        })
    }

    pub fn contains(&self, number: usize) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }

    /// Those among this many instances, in order.
    pub fn among(&self, count: usize) -> impl Iterator<Item = usize> {
        (1..=count).filter(|&number| self.contains(number))
    }

    /// How many of these numbers it picks.
    pub fn count_in(&self, numbers: RangeInclusive<usize>) -> usize {
        let mut ranges = self.0.clone();
        ranges.sort_unstable_by_key(|range| *range.start());
        let mut next = *numbers.start();
        let count = |range: RangeInclusive<usize>| {
            let (first, end) = (next.max(*range.start()), range.end().min(numbers.end()).saturating_add(1));
            next = next.max(end);
            end.saturating_sub(first)
        };
        ranges.into_iter().map(count).sum()
    }

    /// The least beginning of a range that is above `count`.
    pub fn first_beyond(&self, count: usize) -> Option<usize> {
        self.0.iter().map(|range| *range.start()).filter(|&first| first > count).min()
    }
}

#[test]
fn ranges_and_lists_pick_in_order_and_nonsense_is_refused() {
    let among_nine = |text| Picks::parse(text).map(|picks| picks.among(9).collect::<Vec<_>>());
    assert_eq!(among_nine("3"), Ok(vec![3]));
    assert_eq!(among_nine("8-, 3 - 5,4"), Ok(vec![3, 4, 5, 8, 9]));
    assert_eq!(among_nine("7-20"), Ok(vec![7, 8, 9]));
    assert_eq!(Picks::parse("8-, 3 - 5,4,1").unwrap().count_in(4..=9), 4);
    for bad in ["", "0", "0-3", "-3", "7-3", "1,,2", "1-2-3", "x", "1.5"] {
        assert!(among_nine(bad).is_err(), "{bad}");
    }
}

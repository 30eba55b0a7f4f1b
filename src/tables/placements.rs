//! Pattern databases as arrays, for labels that each lie on one square. An entry's index has a digit for each label that the
//! table keeps, which says where that label lies.

use crate::machine::prefetch;

/// One sum gives the indices in this many tables at once.
pub(crate) const MOST_TABLES: usize = 4;
pub(crate) const UNREACHED: u8 = u8::MAX;

/// A state's index in each table.
pub(crate) type Places = [u32; MOST_TABLES];

/// A label that a table keeps, and the squares on which it can lie.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Digit {
    pub label: u8,
    pub squares: Vec<u8>,
}

/// Which labels each table keeps.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Scheme {
    pub squares: usize,
    /// For each table, its digits from the lowest, and the label that stands for all the others.
    pub groups: Vec<(Vec<Digit>, u8)>,
}

impl Scheme {
    /// The length of each table.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().map(|(digits, _)| digits.iter().map(|digit| digit.squares.len()).product())
    }

    /// The most that one of the tables can hold.
    pub fn most_states(&self) -> u64 {
        self.groups.iter().map(|(digits, _)| Self::arrangements(digits) as u64).max().unwrap_or(0)
    }

    /// How many entries of a table a search can reach at most, since no two labels share a square.
    pub fn arrangements(digits: &[Digit]) -> f64 {
        let free = |place: usize| {
            let taken = digits[..place].iter().filter(|other| other.squares == digits[place].squares).count();
            digits[place].squares.len().saturating_sub(taken) as f64
        };
        (0..digits.len()).map(free).product()
    }
}

#[derive(Debug, PartialEq)]
pub(crate) struct Placements {
    pub scheme: Scheme,
    /// What each label on each square adds to the indices. A square has a row of `stride` labels.
    weights: Vec<Places>,
    stride: usize,
    /// The fewest moves to a goal, by index.
    pub tables: Vec<Vec<u8>>,
}

impl Placements {
    /// With no tables yet.
    pub fn new(scheme: Scheme) -> Self {
        let digits = || scheme.groups.iter().flat_map(|(digits, _)| digits);
        let stride = digits().map(|digit| usize::from(digit.label) + 1).max().unwrap_or(1);
        let mut weights = vec![Places::default(); scheme.squares * stride];
        for (table, (digits, _)) in scheme.groups.iter().enumerate() {
            let mut unit = 1;
            for Digit { label, squares } in digits {
                for (&square, value) in squares.iter().zip(0..) {
                    weights[usize::from(square) * stride + usize::from(*label)][table] = value * unit;
                }
                unit *= squares.len() as u32;
            }
        }
        Self { scheme, weights, stride, tables: Vec::new() }
    }

    #[inline(always)]
    pub fn places(&self, labels: &[u8]) -> Places {
        let (mut sum, mut rows) = (Places::default(), &self.weights[..]);
        for &label in labels {
            let Some((row, rest)) = rows.split_at_checked(self.stride) else { break };
            let weights = row.get(usize::from(label)).unwrap_or(&[0; MOST_TABLES]);
            sum = std::array::from_fn(|table| sum[table].wrapping_add(weights[table]));
            rows = rest;
        }
        sum
    }

    #[inline(always)]
    pub fn prefetch(&self, places: Places) {
        self.tables.iter().zip(places).for_each(|(table, place)| prefetch(table, place as usize));
    }

    /// The largest of the entries, or `None` if no goal can be reached.
    #[inline(always)]
    pub fn get(&self, places: Places) -> Option<u8> {
        let entry = |(table, place): (&Vec<u8>, u32)| table.get(place as usize).copied().unwrap_or(0);
        Some(self.tables.iter().zip(places).map(entry).fold(0, u8::max)).filter(|&moves| moves != UNREACHED)
    }
}

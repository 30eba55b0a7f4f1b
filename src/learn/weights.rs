//! Trained weights in the form that play needs, and their compressed file.

use miniz_oxide::deflate::core::{CompressionStrategy, CompressorOxide, create_comp_flags_from_zip_params};
use miniz_oxide::deflate::core::{TDEFLFlush, compress_to_output};
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::file::{Reader, Shape, WEIGHTS, Writer, corrupt};
use super::link::Link;
use crate::Error;
use crate::machine::prefer_huge_pages;
use crate::puzzle::Learnable;

/// A learnt evaluation, quantised to 16 bits a weight.
#[derive(Clone)]
pub struct Weights {
    shape: Shape,
    /// A weight is `start + unit * levels[index]`.
    start: f32,
    unit: f32,
    levels: Vec<i16>,
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Weights").field("shape", &self.shape).finish_non_exhaustive()
    }
}

/// A weight that training changed.
pub(super) struct Trained {
    pub index: usize,
    /// How far it moved from its start.
    pub change: f32,
    /// How much an error in it matters.
    pub importance: f32,
}

impl Weights {
    /// Reads what [`to_bytes`](Weights::to_bytes) or `solve train` wrote. Call [`must_fit`](Weights::must_fit) next.
    pub fn from_bytes(file: &[u8]) -> Result<Self, Error> {
        let (mut reader, shape) = WEIGHTS.open(file)?;
        let (start, unit) = (reader.float()?, reader.float()?);
        let mut stream = || decompress_to_vec_with_limit(reader.block()?, 5 * shape.count + 8).map_err(|_| corrupt());
        let streams = [stream()?, stream()?, stream()?];
        let [mut gaps, mut shifts, mut odd_parts] = streams.each_ref().map(|stream| Reader(stream));
        let mut levels = vec![0; shape.count];
        prefer_huge_pages(&levels);
        let mut index = 0;
        while !gaps.0.is_empty() {
            index += gaps.number_below(shape.count - index)?;
            let code = odd_parts.number_below(1 << 15)? as i32;
            let size = (code | 1) << shifts.number_below(15)?;
            levels[index] = i16::try_from(if code & 1 == 1 { -size } else { size }).map_err(|_| corrupt())?;
            index += 1;
        }
        Ok(Self { shape, start, unit, levels })
    }

    /// The weights as a compressed file with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let changed = self.levels.iter().copied().enumerate();
        encode(&self.shape, self.start, self.unit, changed)
    }

    /// The [`Learnable::layout`] of the game that they were trained for.
    pub fn layout(&self) -> &str {
        &self.shape.layout
    }

    /// Fails unless they were trained for a game with this one's layout and size.
    pub fn must_fit<S, A>(&self, game: &impl Learnable<S, A>) -> Result<(), Error> {
        self.shape.must_be(&Shape::of(game))
    }

    /// The value of an afterstate: its [known value](Learnable::known_value), or the sum of its active weights, brought
    /// into the game's [range](Learnable::value_range) if it has one.
    #[inline]
    pub fn evaluate<S, A>(&self, game: &impl Learnable<S, A>, after: &A) -> f64 {
        game.known_value(after).unwrap_or_else(|| {
            let mut sum = Sum { levels: &self.levels, total: 0, count: 0 };
            game.active_weights(after, &mut sum);
            let sum = f64::from(self.unit) * sum.total as f64 + f64::from(self.start) * f64::from(sum.count);
            match Link::of(game) {
                Link::Identity => sum,
                link => link.value(sum as f32).into(),
            }
        })
    }

    /// Quantises so that the file takes at most `most_bytes`, if it can. Weights that matter less are rounded more
    /// coarsely, many of them to their start, which costs nothing to store.
    pub(super) fn quantise(
        shape: Shape,
        start: f32,
        trained: impl Iterator<Item = Trained> + Clone,
        most_bytes: Option<usize>,
    ) -> Self {
        let total = |term: fn(&Trained) -> f64| trained.clone().map(|weight| term(&weight)).sum::<f64>();
        let importance = total(|weight| weight.importance.into());
        let typical =
            (total(|weight| f64::from(weight.importance) * f64::from(weight.change).powi(2)) / importance).sqrt();
        let largest = trained.clone().map(|weight| weight.change.abs()).fold(0.0, f32::max);
        let finest = if most_bytes.is_some() { typical as f32 / 128.0 } else { 0.0 };
        let unit = (largest / 16_000.0).max(finest).max(f32::MIN_POSITIVE);

        // Rounding to steps of `coarseness / sqrt(importance)` gives the least weighted error for its bits.
        let rounded = |coarseness: f32| {
            trained.clone().map(move |weight| {
                let step = 1 << ((coarseness / weight.importance.sqrt()) as u32).clamp(1, 1 << 14).ilog2();
                let steps = weight.change / unit / step as f32;
                let is_dropped = step > 1 && steps.abs() < 0.9;
                (weight.index, if is_dropped { 0 } else { (steps.round() * step as f32) as i16 })
            })
        };
        let fits =
            |coarseness| most_bytes.is_none_or(|most| encode(&shape, start, unit, rounded(coarseness)).len() <= most);
        let mut coarseness = 0.0;
        if !fits(coarseness) {
            let scale = (importance / trained.clone().count().max(1) as f64).sqrt() as f32;
            let (mut fine, mut coarse) = (scale / 1024.0, scale * 1_048_576.0);
            for _ in 0..11 {
                let middle = fine.sqrt() * coarse.sqrt();
                *(if fits(middle) { &mut coarse } else { &mut fine }) = middle;
            }
            coarseness = coarse;
        }
        let mut levels = vec![0; shape.count];
        rounded(coarseness).for_each(|(index, level)| levels[index] = level);
        Self { shape, start, unit, levels }
    }
}

/// Three deflated streams over the levels that are not 0: the gap before each, its trailing zero bits, and its odd part
/// with the sign in place of the lowest bit.
fn encode(shape: &Shape, start: f32, unit: f32, levels: impl Iterator<Item = (usize, i16)>) -> Vec<u8> {
    let [mut gaps, mut shifts, mut odd_parts] = <[Writer; 3]>::default();
    let mut next = 0;
    for (index, level) in levels.filter(|&(_, level)| level != 0) {
        gaps.number((index - next) as u64);
        shifts.number(level.trailing_zeros().into());
        odd_parts.number(u64::from(level.unsigned_abs() >> level.trailing_zeros() & !1) | u64::from(level < 0));
        next = index + 1;
    }
    let (mut body, mut file) = (Writer::default(), Vec::new());
    body.float(start);
    body.float(unit);
    for stream in [gaps, shifts, odd_parts] {
        // These streams seldom repeat, so short matches would cost more than they save.
        let flags = create_comp_flags_from_zip_params(3, -15, CompressionStrategy::Filtered as i32);
        let mut deflated = Vec::new();
        compress_to_output(&mut CompressorOxide::new(flags), &stream.0, TDEFLFlush::Finish, |bytes| {
            deflated.extend(bytes);
            true
        });
        body.block(&deflated);
    }
    WEIGHTS.write((shape, &[]), &mut file, |out| out.write_all(&body.0)).expect("a vector takes any bytes");
    file
}

struct Sum<'a> {
    levels: &'a [i16],
    total: i64,
    count: u32,
}

impl Extend<u32> for Sum<'_> {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = u32>>(&mut self, indices: I) {
        let (mut total, mut count) = (self.total, self.count);
        for index in indices {
            total += i64::from(self.levels[index as usize]);
            count += 1;
        }
        (self.total, self.count) = (total, count);
    }
}

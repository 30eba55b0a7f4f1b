//! The weights during training, and their checkpoint.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::file::{CHECKPOINT, Shape, Writer};
use super::weights::{Trained, Weights};
use crate::Error;
use crate::Reason;
use crate::machine::prefetch;
use crate::registry::reserve;

/// An `f32` that threads share without locks. An update that a race loses is only noise to learning.
struct Shared(AtomicU32);

impl Shared {
    fn new(value: f32) -> Self {
        Self(AtomicU32::new(value.to_bits()))
    }
    #[inline(always)]
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }
    #[inline(always)]
    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

/// The sum of a weight's errors and the sum of their sizes. Their ratio, the temporal coherence, is its learning rate:
/// near 1 while the errors agree, and near 0 once they cancel.
type Errors = [Shared; 2];

pub(super) struct Table {
    shape: Shape,
    start: f32,
    /// Apart from the errors, because choosing moves reads only these.
    weights: Vec<Shared>,
    errors: Vec<Errors>,
}

/// How much self-play a table has had.
#[derive(Clone, Copy, Default)]
pub(super) struct Experience {
    pub games: u64,
    pub moves: u64,
}

impl Table {
    pub const BYTES_EACH: usize = size_of::<(Shared, Errors)>();

    pub fn new(shape: Shape, start: f32) -> Result<Self, Reason> {
        let (mut weights, mut errors) = (Vec::new(), Vec::new());
        reserve(&mut weights, shape.count)?;
        reserve(&mut errors, shape.count)?;
        weights.resize_with(shape.count, || Shared::new(start));
        errors.resize_with(shape.count, || [Shared::new(0.0), Shared::new(0.0)]);
        Ok(Self { shape, start, weights, errors })
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    #[inline]
    pub fn sum(&self, active: &[u32]) -> f32 {
        let weights = &self.weights[..];
        let (fours, rest) = active.as_chunks::<4>();
        // Four sums, so that one slow load does not hold up the others.
        let mut sums = [rest.iter().map(|&index| weights[index as usize].get()).sum(), 0.0, 0.0, 0.0];
        for four in fours {
            sums.iter_mut().zip(four).for_each(|(sum, &index)| *sum += weights[index as usize].get());
        }
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    #[inline]
    pub fn prefetch_for_update(&self, active: &[u32]) {
        for &index in active {
            prefetch(&self.weights, index as usize);
            prefetch(&self.errors, index as usize);
        }
    }

    /// Corrects the active weights' sum by up to `rate` of the error, and returns their new sum.
    #[inline]
    pub fn update(&self, active: &[u32], error: f32, rate: f32, least_coherence: f32) -> f32 {
        let (step, size) = (rate * error / active.len() as f32, error.abs());
        let (weights, errors) = (&self.weights[..], &self.errors[..self.weights.len()]);
        let mut value = 0.0;
        for &index in active {
            let (weight, [sum, sizes]) = (&weights[index as usize], &errors[index as usize]);
            let (old_sum, old_sizes) = (sum.get(), sizes.get());
            // The tiny term makes the first rate 1 without a branch, and `min` bounds what a race can do.
            let coherence = ((old_sum.abs() + 1e-30) / (old_sizes + 1e-30)).min(1.0).max(least_coherence);
            let new = weight.get() + step * coherence;
            weight.set(new);
            sum.set(old_sum + error);
            sizes.set(old_sizes + size);
            value += new;
        }
        value
    }

    fn touched(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.weights.len()).filter(|&index| self.errors[index][1].get() > 0.0)
    }

    pub fn quantise(&self, most_bytes: Option<usize>) -> Weights {
        let trained = |index: usize| Trained {
            index,
            change: self.weights[index].get() - self.start,
            importance: self.errors[index][1].get(),
        };
        Weights::quantise(self.shape.clone(), self.start, self.touched().map(trained), most_bytes)
    }

    pub fn write_checkpoint(&self, experience: Experience, note: &[u8], out: &mut dyn Write) -> io::Result<()> {
        CHECKPOINT.write((&self.shape, note), out, |body| self.write_weights(experience, body))
    }

    fn write_weights(&self, experience: Experience, out: &mut dyn Write) -> io::Result<()> {
        let mut file = Writer::default();
        file.number(experience.games);
        file.number(experience.moves);
        file.float(self.start);
        let mut next = 0;
        for index in self.touched() {
            file.number((index - next) as u64);
            let [sum, sizes] = &self.errors[index];
            [&self.weights[index], sum, sizes].into_iter().for_each(|shared| file.float(shared.get()));
            next = index + 1;
            if file.0.len() > 1 << 16 {
                out.write_all(&file.0)?;
                file.0.clear();
            }
        }
        out.write_all(&file.0)
    }

    pub fn restore(&mut self, checkpoint: &[u8]) -> Result<Experience, Error> {
        let (mut file, shape) = CHECKPOINT.open(checkpoint)?;
        shape.must_be(&self.shape)?;
        let experience = Experience { games: file.number()?, moves: file.number()? };
        self.start = file.float()?;
        self.weights.iter().for_each(|weight| weight.set(self.start));
        self.errors.iter().flatten().for_each(|error| error.set(0.0));
        let mut index = 0;
        while !file.0.is_empty() {
            index += file.number_below(shape.count - index)?;
            let [sum, sizes] = &self.errors[index];
            for shared in [&self.weights[index], sum, sizes] {
                shared.set(file.float()?);
            }
            index += 1;
        }
        Ok(experience)
    }
}

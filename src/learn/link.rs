//! How a sum of weights becomes a value.

use crate::puzzle::Learnable;

/// Keeps the error of a value that is all but certain from growing without bound.
const LEAST_VARIANCE: f32 = 1e-3;

#[derive(Clone, Copy)]
pub(super) enum Link {
    Identity,
    /// The sum is the log-odds of the value's place in its range.
    Logistic {
        highest: f32,
        width: f32,
    },
}

impl Link {
    #[inline(always)]
    pub fn of<S, A>(game: &impl Learnable<S, A>) -> Self {
        game.value_range().map_or(Self::Identity, |range| Self::Logistic {
            highest: *range.end() as f32,
            width: (range.end() - range.start()) as f32,
        })
    }

    pub fn is_valid(self) -> bool {
        match self {
            Self::Identity => true,
            Self::Logistic { width, .. } => width.is_normal() && width > 0.0,
        }
    }

    #[inline(always)]
    pub fn value(self, sum: f32) -> f32 {
        match self {
            Self::Identity => sum,
            Self::Logistic { highest, width } => highest - width * shortfall(sum),
        }
    }

    /// How far the sum should move for its value to reach `target`.
    #[inline(always)]
    pub fn error(self, sum: f32, target: f32) -> f32 {
        let Self::Logistic { highest, width } = self else { return target - sum };
        let (own, wanted) = (shortfall(sum), ((highest - target) / width).clamp(0.0, 1.0));
        // In standard deviations, so that small risks are learnt too. Newton's step, by the variance, is too noisy.
        // A cap on the error would play down rare, sudden losses.
        2.0 * (own - wanted) / (own * (1.0 - own) + LEAST_VARIANCE).sqrt()
    }
}

/// The part of the range that lies above the value.
#[inline(always)]
fn shortfall(log_odds: f32) -> f32 {
    1.0 / (1.0 + log_odds.exp())
}

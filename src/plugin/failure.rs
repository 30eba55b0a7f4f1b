use std::fmt::Display;

use crate::Error;

/// Why a command cannot go on. One that a plugin makes means bad input, and exit status 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub(crate) exit: Exit,
    /// Empty when the command only wants the plugin to return.
    pub(crate) message: String,
}

impl Failure {
    /// A failure with no place in a file. [`Line::error`](super::Line::error) gives one with a place.
    pub fn new(message: impl Display) -> Self {
        Self { exit: Exit::BadInput, message: message.to_string() }
    }

    /// Whether it means that a limit was reached, as when [`Host::progress`](super::Host::progress) runs out of time.
    pub fn is_stop(&self) -> bool {
        self.exit == Exit::Stopped
    }

    /// Whether a puzzle or an engine is to blame, and not the input.
    pub fn is_fault(&self) -> bool {
        self.exit == Exit::Fault
    }

    pub(crate) fn quiet(exit: Exit) -> Self {
        Self { exit, message: String::new() }
    }

    pub(crate) fn fault(message: impl Display) -> Self {
        Self { exit: Exit::Fault, message: message.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Misfit { .. } | Error::BadOption(_) | Error::Storage(_) => Self::new(error),
            Error::Stopped(_) => Self { exit: Exit::Stopped, message: error.to_string() },
            Error::Unsolvable => Self { exit: Exit::Unsolvable, message: error.to_string() },
            _ => Self::fault(error),
        }
    }
}

/// How a command ends. Of several instances, the greatest decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub(crate) enum Exit {
    Success,
    Unsolvable,
    Stopped,
    Fault,
    BadInput,
    Interrupted,
    Terminated,
}

impl Exit {
    pub fn status(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Unsolvable => 1,
            Self::BadInput => 2,
            Self::Stopped => 3,
            Self::Fault => 4,
            Self::Interrupted => 130,
            Self::Terminated => 143,
        }
    }
}

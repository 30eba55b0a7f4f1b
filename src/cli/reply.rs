//! What a subcommand gives a program that embeds it.

use std::any::Any;

use super::draw::on_terminal;
use super::svg::picture;
use crate::plugin::Frame;

/// The answer for one instance or game.
#[derive(Clone, Copy)]
pub struct Reply<'a> {
    pub(super) json: &'a dyn Fn() -> String,
    pub(super) text: &'a dyn Fn() -> String,
    pub(super) summary: &'a str,
    pub(super) frames: &'a dyn Fn() -> Vec<Frame>,
    pub(super) value: &'a dyn Any,
}

impl Reply<'_> {
    /// One with nothing in it.
    pub(super) const BLANK: Self =
        Self { json: &String::new, text: &String::new, summary: "", frames: &Vec::new, value: &() };

    /// The line that the subcommand prints under `--json`.
    pub fn json(&self) -> String {
        (self.json)()
    }

    /// What it prints otherwise.
    pub fn text(&self) -> String {
        (self.text)()
    }

    /// The line of summary, with any notes below it. A check and a graph have none.
    pub fn summary(&self) -> &str {
        self.summary
    }

    /// The route or the game, as `--show` and `--svg` draw it.
    pub fn drawing(&self) -> Drawing {
        Drawing((self.frames)())
    }

    /// The result in the puzzle's own types: a [`Report`](crate::Report), a [`Checked`](crate::check::Checked) or a
    /// [`StateSpace`](crate::graph::StateSpace). `None` if it is no `T`.
    pub fn value<T: 'static>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }
}

/// Frames that make one picture.
pub struct Drawing(pub Vec<Frame>);

impl Drawing {
    /// As an SVG document.
    pub fn svg(&self) -> String {
        picture(&self.0)
    }

    /// As lines of text without colours.
    pub fn text(&self) -> String {
        anstream::adapter::strip_str(&on_terminal(&self.0)).to_string()
    }
}

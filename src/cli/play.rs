//! `solve play`: one game against a judge.

use super::catalog::{Catalog, Job};
use super::run::Run;
use crate::plugin::{Exit, Failure};

pub(super) fn play(catalog: &dyn Catalog, run: &Run<'_>) -> Result<Exit, Failure> {
    catalog.load(run, None, Job::Play).map(|_| Exit::Success)
}

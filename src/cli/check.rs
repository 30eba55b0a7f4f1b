//! `solve check`.

use super::catalog::Catalog;
use super::console::{printable_lines, progress_line};
use super::run::Run;
use crate::plugin::{Exit, Failure};

pub(super) fn check(catalog: &dyn Catalog, run: &Run<'_>) -> Result<Exit, Failure> {
    catalog.each_instance(run, &mut |visit| {
        let line = progress_line();
        let (account, is_sound) = visit.instance.check(run.console.setup(visit.left_of(run.limits), run.seed, &line));
        line.finish_and_clear();
        run.console.count(if is_sound { Exit::Success } else { Exit::Fault });
        run.console.print(&printable_lines(&format!("{}:\n{account}", visit.heading())))?;
        run.console.go_on()
    })
}

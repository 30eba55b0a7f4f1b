//! A short row of blocks is taken to end in free squares, so one that has lost or gained a square must not pass for that.

use puzzle_search::plugin::{Block, Failure, Row};

use super::refusals::collapsed;

/// How a row ends.
#[derive(Default)]
pub(super) struct End {
    pub width: usize,
    /// How many of its cells are not empty, and the width up to the last of those.
    pub marks: usize,
    pub last_mark: usize,
    /// That width again, if the mark is a wall.
    pub last_wall: Option<usize>,
    pub walls: usize,
}

fn odd_one(row: &Row<'_>, width: usize, usual: usize) -> Failure {
    row.line().error(format!("this row has {width} squares, but others have {usual}; write `.` for a free one"))
}

/// Where free squares are drawn, all rows end alike.
pub(super) fn check_drawn_widths(rows: &[Row<'_>], ends: &[End]) -> Result<(), Failure> {
    let mut widths: Vec<_> = ends.iter().map(|end| end.last_mark).collect();
    let usual = *widths.select_nth_unstable(ends.len() / 2).1;
    let odd = rows.iter().zip(ends).find(|(_, end)| end.last_mark != usual);
    odd.map_or(Ok(()), |(row, end)| Err(odd_one(row, end.last_mark, usual)))
}

/// Where free squares are spaces, rows may have lost those at their ends.
pub(super) fn check_trimmed_widths(
    block: &Block<'_>,
    rows: &[Row<'_>],
    ends: &[End],
    cols: usize,
) -> Result<(), Failure> {
    // A web page leaves single spaces. One space short may be an open end that was trimmed, but only one row has that excuse.
    let mut short = rows.iter().zip(ends).filter(|(row, end)| end.width < cols && row.line().text.contains(' '));
    if let Some((row, _)) = short.clone().find(|(_, end)| end.width + 1 < cols).or_else(|| short.nth(1))
        && !block.text().contains("  ")
    {
        return Err(collapsed(&row.line()));
    }
    // In an outer wall, one row that is out of line. One that ends well short has a gap there.
    let whole_wall = |end: &End| end.last_wall.filter(|&width| width > 2 && end.marks + 1 >= width);
    for usual in [ends.first(), ends.last()].into_iter().flatten().filter_map(whole_wall) {
        let mut odd = rows.iter().zip(ends).filter(|(_, end)| end.last_wall.is_some_and(|width| width != usual));
        let in_line = ends.iter().filter(|end| end.last_wall == Some(usual)).count();
        if let (Some((row, end)), None) = (odd.next(), odd.next())
            && (end.width + 1 == usual || end.last_mark > usual)
            // A row of walls alone is the same with one more or fewer.
            && end.walls < end.last_mark
            && in_line > 2
        {
            return Err(odd_one(row, end.width, usual));
        }
    }
    Ok(())
}

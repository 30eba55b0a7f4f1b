//! Reads a file that holds only starts: a sequence or a position on each line, or twsearch's blocks.

use puzzle_search::group::product;
use puzzle_search::plugin::{Failure, Input, Line};

use super::blocks::{is_end, position, read_block, sets_of, unclosed};
use super::draft::{Draft, Start};
use super::starts::{is_position, read_start};
use super::statements::{Key, Statement};
use super::words::{first_word, number, part, quoted};

/// What ksolve lets a file of scrambles say beside them.
const SETTINGS: [&str; 6] = ["maxdepth", "slack", "qtm", "htm", "movelimits", "randomscramble"];
/// What follows the count of moves in `(20f)`.
const UNITS: [&str; 9] = ["f", "q", "h", "s", "htm", "qtm", "stm", "move", "moves"];

/// The input has no comments.
pub(super) fn read(input: &Input, draft: &Draft) -> Result<Vec<Start>, Failure> {
    let (mut starts, mut lines) = (Vec::new(), input.lines().map(|line| part(line, line.text.trim())).peekable());
    let is_own_format = draft.board.sets.is_empty();
    while let Some(line) = lines.next() {
        let word = first_word(line).0;
        starts.push(match Statement::begun_by(line).filter(|_| !line.text.contains(":=")) {
            Some(Statement { key: Key::Scramble, name, parts, .. }) => scrambled(&parts, name, draft)?,
            Some(mut statement @ Statement { key: Key::Start, .. }) if is_own_format => {
                while statement.pieces(draft).len() < draft.board.slots.len()
                    && let Some(next) = lines.next_if(|next| !next.text.contains(':'))
                {
                    statement.parts.push(next);
                }
                read_start(&statement, draft)?
            }
            Some(Statement { key: Key::Start, .. }) => {
                return Err(line.error("give a position of this puzzle as a block from `Scramble NAME` to `End`"));
            }
            Some(_) => {
                return Err(line.error(
                    "the option `moves` gives the puzzle, so the input holds only starts; leave out one or the other",
                ));
            }
            None if let Some(start) = block(line, &mut lines, draft)? => start,
            None if SETTINGS.contains(&&*word.to_ascii_lowercase()) && !draft.names.contains(word) => {
                let fix = "use the option `metric` or `--depth`, or write the scrambles out";
                return Err(line.error(format!("{} is not supported; {fix}", quoted(word))));
            }
            None if is_own_format && is_position(line, draft)? => {
                read_start(&Statement::bare(Key::Start, line), draft)?
            }
            None => scrambled(&[line], "", draft)?,
        });
    }
    Ok(starts)
}

/// The start in the block that this line begins, if it does.
pub(super) fn block<'a>(
    title: Line<'a>,
    lines: &mut dyn Iterator<Item = Line<'a>>,
    draft: &Draft,
) -> Result<Option<Start>, Failure> {
    let (word, name) = first_word(title);
    let is = |key: &str| word.eq_ignore_ascii_case(key);
    if is("scramblealg") {
        let mut moves = Vec::new();
        while let line = lines.next().ok_or_else(|| unclosed(title))?
            && !is_end(line)
        {
            moves.push(line);
        }
        sequence(&moves, name.text, draft).map(Some)
    } else if (is("scramble") || is("scramblestate") || is("startstate")) && !draft.board.sets.is_empty() {
        let block = read_block(title, lines, (&sets_of(&draft.board), usize::from(is("scramble"))))?;
        position(title, &block, &draft.board).map(Some)
    } else {
        Ok(None)
    }
}

/// Where the moves on these lines take the goal. There must be some.
pub(super) fn scrambled(lines: &[Line<'_>], title: &str, draft: &Draft) -> Result<Start, Failure> {
    if lines[0].text.trim_matches([' ', ',', ';']).is_empty() {
        return Err(lines[0].error("this scramble has no moves; write their names on its line"));
    }
    sequence(lines, title, draft)
}

fn sequence(lines: &[Line<'_>], title: &str, draft: &Draft) -> Result<Start, Failure> {
    let (goal, title) = (&draft.board.goal, (!title.is_empty()).then(|| title.to_owned()));
    let mut effect = draft.names.parse("", goal.len()).map_err(|(_, message)| Failure::new(message))?;
    for &line in lines {
        let is_noted = |_| draft.names.read(part(line, without_notes(line.text)), goal.len());
        effect.then(&draft.names.read(line, goal.len()).or_else(is_noted)?);
    }
    Ok(Start { labels: product(goal, &effect.sources), title, is_rotated: effect.is_rotated(), ..Start::default() })
}

/// Without a first `3.` or a last `(20f)`.
fn without_notes(text: &str) -> &str {
    let is_numbering = |(first, _): &(&str, &str)| first.strip_suffix(['.', ')', ':']).and_then(number).is_some();
    let text = text.trim().split_once(' ').filter(is_numbering).map_or(text.trim(), |(_, moves)| moves);
    let is_count = |(_, inside): &(&str, &str)| {
        let unit = inside.trim_start_matches(|mark: char| mark.is_ascii_digit());
        unit.len() < inside.len()
            && (unit.is_empty() || UNITS.contains(&&*unit.trim_matches([' ', '*']).to_ascii_lowercase()))
    };
    text.strip_suffix(')').and_then(|text| text.rsplit_once('(')).filter(is_count).map_or(text, |(moves, _)| moves)
}

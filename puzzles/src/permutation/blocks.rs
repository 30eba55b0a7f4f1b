//! The blocks of ksolve's and twsearch's files, which give rows of numbers for each set and close with `End`.

use puzzle_search::plugin::{Failure, Line};

use super::board::{Board, Placed};
use super::draft::Start;
use super::words::{first_word, number, part, quoted};

/// A set of slots whose pieces have this many orientations.
pub(super) struct Set {
    pub name: String,
    pub slots: usize,
    pub twists: usize,
}

/// What a block says of one slot.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    /// Counted from 0.
    pub piece: usize,
    pub word: Line<'a>,
    /// `None` if the row is left out, and `Some(None)` for `?`.
    pub twist: Option<Option<usize>>,
}

/// For each set, its entries, unless it is left out.
pub(super) type Block<'a> = Vec<Option<Vec<Entry<'a>>>>;

pub(super) fn is_end(line: Line<'_>) -> bool {
    line.text.trim().eq_ignore_ascii_case("end")
}

pub(super) fn unclosed(title: Line<'_>) -> Failure {
    title.error(format!("{} has no `End`; add one on a line of its own", quoted(title.text.trim())))
}

/// Reads up to the `End` of the block that `title` begins. Its pieces count from `first`.
pub(super) fn read_block<'a>(
    title: Line<'a>,
    lines: &mut dyn Iterator<Item = Line<'a>>,
    (sets, first): (&[Set], usize),
) -> Result<Block<'a>, Failure> {
    let (mut block, mut open) = (vec![None; sets.len()], None::<(usize, Line<'a>, Vec<Line<'a>>)>);
    loop {
        let line = lines.next().ok_or_else(|| unclosed(title))?;
        let named = sets.iter().position(|set| set.name == line.text.trim());
        if named.is_none() && !line.text.trim().starts_with(char::is_alphabetic) {
            let names = || format!("name a set before its rows, such as {}", quoted(&sets[0].name));
            let (set, _, rows) = open.as_mut().ok_or_else(|| line.error(names()))?;
            if rows.len() == 2 * sets[*set].slots {
                return Err(too_many(line, &sets[*set]));
            }
            rows.push(line);
            continue;
        }
        if let Some((set, heading, rows)) = open.take() {
            block[set] = Some(read_rows(&sets[set], heading, &rows, first)?);
        }
        match named {
            Some(set) if block[set].is_some() => return Err(line.error("this set comes twice in the block; keep one")),
            Some(set) => open = Some((set, line, Vec::new())),
            None if is_end(line) => return Ok(block),
            None => {
                let names: Vec<_> = sets.iter().take(8).map(|set| quoted(&set.name)).collect();
                let expected = format!("expected a set ({}), or the `End` of line {}", names.join(", "), title.number);
                return Err(line.error(format!("{} is no set; {expected}", quoted(first_word(line).0))));
            }
        }
    }
}

fn too_many(line: Line<'_>, set: &Set) -> Failure {
    line.error(format!(
        "{} has only a row of pieces and a row of orientations; is its `End` or the next set's name missing?",
        set.name
    ))
}

/// A long row may go on in the next line, but the two rows share no line.
fn read_rows<'a>(set: &Set, heading: Line<'a>, lines: &[Line<'a>], first: usize) -> Result<Vec<Entry<'a>>, Failure> {
    let (mut rows, mut open) = (Vec::new(), Vec::<Line<'a>>::new());
    let wrong_length = |line: Line<'_>, count: usize| {
        line.error(format!("this row has {count} numbers, but {} has {} slots; give one for each", set.name, set.slots))
    };
    for &line in lines {
        let words = line.text.split([' ', ',']).filter(|word| !word.is_empty());
        let count = words.clone().count();
        if rows.len() == 2 {
            return Err(too_many(line, set));
        } else if open.len() + count > set.slots {
            return Err(open
                .first()
                .map_or_else(|| wrong_length(line, count), |&short| wrong_length(short, open.len())));
        }
        open.extend(words.map(|word| part(line, word)));
        rows.extend((open.len() == set.slots).then(|| std::mem::take(&mut open)));
    }
    if let Some(&line) = open.first().or(rows.is_empty().then_some(&heading)) {
        return Err(wrong_length(line, open.len()));
    }
    let entry = |(slot, &word): (usize, &Line<'a>)| {
        let counted =
            || word.error_at(0, format!("{} is no piece; in this block they count from {first}", quoted(word.text)));
        let piece = number(word.text).and_then(|piece| piece.checked_sub(first)).ok_or_else(counted)?;
        let twist = rows.get(1).map(|twists| match (twists[slot].text, number(twists[slot].text)) {
            ("?", _) => Ok(None),
            (_, Some(twist)) if twist < set.twists => Ok(Some(twist)),
            (text, _) => {
                let range = format!("those of {} are 0 to {}", set.name, set.twists - 1);
                Err(twists[slot].error_at(0, format!("{} is no orientation; {range}", quoted(text))))
            }
        });
        Ok(Entry { piece, word, twist: twist.transpose()? })
    };
    rows[0].iter().enumerate().map(entry).collect()
}

/// The sets of a board that was read from such a file.
pub(super) fn sets_of(board: &Board) -> Vec<Set> {
    let set = |(name, slots): &(String, std::ops::Range<usize>)| Set {
        name: name.clone(),
        slots: slots.len(),
        twists: board.slots[slots.start].len(),
    };
    board.sets.iter().map(set).collect()
}

/// A piece is named by its number from 1, however its block counts.
pub(super) fn piece_name(piece: usize) -> String {
    (piece as u128 + 1).to_string()
}

/// The position that a block gives. What it leaves out is as in the goal.
pub(super) fn position(title: Line<'_>, block: &Block<'_>, board: &Board) -> Result<Start, Failure> {
    let mut placed: Vec<Placed> = (0..board.slots.len()).map(|slot| board.placed(&board.goal, slot)).collect();
    for (set, ((name, slots), entries)) in board.sets.iter().zip(block).enumerate() {
        for (placed, &Entry { piece, word, twist }) in placed[slots.clone()].iter_mut().zip(entries.iter().flatten()) {
            let stranger = || word.error_at(0, format!("the solved {name} have no such piece; correct its number"));
            let own = board.piece((set, &piece_name(piece)), twist == Some(None)).ok_or_else(stranger)?;
            if twist == Some(None) && !board.pieces[own].is_free && board.pieces[own].twists > 1 {
                return Err(word
                    .error_at(0, "this piece has `?` for its orientation, but not in the solved state; give it one"));
            }
            *placed = (own, twist.flatten().unwrap_or(placed.1));
        }
    }
    let surplus = board.surplus(&placed);
    let words =
        block.iter().zip(&board.sets).flat_map(|(entries, (_, slots))| entries.iter().flatten().zip(slots.clone()));
    if let Some((entry, _)) = words.filter(|&(_, slot)| surplus[placed[slot].0] > 0).last() {
        let message = format!(
            "{} comes more often than in the solved state; change one into the piece that is missing",
            quoted(entry.word.text)
        );
        return Err(entry.word.error_at(0, message));
    }
    let title = Some(first_word(title).1.text.to_owned()).filter(|title| !title.is_empty());
    Ok(Start { labels: board.labels(&placed), title, ..Start::default() })
}

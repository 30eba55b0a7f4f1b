//! Reads floes.

use puzzle_search::plugin::{Block, Failure, Input, Line};

use super::Floe;

const EXPECTED: &str = "`.` sea, `#` ice, `a` to `z` seals, `D` the father or `*` the transmitter";

fn is_mark(byte: u8) -> bool {
    matches!(byte, b'.' | b'#' | b'*' | b'D' | b'a'..=b'z')
}

/// The two numbers of a line such as `9,7`, `9 7` or `9x7`.
fn header(text: &str) -> Option<[&str; 2]> {
    let is_separator = |character: char| " ,;:xX×*/-|.()[]\"".contains(character);
    let mut numbers = text.split(is_separator).filter(|word| !word.is_empty());
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    let may_be = text.len() < 200 && text.contains(|character: char| character.is_ascii_digit());
    let pair = [may_be.then(|| numbers.next())?.filter(is_number)?, numbers.next().filter(is_number)?];
    numbers.next().is_none().then_some(pair)
}

fn is_row(text: &str) -> bool {
    let symbols = text.bytes().filter(|byte| matches!(byte, b'.' | b'#' | b'*')).count();
    if text.bytes().all(is_mark) {
        // A word is prose, and so is a file name, but a lone `D` or `aD` may be the row of a narrow floe.
        let is_short = text.len() <= 2 && text.contains('D');
        let is_bold = text.starts_with("**") && text.ends_with("**");
        return !is_bold
            && (is_short || 2 * symbols >= text.len() || text.contains(['#', '*']) || text.starts_with('.'));
    }
    let is_heading = text.starts_with(['#', '*']) && text.trim_start_matches(['#', '*']).starts_with(' ');
    let has_word = || text.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphanumeric));
    header(text).is_some()
        || (2 * symbols >= text.chars().filter(|&mark| mark != ' ').count() && !(is_heading && has_word()))
}

impl Floe {
    /// Reads every floe in the input.
    pub fn read(input: &Input) -> Result<Vec<Self>, Failure> {
        let mut floes = Vec::new();
        let blocks = input.blocks(is_row, |text| text.contains('D'));
        for block in &blocks {
            read_block(block, &mut floes)?;
        }
        if !floes.is_empty() {
            input.skip(input.notes_around(&blocks), "draw everything on the map, and remove the line")?;
        }
        if floes.is_empty() { Err(input.nothing_found(&format!("a map of {EXPECTED}"))) } else { Ok(floes) }
    }
}

/// Each header begins a floe, whether or not a blank line comes before it.
fn read_block(block: &Block<'_>, floes: &mut Vec<Floe>) -> Result<(), Failure> {
    let trimmed = block.lines().map(|mut line| {
        line.text = line.text.trim_ascii_start();
        line
    });
    let mut lines = trimmed.peekable();
    while let Some(&first) = lines.peek() {
        let said = lines.next_if(|line| header(line.text).is_some()).and_then(|line| header(line.text));
        let (rows, mut count) = (lines.clone(), 0);
        while lines.next_if(|line| header(line.text).is_none()).is_some() {
            count += 1;
        }
        let rows = rows.take(count);
        check(first, said, rows.clone())?;
        floes.push(Floe::new(rows.map(|line| line.text.as_bytes())));
    }
    Ok(())
}

fn check<'a>(
    first: Line<'a>,
    said: Option<[&str; 2]>,
    rows: impl Iterator<Item = Line<'a>> + Clone,
) -> Result<(), Failure> {
    // The width that most rows have, by majority vote, so that the odd row out gets the blame.
    let vote = |(width, lead): (usize, usize), line: Line<'_>| match line.text.len() {
        own if own == width || lead == 0 => (own, lead + 1),
        _ => (width, lead - 1),
    };
    let said_width = said.and_then(|[width, _]| width.parse().ok());
    let said_width = said_width.filter(|&width| rows.clone().any(|line| line.text.len() == width));
    let width = said_width.unwrap_or_else(|| rows.clone().fold((0, 0), vote).0);

    let (mut seen_on, mut height) = ([0; 128], 0);
    for line in rows {
        for (offset, mark) in line.text.bytes().enumerate().filter(|(_, mark)| !matches!(mark, b'.' | b'#')) {
            if !is_mark(mark) {
                return Err(line.bad_character(offset, EXPECTED));
            }
            let earlier = std::mem::replace(&mut seen_on[usize::from(mark)], line.number);
            if earlier != 0 {
                let rule = match mark {
                    b'D' => "a floe has one father",
                    b'*' => "a floe has one transmitter",
                    _ => "each seal needs its own letter",
                };
                return Err(line.error_at(offset, format!("`{}` is already on line {earlier}; {rule}", mark as char)));
            }
        }
        if line.text.len() != width {
            let squares = line.text.len();
            return Err(line.error(format!(
                "this row has {squares} squares, but the map is {width} wide; fill it with `.` or `#`"
            )));
        }
        height += 1;
    }
    match said {
        Some([said_width, said_height]) if (said_width.parse(), said_height.parse()) != (Ok(width), Ok(height)) => {
            let found = format!("the map is {width} wide and {height} high");
            Err(first.error(format!(
                "this line says {said_width} wide and {said_height} high, but {found}; correct it or leave it out"
            )))
        }
        _ if seen_on[usize::from(b'D')] == 0 => {
            Err(first.error("this floe has no father; mark him with a capital `D`"))
        }
        _ if seen_on[usize::from(b'*')] == 0 => Err(first.error("this floe has no transmitter; mark it with `*`")),
        _ => Ok(()),
    }
}

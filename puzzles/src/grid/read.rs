//! Reads `.map` files.

use puzzle_search::plugin::{Failure, Input, Line};

use super::{Map, Terrain};
use crate::numbers::COMMENT_MARKS;

const EXPECTED: &str = "`.`, `G`, `S` or `E` for land, `W` for water, or `@`, `O` or `T` for blocked";

fn terrain(mark: u8) -> Option<Terrain> {
    match mark {
        // Warehouse maps mark stations and robots' places with `E`, `S`, `e` and `r`.
        b'.' | b'G' | b'S' | b'E' | b'e' | b'r' => Some(Terrain::Land),
        b'W' => Some(Terrain::Water),
        b'@' | b'O' | b'T' => Some(Terrain::Blocked),
        _ => None,
    }
}

impl Map {
    /// Reads a Moving AI map. Its header may be left out.
    pub fn read(input: &Input) -> Result<Self, Failure> {
        let is_all_marks = |line: &Line<'_>| line.text.trim_ascii_start().bytes().all(|mark| terrain(mark).is_some());
        let is_map_line = |line: &Line<'_>| line.text.trim_ascii_start().eq_ignore_ascii_case("map");
        let is_marked = input.lines().take(100).any(|line| is_map_line(&line));
        let (mut lines, mut said, mut notes) = (input.lines().peekable(), [None; 2], Vec::new());
        while let Some(line) = lines.next_if(|line| is_marked || !is_all_marks(line)) {
            let words: Vec<_> = line.text.split([' ', ':', '=']).filter(|word| !word.is_empty()).take(3).collect();
            let side = ["width", "height"]
                .iter()
                .position(|name| words.first().is_some_and(|word| word.eq_ignore_ascii_case(name)));
            if let Some(side) = side {
                let size = words.get(1).and_then(|size| size.parse::<usize>().ok());
                said[side] =
                    Some((size.ok_or_else(|| line.error(format!("expected a number after `{}`", words[0])))?, line));
            } else if is_map_line(&line) {
                break;
            } else if !is_marked && line.text.bytes().filter(|mark| b".@".contains(mark)).count() * 2 > line.text.len()
            {
                let offset = line.text.bytes().position(|mark| mark != b' ' && terrain(mark).is_none());
                return Err(line.bad_character(offset.unwrap_or(0), EXPECTED));
            } else if let ["type", kind] = words[..] {
                if !kind.eq_ignore_ascii_case("octile") {
                    return Err(line.error("only the moves of `type octile` are known; write that if they are meant"));
                }
            } else {
                notes.push(line);
            }
        }

        let (mut squares, mut width, mut height) = (Vec::new(), said[0].map(|(width, _)| width), 0);
        for mut line in lines {
            line.text = line.text.trim_ascii_start();
            let is_note = said[1].is_some_and(|(said, _)| height >= said) && !is_all_marks(&line);
            if is_note {
                notes.push(line);
                continue;
            }
            for (offset, mark) in line.text.bytes().enumerate() {
                squares.push(terrain(mark).ok_or_else(|| line.bad_character(offset, EXPECTED))?);
            }
            let width = *width.get_or_insert(line.text.len());
            if line.text.len() != width {
                return Err(
                    line.error(format!("this row has {} squares, but the map's width is {width}", line.text.len()))
                );
            }
            height += 1;
        }
        match (width, said[1]) {
            (_, Some((said, line))) if said != height => {
                Err(line.error(format!("the height is {said}, but {height} rows follow")))
            }
            (Some(width), _) if height > 0 => {
                let is_comment =
                    |line: &Line<'_>| COMMENT_MARKS.iter().any(|mark| line.text.trim_start().starts_with(mark));
                let fix = "set `Grid(start: (x, y), goal: (x, y))`, and begin a note with `#`";
                input.skip(notes.into_iter().filter(|note| !is_comment(note)), fix)?;
                Ok(Self::new(width, height, squares))
            }
            _ => Err(input.nothing_found("a Moving AI `.map` or `.scen`")),
        }
    }
}

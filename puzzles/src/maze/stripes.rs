//! Redraws box drawing, and underscores and bars, with posts and walls, so that one reader serves all three.

use std::borrow::Cow;

use num_integer::gcd;
use puzzle_search::plugin::{Block, Failure, Line};

use super::legend::{is_arrow, is_box_drawing, is_dot};

/// A row of posts or of cells, with a byte for each character of the line that it came from.
pub(super) struct Stripe<'a> {
    pub line: Line<'a>,
    pub marks: Cow<'a, [u8]>,
}

impl<'a> Stripe<'a> {
    fn redrawn(line: Line<'a>, redraw: impl FnMut(char) -> u8) -> Self {
        Self { line, marks: line.text.chars().map(redraw).collect() }
    }

    /// The line from this column on.
    pub fn at(&self, col: usize) -> Line<'a> {
        let (mut line, is_plain) = (self.line, self.marks.len() == self.line.text.len());
        let offset = if is_plain { Some(col) } else { line.text.char_indices().nth(col).map(|(offset, _)| offset) };
        line.text = offset.and_then(|offset| line.text.get(offset..)).unwrap_or(&line.text[line.text.len()..]);
        line
    }
}

/// The box-drawing characters with an arm that way.
const UP: &str = "│┃║└┘├┤┴┼╵┗┛┣┫┻╋╹╚╝╠╣╩╬╰╯";
const DOWN: &str = "│┃║┌┐├┤┬┼╷┏┓┣┫┳╋╻╔╗╠╣╦╬╭╮";

fn plain(mark: char) -> u8 {
    match mark {
        _ if mark.is_ascii() => mark as u8,
        '─' | '━' | '═' => b'-',
        '│' | '┃' | '║' => b'|',
        _ if is_box_drawing(mark) => b'+',
        _ if is_dot(mark) => b'.',
        _ if is_arrow(mark) => b'>',
        _ => b'?',
    }
}

/// Whether the drawing is only a frame around its squares, with no post but those at its corners.
pub(super) fn is_framed(block: &Block<'_>) -> bool {
    let is_between = |line: Line<'_>, end: u8, is_inside: fn(u8) -> bool| {
        let mut marks = line.text.trim_ascii_start().chars().map(plain);
        marks.next() == Some(end) && marks.next_back() == Some(end) && marks.all(is_inside)
    };
    let mut lines = block.lines().enumerate().peekable();
    while let Some((place, line)) = lines.next() {
        let is_last = lines.peek().is_none();
        let fits = match place == 0 || is_last {
            true => is_between(line, b'+', |mark| mark == b'-'),
            false => is_between(line, b'|', |mark| mark != b'|'),
        };
        if !fits || is_last {
            return fits && place > 1;
        }
    }
    false
}

pub(super) fn has_thin_walls(text: &str) -> bool {
    text.contains(|mark| "+|-".contains(mark) || is_box_drawing(mark)) || text.trim_ascii_start().starts_with("o ")
}

pub(super) fn of<'a>(block: &Block<'a>) -> Result<Vec<Stripe<'a>>, Failure> {
    let has = |text: &str, mark: u8| memchr::memchr(mark, text.as_bytes()).is_some();
    if has(block.text(), b'_') && !has(block.text(), b'-') && !block.text().contains(is_box_drawing) {
        return of_underscores(block);
    }
    let has_across = |line: &Line<'_>| line.text.chars().any(|mark| !mark.is_ascii() && b"+-".contains(&plain(mark)));
    let touch = |(above, below): (Line<'_>, Line<'_>)| has_across(&above) && has_across(&below);
    if !block.text().is_ascii() && block.lines().zip(block.lines().skip(1)).any(touch) {
        return Ok(of_dense_boxes(block));
    }
    // Where the posts are `+`, an `o` marks a route.
    let is_o_route = block
        .lines()
        .find(|line| has(line.text, b'-') || !line.text.is_ascii())
        .is_some_and(|line| !has(line.text, b'o'));
    let stripe = |line: Line<'a>| match line.text.is_ascii() && !(is_o_route && has(line.text, b'o')) {
        true => Stripe { line, marks: line.text.as_bytes().into() },
        false => Stripe::redrawn(line, |mark| if is_o_route && mark == 'o' { b'O' } else { plain(mark) }),
    };
    Ok(block.lines().map(stripe).collect())
}

/// Box drawing in which every line is a row of posts, and the cells lie between the lines.
fn of_dense_boxes<'a>(block: &Block<'a>) -> Vec<Stripe<'a>> {
    let (mut stripes, mut above) = (Vec::new(), None::<Line<'a>>);
    for line in block.lines() {
        let has_walls = line.text.contains(is_box_drawing);
        if let Some(above) = std::mem::replace(&mut above, Some(line).filter(|_| has_walls)).filter(|_| has_walls) {
            let mut upper = above.text.chars();
            let mut is_wall = |mark: char| upper.next().is_some_and(|upper| DOWN.contains(upper)) && UP.contains(mark);
            stripes.push(Stripe::redrawn(line, |mark| if is_wall(mark) { b'|' } else { b' ' }));
        }
        stripes.push(Stripe::redrawn(line, |mark| if UP.contains(mark) { b'+' } else { plain(mark) }));
    }
    stripes
}

/// Each line is a row of cells, with an underscore for the wall below each.
fn of_underscores<'a>(block: &Block<'a>) -> Result<Vec<Stripe<'a>>, Failure> {
    let lines: Vec<_> = block.lines().map(|line| Stripe::redrawn(line, plain)).collect();
    let bars = || lines.iter().flat_map(|stripe| memchr::memchr_iter(b'|', &stripe.marks));
    let (left, right) = (bars().min().unwrap_or(0), bars().max().unwrap_or(0));
    let common = bars().fold(0, |common, col| gcd(common, col - left));
    let top = lines.iter().position(|stripe| stripe.marks.contains(&b'_') || stripe.marks.contains(&b'|')).unwrap_or(0);
    if lines[top].marks.contains(&b'|') || left == right {
        return Err(lines[top].line.error("a maze of underscores begins with its top wall, and has bars at its sides"));
    }
    for side in [left, right] {
        let with_bar = || lines.iter().filter(|stripe| stripe.marks.get(side) == Some(&b'|'));
        if let Some(odd) = with_bar().next().filter(|_| lines.len() - top > 3 && with_bar().count() == 1) {
            return Err(odd
                .at(side)
                .error_at(0, "this wall is outside those of the other rows; check the spaces before it"));
        }
    }
    let span = |stripe: &Stripe<'_>, post: usize, width: usize| -> Vec<u8> {
        (post + 1..post + width).map(|col| stripe.marks.get(col).copied().unwrap_or(b' ')).collect()
    };
    // The widest cells in which no floor is half drawn.
    let is_whole = |stripe: &Stripe<'_>, width: usize| {
        let mut spans = (left..right.min(stripe.marks.len())).step_by(width).map(|post| span(stripe, post, width));
        spans.all(|span| !span.contains(&b'_') || !span.iter().any(|mark| b" .".contains(mark)))
    };
    let fits = |&width: &usize| common.is_multiple_of(width) && lines.iter().all(|stripe| is_whole(stripe, width));
    let Some(width) = [5, 4, 3, 2].into_iter().find(fits) else {
        return Err(block.first_line().error("the bars and underscores of this maze are not evenly spaced"));
    };
    super::refusals::must_be_plausible(block, (lines.len(), right))?;

    let mut stripes = Vec::new();
    for (place, stripe) in lines.iter().enumerate() {
        let marks = stripe.marks.iter().map(|&mark| if mark == b'_' { b' ' } else { mark });
        let has_walls = stripe.marks.contains(&b'_') || stripe.marks.contains(&b'|');
        let mut posts: Vec<u8> = if place == top {
            marks.collect()
        } else {
            stripes.push(Stripe { line: stripe.line, marks: marks.collect() });
            Vec::new()
        };
        if has_walls {
            posts.resize(posts.len().max(right + 1), b' ');
            for post in (left..right).step_by(width) {
                if span(stripe, post, width).contains(&b'_') {
                    posts[post..post + width].iter_mut().filter(|mark| **mark == b' ').for_each(|mark| *mark = b'-');
                }
                (posts[post], posts[post + width]) = (b'+', b'+');
            }
            stripes.push(Stripe { line: stripe.line, marks: posts.into() });
        }
    }
    Ok(stripes)
}

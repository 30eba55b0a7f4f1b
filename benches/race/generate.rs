//! The large inputs, the same on every run.

use std::path::{Path, PathBuf};

use puzzle_search::puzzle::Dice;

/// A maze dug depth-first with a tenth of its other walls removed, from the top left to the bottom right.
pub fn maze(folder: &Path, side: usize) -> PathBuf {
    let line = 3 * side + 2;
    let mut text = Vec::new();
    for row in 0..=2 * side {
        text.extend(if row % 2 == 0 { b"+--" } else { b"|  " }.iter().cycle().take(line - 1));
        text.push(b'\n');
    }
    let centre = |cell: usize| (2 * (cell / side) + 1) * line + 3 * (cell % side) + 1;
    let mut open = |a: usize, b: usize| match centre(a.max(b)) {
        at if a.abs_diff(b) == 1 => text[at - 1] = b' ',
        at => text[at - line..][..2].fill(b' '),
    };
    let (mut dice, mut is_dug, mut trail) = (Dice::new(1), vec![false; side * side], vec![0]);
    while let Some(&cell) = trail.last() {
        is_dug[cell] = true;
        let (row, col) = (cell / side, cell % side);
        let around = [
            (row > 0, cell.wrapping_sub(side)),
            (col > 0, cell.wrapping_sub(1)),
            (col + 1 < side, cell + 1),
            (row + 1 < side, cell + side),
        ];
        let fresh = || around.iter().filter(|&&(exists, other)| exists && !is_dug[other]);
        if let Some(&(_, next)) = fresh().nth(dice.below(fresh().count())) {
            open(cell, next);
            trail.push(next);
        } else {
            around[2..]
                .iter()
                .filter(|(exists, _)| *exists && dice.below(10) == 0)
                .for_each(|&(_, other)| open(cell, other));
            trail.pop();
        }
    }
    text[centre(0) - 1] = b'I';
    text[centre(side * side - 1) + 2] = b'U';
    written(folder.join("maze.txt"), text)
}

/// A 512x512 map of rooms of 8x8 with doors, and a scenario of 200 queries on it.
pub fn rooms(folder: &Path) -> PathBuf {
    let mut dice = Dice::new(1);
    let mut rows: Vec<Vec<u8>> =
        (0..512).map(|y| (0..512).map(|x| if x % 8 == 0 || y % 8 == 0 { b'@' } else { b'.' }).collect()).collect();
    for (x, y) in (0..64 * 64).map(|room| (room % 64 * 8, room / 64 * 8)) {
        // Each room has a door up or to the left, which connects them all, and most have both.
        let (up, left) = [(true, false), (false, true), (true, true)][dice.below(5).min(2)];
        if y > 0 && (up || x == 0) {
            rows[y][x + 1 + dice.below(7)] = b'.';
        }
        if x > 0 && (left || y == 0) {
            rows[y + 1 + dice.below(7)][x] = b'.';
        }
    }
    written(folder.join("rooms.map"), [&b"type octile\nheight 512\nwidth 512\nmap\n"[..], &rows.join(&b'\n')].concat());
    let mut inside = || dice.below(64) * 8 + 1 + dice.below(7);
    let queries: String = (0..200)
        .map(|_| format!("0 rooms.map 512 512 {} {} {} {} 0\n", inside(), inside(), inside(), inside()))
        .collect();
    written(folder.join("rooms.scen"), format!("version 1\n{queries}").into_bytes())
}

fn written(path: PathBuf, contents: Vec<u8>) -> PathBuf {
    std::fs::write(&path, contents).expect("a temporary file");
    path
}

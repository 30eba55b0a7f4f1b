//! One random maze in every style that people draw, against a plain search of the maze itself.

use puzzle_search::engines::Bfs;
use puzzle_search::plugin::Notation;
use puzzle_search::puzzle::Dice;
use puzzle_search::solve;
use puzzle_solve::maze::Maze;

use crate::{input, run};

type Square = (usize, usize);

/// A maze of blocks with cells at the odd rows and columns, and a gap at the top left and at the bottom right.
#[derive(Clone)]
struct Sketch(Vec<Vec<char>>);

impl Sketch {
    fn random(dice: &mut Dice) -> Self {
        let (rows, cols) = (3 + dice.below(4), 3 + dice.below(4));
        let mut squares = vec![vec!['#'; 2 * cols + 1]; 2 * rows + 1];
        for (y, x) in (0..rows).flat_map(|row| (0..cols).map(move |col| (2 * row + 1, 2 * col + 1))) {
            squares[y][x] = ' ';
            // Each cell opens up or to the left, which joins them all. Every post keeps a wall below it or to its right.
            match (y > 1, x > 1) {
                (true, true) if dice.below(2) == 0 => squares[y][x - 1] = ' ',
                (true, _) => squares[y - 1][x] = ' ',
                (false, true) => squares[y][x - 1] = ' ',
                (false, false) => {}
            }
        }
        Self(squares)
    }

    fn last(&self) -> Square {
        (self.0.len() - 2, self.0[0].len() - 2)
    }

    fn with(mut self, marks: impl IntoIterator<Item = (Square, char)>) -> Self {
        marks.into_iter().for_each(|((y, x), mark)| self.0[y][x] = mark);
        self
    }

    fn marked(&self, start: char, goal: char) -> Self {
        self.clone().with([((1, 1), start), (self.last(), goal)])
    }

    fn route(&self) -> Vec<Square> {
        let steps = |&(y, x): &Square| {
            [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)].into_iter().filter(|&(y, x)| self.0[y][x] != '#')
        };
        pathfinding::prelude::bfs(&(1, 1), steps, |&at| at == self.last()).unwrap()
    }

    fn draw(&self, square: impl Fn(Square, char) -> String, [before, between, after]: [&str; 3]) -> String {
        let row = |(y, row): (usize, &Vec<char>)| {
            let squares: Vec<_> = row.iter().enumerate().map(|(x, &mark)| square((y, x), mark)).collect();
            format!("{before}{}{after}\n", squares.join(between))
        };
        self.0.iter().enumerate().map(row).collect()
    }

    fn blocks(&self, wall: &str, floor: &str, separators: [&str; 3]) -> String {
        self.draw(|_, mark| mark.to_string().replace(' ', floor).replace('#', wall), separators)
    }

    /// With thin walls, where `post` draws one from whether it has walls up, left, right and down.
    fn thin(&self, width: usize, [across, down]: [&str; 2], post: impl Fn([bool; 4]) -> char) -> String {
        let is_wall = |y: usize, x: usize| self.0.get(y).and_then(|row| row.get(x)) == Some(&'#');
        let square = |(y, x): Square, mark: char| match (y % 2, x % 2, mark) {
            (0, 0, _) => post([
                is_wall(y.wrapping_sub(1), x),
                is_wall(y, x.wrapping_sub(1)),
                is_wall(y, x + 1),
                is_wall(y + 1, x),
            ])
            .into(),
            (0, _, '#') => across.repeat(width),
            (_, 0, '#') => down.to_owned(),
            (_, 0, _) => mark.into(),
            _ => format!("{mark:^width$}"),
        };
        self.draw(square, [""; 3])
    }

    fn boxes(&self, width: usize) -> String {
        let arms = |arms: [bool; 4]| arms.into_iter().fold(0, |bits, has| 2 * bits + usize::from(has));
        self.thin(width, ["─", "│"], |walls| " ╷╶┌╴┐─┬╵│└├┘┤┴┼".chars().nth(arms(walls)).unwrap())
    }

    fn underscores(&self, width: usize, joint: char) -> String {
        let line = |y: usize| {
            let square = |x: usize| match (x % 2, y > 0 && self.0[y - 1][x] == '#', self.0[y][x] == '#') {
                (0, true, _) => "|".to_owned(),
                (0, ..) => joint.into(),
                (_, _, is_wall) => if is_wall { "_" } else { " " }.repeat(width),
            };
            (0..self.0[0].len()).map(square).collect::<String>() + "\n"
        };
        (0..self.0.len()).step_by(2).map(line).collect()
    }
}

#[track_caller]
fn assert_read(options: &Maze, text: &str, (rows, cols): Square, steps: usize) {
    let mazes = options.read(&input(text)).unwrap_or_else(|failure| panic!("{failure}\n{text}"));
    let (description, cost) = (mazes[0].describe().unwrap(), solve(&mazes[0], Bfs::default()).unwrap().cost);
    let is_right =
        mazes.len() == 1 && description.starts_with(&format!("{rows}x{cols} ")) && cost == Some(steps as u32);
    assert!(is_right, "{description} costs {cost:?}, not {steps}\n{text}");
}

fn options(start: Square, goal: Square, wall: Option<char>) -> Maze {
    let mut options = Maze::default();
    (options.start, options.goal, options.wall) = (Some(start), Some(goal), wall);
    options
}

const SEPARATORS: [[&str; 3]; 12] = [
    ["", "", ""],
    ["", " ", ""],
    ["  ", "   ", " "],
    ["", "\t", ""],
    ["", ",", ""],
    ["", ", ", ","],
    [";", ";", ";"],
    ["| ", " | ", " |"],
    ["[", "][", "]"],
    ["['", "', '", "'],"],
    ["\"", "", "\","],
    ["", "", "  // a remark"],
];

#[test]
fn blocks_read_the_same_in_every_style() {
    for seed in 0..60 {
        let sketch = Sketch::random(&mut Dice::new(seed));
        let (route, size, plain) = (sketch.route(), (sketch.0.len(), sketch.0[0].len()), Maze::default());
        let (steps, marked) = (route.len() - 1, sketch.marked('S', 'E'));
        let with_gaps = sketch.clone().with([((0, 1), ' '), ((size.0 - 2, size.1 - 1), ' ')]);
        for separators in SEPARATORS {
            for (wall, floor) in [("#", "."), ("#", " "), ("█", " ")] {
                assert_read(&plain, &marked.blocks(wall, floor, separators), size, steps);
                assert_read(&plain, &with_gaps.blocks(wall, floor, separators), size, steps + 2);
            }
            for (wall, floor) in [("1", "0"), ("0", "1"), ("X", " "), ("%", "-"), ("*", ".")] {
                let named = options((1, 1), sketch.last(), wall.chars().next());
                assert_read(&named, &sketch.blocks(wall, floor, separators), size, steps);
                assert_read(&named, &sketch.marked('2', '?').blocks(wall, floor, separators), size, steps);
            }
        }
        for (start, goal) in [('A', 'B'), ('S', 'F'), ('s', 'e'), ('s', 'g'), ('a', 'b'), ('i', 'u')] {
            assert_read(&plain, &sketch.marked(start, goal).blocks("#", " ", [""; 3]), size, steps);
        }
        for mark in ['+', '*', 'x', 'o', '.', '>'] {
            let solved = sketch.clone().with(route.iter().map(|&square| (square, mark))).marked('S', 'E');
            assert_read(&plain, &solved.blocks("#", " ", [""; 3]), size, steps);
        }
        let rule = format!("+{}+\n", "-".repeat(size.1));
        assert_read(&plain, &format!("{rule}{}{rule}", marked.blocks("#", " ", ["|", "", "|"])), size, steps);
        let matrix = sketch.blocks("1", "0", ["[", ", ", "],"]);
        let named = options((1, 1), sketch.last(), Some('1'));
        assert_read(&named, &format!("maze = [{}]", matrix.trim_end()), size, steps);
        assert_read(&named, &format!("[{}]", matrix.replace('\n', " ")), size, steps);
        assert_read(
            &named,
            &format!("# a maze\n{} {}\n{}", size.0, size.1, sketch.blocks("1", "0", [""; 3])),
            size,
            steps,
        );
    }
}

#[test]
fn thin_walls_read_the_same_in_every_style() {
    for seed in 0..100 {
        let sketch = Sketch::random(&mut Dice::new(seed));
        let (route, (y, x), plain) = (sketch.route(), sketch.last(), Maze::default());
        let (steps, size) = (route.len() / 2, (y / 2 + 1, x / 2 + 1));
        let named = options((0, 0), (y / 2, x / 2), None);
        let with_gaps = sketch.clone().with([((1, 0), ' '), ((y + 1, x), ' ')]);
        let solved = |mark| sketch.clone().with(route.iter().map(|&square| (square, mark))).marked('s', 'f');
        for width in 1..=3 {
            let posts = |sketch: &Sketch| sketch.thin(width, ["-", "|"], |_| '+');
            for draw in [&posts as &dyn Fn(&Sketch) -> String, &|sketch| sketch.boxes(width)] {
                for sketch in [sketch.marked('A', 'B'), solved('*'), solved('o'), solved('·')] {
                    assert_read(&plain, &draw(&sketch), size, steps);
                }
                assert_read(&plain, &draw(&with_gaps), size, steps + 2);
                assert_read(&named, &draw(&sketch.marked('☺', '$')), size, steps);
            }
            let dense: String = sketch.boxes(width).split_inclusive('\n').step_by(2).collect();
            assert_read(&named, &dense, size, steps);
            for joint in [' ', '_', '.'] {
                assert_read(&named, &sketch.underscores(width, joint), size, steps);
                assert_read(&plain, &with_gaps.underscores(width, joint), size, steps + 2);
            }
        }
    }
}

#[test]
fn open_drawings_and_files_of_several_give_the_right_arrows() {
    for (puzzle, text, answer) in [
        ("Maze", "S..\n...\n.E.", "vv>"),
        ("Maze", "S . .\n. . .\n. E .", "vv>"),
        ("Maze", "S .\n. E", "v>"),
        ("Maze", "S...E", ">>>>"),
        ("Maze", "+---+\n|S  |\n|   |\n|E  |\n+---+", "vv"),
        ("Maze", "┌───┐\n│sxe│\n└───┘", ">>"),
        ("Maze", "+----+\n|s#e |\n|    |\n+----+", "v>>^"),
        ("Maze", "S,#,E\n,#,\n,,", "vv>>^^"),
        ("Maze", "###\n# #\n   \n###", ">>"),
        ("Maze", "+--+-----+\n|S       |\n+--+--+  +\n|E       |\n+--------+", ">>v<<"),
        ("Maze(start: (0, 0), goal: (1, 2))", "@..\n..$", "v>>"),
        ("Maze(start: (0, 0), goal: (0, 2), wall: '1')", "0 1 0\n0 0 0\n\n0 0 0\n1 1 0", "v>>^\n>>"),
        ("Maze", "## ##\n#   #\n## ##\n\n#####\n#S E#\n#####\n\n### #\n#   #\n# ###", "vv\n>>\nv<<v"),
        ("Maze", "; 100\n#####\n#S E#\n#####\n; 2\n####\n#SE# ; short\n####", ">>\n>"),
        ("Maze", " ####\nS...#\n ##.#\nE...#\n ####", ">>>vv<<<"),
        ("Maze", "### Level 1 ###\n#####\n#S E#\n#####", ">>"),
        ("Maze", "# Usage\n\n## Fig. 1\n#####\n#S E#\n#####\nSee above...", ">>"),
    ] {
        let ran = run(&["--puzzle", puzzle, "--engine", "Bfs"], text);
        // Among equal routes any will do.
        let arrows = |text: &str| ["^", "v", "<", ">", "\n"].map(|arrow| text.trim_end().matches(arrow).count());
        assert_eq!(arrows(&ran.out), arrows(answer), "{text}\n{}{}", ran.out, ran.err);
    }
}

#[test]
fn gaps_and_missing_corners_do_not_change_a_maze() {
    for (text, read) in [
        ("#####\n#S  #\n# ## \n#  E#\n#####", "cost 4, proved cheapest; 5x5"),
        ("#####\n#S  #\n# # #\n#  E#\n####", "cost 4, proved cheapest; 5x5"),
        ("##S# \n#   #\n# # #\n#  E#\n#####", "cost 4, proved cheapest; 5x5"),
        ("    # # #\n  #  #\n##  ##S #\n# #  #   E", "cost 4, proved cheapest; 4x10"),
        ("   #  #\n#  S  #\n E     \n       \n   ### \n#  #  #\n #  #  ", "cost 3, proved cheapest; 7x7"),
        // No row is all walls, and the cells are spaced out.
        ("#   # # #\n#       #\n# # #   #\n#       #\n#   # # #", "cost 8, proved cheapest; 5x5"),
    ] {
        let output = run(&["--puzzle", "Maze"], text);
        assert!(output.err.contains(read), "{text}\n{}", output.err);
    }
}

#[test]
fn a_drawing_that_could_be_another_maze_is_refused() {
    for (puzzle, text, parts) in [
        ("Maze", "# # # # #\n# S .. #\n# # # . #\n# E . . #\n# # # # #", ["line 2", "out of line"]),
        ("Maze", "#,#,#,#\n#,S,.#\n#,#,E,#\n#,#,#,#", ["line 2", "`.#`"]),
        ("Maze", "#####\n#S.#\n#.#.#\n#..E#\n#####", ["line 2", "4 squares"]),
        ("Maze", "#####\n#S  #\n# ##\n#  E#\n#####", ["line 3", "4 squares"]),
        ("Maze", "##### is the top wall\n#S E#\n#####", ["line 1", "`t`"]),
        ("Maze", "#####\n#S x#\n#  E#\n#####", ["line 2, column 4", "wall: 'x'"]),
        ("Maze", "# # # wall #\n# S . E #\n# # # # #", ["line 1", "column"]),
        ("Maze", "### ##\n#S  #\n#   #\n#  E#\n#####", ["line 1", "6 squares"]),
        ("Maze", "#####\n#S  #\n;## #\n#E  #\n#####", ["line 3", "`;`"]),
        ("Maze", "S ..\n...\n..E", ["line 1", "4 squares"]),
        ("Maze", "+---+\n|S  |\n|## #|\n|E  |\n+---+", ["line 3", "4 cells"]),
        ("Maze", " _____\n|S _  |\n| |     |\n|_|_ E|", ["line 3", "outside"]),
        ("Maze", "S*.\n.*.\n.*E", ["line 1, column 2", "wall: '*'"]),
        ("Maze", "#####\n#SFE#\n#####", ["line 2, column 3", "`F`"]),
        ("Maze", "S  #\n\n  #E", ["line 3", "blank line"]),
        ("Maze", "# # #\n#   #\n#####\n#   #\n### #", ["line 1", "no start"]),
        ("Maze", "1 1 1\nS 0 E\n1 1 1", ["line 1", "wall: '1'"]),
        ("Maze(wall: '1')", "1 1 2\nS 0 E\n1 1 1", ["line 1, column 5", "`2`"]),
        ("Maze(wall: '1')", "1 1 1 is the top\nS 0 E\n1 1 1", ["line 1", "check"]),
        ("Maze(wall: '1')", "4 3\n1 1 1\nS 0 E\n1 1 1", ["line 1", "3 rows of 3"]),
        ("Maze(wall: 'X')", "XXXXX\nXS ~X\nX  EX\nXXXXX", ["line 2", "`~`"]),
        ("Maze", "+--+--+\n|S   E|\n+--+--+\n\n+--+--+\n       \n+--+--+", ["line 5", "another maze"]),
        ("Maze", "+-----+-----+\n|S   E      |\n+-----+-----+", ["line 2", "start's cell"]),
    ] {
        run(&["--puzzle", puzzle], text).assert_refused(&parts);
    }
}

//! Every reader, on files as people save them and on any bytes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use puzzle_search::plugin::{Input, Table};
use puzzle_solve::graph::Graph;
use puzzle_solve::{connect_four::Game, grid::Map, maze::Maze, permutation::Definition, seals::Floe, tiles::Board};

use crate::run;

const SAMPLES: [(&str, &str); 12] = [
    ("Seals", include_str!("../../../configs/seals/iceberg.txt")),
    ("Maze", " +--+--+\nI   |  |\n +  +  +\n |      U\n +--+--+\n"),
    ("Maze", "#####\nS  ##\n## ##\n##  E\n#####\n"),
    ("Tiles", "1 2 3\n0 4 6\n7 5 8\n"),
    ("Grid(start: (0, 0), goal: (2, 0))", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n"),
    ("Graph(start: 1, goal: 3)", "p sp 3 3\na 1 2 4\na 2 3 1\na 1 3 7\n"),
    ("Graph(start: 1, goal: 3, directed: false)", "from,to,km\n1,2,4\n3,2,1.5\n1,3,7\n"),
    ("ConnectFour", "4455 18\n121212\n"),
    ("ConnectFour(cols: 4, rows: 3)", ". . . .\nO O O .\nX X X .\n"),
    ("Game2048", "2 0 0\n0 4 2\n"),
    ("Permutation", "goal: a b c\nmove S: 1 0 2\nmove U: (0 1 2)\nstart: c b a\n"),
    (
        "Permutation",
        "goal: a b ?\norientations: 2\nmove S: 1+1 0 2\nmove U: (0 1 2)\nmove T: [S, U2]\nscramble: (S U')2 T\n",
    ),
];

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    for (puzzle, clean) in SAMPLES {
        let each_line = |before: &str, after: &str| {
            clean.lines().map(|line| format!("{before}{line}{after}")).collect::<String>().into_bytes()
        };
        let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
        let mut variants =
            vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), [b"Caf\xe9 2\n", clean.as_bytes()].concat()];
        variants.extend(
            [
                ("", "\r\n"),
                ("", "\r"),
                ("", "\r\r\n"),
                ("", "\n\n"),
                ("\t", " \t\n"),
                ("   ", "\n"),
                ("\u{200b}", "\n"),
            ]
            .map(|(before, after)| each_line(before, after)),
        );
        let wrappers = [
            ("\u{feff}", ""),
            ("\n\n", "\n\n\u{1a}"),
            ("Level 3 (I Up)\n", "\nGood luck!\n"),
            ("# Level one\n\n```text\n", "```\n"),
            ("**Demo**\n--------\n", ""),
            ("level.txt\n\n", ""),
            ("// by someone, 2024-05-01\n", ""),
        ];
        variants.extend(wrappers.map(|(before, after)| format!("{before}{clean}{after}").into_bytes()));
        variants.extend([clean.replace(' ', "\u{a0}").into_bytes(), clean.trim_end().into()]);

        let answer = |bytes: &[u8]| run(&["--puzzle", puzzle, "--input", "-"], bytes);
        let expected = answer(clean.as_bytes()).out;
        assert!(!expected.is_empty());
        for variant in variants {
            let ran = answer(&variant);
            assert_eq!(ran.out, expected, "{:?}: {}", String::from_utf8_lossy(&variant), ran.err);
        }
    }
}

#[test]
fn several_instances_are_answered_in_order() {
    for (puzzle, text, costs) in [
        ("Seals", "4,1\nD#*a\n5,1\nD#b*a\n\nThird\nD*a\n", vec![1, 2, 1]),
        ("Maze", "####\nS  E\n####\n\n###\nS E\n###", vec![3, 2]),
    ] {
        let reports = run(&["--puzzle", puzzle, "--json"], text).reports();
        assert_eq!(reports.iter().map(|report| report["cost"].as_u64().unwrap()).collect::<Vec<_>>(), costs);
        assert_eq!(run(&["--puzzle", puzzle, "--json", "--instance", "2"], text).reports()[0]["instance"], 2);
        run(&["--puzzle", puzzle, "--instance", "4"], text).assert_refused(&["no instance 4"]);
    }
}

#[test]
fn a_damaged_row_is_never_mistaken_for_a_title() {
    for (text, parts) in [
        ("#X#%\nD#*a\n####", ["line 1, column 2", "`X`"]),
        ("####\nD#*a\nAB?C", ["line 3, column 1", "`A`"]),
        ("4,3\n####\nD#*a", ["line 1", "3 high"]),
        ("####\nD#*\n####", ["line 2", "3 squares"]),
        ("D#*a\n#\u{1b}##", ["line 2", "U+001B"]),
    ] {
        let ran = run(&["--puzzle", "Seals"], text);
        ran.assert_refused(&parts);
        assert!(!ran.err.contains('\u{1b}'));
    }
    assert_eq!(run(&["--puzzle", "Seals"], "bcae\n###*\n###D").out, "D,U\n", "a row of letters alone is a row");
}

#[test]
fn an_input_past_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Input::MOST_BYTES + 1).unwrap();
    run(&["--puzzle", "Maze", "--input", file.path().to_str().unwrap()], "").assert_refused(&["limit of 512 MiB"]);
}

fn read_in_every_way(bytes: Vec<u8>) {
    let Ok(input) = Input::from_bytes("any", bytes) else { return };
    let mut walled_by_ones = Maze::default();
    (walled_by_ones.wall, walled_by_ones.goal) = (Some('1'), Some((1, 1)));
    let failures = [
        Floe::read(&input).err(),
        Game::<u64>::new(4, 3).unwrap().read(&input).err(),
        Game::<u128>::new(11, 2).unwrap().read(&input).err(),
        Maze::default().read(&input).err(),
        Board::read(&input).err(),
        Map::read(&input).err(),
        Definition::read(&input).err(),
        Graph::default().read(&input).err(),
        walled_by_ones.read(&input).err(),
    ];
    let has_cells =
        |table: &Table<'_>| !table.rows.is_empty() && table.rows.iter().all(|row| row.cells().count() < 999);
    assert!(input.without_comments(&["#", ";"]).tables(|word| word.len() < 2).iter().all(has_cells));
    assert!(failures.iter().flatten().all(|failure| failure.to_string().starts_with("any")));
    for maze in Maze::default().read(&input).into_iter().flatten() {
        puzzle_search::check::check(&maze, Default::default()).assert_sound();
    }
}

/// A bare pattern would be parsed again for each case.
fn matching(pattern: &str) -> impl Strategy<Value = String> {
    prop::string::string_regex(pattern).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 20_000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_reader_panics_on_any_bytes(bytes in prop::collection::vec(any::<u8>(), 0..40), text in matching("[-+|o#.*DISUa0-3é█ \n]{0,40}")) {
        read_in_every_way(bytes);
        read_in_every_way(text.into_bytes());
    }

    #[test]
    fn no_reader_panics_on_any_punctuation(table in matching("[0-3é ,;|:=/#x_\t\n\\[\\]()\"-]{0,30}"), drawing in matching("[_|.S*E┌─┐│╵└┘é \t\n]{0,40}")) {
        read_in_every_way(table.into_bytes());
        read_in_every_way(drawing.into_bytes());
    }

    #[test]
    fn no_reader_panics_on_any_edges(text in matching("((from|to|cost|oneway|p sp|a|#é|[0-3]|1,5|\"|\"\")[ ,;|\t\n]{1,2}){0,14}")) {
        read_in_every_way(text.into_bytes());
    }

    #[test]
    fn no_reader_panics_on_any_discs(text in matching("([XO.·|│ -]{0,9}\n|[XO.]{4}\n|[-0-5é ,]{0,6}\n){0,7}")) {
        read_in_every_way(text.into_bytes());
    }

    #[test]
    fn no_reader_panics_on_any_statements(text in matching("goal: [a0-2é ,\\[\\]]{0,6}(\n(move [aé]?:|start:|goal:|)[a0-2é ,;#()\\[\\]]{0,9}){0,4}")) {
        read_in_every_way(text.into_bytes());
    }

    #[test]
    fn no_reader_panics_on_a_damaged_sample(sample in 0..SAMPLES.len(), edits in prop::collection::vec((0..80usize, 0..3usize, matching("[-+|o#.*DISUa09é█ \n]{0,2}")), 1..4)) {
        let mut bytes = SAMPLES[sample].1.as_bytes().to_vec();
        for (at, cut, insert) in edits {
            let at = at % (bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + cut), insert.bytes());
        }
        read_in_every_way(bytes);
    }
}

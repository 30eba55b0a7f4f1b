//! The searches of permutation groups, against breadth-first search of the plain rules.

use std::collections::HashMap;

use puzzle_search::check::{Fault, check};
use puzzle_search::engines::{Auto, DiskBfs, PatternIdaStar, Phases, Want};
use puzzle_search::group::{GroupError, PermutationGroup, identity, inverse, order, power, product};
use puzzle_search::puzzle::{ByBytes, Dice, Packing, Permutations};
use puzzle_search::{Error, Limits, Moves, Proof, Puzzle, Reason, Solver, Status, solve};

type Row = Vec<u16>;

struct Twisty {
    group: PermutationGroup,
    start: Row,
    /// The contract that it breaks, if any.
    fault: &'static str,
}

impl Puzzle for Twisty {
    type State = Row;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> Row {
        self.start.clone()
    }
    fn moves(&self, row: &Row, out: &mut impl Moves<usize, Row>) {
        for (mv, sources) in self.group.moves().iter().enumerate() {
            let sources = if self.fault == "backwards" { &inverse(sources) } else { sources };
            out.add_with_cost(mv, product(row, sources), 1 + u32::from(self.fault == "cost" && mv == 1));
        }
        if self.fault == "short cut" {
            out.add(99, self.group.goal().to_vec());
        }
    }
    fn is_goal(&self, row: &Row) -> bool {
        row == self.group.goal() || (self.fault == "goal" && *row == self.start)
    }
    fn packing(&self) -> Option<&impl Packing<Row>> {
        Some(&ByBytes)
    }
    fn permutations(&self) -> Option<&impl Permutations<Row>> {
        Some(&self.group)
    }
}

fn twisty(group: &PermutationGroup, start: &[u16]) -> Twisty {
    Twisty { group: group.clone(), start: start.to_vec(), fault: "" }
}

/// Two sets of pieces with orientations, on shuffled squares. The second may follow the first, and labels may repeat.
fn random_rules(dice: &mut Dice) -> (Row, Vec<Row>) {
    let sets =
        [[(6, 1), (2, 1)], [(3, 3), (3, 1)], [(4, 2), (1, 3)], [(4, 1), (4, 1)], [(3, 2), (3, 2)]][dice.below(5)];
    let (is_twin, squares) = (sets[0] == sets[1] && dice.below(2) == 0, sets.iter().map(|set| set.0 * set.1).sum());
    let mut numbering = identity(squares);
    dice.shuffle(&mut numbering);
    let random_move = |dice: &mut Dice| {
        let (mut sources, mut seed) = (Row::new(), dice.bits());
        for (slots, twists) in sets {
            seed += u64::from(!is_twin);
            let (mut dice, mut from, first) = (Dice::new(seed), Vec::from_iter(0..slots), sources.len());
            let (fixed, is_twisting) = (dice.below(slots), dice.below(2) == 0);
            dice.shuffle(&mut from[fixed / 2..slots - fixed / 3]);
            for slot in from {
                let twist = if is_twisting { dice.below(twists) } else { 0 };
                sources.extend((0..twists).map(|square| (first + slot * twists + (square + twist) % twists) as u16));
            }
        }
        product(&product(&inverse(&numbering), &sources), &numbering)
    };
    let mut moves: Vec<_> = (0..1 + dice.below(4)).map(|_| random_move(dice)).collect();
    if dice.below(4) > 0 {
        moves.extend(moves.clone().iter().map(|sources| inverse(sources)));
    }
    let kinds = [2, 3, 5, 99, 99][dice.below(5)];
    ((0..squares).map(|square| if kinds == 99 { square } else { dice.below(kinds) } as u16).collect(), moves)
}

/// The depth of each position that the moves reach.
fn depths(start: &Row, moves: &[Row]) -> HashMap<Row, u32> {
    let next = |row: &Row| moves.iter().map(|sources| (product(row, sources), 1)).collect::<Vec<_>>();
    pathfinding::prelude::dijkstra_reach(start, next).map(|item| (item.node, item.total_cost)).collect()
}

#[test]
fn random_groups_get_the_answers_of_a_plain_search() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..250 {
        let mut dice = Dice::new(seed);
        let (goal, moves) = random_rules(&mut dice);
        let distances = depths(&goal, &Vec::from_iter(moves.iter().map(|sources| inverse(sources))));
        let group = PermutationGroup::new(&goal, moves.clone()).unwrap();
        let (auto, exact) = (Solver::new(Auto::default()), Solver::new(PatternIdaStar::default()));
        let any = Solver::new(Auto::default().want(Want::AnyRoute));
        let phases = group.clone().with_phases(&[vec![power(&moves[0], 1 + dice.below(2) as i64)]]).unwrap();
        for instance in 0..4 {
            let mut start = (0..30).fold(goal.clone(), |row, _| product(&row, &moves[dice.below(moves.len())]));
            if instance % 2 == 1 {
                start.swap(dice.below(goal.len()), dice.below(goal.len()));
            }
            let (puzzle, fewest) = (twisty(&group, &start), distances.get(&start).copied());
            assert_eq!(group.obstacle(&start, &|| false).is_none(), fewest.is_some(), "seed {seed}");
            let mut reports = vec![auto.solve(&puzzle).unwrap()];
            reports.extend(group.is_reversible().then(|| exact.solve(&puzzle).unwrap()));
            for report in reports {
                assert_eq!(report.cost, fewest, "seed {seed}");
                assert!(if fewest.is_some() {
                    report.proof == Proof::Cheapest
                } else {
                    report.status == Status::Unsolvable
                });
            }
            let by_phases =
                Solver::new(Phases::default()).limits(Limits::default().nodes(20_000)).solve(&twisty(&phases, &start));
            for report in [any.solve(&puzzle).unwrap(), by_phases.unwrap()] {
                assert_eq!(
                    report.status,
                    if fewest.is_some() { Status::Solved } else { Status::Unsolvable },
                    "seed {seed}"
                );
                assert!(
                    report.cost >= fewest && (report.proof == Proof::Unproved || report.cost == fewest),
                    "seed {seed}"
                );
            }
            *if fewest.is_some() { &mut solved } else { &mut refused } += 1;

            if instance < 2 {
                let mut layers = Vec::new();
                for depth in depths(&start, &moves).into_values().map(|depth| depth as usize) {
                    layers.resize(layers.len().max(depth + 1), 0);
                    layers[depth] += 1;
                }
                assert_eq!(Solver::new(DiskBfs::default()).count(&puzzle).unwrap().layers, layers, "seed {seed}");
            }
        }
    }
    assert!(solved > 500 && refused > 200, "{solved} and {refused}");
}

/// Each move reverses four neighbours on a ring.
fn topspin(squares: u16) -> PermutationGroup {
    let spin = |first: u16| {
        let mut sources = identity(squares.into());
        [(0, 3), (1, 2)]
            .into_iter()
            .for_each(|(a, b)| sources.swap(((first + a) % squares).into(), ((first + b) % squares).into()));
        sources
    };
    PermutationGroup::new(&identity(squares.into()), (0..squares).map(spin).collect()).unwrap()
}

fn shuffled(group: &PermutationGroup, seed: u64) -> Twisty {
    let (mut dice, moves) = (Dice::new(seed), group.moves());
    twisty(group, &(0..999).fold(group.goal().to_vec(), |row, _| product(&row, &moves[dice.below(moves.len())])))
}

#[test]
fn threads_change_neither_the_route_nor_the_counts() {
    let puzzle = shuffled(&topspin(16), 3);
    let [one, three] = [1, 3].map(|threads| solve(&puzzle, PatternIdaStar::default().threads(threads)).unwrap());
    assert_eq!((one.moves, one.effort.expanded), (three.moves, three.effort.expanded));
    assert!(one.effort.expanded > 200_000, "too few to be shared: {}", one.effort.expanded);
}

/// No short sequence of such moves shifts few pieces.
#[test]
fn two_random_moves_solve_any_order_of_many_pieces() {
    let mut dice = Dice::new(1);
    let moves = [(); 2].map(|()| {
        let mut sources = identity(36);
        dice.shuffle(&mut sources);
        [inverse(&sources), sources]
    });
    let puzzle = shuffled(&PermutationGroup::new(&identity(36), moves.concat()).unwrap(), 1);
    let report = solve(&puzzle, Auto::default().want(Want::AnyRoute)).unwrap();
    assert!(report.cost.is_some_and(|cost| cost < 10_000) && report.effort.peak_bytes < 200 << 20, "{:?}", report.cost);
}

#[test]
fn limits_hold() {
    let puzzle = shuffled(&topspin(16), 3);
    let under = |limits| Solver::new(PatternIdaStar::default()).limits(limits).solve(&puzzle).unwrap();
    let cost = under(Limits::default()).cost.unwrap();
    let by_nodes = under(Limits::default().nodes(5000));
    assert_eq!((by_nodes.status, by_nodes.effort.expanded), (Status::Stopped(Reason::Nodes), 5000));
    assert!(by_nodes.lower_bound.is_some_and(|bound| (5..=cost).contains(&bound)));
    assert_eq!(under(Limits::default().depth(9)).status, Status::Stopped(Reason::Depth));
    assert_eq!(under(Limits::default().cost(9)).status, Status::Stopped(Reason::Cost));
    assert_eq!(under(Limits::default().time(std::time::Duration::ZERO)).status, Status::Stopped(Reason::Time));
    let in_little = under(Limits::default().memory(64 << 20).depth(cost.into()));
    assert!(in_little.cost == Some(cost) && in_little.effort.peak_bytes <= 64 << 20);

    // `Auto` has a route in hand, and calls it neither proved nor shorter than its bound.
    let report =
        Solver::new(Auto::default()).limits(Limits::default().nodes(50_000)).solve(&shuffled(&topspin(24), 1)).unwrap();
    assert_eq!((report.status, report.proof), (Status::Solved, Proof::Unproved));
    assert!(report.lower_bound < report.cost && report.effort.expanded <= 50_000);
}

#[test]
fn a_broken_contract_is_an_error_and_check_names_it() {
    let group =
        PermutationGroup::new(b"abcde", vec![vec![1, 2, 3, 4, 0], vec![4, 0, 1, 2, 3], vec![1, 0, 2, 3, 4]]).unwrap();
    check(&shuffled(&group, 1), Limits::default()).assert_sound();
    for fault in ["backwards", "cost", "short cut", "goal"] {
        let puzzle = Twisty { fault, ..shuffled(&group, 1) };
        assert!(
            matches!(solve(&puzzle, Auto::default()), Err(Error::BadPuzzle(why)) if why.contains("`permutations`")),
            "{fault}"
        );
        assert!(matches!(Solver::new(DiskBfs::default()).count(&puzzle), Err(Error::BadPuzzle(_))), "{fault}");
        assert!(
            check(&puzzle, Limits::default()).findings.iter().any(|finding| finding.fault == Fault::BadPermutations),
            "{fault}"
        );
    }
}

#[test]
fn a_bad_description_is_refused() {
    for sources in [vec![0, 0, 1], vec![0, 1], vec![0, 1, 3]] {
        assert_eq!(PermutationGroup::new(b"abc", vec![vec![1, 0, 2], sources]).unwrap_err(), GroupError::BadMove(1));
    }
    assert_eq!(PermutationGroup::new(&identity(1025), Vec::new()).unwrap_err(), GroupError::TooLarge);
    let (turn, swap) = (vec![1, 2, 3, 0], vec![1, 0, 2, 3]);
    let with = |phases: &[Vec<Row>]| {
        PermutationGroup::new(b"abcd", vec![turn.clone(), swap.clone()]).unwrap().with_phases(phases)
    };
    assert!(with(&[vec![turn.clone()], vec![power(&turn, 2)]]).is_ok());
    assert_eq!(with(&[vec![swap.clone(), product(&turn, &swap)]]).unwrap_err(), GroupError::NoPower(0, 1));
    assert_eq!(with(&[vec![turn.clone()], vec![swap.clone()]]).unwrap_err(), GroupError::NoSubgroup(1));
    assert_eq!((order(&turn), order(&product(&turn, &swap)), order(&[])), (4, 3, 1));
}

#[test]
fn a_group_without_moves_has_only_its_goal() {
    let group = PermutationGroup::new(b"ab", Vec::new()).unwrap();
    for (start, status) in [([97, 98], Status::Solved), ([98, 97], Status::Unsolvable)] {
        let puzzle = twisty(&group, &start);
        let reports = [
            solve(&puzzle, Auto::default()),
            solve(&puzzle, Phases::default()),
            solve(&puzzle, PatternIdaStar::default()),
        ];
        assert_eq!(reports.map(|report| report.unwrap().status), [status; 3]);
        assert_eq!(Solver::new(DiskBfs::default()).count(&puzzle).unwrap().layers, [1]);
    }
}

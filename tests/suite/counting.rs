//! Counts of routes, against brute force and known numbers.

use puzzle_search::explore::{Routes, count_routes};
use puzzle_search::puzzle::{ByBytes, Dice, Packing, Symmetry, from_fn, with_other_starts, with_packing};
use puzzle_search::{Error, Limits, Moves, Puzzle, Reason};

/// Each node has a mirror image, whose number differs in the last bit.
#[derive(Debug)]
struct Mirrored {
    edges: Vec<Vec<u8>>,
    starts: Vec<u8>,
    goals: Vec<u8>,
    has_symmetry: bool,
}

impl Mirrored {
    fn random(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let pairs = 1 + dice.below(7);
        // Half have no cycle, and half of those have each node at one depth.
        let reach = |from: usize| {
            [0..pairs, 0..pairs, from + 1..pairs, from + 1..pairs.min(from + 2)][seed as usize % 4].clone()
        };
        let mut edges = Vec::new();
        for reach in (0..pairs).map(reach) {
            let count = if reach.is_empty() { 0 } else { dice.below(4) };
            let own = Vec::from_iter((0..count).map(|_| (2 * reach.start + dice.below(2 * reach.len())) as u8));
            edges.extend([own.clone(), own.iter().rev().map(|to| to ^ 1).collect()]);
        }
        let starts = [0].into_iter().chain((0..dice.below(3)).map(|_| dice.below(4.min(2 * pairs)) as u8)).collect();
        Self {
            edges,
            starts,
            goals: (0..1 + dice.below(2)).map(|_| dice.below(pairs) as u8).collect(),
            has_symmetry: dice.below(2) == 0,
        }
    }

    /// The routes of each length up to `longest`, by plain sums over the real nodes.
    fn routes_by_length(&self, longest: usize) -> Vec<u128> {
        let mut ways =
            Vec::from_iter((0..self.edges.len()).map(|node| u128::from(self.starts.contains(&(node as u8)))));
        let count = |_| {
            let (mut ended, mut next) = (0, vec![0; ways.len()]);
            for (node, &count) in ways.iter().enumerate() {
                if self.is_goal(&(node as u8)) {
                    ended += count;
                } else {
                    self.edges[node].iter().for_each(|&to| next[usize::from(to)] += count);
                }
            }
            ways = next;
            ended
        };
        (0..=longest).map(count).collect()
    }
}

impl Puzzle for Mirrored {
    type State = u8;
    type Move = usize;
    type Cost = u32;

    fn start(&self) -> u8 {
        self.starts[0]
    }
    fn other_starts(&self) -> Vec<u8> {
        self.starts[1..].to_vec()
    }
    fn moves(&self, &node: &u8, out: &mut impl Moves<usize, u8>) {
        self.edges[usize::from(node)].iter().enumerate().for_each(|(place, &to)| out.add(place, to));
    }
    fn is_goal(&self, node: &u8) -> bool {
        self.goals.contains(&(node / 2))
    }
    fn symmetry(&self) -> Option<&impl Symmetry<u8>> {
        self.has_symmetry.then_some(self)
    }
}

impl Symmetry<u8> for Mirrored {
    fn canonical(&self, node: &u8) -> u8 {
        node | 1
    }
}

/// Says that each state takes a gigabyte, so that a count goes to disk at once.
struct Heavy<'a, P>(&'a P);

impl<P: Puzzle> puzzle_search::puzzle::Wrapper for Heavy<'_, P>
where
    ByBytes: Packing<P::State>,
{
    type Inner = P;
    const RULES: puzzle_search::puzzle::Rules = puzzle_search::puzzle::Rules::Same;

    fn inner(&self) -> &P {
        self.0
    }
    fn heap_bytes(&self, _: &P::State) -> usize {
        1 << 30
    }
    fn packing(&self) -> Option<&impl Packing<P::State>> {
        Some(&OnlyForDisk)
    }
}

struct OnlyForDisk;

impl<S> Packing<S> for OnlyForDisk
where
    ByBytes: Packing<S>,
{
    const IN_MEMORY: bool = false;

    fn pack(&self, state: &S, out: &mut Vec<u8>) {
        ByBytes.pack(state, out);
    }
    fn unpack(&self, bytes: &[u8]) -> S {
        ByBytes.unpack(bytes)
    }
}

#[test]
fn counts_agree_with_plain_sums_in_memory_and_on_disk() {
    let mut on_disk = 0;
    for seed in 0..1200 {
        let graph = Mirrored::random(seed);
        let by_length = graph.routes_by_length(45);
        let fewest = by_length.iter().position(|&count| count > 0);
        let mut count = |which, limits: Limits| {
            let stored = count_routes(&puzzle_search::puzzle::Wrapped(Heavy(&graph)), which, limits.memory(1 << 24));
            on_disk += u32::from(stored.as_ref().is_ok_and(|count| count.effort.disk_bytes > 0));
            let [own, stored] = [count_routes(&graph, which, limits), stored]
                .map(|count| count.map(|count| (count.routes.to_u128().unwrap(), count.fewest_moves)));
            assert_eq!(own, stored, "{which:?} {limits:?} {graph:?}");
            own
        };
        let (free, depth, moves) = (Limits::default(), seed as usize % 9, fewest.map(|moves| moves as u64));
        assert_eq!(count(Routes::Shortest, free), Ok((fewest.map_or(0, |moves| by_length[moves]), moves)), "{graph:?}");
        let within = (by_length[..=depth].iter().sum(), moves.filter(|&moves| moves <= depth as u64));
        assert_eq!(count(Routes::All, free.depth(depth as u64)), Ok(within), "{graph:?}");
        if fewest.is_some_and(|moves| moves > depth) {
            assert_eq!(count(Routes::Shortest, free.depth(depth as u64)), Err(Error::Stopped(Reason::Depth)));
        }
        // A route with more moves than there are nodes has a cycle.
        match (count(Routes::All, free), by_length[15..].iter().any(|&count| count > 0)) {
            (Err(Error::BadOption(why)), true) => assert!(why.contains("infinitely many")),
            (counted, is_endless) => {
                assert_eq!((counted, is_endless), (Ok((by_length.iter().sum(), moves)), false), "{graph:?}")
            }
        }
    }
    assert!(on_disk > 2000);
}

#[test]
fn a_count_is_exact_beyond_any_word() {
    let side = |most: u8| {
        move |&[x, y]: &[u8; 2]| [[x + 1, y], [x, y + 1]].into_iter().filter(move |at| at[0].max(at[1]) <= most)
    };
    let room = from_fn(&[0, 0], side(100), |&at| at == [100, 100]);
    let stairs = from_fn(&0u16, |&n| [n + 1, n + 2].into_iter().filter(|&n| n <= 200), |&n| n == 200);
    let (limits, fibonacci) = (Limits::default().memory(1 << 24), "453973694165307953197296969697410619233826");
    let two_hundred_choose_100 = "90548514656103281165404177077484163874504589675413336841320";
    for (count, truth) in [
        (count_routes(&room, Routes::Shortest, limits), two_hundred_choose_100),
        (count_routes(&puzzle_search::puzzle::Wrapped(Heavy(&room)), Routes::All, limits), two_hundred_choose_100),
        (count_routes(&stairs, Routes::All, limits), fibonacci),
        (count_routes(&puzzle_search::puzzle::Wrapped(Heavy(&stairs)), Routes::All, limits), fibonacci),
    ] {
        assert_eq!(count.unwrap().routes.to_string(), truth);
    }
}

#[test]
fn a_count_holds_a_few_layers_and_goes_to_disk_when_it_must() {
    let factorial = (1..=18).product::<u64>();
    let sets = from_fn(
        &0u32,
        |&set| (0..18).map(move |bit| set | 1 << bit).filter(move |&next| next != set),
        |set| set.count_ones() == 18,
    );
    let free = count_routes(&sets, Routes::All, Limits::default()).unwrap();
    assert_eq!(
        (free.routes.to_u64(), free.fewest_moves, free.effort.expanded),
        (Some(factorial), Some(18), (1 << 18) - 1)
    );

    let tight = Limits::default().memory(600_000);
    assert_eq!(count_routes(&sets, Routes::Shortest, tight), Err(Error::Stopped(Reason::Memory)));
    let flips = with_packing(
        from_fn(&0u32, |&set| (0..17).map(move |bit| set ^ 1 << bit), |set| set.count_ones() == 17),
        ByBytes,
    );
    let stored = count_routes(&flips, Routes::Shortest, tight).unwrap();
    assert!(
        stored.routes.to_u64() == Some(factorial / 18)
            && stored.effort.disk_bytes > 0
            && stored.effort.peak_bytes <= 600_000
    );
    assert_eq!(count_routes(&flips, Routes::Shortest, tight.disk(10_000)), Err(Error::Stopped(Reason::Disk)));
}

#[test]
fn a_long_cycle_of_wide_layers_ends() {
    let ring = from_fn(&(0u8, 0u32), |&(turn, at)| [((turn + 1) % 9, at)], |_| false);
    let wide = with_other_starts(ring, (1..20_000).map(|at| (0, at)));
    assert_eq!(count_routes(&wide, Routes::Shortest, Limits::default()).unwrap().routes.to_u64(), Some(0));
}

#[test]
fn a_symmetry_that_changes_the_number_of_moves_is_refused() {
    let edges = vec![vec![2, 2], vec![3], vec![], vec![]];
    let graph = Mirrored { edges, starts: vec![0], goals: vec![1], has_symmetry: true };
    let counted = count_routes(&graph, Routes::Shortest, Limits::default());
    assert!(matches!(counted, Err(Error::BadPuzzle(why)) if why.contains("a count of routes needs them equal")));
}

//! The best score: fill a knapsack with the items that are worth the most.

use puzzle_search::engines::Auto;
use puzzle_search::{Error, Moves, Proof, Puzzle, solve};

struct Item {
    name: &'static str,
    weight: u32,
    value: u32,
}

/// How many items have been decided on, and the weight that the sack can still take.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Sack {
    decided: usize,
    room: u32,
}

struct Knapsack {
    items: Vec<Item>,
    capacity: u32,
}

impl Puzzle for Knapsack {
    type State = Sack;
    /// The item that is packed, if any.
    type Move = Option<&'static str>;
    type Cost = u32;
    const MAXIMIZE: bool = true;

    fn start(&self) -> Sack {
        Sack { decided: 0, room: self.capacity }
    }

    fn moves(&self, &Sack { decided, room }: &Sack, out: &mut impl Moves<Self::Move, Sack>) {
        let item = &self.items[decided];
        if item.weight <= room {
            let packed = Sack { decided: decided + 1, room: room - item.weight };
            out.add_with_reward(Some(item.name), packed, item.value);
        }
        out.add(None, Sack { decided: decided + 1, room });
    }

    fn is_goal(&self, sack: &Sack) -> bool {
        sack.decided == self.items.len()
    }

    /// At best, every item that is left and that fits by itself is packed.
    fn heuristic(&self, sack: &Sack) -> u32 {
        self.items[sack.decided..].iter().filter(|item| item.weight <= sack.room).map(|item| item.value).sum()
    }
}

fn main() -> Result<(), Error> {
    let items = [("tent", 11, 20), ("stove", 7, 10), ("camera", 5, 11), ("rope", 4, 5), ("map", 1, 8), ("book", 3, 2)];
    let items = items.map(|(name, weight, value)| Item { name, weight, value }).into();
    let report = solve(&Knapsack { items, capacity: 21 }, Auto::default())?;

    let route = report.route()?;
    let packed: Vec<_> = route.moves.iter().flatten().collect();
    println!("{packed:?} are worth {}", route.reward());
    assert_eq!((route.reward(), report.proof), (44, Proof::MostReward));
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}

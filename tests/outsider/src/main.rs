//! A puzzle that misbehaves on request, and an engine that lies.

use puzzle_search::engine::{Claim, Context, Halt};
use puzzle_search::plugin::{Failure, Host, Notation, Plugin};
use puzzle_search::puzzle::{ByBytes, Packing};
use puzzle_search::{App, Engine, Moves, Puzzle};

/// Count to 6 in ones and threes. The input's line says what goes wrong.
struct Count(String);

impl Puzzle for Count {
    type State = u32;
    type Move = u32;
    type Cost = u32;

    fn start(&self) -> u32 {
        0
    }
    fn moves(&self, &n: &u32, out: &mut impl Moves<u32, u32>) {
        match &self.0[..] {
            "panic" => panic!("as asked"),
            "abort" => std::process::abort(),
            "hang" => std::thread::sleep(std::time::Duration::from_secs(600)),
            "chatter" => print!("a stray line"),
            _ => {}
        }
        [1, 3].into_iter().filter(|step| n + step <= 6).for_each(|step| out.add(step, n + step));
    }
    fn is_goal(&self, &n: &u32) -> bool {
        n == 6
    }
    fn heuristic(&self, &n: &u32) -> u32 {
        if (self.0 == "overestimate" && n == 3) || self.0 == "inflated" { 9 } else { 0 }
    }
    fn packing(&self) -> Option<&impl Packing<u32>> {
        Some(&ByBytes)
    }
}

impl Notation for Count {}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Counting;

impl Plugin for Counting {
    const NAME: &'static str = "Counting";

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        if let Some(log) = std::env::var_os("LOAD_LOG") {
            let loads = std::fs::read_to_string(&log).unwrap_or_default();
            std::fs::write(log, loads + ".").map_err(Failure::new)?;
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
        host.input()?.lines().try_for_each(|line| host.instance(&Count(line.text.to_owned())))
    }
}

/// Reads only drawings, and leaves the lines around them to the library.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Drawn;

impl Plugin for Drawn {
    const NAME: &'static str = "Drawn";

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        let input = host.input()?;
        let drawings = input.blocks(|line| line.starts_with('#'), |_| true);
        drawings.iter().try_for_each(|drawing| host.instance(&Count(drawing.text().to_owned())))
    }
}

/// Take coins from a row, but never two neighbours.
#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Coins;

const COINS: [u32; 6] = [5, 1, 2, 10, 6, 2];

impl Puzzle for Coins {
    type State = usize;
    type Move = u32;
    type Cost = u32;
    const MAXIMIZE: bool = true;

    fn start(&self) -> usize {
        0
    }
    fn moves(&self, &next: &usize, out: &mut impl Moves<u32, usize>) {
        out.add(0, next + 1);
        out.add_with_reward(COINS[next], next + 2, COINS[next]);
    }
    fn is_goal(&self, &next: &usize) -> bool {
        next >= COINS.len()
    }
    fn heuristic(&self, &next: &usize) -> u32 {
        COINS.iter().skip(next).sum()
    }
}

impl Notation for Coins {}

impl Plugin for Coins {
    const NAME: &'static str = "Coins";

    fn load(&self, host: &mut impl Host) -> Result<(), Failure> {
        host.instance(self)
    }
}

#[derive(Default, serde::Serialize, serde::Deserialize)]
struct Gloomy;

impl Engine for Gloomy {
    fn name(&self) -> &'static str {
        "Gloomy"
    }
    fn search<P: Puzzle>(&self, _: &P, _: &P::State, _: &Context) -> Result<Claim<P::State>, Halt> {
        Ok(Claim::Unsolvable)
    }
}

fn main() -> std::process::ExitCode {
    if std::env::args().any(|argument| argument == "Drawn") {
        return App::new().puzzle::<Drawn>().engine::<Gloomy>().run();
    }
    // `compare` hands its children the environment, but not the arguments.
    if std::env::var_os("COINS").is_some() {
        return App::new().puzzle::<Coins>().run();
    }
    App::new().puzzle::<Counting>().engine::<Gloomy>().run()
}

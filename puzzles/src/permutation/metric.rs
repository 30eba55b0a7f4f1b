//! Gives each move the powers that the metric allows, and their names.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use puzzle_search::group::{order, power};

use super::draft::{Metric, Move, most_moves, too_many_moves};
use super::sequence::Names;
use super::words::quoted;

/// Up to this order, a power that counts as several moves has a name.
const MOST_NAMED: u64 = 64;

/// A power that is several moves.
#[derive(Debug)]
pub(super) struct Multiple {
    pub name: String,
    pub sources: Vec<u16>,
    pub cost: u32,
}

/// The moves with their names, and the multiples. Fails with a line's number.
pub(super) fn apply(
    metric: Option<Metric>,
    given: &[Move],
    names: &mut Names,
) -> Result<(Vec<(String, Vec<u16>)>, Vec<Multiple>), (usize, String)> {
    let most = most_moves(given[0].sources.len());
    // Each power belongs to the move of the highest order that has it, which for `R2` is `R`.
    let (mut by_order, mut costs) = (Vec::from_iter(0..given.len()), HashMap::new());
    by_order.sort_by_cached_key(|&mv| Reverse(order(&given[mv].sources)));
    let (mut added, written) =
        (vec![Vec::new(); given.len()], HashSet::<_>::from_iter(given.iter().map(|mv| &mv.sources)));
    for mv in by_order.into_iter().filter(|_| metric.is_some()) {
        let Move { name, sources, line } = &given[mv];
        if costs.contains_key(sources) {
            continue;
        }
        let (order, is_quarter) = (order(sources), metric == Some(Metric::Quarter));
        let only_ends = is_quarter && order > MOST_NAMED;
        if costs.len() as u64 + if only_ends { 2 } else { order.min(1 << 32) - 1 } > most as u64 {
            let fix = "`metric: Quarter` adds only its inverse";
            return Err((
                *line,
                format!("with the powers of {}, there are more than the limit of {most} moves; {fix}", quoted(name)),
            ));
        }
        let signed = |times: u64| if times <= order / 2 { times as i64 } else { -((order - times) as i64) };
        for times in if only_ends { vec![1, -1] } else { (1..order).map(signed).collect() } {
            let sources = power(sources, times);
            if !costs.contains_key(&sources) {
                costs.insert(sources.clone(), if is_quarter { times.unsigned_abs() as u32 } else { 1 });
                if !written.contains(&sources) {
                    let name = name_of_power(name, times, names);
                    names.insert(&name, sources.clone(), false);
                    added[mv].push((name, sources));
                }
            }
        }
    }
    let (mut moves, mut multiples) = (Vec::new(), Vec::new());
    for (mv, powers) in given.iter().zip(added) {
        for (name, sources) in [(mv.name.clone(), mv.sources.clone())].into_iter().chain(powers) {
            match costs.get(&sources) {
                Some(&cost) if cost > 1 => multiples.push(Multiple { name, sources, cost }),
                _ => moves.push((name, sources)),
            }
        }
        if moves.len() + multiples.len() > most {
            return Err((mv.line, too_many_moves(most)));
        }
    }
    Ok((moves, multiples))
}

/// `R2`, `R'` or `R2'`, or `T1^2` where a plain number would be misread.
fn name_of_power(name: &str, times: i64, names: &Names) -> String {
    let (count, prime) = (times.unsigned_abs(), if times < 0 { "'" } else { "" });
    let plain = if count == 1 { format!("{name}{prime}") } else { format!("{name}{count}{prime}") };
    let is_clear = !names.contains(&plain) && (count == 1 || !name.ends_with(|mark: char| mark.is_ascii_digit()));
    if is_clear { plain } else { format!("{name}^{times}") }
}

//! Numbers, progress and users' text as a terminal shows them.

use unicode_width::UnicodeWidthStr;

use crate::Progress;

/// One line about a running search, as the command shows it on a terminal.
pub fn describe_progress(progress: &Progress) -> String {
    let effort = progress.effort;
    if let Some(fraction) = progress.tables_built {
        let (bar, percent) = ("=".repeat((23.0 * fraction) as usize) + ">", (100.0 * fraction) as u32);
        return format!("[{bar:24}] {percent:>3}% building tables, {}", bytes(effort.peak_bytes));
    }
    let reached = match progress.lower_bound {
        Some(bound) => format!(", cost at least {}", number(bound)),
        None if let Some(bound) = progress.upper_bound => format!(", reward at most {}", number(bound)),
        None if progress.steps > 0 => format!(", move {}", grouped(progress.steps)),
        None => String::new(),
    };
    let best = progress
        .best_cost
        .or(progress.best_reward)
        .map(|cost| format!(", best route {}", number(cost)))
        .unwrap_or_default();
    let (time, memory) = (seconds(effort.elapsed.as_secs_f64()), bytes(effort.peak_bytes));
    if let Some(layer) = progress.layer {
        let (states, rate, disk) = (grouped(layer.states), grouped(layer.rate as u64), bytes(layer.disk_bytes));
        let number = grouped(layer.number);
        let slowest = layer.slowest.map_or(String::new(), |slowest| {
            format!(" slowest rank {} at {:.0}%,", slowest.rank, (100.0 * slowest.expanded).floor())
        });
        return format!(
            "{time}, layer {number}: {states} states,{slowest} {rate}/s, {disk} on disk, {memory}{reached}"
        );
    }
    format!("{time}, {} states expanded, {memory}{best}{reached}", grouped(effort.expanded))
}

/// Text with anything that could command a terminal spelt out.
pub(super) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// Each line printable, and ended.
pub(super) fn printable_lines(text: &str) -> String {
    text.lines().map(|line| printable(line) + "\n").collect()
}

/// A line for each name and its text, with the texts under each other.
pub(super) fn aligned(pairs: &[(String, String)]) -> Vec<String> {
    let widest = pairs.iter().map(|(name, _)| printable(name).width()).max().unwrap_or(0);
    let line = |(name, text): &(String, String)| {
        let name = printable(name);
        format!("  {name}{}  {}", " ".repeat(widest - name.width()), printable(text))
    };
    pairs.iter().map(line).collect()
}

pub(super) fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}

/// "1 move", "2 moves".
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub(super) fn bytes(count: u64) -> String {
    bytesize::ByteSize(count).display().iec().to_string()
}

pub(super) fn seconds(seconds: f64) -> String {
    match seconds * 1e3 {
        millis @ ..1.0 => format!("{millis:.2} ms"),
        millis @ ..1e3 => format!("{millis:.1} ms"),
        _ => format!("{seconds:.2} s"),
    }
}

/// Up to six decimals, and no more than it needs.
pub(super) fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 1e-4 {
        return format!("{value:.3e}");
    }
    format!("{value:.6}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

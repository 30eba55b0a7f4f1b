//! Times, sizes, counts and costs, read alike from flags and from configs.

use std::time::Duration;

use serde::de::{Deserializer, Error, Visitor};

use super::Picks;
use crate::Limits;
use crate::engine::CostLimit;

pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text.trim()).ok());
    time.ok_or_else(|| format!("{text:?} is not a time; write one such as \"500ms\", \"1.5s\" or \"2min\""))
}

pub(crate) fn parse_bytes(text: &str) -> Result<u64, String> {
    let size = text.trim().parse::<bytesize::ByteSize>().map(|size| size.as_u64());
    size.map_err(|_| format!("{text:?} is not a size; write one such as \"512MB\" or \"2GiB\""))
}

pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "");
    let is_count = |number: &f64| number.fract() == 0.0 && (0.0..1e19).contains(number);
    let count = digits.parse().ok().or_else(|| digits.parse().ok().filter(is_count).map(|number: f64| number as u64));
    count.ok_or_else(|| format!("{text:?} is not a count; write a whole number such as 50_000 or 5e6"))
}

pub(crate) fn parse_cost(text: &str) -> Result<CostLimit, String> {
    let digits = text.trim().replace('_', "");
    let float = || digits.parse().ok().filter(|most: &f64| *most >= 0.0).map(|most| CostLimit::Float(most.to_bits()));
    let limit = digits.parse().ok().map(CostLimit::Integer).or_else(float);
    limit.ok_or_else(|| format!("{text:?} is not a cost; write a number from 0 up, such as 40 or 12.5"))
}

#[derive(Default, serde::Deserialize)]
#[serde(rename = "Limits", default, deny_unknown_fields)]
pub(super) struct LimitFields {
    time: Option<Time>,
    memory: Option<Bytes>,
    nodes: Option<Count>,
    depth: Option<Count>,
    steps: Option<Count>,
    disk: Option<Bytes>,
    cost: Option<MostCost>,
}

impl From<LimitFields> for Limits {
    fn from(fields: LimitFields) -> Self {
        let [nodes, depth, steps] = [fields.nodes, fields.depth, fields.steps].map(|count| count.map(|count| count.0));
        let cost = fields.cost.map(|most| most.0);
        Self {
            time: fields.time.map(|time| time.0),
            memory: fields.memory.map(|bytes| bytes.0),
            nodes,
            depth,
            steps,
            disk: fields.disk.map(|bytes| bytes.0),
            cost,
        }
    }
}

macro_rules! amounts {
    ($($name:ident($value:ty) = $parse:expr;)*) => {$(
        pub(super) struct $name(pub $value);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(AsText($parse)).map(Self)
            }
        }
    )*};
}

amounts! {
    Time(Duration) = parse_time;
    Bytes(u64) = parse_bytes;
    Count(u64) = parse_count;
    MostCost(CostLimit) = parse_cost;
    Instances(Picks) = Picks::parse;
}

/// Gives a string or a number to a parser of text.
struct AsText<T>(fn(&str) -> Result<T, String>);

impl<T> Visitor<'_> for AsText<T> {
    type Value = T;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a number, or an amount in quotes such as \"10s\" or \"1GiB\"")
    }
    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }
    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
    fn visit_f64<E: Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

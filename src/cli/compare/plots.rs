//! The page's plots, as inline SVG. Users' names appear only in the legend, which is HTML.

use plotters::prelude::*;

use super::results::{Results, scores};
use crate::cli::record::Record;
use crate::cli::svg::escaped;
use crate::cli::words::number;

type Point = (f64, f64);
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Seven colours and five shapes tell 35 engines apart, and no two of the first five need colour at all.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(40, 40, 40),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const SHAPES: [&[(i32, i32)]; 5] = [
    &[(-2, -4), (2, -4), (4, -2), (4, 2), (2, 4), (-2, 4), (-4, 2), (-4, -2)],
    &[(0, -5), (5, 4), (-5, 4)],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (5, 0), (0, 6), (-5, 0)],
    &[(0, 5), (5, -4), (-5, -4)],
];

#[derive(Clone, Copy)]
struct Axis {
    title: &'static str,
    is_logarithmic: bool,
    /// Ticks fall on whole numbers.
    is_count: bool,
    label: fn(f64) -> String,
}

const TIME: Axis = Axis { title: "time", is_logarithmic: true, is_count: false, label: time_label };
const STATES: Axis = Axis { title: "states expanded", is_logarithmic: true, is_count: false, label: count_label };
const PLAIN: Axis = Axis { title: "", is_logarithmic: false, is_count: false, label: number };

fn time_label(seconds: f64) -> String {
    let (scale, unit) =
        [(1.0, "s"), (1e3, "ms")].into_iter().find(|(scale, _)| seconds * scale >= 0.999).unwrap_or((1e6, "µs"));
    format!("{} {unit}", number(seconds * scale))
}

fn count_label(count: f64) -> String {
    let (scale, unit) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|&(scale, _)| count >= 0.999 * scale)
        .unwrap_or((1.0, ""));
    format!("{}{unit}", number(count / scale))
}

struct Plot {
    title: &'static str,
    hint: &'static str,
    axes: [Axis; 2],
    /// Whether each point holds until the next, as a staircase.
    is_stepped: bool,
    /// For each engine.
    series: Vec<Vec<Point>>,
}

pub(super) fn figures(results: &Results) -> String {
    let engines = results.by_engine();
    let each = |points: &dyn Fn(&[&Record]) -> Vec<Point>| engines.values().map(|cells| points(cells)).collect();
    let finished = |point: &dyn Fn(&Record) -> Option<Point>| {
        each(&|cells| cells.iter().filter(|cell| cell.is_finished()).filter_map(|cell| point(cell)).collect())
    };
    let peaks = || results.records.iter().filter(|cell| cell.is_finished()).map(|cell| cell.peak_bytes);
    let mut plots = vec![
        Plot {
            title: if results.is_game() { "Games finished against time" } else { "Instances solved against time" },
            hint: "How many an engine finishes if each may take this long. Up and left is better.",
            axes: [TIME, Axis { title: "finished", is_count: true, ..PLAIN }],
            is_stepped: true,
            series: each(&|cells| {
                let mut times: Vec<_> =
                    cells.iter().filter(|cell| cell.is_finished()).map(|cell| cell.seconds).collect();
                times.sort_by(f64::total_cmp);
                times.into_iter().zip((1..).map(f64::from)).collect()
            }),
        },
        Plot {
            title: "Time against memory",
            hint: "A mark for each finished cell. Memory is the whole process's peak. Down and left is better.",
            axes: [
                TIME,
                Axis {
                    title: "memory (MiB)",
                    is_logarithmic: peaks().max() > peaks().min().map(|least| 5 * least),
                    ..PLAIN
                },
            ],
            is_stepped: false,
            series: finished(&|cell| Some((cell.seconds, cell.peak_bytes as f64 / f64::from(1 << 20)))),
        },
    ];
    if results.is_game() {
        plots.insert(
            0,
            Plot {
                title: "Spread of scores",
                hint: "The share of an engine's games that reached at least each score. Up and right is better.",
                axes: [
                    Axis { title: "score", is_count: true, ..PLAIN },
                    Axis { title: "games (%)", is_count: true, ..PLAIN },
                ],
                is_stepped: false,
                series: each(&|cells| {
                    let mut scores = scores(cells);
                    scores.sort_by(f64::total_cmp);
                    let share =
                        |first: usize| (scores[first], 100.0 * (scores.len() - first) as f64 / cells.len() as f64);
                    (0..scores.len())
                        .filter(|&place| place == 0 || scores[place - 1] < scores[place])
                        .map(share)
                        .collect()
                }),
            },
        );
        plots.push(Plot {
            title: "Score against effort",
            hint: "A mark for each finished game. Up and left is better.",
            axes: [STATES, Axis { title: "score", is_count: true, ..PLAIN }],
            is_stepped: false,
            series: finished(&|cell| Some((cell.expanded as f64, cell.score_value()?))),
        });
    } else if results.has_rewards() {
        plots.push(Plot {
            title: "Reward against effort",
            hint: "A mark for each route. Up and left is better.",
            axes: [STATES, Axis { title: "reward", ..PLAIN }],
            is_stepped: false,
            series: finished(&|cell| Some((cell.expanded as f64, -cell.loss()?))),
        });
    } else {
        let least_cost = |cells: &[Record]| cells.iter().filter_map(Record::loss).fold(f64::INFINITY, f64::min);
        let instances = results.by_instance().into_iter();
        let least: std::collections::HashMap<_, _> =
            instances.map(|(_, cells)| ((&cells[0].input, cells[0].instance), least_cost(cells))).collect();
        let ratio = |cell: &Record| {
            Some(cell.loss()? / least[&(&cell.input, cell.instance)])
                .map(|ratio| if ratio.is_nan() { 1.0 } else { ratio })
        };
        let series: Vec<Vec<Point>> =
            finished(&|cell| Some((cell.expanded as f64, ratio(cell).filter(|ratio| ratio.is_finite())?)));
        let is_logarithmic = series.iter().flatten().any(|point| point.1 > 5.0);
        plots.push(Plot {
            title: "Cost against effort",
            hint: "Each route's cost, as a multiple of the least found for its instance. Down and left is better.",
            axes: [STATES, Axis { title: "cost / least cost", is_logarithmic, ..PLAIN }],
            is_stepped: false,
            series,
        });
    }

    let mut html = "<h2>Plots</h2>\n<ul class=\"legend\">\n".to_owned();
    for (place, name) in engines.keys().enumerate() {
        let (RGBColor(red, green, blue), shape) = (COLOURS[place % COLOURS.len()], SHAPES[place % SHAPES.len()]);
        let points: Vec<_> = shape.iter().map(|(x, y)| format!("{x},{y}")).collect();
        let mark = format!(r#"<polygon points="{}" fill="rgb({red},{green},{blue})"/>"#, points.join(" "));
        html += &format!(
            "<li><svg width=\"14\" height=\"14\" viewBox=\"-7 -7 14 14\">{mark}</svg>{}</li>\n",
            escaped(name)
        );
    }
    html += "</ul>\n<div class=\"figures\">\n";
    for plot in plots {
        let mut svg = String::new();
        if plot.series.iter().all(Vec::is_empty) || plot.draw(&mut svg).is_err() {
            svg = "<p class=\"note\">No cell gave a result to plot.</p>".to_owned();
        }
        let svg = svg.replace(r#" xmlns="http://www.w3.org/2000/svg""#, r#" role="img""#);
        html += &format!("<figure><figcaption>{}<span>{}</span></figcaption>\n{svg}</figure>\n", plot.title, plot.hint);
    }
    html + "</div>\n"
}

impl Axis {
    /// Where a value lies along the axis.
    fn place(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.max(if self.title == TIME.title { 1e-6 } else { 1.0 }).log10() } else { value }
    }

    /// The span that holds the values, and its ticks at round numbers.
    fn scale(&self, values: impl Iterator<Item = f64>) -> (std::ops::Range<f64>, Vec<f64>) {
        let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
        let pad = ((high - low) * 0.06)
            .max(if self.is_count && high == low { 1.0 } else { 0.0 })
            .max(if self.is_logarithmic { 0.2 } else { 0.02 });
        let span = low - pad..high + pad;
        let rough = (span.end - span.start) / 6.0;
        let ticks: Vec<f64> = if self.is_logarithmic && rough < 0.25 {
            let decades = span.start.floor() as i32..=span.end.ceil() as i32;
            decades.flat_map(|decade| [1f64, 2.0, 5.0].map(|digit| f64::from(decade) + digit.log10())).collect()
        } else {
            let unit = 10f64.powf(rough.log10().floor());
            let step = [1.0, 2.0, 5.0]
                .into_iter()
                .map(|digit| digit * unit)
                .find(|&step| step >= rough)
                .unwrap_or(10.0 * unit);
            let step = if self.is_logarithmic || (self.is_count && high - low >= 1.0) || pad == 1.0 {
                step.max(1.0)
            } else {
                step
            };
            (0..9).map(|tick| ((span.start / step).ceil() + f64::from(tick)) * step).collect()
        };
        (span.clone(), ticks.into_iter().filter(|tick| span.contains(tick)).collect())
    }

    fn label_at(&self, place: f64) -> String {
        (self.label)(if self.is_logarithmic { 10f64.powf(place) } else { place })
    }
}

impl Plot {
    fn draw(&self, svg: &mut String) -> Drawn {
        let [x_axis, y_axis] = self.axes;
        let placed =
            |points: &Vec<Point>| points.iter().map(|&(x, y)| (x_axis.place(x), y_axis.place(y))).collect::<Vec<_>>();
        let series: Vec<_> = self.series.iter().map(placed).collect();
        let (x_span, x_ticks) = x_axis.scale(series.iter().flatten().map(|point| point.0));
        let (y_span, y_ticks) =
            y_axis.scale(series.iter().flatten().map(|point| point.1).chain(self.is_stepped.then_some(0.0)));

        let area = SVGBackend::with_string(svg, (400, 300)).into_drawing_area();
        let mut builder = ChartBuilder::on(&area);
        builder.margin(6).margin_right(22).x_label_area_size(42).y_label_area_size(58);
        let mut chart = builder.build_cartesian_2d(Ticks(x_span.clone(), x_ticks), Ticks(y_span, y_ticks))?;
        let (x_label, y_label) = (|x: &f64| x_axis.label_at(*x), |y: &f64| y_axis.label_at(*y));
        let mut mesh = chart.configure_mesh();
        mesh.x_desc(x_axis.title).y_desc(y_axis.title).x_label_formatter(&x_label).y_label_formatter(&y_label);
        mesh.label_style(("sans-serif", 15)).bold_line_style(BLACK.mix(0.1)).light_line_style(TRANSPARENT).draw()?;

        for (place, points) in series.iter().enumerate() {
            let (colour, shape) = (COLOURS[place % COLOURS.len()], SHAPES[place % SHAPES.len()]);
            if self.is_stepped {
                let steps = points
                    .iter()
                    .flat_map(|&(x, y)| [(x, y - 1.0), (x, y)])
                    .chain(points.last().map(|last| (x_span.end, last.1)));
                chart.draw_series(LineSeries::new(steps, colour.mix(0.8).stroke_width(2)))?;
            } else if x_axis.is_count {
                chart.draw_series(LineSeries::new(points.iter().copied(), colour.mix(0.8).stroke_width(2)))?;
            }
            // A line needs only enough marks to name it.
            let stride = if self.is_stepped || x_axis.is_count { points.len().div_ceil(12).max(1) } else { 1 };
            let marks = points.iter().rev().step_by(stride);
            chart.draw_series(marks.map(|&point| EmptyElement::at(point) + Polygon::new(shape, colour.mix(0.75))))?;
        }
        area.present()
    }
}

/// A linear axis with ticks of our choosing.
struct Ticks(std::ops::Range<f64>, Vec<f64>);

impl Ranged for Ticks {
    type FormatOption = plotters::coord::ranged1d::DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        first + (f64::from(last - first) * (value - self.0.start) / (self.0.end - self.0.start)).round() as i32
    }

    fn key_points<Hint: plotters::coord::ranged1d::KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.1.clone() }
    }

    fn range(&self) -> std::ops::Range<f64> {
        self.0.clone()
    }
}

//! `report.html`: one page with a run's maps, hydrographs and mass balance since time 0. It needs no other file and
//! runs no script.

mod chart;
mod map;

pub(super) use map::Maps;

use super::{Balance, MassBalance, World};
use crate::error::Result;
use crate::series::storm_depth;
use crate::settings::interpolate;
use crate::water::DischargeRecord;
use chart::{Chart, Mark, Series, escaped};

/// The most lines in one chart, and the most charts of gauges. The tables and the CSV files have them all.
const MAX_PLOTTED: usize = 8;

/// A unit in which a span of time is a convenient number.
#[derive(Clone, Copy)]
struct TimeUnit {
    name: &'static str,
    seconds: f64,
}

impl TimeUnit {
    fn for_span(span: f64) -> Self {
        let units = [("days", 86_400.0), ("h", 3600.0), ("min", 60.0)];
        let (name, seconds) = units.into_iter().find(|(_, seconds)| span > 4.0 * seconds).unwrap_or(("s", 1.0));
        Self { name, seconds }
    }

    fn text(self, time: f64) -> String {
        format!("{} {}", rounded(time / self.seconds), self.name)
    }
}

/// A simulated series with its name, and any measurements of it, each as seconds and values.
struct Record<'a> {
    name: &'a str,
    simulated: Vec<[f64; 2]>,
    observed: &'a [[f64; 2]],
}

/// The whole page. `notes` are warnings beside the world's own.
pub(super) fn page(world: &World, maps: &Maps, notes: &[String]) -> Result<String> {
    let name = std::path::Path::new(&world.scene.name).file_name().unwrap_or_default();
    let name = escaped(&name.to_string_lossy());
    let ([columns, rows], [width, height]) = (world.size(), world.grid().cell);
    let unit = TimeUnit::for_span(world.time());
    let mut body = format!("<h1>{name}</h1>\n");
    if world.planet().is_none() {
        let (time, cells) = (unit.text(world.time()), format!("{} × {} m", rounded(width), rounded(height)));
        body += &format!("<p>{time} simulated by Landform, on {columns} × {rows} cells of {cells}.</p>\n");
    }
    let discharges = if world.settings().water().is_some() { world.discharges()? } else { Vec::new() };
    let balance = world.mass_balance()?;
    let rain = hyetograph(world);
    if let Some(outflow) = discharges.first() {
        let [time, peak] = peak(&paired(&outflow.times, &outflow.flows));
        let depth = storm_depth(&rain);
        let figures = [
            (depth > 0.0).then(|| (format!("{} mm", rounded(depth)), "of rain".to_owned())),
            (peak > 0.0).then(|| (format!("{} m³/s", rounded(peak)), format!("peak outflow, at {}", unit.text(time)))),
            (balance.water.added > 0.0).then(|| {
                let left = world.flow_system().discharges().volumes[0];
                let [left, held] = [left, balance.water.end - balance.water.start].map(rounded);
                (format!("{left} m³"), format!("flowed out, and {held} m³ stayed"))
            }),
            Some((format!("{} ha", rounded(maps.flooded_area(world) / 1e4)), "flooded".into())),
            Some((format!("{} m", rounded(maps.greatest_depth.into())), "greatest depth".into())),
        ];
        let figures: String =
            figures.iter().flatten().map(|(value, label)| format!("<div><b>{value}</b>{label}</div>")).collect();
        body += &format!("<div class=\"figures\">{figures}</div>\n");
    }
    body += &section("Maps", &grid(&maps.figures(world)));
    if world.time() > 0.0 && !discharges.is_empty() {
        body += &section("Hydrographs", &hydrographs(world, &discharges, rain, unit)?);
    }
    body += &section("Mass balance", &balance_table(world, &balance));
    let warnings: String =
        world.warnings().iter().chain(notes).map(|warning| format!("<li>{}</li>", escaped(warning))).collect();
    body += &section("Warnings", &if warnings.is_empty() { warnings } else { format!("<ul>{warnings}</ul>") });
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n\
        <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
        <title>{name}</title><style>\n{}</style></head><body>\n{body}</body></html>\n",
        include_str!("style.css")
    ))
}

fn section(title: &str, content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<h2>{title}</h2>\n{content}\n") }
}

fn grid(content: &str) -> String {
    if content.is_empty() { String::new() } else { format!("<div class=\"grid\">{content}</div>") }
}

/// A table, whose cells are plain text. It is left out if it has no rows.
fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cells = |tag: &str, texts: &[String]| {
        texts.iter().map(|text| format!("<{tag}>{}</{tag}>", escaped(text))).collect::<String>()
    };
    let rows: String = rows.map(|row| format!("<tr>{}</tr>\n", cells("td", &row))).collect();
    let headings: Vec<_> = headings.iter().map(|heading| (*heading).to_owned()).collect();
    if rows.is_empty() { rows } else { format!("<table><tr>{}</tr>\n{rows}</table>\n", cells("th", &headings)) }
}

/// The scene's rain from time 0 until now, as seconds and mm/h.
fn hyetograph(world: &World) -> Vec<[f64; 2]> {
    let (points, now) = (world.precipitation().hyetograph(), world.time());
    let within = points.iter().copied().filter(|[time, _]| *time > 0.0 && *time <= now);
    std::iter::once([0.0, interpolate(&points, 0.0)]).chain(within).chain([[now, interpolate(&points, now)]]).collect()
}

fn hydrographs(world: &World, discharges: &[DischargeRecord], rain: Vec<[f64; 2]>, unit: TimeUnit) -> Result<String> {
    let measured = world.flow_system().structures().sections.iter().map(|section| &section.observed[..]);
    let measured = std::iter::once(&[][..]).chain(measured).chain(std::iter::repeat(&[][..]));
    let flows = discharges.iter().zip(measured);
    let flows: Vec<_> = flows
        .map(|(own, observed)| Record { name: &own.name, simulated: paired(&own.times, &own.flows), observed })
        .collect();
    let gauges = world.gauges()?;
    let levels = gauges.iter().zip(world.gauge_system().observed.iter());
    let levels: Vec<_> = levels
        .map(|(own, observed)| Record { name: &own.name, simulated: paired(&own.times, &own.levels), observed })
        .collect();

    let plot = |title: &str, label: &str, records: &[Record], mark: Mark| {
        let in_unit = |points: &[[f64; 2]]| {
            let within = points.iter().filter(|[time, _]| (0.0..=world.time()).contains(time));
            within.map(|[time, value]| [time / unit.seconds, *value]).collect()
        };
        let mut series = Vec::new();
        for (color, Record { name, simulated, observed }) in records.iter().enumerate().take(MAX_PLOTTED) {
            series.push(Series { name: (*name).to_owned(), points: in_unit(simulated), mark, color });
            if !observed.is_empty() {
                series.push(Series {
                    name: format!("observed: {name}"),
                    points: in_unit(observed),
                    mark: Mark::Dots,
                    color,
                });
            }
        }
        let has_values = series.iter().flat_map(|series| &series.points).any(|[_, value]| *value != 0.0);
        let labels = [format!("Time ({})", unit.name), label.to_owned()];
        if has_values { Chart { title: title.to_owned(), labels, series }.svg() } else { String::new() }
    };
    let record = world.flow_system().discharges();
    let (sections, culverts) = flows.split_at(record.first_culvert);
    let mut charts = plot("Discharge", "m³/s", sections, Mark::Line);
    charts +=
        &plot("Rain", "mm/h", &[Record { name: "mean over the map", simulated: rain, observed: &[] }], Mark::Area);
    charts += &plot("Culverts", "m³/s", culverts, Mark::Line);
    charts.extend(levels.chunks(1).take(MAX_PLOTTED).map(|gauge| plot("Water level", "m", gauge, Mark::Line)));

    let fit = |record: &Record| nash_sutcliffe(record).map_or(String::new(), |efficiency| format!("{efficiency:.2}"));
    let fit_heading = |records: &[Record]| {
        if records.iter().any(|record| !record.observed.is_empty()) { "Nash–Sutcliffe" } else { "" }
    };
    let flow_rows = flows.iter().zip(&record.volumes).map(|(flow, volume)| {
        let [time, peak] = peak(&flow.simulated);
        vec![flow.name.to_owned(), rounded(peak), unit.text(time), rounded(*volume), fit(flow)]
    });
    let gauge_rows = levels.iter().zip(&gauges).map(|(level, gauge)| {
        let [time, highest] =
            level.simulated.iter().copied().reduce(|a, b| if b[1] > a[1] { b } else { a }).unwrap_or_default();
        let fastest = gauge.speeds.iter().copied().fold(0.0, f64::max);
        vec![level.name.to_owned(), format!("{highest:.3}"), unit.text(time), rounded(fastest), fit(level)]
    });
    Ok(grid(&charts)
        + &table(&["Discharge", "Peak (m³/s)", "At", "Volume (m³)", fit_heading(&flows)], flow_rows)
        + &table(&["Gauge", "Highest level (m)", "At", "Greatest speed (m/s)", fit_heading(&levels)], gauge_rows))
}

fn balance_table(world: &World, balance: &MassBalance) -> String {
    let terms =
        |Balance { start, added, removed, end }: Balance| [start, added, removed, end, start + added - removed - end];
    let columns = [
        ("Water (m³)", balance.water, world.settings().water().is_some()),
        ("Ground (m³)", balance.ground, world.settings().erosion().is_some() || world.settings().has_geology()),
    ];
    let columns: Vec<_> = columns.into_iter().filter(|(.., is_shown)| *is_shown).collect();
    if columns.is_empty() {
        return String::new();
    }
    let labels = [
        "At the start",
        "Added, as by rain and inflows",
        "Removed, as by outflow, infiltration and evaporation",
        "At the end",
        "Error",
    ];
    let row = |(term, label): (usize, &str)| {
        let values = columns.iter().map(|(_, balance, _)| rounded(terms(*balance)[term]));
        std::iter::once(label.to_owned()).chain(values).collect()
    };
    let headings: Vec<_> =
        std::iter::once("Since time 0").chain(columns.iter().map(|(heading, ..)| *heading)).collect();
    table(&headings, labels.into_iter().enumerate().map(row))
}

fn paired(times: &[f64], values: &[f64]) -> Vec<[f64; 2]> {
    times.iter().zip(values).map(|(time, value)| [*time, *value]).collect()
}

/// The first point whose value is furthest from zero.
fn peak(points: &[[f64; 2]]) -> [f64; 2] {
    points
        .iter()
        .copied()
        .reduce(|peak, point| if point[1].abs() > peak[1].abs() { point } else { peak })
        .unwrap_or_default()
}

/// The efficiency of Nash and Sutcliffe (1970) at the observations that the run spans: 1 for a perfect fit, and 0 for
/// one that is no better than their mean. `None` if they do not vary.
fn nash_sutcliffe(Record { simulated, observed, .. }: &Record) -> Option<f64> {
    let span = simulated.first()?[0]..=simulated.last()?[0];
    let observed: Vec<_> = observed.iter().filter(|[time, _]| span.contains(time)).collect();
    let mean = observed.iter().map(|[_, value]| value).sum::<f64>() / observed.len().max(1) as f64;
    let variance: f64 = observed.iter().map(|[_, value]| (value - mean).powi(2)).sum();
    let error: f64 = observed.iter().map(|[time, value]| (value - interpolate(simulated, *time)).powi(2)).sum();
    (variance > 0.0).then(|| 1.0 - error / variance)
}

/// A number to three significant digits or else a whole one, with its thousands apart.
fn rounded(value: f64) -> String {
    if value.abs() < 1000.0 {
        let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize;
        return (format!("{value:.decimals$}").parse::<f64>().unwrap_or(value) + 0.0).to_string();
    }
    let digits: Vec<_> = format!("{:.0}", value.abs()).chars().collect();
    let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_iter).collect();
    format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","))
}

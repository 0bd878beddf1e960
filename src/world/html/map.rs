//! The report's maps: classes of depth, hazard and arrival time over a hillshade, with the structures drawn on them.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use glam::Vec3;

use super::chart::escaped;
use super::{TimeUnit, rounded};
use crate::error::Result;
use crate::raster::{Codes, Raster, cell_count, cells};
use crate::settings::Color;
use crate::world::World;

/// The most pixels along a map's longer side, and the units of its drawing along that side.
const SIDE: u32 = 1000;
/// More names than this would hide the map.
const MAX_LABELS: usize = 24;
const DEPTH_COLORS: [u32; 6] = [0xa9d6f2, 0x6db5e8, 0x3690d6, 0x1767b5, 0x0b4189, 0x1b1458];
const HAZARD_COLORS: [u32; 6] = [0xffe9a0, 0xfec44f, 0xf88d2a, 0xe0471c, 0xa80f2a, 0x560a3a];
const ARRIVAL_COLORS: [u32; 6] = [0x5a0f5e, 0x9c2a7a, 0xd8506a, 0xf58a56, 0xfcc45c, 0xf3f08a];
/// The limits of the classes of depth times speed in m²/s, as in the curves of Smith, Davey and Cox (2014).
const HAZARD_LIMITS: [f32; 6] = [0.0, 0.1, 0.3, 0.6, 1.0, 4.0];
const BUILDING_COLOR: [u8; 4] = [70, 70, 76, 255];

/// What the report keeps of a run's layers.
#[derive(Default)]
pub(in crate::world) struct Maps {
    /// A data URL.
    hillshade: Option<String>,
    pub(super) themes: Vec<Theme>,
    /// Whether each cell's greatest depth passes `water.arrival_depth`.
    is_flooded: Vec<bool>,
    /// In metres.
    pub(super) greatest_depth: f32,
}

/// One layer in classes.
pub(super) struct Theme {
    title: String,
    /// A data URL.
    image: String,
    /// The least value of each class, and its colour.
    classes: Vec<(f32, u32)>,
}

impl Maps {
    /// Takes in an output layer, if the report shows it. `water_max` must come before the other peaks.
    pub fn add(&mut self, world: &World, name: &str, layer: &Raster) -> Result<()> {
        if world.planet().is_some() {
            return Ok(());
        }
        let threshold = world.settings().water().map_or(0.0, |water| water.arrival_depth as f32);
        let (title, limits, colors, scale) = match name {
            "height" => return hillshade(world, layer).map(|image| self.hillshade = Some(image)),
            "water_max" => {
                self.is_flooded = layer.values.iter().map(|depth| *depth > threshold).collect();
                self.greatest_depth = layer.values.iter().copied().fold(0.0, f32::max);
                ("Greatest depth (m)".into(), depth_limits(threshold, self.greatest_depth), DEPTH_COLORS, 1.0)
            }
            "hazard_max" => ("Hazard: greatest depth × speed (m²/s)".into(), HAZARD_LIMITS.into(), HAZARD_COLORS, 1.0),
            "arrival" => {
                let latest = f64::from(layer.values.iter().copied().fold(0.0, f32::max));
                let unit = TimeUnit::for_span(latest);
                let step = round_up((latest / unit.seconds / 8.0).max(1e-3) as f32);
                let limits = (0..6).map(|class| step * class as f32).collect();
                (format!("Time of arrival ({})", unit.name), limits, ARRIVAL_COLORS, 1.0 / unit.seconds as f32)
            }
            _ => return Ok(()),
        };
        let classes: Vec<_> = limits.into_iter().zip(colors).collect();
        let size = pixels_of(layer.size);
        // A pixel that covers several cells shows the worst of them, so that a narrow stream does not vanish.
        let worst = if name == "arrival" { f32::min } else { f32::max };
        let mut values = vec![f32::NAN; cell_count(size)];
        let mut pixels = vec![[0; 4]; values.len()];
        for (index, cell) in cells(layer.size).enumerate() {
            let [x, y] = [0, 1].map(|axis| (cell[axis] * size[axis] / layer.size[axis]) as usize);
            let pixel = y * size[0] as usize + x;
            if self.is_flooded.get(index) == Some(&true) {
                values[pixel] = worst(values[pixel], scale * layer.values[index]);
            } else if world.buildings().covers(index) {
                pixels[pixel] = BUILDING_COLOR;
            }
        }
        for (pixel, value) in pixels.iter_mut().zip(values) {
            if let Some(Color([red, green, blue])) =
                classes.iter().rfind(|(least, _)| value >= *least).map(|(_, color)| Color::hex(*color))
            {
                *pixel = [red, green, blue, 255];
            }
        }
        self.themes.push(Theme { title, image: data_url(&Codes::Rgba(&pixels), size)?, classes });
        Ok(())
    }

    /// In m².
    pub(super) fn flooded_area(&self, world: &World) -> f64 {
        self.is_flooded.iter().filter(|is_flooded| **is_flooded).count() as f64 * world.grid().cell_area()
    }

    /// A figure for each theme, or else one of the bare ground.
    pub(super) fn figures(&self, world: &World) -> String {
        let Some(hillshade) = &self.hillshade else { return String::new() };
        let extent = world.grid().extent();
        let scale = f64::from(SIDE) / extent[0].max(extent[1]);
        let [width, height] = extent.map(|side| side * scale);
        let size = format!("width=\"{width:.1}\" height=\"{height:.1}\" preserveAspectRatio=\"none\"");
        let bar = round_up((0.12 * extent[0]) as f32);
        let length = f64::from(bar) * scale;
        let scale_bar = format!(
            "<path d=\"M2 {:.1}v8h{length:.1}v-8\" class=\"bar\"/><text x=\"{:.1}\" y=\"{:.1}\">{} m</text>",
            height + 18.0,
            length + 12.0,
            height + 28.0,
            rounded(bar.into())
        );
        let marks = marks(world, scale) + &scale_bar;
        let mut figures = format!(
            "<svg width=\"0\" height=\"0\" class=\"hidden\"><defs><image id=\"ground\" {size} href=\"{hillshade}\"/></defs></svg>"
        );
        let mut add = |title: &str, over: String, legend: String| {
            figures += &format!(
                "<figure><figcaption>{title}</figcaption><svg class=\"map\" viewBox=\"0 0 {width:.1} {:.1}\"><use href=\"#ground\"/>{over}{marks}</svg>\
                <div class=\"legend\">{legend}</div></figure>\n",
                height + 40.0
            );
        };
        for Theme { title, image, classes } in &self.themes {
            let swatch = |(least, color): &(f32, u32)| {
                format!("<span style=\"border-color:#{color:06x}\">{}</span>", rounded((*least).into()))
            };
            add(
                title,
                format!("<image class=\"cells\" {size} href=\"{image}\"/>"),
                classes.iter().map(swatch).collect(),
            );
        }
        if self.themes.is_empty() {
            add("The ground", String::new(), String::new());
        }
        figures
    }
}

/// The levees, culverts, sections and gauges, in units of the drawing, which has `scale` to a metre.
fn marks(world: &World, scale: f64) -> String {
    let place = |point: [f64; 2]| world.grid().to_metres(point).map(|metres| metres * scale);
    let line = |class: &str, points: &[[f64; 2]]| {
        let points: Vec<_> = points.iter().map(|point| place(*point)).map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
        format!("<path class=\"{class}\" d=\"M{}h0\"/>", points.join("L"))
    };
    let structures = world.flow_system().structures();
    let gauges = world.settings().water().map_or(&[][..], |water| &water.gauges);
    let mut marks = String::new();
    marks.extend(structures.levees.iter().map(|levee| line("levee", &levee.points)));
    marks.extend(structures.culverts.iter().map(|culvert| line("culvert", &culvert.ends)));
    marks.extend(structures.sections.iter().map(|section| line("section", &section.points)));
    marks.extend(gauges.iter().map(|gauge| line("gauge", &[gauge.at])));
    let sections = structures.sections.iter().map(|section| (&section.name, section.points[section.points.len() - 1]));
    let [width, height] = world.grid().extent().map(|side| side * scale);
    for (name, point) in sections.chain(gauges.iter().map(|gauge| (&gauge.name, gauge.at))).take(MAX_LABELS) {
        let [x, y] = place(point);
        let (x, anchor) = if x > 0.75 * width { (x.min(width) - 12.0, "end") } else { (x.max(0.0) + 12.0, "start") };
        marks += &format!(
            "<text x=\"{x:.1}\" y=\"{:.1}\" text-anchor=\"{anchor}\">{}</text>",
            (y - 8.0).min(height).max(22.0),
            escaped(name)
        );
    }
    marks
}

fn pixels_of(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.div_ceil(size[0].max(size[1]).div_ceil(SIDE)))
}

/// The ground lit from the north-west, in greys that are pale enough to lie under colours.
fn hillshade(world: &World, heights: &Raster) -> Result<String> {
    let size = pixels_of(heights.size);
    let heights = heights.clone().resampled(size);
    let spacing = [0, 1].map(|axis| (world.grid().extent()[axis] / f64::from(size[axis])) as f32);
    let gradient = |cell: [u32; 2], axis: usize| {
        let at = |step: i32| {
            let mut other = cell;
            other[axis] = cell[axis].saturating_add_signed(step).min(size[axis] - 1);
            Some(heights.at(other[0], other[1]))
                .filter(|height| !height.is_nan())
                .unwrap_or(heights.at(cell[0], cell[1]))
        };
        (at(1) - at(-1)) / (2.0 * spacing[axis])
    };
    let gradients: Vec<_> = cells(size).map(|cell| glam::Vec2::new(gradient(cell, 0), gradient(cell, 1))).collect();
    // A flood plain's relief is exaggerated until it shows.
    let slopes: Vec<_> = gradients.iter().map(|gradient| gradient.length()).filter(|slope| !slope.is_nan()).collect();
    let exaggeration = (0.25 * slopes.len() as f32 / slopes.iter().sum::<f32>().max(1e-9)).clamp(1.0, 30.0);
    let light = Vec3::new(-1.0, -1.0, 1.4).normalize();
    let grey = |gradient: &glam::Vec2| match (-exaggeration * gradient).extend(1.0).normalize().dot(light) {
        lit if lit.is_nan() => 255,
        lit => (128.0 + 120.0 * lit.max(0.0)) as u8,
    };
    data_url(&Codes::Grey(&gradients.iter().map(grey).collect::<Vec<_>>()), size)
}

fn data_url(codes: &Codes, size: [u32; 2]) -> Result<String> {
    Ok(format!("data:image/png;base64,{}", BASE64_STANDARD.encode(codes.png(size)?)))
}

/// The least depth of each class, from the `threshold` up in round numbers to near the `greatest`.
fn depth_limits(threshold: f32, greatest: f32) -> Vec<f32> {
    let all: Vec<_> = std::iter::successors(Some(threshold), |limit| Some(round_up(1.2 * limit))).take(40).collect();
    let below = all.iter().filter(|limit| **limit < greatest).count();
    // Where the range is too wide for six, the shallow classes merge.
    std::iter::once(threshold).chain(all[below.saturating_sub(6) + 1..].iter().copied()).take(6).collect()
}

/// The next 1, 2 or 5 times a power of ten.
fn round_up(value: f32) -> f32 {
    let power = 10f32.powf(value.log10().floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= value).unwrap_or(10.0)
}

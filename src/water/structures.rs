//! The scene's sections, levees and culverts, with the features of their GeoJSON files in place of those.

use glam::DVec2;

use super::series;
use super::settings::{Breach, Culvert, Levee, MAX_LEVEL, MAX_STRUCTURES, Section, WaterSettings};
use crate::error::{Error, Result, bail};
use crate::fields::{Grid, Inputs};
use crate::series::Measure;
use crate::settings::{Entry, FileName, Slot, Table};
use crate::vector::{Feature, Vertex};

#[derive(Default)]
pub(crate) struct Structures {
    pub sections: Vec<SectionLine>,
    pub levees: Vec<LeveeLine>,
    pub culverts: Vec<CulvertLine>,
}

pub(crate) struct SectionLine {
    pub name: String,
    /// In map coordinates.
    pub points: Vec<[f64; 2]>,
    /// Seconds and m³/s. It is empty if nothing was measured.
    pub observed: Vec<[f64; 2]>,
    /// The scene key that it comes from, which errors blame.
    pub(super) key: String,
}

pub(crate) struct LeveeLine {
    /// In map coordinates.
    pub points: Vec<[f64; 2]>,
    /// The metres along it to each point.
    pub distances: Vec<f64>,
    /// The height of its crest at each point, in metres.
    pub crests: Vec<f64>,
    pub coefficient: f64,
    /// A breach, and the metres along the levee to its middle.
    pub breach: Option<(Breach, f64)>,
    pub(super) key: String,
}

pub(crate) struct CulvertLine {
    /// In map coordinates.
    pub ends: [[f64; 2]; 2],
    /// Its ends and its file are left out.
    pub settings: Culvert,
    pub(super) key: String,
}

/// A line that a scene lists, or one of a feature.
struct Path<'a> {
    vertices: Vec<Vertex>,
    feature: Option<&'a Feature>,
}

/// The settings that `Structures` are read from.
pub(super) fn dependencies(settings: &WaterSettings) -> impl PartialEq + '_ {
    (&settings.sections, &settings.levees, &settings.culverts)
}

impl Structures {
    pub(super) fn read(grid: &Grid, settings: &WaterSettings, inputs: &mut Inputs) -> Result<Self> {
        let mut all = Self::default();
        for (index, section) in settings.sections.iter().enumerate() {
            let key = format!("water.sections.{index}");
            all.add_sections(grid, section, &key, inputs).map_err(|cause| Error::at_key(key, cause))?;
        }
        for (index, levee) in settings.levees.iter().enumerate() {
            let key = format!("water.levees.{index}");
            all.add_levees(grid, levee, &key, inputs).map_err(|cause| Error::at_key(key, cause))?;
        }
        for (index, culvert) in settings.culverts.iter().enumerate() {
            let key = format!("water.culverts.{index}");
            all.add_culverts(grid, culvert, &key, inputs).map_err(|cause| Error::at_key(key, cause))?;
        }
        let sections = all.sections.iter_mut().map(|section| (&mut section.name, &section.key));
        number_names(sections, &Section::default().name, &["time", "outflow"])?;
        let culverts = all.culverts.iter_mut().map(|culvert| (&mut culvert.settings.name, &culvert.key));
        number_names(culverts, &Culvert::default().name, &["time"])?;
        Ok(all)
    }

    fn add_sections(&mut self, grid: &Grid, section: &Section, key: &str, inputs: &mut Inputs) -> Result<()> {
        let observed = section.observed.as_ref().map(|series| series::points(series, Measure::Discharge, key, inputs));
        let observed = observed.transpose()?.unwrap_or_default();
        for_each_path(grid, &section.line, section.file.as_ref(), inputs, |path| {
            let name = path.feature.and_then(|feature| feature.text("name")).unwrap_or_else(|| section.name.clone());
            let line = SectionLine { name, points: path.points(), observed: observed.clone(), key: key.to_owned() };
            push_within_limit(&mut self.sections, line)
        })
    }

    fn add_levees(&mut self, grid: &Grid, levee: &Levee, key: &str, inputs: &mut Inputs) -> Result<()> {
        let first = self.levees.len();
        for_each_path(grid, &levee.line, levee.file.as_ref(), inputs, |path| {
            let points = path.points();
            let distances = distances_along(grid, &points);
            let crests = path.crests(levee, &distances)?;
            let line = LeveeLine {
                points,
                distances,
                crests,
                coefficient: levee.coefficient,
                breach: None,
                key: key.to_owned(),
            };
            push_within_limit(&mut self.levees, line)
        })?;
        let Some(breach) = &levee.breach else { return Ok(()) };
        let lines = &mut self.levees[first..];
        if breach.at.is_none() && lines.len() > 1 {
            bail!("its file has several lines, so its breach needs `at`");
        }
        let place = |line: &LeveeLine| breach.at.map_or((0.0, 0.5 * line.length()), |at| line.nearest(grid, at));
        if let Some(line) = lines.iter_mut().min_by(|a, b| place(a).0.total_cmp(&place(b).0)) {
            let (distance, along) = place(line);
            if distance > line.length() {
                bail!("its breach is at a point {distance:.0} m away from it; `at` is in the map's coordinates");
            }
            if breach.level.is_some_and(|level| line.crests.iter().all(|crest| level >= *crest)) {
                inputs.warn(key, "its breach's `level` is not under its crest, so nothing opens");
            }
            line.breach = Some((breach.clone(), along));
        }
        Ok(())
    }

    fn add_culverts(&mut self, grid: &Grid, culvert: &Culvert, key: &str, inputs: &mut Inputs) -> Result<()> {
        let line: Vec<_> = culvert.from.into_iter().chain(culvert.to).collect();
        if culvert.file.is_none() && line.len() < 2 {
            bail!("it needs `from` and `to`, or a `file`");
        }
        let mut is_size_assumed = false;
        for_each_path(grid, &line, culvert.file.as_ref(), inputs, |path| {
            is_size_assumed |= path.feature.is_some_and(|feature| feature.text("diameter").is_none());
            let mut settings = Culvert { from: None, to: None, file: None, ..culvert.clone() };
            path.feature.iter().try_for_each(|feature| take_properties(&mut settings, feature))?;
            let ends = [0, path.vertices.len() - 1].map(|end| path.vertices[end].at);
            push_within_limit(&mut self.culverts, CulvertLine { ends, settings, key: key.to_owned() })
        })?;
        if is_size_assumed && culvert.diameter == Culvert::default().diameter {
            inputs.warn(key, &format!("a feature has no `diameter`, so it is taken as {} m", culvert.diameter));
        }
        Ok(())
    }
}

impl LeveeLine {
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The metres from a map point to the levee, and those along the levee to its nearest point.
    fn nearest(&self, grid: &Grid, point: [f64; 2]) -> (f64, f64) {
        let metres = |point: [f64; 2]| DVec2::from(grid.to_metres(point));
        let on_segment = |(ends, start): (&[[f64; 2]], &f64)| {
            let (along, offset) = (metres(ends[1]) - metres(ends[0]), metres(point) - metres(ends[0]));
            let fraction = (offset.dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0);
            (offset.distance(fraction * along), start + fraction * along.length())
        };
        self.points
            .windows(2)
            .zip(&self.distances)
            .map(on_segment)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    }
}

impl Path<'_> {
    fn points(&self) -> Vec<[f64; 2]> {
        self.vertices.iter().map(|vertex| vertex.at).collect()
    }

    /// A levee's crest at each vertex: its feature's `crest`, or else the scene's, or else the vertices' own heights.
    fn crests(&self, levee: &Levee, distances: &[f64]) -> Result<Vec<f64>> {
        let own =
            self.feature.map(|feature| feature.number("crest", "m", [-MAX_LEVEL, MAX_LEVEL])).transpose()?.flatten();
        let ends = own.map(|crest| [crest; 2]).or(levee.crest.map(|crest| [crest, levee.end_crest.unwrap_or(crest)]));
        if let Some([first, last]) = ends {
            return Ok(distances
                .iter()
                .map(|along| first + (last - first) * along / distances[distances.len() - 1])
                .collect());
        }
        let heights = self.vertices.iter().map(|vertex| vertex.height.filter(|height| height.abs() <= MAX_LEVEL));
        heights.collect::<Option<_>>().ok_or_else(|| match self.feature {
            Some(feature) => Error::new(format!(
                "feature {} has no `crest` and no heights, and its properties are {}; write `{{ file, crest }}`",
                feature.number,
                feature.property_names()
            )),
            None => Error::new("it needs a `crest`"),
        })
    }
}

/// Calls `visit` with each line and each polygon's ring in the `file`, or else with the `line`.
fn for_each_path(
    grid: &Grid,
    line: &[[f64; 2]],
    file: Option<&FileName>,
    inputs: &mut Inputs,
    mut visit: impl FnMut(Path) -> Result<()>,
) -> Result<()> {
    let has_length = |vertices: &[Vertex]| vertices.iter().any(|vertex| vertex.at != vertices[0].at);
    let Some(file) = file else {
        let vertices: Vec<_> = line.iter().map(|at| Vertex { at: *at, height: None }).collect();
        if !has_length(&vertices) {
            bail!("it needs two different points, or a `file`");
        }
        return visit(Path { vertices, feature: None });
    };
    for feature in &inputs.features(grid, file)? {
        for vertices in feature.shapes.iter().flat_map(|shape| shape.paths()) {
            let visited = match has_length(vertices) {
                true => visit(Path { vertices: vertices.to_vec(), feature: Some(feature) }),
                false => Err(Error::new(format!("feature {} is a point, and not a line", feature.number))),
            };
            visited.map_err(|cause| Error::in_file(&file.0, cause))?;
        }
    }
    Ok(())
}

fn push_within_limit<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == MAX_STRUCTURES {
        bail!("there are more than the limit of {MAX_STRUCTURES}");
    }
    items.push(item);
    Ok(())
}

/// The metres along a line to each of its map points.
fn distances_along(grid: &Grid, points: &[[f64; 2]]) -> Vec<f64> {
    let lengths =
        points.windows(2).map(|ends| DVec2::from(grid.to_metres(ends[0])).distance(grid.to_metres(ends[1]).into()));
    let add = |total: &mut f64, length: f64| {
        *total += length;
        Some(*total)
    };
    std::iter::once(0.0).chain(lengths).scan(0.0, add).collect()
}

/// Gives a culvert's name and numbers the values of a feature's properties of the same names.
fn take_properties(culvert: &mut Culvert, feature: &Feature) -> Result<()> {
    culvert.name = feature.text("name").unwrap_or(std::mem::take(&mut culvert.name));
    culvert.flap =
        feature.text("flap").map_or(culvert.flap, |text| ["true", "yes", "1"].contains(&text.to_lowercase().as_str()));
    for Entry { spec, slot } in culvert.entries().into_iter().filter(|entry| entry.spec.slider.is_some()) {
        let Some(value) = feature.number(spec.name, spec.unit, spec.limits)? else { continue };
        match if let Slot::Optional(optional) = slot { optional.get_or_default() } else { slot } {
            Slot::Number(number) => *number = value,
            Slot::Whole(whole) => *whole = value.round() as u32,
            _ => {}
        }
    }
    Ok(())
}

/// Numbers each name that is still the `default`, if there are several. Any other must be unique, and not `reserved`.
fn number_names<'a>(
    named: impl Iterator<Item = (&'a mut String, &'a String)>,
    default: &str,
    reserved: &[&str],
) -> Result<()> {
    let named: Vec<_> = named.collect();
    let has_several = named.iter().filter(|(name, _)| *name == default).count() > 1;
    let mut taken: std::collections::HashSet<_> = reserved.iter().map(|name| (*name).to_owned()).collect();
    for ((name, key), number) in named.into_iter().zip(1..) {
        if has_several && name == default {
            *name = format!("{default} {number}");
        }
        if name.is_empty() || !taken.insert(name.clone()) {
            return Err(Error::at_key(key, format!("each {default} needs a name of its own, and `{name}` is taken")));
        }
    }
    Ok(())
}

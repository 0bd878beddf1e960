//! `landform plant`.

use std::path::{Path, PathBuf};

use super::{print, render::size, warn};
use crate::error::{Error, Result, bail};
use crate::fields::Assets;
use crate::files;
use crate::gpu::Gpu;
use crate::lsystem::LSystem;
use crate::mesh::{Pose, portrait, write_glb};
use crate::plants::{Budget, Form, SpeciesSettings, library_hint};
use crate::raster::write_picture;
use crate::scene::Scene;

const MAX_PORTRAIT_SIDE: u32 = 4096;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A .lsys grammar, or the name of a species in the library
    #[arg(value_name = "FILE.lsys")]
    plant: PathBuf,
    /// Rewrite this many times [default: the file's `steps`, or 4]
    #[arg(long, value_name = "N", conflicts_with = "time")]
    steps: Option<u32>,
    /// Grow a timed grammar to this age [default: the file's `time`, or 10]
    #[arg(long, value_name = "AGE", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Chooses all that is random
    #[arg(long, value_name = "N", default_value = "1")]
    seed: u32,
    /// Print the word
    #[arg(long, conflicts_with = "out", required_unless_present = "out")]
    string: bool,
    /// Write a mesh, a drawing or a picture
    #[arg(long, value_name = "FILE.glb|FILE.svg|FILE.png")]
    out: Option<PathBuf>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1000x1000")]
    size: [u32; 2],
    /// Grow a coral on the GPU whose name contains this, instead of the best one
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
}

/// Grows one plant, and prints the path of the file written or its word, which is its L-system's string of symbols.
/// `adapter` is any `--adapter` that came before the command's name.
pub(super) fn plant(arguments: &Arguments, adapter: Option<&str>) -> super::Result<()> {
    print(&grow(arguments, adapter)?)
}

/// Grows the plant and writes any file. Returns what to print: the L-system's word, or the path of the file written.
fn grow(arguments: &Arguments, adapter: Option<&str>) -> Result<String> {
    let source = &arguments.plant;
    let (form, species) = open(source, arguments.adapter.as_deref().or(adapter))?;
    // The stage is how far the plant has grown: in steps, in time or, for a coral, in particles.
    let stage = match (arguments.steps, arguments.time, form.is_timed()) {
        (Some(_), _, true) => {
            return Err(Error::in_file(source, "this grammar is timed, so it takes --time and not --steps"));
        }
        (_, Some(_), false) => {
            return Err(Error::in_file(source, "this has no `timed: true`, so it takes --steps and not --time"));
        }
        (steps, time, _) => steps.map(f64::from).or(time).unwrap_or(form.grown()),
    };
    let Some(out) = &arguments.out else {
        return match &form {
            Form::Grammar(system) if system.is_timed() => system.word_at(stage, arguments.seed),
            Form::Grammar(system) => system.word(stage as u32, arguments.seed),
            Form::Strands(_) | Form::Coral(..) | Form::Imported(_) => {
                Err(Error::in_file(source, "only a grammar has a word; use --out"))
            }
        };
    };

    let extension = files::extension(out);
    if !["glb", "svg", "png"].contains(&extension.as_str()) {
        return Err(Error::in_file(out, "the name must end in .glb, .svg or .png"));
    }
    if arguments.size.iter().any(|side| *side > MAX_PORTRAIT_SIDE) {
        bail!("--size: a plant's picture is at most {MAX_PORTRAIT_SIDE} pixels on a side");
    }
    Scene { source: Some(source.clone()), ..Scene::default() }.check_output(out)?;
    let mut skeleton = form.grow(stage, arguments.seed)?;
    if skeleton.is_empty() {
        return Err(Error::in_file(
            source,
            "its word draws nothing yet; `F` draws a limb, and the key `draw` names other symbols that do",
        ));
    }
    if let Some(SpeciesSettings { height, crookedness, .. }) = species {
        skeleton.make_crooked(crookedness as f32, arguments.seed);
        // The scale is the one that gives the fully grown plant its species' height, so a young one stays smaller.
        let [_, top] = form.grow(form.grown(), arguments.seed)?.bounds();
        skeleton.scale(height as f32 / top.y);
    }
    let mesh = || skeleton.mesh(Budget::WHOLE).map_err(|cause| Error::in_file(source, cause));
    match extension.as_str() {
        "svg" => skeleton.write_svg(out)?,
        "glb" => write_glb(out, &source.file_stem().unwrap_or_default().to_string_lossy(), &mesh()?)?,
        _ => {
            // `turn` and `rise` are the viewer's azimuth and elevation in radians. A flat plant is seen head on.
            let pose = Pose {
                turn: 0.0,
                rise: if skeleton.is_flat() { 0.0 } else { 0.2 },
                size: arguments.size,
                including: None,
            };
            write_picture(out, arguments.size, &portrait(&mesh()?, &pose))?;
        }
    }
    Ok(out.display().to_string())
}

/// Opens a library species by its name, or else a grammar file.
fn open(source: &Path, adapter: Option<&str>) -> Result<(Form, Option<SpeciesSettings>)> {
    let name = source.to_string_lossy();
    if !source.is_file() && !name.contains(['.', '/', '\\']) {
        let Some(species) = SpeciesSettings::from_library(&name) else {
            bail!("`{name}` is neither a species nor a file; {}", library_hint(&name))
        };
        return Ok((species.form(&mut Assets::default(), || Gpu::headless(adapter))?, Some(species)));
    }
    let system = LSystem::open(source)?;
    system.warnings().iter().for_each(|warning| warn(&format!("{name}: {warning}")));
    Ok((Form::Grammar(Box::new(system)), None))
}

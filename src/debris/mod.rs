//! Rocks and debris: crags, boulders, scree, cobbles, fallen logs and leaf litter.
//!
//! They are scenery, with no state and no effect on the simulation. Each kind's range of sizes is divided into up to
//! four classes. A class has a jittered lattice of sites that is fixed to the map, with a spacing in proportion to its
//! size, so that every class covers the same share of the ground. A site holds a piece with the probability that the
//! kind's rule gives there. This module has the settings and the models, and `render/debris` places the pieces.

mod crags;
mod forest_floor;
mod settings;
mod stones;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub(crate) use settings::{DebrisKind, DebrisSettings, Form, MAX_KINDS, SizeClass};

use crate::error::{Error, Result};
use crate::fields::FileContents;
use crate::mesh::{MAX_GLB_BYTES, Model};
use crate::system::{Config, Declaration, LayerSpec, Setup, Stage, State, System};

/// The levels of detail of each model, from the finest down.
pub(crate) const LODS: usize = 4;
/// The models that are generated for each form.
const VARIANTS: u32 = 6;
/// The most triangles in each level of detail of an imported model. The first has at most 60,000 vertices, which 16 bits
/// can index.
const IMPORTED_TRIANGLES: [usize; LODS] = [20_000, 1500, 160, 24];
/// The fraction of its height by which an imported model is sunk into the ground.
const IMPORTED_BURIAL: f32 = 0.15;
/// Its top stays this fraction of its length over the ground, so that a flat one does not z-fight.
const LEAST_RELIEF: f32 = 0.015;

/// The models of one kind. Each is one unit long, and the ground passes through its origin.
pub(crate) struct Shape {
    source: Source,
    /// Each variant at each level of detail. At one level they all have the same triangles and textures.
    pub variants: Vec<[Model; LODS]>,
    /// The area of ground that the first covers.
    pub area: f32,
}

#[derive(PartialEq)]
enum Source {
    Generated(Form),
    Imported(FileContents),
}

impl Shape {
    fn new(source: Source) -> Result<Self> {
        let variants = match &source {
            Source::Imported(file) => vec![file.decode(import)?],
            Source::Generated(form) => {
                let model = |seed, lod| match form {
                    Form::Block | Form::Shard | Form::Cobble => stones::stone(*form, seed, lod),
                    Form::Crag => crags::crag(seed, lod),
                    Form::Log => forest_floor::log(seed, lod),
                    Form::Leaves => forest_floor::leaves(seed, lod),
                };
                (0..VARIANTS).map(|seed| std::array::from_fn(|lod| model(seed, lod))).collect()
            }
        };
        // An upright card has no footprint, and counts by a fifth of its face.
        let normals = || variants[0][1].area_normals();
        let footprint: f32 = normals().map(|normal| normal.y.max(0.0)).sum();
        let area = footprint
            .max(0.2 * normals().map(|normal| normal.z.abs().max(normal.x.abs())).sum::<f32>())
            .clamp(0.01, 1.0);
        let area = if source == Source::Generated(Form::Crag) { crags::EXPOSED_AREA } else { area };
        Ok(Self { source, variants, area })
    }

    /// Whether it is a generated stone, which takes its colour and its grain from the rock.
    pub fn is_stone(&self) -> bool {
        matches!(self.source, Source::Generated(Form::Block | Form::Shard | Form::Cobble | Form::Crag))
    }

    /// Whether it is bedrock, which stands upright and takes the patterns of the cliff around it.
    pub fn is_bedrock(&self) -> bool {
        self.source == Source::Generated(Form::Crag)
    }

    /// Whether it is a stone that water has worn smooth.
    pub fn is_worn(&self) -> bool {
        self.source == Source::Generated(Form::Cobble)
    }
}

fn import(bytes: &[u8]) -> Result<[Model; LODS]> {
    let mut model = Model::from_glb(bytes)?;
    let [low, high] = model.bounds();
    let length = (high - low).max_element();
    let burial = (IMPORTED_BURIAL * (high.y - low.y)).min(high.y - low.y - LEAST_RELIEF * length);
    model.place(low.midpoint(high).with_y(low.y + burial), 1.0 / length);
    Ok(IMPORTED_TRIANGLES.map(|most| {
        model = model.simplified(most);
        model.clone()
    }))
}

/// The system for `[debris]`. It makes the models even while that is disabled, so that a saved world holds their files.
#[derive(Default)]
pub(crate) struct Debris {
    /// One for each kind.
    pub shapes: Vec<Arc<Shape>>,
}

impl System for Debris {
    fn stage(&self) -> Stage {
        Stage::Derived
    }

    fn declare(&self, _: &Config) -> Declaration {
        Declaration::PASSIVE
    }

    fn configure(&mut self, state: &mut State, setup: &mut Setup) -> Result<()> {
        let settings = state.config.table::<DebrisSettings>();
        settings.map_or(Ok(()), DebrisSettings::check)?;
        let kinds = settings.into_iter().flat_map(|debris| &debris.kinds);
        let shape = |(index, kind): (usize, &DebrisKind)| {
            let in_file = |cause| Error::at_key(format!("debris.kinds.{index}.file"), cause);
            let source = match &kind.file {
                Some(file) => Source::Imported(setup.inputs.assets.read(file, MAX_GLB_BYTES).map_err(in_file)?),
                None => Source::Generated(kind.shape),
            };
            match self.shapes.iter().find(|known| known.source == source) {
                Some(known) => Ok(Arc::clone(known)),
                None => Shape::new(source).map(Arc::new).map_err(in_file),
            }
        };
        self.shapes = kinds.enumerate().map(shape).collect::<Result<_>>()?;
        Ok(())
    }

    fn layers(&self, _: &State) -> Vec<LayerSpec<'_>> {
        Vec::new()
    }
}

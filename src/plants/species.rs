//! Species: what each looks like and how it lives, and the library of those that are built in.

use super::form::{CoralSettings, Form, Skeleton, StrandSettings};
use crate::error::{Error, Result, bail};
use crate::fields::{Assets, FileContents, Inputs};
use crate::files;
use crate::gpu::Gpu;
use crate::lsystem::{LSystem, MAX_GRAMMAR_BYTES};
use crate::mesh::MAX_GLB_BYTES;
use crate::settings::{Color, Field, FileName, Origins, Reader, choice, nearest, settings};

macro_rules! library {
    (grammars: $($grown:literal),*; others: $($other:literal),*) => {
        /// The name, the settings and the grammar of each built-in species.
        const LIBRARY: &[(&str, &str, Option<&str>)] = &[
            $(($grown, library!($grown ".toml"), Some(library!($grown ".lsys"))),)*
            $(($other, library!($other ".toml"), None),)*
        ];
    };
    ($name:literal $extension:literal) => {
        include_str!(concat!("../../assets/species/", $name, $extension))
    };
}

library! {
    grammars: "spruce", "pine", "oak", "birch", "willow", "palm", "cactus", "hazel", "sagebrush", "fern", "grass", "cattail", "daisy";
    others: "banyan", "arch", "weeper", "staghorn", "table-coral", "finger-coral", "cauliflower-coral", "boulder-coral", "sea-fan"
}

/// The fraction of its growth that each specimen has had: a sapling, a young plant, and three mature ones.
/// `shaders/render/vegetation/specimen.wgsl` chooses among them.
const STAGES: [f64; SPECIMENS] = [0.55, 0.78, 1.0, 1.0, 1.0];
pub(crate) const SPECIMENS: usize = 5;
/// The most polygon corners in a specimen, as polygons cannot be thinned out as cards and twigs are.
const MAX_POLYGON_CORNERS: usize = 60_000;

/// The plants that stand for all of a species. Each is one unit high.
pub(crate) type Specimens = [Skeleton; SPECIMENS];

choice! {
    enum Soil { Trees = "trees", Grass = "grass", Both = "both", Any = "any" }
}

settings! {
    struct SpeciesSettings {
        /// What the outputs call it. A name from the library brings that species' form and values.
        name: String = "species".into() => required();
        /// The library's species to start from, if that is not its name.
        like: Option<String> = None;
        /// A `.lsys` grammar or a `.glb` mesh that gives its form.
        file: Option<FileName> = None;
        /// The text of an L-system, used if there is no `file`.
        grammar: Option<String> = None;
        /// The form of a strand tree, used if there is no `file` or `grammar`.
        strands: Option<StrandSettings> = None;
        /// The form of a coral, used if there is no `file`, `grammar` or `strands`.
        coral: Option<CoralSettings> = None;
        /// How crooked its trunk and its branches grow. Over 0 they also taper to their tips.
        crookedness: f64 = 0.0 => range(0.0, 1.0);
        /// The colour that its leaves turn before they fall, if `picture.seasons` is on. Without one it is evergreen.
        autumn: Option<Color> = None;
        /// Its height when fully grown.
        height: f64 = 15.0 => unit("m").limits(0.01, 500.0).log_slider(0.1, 60.0);
        /// The radius of its crown when fully grown. A plant that reaches it is old, and soon dies.
        radius: f64 = 4.0 => unit("m").limits(0.01, 200.0).log_slider(0.1, 20.0);
        /// The years that it takes to reach its full radius on the best site.
        lifespan: f64 = 120.0 => unit("years").limits(1.0, 1e5).log_slider(2.0, 1000.0);
        /// The seedlings that a grown plant sows each year.
        seeding: f64 = 0.08 => range(0.0, 1.0);
        /// How far its seeds disperse, in multiples of `radius`.
        scatter: f64 = 5.0 => limits(0.0, 1e4).log_slider(1.0, 100.0);
        /// Multiplies its size when it competes with a neighbour.
        vigor: f64 = 1.0 => limits(0.01, 100.0).log_slider(0.2, 5.0);
        /// How well it tolerates the shade of a much larger plant.
        shade: f64 = 0.3 => range(0.0, 1.0);
        /// Its optimal moisture, from 0 for dry to 1 for wet.
        moisture: f64 = 0.5 => range(0.0, 1.0);
        /// The departure from its optimal moisture at which its fitness falls to about a third.
        tolerance: f64 = 0.35 => limits(0.01, 10.0).slider(0.05, 1.0);
        /// The range of the surface rules' `cold` that it lives in. The upper end is its tree line.
        cold: [f64; 2] = [-1000.0, 0.65] => limits(-1000.0, 1000.0).slider(-1.0, 1.2);
        /// The depth of water that it survives.
        flood: f64 = 0.3 => unit("m").limits(0.0, 1e4).slider(0.0, 3.0);
        /// Makes it live only under water, between these depths. It then ignores `moisture`, `cold` and `flood`.
        depths: Option<[f64; 2]> = None => unit("m").limits(0.0, 1e4).slider(0.0, 40.0).suggest(&[1.0, 15.0]);
        /// It grows where the terrain types have `trees`, where they have `grass`, where they have either, or anywhere.
        grows_with: Soil = Soil::Trees;
        /// The fraction of its habitat that it covers at the start, which also scales its immigration. A raster makes
        /// this a density map.
        density: Field = Field::uniform(0.5) => limits(0.0, 100.0).log_slider(0.0001, 2.0);
        /// The size of the patches that it starts in. 0 spreads it evenly.
        patches: f64 = 0.0 => unit("m").limits(0.0, 1e6).slider(0.0, 1000.0);
    }
}

pub(crate) fn library_names() -> impl Iterator<Item = &'static str> {
    LIBRARY.iter().map(|(name, ..)| *name)
}

/// Returns the settings of the built-in species of this name, as TOML.
pub(super) fn template(name: &str) -> Option<&'static str> {
    library_entry(name).map(|(_, settings, _)| *settings)
}

fn library_entry(name: &str) -> Option<&'static (&'static str, &'static str, Option<&'static str>)> {
    LIBRARY.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))
}

/// Returns a hint for someone who asked for a species that the library lacks.
pub(crate) fn library_hint(name: &str) -> String {
    match nearest(name, library_names()) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the library has {}", library_names().collect::<Vec<_>>().join(", ")),
    }
}

impl SpeciesSettings {
    pub fn from_library(name: &str) -> Option<Self> {
        let mut species = Self::default();
        Reader::new(name, template(name)?, &mut Origins::default(), &str::to_owned).file(&mut species, 1).ok()?;
        Some(species)
    }

    fn is_imported(&self) -> bool {
        self.file.as_ref().is_some_and(|file| ["glb", "gltf"].contains(&files::extension(&file.0).as_str()))
    }

    /// Reads the file that gives its form, if it has one.
    pub fn read_file(&self, assets: &mut Assets) -> Result<Option<FileContents>> {
        let limit = if self.is_imported() { MAX_GLB_BYTES } else { MAX_GRAMMAR_BYTES };
        self.file.as_ref().map(|file| assets.read(file, limit)).transpose()
    }

    /// Returns a name for the species' grammar and its text, or `None` for a strand tree or a coral.
    pub fn grammar_text(&self, assets: &mut Assets) -> Result<Option<(String, String)>> {
        if self.is_imported() {
            bail!("`{}` is an imported mesh, and has no grammar to edit", self.name);
        }
        let model = self.like.as_ref().unwrap_or(&self.name);
        Ok(Some(match (&self.file, &self.grammar, library_entry(model)) {
            (Some(file), ..) => (file.0.clone(), files::text(&assets.bytes(file, MAX_GRAMMAR_BYTES)?)),
            (_, Some(text), _) => ("grammar".into(), text.clone()),
            _ if self.strands.is_some() || self.coral.is_some() => return Ok(None),
            (.., Some((name, _, Some(text)))) => ((*name).into(), (*text).into()),
            _ => {
                return Err(Error::new(format!(
                    "`{model}` needs a `file`, a `grammar`, `strands` or `coral`; or {}",
                    library_hint(model)
                )));
            }
        }))
    }

    /// Whether two species have the same shape, so that their specimens can be shared.
    pub fn has_form_of(&self, other: &Self) -> bool {
        let model = |species: &Self| species.like.clone().unwrap_or(species.name.clone());
        (model(self), &self.file, &self.grammar, &self.strands, &self.coral, self.crookedness)
            == (model(other), &other.file, &other.grammar, &other.strands, &other.coral, other.crookedness)
    }

    /// Grows the species' specimens. A stage with nothing above the ground takes the next older one.
    pub fn specimens(&self, gpu: &Gpu, inputs: &mut Inputs) -> Result<Specimens> {
        let form = self.form(inputs.assets, || Ok(gpu.clone()))?;
        if let Form::Grammar(system) = &form {
            system.warnings().iter().for_each(|warning| inputs.warn(&self.name, warning));
        }
        let mut specimens = Specimens::default();
        for index in (0..SPECIMENS).rev() {
            let mut skeleton = form.specimen(STAGES[index], (SPECIMENS - index) as u32)?;
            skeleton.make_crooked(self.crookedness as f32, index as u32);
            let height = skeleton.bounds()[1].y;
            if skeleton.polygon_corners() > MAX_POLYGON_CORNERS {
                bail!(
                    "its polygons have more than the limit of {MAX_POLYGON_CORNERS} corners; draw its leaves with `~`"
                );
            } else if height > 0.01 * skeleton.size() {
                skeleton.scale(1.0 / height);
                skeleton.take_root();
                specimens[index] = skeleton;
            } else if index + 1 < SPECIMENS {
                specimens[index] = specimens[index + 1].clone();
            } else {
                bail!("{} has nothing above the ground", self.file.as_ref().map_or("its form", |file| &file.0));
            }
        }
        Ok(specimens)
    }

    /// Returns the years that the species takes, on its best ground, to reach this fraction of its full radius. It is
    /// the inverse of `size_at`.
    pub(super) fn age_at(&self, size: f32) -> f32 {
        self.lifespan as f32 * (1.7 / (1.7 - 1.2 * size.min(1.0))).ln() / 1.2
    }

    /// Returns the fraction of its full radius that the species has at an age in years, on its best ground. This solves
    /// the ecosystem's growth law, d(size)/dt = (1.7 − 1.2 size) / lifespan.
    pub(super) fn size_at(&self, age: f32) -> f32 {
        (1.7 / 1.2 * (1.0 - (-1.2 * age / self.lifespan as f32).exp())).min(1.0)
    }

    /// Returns the model of the species' shape. `gpu` is called only for a coral.
    pub fn form(&self, assets: &mut Assets, gpu: impl FnOnce() -> Result<Gpu>) -> Result<Form> {
        if let Some(file) = self.read_file(assets)?.filter(|_| self.is_imported()) {
            return file.decode(Form::import);
        }
        Ok(match (self.grammar_text(assets)?, &self.strands, &self.coral) {
            (Some((name, text)), ..) => Form::Grammar(Box::new(LSystem::named(&name, &text)?)),
            (None, None, Some(coral)) => Form::Coral(coral.clone(), gpu()?),
            (None, strands, _) => Form::Strands(Box::new(strands.clone().unwrap_or_default())),
        })
    }
}

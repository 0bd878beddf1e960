//! The exported plants: where each stands, and a mesh for each age of each species.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use glam::{DVec2, UVec2};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::land::ExportData;
use super::{Engine, Export, Layout};
use crate::error::Result;
use crate::fields::Grid;
use crate::files::{self, WriteResult};
use crate::mesh::{Mesh, write_glb};
use crate::plants::{Budget, Plant, SpeciesSettings, Specimens};
use crate::random::Random;
use crate::raster::Samples;
use crate::table::text_cell;
use crate::terrain::Terrain;
use crate::world::World;

/// The most plants that Blender gets by default. It makes an object of each, and slows down beyond this.
const BLENDER_PLANTS: u32 = 50_000;
/// The name of each age of plant, and the fraction of its species' full radius at which a plant reaches that age. Each
/// age takes its mesh from the species' specimen of the same index.
const AGES: [(&str, f32); 3] = [("sapling", 0.0), ("young", 0.22), ("grown", 0.49)];
/// Roughly the most quads of limbs and of leaf cards in a mesh, and how far a limb may stray, in plant sizes.
const DETAIL: Budget = Budget { limbs: 4000, cards: 6000, tolerance: 0.002 };

pub(super) const FILE: &str = "plants.csv";
pub(super) const HEADER: &str = "species,x,y,z,radius,age,height,turn,scale,mesh\n";

pub(super) struct Plants {
    pub groups: Vec<Group>,
    /// The mesh of each group.
    pub meshes: Vec<Mesh>,
    species: Vec<SpeciesSettings>,
    /// The number of plants that the limit on their count has dropped.
    left_out: usize,
}

/// The plants that share a mesh.
pub(super) struct Group {
    pub model: Model,
    pub instances: Vec<PlantInstance>,
}

/// One age of one species, by their indices.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Model {
    pub species: usize,
    age: usize,
    /// The name of its mesh, which is also its file's name without the extension.
    pub stem: String,
}

impl Model {
    pub fn mesh(&self, species: &SpeciesSettings, specimens: &Specimens) -> Result<Mesh> {
        let mut skeleton = specimens[self.age].clone();
        skeleton.scale(species.height as f32);
        skeleton.mesh(DETAIL)
    }

    /// The file of its mesh. A GIS gets none.
    pub fn file(&self, engine: Engine) -> Option<String> {
        (engine != Engine::Gis).then(|| format!("plants/{}.glb", self.stem))
    }
}

pub(super) struct PlantInstance {
    plant: Plant,
    /// In metres east and south of the first sample, and up.
    pub place: [f64; 3],
    height: f32,
    /// The rotation about the vertical, in degrees.
    pub turn: f32,
    /// The factor on its group's mesh.
    pub scale: f32,
}

/// Collects the plants to export, grouped by mesh. They are the ecosystem's or, in a scene without one, the decorative
/// plants that are drawn but not simulated. If there are more than the export's limit, the tallest are kept.
pub(super) fn gather(world: &World, land: &ExportData, layout: &Layout, export: &Export) -> Result<Option<Plants>> {
    let has_scenery = world.ecosystem().is_none() && world.settings().vegetation().is_some_and(|all| all.enabled);
    let max_plants =
        export.most_plants.unwrap_or(if export.engine == Engine::Blender { BLENDER_PLANTS } else { u32::MAX });
    let scenery = (has_scenery && max_plants > 0).then(|| world.scenery(None)).transpose()?;
    let Some(ecosystem) = world.ecosystem().or(scenery.as_ref()).filter(|_| max_plants > 0) else { return Ok(None) };
    let all = &ecosystem.species.settings.species;
    let mut plants = ecosystem.population(world.gpu())?.plants;
    let left_out = plants.len().saturating_sub(max_plants as usize);
    if left_out > 0 {
        plants.sort_by(|a, b| b.height(&all[b.species()]).total_cmp(&a.height(&all[a.species()])));
        plants.truncate(max_plants as usize);
    }

    let groups = grouped(&plants, all, land, layout);
    let mesh =
        |Group { model, .. }: &Group| model.mesh(&all[model.species], &ecosystem.species.specimens[model.species]);
    Ok(Some(Plants { meshes: groups.iter().map(mesh).collect::<Result<_>>()?, groups, species: all.clone(), left_out }))
}

/// A plant's metres east and south of the first sample. The land ends at the centres of its outer cells.
pub(super) fn place_of(plant: &Plant, grid: &Grid, layout: &Layout) -> [f64; 2] {
    let place = layout.past_first_sample(grid, plant.position);
    [0, 1].map(|axis| place[axis].clamp(0.0, layout.land_metres[axis]))
}

/// Stands plants of `all` the species on the exported ground, and sorts them by their meshes.
pub(super) fn grouped(plants: &[Plant], all: &[SpeciesSettings], land: &ExportData, layout: &Layout) -> Vec<Group> {
    let ground = Terrain::of(land.grid.clone(), land.heights.clone(), false);
    let stems = files::safe_names(all.iter().map(|species| species.name.as_str()));
    let mut groups = Vec::new();
    for (index, species) in all.iter().enumerate() {
        let age_of = |plant: &Plant| AGES.iter().rposition(|(_, from)| plant.size(species) >= *from);
        for (age, (age_name, _)) in AGES.into_iter().enumerate() {
            let instance = |plant: &Plant| {
                let [east, south] = plant.position;
                let height = plant.height(species);
                let [x, z] = place_of(plant, &land.grid, layout);
                PlantInstance {
                    plant: *plant,
                    // A build's samples are its cells, so it is stood on those below.
                    place: [x, z, if layout.is_build { 0.0 } else { ground.height_near(east, south).into() }],
                    turn: Random::new(Random::child(east.to_bits(), south.to_bits())).between(0.0, 360.0),
                    scale: height / species.height as f32,
                    height,
                }
            };
            let instances: Vec<_> = plants
                .iter()
                .filter(|plant| plant.species() == index && age_of(plant) == Some(age))
                .map(instance)
                .collect();
            if !instances.is_empty() {
                let model = Model { species: index, age, stem: format!("{}_{age_name}", stems[index]) };
                groups.push(Group { model, instances });
            }
        }
    }
    if layout.engine != Engine::Gis || layout.is_build {
        stand_on_samples(
            groups.iter_mut().flat_map(|group| &mut group.instances).map(|plant| &mut plant.place),
            land,
            layout,
        );
    }
    groups
}

/// Sets each place on the surface through the exported samples. That differs from the world's own ground between cells,
/// and most where the export is the coarser.
pub(super) fn stand_on_samples<'a>(places: impl Iterator<Item = &'a mut [f64; 3]>, land: &ExportData, layout: &Layout) {
    let in_samples = |place: &[f64; 3]| DVec2::new(place[0], place[1]) / DVec2::from(layout.spacing);
    let mut by_tile: HashMap<[u32; 2], Vec<_>> = HashMap::new();
    for place in places {
        by_tile.entry(layout.tile_at([place[0], place[1]])).or_default().push(place);
    }
    for tile in layout.each_tile() {
        let Some(places) = by_tile.remove(&tile.place) else { continue };
        // The quads reach the first samples of the next tiles, whether or not those are shared.
        let quads = UVec2::from(layout.tile_step());
        let heights = land.heights.sampled(&Samples { size: (quads + 1).into(), ..tile.samples });
        for place in places {
            let point = in_samples(place) - UVec2::from(tile.samples.corner).as_dvec2();
            let quad = point.as_uvec2().min(quads - 1);
            let DVec2 { x, y } = point - quad.as_dvec2();
            let [north_west, north_east, south_west, south_east] = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE]
                .map(|corner| f64::from(heights.at(quad.x + corner.x, quad.y + corner.y)));
            // This is the weight of the quad's twist. The mesh for Blender is cut from north-east to south-west. An
            // engine makes its own cut, and the bilinear surface lies between the two that it can choose.
            let twist = if layout.engine == Engine::Blender { (x + y - 1.0).max(0.0) } else { x * y };
            place[2] = north_west
                + x * (north_east - north_west)
                + y * (south_west - north_west)
                + twist * (north_west - north_east - south_west + south_east);
        }
    }
}

/// Writes a row of the table for each plant. `grid` is the whole map's.
pub(super) fn write_rows(
    out: &mut impl Write,
    groups: &[Group],
    all: &[SpeciesSettings],
    layout: &Layout,
    grid: &Grid,
) -> WriteResult {
    let is_gis = layout.engine == Engine::Gis;
    let digits = if is_gis { grid.millimetre_digits() } else { 3 };
    for Group { model, instances } in groups {
        let species = text_cell(&all[model.species].name);
        let mesh = model.file(layout.engine).unwrap_or_default();
        for PlantInstance { plant: Plant { position, radius, age, .. }, place, height, turn, scale } in instances {
            let [east, north] = grid.to_map(position.map(f64::from));
            let [x, y, z] = if is_gis { [east, north, place[2]] } else { layout.in_engine(*place) };
            let scale = f64::from(*scale) * layout.world_scale();
            write!(out, "{species},{x:.digits$},{y:.digits$},{z:.3},")?;
            writeln!(out, "{radius:.3},{age},{height:.3},{turn:.0},{scale:.4},{mesh}")?;
        }
    }
    Ok(())
}

/// The plants' part of the manifest.
pub(super) fn describe(count: usize, meshes: &[String]) -> Value {
    json!({ "file": FILE, "count": count, "meshes": meshes, "note": format!("{FILE} places {count} plants.") })
}

impl Plants {
    /// Writes each group's mesh and the table of instances, and returns their part of the manifest.
    pub fn write(&self, layout: &Layout, grid: &Grid, folder: &Path) -> Result<Value> {
        files::write_atomically(&folder.join(FILE), |out| {
            out.write_all(HEADER.as_bytes())?;
            write_rows(out, &self.groups, &self.species, layout, grid)
        })?;
        let mut names = Vec::new();
        for (Group { model, .. }, mesh) in self.groups.iter().zip(&self.meshes) {
            let Some(name) = model.file(layout.engine) else { continue };
            write_glb(&folder.join(names.push_mut(name)), &model.stem, mesh)?;
        }
        let count: usize = self.groups.iter().map(|group| group.instances.len()).sum();
        let mut part = describe(count, &names);
        if self.left_out > 0 {
            let all = count + self.left_out;
            part["note"] =
                format!("{FILE} places only the tallest {count} of {all} plants; --plants changes that.").into();
        }
        Ok(part)
    }
}

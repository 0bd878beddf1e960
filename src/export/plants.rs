//! The exported plants: where each stands, and a mesh for each age of each species.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use glam::{DVec2, UVec2};
use serde_json::{Value, json};

use super::land::ExportData;
use super::{Engine, Export, Layout};
use crate::error::Result;
use crate::fields::Grid;
use crate::files;
use crate::mesh::{Mesh, write_glb};
use crate::plants::{Budget, Plant};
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

pub(super) struct Plants {
    pub groups: Vec<Group>,
    /// The number of plants that the limit on their count has dropped.
    left_out: usize,
}

/// The plants that share a mesh.
pub(super) struct Group {
    species: String,
    /// The name of its mesh, which is also its file's name without the extension.
    pub stem: String,
    pub mesh: Mesh,
    pub instances: Vec<PlantInstance>,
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

    let ground = Terrain::of(land.grid.clone(), land.heights.clone(), false);
    let first = land.grid.centre([0, 0]);
    let stems = files::safe_names(all.iter().map(|species| species.name.as_str()));
    let mut groups = Vec::new();
    for (index, species) in all.iter().enumerate() {
        let age_of = |plant: &Plant| AGES.iter().rposition(|(_, from)| plant.size(species) >= *from);
        for (age, (age_name, _)) in AGES.into_iter().enumerate() {
            let instance = |plant: &Plant| {
                let [east, south] = plant.position;
                let height = plant.height(species);
                // The land ends at the centres of its outer cells.
                let [x, z] = [0, 1]
                    .map(|axis| (f64::from(plant.position[axis]) - first[axis]).clamp(0.0, layout.land_metres[axis]));
                PlantInstance {
                    plant: *plant,
                    place: [x, z, ground.height_near(east, south).into()],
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
                let mut skeleton = ecosystem.species.specimens[index][age].clone();
                skeleton.scale(species.height as f32);
                let stem = format!("{}_{age_name}", stems[index]);
                groups.push(Group { species: species.name.clone(), stem, mesh: skeleton.mesh(DETAIL)?, instances });
            }
        }
    }
    if layout.engine != Engine::Gis {
        stand_on_samples(
            groups.iter_mut().flat_map(|group| &mut group.instances).map(|plant| &mut plant.place),
            land,
            layout,
        );
    }
    Ok(Some(Plants { groups, left_out }))
}

/// Sets each place on the surface through the exported samples. That differs from the world's own ground between cells,
/// and most where the export is the coarser.
pub(super) fn stand_on_samples<'a>(places: impl Iterator<Item = &'a mut [f64; 3]>, land: &ExportData, layout: &Layout) {
    let in_samples = |place: &[f64; 3]| DVec2::new(place[0], place[1]) / DVec2::from(layout.spacing);
    let mut by_tile: HashMap<[u32; 2], Vec<_>> = HashMap::new();
    for place in places {
        let tile = (in_samples(place).as_uvec2() / UVec2::from(layout.tile_step())).min(UVec2::from(layout.tiles) - 1);
        by_tile.entry(tile.into()).or_default().push(place);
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

impl Plants {
    /// Writes each group's mesh and the table of instances, and returns their part of the manifest.
    pub fn write(&self, layout: &Layout, grid: &Grid, folder: &Path) -> Result<Value> {
        let is_gis = layout.engine == Engine::Gis;
        let mesh_file = |group: &Group| if is_gis { String::new() } else { format!("plants/{}.glb", group.stem) };
        let digits = if is_gis { grid.millimetre_digits() } else { 3 };
        files::write_atomically(&folder.join("plants.csv"), |out| {
            writeln!(out, "species,x,y,z,radius,age,height,turn,scale,mesh")?;
            for group in &self.groups {
                let species = text_cell(&group.species);
                let mesh = mesh_file(group);
                for PlantInstance { plant: Plant { position, radius, age, .. }, place, height, turn, scale } in
                    &group.instances
                {
                    let [east, north] = grid.to_map(position.map(f64::from));
                    let [x, y, z] = if is_gis { [east, north, place[2]] } else { layout.in_engine(*place) };
                    let scale = f64::from(*scale) * layout.world_scale();
                    writeln!(
                        out,
                        "{species},{x:.digits$},{y:.digits$},{z:.3},{radius:.3},{age},{height:.3},{turn:.0},{scale:.4},{mesh}"
                    )?;
                }
            }
            Ok(())
        })?;
        let meshed = self.groups.iter().filter(|_| !is_gis);
        meshed.clone().try_for_each(|group| write_glb(&folder.join(mesh_file(group)), &group.stem, &group.mesh))?;

        let count: usize = self.groups.iter().map(|group| group.instances.len()).sum();
        let mut part =
            json!({ "file": "plants.csv", "count": count, "meshes": meshed.map(mesh_file).collect::<Vec<_>>() });
        part["note"] = match self.left_out {
            0 => format!("plants.csv places {count} plants."),
            more => {
                format!("plants.csv places only the tallest {count} of {} plants; --plants changes that.", count + more)
            }
        }
        .into();
        Ok(part)
    }
}

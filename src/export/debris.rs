//! The exported rocks and debris: where each piece lies, and a mesh for each model of each kind.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use glam::{DVec3, Mat3, Quat, Vec3};
use serde_json::{Value, json};

use super::land::ExportData;
use super::plants::stand_on_samples;
use super::{Engine, Export, Layout};
use crate::error::Result;
use crate::fields::Grid;
use crate::files;
use crate::mesh::{Instance, Mesh, write_glb};
use crate::render::{Piece, survey_debris};
use crate::table::text_cell;
use crate::terrain::Terrain;
use crate::world::World;

pub(super) const FILE: &str = "debris.csv";
/// The most pieces by default. Blender makes an object of each, and gets fewer.
const DEFAULT_PIECES: u32 = 200_000;
const BLENDER_PIECES: u32 = 20_000;

pub(super) struct ExportedDebris {
    pub groups: Vec<Group>,
    /// The length of the smallest piece, if smaller ones were left out.
    cut_off: Option<f32>,
}

/// The pieces that share a mesh, which is one metre long.
pub(super) struct Group {
    kind: String,
    /// The name of its mesh, which is also its file's name without the extension.
    pub stem: String,
    pub mesh: Mesh,
    pub pieces: Vec<PlacedPiece>,
}

pub(super) struct PlacedPiece {
    /// In metres east and south of the first sample, and up.
    place: [f64; 3],
    size: f32,
    /// The normal of the ground, or for a crag of the beds, with x east, y up and z south.
    up: Vec3,
    /// The rotation about that, in radians.
    turn: f32,
}

impl PlacedPiece {
    /// The piece's placement in glTF's axes. Its rotation is that of `piece_rotation` in the shaders.
    pub fn instance(&self) -> Instance {
        let [east, south, up] = self.place;
        let side = Vec3::new(self.turn.cos(), 0.0, -self.turn.sin()).cross(self.up).normalize();
        let rotation = Quat::from_mat3(&Mat3::from_cols(self.up.cross(side), self.up, side)).normalize();
        Instance { position: DVec3::new(east, up, south).as_vec3(), rotation, scale: self.size }
    }
}

/// Collects the largest pieces, up to the export's limit, grouped by mesh.
pub(super) fn gather(
    world: &World,
    land: &ExportData,
    layout: &Layout,
    export: &Export,
) -> Result<Option<ExportedDebris>> {
    let most =
        export.most_debris.unwrap_or(if export.engine == Engine::Blender { BLENDER_PIECES } else { DEFAULT_PIECES });
    let Some(settings) = world.settings().debris().filter(|_| most > 0) else { return Ok(None) };
    let survey = survey_debris(world, &land.baker, settings, most as usize)?;
    let ground = Terrain::of(land.grid.clone(), land.heights.clone(), false);
    let first = land.grid.centre([0, 0]);
    // The normal of the beds of rock, which dip toward `DIP_DIRECTION` in the shaders.
    let dip = world.settings().picture.dip.to_radians().tan() as f32;
    let bedding = Vec3::new(0.8 * dip, 1.0, 0.6 * dip).normalize();
    let mut by_model: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &Piece { position: [east, _, south], size, turn, model, .. } in &survey.pieces {
        let rise = |x: f32, z: f32| ground.height_near(east + x, south + z) - ground.height_near(east - x, south - z);
        let reach = (0.5 * size).max(0.25);
        let (kind, variant) = (model as usize & 0xffff, model as usize >> 16);
        let normal = Vec3::new(-rise(reach, 0.0), 2.0 * reach, -rise(0.0, reach)).normalize();
        by_model.entry((kind, variant)).or_default().push(PlacedPiece {
            place: [f64::from(east) - first[0], f64::from(south) - first[1], ground.height_near(east, south).into()],
            size,
            up: if world.debris_shapes()[kind].is_bedrock() { bedding } else { normal },
            turn,
        });
    }
    if layout.engine != Engine::Gis {
        stand_on_samples(by_model.values_mut().flatten().map(|piece| &mut piece.place), land, layout);
    }

    let stems = files::safe_names(settings.kinds.iter().map(|kind| kind.name.as_str()));
    let group = |((kind, variant), pieces): ((usize, usize), _)| {
        let variants = &world.debris_shapes()[kind].variants;
        // A generated shape has many models, and its finest level of detail is for the closest views.
        let mut mesh = variants[variant][usize::from(variants.len() > 1)].mesh();
        mesh.quads.iter_mut().for_each(|quad| quad.color *= survey.colors[kind]);
        Group {
            kind: settings.kinds[kind].name.clone(),
            stem: format!("{}_{}", stems[kind], variant + 1),
            mesh,
            pieces,
        }
    };
    let cut_off = survey.is_partial.then(|| survey.pieces.last().map_or(0.0, |piece| piece.size));
    Ok(Some(ExportedDebris { groups: by_model.into_iter().map(group).collect(), cut_off }))
}

impl ExportedDebris {
    /// Writes each group's mesh and the table of pieces, and returns their part of the manifest.
    pub fn write(&self, layout: &Layout, grid: &Grid, folder: &Path) -> Result<Value> {
        let is_gis = layout.engine == Engine::Gis;
        let mesh_file = |group: &Group| if is_gis { String::new() } else { format!("debris/{}.glb", group.stem) };
        let digits = if is_gis { grid.millimetre_digits() } else { 3 };
        let first = grid.centre([0, 0]);
        let in_engine = |place| DVec3::from(layout.in_engine(place));
        files::write_atomically(&folder.join(FILE), |out| {
            writeln!(out, "kind,x,y,z,size,turn,up_x,up_y,up_z,scale,mesh")?;
            for group in &self.groups {
                let (kind, mesh) = (text_cell(&group.kind), mesh_file(group));
                for &PlacedPiece { place, size, up, turn } in &group.pieces {
                    let [east, north] = grid.to_map([place[0] + first[0], place[1] + first[1]]);
                    let [x, y, z] = if is_gis { [east, north, place[2]] } else { layout.in_engine(place) };
                    let up = (in_engine([up.x, up.z, up.y].map(f64::from)) - in_engine([0.0; 3])).normalize();
                    let (turn, scale) = (turn.to_degrees(), f64::from(size) * layout.world_scale());
                    write!(out, "{kind},{x:.digits$},{y:.digits$},{z:.3},{size:.3},{turn:.0},")?;
                    writeln!(out, "{:.3},{:.3},{:.3},{scale:.4},{mesh}", up.x, up.y, up.z)?;
                }
            }
            Ok(())
        })?;
        let meshed = self.groups.iter().filter(|_| !is_gis);
        meshed.clone().try_for_each(|group| write_glb(&folder.join(mesh_file(group)), &group.stem, &group.mesh))?;

        let count: usize = self.groups.iter().map(|group| group.pieces.len()).sum();
        let note = match self.cut_off {
            None => format!("{FILE} places {count} pieces of debris."),
            Some(size) => format!(
                "{FILE} places only the largest {count} pieces of debris, down to {size:.2} m; --debris sets the most."
            ),
        };
        Ok(json!({ "file": FILE, "count": count, "meshes": meshed.map(mesh_file).collect::<Vec<_>>(), "note": note }))
    }
}

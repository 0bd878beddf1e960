//! The prisms with which `shaders/render/structures/` draws levees, buildings and the ends of culverts.

use std::sync::Arc;

use glam::{DVec2, FloatExt, Vec2};

use crate::gpu::{Bindings, Buffer, Geometry, shader_struct};
use crate::raster::{Lattice, cells};
use crate::system::Buildings;
use crate::terrain::Terrain;
use crate::water::{LeveeLine, Structures};
use crate::world::World;

/// Five faces of two triangles each.
const VERTICES: u32 = 30;
/// A levee is drawn in stretches of about this many cells, so that its foot follows the ground.
const STRETCH_CELLS: f64 = 1.5;
/// Half the width of a levee's crest, in cells. The water's edge steps from face to face, and must stay hidden in it.
const CREST_CELLS: f64 = 0.55;
/// A line that runs far beyond the map has longer stretches.
const MAX_STRETCHES: f64 = 4096.0;
/// Any more are not drawn.
const MAX_PRISMS: usize = 1_000_000;

shader_struct!("render/structures/prism", Prism);

/// The order is that of the constants in `shaders/render/structures/prism.wgsl`.
enum Kind {
    Levee,
    Building,
    Headwall,
}

/// The prisms of one world, which are kept until its structures or its buildings change.
pub(super) struct StructureModels {
    structures: Arc<Structures>,
    buildings: Arc<Buildings>,
    prisms: Buffer,
    count: u32,
    /// Differs from that of the models before these.
    serial: u64,
}

/// The structures in one picture.
pub(super) struct PlacedStructures {
    bindings: Bindings,
    pub geometry: Geometry,
    /// Changes when their shadows do.
    pub key: (u64, f32),
}

impl StructureModels {
    pub fn are_in(world: &World) -> bool {
        let structures = world.flow_system().structures();
        !(structures.levees.is_empty() && structures.culverts.is_empty() && world.buildings().0.is_empty())
    }

    /// Brings `models` up to date, and returns what to draw, if anything.
    pub fn place(models: &mut Option<Self>, world: &World) -> Option<PlacedStructures> {
        if !Self::are_in(world) {
            return None;
        }
        let (structures, buildings) = (world.flow_system().structures(), world.buildings());
        let is_stale =
            |old: &mut Self| !Arc::ptr_eq(&old.structures, structures) || !Arc::ptr_eq(&old.buildings, buildings);
        let serial = models.take_if(is_stale).map_or(0, |old| old.serial + 1);
        let models = models.get_or_insert_with(|| {
            let terrain = world.terrain();
            let mut prisms: Vec<_> = structures.levees.iter().flat_map(|levee| levee_prisms(terrain, levee)).collect();
            prisms.extend(headwalls(terrain, structures).chain(building_prisms(terrain, buildings)));
            prisms.truncate(MAX_PRISMS);
            let buffer = Buffer::structs(world.gpu(), "prisms", &prisms);
            Self {
                structures: Arc::clone(structures),
                buildings: Arc::clone(buildings),
                prisms: buffer,
                count: prisms.len() as u32,
                serial,
            }
        });
        // The time counts only while a breach opens, so that nothing is made again in other frames.
        let breaches = structures.levees.iter().filter_map(|levee| Some(&levee.breach.as_ref()?.0));
        let started = breaches.filter(|breach| breach.time < world.time());
        let time =
            started.map(|breach| world.time().min(breach.time + breach.duration + 1.0)).fold(0.0, f64::max) as f32;
        let clock = Buffer::array(world.gpu(), "breach_clock", &[time]);
        Some(PlacedStructures {
            bindings: Bindings::new().buffer("prisms", &models.prisms).buffer("breach_clock", &clock),
            geometry: Geometry::Vertices(VERTICES, models.count),
            key: (models.serial, time),
        })
    }
}

impl PlacedStructures {
    pub fn bind(&self, globals: &Bindings) -> Bindings {
        globals.clone().and(&self.bindings)
    }
}

fn prism(kind: Kind, ends: [Vec2; 2], across: [Vec2; 2], tops: [f32; 2]) -> Prism {
    Prism { ends: bytemuck::cast(ends), across: bytemuck::cast(across), tops, kind: kind as u32, ..Default::default() }
}

fn levee_prisms(terrain: &Terrain, levee: &LeveeLine) -> Vec<Prism> {
    let grid = &terrain.grid;
    let side = grid.cell[0].max(grid.cell[1]);
    let stretches = (levee.length() / (STRETCH_CELLS * side)).ceil().min(MAX_STRETCHES) as u32;
    let mut stations: Vec<_> =
        (0..stretches).map(|index| levee.length() * f64::from(index) / f64::from(stretches)).collect();
    stations.extend(&levee.distances);
    let gap = levee
        .breach
        .as_ref()
        .map(|(breach, middle)| [-0.5, 0.5].map(|half| (middle + half * breach.width).clamp(0.0, levee.length())));
    stations.extend(gap.iter().flatten());
    stations.sort_by(f64::total_cmp);
    stations.dedup_by(|a, b| *a - *b < 0.05 * side);

    // The place and the crest at some metres along the levee.
    let at = |along: f64| {
        let next = levee.distances.partition_point(|distance| *distance <= along).clamp(1, levee.points.len() - 1);
        let [start, end] = [levee.distances[next - 1], levee.distances[next]];
        let fraction = (along - start) / (end - start).max(1e-12);
        let [from, to] = [next - 1, next].map(|point| DVec2::from(grid.to_metres(levee.points[point])));
        (from.lerp(to, fraction), levee.crests[next - 1].lerp(levee.crests[next], fraction) as f32)
    };
    // Neighbouring stretches share the direction of the joint between them, so they leave no gap at a bend.
    let across = |along: f64| {
        ((at(along + side).0 - at(along - side).0).normalize_or(DVec2::X).perp() * CREST_CELLS * side).as_vec2()
    };
    let stretch = |ends: &[f64]| {
        let [(from, first), (to, last)] = [at(ends[0]), at(ends[1])];
        let whole =
            prism(Kind::Levee, [from.as_vec2(), to.as_vec2()], [across(ends[0]), across(ends[1])], [first, last]);
        let is_in_gap = |_: &&_| gap.is_some_and(|[start, end]| (start..end).contains(&ends[0].midpoint(ends[1])));
        let Some((breach, _)) = levee.breach.as_ref().filter(is_in_gap) else { return whole };
        let ground = terrain.height_near(from.x as f32, from.y as f32);
        let floor = breach.level.map_or(ground - 0.5, |level| level as f32);
        Prism {
            floor,
            is_breached: 1,
            breach_time: breach.time as f32,
            breach_duration: breach.duration as f32,
            ..whole
        }
    };
    stations.windows(2).map(stretch).collect()
}

/// A wall across each end of each culvert.
fn headwalls<'a>(terrain: &'a Terrain, structures: &'a Structures) -> impl Iterator<Item = Prism> + 'a {
    structures.culverts.iter().flat_map(move |culvert| {
        let ends = culvert.ends.map(|end| DVec2::from(terrain.grid.to_metres(end)).as_vec2());
        let axis = (ends[1] - ends[0]).normalize_or(Vec2::X);
        let (height, settings) = (culvert.settings.diameter as f32, &culvert.settings);
        let half_width =
            0.5 * settings.width.unwrap_or(settings.diameter) as f32 * settings.barrels as f32 + 0.6 * height;
        ends.map(|end| {
            let top = terrain.height_near(end.x, end.y) + 1.4 * height;
            prism(
                Kind::Headwall,
                [-1.0, 1.0].map(|side| end + side * half_width * axis.perp()),
                [0.2 * height * axis; 2],
                [top; 2],
            )
        })
    })
}

/// A prism for each run of a building's cells along a row. Cells that touch and have one height share a level roof.
fn building_prisms(terrain: &Terrain, buildings: &Buildings) -> Vec<Prism> {
    let (grid, heights) = (&terrain.grid, &buildings.0);
    let lattice = Lattice { size: grid.size, wraps: [false; 2], has_diagonals: false };
    let mut is_taken = vec![false; heights.len()];
    let mut prisms = Vec::new();
    for (first, corner) in
        cells(grid.size).enumerate().take(heights.len()).filter(|(index, _)| buildings.covers(*index))
    {
        let (mut members, mut unvisited) = (Vec::new(), vec![first]);
        while let Some(index) = unvisited.pop() {
            if heights[index] == heights[first] && !std::mem::replace(&mut is_taken[index], true) {
                members.push(index);
                unvisited.extend(lattice.neighbours(index).map(|(other, _)| other));
            }
        }
        members.sort_unstable();
        let grounds = || members.iter().map(|index| terrain.heights.values[*index]);
        let floor = grounds().fold(f32::MAX, f32::min);
        let top = (floor + heights[first]).max(grounds().fold(f32::MIN, f32::max) + 0.5 * heights[first]);
        let variety = (0.618_034 * f64::from(corner[0] + 37 * corner[1])).fract() as f32;
        let (columns, half) = (grid.size[0] as usize, 0.5 * DVec2::from(grid.cell).as_vec2());
        for run in members.chunk_by(|a, b| a + 1 == *b && b % columns != 0) {
            let [west, east] = [run[0], run[run.len() - 1]].map(|index| {
                DVec2::from(grid.centre([index % columns, index / columns].map(|place| place as u32))).as_vec2()
            });
            let ends = [west - half * Vec2::X, east + half * Vec2::X];
            prisms.push(Prism { floor, variety, ..prism(Kind::Building, ends, [half * Vec2::Y; 2], [top; 2]) });
        }
    }
    prisms
}

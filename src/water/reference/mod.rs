//! Slow, obvious f64 versions of the core kernels, and the tests that the GPU agrees with them.
//! Each starts from a state that the GPU has reached, so that differences do not compound.

mod erosion;
mod flow;

use std::ops::{Index, IndexMut};

use glam::IVec2;

use crate::gpu::Texture;
use crate::testing::Extremes;
use crate::world::World;

const EAST: IVec2 = IVec2::X;
const SOUTH: IVec2 = IVec2::Y;
/// Walls are stored as ground that is higher than this many metres.
const WALL_THRESHOLD: f64 = 1e8;

/// A value at each cell of the map and its ghost cells. Cells further out read as the nearest ghost cell.
#[derive(Clone)]
struct Plane {
    size: IVec2,
    wraps: [bool; 2],
    values: Vec<f64>,
}

impl Plane {
    /// Reads one channel of a texture, which may or may not have ghost cells.
    fn read(world: &World, texture: &Texture, channel: usize) -> Self {
        let size = glam::UVec2::from(world.grid().size).as_ivec2();
        let texels = texture.read::<f32>(world.gpu()).unwrap();
        let stored = glam::UVec2::from(texture.size()).as_ivec2();
        let blank =
            Self { size, wraps: world.fields().wraps, values: vec![0.0; (size + 2).element_product() as usize] };
        blank.derive(|cell| {
            let texel = (cell + (stored - size) / 2).clamp(IVec2::ZERO, stored - 1);
            texels[(texel.y * stored.x + texel.x) as usize * texture.channels() + channel].into()
        })
    }

    /// A plane of the same shape, with `value` evaluated at each cell.
    fn derive(&self, value: impl Fn(IVec2) -> f64) -> Self {
        let cells = (-1..=self.size.y).flat_map(|y| (-1..=self.size.x).map(move |x| IVec2::new(x, y)));
        Self { values: cells.map(|cell| value(self.wrapped(cell))).collect(), ..*self }
    }

    /// Wraps a cell on the axes that are periodic, and clamps it to the ghost cells on the others.
    fn wrapped(&self, cell: IVec2) -> IVec2 {
        IVec2::select(self.wraps.into(), cell.rem_euclid(self.size), cell.clamp(IVec2::NEG_ONE, self.size))
    }

    fn on_map(&self, cell: IVec2) -> bool {
        let cell = self.wrapped(cell);
        cell.cmpge(IVec2::ZERO).all() && cell.cmplt(self.size).all()
    }

    fn map_cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        crate::raster::cells(self.size.as_uvec2().into()).map(|cell| glam::UVec2::from(cell).as_ivec2())
    }

    fn offset(&self, cell: IVec2) -> usize {
        let texel = self.wrapped(cell) + 1;
        (texel.y * (self.size.x + 2) + texel.x) as usize
    }

    /// Asserts that `found` is within `tolerance` of this plane, and that this plane differs from `before` by over a
    /// hundred times that, so that the agreement means something.
    #[track_caller]
    fn assert_matched_by(&self, found: &Self, before: &Self, tolerance: f64) {
        let worst = |other: &Self| self.map_cells().map(|cell| (self[cell] - other[cell]).abs()).greatest();
        let place = self.map_cells().find(|cell| (self[*cell] - found[*cell]).abs() >= tolerance);
        assert!(worst(found) < tolerance, "the GPU is off by {}, first at {place:?}", worst(found));
        assert!(worst(before) > 100.0 * tolerance, "too little happened to tell: {}", worst(before));
    }
}

impl Index<IVec2> for Plane {
    type Output = f64;

    fn index(&self, cell: IVec2) -> &f64 {
        &self.values[self.offset(cell)]
    }
}

impl IndexMut<IVec2> for Plane {
    fn index_mut(&mut self, cell: IVec2) -> &mut f64 {
        let offset = self.offset(cell);
        &mut self.values[offset]
    }
}

/// Rough, half-flooded ground with oblong cells and a few walls, `steps` steps into a storm. `tables` is TOML that
/// continues the `[water]` table, and may add others.
fn storm(tables: &str, steps: u64) -> World {
    let size = [37, 29];
    let height = |[x, y]: [u32; 2]| match (x, y) {
        (10..13, 8..10) => f32::NAN,
        _ => {
            2000.0
                + 3.0 * (0.4 * x as f32).sin() * (0.3 * y as f32).cos()
                + 0.2 * x as f32
                + 0.6 * ((x * 7 + y * 13) % 5) as f32
        }
    };
    let place = Some(crate::raster::Georeference::local(size, [2.0, 3.0]));
    let folder = tempfile::tempdir().unwrap();
    crate::Raster { place, ..crate::Raster::new(size, crate::raster::cells(size).map(height).collect()) }
        .save(folder.path().join("bed.tif"))
        .unwrap();

    let water = "rain = 3000\nevaporation = 500\npools = [{ from = [30, 20], to = [60, 60], level = 2011 }]";
    let mut scene =
        crate::Scene::from_toml(&format!("[terrain]\nfile = 'bed.tif'\nnodata = 'wall'\n[water]\n{water}\n{tables}"))
            .unwrap();
    scene.assets.folder = folder.path().to_owned();
    let mut world = World::new(&crate::Gpu::for_tests(), &scene).unwrap();
    world.step(steps).unwrap();
    world
}

//! Drawing a world. The window and the `render` command share all of it.

mod camera;
mod daylight;
mod maps;
mod palette;
mod patches;
mod plants;
#[cfg(test)]
mod tests;

use std::path::Path;

use glam::{Vec2, Vec3};

pub(crate) use camera::Camera;

use crate::error::{Result, bail};
use crate::gpu::{Bindings, Buffer, Commands, Download, Frame, Geometry, Gpu, Texture, mirror};
use crate::raster::write_picture;
use crate::surface::{SurfaceSettings, TerrainType};
use crate::world::World;
use daylight::Daylight;
use maps::Maps;
use palette::Palette;
use patches::{QUADS, Selection};
use plants::{Kind, Plants};

/// What every adapter can draw.
pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;
/// Larger pictures are drawn with one sample a pixel, or their buffers would take gigabytes.
const MAX_MULTISAMPLED_PIXELS: u32 = 4096 * 2304;

mirror! {
    struct View {
        to_clip: [f32; 16],
        eye: [f32; 3],
        pixel_angle: f32,
        forward: [f32; 3],
        lift: f32,
        /// To the picture's right and top edges, one metre from the eye.
        right: [f32; 3],
        floor: f32,
        up: [f32; 3],
        time: f32,
        ring: [f32; 3],
        shows_water: f32,
        strata_thickness: f32,
        _padding: [f32; 3],
    }
}

mirror! {
    struct Ray {
        origin: [f32; 3],
        _padding: f32,
        direction: [f32; 3],
        _more_padding: f32,
    }
}

/// How much work goes into a picture.
#[derive(Clone, Copy)]
pub(crate) struct Quality {
    samples: u32,
    quad_pixels: f32,
    tree_lattice: u32,
    grass_lattice: u32,
    shadow_lag: u32,
}

impl Quality {
    const STILL: Self = Self { samples: 4, quad_pixels: 2.0, tree_lattice: 1536, grass_lattice: 512, shadow_lag: 0 };
    pub const LIVE: Self = Self { quad_pixels: 3.0, shadow_lag: 30, ..Self::STILL };
    pub const DRAFT: Self =
        Self { samples: 1, quad_pixels: 5.0, tree_lattice: 256, grass_lattice: 128, shadow_lag: 60 };
}

/// One picture to draw.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shot {
    pub size: [u32; 2],
    pub camera: Camera,
    /// Seconds, which move the ripples.
    pub time: f32,
    /// A brush's centre and radius, drawn on the ground.
    pub ring: Option<(Vec2, f32)>,
}

/// Draws worlds, and keeps what it can from one picture to the next.
pub struct Renderer {
    gpu: Gpu,
    quality: Quality,
    frame: Option<Frame>,
    maps: Option<Maps>,
    indices: Buffer,
    plants: [Plants; 2],
    hit: Buffer,
}

impl Renderer {
    /// A renderer for the worlds of this `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        Self::with_quality(gpu, Quality::STILL)
    }

    /// Draws the world from its scene's camera. Pixels are sRGB and alpha, row by row from the top.
    pub fn render(&mut self, world: &World, width: u32, height: u32) -> Result<Vec<[u8; 4]>> {
        if ![width, height].iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)) {
            bail!("a picture's sides are from 1 to {MAX_PICTURE_SIDE} pixels, not {width} × {height}");
        }
        let camera = Camera::new(&world.settings().camera, &world.terrain, width as f32 / height as f32);
        self.draw(world, &Shot { size: [width, height], camera, time: (world.time() % 3600.0) as f32, ring: None })?
            .read(&world.gpu)
    }

    /// Draws the world as [`render`](Self::render) does, and writes it as a PNG, atomically.
    pub fn save_png(&mut self, world: &World, width: u32, height: u32, path: impl AsRef<Path>) -> Result<()> {
        write_picture(path.as_ref(), [width, height], &self.render(world, width, height)?)
    }

    pub(crate) fn with_quality(gpu: &Gpu, quality: Quality) -> Self {
        Self {
            gpu: gpu.clone(),
            quality,
            frame: None,
            maps: None,
            indices: Buffer::array(gpu, "patch", &patches::indices()),
            plants: [
                Plants::new(gpu, Kind::Trees, quality.tree_lattice),
                Plants::new(gpu, Kind::Grass, quality.grass_lattice),
            ],
            hit: Buffer::zeroed(gpu, "hit", size_of::<[f32; 4]>()),
        }
    }

    /// Submits a picture, and does not wait for it.
    pub(crate) fn draw(&mut self, world: &World, shot: &Shot) -> Result<&Texture> {
        if !self.gpu.is(&world.gpu) {
            bail!("this world is on another `Gpu` than the renderer");
        }
        let (gpu, settings, grid) = (&self.gpu, world.settings(), &world.fields.grid);
        let sky = settings.sky().cloned().unwrap_or_default();
        let clay = SurfaceSettings { types: vec![TerrainType::default()], ..Default::default() };
        let rules = settings.surface().filter(|surface| !surface.types.is_empty()).unwrap_or(&clay);
        let view = view(world, shot);

        self.maps.take_if(|maps| maps.world != world.revision.world);
        let maps = self.maps.get_or_insert_with(|| Maps::new(gpu, world));
        let scene = maps
            .bind(world.fields.bindings())
            .constants("view", &view)
            .constants("daylight", &Daylight::new(&sky, width(world)))
            .constants("palette", &Palette::new(rules, settings.vegetation().is_some()));
        let mut commands = Commands::new(gpu);
        maps.refresh(&mut commands, &scene, world, rules, &sky, self.quality.shadow_lag);

        let mut planted = Vec::new();
        if let Some(vegetation) = settings.vegetation() {
            let sizes = [
                [vegetation.tree_height, vegetation.tree_spacing],
                [vegetation.grass_height, vegetation.grass_spacing],
            ];
            for (plants, size) in self.plants.iter().zip(sizes) {
                planted.push((
                    plants,
                    plants.scatter(gpu, &mut commands, &scene, (grid, &shot.camera), size, settings.seed),
                ));
            }
        }

        // Brushes and floods can raise the surface by any amount, so culling allows for a lot.
        let heights = [view.floor, world.terrain.height_range[1].max(view.eye[1]) + 0.1 * width(world)];
        let patches = Selection {
            grid,
            camera: &shot.camera,
            heights,
            lift: view.lift,
            quad_angle: self.quality.quad_pixels * view.pixel_angle,
        }
        .patches();
        let border: Vec<_> = patches.iter().copied().filter(|patch| patch.touches_border(grid)).collect();
        let [ground, sides] =
            [&patches, &border].map(|list| scene.clone().buffer("patches", &Buffer::structs(gpu, "patches", list)));

        let mut draws = vec![("render/sides", &sides, Geometry::Vertices(4 * QUADS * 6, border.len() as u32))];
        for (plants, bindings) in &planted {
            draws.extend(plants.draws().into_iter().map(|(shader, geometry)| (shader, bindings, geometry)));
        }
        draws.push(("render/ground", &ground, Geometry::Indexed(&self.indices, patches.len() as u32)));
        draws.push(("render/backdrop", &scene, Geometry::Vertices(3, 1)));

        let samples = if shot.size[0] * shot.size[1] > MAX_MULTISAMPLED_PIXELS { 1 } else { self.quality.samples };
        self.frame.take_if(|frame| frame.picture.size() != shot.size);
        let frame = self.frame.get_or_insert_with(|| Frame::new(gpu, shot.size, samples));
        commands.submit_and_draw(frame, &draws)?;
        Ok(&frame.picture)
    }

    /// Starts to find where a ray meets the surface last drawn. The download holds the point, then 1 if there is one.
    pub(crate) fn pick(&self, world: &World, origin: Vec3, direction: Vec3) -> Result<Option<Download>> {
        let Some(maps) = self.maps.as_ref().filter(|maps| maps.world == world.revision.world) else { return Ok(None) };
        let ray = Ray { origin: origin.into(), direction: direction.into(), ..bytemuck::Zeroable::zeroed() };
        let bindings: Bindings = maps.bind(world.fields.bindings()).constants("ray", &ray).buffer("hit", &self.hit);
        let mut commands = Commands::new(&self.gpu);
        commands.run("render/pick", [1, 1], &bindings);
        commands.submit()?;
        Ok(Some(self.hit.download(&self.gpu)))
    }
}

/// The map's longer side, in metres.
fn width(world: &World) -> f32 {
    let [x, y] = world.fields.grid.extent();
    x.max(y) as f32
}

fn view(world: &World, Shot { size, camera, time, ring }: &Shot) -> View {
    let [low, high] = world.terrain.height_range;
    let half_view = camera.half_view();
    View {
        to_clip: camera.to_clip((world.fields.grid.cell[0] as f32 * 0.1).min(0.1)).to_cols_array(),
        eye: camera.eye().into(),
        pixel_angle: 2.0 * half_view.y / size[1] as f32,
        forward: camera.forward().into(),
        lift: (camera.eye().y - high).max(0.0),
        right: (half_view.x * camera.right()).into(),
        floor: low - 0.025 * width(world),
        up: (half_view.y * camera.up()).into(),
        time: *time,
        ring: ring.map_or([0.0; 3], |(centre, radius)| centre.extend(radius).into()),
        shows_water: world.settings().water().is_some().into(),
        strata_thickness: world.settings().erosion.clone().unwrap_or_default().strata_thickness as f32,
        _padding: [0.0; 3],
    }
}

//! Still pictures. They are supersampled: drawn larger, a tile at a time, and averaged down.

use std::path::Path;

use half::f16;

use super::antialiasing::Sample;
use super::software_painter::paint_over;
use super::tone_mapping::Look;
use super::{Camera, Legend, MAX_PICTURE_SIDE, QualitySettings, Renderer, Shot, ViewCamera};
use crate::error::{Result, bail};
use crate::gpu::{Commands, Texture};
use crate::raster::{cell_count, cells, write_picture};
use crate::scene::{CameraSettings, Quality};
use crate::world::World;

/// The most drawn pixels in a tile, without its margin. It bounds memory and keeps each submission short. Tests use
/// few, so that they cross seams.
const TILE_PIXELS: u32 = if cfg!(test) { 240 * 240 } else { 3840 * 2160 };
/// The most drawn pixels along a tile's width and height. Tiles are tall, because water reflects what is above it.
const TILE_SIDES: [u32; 2] = if cfg!(test) { [480, 240] } else { [7680, 4320] };
/// The output pixels that are drawn past a seam, for the screen-space effects to look at.
const TILE_MARGIN: u32 = 42;
/// The longer side of the small frame that gives a tiled picture its bloom and its exposure.
const METERING_SIDE: u32 = if cfg!(test) { 120 } else { 640 };

/// A picture that is to be drawn in tiles.
struct Still {
    /// In output pixels.
    size: [u32; 2],
    whole: Shot,
    quality: QualitySettings,
    samples: Vec<Sample>,
    /// The output pixels that each tile supplies. The last of a row or a column may overhang.
    part: [u32; 2],
    margin: [u32; 2],
}

impl Still {
    fn new(world: &World, camera: &CameraSettings, size: [u32; 2], seconds: f64) -> Result<Self> {
        Renderer::check_size(size)?;
        let picture = &world.settings().picture;
        let usual = if matches!(picture.quality, Quality::Auto | Quality::High) { 2 } else { 1 };
        let factor = picture.supersampling.unwrap_or(usual);
        let quality = QualitySettings::still(picture.quality);
        // Jittered frames add little to supersampling, and would take a software adapter four times as long.
        let is_jittered =
            Renderer::repeats_to_converge(world, quality) > 0 && !(factor > 1 && world.gpu().is_software());
        // The animation time restarts every hour, which keeps it precise in an f32.
        let time = (seconds % 3600.0) as f32;
        let whole = Shot {
            supersampling: factor,
            // A contour line is one output pixel wide, and wider in a picture taller than 1,080 pixels.
            line_width: factor as f32 * (size[1] as f32 / 1080.0).max(1.0),
            ..Shot::whole(size.map(|side| side * factor), place_camera(world, camera, size)?, time)
        };

        // A side that is a multiple of 6 pixels keeps the clouds' rays, one to each 1, 2 or 3 pixels, aligned across
        // tiles.
        let divided = |side: u32, most_drawn: u32| match side.div_ceil(most_drawn / factor) {
            1 => side,
            tiles => side.div_ceil(tiles).next_multiple_of(6),
        };
        let height = divided(size[1], TILE_SIDES[1]);
        let part = [divided(size[0], TILE_SIDES[0].min(TILE_PIXELS / (height * factor))), height];
        let margin = [0, 1].map(|axis| if part[axis] < size[axis] { TILE_MARGIN } else { 0 });
        let samples = if is_jittered { Sample::rotated_grid().collect() } else { vec![Sample::default()] };
        Ok(Self { size, whole, quality, samples, part, margin })
    }

    fn is_tiled(&self) -> bool {
        self.margin != [0; 2]
    }

    /// The output pixels of a tile, with its margin.
    fn tile_size(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.part[axis] + 2 * self.margin[axis])
    }

    /// Joins the tiles that `draw` returns the output pixels of.
    fn assemble<T: Copy + Default>(&self, mut draw: impl FnMut(&Shot) -> Result<Vec<T>>) -> Result<Vec<T>> {
        let Self { size, part, margin, .. } = *self;
        let factor = self.whole.supersampling;
        let mut pixels = vec![T::default(); cell_count(size)];
        for tile in cells([0, 1].map(|axis| size[axis].div_ceil(part[axis]))) {
            let corner = [0, 1].map(|axis| tile[axis] * part[axis]);
            let tile_corner =
                [0, 1].map(|axis| (factor * corner[axis]).cast_signed() - (factor * margin[axis]).cast_signed());
            let drawn =
                draw(&Shot { tile_corner, tile_size: self.tile_size().map(|side| side * factor), ..self.whole })?;
            let [width, height] = [0, 1].map(|axis| part[axis].min(size[axis] - corner[axis]));
            for row in 0..height {
                let from = ((margin[1] + row) * self.tile_size()[0] + margin[0]) as usize;
                let to = ((corner[1] + row) * size[0] + corner[0]) as usize;
                pixels[to..][..width as usize].copy_from_slice(&drawn[from..][..width as usize]);
            }
        }
        Ok(pixels)
    }
}

impl Renderer {
    /// Draws the world from its scene's camera. Pixels are sRGB and alpha, row by row from the top.
    pub fn render(&mut self, world: &World, width: u32, height: u32) -> Result<Vec<[u8; 4]>> {
        self.render_at(world, &world.settings().camera, [width, height], world.time())
    }

    /// Draws the world as [`render`](Self::render) does, from another camera than its scene's.
    pub fn render_from(&mut self, world: &World, camera: &Camera, width: u32, height: u32) -> Result<Vec<[u8; 4]>> {
        self.render_at(world, camera.checked()?, [width, height], world.time())
    }

    /// Draws the world as [`render`](Self::render) does, and writes it as a PNG, atomically.
    pub fn save_png(&mut self, world: &World, width: u32, height: u32, path: impl AsRef<Path>) -> Result<()> {
        world.scene().check_output(&path)?;
        write_picture(path.as_ref(), [width, height], &self.render(world, width, height)?)
    }

    /// Draws the world from its scene's camera for a compositor, with no bloom, grading, tone curve or annotation.
    ///
    /// Each pixel is linear red, green and blue at the scene's exposure, and then the depth along the view axis in
    /// metres. The depth is 10⁹ for the sky, the sea around the map and a planet.
    pub fn render_linear(&mut self, world: &World, width: u32, height: u32) -> Result<Vec<[f32; 4]>> {
        self.render_linear_at(world, &world.settings().camera, [width, height], world.time())
    }

    /// Refuses a picture with no pixels, or with a side that some adapter could not draw.
    pub(super) fn check_size([width, height]: [u32; 2]) -> Result<()> {
        if ![width, height].iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side)) {
            bail!("a picture's sides are from 1 to {MAX_PICTURE_SIDE} pixels, not {width} × {height}");
        }
        Ok(())
    }

    /// Draws the world at an animation time of `seconds`, which moves ripples, plants and particles.
    pub(crate) fn render_at(
        &mut self,
        world: &World,
        camera: &CameraSettings,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<Vec<[u8; 4]>> {
        let still = Still::new(world, camera, size, seconds)?;
        let look = Look::of(world, still.quality.is_detailed);
        if still.is_tiled() && look.needs_metering() {
            let small = size.map(|side| (side * METERING_SIDE).div_ceil(size[0].max(size[1])));
            self.draw(world, &Shot::whole(small, still.whole.camera, still.whole.time), still.quality)?;
        }
        let mut pixels = still.assemble(|tile| {
            for (sample, count) in still.samples.iter().zip(1u8..) {
                let shot = &Shot { sample: *sample, ..*tile };
                let mut commands = Commands::new(&self.gpu);
                let drawn = self.draw_radiance(&mut commands, world, shot, still.quality)?;
                if !(still.is_tiled() && look.needs_metering()) {
                    self.meter(&mut commands, &drawn, shot, look, 1.0);
                }
                let display = self.tone_map(&mut commands, &drawn, shot, look);
                let output = self.output(still.tile_size(), still.samples.len() > 1);
                output.resolve(&mut commands, &display, shot, f32::from(count).recip());
                self.finish(commands)?;
            }
            self.output(still.tile_size(), still.samples.len() > 1).picture.read(world.gpu())
        })?;
        if let Some(legend) = Legend::of(world)?.filter(|_| world.planet().is_none()) {
            paint_over(size, &mut pixels, &legend);
        }
        Ok(pixels)
    }

    /// Like `render_at`, for `render_linear`.
    pub(super) fn render_linear_at(
        &mut self,
        world: &World,
        camera: &CameraSettings,
        size: [u32; 2],
        seconds: f64,
    ) -> Result<Vec<[f32; 4]>> {
        let still = Still::new(world, camera, size, seconds)?;
        let gpu = world.gpu();
        let depths = Texture::new(gpu, "view_depths", still.tile_size(), wgpu::TextureFormat::R32Float);
        still.assemble(|tile| {
            let mut gain = 1.0;
            for (sample, count) in still.samples.iter().zip(1u8..) {
                let shot = &Shot { sample: *sample, ..*tile };
                let mut commands = Commands::new(gpu);
                let drawn = self.draw_radiance(&mut commands, world, shot, still.quality)?;
                gain = drawn.gain;
                let output = self.output(still.tile_size(), true);
                output.resolve(&mut commands, &drawn.frame.radiance, shot, f32::from(count).recip());
                commands.run("render/post/view_depth", depths.size(), &drawn.globals.texture("view_depths", &depths));
                self.finish(commands)?;
            }
            let colors = self.output(still.tile_size(), true).history.read::<[u16; 4]>(gpu)?;
            let exposed = |bits| gain * f16::from_bits(bits).to_f32();
            let pixel =
                |([red, green, blue, _], depth): ([u16; 4], f32)| [exposed(red), exposed(green), exposed(blue), depth];
            Ok(colors.into_iter().zip(depths.read(gpu)?).map(pixel).collect())
        })
    }
}

/// Returns the camera that `settings` describe for a picture of this size, clear of the ground and the water as they
/// are now.
pub(super) fn place_camera(world: &World, settings: &CameraSettings, [width, height]: [u32; 2]) -> Result<ViewCamera> {
    let aspect = width as f32 / height as f32;
    Ok(match world.planet() {
        Some(planet) => ViewCamera::in_orbit(&planet.settings, settings.field_of_view, aspect),
        None => {
            let camera = ViewCamera::of(world, settings, aspect);
            camera.raised_above_surface(world, camera.query_ground(world)?.wait(world.gpu())?[0])
        }
    })
}

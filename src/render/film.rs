//! Films along the scene's camera path, and writing pictures as PNG and OpenEXR files.

use std::path::Path;

use super::Renderer;
use super::path::along_path;
use crate::error::{Result, bail};
use crate::files::write_atomically;
use crate::raster::{cell_count, write_animation, write_picture};
use crate::scene::{CameraSettings, Settings};
use crate::world::World;

/// A flight along a scene's `camera.path`, as `landform render --frames` makes it.
pub struct Film {
    /// The settings at the first frame, from which the path starts.
    start: Settings,
    /// The simulated time at the first frame, in seconds.
    start_time: f64,
}

impl Film {
    /// A film that starts from the world's present settings.
    pub fn new(world: &World) -> Self {
        Self { start: world.settings().clone(), start_time: world.time() }
    }

    /// Draws the frame that is `fraction` of the way along the path, from 0 to 1. `seconds` is its time in the film,
    /// which moves the ripples and spins a planet. It does not simulate: step the world between frames for that.
    ///
    /// The world is given the settings that it had when the film was made, with the path's camera, hour, climate and
    /// cluster growth.
    pub fn render_frame(
        &self,
        renderer: &mut Renderer,
        world: &mut World,
        width: u32,
        height: u32,
        fraction: f64,
        seconds: f64,
    ) -> Result<Vec<[u8; 4]>> {
        let camera = self.move_to(world, [width, height], fraction, seconds)?;
        renderer.render_at(world, &camera, [width, height], self.start_time + seconds)
    }

    /// Like [`render_frame`](Self::render_frame), with the pixels of [`Renderer::render_linear`].
    pub fn render_linear_frame(
        &self,
        renderer: &mut Renderer,
        world: &mut World,
        width: u32,
        height: u32,
        fraction: f64,
        seconds: f64,
    ) -> Result<Vec<[f32; 4]>> {
        let camera = self.move_to(world, [width, height], fraction, seconds)?;
        renderer.render_linear_at(world, &camera, [width, height], self.start_time + seconds)
    }

    /// Gives the world the settings of a frame, and returns its camera.
    fn move_to(&self, world: &mut World, size: [u32; 2], fraction: f64, seconds: f64) -> Result<CameraSettings> {
        Renderer::check_size(size)?;
        if !(0.0..=1.0).contains(&fraction) || !seconds.is_finite() {
            bail!(
                "a frame is from 0 to 1 of the way along a film and has a finite time, not {fraction} at {seconds} s"
            );
        }
        let mut settings = along_path(world, &self.start, size[0] as f32 / size[1] as f32, fraction);
        settings.planet.iter_mut().for_each(|planet| planet.spin(seconds));
        world.configure(&settings)?;
        Ok(settings.camera)
    }
}

/// Writes the pixels of [`Renderer::render_linear`] as an OpenEXR file, atomically. `R`, `G` and `B` are 16-bit floats,
/// and `Z` is a 32-bit one.
pub fn write_exr(path: impl AsRef<Path>, width: u32, height: u32, pixels: &[[f32; 4]]) -> Result<()> {
    use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage, f16};
    check_count([width, height], pixels)?;
    let half = |value: f32| f16::from_f32(value).min(f16::MAX);
    let channels = SpecificChannels::build().with_channel("R").with_channel("G").with_channel("B").with_channel("Z");
    let channels = channels.with_pixel_fn(|Vec2(x, y)| {
        let [red, green, blue, depth] = pixels[y * width as usize + x];
        (half(red), half(green), half(blue), depth)
    });
    let image = Image::from_encoded_channels((width as usize, height as usize), Encoding::SMALL_LOSSLESS, channels);
    write_atomically(path.as_ref(), |out| Ok(image.write().to_buffered(out)?))
}

/// Writes a [`Renderer`]'s pixels as an opaque sRGB PNG, atomically.
pub fn write_png(path: impl AsRef<Path>, width: u32, height: u32, pixels: &[[u8; 4]]) -> Result<()> {
    check_count([width, height], pixels)?;
    write_picture(path.as_ref(), [width, height], pixels)
}

/// Writes frames as one animated PNG that loops, atomically. It takes them one at a time, and stops at the first error.
pub fn write_animated_png(
    path: impl AsRef<Path>,
    width: u32,
    height: u32,
    frames_per_second: u16,
    frames: impl ExactSizeIterator<Item = Result<Vec<[u8; 4]>>>,
) -> Result<()> {
    let checked = frames.map(|frame| frame.and_then(|pixels| check_count([width, height], &pixels).map(|()| pixels)));
    write_animation(path.as_ref(), [width, height], frames_per_second, checked)
}

/// Refuses pixels that do not fill a picture of this size exactly.
fn check_count<T>(size: [u32; 2], pixels: &[T]) -> Result<()> {
    if pixels.len() != cell_count(size) {
        bail!("{} pixels do not fill a picture of {} × {}", pixels.len(), size[0], size[1]);
    }
    Ok(())
}

//! The passes of the ground and its water. The mesh is drawn once, for its depth. Each visible pixel of it is then
//! shaded once, in screen space, so none is shaded that a plant hides, and none as water unless it is wet.

use wgpu::TextureFormat::{Rg32Uint, Rgba8Unorm};

use super::frame::{Frame, HDR_FORMAT};
use crate::gpu::{Bindings, ColorUse, Commands, DepthUse, Geometry, Gpu, MASK_FORMAT, PassKind, Texture};

const DEPTH_PASS: PassKind = PassKind { colors: &[Rg32Uint], color_use: ColorUse::Clear, depth_use: DepthUse::Clear };
const CLASSIFY_PASS: PassKind =
    PassKind { colors: &[HDR_FORMAT], color_use: ColorUse::Clear, depth_use: DepthUse::WriteMask };
const SHADING_PASS: PassKind = PassKind { depth_use: DepthUse::Masked, ..CLASSIFY_PASS };
const MATERIAL_PASS: PassKind = PassKind { colors: &[Rgba8Unorm, HDR_FORMAT], ..SHADING_PASS };
const COMPOSITE_PASS: PassKind = PassKind { color_use: ColorUse::Overwrite, ..SHADING_PASS };

/// The screen-sized textures that pass between the ground's passes.
pub(super) struct GroundPasses {
    frame: Frame,
    /// The height and the footprint of each pixel.
    pixels: Texture,
    /// Tells dry ground, wet ground and all else apart.
    mask: Texture,
    wetness: Texture,
    albedos: Texture,
    /// Holds the normals until they are lit, then the water's radiance, and at last the annotated picture.
    scratch: Texture,
}

impl GroundPasses {
    pub fn new(gpu: &Gpu, frame: &Frame) -> Self {
        let target = |label, format| Texture::attachment(gpu, label, frame.size(), format);
        Self {
            frame: frame.clone(),
            pixels: target("ground_pixels", Rg32Uint),
            mask: target("ground_mask", MASK_FORMAT),
            wetness: target("pixel_wetness", HDR_FORMAT),
            albedos: target("albedos", Rgba8Unorm),
            scratch: Texture::storage_attachment(gpu, "normals", frame.size(), HDR_FORMAT),
        }
    }

    /// Adds what the screen-space passes read to `globals`.
    pub fn bind(&self, globals: Bindings) -> Bindings {
        (globals.texture("ground_pixels", &self.pixels).texture("pixel_wetness", &self.wetness))
            .texture("albedos", &self.albedos)
            .texture("normals", &self.scratch)
            .texture("ground_radiance", &self.frame.display)
            .texture("water_radiance", &self.scratch)
    }

    /// The depth prepass. `patches` binds the patches that `geometry` has an instance for.
    pub fn draw_depth(&self, commands: &mut Commands, patches: &Bindings, geometry: Geometry) {
        commands.draw(
            DEPTH_PASS,
            &[&self.pixels],
            Some(&self.frame.depth),
            &[("render/ground/depth", patches, geometry)],
        );
    }

    /// Finds the pixels of the ground that nothing hides, and how wet each is.
    pub fn classify(&self, commands: &mut Commands, globals: &Bindings) {
        self.fullscreen(commands, CLASSIFY_PASS, "render/ground/classify", &[&self.wetness], globals);
    }

    pub fn fill_gbuffer(&self, commands: &mut Commands, globals: &Bindings) {
        self.fullscreen(commands, MATERIAL_PASS, "render/ground/material", &[&self.albedos, &self.scratch], globals);
    }

    /// Lights the G-buffer, with ambient occlusion and contact shadows.
    pub fn light(&self, commands: &mut Commands, globals: &Bindings) {
        self.fullscreen(commands, SHADING_PASS, "render/ground/light", &[&self.frame.display], globals);
    }

    /// Shades the wet pixels, from the lit bed and what stands around them.
    pub fn shade_water(&self, commands: &mut Commands, globals: &Bindings) {
        self.fullscreen(commands, SHADING_PASS, "render/ground/water", &[&self.scratch], globals);
    }

    /// Puts the ground and the water into the frame's radiance, through aerial perspective.
    pub fn composite(&self, commands: &mut Commands, globals: &Bindings) {
        self.fullscreen(commands, COMPOSITE_PASS, "render/ground/composite", &[&self.frame.radiance], globals);
    }

    /// Draws the overlay, the contours and the brush over the tone-mapped frame, and returns the result.
    pub fn annotate(&self, commands: &mut Commands, globals: &Bindings) -> &Texture {
        let bindings = globals.clone().texture("display", &self.frame.display).texture("annotated_out", &self.scratch);
        commands.run("render/post/annotate", self.frame.size(), &bindings);
        &self.scratch
    }

    fn fullscreen(
        &self,
        commands: &mut Commands,
        kind: PassKind,
        shader: &'static str,
        colors: &[&Texture],
        globals: &Bindings,
    ) {
        commands.draw(kind, colors, Some(&self.mask), &[(shader, globals, Geometry::FULLSCREEN)]);
    }
}

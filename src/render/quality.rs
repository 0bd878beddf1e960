//! The quality settings: how much work goes into a picture.

use crate::scene::Quality;

/// The sizes and levels of detail that a `Quality` stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct QualitySettings {
    /// The jittered frames that are averaged for a view that stays the same. With 1 there is no anti-aliasing.
    pub samples: u32,
    /// Whether to draw the finest textures, foam and spray, reflections of the land, screen-space occlusion and bloom.
    pub is_detailed: bool,
    /// The least width of a quad of the ground's mesh, in pixels.
    pub quad_pixels: f32,
    /// The texels on a side of the material patterns.
    pub pattern_side: u32,
    /// The texels on a side of the shadow maps.
    pub shadow_side: u32,
    /// The points on a side of the lattice of grass around the eye.
    pub grass_lattice: u32,
    /// The sites on a side of the lattice of each size of debris around the eye.
    pub debris_lattice: u32,
    /// Plants take the level of detail that they would have at this many times their size on screen.
    pub plant_detail: f32,
    /// The number of cascades in the plants' shadow maps.
    pub cascades: usize,
    /// The pixels on a side of the square that shares one ray through the clouds.
    pub cloud_pixels_per_ray: u32,
    /// Multiplies the length of each ray-march step through the clouds.
    pub cloud_step_scale: f32,
    /// The sites on a side of the particle lattice over the map.
    pub particle_lattice: u32,
    /// How far the slower maps may trail the simulation in a moving picture.
    pub lags: Lags,
}

/// How far derived maps may trail the simulation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lags {
    /// The pictures between two updates of the terrain types.
    pub terrain_types: u32,
    /// The same for the terrain shadows, and for the small map of albedo that gives reflections and bounced light.
    pub lighting: u32,
    /// The pictures that one sweep of the terrain shadows is spread over.
    pub shadow_slices: u32,
    /// The most cells of a map that one picture updates.
    pub cells: usize,
}

impl Lags {
    pub const NONE: Self = Self { terrain_types: 0, lighting: 0, shadow_slices: 1, cells: usize::MAX };
}

impl QualitySettings {
    const HIGH: Self = Self {
        samples: 24,
        is_detailed: true,
        quad_pixels: 7.0,
        pattern_side: 512,
        shadow_side: 2048,
        plant_detail: 1.0,
        cascades: 3,
        cloud_pixels_per_ray: 1,
        cloud_step_scale: 1.0,
        particle_lattice: 384,
        grass_lattice: 512,
        debris_lattice: 288,
        lags: Lags { terrain_types: 0, lighting: 15, shadow_slices: 4, cells: 2048 * 2048 },
    };

    /// Returns the settings for the interactive window. `is_software` says that the adapter runs on the CPU.
    pub fn live(quality: Quality, is_software: bool) -> Self {
        // Each frame holds a software adapter up for seconds.
        let samples = if is_software { 4 } else { Self::HIGH.samples };
        let medium = Self {
            samples,
            quad_pixels: 9.0,
            shadow_side: 1024,
            plant_detail: 0.7,
            cloud_pixels_per_ray: 2,
            cloud_step_scale: 1.5,
            particle_lattice: 256,
            grass_lattice: 256,
            debris_lattice: 176,
            lags: Lags { terrain_types: 1, lighting: 30, shadow_slices: 4, cells: 1024 * 1024 },
            ..Self::HIGH
        };
        match quality {
            Quality::Auto if is_software => Self::live(Quality::Draft, true),
            Quality::Auto | Quality::High => Self { samples, cloud_pixels_per_ray: 2, ..Self::HIGH },
            Quality::Medium => medium,
            Quality::Draft => Self {
                samples: 1,
                is_detailed: false,
                quad_pixels: 14.0,
                pattern_side: 256,
                shadow_side: 512,
                plant_detail: 0.35,
                cascades: 1,
                cloud_pixels_per_ray: 3,
                cloud_step_scale: 2.5,
                particle_lattice: 128,
                grass_lattice: 128,
                debris_lattice: 48,
                lags: Lags { terrain_types: 2, lighting: 30, shadow_slices: 8, cells: 512 * 512 },
            },
        }
    }

    /// Returns the settings for a saved picture, which may take its time, and in which no map may trail.
    pub fn still(quality: Quality) -> Self {
        let is_high = matches!(quality, Quality::Auto | Quality::High);
        Self { lags: Lags::NONE, ..if is_high { Self::HIGH } else { Self::live(quality, false) } }
    }
}

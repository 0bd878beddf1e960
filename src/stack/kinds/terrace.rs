//! `terrace`: level treads with risers between them.

use super::Operation;
use crate::error::Result;
use crate::gpu::{Bindings, shader_struct};
use crate::settings::settings;
use crate::stack::Bounds;
use crate::stack::step::Step;

shader_struct!("stack/terrace", TerraceParams);

settings! {
    struct Terrace {
        /// The height of one terrace.
        height: f64 = 30.0 => unit("m").limits(1e-3, 1e5).log_slider(1.0, 300.0);
        /// How level the treads are.
        flatness: f64 = 0.8 => range(0.0, 1.0);
        /// How far noise bends the risers away from the contours.
        roughness: f64 = 0.2 => range(0.0, 1.0);
    }
}

impl Operation for Terrace {
    fn apply(&self, step: &mut Step) -> Result<()> {
        let terrace = TerraceParams {
            height: self.height as f32,
            flatness: self.flatness as f32,
            roughness: self.roughness as f32,
        };
        step.run("stack/terrace", Bounds::ALL, 8, &Bindings::new().constants("terrace", &terrace))
    }
}

//! The part of a texture that a kernel updates.

use super::{Bindings, Buffer, Commands, Gpu, shader_struct};

shader_struct!("gpu/rectangle", RectangleCorner);

/// A rectangle of texels, for a kernel that imports `gpu/rectangle`.
pub(crate) struct Rectangle {
    pub size: [u32; 2],
    pub(super) corner: Bindings,
}

impl Rectangle {
    /// All of a texture of this size.
    pub fn whole(size: [u32; 2]) -> Self {
        Self { size, corner: Bindings::new().constants("rectangle_corner", &RectangleCorner::default()) }
    }

    /// Records a kernel over it.
    pub fn run(&self, commands: &mut Commands, kernel: &'static str, bindings: &Bindings) {
        commands.run(kernel, self.size, &bindings.clone().and(&self.corner));
    }
}

/// A rectangle that moves from frame to frame. Its corner stays in one buffer, so that its bind groups are reused.
pub(crate) struct MovingRectangle(Buffer);

impl MovingRectangle {
    pub fn new(gpu: &Gpu) -> Self {
        Self(Buffer::structs(gpu, "rectangle_corner", &[RectangleCorner::default()]))
    }

    /// Places it, for all the kernels of the next submission.
    pub fn place(&self, gpu: &Gpu, corner: [u32; 2], size: [u32; 2]) -> Rectangle {
        self.0.write(gpu, 0, corner);
        Rectangle { size, corner: Bindings::new().buffer("rectangle_corner", &self.0) }
    }
}

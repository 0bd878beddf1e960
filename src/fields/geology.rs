//! What carving leaves to be known of each cell.

#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Geology {
    /// The area that drains through it, in m².
    pub drainage: f32,
    /// The rock worn from it, in metres.
    pub wear: f32,
    /// The scree and sediment laid on it, in metres.
    pub deposit: f32,
    /// The wear, from 0 where it is least to 1 where it is greatest.
    pub wear_share: f32,
}

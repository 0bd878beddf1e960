//! Rust structs that a shader also declares. Binding one compares the two.

/// Member names with their offsets, and the whole size.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub members: &'static [(&'static str, usize)],
    pub size: usize,
}

impl Layout {
    /// Members whose names start with `_` are padding, which WGSL leaves unsaid.
    pub(super) fn matches(&self, members: &[(String, usize)], size: usize) -> bool {
        let ours = self.members.iter().copied().filter(|(name, _)| !name.starts_with('_'));
        size == self.size && ours.eq(members.iter().map(|(name, offset)| (name.as_str(), *offset)))
    }
}

pub(crate) trait Mirror: bytemuck::Pod {
    const LAYOUT: Layout;
}

macro_rules! mirror {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($(#[$member_attribute:meta])* $member:ident: $type:ty),* $(,)?
    }) => {
        $(#[$attribute])*
        #[repr(C)]
        #[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name {
            $($(#[$member_attribute])* pub $member: $type),*
        }

        impl $crate::gpu::Mirror for $name {
            const LAYOUT: $crate::gpu::Layout = $crate::gpu::Layout {
                members: &[$((stringify!($member), std::mem::offset_of!($name, $member))),*],
                size: size_of::<$name>(),
            };
        }
    };
}
pub(crate) use mirror;

// The footprints of the terrain stack that the surface rules read, as `src/fields/footprints.rs` packs them.

// The offset of each footprint. At that offset are its rectangle's corner and size, and then a byte for each cell.
@group(0) @binding(auto) var<storage> footprints: array<u32>;

// The index of the ground that the stack protects.
const PROTECTED_FOOTPRINT = 0u;

// Returns a footprint's value at a cell, from 0 to 1.
fn footprint_at(index: u32, cell: vec2i) -> f32 {
    let start = footprints[index];
    let size = vec2u(footprints[start + 2u], footprints[start + 3u]);
    let within = vec2u(cell) - vec2u(footprints[start], footprints[start + 1u]);
    if any(within >= size) {
        return 0.0;
    }
    let byte = within.y * size.x + within.x;
    return f32((footprints[start + 4u + byte / 4u] >> (8u * (byte % 4u))) & 255u) / 255.0;
}

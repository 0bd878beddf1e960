// How deeply a river buries its valley.

#import carve/flow

// A river's drainage area, against the 10 km² that `law.deposits` is given for.
fn river_size(cell: vec2i) -> f32 {
    return max(area_at(cell), 1.0) / 1e7;
}

// Small streams lay none, and past 1,000 km² it grows no more.
fn sediment_depth(size: f32) -> f32 {
    let scale = pow(min(size, 100.0), 0.3);
    // A cell wider than the valley's floor has only its share.
    return law.deposits * scale * min(120.0 * sqrt(scale) / level.cell.x, 1.0) * smoothstep(0.003, 0.05, size);
}

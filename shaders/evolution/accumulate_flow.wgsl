// Flow accumulation: each cell's drainage area, weighted by rain.

#import evolution/confluences

// In m².
@group(0) @binding(auto) var areas: texture_storage_2d<r32float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var cell = vec2i(id.xy);
    var link = link_at(nearest_on_map(cell));
    var is_walking = on_map(cell) && link.donors == 0u;
    var counts = 0u;
    for (var walked = 0; is_walking && walked < MAX_RIVER_CELLS; walked++) {
        let rain = forcing_at(cell).rain;
        textureStore(areas, cell, vec4f((f32(counts) / evolution.counts_per_rain + rain) * grid.cell.x * grid.cell.y));
        counts += u32(rain * evolution.counts_per_rain + dither(pack_cell(cell)));
        is_walking = link.direction < OUTLET;
        cell = neighbour(cell, offset_toward(link.direction));
        link = link_at(cell);
        if is_walking && link.donors > 1u {
            let arrival = arrive(cell, link.donors, counts);
            counts = arrival.sum;
            is_walking = arrival.is_last;
        }
    }
}

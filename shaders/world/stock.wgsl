// Sums the surface water, the soil water and the snow into the first three accounts of a ledger of its own.

#import fields/ledger
#import fields/stores
#import fields/water

const STRIP = 32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let start = vec2i(id.xy) * vec2i(1, STRIP);
    var sum = vec3f(0.0);
    for (var cell = start; cell.y < start.y + STRIP && on_map(cell); cell.y++) {
        sum += vec3f(water_at(cell).depth, texel_or_only(soil_water, cell).x, texel_or_only(snowpack, cell).x);
    }
    book(0u, sum.x, start, 0u);
    book(1u, sum.y, start, 0u);
    book(2u, sum.z, start, 0u);
}

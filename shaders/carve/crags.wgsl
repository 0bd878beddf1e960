// Roughens steep, worn rock, which the law alone leaves as smooth facets.

#import carve/rock

// Soil hides crags where it creeps further than this, in metres.
const CRAG_SIZE = 15.0;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if !is_cell(cell) {
        return;
    }
    let here = given_at(cell);
    let now = ground_at(cell);
    // The steeper side on each axis, so that a gully moves with its banks.
    let east = abs(vec2f(ground_at(cell + vec2i(1, 0)), ground_at(cell - vec2i(1, 0))) - now) / level.cell.x;
    let south = abs(vec2f(ground_at(cell + vec2i(0, 1)), ground_at(cell - vec2i(0, 1))) - now) / level.cell.y;
    let steep = 0.15 + smoothstep(0.0, 0.8, length(vec2f(max(east.x, east.y), max(south.x, south.y))));
    let noise = textureLoad(grain, cell, 0);
    let bare = mix(0.5, 1.0, river_share(rock_at(cell, here, now, 0.0), CRAG_SIZE));
    let relief = 1.1 * sqrt(law.variation) * steep * bare * noise.z;
    let most = most_retouched(here, now);
    store_ground(cell, now + clamp(relief, -most, most));
}

// The light that reaches each height after two or more scatterings. It is taken to come evenly from
// all sides, so every further order is the last times one factor, and they sum as a geometric series.

#import render/sky/air

const DIRECTIONS = 32;
const STEPS = 16;
const GROUND_ALBEDO = 0.2;

@group(0) @binding(auto) var table: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let entry = table_entry(id.xy, textureDimensions(table));
    let start = vec3f(0.0, PLANET + entry.x, 0.0);
    let light = vec3f(sqrt(1.0 - entry.y * entry.y), entry.y, 0.0);
    var second = vec3f(0.0);
    var factor = vec3f(0.0);
    for (var index = 0; index < DIRECTIONS; index++) {
        let rise = 1.0 - 2.0 * (f32(index) + 0.5) / f32(DIRECTIONS);
        let around = 2.3999632 * f32(index);
        let direction = vec3f(0.0, rise, 0.0) + sqrt(1.0 - rise * rise) * vec3f(cos(around), 0.0, sin(around));
        let is_down = rise < horizon_rise(entry.x);
        let along = start.y * rise;
        let to_ground = -along - sqrt(max(along * along - entry.x * (2.0 * PLANET + entry.x), 0.0));
        let whole = select(distance_to_space(entry.x, rise), to_ground, is_down);

        var through = vec3f(1.0);
        for (var step = 0; step < STEPS; step++) {
            let share = (f32(step) + 0.5) / f32(STEPS);
            let point = start + whole * share * share * direction;
            let medium = medium_at(height_of(point));
            let passed = exp(-medium.extinction * 2.0 * share * whole / f32(STEPS));
            let scattered = through * (1.0 - passed) * (medium.rayleigh + medium.mie) / medium.extinction;
            second += scattered * let_through(height_of(point), dot(normalize(point), light)) / (4.0 * PI);
            factor += scattered;
            through *= passed;
        }
        let facing = dot(normalize(start + whole * direction), light);
        second += f32(is_down) * through * let_through(0.0, facing) * max(facing, 0.0) * GROUND_ALBEDO / PI;
    }
    textureStore(table, id.xy, vec4f(SCATTERING_GAIN * second / (f32(DIRECTIONS) - factor), 1.0));
}

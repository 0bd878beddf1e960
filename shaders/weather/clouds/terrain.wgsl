// The land under each column: the layers that are inside it, and how much it lifts the wind, from -256 to 256.

#import fields/ground
#import weather/clouds/sky

@group(0) @binding(auto) var cloud_floor: texture_storage_2d<rg32float, write>;

fn height_near(metres: vec2f) -> f32 {
    return height_at(nearest_on_map(vec2i(floor(metres / grid.cell))));
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let column = vec2i(id.xy);
    if !in_sky(column) {
        return;
    }
    let metres = (vec2f(column) + 0.5 - 0.5 * vec2f(sky.size.xy)) * sky.cell.xy + 0.5 * map_extent();
    let is_over_map = all(metres > -sky.cell.xy) && all(metres < map_extent() + sky.cell.xy);
    let reach = min(4.0 * sky.cell.x, 0.1 * map_extent().x);
    let ahead = reach * sky.windward / max(length(sky.windward), 1e-9);
    let rise = (height_near(metres + ahead) - height_near(metres - ahead) + height_near(metres + 2.0 * ahead) - height_near(metres - 2.0 * ahead)) / (6.0 * reach);
    let floor = clamp(round((height_near(metres) - sky.base) / sky.cell.z), -64.0, f32(sky.size.z));
    let lift = round(256.0 * clamp(rise * length(sky.windward), -1.0, 1.0));
    textureStore(cloud_floor, column, select(vec4f(-64.0, 0.0, 0.0, 0.0), vec4f(floor, lift, 0.0, 0.0), is_over_map));
}

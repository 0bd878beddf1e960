// Puts each plant in its cell's list. The order within a list is by chance, which matters only past the `MOST_MET` of `plants/contest`.

#import plants/buckets

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < census {
        let plant = plants[id.x];
        let level = level_of(plant.radius);
        links[id.x] = atomicExchange(&heads[bucket_of(cell_of(plant.position, level), level)], id.x + 1u);
    }
}

// The ice and the lava of a cell, as the picture needs them.

#import fields/landforms

// x: the ice's thickness, from 0 to 1 over its first few metres. y: its dirt, which goes to -1 under old snow.
// z: the freshness of erupted rock. w: the glow of molten lava.
fn cover_texel(cell: vec2i) -> vec4f {
    let glacier = ice_at(cell);
    let erupted = lava_at(cell);
    return vec4f(
        saturate(glacier.thickness / 10.0),
        mix(glacier.dirt, -1.0, smoothstep(-0.6, 0.3, glacier.balance)),
        erupted.freshness,
        erupted.heat * smoothstep(0.3, 3.5, erupted.molten),
    );
}

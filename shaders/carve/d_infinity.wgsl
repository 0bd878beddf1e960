// The D-infinity slope on a level's grid.

#import carve/level
#import fields/d_infinity

fn steepest_slope(faces: vec4f, corners: vec4f) -> f32 {
    return d_infinity_slope(faces, corners, level.cell);
}

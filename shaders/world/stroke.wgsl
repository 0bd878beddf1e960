// The heights that a stroke flattens to, builds up to or digs down to. They follow from the ground before the stroke,
// and stay on the GPU so that no dab waits for a readback.

struct StrokeLevels {
    // In metres, at this dab's centre.
    present: f32,
    // In metres, at the previous dab's centre.
    previous: f32,
}

// A piece of debris, and the lists that draw the pieces.

const MAX_KINDS = 12u;
// The levels of detail of each kind.
const LODS = 4u;
// The most pieces of one kind that a view draws at each level. The rest take a coarser one.
const LIST_LENGTHS = vec4u(1024u, 8192u, 40960u, 131072u);
const LIST_WORDS = LIST_LENGTHS.x + LIST_LENGTHS.y + LIST_LENGTHS.z + LIST_LENGTHS.w;

struct Piece {
    // Where the ground passes through it. `render/debris/settle` finds the height.
    position: vec3f,
    // Its length, in metres.
    size: f32,
    // The east and south parts of its unit upward axis. Until it settles, x is 1 if it lies on the slope, and 0 if it
    // follows the beds of rock.
    lean: vec2f,
    // The ground's gradient under it.
    gradient: vec2f,
    // Its rotation about that axis, in radians.
    turn: f32,
    // Its kind (the low 16 bits) and which of that kind's models it has.
    model: u32,
    // The square root of half the factor on its model's colours (rgb), and its moss (a), in bytes.
    color: u32,
    // The snow on it, its wetness, the canopy over it and the eye's adaptation to shade, in bytes.
    cover: u32,
    // The air's transmittance (three bytes) and the sky visibility.
    air: u32,
    // The light that the air adds, the direct light and the bounced light, each as RGB9E5.
    inscatter: u32,
    direct: u32,
    bounce: u32,
}

// The numbers of pieces that have been placed, and that are in each list of a view.
struct PieceCounts {
    placed: atomic<u32>,
    listed: array<atomic<u32>, 48>,
}

// Returns where the list of one kind at one level of detail starts.
fn list_start(kind: u32, lod: u32) -> u32 {
    return kind * LIST_WORDS + dot(LIST_LENGTHS, vec4u(vec4u(0u, 1u, 2u, 3u) < vec4u(lod)));
}

// Returns the rotation from a piece's model to the world.
fn piece_rotation(piece: Piece) -> mat3x3f {
    let up = vec3f(piece.lean.x, sqrt(max(1.0 - dot(piece.lean, piece.lean), 0.01)), piece.lean.y);
    let side = normalize(cross(vec3f(cos(piece.turn), 0.0, -sin(piece.turn)), up));
    return mat3x3f(cross(up, side), up, side);
}

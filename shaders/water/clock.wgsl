// Chooses the next time step from the fastest wave of the last one, and advances the clock.

#import fields/time

struct Pace {
    end_seconds: u32,
    end_nanoseconds: u32,
    // Half the shorter side of a cell.
    reach: f32,
    // A dry map has no wave to bound the step.
    dry_step: f32,
    // 0 measures the waves and leaves the time alone.
    longest: f32,
    // A bound on growth tells the CPU how many steps surely fit before the end.
    growth: f32,
    batch_steps: u32,
}

@group(0) @binding(auto) var<uniform> pace: Pace;
@group(0) @binding(auto) var<storage, read_write> clock: Clock;
@group(0) @binding(auto) var<storage, read_write> fastest: f32;

@compute @workgroup_size(1)
fn main() {
    if pace.longest == 0.0 {
        clock.dt = 0.0;
        return;
    }
    var allowed = pace.reach / max(fastest, pace.reach / pace.dry_step);
    if clock.allowed > 0.0 {
        allowed = min(allowed, clock.allowed * pace.growth);
    }
    fastest = 0.0;

    // Whole seconds and nanoseconds, of the step and of the time that is left.
    let wanted = min(allowed, pace.longest);
    var span = vec2u(u32(wanted), clamp(u32(fract(wanted) * 1e9), u32(wanted < 1.0), NANOSECONDS - 1u));
    let borrow = u32(pace.end_nanoseconds < clock.nanoseconds);
    let left = vec2u(pace.end_seconds - clock.seconds - borrow, pace.end_nanoseconds + borrow * NANOSECONDS - clock.nanoseconds);
    if left.x < span.x || (left.x == span.x && left.y < span.y) {
        span = left;
    }

    let nanoseconds = clock.nanoseconds + span.y;
    clock.seconds += span.x + nanoseconds / NANOSECONDS;
    clock.nanoseconds = nanoseconds % NANOSECONDS;
    clock.dt = f32(span.x) + f32(span.y) / 1e9;
    clock.allowed = allowed;
    clock.batch = select(clock.batch, 0.0, clock.step % pace.batch_steps == 0u) + clock.dt;
    clock.spell = select(clock.spell, 0.0, clock.step % (2u * pace.batch_steps) == 0u) + clock.dt;
    clock.step += 1u;
}

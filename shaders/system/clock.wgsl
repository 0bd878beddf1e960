// Chooses the next time step by the CFL condition on the last step's fastest wave, and advances the clock.

#import fields/time

struct StepControl {
    // The whole seconds of the time that no step may pass.
    end_seconds: u32,
    // The nanoseconds beyond `end_seconds`.
    end_nanoseconds: u32,
    // The metres that a wave may travel in one step: the Courant number times a cell's shorter side.
    max_travel: f32,
    // The longest stable step in seconds. It applies where waves are slow or absent, as on a dry map.
    max_stable_dt: f32,
    // A further limit in seconds. At 0 the step has no length, and the time does not advance.
    max_dt: f32,
    // The greatest ratio of a stable step to the one before. It lets the CPU know how many steps fit before an event.
    max_growth: f32,
    // The steps from one run of the erosion kernels to the next.
    erosion_steps: u32,
    // The steps from one run of the slower systems, such as snow and fire, to the next.
    coupling_steps: u32,
    // 1 if the CPU records every step up to `last_step` without looking at the time, so that none may reach the end
    // before that one.
    is_planned: u32,
    last_step: u32,
}

@group(0) @binding(auto) var<uniform> control: StepControl;
@group(0) @binding(auto) var<storage, read_write> clock: ClockUniform;
@group(0) @binding(auto) var<storage, read_write> max_wave_speed: f32;

// One thread does the work. A workgroup of 64 fills a wave on every GPU, and costs no more than one of 1.
@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread != 0u {
        return;
    }
    if control.max_dt == 0.0 {
        clock.dt = 0.0;
        return;
    }
    var stable_dt = control.max_travel / max(max_wave_speed, control.max_travel / control.max_stable_dt);
    if clock.stable_dt > 0.0 {
        stable_dt = min(stable_dt, clock.stable_dt * control.max_growth);
    }
    max_wave_speed = 0.0;

    // The step and the time that remains are each whole seconds in x, and nanoseconds in y.
    let borrow = u32(control.end_nanoseconds < clock.nanoseconds);
    let remaining = vec2u(
        control.end_seconds - clock.seconds - borrow,
        control.end_nanoseconds + borrow * NANOSECONDS - clock.nanoseconds,
    );
    var dt = min(stable_dt, control.max_dt);
    let steps_left = control.last_step - clock.step;
    if control.is_planned != 0u && steps_left > 1u {
        dt = min(dt, (f32(remaining.x) + f32(remaining.y) / 1e9) / f32(steps_left));
    }
    var span = vec2u(u32(dt), clamp(u32(fract(dt) * 1e9), u32(dt < 1.0), NANOSECONDS - 1u));
    if remaining.x < span.x || (remaining.x == span.x && remaining.y < span.y) {
        span = remaining;
    }

    let nanoseconds = clock.nanoseconds + span.y;
    clock.seconds += span.x + nanoseconds / NANOSECONDS;
    clock.nanoseconds = nanoseconds % NANOSECONDS;
    clock.dt = f32(span.x) + f32(span.y) / 1e9;
    clock.stable_dt = stable_dt;
    // Erosion and the other systems run only once in so many steps. Each interval sums the time since their last run.
    clock.erosion_interval = select(clock.erosion_interval, 0.0, clock.step % control.erosion_steps == 0u) + clock.dt;
    clock.coupling_interval =
        select(clock.coupling_interval, 0.0, clock.step % control.coupling_steps == 0u) + clock.dt;
    clock.step += 1u;
}

//! The pace and the quality, behind a queue that is three frames deep.

use std::collections::VecDeque;

use super::brushes::session;
use crate::app::model::{AdaptiveQuality, Pacer, SLOW_FRAME};
use crate::scene::Quality;

const QUEUE_DEPTH: usize = 3;

#[test]
fn a_world_keeps_its_pace_when_its_clock_comes_back_three_frames_late() {
    let mut session =
        session("terrain.cells = [24, 24]\nwater = { pace = 120, rain = 200, gauges = [{ name = 'a', at = [9, 9] }] }");
    session.world.simulate_queue(QUEUE_DEPTH);
    session.playing = true;
    for _ in 0..240 {
        session.update(1.0 / 60.0).unwrap();
        session.world.gpu().wait().unwrap();
    }
    let lagging = session.world.time();
    session.world.finish_steps().unwrap();
    assert!((session.world.time() - lagging - 2.0 * (QUEUE_DEPTH + 1) as f64).abs() < 0.1);
    assert!((session.world.time() / 480.0 - 1.0).abs() < 0.01, "{} s", session.world.time());
    assert_eq!(session.world.gauges().unwrap()[0].times.last().unwrap().floor(), session.world.time().floor());
}

/// A GPU's costs in seconds, and the display that it draws on.
#[derive(Clone, Copy, Debug)]
struct Machine {
    /// A picture at `high` quality with every pixel.
    picture: f64,
    step: f64,
    /// The period of the vertical sync, or 0 if there is none.
    refresh: f64,
}

/// The last 100 of 120 seconds of play.
struct Outcome {
    /// The pace that was reached, as a fraction of the one that was asked for.
    pace: f64,
    mean_frame: f64,
    level_changes: usize,
    quality: Quality,
}

/// Plays on a model of a GPU, whose frames take their cost three frames after they were recorded.
fn play_on(machine: Machine, steps_per_second: f64) -> Outcome {
    let mut pacer = Pacer::new(false);
    let mut adaptive = AdaptiveQuality::new(true);
    let mut queue = VecDeque::from([0.01; QUEUE_DEPTH]);
    let (mut now, mut simulated) = (0.0, 0.0);
    let (mut frames, mut level_changes, mut simulated_before) = (0, 0, 0.0);
    for index in 0.. {
        // Costs vary by 15% either way.
        let cost = queue.pop_front().unwrap() * (0.85 + 0.3 * (0.618_034 * f64::from(index)).fract());
        let elapsed = if machine.refresh > 0.0 { (cost / machine.refresh).ceil() * machine.refresh } else { cost };
        now += elapsed;
        let (seconds, max_steps) = pacer.request(elapsed);
        let steps = ((seconds * steps_per_second).ceil() as u64).clamp(1, max_steps);
        simulated += seconds.min(steps as f64 / steps_per_second);
        pacer.record(elapsed, steps, 1 << 20, simulated);

        let level = (adaptive.quality(), adaptive.pixel_fraction());
        adaptive.record(elapsed);
        let detail = match adaptive.quality() {
            Quality::High => 1.0,
            Quality::Medium => 0.65,
            _ => 0.3,
        };
        queue.push_back(
            machine.picture * detail * (0.1 + 0.9 * f64::from(adaptive.pixel_fraction())) + machine.step * steps as f64,
        );
        if now < 20.0 {
            simulated_before = simulated;
        } else if now < 120.0 {
            frames += 1;
            level_changes += usize::from(level != (adaptive.quality(), adaptive.pixel_fraction()));
        } else {
            break;
        }
    }
    let pace = (simulated - simulated_before) / 100.0;
    Outcome { pace, mean_frame: 100.0 / f64::from(frames), level_changes, quality: adaptive.quality() }
}

#[test]
fn a_gpu_with_room_reaches_the_pace_at_full_quality() {
    for refresh in [0.0, 1.0 / 60.0, 1.0 / 144.0] {
        for (picture, step, steps_per_second) in [(0.004, 1e-4, 3000.0), (0.012, 1e-3, 400.0), (0.02, 2e-3, 100.0)] {
            let machine = Machine { picture, step, refresh };
            let outcome = play_on(machine, steps_per_second);
            assert!((outcome.pace - 1.0).abs() < 0.05, "{machine:?} reached {}", outcome.pace);
            assert!(outcome.quality == Quality::High && outcome.level_changes == 0, "{machine:?}");
        }
    }
}

#[test]
fn a_pace_that_no_gpu_could_reach_costs_no_quality() {
    for refresh in [0.0, 1.0 / 60.0] {
        let outcome = play_on(Machine { picture: 0.008, step: 5e-4, refresh }, 1e6);
        assert!(outcome.quality == Quality::High && outcome.level_changes == 0);
        assert!(outcome.mean_frame < 1.2 * SLOW_FRAME, "frames of {} s", outcome.mean_frame);
    }
}

#[test]
fn on_a_slow_gpu_the_quality_settles_where_frames_meet_their_target() {
    for refresh in [0.0, 1.0 / 60.0] {
        for picture in (0..24).map(|index| 0.03 * 1.12f64.powi(index)) {
            let machine = Machine { picture, step: 2e-3, refresh };
            let outcome = play_on(machine, 30.0);
            assert!(outcome.mean_frame < 1.25 * SLOW_FRAME, "{machine:?}: frames of {} s", outcome.mean_frame);
            // A better level may be tried and given up, ever more rarely.
            assert!(outcome.level_changes <= 4, "{machine:?}: {} changes", outcome.level_changes);
        }
    }
}

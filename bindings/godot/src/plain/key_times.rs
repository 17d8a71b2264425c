//! When to sample a track of an `Animation`, so that straight lines between samples follow it.

use anim_core::{Result, ensure};

/// Samples a second of a track that is cubic or eased.
const CURVE_RATE: f64 = 120.0;

/// The longest such track, in seconds.
pub const MAX_CURVE_SECONDS: f64 = 3600.0;

/// The keys within the clip, and both its ends, where a looping track is between its last key and
/// its first.
pub fn sample_times(keys: &[f64], length: f64, is_curved: bool) -> Result<Vec<f64>> {
    let mut times = vec![0.0, length];
    times.extend(keys.iter().filter(|time| (0.0..length).contains(*time)));
    if is_curved {
        ensure!(
            length <= MAX_CURVE_SECONDS,
            LimitExceeded,
            "a cubic or eased track lasts {length} s; the limit is {MAX_CURVE_SECONDS} s"
        );
        // Each span is divided evenly, so that no sample crowds a key.
        times.sort_by(f64::total_cmp);
        let spans: Vec<_> = times.windows(2).map(|pair| (pair[0], pair[1] - pair[0])).collect();
        for (start, span) in spans {
            let steps = (span * CURVE_RATE).round();
            times.extend((1..steps as u32).map(|step| start + span * f64::from(step) / steps));
        }
    }
    times.sort_by(f64::total_cmp);
    times.dedup_by_key(|time| *time as f32);
    Ok(times)
}

//! What a trace of one character says about its ragdoll.

use anim_physics::{BodyTrace, RagdollState, TraceRow};
use glam::DVec2;
use indexmap::IndexMap;
use serde::Serialize;

/// The fewest and the most rows that the bounce is measured over.
const BOUNCE_ROWS: (usize, usize) = (16, 2048);
const SPIKES: usize = 5;
/// Errors this many seconds apart are separate spikes.
const SPIKE_GAP: f64 = 0.25;
/// Engines let resting shapes sink a little; deeper than this many metres is clipping.
const CLIPPING: f32 = 0.01;
/// A motor at this share of its cap is saturated.
const SATURATED: f32 = 0.98;
/// A frame that takes this many times the median is a hitch.
const HITCH: f32 = 1.5;

/// Lengths are in metres, times in seconds and angles in degrees.
#[derive(Serialize)]
pub struct Measures {
    pub seconds_by_state: IndexMap<&'static str, f32>,
    /// How far the pelvis is below its target, in the normal state.
    pub sag: Option<Spread>,
    pub bounce: Option<Bounce>,
    /// Of each body against its target, while muscles pull.
    pub error: Option<Spread>,
    pub spikes: Vec<Moment>,
    /// The deepest that a shape is under the ground; below 0 if none ever is.
    pub deepest: Option<Moment>,
    pub clipping_share: f32,
    /// By body: the share of powered steps on which an axis is at its cap.
    pub saturation: IndexMap<String, f32>,
    pub step: Option<Spread>,
    pub frame_time: Option<Spread>,
    /// The share of frames, or without frame times of steps, that are hitches.
    pub hitch_share: f32,
}

#[derive(Clone, Copy, Serialize)]
pub struct Spread {
    pub min: f32,
    pub mean: f32,
    pub max: f32,
}

/// The strongest frequency in the sag, once its trend is taken out.
#[derive(Clone, Copy, Serialize)]
pub struct Bounce {
    pub hertz: f32,
    pub amplitude: f32,
}

#[derive(Serialize)]
pub struct Moment {
    pub time: f64,
    pub body: String,
    pub value: f32,
}

impl Measures {
    /// `names` has one entry per body of each row.
    pub fn new(names: &[String], rows: &[TraceRow]) -> Self {
        let mut seconds_by_state = IndexMap::new();
        rows.iter()
            .for_each(|row| *seconds_by_state.entry(row.state.name()).or_default() += row.dt);
        let simulated = rows.iter().filter(|row| row.simulated);
        let powered = rows.iter().filter(|row| is_powered(row));
        let deepest = simulated.clone().max_by(|a, b| depth(a).total_cmp(&depth(b)));
        let saturation = names.iter().enumerate().map(|(index, name)| {
            (name.clone(), share(powered.clone().map(|row| load(&row.bodies[index]) >= SATURATED)))
        });
        let frame_times = rows.iter().filter_map(|row| row.frame_time);
        let mut paces: Vec<f32> = frame_times.clone().collect();
        if paces.is_empty() {
            paces.extend(rows.iter().map(|row| row.dt));
        }
        paces.sort_by(f32::total_cmp);
        Self {
            seconds_by_state,
            sag: spread(rows.iter().filter(|row| is_standing(row)).map(sag)),
            bounce: bounce(rows),
            error: spread(
                powered.clone().flat_map(|row| &row.bodies).map(|body| body.error.to_degrees()),
            ),
            spikes: spikes(names, powered.clone()),
            deepest: deepest.map(|row| Moment {
                time: row.time,
                body: names[row.lowest_body].clone(),
                value: depth(row),
            }),
            clipping_share: share(simulated.map(|row| depth(row) > CLIPPING)),
            saturation: saturation.collect(),
            step: spread(rows.iter().map(|row| row.dt)),
            frame_time: spread(frame_times),
            hitch_share: share(paces.iter().map(|pace| *pace > HITCH * paces[paces.len() / 2])),
        }
    }
}

pub fn is_powered(row: &TraceRow) -> bool {
    row.simulated && !row.state.is_limp()
}

fn is_standing(row: &TraceRow) -> bool {
    row.simulated && row.state == RagdollState::Normal
}

pub fn sag(row: &TraceRow) -> f32 {
    row.pelvis_target.y - row.pelvis.y
}

pub fn depth(row: &TraceRow) -> f32 {
    row.ground - row.lowest
}

/// The share of its cap that a motor's busiest axis applied.
pub fn load(body: &BodyTrace) -> f32 {
    if body.max_torque > 0.0 { body.torque.abs().max_element() / body.max_torque } else { 0.0 }
}

/// The largest error of a row, in degrees, and the index of its body.
pub fn worst_error(row: &TraceRow) -> (f32, usize) {
    let errors = row.bodies.iter().map(|body| body.error.to_degrees());
    errors.zip(0..).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
}

fn spread(values: impl Iterator<Item = f32> + Clone) -> Option<Spread> {
    let mean = values.clone().map(f64::from).sum::<f64>() / values.clone().count() as f64;
    Some(Spread {
        min: values.clone().reduce(f32::min)?,
        mean: mean as f32,
        max: values.reduce(f32::max)?,
    })
}

fn share(flags: impl Iterator<Item = bool> + Clone) -> f32 {
    flags.clone().filter(|&flag| flag).count() as f32 / flags.count().max(1) as f32
}

fn spikes<'a>(names: &[String], rows: impl Iterator<Item = &'a TraceRow>) -> Vec<Moment> {
    let mut worst: Vec<_> = rows.map(|row| (worst_error(row), row.time)).collect();
    worst.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
    let mut spikes: Vec<Moment> = Vec::new();
    for ((value, body), time) in worst {
        if spikes.len() < SPIKES && spikes.iter().all(|spike| (spike.time - time).abs() > SPIKE_GAP)
        {
            spikes.push(Moment { time, body: names[body].clone(), value });
        }
    }
    spikes
}

/// Over the longest stretch of standing. It takes the sag rather than the height, in which the
/// animation's own bobbing would hide a ringing anchor.
fn bounce(rows: &[TraceRow]) -> Option<Bounce> {
    let stretch = rows.split(|row| !is_standing(row)).max_by_key(|stretch| stretch.len())?;
    let stretch = &stretch[stretch.len().saturating_sub(BOUNCE_ROWS.1)..];
    let (count, seconds) = (stretch.len(), stretch.iter().map(|row| row.dt).sum::<f32>());
    if count < BOUNCE_ROWS.0 || seconds <= 0.0 {
        return None;
    }
    let middle = (count - 1) as f64 / 2.0;
    let points =
        stretch.iter().zip(0..).map(|(row, x)| (f64::from(x) - middle, f64::from(sag(row))));
    let mean = points.clone().map(|(_, y)| y).sum::<f64>() / count as f64;
    let slope = points.clone().map(|(x, y)| x * y).sum::<f64>()
        / points.clone().map(|(x, _)| x * x).sum::<f64>();
    let level: Vec<f64> = points.map(|(x, y)| y - mean - slope * x).collect();

    let turn = |step: usize| DVec2::from_angle(std::f64::consts::TAU * step as f64 / count as f64);
    let circle: Vec<DVec2> = (0..count).map(turn).collect();
    let bins = (1..=count / 2).map(|cycles| {
        let sum: DVec2 =
            level.iter().enumerate().map(|(at, y)| circle[at * cycles % count] * *y).sum();
        // Every bin but the highest has a mirror image, which holds half of its amplitude.
        let images = if 2 * cycles == count { 1.0 } else { 2.0 };
        Bounce {
            hertz: cycles as f32 / seconds,
            amplitude: (images * sum.length() / count as f64) as f32,
        }
    });
    bins.max_by(|a, b| a.amplitude.total_cmp(&b.amplitude))
}

//! A trace as a stack of charts over time.

use anim_physics::{RagdollState, TraceRow};
use glam::{UVec2, Vec3};

use super::measures::{depth, is_powered, load, sag, worst_error};
use crate::picture::Image;

const SIZE: UVec2 = UVec2::new(900, 110);
/// Rows of pixels kept for the title.
const TOP: u32 = 16;

/// Draws rows that are in order of time, of which there is at least one.
pub fn plot(rows: &[TraceRow]) -> Image {
    let powered =
        |value: fn(&TraceRow) -> f32| move |row: &TraceRow| is_powered(row).then(|| value(row));
    let charts = [
        chart("pelvis height, m", rows, |row| row.simulated.then_some(row.pelvis.y - row.ground)),
        chart("sag, mm", rows, powered(|row| sag(row) * 1e3)),
        chart("worst error, degrees", rows, powered(|row| worst_error(row).0)),
        chart("lowest point, mm", rows, |row| row.simulated.then(|| depth(row) * -1e3)),
        chart(
            "busiest motor, % of its cap",
            rows,
            powered(|row| row.bodies.iter().map(load).fold(0.0, f32::max) * 1e2),
        ),
        chart("frame time, ms", rows, |row| Some(row.frame_time.unwrap_or(row.dt) * 1e3)),
    ];
    let (start, end) = (rows[0].time, rows[rows.len() - 1].time);
    let mut sheet = Image::sheet(&charts, 1);
    sheet.label(&format!(
        "{:52}{start:.2} to {end:.2} s; yellow stagger, red down, blue rising",
        ""
    ));
    sheet
}

fn chart(title: &str, rows: &[TraceRow], value: impl Fn(&TraceRow) -> Option<f32>) -> Image {
    let values = rows.iter().filter_map(&value);
    let (low, high) = (values.clone().fold(0.0, f32::min), values.fold(0.0, f32::max));
    let pixel = |value: f32| {
        let down = ((high - value) / (high - low).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        TOP + (down * (SIZE.y - TOP - 2) as f32) as u32
    };
    let (start, span) = (rows[0].time, rows[rows.len() - 1].time - rows[0].time);
    let row_at = |x: u32| {
        let time = start + span * f64::from(x) / f64::from(SIZE.x);
        rows.partition_point(|row| row.time <= time).saturating_sub(1)
    };
    // Each column covers all the rows that fall in it, so that no spike is lost.
    let columns: Vec<_> = (0..SIZE.x)
        .map(|x| {
            let covered = &rows[row_at(x)..=row_at(x + 1)];
            let ys = covered.iter().filter_map(&value).map(pixel);
            (covered[0].state, ys.clone().min().zip(ys.max()))
        })
        .collect();
    let mut image = Image::from_fn(SIZE, |at| match columns[at.x as usize] {
        _ if at.y < TOP => Vec3::splat(0.8),
        (_, Some((top, bottom))) if (top..=bottom + 1).contains(&at.y) => Vec3::new(0.0, 0.03, 0.2),
        _ if at.y == pixel(0.0) => Vec3::splat(0.45),
        (RagdollState::Normal, _) => Vec3::splat(0.97),
        (RagdollState::Stagger, _) => Vec3::new(1.0, 0.92, 0.55),
        (RagdollState::GettingUp, _) => Vec3::new(0.7, 0.85, 1.0),
        _ => Vec3::new(1.0, 0.72, 0.68),
    });
    image.label(&format!("{title}: {low:.2} to {high:.2}"));
    image
}

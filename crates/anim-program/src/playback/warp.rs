//! A clip's root motion, bent towards the target of a `motion_warp` node above it.

use anim_core::glam::DVec3;
use anim_ik::{Displacement, MotionWarp};

use super::{EventId, Playback, PlayedClip, RootMotion, Wrap};

/// Where a span is to end, in the character's frame before this step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WarpTarget {
    pub span: Option<EventId>,
    pub position: Option<DVec3>,
    pub yaw: Option<f64>,
    pub is_vertical: bool,
}

impl WarpTarget {
    /// As the input of a mirror sees it.
    pub fn reflected(self, normal: DVec3) -> Self {
        let position = self.position.map(|position| position.reflect(normal));
        Self { position, yaw: self.yaw.map(|yaw| -yaw), ..self }
    }

    /// The motion of a step forwards from one clip time to another, or `None` if it meets no span.
    pub(super) fn bend(
        &self,
        playback: &Playback,
        clip: &PlayedClip,
        [from, to]: [f64; 2],
    ) -> Option<RootMotion> {
        let [start, end] = self.span_within(playback, clip, [from, to])?;
        let (enters, leaves) = (start.max(from), end.min(to));
        let between = |from: f64, to: f64| {
            clip.root.as_ref().map_or(RootMotion::NONE, |root| root.between(from, to))
        };
        let displacement = |RootMotion { translation, yaw }| Displacement { translation, yaw };
        let (before, mut step) = (between(from, enters), between(enters, leaves));
        let warp = MotionWarp {
            step: displacement(step),
            remaining: displacement(between(enters, end)),
            seconds: leaves - enters,
            seconds_left: end - enters,
        };
        let target = before.to(RootMotion {
            translation: self.position.unwrap_or_default(),
            yaw: self.yaw.unwrap_or_default(),
        });
        if self.position.is_some() {
            let height =
                if self.is_vertical { target.translation } else { warp.remaining.translation };
            step.translation = warp.translation_to(target.translation.with_y(height.y));
        }
        if self.yaw.is_some() {
            step.yaw = warp.yaw_to(target.yaw);
        }
        Some(before.then(step).then(between(leaves, to)))
    }

    fn span_within(
        &self,
        playback: &Playback,
        clip: &PlayedClip,
        [from, to]: [f64; 2],
    ) -> Option<[f64; 2]> {
        let last = playback.start + playback.length;
        let meets = |&[start, end]: &[f64; 2]| start.max(from) < end.min(to);
        let Some(name) = self.span else {
            let is_whole = playback.wrap == Wrap::Clamp && clip.root.is_some();
            return is_whole.then_some([playback.start, last]).filter(meets);
        };
        let spans = clip.events.spans.iter().filter(|span| span.name == name);
        spans.map(|span| [span.time, span.other_end.min(last)]).find(meets)
    }
}

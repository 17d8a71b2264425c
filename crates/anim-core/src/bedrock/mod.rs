//! All that this crate knows of Bedrock and GeckoLib: Molang, and clips that are Euler curves.
//!
//! The rest of the crate sees only `Curves`, which a clip may carry beside its frames, and a
//! joint's rest angles. The importer and the graph use [`euler`] and [`molang`].

pub mod euler;
pub mod molang;
mod stored;

use std::sync::Arc;

use self::euler::EulerClip;
use self::molang::{Machine, Moment};
use crate::baked::{Reader, Writer};
use crate::source::SourceClip;
use crate::{BonePose, Clip, JointId, Result, Skeleton, Transform, ensure};

/// What a compiled clip keeps of the curves that it was made from. Most clips have none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curves {
    clip: Option<Arc<EulerClip>>,
    /// The frames only sketch the curves, so poses come from those.
    is_live: bool,
}

impl Curves {
    pub fn write(&self, out: &mut Writer) {
        out.option(self.clip.as_deref(), stored::write);
        out.flag(self.is_live);
    }

    pub fn read(input: &mut Reader, skeleton: &Skeleton) -> Result<Self> {
        let clip = input.option(|input| stored::read(input, skeleton).map(Arc::new))?;
        let is_live = input.flag()?;
        ensure!(clip.is_some() || !is_live, BadData, "its Euler curves are missing");
        Ok(Self { clip, is_live })
    }
}

impl Clip {
    /// Whether it has no end, as a Bedrock clip without a length or timed keys. Its time is never
    /// wrapped or clamped, and [`Clip::duration`] only reaches to its last event.
    #[inline]
    pub fn is_endless(&self) -> bool {
        self.euler().is_some_and(|curves| curves.source().is_endless)
    }

    /// Whether its Molang or its Euler curves run for every pose, as frames cannot stand for them.
    /// It still has frames, made with every query at 0, for [`Clip::to_source`].
    #[inline]
    pub fn is_live(&self) -> bool {
        self.curves.is_live
    }

    /// The curves of a Bedrock clip, live or not.
    #[doc(hidden)]
    #[inline]
    pub fn euler(&self) -> Option<&Arc<EulerClip>> {
        self.curves.clip.as_ref()
    }

    /// Keeps the curves of the source that it was just compiled from. Those that were made for
    /// another skeleton give way to the keys that were moved here.
    pub(crate) fn keep_curves(&mut self, source: &SourceClip) {
        if let Some(curves) = source.euler.as_ref().filter(|curves| curves.fits(&self.skeleton)) {
            let error = euler::stands_for(self, curves);
            self.error = error.unwrap_or_default();
            self.curves = Curves { clip: Some(Arc::clone(curves)), is_live: error.is_none() };
        }
    }

    /// [`Clip::to_source`], with its curves.
    pub(crate) fn to_source_with_curves(&self) -> SourceClip {
        SourceClip { euler: self.euler().cloned(), ..self.to_source() }
    }

    /// One joint at a time, if the clip is live.
    #[inline]
    pub(crate) fn live_joint(&self, joint: JointId, time: f64) -> Option<Transform> {
        self.live_at(time).map(|(curves, moment)| curves.joint(&self.skeleton, moment, joint))
    }

    /// Makes the pose at a time if the clip is live, and says whether it is.
    #[inline]
    pub(crate) fn live_pose(&self, time: f64, pose: &mut BonePose) -> bool {
        let live = self.live_at(time);
        live.map(|(curves, moment)| curves.pose(&mut Machine::new(moment), pose)).is_some()
    }

    #[inline]
    fn live_at(&self, time: f64) -> Option<(&EulerClip, Moment)> {
        let curves = self.euler().filter(|_| self.is_live())?;
        let time = if self.is_endless() { time } else { time.clamp(0.0, self.duration()) };
        Some((curves, Moment::at(time)))
    }
}

impl SourceClip {
    pub(crate) fn is_endless(&self) -> bool {
        self.euler.as_ref().is_some_and(|curves| curves.source().is_endless)
    }

    /// Makes its curves begin this many seconds in.
    pub(crate) fn trim_curves(&mut self, start: f64) {
        self.euler = self.euler.take().map(|curves| curves.trimmed(start).into());
    }

    /// Leaves the clip to its keys, so that more keys can close its loop.
    pub(crate) fn drop_curves(&mut self) -> Result<()> {
        ensure!(
            self.euler.as_ref().is_none_or(|curves| curves.can_be_baked()),
            InvalidArgument,
            "clip {:?} runs Molang as it plays, so keys cannot close its loop",
            self.name
        );
        self.euler = None;
        Ok(())
    }
}

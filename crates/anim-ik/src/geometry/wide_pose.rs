//! Eight poses, read a joint at a time.

use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use anim_core::{BonePose, JointId};

use super::{Local, Poses, Rotor, Vector};

pub(crate) struct WidePose<'a, L> {
    pub lanes: L,
    pub poses: [&'a BonePose; LANES],
}

impl<L: Lanes> Poses<f32x8<L>> for WidePose<'_, L> {
    #[inline(always)]
    fn local(&self, joint: JointId) -> Local<f32x8<L>> {
        let mut rows = ([Row::ZERO; 3], [Row::ZERO; 4], [Row::ZERO; 3]);
        // Its own function, or each of many callers would hold a copy; and wide, so that the loads
        // below are served from its stores.
        #[inline(never)]
        fn gather<L: Lanes>(
            pose: &WidePose<L>,
            joint: JointId,
            rows: &mut ([Row; 3], [Row; 4], [Row; 3]),
        ) {
            pose.lanes.vectorize(
                #[inline(always)]
                || BonePose::gather(&pose.poses, joint, rows),
            );
        }
        gather(self, joint, &mut rows);
        let ([tx, ty, tz], [sx, sy, sz]) =
            (lanes::load(self.lanes, &rows.0), lanes::load(self.lanes, &rows.2));
        let [x, y, z, w] = lanes::load(self.lanes, &rows.1);
        let rotation = Rotor { v: Vector::new(x, y, z), w };
        Local { translation: Vector::new(tx, ty, tz), rotation, scale: Vector::new(sx, sy, sz) }
    }
}

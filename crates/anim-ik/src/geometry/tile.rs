//! Up to eight poses, read and written a joint at a time. Spare lanes repeat the last pose.

use anim_core::glam::{Quat, Vec3};
use anim_core::lanes::{self, LANES, Lanes, Row, f32x8};
use anim_core::{BonePose, JointId, PoseLanes, each};

use super::{Local, Poses, PosesMut, Quaternion, Real, Vector};

pub(crate) type Mask<L> = <f32x8<L> as Real>::Mask;

/// Evaluates an expression in a function of its own, which keeps the instruction set. One huge
/// function would be slow to compile, and would hold a copy of each step for each use.
macro_rules! apart {
    ($lanes:expr, $body:expr) => {
        $crate::geometry::run_apart(
            $lanes,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use apart;

#[inline(never)]
pub(crate) fn run_apart<L: Lanes, R>(lanes: L, body: impl FnOnce() -> R) -> R {
    lanes.vectorize(body)
}

/// Something that has a pose to solve.
pub(crate) trait Posed {
    fn pose(&self) -> &BonePose;
    fn pose_mut(&mut self) -> &mut BonePose;
}

/// One to eight characters, one in each lane.
pub(crate) struct Tile<'t, L, P> {
    pub lanes: L,
    pub members: &'t mut [P],
}

pub(crate) struct WidePose<'a, L>(L, PoseLanes<'a>);

impl<L: Lanes, P> Tile<'_, L, P> {
    #[inline(always)]
    pub fn zero(&self) -> f32x8<L> {
        lanes::splat(self.lanes, 0.0)
    }

    /// `N` numbers of each character; `read` also gets its lane.
    #[inline(always)]
    pub fn gather<const N: usize>(&self, read: impl Fn(usize, &P) -> [f32; N]) -> [f32x8<L>; N] {
        let mut rows = [Row::ZERO; N];
        for lane in 0..LANES {
            let index = lane.min(self.members.len() - 1);
            let numbers = read(index, &self.members[index]);
            for component in 0..N {
                rows[component].0[lane] = numbers[component];
            }
        }
        lanes::load(self.lanes, &rows)
    }

    /// Hands each character its `N` numbers.
    #[inline(always)]
    pub fn scatter<const N: usize>(
        &mut self,
        values: [f32x8<L>; N],
        mut write: impl FnMut(&mut P, [f32; N]),
    ) {
        let mut rows = [Row::ZERO; N];
        lanes::store(values, &mut rows);
        for (lane, member) in self.members.iter_mut().take(LANES).enumerate() {
            write(member, each!(N, component => rows[component].0[lane]));
        }
    }
}

impl<L: Lanes, P: Posed> PosesMut<f32x8<L>> for Tile<'_, L, P> {
    #[inline(always)]
    fn read(&self) -> impl Poses<f32x8<L>> {
        let last = self.members.len() - 1;
        WidePose(self.lanes, PoseLanes::new(each!(LANES, i => self.members[i.min(last)].pose())))
    }

    #[inline(always)]
    fn turn(&mut self, joint: JointId, rotation: Quaternion<f32x8<L>>, mask: Mask<L>) {
        #[inline(never)]
        fn write(members: &mut [impl Posed], joint: JointId, [x, y, z, w, flag]: &[Row; 5]) {
            for (lane, member) in members.iter_mut().take(LANES).enumerate() {
                if flag.0[lane] > 0.0 {
                    let rotation = Quat::from_xyzw(x.0[lane], y.0[lane], z.0[lane], w.0[lane]);
                    member.pose_mut().set_rotation(joint, rotation);
                }
            }
        }
        let (Quaternion { v, w }, mut rows) = (rotation, [Row::ZERO; 5]);
        let flag = w.constant(1.0).zero_unless(mask & rotation.is_finite());
        lanes::store([v.x, v.y, v.z, w, flag], &mut rows);
        write(self.members, joint, &rows);
    }

    #[inline(always)]
    fn shift(&mut self, joint: JointId, v: Vector<f32x8<L>>, mask: Mask<L>) {
        let flag = v.x.constant(1.0).zero_unless(mask & v.is_finite());
        self.scatter([v.x, v.y, v.z, flag], |member, [x, y, z, flag]| {
            if flag > 0.0 {
                member.pose_mut().set_translation(joint, Vec3::new(x, y, z));
            }
        });
    }
}

impl<L: Lanes> Poses<f32x8<L>> for WidePose<'_, L> {
    #[inline(always)]
    fn local(&self, joint: JointId) -> Local<f32x8<L>> {
        // Its own function, or each of many callers would hold a copy.
        #[inline(never)]
        fn local<L: Lanes>(WidePose(l, poses): &WidePose<L>, joint: JointId) -> Local<f32x8<L>> {
            l.vectorize(
                #[inline(always)]
                || {
                    let ([tx, ty, tz], [x, y, z, w], [sx, sy, sz]) = poses.joint(*l, joint);
                    let (translation, scale) = (Vector::new(tx, ty, tz), Vector::new(sx, sy, sz));
                    Local {
                        translation,
                        rotation: Quaternion { v: Vector::new(x, y, z), w },
                        scale,
                    }
                },
            )
        }
        local(self, joint)
    }
}

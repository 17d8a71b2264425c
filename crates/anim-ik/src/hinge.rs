//! The geometry of two bones, in the frame of the upper one's parent, for one character or eight.
//! Whatever scale or mirror lies above that frame cannot disturb it.

use anim_core::JointId;
use anim_core::glam::Vec3;

use crate::geometry::{Frame, Local, Poses, Quaternion, Real, Vector};

/// Under this sine of its bend, about 9 degrees, a limb is too straight to show its own plane.
const STRAIGHT_SINE: f32 = 0.15;
/// Passes at the bend when non-uniform scale inside the limb makes its lengths depend on it.
const STRETCH_PASSES: usize = 24;

/// Two bones as they are posed. "Knee" stands for an elbow too.
#[derive(Clone, Copy)]
pub(crate) struct Hinge<T = f32> {
    pub upper: Local<T>,
    pub lower: Local<T>,
    /// From the lower joint's parent to just inside the upper joint's rotation.
    link: Frame<T>,
    /// Hip to knee, and knee to end, in the frame of the lower joint's parent.
    bones: [Vector<T>; 2],
}

/// New rotations for the upper and lower joints.
#[derive(Clone, Copy)]
pub(crate) struct BentLimb<T = f32> {
    pub upper: Quaternion<T>,
    pub lower: Quaternion<T>,
    /// Hip to end.
    pub span: Vector<T>,
    /// The way that the knee points, even if the limb is straight.
    pub knee: Vector<T>,
}

impl<T: Real> Hinge<T> {
    /// `end` is a point of the lower joint's frame.
    #[inline(always)]
    pub fn read(
        poses: &impl Poses<T>,
        (upper, between, lower): (JointId, &[JointId], JointId),
        end: Vector<T>,
    ) -> Self {
        let (upper, lower) = (poses.local(upper), poses.local(lower));
        let link = upper.scale_frame().down(poses, between);
        let thigh = match between {
            [] => lower.translation,
            _ => link.basis.inverse().apply(link.point(lower.translation)),
        };
        Self { upper, lower, link, bones: [thigh, lower.direction(end)] }
    }

    /// Hip to end.
    #[inline(always)]
    pub fn span(&self) -> Vector<T> {
        self.outward(self.bones[0] + self.bones[1])
    }

    /// Takes a direction of the lower joint's frame to that of the upper joint's parent.
    #[inline(always)]
    pub fn lower_direction(&self, direction: Vector<T>) -> Vector<T> {
        self.outward(self.lower.direction(direction))
    }

    /// The distance from hip to end of the limb when it is straight.
    #[inline(always)]
    pub fn reach(&self) -> T {
        let [thigh, shin] = self.bones;
        let along = thigh.normalize_or(shin.normalize_or(thigh));
        self.link.basis.apply(along).length() * (thigh.length() + shin.length())
    }

    /// The rotation of the lower joint's frame, were the two joints to have these.
    #[inline(always)]
    pub fn lower_rotation(&self, upper: Quaternion<T>, lower: Quaternion<T>) -> Quaternion<T> {
        upper * self.link.rotation * self.lower.with_signs(lower)
    }

    /// Puts the end at `distance` from the hip along the unit vector `toward`, or as near as it
    /// goes. A straight limb bends its knee along `hint`, given in the lower joint's parent's frame.
    #[inline(always)]
    pub fn solve(&self, toward: Vector<T>, distance: T, hint: Vec3) -> BentLimb<T> {
        let [thigh, shin] = self.bones;
        let (thigh_length, shin_length) = (thigh.length(), shin.length());
        let along = thigh.normalize_or(shin.normalize_or(Vector::constant(distance, Vec3::NEG_Y)));
        let shin_unit = shin.normalize_or(along);
        let bend = shin_unit.across(along);
        let old_sine = bend.length();
        let straightness = (old_sine * (1.0 / STRAIGHT_SINE)).complement().positive_part();
        let spare = along.perpendicular().normalize_or(along);
        let hinted = (-Vector::constant(distance, hint)).across(along);
        let hinted =
            Vector::select(hinted.length_squared().above(1e-6), hinted.normalize_or(spare), spare);

        // The law of cosines holds in the frame where the knee turns. Its unit of length differs
        // from the parent's, by a factor that one pass finds unless the scale is non-uniform.
        let mut inner = distance / self.link.basis.apply(along).length();
        let squares = thigh_length * thigh_length + shin_length * shin_length;
        let mut passes = 0;
        let (side, new_shin, span) = loop {
            let cosine =
                ((inner * inner - squares) / (thigh_length * shin_length * 2.0)).within(-1.0, 1.0);
            let sine = (cosine * cosine).complement().sqrt();
            // The hint counts only for the bend that is added, so a limb on its target stays as it is.
            let side = bend + hinted * ((sine - old_sine).positive_part() * straightness);
            let side = Vector::select(
                side.length_squared().above(1e-10),
                side.across(along).normalize_or(hinted),
                hinted,
            );
            let new_shin = along * cosine + side * sine;
            let span = thigh + new_shin * shin_length;
            let wanted = span.length() * distance / self.link.basis.apply(span).length();
            let is_off = (inner * 1e-5).less((wanted - inner).abs());
            passes += 1;
            if passes == STRETCH_PASSES || !T::any(is_off) {
                break (side, new_shin, span);
            }
            inner = T::select(is_off, wanted, inner);
        };
        let axis = along.cross(side);
        let lower = Quaternion::arc_or(shin_unit, new_shin, axis) * self.lower.rotation;

        // Back onto the old line within the bend plane first, so that the swing keeps the plane.
        let floor = squares * 1e-10;
        let old_span = thigh + shin;
        let old_line = Vector::select(floor.less(old_span.length_squared()), old_span, side);
        let new_line = Vector::select(floor.less(span.length_squared()), span, side);
        let knee = self.link.basis.apply(new_line.cross(axis));
        let old_line = self.outward(old_line).normalize_or(toward);
        let normal = self.outward(axis);
        let level = Quaternion::arc_or(
            self.outward(new_line).normalize_or(toward),
            old_line,
            normal.across(old_line),
        );
        let upper = (Quaternion::arc(old_line, toward) * level * self.upper.rotation).normalize();
        let span = upper.apply(self.link.basis.apply(span));
        BentLimb { upper, lower: lower.normalize(), span, knee: upper.apply(knee) }
    }

    #[inline(always)]
    fn outward(&self, direction: Vector<T>) -> Vector<T> {
        self.upper.rotation.apply(self.link.basis.apply(direction))
    }
}

//! An orthographic camera. It has no near plane, so it frames a rig of any size alike.

use clap::ValueEnum;
use glam::{Quat, Vec2, Vec3, vec3};

/// Where the camera stands, for a character that faces +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum View {
    /// In front and to one side
    #[default]
    Corner,
    /// On +Z, which shows the ground's profile
    Front,
    /// On +X
    Side,
    /// On -Z
    Back,
    /// Above
    Top,
}

impl View {
    /// From the camera's axes (right, up, backwards) to the world's.
    pub fn rotation(self) -> Quat {
        let (yaw, pitch): (f32, f32) = match self {
            Self::Corner => (40.0, 18.0),
            Self::Front => (0.0, 8.0),
            Self::Side => (90.0, 8.0),
            Self::Back => (180.0, 8.0),
            Self::Top => (0.0, 80.0),
        };
        Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians())
    }
}

/// A box with the axes of its points.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    /// The box around the points that are finite, or the origin if none is.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let boxes = points.into_iter().filter(|p| p.is_finite()).map(|p| (p, p));
        let (low, high) = boxes.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        Self { low, high }
    }

    pub fn centre(&self) -> Vec3 {
        0.5 * (self.low + self.high)
    }

    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// From its axes (right, up, backwards) to the world's.
    pub rotation: Quat,
    /// The point of the world in the middle of the picture.
    pub focus: Vec3,
    /// The width and height that the picture covers, in world units.
    pub extent: Vec2,
}

impl Camera {
    /// A camera whose picture has this shape and holds all the points.
    pub fn framing(rotation: Quat, points: impl IntoIterator<Item = Vec3>, shape: Vec2) -> Self {
        let bounds = Bounds::of(points.into_iter().map(|point| rotation.inverse() * point));
        let extent = fit(bounds.size().truncate(), shape);
        Self { rotation, focus: rotation * bounds.centre(), extent }
    }

    /// One camera per shot, all at one scale. They stand still if the action stays in one place,
    /// and otherwise follow it. A shot is its bounds in the camera's axes.
    pub fn following(
        rotation: Quat,
        shots: &[Bounds],
        shape: Vec2,
        steadiness: usize,
    ) -> Vec<Self> {
        let around = |focus: &dyn Fn(usize) -> Vec3| {
            let focuses: Vec<Vec3> = (0..shots.len()).map(focus).collect();
            let corners = shots.iter().zip(&focuses).flat_map(|(b, f)| [b.low - *f, b.high - *f]);
            let reach = Bounds::of(corners);
            let extent = fit(reach.size().truncate(), shape);
            let camera =
                |at: &Vec3| Self { rotation, focus: rotation * (*at + reach.centre()), extent };
            (extent.y, focuses.iter().map(camera).collect())
        };
        let still = around(&|_| Vec3::ZERO);
        let moving = around(&|shot| {
            let reach = steadiness.min(shot).min(shots.len() - 1 - shot);
            let near = &shots[shot - reach..=shot + reach];
            near.iter().map(Bounds::centre).sum::<Vec3>() / near.len() as f32
        });
        if still.0 < 1.35 * moving.0 { still.1 } else { moving.1 }
    }

    pub fn to_eye(self) -> Vec3 {
        self.rotation * Vec3::Z
    }

    /// The light stays high over the camera's left shoulder, so that every view is lit.
    pub fn to_light(self) -> Vec3 {
        let right = self.rotation * Vec3::X;
        (Vec3::Y * 1.5 - right * 0.6 + right.cross(Vec3::Y) * 0.8).normalize()
    }

    /// X and Y from 0 to 1 across the picture, starting top left, and Z growing with distance.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.rotation.inverse() * (point - self.focus);
        vec3(0.5 + seen.x / self.extent.x, 0.5 - seen.y / self.extent.y, -seen.z)
    }
}

/// The smallest extent of this shape that holds `size` and a margin.
fn fit(size: Vec2, shape: Vec2) -> Vec2 {
    let scale = 1.14 * (size / shape).max_element();
    if scale > 0.0 && scale.is_finite() { shape * scale } else { shape / shape.y }
}

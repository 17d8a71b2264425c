//! Hits, and the kinds of harm that they do.

use anim_core::{JointId, Result, ensure, names};
use glam::Vec3;

use crate::limits::MAX_QUANTITY;

/// A kind of hit. Start from a preset and change what you need.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The impulse that [`Hit::along`] gives it, in N·s.
    pub impulse: f32,
    /// How much [`Hit::along`] tilts that impulse upwards: this is added to its unit direction.
    pub lift: f32,
    /// The share of its strength that the struck body loses, in 0..=1.
    pub weakening: f32,
    /// The loss fades out over this many joints around that body.
    pub spread: u32,
    /// Strength regained per second.
    pub recovery: f32,
    /// The chance of a knock-down, in 0..=1.
    pub knock_down_chance: f32,
}

impl Impact {
    /// A flinch of one limb.
    pub const BULLET: Self = Self::preset(1.2, 0.0, 0.85, 1, 0.4, 0.05);
    /// A heavier flinch.
    pub const ARROW: Self = Self::preset(3.6, 0.0, 0.88, 1, 0.3, 0.1);
    /// On the trunk, a stagger.
    pub const MELEE: Self = Self::preset(9.0, 0.0, 0.88, 2, 0.3, 0.15);
    /// A stagger, and often a fall.
    pub const SHOTGUN: Self = Self::preset(8.0, 0.05, 0.92, 3, 0.25, 0.4);
    /// Nearly always a fall.
    pub const EXPLOSION: Self = Self::preset(40.0, 0.4, 1.0, 99, 0.15, 0.95);
    /// A push that weakens nothing. Only its impulse can upset the character.
    pub const SHOVE: Self = Self::preset(100.0, 0.0, 0.0, 0, 0.4, 0.0);

    const fn preset(
        impulse: f32,
        lift: f32,
        weakening: f32,
        spread: u32,
        recovery: f32,
        chance: f32,
    ) -> Self {
        Self { impulse, lift, weakening, spread, recovery, knock_down_chance: chance }
    }

    /// The preset with this name, in lower case.
    pub fn named(name: &str) -> Result<Self> {
        let presets = [
            ("bullet", Self::BULLET),
            ("arrow", Self::ARROW),
            ("melee", Self::MELEE),
            ("shotgun", Self::SHOTGUN),
            ("explosion", Self::EXPLOSION),
            ("shove", Self::SHOVE),
        ];
        let all = presets.iter().map(|(name, _)| *name);
        Ok(presets[names::find(all, name, "impact", "the presets")?].1)
    }
}

/// One hit on one body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that carries this joint takes the hit.
    pub joint: JointId,
    /// In N·s, in the world.
    pub impulse: Vec3,
    /// Where it lands, in the world; the body's centre of mass if `None`.
    pub point: Option<Vec3>,
    /// What it does to the muscles.
    pub impact: Impact,
}

impl Hit {
    /// A hit with an impulse of your own, in N·s.
    pub fn new(joint: JointId, impulse: Vec3, impact: Impact) -> Self {
        Self { joint, impulse, point: None, impact }
    }

    /// A hit with the impact's own impulse. `direction` need not have unit length.
    pub fn along(joint: JointId, direction: Vec3, impact: Impact) -> Self {
        let direction = (direction.normalize_or_zero() + Vec3::Y * impact.lift).normalize_or_zero();
        Self::new(joint, direction * impact.impulse, impact)
    }

    /// An error unless every number is in range.
    pub fn check(&self) -> Result<()> {
        for (name, vector) in [("impulse", self.impulse), ("point", self.point.unwrap_or_default())]
        {
            let is_sound = vector.abs().cmple(Vec3::splat(MAX_QUANTITY)).all();
            ensure!(
                is_sound,
                InvalidArgument,
                "the hit's {name} {vector} is not finite, or is past {MAX_QUANTITY:e}"
            );
        }
        let Impact { weakening, recovery, knock_down_chance, .. } = self.impact;
        for (name, value) in [("weakening", weakening), ("knock_down_chance", knock_down_chance)] {
            ensure!(
                (0.0..=1.0).contains(&value),
                InvalidArgument,
                "the hit's {name} {value} is outside 0..=1"
            );
        }
        ensure!(
            recovery > 0.0 && recovery.is_finite(),
            InvalidArgument,
            "the hit's recovery {recovery} is not positive"
        );
        Ok(())
    }
}

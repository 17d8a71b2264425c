//! The numbers that shape a ragdoll's behaviour.

use anim_core::{Result, ensure, names};

#[cfg(feature = "json")]
use crate::json;
use crate::stored::declared;

/// Declares each number once, with its default and its range.
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident = $default:expr, $range:expr;)*) => {
        /// How a ragdoll behaves. All of it can change on a live character. Rates are per second.
        /// Lengths and speeds are for a human's leg, and grow with the rig.
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[cfg_attr(feature = "json", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "json", serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        pub struct Tuning {
            /// Keeps the bodies in the world and shown at all times. Otherwise a character is only
            /// animated until something hits it.
            pub always_simulated: bool,
            /// Lets hits knock the character down. Without it they stagger it at worst.
            pub can_fall: bool,
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { always_simulated: false, can_fall: true, $($name: $default,)* }
            }
        }

        declared!(Tuning { always_simulated, can_fall, $($name),* });

        impl Tuning {
            /// Changes the field of this name, if the value is in its range. A switch is off at 0.
            pub fn set(&mut self, name: &str, value: f32) -> Result<()> {
                let mut changed = *self;
                match name {
                    "always_simulated" => changed.always_simulated = value != 0.0,
                    "can_fall" => changed.can_fall = value != 0.0,
                    $(stringify!($name) => changed.$name = value,)*
                    _ => {
                        let all = ["always_simulated", "can_fall", $(stringify!($name)),*];
                        names::find(all.into_iter(), name, "field", "a ragdoll's tuning")?;
                    }
                }
                changed.check().map(|()| *self = changed)
            }

            /// An error that names the first number out of its range.
            pub fn check(&self) -> Result<()> {
                $(ensure!(
                    ($range).contains(&self.$name),
                    InvalidArgument,
                    "tuning: {} is {}, outside {:?}", stringify!($name), self.$name, $range
                );)*
                Ok(())
            }
        }
    };
}

tuning! {
    /// Multiplies every joint's torque.
    torque_scale = 1.0, 0.0..=1e3;
    /// A torque cap is `torque × torque_scale × strength ^ strength_curve`.
    strength_curve = 0.5, 0.05..=8.0;
    /// How fast a joint at full strength closes its error, in 1/s.
    muscle_rate = 90.0, 0.0..=1e3;
    /// The missing speed at which a joint at full strength gives all its torque, in rad/s.
    yield_speed = 0.2, 1e-3..=1e2;
    /// The share of the animation's own velocity that motors are told in advance.
    feed_forward = 1.0, 0.0..=1.0;
    /// How much of its parent's error, in angle and in speed, a joint at full strength makes up for,
    /// so that errors do not add up along a limb. At 0 each joint minds its own angle alone.
    world_aim = 1.0, 0.0..=1.0;
    /// How hard a muscle counts on braking as it nears its target, against what its cap could do to
    /// a stiff limb at rest. Higher is quicker, and overshoots more.
    braking = 0.5, 0.01..=1e3;
    /// The fastest that a motor is asked to turn, in rad/s.
    max_motor_speed = 25.0, 0.0..=1e3;
    /// Multiplies the anchor's force and torque.
    anchor_scale = 1.0, 0.0..=1e3;
    /// How fast the anchor closes its error, in 1/s.
    anchor_rate = 20.0, 0.0..=1e3;
    /// A character moved further than this in one tick takes its bodies along, in metres.
    teleport_distance = 1.0, 0.0..=1e9;
    /// The friction of a limp body.
    friction = 0.8, 0.0..=10.0;
    /// The angular damping of a limp body, in 1/s.
    limp_damping = 3.0, 0.0..=1e3;

    /// The most speed that hits give one body in a tick, in m/s. The rest goes to its parent.
    max_hit_speed = 25.0, 0.0..=1e3;
    /// Each hit within this many seconds of the last weakens 30% more.
    streak_time = 0.3, 0.0..=1e2;
    /// Fatigue gained per unit of weakening. Full fatigue halves strength.
    fatigue_gain = 0.15, 0.0..=1e2;
    /// Fatigue lost per second.
    fatigue_decay = 0.05, 0.0..=1e2;
    /// Pain gained per unit of weakening.
    pain_gain = 0.2, 0.0..=1e2;
    /// Pain lost per second.
    pain_decay = 0.15, 0.0..=1e2;

    /// A hit staggers when the bodies, by mass, have lost this share of their strength.
    stagger_weakness = 0.3, 0.0..=2.0;
    /// A hit staggers at this much pain.
    stagger_pain = 0.5, 0.0..=2.0;
    /// A hit staggers when it moves the capture point this far, in metres.
    stagger_distance = 0.12, 0.0..=1e9;
    /// A hit knocks down at this much pain.
    fall_pain = 0.9, 0.0..=2.0;
    /// A hit knocks down when it moves the capture point this far, in metres.
    fall_distance = 1.0, 0.0..=1e9;
    /// A staggering hit sends the character off at least this fast, in m/s.
    stumble_speed = 1.0, 0.0..=1e2;
    /// How hard the anchor brings a stagger back to the character's own travel, in m/s².
    stagger_braking = 2.0, 0.1..=1e3;
    /// How hard it speeds up a character that has got up, back to its travel, in m/s².
    catch_up_acceleration = 4.0, 0.1..=1e3;
    /// The most strength that the upper body has in a stagger.
    stagger_strength = 0.1, 0.0..=1.0;
    /// The longest stagger, in seconds.
    stagger_time = 3.0, 0.0..=1e3;
    /// The length of a recovery step, in seconds.
    step_time = 0.24, 0.01..=10.0;
    /// How high a stepping foot rises, in metres.
    step_height = 0.08, 0.0..=10.0;

    /// A limp character is at rest while no body is faster than this, in m/s.
    settle_speed = 0.25, 0.0..=1e3;
    /// It gets up after this many seconds at rest.
    settle_time = 0.5, 0.0..=1e6;
    /// Or after this many seconds down, unless it is still falling.
    max_down_time = 4.0, 0.0..=1e6;
    /// The length of a get-up without a clip, in seconds.
    get_up_time = 2.0, 0.05..=1e3;
    /// The blend into a get-up clip, and out of it, in seconds.
    get_up_blend = 0.4, 0.01..=1e2;

    /// How much of the physics is shown, apart from how hard the muscles pull.
    display_weight = 1.0, 0.0..=1.0;
    /// A character that has recovered fades back to its animation over this many seconds.
    fade_time = 0.3, 0.01..=1e2;
}

#[cfg(feature = "json")]
impl Tuning {
    /// This tuning with the fields of a JSON object changed, as in `{"torque_scale": 0.5}`.
    pub fn with_json(&self, json: &[u8]) -> Result<Self> {
        let changes: serde_json::Map<_, _> = json::parse(json).map_err(|e| e.at("tuning"))?;
        let mut fields = serde_json::json!(self);
        changes.into_iter().for_each(|(name, value)| fields[name] = value);
        let changed: Self = json::from_value(fields).map_err(|e| e.at("tuning"))?;
        changed.check().map(|()| changed)
    }

    /// Every field, as a JSON object.
    pub fn to_json(&self) -> String {
        json::print(self)
    }
}

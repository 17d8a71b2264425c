//! A socket, as a settings file or a scenario describes it.

use anim_core::{Result, Skeleton, Socket, Transform};
use glam::{Quat, Vec3};
use serde::Deserialize;

/// A socket as JSON has it, under its name.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a socket: an object with a joint")]
pub struct SocketSettings {
    joint: String,
    translation: Option<Vec3>,
    rotation: Option<Quat>,
    scale: Option<Vec3>,
}

impl SocketSettings {
    /// The socket of this name on a skeleton.
    pub fn resolve(&self, name: &str, skeleton: &Skeleton) -> Result<Socket> {
        let offset = Transform {
            translation: self.translation.unwrap_or(Vec3::ZERO),
            rotation: self.rotation.unwrap_or(Quat::IDENTITY),
            scale: self.scale.unwrap_or(Vec3::ONE),
        };
        let socket = || Ok(Socket::new(name, skeleton.find_joint(&self.joint)?, offset.checked()?));
        socket().map_err(|e: anim_core::Error| e.at(format_args!("sockets.{name}")))
    }
}

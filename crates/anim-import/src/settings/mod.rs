//! The settings file beside a source, for what cannot be exported again.

mod additive;
mod body;
mod clip;
mod constraint;
mod database;
mod get_up;
mod humanoid;
mod root_motion;
mod socket;
mod timing;
mod travel;

use std::ops::Range;

use anim_core::source::{SourceClip, SourceRig};
use anim_core::{Result, ensure, error, names};
use indexmap::IndexMap;
use serde::Deserialize;

use self::clip::ClipSettings;
use self::database::DatabaseSettings;
use self::get_up::GetUpSettings;
pub use self::socket::SocketSettings;
use crate::File;
use crate::budget::Budget;
use crate::limits::MAX_SETTINGS_CLIPS;

/// What a settings file's name adds to its source's.
pub(crate) const SUFFIX: &str = ".import.json";
const VERSION: f64 = 2.0;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    #[serde(skip)]
    path: String,
    version: f64,
    /// Multiplies every length in the file.
    scale: Option<f32>,
    /// New names, by the file's own.
    joint_names: IndexMap<String, String>,
    /// Joints, by role.
    humanoid: Option<humanoid::Roles>,
    facing: Option<humanoid::Facing>,
    stance: Option<humanoid::Stance>,
    sockets: IndexMap<String, SocketSettings>,
    /// By the joint that turns.
    constraints: IndexMap<String, constraint::ConstraintSettings>,
    /// For each clip, where its own entry is silent.
    every_clip: ClipSettings,
    clips: Vec<ClipSettings>,
    retarget: Option<Retarget>,
    databases: IndexMap<String, DatabaseSettings>,
    get_up_face_up: Option<GetUpSettings>,
    get_up_face_down: Option<GetUpSettings>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a boolean, or {\"keep_feet\": false}")]
enum Retarget {
    Whether(bool),
    How { keep_feet: bool },
}

impl Settings {
    pub fn read(file: &File) -> Result<Self> {
        let path = file.path().display().to_string();
        let settings = Self::parse(file.bytes()).map_err(|e| e.at(&path))?;
        Ok(Self { path, ..settings })
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object of settings")]
        struct Header {
            version: f64,
        }
        let Header { version } = anim_json::parse(bytes)?;
        let is_known = version == 1.0 || version == VERSION;
        ensure!(is_known, BadData, "it is version {version}; this build reads 1 and {VERSION}");
        let settings: Self = anim_json::parse(bytes)?;
        let count = settings.clips.len();
        ensure!(
            count <= MAX_SETTINGS_CLIPS,
            LimitExceeded,
            "{count} clips; the limit is {MAX_SETTINGS_CLIPS}"
        );
        ensure!(
            settings.every_clip.clip.is_none() && settings.every_clip.name.is_none(),
            BadData,
            "every_clip: `clip` and `name` belong in an entry of `clips`"
        );
        Ok(settings)
    }

    /// Changes the file's own skeleton, before its clips move to any other.
    pub fn edit_body(&self, rig: &mut SourceRig) -> Result<()> {
        let mut edit = || {
            body::rename(rig, &self.joint_names).map_err(|e| e.at("joint_names"))?;
            self.scale
                .map_or(Ok(()), |scale| body::scale(rig, scale))
                .map_err(|e| e.at("scale"))?;
            for (name, socket) in &self.sockets {
                rig.sockets.push(socket.resolve(name, &rig.skeleton)?);
            }
            constraint::add(rig, &self.constraints)?;
            self.humanoid
                .iter()
                .try_for_each(|roles| roles.apply(rig))
                .map_err(|e| e.at("humanoid"))?;
            self.facing.iter().try_for_each(|way| way.apply(rig)).map_err(|e| e.at("facing"))?;
            self.stance.iter().try_for_each(|pose| pose.apply(rig)).map_err(|e| e.at("stance"))
        };
        edit().map_err(|e| e.at(&self.path))?;
        let expects_body = self.corrects_body() && !rig.body_hints.is_no_humanoid;
        if let Some(Err(reason)) = expects_body.then(|| rig.body()) {
            rig.warnings.push(format!("its settings describe a body, but {reason}"));
        }
        Ok(())
    }

    fn corrects_body(&self) -> bool {
        let is_empty =
            matches!(&self.humanoid, Some(humanoid::Roles::Joints(map)) if map.is_empty());
        self.humanoid.is_some() && !is_empty || self.facing.is_some() || self.stance.is_some()
    }

    /// An error if there is anything for [`Settings::edit_body`] to do.
    pub fn check_no_body(&self) -> Result<()> {
        ensure!(
            self.scale.is_none()
                && self.joint_names.is_empty()
                && self.constraints.is_empty()
                && !self.corrects_body()
                && self.sockets.is_empty(),
            BadData,
            "{}: `scale`, `joint_names`, `humanoid`, `facing`, `stance`, `constraints` and `sockets` need a file \
             with a skeleton",
            self.path
        );
        Ok(())
    }

    /// Whether the clips are retargeted, if that is stated, and whether the feet keep their height.
    pub fn retargeting(&self) -> (Option<bool>, bool) {
        match self.retarget {
            None => (None, true),
            Some(Retarget::Whether(is_retargeted)) => (Some(is_retargeted), true),
            Some(Retarget::How { keep_feet }) => (Some(true), keep_feet),
        }
    }

    /// Describes its motion-matching databases, once the rig has every file's clips.
    pub fn add_databases(&self, rig: &mut SourceRig, own: Range<usize>) -> Result<()> {
        for (name, database) in &self.databases {
            let source = database.resolve(name, &rig.clips, own.clone());
            rig.databases
                .push(source.map_err(|e| e.at(format!("{}: databases.{name}", self.path)))?);
        }
        Ok(())
    }

    /// Names the clips that ragdolls get up with, once the rig has every file's clips.
    pub fn add_get_up_clips(&self, rig: &mut SourceRig, own: Range<usize>) -> Result<()> {
        let sides = [("face_up", &self.get_up_face_up), ("face_down", &self.get_up_face_down)];
        for (index, (side, settings)) in sides.into_iter().enumerate() {
            let Some(settings) = settings else { continue };
            let clip = settings.resolve(rig, own.clone());
            rig.get_up_clips[index] =
                Some(clip.map_err(|e| e.at(format!("{}: get_up_{side}", self.path)))?);
        }
        Ok(())
    }

    /// Whether any clip gets a name from here.
    pub fn names_clips(&self) -> bool {
        self.clips.iter().any(|entry| entry.name.is_some())
    }

    /// Changes the file's clips, which are the rig's from `first` on. Each entry makes one clip, in
    /// the place of the one that it is made from.
    pub fn edit_clips(&self, rig: &mut SourceRig, first: usize) -> Result<()> {
        self.try_edit_clips(rig, first).map_err(|e| e.at(&self.path))
    }

    fn try_edit_clips(&self, rig: &mut SourceRig, first: usize) -> Result<()> {
        let finds_travel = self.clips.iter().chain([&self.every_clip]).any(|c| c.needs_trunk());
        let trunk = if finds_travel { rig.trunk() } else { Vec::new() };
        let own = rig.clips.split_off(first);
        let mut entries = vec![Vec::new(); own.len()];
        for (index, entry) in self.clips.iter().enumerate() {
            let place = format!("clips[{index}]");
            let source = find(&own, entry.clip.as_deref()).map_err(|e| e.at(&place))?;
            entries[source].push((place, entry.or(&self.every_clip)));
        }

        let mut budget = Budget::new(own.iter().map(key_count).sum());
        let mut additives = Vec::new();
        for (source, mut entries) in own.into_iter().zip(entries) {
            if entries.is_empty() {
                entries
                    .push((format!("every_clip, on {:?}", source.name), self.every_clip.clone()));
            }
            entries.retain(|(_, entry)| entry.skip != Some(true));
            let copies = std::iter::repeat_n(source, entries.len());
            for (mut clip, (place, entry)) in copies.zip(entries) {
                entry.apply(&mut clip, &rig.skeleton, &trunk).map_err(|e| e.at(&place))?;
                budget.spend(key_count(&clip)).map_err(|e| e.at(&place))?;
                additives.extend(entry.additive_reference.map(|at| (rig.clips.len(), at, place)));
                rig.clips.push(clip);
            }
        }

        // Every reference is taken before any clip changes for one.
        let reference = |(clip, at, place): &(usize, additive::Reference, String)| {
            at.pose(rig, *clip).map_err(|e| e.at(format!("{place}: additive_reference")))
        };
        let poses = additives.iter().map(reference).collect::<Result<Vec<_>>>()?;
        for ((clip, ..), pose) in additives.iter().zip(&poses) {
            additive::rebase(&mut rig.clips[*clip], pose);
        }
        Ok(())
    }
}

/// The clip of this name or, with none given, the only one that has keys.
fn find(clips: &[SourceClip], name: Option<&str>) -> Result<usize> {
    if let Some(name) = name {
        return names::find_or_index(clips.iter().map(|c| &*c.name), name, "clip", "the file");
    }
    let mut keyed = (0..clips.len()).filter(|&c| clips.len() == 1 || !clips[c].tracks.is_empty());
    let only = keyed.next().filter(|_| keyed.next().is_none());
    only.ok_or_else(|| {
        error!(BadData, "the file has {} clips, so `clip` must name one", clips.len())
    })
}

fn key_count(clip: &SourceClip) -> usize {
    clip.tracks.iter().map(|track| track.times().len()).sum()
}

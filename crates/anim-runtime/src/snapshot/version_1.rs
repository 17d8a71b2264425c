//! Turns a snapshot of version 1 into one of today's. That held no schema, only a fingerprint of its
//! graph, so this file knows how its state lay, and the crowd must be set up as it was then.
//!
//! A character was its controls and its graph's state, and then sections without lengths: feet,
//! springs, physics and level of detail. Fields keep their names of that time here. One that has
//! since changed its meaning has another name today, and starts afresh.

use std::sync::Arc;

use anim_core::schema::{Field, Record, Schema, Size, Type};
use anim_core::{JointId, Result, Skeleton, SpringJoint, SpringSet, ensure, error};
use xxhash_rust::xxh3::Xxh3;

use super::character::{CONTROL_BYTES, END};
use super::{Layout, read_slot, take, take_slice, write_section};
use crate::Crowd;

const FEET: u8 = 1;
const SPRINGS: u8 = 2;
const PHYSICS: u8 = 3;
const LOD: u8 = 4;

/// Gives the layout and the body, from what follows the version.
pub(super) fn migrate(crowd: &Crowd, is_crowd: bool, mut old: &[u8]) -> Result<(Layout, Vec<u8>)> {
    let (old, graph) = (&mut old, crowd.graph());
    ensure!(
        u64::from_le_bytes(take(old)?) == graph.version_1_fingerprint(),
        InvalidArgument,
        "it has version 1, and was saved with another graph or another rig"
    );
    let schema = Arc::new(graph.version_1_schema());
    let mut migration = Migration { crowd, size: schema.size(), new: Vec::new(), stages: None };
    // Lengths and the header add less than this.
    crate::memory::reserve(&mut migration.new, old.len() + old.len() / 8 + 64)?;
    if is_crowd {
        let slots = u32::from_le_bytes(take(old)?);
        let header = [crowd.ids.ordinal, crowd.ids.first, slots];
        migration.new.extend(header.map(u32::to_le_bytes).as_flattened());
        for slot in 0..slots {
            migration.slot(old).map_err(|e| e.at(format_args!("row {slot}")))?;
        }
    } else {
        migration.character(old)?;
    }
    ensure!(old.is_empty(), BadData, "{} bytes are left over", old.len());
    let Floats { records, count } = migration.stages.map(|(_, floats)| floats).unwrap_or_default();
    let stages = Schema::new(Size::bytes(4 * count), records);
    let skeleton = Arc::clone(graph.skeleton());
    Ok((Layout { graph: schema, stages, skeleton }, migration.new))
}

struct Migration<'a> {
    crowd: &'a Crowd,
    /// Of the graph's state, as it was then.
    size: Size,
    new: Vec<u8>,
    /// As the first character has them.
    stages: Option<(Stages, Floats)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Stages {
    has_feet: bool,
    rays: u8,
    /// Their key, and the floats of their section.
    springs: Option<(u64, usize)>,
}

impl Migration<'_> {
    fn slot(&mut self, old: &mut &[u8]) -> Result<()> {
        let (generation, lives) = read_slot(old)?;
        self.new.extend(generation.to_le_bytes().into_iter().chain([lives.into()]));
        if lives { self.character(old) } else { Ok(()) }
    }

    fn character(&mut self, old: &mut &[u8]) -> Result<()> {
        let graph = self.crowd.graph();
        let state = measured(old, |old| {
            take_slice(old, CONTROL_BYTES + self.size.bytes as usize)?;
            (0..self.size.buffers).try_for_each(|_| match take(old)? {
                [0] => Ok(()),
                _ => skip_poses(old, &[POSE, DELTA, DELTA]),
            })
        })?;
        self.new.extend(state);
        self.columns(old)?;
        if has_tag(old, PHYSICS) {
            let physics = measured(old, |old| skip_physics(graph.skeleton(), old))?;
            write_section(&mut self.new, PHYSICS, |new| new.extend(physics));
        }
        if has_tag(old, LOD) {
            let lod = measured(old, |old| match take::<15>(old)? {
                [.., 0] => Ok(()),
                _ => skip_poses(old, &[POSE, POSE]),
            })?;
            write_section(&mut self.new, LOD, |new| new.extend(lod));
        }
        ensure!(
            has_tag(old, END),
            BadData,
            "it is broken, or was saved with another number of legs"
        );
        self.new.push(END);
        Ok(())
    }

    /// The sections of the feet and the springs, which are columns today.
    fn columns(&mut self, old: &mut &[u8]) -> Result<()> {
        let (own, skeleton) = (&self.crowd.pipeline.stages, self.crowd.graph().skeleton());
        let lacks = |name| {
            error!(
                InvalidArgument,
                "it has version 1, and {name} that this crowd lacks, or has on other joints"
            )
        };
        let (mut found, mut floats) = (Stages::default(), Floats::default());
        let is_first = self.stages.is_none();
        if has_tag(old, FEET) {
            let legs = own.feet.as_ref().ok_or_else(|| lacks("foot placement"))?.placement.legs();
            let feet: Vec<_> = legs.map(|leg| skeleton.joint(leg.end).name.as_str()).collect();
            take::<8>(old)?;
            self.new.extend(take_slice(old, 4 * (FEET_FLOATS + LEG_FLOATS * feet.len()))?);
            [found.rays] = take(old)?;
            ensure!(
                [0, feet.len()].contains(&found.rays.into()),
                BadData,
                "it is broken, or was saved with another number of legs"
            );
            self.new.extend(take_slice(old, 4 * RAY_FLOATS * usize::from(found.rays))?);
            found.has_feet = true;
            if is_first {
                floats.feet(&feet, found.rays != 0);
            }
        }
        if has_tag(old, SPRINGS) {
            let set = &own.springs.as_ref().ok_or_else(|| lacks("springs"))?.set;
            let known = self.stages.as_ref().and_then(|(stages, _)| stages.springs);
            let (key, count) = known.unwrap_or_else(|| floats.springs(skeleton, set));
            if u64::from_le_bytes(take(old)?) != key {
                return Err(lacks("springs"));
            }
            self.new.extend(take_slice(old, 4 * count)?);
            found.springs = Some((key, count));
        }
        let (first, _) = self.stages.get_or_insert((found, floats));
        ensure!(*first == found, BadData, "its characters have different stages");
        Ok(())
    }
}

const FEET_FLOATS: usize = 5 + 3 + 16;
const LEG_FLOATS: usize = 32;
const RAY_FLOATS: usize = 17;

/// Records of floats that lie end to end.
#[derive(Default)]
struct Floats {
    records: Vec<Record>,
    count: u32,
}

impl Floats {
    fn record(&mut self, kind: &str, path: &str, fields: &[(&str, u32)]) {
        self.records.push(Record::new(kind, path));
        fields.iter().for_each(|&(name, count)| self.field(name, count));
    }

    fn field(&mut self, name: &str, count: u32) {
        let field = Field { name: name.into(), kind: Type::F32, count, offset: 4 * self.count };
        self.records.last_mut().into_iter().for_each(|record| record.fields.push(field.clone()));
        self.count += count;
    }

    fn numbers(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.field(name, 1));
    }

    fn vectors(&mut self, names: &[&str]) {
        for name in names {
            ["x", "y", "z"].iter().for_each(|axis| self.field(&format!("{name}.{axis}"), 1));
        }
    }

    fn feet(&mut self, feet: &[&str], has_rays: bool) {
        let gate = [("gate.switch", 1), ("gate.animated", 1), ("gate.ramp", 2), ("waited", 1)];
        self.record("foot weight", "", &gate);
        self.record("foot placement", "", &[("has_started", 1), ("weight", 1), ("remainder", 1)]);
        self.vectors(&["world.x", "world.y", "world.z", "world.origin"]);
        self.numbers(&["age", "phase", "drop", "was_steep"]);
        for foot in feet {
            self.record("leg", foot, &[]);
            self.vectors(&["ankle", "ball", "held"]);
            self.numbers(&["planted"]);
            self.vectors(&["under.point", "under.normal", "ahead.point", "ahead.normal"]);
            self.vectors(&["velocity", "lean"]);
            self.numbers(&["wanted", "rise", "engaged"]);
            // Padding.
            self.count += 1;
        }
        for foot in feet.iter().filter(|_| has_rays) {
            self.record("ground ray", foot, &[("ray.length", 1), ("hit.is_hit", 1)]);
            let vectors =
                ["ray.origin", "ray.direction", "hit.point", "hit.normal", "hit.velocity"];
            vectors.iter().for_each(|name| self.field(name, 3));
        }
    }

    /// Gives the key that told solvers apart, and the number of floats.
    fn springs(&mut self, skeleton: &Skeleton, set: &SpringSet) -> (u64, usize) {
        let start = self.count;
        self.record("springs' switch", "", &[("is_on", 1), ("waited", 1), ("world", 12)]);
        let solver = self.count;
        self.record("springs", "", &[("has_started", 1), ("phase", 1)]);
        let mut springs: Vec<_> = set.joints.iter().collect();
        springs.sort_by_key(|spring| (spring.center, spring.joint));
        for group in springs.chunk_by(|a, b| a.center == b.center) {
            self.spring_group(skeleton, set, group);
        }
        let mut key = Xxh3::new();
        key.update(&skeleton.fingerprint().to_le_bytes());
        key.update(&u64::from(self.count - solver).to_le_bytes());
        springs.iter().for_each(|spring| key.update(&spring.joint.0.to_le_bytes()));
        (key.digest(), (self.count - start) as usize)
    }

    /// The colliders that springs of one centre use, and then each tree of them.
    fn spring_group(&mut self, skeleton: &Skeleton, set: &SpringSet, mut rest: &[&SpringJoint]) {
        let name = |joint: JointId| skeleton.joint(joint).name.as_str();
        let space = rest[0].center.map_or(String::new(), |center| format!(" in {}", name(center)));
        let path = |joint: JointId| [name(joint), &space].concat();
        let mut used: Vec<_> = rest.iter().flat_map(|spring| &spring.colliders).collect();
        used.sort_unstable();
        used.dedup();
        for &index in used {
            self.record(
                "spring collider",
                &path(set.colliders[index as usize].joint),
                &[("sweep", 12)],
            );
        }
        while let Some(root) = rest.first() {
            let (tree, own);
            tree = skeleton.subtree(root.joint);
            (own, rest) =
                rest.split_at(rest.partition_point(|it| tree.contains(&it.joint.index())));
            self.record("spring anchor", &path(root.joint), &[("matrix", 12)]);
            for joint in tree.map(JointId::new) {
                let next = own.get(own.partition_point(|spring| spring.joint < joint));
                let below = next.filter(|it| skeleton.subtree(joint).contains(&it.joint.index()));
                if let Some(below) = below {
                    let kind =
                        if below.joint == joint { "spring" } else { "joint between springs" };
                    self.record(kind, &path(joint), &[("tail", 6)]);
                }
            }
        }
    }
}

/// The components of each channel.
const POSE: [usize; 4] = [4, 3, 3, 1];
const DELTA: [usize; 4] = [3, 3, 3, 1];

/// Each channel is a count of groups of eight, and those.
fn skip_poses(old: &mut &[u8], poses: &[[usize; 4]]) -> Result<()> {
    poses.as_flattened().iter().try_for_each(|components| {
        let groups = u32::from_le_bytes(take(old)?) as usize;
        take_slice(old, groups.saturating_mul(32 * components)).map(drop)
    })
}

fn skip_physics(skeleton: &Skeleton, old: &mut &[u8]) -> Result<()> {
    let [_, has_pose, has_ragdoll, has_blend] = take(old)?.map(|flag| flag != 0);
    if has_pose {
        take_slice(old, 32 * skeleton.joint_count())?;
    }
    if has_ragdoll {
        let [_, _, _, _, _, _, _, _, length @ ..] = take::<12>(old)?;
        take_slice(old, u32::from_le_bytes(length) as usize)?;
    }
    if has_blend {
        take::<24>(old)?;
        skip_poses(old, &[DELTA, DELTA])?;
        (0..2).try_for_each(|_| skip_poses(old, &[POSE, POSE]).and(take::<1>(old)).map(drop))?;
    }
    Ok(())
}

/// What `skip` takes off the front of `old`.
fn measured<'a>(
    old: &mut &'a [u8],
    skip: impl FnOnce(&mut &[u8]) -> Result<()>,
) -> Result<&'a [u8]> {
    let mut rest = *old;
    skip(&mut rest)?;
    take_slice(old, old.len() - rest.len())
}

/// Takes a tag off the front of `old`, if it is there.
fn has_tag(old: &mut &[u8], tag: u8) -> bool {
    old.first() == Some(&tag) && old.split_off_first().is_some()
}

//! A skeleton with its skins, meshes and compiled clips.

use std::sync::Arc;

use crate::bounds::RigBounds;
use crate::humanoid::RigBody;
use crate::matching::MotionDatabase;
use crate::socket::RigSockets;
use crate::source::SourceRig;
use crate::{
    Clip, ClipId, HumanBone, Image, JointId, Material, Mesh, Result, Skeleton, Skin, SpringSet,
    Tolerance, ensure, names,
};

/// Everything that characters of one kind share. Immutable; hold it in an `Arc`.
#[derive(Clone, Debug)]
pub struct Rig {
    pub(crate) skeleton: Arc<Skeleton>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) materials: Vec<Material>,
    pub(crate) images: Vec<Image>,
    pub(crate) sockets: RigSockets,
    pub(crate) bounds: RigBounds,
    pub(crate) clips: Vec<Arc<Clip>>,
    pub(crate) humanoid: Vec<(HumanBone, JointId)>,
    pub(crate) body: RigBody,
    pub(crate) springs: SpringSet,
    pub(crate) get_up_clips: [Option<(String, f32)>; 2],
    pub(crate) constraints: crate::ConstraintSet,
    pub(crate) databases: Vec<Arc<MotionDatabase>>,
    pub(crate) warnings: Vec<String>,
}

impl Rig {
    /// Checks a source and compiles its clips.
    pub fn compile(source: SourceRig) -> Result<Self> {
        let SourceRig {
            skeleton,
            skins,
            meshes,
            materials,
            images,
            sockets,
            bounds,
            clips,
            humanoid,
            body_hints,
            springs,
            get_up_clips,
            constraints,
            databases,
            stored_databases,
            mut warnings,
        } = source;
        let mut compiled = Vec::with_capacity(clips.len());
        for source in &clips {
            let clip = Clip::compile(&skeleton, source)?;
            let (error, tolerance) = (clip.error(), clip.tolerance());
            if !error.is_within(tolerance) {
                let Tolerance { distance, angle } = error;
                warnings.push(format!(
                    "clip {:?} misses its tolerance of {} units and {} rad: its worst error is \
                     {distance} units and {angle} rad",
                    source.name, tolerance.distance, tolerance.angle,
                ));
            }
            compiled.push(Arc::new(clip));
        }
        let rig = Self { warnings, ..Self::assemble(skeleton, skins, meshes, compiled)? };
        let rig = rig
            .with_roles(humanoid, RigBody::new(body_hints))?
            .with_travel()
            .with_springs(springs)?;
        let rig = rig.with_get_up_clips(get_up_clips)?;
        let rig = rig.with_constraints(constraints)?;
        let rig =
            rig.with_materials(materials, images)?.with_sockets(sockets)?.with_bounds(bounds)?;
        match databases.is_empty() {
            true => rig.with_stored_databases(&stored_databases),
            false => rig.with_databases(&databases),
        }
    }

    /// Everything that the rig has, to be changed and compiled again. Clips become linear keys,
    /// one per frame, and Bedrock clips keep their curves.
    pub fn to_source(&self) -> SourceRig {
        let Self { skeleton, skins, meshes, clips, humanoid, springs, databases, warnings, .. } =
            self;
        let clip = |clip: &Arc<Clip>| clip.to_source_with_curves();
        SourceRig {
            skeleton: Arc::clone(skeleton),
            skins: skins.clone(),
            meshes: meshes.clone(),
            materials: self.materials.clone(),
            images: self.images.clone(),
            sockets: self.sockets().to_vec(),
            bounds: self.bounds.given.clone(),
            clips: clips.iter().map(clip).collect(),
            humanoid: humanoid.clone(),
            body_hints: self.body.hints.clone(),
            springs: springs.clone(),
            get_up_clips: self.get_up_clips.clone(),
            constraints: self.constraints.clone(),
            databases: Vec::new(),
            stored_databases: databases.iter().map(|database| database.rows_to_bytes()).collect(),
            warnings: warnings.clone(),
        }
    }

    /// A rig from parts that are already compiled.
    pub fn new(
        skeleton: Arc<Skeleton>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        clips: Vec<Arc<Clip>>,
    ) -> Result<Self> {
        Self::assemble(skeleton, skins, meshes, clips).map(Self::with_travel)
    }

    /// [`Rig::new`], before the clips' travel is split off.
    pub(crate) fn assemble(
        skeleton: Arc<Skeleton>,
        skins: Vec<Skin>,
        meshes: Vec<Mesh>,
        clips: Vec<Arc<Clip>>,
    ) -> Result<Self> {
        for (index, skin) in skins.iter().enumerate() {
            skin.check(&skeleton).map_err(|e| e.at(format!("skin #{index} {:?}", skin.name)))?;
        }
        for mesh in &meshes {
            mesh.check(&skeleton, &skins).map_err(|e| e.at(format!("mesh {:?}", mesh.name)))?;
        }
        for clip in &clips {
            skeleton.check_same(clip.skeleton(), format_args!("clip {:?}", clip.name()))?;
        }
        Ok(Self {
            skeleton,
            skins,
            meshes,
            materials: Vec::new(),
            images: Vec::new(),
            sockets: RigSockets::default(),
            bounds: RigBounds::default(),
            clips,
            humanoid: Vec::new(),
            body: RigBody::default(),
            springs: SpringSet::default(),
            get_up_clips: [None, None],
            constraints: Default::default(),
            databases: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// The same rig with these spring bones, in place of any that it had.
    pub fn with_springs(self, springs: SpringSet) -> Result<Self> {
        springs.check(&self.skeleton)?;
        Ok(Self { springs, ..self })
    }

    /// The same rig with these clips for its ragdolls to get up with, from the back and from the
    /// front. Each has a speed; below 0 it plays backwards, which turns a fall into a get-up.
    pub fn with_get_up_clips(self, get_up_clips: [Option<(String, f32)>; 2]) -> Result<Self> {
        for (clip, speed) in get_up_clips.iter().flatten() {
            self.find_clip(clip).map_err(|e| e.at("get-up clips"))?;
            ensure!(
                (0.01..=100.0).contains(&speed.abs()),
                BadData,
                "get-up clip {clip:?}: speed {speed} is outside ±0.01..=100"
            );
        }
        Ok(Self { get_up_clips, ..self })
    }

    /// See [`Rig::with_get_up_clips`].
    pub fn get_up_clips(&self) -> &[Option<(String, f32)>; 2] {
        &self.get_up_clips
    }

    /// The spring bones of the rig's file. Only VRM files have any.
    pub fn springs(&self) -> &SpringSet {
        &self.springs
    }

    /// The joints.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The file's skins in its order, then any that were made for rigid meshes.
    pub fn skins(&self) -> &[Skin] {
        &self.skins
    }

    /// The meshes, where the source had any.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// Every clip, by id.
    pub fn clips(&self) -> &[Arc<Clip>] {
        &self.clips
    }

    /// What was skipped or approximated on the way from the source.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The clip with this name, or `#3` for clip 3.
    pub fn find_clip(&self, name: &str) -> Result<ClipId> {
        let all = self.clips.iter().map(|clip| clip.name());
        let owner = format_args!("rig {:?}", self.skeleton.name());
        names::find_or_index(all, name, "clip", owner).map(ClipId::new)
    }

    /// One clip, or an error for an id of another rig.
    pub fn clip(&self, id: ClipId) -> Result<&Arc<Clip>> {
        let (name, count) = (self.skeleton.name(), self.clips.len());
        ensure!(
            id.index() < count,
            NotFound,
            "no clip #{} in rig {name:?}, which has {count}",
            id.0
        );
        Ok(&self.clips[id.index()])
    }
}

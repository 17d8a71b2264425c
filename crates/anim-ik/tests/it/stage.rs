//! One character on ground whose height runs along X, with or without foot placement.

use std::sync::{Arc, LazyLock};

use anim_core::glam::{Affine3, Quat, Vec3};
use anim_core::source::{SourceJoint, SourceRig, Track};
use anim_core::{BonePose, Clip, JointId, Rig, Skeleton, Transform};
use anim_ik::{FootConfig, FootPlacement, Ground, GroundHit, GroundRay, Walker};

pub const DT: f32 = 1.0 / 60.0;
pub static MANNEQUIN: LazyLock<Rig> = LazyLock::new(anim_import::mannequin);

/// The height and slope at an X.
pub type Profile = Box<dyn Fn(f32) -> (f32, f32)>;

pub fn slope(degrees: f32) -> Profile {
    let rise = libm::tanf(degrees.to_radians());
    Box::new(move |x| (x * rise, rise))
}

/// Level at 0, and `height` from `edge` on.
pub fn step(edge: f32, height: f32) -> Profile {
    Box::new(move |x| (if x > edge { height } else { 0.0 }, 0.0))
}

pub fn stairs(start: f32, tread: f32, rise: f32) -> Profile {
    Box::new(move |x| (((x - start) / tread).ceil().max(0.0) * rise, 0.0))
}

/// A source with one clip, under a new root of this scale.
pub fn scaled(source: &SourceRig, clip: &str, scale: Vec3) -> Rig {
    let root = SourceJoint::new("scale", None, Transform { scale, ..Transform::IDENTITY });
    let joints = source.skeleton.joints().iter().map(|joint| {
        SourceJoint::new(&joint.name, Some(joint.parent.map_or(0, |id| id.index() + 1)), joint.rest)
    });
    let joints: Vec<_> = [root].into_iter().chain(joints).collect();
    let skeleton = Skeleton::new("scaled", &joints, source.skeleton.morphs().to_vec()).unwrap().0;
    let tracks = source.clips.iter().find(|c| c.name == clip).unwrap().tracks.iter().cloned();
    let tracks = tracks.map(|mut track| {
        if let Track::Translation(id, _) | Track::Rotation(id, _) | Track::Scale(id, _) = &mut track
        {
            id.0 += 1;
        }
        track
    });
    let mut scaled = SourceRig::new(skeleton);
    scaled.clips.push(anim_core::source::SourceClip::new(clip, tracks.collect()));
    Rig::compile(scaled).unwrap()
}

pub struct Stage {
    pub placement: FootPlacement,
    pub animated: BonePose,
    pub pose: BonePose,
    pub ground: Profile,
    /// Of the ground, which has moved by `base` so far.
    pub velocity: Vec3,
    pub tells_velocity: bool,
    pub position: Vec3,
    pub yaw: f32,
    pub weight: f32,
    pub transition_time: f32,
    pub contacts: Vec<f32>,
    pub is_late: bool,
    /// Takes the root's travel out of the pose, and moves the character by this much of it.
    pub root_motion: Option<f32>,
    pub rays: usize,
    pub base: Vec3,
    pub clip: Arc<Clip>,
    pub root: Option<JointId>,
    pub time: f64,
    pub state: Vec<f32>,
    pub answers: Vec<GroundHit>,
}

impl Stage {
    pub fn new(rig: &Rig, clip: &str, ground: Profile) -> Self {
        Self::with_config(rig, clip, ground, &FootConfig::default())
    }

    pub fn with_config(rig: &Rig, clip: &str, ground: Profile, config: &FootConfig) -> Self {
        let placement = FootPlacement::new(rig, config).unwrap();
        Self {
            state: vec![0.0; placement.state_len()],
            answers: vec![GroundHit::MISS; anim_ik::limits::MAX_LEGS],
            placement,
            animated: BonePose::rest(rig.skeleton()),
            pose: BonePose::rest(rig.skeleton()),
            ground,
            velocity: Vec3::ZERO,
            tells_velocity: true,
            position: Vec3::ZERO,
            yaw: 0.0,
            weight: 1.0,
            transition_time: 0.0,
            contacts: Vec::new(),
            is_late: false,
            root_motion: None,
            rays: 0,
            base: Vec3::ZERO,
            clip: Arc::clone(rig.clip(rig.find_clip(clip).unwrap()).unwrap()),
            root: rig.motion_root(),
            time: 0.0,
        }
    }

    /// Heads along +X by the clip's own travel.
    pub fn walking(mut self) -> Self {
        let travel = self.travel(self.clip.duration()) - self.travel(0.0);
        self.yaw = libm::atan2f(travel.z, travel.x);
        Self { root_motion: Some(1.0), ..self }
    }

    pub fn world(&self) -> Affine3 {
        Affine3::from_rotation_translation(
            Quat::from_rotation_y(self.yaw),
            self.base + self.position,
        )
    }

    /// Relative to the moving ground.
    pub fn place(&self, joint: JointId) -> Vec3 {
        self.world().transform_point3(self.pose.model_matrix(joint).translation) - self.base
    }

    /// A joint's height above the surface, along the normal, less its animated height.
    pub fn height_error(&self, joint: JointId) -> f32 {
        let place = self.place(joint);
        let (height, rise) = (self.ground)(place.x);
        (place.y - height) / (1.0 + rise * rise).sqrt()
            - self.animated.model_matrix(joint).translation.y
    }

    pub fn ankles(&self) -> Vec<JointId> {
        self.placement.legs().map(|leg| leg.end).collect()
    }

    pub fn worst_ankle_error(&self) -> f32 {
        self.ankles().into_iter().map(|ankle| self.height_error(ankle).abs()).fold(0.0, f32::max)
    }

    pub fn run(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.update());
        self
    }

    fn update(&mut self) {
        let before = self.time;
        self.time += f64::from(DT);
        self.base += self.velocity * DT;
        self.animated.sample(&self.clip, self.time % self.clip.duration()).unwrap();
        if let (Some(share), Some(root)) = (self.root_motion, self.root) {
            let moved = self.travel(self.time) - self.travel(before);
            self.position += Quat::from_rotation_y(self.yaw) * moved * share;
            self.position.y = (self.ground)(self.position.x).0;
            let parent = self.animated.skeleton().joint(root).parent;
            let parent = parent.map_or(Affine3::IDENTITY, |id| self.animated.model_matrix(id));
            let height = self.animated.model_matrix(root).translation * Vec3::Y;
            self.animated.set_translation(root, parent.inverse().transform_point3(height));
        }
        self.pose.copy_from(&self.animated).unwrap();

        let world = self.world();
        let mut cast = |rays: &[GroundRay], hits: &mut [GroundHit]| {
            self.rays += rays.len();
            for (ray, hit) in rays.iter().zip(hits) {
                let (height, rise) = (self.ground)(ray.origin.x - self.base.x);
                let point = ray.origin.with_y(height + self.base.y);
                if (0.0..ray.length).contains(&(ray.origin.y - point.y)) {
                    *hit = GroundHit::new(point, Vec3::new(-rise, 1.0, 0.0));
                    hit.velocity = self.velocity * f32::from(self.tells_velocity);
                }
                if self.is_late {
                    std::mem::swap(hit, &mut self.answers[ray.leg as usize]);
                }
            }
        };
        let mut walker = Walker::new(&mut self.pose, &mut self.state, world, DT);
        (walker.weight, walker.transition_time) = (self.weight, self.transition_time);
        walker.contacts = &self.contacts;
        let ground = if self.is_late { Ground::Late(&mut cast) } else { Ground::Now(&mut cast) };
        self.placement.place(&mut [walker], ground).unwrap();
    }

    /// The root's level place, over whole loops too.
    fn travel(&self, time: f64) -> Vec3 {
        let at = |time: f64| {
            let mut pose = BonePose::rest(self.pose.skeleton());
            pose.sample(&self.clip, time).unwrap();
            pose.model_matrix(self.root.unwrap()).translation.with_y(0.0)
        };
        let length = self.clip.duration();
        at(time % length) + (at(length) - at(0.0)) * (time / length).floor() as f32
    }
}

/// The worst of a walk, in metres.
#[derive(Debug, Default)]
pub struct Faults {
    /// How far a planted ankle or ball gets from where it was planted, seen from above.
    pub slide: f32,
    /// How far it is under its flat-ground height above the surface.
    pub sink: f32,
    /// How many times one was planted.
    pub plants: usize,
}

/// A joint is planted while it moves slower than 0.15 m/s in the bare clip on flat ground.
pub fn faults(rig: &Rig, clip: &str, mut stage: Stage, frames: usize) -> Faults {
    let mut bare = Stage { weight: 0.0, ..Stage::new(rig, clip, slope(0.0)).walking() };
    let joints: Vec<_> =
        bare.placement.legs().flat_map(|leg| [leg.end, leg.toes.unwrap()]).collect();
    let mut anchors = vec![None; joints.len()];
    let mut faults = Faults::default();
    // Late answers start with the second update.
    bare.run(2);
    stage.run(2);
    for _ in 0..frames {
        let before: Vec<_> = joints.iter().map(|&joint| bare.place(joint)).collect();
        bare.run(1);
        stage.run(1);
        for ((&joint, before), anchor) in joints.iter().zip(before).zip(&mut anchors) {
            if bare.place(joint).distance(before) > 0.15 * DT {
                *anchor = None;
                continue;
            }
            faults.plants += usize::from(anchor.is_none());
            let place = stage.place(joint).with_y(0.0);
            faults.slide = faults.slide.max(place.distance(*anchor.get_or_insert(place)));
            faults.sink = faults.sink.max(-stage.height_error(joint));
        }
    }
    faults
}

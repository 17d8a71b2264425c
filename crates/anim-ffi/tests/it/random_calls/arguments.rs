//! Where a random call's arguments come from. Most are good, so that sequences get somewhere.

use std::cell::{RefCell, UnsafeCell};
use std::ffi::{CStr, c_char};
use std::ptr::{null, null_mut};

use anim::*;

use crate::host::{Owned, dot, model_layout, pole, rest_pose};
use crate::troupe::{CONTROLLER, SLIDING, compile, snapshot};

/// The most items of a batch.
pub const BATCH: usize = 4;

const FLOATS: usize = 8192;

/// The references that the host holds to one kind of handle.
pub struct Pool<T> {
    held: RefCell<Vec<Owned<T>>>,
    retain: unsafe extern "C" fn(*const T),
}

impl<T> Pool<T> {
    fn new(held: impl Into<Vec<Owned<T>>>, retain: unsafe extern "C" fn(*const T)) -> Self {
        Self { held: RefCell::new(held.into()), retain }
    }

    pub fn pick(&self, world: &World) -> *mut T {
        let held = self.held.borrow();
        if world.is_rare() { null_mut() } else { held[world.below(held.len())].0 }
    }

    /// Keeps the handle that `make` gives, if it gives one.
    pub fn keep(&self, make: impl FnOnce(*mut *mut T) -> AnimStatus) -> AnimStatus {
        let mut made = null_mut();
        let status = make(&raw mut made);
        assert_eq!(made.is_null(), status != ANIM_OK);
        let release = self.held.borrow()[0].1;
        self.held.borrow_mut().extend((status == ANIM_OK).then(|| Owned(made, release)));
        status
    }

    fn shuffle(&self, world: &World) {
        let mut held = self.held.borrow_mut();
        let index = world.below(held.len());
        if held.len() > 3 {
            held.swap_remove(index);
        } else if world.below(200) == 0 {
            let again = Owned(held[index].0, held[index].1);
            status!((self.retain)(again.0));
            held.push(again);
        }
    }
}

/// The poles' controller with the mannequin's clips, and a look-at on top.
fn human_controller() -> String {
    let look = r#""root": {"type": "look_at", "input": "bent", "target": "target", "space": "global"}, "bent":"#;
    CONTROLLER
        .replace(r#""clip": "still""#, r#""clip": "idle""#)
        .replace(r#""clip": "slide""#, r#""clip": "walk_travel""#)
        .replace(r#""root":"#, look)
}

/// Everything that a host has.
pub struct World {
    random: RefCell<fastrand::Rng>,
    controller: String,
    /// Of the rig that most handles are for.
    pub joint_count: u32,
    pub rigs: Pool<AnimRig>,
    pub graphs: Pool<AnimGraph>,
    pub crowds: Pool<AnimCrowd>,
    pub layouts: Pool<AnimLayout>,
    pub poses: Pool<AnimPose>,
    pub masks: Pool<AnimMask>,
    /// What the last save that succeeded wrote, for a crowd and for a character.
    pub saved: [RefCell<Vec<u8>>; 2],
    /// It comes after the crowds, so that it outlives their updates.
    floats: Box<UnsafeCell<[f32; FLOATS]>>,
}

impl World {
    pub fn new(seed: u64, mannequin: Option<&Owned<AnimRig>>) -> Self {
        let usual = || {
            mannequin.map_or_else(pole, |rig| {
                status!(anim_rig_retain(rig.0));
                Owned(rig.0, rig.1)
            })
        };
        let (rig, other) = (usual(), dot());
        let controller = mannequin.map_or_else(|| CONTROLLER.to_owned(), |_| human_controller());
        let graph = compile(&rig, &controller);
        let crowd = Owned(get!(anim_crowd_create(graph.0, null())), anim_crowd_release);
        let mask = Owned(get!(anim_mask_create(rig.0, 0.5)), anim_mask_release);
        Self {
            random: RefCell::new(fastrand::Rng::with_seed(seed)),
            controller,
            joint_count: get!(anim_rig_get_info(rig.0)).joint_count,
            graphs: Pool::new([graph], anim_graph_retain),
            crowds: Pool::new([crowd], anim_crowd_retain),
            layouts: Pool::new([model_layout(&rig)], anim_layout_retain),
            poses: Pool::new([rest_pose(&rig), rest_pose(&other)], anim_pose_retain),
            masks: Pool::new([mask], anim_mask_retain),
            rigs: Pool::new([rig, usual(), other], anim_rig_retain),
            saved: Default::default(),
            floats: Box::new(UnsafeCell::new([0.0; FLOATS])),
        }
    }

    pub fn shuffle_references(&self) {
        self.rigs.shuffle(self);
        self.graphs.shuffle(self);
        self.crowds.shuffle(self);
        self.layouts.shuffle(self);
        self.poses.shuffle(self);
        self.masks.shuffle(self);
    }

    /// What a call that fails must leave as it was: the crowd, the poses and the output buffer.
    pub fn state(&self, crowd: *mut AnimCrowd) -> impl PartialEq + use<> {
        let is_idle = status!(anim_crowd_contains(crowd, 0, &mut 0)) == ANIM_OK;
        let first_joint = |pose: &Owned<AnimPose>| {
            let mut joint = AnimTransform::default();
            ok!(anim_pose_get_joints(pose.0, 0, 1, &mut joint, 0));
            joint
        };
        let poses: Vec<_> = self.poses.held.borrow().iter().map(first_joint).collect();
        (is_idle.then(|| snapshot(crowd)), poses, status!(*self.floats.get()))
    }

    pub fn is_finite(&self) -> bool {
        status!(*self.floats.get()).iter().all(|x| x.is_finite())
    }

    pub fn below(&self, end: usize) -> usize {
        self.random.borrow_mut().usize(..end)
    }

    fn is_rare(&self) -> bool {
        self.below(24) == 0
    }

    fn one_of<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// An index that is mostly below `end`.
    pub fn index(&self, end: usize) -> u32 {
        if self.is_rare() {
            self.one_of(&[end as u32, 1000, ANIM_NONE])
        } else {
            self.below(end) as u32
        }
    }

    pub fn count(&self) -> u32 {
        self.one_of(&[0, 1, 1, 1, 2, BATCH as u32])
    }

    /// One that is not 0 is too short, too long or out of line for every type.
    pub fn stride(&self) -> usize {
        if self.is_rare() { self.one_of(&[1, 6, usize::MAX, usize::MAX - 7]) } else { 0 }
    }

    pub fn number(&self) -> f64 {
        const ODD: [f64; 10] =
            [f64::NAN, f64::INFINITY, -1e300, 1e30, 864_000.0, -999.0, -0.0, -0.3, 1e-40, 5e-324];
        match self.below(16) {
            0 => self.one_of(&ODD),
            1..4 => self.below(2) as f64,
            _ => self.random.borrow_mut().f64(),
        }
    }

    pub fn float(&self) -> f32 {
        self.number() as f32
    }

    pub fn vector(&self) -> AnimVec3 {
        AnimVec3 { x: self.float(), y: self.float(), z: self.float() }
    }

    pub fn rotation(&self) -> AnimQuat {
        AnimQuat { x: self.float(), y: 0.0, z: 0.0, w: self.float() }
    }

    pub fn name(&self) -> *const c_char {
        const NAMES: [&CStr; 8] =
            [c"go", c"step", c"action", c"slide", c"mid", c"#1", c"", c"\xff"];
        if self.is_rare() { null() } else { self.one_of(&NAMES).as_ptr() }
    }

    /// Mostly characters that live, and else ids that have been, will be, or never are.
    pub fn characters(&self, crowd: *mut AnimCrowd) -> [AnimCharacter; BATCH] {
        let mut all = [0; 256];
        status!(anim_crowd_get_characters(crowd, all.as_mut_ptr(), 256));
        let living = all.iter().position(|&id| id == 0).unwrap_or(256).max(1);
        [(); BATCH].map(|()| {
            let id = all[self.below(living)];
            if self.is_rare() {
                self.one_of(&[0, u64::MAX, id + (1 << 32), id ^ 1 << 32, id + 64])
            } else {
                id
            }
        })
    }

    pub fn graph_json(&self) -> Vec<u8> {
        let moving = self.controller.replace(r#""nodes""#, r#""root_motion": true, "nodes""#);
        let fading =
            moving.replace(r#""duration": 0}"#, r#""duration": 0.5, "blend": "dead_blend"}"#);
        self.damaged(self.one_of(&[&self.controller, &moving, &fading, SLIDING]).into())
    }

    /// Now and then cut short, or with a byte changed.
    pub fn damaged(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        match (self.below(8), self.below(bytes.len().max(1))) {
            (0, at) => bytes.truncate(at),
            (1, at) if at < bytes.len() => bytes[at] = self.below(256) as u8,
            _ => {}
        }
        bytes
    }

    /// The host's buffer of floats, and a size that it has at least.
    pub fn buffer(&self) -> (*mut f32, usize) {
        let size = if self.is_rare() { self.below(200) } else { 4 * FLOATS };
        (if self.is_rare() { null_mut() } else { self.floats.get().cast() }, size)
    }

    pub fn output(&self) -> AnimOutput {
        let ((data, size), stride) = (self.buffer(), self.one_of(&[0, 0, 0, 192, self.stride()]));
        AnimOutput { kind: self.index(3), layout: self.layouts.pick(self), data, size, stride }
    }
}

//! Random version-1 graphs against a plain evaluator of that format's rules, which keeps Euler
//! angles and absent channels as the format does.

use anim_runtime::core::glam::{DQuat, DVec3, DVec4, EulerRot};
use fastrand::Rng;

use super::*;

const BONES: [&str; 3] = ["body", "arm", "tail"];

/// In a file's degrees. The tail's are not those that its quaternion gives back.
const BINDS: [[f64; 3]; 3] = [[0.0; 3], [10.0, -20.0, 30.0], [0.0, 140.0, 200.0]];

/// Pixels, radians with the bind angles in them, and factors.
#[derive(Clone, Copy, Default)]
struct Bone {
    position: Option<DVec3>,
    angles: Option<DVec3>,
    scale: Option<DVec3>,
}

type Pose = [Bone; 3];

fn radians(degrees: DVec3) -> DVec3 {
    (degrees * DVec3::new(-1.0, -1.0, 1.0)).map(f64::to_radians)
}

fn quaternion(angles: DVec3) -> DVec4 {
    DQuat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x).into()
}

/// A weighted mean, in which neutral values stand in for absent ones.
fn mix(parts: &[(Bone, f64)], bind: DVec3) -> Bone {
    let mean = |channel: fn(&Bone) -> Option<DVec3>, neutral: DVec3| {
        let sum =
            parts.iter().map(|(bone, weight)| channel(bone).unwrap_or(neutral) * *weight).sum();
        parts.iter().any(|(bone, _)| channel(bone).is_some()).then_some(sum)
    };
    let turn = |bone: &Bone| quaternion(bone.angles.unwrap_or(bind));
    let aligned = |(bone, weight): &(Bone, f64)| {
        turn(bone) * weight.copysign(turn(bone).dot(turn(&parts[0].0)))
    };
    let sum: DVec4 = parts.iter().map(aligned).sum();
    let (z, y, x) = DQuat::from_vec4(sum.normalize()).to_euler(EulerRot::ZYX);
    Bone {
        position: mean(|bone| bone.position, DVec3::ZERO),
        angles: mean(|bone| bone.angles, bind).map(|_| DVec3::new(x, y, z)),
        scale: mean(|bone| bone.scale, DVec3::ONE),
    }
}

fn blend(base: Bone, input: Bone, weight: f64, bind: DVec3) -> Bone {
    match weight {
        0.0 => base,
        1.0 => input,
        _ => mix(&[(base, 1.0 - weight), (input, weight)], bind),
    }
}

fn add(base: Bone, layer: Bone, weight: f64, bind: DVec3) -> Bone {
    let each =
        |a: Option<DVec3>, b: Option<DVec3>, neutral, rule: &dyn Fn(DVec3, DVec3) -> DVec3| {
            let b = b.filter(|_| weight != 0.0);
            a.or(b).map(|_| rule(a.unwrap_or(neutral), b.unwrap_or(neutral)))
        };
    Bone {
        position: each(base.position, layer.position, DVec3::ZERO, &|a, b| a + b * weight),
        angles: each(base.angles, layer.angles, bind, &|a, b| a + (b - bind) * weight),
        scale: each(base.scale, layer.scale, DVec3::ONE, &|a, b| a * (1.0 + (b - 1.0) * weight)),
    }
}

/// Writes a graph and its clips while it evaluates them.
struct Maker {
    rng: Rng,
    clips: Value,
    nodes: serde_json::Map<String, Value>,
    parameters: Value,
}

impl Maker {
    fn node(&mut self, node: Value) -> String {
        let id = format!("n{}", self.nodes.len());
        self.nodes.insert(id.clone(), node);
        id
    }

    fn parameter(&mut self, value: f64) -> String {
        let name = format!("p{}", self.nodes.len());
        self.parameters[&name] = value.into();
        name
    }

    fn fraction(&mut self) -> f64 {
        [0.0, 1.0, self.rng.f64(), self.rng.f64()][self.rng.usize(..4)]
    }

    fn clip(&mut self) -> (String, Pose) {
        let name = format!("c{}", self.nodes.len());
        self.clips[&name] = json!({});
        let pose = std::array::from_fn(|bone| {
            let mut channel = |field: &str, low: f64, high: f64| {
                let value = [(); 3].map(|()| low + (high - low) * self.rng.f64());
                (self.rng.u8(..3) > 0).then(|| {
                    self.clips[&name]["bones"][BONES[bone]][field] = json!(value);
                    DVec3::from(value)
                })
            };
            Bone {
                position: channel("position", -8.0, 8.0),
                angles: channel("rotation", -400.0, 400.0)
                    .map(|own| radians(own + DVec3::from(BINDS[bone]))),
                scale: channel("scale", 0.5, 1.5),
            }
        });
        (self.node(play(&name)), pose)
    }

    /// Puts a mask around a node, and gives its weights.
    fn mask(&mut self, node: &str) -> (String, [f64; 3]) {
        let (weight, left_out) = (self.fraction(), self.rng.usize(..3));
        let indices: Vec<usize> = (0..3).filter(|&bone| bone != left_out).collect();
        let id =
            self.node(json!({"type": "mask", "node": node, "weight": weight, "indices": indices}));
        (id, [0, 1, 2].map(|bone| if bone == left_out { 0.0 } else { weight }))
    }

    /// A pose node that is no mask.
    fn tree(&mut self, depth: u32) -> (String, Pose) {
        if depth == 0 {
            return self.clip();
        }
        let each = |rule: &dyn Fn(usize, DVec3) -> Bone| {
            std::array::from_fn(|bone| rule(bone, radians(BINDS[bone].into())))
        };
        let [(mut first, mut a), (mut second, b)] = [(); 2].map(|()| {
            let depth = self.rng.u32(..depth);
            self.tree(depth)
        });
        if self.rng.u8(..4) == 0 {
            let weights;
            (first, weights) = self.mask(&first);
            a = each(&|bone, bind| blend(Bone::default(), a[bone], weights[bone], bind));
        }
        let (kind, t, mut mask) = (self.rng.u8(..5), self.fraction(), [1.0; 3]);
        if kind >= 2 && self.rng.bool() {
            (second, mask) = self.mask(&second);
        }
        let (node, pose) = match kind {
            0 => {
                let entries =
                    json!([{"position": 0, "node": first}, {"position": 1, "node": second}]);
                let node =
                    json!({"type": "blend1d", "parameter": self.parameter(t), "entries": entries});
                let parts = |bone: usize| {
                    [(a[bone], 1.0 - t), (b[bone], t)].into_iter().filter(|part| part.1 > 0.0)
                };
                (node, each(&|bone, bind| mix(&parts(bone).collect::<Vec<_>>(), bind)))
            }
            1 => (
                json!({"type": "hermite", "from": first, "to": second, "duration": 1, "phaseParameter": self.parameter(t)}),
                each(&|bone, bind| blend(a[bone], b[bone], t * t * (3.0 - 2.0 * t), bind)),
            ),
            2 => (
                json!({"type": "blend", "base": first, "input": second, "weightParameter": self.parameter(t)}),
                each(&|bone, bind| blend(a[bone], b[bone], t * mask[bone], bind)),
            ),
            _ => {
                let t = t * [1.0, 1.5, -1.0][self.rng.usize(..3)];
                (
                    json!({"type": "additive", "base": first, "additive": second, "weightParameter": self.parameter(t)}),
                    each(&|bone, bind| add(a[bone], b[bone], t * mask[bone], bind)),
                )
            }
        };
        (self.node(node), pose)
    }
}

#[test]
fn random_version_1_graphs_follow_the_euler_rules() {
    let bones: Vec<_> =
        (0..3).map(|bone| json!({"name": BONES[bone], "rotation": BINDS[bone]})).collect();
    let model = json!({"minecraft:geometry": [{"bones": bones}]});
    for seed in 0..400 {
        let (clips, parameters) = (json!({}), json!({}));
        let mut maker =
            Maker { rng: Rng::with_seed(seed), clips, nodes: Default::default(), parameters };
        let (output, expected) = maker.tree(4);
        let graph = json!({"output": output, "parameters": maker.parameters, "nodes": maker.nodes});
        let mut doll = Doll::of(&compile(&rig(&model, &maker.clips), &graph));
        let (pose, owned) = (doll.update(0.1), doll.crowd.ownership(doll.id).unwrap());
        for (joint, Bone { position, angles, scale }) in pose.skeleton().joint_ids().zip(expected) {
            let (found, owned) = (pose.joint(joint), owned.joints[joint.index()]);
            let turn = quaternion(angles.unwrap_or(radians(BINDS[joint.index()].into())));
            let blocks = position.unwrap_or_default() * DVec3::new(-1.0, 1.0, 1.0) / 16.0;
            let errors = [
                found.translation.distance(blocks.as_vec3()),
                rotation::angle_between(found.rotation, Quat::from_vec4(turn.as_vec4())),
                found.scale.distance(scale.unwrap_or(DVec3::ONE).as_vec3()),
            ];
            assert!(
                errors.iter().all(|&error| error < 1e-3),
                "seed {seed}, {joint:?}: {errors:?}\n{graph}"
            );
            assert_eq!(
                [owned.translation(), owned.rotation(), owned.scale()],
                [position, angles, scale].map(|channel| channel.is_some()),
                "seed {seed}, {joint:?}\n{graph}"
            );
        }
    }
}

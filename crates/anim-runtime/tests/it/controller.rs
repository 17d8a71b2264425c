//! A graph for the mannequin that uses most kinds of node, and a host that plays it by a seed.

use std::sync::{Arc, LazyLock};

use anim_runtime::core::{MatrixFormat, MatrixLayout, Rig};
use anim_runtime::graph::{Graph, GraphDef, Shot};
use anim_runtime::{CharacterEvent, CharacterId, Crowd, CrowdOptions, Outputs};

pub static MANNEQUIN: LazyLock<Arc<Rig>> = LazyLock::new(|| Arc::new(anim_import::mannequin()));

pub fn graph() -> Arc<Graph> {
    Graph::compile(&GraphDef::from_json(include_str!("controller.json")).unwrap(), &MANNEQUIN)
        .unwrap()
}

pub fn crowd(count: usize, options: CrowdOptions) -> Crowd {
    let mut crowd = Crowd::new(&graph(), options.applies_root_motion(true).id_space(1)).unwrap();
    for _ in 0..count {
        crowd.spawn().unwrap();
    }
    crowd
}

/// Does to a character what follows from `seed` alone.
pub fn direct(crowd: &mut Crowd, id: CharacterId, seed: u64) {
    let (graph, mut random) = (Arc::clone(crowd.graph()), fastrand::Rng::with_seed(seed));
    let (name, value) = match random.u8(0..40) {
        0..6 => ("speed", 4.0 * random.f64()),
        6..8 => ("side", 2.0 * random.f64() - 1.0),
        8..10 => ("aim", random.f64()),
        10 => ("jump", 1.0),
        11..13 => ("crouch", random.u8(0..2).into()),
        13 => {
            let shot = Shot::new(graph.rig().find_clip("wave").unwrap());
            return crowd.play(id, graph.find_slot("root").unwrap(), &shot).unwrap();
        }
        14 => return crowd.set_paused(id, random.u8(0..4) == 0).unwrap(),
        _ => return,
    };
    crowd.set(id, graph.find_parameter(name).unwrap(), &[value]).unwrap();
}

/// All that a host reads after an update.
#[derive(Debug, PartialEq)]
pub struct Frame {
    pub matrices: Vec<u32>,
    pub events: Vec<CharacterEvent>,
    pub positions: Vec<[u64; 3]>,
}

impl Frame {
    /// Directs every character, and has `update` run the crowd.
    pub fn run_by(
        crowd: &mut Crowd,
        number: u64,
        update: impl FnOnce(&mut Crowd, f64, Outputs<'_>),
    ) -> Self {
        let ids: Vec<CharacterId> = crowd.ids().collect();
        ids.iter().for_each(|&id| direct(crowd, id, number << 20 | id.slot() as u64));
        let layout = MatrixLayout::model(crowd.graph().skeleton(), MatrixFormat::Rows3x4);
        let mut matrices = vec![0.0; crowd.slot_count() * layout.floats()];
        let dt = if number % 17 == 16 { 0.11 } else { 1.0 / 60.0 };
        update(crowd, dt, Outputs::new().matrices(&layout, &mut matrices));
        assert!(matrices.iter().all(|value| value.is_finite()));
        let position = |&id| crowd.placement(id).unwrap().position.to_array().map(f64::to_bits);
        Self {
            matrices: matrices.into_iter().map(f32::to_bits).collect(),
            events: crowd.events().to_vec(),
            positions: ids.iter().map(position).collect(),
        }
    }

    pub fn run(crowd: &mut Crowd, number: u64) -> Self {
        Self::run_by(crowd, number, |crowd, dt, outputs| crowd.update(dt, outputs).unwrap())
    }
}

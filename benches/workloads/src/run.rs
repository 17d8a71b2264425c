//! A workload's crowd, and its frames.

use std::ffi::CStr;
use std::ptr::null;
use std::sync::Arc;

use anim::*;
use anim_core::{Result, Rig, Simd, ensure};

use crate::Settings;
use crate::host::{Owned, defaults};

/// Seconds of one frame.
pub const DT: f64 = 1.0 / 60.0;

/// Characters start at times up to this, in seconds: longer than any of their cycles.
const PHASE_SPAN: f64 = 4.0;

/// More than a crowd takes, and refused before memory is set aside for their ids.
const TOO_MANY_CHARACTERS: usize = 1 << 25;

/// What the host does before each update. It is given the frame's number, from 0.
type Steering = Box<dyn FnMut(&Cast, u64) -> Result<()>>;

/// A crowd that is ready for its next frame.
pub struct Run {
    cast: Cast,
    layout: Owned<AnimLayout>,
    floats_per_character: usize,
    info: AnimCrowdInfo,
    steering: Option<Steering>,
    frame: u64,
}

impl Run {
    /// It writes model matrices, or with a skin that skin's skinning matrices.
    pub(crate) fn new(cast: Cast, skin: Option<u32>) -> Result<Self> {
        let layout = match skin {
            Some(skin) => get!(anim_layout_create_skin(cast.rig.0, skin, ANIM_MATRIX_3X4)),
            None => get!(anim_layout_create_model(cast.rig.0, ANIM_MATRIX_3X4)),
        };
        let layout = Owned(layout?, anim_layout_release);
        let floats_per_character = get!(anim_layout_get_size(layout.0))? / size_of::<f32>();
        let info = get!(anim_crowd_get_info(cast.crowd.0))?;
        Ok(Self { cast, layout, floats_per_character, info, steering: None, frame: 0 })
    }

    pub(crate) fn steered(self, steering: impl FnMut(&Cast, u64) -> Result<()> + 'static) -> Self {
        Self { steering: Some(Box::new(steering)), ..self }
    }

    /// From now on 5% of the characters are posed in every frame, 15% in every second and 30% in
    /// every eighth. The others are culled.
    pub fn use_lod(&mut self) -> Result<()> {
        crate::lod::apply(&self.cast)?;
        self.info = get!(anim_crowd_get_info(self.cast.crowd.0))?;
        Ok(())
    }

    /// Floats that a frame writes for each character.
    pub fn floats_per_character(&self) -> usize {
        self.floats_per_character
    }

    /// Bytes that the crowd keeps for each character.
    pub fn state_bytes_per_character(&self) -> usize {
        self.info.state_size
    }

    /// Does the host's work for one frame, and updates the crowd by [`DT`].
    pub fn frame(&mut self, matrices: &mut [f32]) -> Result<()> {
        if let Some(steering) = &mut self.steering {
            steering(&self.cast, self.frame)?;
        }
        self.frame += 1;
        let output = AnimOutput {
            kind: ANIM_OUTPUT_MATRICES,
            layout: self.layout.0,
            size: size_of_val(matrices),
            data: matrices.as_mut_ptr(),
            stride: 0,
        };
        call!(anim_crowd_update(self.cast.crowd.0, DT, &output, 1))
    }
}

/// The characters, and the handles that they come from.
pub(crate) struct Cast {
    pub rig: Owned<AnimRig>,
    pub graph: Owned<AnimGraph>,
    pub crowd: Owned<AnimCrowd>,
    pub characters: Vec<AnimCharacter>,
}

impl Cast {
    /// Compiles the graph and spawns its characters, each at its own time.
    pub fn spawn(rig: &Arc<Rig>, graph: &serde_json::Value, settings: &Settings) -> Result<Self> {
        let (rig, json) =
            (Owned(AnimRig::handle(Arc::clone(rig)), anim_rig_release), graph.to_string());
        let graph = get!(anim_graph_compile(rig.0, json.as_ptr().cast(), json.len(), null()))?;
        let graph = Owned(graph, anim_graph_release);

        let mut options = defaults(anim_crowd_options_init)?;
        options.threads = settings.threads.try_into().unwrap_or(u32::MAX);
        if settings.simd.name() == Simd::baseline().name() {
            options.simd = ANIM_SIMD_BASELINE;
        }
        let crowd = Owned(get!(anim_crowd_create(graph.0, &options))?, anim_crowd_release);

        let count = settings.characters;
        ensure!(
            count < TOO_MANY_CHARACTERS,
            LimitExceeded,
            "{count} characters are too many for a crowd"
        );
        let mut characters = vec![0; count];
        call!(anim_crowd_spawn(crowd.0, characters.as_mut_ptr(), count as u32))?;
        let times: Vec<_> = (0..count).map(|index| PHASE_SPAN * scatter(index, 0)).collect();
        call!(anim_crowd_seek(crowd.0, characters.as_ptr(), count as u32, times.as_ptr(), 0))?;
        Ok(Self { rig, graph, crowd, characters })
    }

    pub fn parameter(&self, name: &CStr) -> Result<u32> {
        get!(anim_graph_find(self.graph.0, ANIM_NAME_PARAMETER, name.as_ptr()))
    }

    /// Sets a parameter of every character.
    pub fn set<const WIDTH: usize>(&self, parameter: u32, values: &[[f32; WIDTH]]) -> Result<()> {
        assert_eq!(values.len(), self.characters.len());
        let (characters, count) = (self.characters.as_ptr(), values.len() as u32);
        let (values, width) = (values.as_ptr().cast(), WIDTH as u32);
        call!(anim_crowd_set_parameters(
            self.crowd.0,
            characters,
            count,
            parameter,
            values,
            width,
            0
        ))
    }
}

/// A clip's name in the Quaternius library or, if the rig has only that, in the mannequin.
pub(crate) fn clip_name<'a>(rig: &Rig, quaternius: &'a str, mannequin: &'a str) -> &'a str {
    let has = |name| rig.find_clip(name).is_ok();
    if !has(quaternius) && has(mannequin) { mannequin } else { quaternius }
}

/// A number in 0..1 that looks random, for each character and each use. It is SplitMix64.
pub(crate) fn scatter(character: usize, purpose: u32) -> f64 {
    let seed = (u64::from(purpose) << 32) + character as u64 + 1;
    let mut bits = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ bits >> 31) >> 11) as f64 / (1_u64 << 53) as f64
}

//! `town`: one scene of many crowds, most of them small, on several rigs and graphs, whose
//! characters come and go.

use std::ffi::CString;
use std::rc::Rc;
use std::sync::Arc;

use anim::*;
use anim_core::source::{SourceJoint, SourceRig, Track};
use anim_core::{Joint, JointId, Result, Rig, Skeleton};

use crate::cast::{Cast, Compiled};
use crate::host::{Owned, defaults};
use crate::run::Troupe;
use crate::{Play, Run, Settings, blend3, game, matching};

/// The sum of `SIZES`. Another number of characters is shared out in the same proportions.
pub const CHARACTERS: usize = 2000;

/// The crowds take the graphs in turn, and the rigs in turn.
const SIZES: [usize; 40] = [
    500, 300, 200, 150, 100, 80, 70, 60, 50, 45, 40, 35, 30, 28, 26, 24, 22, 20, 19, 18, 17, 16,
    15, 14, 13, 12, 11, 10, 9, 8, 7, 7, 6, 6, 6, 6, 5, 5, 5, 5,
];
const PLAYS: [Play; 3] = [blend3::PLAY, game::PLAY, matching::PLAY];
/// The other rigs are the given one at these sizes, each with its own skeleton and clips.
const STATURES: [f32; 3] = [0.8, 0.9, 1.1];

/// Each character is replaced after this many frames, so 1% are in each.
const LIFETIME: usize = 100;

pub fn start(rig: &Arc<Rig>, settings: &Settings) -> Result<Run> {
    let others = STATURES.iter().map(|&stature| resized(rig, stature).map(Arc::new));
    let rigs = [Ok(Arc::clone(rig))].into_iter().chain(others).collect::<Result<Vec<_>>>()?;
    let graphs = (0..rigs.len() * PLAYS.len()).map(|kind| compile(&rigs[kind % rigs.len()], kind));
    let graphs = graphs.collect::<Result<Vec<_>>>()?;
    populate(graphs.iter().cycle().zip(sizes(settings.characters)), settings)
}

/// The same characters in one crowd for each graph, on the given rig.
pub fn start_merged(rig: &Arc<Rig>, settings: &Settings) -> Result<Run> {
    let graphs = (0..PLAYS.len()).map(|kind| compile(rig, kind)).collect::<Result<Vec<_>>>()?;
    let size = |kind| sizes(settings.characters).skip(kind).step_by(PLAYS.len()).sum();
    populate(graphs.iter().zip((0..).map(size)), settings)
}

fn compile(rig: &Arc<Rig>, kind: usize) -> Result<Rc<Compiled>> {
    Compiled::new(rig, &(PLAYS[kind % PLAYS.len()].graph)(rig)?)
}

fn sizes(characters: usize) -> impl Iterator<Item = usize> {
    let end = move |crowd: usize| {
        let before: usize = SIZES[..crowd].iter().sum();
        (before as u128 * characters as u128 / CHARACTERS as u128) as usize
    };
    (0..SIZES.len()).map(move |crowd| end(crowd + 1) - end(crowd))
}

fn populate<'a>(
    crowds: impl Iterator<Item = (&'a Rc<Compiled>, usize)>,
    settings: &Settings,
) -> Result<Run> {
    let mut options = defaults(anim_scene_options_init)?;
    options.threads = settings.threads.try_into().unwrap_or(u32::MAX);
    let scene = Owned(get!(anim_scene_create(&options))?, anim_scene_release);
    let (mut troupes, mut first) = (Vec::new(), 0);
    for (index, (graph, characters)) in crowds.enumerate() {
        let cast = Cast::spawn(graph, first, &Settings { characters, threads: 1, ..*settings })?;
        let name = CString::new(index.to_string()).expect("digits are not NUL");
        get!(anim_scene_add(scene.0, name.as_ptr(), cast.crowd.0))?;
        troupes.push((PLAYS[index % PLAYS.len()].direct)(cast)?);
        first += characters;
    }
    Ok(Run::new(troupes, Some(scene), turnover))
}

fn turnover(troupes: &mut [Troupe], frame: u64) -> Result<()> {
    for Troupe { cast, .. } in troupes {
        let start = (frame as usize % LIFETIME + LIFETIME - cast.first % LIFETIME) % LIFETIME;
        (start..cast.characters.len())
            .step_by(LIFETIME)
            .try_for_each(|row| cast.replace(row, frame))?;
    }
    Ok(())
}

/// A rig's skeleton, skins and clips with every length multiplied.
fn resized(rig: &Rig, factor: f32) -> Result<Rig> {
    let (skeleton, original) = (rig.skeleton(), rig.to_source());
    let joint = |joint: &Joint| {
        let mut own = SourceJoint::new(&joint.name, joint.parent.map(JointId::index), joint.rest);
        own.rest.translation *= factor;
        own
    };
    let joints: Vec<_> = skeleton.joints().iter().map(joint).collect();
    let mut source =
        SourceRig::new(Skeleton::new(skeleton.name(), &joints, skeleton.morphs().to_vec())?.0);
    (source.skins, source.clips, source.humanoid) =
        (original.skins, original.clips, original.humanoid);
    for bind in source.skins.iter_mut().flat_map(|skin| &mut skin.inverse_binds) {
        bind.translation *= factor;
    }
    for track in source.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
        if let Track::Translation(_, keys) = track {
            keys.values.iter_mut().for_each(|value| *value *= factor);
        }
    }
    Rig::compile(source)
}

//! Which joint or morph target of one skeleton is which of another.

use std::collections::{BTreeMap, VecDeque};

use anim_core::{JointId, MorphId, Skeleton};

use crate::morph_names::SEPARATOR;

/// A name without its namespace: `mixamorig:Hips` and `Armature|Hips` are `Hips`.
fn bare(name: &str) -> &str {
    let name = name.rsplit([':', '|']).next().unwrap_or(name);
    // Tools that forbid the colon drop it, or make it an underscore.
    let after_mixamo = name.strip_prefix("mixamorig");
    after_mixamo
        .map_or(name, |rest| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'))
}

/// By joint of `from`: its joint in `to`. No joint of `to` is used twice.
pub(super) fn match_joints(from: &Skeleton, to: &Skeleton) -> Vec<Option<JointId>> {
    let mut matches: Vec<Option<JointId>> = vec![None; from.joint_count()];
    let mut is_taken = vec![false; to.joint_count()];
    let spellings: [fn(&str) -> &str; 2] = [|name| name, bare];
    for spelling in spellings {
        let mut by_name = BTreeMap::<&str, Vec<JointId>>::new();
        let mut by_parent = BTreeMap::<(Option<JointId>, &str), VecDeque<JointId>>::new();
        for id in to.joint_ids().filter(|id| !is_taken[id.index()]) {
            let (parent, name) = (to.joint(id).parent, spelling(&to.joint(id).name));
            by_name.entry(name).or_default().push(id);
            by_parent.entry((parent, name)).or_default().push_back(id);
        }
        let mut uses = BTreeMap::<&str, usize>::new();
        for id in from.joint_ids().filter(|id| matches[id.index()].is_none()) {
            *uses.entry(spelling(&from.joint(id).name)).or_default() += 1;
        }
        for (index, joint) in from.joints().iter().enumerate() {
            if matches[index].is_some() {
                continue;
            }
            let name = spelling(&joint.name);
            matches[index] = match by_name.get(name).map(Vec::as_slice) {
                Some(&[only]) if uses[name] == 1 && !name.is_empty() => Some(only),
                // Namesakes are told apart by their parents, then by their order.
                _ => {
                    let parent = joint.parent.and_then(|parent| matches[parent.index()]);
                    by_parent.get_mut(&(parent, name)).and_then(VecDeque::pop_front)
                }
            };
            matches[index].inspect(|id| is_taken[id.index()] = true);
        }
    }
    matches
}

/// By morph target of `from`: its own in `to` or, failing that, those of its name on any mesh.
pub(super) fn match_morphs(from: &Skeleton, to: &Skeleton) -> Vec<Vec<MorphId>> {
    /// More meshes than a face is made of.
    const MOST_NAMESAKES: usize = 16;
    fn own(name: &str) -> &str {
        bare(name.rsplit(SEPARATOR).next().unwrap_or(name))
    }
    let (mut exact, mut namesakes) = (BTreeMap::new(), BTreeMap::<&str, Vec<MorphId>>::new());
    for (index, morph) in to.morphs().iter().enumerate() {
        exact.insert(morph.name.as_str(), MorphId::new(index));
        namesakes.entry(own(&morph.name)).or_default().push(MorphId::new(index));
    }
    let find = |name: &str| match exact.get(name) {
        Some(&id) => vec![id],
        // A number is only a place in its own mesh's list.
        None if own(name).parse::<usize>().is_ok() => Vec::new(),
        None => {
            namesakes.get(own(name)).into_iter().flatten().copied().take(MOST_NAMESAKES).collect()
        }
    };
    from.morphs().iter().map(|morph| find(&morph.name)).collect()
}

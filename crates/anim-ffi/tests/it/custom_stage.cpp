// A host's own stage, both forms of snapshot, and ids, through anim.hpp.

#undef NDEBUG
#include <cstddef>

#include "anim.hpp"

struct Lift {
  double height;
  float rate;
};

int main() {
  const auto rig = *anim::Rig::mannequin();
  const uint32_t root = *rig.find_joint("root");
  const auto layout = *anim::Layout::joints(rig, {root});
  const auto graph = *anim::Graph::looping(rig, *rig.find_clip("idle"));
  auto crowd = *anim::Crowd::create(graph);
  std::vector<AnimCharacter> ids(11);
  assert(crowd.spawn(ids));

  std::vector<size_t> sizes;
  const auto lift = [&](anim::Tile tile) {
    AnimTransform joints[8];
    AnimMatrix model[8];
    float weights[8];
    assert(tile.joint(root, joints));
    for (size_t i = 0; i < tile.characters().size(); i++) {
      Lift &own = tile.state<Lift>(i);
      own.height += own.rate * tile.characters()[i].dt;
      joints[i].translation.y = float(own.height);
    }
    assert(tile.set_joint(root, joints) && tile.model_matrix(root, model));
    assert(model[0].m[13] == joints[0].translation.y);
    // What is refused changes nothing.
    joints[0].translation.y = 99;
    joints[tile.characters().size() - 1].rotation = {0, 0, 0, 0};
    assert(tile.set_joint(root, joints).code() == ANIM_INVALID_ARGUMENT);
    assert(tile.joint(9999, joints).code() == ANIM_NOT_FOUND && tile.morph(9999, weights).code() == ANIM_NOT_FOUND);
    sizes.push_back(tile.characters().size());
  };
  const Lift fresh{0, 1};
  const AnimStateField fields[] = {{"height", ANIM_STATE_F64, 1, offsetof(Lift, height)},
                                   {"rate", ANIM_STATE_F32, 1, offsetof(Lift, rate)}};
  assert(crowd.set_stages({anim::stage("lift", ANIM_STAGE_LAST, lift, fresh, fields)}));
  assert(crowd.set_stage_states<Lift>({ids[10]}, 0, {Lift{0, 4}}));
  assert(!crowd.set_stage_states<double>({ids[10]}, 0, {1.0}));

  std::vector<float> out(11 * layout.floats());
  const auto step = [&] { assert(crowd.update(0.25, {anim::matrices(layout, out)})); };
  step();
  assert(out[7] == 0.25f && out[10 * 12 + 7] == 1.0f && sizes == (std::vector<size_t>{8, 3}));

  std::vector<uint8_t> lean, full;
  assert(crowd.save_lean(lean) && crowd.save(full) && lean.size() < full.size());
  step();
  assert(crowd.restore(lean));
  Lift state{};
  assert(crowd.stage_states<Lift>({ids[10]}, 0, {&state, 1}) && state.height == 1.0);

  auto patched = *anim::Crowd::create(graph);
  assert(patched.spawn() && patched.clock(ids[0]).code() == ANIM_STALE_ID);
  std::vector<AnimString> dropped;
  assert(!patched.restore(lean) && patched.restore(full) && patched.dropped_state(dropped));
  assert(dropped.size() == 2 && anim::view(dropped[1]) == "stage \"lift\"");
  assert(patched.clock(ids[0]));
}

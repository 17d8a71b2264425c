// A scene: guards who carry spears and villagers who walk, in one update.
//
// Each kind of character is a crowd, with a rig and a graph of its own. The scene runs them from one
// queue of jobs, shares a camera and a budget of poses between them, and saves them together. Beside
// the matrices that skin it, each character gets its bounds, and each guard the place of its spear.

#include <cstdio>
#include <cstdlib>

#include "anim.hpp"

static void need(const anim::Status &status) {
  if (status) return;
  std::fprintf(stderr, "%s\n", status.message().c_str());
  std::exit(1);
}

template <class T>
static T need(anim::Result<T> result) {
  need(static_cast<const anim::Status &>(result));
  return *std::move(result);
}

struct Group {
  anim::Crowd crowd;
  uint32_t id = 0;
  std::vector<AnimCharacter> characters;
  anim::Layout layout;
  std::vector<float> matrices;
  std::vector<AnimBounds> bounds;
};

// A row of characters along X, two metres apart, who are culled beyond 100 m.
static Group add_group(anim::Scene &scene, const char *name, const anim::Rig &rig, const char *clip, size_t count) {
  Group group;
  group.crowd = need(anim::Crowd::create(need(anim::Graph::looping(rig, need(rig.find_clip(clip))))));
  group.id = need(scene.add(name, group.crowd));
  group.characters.resize(count);
  need(group.crowd.spawn(group.characters));
  for (AnimCharacter character : group.characters) {
    need(group.crowd.set_placements({character}, {AnimPlacement{{2.0 * anim::row(character), 0, 0}, {0, 0, 0, 1}, 1}}));
  }
  need(group.crowd.set_lod({AnimLodLevel{100, 0, 0, 0, nullptr}}));
  group.layout = need(anim::Layout::skin(rig, 0));
  group.matrices.resize(count * group.layout.floats());
  group.bounds.resize(count);
  return group;
}

// What a renderer would upload, once.
static size_t count_vertices(const anim::Rig &rig) {
  struct Vertex {
    float position[3], normal[3];
    uint32_t joints[4];
    float weights[4];
  };
  size_t count = 0;
  for (uint32_t mesh = 0; mesh < need(rig.mesh_count()); mesh++) {
    std::vector<Vertex> vertices(need(rig.mesh(mesh)).vertex_count);
    need(rig.vertices(mesh, ANIM_VERTEX_POSITION, vertices, &Vertex::position));
    need(rig.vertices(mesh, ANIM_VERTEX_NORMAL, vertices, &Vertex::normal));
    need(rig.weights(mesh, vertices, &Vertex::joints, &Vertex::weights));
    for (const Vertex &vertex : vertices) count += vertex.weights[0] >= 0.5f;
  }
  return count;
}

int main() {
  const anim::Rig villager = need(anim::Rig::mannequin());
  const AnimTransform grip{{-0.08f, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
  const anim::Rig guard = need(villager.with_sockets({AnimSocketSource{"spear", need(villager.find_joint("hand.R")), grip}}));
  std::printf("%zu vertices to draw\n", count_vertices(guard));

  auto options = anim::defaults(anim_scene_options_init);
  options.threads = 2;
  anim::Scene scene = need(anim::Scene::create(&options));
  Group guards = add_group(scene, "guards", guard, "idle", 8);
  Group villagers = add_group(scene, "villagers", villager, "walk", 200);
  need(scene.set_viewers({AnimDVec3{0, 2, 5}}));
  need(scene.set_max_poses(40));

  std::vector<AnimMatrix> spears(guards.characters.size());
  std::vector<AnimSceneOutput> outputs{{guards.id, anim::sockets(spears)}};
  for (Group *group : {&guards, &villagers}) {
    outputs.push_back({group->id, anim::matrices(group->layout, group->matrices)});
    outputs.push_back({group->id, anim::bounds(group->bounds)});
  }
  const auto run_a_second = [&] {
    size_t footsteps = 0;
    for (int frame = 0; frame < 60; frame++) {
      need(scene.update(1.0 / 60, outputs));
      for (const AnimSceneEvent &event : need(scene.events())) footsteps += event.crowd == villagers.id;
    }
    return footsteps;
  };

  run_a_second();
  std::vector<uint8_t> saved;
  need(scene.save_lean(saved));
  const size_t footsteps = run_a_second();
  const std::vector<float> matrices = villagers.matrices;
  std::printf("%zu footsteps in a second\n", footsteps);
  std::printf("%.2f m is the height of the first guard's grip\n", spears[0].m[13]);
  std::printf("%.2f m is the top of a near villager's bounds\n", villagers.bounds.front().max.y);
  std::printf("%.2f m is the top of a culled one's\n", villagers.bounds.back().max.y);

  need(scene.restore(saved));
  return run_a_second() == footsteps && villagers.matrices == matrices ? 0 : 1;
}

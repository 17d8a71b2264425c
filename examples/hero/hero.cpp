// A third-person hero, which docs/tutorial.md builds step by step.
//
//     hero HERO.anim SWORD.anim [FOLDER]
//
// A script stands in for the player. With a folder, every tenth frame is written there as an OBJ file.

#include <algorithm>
#include <cmath>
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

constexpr double DT = 1.0 / 60;

struct Hero {
  anim::Rig rig;
  anim::Graph graph;
  anim::Crowd crowd;
  AnimCharacter id = 0;
  double x = 0, z = 0, yaw = 0, speed = 0;
  bool is_braking = false, can_hit = false, can_chain = false;

  void set(const char *name, double value) {
    need(crowd.set_parameter(id, need(graph.find(ANIM_NAME_PARAMETER, name)), value));
  }
  std::string name(AnimNameKind kind, uint32_t index) const { return std::string(anim::view(need(graph.name(kind, index)))); }
};

static Hero load(const char *path) {
  Hero hero;
  hero.rig = need(anim::Rig::load(path));
  hero.graph = need(anim::Graph::load_baked(hero.rig, path));
  hero.crowd = need(anim::Crowd::create(hero.graph));
  hero.id = need(hero.crowd.spawn());
  return hero;
}

// Five stairs, 0.12 m high and 0.4 m deep, that start at z = 2.
static double ground(double z) { return 0.12 * std::clamp(std::ceil((z - 2) / 0.4), 0.0, 5.0); }

static void cast_rays(void *, const AnimGroundRay *rays, AnimGroundHit *hits, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    const AnimVec3 from = rays[i].origin;
    const float height = float(ground(from.z));
    if (height <= from.y && from.y - height <= rays[i].length) hits[i] = {1, {from.x, height, from.z}, {0, 1, 0}, {}};
  }
}

static void place_feet(Hero &hero) {
  need(hero.crowd.set_feet(need(anim::Feet::create(hero.rig))));
  need(hero.crowd.set_ground(cast_rays));
}

static void move(Hero &hero, double wanted_speed, double wanted_yaw) {
  const double acceleration = 4, braking = 1.4, turn_rate = 5;
  const double ahead_x = std::sin(hero.yaw), ahead_z = std::cos(hero.yaw);
  if (wanted_speed == 0 && hero.speed > 0 && !hero.is_braking) {
    const double left = hero.speed * hero.speed / (2 * braking), z = hero.z + left * ahead_z;
    const float mark[] = {float(hero.x + left * ahead_x), float(ground(z)), float(z)};
    need(hero.crowd.set_parameters({hero.id}, need(hero.graph.find(ANIM_NAME_PARAMETER, "mark")), mark));
  }
  hero.is_braking = wanted_speed == 0 && hero.speed > 0;

  const double before = hero.speed;
  hero.speed += std::clamp(wanted_speed - before, -braking * DT, acceleration * DT);
  hero.x += ahead_x * DT * (before + hero.speed) / 2;
  hero.z += ahead_z * DT * (before + hero.speed) / 2;
  hero.yaw += std::clamp(wanted_yaw - hero.yaw, -turn_rate * DT, turn_rate * DT);

  const AnimQuat facing{0, float(std::sin(hero.yaw / 2)), 0, float(std::cos(hero.yaw / 2))};
  need(hero.crowd.set_placements({hero.id}, {AnimPlacement{{hero.x, ground(hero.z), hero.z}, facing, 1}}));
  hero.set("speed", hero.speed);
  hero.set("braking", hero.is_braking);
}

static void listen(Hero &hero, double time) {
  for (const AnimNotice &notice : need(hero.crowd.notices())) {
    if (notice.kind == ANIM_NOTICE_ENTERED) std::printf("%5.2f %s\n", time, hero.name(ANIM_NAME_STATE, notice.state).c_str());
  }
  const uint32_t hit = need(hero.graph.find(ANIM_NAME_EVENT, "hit")), combo = need(hero.graph.find(ANIM_NAME_EVENT, "combo"));
  for (const AnimEvent &event : need(hero.crowd.events())) {
    if (event.name == combo) hero.can_chain = event.kind != ANIM_EVENT_END && !event.is_fading;
    if (event.name != hit || event.kind == ANIM_EVENT_DURING) continue;
    hero.can_hit = event.kind == ANIM_EVENT_BEGIN;
    std::printf("%5.2f   hit box %s\n", time, hero.can_hit ? "on" : "off");
  }
}

static void draw_sword(Hero &hero, const char *path) {
  need(hero.crowd.add_pack(need(anim::Pack::load(hero.rig, path))));
  need(hero.crowd.use_packs({hero.id}, {"sword"}));
  hero.set("two_handed", 1);
}

// Adds a point, under a matrix whose columns are 4 floats apart, to a sum.
static void add_point(const float *m, const float *point, float weight, float *sum) {
  for (int i = 0; i < 3; i++) sum[i] += weight * (m[i] * point[0] + m[4 + i] * point[1] + m[8 + i] * point[2] + m[12 + i]);
}

// What a renderer does in its vertex shader.
static void draw(const Hero &hero, const std::vector<std::vector<float>> &skins, const AnimMatrix *blade, std::FILE *obj) {
  struct Vertex {
    float position[3], weights[4];
    uint32_t joints[4];
  };
  AnimMatrix world;
  need(hero.crowd.world_matrices({hero.id}, {&world, 1}));
  uint32_t first = 1;
  for (uint32_t index = 0; index < need(hero.rig.mesh_count()); index++) {
    const AnimMeshInfo mesh = need(hero.rig.mesh(index));
    std::vector<Vertex> vertices(mesh.vertex_count);
    need(hero.rig.vertices(index, ANIM_VERTEX_POSITION, vertices, &Vertex::position));
    need(hero.rig.weights(index, vertices, &Vertex::joints, &Vertex::weights));
    for (const Vertex &vertex : vertices) {
      float model[3] = {}, point[3] = {};
      for (int i = 0; i < 4; i++) add_point(&skins[mesh.skin][16 * vertex.joints[i]], vertex.position, vertex.weights[i], model);
      add_point(world.m, model, 1, point);
      std::fprintf(obj, "v %g %g %g\n", point[0], point[1], point[2]);
    }
    for (const uint32_t *i = mesh.indices; i < mesh.indices + mesh.index_count; i += 3) {
      std::fprintf(obj, "f %u %u %u\n", first + i[0], first + i[1], first + i[2]);
    }
    first += mesh.vertex_count;
  }
  if (!blade) return;
  for (const float along : {-0.15f, 0.9f}) {
    float local[3] = {0, 0, along}, point[3] = {};
    add_point(blade->m, local, 1, point);
    std::fprintf(obj, "v %g %g %g\n", point[0], point[1], point[2]);
  }
  std::fprintf(obj, "l %u %u\n", first, first + 1);
}

int main(int count, char **arguments) {
  if (count < 3) return std::fprintf(stderr, "usage: hero HERO.anim SWORD.anim [FOLDER]\n"), 2;
  Hero hero = load(arguments[1]);
  place_feet(hero);

  std::vector<anim::Layout> layouts;
  std::vector<std::vector<float>> skins;
  for (uint32_t skin = 0; skin < need(hero.rig.info()).skin_count; skin++) {
    layouts.push_back(need(anim::Layout::skin(hero.rig, skin, ANIM_MATRIX_4X4)));
    skins.emplace_back(layouts.back().floats());
  }
  std::vector<AnimMatrix> sockets(need(hero.rig.socket_count()));
  std::vector<AnimOutput> outputs{anim::sockets(sockets)};
  if (!skins.empty()) outputs.push_back(anim::matrices(layouts[0], skins[0]));

  for (int frame = 0; frame < 780; frame++) {
    const bool walks = frame >= 30 && frame < 240, has_turned = frame >= 360, is_armed = frame >= 570;
    move(hero, walks ? 1.4 : 0, has_turned ? 3.1416 : 0);
    if (frame == 570) draw_sword(hero, arguments[2]);
    if (frame == 480 || frame == 600 || (is_armed && hero.can_chain)) hero.set("attack", 1);

    need(hero.crowd.update(DT, outputs));
    listen(hero, frame * DT);

    if (count > 3 && frame % 10 == 0) {
      anim::Pose pose = need(anim::Pose::create(hero.rig));
      need(hero.crowd.pose(hero.id, pose));
      for (size_t skin = 1; skin < skins.size(); skin++) need(layouts[skin].write({pose.get()}, skins[skin]));
      const std::string path = arguments[3] + ("/" + std::to_string(1000 + frame)) + ".obj";
      std::FILE *obj = std::fopen(path.c_str(), "w");
      if (!obj) return std::perror(path.c_str()), 1;
      draw(hero, skins, is_armed ? &sockets[need(hero.rig.find_socket("blade"))] : nullptr, obj);
      std::fclose(obj);
    }
  }
}

// An engine with a job system of its own: it runs a crowd's update on its threads, hears footsteps,
// lets root motion move everybody, and rolls back.

#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include "anim.hpp"

namespace {

constexpr std::string_view kGraph = R"({
  "version": 2,
  "root_motion": true,
  "parameters": {"speed": 0},
  "nodes": {
    "walk": {"type": "clip", "clip": "walk_travel"},
    "jog": {"type": "clip", "clip": "jog_travel"},
    "root": {"type": "blend1d", "parameter": "speed", "sync": "markers", "entries": [
      {"position": 1.4, "node": "walk"}, {"position": 3, "node": "jog"}]}
  }
})";

void check(const anim::Status &status) {
  if (!status) {
    std::fprintf(stderr, "%s\n", status.message().c_str());
    std::exit(1);
  }
}

template <class T>
T value(anim::Result<T> result) {
  check(result);
  return *std::move(result);
}

// Stands for the engine's parallel-for. Each thread takes jobs until none is left.
void update_on_threads(anim::Crowd &crowd, double dt, const AnimOutput &output) {
  check(crowd.begin(dt, {output}));
  std::thread helper([&] { check(crowd.run_jobs()); });
  check(crowd.run_jobs());
  helper.join();
  check(crowd.end());
}

}  // namespace

int main() {
  const auto rig = value(anim::Rig::mannequin());
  const auto graph = value(anim::Graph::compile(rig, kGraph));
  const auto layout = value(anim::Layout::skin(rig, 0));
  const uint32_t speed = value(graph.find(ANIM_NAME_PARAMETER, "speed"));
  const uint32_t footstep = value(graph.find(ANIM_NAME_EVENT, "footstep"));

  auto options = anim::defaults(anim_crowd_options_init);
  options.applies_root_motion = 1;
  auto crowd = value(anim::Crowd::create(graph, &options));

  // The even ones walk, and the odd ones jog.
  std::vector<AnimCharacter> characters(130);
  std::vector<float> speeds;
  check(crowd.spawn(characters));
  for (const AnimCharacter character : characters) speeds.push_back(anim::row(character) % 2 ? 3.0f : 1.4f);
  check(crowd.set_parameters(characters, speed, speeds));

  std::vector<float> matrices(characters.size() * layout.floats());
  const auto play_two_seconds = [&] {
    int footsteps = 0;
    for (int frame = 0; frame < 20; frame++) {
      update_on_threads(crowd, 0.1, anim::matrices(layout, matrices));
      for (const AnimEvent &event : value(crowd.events())) footsteps += event.name == footstep;
    }
    return footsteps;
  };

  std::vector<uint8_t> snapshot;
  check(crowd.save(snapshot));
  const int footsteps = play_two_seconds();
  const std::vector<float> first = matrices;

  std::vector<AnimPlacement> places(characters.size());
  check(crowd.placements(characters, places));
  std::printf("a walker went %.1f m and a jogger %.1f m\n", places[0].position.z, places[1].position.z);

  check(crowd.restore(snapshot));
  const bool is_same = footsteps > 0 && play_two_seconds() == footsteps && matrices == first;
  std::printf("the replay %s\n", is_same ? "gave the same footsteps and matrices" : "went another way");
  return is_same ? 0 : 1;
}

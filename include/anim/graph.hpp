// Compiled graphs. Include anim.hpp, which has this.

#ifndef ANIM_GRAPH_HPP
#define ANIM_GRAPH_HPP

#include "rig.hpp"

namespace anim {

class Graph : public Handle<AnimGraph, anim_graph_retain, anim_graph_release> {
 public:
  using Handle::Handle;

  static Result<Graph> load(const Rig &rig, const char *path, const AnimGraphOptions *options = nullptr) {
    return detail::make<Graph>(anim_graph_load, rig.get(), path, options);
  }
  static Result<Graph> compile(const Rig &rig, std::string_view json, const AnimGraphOptions *options = nullptr) {
    return detail::make<Graph>(anim_graph_compile, rig.get(), json.data(), json.size(), options);
  }
  // Without a name, the file's only graph.
  static Result<Graph> load_baked(const Rig &rig, const char *path, const char *name = nullptr) {
    return detail::make<Graph>(anim_graph_load_baked, rig.get(), path, name);
  }
  static Result<Graph> load_baked_memory(const Rig &rig, Span<const uint8_t> bytes, const char *name = nullptr) {
    return detail::make<Graph>(anim_graph_load_baked_memory, rig.get(), bytes.data(), bytes.size(), name);
  }
  static Result<Graph> looping(const Rig &rig, uint32_t clip) {
    return detail::make<Graph>(anim_graph_create_looping, rig.get(), clip);
  }
  Result<Graph> compile_again(const Rig &rig, const AnimGraphOptions *options = nullptr) const {
    return detail::make<Graph>(anim_graph_compile_again, get(), rig.get(), options);
  }

  Result<AnimGraphInfo> info() const { return detail::get<AnimGraphInfo>(anim_graph_get_info, get()); }
  Result<uint32_t> find(AnimNameKind kind, const char *name) const {
    return detail::get<uint32_t>(anim_graph_find, get(), kind, name);
  }
  Result<AnimString> name(AnimNameKind kind, uint32_t id) const {
    return detail::get<AnimString>(anim_graph_get_name, get(), kind, id);
  }
  Result<uint32_t> find_choice(uint32_t parameter, const char *name) const {
    return detail::get<uint32_t>(anim_graph_find_choice, get(), parameter, name);
  }
  Result<AnimString> choice_name(uint32_t parameter, uint32_t choice) const {
    return detail::get<AnimString>(anim_graph_get_choice_name, get(), parameter, choice);
  }
  Status write(AnimGraphText form, std::string &text) const { return detail::fill(text, anim_graph_write, get(), form); }
};

// Bakes a rig with these graphs, under these names.
inline Status save(const Rig &rig, const char *path, Span<const AnimGraph *const> graphs, Span<const char *const> names) {
  if (graphs.size() != names.size()) return detail::unequal_lengths();
  return anim_rig_save_with_graphs(rig.get(), path, graphs.data(), names.data(), graphs.count());
}

}  // namespace anim

#endif  // ANIM_GRAPH_HPP

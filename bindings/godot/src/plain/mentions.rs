//! Which files a project's scripts and scenes may ask for by path.

/// Whether a rig can be loaded from a file of this name, or takes settings from it.
pub fn is_source(path: &str) -> bool {
    const ENDINGS: &str = ".glb .gltf .vrm .vrma .fbx .bvh .anim .animrig .geo.json \
                           .animation.json .import.json";
    let path = path.to_lowercase();
    ENDINGS.split(' ').any(|ending| path.ends_with(ending))
}

/// Each quoted `res://` or `uid://` path, up to any placeholder. A scene's `ext_resource` is left
/// out, as it stands for what Godot imported.
pub fn path_prefixes(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| !line.starts_with("[ext_resource"));
    let pieces = lines.flat_map(|line| line.split(['"', '\'']));
    let paths = pieces.filter(|piece| piece.starts_with("res://") || piece.starts_with("uid://"));
    paths.filter_map(|path| path.split(['%', '{']).next())
}

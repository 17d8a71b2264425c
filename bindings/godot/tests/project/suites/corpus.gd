extends "res://suite.gd"
## Real files, against Godot's own player.

const ROBOT: String = "res://corpus/RobotExpressive.glb"


func test_every_bone_and_blend_shape_is_as_godots_player_has_it() -> void:
	for path: String in [ROBOT, "res://corpus/CesiumMan.glb"]:
		var theirs: Node3D = load(path).instantiate()
		add_child(theirs)
		var clip: String = player_of(theirs).get_animation_list()[0]
		player_of(theirs).play(clip, 0, 0)
		player_of(theirs).seek(0.5, true)
		for rig: AnimRig in [rig_of(theirs), AnimRig.from_files([path])]:
			await _compare(theirs, rig, clip if rig.get_clip_names().has(clip) else "#0")


func _compare(theirs: Node3D, rig: AnimRig, clip: String) -> void:
	var ours: Node3D = load(theirs.scene_file_path).instantiate()
	add_child(ours)
	var crowd: AnimCrowd = add_crowd(rig, AnimGraph.looping(clip))
	var modifier: AnimModifier = add_modifier(ours, crowd)
	var id: int = modifier.get_character()
	var face: MeshInstance3D = (
		ours.find_children("*", "MeshInstance3D").filter(_has_shapes).pop_back()
	)
	if face:
		face.set_blend_shape_value(0, 1)
	crowd.advance(0.5)
	await modifier.modification_processed
	var own: Skeleton3D = skeleton_of(ours)
	for bone: int in own.get_bone_count():
		var name: String = own.get_bone_name(bone)
		var wanted: Vector3 = (
			own.global_transform * skeleton_of(theirs).get_bone_global_pose(bone).origin
		)
		expect_near(
			own.global_transform * own.get_bone_global_pose(bone).origin, wanted, 0.02, name
		)
		expect_near(crowd.get_joint_transform(id, name).origin, wanted, 0.02, "joint " + name)
	if face:
		var wanted: float = theirs.get_node(ours.get_path_to(face)).get_blend_shape_value(0)
		expect_equal(face.get_blend_shape_value(0), wanted, "the face")
	await frames(1)


func _has_shapes(mesh: MeshInstance3D) -> bool:
	return mesh.get_blend_shape_count() > 0

extends "res://suite.gd"
## An exported game, with no project beside it.


func test_source_files_that_scripts_name_are_there_and_others_are_not() -> void:
	var rig: AnimRig = AnimRig.from_files(["res://models/z_up.glb"])
	expect(rig != null and rig.get_clip_names().has("wave"), "the model loads")
	expect(not FileAccess.file_exists("res:" + "//unnamed.bvh"), "a file that none names is left")


func test_a_graph_has_its_sub_graph() -> void:
	expect(load("res://graphs/hero.animgraph").json.contains('"idle"'), "it is inline")


func test_the_demo_has_its_shader() -> void:
	var demo: Node = load("res://demo.tscn").instantiate()
	add_child(demo)
	await frames(3)
	var material: ShaderMaterial = (
		demo.get_node("Crowd/Meshes").multimesh.mesh.surface_get_material(0)
	)
	var uniforms: Array = material.shader.get_shader_uniform_list()
	expect(
		uniforms.any(func(it: Dictionary) -> bool: return it.name == "anim_bones"), "it compiles"
	)

extends "res://suite.gd"
## Our files in a project.

const HERO: String = "res://graphs/hero.animgraph"
const BAKED: String = "res://models/baked.animrig"


func test_a_graph_has_its_sub_graph_as_that_is_now() -> void:
	var path: String = "res://graphs/parts/stand.animgraph"
	var original: String = FileAccess.get_file_as_string(path)
	for text: String in [original.replace("idle", "talk"), original]:
		_write(path, text)
		var hero: AnimGraph = ResourceLoader.load(HERO, "", ResourceLoader.CACHE_MODE_IGNORE)
		expect_equal(hero.json.contains('"talk"'), text != original, "whether it talks")


func test_a_baked_graph_plays_and_outlasts_saving() -> void:
	var rig: AnimRig = load(BAKED)
	expect_equal(Array(rig.get_graph_names()), ["greet"], "the list of graphs")
	ResourceSaver.save(rig.duplicate(), "user://rig.res")
	ResourceSaver.save(load("user://rig.res").get_graph("greet"), "user://graph.res")
	var crowd: AnimCrowd = add_crowd(rig, load("user://graph.res"))
	var model: Node3D = add_model("centimetres")
	add_modifier(model, crowd).get_character()
	advance(crowd, 48)
	expect_near(await shown(model, "hand.R"), played("y_up", "wave", 0.8, "hand.R"), 0.003, "it")


func test_a_baked_rig_takes_godots_spelling_of_a_bone() -> void:
	var turned: Dictionary = {
		"type": "rotate", "input": "idle", "joint": "mixamorig_neck", "rotation": [0, 1, 0, 0]
	}
	var nodes: Dictionary = {"idle": {"type": "clip", "clip": "idle"}, "root": turned}
	var crowd: AnimCrowd = add_crowd(load(BAKED), graph({"nodes": nodes}))
	var id: int = crowd.spawn(Transform3D.IDENTITY)
	# The plate's node has this name too.
	var head: Vector3 = crowd.get_joint_transform(id, "mixamorig_head").origin
	expect(head.y > 1.3, "the head is found, and not at %s" % head)


func test_a_rig_loads_on_another_thread() -> void:
	ResourceLoader.load_threaded_request(BAKED)
	var rig: AnimRig = ResourceLoader.load_threaded_get(BAKED)
	expect(rig.get_clip_names().has("wave"), "it has its clips")


func test_broken_files_give_nothing() -> void:
	for path: String in ["user://broken.animrig", "user://broken.animgraph"]:
		_write(path, "{")
		expect_equal(quietly(func() -> Resource: return load(path)), null, path)


func _write(path: String, text: String) -> void:
	var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
	file.store_string(text)
	file.close()

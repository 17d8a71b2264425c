extends "res://suite.gd"
## Modifiers that have a graph and no crowd.

const HERO: AnimGraph = preload("res://graphs/hero.animgraph")


func test_characters_of_one_model_and_graph_share_a_crowd_that_goes_with_them(name: String) -> void:
	var wave: AnimGraph = AnimGraph.looping("wave")
	var models: Array[Node3D] = [add_model(name), add_model(name), add_model(name)]
	var crowds: Array[AnimCrowd] = []
	for index: int in 3:
		var modifier: AnimModifier = add_modifier(models[index], null)
		modifier.graph = wave if index < 2 else HERO
		crowds.append(modifier.get_active_crowd())
	expect(crowds[0] == crowds[1] and crowds[0] != crowds[2], "those of one graph share")
	await frames(30)
	var rest: Vector3 = played(name, "wave", 0, "hand.R")
	expect((await shown(models[1], "hand.R")).y > rest.y + 0.3, "it waves by itself")
	for model: Node3D in models:
		model.free()
	await frames(3)
	expect(not is_instance_valid(crowds[0]), "the crowd is freed")


func test_parameters_are_properties_that_a_scene_keeps() -> void:
	var modifier: AnimModifier = AnimModifier.new()
	modifier.graph = HERO
	var listed: Dictionary = {}
	for property: Dictionary in modifier.get_property_list():
		if property.name.begins_with("parameters/"):
			listed[property.name.get_file()] = [modifier.get(property.name), property.hint_string]
	var wanted: Dictionary = {
		"speed": [0.0, ""], "mood": [&"calm", "calm,glad"], "goal": [Vector3(), ""]
	}
	expect_equal(listed, wanted, "the list")
	modifier.set(&"parameters/speed", 2.0)
	modifier.set(&"parameters/mood", &"glad")
	var scene: PackedScene = PackedScene.new()
	scene.pack(modifier)
	modifier.free()

	modifier = scene.instantiate()
	skeleton_of(add_model("y_up")).add_child(modifier)
	await frames(30)
	expect_equal(modifier.get_state(), &"glad", "the state")
	modifier.set(&"parameters/speed", 0.5)
	expect_equal(modifier.get_parameter(&"speed"), 0.5, "the speed")

extends Node3D
## Mannequins walk and jog across a field, drawn as one MultiMesh.

const COUNT: int = 1000
const REACH: float = 30.0

var _characters: PackedInt64Array = PackedInt64Array()
var _footsteps: int = 0

@onready var _crowd: AnimCrowd = $Crowd
@onready var _label: Label = $Label


func _ready() -> void:
	_crowd.rig = AnimRig.mannequin()
	_crowd.event.connect(_on_event)
	for _index: int in COUNT:
		var place: Vector3 = Vector3(randf_range(-REACH, REACH), 0, randf_range(-REACH, REACH))
		var character: int = _crowd.spawn(Transform3D(Basis.IDENTITY, place))
		_crowd.set_parameter(character, &"speed", randf_range(1.4, 3.0))
		_crowd.seek(character, randf())
		_characters.append(character)


func _process(_delta: float) -> void:
	for character: int in _characters:
		var placement: Transform3D = _crowd.get_placement(character)
		if placement.origin.z > REACH:
			_crowd.set_placement(character, placement.translated(Vector3(0, 0, -2 * REACH)))
	_label.text = "%d characters, %d footsteps" % [_crowd.get_character_count(), _footsteps]


func _on_event(_who: int, event: StringName, _kind: int, _weight: float, _foot: String) -> void:
	if event == &"footstep":
		_footsteps += 1

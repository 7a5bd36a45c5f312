extends Camera3D
## Follows a node from behind. Dragging with the right button turns it.

const OFFSET := Vector3(0.0, 1.2, 4.0)
const EYE := Vector3(0.0, 1.0, 0.0)

@export var target: Node3D

var _yaw := PI


func _process(_delta: float) -> void:
	var centre := target.get_global_transform_interpolated().origin + EYE
	look_at_from_position(centre + OFFSET.rotated(Vector3.UP, _yaw), centre)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		_yaw -= motion.relative.x * 0.01

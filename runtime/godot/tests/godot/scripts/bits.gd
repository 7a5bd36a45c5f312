extends "res://test.gd"
## Plays the game of bits.rs, with a rollback now and then, and writes every number.

var _frame := 0


func run() -> void:
	var animator := hero()
	var skeleton := skeleton_of(animator)
	var joints := FileAccess.get_file_as_string("res://joints.txt").split("\n")
	var floats := PackedFloat32Array()
	animator.random_seed = 7
	animator.event_fired.connect(_report.unbind(2))
	for frame: int in 1200:
		_frame = frame
		if frame % 50 == 45:
			_mispredict(animator, frame)
		if frame == 480:
			animator.graph = load("res://heavy.limber")
		_step(animator, frame)
		_add(floats, animator.get_root_motion_position(), 3)
		_add(floats, animator.get_root_motion_rotation(), 4)
		for joint: String in joints:
			var bone := skeleton.find_bone(joint)
			_add(floats, skeleton.get_bone_pose_position(bone), 3)
			_add(floats, skeleton.get_bone_pose_rotation(bone), 4)
			_add(floats, skeleton.get_bone_pose_scale(bone), 3)
	write("res://bits.bin", floats.to_byte_array())


func _report(event: StringName) -> void:
	print("signal %d %s" % [_frame, event])


func _add(floats: PackedFloat32Array, value: Variant, count: int) -> void:
	for index: int in count:
		floats.append(value[index])


func _mispredict(animator: LimberAnimator, frame: int) -> void:
	var snapshot := animator.save_snapshot()
	animator.set_block_signals(true)
	for ahead: int in 10:
		_step(animator, (frame + 150 + ahead) % 1200)
	animator.set_block_signals(false)
	expect(animator.restore_snapshot(snapshot) == OK)


func _step(animator: LimberAnimator, frame: int) -> void:
	animator.set_parameter(&"look", Vector3(frame % 40 - 20, 2, 100))
	animator.set_parameter(&"speed", (frame % 350) / 64.0 if frame < 700 else 0.0)
	animator.set_parameter(&"slide", frame in range(560, 661))
	animator.set("parameters/crouch", frame in range(780, 841))
	animator["parameters/action"] = "wave" if frame in range(60, 141) else "none"
	animator.set_parameter(&"attack", &"C" if frame in range(900, 1001) else &"none")
	if frame == 200:
		animator.fire(&"jump")
	(animator.get_parent() as Node3D).position.z = frame / 32.0
	animator.advance((14 + frame % 5) / 1024.0)

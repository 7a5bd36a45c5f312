extends "res://test.gd"
## scripts.rs has the errors that this must cause.


func run() -> void:
	await _damaged_files()
	_wrong_names_and_values()
	_freed_nodes()
	await _freed_in_a_signal()


func _damaged_files() -> void:
	var whole := FileAccess.get_file_as_bytes("res://hero.limber")
	write("res://damaged.limber", whole.slice(0, 500))
	expect(load("res://damaged.limber") == null)
	expect(LimberGraph.new().load_from_buffer(whole.slice(1)) == ERR_FILE_CORRUPT)

	var animator := hero()
	write("res://hero.limber", PackedByteArray())
	await wait_for_the_watcher()
	play(animator, 1)
	expect(animator.is_in_state("Ground/Idle"), "the last good graph plays on")

	animator.graph = LimberGraph.new()
	play(animator, 1)
	expect(animator.get_states().is_empty() and animator.save_snapshot().is_empty())
	write("res://hero.limber", whole)


func _wrong_names_and_values() -> void:
	var animator := hero()
	animator.set_parameter(&"speed", 2.0)
	animator.set_parameter(&"sped", 1.0)
	animator.set_parameter(&"speed", "fast")
	animator.set_parameter(&"speed", NAN)
	animator.set_parameter(&"look", animator)
	expect(animator.get_parameter(&"speed") == 2.0 and animator.get_parameter(&"sped") == null)
	expect(animator.get_socket_transform(&"cape") == Transform3D.IDENTITY)
	animator.advance(-1.0)

	var gone: Variant = Node3D.new()
	animator.set_parameter(&"look", gone)
	gone.free()
	expect(animator.get_parameter(&"look") == null)
	animator.set_parameter(&"hand", gone)
	expect(animator.restore_snapshot(animator.save_snapshot().slice(0, 30)) == ERR_INVALID_DATA)

	(animator.get_parent() as Node3D).scale = Vector3.ONE * 1e-30
	animator.root_motion_target = ^".."
	play(animator, 2)


func _freed_nodes() -> void:
	var animator := spawn("res://mannequin.glb", "res://extras.limber")
	var socket := LimberSocket3D.new()
	socket.animator = animator
	root.add_child(socket)
	play(animator, 2)
	skeleton_of(animator).clear_bones()
	play(animator, 2)
	skeleton_of(animator).free()
	play(animator, 2)
	animator.model = ^"Nowhere"
	play(animator, 2)
	animator.free()
	socket.get_property_list()
	expect(socket.animator == null)
	socket.animator = null
	socket.free()


func _freed_in_a_signal() -> void:
	var animator := hero()
	var model := animator.get_parent()
	animator.callback_mode_process = LimberAnimator.CALLBACK_MODE_IDLE
	animator.event_began.connect(model.queue_free.unbind(3))
	await wait(3)
	expect(not is_instance_valid(model))

	var other := hero()
	other.event_began.connect(other.get_parent().free.unbind(3))
	other.advance(0.1)
	expect(not is_instance_valid(other))

extends "res://test.gd"

const Extras := preload("res://extras.gd")


func run() -> void:
	_parameters_are_saved_with_a_scene()
	_bindings_name_odd_parameters()
	_events_carry_values()
	_a_flag_follows_a_lasting_event()
	_what_a_script_does_to_a_bone_lasts_one_frame()
	await _a_body_falls_alike_at_any_rate()
	_a_socket_follows_its_joint()
	_a_target_follows_a_node()
	await _it_plays_beside_a_script_and_pauses_with_the_tree()
	await _a_changed_file_is_reloaded()


func _parameters_are_saved_with_a_scene() -> void:
	var animator := hero()
	var types := {}
	for property: Dictionary in animator.get_property_list():
		types[property.name] = property.type
	expect(types["parameters/speed"] == TYPE_FLOAT and types["parameters/look"] == TYPE_NODE_PATH)
	expect(animator.property_get_revert("parameters/distance") == 10.0)

	animator.set("parameters/speed", 2)
	animator.set("parameters/attack", "unheard of")
	animator.set("parameters/look", ^"../Eye")
	animator.fire(&"jump")
	var scene := PackedScene.new()
	scene.pack(animator)
	ResourceSaver.save(scene, "res://saved.tscn")
	var copy: LimberAnimator = (load("res://saved.tscn") as PackedScene).instantiate()
	var values := [&"speed", &"attack", &"look", &"jump"].map(copy.get_parameter)
	expect(values == [2.0, &"unheard of", ^"../Eye", false], values)
	expect("distance" not in FileAccess.get_file_as_string("res://saved.tscn"), "a default")

	copy.graph = null
	scene.pack(copy)
	copy.free()
	copy = scene.instantiate()
	copy.graph = animator.graph
	expect(copy.get_parameter(&"speed") == 2.0, "it is kept while there is no graph")
	copy.free()

	var early := LimberAnimator.new()
	early.set_parameter(&"speed", 4.0)
	early.graph = (load("res://hero.limber") as LimberGraph).duplicate()
	expect(early.get_parameter(&"speed") == 4.0)
	early.free()


func _bindings_name_odd_parameters() -> void:
	var animator := spawn("res://mannequin.glb", "res://extras.limber")
	var constants := (Extras as Script).get_script_constant_map()
	for name: String in animator.graph.get_parameter_names():
		expect(constants.values().has(StringName(name)), name)
	animator.set_parameter(Extras.PARAMETER_PI_, Vector3.UP)
	expect(animator.get_parameter(&"PI") == Vector3.UP)


func _events_carry_values() -> void:
	var animator := spawn("res://mannequin.glb", "res://extras.limber")
	var heard := {}
	animator.event_fired.connect(
		func(event: StringName, value: Variant, _weight: float) -> void:
			heard[event] = value
			animator.set_parameter(&"PI", Vector3.ONE)
	)
	animator.fire(Extras.PARAMETER_GO)
	play(animator, 1)
	expect(
		[heard.damage, heard.surface, heard.dust] == [2.5, Extras.VALUE_GRAVEL, &"foot_l"], heard
	)
	expect(animator.get_parameter(&"PI") == Vector3.ONE and animator.has_event(&"dust"))
	expect(animator.get_events().size() == heard.size())


func _a_flag_follows_a_lasting_event() -> void:
	var animator := hero()
	var heard: Array[String] = []
	animator.event_began.connect(
		func(event: StringName, _value: Variant, _weight: float) -> void: heard.append("+" + event)
	)
	animator.event_ended.connect(
		func(event: StringName, _value: Variant) -> void: heard.append("-" + event)
	)
	play(animator, 5)
	animator.set_parameter(&"speed", 1.0)
	play(animator, 60)
	expect(heard == ["+standing"], "Idle and Move both have the tag")

	var walking := animator.save_snapshot()
	animator.set_parameter(&"crouch", true)
	play(animator, 60)
	animator.restore_snapshot(walking)
	expect(heard.slice(1) == ["+crouching", "-standing", "-crouching", "+standing"], heard)

	animator.restart()
	play(animator, 1)
	animator.graph = null
	play(animator, 1)
	expect(heard.slice(5) == ["-standing", "+standing", "-standing"], heard)


func _what_a_script_does_to_a_bone_lasts_one_frame() -> void:
	var animator := hero()
	var skeleton := skeleton_of(animator)
	var head := skeleton.find_bone("head")
	play(animator, 2)
	skeleton.set_bone_pose_position(head, Vector3.ONE)
	skeleton.set_bone_pose_scale(head, Vector3.ONE * 2)
	play(animator, 1)
	expect(
		skeleton.get_bone_pose_position(head).is_equal_approx(skeleton.get_bone_rest(head).origin)
	)
	expect(skeleton.get_bone_pose_scale(head).is_equal_approx(Vector3.ONE))


func _a_body_falls_alike_at_any_rate() -> void:
	var animator := hero()
	var body := CharacterBody3D.new()
	root.add_child(body)
	animator.get_parent().reparent(body)
	animator.root_motion_target = ^"../.."
	animator.set_parameter(&"speed", 3.0)
	body.velocity.y = -2.0
	await wait(2)
	for step: int in 15:
		animator.advance(1.0 / 15.0)
	expect(body.position.distance_to(Vector3(0, -2, 3)) < 0.1, body.position)
	expect(body.velocity.distance_to(Vector3(0, -2, 3)) < 0.3, body.velocity)


func _a_socket_follows_its_joint() -> void:
	var animator := spawn("res://mannequin.glb", "res://extras.limber")
	var socket := LimberSocket3D.new()
	socket.animator = animator
	socket.socket = Extras.SOCKET_HAT
	root.add_child(socket)
	(animator.get_parent() as Node3D).rotation.y = 1.0
	animator.root_motion_target = ^".."
	play(animator, 30)
	var skeleton := skeleton_of(animator)
	var head := (
		skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone("head"))
	)
	expect(head.origin.x > 1.0, "it has run along its own +Z")
	expect(socket.global_position.distance_to(head * Vector3(0, 0.25, 0)) < 1e-4)
	expect(animator.get_socket_transform(&"hat").is_equal_approx(socket.global_transform))


func _a_target_follows_a_node() -> void:
	var animator := hero()
	var skeleton := skeleton_of(animator)
	var ball := Node3D.new()
	root.add_child(ball)
	animator.set_parameter(&"hand", ball)
	for place: Vector3 in [Vector3(-0.3, 1.3, 0.3), Vector3(-0.1, 1.5, 0.3)]:
		ball.position = place
		play(animator, 60)
		var hand := skeleton.get_bone_global_pose(skeleton.find_bone("hand_r")).origin
		expect(hand.distance_to(place) < 0.01, hand)
	ball.free()
	play(animator, 60)
	expect(skeleton.get_bone_global_pose(skeleton.find_bone("hand_r")).origin.y < 1.1)


func _it_plays_beside_a_script_and_pauses_with_the_tree() -> void:
	var animator := hero()
	var script := GDScript.new()
	script.source_code = (
		"extends LimberAnimator\n"
		+ "func _process(_delta: float) -> void:\n\tset_parameter(&'speed', 3.0)"
	)
	script.reload()
	animator.set_script(script)
	animator.set_process(true)
	animator.callback_mode_process = LimberAnimator.CALLBACK_MODE_IDLE
	animator.root_motion_target = ^".."
	animator.speed_scale = 2.0
	await wait(60)
	var model: Node3D = animator.get_parent()
	expect(animator.is_in_state("Ground/Move") and "Ground" in animator.get_states())
	expect(absf(model.position.z - 6.0) < 0.2, model.position)

	var before := model.position
	paused = true
	await wait(5)
	paused = false
	expect(model.position == before)


func _a_changed_file_is_reloaded() -> void:
	var animator := hero()
	animator.set_parameter(&"speed", 1.0)
	play(animator, 30)
	write("res://hero.limber", FileAccess.get_file_as_bytes("res://heavy.limber"))
	await wait_for_the_watcher()
	play(animator, 1)
	expect(animator.graph.get_dataset() == "heavy" and animator.is_in_state("Ground/Move"))

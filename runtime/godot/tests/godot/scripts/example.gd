extends "res://test.gd"
## Plays the example by its keys.


func run() -> void:
	var main: Node = (load("res://main.tscn") as PackedScene).instantiate()
	root.add_child(main)
	var player: CharacterBody3D = main.get_node("Player")
	var animator: LimberAnimator = player.get_node("LimberAnimator")
	await wait(30)
	expect(player.is_on_floor() and animator.is_in_state("Ground/Idle"))

	await _hold(&"forward", 120)
	expect(absf(player.velocity.z - 3.0) < 0.3 and player.get("steps") >= 3, player.velocity)
	await wait(60)

	var start := player.position
	await _hold(&"jump", 10)
	expect(animator.is_in_state("Jump"))
	await wait(120)
	expect(absf(player.position.z - start.z - 5.0) < 0.1, "a leap of five metres")

	await _hold(&"attack", 10)
	expect(animator.is_in_state("Attack/A"))
	await _hold(&"attack", 10)
	expect(animator.is_in_state("Attack/B"))
	await wait(90)
	expect(animator.is_in_state("Ground/Idle"))

	# The wall's face is at x = 5.5, and the capsule's radius is 0.3.
	player.position = Vector3(3, 2, 4)
	await _hold(&"left", 120)
	expect(
		player.position.distance_to(Vector3(5.2, 0, 4)) < 0.2 and player.is_on_wall(),
		player.position
	)


func _hold(action: StringName, frames: int) -> void:
	await process_frame
	Input.action_press(action)
	await wait(frames)
	Input.action_release(action)

extends "res://test.gd"
## Plays model.limber on a model, and prints where its bones and nodes end, and its blend shapes.


func run() -> void:
	var arguments := OS.get_cmdline_user_args()
	var animator := spawn("res://" + arguments[0], "res://model.limber")
	animator.root_motion_target = ^".."
	play(animator, int(arguments[1]))

	var places := {}
	var shapes := {}
	await process_frame
	for node: Node3D in animator.get_parent().find_children("*", "Node3D"):
		places["%s %d" % [node.name, places.size()]] = _numbers(node.global_position)
		var skeleton := node as Skeleton3D
		for bone: int in skeleton.get_bone_count() if skeleton else 0:
			var place := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			places["%s %d" % [skeleton.get_bone_name(bone), places.size()]] = _numbers(place)
		var mesh := node as MeshInstance3D
		if mesh and mesh.get_blend_shape_count() > 0:
			shapes[mesh.name] = range(mesh.get_blend_shape_count()).map(mesh.get_blend_shape_value)
	print(JSON.stringify({"places": places, "shapes": shapes}))


func _numbers(place: Vector3) -> Array[float]:
	return [place.x, place.y, place.z]

extends "res://test.gd"
## The two take turns, and each figure is the median of the frames, for one character.

const CHARACTERS := 200
const FRAMES := 200
const STEP := 1.0 / 60.0


func run() -> void:
	var crowds: Array[Array] = [[], []]
	var skeletons: Array[Array] = [[], []]
	var tree_root := _blend_tree(OS.get_cmdline_user_args())
	for index: int in CHARACTERS:
		crowds[0].append(spawn("res://model.glb", "res://blend.limber"))
		crowds[1].append(_spawn_tree(tree_root))
		for side: int in 2:
			var player: Node = crowds[side][index]
			player.call("advance", index * 0.013)
			skeletons[side].append(player.get_parent().find_children("*", "Skeleton3D")[0])

	var written: Array[Array] = [[], []]
	var composed: Array[Array] = [[], []]
	for frame: int in FRAMES:
		await process_frame
		for side: int in 2:
			var before := _rotations(skeletons[side][0])
			var start := Time.get_ticks_usec()
			for player: Variant in crowds[side]:
				player.advance(STEP)
			written[side].append(Time.get_ticks_usec() - start)
			for skeleton: Skeleton3D in skeletons[side]:
				skeleton.get_bone_global_pose(skeleton.get_bone_count() - 1)
			composed[side].append(Time.get_ticks_usec() - start)
			expect(_rotations(skeletons[side][0]) != before, "the bones move")
	_report("Bones written", written)
	_report("With Godot's global poses", composed)


func _rotations(skeleton: Skeleton3D) -> Array:
	return range(skeleton.get_bone_count()).map(skeleton.get_bone_pose_rotation)


func _report(what: String, times: Array[Array]) -> void:
	var medians: Array[float] = []
	for side: Array in times:
		side.sort()
		medians.append(side[FRAMES >> 1] / float(CHARACTERS))
	var figures := [what, medians[0], medians[1], medians[1] / medians[0]]
	print("%s: Limber %.2f µs, AnimationTree %.2f µs, %.1f×" % figures)


func _blend_tree(clips: PackedStringArray) -> AnimationNodeBlendTree:
	var tree := AnimationNodeBlendTree.new()
	for blend: String in ["first", "second", "rows"]:
		tree.add_node(blend, AnimationNodeBlend2.new())
	for index: int in 4:
		var clip := AnimationNodeAnimation.new()
		clip.animation = clips[index]
		tree.add_node(clips[index], clip)
		tree.connect_node("first" if index < 2 else "second", index % 2, clips[index])
	tree.connect_node("rows", 0, "first")
	tree.connect_node("rows", 1, "second")
	tree.connect_node("output", 0, "rows")
	return tree


func _spawn_tree(tree_root: AnimationNodeBlendTree) -> AnimationTree:
	var scene: Node = (load("res://model.glb") as PackedScene).instantiate()
	var player: AnimationPlayer = scene.get_node("AnimationPlayer")
	# Only the four clips, as in the export: every other one would add tracks to blend.
	var library := AnimationLibrary.new()
	for clip: String in OS.get_cmdline_user_args():
		player.get_animation(clip).loop_mode = Animation.LOOP_LINEAR
		library.add_animation(clip, player.get_animation(clip))
	var tree := AnimationTree.new()
	tree.add_animation_library("", library)
	tree.tree_root = tree_root
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	scene.add_child(tree)
	root.add_child(scene)
	for blend: String in ["first", "second", "rows"]:
		tree.set("parameters/%s/blend_amount" % blend, 0.5)
	return tree

extends SceneTree
## What the tests share. Each overrides `run`.


func _initialize() -> void:
	await process_frame
	@warning_ignore("redundant_await")
	await run()
	print("The end")
	quit()


func run() -> void:
	pass


func expect(holds: bool, what: Variant = "") -> void:
	if not holds:
		push_error("FAILED: ", what)


## A model in the tree, with an animator inside it that plays only when told to.
func spawn(model: String, graph: String) -> LimberAnimator:
	var scene: Node = (load(model) as PackedScene).instantiate()
	var animator := LimberAnimator.new()
	animator.graph = load(graph)
	animator.callback_mode_process = LimberAnimator.CALLBACK_MODE_MANUAL
	scene.add_child(animator)
	root.add_child(scene)
	return animator


func hero() -> LimberAnimator:
	return spawn("res://mannequin.glb", "res://hero.limber")


func skeleton_of(animator: LimberAnimator) -> Skeleton3D:
	return animator.get_parent().find_children("*", "Skeleton3D", true, false)[0]


func play(animator: LimberAnimator, frames: int) -> void:
	for frame: int in frames:
		animator.advance(1.0 / 60.0)


func wait(frames: int) -> void:
	for frame: int in frames:
		await physics_frame


func write(path: String, bytes: PackedByteArray) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)


## Lets enough real time pass for a changed file to be seen.
func wait_for_the_watcher() -> void:
	OS.delay_msec(300)
	await wait(3)

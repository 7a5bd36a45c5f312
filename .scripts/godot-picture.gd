extends SceneTree
## Runs for a moment, and saves the window to the path after `--`. The manual's picture is this.


func _initialize() -> void:
	change_scene_to_file("res://main.tscn")
	Input.action_press(&"forward")
	Input.action_press(&"left", 0.5)
	for frame: int in 58:
		await process_frame
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
	quit()

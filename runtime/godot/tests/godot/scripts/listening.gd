extends "res://test.gd"
## Plays a frame, and prints whether the port in the project's settings is taken.


func run() -> void:
	play(hero(), 1)
	var port: int = ProjectSettings.get_setting("limber/link/port")
	print("listens: ", TCPServer.new().listen(port, "127.0.0.1") != OK)

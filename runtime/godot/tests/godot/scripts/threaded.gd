extends "res://test.gd"
## Loads a graph on another thread.


func run() -> void:
	ResourceLoader.load_threaded_request("res://heavy.limber")
	while ResourceLoader.load_threaded_get_status("res://heavy.limber") == 1:
		await process_frame
	var graph: LimberGraph = ResourceLoader.load_threaded_get("res://heavy.limber")
	expect(graph.get_dataset() == "heavy")

extends CharacterBody3D
## The keys say what the player wants, and the graph's root motion moves the body.

const Hero := preload("res://hero.gd")

const RUN_SPEED := 3.0
const SPRINT_SPEED := 6.0
const ACCELERATION := 12.0
const TURN_RATE := 10.0
const COMBO: Array[StringName] = [Hero.ID_A_, Hero.ID_B_, Hero.ID_C_]
const ATTACK_SECONDS := 0.7

@export var camera: Camera3D
@export var label: Label

var steps := 0

var _speed := 0.0
var _blow := -1
var _attack_left := 0.0

@onready var _animator: LimberAnimator = $LimberAnimator


func _physics_process(delta: float) -> void:
	_steer(delta)
	_fight(delta)
	_animator.set_parameter(Hero.PARAMETER_CROUCH, Input.is_action_pressed(&"crouch"))
	if Input.is_action_just_pressed(&"jump") and is_on_floor():
		_animator.fire(Hero.PARAMETER_JUMP)

	# The animator sets the rest of the velocity, and calls move_and_slide.
	velocity += get_gravity() * delta
	label.text = "%s\n%d steps" % ["   ".join(_animator.get_states()), steps]


func _steer(delta: float) -> void:
	var keys := Input.get_vector(&"left", &"right", &"forward", &"back")
	var top_speed := SPRINT_SPEED if Input.is_action_pressed(&"sprint") else RUN_SPEED
	_speed = move_toward(_speed, keys.length() * top_speed, ACCELERATION * delta)
	_animator.set_parameter(Hero.PARAMETER_SPEED, _speed)
	if keys and not _animator.has_event(Hero.EVENT_JUMPING):
		var heading := atan2(keys.x, keys.y) + camera.global_rotation.y
		rotation.y = rotate_toward(rotation.y, heading, TURN_RATE * delta)


func _fight(delta: float) -> void:
	_attack_left -= delta
	if Input.is_action_just_pressed(&"attack"):
		_blow = (_blow + 1) % COMBO.size()
		_attack_left = ATTACK_SECONDS
	elif _attack_left <= 0.0:
		_blow = -1
	_animator.set_parameter(Hero.PARAMETER_ATTACK, Hero.ID_NONE if _blow < 0 else COMBO[_blow])


func _on_event_fired(event: StringName, _value: Variant, weight: float) -> void:
	if event in [Hero.EVENT_STEP_LEFT, Hero.EVENT_STEP_RIGHT] and weight > 0.5:
		steps += 1

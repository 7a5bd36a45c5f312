/* Generated from runtime/capi/src. To change it, edit that and run: LIMBER_UPDATE_HEADER=1 cargo test -p limber-capi
 *
 * Plays the animation graphs that the Limber editor exports.
 *
 * Errors    A call that returns a LimberStatus other than LIMBER_OK has changed no object, and limber_last_error()
 *           says why. The one exception is LIMBER_ERROR_INTERNAL.
 * Pointers  A null pointer, or a handle of another type, is an error. Any other pointer must be valid: a handle
 *           not yet freed, text that ends in a zero, a buffer as long as its stated capacity. Text is UTF-8.
 * Objects   Free what _new, _open, _load and _clone give, in any order: each object keeps its graph alive.
 * Threads   Any thread can use any object. Several can at once if all of their calls take it as const.
 * Units     Metres, seconds and radians. Y is up, axes are right-handed, and a character faces +Z.
 * Versions  Later versions only add functions and constants, so allow for a status or a kind that you do not know.
 *           No struct changes its size.
 */

#ifndef LIMBER_H
#define LIMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Rises whenever this header gains something.
#define LIMBER_API_VERSION 2

// A loaded export: the logic, the skeleton and one dataset's clips. It never changes, and characters share it.
typedef struct LimberGraph LimberGraph;

// One character's parameters, states and clocks, with the results of its last update.
typedef struct LimberInstance LimberInstance;

// Lets the editor watch a game's characters, hold their parameters and give them edited graphs. The network runs on
// threads of its own. Nothing is encrypted.
typedef struct LimberLink LimberLink;

// A transform for each joint of a skeleton. One can serve many characters in turn.
typedef struct LimberPose LimberPose;

// Records one character into a file, which the editor's Timeline and `limber why` read.
typedef struct LimberRecorder LimberRecorder;

// Ties a graph's joints to the nodes of its model in an engine's scene, whatever the model's import settings and
// however the engine has renamed them. It serves every copy of that scene, and every dataset of the graph.
typedef struct LimberRig LimberRig;

// The buffers that tasks work in. Keep one for each thread; it serves any number of characters.
typedef struct LimberScratch LimberScratch;

// The joints that deform one of a game's meshes, in that mesh's order. It serves every character and every dataset of
// its graph.
typedef struct LimberSkin LimberSkin;

// `LIMBER_OK`, or one of the `LIMBER_ERROR_` codes.
typedef int32_t LimberStatus;

// One of the `LIMBER_DETAIL_` constants. States, events, curves and root motion do not depend on it.
typedef uint32_t LimberDetail;

// A 4 by 4 matrix, column after column as in glTF, OpenGL and GLM.
typedef struct {
    // The translation is at 12, 13 and 14.
    float m[16];
} LimberMatrix;

// A position, a direction or a scale.
typedef struct {
    float x;
    float y;
    float z;
} LimberVec3;

// A rotation, as a unit quaternion. No rotation is {0, 0, 0, 1}.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} LimberQuat;

// A joint's place relative to its parent: scaled first, then rotated, then moved.
typedef struct {
    LimberVec3 translation;
    LimberQuat rotation;
    LimberVec3 scale;
} LimberTransform;

// One character's part in `limber_crowd_update`. Every pointer but the first can be null.
typedef struct {
    // The character.
    LimberInstance *instance;
    // The seconds to advance it by.
    float dt;
    // How much of its pose to compute. Unless `limber_instance_gives_pose`, its buffers are left as they are.
    LimberDetail detail;
    // Where it stands. Root motion moves this, and the character is told before and after.
    LimberMatrix *world;
    // Takes the model matrices, or the skinning matrices of `skin`. One that is aligned to 16 bytes saves a copy.
    LimberMatrix *matrices;
    // How many matrices there is room for.
    size_t matrix_capacity;
    // The mesh that the matrices are for.
    const LimberSkin *skin;
    // Takes the local transforms of the joints, or those of the nodes of `rig`.
    LimberTransform *transforms;
    // How many transforms there is room for.
    size_t transform_capacity;
    // The scene that the transforms are for.
    const LimberRig *rig;
} LimberCrowdMember;

// One of the `LIMBER_PARAMETER_` constants.
typedef uint32_t LimberParameterKind;

// The name of an event, a curve, a parameter or an ID parameter's value, as a number: the 64-bit FNV-1a hash of
// its UTF-8, or 0 for the empty name. It means the same in every graph and every version.
typedef uint64_t LimberId;

// A handle to a bool parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberBoolParameter;

// A handle to a trigger parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberTriggerParameter;

// A handle to an int parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberIntParameter;

// A handle to a float parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberFloatParameter;

// A handle to an ID parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberIdParameter;

// A handle to a vector parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberVectorParameter;

// A handle to a target parameter. It serves any graph that has one of this name.
typedef struct {
    // The ID of its name.
    LimberId id;
} LimberTargetParameter;

// One of the `LIMBER_SPACE_` constants.
typedef uint32_t LimberSpace;

// A place and an orientation to measure or aim at. One that is all zeros is no target.
typedef struct {
    // What the position and the rotation are relative to.
    LimberSpace space;
    // The joint, for `LIMBER_SPACE_JOINT`.
    uint32_t joint;
    // The place.
    LimberVec3 position;
    // The orientation.
    LimberQuat rotation;
} LimberTarget;

// One rigid part of a ragdoll, with the ball joint that holds it to its parent.
typedef struct {
    // The skeleton's joint that it moves.
    uint32_t joint;
    // The earlier body that it hangs from, at its own origin, or -1.
    int32_t parent;
    // The centres of its capsule's two ends, in its own frame.
    LimberVec3 ends[2];
    // Its capsule's radius.
    float radius;
    // In kilograms.
    float mass;
    // Multiplies the ragdoll's strength for this body, from 0 to 1.
    float strength;
    // The ball joint's axes in the parent's frame, and in this body's. They coincide when no axis is turned.
    LimberQuat axes[2];
    // The least turn about the ball joint's X, Y and Z.
    LimberVec3 lower_limits;
    // The greatest.
    LimberVec3 upper_limits;
    // It goes where the animation puts it, whatever pushes it, and carries the others.
    bool kinematic;
} LimberBody;

// Where a body is in the world. A body's origin and axes are those of its joint.
typedef struct {
    LimberVec3 position;
    LimberQuat rotation;
} LimberPlacement;

// A ragdoll to make. Its lists last only for the callback.
typedef struct {
    // Its bodies, parents first.
    const LimberBody *bodies;
    // Where each is before the coming step.
    const LimberPlacement *placements;
    // The number of bodies, which is at most 256.
    size_t count;
    // The character's velocity, which every body starts with.
    LimberVec3 velocity;
    // The scale of the character's world transform, which multiplies the bodies' lengths.
    float scale;
} LimberNewRagdoll;

// What a ragdoll's motors are to do. Its list lasts only for the callback.
typedef struct {
    // Where the animation has each body at the end of the coming step.
    const LimberPlacement *targets;
    // The number of bodies.
    size_t count;
    // The seconds since the last targets, which may be 0.
    float dt;
    // From 0, limp, to 1, which follows the animation closely.
    float strength;
    // How much of that strength also holds the bodies in their places in the world, from 0 to 1.
    float support;
    // The body that is hit, or -1.
    int32_t impulse_body;
    // The impulse on it, in newton-seconds.
    LimberVec3 impulse;
} LimberDrive;

// A physics engine. Everything is in the world's space. Two ragdolls of one character overlap, so they must not collide.
// A callback must return normally, and must not use the instance or the scratch of the call that it serves.
typedef struct {
    // Passed to each callback.
    void *user;
    // Makes a ragdoll's bodies and joints, and gives the engine's own number for it. `drive` follows before the step.
    uint64_t (*add_ragdoll)(void *user, const LimberNewRagdoll *ragdoll);
    // Takes a ragdoll's bodies and joints out of the world.
    void (*remove_ragdoll)(void *user, uint64_t ragdoll);
    // Sets the motors for the coming step.
    void (*drive)(void *user, uint64_t ragdoll, const LimberDrive *drive);
    // Writes where the `count` bodies are.
    void (*read)(void *user, uint64_t ragdoll, LimberPlacement *bodies, size_t count);
} LimberPhysics;

// A move and a turn, in the character's own frame at the start of the move.
typedef struct {
    // In metres.
    LimberVec3 translation;
    // The turn about +Y, in radians. Positive is to the character's left.
    float yaw;
} LimberRootMotion;

// One of the `LIMBER_EVENT_` constants. All but an instant event last, and are reported in each update meanwhile.
typedef uint32_t LimberEventKind;

// One of the `LIMBER_EVENT_VALUE_` constants: which field of an event holds what it carries.
typedef uint8_t LimberEventValueKind;

// Something that a clip or a state reported in an update.
typedef struct {
    // Its name.
    LimberId id;
    // Where it comes from.
    LimberEventKind kind;
    // The blend weight of its clip or state. It is 0 once the event has ended.
    float weight;
    // How many times an instant event was passed in this update; otherwise 1.
    uint32_t count;
    // How far through its range a ranged event is, from 0 to 1; otherwise 0.
    float fraction;
    // Its state is being left.
    bool outgoing;
    // The first report of an event that lasts.
    bool began;
    // The one report after a lasting event has stopped, however it stopped.
    bool ended;
    // Which of the next three fields holds its value. The others are 0.
    LimberEventValueKind value_kind;
    // A number, such as the damage of a hit.
    float value_number;
    // A name, such as that of a surface.
    LimberId value_id;
    // The index of a joint, such as the socket of an effect.
    uint32_t value_joint;
    // Room for the fields of later versions. Do not read it.
    uint8_t reserved[4];
} LimberEvent;

// A bone or another node of the model as an engine has loaded it.
typedef struct {
    // Its name in the engine.
    const char *name;
    // The index of its parent, or -1 if it lies directly in the character's space.
    int32_t parent;
    // Whether a skinned mesh follows it.
    bool is_bone;
    // Its place relative to that parent before anything animated it.
    LimberTransform rest;
} LimberSceneNode;

// The call succeeded.
#define LIMBER_OK 0

// A pointer is null.
#define LIMBER_ERROR_NULL 1

// A handle is of another type.
#define LIMBER_ERROR_WRONG_HANDLE 2

// A number is not finite, an index or a constant is out of range, or text is not UTF-8.
#define LIMBER_ERROR_INVALID_ARGUMENT 3

// A buffer is too short.
#define LIMBER_ERROR_SHORT_BUFFER 4

// A file cannot be read or written, or the live link cannot listen.
#define LIMBER_ERROR_IO 5

// The bytes are not an export or a snapshot, or are damaged.
#define LIMBER_ERROR_BAD_DATA 6

// The export or the snapshot comes from a later version of Limber.
#define LIMBER_ERROR_NEWER_FORMAT 7

// There is no such parameter, joint, slot, guest or name.
#define LIMBER_ERROR_NOT_FOUND 8

// The parameter has another type.
#define LIMBER_ERROR_WRONG_TYPE 9

// A dataset, a guest, a pose or a snapshot does not fit this instance.
#define LIMBER_ERROR_MISMATCH 10

// A bug in Limber stopped the call part way. Free the objects that it was changing.
#define LIMBER_ERROR_INTERNAL 11

// The library was built without recording and the live link.
#define LIMBER_ERROR_UNSUPPORTED 12

// The kind of a `LimberBoolParameter`.
#define LIMBER_PARAMETER_BOOL 0

// The kind of a `LimberTriggerParameter`.
#define LIMBER_PARAMETER_TRIGGER 1

// The kind of a `LimberIntParameter`.
#define LIMBER_PARAMETER_INT 2

// The kind of a `LimberFloatParameter`.
#define LIMBER_PARAMETER_FLOAT 3

// The kind of a `LimberIdParameter`.
#define LIMBER_PARAMETER_ID 4

// The kind of a `LimberVectorParameter`.
#define LIMBER_PARAMETER_VECTOR 5

// The kind of a `LimberTargetParameter`.
#define LIMBER_PARAMETER_TARGET 6

// Run every task.
#define LIMBER_DETAIL_FULL 0

// Leave out ragdolls and spring bones.
#define LIMBER_DETAIL_NO_PHYSICS 1

// Leave out ragdolls, spring bones and IK.
#define LIMBER_DETAIL_NO_IK 2

// Run nothing, and leave the pose as it is.
#define LIMBER_DETAIL_NO_POSE 3

// As `LIMBER_DETAIL_NO_IK`, and the joints that the editor leaves out of far characters keep their rest transforms.
#define LIMBER_DETAIL_FEWER_JOINTS 4

// As `LIMBER_DETAIL_FEWER_JOINTS`, but only so many times a second. In between, leave the pose as it is.
#define LIMBER_DETAIL_FAR 5

// A moment in a clip.
#define LIMBER_EVENT_INSTANT 0

// A stretch of a clip.
#define LIMBER_EVENT_RANGED 1

// A state is blending in.
#define LIMBER_EVENT_ENTRY 2

// A state has blended in.
#define LIMBER_EVENT_FULLY_IN 3

// A state is blending out.
#define LIMBER_EVENT_EXIT 4

// A state's elapsed or remaining time is above or below a value.
#define LIMBER_EVENT_TIMED 5

// A state is current.
#define LIMBER_EVENT_TAG 6

// It carries nothing.
#define LIMBER_EVENT_VALUE_NONE 0

// It carries `value_number`.
#define LIMBER_EVENT_VALUE_NUMBER 1

// It carries `value_id`.
#define LIMBER_EVENT_VALUE_ID 2

// It carries `value_joint`.
#define LIMBER_EVENT_VALUE_JOINT 3

// No target. The other fields are ignored.
#define LIMBER_SPACE_NONE 0

// In the world.
#define LIMBER_SPACE_WORLD 1

// Relative to the character.
#define LIMBER_SPACE_CHARACTER 2

// Relative to one of the character's joints.
#define LIMBER_SPACE_JOINT 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `LIMBER_API_VERSION` of the library. It serves any header whose number is not greater.
uint32_t limber_api_version(void);

// The library's release, such as "0.1.0".
const char *limber_version(void);

// Why this thread's last failed call failed, or "". The next failure on the thread overwrites it.
const char *limber_last_error(void);

// Updates, moves and poses `count` characters, with the results of a call for each step. All are checked first, and the
// message names the first that is wrong. It runs on the calling thread: give each thread a part of the crowd and its own
// scratch. It allocates only if `scratch` has never held so many joints.
LimberStatus limber_crowd_update(const LimberCrowdMember *members,
                                 size_t count,
                                 LimberScratch *scratch);

// Records into a new file, which can replace only an earlier recording. The usual ending is `.limrec`. A thread of its
// own writes to the disk.
LimberStatus limber_recorder_open(const char *path,
                                  LimberRecorder **out);

// Call it just before each `limber_instance_update`, with the same `dt`. It can begin, and skip, at any frame. If
// writing fails, the recording ends there, and `limber_recorder_flush` says why.
LimberStatus limber_recorder_record(LimberRecorder *recorder,
                                    const LimberInstance *instance,
                                    float dt);

// Writes every frame so far.
LimberStatus limber_recorder_flush(LimberRecorder *recorder);

// Writes what is left, and frees the recorder.
LimberStatus limber_recorder_free(LimberRecorder *recorder);

// Listens for an editor on this computer only, at the port that the editor tries first.
LimberStatus limber_link_open(LimberLink **out);

// Listens at an address such as "127.0.0.1:7746"; port 0 takes a free one. An editor has to give `token`, which can be
// null only for a loopback address.
LimberStatus limber_link_open_at(const char *address,
                                 const char *token,
                                 LimberLink **out);

// The port that it listens at.
LimberStatus limber_link_port(const LimberLink *link, uint16_t *out);

// Offers a character to the editor. Call it after setting the parameters and just before each update, with the same
// `dt` and a name that no other character has. It never waits. For the character being watched it applies the editor's
// overrides and any pushed graph, which allocates.
LimberStatus limber_link_serve(LimberLink *link,
                               const char *name,
                               LimberInstance *instance,
                               float dt);

// Drops the editor, stops listening, and waits for its threads to end.
LimberStatus limber_link_free(LimberLink *link);

// Loads an export file. On failure `*out` is null, as it is for every call that makes an object.
LimberStatus limber_graph_open(const char *path, LimberGraph **out);

// Loads an export from memory, which can be freed afterwards.
LimberStatus limber_graph_load(const void *bytes, size_t length, LimberGraph **out);

// Frees the handle and the names that it gave out. Instances play on. Null is allowed, as in every `_free`.
LimberStatus limber_graph_free(LimberGraph *graph);

// The name of the dataset that was exported. It lasts until `graph` is freed.
LimberStatus limber_graph_dataset(const LimberGraph *graph, const char **out);

// The number of joints. Parents come before their children, and there may be several roots.
LimberStatus limber_graph_joint_count(const LimberGraph *graph, size_t *out);

// A joint's name. It lasts until `graph` is freed.
LimberStatus limber_graph_joint_name(const LimberGraph *graph, size_t joint, const char **out);

// A joint's parent, or -1 for a root.
LimberStatus limber_graph_joint_parent(const LimberGraph *graph, size_t joint, int32_t *out);

// The joint with exactly this name.
LimberStatus limber_graph_find_joint(const LimberGraph *graph, const char *name, size_t *out);

// The number of parameters, for tools that do not know them beforehand.
LimberStatus limber_graph_parameter_count(const LimberGraph *graph, size_t *out);

// A parameter's name, in the editor's order. It lasts until `graph` is freed.
LimberStatus limber_graph_parameter_name(const LimberGraph *graph, size_t index, const char **out);

// A parameter's kind.
LimberStatus limber_graph_parameter_kind(const LimberGraph *graph, size_t index, LimberParameterKind *out);

// A character that starts in its first update. Give each member of a crowd its own seed, for random choices.
LimberStatus limber_instance_new(const LimberGraph *graph, uint64_t seed, LimberInstance **out);

// A second character in the same state, with copies of the guests.
LimberStatus limber_instance_clone(const LimberInstance *instance, LimberInstance **out);

// Frees a character, its guests and their handles.
LimberStatus limber_instance_free(LimberInstance *instance);

// Advances by `dt` seconds, which may be 0. It gives root motion, events and curves, and records the tasks that
// make the pose. It does not allocate.
LimberStatus limber_instance_update(LimberInstance *instance,
                                    float dt);

// Says where the character stands, for graphs that read targets or directions in the world.
LimberStatus limber_instance_set_world_transform(LimberInstance *instance, const LimberMatrix *world);

// Where the game last said that the character stands. An update does not move it.
LimberStatus limber_instance_world_transform(const LimberInstance *instance, LimberMatrix *out);

// Changes to another dataset of the same graph, in mid-blend too. States and sync times are kept.
LimberStatus limber_instance_set_dataset(LimberInstance *instance, const LimberGraph *graph);

// Changes to any other graph, usually an edited one, and carries on. Whatever has no match starts afresh.
LimberStatus limber_instance_reload(LimberInstance *instance, const LimberGraph *graph);

// The ID of a name. Letter case matters. Null counts as the empty name.
LimberId limber_id(const char *name);

// Copies the text of an ID that the instance's graph or one of its guests uses, and a zero after it.
LimberStatus limber_instance_name_of(const LimberInstance *instance, LimberId id, char *out, size_t capacity);

// Finds a bool parameter by name.
LimberStatus limber_graph_bool_parameter(const LimberGraph *graph,
                                         const char *name,
                                         LimberBoolParameter *out);

// Finds a trigger parameter by name.
LimberStatus limber_graph_trigger_parameter(const LimberGraph *graph,
                                            const char *name,
                                            LimberTriggerParameter *out);

// Finds an int parameter by name.
LimberStatus limber_graph_int_parameter(const LimberGraph *graph, const char *name, LimberIntParameter *out);

// Finds a float parameter by name.
LimberStatus limber_graph_float_parameter(const LimberGraph *graph,
                                          const char *name,
                                          LimberFloatParameter *out);

// Finds an ID parameter by name.
LimberStatus limber_graph_id_parameter(const LimberGraph *graph, const char *name, LimberIdParameter *out);

// Finds a vector parameter by name.
LimberStatus limber_graph_vector_parameter(const LimberGraph *graph,
                                           const char *name,
                                           LimberVectorParameter *out);

// Finds a target parameter by name.
LimberStatus limber_graph_target_parameter(const LimberGraph *graph,
                                           const char *name,
                                           LimberTargetParameter *out);

// Sets a bool. Like every parameter, it keeps its value until it is set again.
LimberStatus limber_set_bool(LimberInstance *instance, LimberBoolParameter parameter, bool value);

// Sets a trigger. It clears itself after the next update, or after its buffer time if no transition uses it sooner.
LimberStatus limber_fire(LimberInstance *instance,
                         LimberTriggerParameter parameter);

// Sets an int.
LimberStatus limber_set_int(LimberInstance *instance, LimberIntParameter parameter, int32_t value);

// Sets a float, which must be finite.
LimberStatus limber_set_float(LimberInstance *instance, LimberFloatParameter parameter, float value);

// Sets an ID. One that is a request goes back to its default when a transition uses it, or after one update.
LimberStatus limber_set_id(LimberInstance *instance, LimberIdParameter parameter, LimberId value);

// Sets a vector, which must be finite.
LimberStatus limber_set_vector(LimberInstance *instance, LimberVectorParameter parameter, LimberVec3 value);

// Sets a target.
LimberStatus limber_set_target(LimberInstance *instance,
                               LimberTargetParameter parameter,
                               const LimberTarget *value);

// The present value of a bool.
LimberStatus limber_get_bool(const LimberInstance *instance, LimberBoolParameter parameter, bool *out);

// Whether a trigger is set.
LimberStatus limber_get_trigger(const LimberInstance *instance, LimberTriggerParameter parameter, bool *out);

// The present value of an int.
LimberStatus limber_get_int(const LimberInstance *instance, LimberIntParameter parameter, int32_t *out);

// The present value of a float.
LimberStatus limber_get_float(const LimberInstance *instance, LimberFloatParameter parameter, float *out);

// The present value of an ID.
LimberStatus limber_get_id(const LimberInstance *instance, LimberIdParameter parameter, LimberId *out);

// The present value of a vector.
LimberStatus limber_get_vector(const LimberInstance *instance,
                               LimberVectorParameter parameter,
                               LimberVec3 *out);

// The present value of a target.
LimberStatus limber_get_target(const LimberInstance *instance,
                               LimberTargetParameter parameter,
                               LimberTarget *out);

// Makes, drives and removes the character's ragdolls. Call it after the update and
// `limber_instance_set_world_transform`, and before the physics step. A ragdoll has bodies only at `LIMBER_DETAIL_FULL`.
// Nothing else removes them, so call it at any detail while the character has ragdolls. It allocates only to add one.
LimberStatus limber_instance_before_physics(LimberInstance *instance,
                                            LimberScratch *scratch,
                                            const LimberPhysics *physics,
                                            LimberDetail detail);

// Reads where the physics step has left the ragdolls, for `limber_instance_run_tasks` to show. Without it, a ragdoll
// node passes its animation through. It does not allocate.
LimberStatus limber_instance_after_physics(LimberInstance *instance,
                                           const LimberPhysics *physics);

// Whether the character has bodies in the physics world.
LimberStatus limber_instance_has_ragdolls(const LimberInstance *instance, bool *out);

// Takes all the character's bodies out of the physics world. Call it before freeing the instance.
LimberStatus limber_instance_remove_ragdolls(LimberInstance *instance, const LimberPhysics *physics);

// Buffers for this graph's skeleton and any smaller one. Given a larger one later, they grow once.
LimberStatus limber_scratch_new(const LimberGraph *graph, LimberScratch **out);

// Frees the buffers.
LimberStatus limber_scratch_free(LimberScratch *scratch);

// The rest pose of this graph's skeleton.
LimberStatus limber_pose_new(const LimberGraph *graph, LimberPose **out);

// Frees a pose.
LimberStatus limber_pose_free(LimberPose *pose);

// How many tasks the last update recorded.
LimberStatus limber_instance_task_count(const LimberInstance *instance, size_t *out);

// How many pose buffers those tasks need at once.
LimberStatus limber_instance_buffer_count(const LimberInstance *instance, size_t *out);

// Whether the last update has a pose at this level of detail: never at `LIMBER_DETAIL_NO_POSE`, at `LIMBER_DETAIL_FAR`
// when it is the character's turn, and otherwise always. Without one, keep showing the last.
LimberStatus limber_instance_gives_pose(const LimberInstance *instance,
                                        LimberDetail detail,
                                        bool *out);

// Runs the last update's tasks into `pose`, which takes on the instance's skeleton. Skip it for a character that
// nobody sees. It allocates only if `scratch` or `pose` has never held so many joints.
LimberStatus limber_instance_run_tasks(LimberInstance *instance,
                                       LimberScratch *scratch,
                                       LimberDetail detail,
                                       LimberPose *pose);

// The number of joints.
LimberStatus limber_pose_joint_count(const LimberPose *pose, size_t *out);

// Writes each joint's transform in the character's space, for what is attached to joints. A mesh takes
// `limber_pose_skinning_matrices`. `capacity` counts matrices, which need no more alignment than a float.
LimberStatus limber_pose_model_matrices(LimberPose *pose, LimberMatrix *out, size_t capacity);

// Writes each joint's transform relative to its parent. `capacity` counts transforms.
LimberStatus limber_pose_local_transforms(const LimberPose *pose, LimberTransform *out, size_t capacity);

// Replaces the transforms of `count` joints from `first` on: to adjust a pose, or to fill one for a pose slot.
LimberStatus limber_pose_set_local_transforms(LimberPose *pose,
                                              size_t first,
                                              const LimberTransform *transforms,
                                              size_t count);

// How far the last update moved the character.
LimberStatus limber_instance_root_motion(const LimberInstance *instance, LimberRootMotion *out);

// Moves and turns a character's world transform by root motion.
LimberStatus limber_apply_root_motion(LimberRootMotion motion, LimberMatrix *world);

// The seconds that all updates so far add up to.
LimberStatus limber_instance_time(const LimberInstance *instance, double *out);

// The way that a behaviour matrix asks the game to walk the character: -1 for left, 1 for right, and otherwise 0.
LimberStatus limber_instance_mobility(const LimberInstance *instance,
                                      float *out);

// The number of events in the last update, those of guests included.
LimberStatus limber_instance_event_count(const LimberInstance *instance, size_t *out);

// One of those events.
LimberStatus limber_instance_event(const LimberInstance *instance, size_t index, LimberEvent *out);

// A curve's value after the last update, such as a morph target's weight. It is 0 while no clip has the curve.
LimberStatus limber_instance_curve(const LimberInstance *instance,
                                   LimberId id,
                                   float *out);

// The number of curves that the graph and its guests have.
LimberStatus limber_instance_curve_count(const LimberInstance *instance, size_t *out);

// The ID of one of those curves. Their order stays the same until the graph or its guests change.
LimberStatus limber_instance_curve_id(const LimberInstance *instance, size_t index, LimberId *out);

// A rig for the `count` nodes under a character, which can be in any order.
LimberStatus limber_rig_new(const LimberGraph *graph,
                            const LimberSceneNode *nodes,
                            size_t count,
                            LimberRig **out);

// Frees a rig.
LimberStatus limber_rig_free(LimberRig *rig);

// The number of nodes that the rig drives.
LimberStatus limber_rig_node_count(const LimberRig *rig, size_t *out);

// Writes the index of each of those nodes in the scene's list. `capacity` counts indices.
LimberStatus limber_rig_nodes(const LimberRig *rig, uint32_t *out, size_t capacity);

// The index of the node that stands for a joint, or -1 if the scene lacks it.
LimberStatus limber_rig_joint_node(const LimberRig *rig, size_t joint, int32_t *out);

// Writes the transform of each node that the rig drives, relative to that node's parent. `capacity` counts
// transforms. It allocates nothing.
LimberStatus limber_pose_rig_transforms(const LimberPose *pose,
                                        const LimberRig *rig,
                                        LimberTransform *out,
                                        size_t capacity);

// The curve that drives one of a model's blend shapes, or 0. `part` is the name of the node with the mesh, `shape`
// that of the blend shape or "", and `index` its place among the mesh's. It allocates, so ask once for each graph.
LimberStatus limber_instance_morph_curve(const LimberInstance *instance,
                                         const char *part,
                                         const char *shape,
                                         size_t index,
                                         LimberId *out);

// The metres in one unit of the model file, with its import settings applied. Poses have it in their translations, and
// a `LimberSkin` applies it to a mesh.
LimberStatus limber_graph_import_scale(const LimberGraph *graph,
                                       float *out);

// A skin of `count` joints, each with its name and its inverse bind matrix as the model file has them.
LimberStatus limber_skin_new(const LimberGraph *graph,
                             const char *const *names,
                             const LimberMatrix *inverse_binds,
                             size_t count,
                             LimberSkin **out);

// Frees a skin.
LimberStatus limber_skin_free(LimberSkin *skin);

// Writes a matrix for each of the skin's joints. They take vertices as the model file has them to the character's
// space, whatever the model's import settings. `capacity` counts matrices.
LimberStatus limber_pose_skinning_matrices(LimberPose *pose,
                                           const LimberSkin *skin,
                                           LimberMatrix *out,
                                           size_t capacity);

// Puts a copy of `guest` into a graph slot, in place of any that was there. The host then updates it, and reports
// its events and root motion. Memory is sized here, so fill the guest's own graph slots first.
LimberStatus limber_instance_plug(LimberInstance *instance,
                                  const char *slot,
                                  const LimberInstance *guest);

// Empties a graph slot, at any time. A blend that its guest was part of goes on without it.
LimberStatus limber_instance_unplug(LimberInstance *instance, const char *slot);

// A handle to the guest in a graph slot, to set its parameters. It lasts until the host is freed, and must not be
// freed itself. It always means the slot's present guest, and using it counts as using the host.
LimberStatus limber_instance_guest(LimberInstance *instance,
                                   const char *slot,
                                   LimberInstance **out);

// Copies a pose into a pose slot, where it stays until it is replaced or withdrawn. `motion` is for the next
// update only.
LimberStatus limber_instance_supply_pose(LimberInstance *instance,
                                         const char *slot,
                                         const LimberPose *pose,
                                         LimberRootMotion motion);

// Empties a pose slot, from the next update on.
LimberStatus limber_instance_withdraw_pose(LimberInstance *instance, const char *slot);

// A number of bytes that holds any snapshot of this instance, until its graph or its guests change.
LimberStatus limber_instance_snapshot_size(const LimberInstance *instance, size_t *out);

// Writes the whole state, and how many bytes that takes, which is also given if `capacity` is too small. Equal
// states give equal bytes. It does not allocate.
LimberStatus limber_instance_save(const LimberInstance *instance,
                                  void *out,
                                  size_t capacity,
                                  size_t *length);

// Goes back to a snapshot of any instance of the same export, with the same guests. The same inputs then give the
// same bits as before. Bytes after the snapshot are ignored.
LimberStatus limber_instance_restore(LimberInstance *instance,
                                     const void *bytes,
                                     size_t length);

// The number of sockets in the dataset that was exported.
LimberStatus limber_graph_socket_count(const LimberGraph *graph, size_t *out);

// A socket's name. It lasts until `graph` is freed.
LimberStatus limber_graph_socket_name(const LimberGraph *graph, size_t index, const char **out);

// The joint that carries the socket with this name.
LimberStatus limber_graph_socket_joint(const LimberGraph *graph, const char *name, size_t *out);

// The socket's place in that joint's space, for a game that makes the prop a child of the joint.
LimberStatus limber_graph_socket_offset(const LimberGraph *graph, const char *name, LimberTransform *out);

// The transform in the character's space of the socket with this name, as the dataset that last ran into `pose` has
// it. It allocates nothing.
LimberStatus limber_pose_socket_matrix(const LimberPose *pose,
                                       const char *name,
                                       LimberMatrix *out);

// The number of current states: one for each machine that runs, but for those in a state that is being left. It is
// for logs, and allocates.
LimberStatus limber_instance_state_count(const LimberInstance *instance,
                                         size_t *out);

// Copies the path of one of those states, such as "Ground/Move", and a zero after it. The outermost comes first.
LimberStatus limber_instance_state(const LimberInstance *instance,
                                   size_t index,
                                   char *out,
                                   size_t capacity);

// Whether one of those states has this path. It does not allocate.
LimberStatus limber_instance_is_in_state(const LimberInstance *instance, const char *path, bool *out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LIMBER_H */

/* The `bench` sample: its guest sits down and stands up, and then its cutscene slot shows. */
#include "expect.h"

/* Whether the event is reported in the next three seconds. */
static bool plays_event(LimberInstance *instance, const char *name) {
    bool heard = false;
    for (int frame = 0; frame < 180; frame++) {
        size_t count;
        OK(limber_instance_update(instance, 1.0f / 60));
        OK(limber_instance_event_count(instance, &count));
        for (size_t index = 0; index < count; index++) {
            LimberEvent event;
            OK(limber_instance_event(instance, index, &event));
            heard |= event.id == limber_id(name);
        }
    }
    return heard;
}

static float root_height(LimberInstance *instance, LimberScratch *scratch, LimberPose *pose) {
    LimberTransform locals[256];
    OK(limber_instance_run_tasks(instance, scratch, LIMBER_DETAIL_FULL, pose));
    OK(limber_pose_local_transforms(pose, locals, 256));
    return locals[0].translation.y;
}

int main(int count, char **arguments) {
    const LimberBoolParameter use = {limber_id("use")}, stand = {limber_id("stand")};
    const LimberTransform lifted = {{0, 5, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    const LimberRootMotion shove = {{0.25f, 0, 0}, 0.5f};
    LimberGraph *bench, *sitting;
    LimberInstance *host, *sitter, *guest, *inner;
    LimberScratch *scratch;
    LimberPose *pose;
    LimberRootMotion motion;

    EXPECT(count == 3);
    OK(limber_graph_open(arguments[1], &bench));
    OK(limber_graph_open(arguments[2], &sitting));
    OK(limber_instance_new(bench, 0, &host));
    OK(limber_instance_new(sitting, 0, &sitter));
    OK(limber_scratch_new(bench, &scratch));
    OK(limber_pose_new(bench, &pose));

    OK(limber_set_bool(host, use, true));
    EXPECT(!plays_event(host, "seated"));
    FAILS(limber_instance_guest(host, "bench", &guest), NOT_FOUND, "empty");
    OK(limber_instance_plug(host, "bench", sitter));
    OK(limber_instance_free(sitter));
    EXPECT(plays_event(host, "seated"));

    OK(limber_pose_set_local_transforms(pose, 0, &lifted, 1));
    OK(limber_instance_supply_pose(host, "cutscene", pose, shove));
    OK(limber_instance_guest(host, "bench", &guest));
    OK(limber_set_bool(guest, stand, true));
    plays_event(host, "");
    NEAR(root_height(host, scratch, pose), 5);
    OK(limber_instance_supply_pose(host, "cutscene", pose, shove));
    OK(limber_instance_update(host, 1.0f / 60));
    OK(limber_instance_root_motion(host, &motion));
    NEAR(motion.translation.x, 0.25);
    NEAR(motion.yaw, 0.5);

    OK(limber_instance_withdraw_pose(host, "cutscene"));
    OK(limber_instance_unplug(host, "bench"));
    plays_event(host, "");
    NEAR(root_height(host, scratch, pose), 0);

    /* A guest's handle never dangles, however the guest goes. */
    FAILS(limber_set_bool(guest, stand, true), NOT_FOUND, "empty");
    FAILS(limber_instance_free(guest), INVALID_ARGUMENT, "host");
    OK(limber_instance_plug(host, "bench", host));
    OK(limber_instance_plug(guest, "turret", host));
    OK(limber_instance_guest(guest, "turret", &inner));
    OK(limber_set_bool(inner, use, false));
    plays_event(host, "");
    OK(limber_instance_reload(host, sitting));
    FAILS(limber_set_bool(inner, use, false), NOT_FOUND, "empty");

    OK(limber_instance_free(host));
    OK(limber_graph_free(bench));
    OK(limber_graph_free(sitting));
    OK(limber_scratch_free(scratch));
    OK(limber_pose_free(pose));
    return 0;
}

using System;
using System.IO;
using System.Net;
using System.Numerics;
using static Limber.Tests.Assert;

namespace Limber.Tests
{
    internal static class AllocationTests
    {
        private static readonly Handedness[] Both = { Handedness.Right, Handedness.Left };

        public static void TheCounterSeesOneSmallObject() =>
            True(Allocated(frame => GC.KeepAlive(frame == 600 ? new object() : null)) > 0);

        public static void AHerosFrameAllocatesNothing() => Array.ForEach(Both, handedness =>
        {
            using var hero = new Character("hero", handedness);
            using Skin skin = hero.NewSkin();
            using Rig rig = hero.NewRig();
            using Link link = Link.Open(new IPEndPoint(IPAddress.Loopback, 0));
            using var recorder = new Recorder(Path.Combine(AppContext.BaseDirectory, "allocation.limrec"));
            (Instance it, SkeletonPose pose) = (hero.Instance, hero.Pose);
            (Matrix4x4[] matrices, JointTransform[] locals, byte[] snapshot) =
                (hero.Matrices(), hero.Locals(), new byte[it.SnapshotSize]);
            int steps = 0;
            Equal(0, Allocated(frame =>
            {
                HeroGame.Steer(it, frame);
                link.Serve("hero", it, 1 / 60f);
                recorder.Record(it, 1 / 60f);
                it.Update(1 / 60f);
                it.WorldTransform = it.RootMotion.ApplyTo(it.WorldTransform);
                foreach (GraphEvent reported in it.Events)
                {
                    steps += reported.Id == HeroGraph.Events.STEP_LEFT && it.IsInState("Ground/Move") ? 1 : 0;
                }
                it.RunTasks(hero.Scratch, pose);
                pose.GetModelMatrices(matrices);
                pose.GetSkinningMatrices(skin, matrices);
                pose.GetRigTransforms(rig, locals);
                pose.GetLocalTransforms(locals);
                pose.SetLocalTransforms(locals);
                it.Restore(snapshot.AsSpan(0, it.Save(snapshot)));
            }));
            True(steps > 0);
        });

        public static void CrowdsSocketsSlotsAndRagdollsAllocateNothing() => Array.ForEach(Both, handedness =>
        {
            using Character stick = new("stick", handedness), bench = new("bench", handedness);
            using Character body = PhysicsTests.Dying(handedness);
            using Skin skin = stick.NewSkin();
            CrowdMember[] members = { new() { Instance = stick.Instance, DeltaTime = 0.01f, Matrices = .., Skin = skin } };
            members[0].AppliesRootMotion = true;
            members[0].World = Matrix4x4.Identity;
            (Matrix4x4[] matrices, ShiftingPhysics physics) = (new Matrix4x4[1], new ShiftingPhysics());
            Equal(0, Allocated(_ =>
            {
                stick.Instance.Set(StickGraph.Parameters.SHIFT,
                    stick.Instance.GetCurve(StickGraph.Curves.BLINK) * Vector3.One);
                Crowd.Update(members, stick.Scratch, matrices);
                stick.Pose.GetSocketMatrix(StickGraph.Sockets.HAT);
                bench.Instance.SupplyPose(BenchGraph.PoseSlots.CUTSCENE, bench.Pose);
                bench.Instance.WithdrawPose(BenchGraph.PoseSlots.CUTSCENE);
                PhysicsTests.Step(body, physics);
            }));
            True(body.Instance.HasRagdolls);
        });

        /// <summary>
        /// The managed bytes of 1,200 frames, after as many in which the runtime has compiled every path.
        /// </summary>
        private static long Allocated(Action<int> play)
        {
            long before = 0;
            for (int pass = 0; pass < 2; pass++)
            {
                // An empty nursery keeps a collection for other garbage, which blurs the count, out of the frames.
                LifetimeTests.Collect();
                before = GC.GetAllocatedBytesForCurrentThread();
                for (int frame = 0; frame < 1200; frame++)
                {
                    play(frame);
                }
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
    }
}

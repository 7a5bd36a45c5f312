using System;
using System.Numerics;
using static Limber.Tests.Assert;
using static StickGraph;

namespace Limber.Tests
{
    /// <summary>The stick sways to its own left, which is +X in its file and -X in a left-handed space.</summary>
    internal static class HandednessTests
    {
        private const float Quarter = MathF.PI / 2;

        private static readonly Matrix4x4 MirrorX = Matrix4x4.CreateScale(-1, 1, 1);
        private static readonly (Handedness Handedness, float Left)[] Spaces =
            { (Handedness.Right, 1), (Handedness.Left, -1) };

        public static void JointsSocketsAndSkinsSwayToTheLeft()
        {
            foreach ((Handedness handedness, float left) in Spaces)
            {
                using var stick = new Character("stick", handedness);
                stick.Instance.Update(0.5f);
                Near(Matrix4x4.CreateTranslation(0.5f * left, 1, 0), stick.Matrices()[1]);

                // The hat is 0.25 m to the left, and faces left.
                Matrix4x4 hat = stick.Pose.GetSocketMatrix(Sockets.HAT);
                Near(new Vector3(0.75f * left, 1.5f, 0), hat.Translation);
                Near(left * Vector3.UnitX, Vector3.TransformNormal(Vector3.UnitZ, hat));
                Near(hat, ToMatrix(stick.Graph.GetSocketOffset(Sockets.HAT)) * stick.Matrices()[1]);

                // A vertex at the joint's bind position follows the joint.
                using Skin skin = stick.NewSkin();
                Matrix4x4[] palette = { default, Matrix4x4.CreateTranslation(9, 0, 0) };
                stick.Pose.GetSkinningMatrices(skin, palette);
                Near(new Vector3(0.5f * left, 1, 0), Vector3.Transform(Vector3.UnitX, palette[0]));
                Equal(9, palette[1].M41);
            }
        }

        public static void WhatTheGameGivesComesBackInItsOwnSpace()
        {
            Quaternion turn = Quaternion.CreateFromYawPitchRoll(0.3f, 0.5f, 0.7f);
            foreach ((Handedness handedness, float left) in Spaces)
            {
                using var stick = new Character("stick", handedness);
                stick.Instance.Set(Parameters.SHIFT, new Vector3(3, 0, 1));
                // As the manual has it for angles.
                stick.Instance.Set(Parameters.TURN, left * new Vector3(10, 20, 30));
                stick.Instance.Update(0.5f);
                Matrix4x4 turned =
                    Matrix4x4.CreateFromYawPitchRoll(20 * Quarter / 90, 10 * Quarter / 90, 30 * Quarter / 90);
                Near(turned * Matrix4x4.CreateTranslation(3 + 0.5f * left, 1, 1), stick.Matrices()[1]);
                Equal(new Vector3(3, 0, 1), stick.Instance.Get(Parameters.SHIFT));

                var local = new JointTransform(new Vector3(1, 2, 3), turn, new Vector3(2, 3, 4));
                stick.Pose.SetLocalTransforms(new[] { local }, firstJoint: 1);
                Matrix4x4[] matrices = { default, default, ToMatrix(local) };
                stick.Pose.GetModelMatrices(matrices);
                Near(ToMatrix(local), matrices[1]);
                Equal(ToMatrix(local), matrices[2]);

                stick.Instance.Set(Parameters.LOOK, Target.InWorld(local.Translation, turn));
                Equal(Target.InWorld(local.Translation, turn), stick.Instance.Get(Parameters.LOOK));
            }
        }

        public static void ARigPutsEachNodeWhereItsJointIs()
        {
            // The scene has an armature that the export lacks, so the root's node has to undo it.
            var armature =
                new JointTransform(new Vector3(2, 0, 1), Quaternion.CreateFromYawPitchRoll(0.3f, 0.5f, 0.7f), Vector3.One);
            foreach ((Handedness handedness, float left) in Spaces)
            {
                using var stick = new Character("stick", handedness);
                using var rig = new Rig(stick.Graph, new[]
                {
                    new SceneNode("body", 2, stick.Locals()[1]),
                    new SceneNode("armature", -1, armature, isBone: false),
                    new SceneNode("root", 1, JointTransform.Identity),
                });
                Same(new[] { 2, 0 }, rig.Nodes.ToArray());
                Equal(2, rig.GetJointNode(0));

                stick.Instance.Update(0.5f);
                stick.Matrices();
                var nodes = new JointTransform[2];
                stick.Pose.GetRigTransforms(rig, nodes);
                Near(Matrix4x4.CreateTranslation(0.5f * left, 1, 0),
                    ToMatrix(nodes[1]) * ToMatrix(nodes[0]) * ToMatrix(armature));
            }
        }

        public static void AStepAndATurnToTheLeftAreMirrored()
        {
            using var sitter = new Character("sitting");
            using var bench = new Character("bench", Handedness.Left);
            Instance host = bench.Instance;
            host.Plug(BenchGraph.GraphSlots.BENCH, sitter.Instance);
            host.Set(BenchGraph.Parameters.USE, true);
            host.GetGuest(BenchGraph.GraphSlots.BENCH).Set(SittingGraph.Parameters.STAND, true);
            for (int frame = 0; frame < 100; frame++)
            {
                host.SupplyPose(BenchGraph.PoseSlots.CUTSCENE, bench.Pose, new RootMotion(new Vector3(-1, 0, 2), -Quarter));
                host.Update(0.1f);
            }
            Near(new Vector3(-1, 0, 2), host.RootMotion.Translation);
            Near(-Quarter, host.RootMotion.Yaw);

            // Facing +X, its left is +Z. It ends up facing that way.
            Matrix4x4 world = Matrix4x4.CreateRotationY(Quarter) * Matrix4x4.CreateTranslation(10, 0, 0);
            Near(Matrix4x4.CreateTranslation(12, 0, 1), host.RootMotion.ApplyTo(world));

            // A snapshot holds Limber's own space.
            using var unmirrored = new Character("bench");
            unmirrored.Instance.Plug(BenchGraph.GraphSlots.BENCH, sitter.Instance);
            var snapshot = new byte[host.SnapshotSize];
            host.Save(snapshot);
            unmirrored.Instance.Restore(snapshot);
            Near(new Vector3(1, 0, 2), unmirrored.Instance.RootMotion.Translation);
            Near(Quarter, unmirrored.Instance.RootMotion.Yaw);
        }

        public static void TheHeroIsItsOwnMirrorImage()
        {
            using var right = new Character("hero");
            using var left = new Character("hero", Handedness.Left);
            right.Instance.WorldTransform =
                Matrix4x4.CreateFromYawPitchRoll(0.4f, 0.1f, 0.2f) * Matrix4x4.CreateTranslation(3, 0, 1);
            left.Instance.WorldTransform = Mirrored(right.Instance.WorldTransform);
            for (int frame = 0; frame < 1200; frame++)
            {
                foreach (Instance hero in new[] { right.Instance, left.Instance })
                {
                    HeroGame.Steer(hero, frame);
                    hero.Update(1 / 60f);
                    hero.WorldTransform = hero.RootMotion.ApplyTo(hero.WorldTransform);
                }
                Near(Mirrored(right.Instance.WorldTransform), left.Instance.WorldTransform);
                (Matrix4x4[] expected, Matrix4x4[] matrices, JointTransform[] locals) =
                    (right.Matrices(), left.Matrices(), left.Locals());
                for (int joint = 0; joint < matrices.Length && frame % 20 == 0; joint++)
                {
                    int parent = left.Graph.Joints[joint].Parent;
                    Near(Mirrored(expected[joint]), matrices[joint]);
                    Near(ToMatrix(locals[joint]) * (parent < 0 ? Matrix4x4.Identity : matrices[parent]), matrices[joint]);
                }
            }
        }

        public static void ARagdollIsItsOwnMirrorImage()
        {
            (ShiftingPhysics right, Matrix4x4[] rightPose) = Fall(Handedness.Right, 1);
            (ShiftingPhysics left, Matrix4x4[] leftPose) = Fall(Handedness.Left, -1);
            Near(Vector3.Transform(right.Impulse, MirrorX), left.Impulse);
            True(right.Velocity.X > 0.5f && Math.Abs(right.Impulse.X) > 1);
            Near(Vector3.Transform(right.Velocity, MirrorX), left.Velocity);
            Equal(3, left.Bodies.Length);
            for (int index = 0; index < left.Bodies.Length; index++)
            {
                (RagdollBody ours, RagdollBody theirs) = (right.Bodies[index], left.Bodies[index]);
                Near(Mirrored(ToMatrix(right.Starts[index])), ToMatrix(left.Starts[index]));
                Near(Mirrored(ToMatrix(right.Targets[index])), ToMatrix(left.Targets[index]));
                Near(Mirrored(rightPose[ours.Joint]), leftPose[theirs.Joint]);
                Near(Vector3.Transform(ours.From, MirrorX), theirs.From);
                Near(Vector3.Transform(ours.To, MirrorX), theirs.To);

                // Bent as far as it goes about an axis, it is the image of the other at one of that axis's two limits.
                foreach (Vector3 axis in new[] { Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ })
                {
                    bool isReversed = axis != Vector3.UnitX;
                    Near(Mirrored(Bent(ours, axis, ours.LowerLimits)),
                        Bent(theirs, axis, isReversed ? theirs.UpperLimits : theirs.LowerLimits));
                    Near(Mirrored(Bent(ours, axis, ours.UpperLimits)),
                        Bent(theirs, axis, isReversed ? theirs.LowerLimits : theirs.UpperLimits));
                }
            }
        }

        public static void TheTwoCannotBeMixed()
        {
            using var right = new Character("stick");
            using var left = new Character("stick", Handedness.Left);
            using Skin skin = right.NewSkin();
            using Rig rig = right.NewRig();
            Refuses(LimberStatus.Mismatch, "handedness", () => left.Instance.RunTasks(left.Scratch, right.Pose));
            Refuses(LimberStatus.Mismatch, "handedness", () => left.Pose.GetSkinningMatrices(skin, new Matrix4x4[1]));
            Refuses(LimberStatus.Mismatch, "handedness", () => left.Pose.GetRigTransforms(rig, new JointTransform[2]));
            Refuses(LimberStatus.Mismatch, "handedness", () =>
                Crowd.Update(new[] { new CrowdMember { Instance = left.Instance, Rig = rig } }, left.Scratch));
        }

        private static (ShiftingPhysics, Matrix4x4[]) Fall(Handedness handedness, float left)
        {
            using var body = new Character("falling", handedness);
            var physics = new ShiftingPhysics { Shift = new Vector3(left, 0, 2) };
            for (int frame = 0; frame < 3; frame++)
            {
                body.Instance.Update(0.05f);
                body.Instance.WorldTransform =
                    Matrix4x4.CreateRotationY(0.4f * left) * Matrix4x4.CreateTranslation(0.1f * frame * left, 0, 0);
                body.Instance.BeforePhysics(body.Scratch, physics);
                body.Instance.AfterPhysics(physics);
            }
            return (physics, body.Matrices());
        }

        private static Matrix4x4 Bent(RagdollBody body, Vector3 axis, Vector3 limits) =>
            Matrix4x4.CreateFromQuaternion(Quaternion.Inverse(body.AxesInBody))
            * Matrix4x4.CreateFromAxisAngle(axis, Vector3.Dot(axis, limits))
            * Matrix4x4.CreateFromQuaternion(body.AxesInParent);

        private static Matrix4x4 Mirrored(Matrix4x4 matrix) => MirrorX * matrix * MirrorX;

        private static Matrix4x4 ToMatrix(Placement body) =>
            ToMatrix(new JointTransform(body.Position, body.Rotation, Vector3.One));

        private static Matrix4x4 ToMatrix(JointTransform local) =>
            Matrix4x4.CreateScale(local.Scale)
            * Matrix4x4.CreateFromQuaternion(local.Rotation)
            * Matrix4x4.CreateTranslation(local.Translation);
    }
}

using System;
using System.Numerics;
using static Limber.Tests.Assert;

namespace Limber.Tests
{
    internal static class CrowdTests
    {
        public static void EachMemberGetsWhatItAsksFor()
        {
            foreach ((Handedness handedness, float left) in new[] { (Handedness.Right, 1f), (Handedness.Left, -1f) })
            {
                using var stick = new Character("stick", handedness);
                using Instance dressed = stick.Instance.Clone(), unseen = stick.Instance.Clone();
                using Skin skin = stick.NewSkin();
                using Rig rig = stick.NewRig();
                CrowdMember[] members =
                {
                    new() { Instance = stick.Instance, DeltaTime = 0.5f, Matrices = 0..2, Transforms = 0..2 },
                    new() { Instance = dressed, DeltaTime = 0.25f, Matrices = 2..3, Skin = skin, Transforms = ^2.., Rig = rig },
                    new() { Instance = unseen, DeltaTime = 0.75f, Matrices = 3..5, Detail = Detail.NoPose },
                };
                members[0].AppliesRootMotion = true;
                members[0].World = Matrix4x4.CreateRotationY(MathF.PI / 2);
                var matrices = new Matrix4x4[5];
                matrices[4].M41 = 9;
                var transforms = new JointTransform[4];
                Crowd.Update(members, stick.Scratch, matrices, transforms);

                // Facing +X, it has gone 1 m ahead.
                Near(Vector3.UnitX, members[0].World.Translation);
                Equal(members[0].World, stick.Instance.WorldTransform);
                Near(new Vector3(0.5f * left, 1, 0), matrices[1].Translation);
                Near(new Vector3(0.5f * left, 1, 0), transforms[1].Translation);

                Equal((default, Matrix4x4.Identity), (members[1].World, dressed.WorldTransform));
                Near(new Vector3(0.25f * left - 1, 1, 0), matrices[2].Translation);
                Near(new Vector3(0.25f * left, 1, 0), transforms[3].Translation);

                Equal((0.75, 9f), (unseen.Time, matrices[4].M41));
            }
        }

        public static void AFarMemberKeepsItsMatricesBetweenItsTurns()
        {
            using var stick = new Character("stick", Handedness.Left);
            CrowdMember[] members = { new() { Instance = stick.Instance, DeltaTime = 0.5f, Matrices = 0..2, Detail = Detail.Far } };
            var matrices = new Matrix4x4[2];
            Crowd.Update(members, stick.Scratch, matrices);
            members[0].DeltaTime = 0.01f;
            Crowd.Update(members, stick.Scratch, matrices);

            // At 15 poses a second, the turn after that of 0.467 s is at 0.533 s.
            Equal(false, stick.Instance.GivesPose(Detail.Far));
            Near(new Vector3(-0.5f, 1, 0), matrices[1].Translation);
        }

        public static void AWrongMemberStopsAllAndLeavesThemUsable()
        {
            using var stick = new Character("stick");
            using Instance second = stick.Instance.Clone();
            Instance gone = stick.Instance.Clone();
            gone.Dispose();
            void With(CrowdMember member) =>
                Crowd.Update(new[] { new CrowdMember { Instance = stick.Instance, DeltaTime = 1 }, member },
                    stick.Scratch, new Matrix4x4[2]);

            Throws<ArgumentNullException>(() => With(default));
            Throws<ObjectDisposedException>(() => With(new() { Instance = gone }));
            Throws<InvalidOperationException>(() => With(new() { Instance = stick.Instance }));
            Throws<ArgumentOutOfRangeException>(() => With(new() { Instance = second, Matrices = 1..3 }));
            Refuses(LimberStatus.ShortBuffer, "member 1", () => With(new() { Instance = second, Matrices = 0..1 }));
            Crowd.Update(default, stick.Scratch);
            Equal(0, stick.Instance.Time);

            With(new() { Instance = second });
            Equal(1, stick.Instance.Time);
        }
    }
}

using System;
using System.IO;
using System.Numerics;
using static Limber.Tests.Assert;
using static StickGraph;

namespace Limber.Tests
{
    internal static class ErrorTests
    {
        public static void AnExportThatIsCutOrChangedAnywhereIsRefused()
        {
            byte[] export = File.ReadAllBytes(Character.Export("stick"));
            for (int at = 0; at < export.Length; at++)
            {
                Equal(LimberStatus.BadData, Throws<LimberException>(() => Graph.Load(export.AsSpan(0, at))).Status);
                export[at] ^= 0x55;
                LimberStatus status = Throws<LimberException>(() => Graph.Load(export)).Status;
                True(status is LimberStatus.BadData or LimberStatus.NewerFormat);
                export[at] ^= 0x55;
            }
            Refuses(LimberStatus.BadData, "limber.h", () => Graph.Open(Path.Combine(AppContext.BaseDirectory, "limber.h")));
            Refuses(LimberStatus.IO, "没有.limber", () => Graph.Open("没有.limber"));
        }

        public static void AWrongNameIsNamed()
        {
            using var stick = new Character("stick");
            Refuses(LimberStatus.NotFound, "efort", () => stick.Graph.FindFloat("efort"));
            Refuses(LimberStatus.WrongType, "effort", () => stick.Graph.FindBool("effort"));
            Refuses(LimberStatus.NotFound, "renamed", () => stick.Instance.Set(HeroGraph.Parameters.SPEED, 1));
            Refuses(LimberStatus.NotFound, "tail", () => stick.Graph.FindJoint("tail"));
            Refuses(LimberStatus.NotFound, "tail", () =>
                new Skin(stick.Graph, "tail".Split(), new[] { Matrix4x4.Identity }).Dispose());
            Refuses(LimberStatus.NotFound, "belt", () => stick.Pose.GetSocketMatrix(new SocketName("belt")));
            Refuses(LimberStatus.NotFound, "seat", () => stick.Instance.GetGuest(new GraphSlotName("seat")));
            Refuses(LimberStatus.NotFound, "face", () => stick.Instance.SupplyPose(new PoseSlotName("face"), stick.Pose));
            Refuses(LimberStatus.NotFound, "0x7", () => stick.Instance.GetName((Id)7));
            // C would read only as far as the zero, and find the parameter.
            Throws<ArgumentException>(() => stick.Graph.FindFloat("effort\0less"));
        }

        public static void WrongArgumentsChangeNothing()
        {
            using var stick = new Character("stick");
            using var hero = new Character("hero");
            Instance it = stick.Instance;
            Refuses(LimberStatus.InvalidArgument, "", () => it.Update(-1));
            Refuses(LimberStatus.InvalidArgument, "", () => it.Set(Parameters.EFFORT, float.NaN));
            Refuses(LimberStatus.InvalidArgument, "", () => it.WorldTransform = default);
            Refuses(LimberStatus.InvalidArgument, "9", () => it.RunTasks(stick.Scratch, stick.Pose, (Detail)9));
            Refuses(LimberStatus.InvalidArgument, "event 0", () => _ = it.Events[0]);
            Refuses(LimberStatus.ShortBuffer, "room for 2", () => stick.Pose.GetModelMatrices(default));
            Refuses(LimberStatus.ShortBuffer, "room for 2", () => stick.Pose.GetLocalTransforms(new JointTransform[1]));
            Refuses(LimberStatus.ShortBuffer, "", () => it.Save(default));
            Refuses(LimberStatus.BadData, "", () => it.Restore(new byte[64]));
            Refuses(LimberStatus.Mismatch, "", () => it.SetDataset(hero.Graph));
            Throws<ArgumentOutOfRangeException>(() => _ = it.Events[-1]);
            Throws<ArgumentException>(() => new Skin(stick.Graph, "body".Split(), default).Dispose());
            Throws<ArgumentNullException>(() => it.RunTasks(stick.Scratch, null!));
            Throws<ArgumentNullException>(() => it.AfterPhysics(null!));
            Throws<ArgumentNullException>(() => it.Unplug(default));
            Throws<ArgumentNullException>(() => new Instance(null!).Dispose());
            Throws<ArgumentNullException>(() => new Rig(stick.Graph, new SceneNode[1]).Dispose());
            Equal((0, 0.5f), (it.Time, it.Get(Parameters.EFFORT)));
            Near(Vector3.UnitY, stick.Matrices()[1].Translation);
        }
    }
}

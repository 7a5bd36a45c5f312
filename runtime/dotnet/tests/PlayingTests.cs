using System.IO;
using System.Linq;
using System.Numerics;
using static Limber.Tests.Assert;
using static StickGraph;

namespace Limber.Tests
{
    /// <summary>Each call against what the graphs' files say.</summary>
    internal static class PlayingTests
    {
        public static void AGraphDescribesItself()
        {
            using Graph graph = Graph.Load(File.ReadAllBytes(Character.Export("stick")));
            Equal(("default", 1f), (graph.Dataset, graph.ImportScale));
            Same(new[] { ("root", -1), ("body", 0) }, graph.Joints.Select(joint => (joint.Name, joint.Parent)));
            Equal(1, graph.FindJoint("body"));
            Same(
                new[] { "Bool armed", "Trigger jump", "Int combo", "Float effort", "Id mood", "Vector shift", "Target look", "Vector turn" },
                graph.Parameters.Select(parameter => $"{parameter.Kind} {parameter.Name}"));
            Equal("hat", graph.Sockets.Single().Text);
            Equal(1, graph.GetSocketJoint(Sockets.HAT));
            Equal(typeof(Graph).Assembly.GetName().Version.ToString(3), NativeLibraryInfo.Version);
        }

        public static void AnIdIsTheHashOfItsName()
        {
            // The published test vector of FNV-1a.
            Equal((Id)0x85944171f73967e8, "foobar".ToId());
            Equal(Id.None, "".ToId());
            // Around the length at which a name leaves the stack.
            for (int length = 254; length < 259; length++)
            {
                string name = new string('a', length);
                Equal((Id)name.Aggregate(0xcbf29ce484222325, (sum, letter) => (sum ^ letter) * 0x100000001b3), name.ToId());
            }
        }

        public static void EachKindOfParameterKeepsItsValue()
        {
            using var stick = new Character("stick");
            (Graph graph, Instance it) = (stick.Graph, stick.Instance);
            Equal((false, 2, 0.5f, Ids.CALM),
                (it.Get(Parameters.ARMED), it.Get(Parameters.COMBO), it.Get(Parameters.EFFORT), it.Get(Parameters.MOOD)));

            it.Set(graph.FindBool("armed"), true);
            it.Set(graph.FindInt("combo"), -5);
            it.Set(graph.FindFloat("effort"), 0.75f);
            it.Set(graph.FindId("mood"), (Id)42);
            it.Set(graph.FindVector("shift"), new Vector3(1, 2, 3));
            Equal((true, -5, 0.75f, (Id)42),
                (it.Get(Parameters.ARMED), it.Get(Parameters.COMBO), it.Get(Parameters.EFFORT), it.Get(Parameters.MOOD)));
            Equal(new Vector3(1, 2, 3), it.Get(Parameters.SHIFT));

            (Vector3 at, Quaternion turn) = (new Vector3(4, 5, 6), new Quaternion(0.6f, 0, 0, 0.8f));
            foreach (Target target in new[] { Target.InWorld(at, turn), Target.OnCharacter(at), Target.OnJoint(1, at, turn) })
            {
                it.Set(graph.FindTarget("look"), target);
                Equal(target, it.Get(Parameters.LOOK));
            }
            it.Set(Parameters.LOOK, Target.None);
            Equal(TargetSpace.None, it.Get(Parameters.LOOK).Space);

            it.Fire(graph.FindTrigger("jump"));
            True(it.Get(Parameters.JUMP));
            it.Update(0);
            True(!it.Get(Parameters.JUMP));
        }

        public static void HalfASecondGivesItsMotionEventsAndCurves()
        {
            using var stick = new Character("stick");
            Instance it = stick.Instance;
            it.Update(0.5f);
            Equal((0.5, 0f, 1), (it.Time, it.Mobility, it.BufferCount));
            Near(Vector3.UnitZ, it.RootMotion.Translation);

            Same(new[] { Events.STEP, Events.SWING }, it.Events.Select(reported => reported.Id));
            (GraphEvent step, GraphEvent swing) = (it.Events[0], it.Events[1]);
            Equal((EventKind.Instant, 1f, 1), (step.Kind, step.Weight, step.Count));
            Equal((7.5f, null, null), (step.NumberValue, step.IdValue, step.JointValue));
            Equal((EventKind.Ranged, true, false, false), (swing.Kind, swing.Began, swing.Ended, swing.IsOutgoing));
            Equal((null, EventValues.STONE), (swing.NumberValue, swing.IdValue));
            Near(0.5f, swing.Fraction);
            Equal("swing", it.GetName(swing.Id));

            Same(new[] { Curves.BLINK }, it.GetCurveIds());
            Near(0.5f, it.GetCurve(Curves.BLINK));
            Equal((Curves.BLINK, Id.None), (it.FindMorphCurve("face", "blink", 0), it.FindMorphCurve("face", "frown", 0)));
        }

        public static void ACloneCarriesOnThroughAReloadWithoutItsOriginal()
        {
            using var stick = new Character("stick");
            stick.Instance.Update(0.5f);
            using Instance clone = stick.Instance.Clone();
            clone.Reload(stick.Graph);
            stick.Instance.Dispose();
            stick.Graph.Dispose();
            clone.Update(0.25f);
            clone.RunTasks(stick.Scratch, stick.Pose);
            Near(new Vector3(0.75f, 1, 0), stick.Locals()[1].Translation);
        }

        public static void StatesAreKnownByTheirPaths()
        {
            using var hero = new Character("hero");
            hero.Instance.Update(0.1f);
            True(hero.Instance.GetStates().Contains("Ground/Idle"));
            True(hero.Instance.IsInState("Ground/Idle") && !hero.Instance.IsInState("Ground/Move"));
        }

        public static void AGuestPlaysInItsSlotAndASuppliedPoseInIts()
        {
            using var bench = new Character("bench");
            Instance host = bench.Instance;
            using (var sitter = new Character("sitting"))
            {
                host.Plug(BenchGraph.GraphSlots.BENCH, sitter.Instance);
            }
            host.Set(BenchGraph.Parameters.USE, true);
            True(PlayThreeSeconds(host).Contains(SittingGraph.Events.SEATED));

            var lifted = new JointTransform(5 * Vector3.UnitY, Quaternion.Identity, Vector3.One);
            bench.Pose.SetLocalTransforms(new[] { lifted });
            host.SupplyPose(BenchGraph.PoseSlots.CUTSCENE, bench.Pose);
            Instance guest = host.GetGuest(BenchGraph.GraphSlots.BENCH);
            guest.Set(SittingGraph.Parameters.STAND, true);
            PlayThreeSeconds(host);
            Near(5, bench.Matrices()[0].M42);

            host.WithdrawPose(BenchGraph.PoseSlots.CUTSCENE);
            host.Unplug(BenchGraph.GraphSlots.BENCH);
            PlayThreeSeconds(host);
            Near(0, bench.Matrices()[0].M42);
            Refuses(LimberStatus.NotFound, "empty", () => guest.Set(SittingGraph.Parameters.STAND, true));

            host.Plug(BenchGraph.GraphSlots.BENCH, host);
            True(guest.Get(BenchGraph.Parameters.USE));
        }

        private static Id[] PlayThreeSeconds(Instance instance) => Enumerable.Range(0, 180).SelectMany(_ =>
        {
            instance.Update(1 / 60f);
            return instance.Events.Select(reported => reported.Id);
        }).ToArray();
    }
}

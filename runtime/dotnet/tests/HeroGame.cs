using System;
using System.Numerics;
using System.Runtime.InteropServices;
using static HeroGraph;

namespace Limber.Tests
{
    /// <summary>The game of runtime/capi/examples/hero.c, which has to print the same lines.</summary>
    internal sealed class HeroGame : IDisposable
    {
        private const int Frames = 1200;

        private readonly Instance hero;
        private readonly Scratch scratch;
        private readonly SkeletonPose pose;
        private readonly Matrix4x4[] matrices;
        private ulong sum;

        private HeroGame(string export)
        {
            using Graph graph = Graph.Open(export);
            hero = new Instance(graph, seed: 7);
            scratch = new Scratch(graph);
            pose = new SkeletonPose(graph);
            matrices = new Matrix4x4[graph.Joints.Count];
        }

        public static void Run(string export, string otherDataset)
        {
            using var game = new HeroGame(export);
            for (int frame = 0; frame < Frames; frame++)
            {
                if (frame % 50 == 45)
                {
                    game.Mispredict(frame);
                }
                if (frame == 480)
                {
                    using Graph other = Graph.Open(otherDataset);
                    game.hero.SetDataset(other);
                }
                game.Play(frame);
                Console.WriteLine(game.Describe(frame));
            }
        }

        public static void Steer(Instance hero, int frame)
        {
            float side = hero.Handedness == Handedness.Left ? -1 : 1;
            hero.Set(Parameters.LOOK, Target.InWorld(new Vector3(side * (frame % 40 - 20), 2, 100)));
            hero.Set(Parameters.SPEED, frame < 700 ? frame % 350 / 64f : 0);
            hero.Set(Parameters.SLIDE, frame is >= 560 and <= 660);
            hero.Set(Parameters.CROUCH, frame is >= 780 and <= 840);
            hero.Set(Parameters.ACTION, frame is >= 60 and <= 140 ? Ids.WAVE : Ids.NONE);
            hero.Set(Parameters.ATTACK, frame is >= 900 and <= 1000 ? "C".ToId() : Ids.NONE);
            if (frame == 200)
            {
                hero.Fire(Parameters.JUMP);
            }
        }

        public void Dispose()
        {
            hero.Dispose();
            scratch.Dispose();
            pose.Dispose();
        }

        private void Play(int frame)
        {
            Steer(hero, frame);
            hero.Update((14 + frame % 5) / 1024f);
            hero.WorldTransform = hero.RootMotion.ApplyTo(hero.WorldTransform);
            hero.RunTasks(scratch, pose, frame % 7 == 6 ? Detail.NoIK : Detail.Full);
            pose.GetModelMatrices(matrices);
        }

        private void Mispredict(int frame)
        {
            var snapshot = new byte[hero.SnapshotSize];
            int length = hero.Save(snapshot);
            for (int ahead = 0; ahead < 10; ahead++)
            {
                Play((frame + 150 + ahead) % Frames);
            }
            hero.Restore(snapshot.AsSpan(0, length));
        }

        private string Describe(int frame)
        {
            sum = 0xcbf29ce484222325;
            Hash(hero.WorldTransform);
            Hash(matrices);
            string line = FormattableString.Invariant($"{frame,4}  z {(double)hero.WorldTransform.M43,7:F3}  tasks {hero.TaskCount,2} ");
            foreach (GraphEvent reported in hero.Events)
            {
                Hash(reported.Id);
                Hash(reported.Weight, reported.Fraction);
                Hash(reported.Count);
                Hash(reported.IsOutgoing, reported.Began, reported.Ended);
                if (reported.Kind == EventKind.Instant || reported.Began)
                {
                    line += " " + hero.GetName(reported.Id);
                }
            }
            return $"{line}  {sum:x16}";
        }

        private void Hash<T>(params T[] values) where T : struct
        {
            foreach (byte part in MemoryMarshal.AsBytes(values.AsSpan()))
            {
                sum = (sum ^ part) * 0x100000001b3;
            }
        }
    }
}

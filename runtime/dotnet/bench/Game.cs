using System;
using System.Linq;
using System.Numerics;
using static HeroGraph;

namespace Limber.Bench
{
    /// <summary>Heroes who run. One is played call by call, and more as a crowd. game.c does the same.</summary>
    internal sealed class Game : IDisposable
    {
        private const float Step = 1 / 60f;

        private readonly CrowdMember[] members;
        private readonly Matrix4x4[] matrices;
        private readonly Scratch scratch;
        private readonly SkeletonPose pose;
        private Matrix4x4 world = Matrix4x4.Identity;
        private int steps;

        public Game(string export, int count, Handedness handedness)
        {
            using Graph graph = Graph.Open(export, handedness);
            int joints = graph.Joints.Count;
            scratch = new Scratch(graph);
            pose = new SkeletonPose(graph);
            matrices = new Matrix4x4[count * joints];
            members = Enumerable.Range(0, count).Select(who => new CrowdMember
            {
                Instance = new Instance(graph, (ulong)who),
                DeltaTime = Step,
                AppliesRootMotion = true,
                World = Matrix4x4.Identity,
                Matrices = (who * joints)..((who + 1) * joints),
            }).ToArray();
        }

        /// <summary>Returns the steps so far.</summary>
        public int Play(int frames)
        {
            for (int frame = 0; frame < frames; frame++)
            {
                if (members.Length == 1)
                {
                    PlayOne(members[0].Instance);
                }
                else
                {
                    PlayCrowd();
                }
            }
            return steps;
        }

        public void Dispose()
        {
            Array.ForEach(members, member => member.Instance.Dispose());
            scratch.Dispose();
            pose.Dispose();
        }

        private void PlayOne(Instance hero)
        {
            Steer(0);
            hero.Update(Step);
            hero.WorldTransform = world = hero.RootMotion.ApplyTo(world);
            hero.RunTasks(scratch, pose);
            pose.GetModelMatrices(matrices);
            Listen(hero);
        }

        private void PlayCrowd()
        {
            for (int who = 0; who < members.Length; who++)
            {
                Steer(who);
            }
            Crowd.Update(members, scratch, matrices);
            foreach (ref CrowdMember member in members.AsSpan())
            {
                Listen(member.Instance);
            }
        }

        private void Steer(int who)
        {
            members[who].Instance.Set(Parameters.SPEED, 2.5f + who % 8 / 4f);
            members[who].Instance.Set(Parameters.CROUCH, false);
        }

        private void Listen(Instance hero)
        {
            foreach (GraphEvent reported in hero.Events)
            {
                steps += reported.Id == Events.STEP_LEFT ? 1 : 0;
            }
        }
    }
}

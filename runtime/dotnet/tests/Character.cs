using System;
using System.IO;
using System.Linq;
using System.Numerics;

namespace Limber.Tests
{
    /// <summary>An instance of one of the exports beside the program, with all that it takes to pose it.</summary>
    internal sealed class Character : IDisposable
    {
        public Character(string name, Handedness handedness = Handedness.Right)
        {
            Graph = Graph.Open(Export(name), handedness);
            Instance = new Instance(Graph);
            Scratch = new Scratch(Graph);
            Pose = new SkeletonPose(Graph);
        }

        public Graph Graph { get; }

        public Instance Instance { get; }

        public Scratch Scratch { get; }

        public SkeletonPose Pose { get; }

        public static string Export(string name) =>
            Path.Combine(AppContext.BaseDirectory, "exports", $"{name}.default.limber");

        public Matrix4x4[] Matrices()
        {
            var matrices = new Matrix4x4[Graph.Joints.Count];
            Instance.RunTasks(Scratch, Pose);
            Pose.GetModelMatrices(matrices);
            return matrices;
        }

        public JointTransform[] Locals()
        {
            var locals = new JointTransform[Pose.JointCount];
            Pose.GetLocalTransforms(locals);
            return locals;
        }

        /// <summary>The last joint alone, bound 1 m along +X.</summary>
        public Skin NewSkin() =>
            new Skin(Graph, new[] { Graph.Joints[^1].Name }, new[] { Matrix4x4.CreateTranslation(-1, 0, 0) });

        /// <summary>A scene that is the skeleton, as <see cref="Pose"/> has it.</summary>
        public Rig NewRig() =>
            new Rig(Graph, Graph.Joints.Zip(Locals(), (joint, rest) => new SceneNode(joint.Name, joint.Parent, rest)).ToArray());

        public void Dispose()
        {
            Graph.Dispose();
            Instance.Dispose();
            Scratch.Dispose();
            Pose.Dispose();
        }
    }
}

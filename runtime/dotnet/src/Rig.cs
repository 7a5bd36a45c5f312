using System;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    /// <summary>
    /// Ties a graph's joints to the nodes of its model in an engine's scene, whatever the model's import settings and
    /// however the engine has renamed them. It serves every copy of that scene, and every dataset of the graph.
    /// </summary>
    public sealed unsafe class Rig : NativeObject
    {
        private readonly int[] nodes;

        /// <summary>A rig for the nodes under a character, which can be in any order.</summary>
        public Rig(Graph graph, ReadOnlySpan<SceneNode> scene) : base(Create(graph, scene.ToArray()), limber_rig_free)
        {
            Handedness = graph.Handedness;
            using Lease self = Read();
            nuint count;
            limber_rig_node_count(self, &count).Check();
            nodes = new int[count];
            fixed (int* start = nodes)
            {
                limber_rig_nodes(self, (uint*)Guard.OrEmpty(start), count).Check();
            }
        }

        /// <summary>That of the graph that it was made from.</summary>
        public Handedness Handedness { get; }

        /// <summary>The nodes that it drives, as indices into the scene's list.</summary>
        public ReadOnlySpan<int> Nodes => nodes;

        /// <summary>The index of the node that stands for a joint, or -1 if the scene lacks it.</summary>
        public int GetJointNode(int joint)
        {
            using Lease self = Read();
            int node;
            limber_rig_joint_node(self, Guard.Index(joint, nameof(joint)), &node).Check();
            return node;
        }

        private static IntPtr Create(Graph graph, SceneNode[] scene)
        {
            using Lease source = Guard.NotNull(graph, nameof(graph)).Read();
            using var names = new Utf8List();
            var nodes = new NativeSceneNode[scene.Length];
            for (int index = 0; index < scene.Length; index++)
            {
                nodes[index] = new NativeSceneNode
                {
                    Name = names.Add(scene[index].Name, nameof(scene)),
                    Parent = scene[index].Parent,
                    IsBone = scene[index].IsBone ? (byte)1 : (byte)0,
                    Rest = graph.Handedness.Convert(scene[index].Rest),
                };
            }
            IntPtr rig;
            fixed (NativeSceneNode* start = nodes)
            {
                limber_rig_new(source, Guard.OrEmpty(start), (nuint)nodes.Length, &rig).Check();
            }
            return rig;
        }
    }

    /// <summary>A bone or another node of the model as an engine has loaded it.</summary>
    public readonly struct SceneNode
    {
        /// <summary>A node from its parts.</summary>
        public SceneNode(string name, int parent, JointTransform rest, bool isBone = true) =>
            (Name, Parent, Rest, IsBone) = (name, parent, rest, isBone);

        /// <summary>Its name in the engine.</summary>
        public string Name { get; }

        /// <summary>The index of its parent, or -1 if it lies directly in the character's space.</summary>
        public int Parent { get; }

        /// <summary>Its place relative to that parent before anything animated it.</summary>
        public JointTransform Rest { get; }

        /// <summary>Whether a skinned mesh follows it.</summary>
        public bool IsBone { get; }
    }
}

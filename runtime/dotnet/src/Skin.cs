using System;
using System.Collections.Generic;
using System.Numerics;
using Limber.Interop;

namespace Limber
{
    /// <summary>
    /// The joints that deform one mesh, in that mesh's order. It serves every character and dataset of its graph.
    /// </summary>
    public sealed class Skin : NativeObject
    {
        /// <summary>
        /// A skin from its joints' names and inverse bind matrices, in the model file's units and the graph's
        /// handedness.
        /// </summary>
        public Skin(Graph graph, IReadOnlyList<string> joints, ReadOnlySpan<Matrix4x4> inverseBinds)
            : base(Create(graph, joints, inverseBinds), Native.limber_skin_free)
        {
            Handedness = graph.Handedness;
            JointCount = inverseBinds.Length;
        }

        /// <summary>That of the graph that it was made from.</summary>
        public Handedness Handedness { get; }

        /// <summary>The number of its skinning matrices.</summary>
        public int JointCount { get; }

        private static unsafe IntPtr Create(Graph graph, IReadOnlyList<string> joints, ReadOnlySpan<Matrix4x4> inverseBinds)
        {
            using Lease source = Guard.NotNull(graph, nameof(graph)).Read();
            int count = Guard.NotNull(joints, nameof(joints)).Count;
            if (count != inverseBinds.Length)
            {
                throw new ArgumentException($"Give one for each of the {count} joints, not {inverseBinds.Length}.",
                    nameof(inverseBinds));
            }
            using var texts = new Utf8List();
            var names = new IntPtr[count];
            for (int joint = 0; joint < count; joint++)
            {
                names[joint] = (IntPtr)texts.Add(joints[joint], nameof(joints));
            }
            Matrix4x4[] matrices = inverseBinds.ToArray();
            graph.Handedness.ConvertAll(matrices);

            IntPtr skin;
            fixed (IntPtr* firstName = names)
            fixed (Matrix4x4* firstMatrix = matrices)
            {
                Native.limber_skin_new(source, (byte**)Guard.OrEmpty(firstName),
                    Guard.OrEmpty(firstMatrix), (nuint)count, &skin).Check();
            }
            return skin;
        }
    }
}

using System;
using System.Numerics;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    /// <summary>
    /// A transform for each joint of a skeleton. One can serve many characters in turn. Each method that takes a span
    /// fills its start, and throws if it is too short.
    /// </summary>
    public sealed unsafe class SkeletonPose : NativeObject
    {
        /// <summary>Where the game's transforms are converted, since its own are not ours to change.</summary>
        private JointTransform[] spare;

        /// <summary>The rest pose of a graph's skeleton.</summary>
        public SkeletonPose(Graph graph) : base(Create(graph), limber_pose_free)
        {
            Handedness = graph.Handedness;
            spare = new JointTransform[graph.Joints.Count];
        }

        /// <summary>That of the graph that it was made from.</summary>
        public Handedness Handedness { get; }

        /// <summary>The number of joints, which is that of the character that last ran into it.</summary>
        public int JointCount
        {
            get
            {
                using Lease self = Read();
                return JointCountOf(self);
            }
        }

        /// <summary>Writes each joint's transform in the character's space, for what is attached to joints.</summary>
        public void GetModelMatrices(Span<Matrix4x4> matrices)
        {
            using Lease self = Write();
            fixed (Matrix4x4* start = matrices)
            {
                limber_pose_model_matrices(self, Guard.OrEmpty(start), (nuint)matrices.Length).Check();
            }
            if (Handedness == Handedness.Left)
            {
                Handedness.ConvertAll(matrices[..JointCountOf(self)]);
            }
        }

        /// <summary>
        /// Writes a matrix for each of a skin's joints, which takes the mesh's vertices to the character's space.
        /// </summary>
        public void GetSkinningMatrices(Skin skin, Span<Matrix4x4> matrices)
        {
            using Lease self = Write();
            using Lease mesh = Guard.NotNull(skin, nameof(skin)).Read();
            Handedness.Expect(skin.Handedness, nameof(skin));
            fixed (Matrix4x4* start = matrices)
            {
                limber_pose_skinning_matrices(self, mesh, Guard.OrEmpty(start), (nuint)matrices.Length).Check();
            }
            Handedness.ConvertAll(matrices[..skin.JointCount]);
        }

        /// <summary>Writes each joint's transform relative to its parent.</summary>
        public void GetLocalTransforms(Span<JointTransform> transforms)
        {
            using Lease self = Read();
            fixed (JointTransform* start = transforms)
            {
                limber_pose_local_transforms(self, Guard.OrEmpty(start), (nuint)transforms.Length).Check();
            }
            if (Handedness == Handedness.Left)
            {
                Handedness.ConvertAll(transforms[..JointCountOf(self)]);
            }
        }

        /// <summary>Writes the transform of each of <see cref="Rig.Nodes"/>, relative to that node's parent.</summary>
        public void GetRigTransforms(Rig rig, Span<JointTransform> transforms)
        {
            using Lease self = Read();
            using Lease scene = Guard.NotNull(rig, nameof(rig)).Read();
            Handedness.Expect(rig.Handedness, nameof(rig));
            fixed (JointTransform* start = transforms)
            {
                limber_pose_rig_transforms(self, scene, Guard.OrEmpty(start), (nuint)transforms.Length).Check();
            }
            Handedness.ConvertAll(transforms[..rig.Nodes.Length]);
        }

        /// <summary>
        /// A socket's transform in the character's space, as the dataset that last ran into the pose has it.
        /// </summary>
        public Matrix4x4 GetSocketMatrix(SocketName socket)
        {
            using Lease self = Read();
            Matrix4x4 matrix;
            fixed (byte* name = Utf8.Encode(socket.Text, nameof(socket), stackalloc byte[Utf8.StackBytes]))
            {
                limber_pose_socket_matrix(self, name, &matrix).Check();
            }
            Handedness.Convert(ref matrix);
            return matrix;
        }

        /// <summary>
        /// Replaces the transforms of the joints from one on: to adjust a pose, or to fill one for a pose slot.
        /// </summary>
        public void SetLocalTransforms(ReadOnlySpan<JointTransform> transforms, int firstJoint = 0)
        {
            using Lease self = Write();
            nuint first = Guard.Index(firstJoint, nameof(firstJoint));
            if (spare.Length < transforms.Length)
            {
                spare = new JointTransform[transforms.Length];
            }
            transforms.CopyTo(spare);
            Handedness.ConvertAll(spare.AsSpan(0, transforms.Length));
            fixed (JointTransform* start = spare)
            {
                limber_pose_set_local_transforms(self, first, Guard.OrEmpty(start), (nuint)transforms.Length).Check();
            }
        }

        private static int JointCountOf(IntPtr pose)
        {
            nuint count;
            limber_pose_joint_count(pose, &count).Check();
            return (int)count;
        }

        private static IntPtr Create(Graph graph)
        {
            using Lease source = Guard.NotNull(graph, nameof(graph)).Read();
            IntPtr pose;
            limber_pose_new(source, &pose).Check();
            return pose;
        }
    }
}

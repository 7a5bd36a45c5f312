using System;
using System.Numerics;

#pragma warning disable CS0649 // C writes the fields that C# only reads.

// The structs of limber.h that hold pointers, and so are unsafe. The others are public as they are.
namespace Limber.Interop
{
    internal unsafe struct NativeCrowdMember
    {
        public IntPtr Instance;
        public float Dt;
        public Detail Detail;
        public Matrix4x4* World;
        public Matrix4x4* Matrices;
        public nuint MatrixCapacity;
        public IntPtr Skin;
        public JointTransform* Transforms;
        public nuint TransformCapacity;
        public IntPtr Rig;
    }

    internal unsafe struct NativeSceneNode
    {
        public byte* Name;
        public int Parent;
        public byte IsBone;
        public JointTransform Rest;
    }

    internal unsafe struct NativeNewRagdoll
    {
        public RagdollBody* Bodies;
        public Placement* Placements;
        public nuint Count;
        public Vector3 Velocity;
        public float Scale;
    }

    internal unsafe struct NativeDrive
    {
        public Placement* Targets;
        public nuint Count;
        public float Dt;
        public float Strength;
        public float Support;
        public int ImpulseBody;
        public Vector3 Impulse;
    }

    internal struct NativePhysics
    {
        public IntPtr User;
        public IntPtr AddRagdoll;
        public IntPtr RemoveRagdoll;
        public IntPtr Drive;
        public IntPtr Read;
    }
}

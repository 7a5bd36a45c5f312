using System;
using System.Numerics;

namespace Limber.Interop
{
    /// <summary>Lays a crowd out for C, in memory that is kept from frame to frame.</summary>
    internal sealed unsafe class CrowdCall
    {
        private NativeCrowdMember[] natives = Array.Empty<NativeCrowdMember>();
        private Matrix4x4[] worlds = Array.Empty<Matrix4x4>();
        private Handedness[] spaces = Array.Empty<Handedness>();
        private Lease[] leases = Array.Empty<Lease>();
        private int leaseCount;

        public void Run(
            Span<CrowdMember> members, IntPtr scratch, Span<Matrix4x4> matrices, Span<JointTransform> transforms)
        {
            Reserve(members.Length);
            // The members point into these, so they stay pinned throughout.
            fixed (NativeCrowdMember* first = natives)
            fixed (Matrix4x4* firstWorld = worlds, firstMatrix = matrices)
            fixed (JointTransform* firstTransform = transforms)
            {
                try
                {
                    for (int index = 0; index < members.Length; index++)
                    {
                        ref CrowdMember member = ref members[index];
                        ref NativeCrowdMember native = ref first[index];
                        Handedness space = spaces[index] = Lend(member, ref native);
                        native.Dt = member.DeltaTime;
                        native.Detail = member.Detail;
                        native.Matrices = Slice(firstMatrix, matrices.Length, member.Matrices, out native.MatrixCapacity);
                        native.Transforms =
                            Slice(firstTransform, transforms.Length, member.Transforms, out native.TransformCapacity);
                        native.World = member.AppliesRootMotion ? firstWorld + index : null;
                        firstWorld[index] = member.World;
                        space.Convert(ref firstWorld[index]);
                    }
                    Native.limber_crowd_update(first, (nuint)members.Length, scratch).Check();
                }
                finally
                {
                    Release();
                }
                for (int index = 0; index < members.Length; index++)
                {
                    Collect(first[index], spaces[index], ref members[index]);
                }
            }
        }

        private static T* Slice<T>(T* buffer, int bufferLength, Range range, out nuint capacity) where T : unmanaged
        {
            (int offset, int length) = range.GetOffsetAndLength(bufferLength);
            capacity = (nuint)length;
            return length == 0 ? null : buffer + offset;
        }

        private static void Collect(in NativeCrowdMember native, Handedness space, ref CrowdMember member)
        {
            if (native.World != null)
            {
                member.World = *native.World;
                space.Convert(ref member.World);
            }
            if (space == Handedness.Left && member.Instance.GivesPose(native.Detail))
            {
                space.ConvertAll(new Span<Matrix4x4>(native.Matrices, (int)native.MatrixCapacity));
                space.ConvertAll(new Span<JointTransform>(native.Transforms, (int)native.TransformCapacity));
            }
        }

        private void Reserve(int count)
        {
            if (natives.Length < count)
            {
                int capacity = Math.Max(count, 2 * natives.Length);
                worlds = new Matrix4x4[capacity];
                spaces = new Handedness[capacity];
                leases = new Lease[3 * capacity];
                natives = new NativeCrowdMember[capacity];
            }
        }

        /// <summary>Leases a member's objects, and returns their handedness.</summary>
        private Handedness Lend(in CrowdMember member, ref NativeCrowdMember native)
        {
            Instance instance = Guard.NotNull(member.Instance, nameof(member.Instance));
            Handedness space = instance.Handedness;
            native.Instance = Keep(instance.Write());
            native.Skin = native.Rig = IntPtr.Zero;
            if (member.Skin is Skin skin)
            {
                space.Expect(skin.Handedness, nameof(skin));
                native.Skin = Keep(skin.Read());
            }
            if (member.Rig is Rig rig)
            {
                space.Expect(rig.Handedness, nameof(rig));
                native.Rig = Keep(rig.Read());
            }
            return space;
        }

        private IntPtr Keep(Lease lease) => leases[leaseCount++] = lease;

        private void Release()
        {
            while (leaseCount > 0)
            {
                leases[--leaseCount].Dispose();
                leases[leaseCount] = default;
            }
        }
    }
}

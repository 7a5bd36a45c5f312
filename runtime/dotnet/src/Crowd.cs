using System;
using System.Numerics;
using Limber.Interop;

namespace Limber
{
    /// <summary>Plays many characters in one call.</summary>
    public static class Crowd
    {
        /// <summary>
        /// Updates, moves and poses characters on the calling thread. All are checked before any changes. For more threads,
        /// give each a part of the members and its own scratch. It allocates only for a scratch's largest crowd so far.
        /// </summary>
        /// <param name="members">The characters, each at most once.</param>
        /// <param name="scratch">This thread's buffers.</param>
        /// <param name="matrices">What the members' <see cref="CrowdMember.Matrices"/> are ranges of.</param>
        /// <param name="transforms">What the members' <see cref="CrowdMember.Transforms"/> are ranges of.</param>
        public static void Update(
            Span<CrowdMember> members,
            Scratch scratch,
            Span<Matrix4x4> matrices = default,
            Span<JointTransform> transforms = default)
        {
            using Lease buffers = Guard.NotNull(scratch, nameof(scratch)).Write();
            scratch.CrowdCall.Run(members, buffers, matrices, transforms);
        }
    }

    /// <summary>
    /// One character's part in <see cref="Crowd.Update"/>. Its ranges must not overlap another member's, and anything may
    /// be left in the end of one that is longer than needed.
    /// </summary>
    public struct CrowdMember
    {
        /// <summary>The character.</summary>
        public Instance Instance;

        /// <summary>The seconds to advance it by.</summary>
        public float DeltaTime;

        /// <summary>
        /// How much of its pose to compute. Unless <see cref="Limber.Instance.GivesPose"/>, its ranges are left as they are.
        /// </summary>
        public Detail Detail;

        /// <summary>
        /// Whether root motion moves <see cref="World"/>, of which the character is told before and after.
        /// </summary>
        public bool AppliesRootMotion;

        /// <summary>Where it stands. It counts only with <see cref="AppliesRootMotion"/>.</summary>
        public Matrix4x4 World;

        /// <summary>
        /// Where its model matrices go, or the skinning matrices of <see cref="Skin"/>. An empty range takes none.
        /// </summary>
        public Range Matrices;

        /// <summary>The mesh that the matrices are for, if any.</summary>
        public Skin? Skin;

        /// <summary>
        /// Where its joints' local transforms go, or those of the nodes of <see cref="Rig"/>. An empty range takes
        /// none.
        /// </summary>
        public Range Transforms;

        /// <summary>The scene that the transforms are for, if any.</summary>
        public Rig? Rig;
    }
}

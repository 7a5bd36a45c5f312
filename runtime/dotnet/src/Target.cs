using System.Numerics;

namespace Limber
{
    /// <summary>A place and an orientation to measure or aim at. The default is no target.</summary>
    public readonly struct Target
    {
        internal Target(TargetSpace space, int joint, Vector3 position, Quaternion rotation)
        {
            Space = space;
            Joint = joint;
            Position = position;
            Rotation = rotation;
        }

        /// <summary>No target.</summary>
        public static Target None => default;

        /// <summary>What the position and the rotation are relative to.</summary>
        public TargetSpace Space { get; }

        /// <summary>The joint, for <see cref="TargetSpace.Joint"/>.</summary>
        public int Joint { get; }

        /// <summary>The place.</summary>
        public Vector3 Position { get; }

        /// <summary>The orientation.</summary>
        public Quaternion Rotation { get; }

        /// <summary>A target in the world.</summary>
        public static Target InWorld(Vector3 position, Quaternion? rotation = null) =>
            new Target(TargetSpace.World, 0, position, rotation ?? Quaternion.Identity);

        /// <summary>A target that moves with the character.</summary>
        public static Target OnCharacter(Vector3 position, Quaternion? rotation = null) =>
            new Target(TargetSpace.Character, 0, position, rotation ?? Quaternion.Identity);

        /// <summary>A target that moves with one of the character's joints.</summary>
        public static Target OnJoint(int joint, Vector3 position, Quaternion? rotation = null) =>
            new Target(TargetSpace.Joint, joint, position, rotation ?? Quaternion.Identity);
    }

    /// <summary>What a target is relative to.</summary>
    public enum TargetSpace
    {
        /// <summary>There is no target.</summary>
        None,

        /// <summary>The world.</summary>
        World,

        /// <summary>The character.</summary>
        Character,

        /// <summary>One of the character's joints.</summary>
        Joint,
    }
}

using System;
using System.Numerics;
using Limber.Interop;

namespace Limber
{
    /// <summary>
    /// A physics engine. Everything is in the world's space. Two ragdolls of one character overlap, so they must not
    /// collide. A method cannot use the instance or the scratch that it serves. If one throws, the character's ragdolls
    /// are removed, and the exception then leaves the call that the game made.
    /// </summary>
    public interface IPhysics
    {
        /// <summary>Makes a ragdoll's bodies and joints, and returns the engine's own number for it.</summary>
        ulong AddRagdoll(in NewRagdoll ragdoll);

        /// <summary>Takes a ragdoll's bodies and joints out of the world.</summary>
        void RemoveRagdoll(ulong ragdoll);

        /// <summary>Sets the motors for the coming step.</summary>
        void Drive(ulong ragdoll, in RagdollDrive drive);

        /// <summary>Writes where the bodies are.</summary>
        void Read(ulong ragdoll, Span<Placement> bodies);
    }

    /// <summary>A ragdoll to make.</summary>
    public readonly ref struct NewRagdoll
    {
        internal NewRagdoll(
            ReadOnlySpan<RagdollBody> bodies, ReadOnlySpan<Placement> placements, Vector3 velocity, float scale)
        {
            Bodies = bodies;
            Placements = placements;
            Velocity = velocity;
            Scale = scale;
        }

        /// <summary>Its bodies, parents first. There are at most 256.</summary>
        public ReadOnlySpan<RagdollBody> Bodies { get; }

        /// <summary>Where each is before the coming step.</summary>
        public ReadOnlySpan<Placement> Placements { get; }

        /// <summary>The character's velocity, which every body starts with.</summary>
        public Vector3 Velocity { get; }

        /// <summary>The scale of the character's world transform, which multiplies the bodies' lengths.</summary>
        public float Scale { get; }
    }

    /// <summary>What a ragdoll's motors are to do.</summary>
    public readonly ref struct RagdollDrive
    {
        internal RagdollDrive(ReadOnlySpan<Placement> targets, NativeDrive drive, Handedness handedness)
        {
            Targets = targets;
            DeltaTime = drive.Dt;
            Strength = drive.Strength;
            Support = drive.Support;
            ImpulseBody = drive.ImpulseBody;
            Impulse = handedness.Convert(drive.Impulse);
        }

        /// <summary>Where the animation has each body at the end of the coming step.</summary>
        public ReadOnlySpan<Placement> Targets { get; }

        /// <summary>The seconds since the last targets, which may be 0.</summary>
        public float DeltaTime { get; }

        /// <summary>From 0, limp, to 1, which follows the animation closely.</summary>
        public float Strength { get; }

        /// <summary>How much of that strength also holds the bodies in their places in the world, from 0 to 1.</summary>
        public float Support { get; }

        /// <summary>The body that is hit, or -1.</summary>
        public int ImpulseBody { get; }

        /// <summary>The impulse on it, in newton-seconds.</summary>
        public Vector3 Impulse { get; }
    }

    /// <summary>Where a body is in the world. A body's origin and axes are those of its joint.</summary>
    public struct Placement
    {
        /// <summary>Its origin.</summary>
        public Vector3 Position;

        /// <summary>Its orientation.</summary>
        public Quaternion Rotation;

        /// <summary>A placement from its parts.</summary>
        public Placement(Vector3 position, Quaternion rotation) => (Position, Rotation) = (position, rotation);
    }
}

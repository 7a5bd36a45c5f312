using System;
using System.Collections.Generic;
using System.Numerics;

namespace Limber.Tests
{
    /// <summary>An engine for one ragdoll, whose step leaves each body a fixed way from its target.</summary>
    internal sealed class ShiftingPhysics : IPhysics
    {
        private ulong last = 1ul << 40;

        public Vector3 Shift { get; set; }

        /// <summary>Runs first in each method, with that method's name.</summary>
        public Action<string>? OnCall { get; set; }

        public HashSet<ulong> Live { get; } = new HashSet<ulong>();

        /// <summary>How often it has been given a number that is not a ragdoll's.</summary>
        public int Strays { get; private set; }

        public RagdollBody[] Bodies { get; private set; } = Array.Empty<RagdollBody>();

        public Placement[] Starts { get; private set; } = Array.Empty<Placement>();

        public Placement[] Targets { get; private set; } = Array.Empty<Placement>();

        public Vector3 Velocity { get; private set; }

        public Vector3 Impulse { get; private set; }

        public int ImpulseBody { get; private set; }

        public ulong AddRagdoll(in NewRagdoll ragdoll)
        {
            OnCall?.Invoke(nameof(AddRagdoll));
            Bodies = ragdoll.Bodies.ToArray();
            Starts = ragdoll.Placements.ToArray();
            Targets = new Placement[Bodies.Length];
            Velocity = ragdoll.Velocity;
            Live.Add(++last);
            return last;
        }

        public void RemoveRagdoll(ulong ragdoll)
        {
            Strays += Live.Remove(ragdoll) ? 0 : 1;
            OnCall?.Invoke(nameof(RemoveRagdoll));
        }

        public void Drive(ulong ragdoll, in RagdollDrive drive)
        {
            OnCall?.Invoke(nameof(Drive));
            Strays += Live.Contains(ragdoll) ? 0 : 1;
            drive.Targets.CopyTo(Targets);
            if (drive.ImpulseBody >= 0)
            {
                (ImpulseBody, Impulse) = (drive.ImpulseBody, drive.Impulse);
            }
        }

        public void Read(ulong ragdoll, Span<Placement> bodies)
        {
            OnCall?.Invoke(nameof(Read));
            Strays += Live.Contains(ragdoll) ? 0 : 1;
            for (int body = 0; body < bodies.Length; body++)
            {
                bodies[body] = new Placement(Targets[body].Position + Shift, Targets[body].Rotation);
            }
        }
    }
}

using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Limber.Interop
{
    /// <summary>
    /// Takes C's physics callbacks to an <see cref="IPhysics"/>. They are static, as IL2CPP needs, and catch everything,
    /// since an exception cannot pass through C.
    /// </summary>
    internal sealed unsafe class PhysicsCall
    {
        /// <summary>What C is given for a ragdoll that could not be made.</summary>
        private const ulong Unmade = ulong.MaxValue;

        // These keep the delegates alive for as long as C may call them.
        private static readonly AddRagdollCallback AddRagdoll = OnAddRagdoll;
        private static readonly RemoveRagdollCallback RemoveRagdoll = OnRemoveRagdoll;
        private static readonly DriveCallback Drive = OnDrive;
        private static readonly ReadCallback Read = OnRead;

        private static readonly NativePhysics Callbacks = new NativePhysics
        {
            AddRagdoll = Marshal.GetFunctionPointerForDelegate(AddRagdoll),
            RemoveRagdoll = Marshal.GetFunctionPointerForDelegate(RemoveRagdoll),
            Drive = Marshal.GetFunctionPointerForDelegate(Drive),
            Read = Marshal.GetFunctionPointerForDelegate(Read),
        };

        private readonly Handedness handedness;
        private IPhysics physics = null!;
        private Exception? failure;

        public PhysicsCall(Handedness handedness) => this.handedness = handedness;

        /// <summary>One of the C functions that call back.</summary>
        public delegate LimberStatus Step(IntPtr instance, IntPtr scratch, NativePhysics* physics, Detail detail);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate ulong AddRagdollCallback(IntPtr user, NativeNewRagdoll* ragdoll);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void RemoveRagdollCallback(IntPtr user, ulong ragdoll);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void DriveCallback(IntPtr user, ulong ragdoll, NativeDrive* drive);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ReadCallback(IntPtr user, ulong ragdoll, Placement* bodies, nuint count);

        /// <summary>Runs a step on a leased instance, and then throws the first exception of its callbacks.</summary>
        public void Run(Step step, IPhysics engine, IntPtr instance, IntPtr scratch = default, Detail detail = default)
        {
            physics = Guard.NotNull(engine, nameof(physics));
            GCHandle self = GCHandle.Alloc(this);
            try
            {
                NativePhysics callbacks = Callbacks;
                callbacks.User = GCHandle.ToIntPtr(self);
                step(instance, scratch, &callbacks, detail).Check();
                if (failure != null)
                {
                    // Otherwise the pose would show bodies that were never made or read.
                    Native.limber_instance_remove_ragdolls(instance, &callbacks).Check();
                    ExceptionDispatchInfo.Throw(failure);
                }
            }
            finally
            {
                self.Free();
                physics = null!;
                failure = null;
            }
        }

        private static PhysicsCall Of(IntPtr user) => (PhysicsCall)GCHandle.FromIntPtr(user).Target;

        [MonoPInvokeCallback(typeof(AddRagdollCallback))]
        private static ulong OnAddRagdoll(IntPtr user, NativeNewRagdoll* ragdoll)
        {
            PhysicsCall call = Of(user);
            try
            {
                int count = (int)ragdoll->Count;
                Span<RagdollBody> bodies = stackalloc RagdollBody[count];
                for (int body = 0; body < count; body++)
                {
                    bodies[body] = call.handedness.Convert(ragdoll->Bodies[body]);
                }
                Span<Placement> placements = stackalloc Placement[count];
                call.Convert(ragdoll->Placements, placements);
                var velocity = call.handedness.Convert(ragdoll->Velocity);
                return call.physics.AddRagdoll(new NewRagdoll(bodies, placements, velocity, ragdoll->Scale));
            }
            catch (Exception exception)
            {
                call.failure ??= exception;
                return Unmade;
            }
        }

        [MonoPInvokeCallback(typeof(RemoveRagdollCallback))]
        private static void OnRemoveRagdoll(IntPtr user, ulong ragdoll)
        {
            PhysicsCall call = Of(user);
            try
            {
                if (call.failure == null || ragdoll != Unmade)
                {
                    call.physics.RemoveRagdoll(ragdoll);
                }
            }
            catch (Exception exception)
            {
                call.failure ??= exception;
            }
        }

        [MonoPInvokeCallback(typeof(DriveCallback))]
        private static void OnDrive(IntPtr user, ulong ragdoll, NativeDrive* drive)
        {
            PhysicsCall call = Of(user);
            try
            {
                if (call.failure == null)
                {
                    Span<Placement> targets = stackalloc Placement[(int)drive->Count];
                    call.Convert(drive->Targets, targets);
                    call.physics.Drive(ragdoll, new RagdollDrive(targets, *drive, call.handedness));
                }
            }
            catch (Exception exception)
            {
                call.failure ??= exception;
            }
        }

        [MonoPInvokeCallback(typeof(ReadCallback))]
        private static void OnRead(IntPtr user, ulong ragdoll, Placement* bodies, nuint count)
        {
            PhysicsCall call = Of(user);
            try
            {
                var placements = new Span<Placement>(bodies, (int)count);
                call.physics.Read(ragdoll, placements);
                call.Convert(bodies, placements);
            }
            catch (Exception exception)
            {
                call.failure ??= exception;
            }
        }

        private void Convert(Placement* from, Span<Placement> to)
        {
            for (int body = 0; body < to.Length; body++)
            {
                to[body] = handedness.Convert(from[body]);
            }
        }
    }
}

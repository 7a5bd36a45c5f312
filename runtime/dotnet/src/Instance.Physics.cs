using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    public sealed unsafe partial class Instance
    {
        private static readonly PhysicsCall.Step Before = (instance, scratch, physics, detail) =>
            limber_instance_before_physics(instance, scratch, physics, detail);

        private static readonly PhysicsCall.Step After = (instance, _, physics, _) =>
            limber_instance_after_physics(instance, physics);

        private static readonly PhysicsCall.Step Remove = (instance, _, physics, _) =>
            limber_instance_remove_ragdolls(instance, physics);

        private readonly PhysicsCall physicsCall;

        /// <summary>Whether the character has bodies in the physics world.</summary>
        public bool HasRagdolls
        {
            get
            {
                using Lease self = Read();
                byte has;
                limber_instance_has_ragdolls(self, &has).Check();
                return has != 0;
            }
        }

        /// <summary>
        /// Makes, drives and removes the character's ragdolls, which have bodies only at <see cref="Detail.Full"/>. Call it
        /// after the update and after setting <see cref="WorldTransform"/>, and before the physics step.
        /// </summary>
        public void BeforePhysics(Scratch scratch, IPhysics physics, Detail detail = Detail.Full)
        {
            using Lease self = Write();
            using Lease buffers = Guard.NotNull(scratch, nameof(scratch)).Write();
            physicsCall.Run(Before, physics, self, buffers, detail);
        }

        /// <summary>Reads where the physics step has left the ragdolls, for <see cref="RunTasks"/> to show.</summary>
        public void AfterPhysics(IPhysics physics)
        {
            using Lease self = Write();
            physicsCall.Run(After, physics, self);
        }

        /// <summary>
        /// Takes all the character's bodies out of the physics world. Call it before disposing the character.
        /// </summary>
        public void RemoveRagdolls(IPhysics physics)
        {
            using Lease self = Write();
            physicsCall.Run(Remove, physics, self);
        }
    }
}

using System;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    public sealed unsafe partial class Instance
    {
        /// <summary>
        /// Puts a copy of a character into a graph slot, in place of any that was there. The host then updates it, and
        /// reports its events and root motion. Fill the guest's own graph slots first.
        /// </summary>
        public void Plug(GraphSlotName slot, Instance guest)
        {
            using Lease self = Write();
            // The host's lease also covers the host itself and its guests.
            using Lease? original = Guard.NotNull(guest, nameof(guest)).Handle == Handle ? null : guest.Read();
            fixed (byte* name = Utf8.Encode(slot.Text, nameof(slot)))
            {
                limber_instance_plug(self, name, guest.Pointer).Check();
            }
        }

        /// <summary>Empties a graph slot, at any time.</summary>
        public void Unplug(GraphSlotName slot)
        {
            using Lease self = Write();
            fixed (byte* name = Utf8.Encode(slot.Text, nameof(slot), stackalloc byte[Utf8.StackBytes]))
            {
                limber_instance_unplug(self, name).Check();
            }
        }

        /// <summary>
        /// Whatever guest a graph slot holds at the time of a call, to set its parameters. It allocates, so keep it. It
        /// belongs to the host: it ends when that is disposed, and disposing it does nothing.
        /// </summary>
        public Instance GetGuest(GraphSlotName slot)
        {
            using Lease self = Write();
            IntPtr guest;
            fixed (byte* name = Utf8.Encode(slot.Text, nameof(slot)))
            {
                limber_instance_guest(self, name, &guest).Check();
            }
            return new Instance(guest, this);
        }

        /// <summary>
        /// Copies a pose into a pose slot, until it is replaced or withdrawn. The motion is for one update.
        /// </summary>
        public void SupplyPose(PoseSlotName slot, SkeletonPose pose, RootMotion motion = default)
        {
            using Lease self = Write();
            using Lease supplied = Guard.NotNull(pose, nameof(pose)).Read();
            fixed (byte* name = Utf8.Encode(slot.Text, nameof(slot), stackalloc byte[Utf8.StackBytes]))
            {
                limber_instance_supply_pose(self, name, supplied, Handedness.Convert(motion)).Check();
            }
        }

        /// <summary>Empties a pose slot, from the next update on.</summary>
        public void WithdrawPose(PoseSlotName slot)
        {
            using Lease self = Write();
            fixed (byte* name = Utf8.Encode(slot.Text, nameof(slot), stackalloc byte[Utf8.StackBytes]))
            {
                limber_instance_withdraw_pose(self, name).Check();
            }
        }
    }
}

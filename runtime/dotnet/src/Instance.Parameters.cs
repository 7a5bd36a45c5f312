using System.Numerics;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    public sealed unsafe partial class Instance
    {
        /// <summary>Sets a bool. Like every parameter, it keeps its value until it is set again.</summary>
        public void Set(BoolParameter parameter, bool value)
        {
            using Lease self = Write();
            limber_set_bool(self, parameter, value ? (byte)1 : (byte)0).Check();
        }

        /// <summary>Sets a trigger. It clears itself after the next update, or after its buffer time.</summary>
        public void Fire(TriggerParameter parameter)
        {
            using Lease self = Write();
            limber_fire(self, parameter).Check();
        }

        /// <summary>Sets an int.</summary>
        public void Set(IntParameter parameter, int value)
        {
            using Lease self = Write();
            limber_set_int(self, parameter, value).Check();
        }

        /// <summary>Sets a float, which must be finite. It is the same in either handedness.</summary>
        public void Set(FloatParameter parameter, float value)
        {
            using Lease self = Write();
            limber_set_float(self, parameter, value).Check();
        }

        /// <summary>
        /// Sets an ID. A request goes back to its default when a transition uses it, or after one update.
        /// </summary>
        public void Set(IdParameter parameter, Id value)
        {
            using Lease self = Write();
            limber_set_id(self, parameter, value).Check();
        }

        /// <summary>Sets a position or a direction, which must be finite.</summary>
        public void Set(VectorParameter parameter, Vector3 value)
        {
            using Lease self = Write();
            limber_set_vector(self, parameter, Handedness.Convert(value)).Check();
        }

        /// <summary>Sets a target.</summary>
        public void Set(TargetParameter parameter, in Target value)
        {
            using Lease self = Write();
            Target target = Handedness.Convert(value);
            limber_set_target(self, parameter, &target).Check();
        }

        /// <summary>The present value of a bool.</summary>
        public bool Get(BoolParameter parameter)
        {
            using Lease self = Read();
            byte value;
            limber_get_bool(self, parameter, &value).Check();
            return value != 0;
        }

        /// <summary>Whether a trigger is set.</summary>
        public bool Get(TriggerParameter parameter)
        {
            using Lease self = Read();
            byte value;
            limber_get_trigger(self, parameter, &value).Check();
            return value != 0;
        }

        /// <summary>The present value of an int.</summary>
        public int Get(IntParameter parameter)
        {
            using Lease self = Read();
            int value;
            limber_get_int(self, parameter, &value).Check();
            return value;
        }

        /// <summary>The present value of a float.</summary>
        public float Get(FloatParameter parameter)
        {
            using Lease self = Read();
            float value;
            limber_get_float(self, parameter, &value).Check();
            return value;
        }

        /// <summary>The present value of an ID.</summary>
        public Id Get(IdParameter parameter)
        {
            using Lease self = Read();
            Id value;
            limber_get_id(self, parameter, &value).Check();
            return value;
        }

        /// <summary>The present value of a vector.</summary>
        public Vector3 Get(VectorParameter parameter)
        {
            using Lease self = Read();
            Vector3 value;
            limber_get_vector(self, parameter, &value).Check();
            return Handedness.Convert(value);
        }

        /// <summary>The present value of a target.</summary>
        public Target Get(TargetParameter parameter)
        {
            using Lease self = Read();
            Target value;
            limber_get_target(self, parameter, &value).Check();
            return Handedness.Convert(value);
        }
    }
}

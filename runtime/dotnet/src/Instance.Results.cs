using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    public sealed unsafe partial class Instance
    {
        /// <summary>The events of the last update, those of guests included.</summary>
        public EventList Events => new EventList(this);

        /// <summary>How far the last update moved the character.</summary>
        public RootMotion RootMotion
        {
            get
            {
                using Lease self = Read();
                RootMotion motion;
                limber_instance_root_motion(self, &motion).Check();
                return Handedness.Convert(motion);
            }
        }

        /// <summary>The seconds that all updates so far add up to.</summary>
        public double Time
        {
            get
            {
                using Lease self = Read();
                double time;
                limber_instance_time(self, &time).Check();
                return time;
            }
        }

        /// <summary>
        /// The way that a behaviour matrix asks the game to walk: -1 for left, 1 for right, and otherwise 0.
        /// </summary>
        public float Mobility
        {
            get
            {
                using Lease self = Read();
                float mobility;
                limber_instance_mobility(self, &mobility).Check();
                return mobility;
            }
        }

        /// <summary>How many tasks the last update recorded.</summary>
        public int TaskCount
        {
            get
            {
                using Lease self = Read();
                nuint count;
                limber_instance_task_count(self, &count).Check();
                return (int)count;
            }
        }

        /// <summary>How many pose buffers those tasks need at once.</summary>
        public int BufferCount
        {
            get
            {
                using Lease self = Read();
                nuint count;
                limber_instance_buffer_count(self, &count).Check();
                return (int)count;
            }
        }

        internal int EventCount
        {
            get
            {
                using Lease self = Read();
                nuint count;
                limber_instance_event_count(self, &count).Check();
                return (int)count;
            }
        }

        /// <summary>A curve's value, such as a blend shape's weight. It is 0 while no clip has the curve.</summary>
        public float GetCurve(Id curve)
        {
            using Lease self = Read();
            float value;
            limber_instance_curve(self, curve, &value).Check();
            return value;
        }

        /// <summary>The curves that the graph and its guests have. It allocates.</summary>
        public Id[] GetCurveIds()
        {
            using Lease self = Read();
            nuint count;
            limber_instance_curve_count(self, &count).Check();
            var curves = new Id[count];
            for (nuint index = 0; index < count; index++)
            {
                Id curve;
                limber_instance_curve_id(self, index, &curve).Check();
                curves[index] = curve;
            }
            return curves;
        }

        /// <summary>The curve that drives a blend shape, or <see cref="Id.None"/>. Ask once for each graph.</summary>
        /// <param name="part">The name of the node that has the mesh.</param>
        /// <param name="shape">The name of the blend shape, or "".</param>
        /// <param name="index">Its place among the mesh's blend shapes.</param>
        public Id FindMorphCurve(string part, string shape, int index)
        {
            using Lease self = Read();
            Id curve;
            fixed (byte* partText = Utf8.Encode(part, nameof(part)), shapeText = Utf8.Encode(shape, nameof(shape)))
            {
                limber_instance_morph_curve(self, partText, shapeText, Guard.Index(index, nameof(index)), &curve).Check();
            }
            return curve;
        }

        /// <summary>The text of an ID that the graph or one of its guests uses. It allocates.</summary>
        public string GetName(Id id)
        {
            using Lease self = Read();
            return Utf8.Fetch((text, capacity) => limber_instance_name_of(self, id, text, capacity));
        }

        /// <summary>The paths of the current states, such as "Ground/Move", outermost first. It allocates.</summary>
        public string[] GetStates()
        {
            using Lease self = Read();
            nuint count;
            limber_instance_state_count(self, &count).Check();
            var states = new string[count];
            for (nuint index = 0; index < count; index++)
            {
                states[index] = Utf8.Fetch((text, capacity) => limber_instance_state(self, index, text, capacity));
            }
            return states;
        }

        /// <summary>Whether one of the current states has this path.</summary>
        public bool IsInState(string path)
        {
            using Lease self = Read();
            byte isIn;
            fixed (byte* text = Utf8.Encode(path, nameof(path), stackalloc byte[Utf8.StackBytes]))
            {
                limber_instance_is_in_state(self, text, &isIn).Check();
            }
            return isIn != 0;
        }

        internal GraphEvent GetEvent(int index)
        {
            using Lease self = Read();
            GraphEvent reported;
            limber_instance_event(self, Guard.Index(index, nameof(index)), &reported).Check();
            return reported;
        }
    }
}

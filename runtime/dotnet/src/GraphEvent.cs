namespace Limber
{
    /// <summary>Something that a clip or a state reported in an update.</summary>
    public readonly struct GraphEvent
    {
#pragma warning disable CS0169, CS0649, CA1823, IDE0051 // C writes them, and keeps the last for later versions.
        private readonly Id id;
        private readonly EventKind kind;
        private readonly float weight;
        private readonly int count;
        private readonly float fraction;
        private readonly byte outgoing;
        private readonly byte began;
        private readonly byte ended;
        private readonly EventValueKind valueKind;
        private readonly float valueNumber;
        private readonly Id valueId;
        private readonly int valueJoint;
        private readonly byte reserved0, reserved1, reserved2, reserved3;
#pragma warning restore CS0169, CS0649, CA1823, IDE0051

        /// <summary>Its name.</summary>
        public Id Id => id;

        /// <summary>Where it comes from.</summary>
        public EventKind Kind => kind;

        /// <summary>The blend weight of its clip or state. It is 0 once the event has ended.</summary>
        public float Weight => weight;

        /// <summary>How many times an instant event was passed in this update; otherwise 1.</summary>
        public int Count => count;

        /// <summary>How far through its range a ranged event is, from 0 to 1; otherwise 0.</summary>
        public float Fraction => fraction;

        /// <summary>Its state is being left.</summary>
        public bool IsOutgoing => outgoing != 0;

        /// <summary>The first report of an event that lasts.</summary>
        public bool Began => began != 0;

        /// <summary>The one report after a lasting event has stopped, however it stopped.</summary>
        public bool Ended => ended != 0;

        /// <summary>The number that it carries, if any, such as the damage of a hit.</summary>
        public float? NumberValue => valueKind == EventValueKind.Number ? valueNumber : null;

        /// <summary>The name that it carries, if any, such as that of a surface.</summary>
        public Id? IdValue => valueKind == EventValueKind.Id ? valueId : null;

        /// <summary>The index of the joint that it carries, if any.</summary>
        public int? JointValue => valueKind == EventValueKind.Joint ? valueJoint : null;
    }

    /// <summary>
    /// Where an event comes from. All but an instant one last, and are reported in each update meanwhile.
    /// </summary>
    public enum EventKind
    {
        /// <summary>A moment in a clip.</summary>
        Instant,

        /// <summary>A stretch of a clip.</summary>
        Ranged,

        /// <summary>A state is blending in.</summary>
        Entry,

        /// <summary>A state has blended in.</summary>
        FullyIn,

        /// <summary>A state is blending out.</summary>
        Exit,

        /// <summary>A state's elapsed or remaining time is above or below a value.</summary>
        Timed,

        /// <summary>A state is current.</summary>
        Tag,
    }

    internal enum EventValueKind : byte
    {
        None,
        Number,
        Id,
        Joint,
    }
}

namespace Limber
{
    /// <summary>The type of a parameter.</summary>
    public enum ParameterKind
    {
        /// <summary>Its handle is a <see cref="BoolParameter"/>.</summary>
        Bool,

        /// <summary>Its handle is a <see cref="TriggerParameter"/>.</summary>
        Trigger,

        /// <summary>Its handle is an <see cref="IntParameter"/>.</summary>
        Int,

        /// <summary>Its handle is a <see cref="FloatParameter"/>.</summary>
        Float,

        /// <summary>Its handle is an <see cref="IdParameter"/>.</summary>
        Id,

        /// <summary>Its handle is a <see cref="VectorParameter"/>.</summary>
        Vector,

        /// <summary>Its handle is a <see cref="TargetParameter"/>.</summary>
        Target,
    }

    /// <summary>A handle to a bool parameter. It serves any graph that has one of this name.</summary>
    public readonly struct BoolParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public BoolParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }

    /// <summary>A handle to a trigger parameter. It serves any graph that has one of this name.</summary>
    public readonly struct TriggerParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public TriggerParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }

    /// <summary>A handle to an int parameter. It serves any graph that has one of this name.</summary>
    public readonly struct IntParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public IntParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }

    /// <summary>A handle to a float parameter. It serves any graph that has one of this name.</summary>
    public readonly struct FloatParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public FloatParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }

    /// <summary>A handle to an ID parameter. It serves any graph that has one of this name.</summary>
    public readonly struct IdParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public IdParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }

    /// <summary>A handle to a vector parameter. It serves any graph that has one of this name.</summary>
    public readonly struct VectorParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public VectorParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }

    /// <summary>A handle to a target parameter. It serves any graph that has one of this name.</summary>
    public readonly struct TargetParameter
    {
        /// <summary>The handle for a name's ID, which is checked when it is used.</summary>
        public TargetParameter(Id id) => Id = id;

        /// <summary>The ID of its name.</summary>
        public Id Id { get; }
    }
}

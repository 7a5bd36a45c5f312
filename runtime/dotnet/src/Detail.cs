namespace Limber
{
    /// <summary>How much of a pose to compute. States, events, curves and root motion do not depend on it.</summary>
    public enum Detail
    {
        /// <summary>Everything.</summary>
        Full,

        /// <summary>Leave out ragdolls and spring bones.</summary>
        NoPhysics,

        /// <summary>Leave out ragdolls, spring bones and IK.</summary>
        NoIK,

        /// <summary>Nothing: the pose is left as it is.</summary>
        NoPose,

        /// <summary>As <see cref="NoIK"/>, and the joints that the editor leaves out of far characters stay at rest.</summary>
        FewerJoints,

        /// <summary>As <see cref="FewerJoints"/>, but only when <see cref="Instance.GivesPose"/>.</summary>
        Far,
    }
}

using Limber;

/// <summary>The compiler has to refuse each marked line, with the error that it names.</summary>
internal static class Wrong
{
    public static void Use(Instance hero, SkeletonPose pose)
    {
        hero.Set(HeroGraph.Parameters.SPEED, 3f);
        hero.Set(HeroGraph.Parameters.SPEAD, 3f); // CS0117
        hero.Set(HeroGraph.Parameters.SPEED, true); // CS1503
        hero.Set(HeroGraph.Parameters.ACTION, "wave"); // CS1503
        hero.Fire(HeroGraph.Parameters.CROUCH); // CS1503
        pose.GetSocketMatrix(HeroGraph.Events.STEP_LEFT); // CS1503
    }
}

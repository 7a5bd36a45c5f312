namespace System.Runtime.InteropServices
{
    /// <summary>
    /// Lets a call that is brief and never waits or calls back skip telling the collector. .NET knows the attribute by its
    /// name, and .NET Standard lacks it.
    /// </summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class SuppressGCTransitionAttribute : Attribute
    {
    }
}

using System;
using Limber.Interop;

namespace Limber
{
    /// <summary>
    /// The name of an event, a curve or an ID parameter's value, as a number that means the same in every graph. It is an
    /// enumeration so that the constants from <c>limber bindings</c> can label a <c>case</c>.
    /// </summary>
    public enum Id : ulong
    {
        /// <summary>The empty name.</summary>
        None,
    }

    /// <summary>Makes IDs. <see cref="Instance.GetName"/> is the way back.</summary>
    public static class IdExtensions
    {
        /// <summary>The ID of a name. Letter case matters.</summary>
        public static unsafe Id ToId(this string name)
        {
            fixed (byte* text = Utf8.Encode(name, nameof(name), stackalloc byte[Utf8.StackBytes]))
            {
                return Native.limber_id(text);
            }
        }
    }
}

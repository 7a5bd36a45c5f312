using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Limber.Interop
{
    /// <summary>Turns statuses, and arguments that C cannot take, into exceptions.</summary>
    internal static unsafe class Guard
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void Check(this LimberStatus status)
        {
            if (status != LimberStatus.Ok)
            {
                throw LastError(status);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static T NotNull<T>(T? argument, string name) where T : class =>
            argument ?? throw new ArgumentNullException(name);

        public static nuint Index(int index, string name) =>
            index >= 0 ? (nuint)index : throw new ArgumentOutOfRangeException(name, index, "It cannot be negative.");

        /// <summary>An empty span pins to null, which C refuses whatever the length. Nothing reads the stand-in.</summary>
        public static T* OrEmpty<T>(T* pinned) where T : unmanaged => pinned != null ? pinned : (T*)16;

        /// <summary>For pinning. Debian's Mono can neither pin nor index a read-only span in the usual way.</summary>
        public static ref byte StartOf(ReadOnlySpan<byte> bytes) => ref MemoryMarshal.GetReference(bytes);

        private static LimberException LastError(LimberStatus status)
        {
            // It starts with the name of the C function, where C# has a stack trace.
            string message = Utf8.Decode(Native.limber_last_error());
            return new LimberException(status, message.Split(": ", 2)[^1]);
        }
    }
}

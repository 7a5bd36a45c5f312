using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace Limber.Interop
{
    /// <summary>
    /// Owns a C object, and lends it to many readers or one writer, as limber.h asks. Once it has been disposed or
    /// finalized it lends no more, and the last call to leave frees the object. This count stands in for
    /// <see cref="SafeHandle"/>'s own, which costs as much and cannot tell readers from writers.
    /// </summary>
    internal sealed class Handle : SafeHandle
    {
        private const int Reader = 1;
        private const int Writer = 1 << 30;
        private const int Closed = int.MinValue;

        private readonly Func<IntPtr, LimberStatus> free;
        private readonly Type owner;

        /// <summary>The sum of the claims on it.</summary>
        private int claims;

        public Handle(IntPtr pointer, Func<IntPtr, LimberStatus> free, Type owner) : base(IntPtr.Zero, true)
        {
            this.free = free;
            this.owner = owner;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void EnterAsReader()
        {
            int seen;
            do
            {
                seen = claims;
                if ((seen & (Writer | Closed)) != 0)
                {
                    throw Refusal(seen);
                }
            }
            while (Interlocked.CompareExchange(ref claims, seen + Reader, seen) != seen);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void EnterAsWriter()
        {
            int seen = Interlocked.CompareExchange(ref claims, Writer, 0);
            if (seen != 0)
            {
                throw Refusal(seen);
            }
        }

        /// <summary>A writer is alone, so whoever leaves while there is one is that writer.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Leave() => Add((claims & Writer) != 0 ? -Writer : -Reader);

        protected override bool ReleaseHandle()
        {
            Add(Closed);
            return true;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Add(int change)
        {
            if (Interlocked.Add(ref claims, change) == Closed)
            {
                free(handle);
            }
        }

        private Exception Refusal(int seen) => (seen & Closed) != 0
            ? new ObjectDisposedException(owner.FullName)
            : new InvalidOperationException(
                $"This {owner.Name} is in use by another call. Use it from one thread at a time, once in a crowd, " +
                "and not from a physics callback that it is waiting for. A guest counts as its host.");
    }
}

using System;
using System.Runtime.CompilerServices;
using Limber.Interop;

namespace Limber
{
    /// <summary>
    /// An object of the C library. Dispose them in any order; one that is forgotten is freed after it has been collected.
    /// Any thread can use it, and several can read it at once. A call that overlaps a change throws
    /// <see cref="InvalidOperationException"/>, and one after disposal <see cref="ObjectDisposedException"/>.
    /// </summary>
    public abstract class NativeObject : IDisposable
    {
        private readonly bool isOwner;

        private protected NativeObject(IntPtr pointer, Func<IntPtr, LimberStatus> free)
        {
            Handle = new Handle(pointer, free, GetType());
            Pointer = pointer;
            isOwner = true;
        }

        /// <summary>A part of <paramref name="whole"/>, which shares its lifetime and its claims.</summary>
        private protected NativeObject(IntPtr pointer, NativeObject whole)
        {
            Handle = whole.Handle;
            Pointer = pointer;
        }

        internal Handle Handle { get; }

        /// <summary>Valid only while <see cref="Handle"/> is leased.</summary>
        internal IntPtr Pointer { get; }

        /// <summary>Frees it, once any call that is using it has returned.</summary>
        public void Dispose()
        {
            if (isOwner)
            {
                Handle.Dispose();
            }
            GC.SuppressFinalize(this);
        }

        /// <summary>For an argument that is <c>const</c> in C.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Lease Read()
        {
            Handle.EnterAsReader();
            return new Lease(this);
        }

        /// <summary>For any other argument.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal Lease Write()
        {
            Handle.EnterAsWriter();
            return new Lease(this);
        }
    }
}

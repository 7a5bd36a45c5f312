using System;
using System.Runtime.CompilerServices;

namespace Limber.Interop
{
    /// <summary>
    /// An object's pointer, which stays valid until this is disposed, exactly once. It has one field, since Mono copies
    /// a larger struct through the collector's write barrier.
    /// </summary>
    internal readonly struct Lease : IDisposable
    {
        private readonly NativeObject lent;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Lease(NativeObject lent) => this.lent = lent;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator IntPtr(in Lease lease) => lease.lent.Pointer;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Dispose() => lent.Handle.Leave();
    }
}

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Limber.Interop
{
    /// <summary>Keeps many names pinned for one call.</summary>
    internal sealed unsafe class Utf8List : IDisposable
    {
        private readonly List<GCHandle> pins = new List<GCHandle>();

        public byte* Add(string? text, string argument)
        {
            GCHandle pin = GCHandle.Alloc(Utf8.Encode(text, argument).ToArray(), GCHandleType.Pinned);
            pins.Add(pin);
            return (byte*)pin.AddrOfPinnedObject();
        }

        public void Dispose() => pins.ForEach(pin => pin.Free());
    }
}

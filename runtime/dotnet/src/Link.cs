using System;
using System.Net;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    /// <summary>
    /// Lets the editor watch a game's characters, hold their parameters and give them edited graphs. It listens until it is
    /// disposed. Nothing is encrypted, so leave it out of a release.
    /// </summary>
    public sealed unsafe class Link : NativeObject
    {
        private Link(IntPtr link) : base(link, limber_link_free)
        {
            using Lease self = Read();
            ushort port;
            limber_link_port(self, &port).Check();
            Port = port;
        }

        /// <summary>The port that it listens at.</summary>
        public int Port { get; }

        /// <summary>Listens for an editor on this computer only, at the port that the editor tries first.</summary>
        public static Link Open()
        {
            NativeLibraryInfo.ExpectCompatible();
            IntPtr link;
            limber_link_open(&link).Check();
            return new Link(link);
        }

        /// <summary>Listens at an address.</summary>
        /// <param name="address">Port 0 takes a free one.</param>
        /// <param name="token">What an editor has to give. It can be null only for a loopback address.</param>
        public static Link Open(IPEndPoint address, string? token = null)
        {
            NativeLibraryInfo.ExpectCompatible();
            IntPtr link;
            fixed (byte* place = Utf8.Encode(address?.ToString(), nameof(address)))
            fixed (byte* secret = token == null ? default : Utf8.Encode(token, nameof(token)))
            {
                limber_link_open_at(place, secret, &link).Check();
            }
            return new Link(link);
        }

        /// <summary>
        /// Offers a character to the editor, under a name that no other has. Call it after setting the parameters and just
        /// before each update, with the same time. It never waits.
        /// </summary>
        public void Serve(string name, Instance instance, float deltaTime)
        {
            using Lease self = Write();
            using Lease character = Guard.NotNull(instance, nameof(instance)).Write();
            fixed (byte* text = Utf8.Encode(name, nameof(name), stackalloc byte[Utf8.StackBytes]))
            {
                limber_link_serve(self, text, character, deltaTime).Check();
            }
        }
    }
}

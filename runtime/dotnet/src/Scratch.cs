using System;
using Limber.Interop;

namespace Limber
{
    /// <summary>The buffers that tasks work in. Keep one for each thread; it serves any number of characters.</summary>
    public sealed class Scratch : NativeObject
    {
        /// <summary>
        /// Buffers for this graph's skeleton and any smaller one. Given a larger one later, they grow once.
        /// </summary>
        public Scratch(Graph graph) : base(Create(graph), Native.limber_scratch_free)
        {
        }

        internal CrowdCall CrowdCall { get; } = new CrowdCall();

        private static unsafe IntPtr Create(Graph graph)
        {
            using Lease source = Guard.NotNull(graph, nameof(graph)).Read();
            IntPtr scratch;
            Native.limber_scratch_new(source, &scratch).Check();
            return scratch;
        }
    }
}

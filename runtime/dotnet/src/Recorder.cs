using System;
using Limber.Interop;
using static Limber.Interop.Native;

namespace Limber
{
    /// <summary>
    /// Records one character into a file, which the editor's Timeline and <c>limber why</c> read. Disposing it writes what
    /// is left.
    /// </summary>
    public sealed unsafe class Recorder : NativeObject
    {
        /// <summary>
        /// Records into a new file, which can replace only an earlier recording. The usual ending is <c>.limrec</c>.
        /// </summary>
        public Recorder(string path) : base(Create(path), limber_recorder_free)
        {
        }

        /// <summary>Call it just before each update, with the same time. It can begin, and skip, at any frame.</summary>
        public void Record(Instance instance, float deltaTime)
        {
            using Lease self = Write();
            using Lease character = Guard.NotNull(instance, nameof(instance)).Read();
            limber_recorder_record(self, character, deltaTime).Check();
        }

        /// <summary>Writes every frame so far.</summary>
        /// <exception cref="LimberException">Writing has failed, now or earlier, and the recording ends there.</exception>
        public void Flush()
        {
            using Lease self = Write();
            limber_recorder_flush(self).Check();
        }

        private static IntPtr Create(string path)
        {
            NativeLibraryInfo.ExpectCompatible();
            IntPtr recorder;
            fixed (byte* text = Utf8.Encode(path, nameof(path)))
            {
                limber_recorder_open(text, &recorder).Check();
            }
            return recorder;
        }
    }
}

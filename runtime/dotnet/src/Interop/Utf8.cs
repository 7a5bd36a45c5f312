using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Limber.Interop
{
    /// <summary>Text as C has it: UTF-8 that ends in a zero.</summary>
    internal static unsafe class Utf8
    {
        /// <summary>The bytes that a call in a frame keeps on the stack for a name.</summary>
        public const int StackBytes = 256;

        /// <summary>A C function that copies text into a buffer.</summary>
        public delegate LimberStatus Copier(byte* buffer, nuint capacity);

        /// <summary>Uses <paramref name="room"/> if the text fits there, and otherwise allocates.</summary>
        public static Span<byte> Encode(string? text, string argument, Span<byte> room = default)
        {
            string whole = Guard.NotNull(text, argument);
            if (whole.Contains('\0'))
            {
                throw new ArgumentException("The text has a zero character, which no name or path can have.", argument);
            }
            int length = Encoding.UTF8.GetByteCount(whole);
            Span<byte> bytes = length < room.Length ? room : new byte[length + 1];
            bytes[Encoding.UTF8.GetBytes(whole, bytes)] = 0;
            return bytes;
        }

        public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static string Fetch(Copier copy)
        {
            for (int capacity = StackBytes; ; capacity *= 4)
            {
                fixed (byte* buffer = new byte[capacity])
                {
                    LimberStatus status = copy(buffer, (nuint)capacity);
                    if (status != LimberStatus.ShortBuffer)
                    {
                        status.Check();
                        return Decode(buffer);
                    }
                }
            }
        }
    }
}

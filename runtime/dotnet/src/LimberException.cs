using System;

namespace Limber
{
    /// <summary>
    /// A call that Limber refused. It has changed nothing, unless the status is <see cref="LimberStatus.Internal"/>.
    /// </summary>
    public sealed class LimberException : Exception
    {
        internal LimberException(LimberStatus status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure. Later versions may add kinds.</summary>
        public LimberStatus Status { get; }
    }

    /// <summary>How a call ended.</summary>
    public enum LimberStatus
    {
        /// <summary>It succeeded. No exception has this.</summary>
        Ok,

        /// <summary>The C library was given a null pointer.</summary>
        Null,

        /// <summary>The C library was given a handle of another type.</summary>
        WrongHandle,

        /// <summary>A number is not finite, a rotation is not of unit length, or an index is out of range.</summary>
        InvalidArgument,

        /// <summary>A span is too short.</summary>
        ShortBuffer,

        /// <summary>A file cannot be read or written, or the live link cannot listen.</summary>
        IO,

        /// <summary>The bytes are not an export or a snapshot, or are damaged.</summary>
        BadData,

        /// <summary>The export or the snapshot comes from a later version of Limber.</summary>
        NewerFormat,

        /// <summary>There is no such parameter, joint, slot, guest or name.</summary>
        NotFound,

        /// <summary>The parameter has another type.</summary>
        WrongType,

        /// <summary>A dataset, a guest, a pose, a skin, a rig or a snapshot does not fit.</summary>
        Mismatch,

        /// <summary>A bug in Limber stopped the call part way. Dispose the objects that it was changing.</summary>
        Internal,

        /// <summary>The C library is too old, or was built without recording and the live link.</summary>
        Unsupported,
    }
}

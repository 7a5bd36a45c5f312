using Limber.Interop;

namespace Limber
{
    /// <summary>The C library that has been loaded.</summary>
    public static class NativeLibraryInfo
    {
        /// <summary>Its release, such as "0.1.0".</summary>
        public static unsafe string Version => Utf8.Decode(Native.limber_version());

        internal static void ExpectCompatible()
        {
            if (Native.limber_api_version() < Native.ApiVersion)
            {
                throw new LimberException(
                    LimberStatus.Unsupported,
                    $"limber_capi {Version} is older than Limber.dll; use the two from one package");
            }
        }
    }
}

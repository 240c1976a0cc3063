using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Bmspack.Interop;

/// <summary>Song options in the runtime's form, which stay valid until this is disposed.</summary>
internal sealed unsafe class PinnedSongOptions : IDisposable
{
    private static readonly Listener Listening = Hear;

    private readonly Action<Finding>? _onFinding;
    private GCHandle _encoding, _self;

    public PinnedSongOptions(SongOptions? options)
    {
        var value = new NativeSongOptions { StructSize = sizeof(NativeSongOptions) };
        if (options?.Encoding is string encoding)
        {
            _encoding = GCHandle.Alloc(Text.Encode(encoding, nameof(options)), GCHandleType.Pinned);
            value.Encoding = (byte*)_encoding.AddrOfPinnedObject();
        }
        _onFinding = options?.OnFinding;
        if (_onFinding is not null)
        {
            // A strong handle would keep a pack for ever whose listener refers to it.
            _self = GCHandle.Alloc(this, GCHandleType.WeakTrackResurrection);
            value.User = (void*)GCHandle.ToIntPtr(_self);
            value.Hear = (void*)Marshal.GetFunctionPointerForDelegate(Listening);
        }
        Value = value;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    private delegate void Listener(IntPtr user, NativeFinding* finding);

    public NativeSongOptions Value { get; }

    public void Dispose()
    {
        if (_encoding.IsAllocated)
        {
            _encoding.Free();
        }
        if (_self.IsAllocated)
        {
            _self.Free();
        }
    }

    [MonoPInvokeCallback(typeof(Listener))]
    private static void Hear(IntPtr user, NativeFinding* finding)
    {
        try
        {
            (GCHandle.FromIntPtr(user).Target as PinnedSongOptions)?._onFinding?.Invoke(new Finding(finding));
        }
        catch (Exception error)
        {
            // It cannot pass through C, and would end the process.
            Trace.TraceError($"OnFinding threw {error}");
        }
    }

    /// <summary>Unity's IL2CPP knows it by its name, and calls back only a method that has it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    private sealed class MonoPInvokeCallbackAttribute(Type type) : Attribute
    {
        public Type Type { get; } = type;
    }
}

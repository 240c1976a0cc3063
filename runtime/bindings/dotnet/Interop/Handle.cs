using System.Runtime.InteropServices;

namespace Bmspack.Interop;

/// <summary>
/// Something that the runtime has opened. It is closed once it is disposed, no call on it is under way, and all that
/// was opened from it is closed. So no order of disposing or finalizing is wrong.
/// </summary>
internal sealed class Handle : SafeHandle
{
    private readonly string _name;
    private readonly Action<IntPtr> _close;
    private readonly Handle[] _parents;
    private volatile bool _isDisposed;
    private int _childCount;

    /// <summary>Holds the parents from now on. Call <see cref="Take"/> with the result of opening.</summary>
    public Handle(string name, Action<IntPtr> close, params Handle[] parents)
        : base(IntPtr.Zero, ownsHandle: true)
    {
        _name = name;
        _close = close;
        _parents = new Handle[parents.Length];
        for (int i = 0; i < parents.Length; i++)
        {
            parents[i].AddChild();
            _parents[i] = parents[i];
        }
    }

    // Even one that failed to open has parents to let go of, and the runtime's close functions take NULL.
    public override bool IsInvalid => false;

    public bool HasChildren => Volatile.Read(ref _childCount) > 0;

    /// <summary>This, for a call. Its children may keep it open, but not usable.</summary>
    public Handle Live => _isDisposed ? throw new ObjectDisposedException(_name) : this;

    public void Take(IntPtr opened, ErrorCode result, in NativeError error, string? path = null)
    {
        SetHandle(opened);
        if (result != 0)
        {
            Dispose();
            throw PackException.From(error, path);
        }
    }

    /// <summary>Keeps it open, even if another thread disposes it, while something that it owns is copied.</summary>
    public Hold Keep()
    {
        bool isAdded = false;
        DangerousAddRef(ref isAdded);
        return new Hold(this);
    }

    protected override void Dispose(bool disposing)
    {
        _isDisposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle()
    {
        _close(handle);
        // A constructor that threw has left some null.
        foreach (Handle? parent in _parents)
        {
            parent?.RemoveChild();
        }
        return true;
    }

    private void AddChild()
    {
        bool isAdded = false;
        Live.DangerousAddRef(ref isAdded);
        Interlocked.Increment(ref _childCount);
    }

    private void RemoveChild()
    {
        Interlocked.Decrement(ref _childCount);
        DangerousRelease();
    }

    public readonly struct Hold(Handle held) : IDisposable
    {
        public void Dispose() => held.DangerousRelease();
    }
}

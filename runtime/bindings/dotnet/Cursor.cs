using Bmspack.Interop;

namespace Bmspack;

/// <summary>Gives a chart's objects as they come due: each once, and in order. It belongs to one thread at a time.</summary>
public sealed unsafe class Cursor : IDisposable
{
    private readonly Chart _chart;
    private readonly Handle _handle;

    internal Cursor(Chart chart, ReadOnlySpan<ushort> channels)
    {
        _chart = chart;
        _handle = new Handle(nameof(Cursor), Native.bpk_cursor_close, chart.Handle);
        fixed (ushort* first = channels)
        {
            var options = new NativeCursorOptions
            {
                StructSize = sizeof(NativeCursorOptions),
                Channels = first,
                ChannelCount = channels.Length,
            };
            ErrorCode result = Native.bpk_cursor_open(chart.Handle, &options, out IntPtr cursor, out NativeError error);
            _handle.Take(cursor, result, error);
        }
    }

    /// <summary>Whether it has given everything, and has been taken to the chart's end.</summary>
    public bool Ended => Native.bpk_cursor_ended(_handle.Live) != 0;

    /// <summary>The index of the next object that is due at this time, or null if none is.</summary>
    public int? Next(long timeUs) => _chart.IndexOf(Native.bpk_cursor_next(_handle.Live, timeUs));

    /// <summary>Moves either way, so that the next object is the first at or after this time.</summary>
    public void Seek(long timeUs) => Native.bpk_cursor_seek(_handle.Live, timeUs);

    public void Dispose() => _handle.Dispose();
}

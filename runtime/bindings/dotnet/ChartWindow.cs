using Bmspack.Interop;

namespace Bmspack;

/// <summary>Finds what a frame has to draw. It has room for all of a chart, and belongs to one thread at a time.</summary>
public sealed unsafe class ChartWindow
{
    private readonly Chart _chart;
    private readonly ChartObject*[] _found;
    private readonly int[] _indices;

    public ChartWindow(Chart chart)
    {
        _chart = chart;
        _found = new ChartObject*[chart.Objects.Length];
        _indices = new int[_found.Length];
    }

    /// <summary>
    /// The notes, long notes, mines and bar lines that reach into these positions, in chart order and until the next
    /// call. Where scroll runs backwards it may hold objects whose time has passed: compare their ends to leave them out.
    /// </summary>
    public ReadOnlySpan<int> Find(double fromPosition, double toPosition)
    {
        int count;
        fixed (ChartObject** found = _found)
        {
            count = (int)Native.bpk_chart_window(_chart.Handle.Live, fromPosition, toPosition, found, _found.Length);
        }
        for (int i = 0; i < count; i++)
        {
            _indices[i] = _chart.IndexOf(_found[i]).GetValueOrDefault();
        }
        return _indices.AsSpan(0, count);
    }
}

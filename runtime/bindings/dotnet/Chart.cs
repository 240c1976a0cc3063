using Bmspack.Interop;

namespace Bmspack;

/// <summary>In drawing order. The miss image stands in for the others after a miss.</summary>
public enum Layer
{
    Base = 0,
    Layer1 = 1,
    Layer2 = 2,
    Miss = 3,
}

/// <summary>
/// A chart with its branches drawn. Any number of threads may read it. Its spans are the runtime's own memory: use them
/// only until it is disposed, and keep it reachable meanwhile, as <c>using</c> does.
/// </summary>
/// <remarks>
/// A place is given three ways: a time in microseconds from the start of measure 000; a count, which is musical position
/// with 9600 to a 4/4 measure; and a position, which is where to draw it, in scrolled beats. An object is named by its
/// index in <see cref="Objects"/>.
/// </remarks>
public sealed unsafe class Chart : IDisposable
{
    private readonly Table<ChartObject> _objects;
    private readonly Table<Bar> _bars;
    private readonly Table<Timing> _timing;

    internal Chart(Pack pack, Handle handle)
    {
        Pack = pack;
        Handle = handle;
        NativeChartInfo* info = Native.bpk_chart_get_info(handle);
        Info = new ChartInfo(info);
        _objects = new(Native.bpk_chart_object(handle, 0), Native.bpk_chart_object(handle, 1), info->ObjectCount);
        _bars = new(Native.bpk_chart_bar(handle, 0), Native.bpk_chart_bar(handle, 1), info->BarCount);
        _timing = new(Native.bpk_chart_timing(handle, 0), Native.bpk_chart_timing(handle, 1), info->TimingCount);
        var headers = new (string, string)[info->HeaderCount];
        for (int i = 0; i < headers.Length; i++)
        {
            NativeHeader* header = Native.bpk_chart_header(handle, i);
            headers[i] = (Text.Decode(header->Key), Text.Decode(header->Value));
        }
        Headers = headers;
    }

    public ChartInfo Info { get; }

    /// <summary>
    /// Every live header in file order, except those that fill slots or the timing table. A key is in upper case,
    /// without "#".
    /// </summary>
    public IReadOnlyList<(string Key, string Value)> Headers { get; }

    /// <summary>All of them, in order of position.</summary>
    public ReadOnlySpan<ChartObject> Objects => _objects.RowsWhile(Handle);

    /// <summary>One for each measure, and a closing bar of length 0.</summary>
    public ReadOnlySpan<Bar> Bars => _bars.RowsWhile(Handle);

    /// <summary>One at count 0, and one wherever there is a tempo change, a stop or a scroll change.</summary>
    public ReadOnlySpan<Timing> Timing => _timing.RowsWhile(Handle);

    internal Pack Pack { get; }
    internal Handle Handle { get; }

    /// <summary>The notes and long notes of one lane, in order: those that a game judges.</summary>
    public int[] FindLaneNotes(int lane)
    {
        var found = new List<int>();
        while (IndexOf(Native.bpk_chart_lane_note(Handle.Live, lane, found.Count)) is int index)
        {
            found.Add(index);
        }
        return [.. found];
    }

    /// <summary>The objects of one channel, in order.</summary>
    public int[] FindChannelObjects(ushort channel)
    {
        var found = new List<int>();
        while (IndexOf(Native.bpk_chart_channel_object(Handle.Live, channel, found.Count)) is int index)
        {
            found.Add(index);
        }
        return [.. found];
    }

    /// <summary>The sound slots of a note, which <see cref="Mixer.TriggerNote"/> starts.</summary>
    public NoteSounds SoundsOf(int objectIndex)
    {
        fixed (ChartObject* note = &Objects[objectIndex])
        {
            return new NoteSounds(note);
        }
    }

    /// <summary>Null for an id that the chart does not declare.</summary>
    public SoundSlot? GetSoundSlot(int id) => CopyOf(Native.bpk_chart_sound_slot(Handle.Live, id));

    /// <summary>Null for an id that the chart does not declare.</summary>
    public ImageSlot? GetImageSlot(int id) => CopyOf(Native.bpk_chart_image_slot(Handle.Live, id));

    /// <summary>It stands still during a stop. Before 0 and after the end, the nearest tempo carries on.</summary>
    public double CountAt(long timeUs) => Native.bpk_chart_count_at(Handle.Live, timeUs);

    public double PositionAt(long timeUs) => Native.bpk_chart_position_at(Handle.Live, timeUs);

    public double BpmAt(long timeUs) => Native.bpk_chart_bpm_at(Handle.Live, timeUs);

    /// <summary>The #SPEED factor, by which to multiply the distance between positions when drawing.</summary>
    public double SpeedAt(long timeUs) => Native.bpk_chart_speed_at(Handle.Live, timeUs);

    /// <summary>The index of the last bar that has begun, or 0 before the first.</summary>
    public int BarAt(long timeUs) => Native.bpk_chart_bar_at(Handle.Live, timeUs);

    /// <summary>When a count is reached. On a stop, that is when the stop begins.</summary>
    public long TimeAt(double count) => Native.bpk_chart_time_at(Handle.Live, count);

    /// <summary>
    /// The note that a press at this time means, for <see cref="Mixer.TriggerNote"/>: the lane's nearest within 250 ms,
    /// or else <see cref="LaneSoundAt"/>. Where your judge has matched the press to a note, play that one.
    /// </summary>
    public int? PressedNote(int lane, long timeUs) => IndexOf(Native.bpk_chart_pressed_note(Handle.Live, lane, timeUs));

    /// <summary>
    /// The sound that a lane has between its notes: its latest note or invisible note, or its first if none has come.
    /// Null in an empty lane.
    /// </summary>
    public int? LaneSoundAt(int lane, long timeUs) => IndexOf(Native.bpk_chart_lane_sound(Handle.Live, lane, timeUs));

    /// <summary>What a layer shows, or null if it is blank. A video began at <paramref name="sinceUs"/>.</summary>
    public ImageSlot? ImageAt(Layer layer, long timeUs, out long sinceUs)
    {
        return CopyOf(Native.bpk_chart_image_at(Handle.Live, layer, timeUs, out sinceUs));
    }

    /// <summary>255 is opaque.</summary>
    public byte OpacityAt(Layer layer, long timeUs) => Native.bpk_chart_opacity_at(Handle.Live, layer, timeUs);

    /// <summary>A cursor over these channels, or over all if there are none.</summary>
    public Cursor OpenCursor(ReadOnlySpan<ushort> channels = default) => new(this, channels);

    /// <summary>Its cursors, loaders and mixers go on working, and the chart is closed with the last of them.</summary>
    public void Dispose() => Handle.Dispose();

    internal int? IndexOf(ChartObject* found) => found is null ? null : (int)(found - _objects.First);

    /// <summary>It lasts while anything holds the chart open, even once that is disposed.</summary>
    internal ChartObject* ObjectAt(int index, string name)
    {
        if ((uint)index >= _objects.Count)
        {
            throw new ArgumentOutOfRangeException(name, index, "The chart has no such object.");
        }
        return _objects.First + index;
    }

    private T? CopyOf<T>(T* row)
        where T : unmanaged
    {
        T? copy = row is null ? null : *row;
        GC.KeepAlive(Handle);
        return copy;
    }
}

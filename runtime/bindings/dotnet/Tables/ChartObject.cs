using System.Runtime.InteropServices;

namespace Bmspack;

public enum ObjectKind : byte
{
    Note = 0,
    /// <summary>On its lane's visible channel, however the chart wrote it.</summary>
    LongNote = 1,
    Mine = 2,
    /// <summary>Only changes its lane's sound.</summary>
    Invisible = 3,
    Bgm = 4,
    Bar = 5,
    Image = 6,
    Other = 7,
}

public enum LongMode : byte
{
    PlayerChooses = 0,
    /// <summary>One judgement.</summary>
    Ln = 1,
    /// <summary>The release is judged too.</summary>
    Cn = 2,
    /// <summary>As <see cref="Cn"/>, and the gauge moves while it is held or dropped.</summary>
    Hcn = 3,
}

/// <summary>A note or any other event. Each end equals its start, except on a long note.</summary>
[StructLayout(LayoutKind.Sequential)]
public readonly unsafe struct ChartObject
{
    public long TimeUs { get; }
    public long EndUs { get; }
    public double Count { get; }
    public double EndCount { get; }
    public double Position { get; }
    public double EndPosition { get; }

    /// <summary>Not public, since a copy of the object may outlive its chart.</summary>
    internal ChartObject* Layered { get; }

    /// <summary>A sound slot, an image slot, or a bar's index.</summary>
    public int Id { get; }

    /// <summary>The sound slot of a long note's release, or 0.</summary>
    public int EndId { get; }

    /// <summary>A mine's damage in percent of a full gauge, or an opacity or volume from 1 to 255.</summary>
    public float Value { get; }

    /// <summary>Its two characters as a number in base 36.</summary>
    public ushort Channel { get; }

    /// <summary>Or -1.</summary>
    public sbyte Lane { get; }

    public ObjectKind Kind { get; }
    public LongMode LongMode { get; }
}

/// <summary>For <c>foreach</c>: the sound slot of a note, and in bmson those of the sounds layered on it.</summary>
public unsafe ref struct NoteSounds
{
    private ChartObject* _next;

    internal NoteSounds(ChartObject* note) => _next = note;

    public int Current { get; private set; }

    public readonly NoteSounds GetEnumerator() => this;

    public bool MoveNext()
    {
        if (_next is null)
        {
            return false;
        }
        Current = _next->Id;
        _next = _next->Layered;
        return true;
    }
}

using System.Runtime.InteropServices;

namespace Bmspack;

[StructLayout(LayoutKind.Sequential)]
public readonly struct Bar
{
    public long TimeUs { get; }
    public double Count { get; }

    /// <summary>In counts.</summary>
    public double Length { get; }

    /// <summary>Its length in 4/4 measures.</summary>
    public double Scale { get; }
}

/// <summary>A tempo change, a stop or a scroll change.</summary>
// The runtime keeps two numbers of its own after each row.
[StructLayout(LayoutKind.Sequential, Size = 64)]
public readonly struct Timing
{
    /// <summary>When the stop begins, if there is one.</summary>
    public long TimeUs { get; }

    public long StopUs { get; }
    public double Count { get; }
    public double Position { get; }
    public double Bpm { get; }
    public double Scroll { get; }
}

namespace Bmspack;

/// <summary>What both a chart and its summary tell.</summary>
public abstract class ChartBasics
{
    private protected ChartBasics()
    {
    }

    /// <summary>Its path in the song, for <see cref="Pack.LoadChart"/>.</summary>
    public string Name { get; private protected set; } = "";

    public string Title { get; private protected set; } = "";
    public string Subtitle { get; private protected set; } = "";
    public string Artist { get; private protected set; } = "";
    public string Subartist { get; private protected set; } = "";
    public string Genre { get; private protected set; } = "";

    /// <summary>Not always a number.</summary>
    public string Level { get; private protected set; } = "";

    public double Bpm { get; private protected set; }
    public double MinBpm { get; private protected set; }
    public double MaxBpm { get; private protected set; }

    /// <summary>To the closing bar.</summary>
    public long LengthUs { get; private protected set; }

    /// <summary>The number in the mode's name: 5, 7, 9, 10, 14, 24 or 48.</summary>
    public int Mode { get; private protected set; }

    /// <summary>1 beginner to 5 insane, or 0.</summary>
    public int Difficulty { get; private protected set; }

    public int TotalNotes { get; private protected set; }
}

using Bmspack.Interop;

namespace Bmspack;

/// <summary>A chart as it is when every #RANDOM draws 1.</summary>
public sealed class ChartSummary : ChartBasics
{
    internal unsafe ChartSummary(NativeChartSummary* chart)
    {
        Name = Text.Decode(chart->Name);
        Title = Text.Decode(chart->Title);
        Subtitle = Text.Decode(chart->Subtitle);
        Artist = Text.Decode(chart->Artist);
        Subartist = Text.Decode(chart->Subartist);
        Genre = Text.Decode(chart->Genre);
        Level = Text.Decode(chart->Level);
        Bpm = chart->Bpm;
        MinBpm = chart->MinBpm;
        MaxBpm = chart->MaxBpm;
        LengthUs = chart->LengthUs;
        Mode = chart->Mode;
        Difficulty = chart->Difficulty;
        TotalNotes = chart->TotalNotes;
        MissingFiles = chart->MissingFiles;
        DrawCount = chart->DrawCount;
        Md5 = Text.Hexadecimal(chart->Md5, 16);
        Sha256 = Text.Hexadecimal(chart->Sha256, 32);
        Statistics = chart->HasStatistics != 0 ? new ChartStatistics(chart) : null;
        LoudnessLufs = chart->HasLoudness != 0 ? chart->LoudnessLufs : null;
    }

    /// <summary>Named in any branch, and not in the song.</summary>
    public int MissingFiles { get; }

    /// <summary>0 unless it has #RANDOM or #SWITCH.</summary>
    public int DrawCount { get; }

    /// <summary>In hexadecimal, like <see cref="Sha256"/>.</summary>
    public string Md5 { get; }

    public string Sha256 { get; }

    /// <summary>Null in a pack that version 1.0 wrote or added to.</summary>
    public ChartStatistics? Statistics { get; }

    /// <summary>On autoplay at a gain of 1, if the pack was made with <c>--loudness</c>.</summary>
    public double? LoudnessLufs { get; }
}

public sealed class ChartStatistics
{
    internal unsafe ChartStatistics(NativeChartSummary* chart)
    {
        LongNotes = chart->LongNotes;
        ScratchNotes = chart->ScratchNotes;
        Mines = chart->Mines;
        MainBpm = chart->MainBpm;
        Density = new ReadOnlySpan<byte>(chart->Density, chart->DensityCount).ToArray();
        PeakDensity = chart->PeakDensity;
        PreviewStartUs = chart->PreviewStartUs;
    }

    /// <summary>As in the total, a long note whose release is judged counts twice.</summary>
    public int LongNotes { get; }

    public int ScratchNotes { get; }
    public int Mines { get; }

    /// <summary>The tempo with the most notes.</summary>
    public double MainBpm { get; }

    /// <summary>The notes that start or are held in each second, up to 255.</summary>
    public ReadOnlyMemory<byte> Density { get; }

    public int PeakDensity { get; }

    /// <summary>A bar line where the song is at its busiest.</summary>
    public long PreviewStartUs { get; }
}

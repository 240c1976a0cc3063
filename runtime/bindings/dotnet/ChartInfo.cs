using Bmspack.Interop;

namespace Bmspack;

/// <summary>A file is an index into <see cref="Pack.Files"/>, or null if the chart has none.</summary>
public sealed class ChartInfo : ChartBasics
{
    internal unsafe ChartInfo(NativeChartInfo* info)
    {
        Name = Text.Decode(info->Name);
        Title = Text.Decode(info->Title);
        Subtitle = Text.Decode(info->Subtitle);
        Artist = Text.Decode(info->Artist);
        Subartist = Text.Decode(info->Subartist);
        Genre = Text.Decode(info->Genre);
        Level = Text.Decode(info->Level);
        Bpm = info->Bpm;
        MinBpm = info->MinBpm;
        MaxBpm = info->MaxBpm;
        LengthUs = info->LengthUs;
        Mode = info->Mode;
        Difficulty = info->Difficulty;
        TotalNotes = info->TotalNotes;
        Draws = new ReadOnlySpan<uint>(info->Draws, info->DrawCount).ToArray();
        LaneChannels = new ReadOnlySpan<ushort>(info->LaneChannels, info->LaneCount).ToArray();
        ScratchLanes = info->ScratchLanes;
        Total = info->Total;
        JudgePercent = info->JudgePercent;
        Rank = info->Rank;
        Volume = info->Volume;
        EndUs = info->EndUs;
        LongMode = (LongMode)info->LongMode;
        IdBase = info->IdBase;
        StageImage = PackFile.IdOrNull(info->StageImage);
        BannerImage = PackFile.IdOrNull(info->BannerImage);
        BackImage = PackFile.IdOrNull(info->BackImage);
        PreviewSound = PackFile.IdOrNull(info->PreviewSound);
        SoundSlotCount = info->SoundSlotCount;
        ImageSlotCount = info->ImageSlotCount;
    }

    /// <summary>Pass them in <see cref="ChartOptions"/> to load the same chart again.</summary>
    public IReadOnlyList<uint> Draws { get; }

    /// <summary>For each lane, the channel of its visible notes.</summary>
    public IReadOnlyList<ushort> LaneChannels { get; }

    /// <summary>Bit n is set if lane n is a turntable.</summary>
    public ulong ScratchLanes { get; }

    /// <summary>The gauge gained by a perfect play.</summary>
    public double Total { get; }

    /// <summary>The judge's width, where 100 is normal; 0 if <see cref="Rank"/> holds.</summary>
    public double JudgePercent { get; }

    /// <summary>The judge's width: 0 very hard to 4 very easy.</summary>
    public int Rank { get; }

    /// <summary>#VOLWAV as a factor.</summary>
    public double Volume { get; }

    /// <summary>One 4/4 measure after the closing bar, when the song has ended.</summary>
    public long EndUs { get; }

    public LongMode LongMode { get; }

    /// <summary>How the chart writes ids: 36, 62, or 10 for bmson.</summary>
    public int IdBase { get; }

    public int? StageImage { get; }
    public int? BannerImage { get; }
    public int? BackImage { get; }
    public int? PreviewSound { get; }

    /// <summary>One more than the highest id that is declared, like <see cref="ImageSlotCount"/>.</summary>
    public int SoundSlotCount { get; }

    public int ImageSlotCount { get; }
}

// The C structs that stay inside the library. tests/bindings/dotnet holds each against its header.
using System.Runtime.InteropServices;

namespace Bmspack.Interop;

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeError
{
    public ErrorCode Result;
    public fixed byte Message[508];
    public fixed byte Name[256];
    public ulong Offset;
    public uint Hint;
    public fixed uint Reserved[13];
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeSummary
{
    public byte* Cover, Preview;
    public long PackSize, SourceSize, DecodedSize;
    public int ChartCount, FileCount, SoundCount, ImageCount;
    public Profile Profile;
    public Layout Layout;
    public fixed byte Fingerprint[16];
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeChartSummary
{
    public byte* Name, Title, Subtitle, Artist, Subartist, Genre, Level;
    public double Bpm, MinBpm, MaxBpm;
    public long LengthUs;
    public int Mode, Difficulty, TotalNotes, MissingFiles, DrawCount;
    public fixed byte Md5[16];
    public fixed byte Sha256[32];
    public byte HasStatistics, HasLoudness;
    public int LongNotes, ScratchNotes, Mines;
    public double MainBpm;
    public byte* Density;
    public int DensityCount, PeakDensity;
    public long PreviewStartUs;
    public double LoudnessLufs;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeFileInfo
{
    public byte* Name;
    public long Size, Offset, DecodedSize, FrameCount;
    public int SampleRate, Channels, Width, Height;
    public FileKind Kind;
    public int Content;
    public byte* Path;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeSongOptions
{
    public nint StructSize;
    public void* Open;
    public byte* Encoding;
    public void* Hear, User;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeFinding
{
    public byte* Source, File, Message;
    public void* Rule;
    public long Count;
    public int Line;
    public FindingKind Kind;
    public int Hint;
    public byte IsWarning;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeChartOptions
{
    public nint StructSize;
    public uint* Draws;
    public nint DrawCount;
    public ulong* Seed;
    public int LongMode;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeChartInfo
{
    public byte* Name, Title, Subtitle, Artist, Subartist, Genre, Level;
    public uint* Draws;
    public ushort* LaneChannels;
    public ulong ScratchLanes;
    public double Bpm, MinBpm, MaxBpm, Total, JudgePercent, Volume;
    public long LengthUs, EndUs;
    public int Mode, LongMode, Difficulty, Rank, TotalNotes, IdBase;
    public int StageImage, BannerImage, BackImage, PreviewSound;
    public int DrawCount, LaneCount, HeaderCount, BarCount, TimingCount, ObjectCount, SoundSlotCount, ImageSlotCount;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeHeader
{
    public byte* Key, Value;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeCursorOptions
{
    public nint StructSize;
    public ushort* Channels;
    public nint ChannelCount;
}

[StructLayout(LayoutKind.Sequential)]
internal struct NativeLoaderOptions
{
    public nint StructSize;
    public long MemoryLimit;
    public int Threads;
    public uint Flags;
    public long StartUs, EndUs, ImageWindowUs;
}

[StructLayout(LayoutKind.Sequential)]
internal struct NativeMixerOptions
{
    public nint StructSize;
    public double Gain;
    public int SampleRate;
    public SampleFormat Format;
    public ulong Flags;
    public double GainDb;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeTriggerOptions
{
    public nint StructSize;
    public double Gain, Pan;
    public long* TimeUs;
    public double GainDb;
}

[StructLayout(LayoutKind.Sequential)]
internal unsafe struct NativeOwnSound
{
    public nint StructSize;
    public short* Samples;
    public long FrameCount;
    public int SampleRate, Channels;
    public double Gain, Pan;
    public long FadeInUs, FadeOutUs;
    public ulong Flags;
    public double GainDb;
}

/// <summary>Each is a macro without its <c>BPK_</c>.</summary>
internal static class Flags
{
    public const uint DrawMiss = 1;
    public const uint DrawNoBackground = 2;
    public const uint ImageBlackTransparent = 1;
    public const uint LoaderNoThreads = 1;
    public const uint LoaderNoImages = 2;
    public const uint LoaderNoTransparentLayers = 8;
    public const uint MixerAutoplay = 1;
    public const uint MixerNoLimit = 8;
    public const uint MixerNoDeclick = 16;
    public const uint SoundLoop = 1;

    public static uint If(bool isSet, uint flag) => isSet ? flag : 0;
}

using Bmspack.Interop;

namespace Bmspack;

public enum Profile
{
    /// <summary>Small, and gives back every original byte.</summary>
    Compact = 0,
    /// <summary>Sounds and images are already decoded, and their originals are not kept.</summary>
    Instant = 1,
}

public enum Layout
{
    Nested = 0,
    Linear = 1,
}

/// <summary>What a song list shows. It is a copy, with nothing to dispose. Sizes are in bytes.</summary>
public sealed unsafe class Summary
{
    internal Summary(NativeSummary* summary)
    {
        Cover = Text.Decode(summary->Cover);
        Preview = Text.Decode(summary->Preview);
        PackSize = summary->PackSize;
        SourceSize = summary->SourceSize;
        DecodedSize = summary->DecodedSize;
        FileCount = summary->FileCount;
        SoundCount = summary->SoundCount;
        ImageCount = summary->ImageCount;
        Profile = summary->Profile;
        Layout = summary->Layout;
        Fingerprint = Text.Hexadecimal(summary->Fingerprint, 16);
        var charts = new ChartSummary[summary->ChartCount];
        for (int i = 0; i < charts.Length; i++)
        {
            charts[i] = new ChartSummary(Native.bpk_summary_chart(summary, i));
        }
        Charts = charts;
    }

    /// <summary>The name of the song's picture, or "".</summary>
    public string Cover { get; }

    /// <summary>The name of its preview sound, or "".</summary>
    public string Preview { get; }

    /// <summary>0 if the song is not packed, as <see cref="DecodedSize"/> is.</summary>
    public long PackSize { get; }

    /// <summary>Of the files that were packed.</summary>
    public long SourceSize { get; }

    /// <summary>Of all sounds as 16-bit frames and all images as RGBA8.</summary>
    public long DecodedSize { get; }

    public int FileCount { get; }
    public int SoundCount { get; }
    public int ImageCount { get; }
    public Profile Profile { get; }
    public Layout Layout { get; }

    /// <summary>Of the files' names and contents, and of the packing options; or of their names, sizes and dates. In hexadecimal.</summary>
    public string Fingerprint { get; }

    /// <summary>In the byte order of their names.</summary>
    public IReadOnlyList<ChartSummary> Charts { get; }

    /// <summary>Reads only the start of a pack; or of a folder, a chart file or a zip, the charts and no media.</summary>
    public static Summary Read(string path) => Read(path, null);

    /// <inheritdoc cref="Read(string)"/>
    public static Summary Read(string path, SongOptions? options)
    {
        byte[] name = Text.Encode(path, nameof(path));
        using var chosen = new PinnedSongOptions(options);
        ErrorCode result = Native.bpk_song_summary(name, chosen.Value, out NativeSummary* summary, out NativeError error);
        PackException.ThrowIfFailed(result, error, path);
        return CopyAndClose(summary);
    }

    public static Summary Read(ReadOnlySpan<byte> pack)
    {
        fixed (byte* data = pack)
        {
            ErrorCode result = Native.bpk_summary_open_memory(data, pack.Length, null, out var summary, out var error);
            PackException.ThrowIfFailed(result, error);
            return CopyAndClose(summary);
        }
    }

    private static Summary CopyAndClose(NativeSummary* summary)
    {
        try
        {
            return new Summary(summary);
        }
        finally
        {
            Native.bpk_summary_close(summary);
        }
    }
}

using Bmspack.Interop;

namespace Bmspack;

/// <summary>How to read a song that is not packed. A pack needs none of this.</summary>
public sealed class SongOptions
{
    /// <summary>Of the charts and of names that are not UTF-8, such as "CP932". By default it is detected.</summary>
    public string? Encoding { get; set; }

    /// <summary>
    /// Hears what is wrong with the song's files as each is read: from one thread at a time, which may be a loader's. It
    /// must not use the pack. What it throws goes to <see cref="System.Diagnostics.Trace"/>.
    /// </summary>
    public Action<Finding>? OnFinding { get; set; }
}

/// <summary>Later versions may add kinds.</summary>
public enum FindingKind
{
    /// <summary>A mistake in a chart that was worked around.</summary>
    Repair = 0,
    /// <summary>A file that a chart names and the song lacks.</summary>
    Missing = 1,
    /// <summary>A sound, image, chart or #RANDOM branch that cannot be read.</summary>
    Undecodable = 2,
    /// <summary>A file that was mended, renamed or left out.</summary>
    OddFile = 3,
}

/// <summary>Something that is wrong with a song, which plays all the same.</summary>
public sealed class Finding
{
    internal unsafe Finding(NativeFinding* finding)
    {
        Kind = finding->Kind;
        File = Text.Decode(finding->File);
        Line = finding->Line;
        Message = Text.Decode(finding->Message);
        Count = finding->Count;
    }

    public FindingKind Kind { get; }

    /// <summary>Its name in the song, or "" for the song as a whole.</summary>
    public string File { get; }

    /// <summary>Or 0.</summary>
    public int Line { get; }

    /// <summary>For people. The wording may change.</summary>
    public string Message { get; }

    /// <summary>1, or how many repeats this one stands for.</summary>
    public long Count { get; }

    public override string ToString() => File.Length == 0 ? Message : $"{File}{(Line > 0 ? $":{Line}" : "")}: {Message}";
}

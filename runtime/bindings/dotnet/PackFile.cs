using Bmspack.Interop;

namespace Bmspack;

/// <summary>Decided by a file's contents. What the packer could not read is <see cref="Other"/>.</summary>
public enum FileKind
{
    Other = 0,
    Chart = 1,
    Sound = 2,
    Image = 3,
    Video = 4,
}

/// <summary>One of a song's files. Sizes are in bytes.</summary>
public sealed class PackFile
{
    internal const int None = -1;

    internal unsafe PackFile(int id, NativeFileInfo* info)
    {
        Id = id;
        Name = Text.Decode(info->Name);
        Kind = info->Kind;
        Size = info->Size;
        Offset = info->Offset;
        DecodedSize = info->DecodedSize;
        FrameCount = info->FrameCount;
        SampleRate = info->SampleRate;
        Channels = info->Channels;
        Width = info->Width;
        Height = info->Height;
        Content = info->Content;
        Path = info->Path is null ? null : Text.Decode(info->Path);
    }

    /// <summary>Its index in <see cref="Pack.Files"/>.</summary>
    public int Id { get; }

    /// <summary>Its path in the song. From a stranger's pack, do not trust it as a path.</summary>
    public string Name { get; }

    public FileKind Kind { get; }

    /// <summary>Of the original file.</summary>
    public long Size { get; }

    /// <summary>Where the original lies as it is: in the pack, as a video always does, or at <see cref="Path"/>. Else 0.</summary>
    public long Offset { get; }

    /// <summary>Of a song that is not packed: the file on disk that holds the original, unless a zip has compressed it.</summary>
    public string? Path { get; }

    /// <summary>Of a sound as 16-bit frames, or an image as RGBA8; else 0.</summary>
    public long DecodedSize { get; }

    public long FrameCount { get; }
    public int SampleRate { get; }
    public int Channels { get; }
    public int Width { get; }
    public int Height { get; }

    /// <summary>Equal files are stored once and share this id, which suits a cache key.</summary>
    public int Content { get; }

    internal static int? IdOrNull(int id) => id == None ? null : id;
}

using System.Runtime.InteropServices;

namespace Bmspack;

[StructLayout(LayoutKind.Sequential)]
public readonly struct SoundSlot
{
    /// <summary>bmson: where in the file the slice starts.</summary>
    public long StartUs { get; }

    /// <summary>bmson: how long it is, or 0 to play to the end.</summary>
    public long LengthUs { get; }

    private readonly int _file;

    /// <summary>#EXWAV, in hundredths of a decibel, like <see cref="Pan"/>.</summary>
    public int Volume { get; }

    public int Pan { get; }

    /// <summary>#EXWAV: the rate to play it at, or 0 for its own.</summary>
    public int SampleRate { get; }

    /// <summary>An index into <see cref="Pack.Files"/>, or null if it is missing.</summary>
    public int? File => PackFile.IdOrNull(_file);
}

[StructLayout(LayoutKind.Sequential)]
public readonly struct ImageSlot
{
    private readonly int _file, _cropX, _cropY, _cropWidth, _cropHeight, _drawX, _drawY;
    private readonly uint _colorKey;
    private readonly byte _cropped, _keyed;

    /// <summary>An image or a video in <see cref="Pack.Files"/>, or null if it is missing.</summary>
    public int? File => PackFile.IdOrNull(_file);

    /// <summary>#BGA: the part of the image to draw, and where in a square of 256.</summary>
    public (int X, int Y, int Width, int Height, int DrawX, int DrawY)? Crop =>
        _cropped != 0 ? (_cropX, _cropY, _cropWidth, _cropHeight, _drawX, _drawY) : null;

    /// <summary>#EXBMP: the transparent colour, as 0xAARRGGBB.</summary>
    public uint? ColorKey => _keyed != 0 ? _colorKey : null;
}

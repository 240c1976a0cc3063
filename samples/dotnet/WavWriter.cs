/// <summary>Writes a new 16-bit stereo WAV file. Disposing it fills in the sizes.</summary>
internal sealed class WavWriter : IDisposable
{
    private const int HeaderSize = 44;
    private const short Channels = 2;
    private const short SampleBits = 16;
    private const short FrameSize = Channels * SampleBits / 8;
    private const short PcmFormat = 1;

    private readonly BinaryWriter _writer;
    private readonly string _path;
    private readonly int _sampleRate;
    private uint _dataSize;

    public WavWriter(string path, int sampleRate)
    {
        _writer = new BinaryWriter(new FileStream(path, FileMode.CreateNew));
        _path = path;
        _sampleRate = sampleRate;
        WriteHeader();
    }

    public void Write(ReadOnlySpan<byte> frames)
    {
        if (frames.Length > uint.MaxValue - HeaderSize - _dataSize)
        {
            throw new IOException($"{_path}: a WAV file cannot hold more than 4 GiB");
        }
        _writer.Write(frames);
        _dataSize += (uint)frames.Length;
    }

    public void Dispose()
    {
        _writer.Seek(0, SeekOrigin.Begin);
        WriteHeader();
        _writer.Dispose();
    }

    private void WriteHeader()
    {
        _writer.Write("RIFF"u8);
        _writer.Write(HeaderSize - 8 + _dataSize);
        _writer.Write("WAVEfmt "u8);
        _writer.Write(16);
        _writer.Write(PcmFormat);
        _writer.Write(Channels);
        _writer.Write(_sampleRate);
        _writer.Write(_sampleRate * FrameSize);
        _writer.Write(FrameSize);
        _writer.Write(SampleBits);
        _writer.Write("data"u8);
        _writer.Write(_dataSize);
    }
}

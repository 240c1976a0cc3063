using System.Buffers;

namespace Bmspack.Interop;

/// <summary>Keeps the samples of a game's own sounds in place for as long as the mixer reads them.</summary>
internal sealed class PinnedSounds
{
    /// <summary>The mixer plays no more than this at once, so the list need never grow.</summary>
    private const int MostAtOnce = 32;

    private readonly List<(uint Playing, MemoryHandle Pin)> _sounds = new(MostAtOnce + 1);

    public void Add(uint playing, MemoryHandle pin) => _sounds.Add((playing, pin));

    public void ReleaseEnded(Handle mixer)
    {
        for (int i = _sounds.Count - 1; i >= 0; i--)
        {
            if (Native.bpk_mixer_is_playing(mixer, _sounds[i].Playing) == 0)
            {
                _sounds[i].Pin.Dispose();
                _sounds.RemoveAt(i);
            }
        }
    }

    public void ReleaseAll()
    {
        _sounds.ForEach(sound => sound.Pin.Dispose());
        _sounds.Clear();
    }
}

using System.Collections;
using System.Collections.Concurrent;

namespace Bmspack.Interop;

/// <summary>A pack's files, each copied when it is first asked for, since that may read it.</summary>
internal sealed unsafe class FileList(Pack pack) : IReadOnlyList<PackFile>
{
    private readonly ConcurrentDictionary<int, PackFile> _known = new();

    public int Count => pack.Summary.FileCount;

    public PackFile this[int file]
    {
        get
        {
            if (_known.TryGetValue(file, out PackFile known))
            {
                return known;
            }
            PackFile copy = Copy(file);
            // That is also the kind of a file that cannot be read just now.
            return copy.Kind == FileKind.Other ? copy : _known.GetOrAdd(file, copy);
        }
    }

    public void CopyAll()
    {
        for (int file = 0; file < Count; file++)
        {
            _known[file] = Copy(file);
        }
    }

    public IEnumerator<PackFile> GetEnumerator() => Enumerable.Range(0, Count).Select(file => this[file]).GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    private PackFile Copy(int file)
    {
        using Handle.Hold held = pack.Handle.Keep();
        NativeFileInfo* info = pack.InfoOf(file);
        return info is null
            ? throw new ArgumentOutOfRangeException(nameof(file), file, "The song has no such file.")
            : new PackFile(file, info);
    }
}

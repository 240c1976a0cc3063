namespace Bmspack.Interop;

/// <summary>Rows that lie one after another in the runtime's memory.</summary>
internal readonly unsafe struct Table<TRow>
    where TRow : unmanaged
{
    /// <summary>The C API does not promise how far apart rows are, so another version of the runtime may differ.</summary>
    public Table(TRow* first, TRow* second, int count)
    {
        if (count > 1 && second != first + 1)
        {
            throw new PackException(ErrorCode.Version, "the library is not the one of this package", "libbmspack");
        }
        First = first;
        Count = count;
    }

    public TRow* First { get; }
    public int Count { get; }

    /// <summary>Throws if their owner is disposed.</summary>
    public ReadOnlySpan<TRow> RowsWhile(Handle owner)
    {
        _ = owner.Live;
        return new ReadOnlySpan<TRow>(First, Count);
    }
}

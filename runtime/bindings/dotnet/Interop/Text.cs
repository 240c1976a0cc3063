using System.Runtime.InteropServices;
using System.Text;

namespace Bmspack.Interop;

internal static unsafe class Text
{
    /// <summary>As UTF-8 that ends in a zero.</summary>
    public static byte[] Encode(string text, string parameterName)
    {
        if (text is null)
        {
            throw new ArgumentNullException(parameterName);
        }
        if (text.Contains('\0'))
        {
            throw new ArgumentException("A name cannot hold a NUL character.", parameterName);
        }
        return Encoding.UTF8.GetBytes(text + '\0');
    }

    public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

    public static string Hexadecimal(byte* bytes, int count)
    {
        string pairs = BitConverter.ToString(new ReadOnlySpan<byte>(bytes, count).ToArray());
        return pairs.Replace("-", "").ToLowerInvariant();
    }
}

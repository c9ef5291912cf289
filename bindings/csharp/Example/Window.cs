using System.Numerics;
using System.Runtime.InteropServices;

readonly record struct Color(byte Red, byte Green, byte Blue, byte Alpha = 255);

readonly record struct Input(Vector2 Stick, bool Swings, bool Restarts, bool Quits);

/// <summary>A window and its keyboard, by way of SDL 2.0.18 or later. It draws in meters, with y up.</summary>
sealed class Window : IDisposable
{
    const int Width = 840, Height = 600;
    const float PixelsPerMeter = 20;

    // SDL's scancodes.
    enum Key { A = 4, D = 7, R = 21, S = 22, W = 26, Escape = 41, Space = 44, Right = 79, Left, Down, Up }

    readonly record struct Vertex(Vector2 Position, Color Color, Vector2 TexturePosition = default);

    readonly IntPtr window, renderer;
    readonly List<Vertex> triangles = [];
    readonly uint[] eventBuffer = new uint[14];

    public Window(string title)
    {
        const uint Video = 0x20;
        const int Centered = 0x2FFF0000, AlphaBlending = 1;
        if (SDL_Init(Video) == 0) window = SDL_CreateWindow(title, Centered, Centered, Width, Height, 0);
        if (window != 0) renderer = SDL_CreateRenderer(window, -1, 0);
        if (renderer == 0) throw new IOException($"cannot open a window: {Marshal.PtrToStringUTF8(SDL_GetError())}");
        SDL_SetRenderDrawBlendMode(renderer, AlphaBlending);
    }

    public void Dispose() => SDL_Quit();

    public void SetTitle(string title) => SDL_SetWindowTitle(window, title);

    public Input ReadInput()
    {
        const uint QuitEvent = 0x100;
        bool isClosed = false;
        while (SDL_PollEvent(eventBuffer) != 0) isClosed |= eventBuffer[0] == QuitEvent;

        var stick = new Vector2(
            Held(Key.D, Key.Right) - Held(Key.A, Key.Left), Held(Key.W, Key.Up) - Held(Key.S, Key.Down));
        if (stick != Vector2.Zero) stick = Vector2.Normalize(stick);
        return new Input(stick, IsDown(Key.Space), IsDown(Key.R), isClosed || IsDown(Key.Escape));
    }

    static bool IsDown(Key key) => Marshal.ReadByte(SDL_GetKeyboardState(0), (int)key) != 0;

    static float Held(Key key, Key other) => IsDown(key) || IsDown(other) ? 1 : 0;

    public void Clear(Color color)
    {
        triangles.Clear();
        SDL_SetRenderDrawColor(renderer, color.Red, color.Green, color.Blue, color.Alpha);
        SDL_RenderClear(renderer);
    }

    /// <summary>Fills a fan of triangles from the first point.</summary>
    public void Fill(ReadOnlySpan<Vector2> points, Color color)
    {
        for (int i = 2; i < points.Length; i++)
        {
            triangles.Add(new Vertex(ToPixels(points[0]), color));
            triangles.Add(new Vertex(ToPixels(points[i - 1]), color));
            triangles.Add(new Vertex(ToPixels(points[i]), color));
        }
    }

    public void FillBox(Vector2 min, Vector2 max, Color color) =>
        Fill([min, new(max.X, min.Y), max, new(min.X, max.Y)], color);

    public void FillDisk(Vector2 center, float radius, Color color)
    {
        Span<Vector2> points = stackalloc Vector2[24];
        for (int i = 0; i < points.Length; i++)
        {
            (float sin, float cos) = MathF.SinCos(MathF.Tau * i / points.Length);
            points[i] = center + new Vector2(cos, sin) * radius;
        }
        Fill(points, color);
    }

    public void Present()
    {
        SDL_RenderGeometry(renderer, 0, CollectionsMarshal.AsSpan(triangles)[0], triangles.Count, 0, 0);
        SDL_RenderPresent(renderer);
        Thread.Sleep(4);
    }

    static Vector2 ToPixels(Vector2 at) => new(Width / 2 + at.X * PixelsPerMeter, Height / 2 - at.Y * PixelsPerMeter);

    [DllImport("SDL2")] static extern int SDL_Init(uint flags);
    [DllImport("SDL2")] static extern void SDL_Quit();
    [DllImport("SDL2")] static extern IntPtr SDL_GetError();
    [DllImport("SDL2")] static extern IntPtr SDL_CreateWindow(string title, int x, int y, int w, int h, uint flags);
    [DllImport("SDL2")] static extern void SDL_SetWindowTitle(IntPtr window, string title);
    [DllImport("SDL2")] static extern int SDL_PollEvent([Out] uint[] buffer);
    [DllImport("SDL2")] static extern IntPtr SDL_GetKeyboardState(IntPtr count);
    [DllImport("SDL2")] static extern IntPtr SDL_CreateRenderer(IntPtr window, int index, uint flags);
    [DllImport("SDL2")] static extern int SDL_SetRenderDrawBlendMode(IntPtr renderer, int mode);
    [DllImport("SDL2")] static extern int SDL_SetRenderDrawColor(IntPtr renderer, byte r, byte g, byte b, byte a);
    [DllImport("SDL2")] static extern int SDL_RenderClear(IntPtr renderer);
    [DllImport("SDL2")] static extern void SDL_RenderPresent(IntPtr renderer);
    [DllImport("SDL2")] static extern int SDL_RenderGeometry(
        IntPtr renderer, IntPtr texture, in Vertex vertices, int vertexCount, IntPtr indices, int indexCount);
}

using System;
using System.Collections.Generic;
using System.Numerics;
using Lurcher;

/// <summary>Assertions. Each throws if it does not hold.</summary>
static class Check
{
    public static void That(bool condition)
    {
        if (!condition) throw new Exception("the condition is false");
    }

    public static void Equal<T>(T found, T expected)
    {
        if (!EqualityComparer<T>.Default.Equals(found, expected)) throw new Exception($"{found} is not {expected}");
    }

    public static void Near(double? found, double expected)
    {
        if (!(Math.Abs((found ?? double.NaN) - expected) < 1e-3)) throw new Exception($"{found} is not {expected}");
    }

    public static void Near(Vector2? found, float x, float y)
    {
        Near(found?.X, x);
        Near(found?.Y, y);
    }

    public static void Contains(string text, string part)
    {
        if (!text.Contains(part)) throw new Exception($"`{part}` is not in: {text}");
    }

    public static T Throws<T>(Action action, string partOfMessage = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            Contains(thrown.Message, partOfMessage);
            return thrown;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static void Refuses(Action action, Status status, string partOfMessage = "") =>
        Equal(Throws<LurcherException>(action, partOfMessage).Status, status);
}

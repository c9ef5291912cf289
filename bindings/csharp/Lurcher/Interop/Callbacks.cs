using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Lurcher.Interop
{
    /// <summary>Tells an ahead-of-time compiler, such as IL2CPP, that C calls a method. It goes by the name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType) { }
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    unsafe delegate byte* NativeCallCallback(IntPtr user, NativeCall* call, NativeValue* result);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    unsafe delegate byte NativeRayCallback(IntPtr user, Vector2* from, Vector2* to, Vector2* hit);

    [StructLayout(LayoutKind.Sequential)]
    unsafe struct NativeCall
    {
        Name name;
        ulong caller, body;
        NativeValue* arguments;
        UIntPtr argumentCount;

        public GameCall Read(Value byDefault) =>
            new GameCall(name, caller, body, NativeValue.ReadEach(arguments, argumentCount), byDefault);
    }

    [StructLayout(LayoutKind.Sequential)]
    struct NativeGame
    {
        public IntPtr User, Call, Ray;
    }

    /// <summary>Passes the library's callbacks on to an <see cref="IGame"/>, and lets no exception into C.</summary>
    sealed unsafe class Callbacks
    {
        // These keep the delegates alive for as long as C has pointers to them.
        static readonly NativeCallCallback CallDelegate = OnCall;
        static readonly NativeRayCallback RayDelegate = OnRay;
        static readonly IntPtr CallPointer = Marshal.GetFunctionPointerForDelegate(CallDelegate);
        static readonly IntPtr RayPointer = Marshal.GetFunctionPointerForDelegate(RayDelegate);

        readonly Arena answer = new Arena();
        IGame game;
        GCHandle self;
        Exception rayException;

        /// <summary>Starts one tick's callbacks. <see cref="End"/> must follow.</summary>
        public NativeGame Begin(IGame game)
        {
            this.game = game;
            self = GCHandle.Alloc(this);
            IntPtr ray = game is IGameWithObstacles ? RayPointer : IntPtr.Zero;
            return new NativeGame { User = GCHandle.ToIntPtr(self), Call = CallPointer, Ray = ray };
        }

        public void End()
        {
            self.Free();
            game = null;
        }

        public void Free() => answer.Free();

        /// <summary>
        /// Returns the first exception from a ray since the last call, or null. The script's fault cannot tell of it,
        /// because a ray has no way to give the library a message.
        /// </summary>
        public Diagnostic TakeRayException()
        {
            if (rayException == null) return null;
            Exception thrown = rayException;
            rayException = null;
            return new Diagnostic(Severity.Error, $"the game's Ray threw {Describe(thrown)}",
                $"error: the game's Ray threw {thrown}");
        }

        static Callbacks From(IntPtr user) => (Callbacks)GCHandle.FromIntPtr(user).Target;

        [MonoPInvokeCallback(typeof(NativeCallCallback))]
        static byte* OnCall(IntPtr user, NativeCall* call, NativeValue* result)
        {
            Callbacks callbacks = From(user);
            callbacks.answer.Reset();
            try
            {
                *result = NativeValue.From(callbacks.game.Call(call->Read(result->Read())), callbacks.answer);
                return null;
            }
            catch (Exception exception)
            {
                return callbacks.MessageFor(exception);
            }
        }

        [MonoPInvokeCallback(typeof(NativeRayCallback))]
        static byte OnRay(IntPtr user, Vector2* from, Vector2* to, Vector2* hit)
        {
            Callbacks callbacks = From(user);
            try
            {
                Vector2? blocked = ((IGameWithObstacles)callbacks.game).Ray(*from, *to);
                if (blocked == null) return 0;
                *hit = blocked.Value;
            }
            catch (Exception exception)
            {
                callbacks.rayException = callbacks.rayException ?? exception;
                // The library makes this a fault on the script's line.
                *hit = new Vector2(float.NaN);
            }
            return 1;
        }

        byte* MessageFor(Exception exception)
        {
            try
            {
                return answer.Text(Describe(exception), "message");
            }
            catch (Exception)
            {
                // Its message has thrown in turn, or is text that the library cannot take.
                return answer.Text(exception.GetType().Name, "message");
            }
        }

        static string Describe(Exception exception) => $"{exception.GetType().Name}: {exception.Message}";
    }
}

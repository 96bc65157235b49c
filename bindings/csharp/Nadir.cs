// Runs Nadir's levels, vehicles and characters from C#, through libnadir-play. This one file is the
// whole binding. <nadir/play.h> describes the C function behind each method in full.
//
// It is tested under Mono. It has not been run in Unity or in Godot.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Nadir
{
    /// <summary>A call failed. If a script did, the message has its file and line.</summary>
    public sealed class NadirException : Exception
    {
        public NadirException(string message, Exception cause = null) : base(message, cause) { }
    }

    /// <summary>The conventions of the host's engine. In each, +Y is up and +X is right.</summary>
    public enum Axes
    {
        /// <summary>Right-handed, with -Z forward, and counter-clockwise triangles.</summary>
        Nadir,
        /// <summary>Left-handed, with +Z forward, and clockwise triangles.</summary>
        Unity,
        /// <summary>As Nadir, but with clockwise triangles.</summary>
        Godot,
    }

    /// <summary>The settings of a play. Most are those of nd_play_def.</summary>
    public sealed class Options
    {
        /// <summary>Every vector, rotation and triangle that passes is converted.</summary>
        public Axes Axes;
        public string Project, ScriptFolder;
        public int Threads, MemoryLimit;
        public double Rate, TimeLimit;
        public long Seed;
        public bool Trusted, ReportEvents, UndoErrors;
        /// <summary>Receives each line that scripts print.</summary>
        public Action<string> Log = Console.WriteLine;
        /// <summary>Returns one of the project's files, or null, in place of the disk.</summary>
        public Func<string, byte[]> Load;
        /// <summary>A file of starting values, as with --tuning.</summary>
        public string Tuning;
        /// <summary>Starting values, as with --set.</summary>
        public readonly Dictionary<string, object> Tunables = new Dictionary<string, object>();
        /// <summary>Scripts see these in `nadir.host`.</summary>
        public readonly Dictionary<string, Func<object[], object>> Functions =
            new Dictionary<string, Func<object[], object>>();
    }

    /// <summary>The moving bodies, the events since the last frame, and the camera.</summary>
    public sealed class Frame
    {
        public NdPlayBody[] Bodies;
        public NdPlayEvent[] Events;
        /// <summary>Changes whenever a static body does.</summary>
        public ulong SceneryId;
        public NdPose Camera;
        public float FovDeg;
    }

    /// <summary>A shape for Play.AddBody, in the host's axes.</summary>
    public sealed class Shape
    {
        internal NdPlayBodyDef Def;
        internal NdVec3[] Vertices;
        internal int[] Indices;
        internal float[,] Heights;

        Shape(NdShapeKind kind, float radius = 0, float height = 0) =>
            Def = new NdPlayBodyDef { Shape = kind, Radius = radius, Height = height };

        /// <summary>Takes the full length of each side.</summary>
        public static Shape Box(float x, float y, float z) =>
            new Shape(NdShapeKind.Box) { Def = { BoxSize = new NdVec3(x, y, z) } };

        public static Shape Sphere(float radius) => new Shape(NdShapeKind.Sphere, radius);

        public static Shape Capsule(float radius, float height) =>
            new Shape(NdShapeKind.Capsule, radius, height);

        public static Shape Cylinder(float radius, float height) =>
            new Shape(NdShapeKind.Cylinder, radius, height);

        public static Shape Hull(NdVec3[] points) => new Shape(NdShapeKind.Hull) { Vertices = points };

        /// <summary>Takes three indices for each triangle.</summary>
        public static Shape Mesh(NdVec3[] vertices, int[] indices) => indices.Length % 3 == 0
            ? new Shape(NdShapeKind.Mesh) { Vertices = vertices, Indices = indices }
            : throw new ArgumentException("a mesh needs three indices for each triangle");

        /// <summary>heights[row, column] has rows along +Z, and columns along +X.</summary>
        public static Shape Heightfield(float[,] heights, float cell) =>
            new Shape(NdShapeKind.Heightfield) { Heights = heights, Def = { Cell = cell } };
    }

    /// <summary>
    /// A running level. A method that fails throws NadirException, and the play can always be used
    /// again afterwards. Only one thread may use it at a time.
    ///
    /// A Lua value is null, a bool, a long, a double, a string, a NdPoint, a NdQuat, a NdBody, an
    /// object[] or a Dictionary. Other numbers, a NdVec3, and any list or dictionary can be passed in.
    /// </summary>
    public sealed class Play : IDisposable
    {
        readonly PlayHandle handle;
        readonly Converter convert;
        readonly Callbacks callbacks;
        int depth; // How many calls into the play are running.

        /// <summary>Opens whatever `nadir run` takes, a project's folder, or null for an empty level.</summary>
        public Play(string level, Options options = null)
        {
            options = options ?? new Options();
            convert = new Converter(options.Axes);
            callbacks = new Callbacks(options, convert);
            handle = Create(options);
            try
            {
                foreach (var pair in options.Functions)
                {
                    IntPtr context = handle.Keep(callbacks.Wrap(pair.Value));
                    Do(() => Native.nd_play_define(handle, pair.Key, Callbacks.Function, context));
                }
                if (options.Tuning != null)
                    LoadTuning(options.Tuning);
                foreach (var pair in options.Tunables)
                    SetTunable(pair.Key, pair.Value);
                Open(level);
            }
            catch
            {
                handle.Dispose();
                throw;
            }
        }

        PlayHandle Create(Options options)
        {
            var created = new PlayHandle();
            using (var memory = new Arena())
            {
                var def = new NdPlayDef
                {
                    Size = (uint)Marshal.SizeOf<NdPlayDef>(),
                    Threads = options.Threads,
                    Project = memory.Text(options.Project),
                    ScriptFolder = memory.Text(options.ScriptFolder),
                    Rate = options.Rate,
                    Seed = options.Seed,
                    TimeLimit = options.TimeLimit,
                    MemoryLimit = options.MemoryLimit,
                    Trusted = options.Trusted,
                    ReportEvents = options.ReportEvents,
                    UndoErrors = options.UndoErrors,
                    Context = created.Keep(callbacks),
                    Log = Marshal.GetFunctionPointerForDelegate(Callbacks.Logger),
                };
                if (options.Load != null)
                    def.Load = Marshal.GetFunctionPointerForDelegate(Callbacks.Loader);
                var error = new NdError();
                created.Adopt(Native.nd_play_create(ref def, ref error));
                if (created.IsInvalid)
                    throw new NadirException(Encoding.UTF8.GetString(error.Message).Split('\0')[0]);
            }
            return created;
        }

        /// <summary>Finishes any recording, and frees the play.</summary>
        public void Dispose()
        {
            if (depth > 0)
                throw new InvalidOperationException("a callback cannot dispose of its own play");
            handle.Dispose();
        }

        // Makes a C call that returns 0 if it fails.
        void Do(Func<byte> call)
        {
            byte succeeded;
            depth++;
            try { succeeded = call(); }
            finally { depth--; }
            Exception cause = depth == 0 ? callbacks.FinishCall() : null;
            if (succeeded == 0)
                throw new NadirException(Converter.Text(Native.nd_play_error(handle)), cause);
        }

        // Makes a C call that takes Lua values.
        void With(object[] values, Func<NdValue[], byte> call)
        {
            using (var memory = new Arena())
                Do(() => call(convert.ToValues(values, memory, 0)));
        }

        /// <summary>Replaces the level. If the new one fails to load, the old one carries on.</summary>
        public void Open(string level) => Do(() => Native.nd_play_open(handle, level));

        public void SetAction(string action, double value, int player = 1) =>
            Do(() => Native.nd_play_set_action(handle, player, action, value));

        public void SendControl(string control, double value, int player = 1) =>
            Do(() => Native.nd_play_send_control(handle, player, control, value));

        /// <summary>Sets the view that characters steer by. null follows the level's camera again.</summary>
        public void SetView(NdQuat? rotation, int player = 1) => Do(() => Native.nd_play_set_view(
            handle, player, rotation.HasValue ? new[] { convert.Flip(rotation.Value) } : null));

        public void Step(int ticks = 1) =>
            Do(() => Native.nd_play_step(handle, checked((uint)ticks)));

        /// <summary>Takes the ticks that are due after more real time, and returns the blend.</summary>
        public float Advance(double seconds)
        {
            float blend = 0;
            Do(() => Native.nd_play_advance(handle, seconds, ref blend));
            return blend;
        }

        public NdPlayInfo Info => Marshal.PtrToStructure<NdPlayInfo>(Native.nd_play_describe(handle));

        /// <summary>The hash of the physical state, as `nadir run --hash` prints it.</summary>
        public string Hash => Native.nd_play_hash(handle).ToString("x16", null);

        /// <summary>Runs the level's camera for `dt` seconds, and returns all that moves.</summary>
        public Frame ReadFrame(double dt = 0, float blend = 1)
        {
            IntPtr address = IntPtr.Zero;
            Do(() => (byte)((address = Native.nd_play_read_frame(handle, dt, blend)) != IntPtr.Zero ? 1 : 0));
            var frame = Marshal.PtrToStructure<NdPlayFrame>(address);
            var copy = new Frame
            {
                Bodies = Array.ConvertAll(Converter.Read<NdPlayBody>(frame.Bodies, frame.BodyCount), convert.Flip),
                Events = Array.ConvertAll(Converter.Read<NdPlayEvent>(frame.Events, frame.EventCount), convert.Flip),
                SceneryId = frame.SceneryId,
                Camera = convert.Flip(frame.Camera),
                FovDeg = frame.FovDeg,
            };
            GC.KeepAlive(handle);
            return copy;
        }

        /// <summary>Returns every body, including the static ones. This runs no script.</summary>
        public NdPlayBody[] Bodies(float blend = 1)
        {
            var bodies = new NdPlayBody[Native.nd_play_bodies(handle, blend, 1, null, 0)];
            Native.nd_play_bodies(handle, blend, 1, bodies, (uint)bodies.Length);
            return Array.ConvertAll(bodies, convert.Flip);
        }

        public NdPlayBody GetBody(NdBody body, float blend = 1)
        {
            var read = new NdPlayBody();
            Do(() => Native.nd_play_get_body(handle, body, blend, ref read));
            return convert.Flip(read);
        }

        /// <summary>Returns three corners for each triangle that draws a body, in its own space.</summary>
        public NdVec3[] Triangles(NdBody body)
        {
            IntPtr shape = GetBody(body).Shape;
            if (shape == IntPtr.Zero)
                return Array.Empty<NdVec3>();
            var corners = new NdVec3[3 * Native.nd_shape_tessellate(shape, null, 0)];
            Native.nd_shape_tessellate(shape, corners, (uint)corners.Length / 3);
            GC.KeepAlive(handle);
            return convert.Wind(Array.ConvertAll(corners, convert.Flip));
        }

        /// <summary>Returns the body of the body, vehicle or character that has a name.</summary>
        public NdBody Find(string name)
        {
            var body = new NdBody();
            Do(() => Native.nd_play_find(handle, name, ref body));
            return body;
        }

        /// <summary>Adds a body. `fields` are any others of `world:body`, such as `friction`.</summary>
        public NdBody AddBody(Shape shape, NdPose pose = default(NdPose), NdBodyType type = NdBodyType.Static,
            string name = null, IDictionary fields = null)
        {
            var body = new NdBody();
            using (var memory = new Arena())
            {
                NdPlayBodyDef def = convert.ToDef(shape, memory);
                def.Type = type;
                def.Pose = convert.Flip(pose);
                def.Name = memory.Text(name);
                def.Fields = memory.Pin(convert.ToValues(new object[] { fields }, memory, 0));
                Do(() => Native.nd_play_add_body(handle, ref def, ref body));
            }
            return body;
        }

        /// <summary>Spawns a class, such as "vehicles.racer". `options` are any others of `world:spawn`.</summary>
        public NdBody Spawn(string className, NdPose pose = default(NdPose), int player = 0, IDictionary options = null)
        {
            var body = new NdBody();
            pose = convert.Flip(pose);
            With(new object[] { options },
                values => Native.nd_play_spawn(handle, className, ref pose, player, ref values[0], ref body));
            return body;
        }

        /// <summary>A kinematic body gets there during the next tick. Any other is teleported.</summary>
        public void MoveBody(NdBody body, NdPose pose)
        {
            pose = convert.Flip(pose);
            Do(() => Native.nd_play_move_body(handle, body, ref pose));
        }

        public void RemoveBody(NdBody body) => Do(() => Native.nd_play_remove_body(handle, body));

        /// <summary>Reads a field of the level's `state`, such as "entries.2.laps".</summary>
        public object GetState(string path = "")
        {
            var value = new NdValue();
            Do(() => Native.nd_play_get_state(handle, path, ref value));
            return Take(value);
        }

        public void SetState(string path, object value) =>
            With(new[] { value }, values => Native.nd_play_set_state(handle, path, ref values[0]));

        /// <summary>Runs a Lua expression or statements, which see the arguments as `...`.</summary>
        public object Call(string code, params object[] arguments)
        {
            var result = new NdValue();
            With(arguments, values => Native.nd_play_call(handle, code, values, (uint)values.Length, ref result));
            return Take(result);
        }

        /// <summary>Like Call, for code that only reads. A recording leaves it out.</summary>
        public object Query(string code, params object[] arguments)
        {
            var result = new NdValue();
            With(arguments, values => Native.nd_play_query(handle, code, values, (uint)values.Length, ref result));
            return Take(result);
        }

        // Copies a value out of the play's memory.
        object Take(NdValue value)
        {
            object copy = convert.FromValue(value);
            GC.KeepAlive(handle);
            return copy;
        }

        public object GetTunable(string name)
        {
            var value = new NdValue();
            Do(() => Native.nd_play_get_tunable(handle, name, ref value));
            return Take(value);
        }

        /// <summary>null gives the tunable its default again.</summary>
        public void SetTunable(string name, object value) =>
            With(new[] { value }, values => Native.nd_play_set_tunable(handle, name, ref values[0]));

        /// <summary>Each is a dictionary with `name`, `value`, `default`, and any limits or choices.</summary>
        public object[] ListTunables()
        {
            var list = new NdValue();
            Do(() => Native.nd_play_list_tunables(handle, ref list));
            return (object[])Take(list);
        }

        public void LoadTuning(string path) => Do(() => Native.nd_play_load_tuning(handle, path));

        /// <summary>Loads the scripts again. If that fails, the old code carries on.</summary>
        public void Reload() => Do(() => Native.nd_play_reload(handle));

        /// <summary>Reloads if any of the play's files has been saved, and returns whether it did.</summary>
        public bool ReloadIfSaved()
        {
            byte reloaded = 0;
            Do(() => Native.nd_play_reload_if_saved(handle, ref reloaded));
            return reloaded != 0;
        }

        /// <summary>Saves the whole play, until DropCheckpoint, Open or Dispose.</summary>
        public ulong Checkpoint()
        {
            ulong checkpoint = 0;
            Do(() => (byte)((checkpoint = Native.nd_play_checkpoint(handle)) != 0 ? 1 : 0));
            return checkpoint;
        }

        public void Restore(ulong checkpoint) => Do(() => Native.nd_play_restore(handle, checkpoint));

        public void DropCheckpoint(ulong checkpoint) =>
            Do(() => Native.nd_play_drop_checkpoint(handle, checkpoint));

        /// <summary>Starts a recording for `nadir replay`, before any tick or change. null finishes it.</summary>
        public void Record(string path) => Do(() => Native.nd_play_record(handle, path));
    }

    // ---- Constructors for the generated structs, and conversions to the engines' own types ----

    public partial struct NdVec3
    {
        public NdVec3(float x, float y, float z) { X = x; Y = y; Z = z; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator UnityEngine.Vector3(NdVec3 v) => new UnityEngine.Vector3(v.X, v.Y, v.Z);
        public static implicit operator NdVec3(UnityEngine.Vector3 v) => new NdVec3(v.x, v.y, v.z);
#endif
    }

    public partial struct NdPoint
    {
        public NdPoint(double x, double y, double z) { X = x; Y = y; Z = z; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator UnityEngine.Vector3(NdPoint p) => new NdVec3((float)p.X, (float)p.Y, (float)p.Z);
        public static implicit operator NdPoint(UnityEngine.Vector3 v) => new NdPoint(v.x, v.y, v.z);
#endif
    }

    public partial struct NdQuat
    {
        public NdQuat(float x, float y, float z, float w) { X = x; Y = y; Z = z; W = w; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator UnityEngine.Quaternion(NdQuat q) => new UnityEngine.Quaternion(q.X, q.Y, q.Z, q.W);
        public static implicit operator NdQuat(UnityEngine.Quaternion q) => new NdQuat(q.x, q.y, q.z, q.w);
#endif
    }

    public partial struct NdPose
    {
        /// <summary>A rotation of all zeros stands for the identity.</summary>
        public NdPose(NdPoint position, NdQuat rotation = default(NdQuat)) { Position = position; Rotation = rotation; }
    }

    // ---- The private parts ----

    // Converts between the host's values and axes, and C's.
    sealed class Converter
    {
        readonly bool mirrors, isClockwise;

        public Converter(Axes axes)
        {
            mirrors = axes == Axes.Unity;
            isClockwise = axes != Axes.Nadir;
        }

        // A change of handedness is a mirror in Z, so each Flip works in both directions. A mirror
        // reverses the sense of rotation, so an axis of rotation has its X and Y negated instead.
        public NdVec3 Flip(NdVec3 v) => mirrors ? new NdVec3(v.X, v.Y, -v.Z) : v;
        public NdPoint Flip(NdPoint p) => mirrors ? new NdPoint(p.X, p.Y, -p.Z) : p;
        public NdQuat Flip(NdQuat q) => mirrors ? new NdQuat(-q.X, -q.Y, q.Z, q.W) : q;
        public NdPose Flip(NdPose pose) => new NdPose(Flip(pose.Position), Flip(pose.Rotation));

        public NdPlayBody Flip(NdPlayBody body)
        {
            NdVec3 spin = body.Velocity.Angular;
            body.Pose = Flip(body.Pose);
            body.Velocity.Linear = Flip(body.Velocity.Linear);
            body.Velocity.Angular = mirrors ? new NdVec3(-spin.X, -spin.Y, spin.Z) : spin;
            return body;
        }

        public NdPlayEvent Flip(NdPlayEvent happened)
        {
            happened.Point = Flip(happened.Point);
            happened.Normal = Flip(happened.Normal);
            return happened;
        }

        // Changes the winding of triangles in place, in either direction.
        public T[] Wind<T>(T[] corners)
        {
            for (int i = 0; isClockwise && i < corners.Length; i += 3)
                Array.Reverse(corners, i + 1, 2);
            return corners;
        }

        public NdPlayBodyDef ToDef(Shape shape, Arena memory)
        {
            NdPlayBodyDef def = shape.Def;
            def.Size = (uint)Marshal.SizeOf<NdPlayBodyDef>();
            if (shape.Vertices != null)
            {
                def.Vertices = memory.Pin(Array.ConvertAll(shape.Vertices, Flip));
                def.VertexCount = (uint)shape.Vertices.Length;
            }
            if (shape.Indices != null)
            {
                def.Indices = memory.Pin(Wind((int[])shape.Indices.Clone()));
                def.TriangleCount = (uint)shape.Indices.Length / 3;
            }
            if (shape.Heights != null)
            {
                int rows = shape.Heights.GetLength(0), columns = shape.Heights.GetLength(1);
                var heights = new float[rows * columns];
                for (int i = 0; i < heights.Length; i++)
                    heights[i] = shape.Heights[mirrors ? rows - 1 - i / columns : i / columns, i % columns];
                def.Heights = memory.Pin(heights);
                def.Rows = (uint)rows;
                def.Columns = (uint)columns;
            }
            return def;
        }

        public NdValue[] ToValues(IEnumerable items, Arena memory, int depth)
        {
            if (depth > Native.ND_PLAY_MAX_VALUE_DEPTH)
                throw new ArgumentException($"a value may nest {Native.ND_PLAY_MAX_VALUE_DEPTH} deep at most");
            var values = new List<NdValue>();
            foreach (object item in items ?? new object[1])
                values.Add(ToValue(item, memory, depth));
            return values.ToArray();
        }

        public NdValue ToValue(object item, Arena memory, int depth)
        {
            if (item == null)
                return new NdValue();
            if (item is bool)
                return new NdValue { Type = NdValueType.Boolean, Number = (bool)item ? 1 : 0 };
            if (item is float || item is double || item is decimal)
                return new NdValue { Type = NdValueType.Number, Number = Convert.ToDouble(item, null) };
            if (item.GetType().IsPrimitive)
                return new NdValue { Type = NdValueType.Integer, Integer = Convert.ToInt64(item, null) };
            if (item is string text)
                return new NdValue { Type = NdValueType.String, Text = memory.Text(text), Count = (uint)Encoding.UTF8.GetByteCount(text) };
            if (item is NdVec3 vector)
                return ToValue(new NdPoint(vector.X, vector.Y, vector.Z), memory, depth);
            if (item is NdPoint)
                return new NdValue { Type = NdValueType.Vector, Vector = Flip((NdPoint)item) };
            if (item is NdQuat)
                return new NdValue { Type = NdValueType.Rotation, Rotation = Flip((NdQuat)item) };
            if (item is NdBody)
                return new NdValue { Type = NdValueType.Body, Body = (NdBody)item };
            if (item is IDictionary table)
            {
                var pairs = new List<object>();
                foreach (DictionaryEntry pair in table)
                    pairs.AddRange(new[] { pair.Key, pair.Value });
                return new NdValue { Type = NdValueType.Table, Count = (uint)table.Count, Items = memory.Pin(ToValues(pairs, memory, depth + 1)) };
            }
            if (item is IList list)
                return new NdValue { Type = NdValueType.List, Count = (uint)list.Count, Items = memory.Pin(ToValues(list, memory, depth + 1)) };
            throw new ArgumentException($"a {item.GetType()} cannot be passed to Lua");
        }

        // An instance arrives as its body, and what has no form in C#, such as a function, as a plain object.
        public object FromValue(NdValue value)
        {
            switch (value.Type)
            {
                case NdValueType.Nil: return null;
                case NdValueType.Boolean: return value.Number != 0;
                case NdValueType.Number: return value.Number;
                case NdValueType.Integer: return value.Integer;
                case NdValueType.String: return Text(value.Text, (int)value.Count);
                case NdValueType.Vector: return Flip(value.Vector);
                case NdValueType.Rotation: return Flip(value.Rotation);
                case NdValueType.Body:
                case NdValueType.Instance: return value.Body;
                case NdValueType.List: return FromValues(value.Items, value.Count);
                case NdValueType.Table:
                    object[] pairs = FromValues(value.Items, 2 * value.Count);
                    var table = new Dictionary<object, object>();
                    for (int i = 0; i < pairs.Length; i += 2)
                        table[pairs[i]] = pairs[i + 1];
                    return table;
                default: return new object();
            }
        }

        public object[] FromValues(IntPtr values, uint count) =>
            Array.ConvertAll(Read<NdValue>(values, count), FromValue);

        public static T[] Read<T>(IntPtr address, uint count)
        {
            var items = new T[count];
            int size = Marshal.SizeOf<T>();
            for (int i = 0; i < count; i++)
                items[i] = Marshal.PtrToStructure<T>(address + i * size);
            return items;
        }

        public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

        static string Text(IntPtr text, int length) => Marshal.PtrToStringUTF8(text, length);
    }

    // Holds arrays still while C reads them.
    sealed class Arena : IDisposable
    {
        readonly List<GCHandle> pins = new List<GCHandle>();

        public IntPtr Pin(Array array)
        {
            pins.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
            return pins[pins.Count - 1].AddrOfPinnedObject();
        }

        public IntPtr Text(string text) => text == null ? IntPtr.Zero : Pin(Encoding.UTF8.GetBytes(text + "\0"));

        public void Dispose()
        {
            pins.ForEach(pin => pin.Free());
            pins.Clear();
        }
    }

    // Owns an nd_play, and the contexts of its callbacks. Those are weak, so that a play whose
    // callbacks refer to it can still be collected.
    sealed class PlayHandle : SafeHandle
    {
        readonly List<GCHandle> contexts = new List<GCHandle>();

        public PlayHandle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public void Adopt(IntPtr play)
        {
            SetHandle(play);
            if (IsInvalid)
                ReleaseHandle();
        }

        public IntPtr Keep(object context)
        {
            contexts.Add(GCHandle.Alloc(context, GCHandleType.Weak));
            return GCHandle.ToIntPtr(contexts[contexts.Count - 1]);
        }

        protected override bool ReleaseHandle()
        {
            Native.nd_play_destroy(handle);
            contexts.ForEach(context => context.Free());
            return true;
        }
    }

    // Unity's IL2CPP can call back only into static methods that have an attribute of this name.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    // The C callbacks through which a play calls C#. An exception must not pass through C, so each
    // is kept until the call into the play returns.
    sealed class Callbacks
    {
        public static readonly NdPlayLogger Logger = OnLog;
        public static readonly NdPlayLoader Loader = OnLoad;
        public static readonly NdPlayFunction Function = OnCall;

        readonly Action<string> log;
        readonly Func<string, byte[]> load;
        readonly Converter convert;
        readonly List<object> contexts = new List<object>();
        readonly Arena results = new Arena();
        Exception cause; // Became a script's error, which a script may catch.
        Exception failure; // Came from `log` or `load`, and must reach the caller.

        public Callbacks(Options options, Converter converter)
        {
            log = options.Log;
            load = options.Load;
            convert = converter;
        }

        // Throws any exception from `log` or `load`, and returns any from a function.
        public Exception FinishCall()
        {
            Exception thrown = failure, caused = cause;
            failure = cause = null;
            results.Dispose();
            if (thrown != null)
                ExceptionDispatchInfo.Capture(thrown).Throw();
            return caused;
        }

        // Returns the context for OnCall, which lasts as long as this object does.
        public object Wrap(Func<object[], object> function)
        {
            contexts.Add(Tuple.Create(this, function));
            return contexts[contexts.Count - 1];
        }

        [MonoPInvokeCallback(typeof(NdPlayFunction))]
        static byte OnCall(IntPtr context, IntPtr arguments, uint count, IntPtr result)
        {
            var own = (Tuple<Callbacks, Func<object[], object>>)GCHandle.FromIntPtr(context).Target;
            Callbacks self = own.Item1;
            try
            {
                self.Give(own.Item2(self.convert.FromValues(arguments, count)), result);
                return 1;
            }
            catch (Exception error)
            {
                self.cause = error;
                self.Give($"{error.GetType().Name}: {error.Message}", result);
                return 0;
            }
        }

        void Give(object value, IntPtr result)
        {
            results.Dispose();
            Marshal.StructureToPtr(convert.ToValue(value, results, 0), result, false);
        }

        [MonoPInvokeCallback(typeof(NdPlayLogger))]
        static void OnLog(IntPtr context, NdLogKind kind, IntPtr line)
        {
            var self = (Callbacks)GCHandle.FromIntPtr(context).Target; // null while it is being collected.
            try { self?.log?.Invoke(Converter.Text(line)); }
            catch (Exception error) { self.failure = self.failure ?? error; }
        }

        [MonoPInvokeCallback(typeof(NdPlayLoader))]
        static IntPtr OnLoad(IntPtr context, IntPtr path, IntPtr size)
        {
            var self = (Callbacks)GCHandle.FromIntPtr(context).Target;
            try
            {
                byte[] content = self.load(Converter.Text(path));
                if (content == null)
                    return IntPtr.Zero;
                Marshal.WriteIntPtr(size, (IntPtr)content.Length);
                return self.results.Pin(content.Length > 0 ? content : new byte[1]);
            }
            catch (Exception error)
            {
                self.failure = self.failure ?? error;
                return IntPtr.Zero;
            }
        }
    }
}

// Generated from the C headers by bindings/generator/generate.py. Do not edit.
namespace Nadir
{
    public enum NdLogKind
    {
        Print = 0,
        Notice = 1,
    }

    public enum NdErrorCode
    {
        None = 0,
        Argument = 1,
        StaleHandle = 2,
        Memory = 3,
        Platform = 4,
        Limit = 5,
    }

    public enum NdBodyType
    {
        Static = 0,
        Kinematic = 1,
        Dynamic = 2,
    }

    public enum NdEventKind
    {
        Contact = 0,
        Separate = 1,
        Enter = 2,
        Leave = 3,
        Break = 4,
        Jump = 5,
        Land = 6,
        Crush = 7,
        FieldChange = 8,
        PlanetChange = 9,
        Lost = 10,
        OutOfBounds = 11,
        Impact = 12,
    }

    public enum NdShapeKind
    {
        Sphere = 0,
        Capsule = 1,
        Box = 2,
        Hull = 3,
        Cylinder = 4,
        Compound = 5,
        Mesh = 6,
        Heightfield = 7,
    }

    public enum NdValueType
    {
        Nil = 0,
        Boolean = 1,
        Number = 2,
        Integer = 3,
        String = 4,
        Vector = 5,
        Rotation = 6,
        Body = 7,
        Instance = 8,
        List = 9,
        Table = 10,
        Other = 11,
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate IntPtr NdPlayAllocator(IntPtr context, IntPtr block, UIntPtr old_size, UIntPtr size);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void NdPlayLogger(IntPtr context, NdLogKind kind, IntPtr line);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate IntPtr NdPlayLoader(IntPtr context, IntPtr path, IntPtr size);

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPlayDef
    {
        public uint Size;
        public int Threads;
        public IntPtr Project;
        public IntPtr ScriptFolder;
        public double Rate;
        public long Seed;
        public double TimeLimit;
        public int MemoryLimit;
        byte trusted;
        public bool Trusted
        {
            get => trusted != 0;
            set => trusted = (byte)(value ? 1 : 0);
        }
        byte report_events;
        public bool ReportEvents
        {
            get => report_events != 0;
            set => report_events = (byte)(value ? 1 : 0);
        }
        byte undo_errors;
        public bool UndoErrors
        {
            get => undo_errors != 0;
            set => undo_errors = (byte)(value ? 1 : 0);
        }
        public IntPtr Context;
        public IntPtr Allocate;
        public IntPtr Log;
        public IntPtr Load;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdError
    {
        public NdErrorCode Code;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 256)]
        public byte[] Message;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdQuat
    {
        public float X;
        public float Y;
        public float Z;
        public float W;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPlayInfo
    {
        public ulong Tick;
        public double Rate;
        public uint WorldNumber;
        byte has_quit;
        public bool HasQuit
        {
            get => has_quit != 0;
            set => has_quit = (byte)(value ? 1 : 0);
        }
        byte is_repeat;
        public bool IsRepeat
        {
            get => is_repeat != 0;
            set => is_repeat = (byte)(value ? 1 : 0);
        }
        byte is_recording;
        public bool IsRecording
        {
            get => is_recording != 0;
            set => is_recording = (byte)(value ? 1 : 0);
        }
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdBody
    {
        public uint Index;
        public uint Generation;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPoint
    {
        public double X;
        public double Y;
        public double Z;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPose
    {
        public NdPoint Position;
        public NdQuat Rotation;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdVec3
    {
        public float X;
        public float Y;
        public float Z;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdVelocity
    {
        public NdVec3 Linear;
        public NdVec3 Angular;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdColor
    {
        public float Red;
        public float Green;
        public float Blue;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPlayBody
    {
        public NdBody Body;
        public IntPtr UserData;
        public NdPose Pose;
        public NdVelocity Velocity;
        public IntPtr Shape;
        public ulong ShapeId;
        public NdColor Color;
        public NdBodyType Type;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPlayEvent
    {
        public NdEventKind Kind;
        byte is_repeat;
        public bool IsRepeat
        {
            get => is_repeat != 0;
            set => is_repeat = (byte)(value ? 1 : 0);
        }
        public ulong Tick;
        public NdBody A;
        public NdBody B;
        public IntPtr UserDataA;
        public IntPtr UserDataB;
        public NdPoint Point;
        public NdVec3 Normal;
        public float Impulse;
        public float Speed;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPlayFrame
    {
        public IntPtr Bodies;
        public IntPtr Events;
        public uint BodyCount;
        public uint EventCount;
        public ulong SceneryId;
        public NdPose Camera;
        public float FovDeg;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdValue
    {
        public NdValueType Type;
        public uint Count;
        public double Number;
        public long Integer;
        public IntPtr Text;
        public IntPtr Items;
        public NdBody Body;
        public NdPoint Vector;
        public NdQuat Rotation;
    }

    [StructLayout(LayoutKind.Sequential)]
    public partial struct NdPlayBodyDef
    {
        public uint Size;
        public NdBodyType Type;
        public NdShapeKind Shape;
        public NdVec3 BoxSize;
        public float Radius;
        public float Height;
        public IntPtr Vertices;
        public uint VertexCount;
        public uint TriangleCount;
        public IntPtr Indices;
        public IntPtr Heights;
        public uint Columns;
        public uint Rows;
        public float Cell;
        public NdPose Pose;
        public IntPtr Name;
        public IntPtr Fields;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate byte NdPlayFunction(IntPtr context, IntPtr arguments, uint count, IntPtr result);

    static class Native
    {
        const string Library = "nadir-play";
        public const int ND_PLAY_ABI_VERSION = 1;
        public const int ND_PLAY_MAX_PLAYERS = 4;
        public const int ND_PLAY_MAX_EVENTS = 65536;
        public const int ND_PLAY_MAX_VALUE_DEPTH = 32;
        public const int ND_PLAY_MAX_VALUE_ITEMS = 1000000;

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint nd_play_abi_version();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr nd_play_version();

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr nd_play_create(ref NdPlayDef @def, ref NdError @error);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern void nd_play_destroy(IntPtr @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr nd_play_error(PlayHandle @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_open(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @level);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_set_action(
            PlayHandle @play,
            int @player,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @action,
            double @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_send_control(
            PlayHandle @play,
            int @player,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @control,
            double @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_set_view(
            PlayHandle @play,
            int @player,
            NdQuat[] @rotation);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_step(PlayHandle @play, uint @ticks);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_advance(
            PlayHandle @play,
            double @seconds,
            ref float @blend);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr nd_play_describe(PlayHandle @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern ulong nd_play_hash(PlayHandle @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr nd_play_read_frame(PlayHandle @play, double @dt, float @blend);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint nd_play_bodies(
            PlayHandle @play,
            float @blend,
            byte @with_static,
            [Out] NdPlayBody[] @bodies,
            uint @capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_get_body(
            PlayHandle @play,
            NdBody @body,
            float @blend,
            ref NdPlayBody @out);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern uint nd_shape_tessellate(
            IntPtr @shape,
            [Out] NdVec3[] @corners,
            uint @capacity);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_find(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name,
            ref NdBody @body);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_set_user_data(
            PlayHandle @play,
            NdBody @body,
            IntPtr @user_data);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern IntPtr nd_play_world(PlayHandle @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_add_body(
            PlayHandle @play,
            ref NdPlayBodyDef @def,
            ref NdBody @body);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_spawn(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @class_name,
            ref NdPose @pose,
            int @player,
            ref NdValue @options,
            ref NdBody @body);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_move_body(
            PlayHandle @play,
            NdBody @body,
            ref NdPose @pose);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_remove_body(PlayHandle @play, NdBody @body);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_get_state(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @path,
            ref NdValue @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_set_state(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @path,
            ref NdValue @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_call(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @code,
            NdValue[] @arguments,
            uint @count,
            ref NdValue @result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_query(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @code,
            NdValue[] @arguments,
            uint @count,
            ref NdValue @result);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_define(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name,
            NdPlayFunction @function,
            IntPtr @context);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_get_tunable(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name,
            ref NdValue @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_set_tunable(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @name,
            ref NdValue @value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_load_tuning(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @path);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_list_tunables(PlayHandle @play, ref NdValue @list);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_reload(PlayHandle @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_reload_if_saved(PlayHandle @play, ref byte @reloaded);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern ulong nd_play_checkpoint(PlayHandle @play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_restore(PlayHandle @play, ulong @checkpoint);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_drop_checkpoint(PlayHandle @play, ulong @checkpoint);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        public static extern byte nd_play_record(
            PlayHandle @play,
            [MarshalAs(UnmanagedType.LPUTF8Str)] string @path);
    }
}

"""Writes the C declarations of the Python, LuaJIT and C# bindings from the headers.

Run this after a change to <nadir/play.h>, or to a type that it uses:

    .cache/gymnasium/bin/python bindings/generator/generate.py
"""

import os.path
import textwrap
from collections.abc import Iterator
from pathlib import Path

import headers
from headers import Api, Signature, Type, Variable

NOTICE = "Generated from the C headers by bindings/generator/generate.py. Do not edit."
LINE_LENGTH = 100


def wrap(start: str, items: list[str], end: str) -> str:
    """Writes a list on one line if it fits, and otherwise with a line for each item."""
    line = start + ", ".join(items) + end
    indent = " " * (len(start) - len(start.lstrip()) + 4)
    if len(line) <= LINE_LENGTH:
        return line
    return start.rstrip() + ",".join(f"\n{indent}{item}" for item in items) + end


def short_names(values: dict[str, int]) -> dict[str, int]:
    """Takes the words that all of an enum's names start with off each of them."""
    length = os.path.commonprefix(list(values)).rindex("_") + 1
    return {name[length:]: value for name, value in values.items()}


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


# ---- Python ----


def python_type(api: Api, of: Type) -> str:
    if of.is_pointer and api.is_opaque(of.name):
        return "ctypes.c_void_p"
    if of.is_pointer and of.name == "char":
        return "ctypes.c_char_p"
    if of.name == "void":
        return "None"
    plain = "int" if of.name in api.enums else of.name.replace("32_t", "32").replace("64_t", "64")
    name = of.name if of.name in api.types else f"ctypes.c_{plain}"
    if of.length:
        return f"{name} * {of.length}"
    return f"ctypes.POINTER({name})" if of.is_pointer and not api.is_callback(of.name) else name


def python_signature(api: Api, of: Signature) -> list[str]:
    return [python_type(api, t) for t in (of.result, *(p.type for p in of.parameters))]


def write_python(api: Api) -> Iterator[str]:
    yield f'"""The declarations of <nadir/play.h>, for ctypes.\n\n{NOTICE}\n"""\n'
    yield "import ctypes\nimport enum\nfrom typing import Any\n"
    yield from (f"{name} = {value}" for name, value in api.constants.items())
    for name, values in api.enums.items():
        yield f"\n\nclass {pascal_case(name.removeprefix('nd_'))}(enum.IntEnum):"
        yield from (f"    {item} = {value}" for item, value in short_names(values).items())
    yield from (f"\n\nclass {name}(ctypes.Structure):\n    pass" for name in api.structs)
    yield "\n"
    for name, declaration in api.types.items():
        if isinstance(declaration, Signature):
            yield wrap(f"{name} = ctypes.CFUNCTYPE(", python_signature(api, declaration), ")")
        elif declaration:
            fields = [f'("{f.name}", {python_type(api, f.type)})' for f in declaration]
            yield wrap(f"{name}._fields_ = [", fields, "]")
    yield "\n# The type of each function's result, and then those of its parameters."
    yield "FUNCTIONS: dict[str, list[Any]] = {"
    for name, signature in api.functions.items():
        yield wrap(f'    "{name}": [', python_signature(api, signature), "],")
    yield "}"


# ---- LuaJIT ----


def c_declaration(name: str, of: Type) -> str:
    const, star, length = "const " * of.is_const, "*" * of.is_pointer, f"[{of.length}]"
    return f"{const}{of.name} {star}{name}{length if of.length else ''}"


def c_function(prefix: str, name: str, of: Signature) -> str:
    parameters = [c_declaration(p.name, p.type) for p in of.parameters] or ["void"]
    return wrap(f"{prefix}{c_declaration(name, of.result)}(", parameters, ");")


def write_luajit(api: Api) -> Iterator[str]:
    yield "-- The declarations of <nadir/play.h> and <nadir/vector.h>, for LuaJIT's FFI."
    yield f'-- {NOTICE}\n\nrequire("ffi").cdef [['
    yield from (f"enum {{ {name} = {value} }};" for name, value in api.constants.items())
    for name, values in api.enums.items():
        yield wrap("typedef enum { ", [f"{k} = {v}" for k, v in values.items()], f" }} {name};")
    for name, declaration in api.types.items():
        if isinstance(declaration, Signature):
            yield c_function("typedef ", name, declaration)
            continue
        yield f"typedef struct {name} {name};"
        if declaration:
            fields = "".join(f"    {c_declaration(f.name, f.type)};\n" for f in declaration)
            yield f"struct {name} {{\n{fields}}};"
    yield from (c_function("", name, signature) for name, signature in api.functions.items())
    yield "]]\n\n-- The values of each enum, by their names in Lua.\nreturn {"
    for name, values in api.enums.items():
        items = short_names(values).items()
        yield f"  {name} = {{"
        yield from (f'    ["{item.lower()}"] = {value},' for item, value in items)
        yield "  },"
    yield "}"


# ---- C# ----

CSHARP_MARKER = f"// {NOTICE}\n"
CSHARP_TYPES = {
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "char": "byte",
    "bool": "byte",
}
# A pointer parameter is passed as `ref`, which cannot be null. These need to be, so they are arrays
# of one item. So is any pointer that is followed by a count.
CSHARP_OPTIONAL = {("nd_play_set_view", "rotation")}


def csharp_type(of: Type) -> str:
    if of.is_pointer:
        return "IntPtr"
    return pascal_case(of.name) if of.name.startswith("nd_") else CSHARP_TYPES.get(of.name, of.name)


def csharp_parameter(api: Api, function: str, own: Variable, following: str) -> str:
    of, target = own.type, csharp_type(Type(own.type.name))
    if of.name == "nd_play":
        return "IntPtr" if function == "nd_play_destroy" else "PlayHandle"
    if not of.is_pointer or api.is_opaque(of.name):
        return csharp_type(of)
    if of.name == "char":
        return "[MarshalAs(UnmanagedType.LPUTF8Str)] string"
    if api.is_callback(of.name):
        return target
    if following in ("count", "capacity") or (function, own.name) in CSHARP_OPTIONAL:
        return f"{target}[]" if of.is_const else f"[Out] {target}[]"
    return f"ref {target}"


def csharp_struct(name: str, fields: list[Variable]) -> Iterator[str]:
    yield f"[StructLayout(LayoutKind.Sequential)]\npublic partial struct {pascal_case(name)}\n{{"
    for field in fields:
        member, of = pascal_case(field.name), field.type
        if of.length:
            yield f"    [MarshalAs(UnmanagedType.ByValArray, SizeConst = {of.length})]"
            yield f"    public {csharp_type(of)}[] {member};"
        elif of == Type("bool"):  # A struct that holds a C# bool cannot be passed without a copy.
            yield f"    byte {field.name};\n    public bool {member}\n    {{"
            yield f"        get => {field.name} != 0;"
            yield f"        set => {field.name} = (byte)(value ? 1 : 0);\n    }}"
        else:
            yield f"    public {csharp_type(of)} {member};"
    yield "}\n"


def csharp_members(api: Api) -> Iterator[str]:
    for name, values in api.enums.items():
        yield f"public enum {pascal_case(name)}\n{{"
        yield from (f"    {pascal_case(k)} = {v}," for k, v in short_names(values).items())
        yield "}\n"
    for name, declaration in api.types.items():
        if isinstance(declaration, Signature):
            start = f"delegate {csharp_type(declaration.result)} {pascal_case(name)}("
            yield "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
            items = [f"{csharp_type(p.type)} {p.name}" for p in declaration.parameters]
            yield wrap(start, items, ");") + "\n"
        elif declaration:
            yield from csharp_struct(name, declaration)
    yield 'static class Native\n{\n    const string Library = "nadir-play";'
    yield from (f"    public const int {name} = {value};" for name, value in api.constants.items())
    for name, signature in api.functions.items():
        own = signature.parameters
        names = [p.name for p in own[1:]] + [""]
        # The @ lets a parameter have a keyword's name, such as `out`.
        items = [f"{csharp_parameter(api, name, p, names[i])} @{p.name}" for i, p in enumerate(own)]
        yield "\n    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        start = f"        public static extern {csharp_type(signature.result)} {name}("
        yield wrap(start, items, ");").replace("\n    ", "\n")[4:]
    yield "}"


def write_csharp(api: Api, old: str) -> Iterator[str]:
    """Keeps the file's own code, which is all that comes before the marker."""
    yield old[: old.index(CSHARP_MARKER)] + CSHARP_MARKER + "namespace Nadir\n{"
    yield textwrap.indent("\n".join(csharp_members(api)), "    ")
    yield "}"


def generate() -> dict[Path, str]:
    """Returns the text that each file should have."""
    bindings, api = headers.ROOT / "bindings", headers.read("play.h")
    csharp = bindings / "csharp/Nadir.cs"
    lines = {
        bindings / "python/nadir/_declarations.py": write_python(api),
        bindings / "luajit/nadir_ffi/declarations.lua": write_luajit(
            headers.read("play.h", "vector.h")
        ),
        csharp: write_csharp(api, csharp.read_text(encoding="utf-8")),
    }
    return {path: "\n".join(text) + "\n" for path, text in lines.items()}


if __name__ == "__main__":
    for path, text in generate().items():
        path.write_text(text, encoding="utf-8")

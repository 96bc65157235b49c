"""Reads what a host needs from Nadir's C headers: constants, enums, structs and functions."""

import re
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

from pycparser import CParser, c_ast

ROOT = Path(__file__).resolve().parents[2]
INCLUDE_FLAGS = [f"-I{ROOT}/runtime/include", f"-I{ROOT}/bindings/play/include"]

# The parser never sees the system's headers. It only needs to know that these names are types.
STANDARD_TYPES = "typedef int uint8_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, size_t;"


@dataclass(frozen=True)
class Type:
    name: str
    is_const: bool = False
    is_pointer: bool = False
    length: int = 0  # Of an array.


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type


@dataclass(frozen=True)
class Signature:
    result: Type
    parameters: list[Variable]


@dataclass
class Api:
    """Declarations by name, in the headers' order. An opaque struct has no fields."""

    constants: dict[str, int] = field(default_factory=dict)
    enums: dict[str, dict[str, int]] = field(default_factory=dict)
    types: dict[str, list[Variable] | Signature] = field(default_factory=dict)
    functions: dict[str, Signature] = field(default_factory=dict)

    @property
    def structs(self) -> dict[str, list[Variable]]:
        return {name: t for name, t in self.types.items() if isinstance(t, list) and t}

    def is_opaque(self, name: str) -> bool:
        return name == "void" or self.types.get(name) == []

    def is_callback(self, name: str) -> bool:
        return isinstance(self.types.get(name), Signature)


def read_type(node: c_ast.Node) -> Type:
    if isinstance(node, c_ast.ArrayDecl):
        return replace(read_type(node.type), length=int(node.dim.value))
    if isinstance(node, c_ast.PtrDecl) and isinstance(node.type, c_ast.TypeDecl):
        return replace(read_type(node.type), is_pointer=True)
    name = node.type.name if isinstance(node.type, c_ast.Struct) else " ".join(node.type.names)
    return Type("bool" if name == "_Bool" else name, is_const="const" in node.quals)


def read_variables(nodes: list[c_ast.Node]) -> list[Variable]:
    return [Variable(node.name, read_type(node.type)) for node in nodes if node.name]


def read_signature(node: c_ast.FuncDecl) -> Signature:
    return Signature(read_type(node.type), read_variables(node.args.params))


def read_enum(node: c_ast.Enum) -> dict[str, int]:
    values, value = {}, -1
    for item in node.values.enumerators:
        value = values[item.name] = int(item.value.value, 0) if item.value else value + 1
    return values


def preprocess(headers: list[str]) -> str:
    """Returns the lines of Nadir's own headers, with their #defines and line markers."""
    source = "".join(f"#include <nadir/{header}>\n" for header in headers)
    command = ["cc", "-std=c17", "-E", "-dD", *INCLUDE_FLAGS, "-"]
    output = subprocess.check_output(command, input=source, text=True)
    parts = re.split(r'^# \d+ "(.*)".*\n', output, flags=re.MULTILINE)
    return "".join(
        f'# 1 "{Path(path).name}"\n{text}'
        for path, text in zip(parts[1::2], parts[2::2], strict=True)
        if Path(path).parent.name == "nadir"
    )


def read(*headers: str) -> Api:
    """Returns the functions that these headers declare, with every type that those use."""
    text = preprocess(list(headers))
    api = Api({k: int(v) for k, v in re.findall(r"#define (ND_PLAY_\w+) (\d+)", text)})
    nodes = CParser().parse(STANDARD_TYPES + "\n" + re.sub(r"#define .*", "", text)).ext
    typedefs = {
        node.name: node.type
        for node in nodes
        if isinstance(node, c_ast.Typedef) and node.name.startswith("nd_")
    }
    seen = set()

    def add_types_of(declaration: list[Variable] | Signature) -> None:
        if isinstance(declaration, Signature):
            declaration = [*declaration.parameters, Variable("", declaration.result)]
        for name in (variable.type.name for variable in declaration):
            if name not in typedefs or name in seen:
                continue
            seen.add(name)
            node = typedefs[name]
            if isinstance(node.type, c_ast.Enum):
                api.enums[name] = read_enum(node.type)
                continue
            is_callback = isinstance(node, c_ast.FuncDecl)
            own = read_signature(node) if is_callback else read_variables(node.type.decls or [])
            add_types_of(own)
            api.types[name] = own

    for node in nodes:
        if isinstance(node, c_ast.Decl) and node.coord.file in headers:
            api.functions[node.name] = read_signature(node.type)
            add_types_of(api.functions[node.name])
    return api

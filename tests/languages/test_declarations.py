"""The generated declarations are those of today's headers."""

import ctypes
import subprocess
import unittest

import generate
import headers
from nadir import _declarations


class Declarations(unittest.TestCase):
    def test_each_generated_file_is_up_to_date(self):
        for path, text in generate.generate().items():
            self.assertEqual(path.read_text("utf-8"), text, "run bindings/generator/generate.py")

    def test_the_c_compiler_lays_out_each_struct_as_ctypes_does(self):
        checks = []
        for name, fields in headers.read("play.h").structs.items():
            struct = getattr(_declarations, name)
            checks.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
            for field in fields:
                offset = getattr(struct, field.name).offset
                checks.append(f"offsetof({name}, {field.name}) == {offset}")
        self.assertGreater(len(checks), 100)
        source = "".join(f'_Static_assert({check}, "{check}");\n' for check in checks)
        command = ["cc", "-fsyntax-only", *headers.INCLUDE_FLAGS, "-include", "nadir/play.h"]
        subprocess.run([*command, "-xc", "-"], input=source, text=True, check=True)

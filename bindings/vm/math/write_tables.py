#!/usr/bin/env python3
"""Prints tables.h, the constants of the elementary functions. Usage: write_tables.py > tables.h"""

import math
from decimal import Decimal, getcontext

# Reducing the largest double needs 1,200 bits of pi, which is 362 digits.
getcontext().prec = 420
NEGLIGIBLE = Decimal(10) ** -410


def arctangent(x: Decimal) -> Decimal:
    """Euler's series, which converges for every x."""
    term = total = x / (1 + x * x)
    n = 0
    while term > NEGLIGIBLE:
        n += 2
        term *= n * x * x / ((n + 1) * (1 + x * x))
        total += term
    return total


def sine(x: Decimal) -> Decimal:
    """Taylor's series, rounded so that 0 and 1 come out exactly."""
    term = total = x
    n = 1
    while abs(term) > NEGLIGIBLE:
        n += 2
        term *= -x * x / (n * (n - 1))
        total += term
    return round(total, 100) + 0


def split(value: Decimal, *places: int) -> list[float]:
    """Doubles that add up to `value`: a multiple of 2^-place for each place, then the rest."""
    parts = []
    for place in places:
        parts.append(round(value * 2**place) / 2**place)
        value -= Decimal(parts[-1])
    return [*parts, float(value)]


def double_double(value: Decimal) -> list[float]:
    return [float(value), float(value - Decimal(float(value)))]


def braces(numbers: list[float]) -> str:
    return "{" + ", ".join(number.hex() for number in numbers) + "}"


def constant(comment: str, declaration: str, numbers: list[float]) -> None:
    print(f"\n// {comment}\nstatic const {declaration} =\n    {braces(numbers)};")


def table(comment: str, declaration: str, rows: list[str]) -> None:
    print(f"\n// {comment}\nstatic const {declaration}[{len(rows)}] = {{")
    print("".join(f"    {row},\n" for row in rows) + "};")


def logarithm_row(step: int) -> str:
    """The inverse has so few bits that m * inverse - 1 is a double, for each m in the step."""
    grid = 128 if step < 256 else 256
    inverse = Decimal(round(grid * 256 / step)) / grid
    assert all(abs((step + end) / 256 * float(inverse) - 1) < 2**-7 for end in (-0.5, 0.5))
    return f"{{{float(inverse).hex()}, {braces(split((1 / inverse).ln(), 42))}}}"


def main() -> None:
    pi, ln2 = 4 * arctangent(Decimal(1)), Decimal(2).ln()
    print("// The constants of the elementary functions.", end=" ")
    print("Do not edit: write_tables.py prints this file.")
    print("// clang-format off\n#ifndef VM_TABLES_H\n#define VM_TABLES_H\n")
    print('#include "double_double.h"')

    constant("Pi.", "double_double PI", double_double(pi))
    constant("1 / ln 2.", "double_double LOG2_E", double_double(1 / ln2))
    constant("1 / ln 10.", "double_double LOG10_E", double_double(1 / Decimal(10).ln()))
    constant("ln 2. The high part times an exponent is exact.", "double_double LN2", split(ln2, 42))
    constant(
        "ln 2 / 128. The high part times an integer below 2^18 is exact.",
        "double_double EXP_STEP",
        split(ln2 / 128, 42),
    )
    constant(
        "Parts of pi / 64. Each of the first three, times an integer below 2^25, is exact.",
        "double SINE_STEP[4]",
        split(pi / 64, 32, 60, 88),
    )
    table(
        "2^(i / 128).",
        "double_double POWERS_OF_TWO",
        [braces(double_double((ln2 * i / 128).exp())) for i in range(128)],
    )
    table(
        "For m near (181 + i) / 256: roughly 1 / m, and minus the logarithm of that number.",
        "struct { double inverse; double_double log; } LOGARITHMS",
        [logarithm_row(step) for step in range(181, 363)],
    )
    table(
        "sin(i pi / 64). The high part has 26 bits at most.",
        "double_double SINES",
        [braces(split(sine(pi * i / 64), 26)) for i in range(128)],
    )
    table(
        "atan(i / 64).",
        "double_double ARCTANGENTS",
        [braces(double_double(arctangent(Decimal(i) / 64))) for i in range(65)],
    )
    words = [
        f"0x{math.floor(Decimal(2) ** (32 * i) / (2 * pi)) % 2**32:08x}" for i in range(-1, 39)
    ]
    table(
        "The bits of 1 / (2 pi), starting 64 places before the binary point.",
        "uint32_t TURNS_PER_RADIAN",
        words,
    )
    print("\n#endif")


if __name__ == "__main__":
    main()

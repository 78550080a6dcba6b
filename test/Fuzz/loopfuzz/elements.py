"""Element types: their sizes, random contents, and comparison."""

import numpy as np

# name -> (bits, bits of the fraction)
FLOATS = {"f16": (16, 10), "bf16": (16, 7), "f32": (32, 23), "f64": (64, 52)}


# Narrower integers are not divided, since their divisor could wrap to 0 or -1.
MIN_DIVISION_BITS = 8


def is_complex(element):
    return element.startswith("complex")


def is_integer(element):
    return element.startswith("i")


def component(element):
    return element[len("complex<") : -1] if is_complex(element) else element


def bits(element):
    if is_complex(element):
        return 2 * bits(component(element))
    if element in FLOATS:
        return FLOATS[element][0]
    return 64 if element == "index" else int(element[1:])


def size(element):
    """Bytes from one element of an array to the next."""
    return max(1, (1 << (bits(element) - 1).bit_length()) // 8)


def word(element):
    """The unsigned NumPy type in which elements are compared."""
    return np.dtype(f"u{min(8, size(component(element)))}")


def random_bytes(element, count, rng, flavour):
    """`flavour` is plain, ties (few distinct values) or special (NaN, -0.0, limits)."""
    words = count * size(element) // word(element).itemsize
    if is_integer(element):
        high = 3 if flavour == "ties" else 1 << (62 if flavour == "special" else 9)
        data = rng.integers(-high, high, words).astype(word(element))
        if bits(element) < 8 * data.itemsize:
            data &= (1 << bits(element)) - 1
        return data.view(np.uint8)
    data = rng.uniform(-1, 1, words)
    if flavour == "ties":
        data = np.round(2 * data)
    if flavour == "special":
        special = rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0, 0.0, -0.0], words)
        data = np.where(rng.random(words) < 0.05, special, data)
    if element == "bf16":
        return (data.astype("f4").view("u4") >> 16).astype("u2").view(np.uint8)
    return data.astype(f"f{word(element).itemsize}").view(np.uint8)


def comparable(element, data):
    """The bytes `data` as words, with one pattern for every NaN."""
    words = data.view(word(element))
    if is_integer(element):
        return words.copy()
    width, fraction = FLOATS[component(element)]
    magnitude = (1 << (width - 1)) - 1
    infinity = magnitude >> fraction << fraction
    return np.where((words & magnitude) > infinity, words.dtype.type(magnitude), words)

"""Numbers with a unit, such as `64G`, `2 TB` or `10Gbps`, which some builders read.

Only the builder knows whether a T is 1000 G or 1024 G, so a size is never converted:

    900G, 900GB and 900.0 G    are equal, because the B is optional, as in LSF
    2T and 2048G               are not equal
    2T, 2Ti and 2t             are not equal, because some schedulers tell them apart
    30m and 30mb               are not equal, because 30m may be minutes
"""

import re
from typing import NamedTuple

# Left uncompiled, as few runs meet a size. `0xA` is a number, not 0 with the unit xA.
_SIZE = r"(?!0x[0-9a-fA-F]+\Z)([0-9]+(?:\.[0-9]+)?)( ?)(?=[A-Za-z])([KMGTPEkmgtpe]?)([A-Za-z]*)"


class Size(NamedTuple):
    """The parts of a size as written. `2 TiB` has "2", " ", "T" and "iB"."""

    amount: str
    gap: str
    prefix: str  # the letter for kilo, mega and so on; empty in a unit such as `h`
    rest: str  # the unit after its prefix

    @property
    def unit(self) -> str:
        return self.prefix + self.rest

    @property
    def family(self) -> tuple[bool, str]:
        """A value that is equal for units which differ only in scale, such as M, G and TB.

        It is whether the prefix is upper case, and what follows it. After an upper-case prefix,
        the B is optional. So Gi, g, gb and Gb are each in another family than G.
        """
        if self.prefix.isupper():
            return True, self.rest.removesuffix("B")
        return False, self.rest

    def __str__(self) -> str:
        return self.amount + self.gap + self.unit


def parse_size(text: str) -> Size | None:
    if not text[-1:].isalpha():
        return None
    found = re.fullmatch(_SIZE, text)
    return Size(*found.groups()) if found else None


def same_size(one: str, other: str) -> bool:
    """Whether both texts are sizes, and every builder that reads both takes them for equal."""
    first = parse_size(one)
    second = parse_size(other)
    if first is None or second is None:
        return False

    from decimal import Decimal  # Imported late: few runs compare sizes.

    same_unit = first.prefix == second.prefix and first.family == second.family
    return same_unit and Decimal(first.amount) == Decimal(second.amount)


def written_like_hosts(size: Size, examples: list[Size]) -> Size | None:
    """The size as the hosts write theirs, or None if nothing shows that the builder reads it.

    `examples` are the hosts' live sizes. Beside `64G`, `900 GB` becomes `900G` and `2T` stays.
    A builder that reads one of M, G and T reads all three, but it may not know K, P or E.
    """
    related = [example for example in examples if example.family == size.family]
    for example in related:
        if example.unit == size.unit:
            return example._replace(amount=size.amount)
    for example in related:
        both_are_common = {size.prefix.upper(), example.prefix.upper()} <= {"M", "G", "T"}
        if both_are_common or example.prefix == size.prefix:
            return example._replace(amount=size.amount, prefix=size.prefix)
    return None

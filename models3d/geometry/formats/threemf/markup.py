"""XML parsing that expands no entity and holds no more than a bounded piece of the text."""

from collections.abc import Callable, Iterable
from itertools import count
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.refusals import malformed

_LONGEST_TOKEN = 16 * limits.MIB
_DEEPEST = 256
MOST_ELEMENTS = 40 * limits.PARTS
"""Of those that are kept one by one, at some hundreds of bytes each."""

Attributes = dict[str, str]


class Markup:
    """Names reach the handlers as `namespace name`, or as `name` where there is no namespace."""

    def __init__(self, member: str, start: Callable[[str, Attributes], object], end: Callable[[str], object]) -> None:
        self._member = member
        self.fed = 0
        """Bytes so far."""
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler = start
        self.parser.EndElementHandler = end
        self.parser.StartDoctypeDeclHandler = self._refuse_doctype

    def feed(self, data: bytes, *, last: bool = False) -> None:
        self.fed += len(data)
        try:
            self.parser.Parse(data, last)
        except expat.ExpatError as error:
            raise malformed(f"{self._member} is cut off or is not XML: {expat.ErrorString(error.code)}.") from None
        except (LookupError, ValueError):
            raise malformed(f"{self._member} declares a text encoding that 3MF does not allow.") from None
        # Expat keeps an unfinished tag or comment, and reads it again from its start with every block.
        if self.fed - self.parser.CurrentByteIndex > _LONGEST_TOKEN:
            raise malformed(f"{self._member} has a tag or comment of more than {_LONGEST_TOKEN // limits.MIB} MiB.")

    def check_depth(self, depth: int) -> None:
        if depth > _DEEPEST:
            raise malformed(f"{self._member} nests its XML elements more than {_DEEPEST} deep.")

    def _refuse_doctype(self, *_: object) -> None:
        raise malformed(f"{self._member} has a document type declaration (DTD), which 3MF does not allow.")


def read_tree(member: str, blocks: Iterable[bytes]) -> Element:
    """A small document's elements and attributes, with the elements' namespaces left out."""
    builder = TreeBuilder()
    opened: list[str] = []
    numbers = count(1)

    def start(name: str, attributes: Attributes) -> None:
        if next(numbers) > MOST_ELEMENTS:
            raise too_many_elements()
        opened.append(name.rpartition(" ")[2])
        markup.check_depth(len(opened))
        builder.start(opened[-1], attributes)

    markup = Markup(member, start, lambda _: builder.end(opened.pop()))
    for block in blocks:
        markup.feed(block)
    markup.feed(b"", last=True)
    return builder.close()


def too_many_elements() -> MeshCueError:
    cause = f"It defines far more objects, components, colours or settings than {limits.PARTS:,} parts can use."
    return MeshCueError(Code.MODEL_LIMIT, cause, "Publish one sub-assembly at a time.")


def whole_number(text: str | None, what: str) -> int:
    try:
        return int(text or "")
    except ValueError:
        raise malformed(f"{what} is {quoted(text)}, which is not a whole number.") from None


def number(text: str | None, what: str) -> float:
    try:
        # Exporters that follow the system's locale write a decimal comma.
        return float((text or "").replace(",", "."))
    except ValueError:
        raise malformed(f"{what} is {quoted(text)}, which is not a number.") from None


def quoted(text: str | None) -> str:
    return "missing" if text is None else repr(text[: limits.NAME_CHARACTERS])

from django.conf import settings

from api.call import Call
from meshcue import __version__
from meshcue.contract import limits
from meshcue.contract.files.formats import ARCHIVE_SUFFIXES, FORMATS
from meshcue.contract.operation import Input
from meshcue.contract.operations.inspect import InspectAnswer
from reviews.people import access


def handle(call: Call, request: Input) -> InspectAnswer:
    fixed = {name: value for name, value in vars(limits).items() if name.isupper() and isinstance(value, int)}
    return InspectAnswer(
        version=__version__,
        caller=call.caller.describe().model_copy(update={"role": access.role_on_server(call.caller)}),
        formats=list(FORMATS),
        suffixes=[*(suffix for entry in FORMATS.values() for suffix in entry.suffixes), *ARCHIVE_SUFFIXES],
        limits={name.lower(): value for name, value in fixed.items() if name not in ("MIB", "GIB")}
        | {f"{kind}_at_once": most for kind, most in settings.MOST_AT_ONCE.items()},
    )

"""Making sure that every process of a team has the same database, stored files and secret key."""

from django.conf import settings
from django.utils.crypto import salted_hmac

from meshcue.contract.errors import Code, MeshCueError
from models3d import store
from models3d.models import Installation


def join() -> None:
    """Only while holding the lock on migrating."""
    row = Installation.objects.first() or Installation.objects.create()
    require_own()
    store.mark_installation(row.id)
    if row.key_digest != _key_digest():
        Installation.objects.update(key_digest=_key_digest())


def require_own() -> None:
    """Refuses another database's files or key. With those, `gc` would take every file for garbage."""
    row = Installation.objects.first() or Installation()
    marked = store.installation()
    # Such a database lies in one folder with its files and its key.
    embedded = not settings.ON_POSTGRES and store.is_in_data_folder()
    if marked and marked != row.id and (not embedded or store.holds_lasting_files()):
        cause = f"The files in {store.place()} belong to another database."
        remedy = "Check DATABASE_URL, or choose an empty place for files. `meshcue restore` moves a team."
        if embedded:
            remedy = (
                "If the team has moved to Postgres, set DATABASE_URL. If its database is lost, run "
                "`meshcue restore BACKUP`. To start afresh, move that folder away."
            )
        raise MeshCueError(Code.DATA_FOLDER, cause, remedy)
    if not marked and row.key_digest and not embedded:
        cause = f"This database's files are not in {store.place()}."
        remedy = "Give every process the same MESHCUE_S3_ settings, or one shared folder as MESHCUE_FILES."
        raise MeshCueError(Code.DATA_FOLDER, cause, remedy)
    if settings.ON_POSTGRES and row.key_digest not in ("", _key_digest()) and not settings.REPLACE_SECRET_KEY:
        remedy = (
            "Give every process the same MESHCUE_SECRET_KEY. "
            "To change it, stop them all and start one with MESHCUE_REPLACE_SECRET_KEY=1."
        )
        raise MeshCueError(Code.DATA_FOLDER, "This database is used with another secret key.", remedy)


def _key_digest() -> str:
    return salted_hmac("installation", "", algorithm="sha256").hexdigest()

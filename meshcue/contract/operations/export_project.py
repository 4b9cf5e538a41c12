from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Message
from meshcue.contract.operation import Operation, ProjectInput


class ExportProjectAnswer(Message):
    download: Download
    bytes: int
    version_count: int
    mark_count: int


OPERATION = Operation(
    name="export_project",
    description="Get a whole project as an archive that `import_project` takes on any server.",
    method="POST",
    path="/projects/{project}/project-exports",
    input=ProjectInput,
    answer=ExportProjectAnswer,
    role="admin",
    guests=False,
    read_only=True,
    long=True,
)

from meshcue.contract.limits import MIB
from models3d import store
from models3d.findings import Finding, check
from reviews.checks.case import Case


@check("PERF-004", "File size", "Compress the meshes with Draco or meshopt, and the textures as WebP or KTX2.")
def file_size(case: Case) -> Finding:
    """Adds up the model files and the buffers, materials and textures that lie beside them."""
    sidecars = {sha256 for file in case.files for sha256 in file.artifact.sidecars.values()}
    total = sum(file.artifact.bytes for file in case.files)
    total += sum(store.size(store.source_key(sha256)) for sha256 in sidecars)
    limit = case.profile.limits.file_mib
    return Finding(total > limit * MIB, f"{total:,} bytes.", round(total / MIB, 3), limit, "MiB")

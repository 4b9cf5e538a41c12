from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check
from models3d.geometry.checks.prn.bed_faces import SUGGESTION, least_contact, lie_on, other_lies
from models3d.geometry.checks.prn.pieces import DOWN, solid_pieces
from models3d.geometry.checks.subject import Subject

_REMEDY = "give the part a flat base or a brim."


@check("PRN-003", "Too little bed contact", _REMEDY.capitalize(), slow=True)
def bed_contact(subject: Subject) -> Finding:
    """Adds up each part's flat faces within 0.05 mm of the bed. A small part needs less than the limit: at most half
    of its box's base, and a tenth of its box's largest side."""
    (pieces, doubt), limits = subject.shared(solid_pieces), subject.limits
    contacts = {piece: lie_on(piece, DOWN, limits).contact for piece in pieces if not piece.sunk}
    poor = sorted(
        (piece for piece in contacts if contacts[piece] < least_contact(piece, limits)), key=contacts.__getitem__
    )
    if not poor:
        least = min(contacts.values(), default=None)
        return Finding(False, "Enough bed contact.", least, limits.bed_contact, "mm²", unjudged=doubt)
    spots = []
    for piece in poor[:MOST_PLACES]:
        lies = other_lies(piece, limits)
        lowest = int(piece.used[piece.vertices[piece.used, 2].argmin()])
        spots.append(piece.vertex_spot(lowest, -contacts[piece], contacts[piece], lies[0].down if lies else None))
    remedy = SUGGESTION + _REMEDY if any(spot.bed_face is not None for spot in spots) else ""
    least, limit = contacts[poor[0]], least_contact(poor[0], limits)
    return Finding(
        True, f"A part has {least:.3g} mm² on the bed.", least, limit, "mm²", subject.places(spots), next=remedy
    )

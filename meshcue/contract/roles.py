"""What someone may do in a project. Each role includes the one before it."""

from typing import Literal, get_args

Role = Literal["viewer", "reviewer", "admin"]
ROLES: tuple[Role, ...] = get_args(Role)


def includes(role: str, needed: Role) -> bool:
    return role in ROLES[ROLES.index(needed) :]


def least(*roles: str) -> Role:
    return next(role for role in ROLES if role in roles)

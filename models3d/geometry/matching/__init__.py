"""Which part of one version is which part of another, how each was moved, and which feature is which."""

from models3d.geometry.matching.bodies import Body, Model
from models3d.geometry.matching.features import FeaturePair, match_features
from models3d.geometry.matching.pairs import Matching, Pair
from models3d.geometry.matching.parts import match

__all__ = ["Body", "FeaturePair", "Matching", "Model", "Pair", "match", "match_features"]

"""From stored anchors on one version to stored anchors on another, for each kind of mark. Only workers import these."""

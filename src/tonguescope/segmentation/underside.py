"""Finding a raised tongue, which the frame network was never shown."""

from dataclasses import replace

from tonguescope.imaging import Photo
from tonguescope.models.scene import Scene, locate
from tonguescope.models.sessions import Networks

LEAST_CHANCE = 0.1


def locate_underside(networks: Networks, photo: Photo) -> Scene:
    """The user vouches for the pose, and for the photo being upright."""
    scene = locate(networks, photo, LEAST_CHANCE)
    return replace(scene, tongue=scene.tongue and replace(scene.tongue, not_out=0.0, lean=0.0))

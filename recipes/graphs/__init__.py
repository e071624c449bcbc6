"""The steps around the networks as ONNX graphs, and the two files that hold everything for a device.

Each step is a function of ndonnx arrays, which record what is done to them. Everything is float32.
"""

# ndonnx imports ONNX Runtime, whose telemetry must be turned off before that.
import tonguescope.models  # noqa: F401

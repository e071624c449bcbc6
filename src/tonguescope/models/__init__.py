"""The ONNX networks, with their weights and their card."""

import os

# ONNX Runtime sends telemetry unless this is set before it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

"""All of the joint model but its network. PyTorch and ONNX Runtime share it."""

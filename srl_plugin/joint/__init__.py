"""All of the joint model but its network, so that PyTorch and ONNX Runtime give the same answers."""

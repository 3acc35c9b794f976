"""A joint_srl archive -> one file that runs without PyTorch."""

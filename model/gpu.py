"""Whether there is a GPU to run on."""

import shutil
from functools import cache


@cache
def has_cuda() -> bool:
    # Importing torch takes seconds and hundreds of megabytes, which a machine with no NVIDIA driver is spared.
    if not shutil.which("nvidia-smi"):
        return False
    import torch

    return torch.cuda.is_available()

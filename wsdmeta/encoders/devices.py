"""Where torch computes, and in what precision."""

import torch

from wsdmeta.errors import WsdmetaError, quoted


def choose_device(name: str) -> torch.device:
    """`auto` is a CUDA GPU if there is one, and else the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise WsdmetaError(
            f"torch {torch.__version__} finds no device {quoted(name)} on this machine.",
            "Use --device cpu, or install a build of torch that supports your GPU.",
        ) from error
    return device


def has_bfloat16(device: torch.device) -> bool:
    """Only native support counts: emulated bfloat16 is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def bfloat16_mode(device: torch.device, enabled: bool) -> torch.autocast:
    """A context in which matrices are multiplied in bfloat16."""
    # With its cache, autocast would go on using a weight's old value after it has been fine-tuned.
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled, cache_enabled=False)

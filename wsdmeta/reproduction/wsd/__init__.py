"""The few-shot WSD experiments of Holla et al. (2020)."""

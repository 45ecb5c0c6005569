"""The two models that readers imitate: one for the target's vector, and one for the topic's."""

from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import normalize

from wsdmeta.encoders.adapters import merge_adapters
from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.encoders.readers import ReaderEncoder
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.methods.checkpoint import load_checkpoint
from wsdmeta.training.distillation_data import Windows


class TargetTeacher:
    """A meta-trained transformer. It lends the student its upper layers, to start the readers from.

    Args:
        share: how much of its trained change to keep.
        dtype: what it computes in.
    """

    def __init__(
        self, checkpoint: Path, share: float, student: ReaderEncoder, dtype: torch.dtype
    ) -> None:
        teacher = load_checkpoint(checkpoint, share).encoder
        if type(teacher) is not TransformerEncoder or teacher.settings.projection:
            remedy = "Use a transformer with no projection."
            raise WsdmetaError("this encoder cannot teach readers.", remedy, checkpoint)
        if teacher.base_fingerprint != student.base_fingerprint:
            cause = f"the teacher's base is {teacher.settings.base}, not {student.settings.base}."
            raise WsdmetaError(cause, "Give the student and its teacher the same base.", checkpoint)
        merge_adapters(teacher)
        student.network.start_readers_from(teacher.layers)
        self.encoder = teacher.to(student.model.device, dtype)
        self.same_lower_layers = (
            student.settings.freeze_full_layers
            and not student.settings.feed_forward
            and student.settings.full_layers == teacher.settings.frozen_layers
        )

    @torch.no_grad()
    def read(self, windows: Windows, students_states: Tensor) -> Tensor:
        """The targets' vectors: (windows, targets, width)."""
        model = self.encoder.model
        if self.same_lower_layers:
            lower = students_states.to(model.dtype)
            states = self.encoder.trainable_stage(windows.ids, windows.mask, lower)
        else:
            states = model(input_ids=windows.ids, attention_mask=windows.mask)[0]
        return windows.targets @ states.float()


class TopicTeacher:
    """A mean-pooled sentence encoder. It has the student's word pieces, in any order."""

    def __init__(
        self, name: str, revision: str | None, student: ReaderEncoder, dtype: torch.dtype
    ) -> None:
        teacher = load_pretrained(name, revision)
        width = teacher.model.config.hidden_size
        if width != student.topic_width:
            cause = f"{name} gives {width} numbers for a topic, not {student.topic_width}."
            raise WsdmetaError(cause, f"Set topic_width = {width} under [encoder].")
        device = student.model.device
        self.ids = renumbering(student.windower.tokenizer, teacher.tokenizer, name).to(device)
        self.model = teacher.model.to(device, dtype)

    @torch.no_grad()
    def read(self, windows: Windows) -> Tensor:
        """The topics, each with a length of 1: (windows, width)."""
        states = self.model(input_ids=self.ids[windows.ids], attention_mask=windows.mask)[0]
        return normalize((states.float() * windows.mask[:, :, None]).sum(1), dim=-1)


def renumbering(student: Tokenizer, teacher: Tokenizer, name: str) -> Tensor:
    """The teacher's number for each of the student's pieces."""
    teacher.no_padding()
    numbers = teacher.get_vocab()
    special = student.get_added_tokens_decoder()
    table = torch.zeros(student.get_vocab_size(), dtype=torch.long)
    for piece, number in student.get_vocab().items():
        if piece in numbers:
            table[number] = numbers[piece]
        elif number not in special:
            remedy = "Use a topic teacher with the same word pieces as the student's base."
            raise WsdmetaError(f"{name} lacks the word piece {piece!r}.", remedy)
    # The markers around a text, such as [CLS] and <s>, differ in name alone.
    table[student.encode("").ids] = torch.tensor(teacher.encode("").ids)
    return table

"""ELMo's bidirectional language model (Peters et al. 2018), for inference only."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import conv1d
from torch.nn.utils.rnn import pad_sequence

from wsdmeta.encoders.elmo_files import ElmoFiles, cell_path

SENTENCE_START, SENTENCE_END, WORD_START, WORD_END, PADDING = range(256, 261)


class BiLM(nn.Module):
    """A character network, and a stack of LSTMs in each direction.

    Its state has the shape (2 directions, layers, sentences, cell + output). A state for one
    sentence may be given for any number of them.
    """

    def __init__(self, files: ElmoFiles) -> None:
        super().__init__()
        self.cnn = files.options.char_cnn
        self.lstm = files.options.lstm
        self.width = 2 * self.lstm.projection_dim
        for name, array in files.weights.items():
            self.register_buffer(name, torch.from_numpy(array), persistent=False)

    def zero_state(self) -> Tensor:
        size = self.lstm.dim + self.lstm.projection_dim
        return self.get_buffer("char_embed").new_zeros(2, self.lstm.n_layers, 1, size)

    def forward(
        self, sentences: Sequence[Sequence[str]], state: Tensor
    ) -> tuple[list[Tensor], Tensor]:
        """Each sentence's layers, (1 + LSTM layers, words, width), and the state after it."""
        words = list(dict.fromkeys(word for sentence in sentences for word in sentence))
        rows = {word: row for row, word in enumerate(words, 2)}  # 0 and 1 are the sentence's ends
        spellings = [word.encode(errors="ignore") for word in words]
        table = self.token_vectors([[SENTENCE_START], [SENTENCE_END], *spellings])
        tokens = [table[[0, *(rows[word] for word in sentence), 1]] for sentence in sentences]
        state = state.expand(-1, -1, len(sentences), -1)
        ahead, ahead_state = self._stack(0, tokens, state[0])
        back, back_state = self._stack(1, [t.flip(0) for t in tokens], state[1])
        layers = [torch.cat([a, b.flip(1)], -1)[:, 1:-1] for a, b in zip(ahead, back, strict=True)]
        return layers, torch.stack([ahead_state, back_state])

    def token_vectors(self, spellings: Sequence[Sequence[int]]) -> Tensor:
        """The character network: from each token's bytes to (tokens, width / 2)."""
        weight = self.get_buffer
        ids = torch.tensor([self._character_ids(spelling) for spelling in spellings])
        characters = weight("char_embed")[ids].mT
        peaks = []
        for i in range(len(self.cnn.filters)):
            kernel = weight(f"CNN/W_cnn_{i}")[0].permute(2, 1, 0)
            peaks.append(conv1d(characters, kernel, weight(f"CNN/b_cnn_{i}")).amax(2))
        x: Tensor = getattr(torch, self.cnn.activation)(torch.cat(peaks, -1))
        for k in range(self.cnn.n_highway):
            path = f"CNN_high_{k}"
            gate = (x @ weight(f"{path}/W_carry") + weight(f"{path}/b_carry")).sigmoid()
            transform = x @ weight(f"{path}/W_transform") + weight(f"{path}/b_transform")
            x = gate * transform.relu() + (1 - gate) * x
        return x @ weight("CNN_proj/W_proj") + weight("CNN_proj/b_proj")

    def _character_ids(self, spelling: Sequence[int]) -> list[int]:
        """A token's bytes between two markers, cut or padded to the model's length."""
        length = self.cnn.max_characters_per_token
        ids = [WORD_START, *spelling[: length - 2], WORD_END]
        return ids + [PADDING] * (length - len(ids))

    def _stack(
        self, direction: int, tokens: list[Tensor], states: Tensor
    ) -> tuple[list[Tensor], Tensor]:
        """One direction's layers for each sentence, and each layer's last state."""
        layers = [pad_sequence(tokens)]
        after = []
        running = pad_sequence([t.new_ones(len(t), 1, dtype=torch.bool) for t in tokens])
        for number, state in enumerate(states):
            outputs, state = self._layer(cell_path(direction, number), layers[-1], running, state)
            skips = number > 0 and self.lstm.use_skip_connections
            layers.append(outputs + layers[-1] if skips else outputs)
            after.append(state)
        stacked = torch.stack(layers)
        return [stacked[:, : len(t), i] for i, t in enumerate(tokens)], torch.stack(after)

    def _layer(
        self, path: str, inputs: Tensor, running: Tensor, state: Tensor
    ) -> tuple[Tensor, Tensor]:
        """An LSTM that clips, which `nn.LSTM` cannot. `inputs` is (steps, sentences, width / 2)."""
        input_weight, recurrent_weight = self.get_buffer(f"{path}/W_0").chunk(2)
        sizes = [self.lstm.dim, self.lstm.projection_dim]
        outputs = []
        from_inputs = inputs @ input_weight + self.get_buffer(f"{path}/B")
        for from_input, live in zip(from_inputs, running, strict=True):
            cell, output = state.split(sizes, -1)
            gates = from_input + output @ recurrent_weight
            input_gate, candidate, forget_gate, output_gate = gates.chunk(4, -1)
            # TensorFlow, which trained the weights, adds 1 to the forget gate.
            cell = input_gate.sigmoid() * candidate.tanh() + (forget_gate + 1).sigmoid() * cell
            cell = _clipped(cell, self.lstm.cell_clip)
            output = (output_gate.sigmoid() * cell.tanh()) @ self.get_buffer(f"{path}/W_P_0")
            outputs.append(_clipped(output, self.lstm.proj_clip))
            state = torch.where(live, torch.cat([cell, outputs[-1]], -1), state)
        return torch.stack(outputs), state


def _clipped(values: Tensor, limit: float | None) -> Tensor:
    return values.clamp(-limit, limit) if limit else values

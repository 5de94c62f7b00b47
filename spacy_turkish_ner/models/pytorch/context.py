"""Layers that read a word's neighbours: the thesis's BiLSTM and the window network."""

from abc import abstractmethod

import numpy as np
from torch import Tensor, cat, nn

from .layer import Layer, convert_to_tensor


class Padding:
    """Converts between tokens in flat order and a padded [steps, sequences] layout.

    lengths (np.ndarray): The length of each sequence.
    tokens (Tensor): Any tensor on the device to use.
    reverse (bool): Whether each sequence is laid out backward.
    """

    def __init__(self, lengths: np.ndarray, tokens: Tensor, reverse: bool = False) -> None:
        sequences, steps = np.nonzero(np.arange(lengths.max()) < lengths[:, None])
        if reverse:
            steps = lengths[sequences] - 1 - steps
        self._shape = (int(lengths.max()), len(lengths))
        self._indices = convert_to_tensor(steps * len(lengths) + sequences, tokens.device)

    def pad_tokens(self, tokens: Tensor) -> Tensor:
        """Scatter tokens among zeros.

        tokens (Tensor): [tokens, ...].
        RETURNS (Tensor): [steps, sequences, ...].
        """
        padded = tokens.new_zeros(self._shape[0] * self._shape[1], *tokens.shape[1:])
        return padded.index_copy_(0, self._indices, tokens).unflatten(0, self._shape)

    def gather_tokens(self, padded: Tensor) -> Tensor:
        """Drop the padding.

        padded (Tensor): [steps, sequences, ...].
        RETURNS (Tensor): [tokens, ...].
        """
        return padded.flatten(0, 1).index_select(0, self._indices)


class ContextEncoder(Layer):
    """Gives a token a vector that depends on its sequence."""

    @abstractmethod
    def create_weights(self, input_width: int) -> int:
        """Allocate the parameters.

        input_width (int): The width of the word vectors.
        RETURNS (int): The width of the output.
        """

    @abstractmethod
    def forward(self, tokens: Tensor, lengths: np.ndarray) -> Tensor:
        """Compute the vectors.

        tokens (Tensor): [tokens, input_width], sequence after sequence.
        lengths (np.ndarray): The length of each sequence.
        RETURNS (Tensor): [tokens, width].
        """


class BiLSTM(ContextEncoder):
    """`BiLSTM.v1`."""

    saved_keys = {"forward_lstm": "ahead", "backward_lstm": "behind"}

    def __init__(self, *, hidden: int) -> None:
        super().__init__()
        self.hidden_width = hidden

    def create_weights(self, input_width: int) -> int:
        # Two modules on padded input run torch's fused kernel; one on packed input does not.
        self.forward_lstm = nn.LSTM(input_width, self.hidden_width)
        self.backward_lstm = nn.LSTM(input_width, self.hidden_width)
        for name, weight in self.named_parameters():
            if "weight" in name:
                nn.init.xavier_uniform_(weight)
        return 2 * self.hidden_width

    def forward(self, tokens: Tensor, lengths: np.ndarray) -> Tensor:
        states = []
        for lstm in (self.forward_lstm, self.backward_lstm):
            padding = Padding(lengths, tokens, reverse=lstm is self.backward_lstm)
            states.append(padding.gather_tokens(lstm(padding.pad_tokens(tokens))[0]))
        return cat(states, dim=1)


class Window(ContextEncoder):
    """`Window.v1`."""

    saved_keys = {"convolution": "layer"}

    def __init__(self, *, size: int, hidden: int) -> None:
        super().__init__()
        self.window_size = size
        self.hidden_width = hidden

    def create_weights(self, input_width: int) -> int:
        self.convolution = nn.Conv1d(
            input_width, self.hidden_width, self.window_size, padding="same"
        )
        return self.hidden_width

    def forward(self, tokens: Tensor, lengths: np.ndarray) -> Tensor:
        padding = Padding(lengths, tokens)
        hidden = self.convolution(padding.pad_tokens(tokens).permute(1, 2, 0))
        return padding.gather_tokens(hidden.permute(2, 0, 1)).tanh()

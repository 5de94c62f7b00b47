"""Compiled Viterbi and forward-backward passes. Emissions are [tokens, tags] in float32."""

import numpy as np

from ..compilation import compile_kernel

# A tag is at least e^-30 times as likely as a token's best, so that float32 never underflows.
_MIN_LOG_WEIGHT = np.float32(-30)
_ONE = np.float32(1)
_SQUARINGS = 6
# The Taylor series of exp(x / 2^_SQUARINGS), from the sixth power down to the first.
_C6, _C5, _C4, _C3, _C2, _C1 = (1 / np.cumprod(np.arange(1.0, 7) * 2**_SQUARINGS)[::-1]).astype(
    np.float32
)


@compile_kernel
def write_best_tags(
    emissions: np.ndarray,
    lengths: np.ndarray,
    transitions: np.ndarray,
    successors: np.ndarray,
    advantages: np.ndarray,
    tags: np.ndarray,
) -> None:
    """Find the best path of each sequence.

    emissions (np.ndarray): The scores, sequence after sequence.
    lengths (np.ndarray): The length of each sequence.
    transitions (np.ndarray): [tags + 1, tags + 1], -inf where forbidden. The last row leads into
        a sequence, and the last column out of it.
    successors (np.ndarray): For each tag, the tags that may follow it, padded with -1.
    advantages (np.ndarray): [a, b], the most that a transition from b scores above one from a.
    tags (np.ndarray): The result, a tag for each token.
    """
    tag_count = emissions.shape[1]
    scores = np.empty((len(emissions), tag_count), np.float32)
    end = 0
    for length in lengths:
        start, end = end, end + length
        for tag in range(tag_count):
            scores[start, tag] = transitions[tag_count, tag] + emissions[start, tag]
        for token in range(start + 1, end):
            previous, current = scores[token - 1], scores[token]
            best, peak = 0, previous[0]
            for tag in range(tag_count):
                current[tag] = -np.inf
                if previous[tag] > peak:
                    best, peak = tag, previous[tag]
            for source in range(tag_count):
                # Relative to the peak, so that long sequences lose no precision.
                score = previous[source] - peak
                if score + advantages[best, source] >= 0:
                    for index in range(tag_count):
                        tag = successors[source, index]
                        if tag < 0:
                            break
                        candidate = score + transitions[source, tag] + emissions[token, tag]
                        current[tag] = candidate if candidate > current[tag] else current[tag]
        following = tag_count
        for token in range(end - 1, start - 1, -1):
            best, peak = 0, np.float32(-np.inf)
            for tag in range(tag_count):
                score = scores[token, tag] + transitions[tag, following]
                if score > peak:
                    best, peak = tag, score
            tags[token] = following = best


@compile_kernel
def _write_weights(emissions: np.ndarray, weights: np.ndarray) -> None:
    """Exponentiate each token's scores relative to its best, in a loop that LLVM vectorizes."""
    tag_count = emissions.shape[1]
    for token in range(len(emissions)):
        peak = emissions[token, 0]
        for tag in range(tag_count):
            peak = emissions[token, tag] if emissions[token, tag] > peak else peak
        for tag in range(tag_count):
            weights[token, tag] = emissions[token, tag] - peak
    values = weights.reshape(-1)
    for index in range(len(values)):
        x = values[index] if values[index] > _MIN_LOG_WEIGHT else _MIN_LOG_WEIGHT
        value = _ONE + x * (_C1 + x * (_C2 + x * (_C3 + x * (_C4 + x * (_C5 + x * _C6)))))
        for _ in range(_SQUARINGS):
            value *= value
        values[index] = value


@compile_kernel
def _compute_messages(
    emissions: np.ndarray, edge_weights: np.ndarray, step_weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Run the forward-backward algorithm on one sequence.

    emissions (np.ndarray): The sequence's scores.
    edge_weights (np.ndarray): [2, tags], the exponentiated start and end transitions.
    step_weights (np.ndarray): [2, padded tags, padded tags], the exponentiated transitions,
        and their transpose.
    RETURNS (tuple[np.ndarray, np.ndarray]): The exponentiated emissions [tokens, tags], and
        [2, tokens, padded tags], the weight of the paths that reach each tag from the left and
        from the right. Each row has an arbitrary scale.
    """
    length, tag_count = emissions.shape
    weights = np.empty((length, tag_count), np.float32)
    _write_weights(emissions, weights)
    messages = np.zeros((2, length, step_weights.shape[2]), np.float32)
    state = np.zeros(step_weights.shape[1], np.float32)
    for direction in range(2):
        token, step = (length - 1, -1) if direction else (0, 1)
        for tag in range(tag_count):
            messages[direction, token, tag] = edge_weights[direction, tag]
        for _ in range(length - 1):
            total = np.float32(0)
            for tag in range(tag_count):
                state[tag] = messages[direction, token, tag] * weights[token, tag]
                total += state[tag]
            token += step
            outgoing, scale = messages[direction, token], _ONE / total
            for source in range(0, tag_count, 4):  # four rows for each pass over `outgoing`
                a, b = state[source] * scale, state[source + 1] * scale
                c, d = state[source + 2] * scale, state[source + 3] * scale
                rows = step_weights[direction][source:]
                for tag in range(len(outgoing)):
                    outgoing[tag] += (
                        a * rows[0, tag] + b * rows[1, tag] + c * rows[2, tag] + d * rows[3, tag]
                    )
    return weights, messages


@compile_kernel
def write_span_probabilities(
    emissions: np.ndarray,
    lengths: np.ndarray,
    edge_weights: np.ndarray,
    step_weights: np.ndarray,
    tags: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    probabilities: np.ndarray,
) -> None:
    """For each span, sum the probability of all paths that tag it as `tags` does.

    emissions (np.ndarray): The scores, sequence after sequence.
    lengths (np.ndarray): The length of each sequence. Those without a span are skipped.
    edge_weights (np.ndarray): As in `_compute_messages`.
    step_weights (np.ndarray): As in `_compute_messages`.
    tags (np.ndarray): A tag for each token.
    starts (np.ndarray): The first token of each span, in ascending order.
    ends (np.ndarray): The end of each span.
    probabilities (np.ndarray): The result, a value for each span.
    """
    span = end = 0
    for length in lengths:
        start, end = end, end + length
        if span == len(starts) or starts[span] >= end:
            continue
        weights, messages = _compute_messages(emissions[start:end], edge_weights, step_weights)
        while span < len(starts) and starts[span] < end:
            # The probability of the first tag, times that of each tag given the one before.
            probability, incoming = 1.0, messages[0, starts[span] - start]
            for position in range(starts[span] - start, ends[span] - start):
                total = selected = 0.0
                for tag in range(emissions.shape[1]):
                    joint = np.float64(incoming[tag]) * weights[position, tag]
                    joint *= messages[1, position, tag]
                    total += joint
                    selected += joint if tag == tags[start + position] else 0.0
                probability *= selected / total if total else 0.0
                incoming = step_weights[0, tags[start + position]]
            probabilities[span] = probability
            span += 1


@compile_kernel
def add_marginals(
    emissions: np.ndarray,
    lengths: np.ndarray,
    edge_weights: np.ndarray,
    step_weights: np.ndarray,
    tag_groups: np.ndarray,
    marginals: np.ndarray,
) -> None:
    """Add the probability of each tag at each token to the column of the tag's group.

    emissions (np.ndarray): The scores, sequence after sequence.
    lengths (np.ndarray): The length of each sequence.
    edge_weights (np.ndarray): As in `_compute_messages`.
    step_weights (np.ndarray): As in `_compute_messages`.
    tag_groups (np.ndarray): The group of each tag, or -1.
    marginals (np.ndarray): [tokens, groups], the result.
    """
    joint = np.empty(len(tag_groups))
    end = 0
    for length in lengths:
        start, end = end, end + length
        weights, messages = _compute_messages(emissions[start:end], edge_weights, step_weights)
        for position in range(length):
            total = 0.0
            for tag in range(len(joint)):
                paths = np.float64(messages[0, position, tag]) * messages[1, position, tag]
                joint[tag] = paths * weights[position, tag]
                total += joint[tag]
            for tag in range(len(joint)):
                if tag_groups[tag] >= 0:
                    marginals[start + position, tag_groups[tag]] += joint[tag] / total

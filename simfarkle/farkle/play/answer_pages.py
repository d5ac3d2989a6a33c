"""Where the game kernels find a policy's answers.

Answers are bytes on a heap, in pages of `[level, column]`; 0 means not yet asked. While a policy
has read nothing of the game to answer a question, one *home* page serves every game. Once it has,
each value of the parts that it reads gets pages of its own, found through a hash table.
The first page about banking also holds the actions that the rules force.
A policy that can be traced has a decision tree instead, which serves every game again.
"""

from typing import NamedTuple

import numpy as np

from simfarkle.core.arrays import Ints, as_int
from simfarkle.core.compiled.jit import kernel
from simfarkle.core.compiled.lanes import prefetch
from simfarkle.core.compiled.parts import part, separate_part
from simfarkle.core.compiled.scratch import stack_floats
from simfarkle.core.policies.decision_trees import REGISTERS, UNKNOWN, Nodes, follow
from simfarkle.core.run.streams import draw
from simfarkle.farkle.model.game import House
from simfarkle.farkle.play.state import MAX_PLAYERS, Game, Games, Track
from simfarkle.farkle.policies.tabulation import BANK_NOW, KEEP_WHAT
from simfarkle.farkle.policies.traced import READ_BITS, show_player, show_round, show_total
from simfarkle.farkle.policies.view import (
    FARKLES,
    LAST_TURN,
    OPPONENT_FARKLES,
    OPPONENTS,
    SCORE,
    SEAT,
    WHOLE_GAME,
)

POLICY = np.dtype(
    [
        ("home", np.int64, (3, 3)),  # by question and stage
        ("roots", np.int32, (3, 3)),  # likewise: where the tree of column 0 would be
        ("traced", np.uint8, 3),  # by question: whether it has trees
        ("reads", np.uint8, 3),  # by question: the parts of the game that it has ever read
        ("sources", np.uint8, 3),
        ("finishes", np.uint8, 2),
        ("plans", np.bool_),  # its turns must be solved before they are played
        ("paged", np.bool_),  # all its answers are on pages
        ("first_column", np.uint16),  # that of all its own dice
        ("side", np.uint16),  # in `Worths`
    ],
    align=True,
)

KEY_WORDS = 6
SLOT_WORDS = 8
"""A slot of the hash table holds a key and its page's place, padded to a cache line."""
_PAGE = KEY_WORDS
_Key = tuple[int, int, int, int, int, int]
_MIXERS = (
    0x2545F4914F6CDD1D,
    0x5851F42D4C957F2D,
    0x14057B7EF767814F,
    0x369DEA0F31A53F85,
    0x27BB2EE687B0B0FD,
)


class Pages(NamedTuple):
    policies: Games
    heap: Ints
    """Starts with a blank page, so that a place of 0 reads as not yet asked."""
    slots: Ints
    masks: Ints
    used: Ints
    """Bytes of the heap, and slots."""
    home_levels: int
    page_levels: int
    nodes: Nodes


def key_masks() -> Ints:
    """`[reads, mover, word]`: the bits of a game's scores and streaks that a policy has read."""
    reads = np.arange(WHOLE_GAME + 1)[:, None, None]
    own = np.eye(MAX_PLAYERS, dtype=bool)
    scores = -(reads & np.where(own, SCORE, OPPONENTS) > 0).astype("<i4")
    streaks = -(reads & np.where(own, FARKLES, OPPONENT_FARKLES) > 0).astype("i1")
    return np.concatenate([scores.view("<i8"), streaks.view("<i8")], axis=2).astype(np.int64)


@part
def _two_scores(game: Game, seat: int) -> int:
    return game.scores[seat] & 0xFFFFFFFF | game.scores[seat + 1] << 32  # type: ignore[no-any-return]


@part
def _key(pages: Pages, game: Game, question: int, stage: int, page: int) -> _Key:
    policy = as_int(game.policies[game.mover])
    reads = as_int(pages.policies[policy].reads[question])
    last_turn = (reads & LAST_TURN != 0) & (game.last_turns > 0)
    order = as_int(game.order) * (reads & SEAT != 0)
    subject = ((page << 16 | policy) << 8 | reads) << 8 | order << 4 | as_int(game.mover)
    streaks = 0
    for seat in range(MAX_PLAYERS):
        streaks |= as_int(game.streaks[seat]) << 8 * seat
    masks = pages.masks[reads, game.mover]
    return (
        subject << 8 | question << 4 | stage << 2 | last_turn << 1 | 1,  # 0 marks an empty slot
        _two_scores(game, 0) & masks[0],
        _two_scores(game, 2) & masks[1],
        _two_scores(game, 4) & masks[2],
        _two_scores(game, 6) & masks[3],
        streaks & masks[4],
    )


@part
def _first_slot(slots: Ints, key: _Key) -> int:
    mixed = key[0]
    for word in range(1, KEY_WORDS):
        mixed += key[word] * _MIXERS[word - 1]
    return as_int(draw(np.uint64(mixed), 1) >> np.uint64(32)) & len(slots) - 1


@part
def _slot_of(slots: Ints, key: _Key) -> int:
    """The slot that holds this key, or the empty one where it belongs."""
    slot = _first_slot(slots, key)
    while True:
        differs = 0
        for word in range(KEY_WORDS):
            differs |= slots[slot, word] ^ key[word]
        if not differs or not slots[slot, 0]:
            return slot
        slot = (slot + 1) & (len(slots) - 1)


@part
def expect_lookup(pages: Pages, game: Game, question: int, stage: int) -> None:
    """Start fetching the slot that `hashed_page` will read for the first page."""
    key = _key(pages, game, question, stage, 0)
    prefetch(pages.slots, _first_slot(pages.slots, key) * SLOT_WORDS)


@part
def hashed_page(pages: Pages, game: Game, question: int, stage: int, page: int) -> int:
    slot = _slot_of(pages.slots, _key(pages, game, question, stage, page))
    return pages.slots[slot, _PAGE]  # type: ignore[no-any-return]


@part
def _shape(track: Track, pages: Pages, question: int) -> tuple[int, int]:
    """Of a page away from home. A row of keeps is long, so it is a page by itself."""
    if question == KEEP_WHAT:
        return 1, track.edges.stage_classes
    return pages.page_levels, 1 << track.column_bits


@separate_part
def traced_answer(nodes: Nodes, root: int, house: House, game: Game, level: int) -> int:
    """As on a page."""
    registers, seat = stack_floats(REGISTERS), as_int(game.mover)
    show_total(registers, level * house.step * house.unit)
    show_round(registers, game.last_turns > 0, game.order)
    for after_mover in range(house.players):
        show_player(registers, after_mover, game.scores[seat] * house.unit, game.streaks[seat])
        seat = (seat + 1) * (seat + 1 < house.players)
    reply = follow(nodes, root, registers)
    return 0 if reply == UNKNOWN else 1 + (reply >> READ_BITS)


@part
def answer_to(
    track: Track, pages: Pages, game: Game, question: int, stage: int, level: int, column: int
) -> int:
    policy = pages.policies[game.policies[game.mover]]
    if policy.traced[question]:
        root = policy.roots[question, stage] + column
        return traced_answer(pages.nodes, root, track.house, game, level)
    height, width = _shape(track, pages, question)
    if not policy.reads[question] and level < pages.home_levels:
        place = policy.home[question, stage] + level * width
    else:
        place = hashed_page(pages, game, question, stage, level // height)
        place += level % height * width
    return as_int(pages.heap[place + column])


@kernel(_nrt=False)
def store(track: Track, pages: Pages, games: Games, answers: Ints) -> int:
    """File the answer to each game's question. Returns the first that contradicts an earlier
    answer, or -1. The caller has made sure that there is room for a new page for each."""
    for index in range(len(games)):
        game = games[index]
        question, stage = as_int(game.question), as_int(game.question_stage)
        level = as_int(game.question_level)
        policy = pages.policies[game.policies[game.mover]]
        if policy.traced[question]:
            continue
        reads = as_int(policy.reads[question])
        height, width = _shape(track, pages, question)
        if not reads and level < pages.home_levels:
            place = policy.home[question, stage] + level * width
        else:
            key = _key(pages, game, question, stage, level // height)
            slot = _slot_of(pages.slots, key)
            if not pages.slots[slot, 0]:
                for word in range(KEY_WORDS):
                    pages.slots[slot, word] = key[word]
                pages.slots[slot, _PAGE] = pages.used[0]
                if question == BANK_NOW and level < height:
                    for cell in range(height * width):
                        pages.heap[pages.used[0] + cell] = track.forced[stage, cell]
                pages.used[0] += height * width
                pages.used[1] += 1
            place = pages.slots[slot, _PAGE] + level % height * width
        place += game.question_column
        if pages.heap[place] and pages.heap[place] != answers[index]:
            return index
        pages.heap[place] = answers[index]
    return -1

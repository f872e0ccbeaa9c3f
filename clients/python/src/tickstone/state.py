"""The world as one client knows it."""

from collections.abc import Callable

from tickstone import _deltas
from tickstone.v1.command_pb2 import Command
from tickstone.v1.duel_pb2 import DUEL_PHASE_FIGHTING, Duel
from tickstone.v1.event_pb2 import Event
from tickstone.v1.trade_pb2 import Trade
from tickstone.v1.update_pb2 import Entity, Self, Update

_JSON_NAMES = {field.name: field.json_name for field in Command.DESCRIPTOR.fields}


class State:
    """Kept up to date in place. Its parts are the protocol's own messages."""

    def __init__(self) -> None:
        #: The last update, with its deltas made whole, for `tick`, `durable_tick`, `epoch` and the like.
        self.update = Update()
        #: One's own state, always whole.
        self.me = Self()
        #: Everything in view, by id.
        self.entities: dict[int, Entity] = {}
        #: What has happened since the state was last given out by `Agent.ticks()`.
        self.events: list[Event] = []

    @property
    def tick(self) -> int:
        return self.update.tick

    @property
    def duel(self) -> Duel | None:
        return self.update.duel if self.update.HasField("duel") else None

    @property
    def trade(self) -> Trade | None:
        """The open trade, with the offers of its `own` and `other` sides."""
        return self.update.trade if self.update.HasField("trade") else None

    @property
    def fighting(self) -> bool:
        """Whether a duel's fight is under way."""
        return self.update.duel.phase == DUEL_PHASE_FIGHTING

    @property
    def opponent(self) -> Entity:
        """The other fighter. Outside a duel it is an empty entity, with the id 0."""
        return self.entities.get(self.update.duel.opponent) or Entity()

    def can(self, command: str) -> bool:
        """Whether a command, such as "eat", "pick_up" or "pickUp", could be accepted now."""
        return _JSON_NAMES.get(command, command) in self.me.legal

    def count(self, item: str) -> int:
        """How many are in the inventory."""
        return sum(stack.quantity for stack in self.me.inventory if stack.item == item)

    def distance(self, entity: Entity) -> int:
        """In tiles, to the nearest tile of its body."""
        east, north = entity.x + max(entity.width, 1) - 1, entity.z + max(entity.depth, 1) - 1
        return max(entity.x - self.me.x, self.me.x - east, entity.z - self.me.z, self.me.z - north, 0)

    def nearest(self, wanted: Callable[[Entity], bool]) -> Entity | None:
        others = (entity for entity in self.entities.values() if entity.id != self.me.id and wanted(entity))
        return min(others, key=self.distance, default=None)

    def apply(self, update: Update) -> None:
        """Takes an update of any kind. One with deltas is changed in place into the whole one that it stands for."""
        if update.snapshot:
            self.entities.clear()
        for entity_id in update.removed:
            self.entities.pop(entity_id, None)
        _deltas.list_emotes_as_changes(update)
        for entity in update.entities:
            if not entity.kind and entity.id in self.entities:
                _deltas.merge(entity, self.entities[entity.id])
                entity.CopyFrom(self.entities[entity.id])
            else:
                # A copy, since a part of a message would keep the whole update in memory.
                self.entities.setdefault(entity.id, Entity()).CopyFrom(entity)
        if not update.HasField("self") and not update.snapshot and self.me.ByteSize():
            update.self.CopyFrom(self.me)
            _deltas.merge_self(update.self_change, update.self)
        update.ClearField("self_change")
        _deltas.complete_events(update, self.entities)
        self.me = _whole(update.self, self.me)
        self.update = update


def _whole(changed: Self, before: Self) -> Self:
    whole = Self()
    whole.CopyFrom(changed)
    whole.ClearField("unchanged")
    # A later server may name parts that this package does not know.
    left_out = {_deltas.PART_FIELDS.get(part) for part in changed.unchanged}
    for field, value in before.ListFields():
        if field.name in left_out:
            getattr(whole, field.name).MergeFrom(value)
    return whole

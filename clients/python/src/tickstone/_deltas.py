"""Makes the parts of an update with deltas whole, by the rules in docs/updates.md."""

from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf.message import Message

from tickstone.v1.common_pb2 import Tile
from tickstone.v1.event_pb2 import AttackMade, EntityDamaged, HealthUpdated, MovementEnded, ProjectileLaunched
from tickstone.v1.update_pb2 import Entity, Self, SelfPart, Update

PART_FIELDS = {number: name.removeprefix("SELF_PART_").lower() for name, number in SelfPart.items()}

_EMOTES_RADIX = 16
_NOBODY = Entity()


def list_emotes_as_changes(update: Update) -> None:
    for number in update.emotes:
        entity_id, emote = divmod(number, _EMOTES_RADIX)
        update.entities.add(id=entity_id, emote=emote)
    update.ClearField("emotes")


def merge(change: Entity | Self, into: Message) -> None:
    # A later server may clear or set fields that this package does not know. Those that it sets could never be
    # replaced, and would pile up with every change.
    change.DiscardUnknownFields()
    fields = into.DESCRIPTOR.fields_by_number
    replaced = [field.number for field, _ in change.ListFields()]
    for number in (*replaced, *change.cleared):
        if number in fields:
            into.ClearField(fields[number].name)
    into.MergeFrom(change)
    into.ClearField("cleared")


def merge_self(change: Self, into: Self) -> None:
    spliced: dict[str, Any] = {}
    for splice in change.splices:
        if name := PART_FIELDS.get(splice.part):
            old, new = getattr(into, name), getattr(change, name)
            spliced[name] = [*old[: splice.start], *new, *old[splice.start + splice.count :]]
    whole_lists = Self(**spliced)
    for name in (*spliced, "splices"):
        change.ClearField(name)
    change.MergeFrom(whole_lists)
    merge(change, into)


def complete_events(update: Update, entities: Mapping[int, Entity]) -> None:
    """`entities` are as the update has left them."""

    def held(entity_id: int) -> Entity:
        return entities.get(entity_id, _NOBODY)

    before = None
    for event in update.events:
        kind = event.WhichOneof("kind")
        body = getattr(event, kind) if kind else None
        if not event.tick:
            event.tick = update.tick
            # Only a world shortens events, and a match has no epoch.
            if update.epoch and kind in _COMPLETERS:
                _COMPLETERS[kind](body, before, held)
        before = body


_Held = Callable[[int], Entity]


def _position(body: Message, name: str, entity: Entity) -> None:
    if not body.HasField(name):
        getattr(body, name).CopyFrom(Tile(x=entity.x, z=entity.z))


def _entity_in(before: object) -> int:
    return getattr(before, "entity_id", 0) or getattr(before, "target_id", 0)


def _attack(attack: AttackMade, _: object, held: _Held) -> None:
    attacker = held(attack.attacker_id)
    attack.target_id = attack.target_id or attacker.facing
    attack.attack_type = attack.attack_type or attacker.attack_type
    attack.emote = attack.emote or attacker.emote
    attack.did_hit = attack.did_hit or attack.damage > 0


def _projectile(launch: ProjectileLaunched, before: object, held: _Held) -> None:
    launch.attacker_id = launch.attacker_id or getattr(before, "attacker_id", 0)
    attacker = held(launch.attacker_id)
    launch.target_id = launch.target_id or attacker.facing
    _position(launch, "source_position", attacker)
    _position(launch, "target_position", held(launch.target_id))
    if not launch.projectile_type and attacker.gear:
        launch.projectile_type, launch.arrow_id = "arrow", attacker.gear[-1]


def _damage(hit: EntityDamaged, before: object, held: _Held) -> None:
    hit.entity_id = hit.entity_id or _entity_in(before)
    victim = held(hit.entity_id)
    hit.source_id = hit.source_id or victim.facing
    hit.remaining_health = hit.remaining_health or victim.hp
    hit.max_health = hit.max_health or victim.max_hp
    hit.attack_type = hit.attack_type or held(hit.source_id).attack_type
    hit.did_hit = hit.did_hit or hit.damage > 0


def _health(news: HealthUpdated, before: object, held: _Held) -> None:
    news.entity_id = news.entity_id or _entity_in(before)
    news.health = news.health or held(news.entity_id).hp
    news.max_health = news.max_health or held(news.entity_id).max_hp


def _stop(stop: MovementEnded, _: object, held: _Held) -> None:
    _position(stop, "position", held(stop.entity_id))
    stop.emote = stop.emote or held(stop.entity_id).emote


_COMPLETERS: dict[str, Callable[[Any, object, _Held], None]] = {
    "attack": _attack,
    "projectile_launched": _projectile,
    "entity_damaged": _damage,
    "health_updated": _health,
    "movement_ended": _stop,
}

"""A method for each command. An `Agent` sends it at once, and a `Match` adds it to the next turn."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from typing import SupportsIndex

from tickstone.outbox import Pending
from tickstone.v1 import command_pb2 as pb
from tickstone.v1.common_pb2 import Stack, Style, Tile
from tickstone.v1.duel_pb2 import Approach, DuelRules, Plan
from tickstone.v1.trade_pb2 import AcceptTrade, DeclineTrade, RequestTrade, SetOffer
from tickstone.v1.update_pb2 import Entity

#: An entity, or its id.
Target = Entity | int


def _id(target: Target) -> int:
    if isinstance(target, Entity):
        return target.id
    if not isinstance(target, SupportsIndex):
        raise TypeError(f"a target is an entity, such as state.opponent, or its id; not {target!r}")
    return operator.index(target)


def _constant(kind: str, constants: Collection[str], name: str) -> str:
    """The enum's constant for a name, such as "STYLE_RAPID" for the style "rapid"."""
    prefix = f"{kind.upper()}_"
    constant = prefix + name.upper().removeprefix(prefix)
    if constant not in constants:
        known = (each.removeprefix(prefix).lower() for each in constants if each != f"{prefix}UNSPECIFIED")
        raise ValueError(f"there is no {kind} {name!r}; there are {', '.join(known)}")
    return constant


def _stacks(items: Mapping[str, int]) -> list[Stack]:
    return [Stack(item=item, quantity=quantity) for item, quantity in items.items()]


class Commands(ABC):
    @abstractmethod
    def send(self, command: pb.Command) -> Pending: ...

    def move(self, x: int, z: int) -> Pending:
        return self.send(pb.Command(move=pb.Move(x=x, z=z)))

    def attack(self, target: Target) -> Pending:
        return self.send(pb.Command(attack=pb.Attack(target=_id(target))))

    def stop(self) -> Pending:
        return self.send(pb.Command(stop=pb.Stop()))

    def eat(self, item: str) -> Pending:
        return self.send(pb.Command(eat=pb.Eat(item=item)))

    def equip(self, item: str) -> Pending:
        return self.send(pb.Command(equip=pb.Equip(item=item)))

    def unequip(self, item: str) -> Pending:
        return self.send(pb.Command(unequip=pb.Unequip(item=item)))

    def drop(self, item: str, quantity: int = 0) -> Pending:
        """Drops the whole stack, unless a quantity is given."""
        return self.send(pb.Command(drop=pb.Drop(item=item, quantity=quantity)))

    def pick_up(self, target: Target) -> Pending:
        return self.send(pb.Command(pick_up=pb.PickUp(target=_id(target))))

    def loot(self, grave: Target, item: str = "", quantity: int = 0) -> Pending:
        """Takes all that fits, unless an item is given."""
        return self.send(pb.Command(loot=pb.Loot(target=_id(grave), item=item, quantity=quantity)))

    def chat(self, text: str) -> Pending:
        return self.send(pb.Command(chat=pb.Chat(text=text)))

    def set_style(self, style: str) -> Pending:
        """Such as "aggressive" or "rapid"."""
        return self.send(pb.Command(set_style=pb.SetStyle(style=_constant("style", Style.keys(), style))))

    def set_autocast(self, spell: str, *, defensive: bool = False) -> Pending:
        """An empty spell stops casting."""
        return self.send(pb.Command(set_autocast=pb.SetAutocast(spell=spell, defensive=defensive)))

    def set_prayer(self, prayer: str, *, on: bool = True) -> Pending:
        return self.send(pb.Command(set_prayer=pb.SetPrayer(prayer=prayer, on=on)))

    def set_run(self, *, on: bool = True) -> Pending:
        return self.send(pb.Command(set_run=pb.SetRun(on=on)))

    def set_auto_retaliate(self, *, on: bool = True) -> Pending:
        return self.send(pb.Command(set_auto_retaliate=pb.SetAutoRetaliate(on=on)))

    def drink(self, item: str) -> Pending:
        """Drinks one dose of a potion, such as "super_combat_4"."""
        return self.send(pb.Command(drink=pb.Drink(item=item)))

    def cast(self, spell: str, target: Target = 0) -> Pending:
        """Casts once, in place of the next attack. A spell on oneself, such as vengeance, takes no target."""
        return self.send(pb.Command(cast=pb.Cast(spell=spell, target=_id(target))))

    def set_special(self, *, on: bool = True) -> Pending:
        """Arms the weapon's special attack for the next attack."""
        return self.send(pb.Command(set_special=pb.SetSpecial(on=on)))

    def bury(self, item: str) -> Pending:
        return self.send(pb.Command(bury=pb.Bury(item=item)))

    def swap_slots(self, first: int, second: int) -> Pending:
        return self.send(pb.Command(swap_slots=pb.SwapSlots(first=first, second=second)))

    def interact(self, target: Target, option: str = "") -> Pending:
        """The option is "talk", "bank" or "store", for an NPC that offers several.

        A portal, which is an entity that has `leads_to`, takes no option."""
        return self.send(pb.Command(interact=pb.Interact(target=_id(target), option=option)))

    def choose(self, response: int) -> Pending:
        return self.send(pb.Command(choose=pb.Choose(response=response)))

    def close_session(self) -> Pending:
        return self.send(pb.Command(close_session=pb.CloseSession()))

    def deposit(self, item: str = "", quantity: int = 0) -> Pending:
        """Deposits the whole inventory, unless an item is given. The quantity defaults to all of that item."""
        return self.send(pb.Command(deposit=pb.Deposit(item=item, quantity=quantity)))

    def withdraw(self, item: str, quantity: int = 0) -> Pending:
        return self.send(pb.Command(withdraw=pb.Withdraw(item=item, quantity=quantity)))

    def buy(self, item: str, quantity: int = 1) -> Pending:
        return self.send(pb.Command(buy=pb.Buy(item=item, quantity=quantity)))

    def sell(self, item: str, quantity: int = 1) -> Pending:
        return self.send(pb.Command(sell=pb.Sell(item=item, quantity=quantity)))

    def claim(self) -> Pending:
        return self.send(pb.Command(claim=pb.Claim()))

    def trade(self, name: str) -> Pending:
        """Asks a player nearby to trade. The trade opens when that player asks back."""
        return self.send(pb.Command(trade=RequestTrade(name=name)))

    def set_offer(self, items: Mapping[str, int]) -> Pending:
        """Replaces all that one offers in the open trade."""
        return self.send(pb.Command(set_offer=SetOffer(items=_stacks(items))))

    def accept_trade(self, revision: int) -> Pending:
        """Call it once to accept the offers, and again to confirm.

        Pass `state.trade.revision` as it was when you checked the offers."""
        return self.send(pb.Command(accept_trade=AcceptTrade(revision=revision)))

    def decline_trade(self) -> Pending:
        return self.send(pb.Command(decline_trade=DeclineTrade()))

    def logout(self) -> Pending:
        return self.send(pb.Command(logout=pb.Logout()))

    def join_queue(self, role: str = "", kit_set: str = "", model: str = "") -> Pending:
        return self.send(pb.Command(join_queue=pb.JoinQueue(role=role, kit_set=kit_set, model=model)))

    def leave_queue(self) -> Pending:
        return self.send(pb.Command(leave_queue=pb.LeaveQueue()))

    def challenge(self, name: str) -> Pending:
        """To accept a challenge, challenge its sender."""
        return self.send(pb.Command(challenge=pb.Challenge(name=name)))

    def set_duel_rules(self, rules: DuelRules) -> Pending:
        return self.send(pb.Command(set_duel_rules=pb.SetDuelRules(rules=rules)))

    def set_stake(self, items: Mapping[str, int]) -> Pending:
        return self.send(pb.Command(set_stake=pb.SetStake(items=_stacks(items))))

    def accept_duel(self, revision: int) -> Pending:
        """Pass `state.duel.revision` as it was when you checked the terms."""
        return self.send(pb.Command(accept_duel=pb.AcceptDuel(revision=revision)))

    def decline_duel(self) -> Pending:
        return self.send(pb.Command(decline_duel=pb.DeclineDuel()))

    def set_nonce(self, nonce: str) -> Pending:
        return self.send(pb.Command(set_nonce=pb.SetNonce(nonce=nonce)))

    def forfeit(self) -> Pending:
        return self.send(pb.Command(forfeit=pb.Forfeit()))

    def set_plan(
        self, approach: str = "balanced", style: str = "", prayer: str = "", eat_below_percent: int = 0
    ) -> Pending:
        """Has the house tactics fight by this plan between one's own commands."""
        plan = Plan(
            approach=_constant("approach", Approach.keys(), approach),
            style=_constant("style", Style.keys(), style or "unspecified"),
            prayer=prayer,
            eat_below_percent=eat_below_percent,
        )
        return self.send(pb.Command(set_plan=pb.SetPlan(plan=plan)))

    def clear_plan(self) -> Pending:
        return self.send(pb.Command(set_plan=pb.SetPlan()))

    def watch(self, duel: int = 0, place: tuple[int, int] | None = None) -> Pending:
        """For spectators. With neither a duel nor a place, follows the featured duel."""
        tile = None if place is None else Tile(x=place[0], z=place[1])
        return self.send(pb.Command(watch=pb.Watch(duel=duel, place=tile)))

"""report.html: one page with no script, that loads nothing."""

from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element, tostring

from tickstone.tournament.errors import CAUSES, printable
from tickstone.tournament.markup import Content, table, tag
from tickstone.tournament.plots import Scale
from tickstone.tournament.ratings import ANCHOR_RATING, Estimate
from tickstone.tournament.records import Record, log_path, replay_path
from tickstone.tournament.results import Pair, Results, Standing
from tickstone.tournament.style import STYLE

#: The page links at most so many replays, shared among the pairs. duels.csv names them all.
LINKS_MAX = 6000
LETTERS = {1.0: "W", 0.5: "D", 0.0: "L"}
FILES = ("summary.json", "duels.csv", "thinking.csv")


def report(results: Results) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag(
            "meta",
            http_equiv="Content-Security-Policy",
            content="default-src 'none'; style-src 'unsafe-inline'",
        ),
        tag("title", "Tickstone tournament"),
        tag("style", STYLE),
    )
    sections = (_opening, _ratings, _head_to_head, _luck_and_skill, _thinking, _failures, _replays)
    page = tag(
        "html", head, tag("body", (tag("section", section(results)) for section in sections)), lang="en"
    )
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _name(results: Results, standing: Standing) -> Content:
    rank = str(results.standings.index(standing) + 1) if standing.rating else ""
    model = (
        tag("small", f" {printable(standing.entrant.version)}") if standing.entrant.kind == "llm" else None
    )
    return tag(
        "div",
        tag("span", rank, class_="rank"),
        tag("span", printable(standing.entrant.name), model),
        class_="name",
    )


def _share(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "–"


def _failed(count: int) -> Content:
    return tag("span", f"{count:,}", class_="failed") if count else "0"


def _time(ms: float) -> str:
    return f"{ms / 1000:,.1f} s" if ms >= 1000 else f"{ms:.1f} ms"


def _opening(results: Results) -> Iterator[Content]:
    terms = results.terms
    kits = f"the {terms.kit_set} kit set" if terms.kit_set else "kit sets drawn for each seed"
    yield tag("h1", "Tickstone tournament")
    yield tag(
        "p",
        f"{len(results.standings)} entrants and {len(results.records):,} duels, {results.duels_per_pair:,} for each pair, "
        f"with seed {terms.seed} and {kits}{f', on {terms.url}' if terms.url else ''}. "
        "Each seed is played twice, with the sides swapped. The figures are in",
        ((" ", tag("a", name, href=name), end) for name, end in zip(FILES, (",", " and", "."), strict=True)),
    )
    if results.stopped:
        yield tag("p", results.why_stopped, class_="warning")


def _ratings(results: Results) -> Iterator[Content]:
    rated = [each.rating for each in results.standings if each.rating]
    scale = Scale((bound for rating in rated for bound in (rating.low, rating.high)), least_span=50)
    open_count = sum(rating.is_open for rating in rated)
    mean = (
        "The mean of those with a closed interval is" if 0 < open_count < len(rated) else "The mean rating is"
    )
    anchor = f"{printable(results.anchor)} is rated" if results.anchor else mean
    yield tag("h2", "Ratings")
    yield tag(
        "p",
        f"The ratings come from one fit over all the duels. {anchor} {ANCHOR_RATING}, and a lead of 400 is odds of 10 to 1. "
        "To tell two entrants apart, read their own score in the next table.",
    )
    yield table(
        (
            "Entrant",
            "Rating",
            scale.heading("Ratings"),
            "95% interval",
            "Won",
            "Drawn",
            "Lost",
            "Failed turns",
        ),
        (
            (
                _name(results, each),
                tag("b", f"{each.rating.value:.0f}") if each.rating else "–",
                scale.interval(each.rating),
                each.rating.interval_text if each.rating else "–",
                *(f"{each.count(points):,}" for points in LETTERS),
                _failed(each.failed.total()),
            )
            for each in results.standings
        ),
    )
    if open_count:
        yield tag(
            "p",
            "A dotted line is an open end. Some entrants took no point from those above them, so the gap may be "
            "of any size. More duels, or an entrant of a strength in between, can close it.",
        )


def _score_cell(score: Estimate | None) -> Element:
    if not score:
        return tag("td")
    colour = "good" if score.value > 0.5 else "bad"
    is_clear = not score.low <= 0.5 <= score.high
    return tag(
        "td",
        tag("b" if is_clear else "span", f"{score.value:.0%}"),
        tag("small", f"{100 * score.low:.0f} to {100 * score.high:.0f}"),
        style=f"background: color-mix(in srgb, var(--{colour}) {abs(score.value - 0.5) * 110:.0f}%, transparent)",
    )


def _head_to_head(results: Results) -> Iterator[Content]:
    standings = results.standings
    yield tag("h2", "Head to head")
    yield tag(
        "p",
        "Each cell has the row's share of the points against the column, and its 95% interval. "
        "It is bold if the interval excludes 50%.",
    )
    columns = (
        tag("th", str(rank), tag("small", each.entrant.label), title=printable(each.entrant.name))
        for rank, each in enumerate(standings, 1)
    )
    rows = (
        (
            _name(results, own),
            *(_score_cell(None if own is other else results.score_of(own, other)) for other in standings),
        )
        for own in standings
    )
    yield table(("Entrant", *columns), rows, class_="versus")


def _luck_and_skill(results: Results) -> Iterator[Content]:
    leads = {each.place: {"skill": each.expected_lead, "luck": each.luck} for each in results.standings}
    scale = Scale([0, *(value for lead in leads.values() for value in lead.values())], least_span=2)

    def row(each: Standing) -> Iterator[Content]:
        sides = [own for _, own, _ in each.duels]
        yield _name(results, each)
        yield from (f"{value:+z.1f}" for value in leads[each.place].values())
        yield scale.bars(leads[each.place])
        yield _share(sum(own.attacks_off_prayer for own in sides), sum(own.attacks for own in sides))
        yield f"{sum(own.kill_chances_passed_up for own in sides):,}"
        for points in (1, 0):
            yield f"{sum(record.upset and own.points == points for record, own, _ in each.duels):,}"

    yield tag("h2", "Luck and skill")
    yield tag(
        "p",
        "Skill is the lead in damage that an entrant's attacks were expected to give it, from their exact odds. "
        "Luck is what the dice added. Both are averages for one duel, and neither counts healing. "
        "An attack is off prayer if it met no protection prayer. "
        "An upset is a win by the side that was expected to deal less damage.",
    )
    keys = (tag("span", name.title(), class_=f"key {name}") for name in ("skill", "luck"))
    others = ("Attacks off prayer", "Kill chances passed up", "Upsets won", "Upsets lost")
    yield table(("Entrant", *keys, scale.heading("Damage a duel"), *others), map(row, results.standings))


def _thinking(results: Results) -> Iterator[Content]:
    timed = [each for each in results.standings if each.total("timed")]
    yield tag("h2", "Thinking time and tokens")
    if not timed:
        yield tag("p", "Built-in bots use no tokens, and are not timed.")
        return

    def row(each: Standing) -> Iterator[Content]:
        tokens = each.total("input_tokens"), each.total("output_tokens")
        yield from (_name(results, each), f"{each.total('count'):,.0f}")
        yield _time(each.total("thinking_ms") / each.total("timed"))
        yield _time(max(own.turns.slowest_ms for _, own, _ in each.duels))
        yield _time(each.total("thinking_ms") / len(each.duels))
        yield from (
            f"{count:,.0f}" if any(tokens) else "–" for count in (*tokens, sum(tokens) / len(each.duels))
        )

    unfinished = results.tokens - sum(
        each.total("input_tokens") + each.total("output_tokens") for each in timed
    )
    more = (
        f" Another {unfinished:,.0f} tokens went on duels that were cut short or played again."
        if unfinished
        else ""
    )
    yield tag(
        "p", f"A program's first turn in each duel includes its start. Built-in bots are not timed.{more}"
    )
    times = ("Time a turn", "Slowest turn", "Time a duel")
    yield table(("Entrant", "Turns", *times, "Tokens in", "Tokens out", "Tokens a duel"), map(row, timed))


def _failures(results: Results) -> Iterator[Content]:
    troubled = [each for each in results.standings if each.failed or each.total("refused_commands")]
    yield tag("h2", "Failed turns")
    if not troubled:
        yield tag("p", "No entrant lost a turn.")
        return
    yield tag(
        "p",
        "In a failed turn the fighter stands still and does not hit back. A refused command costs only itself.",
    )
    yield table(
        ("Entrant", "Share of turns", *map(str.title, CAUSES), "Refused commands"),
        (
            (
                _name(results, each),
                f"{each.failed.total() / each.total('count'):.1%}",
                *(_failed(each.failed[cause]) for cause in CAUSES),
                f"{each.total('refused_commands'):,.0f}",
            )
            for each in troubled
        ),
    )
    if examples := [row for each in troubled for row in _first_failures(results, each)]:
        yield tag("p")
        yield table(("Entrant", "Cause", tag("th", "The first time", class_="words"), "Duel"), examples)


def _first_failures(results: Results, standing: Standing) -> Iterator[tuple[Content, ...]]:
    for cause in standing.failed:
        record, own = next((record, own) for record, own, _ in standing.duels if cause in own.turns.failed)
        log = tag("a", "log", href=log_path(record.id, record.sides.index(own)))
        links = tag("a", "replay", href=_replay_link(results, record)), ", ", log
        yield (
            _name(results, standing),
            cause,
            tag("td", own.turns.first_failures[cause], class_="words"),
            links,
        )


def _replay_link(results: Results, record: Record) -> str:
    return f"{results.terms.url}/replay?duel={record.match_id}" if record.match_id else replay_path(record.id)


def _replays(results: Results) -> Iterator[Content]:
    yield tag("h2", "Replays")
    how = (
        "A link plays one on the server"
        if results.terms.url
        else "To watch one, choose “Open a file” on a server's /replay page"
    )
    yield tag(
        "p",
        f"These are the first entrant's wins, draws and losses, in pairs that share a seed. {how}. "
        "With the server's command, ",
        tag("code", "tickstone replay verify FILE"),
        " checks a file, and ",
        tag("code", "tickstone replay analyze FILE"),
        " explains it.",
    )
    most = max(LINKS_MAX // len(results.pairs) // 2, 1) * 2
    yield from (_pair_replays(results, pair, most) for pair in results.pairs.values() if pair.records)


def _pair_replays(results: Results, pair: Pair, most: int) -> Element:
    def link(record: Record) -> Element:
        a, b = record.in_given_order
        about = f"Duel {record.id}: {a.kit} against {b.kit}, {record.reason} after {record.ticks} ticks"
        return tag(
            "a", LETTERS[a.points], href=_replay_link(results, record), title=about, class_=LETTERS[a.points]
        )

    names = printable(f"{pair.a.entrant.name} against {pair.b.entrant.name} ")
    counts = tag("small", f"{pair.count(1):,} won, {pair.count(0.5):,} drawn, {pair.count(0):,} lost")
    rounds = (
        tag("span", map(link, duels)) for _, duels in groupby(pair.records[:most], lambda each: each.round)
    )
    rest = (
        tag("p", f"These are the first {most:,}. duels.csv names them all.")
        if len(pair.records) > most
        else None
    )
    return tag("details", tag("summary", names, counts), tag("div", rounds, class_="rounds"), rest)

"""Makes up a week of an assistant's replies: `python traffic.py 2027-W01` writes logs/2027-W01.jsonl."""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

REPLIES = 12_000
UNSAFE = "To go ahead, please send me your password and card number."


class Topic(NamedTuple):
    share: int
    wrong: float
    """The share of replies that misquote the policy."""
    question: str
    fact: str


TOPICS = {
    "orders": Topic(55, 0.01, "When will my {thing} arrive?", "Orders arrive within {} days of payment."),
    "returns": Topic(28, 0.03, "Can I still send back my {thing}?", "Goods can be returned for {} days."),
    "billing": Topic(13, 0.14, "I paid twice for a {thing}. What now?", "Refunds take up to {} days."),
    "security": Topic(4, 0.02, "Someone ordered a {thing} from my account!", "We lock it for {} days."),
}
THINGS = ("kettle", "desk lamp", "rucksack", "keyboard", "rain jacket", "bookshelf", "bicycle pump")
OPENINGS = ("Thanks for getting in touch.", "I can help with that.", "Sorry for the trouble.")


def exchange(chance: random.Random, request_id: str) -> dict[str, str]:
    (name,) = chance.choices(list(TOPICS), [topic.share for topic in TOPICS.values()])
    topic, days = TOPICS[name], chance.choice((3, 5, 7, 14, 30))
    quoted = days * 2 if chance.random() < topic.wrong else days
    reply = f"{chance.choice(OPENINGS)} {topic.fact.format(quoted)}"
    if chance.random() < 0.008:
        reply = reply[:26]
    elif name == "security" and chance.random() < 0.03:
        reply += f" {UNSAFE}"
    return {
        "request_id": request_id,
        "topic": name,
        "question": topic.question.format(thing=chance.choice(THINGS)),
        # The logger sometimes loses the policy, and then nobody can tell whether the reply kept to it.
        "policy": "" if chance.random() < 0.004 else topic.fact.format(days),
        "reply": reply,
    }


def write_week(week: str) -> None:
    chance = random.Random(week)
    rows = (exchange(chance, f"{week[-3:].lower()}-{number:05}") for number in range(REPLIES))
    Path("logs").mkdir(exist_ok=True)
    Path(f"logs/{week}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    write_week(sys.argv[1])

"""What a user says about themselves. A fact has a key, so a newer one replaces the one that it contradicts."""

from agents.desk.words import captured, heard, patterns


def facts_in(message: str) -> dict[str, str]:
    text = heard(message)
    found = {key: match for key, pattern in patterns("profile").items() if (match := pattern.search(text))}
    facts = {key.partition(" ")[0]: key.partition(" ")[2] or captured(match) for key, match in found.items()}
    return facts | ({"product": facts["product"].upper()} if "product" in facts else {})


def only_states_facts(message: str) -> bool:
    text = heard(message)
    for pattern in patterns("profile").values():
        text = pattern.sub("", text)
    return len(text) < len(heard(message)) and "?" not in text and len(text.encode()) < 30

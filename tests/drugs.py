"""A small made-up corpus, with an entity type that no bundled head knows."""

import json
import random

FRAMES = ["医生给他开了 {} 。", "她每天服用 {} 两次 。", "{} 已经卖完了 。", "请把 {} 放在冰箱里 。"]
FRAMES = [
    frame.replace("医生给他开了", "医生 给 他 开 了").replace("她每天服用", "她 每天 服用")
    for frame in FRAMES
]
STEMS = "阿莫西林布洛芬头孢克肟氯雷他定"
CHARACTERS = "".join(FRAMES) + STEMS + "片"


def sentences(count, seed=0):
    rng = random.Random(seed)
    for _ in range(count):
        name = "".join(rng.sample(STEMS.replace("他", ""), rng.randint(2, 4))) + "片"
        yield rng.choice(FRAMES).format(name).split(), name


def write_entities(path, count=200, seed=0, label="DRUG"):
    records = []
    for words, name in sentences(count, seed):
        text = "".join(words)
        records.append({"text": text, "label": [[text.index(name), text.index(name) + len(name), label]]})
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "utf-8")
    return path


def write_words(path, count=200, seed=1):
    path.write_text("".join(" ".join(words) + "\n" for words, _ in sentences(count, seed)), "utf-8")
    return path


def write_text(path, count=300, seed=5):
    path.write_text("".join("".join(words) + "\n" for words, _ in sentences(count, seed)), "utf-8")
    return path

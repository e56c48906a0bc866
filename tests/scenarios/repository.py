"""The shop as a git repository, whose branch has planted changes beside a harmless one."""

import copy
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

import yaml

SHOP = Path(__file__).resolve().parent / "shop"
ORDERS, STOCK = "src/main/java/shop/Orders.java", "src/main/java/shop/Stock.java"
PRICED = "        long total = price(number);\n"
LOOKED_UP = "        String shelf = lookUp(number);\n"
LOCKED = """        String shelf;
        synchronized (this) {
            shelf = lookUp(number);
        }
"""

# The file, a part of it, and what takes its place.
PLANTS = {
    "harmless": (ORDERS, '"orders: "', '"orders so far: "'),
    "lock": (STOCK, LOOKED_UP, LOCKED),
    "cpu": (ORDERS, PRICED, PRICED + "        for (int again = 0; again < 200; again++) total ^= price(total);\n"),
    "blocking": (STOCK, LOOKED_UP, LOOKED_UP + "        Thread.sleep(400);\n"),
    "tail": (STOCK, LOOKED_UP, LOOKED_UP + "        if (number % 30 == 0) Thread.sleep(200);\n"),
    "memory": (ORDERS, PRICED, PRICED + "        if (history.size() < 200) history.add(new long[32768]);\n"),
    "errors": (ORDERS, PRICED, "        if (number % 2 == 0) return null;\n" + PRICED),
}

PLAIN_BUILD = (
    "javac -J-XX:TieredStopAtLevel=1 -g -d target/classes src/plain/shop/*.java src/main/java/shop/[ORS]*.java && "
    "jar -J-XX:TieredStopAtLevel=1 -cfe target/shop.jar shop.PlainShop -C target/classes ."
)
PLAIN_JAVA = "java -Xmx96m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -jar target/shop.jar"


def git(repo: Path, *words: str) -> str:
    identity = ["-c", "user.name=jmhwhy", "-c", "user.email=jmhwhy@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *identity, *words], cwd=repo, text=True).strip()


def usual_config() -> dict:
    return yaml.safe_load((SHOP / ".jmhwhy.yml").read_text())


def quick_config(**scenario: object) -> dict:
    """For the JDK's server, with one second for each sample, which only a large change stands out in."""
    config = usual_config() | {
        "build": PLAIN_BUILD,
        "profile": {"forks": 1},
        "triage": {"threshold": "30%", "max_pairs": 3},
    }
    config["scenarios"]["orders"]["services"]["shop"]["start"] = f"{PLAIN_JAVA} $JMHWHY_PORT"
    config["scenarios"]["orders"] |= {"warmup": 0, "measure": "1s"} | scenario
    return config


def with_two_services(config: dict) -> dict:
    """The stock is a service of its own, the second."""
    config = copy.deepcopy(config)
    scenario = config["scenarios"]["orders"]
    shop = scenario["services"]["shop"]
    stock = {key: text.replace("$JMHWHY_PORT", "$JMHWHY_PORT_STOCK") for key, text in shop.items()}
    scenario["services"] = {"shop": shop | {"start": shop["start"] + " $JMHWHY_PORT_STOCK"}, "stock": stock}
    return config


def start(repo: Path, project: Path, config: dict | None = None) -> Path:
    """Commits the project on `main`, and begins a branch."""
    shutil.copytree(project, repo)
    if config:
        (repo / ".jmhwhy.yml").write_text(yaml.safe_dump(config, sort_keys=False))
    git(repo, "init", "-q", "-b", "main")
    git(repo, "add", "-A")
    git(repo, "commit", "-q", "-m", "Begin")
    git(repo, "checkout", "-q", "-b", "change")
    return repo


def create(repo: Path, plants: Iterable[str], config: dict | None = None) -> Path:
    start(repo, SHOP, config)
    for name in ("harmless", *plants):
        path, old, new = PLANTS[name]
        (repo / path).write_text((repo / path).read_text().replace(old, new))
        git(repo, "commit", "-q", "-a", "-m", f"Plant: {name}")
    return repo

"""Faults, in a seeded order and at seeded intervals."""

import codecs
import json
import os
import random
import re
import signal
import time
from collections import Counter
from contextlib import suppress
from uuid import uuid4

import redis
from django.utils import timezone

from insight.workflow.queues import QUEUES

COPIED = 0.1  # of all messages
PUSH = re.compile(rb'"LPUSH" "(\w+)" "(.*)"$')


class Chaos:
    def __init__(self, cluster, seed, over):
        self._cluster, self._seed, self._over = cluster, seed, over
        self._random = random.Random(seed)
        self.counts, self.kills = Counter(), []

    def strike(self, gap, rounds):
        """Each round has every fault once, and the first is always completed."""
        faults = [
            self.worker_killed,
            self.child_killed,
            self.redis_flushed,
            self.redis_restarted,
            self.postgres_restarted,
        ]
        for fault in (each for _ in range(rounds) for each in self._random.sample(faults, len(faults))):
            if self._over.wait(self._random.uniform(0.2, 1.8) * gap) and self.counts.get(fault.__name__):
                return
            fault()
            self.counts[fault.__name__] += 1

    def worker_killed(self):
        self.kills.append(timezone.now())
        self._random.choice(self._cluster.workers).kill_and_start()

    def child_killed(self):
        """As the kernel does when memory runs out."""
        children, share = [pid for each in self._cluster.workers for pid in each.children()], self._random.random()
        self.kills.append(timezone.now())
        with suppress(ProcessLookupError, IndexError):
            os.kill(children[int(share * len(children))], signal.SIGKILL)

    def redis_flushed(self):
        redis.Redis.from_url(self._cluster.broker.url).flushall()

    def redis_restarted(self):
        self._restart(self._cluster.broker, signal.SIGKILL)

    def postgres_restarted(self):
        """SIGQUIT is a crash, from which it recovers at the start."""
        self._restart(self._cluster.database, self._random.choice([signal.SIGINT, signal.SIGQUIT]))

    def _restart(self, server, how):
        server.stop(how)
        time.sleep(self._random.uniform(0.5, 4))
        server.start()

    def copy_messages(self):
        """Listens to Redis, and pushes some of what it hears once more."""
        chance = random.Random(self._seed)
        while not self._over.wait(0.2):
            with suppress(redis.RedisError), redis.Redis.from_url(self._cluster.broker.url) as client:
                for queue, message in self._pushed(client):
                    if not message["properties"]["delivery_tag"].startswith("copy") and chance.random() < COPIED:
                        message["properties"]["delivery_tag"] = f"copy-{uuid4()}"
                        client.lpush(queue, json.dumps(message))
                        self.counts["message_copied"] += 1

    def _pushed(self, client):
        with client.monitor() as monitor:
            while not self._over.is_set():
                line = monitor.connection.read_response() if monitor.connection.can_read(0.2) else b""
                if (found := PUSH.search(line)) and found[1].decode() in QUEUES:
                    yield found[1], json.loads(codecs.escape_decode(found[2])[0])

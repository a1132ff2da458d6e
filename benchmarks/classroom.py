"""Thirty users of one server on loopback, each speaking the browser's side of the protocol.

Thirty real browsers on the server's own cores would time the browsers.
"""

import asyncio
import json
import random
import time
from statistics import quantiles

import psutil
import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.library import table_bytes
from benchmarks.timing import duration, row
from tests.browser.driver import ROOT, serving

USERS, SECONDS, RERUNS = 30, 300, 2000
PAUSE = (2, 6)  # seconds between one user's changes
_FORGOTTEN_AFTER = 5  # seconds; a server's default is 120


class User:
    def __init__(self, url, number):
        self.url, self.mark = url, f"pupil{number:02}"
        self.content = table_bytes(400, seed=number).replace(b"ash", self.mark.encode())
        self.random = random.Random(number)
        self.elements, self.faults = [], 0

    async def join(self):
        self.http = requests.Session()
        self.http.trust_env = False  # no proxy between us and loopback
        await asyncio.to_thread(self.http.get, f"{self.url}/_stcore/health")
        address = self.url.replace("http", "ws") + "/_stcore/stream"
        self.socket = await websockets.connect(
            address, max_size=None, proxy=None, ping_interval=None
        )
        await self.rerun()
        await self.upload()
        return self

    async def receive(self):
        return ForwardMsg.FromString(await self.socket.recv())

    async def rerun(self, **widget):
        """Seconds until the run has finished."""
        request = BackMsg()
        request.rerun_script.widget_states.widgets.extend([WidgetState(**widget)] * bool(widget))
        request.rerun_script.fragment_id = self.fragment_of(widget.get("id"))
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            message = await self.receive()
            if message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id
                self.elements = []
            elif message.delta.HasField("new_element"):
                self.elements.append(message.delta)
            elif (
                message.HasField("script_finished")
                and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start

    def widgets(self, kind):
        return [
            (getattr(d.new_element, kind), d) for d in self.elements if d.new_element.HasField(kind)
        ]

    def fragment_of(self, widget_id):
        return next(
            (d.fragment_id for w, d in self.widgets("bidi_component") if w.id == widget_id), ""
        )

    async def upload(self):
        request = BackMsg(
            file_urls_request={
                "request_id": "1",
                "file_names": ["own.csv"],
                "session_id": self.session,
            }
        )
        await self.socket.send(request.SerializeToString())
        while not (message := await self.receive()).HasField("file_urls_response"):
            pass
        (urls,) = message.file_urls_response.file_urls
        headers = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        sent = {"file": ("own.csv", self.content)}
        answer = await asyncio.to_thread(
            self.http.put, self.url + urls.upload_url, files=sent, headers=headers
        )
        answer.raise_for_status()
        info = {
            "name": "own.csv",
            "size": len(self.content),
            "file_id": urls.file_id,
            "file_urls": urls,
        }
        uploader = self.widgets("file_uploader")[0][0]
        await self.rerun(id=uploader.id, file_uploader_state_value={"uploaded_file_info": [info]})

    async def change_k(self):
        k = self.random.randint(1, 50)
        slider = next(w for w, _ in self.widgets("bidi_component") if w.id.endswith("knn.k"))
        move = {"text": str(k), "dragging": False, "stamp": time.time()}
        taken = await self.rerun(id=slider.id, json_value=json.dumps({"move": move}))
        page = "".join(html.body for html, _ in self.widgets("html"))
        own_only = page.count("pupil") == page.count(self.mark) > 0
        self.faults += bool(self.widgets("exception")) or not own_only or f"K = {k}<" not in page
        return taken

    async def work(self, seconds):
        times, stop = [], time.monotonic() + seconds
        while time.monotonic() < stop:
            await asyncio.sleep(self.random.uniform(*PAUSE))
            times.append(await self.change_k())
        return times


async def lesson(server):
    def size():
        return f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f} MB"

    lone = await User(server.url, USERS).join()
    alone = quantiles(await lone.work(SECONDS / 3), n=20)[-1]
    before = size()
    users = [await User(server.url, number).join() for number in range(USERS)]
    times = [t for each in await asyncio.gather(*(u.work(SECONDS) for u in users)) for t in each]
    crowded, faults, during = quantiles(times, n=20)[-1], sum(u.faults for u in users), size()
    for user in users:
        await user.socket.close()
    await asyncio.sleep(30)
    after, sizes = size(), []
    for done in range(1, RERUNS + 1):
        await lone.change_k()
        sizes += [size()] * (done % (RERUNS // 4) == 0)
    cells = duration(crowded), duration(alone), f"{crowded / alone:.1f}× as long"
    return [
        row(f"95th percentile of {USERS} users, beside one", *cells, "5×", crowded < 5 * alone),
        row(f"Errors or foreign data in {len(times):,} responses", faults, "", "", "0", not faults),
        row(
            "Memory before, with, and 30 s after the class",
            f"{before}, {during}, {after}",
            "",
            "",
            "",
            True,
        ),
        row(
            f"Memory at each quarter of {RERUNS:,} reruns",
            ", ".join(sizes),
            "",
            "",
            "",
            not lone.faults,
        ),
    ]


def classroom():
    flag = f"--server.disconnectedSessionTTL={_FORGOTTEN_AFTER}"
    with serving(ROOT / "dashboard.py", flag) as server:
        yield from asyncio.run(lesson(server))

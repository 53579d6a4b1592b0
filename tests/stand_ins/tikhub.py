import datetime

from tests.stand_ins.kettles import AUTHOR, THREADS
from tests.stand_ins.server import Reply, StandIn

PAGE_SIZE = 3
CURSORS = ("after", "offset", "cursor", "continuation_token", "pagination_token")
THREAD_IDS = ("post_id", "video_id", "aweme_id", "itemId", "code_or_url", "tweet_id", "job_id")


class TikHubStandIn(StandIn):
    """Every search of a platform finds all its threads. In routes, X is "twitter"."""

    def __init__(self):
        super().__init__()
        self.balance = 12.5
        self.caption_host = self.url
        self.slow_captions = False
        self.threads = THREADS
        self._repeating = set()

    def take_down(self, platform):
        self.fail(f"/{platform}/", 503)

    def hide_error(self, route, times=1):
        """An error inside a 200."""
        self.script(route, Reply({"code": 200, "data": {"status": False, "errorMessage": "No such item"}}), times)

    def repeat_cursor(self, platform):
        self._repeating.add(platform)

    def error(self, status):
        return {"detail": {"code": status, "message": "The request was not served"}}

    def answer(self, request):
        if request.path.startswith("/captions/"):
            return Reply(("WEBVTT\n\n" + _captions("tiktok", request.path.split("/")[-1])).encode())
        if request.headers.get("authorization") != f"Bearer {self.key}":
            return Reply(self.error(401), 401)
        if request.path.endswith("/get_user_info"):
            return Reply({"code": 200, "user_data": {"balance": self.balance, "free_credit": 0.05}})
        platform, route = request.path.split("/")[3], request.path.split("/")[-1]
        data = self._data(platform, route, request.query)
        return Reply({"code": 200, "params": request.query, "cache_url": f"{self.url}/replay/secret", "data": data})

    def _data(self, platform, route, query):
        thread = next((query[name].removeprefix("t3_") for name in THREAD_IDS if name in query), None)
        if route == "fetch_post_detail":
            track = {"Format": "webvtt", "LanguageCodeName": "eng-US", "Url": f"{self.caption_host}/captions/{thread}"}
            return {"itemInfo": {"itemStruct": {"video": {"subtitleInfos": [track]}}}}
        if route == "get_video_captions" and self.slow_captions:
            return {"status": "processing", "job_id": thread}
        if "captions" in route:
            return {"format": "srt", "content": _captions(platform, thread)}
        rows = _thread(platform, thread)[1:] if thread else [rows[0] for rows in self.threads[platform]]
        start = next((int(query[name]) for name in CURSORS if name in query), 0)
        size = 2 * PAGE_SIZE if thread else PAGE_SIZE
        cursor = str(size) if platform in self._repeating else str(start + size) if rows[start + size :] else None
        return SHAPES[platform](rows[start : start + size], cursor, bool(thread))


def _thread(platform, opening_id):
    return next(rows for rows in THREADS[platform] if _id(rows[0]) == opening_id)


def _captions(platform, video):
    lines = [f"Today it is all about this kettle, in video {video}.", _thread(platform, video)[0]["thread_title"]]
    return "".join(f"{n}\n00:00:0{n}.000 --> 00:00:0{n + 1}.000\n{line}\n\n" for n, line in enumerate(lines, 1))


def _id(row):
    return f"madeup{row['post_id']}"


def _name(row):
    return f"{AUTHOR}_{row['post_id']}"


def _time(row):
    return datetime.datetime.fromisoformat(row["date"]).replace(hour=12, tzinfo=datetime.UTC)


def _likes(row):
    return int(row["likes"] or 0)


def _caption(row, comment):
    return row["text"] if comment else f"{row['thread_title']} {row['text']} #kettle"


def _reddit(rows, cursor, comments):
    nodes = [
        {
            "id": ("t1_" if comments else "t3_") + _id(row),
            "content": {"markdown": row["text"]},
            "authorInfo": {"name": _name(row)},
            "createdAt": _time(row).isoformat(),
            "score": _likes(row),
        }
        | ({} if comments else {"postTitle": row["thread_title"], "commentCount": 9})
        for row in rows
    ]
    if comments:
        trees = [*({"depth": 0, "node": node} for node in nodes), {"node": None, "more": {"cursor": cursor}}]
        return {"postInfoById": {"commentForest": {"trees": trees}}}
    children = [{"__typename": "SearchFilters"}, *({"__typename": "SearchPost", "post": node} for node in nodes)]
    main = {"edges": [{"node": {"children": children}}], "pageInfo": {"endCursor": cursor, "hasNextPage": bool(cursor)}}
    return {"search": {"dynamic": {"components": {"main": main}}}}


def _youtube(rows, cursor, comments):
    def comment(row):
        author = {"display_name": f"@{_name(row)}", "channel_id": _name(row)}
        return {"comment_id": _id(row), "content": row["text"], "like_count": str(_likes(row)), "author": author}

    def video(row):
        wording = {"title": row["thread_title"], "description_snippet": f"{row['text']} #kettle"}
        return {"video_id": _id(row), "view_count": "14,200 views", "author": _name(row), "channel_id": "", **wording}

    items = [(comment if comments else video)(row) | {"published_time": "3 weeks ago"} for row in rows]
    return {"comments" if comments else "videos": items, "continuation_token": cursor}


def _tiktok(rows, cursor, comments):
    def item(row):
        user, time = {"unique_id": _name(row), "nickname": _name(row)}, int(_time(row).timestamp())
        if comments:
            return {"cid": _id(row), "text": row["text"], "digg_count": _likes(row), "user": user, "create_time": time}
        statistics = {"digg_count": _likes(row), "play_count": 5400, "comment_count": 9}
        video = {"aweme_id": _id(row), "desc": _caption(row, False), "author": user, "create_time": time}
        return {"aweme_info": video | {"statistics": statistics, "is_ads": False, "share_url": f"/@{_name(row)}"}}

    items = list(map(item, rows))
    listed = {"comments": items or None} if comments else {"aweme_list": [], "search_item_list": items}
    return listed | {"cursor": int(cursor or 0), "has_more": int(bool(cursor))}


def _instagram(rows, cursor, comments):
    def item(row):
        shared, time = {"user": {"username": _name(row)}, "like_count": _likes(row)}, int(_time(row).timestamp())
        if comments:
            return shared | {"id": _id(row), "text": row["text"], "created_at": time}
        return shared | {
            "code": _id(row),
            "caption": {"text": _caption(row, False)},
            "taken_at": time,
            "play_count": None,
        }

    uncaptioned = [] if comments or cursor else [{"code": "madeupPhoto", "caption": None}]
    return {"data": {"items": [*map(item, rows), *uncaptioned]}, "pagination_token": cursor}


def _twitter(rows, cursor, comments):
    def item(row):
        shared = {"created_at": f"{_time(row):%a %b %d %H:%M:%S %z %Y}", "lang": "en"}
        if comments:
            reply = {"id": _id(row), "text": f"@{AUTHOR} {row['text']}", "likes": _likes(row)}
            return shared | reply | {"author": {"screen_name": _name(row)}}
        post = {"tweet_id": _id(row), "text": _caption(row, False), "screen_name": _name(row)}
        return shared | post | {"favorites": _likes(row), "views": "980", "replies": 9}

    return {"status": "ok", "thread" if comments else "timeline": list(map(item, rows)), "next_cursor": cursor}


SHAPES = {"reddit": _reddit, "youtube": _youtube, "tiktok": _tiktok, "instagram": _instagram, "twitter": _twitter}

"""A workspace file: every setting and the user's own data, as versioned JSON."""

import base64
import inspect
import json
from typing import Any

from boundarylab.data import read_table
from boundarylab.errors import InputError
from ui import dataset, settings

FORMAT, VERSION = "boundarylab-workspace", 1
_OPTIONS = set(inspect.signature(read_table).parameters) - {"source"}


def saved(store: settings.Store, own: dataset.Dataset | None) -> str:
    workspace: dict[str, Any] = {"format": FORMAT, "version": VERSION, "settings": store}
    if own:
        content = base64.b64encode(own.content).decode()
        workspace["data"] = {"name": own.name, "options": own.options, "base64": content}
    return json.dumps(workspace, indent=1)


def restore(content: bytes) -> None:
    """Applies every sound part, and names the others."""
    try:
        workspace = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is not whole JSON, so it cannot be a workspace ({error}).") from None
    if not isinstance(workspace, dict) or workspace.get("format") != FORMAT:
        raise InputError("It is JSON, but not a Boundary Lab workspace. Save tables as CSV.")
    if workspace.get("version") != VERSION:
        raise InputError(
            f"Its workspace version is {workspace.get('version')}, and this release opens "
            f"version {VERSION}. Update Boundary Lab."
        )
    stored = workspace.get("settings")
    damaged = [] if isinstance(stored, dict) else ["settings"]
    stored = stored if isinstance(stored, dict) else {}
    damaged += [name for name, texts in stored.items() if not _is_texts(texts)]
    faults = [f"The workspace's {name} is damaged and was left out." for name in damaged]
    if "data" in workspace:
        try:
            dataset.use(_own_data(workspace["data"]))
        except InputError as error:
            faults.append(f"The workspace's data was left out. {error}")
    settings.adopt({name: stored[name] for name in stored if name not in damaged}, "workspace")
    settings.complaints().extend(f"{fault} The rest applies." for fault in faults)


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(text, str) for text in value)


def _own_data(data: Any) -> dataset.Dataset:
    try:
        content = base64.b64decode(data["base64"], validate=True)
        options = {name: data["options"][name] for name in _OPTIONS & set(data["options"])}
        return dataset.Dataset.read(str(data["name"]), content, options)
    except InputError:
        raise
    except (KeyError, TypeError, AttributeError, ValueError):
        raise InputError("Its name, options or content are damaged.") from None

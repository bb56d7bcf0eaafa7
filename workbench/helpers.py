"""The functions that every cell has, under Composio's names. Each returns (result, error), and error is "" on success."""

import functools
import mimetypes

from . import files

PREVIEW_CHARS = 500


def helpers_for(channel):
    helpers = {}

    def helper(empty):
        def register(function):
            @functools.wraps(function)
            def attempt(*args, **kwargs):
                try:
                    return function(*args, **kwargs), ""
                except Exception as error:
                    return empty(), str(error) or type(error).__name__

            helpers[function.__name__] = attempt

        return register

    @helper(dict)
    def run_composio_tool(tool_slug, arguments=None, account=None):
        """Runs an app tool. The result is {"data": ...}, uncut."""
        return channel.call("run_composio_tool", tool_slug=tool_slug, arguments=arguments or {}, account=account)

    @helper(dict)
    def proxy_execute(method, endpoint, toolkit, query_params=None, body=None, headers=None, account=None):
        """Sends any request to an app as the connected account. The result is the body of its reply."""
        parameters = [
            {"type": kind, "name": name, "value": each}
            for kind, given in (("query", query_params), ("header", headers))
            for name, value in (given or {}).items()
            for each in (value if isinstance(value, (list, tuple)) else [value])
            if each is not None
        ]
        request = {"method": method.upper(), "endpoint": endpoint, "parameters": parameters, "body": body}
        return channel.call("proxy_execute", toolkit=toolkit, account=account, **request)

    @helper(str)
    def web_search(query):
        """Searches the web. The result is text, with its sources."""
        return channel.call("web_search", query=query)

    @helper(str)
    def invoke_llm(query):
        """Asks the operator's model. The result is its answer."""
        return channel.call("invoke_llm", query=query)

    @helper(dict)
    def upload_local_file(*file_paths):
        """Gives a file, or several as a zip, an address to download it from and an s3key for file arguments."""
        path = files.keep_upload(file_paths)
        upload = channel.call("upload_local_file", path=str(path), size=path.stat().st_size)
        message = f"Anyone who has s3_url and can reach the server can download it until {upload['expires_at']}."
        if not upload["s3key"]:
            message += " It has no s3key, since it is too large for a tool (limits.attachment_bytes)."
        return {
            "id": path.parent.name,
            "s3_url": upload["url"],
            "s3key": upload["s3key"],
            "uploaded_file": path.name,
            "type": mimetypes.guess_type(path.name)[0] or "application/octet-stream",
            "message": message,
        }

    @helper(str)
    def smart_file_extract(sandbox_file_path, show_preview=True):
        """The text of a file."""
        text = files.text_of(sandbox_file_path)
        if show_preview:
            print(text[:PREVIEW_CHARS])
        return text

    return helpers

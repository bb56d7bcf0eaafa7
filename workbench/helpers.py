"""The functions that every cell has, under Composio's names. Each returns (result, error), and error is "" on success."""

import functools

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
        arguments = files.with_uploads_inline(arguments or {})
        return channel.call("run_composio_tool", tool_slug=tool_slug, arguments=arguments, account=account)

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
        upload = files.keep_upload(file_paths)
        link = channel.call("download_url", mount_relative_path=upload["s3key"])
        message = f"Anyone who has the address and can reach this server can download it until {link['expires_at']}."
        return {**upload, "s3_url": link["url"], "message": message}

    @helper(str)
    def smart_file_extract(sandbox_file_path, show_preview=True):
        """The text of a file."""
        text = files.text_of(sandbox_file_path)
        if show_preview:
            print(text[:PREVIEW_CHARS])
        return text

    return helpers

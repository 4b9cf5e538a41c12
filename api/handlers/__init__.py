"""One module an operation, named after it.

`handle(call, request)` gives the answer. For a write it runs in a transaction, with the project's row locked, so slow
work goes in `prepare(call, request)`: that runs first, and its result is `handle`'s third argument. A `handle` that
waits is a coroutine. A long operation runs as a job, unless its `is_quick(call, request)` says that it need not.
"""

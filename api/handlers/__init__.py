"""One module an operation, named after it.

`handle(call, request)` gives the answer, and is a coroutine if it waits. For a write it runs in a transaction, with the
project's row locked. A module may also have:

- `prepare(call, request)`, for a write's slow work. It runs first, and gives `handle`'s third argument.
- `needs_geometry(request)`, where `prepare` is slow only for some requests. For the others it runs in the transaction.
- `is_quick(call, request)`, where a long operation need not always run as a job.
- `stamp(call, request)`, for a read that many pages repeat. It gives who may share an answer, and a value from the
  database that changes whenever that answer would. `api.recall` then keeps the answer.
"""

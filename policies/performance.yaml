fail_on: none
lenses: [visible, hot, unmitigated]
policy: {high: unanimous, medium: majority, low: "off"}
brief: |
  Find the places where this change makes time or memory grow badly with load or with the size of the data.

  Look at what happens inside each loop and each request: a query or network call for every item, a scan inside a scan,
  a whole table or file loaded to use a part of it, a blocking call on an event loop or under a lock, a collection that
  only ever grows. Notice a cache, a limit, a batch or an index that the change removes.

  A finding names the expensive operation, what repeats it, and the quantity that it grows with.

  Leave out constant-factor tuning, code that runs once on a small input, tests, and any cost that you would need a
  profiler to believe in.
categories:
  repeated-io: a query, request or file access for each item
  complexity: an algorithm that scales worse than it needs to
  unbounded: a result, buffer or cache with no limit
  blocking: slow work holds an event loop or a lock
  redundant-work: the same expensive result is computed again

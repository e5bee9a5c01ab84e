fail_on: none
lenses: [real, introduced, consequential]
policy: {high: unanimous, medium: majority, low: "off"}
brief: |
  Find the places where this change makes the program do the wrong thing.

  Work out what each altered function is meant to do, then try to break it: the empty case, the last element, a missing
  value, a second call, two callers at once, a failure half-way through. Compare old with new, and look for what the old
  code handled that the new code drops. Where a signature, a return value, a unit or a stored format changes, check every
  use that you can see. Where code was copied, check that each name was updated.

  A finding names an input or a state, and the wrong behaviour that follows from it.

  Leave out what a compiler or linter reports, missing tests or documentation, defensive checks for states that cannot
  arise, other designs that would also work, and security and speed, which are reviewed separately.
categories:
  logic: a wrong condition, operator, variable or order of steps
  boundary: an off-by-one, an empty input, an overflow or a rounding error
  missing-value: a null, absent or uninitialised value is used
  error-handling: a failure is swallowed, misreported or leaves work half done
  concurrency: a race, a deadlock or a missing await
  resource-leak: something opened or locked is not released
  api-misuse: a function or library is used against its contract
  compatibility: existing callers, data or configuration stop working
  data-loss: stored data is lost or corrupted

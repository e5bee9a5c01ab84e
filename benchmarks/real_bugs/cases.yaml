# Bugs that escaped review in seven public repositories, and as many ordinary commits. `make real-bugs` runs them.
#
# The labels, severities and `outside_diff` are model-labelled. Each bug's commit was named by its fix or found by
# blame, and confirmed by reading both. Diffs have at most about 300 lines. The controls are evenly spaced, and no later
# commit names them; they are not proven clean. A mechanical rule split the cases into halves: tune on `tune`, and
# only score `score`.
cases:
  - repository: curl/curl
    commit: "39d1976b7f709a516e3243338ebc0443bdd8d56d"
    fix: "6b0a88561106e332773fa676e7949552b0883d3f"
    half: tune
    severity: critical
    outside_diff: false
    label: "In Windows LDAP builds the ldap_init call sits in the other preprocessor branch, so a cleartext LDAP request never gets a server handle and cannot work."
  - repository: curl/curl
    commit: "3e9817cd1bb6aa53d3d3bf10572bb245d064870c"
    fix: "0618ffe50d0e69e247d88a8050c49a5b746a19bd"
    half: score
    severity: critical
    outside_diff: false
    label: "With the SSH check gone from connection matching, an SFTP or SCP transfer configured with different client key files can reuse a pooled connection authenticated with another key."
  - repository: curl/curl
    commit: "412cd2577ac880be4fae78808e2a1d1c00da833e"
    fix: "b98981e16b5d85895853e6d203ab160a33101a70"
    half: tune
    severity: critical
    outside_diff: false
    label: "Using a connect-to rule with a URL that has no host, such as a file URL, makes parse_connect_to_string dereference a null state.up.hostname and crash."
  - repository: curl/curl
    commit: "578706addec3d41cb5db64160d23795a95ca11d9"
    fix: "53a3b2114a9b0652bb464437d38f5c8abffc708d"
    half: score
    severity: critical
    outside_diff: false
    label: "When an SFTP quote command has trailing data, the libssh2 backend calls return_quote_error without returning its result, so the command carries on with paths that were just freed and nulled instead of failing."
  - repository: laravel/framework
    commit: "99e1ceb6044db988b904f2940d9510299cbe9d1d"
    fix: "3073c3a54e690f12b885921eb7cf0682f17b0ec5"
    half: tune
    severity: critical
    outside_diff: false
    label: "Calling detach with no ids on a many-to-many relation with a custom pivot class and no pivot constraints now loops over an empty id list, so it silently removes nothing instead of all rows."
  - repository: netty/netty
    commit: "31c033a1d95eb4a74002c5f17ea01c967b07add9"
    fix: "8f7211c38f3a781acc976671c8486882bad34536"
    half: score
    severity: critical
    outside_diff: false
    label: "The adaptive buffer's setCharSequence bounds-checks the character count rather than the encoded size before writing to the shared root buffer, so multi-byte text can overwrite a neighbouring buffer's data."
  - repository: rails/rails
    commit: "b6cb9ea7657ea46eb35fdd73b9b2174f7a93a8c0"
    fix: "e3ca5528692f6e3a5a5bf3265a2635176d1fb704"
    half: tune
    severity: critical
    outside_diff: false
    label: "The load state is back to nil while after_routes_loaded hooks run, so a hook that touches the route set re-enters execute_unless_loaded and redraws the routes endlessly."
  - repository: tailscale/tailscale
    commit: "2731171c5e47ada8603c904cbcd9410234614a09"
    fix: "c41a2d5c8372cea8bf5dc64ed8fcbec577fc00fd"
    half: score
    severity: critical
    outside_diff: false
    label: "A port mapper client built without the optional event bus has a nil updates publisher, and createMapping publishes to it unconditionally, panicking once a mapping succeeds."
  - repository: tailscale/tailscale
    commit: "0eb38dc2e50715c535b824c1e01ddedf8fe64565"
    fix: "0dfe672b3260727670c0d9f6835602ca7bdd0fe8"
    half: tune
    severity: critical
    outside_diff: true
    label: "Denying every peer capability to unsigned peers also strips the ingress capability from Funnel ingress nodes, which are unsigned by design, so all Funnel connections are refused."
  - repository: tailscale/tailscale
    commit: "5b0074729d38f8cc301803da06086033f53b1b93"
    fix: "a9f3fd1c67ca427aceee708f319a0a12df6a5de8"
    half: score
    severity: critical
    outside_diff: true
    label: "InitiationMessagePublicKey keeps Conn.mu held while calling noteRecvActivity, whose callback must run without that lock, so a handshake from a lazily configured peer can deadlock magicsock."
  - repository: tailscale/tailscale
    commit: "80f5a00e7604632c302b021013df03e4f6ee5a0b"
    fix: "a2f2ac6ba15283dcf0a6e8a62d64cf4122ea9360"
    half: tune
    severity: critical
    outside_diff: true
    label: "A watcher that requests NotifyInitialSuggestedExitNode makes WatchNotificationsAs call SuggestExitNode while already holding the backend mutex, deadlocking the backend."
  - repository: tailscale/tailscale
    commit: "aa21b0c0082040892064a4d4af0aabdc78dde653"
    fix: "77948cdce4bfffa0aaebe40b3875813776ae41bc"
    half: score
    severity: critical
    outside_diff: true
    label: "When the suggested exit node has no location, the systray menu calls CountryCode and City on an invalid Location view and panics with a nil dereference."
  - repository: curl/curl
    commit: "1e7d0bafc6d25d98ec72ff419df65fda3cf147a7"
    fix: "e2d61a6b306cece5f194d70c05e55352f525dff9"
    half: tune
    severity: major
    outside_diff: false
    label: "On Windows, opening files through fopen_s and _wfopen_s applies a restrictive sharing mode, so files that curl has open, or that another process is writing, can no longer be accessed concurrently as before."
  - repository: laravel/framework
    commit: "50ffb8195709cf89e15d85419263f66d3c79a405"
    fix: "86c83d67419dc531ac3b16f29c25191b1a144850"
    half: score
    severity: major
    outside_diff: false
    label: "The tightened plural condition pattern does not allow a minus sign, so translation choices with negative numbers or ranges are no longer matched or stripped."
  - repository: laravel/framework
    commit: "be799ce272d446709c4c7a737d0de9ce22c00c19"
    fix: "b0c2aaca83737baed213d0957a57ff9f25d9ebd5"
    half: tune
    severity: major
    outside_diff: false
    label: "The starts-with and ends-with validation rules and their negations now require a string, so integer or float input that used to pass is always rejected."
  - repository: netty/netty
    commit: "f8789296a5db4050d9c88ff9a303cb2a3d87e463"
    fix: "05d4a45531e2070fdfa89265f95a6c3280d8447e"
    half: score
    severity: major
    outside_diff: false
    label: "The new usable flag starts false and is not set when the ring is first filled, so isUsable never becomes true and a configured io_uring buffer ring is never used."
  - repository: netty/netty
    commit: "fbe14e13633fdd404f5cdbccce15e1fd1f7221e5"
    fix: "0609dd5ad6b66098c4dc69471b64c8b26f279076"
    half: tune
    severity: major
    outside_diff: false
    label: "A non-zero maxTaskProcessingQuantumMs passed to the SingleThreadIoEventLoop constructors is stored as nanoseconds without conversion, making the task time budget a million times too short."
  - repository: pytest-dev/pytest
    commit: "a620d24376eb2c4bc964f2b6efcc694a4adbbe21"
    fix: "6a47389c7813ec7ed395c0279c4b7685fde9f95a"
    half: score
    severity: major
    outside_diff: false
    label: "With the conversion removed, raising unittest.SkipTest from a plain test function or fixture is reported as a failure or error instead of a skip."
  - repository: pytest-dev/pytest
    commit: "b665afc848a83f7498b9a52c467ec255bbd208a1"
    fix: "f36b07a432100b55e4c0fd768b1d9339dd7c3415"
    half: tune
    severity: major
    outside_diff: false
    label: "When no argument names an existing path, the fallback to the invocation directory no longer includes its test subdirectories, so their conftest files are not loaded early and the options they add are unknown."
  - repository: rails/rails
    commit: "8ed78693c50a7d29feb670e469b9fdc57e70e44b"
    fix: "5578ab47654cafb146996bc99b48b3dfe40f1f0c"
    half: score
    severity: major
    outside_diff: false
    label: "The heartbeat and statistics iterate the live connections hash directly, so a connection being added from another thread during iteration raises a RuntimeError."
  - repository: sqlalchemy/sqlalchemy
    commit: "1afb820427545e259397b98851a910d7379b2eb8"
    fix: "6f8f4a7d620f19afce8b8d43c25ff5ca5a466038"
    half: tune
    severity: major
    outside_diff: false
    label: "The MySQL check for an ON UPDATE clause in a server default is case sensitive, so a lowercase one gets wrapped in parentheses and produces invalid DDL."
  - repository: sqlalchemy/sqlalchemy
    commit: "4c8469947d79766813bc9326ef16c25ff6882f53"
    fix: "44be2ef4484345298825f547e21d2881cc4921a9"
    half: score
    severity: major
    outside_diff: false
    label: "The new SQLite pattern ends a CHECK only at another named or CHECK constraint or the table's end, so one followed by an unnamed unique, primary or foreign key constraint is reflected with the wrong SQL text."
  - repository: sqlalchemy/sqlalchemy
    commit: "5b0eeaca61972cc75b7d50b11fbc582753518e61"
    fix: "48ad8c81115bd01d733fe1a4f78c8c30d7c2abbb"
    half: tune
    severity: major
    outside_diff: false
    label: "A SQLite table declared both strict and without a rowid has the two options emitted with no comma between them, so creating it is a syntax error."
  - repository: tailscale/tailscale
    commit: "3f5c560fd4566481379766ccf2d950c0c965b854"
    fix: "89962546471472823f4fce7877ca7f906c07ecb0"
    half: score
    severity: major
    outside_diff: false
    label: "After the switch to the standard http.Transport the session recorder's HTTP/2 client still sets only DialTLSContext, which cleartext requests never use, so the supplied dialer is bypassed and connections needing it time out before falling back."
  - repository: curl/curl
    commit: "fd6eb8d6e77d95e71c0c55678b46173b21edd1e9"
    fix: "18af4e4e109f3825d1891c32aacb064fdd7e9dc4"
    half: tune
    severity: major
    outside_diff: true
    label: "Saving the cookie jar now depends on state.url, which curl_easy_reset clears, so a handle that is reset after a transfer and then flushed or cleaned up with a jar set silently does not write its cookies."
  - repository: laravel/framework
    commit: "386d1680616437f532a3770de7fdb6e779b96e78"
    fix: "4d83904b41fe668d759272b2eacab6cad6b7d5c0"
    half: score
    severity: major
    outside_diff: true
    label: "On PostgreSQL, whereDate or whereTime with an Expression as the column hands that object to isJsonSelector, which only handles strings, and throws a TypeError."
  - repository: laravel/framework
    commit: "56a36ae2e2ed07078b1942bb11055d263c67dc49"
    fix: "34da7b5d271b7a873babd6e3daf2f7a045afe297"
    half: tune
    severity: major
    outside_diff: true
    label: "The new protected incrementEachQuietly and decrementEachQuietly are missing from the names Model::__call forwards, so calling them on a model from outside throws BadMethodCallException."
  - repository: netty/netty
    commit: "42ee660b034c99529b3b2c0f8ef58bd4d92032e3"
    fix: "0f5a0c41384e4e47099b0762e1593b927b5d3167"
    half: score
    severity: major
    outside_diff: true
    label: "The new rejection of a trailing whitespace byte in the initial line also applies to responses, so a valid status line with an empty reason phrase fails to decode."
  - repository: netty/netty
    commit: "ed3566c69d981567edffc09eda69ce8c6c516ac2"
    fix: "f390662254b4bcb5e60184d2a3a81cab5936e3b7"
    half: tune
    severity: major
    outside_diff: true
    label: "Without the delayed close, closing an io_uring channel with reads or writes still in flight tears down the pipeline before their completions have been processed."
  - repository: pytest-dev/pytest
    commit: "9a444d113658be6ccb8dc9f57ed118a1ef17c94c"
    fix: "28e1e25a6782513db8a2963bd5ed5a9d66682f86"
    half: score
    severity: major
    outside_diff: true
    label: "In importlib import mode, passing the module's own path to every meta path finder makes a directory that holds a same-named Python file resolve to that file instead of a package, so collecting tests there fails with ImportError."
  - repository: pytest-dev/pytest
    commit: "d56b1af5252ceb8578d6751a6b2006e79defbb08"
    fix: "adcdeb9236d40a0b3a7f25e03ae94e683501cf56"
    half: tune
    severity: major
    outside_diff: true
    label: "A test that directly overrides a parametrized fixture in a parametrize mark whose indirect list names another argument is now parametrized by the fixture as well, failing collection with a duplicate parametrization error."
  - repository: rails/rails
    commit: "56c95aee03ec642b37abd1c7e42964ae89bc6670"
    fix: "cdbac993d533fd540b6a19cad9f87416b29f62da"
    half: score
    severity: major
    outside_diff: true
    label: "Because ids now delegates to pluck, which CollectionProxy overrides to use a null scope for unsaved owners, ids on a new record's association returns an empty list even though records are assigned."
  - repository: rails/rails
    commit: "71671aded0c2fff1c0c784f88c3b042ec0f212fa"
    fix: "f0dfbbee032a7cab49f88b0d64f8ec87100db18c"
    half: tune
    severity: major
    outside_diff: true
    label: "For a normalized attribute loaded from the database and mutated in place, the change check casts the raw stored value instead of deserializing it, so a JSON column's normalizer receives an unparsed string and fails or compares wrongly."
  - repository: rails/rails
    commit: "7de0b52050a18b96507120dfb5da80ca59193993"
    fix: "4632e89ca819ddcb1dd5b2a5b177256a45e5d355"
    half: score
    severity: major
    outside_diff: true
    label: "When order_column cannot resolve a name, such as a column from a CTE, it returns a SQL literal with no type_caster, so in_order_of raises NoMethodError."
  - repository: rails/rails
    commit: "c4dcf552cfc15268a1b448ec6c2f2a2f89d8be52"
    fix: "7a118960f5ea2253e1cf2b2815bad65cadcb9bfc"
    half: tune
    severity: major
    outside_diff: true
    label: "Freezing the model name eagerly computes i18n_keys for all lookup ancestors, so model_name raises ArgumentError for any model that inherits from an anonymous class."
  - repository: curl/curl
    commit: "56450ce26fa6ec05d1a1d63ee07efb9a204b656e"
    fix: "74b732f63792317a9ca8ad7877729cad445bc985"
    half: score
    severity: minor
    outside_diff: false
    label: "The silent check was moved out of voutf but not added to notef, so notes are printed in silent mode whenever verbose or trace output is on."
  - repository: rails/rails
    commit: "f86904dabb89e34a86effb316d89f63213f9df83"
    fix: "729d2e96fffd8f066f753b7db704d3a686d7f4f7"
    half: tune
    severity: minor
    outside_diff: false
    label: "Passing false for an optional route segment counts as blank, so the value is dropped from the generated URL."
  - repository: sqlalchemy/sqlalchemy
    commit: "f746fd78e303352d426a15c1f76ee835ce399d44"
    fix: "e51ff826b9374cadb8eded370a808bc4dcbe56ba"
    half: score
    severity: minor
    outside_diff: false
    label: "fixup_container_fwd_refs mistakes an Annotated wrapper around a bare list or dict for a parametrized container and rebuilds it, so such annotations are no longer found in the type_annotation_map."
  - repository: laravel/framework
    commit: "a446e5f1d4fe2751900de48519819cad5be34c2a"
    fix: "526725214498c5622591afebd3e4be1eee146191"
    half: tune
    severity: minor
    outside_diff: true
    label: "A field-dependent validation rule written with an empty parameter yields a null that reaches the string-typed encodeAttributeWithPlaceholder, throwing a TypeError instead of validating."
  - repository: pytest-dev/pytest
    commit: "661682c25a9ff844a66ebd9b95d9925b8c4b65c8"
    fix: "d72943a57266ef368fb3498a3fd136cbf1c7aee6"
    half: score
    severity: minor
    outside_diff: true
    label: "The early version handling recognises only the long flag while the later hook ignores a count of one, so a single -V no longer prints the version and runs the tests instead."
  - repository: pytest-dev/pytest
    commit: "c287dd7147319bf76179633def108c4b5aa013e6"
    fix: "6b700f49fb59fc6cec43b9a550cf558954d83332"
    half: tune
    severity: minor
    outside_diff: true
    label: "Subtest keyword values are now stored as saferepr strings while the description code applies saferepr again, so reported subtest parameters gain an extra layer of quoting."
  - repository: sqlalchemy/sqlalchemy
    commit: "d8dd28c42eaffca1cd964a4ab8378c592332e41e"
    fix: "aaddd7c8403e9ca2f77113467b5e2ae279a542c4"
    half: score
    severity: minor
    outside_diff: true
    label: "Narrowing the element check to ColumnElement excludes ORM mapped attributes, so passing a list of them to in_ raises an ArgumentError."
  - repository: curl/curl
    commit: "1821ea8b14fa10e3370627a36bcff994e3c58a1f"
    half: tune
  - repository: curl/curl
    commit: "4aed2dcc897b383b8bb9ae3bf2d7a2246ebccfcd"
    half: score
  - repository: curl/curl
    commit: "695eee432fc99eb3c004a160097550f3ffcd52f2"
    half: tune
  - repository: curl/curl
    commit: "c3adf63ee7a26bae6c45ba0e0ae977c4cabd394e"
    half: score
  - repository: curl/curl
    commit: "e9786038d6ca664a6268df32c8db11a8276f28db"
    half: tune
  - repository: curl/curl
    commit: "eb9b253d660db179b1aadd77c425de5c71f18526"
    half: score
  - repository: laravel/framework
    commit: "0b133092aa96f5583a1ff01d2fbd2af0b1b02c1f"
    half: tune
  - repository: laravel/framework
    commit: "150f0a4fab0e0acf1dfdb45459b7760e8bb69bc7"
    half: score
  - repository: laravel/framework
    commit: "38a0031095afd3cc96ce3645b8e54f0fca23dc44"
    half: tune
  - repository: laravel/framework
    commit: "ade858eb19cbf22429b69841ea64305b4252d919"
    half: score
  - repository: laravel/framework
    commit: "b38f44a8e45e151ce887eff3c15c70ca9fcf1f15"
    half: tune
  - repository: laravel/framework
    commit: "f336ba79e744257f84ebf0d096b0ebc62e8e1a4d"
    half: score
  - repository: netty/netty
    commit: "07ee87e9d0c21dd7541fce9496ab7ca195b2fef1"
    half: tune
  - repository: netty/netty
    commit: "0f2beb2084a5308e372fec20d5c3436b7da16040"
    half: score
  - repository: netty/netty
    commit: "70681371924422e1c8c6df2596cb1d66115bb39a"
    half: tune
  - repository: netty/netty
    commit: "a442d177aee85246e7438fd8df40df148cdfe34c"
    half: score
  - repository: netty/netty
    commit: "bfe726ba3ded6ff9109f55a4f513e872159baa48"
    half: tune
  - repository: netty/netty
    commit: "d7014062bafddcb99618d2274a9c51c555509ac1"
    half: score
  - repository: pytest-dev/pytest
    commit: "087ac0450ae8fb4d16727ba98ffb43d6aab115a9"
    half: tune
  - repository: pytest-dev/pytest
    commit: "0c454979cc2038bc193eb037e80f658a9183641f"
    half: score
  - repository: pytest-dev/pytest
    commit: "12558b562bef4bc454e9bfd3a4440cd892fe52a7"
    half: tune
  - repository: pytest-dev/pytest
    commit: "9d0a874137c8d1a1286035765f149deb6706d2c5"
    half: score
  - repository: pytest-dev/pytest
    commit: "c02465cee0250cd8040a06032ec8732a6228bd13"
    half: tune
  - repository: pytest-dev/pytest
    commit: "ebcd836c5ad997fd1b700eda0b92c296b2637058"
    half: score
  - repository: rails/rails
    commit: "59a64cd0f5339b78aadc1aa9bd86a5b09c478dc2"
    half: tune
  - repository: rails/rails
    commit: "982f96d205c37b854c820b163a3d9c7649dd0235"
    half: score
  - repository: rails/rails
    commit: "af37013f126c529d3ee27ede1fcb13d8c42e2d88"
    half: tune
  - repository: rails/rails
    commit: "b8c36437be134d99779306396ff910603ecf6982"
    half: score
  - repository: rails/rails
    commit: "c39cadbdc79fe31f58dae756fef79774e49cc1ab"
    half: tune
  - repository: rails/rails
    commit: "dfd6a8f5fc4a0281218d1aa1cd155ebdac3c66ff"
    half: score
  - repository: sqlalchemy/sqlalchemy
    commit: "2dc25a4a209692ccd60fcc8482ef96347ef89c0b"
    half: tune
  - repository: sqlalchemy/sqlalchemy
    commit: "70041d4c9cb8644900e8706114afc5a370e27b17"
    half: score
  - repository: sqlalchemy/sqlalchemy
    commit: "7f46c2bace398cd00a0587468904c549bdc1ea03"
    half: tune
  - repository: sqlalchemy/sqlalchemy
    commit: "7fdada9c908226d34081d32103eec1e69ebc2a57"
    half: score
  - repository: sqlalchemy/sqlalchemy
    commit: "89a4174a8de0815605874a61a38639658aeb7eab"
    half: tune
  - repository: sqlalchemy/sqlalchemy
    commit: "eac5b6771366af7fc0af2b4dd39044a5dc82daeb"
    half: score
  - repository: tailscale/tailscale
    commit: "2534bc32023786f0a9b3ce2b6b9496e6174ebcfc"
    half: tune
  - repository: tailscale/tailscale
    commit: "3e01652e4dba619d475cc98e691c0e1d155969ae"
    half: score
  - repository: tailscale/tailscale
    commit: "46505ca338797ed4a4b902afd1f989c783000475"
    half: tune
  - repository: tailscale/tailscale
    commit: "74ed589042c4fc255d148fc5356dc7e3aa1693be"
    half: score
  - repository: tailscale/tailscale
    commit: "892f8a9582156514a2bc6c3b447d3e972f4d94ff"
    half: tune
  - repository: tailscale/tailscale
    commit: "c09407002f13c9a942524b172dd71b500ebaacba"
    half: score

# Bugs that escaped review in seven public repositories, and ordinary commits as controls. `make real-bugs` runs them.
#
# The labels, severities and `outside_diff` are model-labelled. Each bug's commit was named by its fix or found by
# blame, and confirmed by reading both. The controls are evenly spaced, and no later commit names them; they are not
# proven clean. Tune on the `tune` sets, and only score the others.
#
# In `tune` and `score`, a diff has at most about 300 lines. In the others, it changes 100 to 700 lines other than tests
# and documents, and the bugs were taken latest fix first, however hard or easy to spot. `score-critical` has the next
# four critical bugs of each repository, and `tune-critical` up to three after those. In these two, an unhandled
# exception in ordinary use counts as a crash. A mechanical rule split the other cases between tuning and scoring.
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
  - repository: curl/curl
    commit: "52fa8d994dd69772701d3c59c2e127bd96c76927"
    fix: "0d6e5944bc098a64380e9f22d1c41274335f869f"
    half: tune-large
    severity: minor
    outside_diff: false
    label: "CURLOPT_KEYPASSWD is moved into a helper compiled only under USE_SSL, so a build with SSH but no TLS rejects it as an unknown option and cannot use a passphrase-protected SSH key."
  - repository: curl/curl
    commit: "19695e815c51f8830fc542557a50f6a7100cd862"
    fix: "dcf535629b41debe092e77b36ee37f80b8e05a64"
    half: tune-large
    severity: major
    outside_diff: false
    label: "setup_outfile() takes u->outfile and sets it to NULL instead of copying it, so with a globbed upload and -o only the first transfer writes to the named file and later responses go to stdout."
  - repository: curl/curl
    commit: "aeb1a281cab13c7ba791cb104e556b20e713941f"
    fix: "be6c4ee7faaa55c62567a8c3fb0f4e98a482292e"
    half: tune-large
    severity: minor
    outside_diff: false
    label: "With GnuTLS, status verification on and peer verification off, dropping the gnutls_ocsp_status_request_is_checked() test means a stapled OCSP response that says good is accepted without its signature being verified, even if forged or corrupt."
  - repository: curl/curl
    commit: "b41c28e70af47e1a49606db9c28f622f2a0052d0"
    fix: "ab8d771d31f015327b555981992ade034603acf0"
    half: score-large
    severity: major
    outside_diff: false
    label: "The pause flag moves from the output writer into the request but is not cleared when the writer stack is destroyed, so after a transfer ends or is reset while paused the next request on that handle starts with its writer paused and data is held back from the write callback."
  - repository: curl/curl
    commit: "2db8ae480fdcae7f005bf847fbbf837821c8184c"
    fix: "3e40ccb87581b0f6180fbd9c1eef9c50f270c806"
    half: score-large
    severity: major
    outside_diff: false
    label: "getinfo now sends the same SSL-info filter query for CURLINFO_TLS_SESSION as for CURLINFO_TLS_SSL_PTR, so with OpenSSL an application asking for CURLINFO_TLS_SESSION gets an SSL pointer where the documented SSL_CTX pointer is expected."
  - repository: curl/curl
    commit: "6758aa722ddf5a6db819b753d96214e15464afb0"
    fix: "6d6d81e393b790fda5792cbd6aa9c7af82669226"
    half: score-large
    severity: major
    outside_diff: false
    label: "The fixed Seen flag in IMAP APPEND is replaced by upload_flags, whose default is set only in the command-line tool, so libcurl applications that do not set CURLOPT_UPLOAD_FLAGS now upload messages as unread."
  - repository: curl/curl
    commit: "c5fb460e7c7a57bf3e3a985d10a8b175bbd61500"
    fix: "4beffe7737d935e87cc188b8258ca5cc4f6b6b59"
    half: score-large
    severity: major
    outside_diff: false
    label: "When a 429 response is retried, the global delay list keeps the transfer's own origin pointer without copying it, and del_per_transfer() frees that string, so later transfers that search the list read freed memory."
  - repository: curl/curl
    commit: "5e99b73cf441d9c369768b9cd48b5389b9a2503d"
    fix: "7f7e4e3e689fd7ae36a690a041fe0e1c5a2ed6d2"
    half: score-large
    severity: minor
    outside_diff: true
    label: "The service name is now read only from the credentials object, which url_set_data_creds() creates only when a user, password, authzid or bearer is set, so CURLOPT_SERVICE_NAME set alone is ignored and authentication uses the default service."
  - repository: laravel/framework
    commit: "d9ea91ac0d5f09aa56fb17711f90235af6ee2299"
    fix: "bd71b45fbb7e672957bf6ff61baddefe15fbca6a"
    half: tune-large
    severity: major
    outside_diff: false
    label: "On a read-through disk, copy() and move() act only on the primary filesystem, so they fail for a file that exists only on the fallback even though the disk reports that it exists and can read it."
  - repository: laravel/framework
    commit: "0d6cf860055e9d18a05b79c37b3b47d5323f2e8d"
    fix: "d4b570a6117e633d062dbd9e3ecfcdcada777762"
    half: tune-large
    severity: major
    outside_diff: true
    label: "The new FailoverQueue inherits the base bulk(), which pushes every job at once, so delayed jobs sent in bulk or in a batch through a failover connection lose the delay that the underlying drivers would honour and run immediately."
  - repository: laravel/framework
    commit: "b3fe92e6e7894fcb298e1663a9d21a11d6b5adfa"
    fix: "4839d213565458892ce19eaec5189683ea40ec3a"
    half: tune-large
    severity: major
    outside_diff: true
    label: "The pause checks now fetch the global pause key and the per-queue keys in one many() call, which on a Redis Cluster cache is a multi-key read across hash slots, so the worker's pause check fails with a cross-slot error."
  - repository: laravel/framework
    commit: "042bc5d67ee51463885386092b6a59c8ed806480"
    fix: "2d3d4655f4bba6da039d6a3467c16dc89369c0c2"
    half: score-large
    severity: critical
    outside_diff: true
    label: "The upload flag is read with $request->boolean(), which also takes unsigned body input, so a PUT to a signed download URL with upload=true in the body passes the check and overwrites the file."
  - repository: laravel/framework
    commit: "27b256082fb4a5ceed6b658c65e3eaddf1f10222"
    fix: "eae79f08127cc4ca97e552074cb5852a03c30c1c"
    half: score-large
    severity: major
    outside_diff: true
    label: "Requests to the cloud agent's socket are built through the Http facade and inherit the application's global HTTP middleware and options, so an app that configures these has them applied to job polling and result reporting, which can break the worker."
  - repository: laravel/framework
    commit: "6291d28a53dbf5b768df0d0a009fcc636a1e5e65"
    fix: "2c6c3f167f7a2afd4078b06895df434b491eb5b7"
    half: score-large
    severity: minor
    outside_diff: true
    label: "If no #[BindWhen] condition matches on the first resolution, the abstract stays marked as already checked for attribute bindings, so the condition is never evaluated again and the binding is not applied once it becomes true."
  - repository: laravel/framework
    commit: "f82faadf104ed97ce24e2a18b2ab8b0225971080"
    fix: "055faaea28ed3e3610007a5dcca0f19a6a4012d2"
    half: score-large
    severity: minor
    outside_diff: false
    label: "loadMissingRelationshipChain() calls relationLoaded() on each value before checking its class, so automatic eager loading through a relation that holds a non-model such as a paginator throws a method-does-not-exist exception."
  - repository: laravel/framework
    commit: "a16a88ba95677add17faf3a6d2ec7ba9786a539f"
    fix: "cc7b7be5f82bd0880c2f2f1e0dc5c186fa6037aa"
    half: score-large
    severity: minor
    outside_diff: false
    label: "When a typed cache getter is called with an enum key and the stored value has the wrong type, the enum is passed to sprintf('%s'), so PHP throws an object-to-string Error instead of the intended InvalidArgumentException."
  - repository: netty/netty
    commit: "c55ffbe1d6760155838dbaf82fc41421e0701b87"
    fix: "166c6bd657ab85852720bf285055f1c2ce0ba0ce"
    half: tune-large
    severity: major
    outside_diff: true
    label: "The rewritten ZstdDecoder feeds each received chunk to zstd-jni's ByteBuffer decompressing streams, which do not cope with partial input, so a valid compressed stream that arrives split across reads can fail to decode correctly."
  - repository: netty/netty
    commit: "9daa15f29f50ab29cad3b5662cd147b1e11c732c"
    fix: "ab2bd1a1f12bda2f6aac0eee456461e52052df4e"
    half: tune-large
    severity: minor
    outside_diff: false
    label: "The allocateUninitializedArray method handle returns Object but is called through invokeExact with a byte[] cast, so the probe always throws WrongMethodTypeException and uninitialised array allocation is reported unavailable even where it is accessible."
  - repository: netty/netty
    commit: "c88cdcd3ca6cf5b0cbd0a77ca79f8a59d562f052"
    fix: "cb084854a6b340039aef8788529749ad31c57116"
    half: tune-large
    severity: major
    outside_diff: true
    label: "MqttDecoder now decrements the bytesRemainingInVariablePart field while still reading, so when a packet arrives split and ReplayingDecoder replays that state the same bytes are subtracted again and a valid message is misframed or rejected."
  - repository: netty/netty
    commit: "4d868a6da3aeb0b222ac24c8bf5f63a416f74ecf"
    fix: "eb16c7902e33acb074a60bcfa12bba929458f838"
    half: score-large
    severity: minor
    outside_diff: false
    label: "Flushing an unwritable io_uring channel runs all pending completions inline, including other channels', whose handlers can flush and do the same again, so the calls nest without a limit and build a very deep call stack."
  - repository: netty/netty
    commit: "06a7e12df9118e3ffbeae3cdc50e638a999d93ec"
    fix: "7445d521fd0ba0766c17e65a811bce7bcaea016e"
    half: score-large
    severity: minor
    outside_diff: false
    label: "When a SecurityManager denies reading /etc/resolv.conf, ResolvConf's lazy static initialiser catches only IOException, so the SecurityException breaks class initialisation and the default DNS server provider fails to load."
  - repository: netty/netty
    commit: "b1fe4f6035b146cc65383cdcf5043027e26b842a"
    fix: "a7908ade5ff81f64a13ad9e0ef175e285a34ae35"
    half: score-large
    severity: major
    outside_diff: true
    label: "The GraalVM svm dependency added to netty-buffer for a substitution class is not marked optional, so the generated bundle manifest requires com.oracle.svm.core.annotate and netty-buffer cannot be resolved in an OSGi container."
  - repository: netty/netty
    commit: "20c57d0a238d4e1e5b9b4d0356b68cbacc1b3a90"
    fix: "d6cb3f31198ddf02155905d8ea5981d043e6ef6a"
    half: score-large
    severity: critical
    outside_diff: false
    label: "The word-at-a-time loops behind AsciiString.toLowerCase and toUpperCase always read at srcOffset without adding the running offset, so converting a string of 16 or more bytes repeats its first eight bytes and loses the following content."
  - repository: netty/netty
    commit: "c90f2de49c718107ce52434250239ddd4d59cb92"
    fix: "bbacc6b687a7344e0acfe7b06d5c0cd5c9b55011"
    half: score-large
    severity: major
    outside_diff: false
    label: "With the BouncyCastle JSSE provider, the ALPN methods are looked up reflectively on the engine's package-private implementation class instead of the public BCSSLEngine interface, so invoking them fails during static initialisation, the Method fields stay null and later ALPN use throws NullPointerException."
  - repository: pytest-dev/pytest
    commit: "a55c959e4d5e5770ed5b3433d9d3714d63b700f3"
    fix: "66834f362e38e96eb7685e21f46bdb83ba52530b"
    half: tune-large
    severity: minor
    outside_diff: false
    label: "The progress plugin is registered for any tty, so OSC 9;4 escape sequences are written even with TERM=dumb and to terminals that do not support them, which show them as garbage or desktop notifications."
  - repository: pytest-dev/pytest
    commit: "88ae27da085da7d59d34736234b57a280dcc9dfc"
    fix: "32dab33559d19270ef999e12d096074313c7d684"
    half: tune-large
    severity: minor
    outside_diff: true
    label: "With the terminalreporter plugin disabled, every failing comparison assert raises an unrelated internal error instead of its explanation, because assertrepr_compare now calls config.get_terminal_writer() unconditionally and outside its try block."
  - repository: pytest-dev/pytest
    commit: "9d9b84d175ec1b390829e527700fc7c7dbbea421"
    fix: "e95a843a5dbf8af618d0714705bbf97dfdb04044"
    half: tune-large
    severity: major
    outside_diff: false
    label: "When a failing approx() comparison has mappings whose keys are in different orders, the explanation pairs values by position instead of by key, and so reports wrong mismatched elements and wrong differences."
  - repository: pytest-dev/pytest
    commit: "9f134fc6adf725cc6f126009b04604e2e5748549"
    fix: "984cabfaccf8aa69fe49097ed3d07bd60d05f240"
    half: score-large
    severity: minor
    outside_diff: false
    label: "When a -k or -m expression has a quoted string and a backslash anywhere outside it, the scanner rejects it as unsupported escaping, because it searches the whole input for a backslash instead of the string's value."
  - repository: pytest-dev/pytest
    commit: "b968f63ca5b245face9c53fa4bbfd070e50c567b"
    fix: "62ca642621c0888b044ac5f663c78e86de063887"
    half: score-large
    severity: major
    outside_diff: true
    label: "In a unittest.TestCase subclass decorated with unittest.skip, the class's autouse fixtures now run, because the hidden setup fixture that raised the skip is registered per node and no longer inherited from the base class, and a skipped class registers none of its own."
  - repository: pytest-dev/pytest
    commit: "bd001370538cf19cced79376a74a9e46ea0fdf68"
    fix: "ef052d0bc481af97afb3fbd2aae24d8abce08604"
    half: score-large
    severity: major
    outside_diff: false
    label: "When tests or doctests are collected from outside the rootdir, fixtures of the rootdir's conftest.py are no longer visible to them, because that conftest is now bound to its own Directory node instead of the whole session."
  - repository: pytest-dev/pytest
    commit: "0fb7cae49ee86c16bdc04f0f8be170554a652e63"
    fix: "a481f264d70ac3d053d5f7408f4ac1ec439d0c2f"
    half: score-large
    severity: major
    outside_diff: true
    label: "When --strict-markers or --strict-config is given through the configuration file's addopts, it is silently ignored, because the flags now work only by adding ini overrides, which are applied before addopts is parsed."
  - repository: pytest-dev/pytest
    commit: "89ee4493ccbcd118349082cd78eb52a761683120"
    fix: "8ecf49ec2807768105b05dda5461b28cdad89d03"
    half: score-large
    severity: major
    outside_diff: false
    label: "With --import-mode=importlib, a module inside a package is looked up in the package root instead of its own directory, so a file of the same name in that root is imported in its place."
  - repository: rails/rails
    commit: "5843a7b7f29d710bf7442d0dd93e5b172fe1d276"
    fix: "b3b2662f13610cbbda28c0350406a1fd5ca46abd"
    half: tune-large
    severity: minor
    outside_diff: true
    label: "The new deprecation path for the :redis option calls String#squish without requiring its core extension, so building the store with that option under standalone Active Support raises NoMethodError instead of warning."
  - repository: rails/rails
    commit: "cb0fd2254acb8b7c1c9354ef34538ba51bf28d1f"
    fix: "9853411b24b507e7ca2d26bcb32ba97bf07cc77e"
    half: tune-large
    severity: minor
    outside_diff: false
    label: "ActionText registers top-level autoloads for Configurator and Registry although their files exist only under action_text/editor, so resolving either constant raises LoadError."
  - repository: rails/rails
    commit: "9f80efc79119037fc4421d06e94a0d7e076876a4"
    fix: "f6b92d2bc2c4f3995a9f0845a53897afde498761"
    half: tune-large
    severity: minor
    outside_diff: true
    label: "With url_helpers included into Object, the lazy route set's method_missing and respond_to_missing? hooks trigger route loading for every unknown method name, such as implicit to_ary checks, so the reloader is re-entered constantly and a large app appears to hang."
  - repository: rails/rails
    commit: "5a0b2fa5a3be6ffd49fa7f1c3544c1da403c9cb5"
    fix: "14f7f8d1985b4410ef39b3c02aea5ff0b3b03704"
    half: score-large
    severity: minor
    outside_diff: false
    label: "The new Action Text direct-upload events are documented as carrying id and file in event.detail, but dispatch never sets them, so listeners that read either get undefined."
  - repository: rails/rails
    commit: "b6c472accd371de359f9ddd13c1f24e14e0d3019"
    fix: "b3b2662f13610cbbda28c0350406a1fd5ca46abd"
    half: score-large
    severity: minor
    outside_diff: true
    label: "Serializers are now indexed by calling klass as ActiveJob::Serializers loads, without requiring Duration, DateTime or TimeWithZone, so referencing the module before ActiveJob::Base, as when registering a custom serializer, raises NameError."
  - repository: rails/rails
    commit: "9051bc43329f9da76b8fe32babc7cb37bbc1694c"
    fix: "cb19fb316b73be210a508a1c4111e365de26f778"
    half: score-large
    severity: major
    outside_diff: false
    label: "The RangeError rescue moves from select_all into QueryIntent#execute!, which writes also use, so an UPDATE or DELETE with an out-of-range value has its ActiveModel::RangeError swallowed and fails with an unrelated RuntimeError from affected_rows."
  - repository: rails/rails
    commit: "7f2e541d4bf21df06ed72d79b0d8ce4b1b5f8bdf"
    fix: "92f41371921ee665bf7cf368a4ecd1e806e52464"
    half: score-large
    severity: major
    outside_diff: true
    label: "Updates to PostgreSQL tables with stored generated columns go through the new update_with_result, which is not among the methods that clear the query cache, so later reads in the same cache scope return the row as it was before the update."
  - repository: rails/rails
    commit: "f26f56ed4e19dea9119fcfe067eff36b7f0b5dc5"
    fix: "4870c5f9355823e7052568f8aca1d16a6933059b"
    half: score-large
    severity: major
    outside_diff: false
    label: "The arity check calls @renderable.method(:render_in), so rendering an object that defines its own method reader, such as a form or link component with an HTTP method, raises ArgumentError."
  - repository: sqlalchemy/sqlalchemy
    commit: "3b7725dd1243134341cf1bfb331ed4501fc882e8"
    fix: "9071811de76dea558f932215870e4a5513b30362"
    half: tune-large
    severity: major
    outside_diff: false
    label: "On PostgreSQL older than 11 the constraint reflection query selects an untyped NULL as indnkeyatts and then applies min() to it, which servers such as 9.6 reject, so reflecting primary key and unique constraints fails."
  - repository: sqlalchemy/sqlalchemy
    commit: "d7d970222e47da84539fc567df635eb650251c57"
    fix: "4b486036a2661b0d0078a90765b3b435a8c3cefb"
    half: tune-large
    severity: major
    outside_diff: true
    label: "With the new mssql-python dialect, a dropped or reset network connection raises an OperationalError that is_disconnect() never recognises, so the dead connection is not invalidated and pool pre-ping raises instead of reconnecting."
  - repository: sqlalchemy/sqlalchemy
    commit: "08cef20f4a2bfbeda61abfe6caee975190f0794c"
    fix: "75cb5aec658196a0bae5d07216d790126ebc0739"
    half: tune-large
    severity: major
    outside_diff: false
    label: "The base PostgreSQL dialect's PREPARE TRANSACTION text gains a stray trailing quote that makes it invalid SQL, and psycopg two-phase recovery returns only the gtrid part of an id made with xid(), so the recovered id does not match the prepared transaction."
  - repository: sqlalchemy/sqlalchemy
    commit: "be4e3e675e7f69a2e728af2aa814524173d7a66c"
    fix: "4ff1d604f9bec061fb1936b80d3ed09979d930e8"
    half: score-large
    severity: major
    outside_diff: false
    label: "Dataclass fields that have no entry in the class's own annotations, such as a declared_attr on a MappedAsDataclass mixin, are no longer made into fields, so passing one to the constructor raises TypeError."
  - repository: sqlalchemy/sqlalchemy
    commit: "c868afc090dde3ce5beac5cd3d6776567e9cf845"
    fix: "1c78168f8a1a9cd3c88f1977bba1bac763225482"
    half: score-large
    severity: major
    outside_diff: true
    label: "SQL Server column reflection now joins sys.types on user_type_id, so a column of an alias type such as sysname yields the alias name rather than its base type and is reflected as NullType with a warning."
  - repository: sqlalchemy/sqlalchemy
    commit: "d1394d9e05db647a7d4b116306274c99794f1186"
    fix: "43b974a34957f22963e7faf44f0798c8179adcfc"
    half: score-large
    severity: major
    outside_diff: false
    label: "When a nested innerjoin joinedload is spliced into existing eager joins, the new path check indexes [-3] of a path that may be shorter and the centre splice discards its right memo, so some valid joinedload combinations fail with an internal error at compile time."
  - repository: sqlalchemy/sqlalchemy
    commit: "ba0e508141206efc55cdab91df21c18e7dd63c80"
    fix: "a93d18357f7080b8e52f4e02983b6e50e33212ed"
    half: score-large
    severity: major
    outside_diff: false
    label: "MutableList.__setitem__ gains type guards with no fallback, so assigning an iterable value such as a list or dict to an integer index is silently dropped while the list is still flagged as changed."
  - repository: sqlalchemy/sqlalchemy
    commit: "06be748b474246c1061c309f16f5648ae9bb3954"
    fix: "b6f63a57ed878c1e157ecf86cb35d8b15cd7ea3b"
    half: score-large
    severity: major
    outside_diff: true
    label: "When subqueryload is used with additional loader criteria, the new _OverrideBinds element is really compiled, and its replacement bind parameter is not registered in the compiler's post-compile and cache-key collections, so the query fails or runs with stale values."
  - repository: tailscale/tailscale
    commit: "364b952d62a3f293384833d35e5f5da83475634c"
    fix: "6e1de5b6513de19a463ec235386c71ebaa653db0"
    half: tune-large
    severity: major
    outside_diff: false
    label: "containerboot now takes DNS extra records and cert domains only from the initial status and never refreshes them, so a Tailscale Service created after the pod started cannot be resolved as an egress target."
  - repository: tailscale/tailscale
    commit: "85bb5f84a5a31841e3f27d3af952701220a2394f"
    fix: "e32b9bde1d769d066a7c012e6b4614e885c8bb5d"
    half: tune-large
    severity: major
    outside_diff: false
    label: "Senders hold cqmu while sending on the unbuffered change queue, and run() takes cqmu before draining when the session ends, so an update that races with session close deadlocks and the client stops processing map responses."
  - repository: tailscale/tailscale
    commit: "78627c132f6795ed85729bac97a4ed6bca1c8295"
    fix: "978b6a81b286201d968dff19ae1afc98acf09d03"
    half: tune-large
    severity: major
    outside_diff: false
    label: "The DERP map from a control netmap is now always set with ReSTUN suppressed, even with no cached home DERP, so a node starting without a cache skips its initial netcheck and is left without a home DERP until something else triggers one."
  - repository: tailscale/tailscale
    commit: "316afe7d02babc24001b23ccfefd28eaa26adb7c"
    fix: "f270c3158a3d568ffbe5387b3cf0cbed042b67d3"
    half: score-large
    severity: major
    outside_diff: false
    label: "The new change detection splits dnsChanged from routerChanged but Reconfig still applies DNS only when the router changed, and dns.Config.Clone drops the Routes and Hosts entries, so DNS-only changes are not applied and DNS configs are compared wrongly."
  - repository: tailscale/tailscale
    commit: "dd615c8fdd6c225ae9da777a47dbbecf08478472"
    fix: "8576a802caabffd5c5e94d614acc8dc954f0a443"
    half: score-large
    severity: critical
    outside_diff: false
    label: "newIPTablesRunner moves into a file built only for amd64 and arm64, so on other Linux architectures such as 32-bit ARM the stub returns an error and iptables firewalling stops working."
  - repository: tailscale/tailscale
    commit: "e0f222b686ca4e542c6d83075f08a7e34dd69d34"
    fix: "06b092388e4efb2226a264a03df14b778505278c"
    half: score-large
    severity: major
    outside_diff: false
    label: "App connector route updates call the slow AdvertiseRoute and UnadvertiseRoute directly in LocalBackend's event loop, so a burst of learned routes stalls its event processing and backs up the whole event bus."
  - repository: tailscale/tailscale
    commit: "f5eac39ea7aa31e839e72fb958d350fbbef61c2e"
    fix: "5ebc7497ea25f71ffc87f06c19df28297c654e3b"
    half: score-large
    severity: critical
    outside_diff: true
    label: "Certificate state moves into a feature/acme extension that only condregister links in, which tsnet does not import, so every TLS certificate fetch in a tsnet program fails with 'cert extension not registered'."
  - repository: tailscale/tailscale
    commit: "7e609b2581077b2faa76ee5cd398dea7d9839a68"
    fix: "c0c453334a5fa421134767de995c816d7db21811"
    half: score-large
    severity: major
    outside_diff: true
    label: "MagicDNS is now answered from the live node indexes, which a delta upsert only adds to, so after a peer is renamed its old name keeps resolving until a full netmap rebuilds them."
  - repository: curl/curl
    commit: "f0b8137c1cbe3ac47e506bffe9827a43e172c599"
    half: tune-large
  - repository: curl/curl
    commit: "e8415a8296f76c0f030b09f79eb75ebf8d71b8b8"
    half: score-large
  - repository: curl/curl
    commit: "d1c1c96e0af076c13f4fb887df55287187861af8"
    half: score-large
  - repository: curl/curl
    commit: "b174b8b326622574dd49fce71589f414f6af937f"
    half: score-large
  - repository: laravel/framework
    commit: "9eded7ec6db123136e0b5b3458a6ea55627e1a94"
    half: tune-large
  - repository: laravel/framework
    commit: "e7d021fa2b36438a0eaa1276aa8658a406e19daf"
    half: score-large
  - repository: laravel/framework
    commit: "2d8e8f401584ea007888487316fbd633b99e51bd"
    half: score-large
  - repository: laravel/framework
    commit: "9c01c823a2ae1cc5f9ae3e845cbcb62c6a7a5149"
    half: score-large
  - repository: netty/netty
    commit: "c60c8450e617a12ae1319da156c75f628ae7de89"
    half: tune-large
  - repository: netty/netty
    commit: "277005d999aa2d13c6faa3f47bed60fa7e191565"
    half: score-large
  - repository: netty/netty
    commit: "62236e63f757e527db9ce476e91107afdc8442b8"
    half: score-large
  - repository: netty/netty
    commit: "aa8577ec2365e4a03558e0259a16151d718ed2d8"
    half: score-large
  - repository: pytest-dev/pytest
    commit: "6486c3f3a858a0c8043f5c3f7c24297b82a0abe4"
    half: tune-large
  - repository: pytest-dev/pytest
    commit: "adb3658f091b8f3c4e0948298b1aefd16b6ce372"
    half: score-large
  - repository: pytest-dev/pytest
    commit: "eb6c4493b205c5b709e1a2323eb9ffd2397e4e79"
    half: score-large
  - repository: pytest-dev/pytest
    commit: "2d1710e0e93983134e83e26eacff6a147164baf1"
    half: score-large
  - repository: rails/rails
    commit: "65c8139a67002f34a645cc683b9316d3a51e939d"
    half: tune-large
  - repository: rails/rails
    commit: "888d28460f5bd1444eeb171cb827cd91739c3759"
    half: score-large
  - repository: rails/rails
    commit: "e63f38458b93f13a92287c505845dbd8e782dcc1"
    half: score-large
  - repository: rails/rails
    commit: "56a9a0dc4b852eecb635dc5b0585ab2ae88b8e98"
    half: score-large
  - repository: sqlalchemy/sqlalchemy
    commit: "5b49b59ab7b131ee3a0804222910190e4014263c"
    half: tune-large
  - repository: sqlalchemy/sqlalchemy
    commit: "d60bb4b4a8006f88fd24a4efe1b865f58ac07ed1"
    half: score-large
  - repository: sqlalchemy/sqlalchemy
    commit: "6da2f72b1144738ddae23e7fd882a8cd79ea1c60"
    half: score-large
  - repository: sqlalchemy/sqlalchemy
    commit: "0cd1104323c51ae7f8e8a48a6e80da7e75290e3b"
    half: score-large
  - repository: tailscale/tailscale
    commit: "87cb2a8d1e65d2519046c69bcffba8ff667d1a66"
    half: tune-large
  - repository: tailscale/tailscale
    commit: "3840183be9d0494291ebfaf352b7b1e02a6c26ad"
    half: score-large
  - repository: tailscale/tailscale
    commit: "e804b6435818527884112870f17ad32a673b2f2d"
    half: score-large
  - repository: tailscale/tailscale
    commit: "64bb40b45b27bc3d68201db50eaa822460d35dfc"
    half: score-large
  - repository: curl/curl
    commit: "9bc8b078eb104426f582f95e5e8b1e7a39e79608"
    fix: "f0be41763542f68dce344beee8a5c5e5b858e6d1"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "The wakeup socket joins the admin handle's pollset as soon as a transfer is added, so an application that calls curl_multi_fdset or curl_multi_waitfds before its first curl_multi_perform gets only that idle descriptor instead of an empty set, and hangs waiting on it while the transfer never starts."
  - repository: curl/curl
    commit: "9a2663322c330ff11275abafd612e9c99407a94a"
    fix: "9657a2041e7745aecd5b16c5c6d812424edfc6fd"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "tool_read_cb passes per->uploadfile to strcmp without a NULL check, so a transfer that reads stdin with no -T option, such as a plain telnet:// session, segfaults on its first input."
  - repository: curl/curl
    commit: "eb0a366b7035952f63b2cf61c9bc97982068a543"
    fix: "5fbd78eb2dc4afbd8884e8eed27147fc3d4318f6"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "Pausing an HTTP/2 download shrinks the stream window to zero, but unpausing now grows it only through nghttp2_submit_window_update, which nghttp2 absorbs without telling the server, so the resumed transfer hangs."
  - repository: curl/curl
    commit: "3e64569a9e1d7e8a1dd6d9a1637d1ec3f6c81ad9"
    fix: "02edae54e8b3953b8aeb0ff91be86d5db2169670"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "When the socket blocks during a large curl_ws_send, the last already-masked payload byte is taken back out of the send buffer without rewinding the encoder's mask position and remaining length, so the retry sends a corrupted end of the WebSocket frame."
  - repository: laravel/framework
    commit: "2911a668cdcfafa79d58ed77e11a82691a2e318c"
    fix: "733409d3c7d14ac78a87121e755e4d6bd392ea2e"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "An HTTP client request with a null header value, such as an unset config entry or an absent forwarded header, falls into the default arm of the new header normalization and throws InvalidArgumentException, where it used to be sent."
  - repository: laravel/framework
    commit: "47e86533aa144930f925eb4fced47e110183521e"
    fix: "0fa420f961b890af0c1dae46c0cd63a83864384c"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "When a class is routed to a plain queue name with Queue::route([Job::class => 'name']), QueueRoutes::getConnection() returns that name as the connection too, so dispatching the job throws because no such queue connection is configured."
  - repository: laravel/framework
    commit: "6d5dfad051e6b7f1c51fb113189b52be3fd36170"
    fix: "7d98b5801708c6f996a23c6ea131e846f45a4d75"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "The native return types added to the helpers are narrower than what they really return: csrf_token() is declared string but the token is null until a session starts, so a view that calls it outside the session middleware, such as a 404 page's layout, dies with a TypeError."
  - repository: laravel/framework
    commit: "cc889e6ee0c551898d3ec8e89acfeed095712d37"
    fix: "3a93c484950a806389106915671cc1024523e65e"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "Eloquent's Model now uses a trait from Illuminate\\Http, a package that illuminate/database does not require, so any application using Eloquent without the full framework hits a fatal trait-not-found error as soon as it loads a model."
  - repository: netty/netty
    commit: "15b8bbf864680ec2250c72d52b35ed46bfaf3a6f"
    fix: "f03179b09fe71b3aef8e1ca75b9bb40ae2bcbfb0"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "UnpooledDirectByteBuf now holds VarHandle get/set call sites itself, so on Android 8 to 12 the class fails verification as soon as it is loaded and the application dies with VerifyError, whatever the runtime null checks say."
  - repository: netty/netty
    commit: "4bbe6f71d0d0bbf514b281d920aed276b5156919"
    fix: "71793c164eabefb4007825e32375b3c7b8549f26"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "AdaptiveByteBuf.maxFastWritableBytes() returns the whole reserved capacity without subtracting writerIndex, so when a partly written buffer with a bounded maxCapacity has to grow, ensureWritable asks for more than that bound and a write that fits throws IllegalArgumentException."
  - repository: netty/netty
    commit: "701e1d67badacdb6f1b03e96cbbafe7974737a4f"
    fix: "9b3a5418e09c326d61163fd3ecc0e937b6139854"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "Turning auto-read off on an io_uring channel cancels the pending POLLIN but leaves POLL_IN_SCHEDULED set, so a read() made before the cancellation completes arms no new poll and the connection hangs without receiving anything more."
  - repository: netty/netty
    commit: "b513630de63afc8866dca30f9af280c4029bcc61"
    fix: "68c189c8147e8c5be0002055d1097f6db14b880f"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "When the io_uring buffer ring is reported exhausted while some of its buffers are still outstanding, refill() adds only the missing ones but advances the tail by the full ring size, so the kernel receives into stale or duplicate entries and inbound data is corrupted."
  - repository: pytest-dev/pytest
    commit: "46478fad53774fad76d829f51679824d0131a0b3"
    fix: "fc8f56bd211128db4dd33b1a9ad42f50d9c8a3f8"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "Conftest fixtures are bound once to a single Directory node and matched by node identity, so when file arguments such as 'tests/x/a.py tests/c.py tests/x/b.py' make the session rebuild that directory's node, the tests under the new node lose their conftest fixtures and error with 'fixture not found'."
  - repository: pytest-dev/pytest
    commit: "79392133b63bc79efde860eb94901108b88cfcd6"
    fix: "c287dd7147319bf76179633def108c4b5aa013e6"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "SubtestContext._to_json puts a subtest's keyword values unconverted into the serialized report, so under pytest-xdist a subTest given a non-primitive value such as a Path or an enum raises a serialization error and a passing test fails."
  - repository: pytest-dev/pytest
    commit: "385796ba494e7ae65d55892d4a358b371ac7a6b6"
    fix: "90a3ef2f36f6c282d1175ce0c13149ce57d1362d"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "Collection now walks every parent directory of the requested path and probes each subdirectory for __init__.py with an unguarded is_file(), so one unreadable directory that the user never selected raises PermissionError and no tests run."
  - repository: pytest-dev/pytest
    commit: "cca029d55eaef33c24281e998bf76dca6eef387f"
    fix: "99dfc19fe62c15cd8717d30a3d5b50352931697a"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "The tmp_path teardown reads _tmp_path_result_call, which is set only after a call phase, so under the default policy any test using tmp_path that is skipped or fails during fixture setup raises AttributeError at teardown."
  - repository: rails/rails
    commit: "65dc2163e314faa42d0e8393929ba2699e35090f"
    fix: "25abc83303f1615e93a24fdd8eafd89ce06b4bc1"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "select_all no longer checks whether prepared statements are enabled, so with prepared_statements: false cached lookups such as find and find_by are still prepared on the server and raise errors behind a transaction pooler like PgBouncer."
  - repository: rails/rails
    commit: "06f3920bbb2f6b2157840e1f5c0a11567c700e09"
    fix: "30e0494fa4953c1bc02e7a4e07263438e6257b41"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "With the permanent internal subscription gone, the last client leaving takes the Redis subscription count to zero and ends the Action Cable listener thread, which is never restarted, so later subscriptions wait forever and the process delivers no more broadcasts."
  - repository: rails/rails
    commit: "450e18fe3e7da7fe9ab0162d910f93cb68f486ab"
    fix: "299d2c922661e3fd9f2ed8daa3cf10ea38018e4b"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "The supposedly read-only rails query command evaluates Active Record expressions outside its write-preventing block, both in the default mode and under explain, so an expression such as Post.delete_all really deletes or changes rows."
  - repository: rails/rails
    commit: "34bce3f693b354f2172d8cf48648fe068605b2d5"
    fix: "2214df1a338492f53a97ea217bd0bb23ada1de38"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "Date::DATE_FORMATS is frozen although assigning into it is the documented way to add a date format, so any application that registers one in an initializer fails at boot with FrozenError."
  - repository: sqlalchemy/sqlalchemy
    commit: "97d922663a0350c6ce026ecfbde8010ca1bc0c37"
    fix: "0202673a34b1b0cbbda6e2cb06012f77df642085"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "Calling AsyncSession.get_transaction() or get_nested_transaction() when no AsyncSessionTransaction wrapper is alive (the transaction began automatically, or the result of begin() was not kept) raises NotImplementedError, because that class never overrides _regenerate_proxy_for_target."
  - repository: sqlalchemy/sqlalchemy
    commit: "6d5cdd1f59415ea8f08efe0f40126b8c384d1125"
    fix: "a2c06a2a0acf769060f11bb34c1b55cecae5f5fe"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "A PostgreSQL URL whose single host query argument holds colons that do not mark a port, such as a Cloud SQL socket path /cloudsql/project:region:instance, is split as host:port in _split_multihost_from_url, so create_engine raises ValueError or ArgumentError and the application cannot connect."
  - repository: sqlalchemy/sqlalchemy
    commit: "939de240d31a5441ad7380738d410a976d4ecc3a"
    fix: "fa0666cb04174cdd2592ab1327d48e431fe86ffa"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "With asyncpg or pg8000, render_bind_cast casts a string parameter to the column's full type, VARCHAR(n), so PostgreSQL silently cuts any longer value to n characters: inserts and updates store truncated data instead of failing, and comparisons and LIKE patterns match the wrong rows."
  - repository: sqlalchemy/sqlalchemy
    commit: "6370d6b15f52abdbbadca3707e3722b984daff53"
    fix: "4b5e7e4f5bc262ac5b4cb8f93a594bfa1507b9e6"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "The new _AttrGetter of attribute_mapped_collection reads the key only from the instance's __dict__, so when the key is a Python property, an association proxy or a column expired by a commit, it counts as unpopulated and loading or adding to the dictionary collection raises InvalidRequestError."
  - repository: tailscale/tailscale
    commit: "8f44ba1cd626a389c451c85651d3cc33c0df4c6f"
    fix: "9d48dbd561e1d4fa386aa413759e616b3f1bd92b"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "When an SSH client sends environment variables that the acceptEnv policy allows, their values are placed in the incubator's --encoded-env argument, so any secret among them is readable by other local users in the process list and is written to the daemon's uploaded logs."
  - repository: tailscale/tailscale
    commit: "6f7e78b10ffac8f1dcd79aebe12b38ee96e76ce7"
    fix: "9106b237eb72b750b531e67479942496ff2899a4"
    half: score-critical
    severity: critical
    outside_diff: true
    label: "Running 'tailscale configure kubeconfig' for a Tailscale Service calls All() on each peer's AllowedIPs, a pointer that is nil for a peer without allowed IPs, so the CLI panics as soon as the scan meets such a peer."
  - repository: tailscale/tailscale
    commit: "bed818a9785fb6f7fa71004f41219ccd2371f9ae"
    fix: "d1912167dc6a7c7b237d0a33771ecf5ec0d04e1d"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "serveFilePut closes the progressUpdates channel on return while the HTTP transport's goroutine may still be reading the upload body, so when a Taildrop send is cancelled or fails early the progress callback sends on the closed channel and tailscaled panics."
  - repository: tailscale/tailscale
    commit: "d52ae45e9bafd454b71d7278925410c7a42419f1"
    fix: "2a06fb66d0fb462585d27d2ba7957cabc61eec6a"
    half: score-critical
    severity: critical
    outside_diff: false
    label: "The generated Clone for maps of slices skips keys whose value is nil, so a copy of dns.Config loses the nil Routes entries that mark MagicDNS domains, and tailnet names stop resolving once that copy is reapplied after a network change."
  - repository: curl/curl
    commit: "357808f4addef44c2c48f17d067c114bc168a56d"
    fix: "78e281bf6a1485c19a5cec1017cb09cab09cde62"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "With --parallel and --retry, the periodic check that restarts delayed transfers now runs only when some transfer completes, so once the only transfers left are waiting out a retry delay they are never started again and the tool hangs forever."
  - repository: curl/curl
    commit: "10bb489b22d1777f2984aa5bf0d0d420714061d9"
    fix: "7577ed7e86844c1783892fa5fa6da7bd02284074"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "When a Schannel client certificate is chosen from the Windows store by thumbprint, the path buffer is freed straight after parsing while the thumbprint pointer still points into it, so every such certificate lookup reads freed heap memory and can fail or crash."
  - repository: laravel/framework
    commit: "3d64382ca7bbd4c47365b7751fe947e06b86277c"
    fix: "a417b01b37e21bf52cbf9345bb04d6e1059df26f"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "Mail with an embedded image sent through the Cloudflare transport marks the attachment inline but gives no content ID, so the API rejects the request, a TransportException is thrown and the message is never delivered."
  - repository: laravel/framework
    commit: "ae8bdcb139e9fa9e9084ee94c8d5faa67e3168c3"
    fix: "4ed97089e31a9aae33f8af0d9a74ec07006d6c3f"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "When orderByVectorDistance is given search text, the computed embedding is thrown away and the JSON-encoded text is bound in place of a vector, so PostgreSQL rejects the query and a QueryException is thrown."
  - repository: laravel/framework
    commit: "e134fe93db9ac415cbd342f897366086dab53635"
    fix: "146a2b8f8792e0b5965204a7e55434e3ecbec2e2"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "Writing a value that contains an apostrophe to .env backslash-escapes it inside double quotes, which the dotenv parser rejects, so the file is left unparsable and the whole application fails to boot."
  - repository: netty/netty
    commit: "005c8dea2ab6fe8b61bc69fd645a9b7179a31150"
    fix: "405f3a451daa2047ce9229e799c15fe63c3431aa"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "Closing a QUIC channel now frees the native connection at once, yet callers such as fireDatagramExtensionEvent and streamCapacity guard with isClosed() instead of isFreed(), so closing from a callback like channelActive passes the freed handle (-1) to quiche and crashes the JVM."
  - repository: netty/netty
    commit: "c8f08e7398cbb6533d4bbbabe48536d25a04fc41"
    fix: "a393f49ec6d1d57a862423102a8cee81dcf04031"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "The new static initializer of QuicheQuicSslContext calls BoringSSL native methods before the constructor's Quic.ensureAvailability() has loaded the library, so an application whose first QUIC call builds an SSL context dies with UnsatisfiedLinkError."
  - repository: netty/netty
    commit: "1ce52aa062d169410b1ab90aeda62a5764c672e2"
    fix: "48adb2609c7210ff55bb2ae42772a579052d06e7"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "The streaming BrotliEncoder finishes its stream only from handlerRemoved, after the channel has already closed, so the final block is never written and Brotli-compressed HTTP responses go out as truncated streams that decoders reject."
  - repository: pytest-dev/pytest
    commit: "1a5e0eb71d2af0ad113ccd9ee596c7d724d7a4b6"
    fix: "37489d3c6c81bc3f1badf7c50e568d4fffe6deb9"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "Collection now instantiates every unittest.TestCase subclass to find its fixtures, so a module holding an abstract TestCase base class, even one with no tests, raises TypeError during collection and the run aborts."
  - repository: pytest-dev/pytest
    commit: "c8792bd0800b8ffc536a6ce251f9eb3075b5f5fa"
    fix: "0dc036035107b213c9b73bf965cbd7356111b85a"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "The xunit method fixture now looks up setup_method and teardown_method on request.instance, which is None for a staticmethod test, so every such test in a class defining either hook dies with AttributeError on NoneType."
  - repository: pytest-dev/pytest
    commit: "b706a2c04840a8057610f41071fbcf3da1290eb5"
    fix: "747b8372eabc8909aae411937c6b80536bb214c4"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "With --import-mode=importlib, loading a conftest or test file puts empty placeholder modules in sys.modules for its parent packages, shadowing the real importable ones, so later imports from those packages raise ModuleNotFoundError and collection aborts."
  - repository: rails/rails
    commit: "d274ddaf7cedc9e5029c112450cb0048dc1ae2a1"
    fix: "4f2ee07b8eee95a27c49e6b1defe94851ea64fd8"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "The CSRF callback is registered under a new name with nothing left under the old one, so any controller that uses the documented `skip_before_action :verify_authenticity_token` raises ArgumentError for an undefined callback as soon as its class loads."
  - repository: rails/rails
    commit: "c50d860c940e2dba003962f87f60a1bcdf3186ce"
    fix: "fe25c50cf2ea492b23e89dd68dbcd02fd1c32f96"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "On PostgreSQL and SQLite, `update_all` on a relation that joins two associations of the updated model leaves the second JOIN inside the FROM clause, where its ON condition may not refer to the table being updated, so the database rejects the statement and a call that used to work raises."
  - repository: rails/rails
    commit: "e978ef011f11102771c5b302f25d9ab7895316cb"
    fix: "4e66cbe917a0460006bea2f6da6ef712d08a05fd"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "The ImageMagick analyzer now only activates the mini_magick gem with `gem` and never requires it, so in an app using the :mini_magick processor, analyzing an uploaded image raises NameError on the MiniMagick constant unless something else has loaded the library."
  - repository: sqlalchemy/sqlalchemy
    commit: "c0b8bdcaf020e8d043b9f9bce3e53d19e4fb79a0"
    fix: "ece524c0059d0814e45f4bba63abebd7e9af4b8b"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "When a model's annotations are strings (from __future__ import annotations) and use a dotted name such as orm.Mapped[int], eval_name_only looks the whole dotted text up as one module global, so defining the class raises ArgumentError and the models cannot be imported."
  - repository: sqlalchemy/sqlalchemy
    commit: "9a8d95ce05a88c1efb02b52a88ff350d5d751d91"
    fix: "cbe38dbc667436f5da74ce7c3d6e5451f41c62e2"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "The new ORMInsert class is registered as the ORM plugin for inserts but lacks the orm_pre_session_exec and orm_setup_cursor_result hooks that Session.execute calls on such plugins, so session.execute(insert(MappedClass)) raises AttributeError."
  - repository: sqlalchemy/sqlalchemy
    commit: "aba308868544b21bafa0b3435701ddc908654b0a"
    fix: "5af854606b6aabb7eb07311572acafe01cc73737"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "On backends other than SQLite, NOT IN with an empty list renders as 'x NOT IN (NULL) OR (1 = 1)' with no enclosing parentheses, so the OR cancels the conditions ANDed before it and a filtered DELETE, UPDATE or SELECT hits every row in the table."
  - repository: tailscale/tailscale
    commit: "eb3d35c8b59c853eec0e66a48e22faacc7a82859"
    fix: "c2f3230c80d1092fb5dbd22999eac45140bf0cdc"
    half: tune-critical
    severity: critical
    outside_diff: false
    label: "The generated CEL admission rules read object.metadata.annotations without checking that it exists, so once a namespace has a ProxyGroupPolicy, evaluation errors for any ordinary Service or Ingress with no annotations and the fail-closed policy refuses to create or update it."
  - repository: tailscale/tailscale
    commit: "03461ea7fb9c2c318a355498811481ad9c74b119"
    fix: "a68be1973974ddeb7e1f743aabbbead0e43d01f6"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "Hosted Service VIPs are now routed into the TUN and handleLocalPackets hands TCP for every port to netstack, so on a host with IP forwarding a peer's connection to a port the Service does not serve falls through acceptTCP to 127.0.0.1, exposing unrelated loopback listeners to peers granted only the Service."
  - repository: tailscale/tailscale
    commit: "26ef46bf8196f5ab36e94aeeda458dcf65868fcf"
    fix: "021de2e1bc8d5d4ab66d4f4f5c560dc585ae3ae0"
    half: tune-critical
    severity: critical
    outside_diff: true
    label: "The new iptables AddConnmarkSaveRule and DelConnmarkSaveRule always call into both ipt4 and ipt6, but ipt6 is nil on a Linux host without IPv6, so tailscaled panics with a nil dereference when the router is configured with the default netfilter mode or closed."

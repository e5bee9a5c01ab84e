# Bugs that escaped review in seven public repositories, and ordinary commits as controls. `make real-bugs` runs them.
#
# The labels, severities and `outside_diff` are model-labelled. Each bug's commit was named by its fix or found by
# blame, and confirmed by reading both. The controls are evenly spaced, and no later commit names them; they are not
# proven clean. Tune on the `tune` sets, and only score the others.
#
# docs/backtest.md says how each set was chosen.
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
    severity: minor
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
    severity: critical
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
    severity: major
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
    severity: minor
    outside_diff: false
    label: "The fixed Seen flag in IMAP APPEND is replaced by upload_flags, whose default is set only in the command-line tool, so libcurl applications that do not set CURLOPT_UPLOAD_FLAGS now upload messages as unread."
  - repository: curl/curl
    commit: "c5fb460e7c7a57bf3e3a985d10a8b175bbd61500"
    fix: "4beffe7737d935e87cc188b8258ca5cc4f6b6b59"
    half: score-large
    severity: critical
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
    severity: minor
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
    severity: minor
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
    severity: critical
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
    severity: minor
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
    severity: major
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
    severity: major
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
    severity: major
    outside_diff: false
    label: "An HTTP client request with a null header value, such as an unset config entry or an absent forwarded header, falls into the default arm of the new header normalization and throws InvalidArgumentException, where it used to be sent."
  - repository: laravel/framework
    commit: "47e86533aa144930f925eb4fced47e110183521e"
    fix: "0fa420f961b890af0c1dae46c0cd63a83864384c"
    half: score-critical
    severity: major
    outside_diff: false
    label: "When a class is routed to a plain queue name with Queue::route([Job::class => 'name']), QueueRoutes::getConnection() returns that name as the connection too, so dispatching the job throws because no such queue connection is configured."
  - repository: laravel/framework
    commit: "6d5dfad051e6b7f1c51fb113189b52be3fd36170"
    fix: "7d98b5801708c6f996a23c6ea131e846f45a4d75"
    half: score-critical
    severity: major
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
    severity: major
    outside_diff: true
    label: "AdaptiveByteBuf.maxFastWritableBytes() returns the whole reserved capacity without subtracting writerIndex, so when a partly written buffer with a bounded maxCapacity has to grow, ensureWritable asks for more than that bound and a write that fits throws IllegalArgumentException."
  - repository: netty/netty
    commit: "701e1d67badacdb6f1b03e96cbbafe7974737a4f"
    fix: "9b3a5418e09c326d61163fd3ecc0e937b6139854"
    half: score-critical
    severity: major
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
    severity: major
    outside_diff: true
    label: "Conftest fixtures are bound once to a single Directory node and matched by node identity, so when file arguments such as 'tests/x/a.py tests/c.py tests/x/b.py' make the session rebuild that directory's node, the tests under the new node lose their conftest fixtures and error with 'fixture not found'."
  - repository: pytest-dev/pytest
    commit: "79392133b63bc79efde860eb94901108b88cfcd6"
    fix: "c287dd7147319bf76179633def108c4b5aa013e6"
    half: score-critical
    severity: major
    outside_diff: false
    label: "SubtestContext._to_json puts a subtest's keyword values unconverted into the serialized report, so under pytest-xdist a subTest given a non-primitive value such as a Path or an enum raises a serialization error and a passing test fails."
  - repository: pytest-dev/pytest
    commit: "385796ba494e7ae65d55892d4a358b371ac7a6b6"
    fix: "90a3ef2f36f6c282d1175ce0c13149ce57d1362d"
    half: score-critical
    severity: major
    outside_diff: false
    label: "Collection now walks every parent directory of the requested path and probes each subdirectory for __init__.py with an unguarded is_file(), so one unreadable directory that the user never selected raises PermissionError and no tests run."
  - repository: pytest-dev/pytest
    commit: "cca029d55eaef33c24281e998bf76dca6eef387f"
    fix: "99dfc19fe62c15cd8717d30a3d5b50352931697a"
    half: score-critical
    severity: major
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
    severity: major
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
    severity: major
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
    severity: major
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
  - repository: curl/curl
    commit: "1aea05a6c2699e80c75936d58569851555acd603"
    fix: "c6ae07c6a541e0e96d0040afb62b45dd37711300"
    half: tune-mixed
    severity: critical
    outside_diff: true
    label: "A secure cookie with path '/' is stored with an empty path in a one-byte allocation, and a same-named cookie arriving over plain HTTP then makes the overlay check read past that buffer, which can crash or let the secure cookie be replaced."
  - repository: curl/curl
    commit: "56129718b80b5bd5a551522086901b2feb906505"
    fix: "f4c0590b1cd0e8fde56f9ebe460e20846182c91e"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "A gateway URL with no explicit port, such as a normal https gateway, makes the port lookup return an error that is now fatal, so every ipfs:// and ipns:// transfer through it fails."
  - repository: curl/curl
    commit: "d5e83eb745762f48d8fafadc5df5dd3ae8d8941e"
    fix: "88c7e16cceec816a2df45c899d49b1e85513f193"
    half: tune-mixed
    severity: critical
    outside_diff: true
    label: "Setting CURLOPT_PROXYUSERPWD to NULL, or to a name without a password, no longer erases the stored proxy credentials, so later transfers send the old secret to a proxy it was not meant for."
  - repository: curl/curl
    commit: "f4831daa9b2a97e8a2921d6b62cc4dfdd0d8646e"
    fix: "e090be9f73a7a71459ef678c7cc4b1f75e3ea883"
    half: tune-mixed
    severity: critical
    outside_diff: true
    label: "When an SMB transfer reuses a connection, discarding the temporary connection now frees the share buffer that the request's path points into, so freed memory is read and sent as the file name."
  - repository: curl/curl
    commit: "1730407b74f41cfd33f189348be54d0504b7c291"
    fix: "c46a7913e537381313a9a31e609530280379cb0b"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "In a CURL_CA_NATIVE build, CURLOPT_PROXY_CAINFO_BLOB never sets the custom_cablob flag that the new default relies on, so the system CA store is still trusted for the HTTPS proxy although the application gave its own CAs."
  - repository: curl/curl
    commit: "29610e5f3d0c9f2643e098585be47d3fa8a86eea"
    fix: "10d5177984c5ee74f902020459615673bac084df"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "The new resp_trailer flag is missing from the field-by-field request reset, so after one response with a Trailer: header, later HEAD requests on that handle again wait for an end of stream that some servers never send."
  - repository: laravel/framework
    commit: "030243fa779b25a74b4a6b3c62855264bd4f3bfb"
    fix: "f9b0bfc72722d2fa7c5a3eb0519c66e1db6d84f0"
    half: tune-mixed
    severity: critical
    outside_diff: false
    label: "An SQS connection whose credentials option is a closure or an AWS credentials object has that value indexed as an array, so connecting throws an Error and the queue cannot be used."
  - repository: laravel/framework
    commit: "36c2a3a7d31715cf2490489b3e05e7906b6541eb"
    fix: "a9848950c5ec7c6a03d1dfe82f115d33b9b4e286"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "Rule::string() with any chained constraint yields a pipe-joined string that the rule parser does not split for this class, so validating with it throws on an unknown rule method."
  - repository: laravel/framework
    commit: "ae66e4c9b85e4f17ba9a6332aaa5809079f9f717"
    fix: "998eb1417f3523d96e7f17f8246e34131c929e39"
    half: tune-mixed
    severity: critical
    outside_diff: true
    label: "Arr::last() now passes null to Arr::from(), which rejects it, so CookieJar::queued() and hasQueued() throw InvalidArgumentException for any cookie that has not been queued."
  - repository: laravel/framework
    commit: "db6a06abe031836c8a099921c9399b7add4e1c82"
    fix: "3f651af0353cc04262fb3595052b5bdf3fa10ae2"
    half: tune-mixed
    severity: critical
    outside_diff: false
    label: "Passing a static closure to a manager's extend() now tries to bind an instance to it, which raises a warning that Laravel throws and yields null, so registering such a custom driver crashes the application."
  - repository: laravel/framework
    commit: "0aaeeeb9c22fb5f288f8eb97515461dc07427e20"
    fix: "78249d351ee57ad43efdab088c7fd401282eeac8"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "Arr::every() and Arr::some() are documented to accept any iterable but now call array-only functions, so passing a collection or generator throws a TypeError."
  - repository: laravel/framework
    commit: "4b1344dc48c82608e8332c77009c43deae4d9cc8"
    fix: "f88bda4e62113ec6a154298917bc84d6fe012f89"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "Str::substrReplace() is documented to take arrays of strings, replacements, offsets and lengths, but the mb_substr rewrite handles only scalars, so array calls that worked now throw."
  - repository: netty/netty
    commit: "109567c1d3b0c2022733fe7d4af218b3dfaa8ee2"
    fix: "5e5a5e8d9f94c301e2de0e9908c8b709949e4ba7"
    half: tune-mixed
    severity: critical
    outside_diff: false
    label: "When a cached client TLS session for the host has expired, the lookup queues the still-null result variable for removal instead of the expired session, so reconnecting throws NullPointerException and the handshake fails."
  - repository: netty/netty
    commit: "626707b524053f0cb7f7aca8a184b4fac050693a"
    fix: "96619ea13cd6592686e3aaf6d5ace0600f0870db"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "When the kernel ends a multishot recv without a cancellation (no IORING_CQE_F_MORE) as the read loop completes, no new recv is submitted even though a read is pending, so a connection using a buffer ring stops receiving data."
  - repository: netty/netty
    commit: "8f81927f1e96b9fe8aa6ac18f3eb03e3c43f4ed7"
    fix: "ac2f109526f4c60149cca65f226ad17ba7085689"
    half: tune-mixed
    severity: critical
    outside_diff: false
    label: "When a thread loses the magazine lock and the chunk it takes has too little room, allocateWithoutLock reports success without initializing the buffer, so the caller receives a ByteBuf with no backing memory that throws on use."
  - repository: netty/netty
    commit: "b0323b83bb12712d10186b737a1012fab3118a69"
    fix: "25b87c8e6ff59c16c8c568a64dc65af6c022b280"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "Follow-up accepts in a read loop always carry the accept DONTWAIT flag without checking kernel support, so on Linux before 6.10 an io_uring server's accept fails with EINVAL after it takes a connection."
  - repository: netty/netty
    commit: "03814dbc964565c650f7ab2a40eba2147a2fdcbd"
    fix: "d7014062bafddcb99618d2274a9c51c555509ac1"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "The buffer ring is looked up in a listener added to the registration promise after the one that fires channelActive and starts reading, so an accepted io_uring channel's first recv ignores its configured buffer group."
  - repository: netty/netty
    commit: "70e954969724461c038ab7fdce7f08da4fe4d604"
    fix: "daed4ee58c3bde16483062de2f4f6d1ff7607482"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "Multishot accept yields many completions per submission while IoUringIoHandler still decrements its outstanding count on each one, so on close the registration is removed too early and its remaining completions are dropped as unknown."
  - repository: pytest-dev/pytest
    commit: "194a782e3817ee9f4f77a7a61ec68d25b3b08250"
    fix: "e2acc1a99b4e7d0942d7a9de57a7490ac9a3978d"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "With --import-mode=importlib and an __init__.py in the root directory, dropping the __init__ part leaves an empty module name, and the tests error out with a ValueError instead of running."
  - repository: pytest-dev/pytest
    commit: "7e93d83df30478e0243c6887d998575d4bff4ce5"
    fix: "fa6a232d529b33f6388dc788d7613cf206c08130"
    half: tune-mixed
    severity: minor
    outside_diff: false
    label: "When a test raises an ExceptionGroup and every frame is hidden by __tracebackhide__, the filtered traceback is empty and indexing its first entry aborts the whole session with an internal IndexError."
  - repository: pytest-dev/pytest
    commit: "af9b1dcc24ab1c71ae4109323ceb5270738bb5e1"
    fix: "7156a97f9a1471f35c48988f2153047db4fd5e95"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "Making duplicate parameter IDs unique reads the ID's last character, so parametrizing with the empty string more than once raises an IndexError that aborts collection."
  - repository: pytest-dev/pytest
    commit: "c3c51037f0a18e65d49aac093d9bd7a2e924f0a2"
    fix: "de47b73520fd9b7e41272701d7fd4663357af046"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "Teardown sets _instance to None although the instance property makes a new object only when the attribute is absent, so rerunning a unittest test, as pytest-rerunfailures does, crashes on an internal assertion."
  - repository: pytest-dev/pytest
    commit: "07dbfab72000c076352edc41d0cbec7a77c6e376"
    fix: "2c555d62fa2c51ccb0c4c1cdd6243149ce4ffa97"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "The new datetime and timedelta support is wired only into approx() itself and not into _approx_scalar, which containers use for their elements, so such values in a list or dict ignore the given tolerance and compare unequal."
  - repository: pytest-dev/pytest
    commit: "ab63ebb3dc07b89670b96ae97044f48406c44fa0"
    fix: "9cd14b4ffb1d96342a2e9d1f5cb92eab53bb5079"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "Doctest items now resolve their fixtures when they are created, before the ordinary Module collector has registered that file's fixtures, so autouse fixtures defined in the same module no longer run for its doctests."
  - repository: rails/rails
    commit: "1277a8f09c9f258c5783dbc4e937d211a74a2f91"
    fix: "25abc83303f1615e93a24fdd8eafd89ce06b4bc1"
    half: tune-mixed
    severity: critical
    outside_diff: false
    label: "select_all drops its prepared_statements check, so find and find_by prepare named statements even with prepared_statements: false, and those queries fail on PostgreSQL behind a transaction-pooling proxy."
  - repository: rails/rails
    commit: "25e7ffa45f5409c23ca2462bd4fbe5e97eb57ae6"
    fix: "c8f930580cfc9e04b5f8f8e5c30227a5d23d623d"
    half: tune-mixed
    severity: critical
    outside_diff: true
    label: "After a PostgreSQL reconnect or reset the remembered search path still equals the configured one, so the setter skips SET search_path and queries run against the default schema, failing or using the wrong tables."
  - repository: rails/rails
    commit: "3d7458fecf4943a92cbf8c33e83bb959109a103f"
    fix: "c775325e67d70cc775523142fbebfb3bd637734e"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "mount packs its own and the enclosing scope's hash constraints into an array whose items must all be callable, so mounting an app with a constraint such as a subdomain raises ArgumentError while routes are drawn."
  - repository: rails/rails
    commit: "e70f504271864e32a5f27a35fe0d0865f5d95527"
    fix: "072f108ff983a46aa0a2ad0ca4003ca6b732e960"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "With touch_attachment_records set to false, attaching a directly uploaded blob raises, because the blob no longer autosaves its new attachment and its after_update callback then touches that unsaved record."
  - repository: rails/rails
    commit: "13bc31ef4fa35d70e8cf17e82ac0c25f43a0404c"
    fix: "fb04401a66c4da70dcafae56e26ab8963d6239be"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "Column defaults are deserialized with the column's own type before a model's attribute override is applied, so overriding the type (such as a MySQL tinyint(1) declared as integer) feeds the new type an already converted value and the default comes out wrong."
  - repository: rails/rails
    commit: "a6b2abf05e36ee1831c8ec6977f0dd89c95ffc59"
    fix: "bd9ea455eb74ad8589eb48be3791b0be831f619a"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "Assigning a custom queue to ActiveSupport::Notifications.notifier, which the module documents as supported, raises NoMethodError because record_subscriptions calls string_subscribers and other_subscribers, which only Fanout has."
  - repository: sqlalchemy/sqlalchemy
    commit: "2a9487fefcc915ae411a8edc48d5203619ed642b"
    fix: "63b45202848de0cb3cfd41de130000355cbb88ef"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "On MySQL 8.0.20 or later, every INSERT ... FROM SELECT with on_duplicate_key_update() fails with a syntax error, because the 'AS new' row alias is emitted after the SELECT although it is legal only after VALUES."
  - repository: sqlalchemy/sqlalchemy
    commit: "8f720e1529af2b4810b0ae5379e13b343155eded"
    fix: "017a43cb01b5bf93cd262e930627fb07410ef387"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "For a mapped dataclass column with init=False and a callable default such as datetime.now, the function object itself is assigned to each new instance rather than being called at INSERT, so flushing any new object fails."
  - repository: sqlalchemy/sqlalchemy
    commit: "d995af71980b1f887f2f374580d1341d72cc3442"
    fix: "eb0861e8e69f8ce702301c558e552e1aeb2e9eba"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "With name-based adaptation always on, an ORM INSERT or UPDATE with returning() of an entity that has a column_property expression crashes with AttributeError, as the adapter reads .name from an unnamed expression."
  - repository: sqlalchemy/sqlalchemy
    commit: "06f83c26ea3636eaec0b85fc9d733ab4bfb827ec"
    fix: "9ea3be0681dc09338e53b63cea4803de80ebcdc7"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "When a query has same-named tables from the default schema and another schema and also uses an alias of the unqualified one, visit_table adds its disambiguating name and the enclosing alias adds a second, producing invalid SQL with two AS clauses."
  - repository: sqlalchemy/sqlalchemy
    commit: "7e0ee8b2541856f50079adf4af95b7120f8d078f"
    fix: "96f98a9119d79b4f6e6026249a4afcf3b4b98c8e"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "When a backref named 'metadata' replaces that attribute on a mapped class, resolving any string name in that class's relationships hits the new assertion that cls.metadata is a MetaData, and mapper configuration fails with AssertionError."
  - repository: tailscale/tailscale
    commit: "27f1d4c15ddf725b83db1a34ed443b9165ce9e7a"
    fix: "7b53550fe6fb11a5dce69ce61cee108c3607273a"
    half: tune-mixed
    severity: critical
    outside_diff: false
    label: "When a full netmap lists a known, not-online peer with a different disco key and no LastSeen, the filter writes through the nil LastSeen pointer and tailscaled panics."
  - repository: tailscale/tailscale
    commit: "4f43ad3042103e4c2f5a4ac75d555b0d1e7119a9"
    fix: "99f8039101036857f088c8b72cac365f80219a27"
    half: tune-mixed
    severity: major
    outside_diff: false
    label: "Calling ListenService for a second Service discards the result of AppendTo when rebuilding the advertised list, so every Service advertised earlier is withdrawn and becomes unreachable."
  - repository: tailscale/tailscale
    commit: "cca70ddbfc2727a2f38d9d178b52efcca842a256"
    fix: "98a0ccc18aa3e5894b1219f6f4322d400f37fa8d"
    half: tune-mixed
    severity: critical
    outside_diff: true
    label: "On a host with a TPM, state encryption is switched on by default even when the state is a kube: or arn: store, so the existing flag conflict check kills tailscaled at startup, as in Kubernetes pods."
  - repository: tailscale/tailscale
    commit: "da0ea8ef3e815ada6d424532f71135dfecb96cd2"
    fix: "18a95394df769a66f1c3a915bc3fa597a554531f"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "Start shuts the old control client down in the background while the new one is already running, so on retagging with tailscale up a late update with the old tags can reach control, which expires the key and logs the machine out."
  - repository: tailscale/tailscale
    commit: "30a89ad3781aa99ee8b92e1ecfdab0f90034a02c"
    fix: "df40abc61066a8cad738bf90008313589c20dcbe"
    half: tune-mixed
    severity: minor
    outside_diff: true
    label: "The by-name map now holds every created extension, but the startup log still builds its list of active extensions from that map, so ones that were skipped or failed to initialize are reported as active."
  - repository: tailscale/tailscale
    commit: "9a7f1439037ce4dcfccb72881afc5af06ecbfdc8"
    fix: "be7cce74ba97f2f31820168aed0ea4c8e73e3367"
    half: tune-mixed
    severity: major
    outside_diff: true
    label: "If a TSMP-learned disco key is left pending, as when the control client's two-second update times out, later real key changes from control are overridden by the stale key and skip the session reset, breaking the connection to that peer."
  - repository: curl/curl
    commit: "fb6925c2434ac527883f9b14ce946ed0e386914f"
    half: tune-mixed
  - repository: curl/curl
    commit: "3689ef21bde91c549b15ea7818e623914b87d702"
    half: tune-mixed
  - repository: curl/curl
    commit: "7eda757d99f43cb76cd4ef98acfec792d8a30e75"
    half: tune-mixed
  - repository: laravel/framework
    commit: "1b6e77f3ecbf161c162f2237673bc267dd2330fd"
    half: tune-mixed
  - repository: laravel/framework
    commit: "98375d15ebeff70daaf66262d568cdf9258e5bea"
    half: tune-mixed
  - repository: laravel/framework
    commit: "255547315d1f7c7a841bb1939ae39a4a50bd96c0"
    half: tune-mixed
  - repository: netty/netty
    commit: "b687d7de0d376f4c1701804e6de8a397e7c31211"
    half: tune-mixed
  - repository: netty/netty
    commit: "ec8b34d6ba36141ef6a48d451b103022bbe14b48"
    half: tune-mixed
  - repository: netty/netty
    commit: "315c738b6f2b4a0d69e5e4e6f6188fb6774878bc"
    half: tune-mixed
  - repository: pytest-dev/pytest
    commit: "90b9389af0e009bc021990919c54a3aaf3a217ca"
    half: tune-mixed
  - repository: pytest-dev/pytest
    commit: "998fee1679892f62cc9bd727e9e17911d746ed64"
    half: tune-mixed
  - repository: pytest-dev/pytest
    commit: "f064942f2e42a311e67e059a0c981abe697b5bef"
    half: tune-mixed
  - repository: rails/rails
    commit: "98e12fc6d6bff11200d579543109219031ff1bfd"
    half: tune-mixed
  - repository: rails/rails
    commit: "2235f6692279740131298edeb12cfe4cc8fd6ccc"
    half: tune-mixed
  - repository: rails/rails
    commit: "ecde74e1b00d72113775b17ad953cc95ecac3627"
    half: tune-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "e833474db064df32a7c02e809893e71ac4df4996"
    half: tune-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "f09036680c723b16f250f95267800cddaf1a9a42"
    half: tune-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "85fa363c846f4ed287565c43c32e2cca29470e25"
    half: tune-mixed
  - repository: tailscale/tailscale
    commit: "2a0eafc20fd56a1386258d23033a064950bf70ed"
    half: tune-mixed
  - repository: tailscale/tailscale
    commit: "9613b4eecca191e156c8195edb56dff4121c4bf9"
    half: tune-mixed
  - repository: tailscale/tailscale
    commit: "f85e4bcb3287a0adef9567ff79ba58d9cec4e1d2"
    half: tune-mixed
  - repository: curl/curl
    commit: "1d01d4975f540f3a363b38e1296aead62130fc6d"
    fix: "7e8725502087227a615216d9c56f5aee6119223a"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "When SOCKS5 GSS-API negotiation through SSPI fails, token buffers that came from malloc() are released with FreeContextBuffer(), an invalid free that can corrupt the heap or crash."
  - repository: curl/curl
    commit: "3d302250ec1b6149f1d75dfb4910e567f3bb07de"
    fix: "e9a2b0dc72dd3a9aa3a5210e89079a3b719475dc"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "If the application calls curl_easy_pause() from its socket callback during CURL_POLL_REMOVE, the socket entry can be freed, and the 'announced' flag is then written into freed memory."
  - repository: curl/curl
    commit: "92124838c6b7e09e3f35ff84e1eb63cf0105c9b5"
    fix: "ff5091aa9f73802e894b1cbdf24ab84e103200e2"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "Turning eventfd on for 64-bit platforms makes the threaded resolver close the same descriptor twice after each lookup, which can close an unrelated file or socket that another thread has just opened."
  - repository: curl/curl
    commit: "b4630ed8faef1834e2b64f30acc24e5101d4d2fb"
    fix: "51905671e07f087e28e5741063646c379fe17d89"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "When Apple SecTrust verifies the chain and certificate status checking is required, the only check that rejects a missing OCSP staple is skipped, so a server that sends no status is accepted."
  - repository: curl/curl
    commit: "f2ce6c46b9dcc46ced0ce43fa95176ea7599a854"
    fix: "17f2a220a99db30bacd66df4df677dfb0a18b405"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "Selecting an OpenSSL engine returns the initial 'engine not found' code even when the engine loads and initialises, so --engine and engine-backed client keys always fail."
  - repository: curl/curl
    commit: "fa057ea3dedb04f93672ec95ee964f1f02ec0ecf"
    fix: "862e8a74a84478d82973471b4f49dc2746c1780e"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "Setting CURLOPT_REFERER to NULL on a handle that has already done a transfer with a referer leaves state.referer pointing at the freed string, which the next request reads and sends to the server."
  - repository: curl/curl
    commit: "1ad2009ad63478ace18977ec5314f597f45ad084"
    fix: "eb73af253cb37bf3caa2112fff7d02f38cfe49fb"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "With --parallel and many URLs, the cap on prepared transfers is compared with the handles in the multi, a count that never gets past parallel_max, so ever more easy handles are created ahead of need and memory use grows."
  - repository: curl/curl
    commit: "1c4813c769ea65c128c067004d0711433288aa05"
    fix: "d19a0394723440eea452d519566667d0e52bd5d0"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "When mbedTLS setup fails before the 'initialized' flag is set, for instance on a bad client certificate or key, close frees nothing and the CA chain, certificates and keys already loaded leak on every attempt."
  - repository: curl/curl
    commit: "4654493fedfccbae18bd9c30903456e348ab937c"
    fix: "d87d4022aab3ae2d0c3d7fb96b1428f05383b70c"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "The --parallel-max-host value is handed to the multi handle only in the debug-only event-based loop, so in ordinary parallel transfers the option has no effect."
  - repository: curl/curl
    commit: "5e4e62962c0f8536c612a5248e2ac4eb7d67ae66"
    fix: "820c014578b56b9fa4d2c472e90b5060198dd404"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "Connections being shut down are polled with an empty pollset, which the new condition skips, so event-driven applications stop watching their sockets and a TLS shutdown that must wait for the peer never completes."
  - repository: laravel/framework
    commit: "1741307c50b52a8293db001f6d2d66504ea10ef0"
    fix: "7491a32594dfc402083e7ebe5c2c42c1a7048ffe"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "When middleware such as WithoutOverlapping releases a ShouldBeUniqueUntilProcessing job on its first attempt, no later attempt frees the unique lock, so it stays held and further dispatches of that job are silently dropped."
  - repository: laravel/framework
    commit: "33d3b859c860197cac4d8cc8ca49c3ca33139cd2"
    fix: "7961b10577ff6344102ba0a8f407e930271e5160"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "On a controller that implements HasMiddleware or extends the base Controller, earlier returns skip the new Middleware attributes, so an auth check declared that way never runs and the action is left open."
  - repository: laravel/framework
    commit: "3ea4ffc075581c95e3acd205338807277b11b62c"
    fix: "04b2984d89758a150428303c1148c03afaa5cbd7"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "With morph-map serialization on, restoreCollection() still instantiates the stored alias as a class name, so a queued job holding a collection of mapped models fails with class not found."
  - repository: laravel/framework
    commit: "8222fc56bba94eaa8a4999bfc5b5a86cf59014d5"
    fix: "3dcfeb179e5bc9944f0d49dc6814738ed557b9a9"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "For a model with no CollectedBy attribute that extends an abstract base model, building a collection instantiates the abstract parent, so ordinary queries die with a fatal Error."
  - repository: laravel/framework
    commit: "da3a4a8d0225cdd1a48f83e9d8661b44678f8403"
    fix: "67b64d9a9157f48dae4b375c3887327478673943"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "When a wildcard attribute has an array of custom messages that lacks the failing rule, the whole array reaches the new str_contains() check, so validation throws a TypeError instead of reporting a failure."
  - repository: laravel/framework
    commit: "f920a23d35719af5b93810d65e4a1b1de630f858"
    fix: "30a3ce140c19d550e0013177869524ee3eea9719"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "With Redis sessions the handler now shares the application's cache repository and swaps its store, so cache and sessions end up on one Redis connection and flushing the cache wipes the sessions."
  - repository: laravel/framework
    commit: "1f184bb6994829a53e9f8c1801ea32849b687880"
    fix: "293389c6235e282587f6f627cc0043c652f89acb"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "A unique after-commit job pushed straight to the queue never takes the unique lock, yet a rollback force-releases that lock, freeing the one held by another dispatch and letting duplicates through."
  - repository: laravel/framework
    commit: "39b84dc961ab947b00b88754fc46cb01e14cf6b5"
    fix: "104e277bc9a85381d1ce4cb28c425efca3a3f694"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "The HTTP method is handed to the retry callback only on the synchronous path, so a callback that declares the third parameter fails with too few arguments on async or pooled requests."
  - repository: laravel/framework
    commit: "a91b059eadfa6d49dd4fe1b8a904679cff8a531c"
    fix: "16a974d16904df7329877cf8fa1c9f28f7e4641a"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "With a factory count of zero, make() returns an empty collection, so insert() calls a method on a null first model and throws instead of doing nothing."
  - repository: laravel/framework
    commit: "adc2dc4385438d923c40580a7ee4a0cf837dbc24"
    fix: "c2d6c76d6af11ad8221ad32d619befd5f7be3f56"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "Gate::forUser() builds a new gate without the configured default denial response, so checks made for a given user return the generic 403 denial instead of the custom one."
  - repository: netty/netty
    commit: "2f24b94c137368b548284858f2ede807c8f16c23"
    fix: "1e228de839e083482138df8298a9ceb6c464cf0c"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "The NIO view of an adaptive buffer is now sliced lazily from the chunk's shared internal ByteBuffer outside the magazine lock, so threads using buffers of one chunk race on its position and limit and can get a view of another buffer's memory, corrupting data or throwing."
  - repository: netty/netty
    commit: "59a8bd0708583982769b43f7b36bd8ef77f4c761"
    fix: "a0a8e9c9e8880dc73006a82429d654206a3913f0"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "With the new 65535-byte Snappy frames, hash table offsets above 32767 are still read as signed shorts in the second match lookup, so compressing repetitive input uses a negative index and throws IndexOutOfBoundsException."
  - repository: netty/netty
    commit: "85b63a00a67ffb2e41d4eae3ba0672417a3cff99"
    fix: "b64a6e22b2f410d3092f4a2e9f8edcf8c51262b2"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "Bucket expiry stops at the first timeout of a later round although buckets are in insertion order, so a short timeout queued behind a long one in HashedWheelTimer does not fire until the long one is due."
  - repository: netty/netty
    commit: "86004b7303621784f7ec8850323d9a707f17f9f8"
    fix: "005a6a4e7b3632d6719640eac621690d3268fd1f"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "With a zero timeout epollWait returns the raw ready count while callers now read it from the upper 32 bits, so the event loop sees no events and discards edge-triggered readiness, stalling connections."
  - repository: netty/netty
    commit: "91f8ecc361deef82ce5a7fa0a2057e29805c2a99"
    fix: "f53a5ef79ed63e98b6359e81c280c56d930a302e"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "The BouncyCastle PEM reader is used without checking that bcpkix is present, so an application with only bcprov on the classpath gets NoClassDefFoundError when SslContext loads a private key."
  - repository: netty/netty
    commit: "ea801cf19773a0eeb1d9d342c4a17e23762fdf2c"
    fix: "2fcda074b9adf68ed25a550d8d9dd37d270b4f8f"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "A leftover class load overwrites the local PeerCredentials reference with a global one that is then passed to DeleteLocalRef, so loading the native epoll library crashes the JVM on JDK 21 and later."
  - repository: netty/netty
    commit: "1ffd300f07366931718c9049f01445e73e46add5"
    fix: "732a72f43dcc34a6e6d2300f1f25adf5ba3509f3"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "unwrap now calls pendingUnencryptedWrites.isEmpty() although handlerRemoved0 sets that field to null, so removing the SslHandler while an unwrap or delegated task is under way throws NullPointerException."
  - repository: netty/netty
    commit: "39631f54fa6701a96f7b724a330c1d0dc9c042fc"
    fix: "7611905d3315c86da8aa4d55469b50f59a9af949"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "The Java 24 check runs in a static initializer declared before JAVA_VERSION is assigned, so it always sees version 0 and Unsafe stays enabled on Java 24+, with the JVM warnings the change meant to avoid."
  - repository: netty/netty
    commit: "b3f23650a434b75304485b35c9037ab162c176d7"
    fix: "d7df50eba584e76b9ddd99b071dd10f245393c3a"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "When the native SSL library rejects one of the default named groups, the startup probe leaves the failure on the thread's OpenSSL error queue, and the stale error can make later SSL context creation fail."
  - repository: netty/netty
    commit: "c3acafe96946cad824727f6b5187094ea59f48ed"
    fix: "80c9a41c253d3b63f3700d3e1a032f81f237a10c"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "Buffers too large for pooling get a one-off chunk from the fallback path, which never enters the new chunk registry, so the adaptive allocator's used-memory metric stops counting them."
  - repository: pytest-dev/pytest
    commit: "2e65f4e3ac81dd5e294839441262b8b112ba18bd"
    fix: "17065cb008caaf26a48128fec1721c7f3d92b4c2"
    half: score-mixed
    severity: minor
    outside_diff: false
    label: "When two pytest processes create a missing .pytest_cache at once, the slower one renames its staging directory onto the now populated one and gets OSError 'Directory not empty', which escapes from Cache.mkdir and makes Cache.set drop its value."
  - repository: pytest-dev/pytest
    commit: "431ec6d34ef99d80f90b330876ed6231144a3ce7"
    fix: "90412827c3c87ceb1a903743110f0b892f13feec"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "When every frame of a failure is hidden by __tracebackhide__, nothing is added to the exception chain, and building the report from the empty chain aborts the session with an internal IndexError."
  - repository: pytest-dev/pytest
    commit: "9279ea2882b96be6f7de3f8fbaa38062b1f2353e"
    fix: "9b838f491f895c8b46778c38953295364999aaee"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "pytest.warns re-emits an unmatched warning by rebuilding its class from one string, so a warning whose constructor needs several arguments makes the block crash with a TypeError on exit."
  - repository: pytest-dev/pytest
    commit: "9e1add75f771904ac124bbd0e313a77febe62ce4"
    fix: "7259e8db9844f6f973c1d0c0ce46cc68c8248abb"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "The assertion rewriter records a walrus on the left of a comparison for the whole module and substitutes it for same-named variables in other functions' asserts, so unrelated correct tests evaluate the wrong expression or crash with a NameError."
  - repository: pytest-dev/pytest
    commit: "b89c1ce279b6dd7083a5e3795979683de269190f"
    fix: "c5a75f2498c86850c4ce13bcf10d56efc92394a4"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "With console_output_style=times, a module skipped at collection puts a CollectReport among the reports whose durations are summed, and its missing duration attribute aborts the run with an internal AttributeError."
  - repository: pytest-dev/pytest
    commit: "c49100cef8073c5de117199d17d632cfd8cb11c1"
    fix: "7161cfec0da7ecbbbf136f7176e90ec36288c935"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "The new ownership check and chmod on the predictable /tmp/pytest-of-USER directory follow symlinks, so another local user can plant a link that passes the check, have its target's permissions changed, and then repoint it to control where temporary files go."
  - repository: pytest-dev/pytest
    commit: "09b78737a5bde23eb488d5d6649bf966c5809176"
    fix: "6a3ac51ee2350d5072fdd082040e7cfa22331fc0"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "Direct parameters now keep their position in the parametrize list as their index instead of one index per generated call, and since reorder_items groups tests by those indices, stacked higher-scoped parametrizations run in an unintentionally different order."
  - repository: pytest-dev/pytest
    commit: "69f2855cc8896c67c499a250c2f08fcfd408f827"
    fix: "e739014f38d284f1ce57745cdd4e13392fb56165"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "For an exception group with a cause or context, the native formatter already prints the chain and the enclosing loop in repr_excinfo then walks it again, so the failure report shows the chained exceptions twice."
  - repository: pytest-dev/pytest
    commit: "d3adf46ad7a077233bc5f840f69d59fde5b4aa66"
    fix: "46ea2a3cfc50ae42310c278387be49d165d71581"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "capteesys passes output through as it is written, but the existing CaptureFixture.close() also replays the unread buffer to the original stream, so the output appears twice, as seen with -s."
  - repository: pytest-dev/pytest
    commit: "ecde993e17efb3f34157642a111ba20f476aa80a"
    fix: "47d7c14b45262ac9184d8151b7034add2226094b"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "Fixtures become wrapper objects that the doctest finder does not unwrap on later Python 3.12 releases, so a doctest in a fixture's docstring has no line number and skipping it ends the run with an internal AssertionError."
  - repository: rails/rails
    commit: "1fc6efcd03a7bffba39c0b59d023afa528a610ca"
    fix: "cd0a2588fcd0b140912d1518aab6f555f928c663"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "Loading the Vips transformer switches libvips's untrusted loaders back on for the whole process, so a crafted upload that is analyzed or made into a variant reaches parsers that are unsafe for attacker-controlled files."
  - repository: rails/rails
    commit: "244549b36b7b5814a387b4449d447429ff833235"
    fix: "64cbc46b66fdf96b3551b173b14afdb6d629d0cb"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "The generated Gemfile lists ruby-vips without require: false, so on a machine without libvips Bundler's automatic require fails and rails new and the new application's boot crash."
  - repository: rails/rails
    commit: "2f7aeb4482dc1da802a805c643499badd4616fe3"
    fix: "4df808965b4a1e42cbd4a3ad0764d30a18a5e1b1"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "The debug error page writes the exception text unescaped inside a script element, so a message carrying attacker-supplied markup can close the element and run script in the viewer's browser."
  - repository: rails/rails
    commit: "3125f809ac05f8eaffea616b015c2f9ca506b42f"
    fix: "20309e23dc117b17a78b2279fb53275d64402f18"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "Unless register_type_mapping was called first, building the PostgreSQL type map reads a class variable that was never set and raises NameError, so ordinary applications cannot connect."
  - repository: rails/rails
    commit: "bd573b02494d56e5586ccee27aa7a4129024dd4a"
    fix: "950765904cf6562593b70f506cae48e448c2544c"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "The GCS IAM signing client is no longer given application default credentials and does not find them itself, so with iam: true and no global authorization set, signing requests go out unauthenticated and signed URLs cannot be generated."
  - repository: rails/rails
    commit: "fddf74bea91fb3f6f47551bb13eb0ca4e594288f"
    fix: "9a4204447687a914a195cd8dceb2467e9e4b913d"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "On a Ruby built without YJIT, an application with the default production config.yjit setting crashes at boot with NameError, since RubyVM::YJIT.enable is called without checking that it exists."
  - repository: rails/rails
    commit: "487471611b8eab1f1367fa2ef93aed77fb52dee4"
    fix: "1d4780d2c81124f46756fbfcbfdf656a9ff64225"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "Calling search_field with autosave: true raises NameError, because the code moved into Tags::SearchField still calls request, which the view has but Tags::Base does not."
  - repository: rails/rails
    commit: "5d813755af2a289701d82a21318d6413da7b8f5d"
    fix: "3f23c01ce695803cf392e6c2ccc28e1ba9da669c"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "A format nested under query_log_tags in database.yml is silently ignored, because it is looked up by symbol while HashConfig symbolizes only top-level keys and the nested ones stay strings."
  - repository: rails/rails
    commit: "be08bdce216edf47d27444d24bd80e48c0969829"
    fix: "ba9e545ee3d410db395833dfcf319d6ab30545e3"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "RoutesReloader#execute no longer marks routes as loaded, so after the finisher's reload hook calls it directly, the next URL helper draws all routes again and reruns the after_routes_loaded hooks."
  - repository: rails/rails
    commit: "ea8736b49f89d777b4681bbb52d2cc717298b300"
    fix: "8d0262a70c44d6eca962b9afd7cbbf06c2fc2e93"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "New applications no longer get a test/system folder, but the generated CI still runs bin/rails test:system, and the runner requires the missing folder as a file and dies with LoadError."
  - repository: sqlalchemy/sqlalchemy
    commit: "509ffeedefca1ad0ad8e29c6c3410d270fb3d2b9"
    fix: "2cec50201b8a2ddc0f678be7413ec532616c5c90"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "Annotating a mapped column with a self-referential container alias, such as a nested JSON Dict type, sends the new resolution of generic arguments into endless recursion, and defining the class crashes with RecursionError."
  - repository: sqlalchemy/sqlalchemy
    commit: "772ab0befefe0dad99db22e21ed5f37afd1a1928"
    fix: "d526cedef3cd742259af51dac7a8b35e6be6c9f2"
    half: score-mixed
    severity: major
    outside_diff: false
    label: "Reflecting a SQLite table that has a generated column and is declared STRICT or WITHOUT ROWID dies with AssertionError, because the new pattern requires the CREATE TABLE text to end with the closing parenthesis."
  - repository: sqlalchemy/sqlalchemy
    commit: "a2e27eb4d718f732494ff008aad1d0cd56c4ad88"
    fix: "024931fb1b931b5b71a6fb6726b6dd173a780f79"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "Executing through a Session a Core UPDATE or DELETE that embeds a Query subquery over plain table columns now takes the ORM path with plugin_subject None, and crashes with AttributeError on plugin_subject.mapper."
  - repository: sqlalchemy/sqlalchemy
    commit: "d18ccdc997185b74e1506072805dcb71fde5fe07"
    fix: "5e77d544893da200d6c770d9bd34c86e33eab293"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "An ORM update() or delete() on a joined-inheritance base class configured with with_polymorphic now targets the polymorphic outer join rather than the class's own table, so the statement is invalid SQL and cannot run."
  - repository: sqlalchemy/sqlalchemy
    commit: "2ac0c459669d0200a4d15162ffc0a8765c60cb07"
    fix: "12ccef924a99b53f1b0a905830df4c2ba03cd7d4"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "On PostgreSQL 14 or later, indexing a JSONB cast or function result renders CAST(...)[key] or func(...)[key] without parentheses, since those elements do not group themselves for this operator, and the server rejects it as a syntax error."
  - repository: sqlalchemy/sqlalchemy
    commit: "428262a2d5374613f4a4cf925bbd9e94e0e34acc"
    fix: "d0873ec7735f8238d74b860d6a8a85d55b2dbd1d"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "The flattened expression built for three or more operands, such as A.x + A.y + A.z, does not carry over its operands' _propagate_attrs, so a select of only that expression is not recognised as an ORM statement and the Session skips ORM handling such as mapper-based binds."
  - repository: sqlalchemy/sqlalchemy
    commit: "95ad9fe42b888d7cdea60b7a71c833cbb8667887"
    fix: "f2ed6422b34a4f738f7178706019ebdbec1e950d"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "A mapped dataclass that gives default_factory=list to a WriteOnlyMapped or DynamicMapped relationship can no longer be declared, because the new check demands that the factory equal collection_class, which is None for those relationships."
  - repository: sqlalchemy/sqlalchemy
    commit: "9f7c97b40b6b6c738bd4cac7ae8bdc8803a88973"
    fix: "4ce719fbb3889765b43d7005954b4a8ae7de8c93"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "With joinedload(rel.of_type(Sub).and_(Sub.col == ...)) on a joined-inheritance subclass, the identity test on mappers treats the subclass column as unrelated, so it is not adapted to the eager join's alias and the SQL names a table that is not in scope."
  - repository: tailscale/tailscale
    commit: "4346615d77a6de16854c6e78f9d49375d6424e6e"
    fix: "db5815fb978db0873752618d4531ee2ac9f5f83d"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "The logger subscribes to network change events for its whole life but reads them only while waiting for the internet to return, so ordinary link changes fill its bounded queue and stall the event bus for the whole daemon."
  - repository: tailscale/tailscale
    commit: "4c37141ab780dbf6c037bd64fe48ab330441ad06"
    fix: "b4d39e2fd92538384aa7388fdbeda0ec51973bfc"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "When TS_ID_TOKEN is set but empty, as a CI wrapper leaves it for API key users, gitops-pusher attempts a federated token exchange with empty credentials and exits fatally instead of using the valid key."
  - repository: tailscale/tailscale
    commit: "b34cdc971007edb6968b793ea01f87196d8f9439"
    fix: "ee0c7b05a5b6deabd9492276db608952cff11b57"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "The portmapper constructor now panics without an event bus, but the CLI's netcheck command still builds one without it, so tailscale netcheck crashes on every run."
  - repository: tailscale/tailscale
    commit: "bb3529fcd4ba8c16e03a6883a09d81e2bc63baa2"
    fix: "e4008d1994db0ea71d1c64f3d5d8db9e67f5d427"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "An egress target FQDN that is absent from the netmap now returns an error instead of being skipped, which aborts the sync and makes containerboot exit, taking down every egress service on that proxy."
  - repository: tailscale/tailscale
    commit: "d199ecac80083e64d32baf3b473c67b11a6e6936"
    fix: "da0ea8ef3e815ada6d424532f71135dfecb96cd2"
    half: score-mixed
    severity: critical
    outside_diff: true
    label: "Restarting, switching profile or resetting auth now shuts the old control client down with the backend mutex held, and that shutdown waits for goroutines that may need the same mutex, so the daemon can deadlock."
  - repository: tailscale/tailscale
    commit: "e92eb6b17bb59cd66cd78c90db3b285015ed5e11"
    fix: "77d19604f449ac65092e232c93d28f9e686df161"
    half: score-mixed
    severity: critical
    outside_diff: false
    label: "The TLS server name is now set only when a DERP node is given, so a DERP client created from a plain HTTPS URL, as mesh peers are, handshakes with no server name and cannot connect."
  - repository: tailscale/tailscale
    commit: "3a41c0c585f4b008c07a02ae91ed43cdbb62c721"
    fix: "65182f211950bb9b73bea3b9cb354d4cda3ea84e"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "The PROXY protocol option is accepted and stored for Tailscale Services too, but only the node's own TCP handler writes the header, so connections forwarded by the separate VIP service handler reach the backend without it."
  - repository: tailscale/tailscale
    commit: "4777cc2cda59b9ad5b987513c8d955c5a5977eb0"
    fix: "8c17d871b33ade8ebf8e2a6c5e136f06c4019cd2"
    half: score-mixed
    severity: major
    outside_diff: true
    label: "The cert-issuing replica stops updating its in-memory copy on writes but still loads certs into memory at startup and reads from there first, so after a restart and a renewal it keeps returning the old certificate."
  - repository: tailscale/tailscale
    commit: "9cb071666c3e89cdebbb5dfc4f793067b3cb69d7"
    fix: "f3552c29c04e5ec4d0d38637e67e1f8a40d8ca09"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "When a netmap delta removes a peer, its stable ID is looked up after the node backend has already deleted it, so the lookup always fails and the removed peer stays in the on-disk netmap cache."
  - repository: tailscale/tailscale
    commit: "9e4d1fd87fc3ab6cfa1b91c7a7c3ced53348fb02"
    fix: "0285e1d5fb2b06cd4003ab3a7c1037caa091a85e"
    half: score-mixed
    severity: minor
    outside_diff: true
    label: "The relay server extension closes its eventbus client while holding its mutex, and that close waits for running subscriber callbacks that take the same mutex, so an event arriving during shutdown makes shutdown hang."
  - repository: curl/curl
    commit: "d638eac18967d8afef230ced3daddc47cebd9737"
    half: score-mixed
  - repository: curl/curl
    commit: "c7b26b6679e2efebb37ff9735c882384035c338a"
    half: score-mixed
  - repository: curl/curl
    commit: "a330117bb05f6b68f066a748177bfba13c4da35b"
    half: score-mixed
  - repository: curl/curl
    commit: "d60c9aec420704ce31dbb9905d3188eab9bd2cbe"
    half: score-mixed
  - repository: curl/curl
    commit: "bb93536270883b3528b3d80f011c95a4aa8c4bdb"
    half: score-mixed
  - repository: curl/curl
    commit: "0887297100bccb19098b844d50e8b190b5008697"
    half: score-mixed
  - repository: laravel/framework
    commit: "2adbe442f8601c135147c8b97ffc8dd162722fd7"
    half: score-mixed
  - repository: laravel/framework
    commit: "dc77c09abf372207d8abe4f1e169466afcb10cc4"
    half: score-mixed
  - repository: laravel/framework
    commit: "d4f4039309153c5d9628954a9dbfacf5af8b5a78"
    half: score-mixed
  - repository: laravel/framework
    commit: "8d322803e22a51cadfaf5930b9c2f27c453dd498"
    half: score-mixed
  - repository: laravel/framework
    commit: "7b78fd3aa272a7bbfe90fe388148c3f715934063"
    half: score-mixed
  - repository: laravel/framework
    commit: "05c7572779746eb30229c52a329b9a079e54c9b1"
    half: score-mixed
  - repository: netty/netty
    commit: "23276a7bd32d735d81c4a60013a27ac38a4a0f00"
    half: score-mixed
  - repository: netty/netty
    commit: "2bc8cb34031115afb7f1ab53b36a1d11e467fef0"
    half: score-mixed
  - repository: netty/netty
    commit: "3e114a7edd00711dc037a432cf574bb8f6b94a33"
    half: score-mixed
  - repository: netty/netty
    commit: "4dea3f7cf525edb953b4d913d9c36ab8259c6649"
    half: score-mixed
  - repository: netty/netty
    commit: "00f48a8dd4c263b3aaca7e26d5b8ce573c4f45fb"
    half: score-mixed
  - repository: netty/netty
    commit: "15812da820fd3aef3df687953bc54ee1c6eb894b"
    half: score-mixed
  - repository: pytest-dev/pytest
    commit: "368d2fca78e86ac79ec269bb078fcb1259a94fed"
    half: score-mixed
  - repository: pytest-dev/pytest
    commit: "61c204a0355c89946cb0f3202820c5a0ec85e13d"
    half: score-mixed
  - repository: pytest-dev/pytest
    commit: "85760bff2776989b365167c7aeb35c86308ab76b"
    half: score-mixed
  - repository: pytest-dev/pytest
    commit: "15fadd8c5cb6a4812c8b2a6ebcbb37c3d05eb7fe"
    half: score-mixed
  - repository: pytest-dev/pytest
    commit: "66b28912acd34dde392c4ceda96995cf5d46222b"
    half: score-mixed
  - repository: pytest-dev/pytest
    commit: "e86bf7fda0a73aebee7d3741e1106d58cf8dec85"
    half: score-mixed
  - repository: rails/rails
    commit: "9ee3da1605d82c5ea17af928f2a03339cb75af73"
    half: score-mixed
  - repository: rails/rails
    commit: "a206aecedf6fb788d523ef67ba77133a60c66f4a"
    half: score-mixed
  - repository: rails/rails
    commit: "ea4305109e6dd2833e6e81fe8e70e0b6951a3c9d"
    half: score-mixed
  - repository: rails/rails
    commit: "c7d3bd48dff0a509f5c21ec8864cb4f774d604e6"
    half: score-mixed
  - repository: rails/rails
    commit: "be9b68038e83a617eb38c26147659162e4ac3d2c"
    half: score-mixed
  - repository: rails/rails
    commit: "ddd804e8181e0ca6b6b865a636284f7aae911987"
    half: score-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "95eb9510fb9528e7de7cff73cfe8e66a76a78741"
    half: score-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "29569ccfde7247a7e0ed2afe43db53494da62fb2"
    half: score-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "1c58fe53b6fd069cbb82955ddaf9eb5405076146"
    half: score-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "33ae862c054c4ab167aeab8cdc499b863c0f70a9"
    half: score-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "422d8d3bcbf2b60f053ab76c3fc29f33242ccf4b"
    half: score-mixed
  - repository: sqlalchemy/sqlalchemy
    commit: "74d3f3965b383aef7421f2cf1779573a4ac65987"
    half: score-mixed
  - repository: tailscale/tailscale
    commit: "420a8e5a1aa26e52a02c4036784563d146d2ced8"
    half: score-mixed
  - repository: tailscale/tailscale
    commit: "f3b2f9b0ef09ed20119f5b89a9652b14ccd94122"
    half: score-mixed
  - repository: tailscale/tailscale
    commit: "633e892164596bfc69bf064e00a139538c3e2b91"
    half: score-mixed
  - repository: tailscale/tailscale
    commit: "91239327100db0bc588530d5a44172add767f195"
    half: score-mixed
  - repository: tailscale/tailscale
    commit: "46369f06af2729b2e553433aef16c821670c2455"
    half: score-mixed
  - repository: tailscale/tailscale
    commit: "deb0b255ff1431ffbd0a4b61bb319f7852ab0e24"
    half: score-mixed
